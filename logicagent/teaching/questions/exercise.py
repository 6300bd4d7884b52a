"""One idea of a question: its statement, its key, its marking and its hints.

Reading an answer and judging it are apart. An answer that cannot be read is never judged: it is
held for the teacher.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from typing_extensions import Self

from logicagent.errors import InputError
from logicagent.render.blocks import Block, Labelled, Verbatim, indented
from logicagent.source import Source
from logicagent.teaching.questions.keys import Keys

Reading = TypeVar("Reading")  # an answer, as its kind of question understands it

LEVELS = "easy", "medium", "hard"


class Mark(NamedTuple):
    share: float | None  # of the points, from 0 to 1; None while the answer is held
    verdict: str  # a few words, for the teacher's table
    feedback: Sequence[Block] = ()  # for the student: the place, and why
    mistake: str | None = None  # its name, where one small edit would make the answer right

    @property
    def status(self) -> str:
        if self.share is None:
            return "held"
        if self.share == 0:
            return "missing" if self.verdict == "missing" else "wrong"
        return "right" if self.share == 1 else "partly"


def right(*feedback: Block) -> Mark:
    return Mark(1, "right", feedback or ["Right."])


def wrong(*feedback: Block, mistake: str | None = None) -> Mark:
    return Mark(0, mistake or "wrong", feedback, mistake)


def missing(why: str = "There is no answer.") -> Mark:
    return Mark(0, "missing", [why])


def held(cause: str) -> Mark:
    """An error's later lines, which point at the place, keep their layout."""
    first, *later = cause.split("\n")
    return Mark(None, "held", [first, indented(map(Verbatim, later))] if later else [first])


def key_in_full(key: str) -> Block:
    return Labelled("Answer", [Verbatim(line) for line in key.split("\n")], level=0)


class Hint(NamedTuple):
    """The first two stages of help. The last is the worked answer."""

    look: Block  # where to look, without giving the step away
    step: Block  # the next step
    then: str  # the answer with that step taken. Hint after hint, it becomes a right one


class Exercise(ABC, Generic[Reading]):
    """A problem of one kind. A subclass in a file of this package is a kind, with no more said."""

    kind: ClassVar[str]
    keys: ClassVar[Sequence[str]] = ()  # of its table in an assignment, beside the common ones
    one_line: ClassVar[bool] = False  # so a prompt need not wait for a blank line
    needs_file: ClassVar[bool] = False  # a program is not written on the form
    feedback_shows_key: ClassVar[bool] = True  # so it is kept from those who may submit again
    points: float | None = None  # if its own keys fix them

    @classmethod
    @abstractmethod
    def set_by(cls, keys: Keys) -> Self:
        """The problem that a teacher wrote. Any fault in it is raised now."""

    @classmethod
    def drawn(cls, level: str, random: Random, keys: Keys) -> Self:
        """A problem of one of the `LEVELS`. It depends only on `random`, on every platform."""
        raise InputError(f"a question of the kind {cls.kind} cannot be drawn")

    @abstractmethod
    def statement(self) -> Iterable[Block]:
        """The task and the problem, and then how to write the answer."""

    def key(self) -> str | None:
        """A right answer, as a student would type it. None if the tool cannot work one out."""
        return None

    def working(self) -> Iterable[Block]:
        """Why the key is right."""
        return ()

    def read(self, answer: Source) -> Reading:
        """Raises InputError if the answer is unreadable, or could be read in two ways."""
        raise InputError("this answer is for the teacher to read")

    def judge(self, answer: Reading) -> Mark:
        """The mark for what `read` gave."""
        raise NotImplementedError

    def hint(self, so_far: str) -> Hint | None:
        """Help that starts from the student's own work. None if that is right, or has no key."""
        key = self.key()
        if key is None or self.mark(so_far).share == 1:
            return None
        return Hint("Read the question again.", "Compare with the worked answer.", key)

    def mark(self, answer: str | Source) -> Mark:
        source = Source(answer) if isinstance(answer, str) else answer
        if not source.text.strip():
            return missing()
        try:
            return self.judge(self.read(source))
        except InputError as error:
            return held(str(error))

    def time_to_mark(self, seconds: float | None) -> float:
        """When marking an answer is given up, given the teacher's `seconds`."""
        return seconds or 10

    def mark_file(self, path: Path) -> Mark:
        """The file is named without its folder, which is the teacher's business."""
        try:
            with path.open("rb") as stream:
                return self.mark(Source.from_stream(stream, path.name))
        except InputError as error:
            return held(str(error))


AnyExercise = Exercise[Any]
