"""The order in which to take the variables, which decides how long a count takes.

A search wants to cut the problem in halves. A sweep wants to keep few constraints *open*: begun,
but with variables still to come. The *width* at a point of the order measures what is open there.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import accumulate, count

from logicagent.kb.counting.constraints import WIDE, Bounded, occurrences, variables_of
from logicagent.kb.sat.connected import connected

SMALL = 30  # with up to this many variables, choosing an order would take longer than it saves
DENSE = 10**9  # the rank of variables that have no narrow place to cut
_NEIGHBOURS = 12  # a variable with more is in a dense place
_WORTH_NARROWING = range(20, 100)  # widths: below these a sweep is quick, and above them hopeless
_STARTS = 6  # that are tried for a narrower order


def elimination_ranks(constraints: Sequence[Bounded]) -> dict[int, int]:
    """A minimum-degree elimination order. Branching on high ranks first cuts a long, thin
    problem in halves, again and again.

    Each round removes variables that have few neighbours and are not next to one another, and
    joins up the neighbours of each. A variable's rank is the round that removed it.
    """
    rank: dict[int, int] = {}
    neighbours: dict[int, set[int]] = defaultdict(set)
    for _, _, literals in constraints:
        variables = set(map(abs, literals))
        rank.update(dict.fromkeys(variables, DENSE))
        for variable in variables if len(variables) <= 4 * WIDE else ():
            neighbours[variable] |= variables
    for round_ in count():
        order = sorted(neighbours, key=lambda variable: len(neighbours[variable]))
        if not order or len(neighbours[order[0]]) > _NEIGHBOURS:
            break
        few = min(len(neighbours[order[0]]) * 3 // 2 + 1, _NEIGHBOURS)
        touched: set[int] = set()
        for variable in order:
            if variable not in touched and len(neighbours[variable]) <= few:
                rank[variable] = round_
                around = neighbours.pop(variable) - {variable}
                touched |= around
                for other in around:
                    neighbours[other] |= around
                    neighbours[other].remove(variable)
    return rank


def narrow_order(constraints: Sequence[Bounded]) -> list[int]:
    """The narrowest of a few orders: as the variables were written, or greedy from some start."""

    def widest_first(order: list[int]) -> list[int]:
        return sorted(widths(constraints, order), reverse=True)

    far_end = connected([0], lambda i: constraints[i][2], occurrences(constraints), set())[-1]
    orders = [sorted(variables_of(constraints)), _greedy_order(constraints, far_end)]
    best = min(orders, key=widest_first)
    if widest_first(best)[0] not in _WORTH_NARROWING:
        return best
    others = (_greedy_order(constraints, i * len(constraints) // _STARTS) for i in range(_STARTS))
    return min(best, *others, key=widest_first)


def widths(constraints: Sequence[Bounded], order: Sequence[int]) -> list[int]:
    """After each variable. A long constraint adds more, as it can be left in more ways."""
    position, change = {variable: i for i, variable in enumerate(order)}, [0] * len(order)
    for _, _, literals in constraints:
        places = [position[abs(each)] for each in literals]
        change[min(places)] += len(places) - 1
        change[max(places)] -= len(places) - 1
    return list(accumulate(change))


def _greedy_order(constraints: Sequence[Bounded], first: int) -> list[int]:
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
