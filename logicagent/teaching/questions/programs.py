"""Questions that are answered by a program: a function, or an agent."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, redirect_stderr
from dataclasses import dataclass
from inspect import signature
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from logicagent.errors import InputError
from logicagent.evaluate import Round, design, play_all
from logicagent.evaluate.pool import check_machine
from logicagent.evaluate.summary import Record
from logicagent.render.blocks import Block, Group, Verbatim, indented
from logicagent.teaching.questions.exercise import Exercise, Mark, held, right
from logicagent.teaching.questions.keys import NUMBER, Keys
from logicagent.testing.algorithms import check_code
from logicagent.testing.tasks import Task, task_named
from logicagent.wording import counted
from logicagent.worlds.registry import world_class

_OPTIONS = {"clauses": str, "formulas": str, "equisatisfiable": bool}  # of `check code`
_HIDDEN = shutil.ignore_patterns(".*", "__pycache__")  # such as .venv, and stale compiled files


@contextmanager
def _in_a_copy(path: Path, name: str) -> Iterator[Path]:
    """Work in a copy of a program's folder, where it finds its own files and can spoil none.
    Gives the program's file there, under the `name` that the question asks for."""
    before = Path.cwd()
    with TemporaryDirectory() as scratch, redirect_stderr(StringIO()):  # for what it prints
        folder = Path(scratch, "submission").resolve()
        shutil.copytree(
            path.parent, folder, symlinks=True, ignore=_HIDDEN, copy_function=shutil.copyfile
        )
        (folder / path.name).unlink()  # Python would not load it as AGENT.PY
        file = shutil.copyfile(path, folder / Path(name).name)
        os.chdir(folder)
        try:
            yield file
        finally:
            os.chdir(before)


def _as_written(text: str) -> Block:
    """Its lines and their indentation are kept."""
    return Group(map(Verbatim, text.split("\n")))


@dataclass(frozen=True)
class CodeExercise(Exercise[None]):
    """A function, such as DPLL, which is right if `check code` finds no fault in it."""

    file: str
    function: str
    task: Task
    seed: int
    seconds: float  # for one call

    kind, needs_file = "code", True
    feedback_shows_key = False
    keys = "function", "task", "seed", *_OPTIONS

    @classmethod
    def set_by(cls, keys: Keys) -> "CodeExercise":
        file, function = _program(keys, "function")
        options = {option: keys.get(option, kind, None) for option, kind in _OPTIONS.items()}
        task = task_named(keys.get("task", str), **options)
        seed, seconds = keys.get("seed", int, 0), keys.amount("seconds", default=5)
        return cls(file, function, task, seed, seconds)

    def problem(self) -> Iterable[Block]:
        yield f"Write the function {self.function}, which {self.task.duty()}."
        yield "It must leave its arguments as they are."

    def time_to_mark(self, seconds: float | None) -> float:
        """The check has its own clock, which gives a slow function longer."""
        return 60 * self.seconds + 60

    def mark_file(self, path: Path) -> Mark:
        with _in_a_copy(path, self.file) as file:
            try:
                checked = check_code(f"{file}:{self.function}", self.task, self.seed, self.seconds)
            except InputError as error:  # the function was never called, so it is not judged
                check_machine(error.cause)
                return held(error.cause)
        if checked.found is None:
            return right(str(checked))
        check_machine(checked.found.why)
        return Mark(0, checked.found.fault, [_as_written(str(checked))])


@dataclass(frozen=True)
class AgentExercise(Exercise[None]):
    """It earns points by its mean score."""

    file: str
    agent_class: str
    world: str
    options: Mapping[str, Any]
    episodes: int
    seed: int
    seconds: float
    marks: Sequence[tuple[float, float]]  # a mean score and the points that it earns, ascending
    points: float

    kind, needs_file = "agent", True
    feedback_shows_key = False
    keys = "class", "world", "options", "episodes", "seed", "marks"

    @classmethod
    def set_by(cls, keys: Keys) -> "AgentExercise":
        file, agent_class = _program(keys, "class")
        if (seed := keys.get("seed", int, None)) is None:
            seed = secrets.randbelow(10**9)
            keys.notes.append(f"To get these marks again, add seed = {seed} to the question")
        if not 0 <= seed < 10**100:
            raise InputError("seed must not be negative, nor have more than 100 digits")
        marks, seconds = _marks(keys.get("marks", list)), keys.amount("seconds", default=60)
        _, most = marks[-1]
        if keys.amount("points", default=most) != most:
            raise InputError(f"points must be {most}, the most that marks gives, or be left out")
        episodes = keys.amount("episodes", int)
        world, options = _world(keys, seed)
        return cls(file, agent_class, world, options, episodes, seed, seconds, marks, most)

    def problem(self) -> Iterable[Block]:
        """The teacher's files are named without their folder."""
        options = (f"{key} = {Path(str(value)).name}" for key, value in self.options.items())
        yield (
            f"Write an agent for the world {', '.join([Path(self.world).name, *options])}: a class "
            f"{self.agent_class} with a method act(percept). It has {self.seconds:g} seconds to "
            f"play {counted(self.episodes, 'episode')}."
        )
        yield indented(f"A mean score of {least:g} earns {more:g}." for least, more in self.marks)

    def time_to_mark(self, seconds: float | None) -> float:
        """The agent has its own clock, and the worlds take time too."""
        return 2 * self.seconds + 60

    def mark_file(self, path: Path) -> Mark:
        with _in_a_copy(path, self.file) as file:
            try:
                agents, options = [f"{file}:{self.agent_class}"], self.options
                experiment = design(
                    self.world, agents, self.episodes, self.seed, seconds=self.seconds, **options
                )
                with closing(play_all(experiment)) as episodes:
                    return self._played(episodes, file.parent)
            except InputError as error:  # its text may name a seed
                raise RuntimeError("the world failed") from error

    def _played(self, episodes: Iterable[Round], folder: Path) -> Mark:
        """An episode is known by its number, because its seed gives away the teacher's."""
        record = Record(self.agent_class)
        for number, episode in enumerate(episodes, 1):
            (result,) = episode.results
            if result.outcome == "failure":
                check_machine(result.error)
                cause = result.error.replace(f"{folder}{os.sep}", "")
                why = f"The agent failed in episode {number} of {self.episodes}:\n  {cause}\n\n"
                advice = "Try it yourself with logicagent eval."
                return Mark(0, "failed", [_as_written(why + advice)])
            record.add(episode, result)
        return self._scored(record)

    def _scored(self, record: Record) -> Mark:
        mean = record.score.mean
        points = max((points for least, points in self.marks if mean >= least), default=0)
        outcomes = ", ".join(f"{name} {count:,}" for name, count in record.outcomes.most_common())
        lines = [
            f"The mean score over {counted(self.episodes, 'episode')} is {mean:.6g}.",
            f"Outcomes: {outcomes}.",
        ]
        for least, more in self.marks:
            if mean < least:
                lines.append(f"A mean of at least {least:g} would earn {more:g}.")
        return Mark(points / self.points, f"mean score {mean:.6g}", [Group(lines)])


def _program(keys: Keys, what: str) -> tuple[str, str]:
    """Its file, and the name of a function or a class in that."""
    file, name = keys.get("file", str), keys.get(what, str)
    if not (file.endswith(".py") and name.isidentifier()):
        raise InputError(f"file must end in .py, and {what} must be the name of a {what} in it")
    return file, name


def _marks(pairs: list[Any]) -> list[tuple[float, float]]:
    def is_pair(pair: Any) -> bool:
        numbers = isinstance(pair, list) and all(type(n) in NUMBER and abs(n) < 1e300 for n in pair)
        return numbers and len(pair) == 2 and pair[1] >= 0

    if not pairs or not all(map(is_pair, pairs)):
        raise InputError("marks must be pairs of a mean score and points, as in [[0, 1], [200, 3]]")
    marks = sorted((least, points) for least, points in pairs)
    if marks != sorted(marks, key=lambda pair: pair[1]):
        raise InputError("in marks, a higher mean score must not earn fewer points")
    return marks


def _world(keys: Keys, seed: int) -> tuple[str, dict[str, Any]]:
    """Its name and options, with the files that they name found beside the assignment."""
    world, options = keys.get("world", str), dict(keys.get("options", dict, {}))
    module, _, own_class = world.rpartition(":")
    if (keys.folder / (own_file := module.removesuffix(".py") + ".py")).is_file():
        world = f"{keys.file(own_file).resolve()}:{own_class}"
    if (keys.folder / str(options.get("map", ""))).is_file():
        options["map"] = str(keys.file(options["map"]).resolve())
    kind = world_class(world)
    Keys(options).allow([name for name in signature(kind).parameters if name != "seed"])
    try:
        kind.maker(**options)(seed)
    except (TypeError, OverflowError) as error:
        raise InputError(f"an option has the wrong type or size: {error}") from None
    return world, options
