"""Check a numbered proof, and explain its first wrong line.

>>> checked = check_proof("1. A => B  premise\\n2. B  premise\\n3. A  modus ponens 1, 2")
>>> checked.fault.cause, checked.fault.counter_model
('it does not follow from lines 1 and 2', {parse('A'): False, parse('B'): True})

`reading` makes claims of the text. A claim is right if `subproofs` lets it cite what it does,
`matching` finds it an instance of one of the `rules`, and the solver agrees that it follows.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product, takewhile

from logicagent.display import printed
from logicagent.errors import LimitError
from logicagent.kb import FALSE, Formula, KnowledgeBase, Model, Or, all_of
from logicagent.kb.edits import edits
from logicagent.kb.knowledge_base import as_knowledge_base
from logicagent.kb.proofs.proof import Proof, Rule
from logicagent.kb.proofs.rewrite import written_size
from logicagent.kb.sentence import Tellable
from logicagent.kb.syntax.formula import operands, opposite
from logicagent.kb.vocabulary import Told
from logicagent.source import Source
from logicagent.teaching.proof_check import reading
from logicagent.teaching.proof_check.matching import absurd, canonical, fits, has_clause
from logicagent.teaching.proof_check.names import AllowedRules, allowed_rules, rules_named
from logicagent.teaching.proof_check.reading import Claim, WrittenProof
from logicagent.teaching.proof_check.reasons import Reason
from logicagent.teaching.proof_check.rules import GIVEN, LAWS, REARRANGING, RULES, SWEEPING
from logicagent.teaching.proof_check.subproofs import Cited, Scope, WrongLine, lines, numbers_of

__all__ = ["CheckedProof", "WrongLine", "allowed_rules", "check_proof"]

# For a line that names no rule, or the wrong one: the narrowest rules come first.
_LAST = "disjunctive syllogism", "negation elimination", "explosion", "CNF", *SWEEPING
_GUESSES = *REARRANGING, *(r for r in RULES if r not in (*GIVEN, *REARRANGING, *_LAST)), *_LAST
_CONVERTING = *LAWS, "and-elimination"  # steps toward CNF, which are allowed wherever CNF is
_MOST_EDITED = 20  # symbols and connectives in a wrong line whose edits are tried
_MOST_SUBPROOFS = 20  # that are tried in place of those that a wrong line cites


@dataclass(frozen=True)
class CheckedProof:
    """The steps that are right, and either what they prove or the first wrong line."""

    proof: Proof
    conclusion: Formula | None = None
    fault: WrongLine | None = None

    @property
    def correct(self) -> bool:
        return self.fault is None

    def __bool__(self) -> bool:
        return self.correct

    __str__ = printed


def check_proof(
    text: str | Source,
    kb: Told | None = None,
    goal: Tellable | None = None,
    rules: str | Iterable[str] | None = None,
) -> CheckedProof:
    """With `kb`, each premise must come from it, and its names are the proof's. `goal` takes the
    place of the text's own. `rules` names the only rules that may be used."""
    if not isinstance(text, str | Source):
        raise TypeError(f"expected the text of a proof, not a {type(text).__name__}")
    allowed = allowed_rules(rules)
    told = None if kb is None else as_knowledge_base(kb)
    written = reading.read(text if isinstance(text, Source) else Source(text), told, goal)
    origin = "the sequent's list of premises" if kb is None else "the knowledge base"
    checker = Checker(written, allowed, origin)
    try:
        for claim in written.claims:
            checker.check(claim)
        conclusion = checker.conclude()
    except WrongLine as fault:
        if remark := checker.misspelling(fault.claim):
            fault.hint, fault.hangs_on_spelling = f"{remark} {fault.hint}".strip(), True
        return CheckedProof(Proof(tuple(checker.steps.values())), fault=fault)
    return CheckedProof(Proof(tuple(checker.steps.values())), conclusion)


def _counter_model(premises: Iterable[Formula], conclusion: Formula) -> Model | None:
    return KnowledgeBase(*premises).model(~conclusion)


class Checker(Scope):
    def __init__(self, written: WrittenProof, allowed: AllowedRules, origin: str) -> None:
        # To CNF, order does not matter. Where it is not allowed, formulas are compared as written,
        # since the task may well be to reorder one.
        super().__init__(min(claim.depth for claim in written.claims), not allowed.permits("CNF"))
        self.written, self.allowed, self.origin = written, allowed, origin
        self.premises = [sentence.formula for sentence in written.premises or ()]
        self.listed = {canonical(premise, self.exact) for premise in self.premises}
        self.too_large: LimitError | None = None  # from a test of the line that is being checked

    def passes(self, test: Callable[[], bool]) -> bool:
        """A test that meets a limit fails for now, as another rule or premise may yet fit."""
        try:
            return test()
        except LimitError as error:
            self.too_large = error
            return False

    def is_listed(self, formula: Formula) -> bool:
        return canonical(formula, self.exact) in self.listed

    def is_clause(self, formula: Formula, sentences: Iterable[Formula]) -> bool:
        tests = (partial(has_clause, sentence, formula) for sentence in sentences)
        return not self.exact and any(map(self.passes, tests))

    def refuse_if_too_large(self, claim: Claim, cited: Iterable[Formula]) -> None:
        """A line that follows is never called wrong for a limit of ours."""
        if self.too_large and _counter_model(cited, claim.formula) is None:
            cause = f"this step is too large to check: {self.too_large.cause}"
            raise LimitError(cause, claim.line.file, claim.line.number)

    def same(self, a: Formula, b: Formula) -> bool:
        return canonical(a, self.exact) == canonical(b, self.exact)

    def check(self, claim: Claim) -> None:
        starts_box, self.too_large = self.move_to(claim), None
        if set(GIVEN).intersection(claim.reason.rules):
            self.add(claim, Rule.ASSUMPTION if starts_box else self.given(claim))
        elif later := [number for number in claim.cited if number not in self.steps]:
            raise WrongLine(claim, f"it cites line {later[0]}, which does not come before it")
        elif found := self.justification(claim):
            self.add(claim, *found)
        else:
            fault = self.explain(claim)
            fault.hint = self.other_subproof(claim) or fault.hint
            raise self.with_mistake(fault)

    def with_mistake(self, fault: WrongLine) -> WrongLine:
        """Name the mistake in a formula that does not follow, if it is a common one."""
        claim = fault.claim
        if fault.counter_model is None:
            return fault
        if self.cancels_two_pairs(claim):
            fault.mistake = "two pairs cancelled"
            fault.hint = "Resolution cancels one pair of literals at a time."
        elif written_size([claim.formula]) <= _MOST_EDITED:
            symbols = all_of([claim.formula, *self.formulas(self.steps.keys() & claim.cited)])
            for edit in edits(claim.formula, symbols.symbols()[:_MOST_EDITED]):
                if self.would_be_right(claim._replace(formula=edit.result)):
                    fault.mistake, fault.repair = edit.name, edit.result
                    break
        return fault

    def would_be_right(self, claim: Claim) -> bool:
        """A copy of a cited line does not count, as the student meant to take a step."""
        if "premise" in claim.reason.rules:
            return self.is_listed(claim.formula)
        return claim.formula not in self.formulas(claim.cited) and bool(self.justification(claim))

    def cancels_two_pairs(self, claim: Claim) -> bool:
        if len(claim.cited) != 2 or claim.reason.rules not in ((), ("resolution",)):
            return False
        clauses = *self.formulas(claim.cited), claim.formula
        a, b, kept = (set(operands(canonical(clause), Or)) for clause in clauses)
        return sum(opposite(p) in b and kept.isdisjoint([p, opposite(p)]) for p in a) > 1

    def given(self, claim: Claim) -> Rule:
        """A premise is a sentence of the KB or one of its clauses. Anything may be assumed, and
        a sentence that is assumed is a premise until a rule ends it."""
        formula, rules = claim.formula, claim.reason.rules
        if self.is_listed(formula) or (
            "premise" in rules
            and (self.written.premises is None or self.is_clause(formula, self.premises))
        ):
            return Rule.PREMISE
        if "assumption" in rules or (self.allowed.permits("resolution") and self.denies(formula)):
            return Rule.ASSUMPTION  # a refutation may list the negated goal among what is given
        self.refuse_if_too_large(claim, self.premises)
        if (model := _counter_model(self.premises, formula)) is not None:
            cause = f"it is not in {self.origin}, and does not follow from it"
            makes = f"the premises true and line {claim.number} false"
            raise self.with_mistake(WrongLine(claim, cause, model, makes))
        raise WrongLine(claim, f"it is not in {self.origin}", hint="It follows, so derive it.")

    def denies(self, formula: Formula) -> bool:
        """Is it the negated goal, or one of its clauses, in a proof that ends at False?"""
        claims, _, goal, _ = self.written
        if goal is None or FALSE not in (claim.formula for claim in claims[-2:]):
            return False
        return self.same(formula, ~goal) or self.is_clause(formula, [~goal])

    def justification(self, claim: Claim) -> tuple[str, list[Cited]] | None:
        """An allowed rule of which the line is an instance, if the solver agrees."""
        for rule, cited in self.instances(claim, claim.reason.rules or self.guesses(claim)):
            converts = not self.exact and rule in _CONVERTING and len(claim.cited) == 1
            allowed = converts or self.allowed.permits(rule, claim.reason.rules)
            if allowed and _counter_model(map(self.meaning, cited), claim.formula) is None:
                return rule, cited
        return None

    def guesses(self, claim: Claim) -> Sequence[str]:
        """A line that repeats another fits the laws that rearrange too, but is reiteration."""
        repeats = claim.formula in self.formulas(claim.cited)
        return ("reiteration", *_GUESSES) if repeats else _GUESSES

    def instances(self, claim: Claim, rules: Iterable[str]) -> Iterator[tuple[str, list[Cited]]]:
        for rule in rules:
            for cited in self.citations(claim, rule):
                premises = list(map(self.meaning, cited))
                subproofs = any(part.assumption is not None for part in cited)
                test = partial(fits, rule, claim.formula, premises, self.exact, subproofs)
                if not self.out_of_scope(claim, cited) and self.passes(test):
                    yield rule, cited

    def other_subproof(self, claim: Claim) -> str:
        """Advice, if the line would be right with another subproof in place of one it cites."""
        rules, cites, ranges = claim.reason
        swaps = product(reversed(self.closed_boxes.items()), ranges if rules else ())
        for box, wrong in islice(swaps, _MOST_SUBPROOFS):
            reason = Reason(rules, cites, tuple(box if ends == wrong else ends for ends in ranges))
            if self.justification(claim._replace(reason=reason)):
                return f"Cite {box[0]}-{box[1]} in place of {wrong[0]}-{wrong[1]}."
        return ""

    def explain(self, claim: Claim) -> WrongLine:
        """Why no allowed rule gives the line: its citations, its formula, or the rule it names."""
        rules = claim.reason.rules
        # With no rule named, take one that reads each range as a subproof where it can.
        cited = next(self.citations(claim, rules[0] if rules else "or-elimination"))
        if fault := self.out_of_scope(claim, cited):
            return fault
        self.refuse_if_too_large(claim, map(self.meaning, cited))
        numbers = numbers_of(cited)
        forms = "; or ".join(schema.text for rule in rules[:1] for schema in RULES[rule])
        usage = f"The rule is {forms}. Cite a subproof [ … ] as a range." if "[" in forms else ""
        if (model := _counter_model(map(self.meaning, cited), claim.formula)) is None:
            return self.misnamed(claim, numbers, usage)
        cause = f"it does not follow from {lines(numbers)}" if numbers else "it cites no line"
        true = f"{lines(numbers)} true and " if numbers else ""
        if any(part.assumption is not None for part in cited):
            true = "what it cites true, with a subproof from α to β read as α ⇒ β, and "
        makes = f"{true}line {claim.number} false"
        return WrongLine(claim, cause, model, makes, usage or self.hint(claim))

    def misnamed(self, claim: Claim, cited: Sequence[int], usage: str) -> WrongLine:
        """For a line that does follow from the lines that it cites."""
        rules = claim.reason.rules
        used = next((rule for rule, _ in self.instances(claim, rules)), None)
        right = [rule for rule, _ in self.instances(claim, self.guesses(claim)[: -len(SWEEPING)])]
        legal = next(filter(self.allowed.permits, right), None)
        hint = f"The rule for this step is {legal}." if legal else usage or "Take smaller steps."
        true = f"it follows from {lines(cited)}" if cited else "it is always true"
        if used in SWEEPING and not right:
            return WrongLine(claim, f"{true}, but takes several steps at once", hint=hint)
        if used or (right and not rules):
            cause = f"it uses {used or right[0]}, which is not allowed in this proof"
            names = ", ".join(r for r in RULES if r not in GIVEN and self.allowed.permits(r))
            return WrongLine(claim, cause, hint=hint if legal else f"You may use: {names}.")
        # "Implication elimination" means modus ponens first, but the student wrote the law's name.
        meant = rules[1:] if rules == rules_named("implication elimination") else rules
        named = meant[0] if meant else "any one rule"
        is_law = named in (*LAWS, "equivalence") and len(cited) == 1 and not right
        if is_law and (model := _counter_model([claim.formula], *self.formulas(cited))):
            old = lines(cited)
            cause = f"it is not equivalent to {old}, as {named} requires"
            return WrongLine(claim, cause, model, f"line {claim.number} true and {old} false")
        return WrongLine(claim, f"{true}, but not by {named}", hint=hint)

    def hint(self, claim: Claim) -> str:
        """For a line that does not follow: is it the citation that is wrong, or the formula?"""
        numbers = {self.steps[number].formula: number for number in self.visible()}
        earlier = KnowledgeBase(*numbers)
        if not earlier.entails(claim.formula):
            return "It does not follow from all of the earlier lines either."
        needed = earlier.why(claim.formula).sentences if earlier.consistent() else ()
        found = sorted(numbers[sentence.formula] for sentence in needed)
        return f"It does follow from {lines(found)}." if found else ""

    def misspelling(self, claim: Claim) -> str:
        """A remark on a new name that was hardly meant, such as rain after Rain, or F for False."""
        given = [step.formula for step in self.steps.values() if step.rule in GIVEN]
        readings = KnowledgeBase(self.premises, given).readings
        used = all_of([claim.formula, *self.formulas(self.steps.keys() & claim.cited)])
        new = set(used.symbols()).difference(readings.symbols)
        if claim.formula in new and len(name := str(claim.formula)) > 1 and rules_named(name):
            return f"{name} is read as this line's formula. Write the formula before the rule."
        others = (other for other in readings.of(used) if new & set(other.assumed.symbols()))
        return next((f"{other.remark}." for other in others), "")

    def conclude(self) -> Formula:
        """A summary proves nothing, so it must agree with what the steps prove."""
        claims, _, goal, summary = self.written
        for box in [box for box in self.open_boxes if self.is_listed(self.steps[box].formula)]:
            self.steps[box] = self.steps[box]._replace(rule=Rule.PREMISE)  # it was never ended
            del self.open_boxes[box]
        proved = self.proved(claims[-1], summary if goal is None else goal)
        if summary is not None and canonical(summary) != canonical(proved):
            cause = f"the proof ends here with {proved}, and then claims {summary}"
            raise WrongLine(claims[-1], cause)
        return proved

    def proved(self, last: Claim, goal: Formula | None) -> Formula:
        assumed = [n for n in self.visible() if self.steps[n].rule is Rule.ASSUMPTION]
        may_stop = self.allowed.permits("contradiction") and not self.open_boxes
        clashes = bool(assumed) and absurd([last.formula], self.exact)
        if may_stop and (clashes or self.same(last.formula, FALSE)):
            return self.refuted(last, goal, assumed)
        if assumed:
            cause = f"the proof ends here, and still rests on what is assumed in {lines(assumed)}"
            hint = "Call what is given a premise. "
            hint += "An assumption must be ended, as by contradiction or by conditional proof."
        elif goal is not None and not self.same(last.formula, goal):
            cause = f"the proof ends here, and the goal is {goal}"
            hint = "The goal needs a numbered line, with its rule and the lines that it is from."
        else:
            return last.formula
        for number in takewhile(lambda n: n not in assumed, self.visible()):
            if goal is not None and self.same(self.steps[number].formula, goal):
                hint = f"Line {number} is the goal already, so end there."
        raise WrongLine(last, cause, hint=hint)

    def refuted(self, last: Claim, goal: Formula | None, assumed: list[int]) -> Formula:
        """A refutation may stop at False, which proves that its assumptions do not all hold."""
        if goal is None:
            return opposite(all_of(self.formulas(assumed))) if assumed else FALSE
        for number, formula in zip(assumed, self.formulas(assumed)):
            denies = self.same(formula, ~goal) or self.same(~formula, goal)
            if not denies and (self.exact or not has_clause(~goal, formula)):
                cause = f"line {number} assumes more than {opposite(goal)}, or one of its clauses"
                raise WrongLine(last, cause, hint="Assume only the opposite of the goal.")
        return goal
