"""Practice, in a terminal or on the site: drawn problems, tries, and hints in stages.

>>> attempt = Attempt(problem("count", "easy", 1))
>>> attempt.mark("100").status
'wrong'
>>> attempt.mark(attempt.exercise.key()).status, tally([attempt])
('right', '1 of 1 right')
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from logicagent.errors import check_choice
from logicagent.render.blocks import Block
from logicagent.teaching.exercises import generate
from logicagent.teaching.questions import kind_named
from logicagent.teaching.questions.exercise import DIFFICULTIES, AnyExercise, Mark, key_in_full
from logicagent.teaching.questions.keys import Keys

DRAWN = (
    "entailment", "validity", "count", "model", "truth-table", "cnf", "dnf", "proof",
    "labels", "values", "policy",
)  # fmt: skip
BY_METHOD = "resolution", "dpll", "forward", "backward"  # entailment, worked by that method
KINDS = *DRAWN, *BY_METHOD
LOOK, STEP, WORKED = range(3)  # the stages of help on one piece of work


def problem(kind: str, difficulty: str, number: int) -> AnyExercise:
    """The same number always gives the same problem."""
    check_choice(kind, KINDS)
    check_choice(difficulty, DIFFICULTIES)
    if kind in BY_METHOD:
        return generate(kind, difficulty, 1, number)[0]
    return kind_named(kind).drawn(difficulty, Random(f"{kind} {difficulty} {number}"), Keys({}))


@dataclass
class Attempt:
    """A student's tries at one problem. Any of them counts, until the worked answer is shown."""

    exercise: AnyExercise
    counts: bool = False
    has_seen_answer: bool = False

    def mark(self, work: str) -> Mark:
        """A teacher's feedback may give the key away. Here a first hint stands in for that."""
        mark = self.exercise.mark(work)
        self.counts |= mark.share == 1 and not self.has_seen_answer
        if self.exercise.gives_key_away(mark.status):
            verdict = "Not yet." if mark.verdict == "wrong" else f"Not yet: {mark.verdict}."
            return mark._replace(feedback=[verdict, *self.hint(work, LOOK)])
        return mark

    def hint(self, work: str, stage: int) -> list[Block]:
        if (key := self.exercise.key()) is None:
            return ["There is no hint for this question."]
        if (hint := self.exercise.hint(work)) is None:
            return ["Your answer is right as it stands."]
        if stage < WORKED:
            return [hint.look if stage == LOOK else hint.step]
        self.has_seen_answer = True
        return [key_in_full(key), *self.exercise.working()]


def tally(attempts: Sequence[Attempt]) -> str:
    return f"{sum(attempt.counts for attempt in attempts)} of {len(attempts)} right"
