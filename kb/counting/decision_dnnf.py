"""Knowledge compilation: all the models of some constraints, as a decision-DNNF circuit.

The circuit is the trace of DPLL, run to the end. A decision on a variable is a SUM of two sides
that share no model. Components, which share no variable, form a PRODUCT, and one that is met again
is looked up. It is also *smooth*: both sides of a sum have the same variables. So putting weights
on the literals and doing the arithmetic gives the weighted count (see `weighted`).
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from logicagent.kb.counting import BoundedSet, clause, occurrences
from logicagent.kb.incremental.connected import connected
from logicagent.limits import Budget

LITERAL, SUM, PRODUCT = range(3)
ZERO, ONE = 0, 1  # the first two nodes of every circuit
_WIDE = 12  # literals in a clause that is split, or neighbours of a variable that is no cut
_DENSE = 10**9  # the rank of variables that have no narrow place to cut


class Circuit:
    """`nodes` lists (kind, left, right) with operands first. A leaf has its literal on the left."""

    def __init__(self, constraints: Sequence[BoundedSet], variables: int, budget: Budget) -> None:
        self.nodes: list[tuple[int, int, int]] = [(SUM, ZERO, ZERO), (PRODUCT, ONE, ONE)]
        self.leaves: dict[int, int] = {}  # by literal
        self._budget = budget
        self._cache: dict[frozenset[BoundedSet], int] = {}
        constraints, variables = _split_wide_clauses(constraints, variables)
        self._rank = _elimination_ranks(constraints)
        part = _Indexed(constraints)
        units = [unit for _, _, literals in constraints if len(literals) == 1 for unit in literals]
        try:
            self.root = self._branch(part, units, range(1, variables + 1))
        except RecursionError:  # too deep a search is refused like too long a one
            budget.spend(budget.limit)

    def _compile(self, constraints: list[BoundedSet]) -> int:
        """The node for connected constraints, over the variables that they mention."""
        key = frozenset(constraints)
        if key not in self._cache:
            self._budget.spend(20 + sum(len(literals) for _, _, literals in key) // 3)
            self._cache[key] = self._decide(_Indexed(list(key)))
        return self._cache[key]

    def _decide(self, part: "_Indexed") -> int:
        """The decision node on one variable. A side with no model is left out."""
        variable = part.best_variable(self._rank)
        true = self._branch(part, [variable], part.occurs)
        false = self._branch(part, [-variable], part.occurs)
        return self._node(SUM, true, false) if true and false else true or false

    def _branch(self, part: "_Indexed", assumed: list[int], variables: Iterable[int]) -> int:
        """The node for the models of `part` in which the `assumed` literals are true.

        It mentions every one of `variables`: as implied, as free, or within a component.
        """
        outcome = part.propagate(assumed)
        if outcome is None:
            return ZERO
        true, left = outcome
        factors = self._factors(part, true, left, variables)
        while len(factors) > 1:  # in pairs, so that large numbers meet as late as possible
            paired = [self._node(PRODUCT, *pair) for pair in zip(factors[::2], factors[1::2])]
            factors = paired + factors[2 * len(paired) :]
        return factors[0] if factors else ONE

    def _factors(
        self,
        part: "_Indexed",
        true: set[int],
        left: list[BoundedSet | None],
        variables: Iterable[int],
    ) -> list[int]:
        """The operands of a product: implied literals, free variables and components."""
        components = part.components(left)
        used = set(map(abs, true.union(*[rest[2] for rest in left if rest])))
        factors = [self._leaf(literal) for literal in true]
        for free in (v for v in variables if v not in used):
            factors.append(self._node(SUM, self._leaf(free), self._leaf(-free)))
        for component in components:
            factors.append(self._compile(component))
            if factors[-1] == ZERO:
                return [ZERO]
        return factors

    def _leaf(self, literal: int) -> int:
        if literal not in self.leaves:
            self.leaves[literal] = self._node(LITERAL, literal, 0)
        return self.leaves[literal]

    def _node(self, kind: int, left: int, right: int) -> int:
        self.nodes.append((kind, left, right))
        return len(self.nodes) - 1


class _Indexed:
    """Constraints, indexed by variable."""

    def __init__(self, constraints: Sequence[BoundedSet]) -> None:
        self.constraints, self.occurs = constraints, occurrences(constraints)

    def best_variable(self, rank: dict[int, int]) -> int:
        """Of those with the highest rank, the one that is most in short constraints."""
        top = max(map(rank.__getitem__, self.occurs))
        pressure = [1 / len(literals) ** 2 for _, _, literals in self.constraints].__getitem__
        tied = [variable for variable in self.occurs if rank[variable] == top]
        return max(tied, key=lambda variable: sum(map(pressure, self.occurs[variable])))

    def propagate(self, assumed: list[int]) -> tuple[set[int], list[BoundedSet | None]] | None:
        """Unit propagation: the literals that follow, and what is left of each constraint (None
        once it always holds). Returns None on a conflict, and changes nothing in `self`."""
        left: list[BoundedSet | None] = list(self.constraints)
        true: set[int] = set()
        queue = list(assumed)
        for literal in queue:
            if literal in true:
                continue
            if -literal in true:
                return None
            true.add(literal)
            both = {literal, -literal}
            for i in self.occurs.get(abs(literal), ()):
                if constraint := left[i]:
                    low, high, literals = constraint
                    if literal in literals:
                        low, high = low - 1, high - 1
                    literals -= both
                    room, left[i] = len(literals), None
                    if low == room or high == 0:
                        queue += literals if low == room else [-literal for literal in literals]
                    elif low > 0 or high < room:
                        left[i] = (max(low, 0), min(high, room), literals)
        return true, left

    def components(self, left: list[BoundedSet | None]) -> list[list[BoundedSet]]:
        """The connected components of what `propagate` left."""
        literals = {i: rest[2] for i, rest in enumerate(left) if rest}
        seen = set(range(len(left))).difference(literals)
        found = (connected([i], literals.get, self.occurs, seen) for i in literals if i not in seen)
        return [[rest for i in component if (rest := left[i])] for component in found]


def _split_wide_clauses(
    constraints: Sequence[BoundedSet], variables: int
) -> tuple[list[BoundedSet], int]:
    """Each wide clause as a tree of ∨ gates, whose new variables change no count."""
    narrow = []
    for low, high, literals in constraints:
        if len(literals) <= _WIDE or (low, high) != (1, len(literals)):
            narrow.append((low, high, literals))
            continue
        queue = sorted(literals, key=abs)
        for i in range(0, 2 * len(literals) - 4, 2):
            variables += 1
            a, b, gate = queue[i], queue[i + 1], variables
            narrow += [clause([-gate, a, b]), clause([gate, -a]), clause([gate, -b])]
            queue.append(gate)
        narrow.append(clause(queue[-2:]))
    return narrow, variables


def _elimination_ranks(constraints: Sequence[BoundedSet]) -> dict[int, int]:
    """A minimum-degree elimination order. Branching on high ranks first cuts a long, thin
    problem in halves, again and again.

    Each round removes variables that have few neighbours and are not next to one another, and
    joins up the neighbours of each. A variable's rank is the round that removed it.
    """
    rank: dict[int, int] = {}
    neighbours: dict[int, set[int]] = defaultdict(set)
    for _, _, literals in constraints:
        variables = set(map(abs, literals))
        rank.update(dict.fromkeys(variables, _DENSE))
        for variable in variables if len(variables) <= 4 * _WIDE else ():
            neighbours[variable] |= variables
    for round_ in count():
        order = sorted(neighbours, key=lambda variable: len(neighbours[variable]))
        if not order or len(neighbours[order[0]]) > _WIDE:
            break
        few = min(len(neighbours[order[0]]) * 3 // 2 + 1, _WIDE)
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
