"""Natural deduction that follows a tableau. Its proofs are long, but it needs no search: each step
takes one formula apart, and what is left still entails the goal."""

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import FALSE, And, Formula, Iff, Implies, KnowledgeBase, Not, Or
from logicagent.kb.proofs.proof import Fact, Rule
from logicagent.kb.syntax.formula import as_literal

_MOST_STEPS = 300

Known = dict[Formula, Fact]


def tableau(goal: Formula, known: Known) -> Fact:
    """The known formulas must entail the goal. Raises InputError at ⊕, a count or True."""
    return _Tableau().prove(goal, [*known.values()])


def subproof(assumed: Fact, result: Fact) -> Fact:
    """It has no rule, and is from its two ends."""
    return Fact(result.formula, "", (assumed, result))


class _Tableau:
    def __init__(self) -> None:
        self.budget = limits.Budget(_MOST_STEPS, "steps of a tableau")

    def prove(self, goal: Formula, lines: list[Fact]) -> Fact:
        """By the rule that introduces the goal's connective, or else by contradiction."""
        self.budget.spend()
        if found := next((line for line in lines if line.formula == goal), None):
            return found
        if goal == FALSE:
            return self.refute(lines)
        parts = goal.args
        if type(goal) is And:
            return Fact(goal, "and-introduction", tuple(self.prove(p, lines) for p in parts))
        if type(goal) is Implies:
            return Fact(goal, "conditional proof", (self.assume(parts[0], parts[1], lines),))
        if type(goal) is Iff:
            ways = self.assume(parts[0], parts[1], lines), self.assume(parts[1], parts[0], lines)
            return Fact(goal, "biconditional introduction", ways)
        if type(goal) is Not:
            return Fact(goal, "negation introduction", (self.assume(parts[0], FALSE, lines),))
        return Fact(goal, "contradiction", (self.assume(~goal, FALSE, lines),))

    def assume(self, formula: Formula, goal: Formula, lines: list[Fact]) -> Fact:
        assumed = Fact(formula, Rule.ASSUMPTION)
        return subproof(assumed, self.prove(goal, [*lines, assumed]))

    def refute(self, lines: list[Fact]) -> Fact:
        """False, from lines that cannot all hold."""
        known = {line.formula: line for line in lines}
        for formula, line in known.items():
            if ~formula in known:
                return _clash(line, known[~formula])
        for line in lines:  # the oldest first, so that what was derived from them is kept
            rest = [other for other in lines if other is not line]
            if not KnowledgeBase(*(other.formula for other in rest)).consistent():
                lines = rest
        compound = [line for line in lines if not as_literal(line.formula)]
        line = min(compound or lines, key=lambda line: type(line.formula) in (Or, Iff))
        return self.take_apart(line, [other for other in lines if other is not line])

    def take_apart(self, line: Fact, rest: list[Fact]) -> Fact:
        formula, parts = line.formula, line.formula.args
        if type(formula) is And:
            return self.prove(FALSE, rest + [Fact(p, "and-elimination", (line,)) for p in parts])
        if type(formula) is Or:
            cases = (self.assume(part, FALSE, rest) for part in parts)
            return Fact(FALSE, "or-elimination", (line, *cases))
        if type(formula) is Implies:
            result = Fact(parts[1], "modus ponens", (line, self.prove(parts[0], rest)))
            return self.prove(FALSE, [*rest, result])
        if type(formula) is Iff:  # the left side cannot hold, so the right must, and gives the left
            left = Fact(parts[0], Rule.ASSUMPTION)
            right = Fact(parts[1], "biconditional elimination", (line, left))
            denial = _denial(left, self.prove(FALSE, [*rest, left, right]))
            right = self.prove(parts[1], [*rest, denial])
            return _clash(Fact(parts[0], "biconditional elimination", (line, right)), denial)
        if type(formula) is Not and type(parts[0]) is Or:
            for part in parts[0].args:
                assumed = Fact(part, Rule.ASSUMPTION)
                either = Fact(parts[0], "or-introduction", (assumed,))
                rest = [*rest, _denial(assumed, _clash(either, line))]
            return self.prove(FALSE, rest)
        if type(formula) is Not and type(parts[0]) in (And, Implies, Iff, Not):
            return _clash(self.prove(parts[0], rest), line)
        raise InputError(f"natural deduction has no rule for {formula}")


def _clash(line: Fact, negation: Fact) -> Fact:
    return Fact(FALSE, "negation elimination", (line, negation))


def _denial(assumed: Fact, false: Fact) -> Fact:
    return Fact(~assumed.formula, "negation introduction", (subproof(assumed, false),))
