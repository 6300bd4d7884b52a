"""Why the labels hold: the explainer's steps, as a trace stores them."""

from collections.abc import Mapping, Sequence
from typing import Any

from logicagent.kb import KnowledgeBase
from logicagent.kb.proofs.steps import Deduction, Explainer
from logicagent.trace.events import key
from logicagent.worlds.knowledge import Question, Subject


class Reasons:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self._explainer = kb, Explainer(kb)
        self._numbers: dict[int, int] = {}  # of the sentences, by id
        self._numbered = 0

    def explain(
        self, labels: Mapping[Subject, Sequence[Question]]
    ) -> tuple[dict[str, dict[str, list[str]]], list[dict[str, Any]]]:
        """The conclusions behind each label, and the new deductions, premises first."""
        for sentence in self.kb.sentences[self._numbered :]:
            self._numbers.setdefault(id(sentence), self._numbered)
            self._numbered += 1
        self.kb.conclusions()  # step by step, so that a reason is the earliest that there was
        why: dict[str, dict[str, list[str]]] = {}
        derived: list[dict[str, Any]] = []
        for subject, questions in labels.items():
            for label, formula, verdict in questions:
                grounds = self._explainer.grounds(formula, verdict)
                why.setdefault(key(subject), {})[label] = [
                    str(conclusion) for step in grounds for conclusion in step.conclusions
                ]
                for last in grounds:
                    derived += map(self._stored, self._explainer.leading_to(last))
        return why, derived

    def _stored(self, step: Deduction) -> dict[str, Any]:
        (conclusion,) = step.conclusions
        return {
            "conclusion": str(conclusion),
            "sentences": [self._numbers[id(sentence)] for sentence in step.sentences],
            "premises": [str(premise) for premise in step.premises],
        }
