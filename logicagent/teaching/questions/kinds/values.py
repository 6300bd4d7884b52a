"""Each state's value: the optimal one, or that after some sweeps of value iteration."""

import re

from logicagent.errors import InputError
from logicagent.kb import Formula
from logicagent.source import Source
from logicagent.teaching.questions.decision import DecisionExercise
from logicagent.teaching.questions.exercise import ReadBack

_PLACES = 6  # to which solved values are sure
_NUMBER = r"([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?)(?:/(0*[1-9]\d*))?"
_ONE_OR_TWO = re.compile(rf"{_NUMBER}(?:(?:[,;]?\s+(?:or\s+)?|;){_NUMBER})?", re.IGNORECASE)
# 1,250 may be over a thousand, and 0, 5 may be one number or two.
_AMBIGUOUS = re.compile(r"[-+]?(?:[1-9]\d{0,2},\d{3}|\d+,\s+\d+)")


class Values(DecisionExercise[float]):
    kind, wanted, usual_tolerance = "values", "value", 0.01

    def precision(self) -> str:
        return f"Give each value to within {self.tolerance:g}."

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        if len(values := cls.answers_in(answer.text)) > 1:
            raise InputError("give just one number")
        return [(1, f"{values.pop():g}")]

    @staticmethod
    def answers_in(text: str) -> set[float]:
        result = re.split("[=≈]", text)[-1].strip()  # of any working before it
        if _AMBIGUOUS.fullmatch(result):
            raise InputError(f"{result[:40]} can be read in two ways; write it with no comma")
        if not _ONE_OR_TWO.fullmatch(result):
            raise InputError(f"{result[:40]!r} is not a number, such as -0.25 or 1/4")
        numbers = re.findall(_NUMBER, result.lower())
        return {float(above.replace(",", ".")) / float(below or 1) for above, below in numbers}

    def is_right(self, item: int, answer: float) -> bool:
        return bool(abs(answer - self.solution.value[item]) <= self.tolerance + 10**-_PLACES)

    def key_for(self, item: int) -> str:
        places = 4 if self.tolerance >= 1e-4 else _PLACES
        rounded = round(float(self.solution.value[item]), places) + 0  # + 0: never -0
        return f"{rounded:.{places}f}".rstrip("0").rstrip(".")

    def is_guessable(self, tolerance: float) -> bool:
        values = self.solution.value[list(self.asked)]
        return bool(values.max() - values.min() <= 2 * tolerance)
