"""One idea of a question: its statement, its key, its marking and its hints.

Reading an answer and judging it are apart. An answer that cannot be read is never judged: it is
held for the teacher.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from typing_extensions import Self

from logicagent.errors import InputError
from logicagent.kb import TRUE, Formula
from logicagent.render.blocks import Block, Bracketed, Labelled, Phrase, Verbatim, indented
from logicagent.source import Source, plain
from logicagent.teaching.questions.keys import Keys

Reading = TypeVar("Reading")  # an answer, as its kind of question understands it
ReadBack = Iterable[tuple[int, Phrase]]  # the numbers of some lines, each with how it was read

DIFFICULTIES = "easy", "medium", "hard"
_MOST_UNREAD = 20  # lines that a hint passes over, before it starts afresh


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


def displayed(formulas: Iterable[Formula]) -> Block:
    """One on each line, with brackets, so that no student needs our order of precedence."""
    return indented(map(Bracketed, formulas))


def key_in_full(key: str) -> Block:
    return Labelled("Answer", [Verbatim(line) for line in key.split("\n")], level=0)


class Hint(NamedTuple):
    """The first two stages of help. The last is the worked answer."""

    look: Block  # where to look, without giving the step away
    step: Block  # the next step
    then: str  # the answer with that step taken. Hint after hint, it becomes a right one


class Blank(NamedTuple):
    """The place for an answer, in a shape that a page can offer. It tells no more than the
    statement does, so it may be published with a sheet that is to be marked.

    Each of the `cells` is written on a line of its own: its name, and then what it holds."""

    shape: Literal["cells", "formula", "formulas", "proof", "prose"]
    how: Sequence[Block] = ()  # to write the answer as text
    cells: Sequence[str] = ("",)  # their names. Those such as 2,3 lie on the statement's picture
    heading: Sequence[Phrase] = ()  # of the words of a name, and then of the cell
    choices: Mapping[str, str] = {}  # for a cell, each with its sign. With none, a number is typed
    several: bool = False  # of the choices may be taken
    given: Formula = TRUE  # with the symbols that an answer may use
    start: str = ""  # lines that every answer may begin with


class Exercise(ABC, Generic[Reading]):
    """A problem. Each kind of question is a subclass."""

    kind: ClassVar[str]
    keys: ClassVar[Sequence[str]] = ()  # of its table in an assignment, beside the common ones
    one_line: ClassVar[bool] = False  # so a prompt need not wait for a blank line
    needs_file: ClassVar[bool] = False  # a program is not written on the form
    feedback_shows_key: ClassVar[bool] = True
    no_key: ClassVar[str] = ""  # what the teacher is told if the search for a key fails
    points: float | None = None  # if its own keys fix them

    @classmethod
    @abstractmethod
    def set_by(cls, keys: Keys) -> Self:
        """The problem that a teacher wrote. Any fault in it is raised now."""

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> Self:
        """A problem that depends only on the difficulty and `random`, on every platform."""
        raise InputError(f"a question of the kind {cls.kind} cannot be drawn")

    @abstractmethod
    def problem(self) -> Iterable[Block]:
        """The task, and what is given."""

    def blank(self) -> Blank:
        return Blank("prose")

    def statement(self) -> Iterable[Block]:
        return *self.problem(), *self.blank().how

    def key(self) -> str | None:
        """A right answer, as a student would type it. None if the tool cannot work one out."""
        return None

    def working(self) -> Iterable[Block]:
        """Why the key is right."""
        return ()

    def read(self, answer: Source) -> Reading:
        """Raises InputError if the answer is unreadable, or could be read in two ways."""
        raise InputError("this answer is for the teacher to read")

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        """What was typed in a blank, as `read` would take it. It knows no key to give away."""
        return ()

    def right_lines(self, answer: Source) -> int | None:
        """How many lines of working are right before the first wrong one, if there are any."""
        return None

    def judge(self, answer: Reading) -> Mark:
        """The mark for what `read` gave."""
        raise NotImplementedError

    def gives_key_away(self, status: str) -> bool:
        """Whether the feedback with such a mark must be kept from a student who may try again."""
        return self.feedback_shows_key and status in ("wrong", "partly")

    def hint(self, so_far: str) -> Hint | None:
        """Help that starts from the student's own work. None if that is right, or has no key."""
        if self.mark(so_far).share == 1:
            return None
        answer, work = self._readable(so_far)
        if self.mark(work).share == 1:
            return Hint("Look for a line that cannot be read.", "The rest is right.", work)
        return self.next_step(answer, work)

    def next_step(self, answer: Reading | None, work: str) -> Hint | None:
        """The hint for work that is not yet right, and which was read as `answer`, if at all."""
        return None

    def _readable(self, so_far: str) -> tuple[Reading | None, str]:
        """The work with its unreadable lines made blank, and how that is read."""
        lines = plain(so_far).split("\n")
        for _ in range(_MOST_UNREAD):
            try:
                return self.read(Source(work := "\n".join(lines))), work
            except InputError as error:
                if error.line is None:
                    break
                lines = ["" if n == error.line else line for n, line in enumerate(lines, 1)]
        return None, ""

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


class Manual(Exercise[None]):
    """A question that the teacher marks. Its answer is always held."""

    kind = "manual"

    @classmethod
    def set_by(cls, keys: Keys) -> "Manual":
        keys.get("text", str)
        return cls()

    def problem(self) -> Iterable[Block]:
        yield "Answer in your own words."

    def mark_file(self, path: Path) -> Mark:
        """It need not be text."""
        return held(f"{path.name} is for the teacher to read")
