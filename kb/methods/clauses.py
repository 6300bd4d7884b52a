"""CNF by distribution, over the user's symbols alone, which is what the methods work on.

A clause is a set of literals, numbered as in `logicagent.kb.sat.tseitin`: -3 is the negation of 3.
"""

from collections.abc import Iterable

from logicagent import limits
from logicagent.kb.proofs.rewrite import (
    either,
    eliminate_biconditional,
    eliminate_count,
    eliminate_implication,
    eliminate_xor,
    negate_count,
)
from logicagent.kb.sat.tseitin import Variables
from logicagent.kb.syntax.formula import And, Formula, Not, Or, Symbol, any_of, literal
from logicagent.limits import Budget

Clause = frozenset[int]
EMPTY: Clause = frozenset()
_definition = either(eliminate_implication, eliminate_biconditional, eliminate_xor, eliminate_count)


def is_tautology(clause: Clause) -> bool:
    return any(-p in clause for p in clause)


class ClauseForm:
    """Turns formulas into clauses and back, with one numbering and one budget for all."""

    def __init__(self, first: Iterable[Symbol] = ()) -> None:
        self.variables = Variables(first)
        self._made = Budget(limits.CLAUSES, "clauses in CNF")
        self._literals = Budget(limits.LITERALS, "literals in CNF")
        self._done: dict[tuple[int, bool], tuple[list[Clause], Formula]] = {}

    def clauses(self, formula: Formula, value: bool = True) -> list[Clause]:
        """Clauses that say that `formula` has this value, without repeats or tautologies."""
        while type(formula) is Not:
            formula, value = formula.args[0], not value
        if type(formula) is Symbol:
            number = self.variables.of(formula)
            return [frozenset([number if value else -number])]
        key = id(formula), value  # the formula is kept beside its clauses, so its id stays taken
        if key not in self._done:
            self._done[key] = self._compound(formula, value), formula
        return self._done[key][0]

    def all_clauses(self, formulas: Iterable[Formula]) -> tuple[Clause, ...]:
        """Those of the conjunction, in order and without repeats."""
        return tuple(dict.fromkeys(clause for f in formulas for clause in self.clauses(f)))

    def symbol(self, number: int) -> Symbol:
        symbol = self.variables.symbol[abs(number)]
        assert symbol is not None  # there are no extra variables here
        return symbol

    def literal(self, number: int) -> Formula:
        return literal(self.symbol(number), number > 0)

    def formula(self, clause: Iterable[int]) -> Formula:
        return any_of(map(self.literal, sorted(clause, key=abs)))

    def _compound(self, formula: Formula, value: bool) -> list[Clause]:
        if not value and (negated := negate_count(~formula)) is not None:
            return self.clauses(negated)
        if (defined := _definition(formula)) is not None:
            self._made.spend(max(0, len(defined.args) - len(formula.args)))
            formula = defined
        if type(formula) not in (And, Or):
            return self.clauses(formula, value)
        parts = []
        for arg in formula.args:  # a comprehension would cost a stack frame at each level
            parts.append(self.clauses(arg, value))
        if (type(formula) is And) == value:
            return list(dict.fromkeys(clause for part in parts for clause in part))
        return self._distribute(parts)

    def _distribute(self, parts: list[list[Clause]]) -> list[Clause]:
        """The disjunction of CNFs: a clause for each way to choose one clause from each."""
        common = EMPTY.union(*(part[0] for part in parts if len(part) == 1))
        if is_tautology(common) or not all(parts):
            return []
        clauses = [common]
        for part in parts:
            if len(part) > 1:
                if len(clauses) > 1:  # a single clause times a part is no growth
                    self._made.spend(len(clauses) * len(part))
                self._literals.spend(_length(clauses) * len(part) + _length(part) * len(clauses))
                opposites = [(new, frozenset(-p for p in new)) for new in part]
                joined = (
                    old | new
                    for old in clauses
                    for new, opposite in opposites
                    if opposite.isdisjoint(old)  # or it would be a tautology
                )
                clauses = list(dict.fromkeys(joined))
        return clauses


def _length(clauses: list[Clause]) -> int:
    return sum(map(len, clauses))
