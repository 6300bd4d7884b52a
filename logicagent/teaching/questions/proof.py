"""A proof of a goal from premises, by the rules that the teacher allows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import takewhile
from random import Random

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase, all_of
from logicagent.kb.wording import spelling
from logicagent.render.blocks import Block, Bracketed, Phrase, indented
from logicagent.render.logic import proof_check
from logicagent.source import Source
from logicagent.teaching.proof_check import (
    CheckedProof,
    allowed_rules,
    check_proof,
    reading,
    search,
)
from logicagent.teaching.proof_check.rules import DISCHARGING
from logicagent.teaching.proof_check.subproofs import lines
from logicagent.teaching.questions.exercise import Blank, Exercise, Hint, Mark, ReadBack
from logicagent.teaching.questions.keys import Keys, formulas_of
from logicagent.teaching.questions.random_proofs import random_sequent
from logicagent.teaching.questions.written import as_meant, uses_xor

_MOST_COPIED = 12  # premises, with which a blank starts. Of more, a proof needs only some


@dataclass(frozen=True)
class ProofExercise(Exercise[CheckedProof]):
    premises: KnowledgeBase
    goal: Formula
    rules: Sequence[str] | None

    kind = "proof"
    feedback_shows_key = False
    keys = "premises", "sentences", "goal", "rules"
    no_key = "No proof was found, so there is no key. Check that the rules can prove the question"

    @classmethod
    def set_by(cls, keys: Keys) -> "ProofExercise":
        name, sentences = keys.get("premises", str, None), keys.get("sentences", (str, list), None)
        if name and sentences:
            raise InputError("give either premises, which is a file, or sentences")
        premises = KnowledgeBase.load(keys.file(name)) if name else KnowledgeBase()
        premises = keys.knowledge() if sentences else premises
        goal = premises.read(keys.get("goal", str))
        if not premises.entails(goal):
            raise InputError(f"the goal {goal} does not follow from the premises")
        return cls(premises, goal, _rules(keys))

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "ProofExercise":
        rules = _rules(keys)
        premises, goal = random_sequent(difficulty, rules, random)
        return cls(KnowledgeBase(*premises), goal, rules)

    def problem(self) -> Iterable[Block]:
        if self.premises:
            yield "Prove ", self.goal, " from these premises:"
            yield indented(formulas_of(self.premises))
        else:
            yield "Prove ", self.goal, " from no premises."
        if self.rules is not None:
            yield f"Use only these rules: {', '.join(self.rules)}."

    def blank(self) -> Blank:
        allowed = allowed_rules(self.rules)
        rule = "modus ponens" if allowed.permits("modus ponens") else "RULE"
        how = [
            f'Write each line like "3. Y  {rule} 1, 2", with the lines that it cites. The reason '
            "may also be premise or assumption. Write a contradiction as False."
        ]
        if allowed.permits("resolution"):
            how += ["To refute, assume the negated goal, get clauses by CNF, and end at False."]
        if any(map(allowed.permits, DISCHARGING)):
            how += ['Give each subproof line a bar, as in "4. | X  assumption". Cite it as 4-6.']
        copied = formulas_of(self.premises) if len(self.premises) <= _MOST_COPIED else ()
        start = "".join(f"{n}. {premise}   premise\n" for n, premise in enumerate(copied, 1))
        return Blank("proof", how, given=self._problem, start=start)

    def key(self) -> str | None:
        return search.written(self._proof) or None

    @cached_property
    def _proof(self) -> list[search.Row]:
        return search.finished([], self.premises, self.goal, self.rules)

    @cached_property
    def _problem(self) -> Formula:
        return all_of([*formulas_of(self.premises), self.goal])

    def _as_meant(self, answer: Source) -> Source:
        problem = self._problem
        names = {spelling(symbol.name) for symbol in problem.symbols()}

        def apart(found: re.Match[str]) -> str:  # B(1,2) may be a symbol, and MP(1,2) is none
            is_symbol = spelling(f"{found[1]}[{found[2]}]") in names
            return found[0] if is_symbol else f"{found[1]} ({found[2]})"

        text = re.sub(r"\b(\w+)\(([\d,\s]+)\)", apart, answer.text)
        return as_meant(Source(text, answer.name), problem.symbols(), uses_xor(problem))

    def read(self, answer: Source) -> CheckedProof:
        return check_proof(self._as_meant(answer), self.premises, self.goal, self.rules)

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        bare = cls(KnowledgeBase(given), given, None)
        for claim in reading.read(bare._as_meant(answer), bare.premises, given).claims:
            yield claim.line.number, (f"{claim.number}. ", Bracketed(claim.formula))

    def right_lines(self, answer: Source) -> int:
        return len(self.read(answer).proof)

    def judge(self, answer: CheckedProof) -> Mark:
        fault, feedback = answer.fault, list(proof_check.describe(answer))
        if fault is None:
            return Mark(1, "correct", feedback)
        if fault.hangs_on_spelling:
            raise fault.claim.line.error(fault.hint)
        own = [symbol.name for symbol in self._problem.symbols()]
        for name in (symbol.name for symbol in fault.claim.formula.symbols()):
            if name not in own and (near := get_close_matches(name, own, 1, cutoff=0.75)):
                raise fault.claim.line.error(f"the question has no {name}; do you mean {near[0]}?")
        return Mark(0, f"line {fault.claim.number} is wrong", feedback, fault.mistake)

    def next_step(self, answer: CheckedProof | None, work: str) -> Hint | None:
        problem = self.premises, self.goal, self.rules
        rows = [] if answer is None else search.right_rows(self._as_meant(Source(work)), *problem)
        wrong = answer.fault.claim if answer is not None and answer.fault and rows else None
        if wrong and wrong.number == rows[-1].number + 1 and self.premises.entails(wrong.formula):
            proof = search.finished(rows, self.premises, wrong.formula, self.rules)
            if search.shared(proof, rows) == len(rows) == len(proof) - 1:  # it is one step away
                look = f"Line {wrong.number} follows, but not for that reason."
                return Hint(look, _in_words(proof[-1]), search.written(proof))
        if not (proof := search.finished(rows, *problem)):
            return None
        kept = search.shared(proof, rows)
        if kept == len(proof):
            end = f"Line {rows[kept - 1].number} finishes the proof."
            return Hint("Look for a line that finishes the proof.", end, search.written(proof))
        if kept >= limits.DERIVATION_LINES:  # later lines are not read for a hint
            return Hint("This proof is long.", "Compare with a whole one.", search.written(proof))
        row, start = proof[kept], f"Go on from line {rows[kept - 1].number}. " if kept else ""
        if given := [*takewhile(lambda row: row.reason.rules == ("premise",), proof[kept:])]:
            look, step = "Write down the premises that you need.", indented(map(_in_words, given))
            return Hint(start + look, step, search.written([*proof[:kept], *given]))
        if cited := row.reason.cited:
            look = f"See what follows from {lines([int(number) for number in cited])}."
        elif row.reason.rules == ("assumption",):
            look = "Think what you could assume."
        else:
            look = "Look for a line that needs no earlier one."
        return Hint(start + look, (start, _in_words(row)), search.written(proof[: kept + 1]))


def _in_words(row: search.Row) -> Phrase:
    return f"Line {row.number} is ", row.formula, f" ({row.why})."


def _rules(keys: Keys) -> list[str] | None:
    if (rules := keys.get("rules", (list, str), None)) is None:
        return None
    names = [rules] if isinstance(rules, str) else list(map(str, rules))
    allowed_rules(names)
    return names
