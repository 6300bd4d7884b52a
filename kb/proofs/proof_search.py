"""Find the derivation that a teacher would write.

First reason directly from the premises. Failing that, assume the opposite of the goal and reason
on to a contradiction. What needs cases is left to resolution.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb.methods import resolution
from logicagent.kb.proofs import rewrite
from logicagent.kb.proofs.proof import Fact, Proof, Rule, denial, numbered, premise
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import (
    FALSE,
    And,
    Count,
    Formula,
    Implies,
    Not,
    Or,
    any_of,
    opposite,
)

_LAWS = {
    Rule.DOUBLE_NEGATION: rewrite.double_negation,
    Rule.DE_MORGAN: rewrite.de_morgan,
    Rule.EQUIVALENCE: rewrite.negate_constant,
    Rule.IMPLICATION_ELIMINATION: rewrite.eliminate_implication,
    Rule.BICONDITIONAL_ELIMINATION: rewrite.eliminate_biconditional,
    Rule.XOR_ELIMINATION: rewrite.eliminate_xor,
    Rule.COUNT_ELIMINATION: rewrite.negate_count,
}


def derive(sentences: Sequence[Sentence], goal: Formula) -> Proof:
    """A proof of `goal`, which the sentences entail. A LimitError if none is short enough."""
    limits.require(len(sentences), limits.DERIVATION_LINES, "lines or more")
    rewrite.require_writable([goal, *(sentence.formula for sentence in sentences)])
    as_written = partial(rewrite.everywhere, rewrite.unwrap)
    sentences = [s._replace(formula=as_written(s.formula)) for s in sentences]
    goal = as_written(goal)
    proof = _by_rules([premise(sentence) for sentence in sentences], goal)
    if proof is None:
        proof = _by_resolution(sentences, goal)
    elif proof.steps[-1].rule is Rule.CONTRADICTION or len(proof) > limits.DERIVATION_LINES:
        with suppress(LimitError):  # clauses are duller, so they must save a good deal
            if len(shorter := _by_resolution(sentences, goal)) < 0.75 * len(proof):
                proof = shorter
    limits.require(len(proof), limits.DERIVATION_LINES, "lines")
    rewrite.require_writable(step.formula for step in proof)
    return proof


def _by_rules(premises: list[Fact], goal: Formula) -> Proof | None:
    reasoner = _Reasoner()
    if reached := reasoner.reach(goal, premises):
        return numbered(reached, premises)
    assumed = denial(goal)
    if goal != FALSE and (absurd := reasoner.reach(FALSE, [assumed])):
        return numbered(Fact(goal, Rule.CONTRADICTION, (assumed, absurd)), [*premises, assumed])
    return None


def _by_resolution(sentences: Sequence[Sentence], goal: Formula) -> Proof:
    proof = resolution.prove(sentences, goal, limits.DERIVATION_CLAUSES).proof
    if proof is None:
        raise InputError(f"the sentences do not entail {goal}")
    return proof


def _unfold(formula: Formula) -> tuple[Rule, Formula] | None:
    """An equivalent formula that is one step nearer to having ∧ or ∨ at the top."""
    for rule, law in _LAWS.items():
        if (unfolded := law(formula)) is not None:
            return rule, unfolded
    if type(formula) is Not and (inner := _unfold(formula.args[0])):
        return inner[0], ~inner[1]
    return None


class _Reasoner:
    """Takes what is known apart (`use`), and puts together what is needed (`show`)."""

    def __init__(self) -> None:
        self.known: dict[Formula, Fact] = {}
        self.shown: dict[Formula, Fact | None] = {}  # in this pass
        self.unfold = cache(_unfold)
        self.steps = limits.Budget(limits.DERIVATION_STEPS, "steps of search")

    def reach(self, goal: Formula, facts: Sequence[Fact]) -> Fact | None:
        """Add the facts, then go over all that is known until the goal or nothing new follows."""
        for fact in facts:
            self.add(fact)
        before = -1
        while len(self.known) > before:
            before, self.shown = len(self.known), {}
            if reached := self.show(goal):
                return reached
            for fact in list(self.known.values()):
                for new in self.use(fact, goal):
                    self.add(new)
        return None

    def add(self, fact: Fact) -> None:
        self.steps.spend()
        if self.known.setdefault(fact.formula, fact) is fact:
            for denied in opposite(fact.formula), ~fact.formula:
                if clash := self.known.get(denied):
                    self.known.setdefault(FALSE, Fact(FALSE, Rule.RESOLUTION, (clash, fact)))

    def use(self, fact: Fact, goal: Formula) -> list[Fact]:
        match fact.formula:
            case And(args=parts):
                return [Fact(part, Rule.AND_ELIMINATION, (fact,)) for part in parts]
            case Implies(args=(condition, consequence)):
                if true := self.show(condition):
                    return [Fact(consequence, Rule.MODUS_PONENS, (fact, true))]
                if false := self.show(opposite(consequence)):
                    return [Fact(opposite(condition), Rule.MODUS_TOLLENS, (fact, false))]
            case Or(args=parts):
                denied = {part: self.show(opposite(part)) for part in parts}
                rest = [part for part in denied if denied[part] is None]
                if len(rest) < 2 or any_of(rest) == goal:
                    units = tuple(filter(None, denied.values()))
                    rule = Rule.RESOLUTION if units else Rule.EQUIVALENCE
                    return [Fact(any_of(rest), rule, (fact, *units))]
            case Count() as count:
                return self.use_count(fact, count)
            case other if unfolded := self.unfold(other):
                return [Fact(unfolded[1], unfolded[0], (fact,))]
        return []

    def use_count(self, fact: Fact, count: Count) -> list[Fact]:
        """Once as many operands are true (or false) as may be, the others are not."""
        found = []
        for parts, most in _allowances(count):
            shown = self.some(parts, most)
            if most < 0:
                return [Fact(FALSE, Rule.COUNTING, (fact,))]
            if len(shown) == most:
                cited = (fact, *shown.values())
                others = (part for at, part in enumerate(parts) if at not in shown)
                found += [Fact(opposite(part), Rule.COUNTING, cited) for part in others]
        return found

    def some(self, formulas: Sequence[Formula], wanted: int) -> dict[int, Fact]:
        """Facts for up to `wanted` of the formulas, by position."""
        found: dict[int, Fact] = {}
        for at, formula in enumerate(formulas):
            if len(found) < wanted and (fact := self.show(formula)):
                found[at] = fact
        return found

    def show(self, formula: Formula) -> Fact | None:
        self.steps.spend()
        if formula in self.known:
            return self.known[formula]
        if formula not in self.shown:
            self.shown[formula] = self.introduce(formula)
        return self.shown[formula]

    def introduce(self, formula: Formula) -> Fact | None:
        match formula:
            case And(args=()):
                return Fact(formula, Rule.TAUTOLOGY)
            case And(args=parts):
                if len(shown := self.some(parts, len(parts))) == len(parts):
                    return Fact(formula, Rule.AND_INTRODUCTION, tuple(shown.values()))
            case Or(args=parts):
                if shown := self.some(parts, 1):
                    return Fact(formula, Rule.OR_INTRODUCTION, tuple(shown.values()))
            case Count() as count:
                cited: list[Fact] = []
                for parts, most in _allowances(count):  # enough of them must fail
                    shown = self.some([opposite(part) for part in parts], len(parts) - most)
                    if len(shown) < len(parts) - most:
                        return None
                    cited += shown.values()
                return Fact(formula, Rule.COUNTING, tuple(cited))
            case _ if (unfolded := self.unfold(formula)) and (fact := self.show(unfolded[1])):
                return Fact(formula, unfolded[0], (fact,))
        return None


def _allowances(count: Count) -> list[tuple[tuple[Formula, ...], int]]:
    """The operands and how many of them may hold; and the same for their opposites."""
    low, high = count.bounds
    return [(count.args, high), (tuple(map(opposite, count.args)), len(count.args) - low)]
