"""Natural deduction that follows a tableau. Its proofs are long, but it needs no search: each step
takes one formula apart, and what is left still entails the goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import FALSE, And, Formula, Iff, Implies, KnowledgeBase, Not, Or
from logicagent.kb.proofs.proof import Rule
from logicagent.kb.syntax.formula import as_literal

_MOST_STEPS = 300


@dataclass(frozen=True, eq=False)
class Derived:
    """A formula and where it is from. A subproof has no rule, and is from its two ends."""

    formula: Formula
    rule: str
    parents: tuple["Derived", ...] = ()

    @cached_property
    def steps(self) -> int:
        return sum(parent.steps for parent in self.parents) + bool(self.parents)


Known = dict[Formula, Derived]


def tableau(goal: Formula, known: Known) -> Derived:
    """The known formulas must entail the goal. Raises InputError at ⊕, a count or True."""
    return _Tableau().prove(goal, [*known.values()])


def _subproof(assumed: Derived, result: Derived) -> Derived:
    return Derived(result.formula, "", (assumed, result))


def _entails(lines: Sequence[Derived], goal: Formula) -> bool:
    return KnowledgeBase(*(line.formula for line in lines)).entails(goal)


class _Tableau:
    def __init__(self) -> None:
        self.budget = limits.Budget(_MOST_STEPS, "steps of a tableau")

    def prove(self, goal: Formula, lines: list[Derived]) -> Derived:
        """By the rule that introduces the goal's connective, or else by contradiction."""
        self.budget.spend()
        if found := next((line for line in lines if line.formula == goal), None):
            return found
        if goal == FALSE:
            return self.refute(lines)
        parts = goal.args
        if type(goal) is And:
            return Derived(goal, "and-introduction", tuple(self.prove(p, lines) for p in parts))
        if type(goal) is Implies:
            return Derived(goal, "conditional proof", (self.assume(parts[0], parts[1], lines),))
        if type(goal) is Iff:
            ways = self.assume(parts[0], parts[1], lines), self.assume(parts[1], parts[0], lines)
            return Derived(goal, "biconditional introduction", ways)
        if type(goal) is Not:
            return Derived(goal, "negation introduction", (self.assume(parts[0], FALSE, lines),))
        return Derived(goal, "contradiction", (self.assume(~goal, FALSE, lines),))

    def assume(self, formula: Formula, goal: Formula, lines: list[Derived]) -> Derived:
        assumed = Derived(formula, Rule.ASSUMPTION)
        return _subproof(assumed, self.prove(goal, [*lines, assumed]))

    def refute(self, lines: list[Derived]) -> Derived:
        """False, from lines that cannot all hold."""
        known = {line.formula: line for line in lines}
        for formula, line in known.items():
            if ~formula in known:
                return _clash(line, known[~formula])
        for line in lines:  # the oldest first, so that what was derived from them is kept
            rest = [other for other in lines if other is not line]
            if _entails(rest, FALSE):
                lines = rest
        compound = [line for line in lines if not as_literal(line.formula)]
        line = min(compound or lines, key=lambda line: type(line.formula) in (Or, Iff))
        return self.take_apart(line, [other for other in lines if other is not line])

    def take_apart(self, line: Derived, rest: list[Derived]) -> Derived:
        formula, parts = line.formula, line.formula.args
        if type(formula) is And:
            return self.prove(FALSE, rest + [Derived(p, "and-elimination", (line,)) for p in parts])
        if type(formula) is Or:
            cases = (self.assume(part, FALSE, rest) for part in parts)
            return Derived(FALSE, "or-elimination", (line, *cases))
        if type(formula) is Implies:
            result = Derived(parts[1], "modus ponens", (line, self.prove(parts[0], rest)))
            return self.prove(FALSE, [*rest, result])
        if type(formula) is Iff:  # the left side cannot hold, so the right must, and gives the left
            left = Derived(parts[0], Rule.ASSUMPTION)
            right = Derived(parts[1], "biconditional elimination", (line, left))
            denial = _denial(left, self.prove(FALSE, [*rest, left, right]))
            right = self.prove(parts[1], [*rest, denial])
            return _clash(Derived(parts[0], "biconditional elimination", (line, right)), denial)
        if type(formula) is Not and type(parts[0]) is Or:
            for part in parts[0].args:
                assumed = Derived(part, Rule.ASSUMPTION)
                either = Derived(parts[0], "or-introduction", (assumed,))
                rest = [*rest, _denial(assumed, _clash(either, line))]
            return self.prove(FALSE, rest)
        if type(formula) is Not and type(parts[0]) in (And, Implies, Iff, Not):
            return _clash(self.prove(parts[0], rest), line)
        raise InputError(f"natural deduction has no rule for {formula}")


def _clash(line: Derived, negation: Derived) -> Derived:
    return Derived(FALSE, "negation elimination", (line, negation))


def _denial(assumed: Derived, false: Derived) -> Derived:
    return Derived(~assumed.formula, "negation introduction", (_subproof(assumed, false),))
