"""Counting by dynamic programming, in one sweep over the variables.

Once some variables have values, all that matters is what is left of the constraints: the *state*.
Assignments that leave the same state are counted together. In colouring a grid row by row, the
state says only which colours the next row may not have, so there are few.

The order of the variables decides how many. It should keep few constraints *open*: begun, but with
variables still to come. The *width* at a point of the order measures what is open there.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from heapq import heappop, heappush
from itertools import accumulate, count
from math import exp, log
from operator import or_

from logicagent.kb.counting import BoundedSet, occurrences
from logicagent.kb.incremental.connected import connected

Rest = tuple[int, int, tuple[int, ...]]  # what is left of a constraint, with its literals in order
Layer = dict[int, int]  # for each state, the number of assignments that leave it
_CONFLICT = -1  # every bit is set, so it stays a conflict whatever is added to it
_SAMPLE = 500  # states, from which the growth of their number can be told
_STARTS = 6  # that are tried for a narrower order
_LONG = 100  # literals in a constraint that is left to the search, which has binomials for it


def count_by_sweep(constraints: Sequence[BoundedSet], most_states: int) -> int | None:
    """The number of models of connected constraints. None, as soon as it looks as if more than
    `most_states` would be met."""
    if any(len(literals) > _LONG for _, _, literals in constraints):
        return None
    order = _narrow_order(constraints, most_states)
    width, sweep = _widths(constraints, order), _Sweep(constraints, order)
    layer, next_forecast = {0: 1}, _SAMPLE
    for i, variable in enumerate(order):
        layer = sweep.step(layer, variable)
        most_states -= len(layer)
        if len(layer) > next_forecast:
            next_forecast = 2 * len(layer)
            if _forecast(len(layer), width[i:]) > most_states:
                return None
        if most_states < 0:
            return None
    return sum(layer.values())


class _Sweep:
    """A state is a set of `Rest`s, held as an integer with a bit for each."""

    def __init__(self, constraints: Sequence[BoundedSet], order: Sequence[int]) -> None:
        position = {variable: i for i, variable in enumerate(order)}
        # Both are by first variable, which is the only one at which a `Rest` needs looking at.
        self._opening: dict[int, list[Rest]] = defaultdict(list)
        self._bits: dict[int, dict[Rest, int]] = defaultdict(dict)
        self._unused: list[int] = []  # bits are used again, so that states stay short
        self._fresh = (1 << i for i in count())
        for low, high, literals in constraints:
            in_order = tuple(sorted(literals, key=lambda literal: position[abs(literal)]))
            self._opening[abs(in_order[0])].append((low, high, in_order))

    def step(self, layer: Layer, variable: int) -> Layer:
        """Give the variable each value, in each state."""
        opening, bits = self._opening.pop(variable, []), self._bits.pop(variable, {})
        self._unused += bits.values()

        @cache
        def outcomes(present: int) -> list[int]:
            """What each possible value leaves of the `present` rests, and of those that open."""
            rests = opening + [rest for rest, bit in bits.items() if bit & present]
            both = (_union(self._after(r, value) for r in rests) for value in (variable, -variable))
            return [outcome for outcome in both if outcome != _CONFLICT]

        affected, following = _union(bits.values()), defaultdict[int, int](int)
        for state, assignments in layer.items():
            present = state & affected
            for outcome in outcomes(present):
                following[(state ^ present) | outcome] += assignments
        return following

    def _after(self, rest: Rest, literal: int) -> int:
        """What is left of `rest`, as bits, once this literal on its first variable is true."""
        low, high, literals = rest
        if literals[0] == literal:
            low, high = low - 1, high - 1
        literals, room = literals[1:], len(literals) - 1
        if low > room or high < 0:
            return _CONFLICT
        if low <= 0 and high >= room:
            return 0
        if low == room or high == 0:  # as units, which look the same whatever has forced them
            sign = 1 if low == room else -1
            return _union(self._bit((1, 1, (sign * other,))) for other in literals)
        return self._bit((max(low, 0), min(high, room), literals))

    def _bit(self, rest: Rest) -> int:
        _, _, literals = rest
        bits = self._bits[abs(literals[0])]
        if rest not in bits:
            bits[rest] = self._unused.pop() if self._unused else next(self._fresh)
        return bits[rest]


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def _forecast(states: int, ahead: Sequence[int]) -> float:
    """The states still to come, if their number stays exponential in the width, as it is now."""
    growth = log(states) / ahead[0]
    return sum(exp(min(growth * width, 100)) for width in ahead[1:])  # 100 is short of overflow


def _narrow_order(constraints: Sequence[BoundedSet], most_states: int) -> list[int]:
    """The narrowest of a few orders: as the variables were written, or greedy from some start."""

    def widest_first(order: list[int]) -> list[int]:
        return sorted(_widths(constraints, order), reverse=True)

    occurs = occurrences(constraints)
    far_end = connected([0], lambda i: constraints[i][2], occurs, set())[-1]
    best = min(sorted(occurs), _greedy_order(constraints, far_end), key=widest_first)
    if 2 ** widest_first(best)[0] < most_states:  # narrow enough
        return best
    others = (_greedy_order(constraints, i * len(constraints) // _STARTS) for i in range(_STARTS))
    return min(best, *others, key=widest_first)


def _widths(constraints: Sequence[BoundedSet], order: Sequence[int]) -> list[int]:
    """After each variable. A long constraint adds more, as it can be left in more ways."""
    position, change = {variable: i for i, variable in enumerate(order)}, [0] * len(order)
    for _, _, literals in constraints:
        places = [position[abs(literal)] for literal in literals]
        change[min(places)] += len(places) - 1
        change[max(places)] -= len(places) - 1
    return list(accumulate(change))


def _greedy_order(constraints: Sequence[BoundedSet], first: int) -> list[int]:
    """Start in the `first` constraint. Go on to the variable that opens the fewest constraints,
    and does the most to close others. Of equals, take the one that has waited longest."""
    occurs = occurrences(constraints)
    waiting = [set(map(abs, literals)) for _, _, literals in constraints]
    # To each of its variables, an unopened constraint costs 1, and an open one earns 1/waiting².
    share = [1.0] * len(constraints)
    cost = {variable: float(len(among)) for variable, among in occurs.items()}
    start = min(waiting[first], key=cost.__getitem__)
    queue, arrival, order = [(0.0, 0, start)], {start: 0}, dict[int, None]()
    while queue:
        _, _, variable = heappop(queue)
        if variable in order:
            continue
        order[variable] = None
        for i in occurs[variable]:
            waiting[i].remove(variable)
            before, share[i] = share[i], -1 / max(len(waiting[i]), 1) ** 2
            for other in waiting[i]:
                cost[other] += share[i] - before
                heappush(queue, (cost[other], arrival.setdefault(other, len(arrival)), other))
    return list(order)
