"""Rules that must have the same models as a reference. Feedback never quotes a reference file."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from logicagent.errors import InputError
from logicagent.kb import Formula, Sentence, all_of
from logicagent.kb.families import in_order
from logicagent.kb.formats import read
from logicagent.kb.wording import nearly
from logicagent.render.blocks import Block, Bracketed, Group, Verbatim, listed
from logicagent.render.logic import axioms
from logicagent.source import Source
from logicagent.teaching import cave_rules
from logicagent.teaching.axioms import Comparison, compare, usable
from logicagent.teaching.questions.equivalence import Equivalence
from logicagent.teaching.questions.exercise import Blank, Hint, Mark, ReadBack, held, missing
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.written import HOW_TO_WRITE, unlabelled, with_usual_signs


@dataclass(frozen=True)
class Axioms(Equivalence[Sequence[Sentence]]):
    reference: Sequence[Sentence]
    partial: bool = False

    kind = "axioms"
    keys = "reference", "size", "own_stench", "partial"

    @classmethod
    def set_by(cls, keys: Keys) -> "Axioms":
        name, size = keys.get("reference", str), keys.get("size", (int, str), None)
        built_in = cave_rules.built_in(name, size, keys.get("own_stench", bool, True))
        reference = built_in or read(Source.read(keys.file(name))).axioms()
        compare(usable(reference), reference)  # a limit that it passes is no student's fault
        whole = all_of(rule.formula for rule in reference)
        return cls(whole, whole.symbols(), reference, keys.get("partial", bool, False))

    def problem(self) -> Iterable[Block]:
        # One of each family, such as P[1,1], stands for the rest.
        first = {symbol.stem: symbol for symbol in reversed(in_order(self.symbols))}
        typed = listed(Verbatim(str(symbol)) for symbol in reversed(first.values()))
        yield "Write the rules, with symbols typed as in ", typed, "."

    def blank(self) -> Blank:
        return Blank("formulas", [f"Put a sentence on each line. {HOW_TO_WRITE}"])

    def key(self) -> str:
        return "\n".join(str(rule.formula) for rule in self.reference)

    def read(self, answer: Source) -> Sequence[Sentence]:
        return read(with_usual_signs(unlabelled(answer), self.has_xor)).axioms()

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        """Of a template's sentences, the first stands for the rest."""
        by_line: dict[int, list[Formula]] = {}
        for told in cls(given, (), ()).read(answer):
            by_line.setdefault(told.line.number if told.line else 1, []).append(told.formula)
        for number, (first, *rest) in by_line.items():
            yield number, (Bracketed(first), f", and {len(rest):,} more" if rest else "")

    def judge(self, answer: Sequence[Sentence]) -> Mark:
        if not answer:
            return missing()
        comparison = compare(answer, self.reference)
        feedback = [*axioms.describe("The rules", comparison, quote=False)]
        if comparison.correct:
            return Mark(1, comparison.verdict, feedback)
        if doubt := self._doubt(answer, comparison):
            return held(doubt)
        sentence, mistake = comparison.mistake() or (None, None)
        if sentence and sentence.line:
            feedback.append(f"The likely mistake: {mistake}, on line {sentence.line.number}.")
        share = 0.0
        if self.partial and not comparison.clash:
            total = len(self.reference)
            given = total - len(comparison.lacking())
            share = min(given, total - 0.5) / total  # rules that are not correct never earn all
            feedback.append(f"Your sound rules give {given} of the reference's {total}.")
        return Mark(share, comparison.verdict, feedback, mistake)

    def next_step(self, answer: Sequence[Sentence] | None, work: str) -> Hint:
        look: Block = "Take the statements one at a time."
        kept, lacking = [], [self.reference[0].formula]
        with suppress(InputError):  # work that cannot be compared is begun again
            found = compare(answer or (), self.reference)
            look = Group(list(axioms.describe("The rules", found, quote=False)))
            # With the names that both sides share, so that a new rule fits in with the rest.
            kept = [rule.formula for rule in found.sound() if not rule.has_helpers]
            lacking = [rule.formula for rule in found.lacking()[:1]]
        step = ("Keep what is sound, and add ", lacking[0]) if lacking else "Drop the extra rules."
        return Hint(look, step, "\n".join(map(str, [*kept, *lacking])))

    def _doubt(self, answer: Sequence[Sentence], comparison: Comparison) -> str:
        """Why the verdict on rules that are not correct may hang on how they are written."""
        if comparison.note:
            return comparison.note
        if comparison.undefined and {told.formula for told in answer} >= {*comparison.undefined}:
            return f"{comparison.undefined[0]} may be a title, or a fact that is made up"
        typos = (
            f"{helper} may be meant for {symbol}"
            for symbol in self.symbols
            for helper in comparison.helpers
            if nearly(helper.name, symbol.name)
        )
        return next(typos, "")
