"""The teacher's TOML file. Every fault in it, or in a file that it names, is found here."""

import re
import secrets
import sys
from collections.abc import Callable
from inspect import signature
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.errors import InputError
from logicagent.grading.questions import AgentQuestion, AxiomsQuestion, ProofQuestion, Question
from logicagent.kb import KnowledgeBase
from logicagent.kb.formats import read
from logicagent.source import Source
from logicagent.teaching import cave_rules
from logicagent.teaching.axioms import compare, usable
from logicagent.teaching.proof_check import allowed_rules
from logicagent.worlds.registry import world_class

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_CHECK_SECONDS = 10  # for one file of sentences, or one proof
_AGENT_SECONDS = 60
# tomllib needs memory in the square of a key's parts. No assignment has more than three.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){40}""")
_REQUIRED = object()
_NUMBER = int, float
_TYPES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Assignment(NamedTuple):
    title: str
    questions: list[Question]
    files: list[Path]  # the teacher's, which were read for it
    drawn_seeds: dict[str, int]  # by the name of each question that gives none

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 9)


def read_assignment(path: str | PathLike[str]) -> Assignment:
    source = Source.read(path)
    limits.require(len(source.text), limits.ASSIGNMENT_CHARACTERS, f"characters in {path}")
    if deep := _DEEP_KEY.search(source.text):
        raise source.error_at(deep.start(), "this key has too many dots")
    try:
        document = tomllib.loads(source.text)
    except (ValueError, RecursionError) as error:  # a TOMLDecodeError, or a number too long to read
        raise InputError(f"this is not TOML: {error}", str(path)) from None
    place = ""
    try:
        top = _Keys(document, "title", "question")
        assignment = Assignment(top.get("title", str, Path(path).stem), [], [Path(path)], {})
        if not (tables := document.get("question")) or not isinstance(tables, list):
            raise InputError("start each question with the line [[question]]")
        for number, table in enumerate(tables, 1):
            place = f"question {number}: "
            assignment.questions.append(_question(table, assignment))
    except InputError as error:
        if error.file:
            raise
        raise InputError(place + error.cause, str(path)) from None
    return assignment


class _Keys:
    """A TOML table's values, checked for their types. A misspelt key must not pass for absent."""

    def __init__(self, values: dict[str, Any], *keys: str) -> None:
        self.values = values
        for key in values:
            if key not in keys:
                raise InputError(f"the key {key!r} is not one of {', '.join(keys)}")

    def get(self, key: str, kind: type | tuple[type, ...], default: Any = _REQUIRED) -> Any:
        if key not in self.values:
            if default is _REQUIRED:
                raise InputError(f"the key {key!r} is missing")
            return default
        kinds = kind if isinstance(kind, tuple) else (kind,)
        if type(self.values[key]) not in kinds:
            wanted = "a number" if float in kinds else " or ".join(_TYPES[kind] for kind in kinds)
            raise InputError(f"{key} must be {wanted}")
        return self.values[key]

    def amount(self, key: str, kind: Any = _NUMBER, default: Any = _REQUIRED) -> Any:
        value = self.get(key, kind, default)
        if not 0 < value <= limits.QUESTION_AMOUNT:
            raise InputError(f"{key} must be above 0, and at most {limits.QUESTION_AMOUNT:,}")
        return value


def _question(values: Any, assignment: Assignment) -> Question:
    kind = values.get("kind") if isinstance(values, dict) else None
    if not isinstance(kind, str) or kind not in _KINDS:
        raise InputError(f"its kind must be one of {', '.join(_KINDS)}")
    make, keys = _KINDS[kind]
    table = _Keys(values, "name", "kind", "file", "points", "seconds", *keys)
    name, file = table.get("name", str), table.get("file", str)
    if name in ("", "student", "total", *(other.name for other in assignment.questions)):
        raise InputError(f"each column of the marks needs its own name, so {name!r} cannot be one")
    path = PureWindowsPath(file)  # which takes either slash
    if path.anchor or ".." in path.parts or not path.name:
        raise InputError("file must be the name of a file within each student's folder")
    return make(name, path.as_posix(), table, assignment)


def _beside(assignment: Assignment, name: str) -> Path:
    """A file of the teacher's, named from the assignment's folder."""
    assignment.files.append(assignment.files[0].parent / name)
    return assignment.files[-1]


def _axioms(name: str, file: str, table: _Keys, assignment: Assignment) -> Question:
    source = table.get("reference", str)
    size, own_stench = table.get("size", (int, str), None), table.get("own_stench", bool, True)
    built_in = cave_rules.built_in(source, size, own_stench)
    reference = built_in or read(Source.read(_beside(assignment, source))).axioms()
    compare(usable(reference), reference)  # a limit that it passes is no student's fault
    seconds = table.amount("seconds", default=_CHECK_SECONDS)
    return AxiomsQuestion(name, file, table.amount("points"), seconds, reference)


def _proof(name: str, file: str, table: _Keys, assignment: Assignment) -> Question:
    source = table.get("premises", str, None)
    premises = KnowledgeBase.load(_beside(assignment, source)) if source else KnowledgeBase()
    goal = premises.read(table.get("goal", str))
    if not premises.entails(goal):
        raise InputError(f"the goal {goal} does not follow from the premises")
    rules = table.get("rules", (list, str), None)
    if rules is not None:
        rules = [rules] if isinstance(rules, str) else list(map(str, rules))
        allowed_rules(rules)
    seconds = table.amount("seconds", default=_CHECK_SECONDS)
    return ProofQuestion(name, file, table.amount("points"), seconds, premises, goal, rules)


def _agent(name: str, file: str, table: _Keys, assignment: Assignment) -> Question:
    agent_class = table.get("class", str)
    if not (file.endswith(".py") and agent_class.isidentifier()):
        raise InputError("file must end in .py, and class must be the name of a class in it")
    seed = table.get("seed", int, None)
    if seed is None:
        seed = assignment.drawn_seeds[name] = secrets.randbelow(10**9)
    if not 0 <= seed < 10**100:
        raise InputError("seed must not be negative, nor have more than 100 digits")
    marks = _marks(table.get("marks", list))
    most = marks[-1][1]
    if table.amount("points", default=most) != most:
        raise InputError(f"points must be {most}, the most that marks gives, or be left out")
    seconds = table.amount("seconds", default=_AGENT_SECONDS)
    episodes = table.amount("episodes", int)
    world, options = _world(table, assignment, seed)
    return AgentQuestion(
        name, file, most, seconds, agent_class, world, options, episodes, seed, marks
    )


def _marks(pairs: list[Any]) -> list[tuple[float, float]]:
    def is_pair(pair: Any) -> bool:
        numbers = isinstance(pair, list) and all(
            type(n) in _NUMBER and abs(n) < 1e300 for n in pair
        )
        return numbers and len(pair) == 2 and pair[1] >= 0

    if not pairs or not all(map(is_pair, pairs)):
        raise InputError("marks must be pairs of a mean score and points, as in [[0, 1], [200, 3]]")
    marks = sorted((least, points) for least, points in pairs)
    if marks != sorted(marks, key=lambda pair: pair[1]):
        raise InputError("in marks, a higher mean score must not earn fewer points")
    return marks


def _world(table: _Keys, assignment: Assignment, seed: int) -> tuple[str, dict[str, Any]]:
    """Its name and options, with the files that they name found beside the assignment."""
    world, options = table.get("world", str), dict(table.get("options", dict, {}))
    module, _, own_class = world.rpartition(":")
    folder, own_file = assignment.files[0].parent, module.removesuffix(".py") + ".py"
    if (folder / own_file).is_file():
        world = f"{_beside(assignment, own_file).resolve()}:{own_class}"
    if (folder / str(options.get("map", ""))).is_file():
        options["map"] = str(_beside(assignment, options["map"]).resolve())
    kind = world_class(world)
    _Keys(options, *(name for name in signature(kind).parameters if name != "seed"))
    try:
        kind.maker(**options)(seed)
    except (TypeError, OverflowError) as error:
        raise InputError(f"an option has the wrong type or size: {error}") from None
    return world, options


_KINDS: dict[str, tuple[Callable[[str, str, _Keys, Assignment], Question], list[str]]] = {
    "axioms": (_axioms, ["reference", "size", "own_stench"]),
    "proof": (_proof, ["premises", "goal", "rules"]),
    "agent": (_agent, ["class", "world", "options", "episodes", "seed", "marks"]),
}
