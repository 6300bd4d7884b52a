"""Gaussian elimination, for what clauses say about parity.

Resolution, and so a SAT solver, can take exponential time to see that a ⊕ b ⊕ c ⊕ … is the same
in any order. As linear equations modulo 2, such constraints are solved in polynomial time.

>>> def differ(a, b):
...     return [[a, b], [-a, -b]]
>>> consequences(differ(1, 2) + differ(2, 3) + differ(3, 1), assumptions=[])
[[]]
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.sat.tseitin import Clause, Clauses


class Equation(NamedTuple):
    """An odd (or else even) number of the variables are true, `unless` one of these literals is."""

    variables: frozenset[int]
    odd: bool
    unless: frozenset[int]

    def plus(self, other: "Equation") -> "Equation":
        """The sum modulo 2, in which a variable that is in both cancels."""
        variables = self.variables ^ other.variables
        return Equation(variables, self.odd != other.odd, self.unless | other.unless)

    def clauses(self) -> Iterator[Clause]:
        """One to rule out each assignment of the wrong parity."""
        for literals in product(*((v, -v) for v in self.variables)):
            if _rules_out_odd(literals) != self.odd:
                yield [*literals, *self.unless]


def consequences(clauses: Clauses, assumptions: Sequence[int]) -> list[Clause]:
    """New clauses that follow from these. Where the assumptions hold, they say that there is no
    model, or give a variable's value, or make two variables equal or opposite."""
    if sum(map(len, clauses)) > limits.PARITY_LITERALS:
        return []
    equations = dict.fromkeys(_equations(clauses, assumptions))
    try:
        found = [row for row in _eliminate(equations) if row not in equations]
    except LimitError:
        return []
    return [clause for equation in found for clause in equation.clauses()]


def _rules_out_odd(clause: Iterable[int]) -> bool:
    """A clause rules out one assignment, in which just the variables that it negates are true."""
    return sum(literal < 0 for literal in clause) % 2 == 1


def _equations(clauses: Clauses, assumptions: Sequence[int]) -> Iterator[Equation]:
    """An equation on n variables is written as 2ⁿ⁻¹ clauses, apart from any false literals."""
    true = {*assumptions, *(clause[0] for clause in clauses if len(clause) == 1)}
    false = frozenset(-literal for literal in true)
    groups: dict[frozenset[int], dict[frozenset[int], Sequence[int]]] = defaultdict(dict)
    for clause in filter(true.isdisjoint, clauses):
        left = frozenset(clause) - false
        variables = frozenset(map(abs, left))
        if len(variables) == len(left):  # or else it is a tautology
            groups[variables][left] = clause
    for variables, group in groups.items():
        needed = 2 ** (len(variables) - 1)
        if len(group) < needed:
            continue
        for odd in False, True:
            agreeing = [clause for left, clause in group.items() if _rules_out_odd(left) != odd]
            if len(agreeing) >= needed:
                yield Equation(variables, odd, false.intersection(chain(*agreeing)))


def _eliminate(equations: Iterable[Equation]) -> Iterator[Equation]:
    """Sums of the equations that have at most two variables."""
    effort = limits.Budget(limits.PARITY_EFFORT, "variables added")
    rows: dict[int, Equation] = {}  # by pivot, which is a row's highest variable
    for row in equations:
        while (pivot := max(row.variables, default=0)) in rows:
            row = row.plus(rows[pivot])
            effort.spend(10 + len(row.variables) + len(row.unless))
        if row.variables:
            rows[pivot] = row
        elif row.odd:  # 0 = 1
            yield row
            return
    # Substitute back, so that each pivot is a sum of free variables. Equal sums then cancel.
    by_sum: dict[frozenset[int], Equation] = {}
    for pivot, row in sorted(rows.items()):
        for lower in [v for v in row.variables if v != pivot and v in rows]:
            row = row.plus(rows[lower])
            effort.spend(10 + len(row.variables) + len(row.unless))
        rows[pivot], free = row, row.variables - {pivot}
        if len(free) < 2:
            yield row
        elif by_sum.setdefault(free, row) is not row:
            yield row.plus(by_sum[free])
