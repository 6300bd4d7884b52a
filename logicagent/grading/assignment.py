"""The teacher's TOML file. Every fault in it, or in a file that it names, is found here."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PureWindowsPath
from random import Random
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.errors import InputError
from logicagent.grading.form import FORM, can_be_label, folded
from logicagent.render.blocks import Block, Group
from logicagent.source import Source
from logicagent.teaching.questions import kind_named
from logicagent.teaching.questions.exercise import DIFFICULTIES, AnyExercise
from logicagent.teaching.questions.keys import Keys

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

NAMING = "student", "platform id", "form id"  # the columns of the marks that say whose a row is
_COMMON = "name", "kind", "text", "file", "points", "seconds", "draw"
# tomllib needs memory in the square of a key's parts. No assignment has more than three.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){40}""")


@dataclass(frozen=True)
class Item:
    """One question of an assignment: an exercise, or a way to draw one for each student."""

    name: str
    text: str
    file: str | None  # None if it is answered on the form
    points: float
    seconds: float  # after which marking an answer is given up
    difficulty: str | None  # at which it is drawn
    seed: int
    keys: Keys
    sample: AnyExercise  # everybody's, unless it is drawn

    @property
    def has_label(self) -> bool:
        """Whether the form can hold its answer. A file that is handed in comes first."""
        return can_be_label(self.name) and not self.sample.needs_file

    def paragraphs(self) -> list[Block]:
        """The teacher's own words."""
        return [Group(part.split("\n")) for part in self.text.strip().split("\n\n") if part]

    def exercise(self, student: str) -> AnyExercise:
        if self.difficulty is None:
            return self.sample
        random = Random(f"{self.seed} {self.name} {folded(student)}")
        return self.sample.drawn(self.difficulty, random, self.keys)


class Assignment(NamedTuple):
    title: str
    questions: list[Item]
    files: list[Path]  # the teacher's, which were read for it

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 9)

    @property
    def is_drawn(self) -> bool:
        return any(question.difficulty for question in self.questions)

    @property
    def labels(self) -> list[str]:
        """The names that begin an answer on the form."""
        on_form = FORM in self.answer_files
        return [question.name for question in self.questions if on_form and question.has_label]

    @property
    def answer_files(self) -> list[str]:
        """What a student hands in. The form says which problems were drawn."""
        files = [question.file or FORM for question in self.questions]
        return list(dict.fromkeys([*files, FORM] if self.is_drawn else files))


def read_assignment(path: str | PathLike[str]) -> Assignment:
    top, place = Keys(_toml(path), Path(path).parent), ""
    questions: list[Item] = []
    try:
        top.allow(["title", "seed", "question"])
        title, seed = top.get("title", str, Path(path).stem), top.get("seed", int, 0)
        if not (tables := top.values.get("question")) or not isinstance(tables, list):
            raise InputError("start each question with the line [[question]]")
        for number, table in enumerate(tables, 1):
            place = f"question {number}: "
            keys = Keys(table if isinstance(table, dict) else {}, top.folder)
            questions.append(item_of(keys, seed, questions))
    except InputError as error:
        if error.file:
            raise
        raise InputError(place + error.cause, str(path)) from None
    files = [file for question in questions for file in question.keys.files]
    return Assignment(title, questions, [Path(path), *files])


def _toml(path: str | PathLike[str]) -> dict[str, Any]:
    source = Source.read(path)
    limits.require(len(source.text), limits.ASSIGNMENT_CHARACTERS, f"characters in {path}")
    if deep := _DEEP_KEY.search(source.text):
        raise source.error_at(deep.start(), "this key has too many dots")
    try:
        return tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:  # a TOMLDecodeError, or a number too long to read
        raise InputError(f"this is not TOML: {error}", str(path)) from None


def item_of(keys: Keys, seed: int, earlier: Sequence[Item] = ()) -> Item:
    kind = kind_named(folded(str(keys.values.get("kind"))))
    keys.allow([*_COMMON, *kind.keys])
    name, file = keys.get("name", str), _file(keys, kind.needs_file)
    if name in ("", *NAMING, "total", *(other.name for other in earlier)):
        raise InputError(f"each column of the marks needs its own name, so {name!r} cannot be one")
    if file is None and not can_be_label(name):
        cause = f"{name!r} cannot be told from a line of an answer"
        raise InputError(f"{cause}; give the question a name such as q1, or a file")
    if any(folded(name) == folded(q.name) and None in (file, q.file) for q in earlier):
        raise InputError(f"another question's name differs from {name!r} only in case")
    if (difficulty := keys.get("draw", str, None)) is None:
        sample = kind.set_by(keys)
    elif (difficulty := folded(difficulty)) not in DIFFICULTIES:
        raise InputError(f"draw must be one of {', '.join(DIFFICULTIES)}")
    else:
        sample = kind.drawn(difficulty, Random(seed), keys)
        if given := [key for key in kind.keys if key in keys.values and key not in keys.used]:
            raise InputError(f"draw stands for the problem's own keys, so leave out {given[0]}")
    points = sample.points or keys.amount("points")
    seconds = sample.time_to_mark(keys.amount("seconds") if "seconds" in keys.values else None)
    return Item(
        name, keys.get("text", str, ""), file, points, seconds, difficulty, seed, keys, sample
    )


def _file(keys: Keys, needed: bool) -> str | None:
    if not (needed or "file" in keys.values):
        return None
    path = PureWindowsPath(keys.get("file", str))  # which takes either slash
    if path.anchor or ".." in path.parts or not path.name:
        raise InputError("file must be the name of a file within each student's folder")
    return path.as_posix()
