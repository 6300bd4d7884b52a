"""Check a numbered proof, and explain its first wrong line.

>>> report = check_proof("1. A => B  premise\\n2. B  premise\\n3. A  modus ponens 1, 2")
>>> report.fault.cause, report.fault.counter_model
('it does not follow from lines 1 and 2', {parse('A'): False, parse('B'): True})
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from logicagent.kb import FALSE, TRUE, Formula, Implies, KnowledgeBase, Model, Or, all_of
from logicagent.kb.knowledge_base import Told, as_sentences
from logicagent.kb.proofs.proof import EQUIVALENCES, Proof, Rule, Step
from logicagent.kb.sentence import Tellable, as_formula
from logicagent.kb.syntax.formula import opposite
from logicagent.source import Source
from logicagent.teaching import proof_file
from logicagent.teaching.proof_file import Claim
from logicagent.teaching.proof_rules import absurd, fits
from logicagent.teaching.proof_shapes import Shapes
from logicagent.teaching.rule_names import SWEEPING, Allowed, allowed_rules, rules_named
from logicagent.teaching.subproofs import Fault, Scope, Subproof, lines

__all__ = ["Fault", "Report", "allowed_rules", "check_proof"]

_GIVEN = Rule.PREMISE, Rule.ASSUMPTION
_REFUTING = Rule.CONTRADICTION, Rule.NEGATION_INTRODUCTION
_ONE_SUBPROOF = *_REFUTING, Rule.CONDITIONAL_PROOF
# The rules that discharge assumptions, and how to use each.
_DISCHARGING = {
    Rule.CONTRADICTION: "Cite an assumption and the False that it led to, and state its opposite.",
    Rule.NEGATION_INTRODUCTION: "Cite a subproof from α to False, and state ¬α.",
    Rule.CONDITIONAL_PROOF: "Cite an assumption α and the line β that it led to, and state α ⇒ β.",
    Rule.OR_ELIMINATION: "Cite α ∨ β, a subproof from α to this line, and one from β to it.",
    Rule.BICONDITIONAL_INTRODUCTION: "Cite a subproof from α to β and one back, and state α ⇔ β.",
    Rule.EXCLUDED_MIDDLE: "Cite a subproof from α to this line, and one from ¬α to it.",
}
# The steps of a conversion to CNF, which may be shown wherever CNF is allowed.
_CONVERTING = {*EQUIVALENCES, Rule.AND_ELIMINATION}.difference(SWEEPING)
# For a line that names no rule, or the wrong one. The rules that allow the most come last.
_FIRST = Rule.DOUBLE_NEGATION, Rule.ASSOCIATIVITY, Rule.COMMUTATIVITY
_LAST = Rule.DISJUNCTIVE_SYLLOGISM, Rule.NEGATION_ELIMINATION, Rule.EXPLOSION, Rule.CNF, *SWEEPING
_GUESSES = *_FIRST, *(rule for rule in Rule if rule not in (*_GIVEN, *_FIRST, *_LAST)), *_LAST


@dataclass(frozen=True)
class Report:
    """The steps that are right, and either what they prove or the first fault."""

    proof: Proof
    conclusion: Formula | None = None
    fault: Fault | None = None

    @property
    def correct(self) -> bool:
        return self.fault is None

    def __bool__(self) -> bool:
        return self.correct


def check_proof(
    text: str | Source,
    kb: Told | None = None,
    goal: Tellable | None = None,
    rules: str | Iterable[str] | None = None,
) -> Report:
    """With `kb`, each premise must come from it. `goal` takes the place of the text's own.
    `rules` names the only rules that may be used; `allowed_rules` checks the names alone."""
    if not isinstance(text, str | Source):
        raise TypeError(f"expected the text of a proof, not a {type(text).__name__}")
    allowed = allowed_rules(rules)
    source = text if isinstance(text, Source) else Source(text)
    sentences = None if kb is None else [each.formula for each in as_sentences(kb)]
    wanted = None if goal is None else as_formula(goal)
    claims, wanted, closing = proof_file.read(source, wanted, sentences or ())
    scope = Scope(min(claim.depth for claim in claims))
    checker = _Checker(scope, sentences, allowed)
    try:
        for claim in claims:
            checker.check(claim)
        conclusion = checker.conclude(claims[-1], wanted, closing)
    except Fault as fault:
        given = [step.formula for step in scope.steps.values() if step.rule in _GIVEN]
        cited = checker.formulas(filter(scope.steps.__contains__, fault.claim.cited))
        slip = _slip([fault.claim.formula, *cited], [*(sentences or ()), *given])
        fault.hint = f"{slip} {fault.hint}".strip()
        return Report(Proof(tuple(scope.steps.values())), fault=fault)
    return Report(Proof(tuple(scope.steps.values())), conclusion)


def _slip(formulas: Sequence[Formula], known: Sequence[Formula]) -> str:
    """A remark on a new name that was hardly meant, such as rain after Rain, or F for False."""
    readings, formula = KnowledgeBase(known).readings, all_of([*formulas, TRUE])
    new = set(formula.symbols()).difference(readings.symbols)
    if formulas[0] in new and len(name := str(formulas[0])) > 1 and rules_named([name]):
        return f"{name} is read as this line's formula. Write the formula before the rule."
    slips = (each for each in readings.of(formula) if new.intersection(each.assumed.symbols()))
    return next((f"{each.remark}." for each in slips), "")


def _counter_model(premises: Iterable[Formula], conclusion: Formula) -> Model | None:
    kb = KnowledgeBase(*premises)
    return None if kb.entails(conclusion) else kb.ask(conclusion).model_false


class _Cited(NamedTuple):
    """What a reason cites, as some rule reads it: 2-4 may be a subproof, or three lines."""

    lines: Sequence[int]
    subproofs: Sequence[Subproof] = ()

    @property
    def numbers(self) -> tuple[int, ...]:
        ends = (number for each in self.subproofs for number in (each.assumption, *each.results))
        return tuple(sorted({*self.lines, *ends}))


class _Checker:
    def __init__(self, scope: Scope, kb: list[Formula] | None, allowed: Allowed) -> None:
        self.scope, self.kb, self.allowed = scope, kb, allowed
        # Clauses are sets. Where they are not allowed, the task may well be to reorder a formula.
        self.has_clauses = allowed.permits(Rule.CNF)
        self.shapes = Shapes(exact=not self.has_clauses)
        self.told = {self.shapes.key(each) for each in kb or ()}

    def check(self, claim: Claim) -> None:
        starts_box = self.scope.move_to(claim)
        if claim.rules and claim.rules[0] in _GIVEN:
            rule, cited = Rule.ASSUMPTION if starts_box else self.given(claim), _Cited(())
        else:
            rule, cited = self.derived(claim)
        step = Step(claim.number, claim.formula, rule, cited.numbers)
        self.scope.add(claim, step, *cited)

    def formulas(self, numbers: Iterable[int]) -> list[Formula]:
        return [self.scope.steps[number].formula for number in numbers]

    def given(self, claim: Claim) -> Rule:
        """A premise is a sentence of the KB or one of its clauses. Anything may be assumed."""
        if Rule.PREMISE in claim.rules and self.is_listed(claim.formula):
            return Rule.PREMISE
        if Rule.ASSUMPTION in claim.rules:
            return Rule.ASSUMPTION
        if (model := _counter_model(self.kb or (), claim.formula)) is not None:
            cause = "it is not in the knowledge base, and does not follow from it"
            raise Fault(claim, cause, model, f"the KB true and line {claim.number} false")
        raise Fault(claim, "it is not in the knowledge base", hint="It follows, so derive it.")

    def is_listed(self, formula: Formula) -> bool:
        if self.kb is None or self.shapes.key(formula) in self.told:
            return True
        return self.has_clauses and any(self.shapes.has_clause(each, formula) for each in self.kb)

    def derived(self, claim: Claim) -> tuple[Rule, _Cited]:
        """The line must have the shape of an allowed rule, and the solver must agree."""
        self.scope.require_earlier(claim, claim.cites)
        rules = (r for r in claim.rules or _GUESSES if self.may_use(r, claim))
        for rule, cited in self.fitting(claim, rules):
            if _counter_model(self.meaning(cited), claim.formula) is None:
                return rule, cited
        raise self.explain(claim)

    def may_use(self, rule: Rule, claim: Claim) -> bool:
        converts = self.has_clauses and rule in _CONVERTING and len(claim.cited) == 1
        return converts or self.allowed.permits(rule, claim.rules)

    def fitting(self, claim: Claim, rules: Iterable[Rule]) -> Iterator[tuple[Rule, _Cited]]:
        for rule in rules:
            with suppress(Fault):
                cited = self.cited(claim, rule)
                complete = cited.subproofs or rule not in _ONE_SUBPROOF
                if complete and fits(self.shapes, rule, claim.formula, self.meaning(cited)):
                    yield rule, cited

    def meaning(self, cited: _Cited) -> list[Formula]:
        """A subproof from α to β says that α ⇒ β."""
        return self.formulas(cited.lines) + [
            self.scope.steps[each.assumption].formula >> all_of(self.formulas(each.results))
            for each in cited.subproofs
        ]

    def cited(self, claim: Claim, rule: Rule | None) -> _Cited:
        plain, subproofs = list(claim.cites), []
        for first, last in claim.ranges:
            inside = self.scope.between(claim, first, last)
            if rule in _DISCHARGING and self.scope.steps[first].rule is Rule.ASSUMPTION:
                subproofs.append(Subproof(first, self.ending(rule, inside)))
            else:
                plain += inside
        if rule in _ONE_SUBPROOF and not subproofs and (found := self.implied(claim, rule, plain)):
            plain, subproofs = [], [found]
        self.scope.require_visible(claim, plain)
        for each in subproofs:
            self.scope.require_citable(claim, each)
        return _Cited(sorted(set(plain)), subproofs)

    def ending(self, rule: Rule, inside: list[int]) -> tuple[int, ...]:
        """The last line of a subproof. Some books refute by its contradicting an earlier one."""
        last = self.shapes.key(*self.formulas(inside[-1:]))
        if rule in _REFUTING and not absurd(self.shapes, [last]):
            for number, formula in zip(inside, self.formulas(inside)):
                clashes = self.shapes.opposed(self.shapes.key(formula), last)
                if clashes and self.scope.directly_in(inside[0], number):
                    return number, inside[-1]
        return (inside[-1],)

    def implied(self, claim: Claim, rule: Rule, numbers: list[int]) -> Subproof | None:
        """The subproof that a reason with no range means, as in "contradiction 3, 6"."""
        assumed = sorted({each for number in numbers for each in self.scope.rests_on[number]})
        if not assumed:
            return None
        if rule in _REFUTING:
            wanted = opposite(claim.formula)
            false = [n for n in numbers if self.scope.steps[n].formula == FALSE]
            results = false[-1:] or numbers
        else:
            wanted, result = (
                claim.formula.args if type(claim.formula) is Implies else (FALSE, FALSE)
            )
            results = (self.saying(result, numbers) or numbers)[-1:]
        start = (self.saying(wanted, assumed) or assumed)[-1]
        self.scope.require_visible(
            claim, (n for n in numbers if not self.scope.directly_in(start, n))
        )
        return Subproof(start, tuple(results), is_range=False)

    def saying(self, formula: Formula, numbers: list[int]) -> list[int]:
        return [n for n in numbers if self.shapes.loose.same(self.scope.steps[n].formula, formula)]

    def explain(self, claim: Claim) -> Fault:
        """Why no allowed rule gives the line: its citations, its formula, or the rule it names."""
        # With no rule named, take one that reads each range as a subproof where it can.
        usual = claim.rules[0] if claim.rules else Rule.OR_ELIMINATION
        cited = self.cited(claim, usual)
        numbers = cited.numbers
        if (model := _counter_model(self.meaning(cited), claim.formula)) is None:
            return self.misnamed(claim, cited)
        source = f"does not follow from {lines(numbers)}" if numbers else "cites no line"
        true = f"{lines(numbers)} true and " if numbers else ""
        if cited.subproofs:
            true = "what it cites true, with a subproof from α to β read as α ⇒ β, and "
        hint = _DISCHARGING.get(usual) if claim.rules else None
        makes = f"{true}line {claim.number} false"
        return Fault(claim, f"it {source}", model, makes, hint or self.hint(claim, cited))

    def misnamed(self, claim: Claim, cited: _Cited) -> Fault:
        """For a line that does follow from what it cites."""
        used = next((rule for rule, _ in self.fitting(claim, claim.rules)), None)
        narrow = [rule for rule in _GUESSES if rule not in SWEEPING]
        right = [rule for rule, _ in self.fitting(claim, narrow)]
        legal = [rule for rule in right if self.allowed.permits(rule)]
        hint = f"The rule for this step is {legal[0]}." if legal else "Take smaller steps."
        true = f"it follows from {lines(cited.numbers)}" if cited.numbers else "it is always true"
        if used in SWEEPING and not right:
            return Fault(claim, f"{true}, but takes several steps at once", hint=hint)
        if used or (right and not claim.rules):
            names = ", ".join(r for r in Rule if r not in _GIVEN and self.allowed.permits(r))
            cause = f"it uses {used or right[0]}, which is not allowed in this proof"
            return Fault(claim, cause, hint=hint if legal else f"You may use: {names}.")
        if not claim.rules:
            return Fault(claim, f"{true}, but not by any one rule", hint=hint)
        named = claim.rules[0]
        if claim.rules[-1] is Rule.IMPLICATION_ELIMINATION:  # the name that the student wrote
            named = claim.rules[-1]
        is_law = named in EQUIVALENCES and len(cited.lines) == 1 and not right
        if is_law and (model := _counter_model([claim.formula], *self.formulas(cited.lines))):
            old = lines(cited.lines)
            cause = f"it is not equivalent to {old}, as {named} requires"
            return Fault(claim, cause, model, f"line {claim.number} true and {old} false")
        hint = hint if legal else _DISCHARGING.get(named, hint)
        return Fault(claim, f"{true}, but not by {named}", hint=hint)

    def hint(self, claim: Claim, cited: _Cited) -> str:
        """For a line that does not follow: is it the citation that is wrong, or the formula?"""
        if Rule.RESOLUTION in claim.rules and len(cited.lines) == 2:
            loose = self.shapes.loose
            a, b = (loose.parts(loose.key(each), Or) for each in self.formulas(cited.lines))
            if sum(-each in b for each in a) > 1:
                return "Resolution cancels one pair of literals at a time."
        visible = self.scope.visible()
        number = dict(zip(self.formulas(visible), visible))
        earlier = KnowledgeBase(*number)
        if not earlier.entails(claim.formula):
            return "It does not follow from all of the earlier lines either."
        needed = earlier.why(claim.formula).sentences if earlier.consistent() else ()
        found = sorted(number[each.formula] for each in needed)
        return f"It does follow from {lines(found)}." if found else ""

    def conclude(self, last: Claim, goal: Formula | None, closing: Formula | None) -> Formula:
        """Closing words prove nothing, so they must agree with what the steps prove."""
        proved = self.proved(last, closing if goal is None else goal)
        if closing is not None and not self.shapes.loose.same(closing, proved):
            raise Fault(last, f"the proof ends here with {proved}, and then claims {closing}")
        return proved

    def proved(self, last: Claim, goal: Formula | None) -> Formula:
        assumed = list(self.scope.open)
        may_stop = self.allowed.permits(Rule.CONTRADICTION) and not self.scope.boxes
        clashes = bool(assumed) and absurd(self.shapes, [self.shapes.key(last.formula)])
        if may_stop and (clashes or self.shapes.same(last.formula, FALSE)):
            return self.refuted(last, goal, assumed)
        if assumed:
            hint = "Call what is given a premise. "
            hint += "An assumption must be ended, as by contradiction or by conditional proof."
            cause = f"the proof ends here, and still rests on what is assumed in {lines(assumed)}"
            raise Fault(last, cause, hint=hint)
        if goal is not None and not self.shapes.same(last.formula, goal):
            hint = "The goal needs a numbered line, with its rule and the lines that it is from."
            raise Fault(last, f"the proof ends here, and the goal is {goal}", hint=hint)
        return last.formula

    def refuted(self, last: Claim, goal: Formula | None, assumed: list[int]) -> Formula:
        """A refutation may stop at False, which proves that its assumptions do not all hold."""
        if goal is None:
            return opposite(all_of(self.formulas(assumed))) if assumed else FALSE
        for number, formula in zip(assumed, self.formulas(assumed)):
            denies = self.shapes.opposed(self.shapes.key(formula), self.shapes.key(goal))
            if not denies and not (self.has_clauses and self.shapes.has_clause(~goal, formula)):
                cause = f"line {number} assumes more than {opposite(goal)}, or one of its clauses"
                raise Fault(last, cause, hint="Assume only the opposite of the goal.")
        return goal
