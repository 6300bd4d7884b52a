"""A proof of a goal from premises, by the rules that the teacher allows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase
from logicagent.render.blocks import Block, indented
from logicagent.render.logic import proof_check
from logicagent.source import Source
from logicagent.teaching.proof_check import allowed_rules, check_proof
from logicagent.teaching.questions.exercise import Exercise, Mark
from logicagent.teaching.questions.keys import Keys


@dataclass(frozen=True)
class ProofExercise(Exercise[Source]):
    premises: KnowledgeBase
    goal: Formula
    rules: Sequence[str] | None

    kind = "proof"
    keys = "premises", "goal", "rules"

    @classmethod
    def set_by(cls, keys: Keys) -> "ProofExercise":
        name = keys.get("premises", str, None)
        premises = KnowledgeBase.load(keys.file(name)) if name else KnowledgeBase()
        goal = premises.read(keys.get("goal", str))
        if not premises.entails(goal):
            raise InputError(f"the goal {goal} does not follow from the premises")
        if (rules := keys.get("rules", (list, str), None)) is not None:
            rules = [rules] if isinstance(rules, str) else list(map(str, rules))
            allowed_rules(rules)
        return cls(premises, goal, rules)

    def statement(self) -> Iterable[Block]:
        yield "Prove ", self.goal, " from these premises:"
        yield indented(sentence.formula for sentence in self.premises)

    def read(self, answer: Source) -> Source:
        return answer

    def judge(self, answer: Source) -> Mark:
        checked = check_proof(answer, self.premises, self.goal, self.rules)
        verdict = f"line {checked.fault.claim.number} is wrong" if checked.fault else "correct"
        return Mark(not checked.fault, verdict, list(proof_check.describe(checked)))
