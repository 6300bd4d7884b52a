"""Rules that must have the same models as a reference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from logicagent.kb import Sentence
from logicagent.kb.formats import read
from logicagent.render.blocks import Block
from logicagent.render.logic import axioms
from logicagent.source import Source
from logicagent.teaching import cave_rules
from logicagent.teaching.axioms import compare, usable
from logicagent.teaching.questions.exercise import Exercise, Mark
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.titles import read_rules


@dataclass(frozen=True)
class Axioms(Exercise[Source]):
    reference: Sequence[Sentence]

    kind = "axioms"
    keys = "reference", "size", "own_stench"

    @classmethod
    def set_by(cls, keys: Keys) -> "Axioms":
        name, size = keys.get("reference", str), keys.get("size", (int, str), None)
        built_in = cave_rules.built_in(name, size, keys.get("own_stench", bool, True))
        reference = built_in or read(Source.read(keys.file(name))).axioms()
        compare(usable(reference), reference)  # a limit that it passes is no student's fault
        return cls(reference)

    def statement(self) -> Iterable[Block]:
        yield "Write the rules, one sentence on each line."

    def read(self, answer: Source) -> Source:
        return answer

    def judge(self, answer: Source) -> Mark:
        document = read_rules(answer, self.reference)
        comparison = compare(document.axioms(), self.reference)
        feedback = [*axioms.describe(answer.name or "The rules", comparison, quote=False)]
        feedback += (f"Warning: {warning}" for warning in document.warnings)
        share = None if comparison.note else comparison.correct
        return Mark(share, comparison.verdict, feedback)
