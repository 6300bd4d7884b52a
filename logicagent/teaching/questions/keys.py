"""A question's table in an assignment, with each value checked for its type."""

import re
from collections.abc import Collection, Mapping
from os.path import isfile
from pathlib import Path
from typing import Any

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase, all_of
from logicagent.source import Source

NUMBER = int, float
_REQUIRED = object()
_MOST_SYMBOLS = 5_000  # in one question; Python would not write out a count of many more
_TYPES = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Keys:
    def __init__(self, values: Mapping[str, Any], folder: Path = Path()) -> None:
        self.values, self.folder = values, folder
        self.used: set[str] = set()
        self.files: list[Path] = []  # the teacher's, which were named
        self.notes: list[str] = []  # for the teacher, each to be followed by the question's name

    def allow(self, names: Collection[str]) -> None:
        """A misspelt key must not pass for an absent one."""
        for key in self.values:
            if key not in names:
                raise InputError(f"the key {key!r} is not one of {', '.join(names)}")

    def get(self, key: str, kind: type | tuple[type, ...], default: Any = _REQUIRED) -> Any:
        self.used.add(key)
        if key not in self.values:
            if default is _REQUIRED:
                raise InputError(f"the key {key!r} is missing")
            return default
        kinds = kind if isinstance(kind, tuple) else (kind,)
        if type(self.values[key]) not in kinds:
            wanted = "a number" if float in kinds else " or ".join(map(_TYPES.__getitem__, kinds))
            raise InputError(f"{key} must be {wanted}")
        return self.values[key]

    def amount(self, key: str, kind: Any = NUMBER, default: Any = _REQUIRED) -> Any:
        value = self.get(key, kind, default)
        if not 0 < value <= limits.QUESTION_AMOUNT:
            raise InputError(f"{key} must be above 0, and at most {limits.QUESTION_AMOUNT:,}")
        return value

    def file(self, name: str) -> Path:
        """A file of the teacher's, named from the assignment's folder."""
        self.files.append(self.folder / name)
        return self.files[-1]

    def knowledge(self, key: str = "sentences") -> KnowledgeBase:
        """A text, or a list of them."""
        given = self.get(key, (str, list))
        if not all(isinstance(text, str) for text in given):
            raise InputError(f"each of the {key} must be text in quotes")
        try:
            kb = KnowledgeBase(given)
        except InputError as error:
            raise InputError(f"in {key}, {error}") from None
        if not kb.symbols:
            raise InputError(f"there is no symbol in {key}")
        limits.require(len(kb.symbols), _MOST_SYMBOLS, f"symbols in {key}")
        return kb

    def formula(self) -> Formula:
        """A template may stand for several sentences, and then this is their conjunction."""
        return all_of(formulas_of(self.knowledge("formula")))

    def query(self, kb: KnowledgeBase) -> Formula:
        """The teacher is told if the verdict hangs on a spelling, such as rain for Rain."""
        text = self.get("query", str)
        try:
            answer = kb.ask(text)
        except InputError as error:
            raise InputError(f"in query, {error}") from None
        self.notes += [f"{note} Check the question" for note in answer.notes]
        return answer.query

    def map(self, key: str, built_in: Mapping[str, str]) -> Source:
        """A built-in map, a file, or rows: in a list, on lines, or with slashes between them."""
        given = self.get(key, (str, list))
        if isinstance(given, list):
            rows = (" ".join(map(str, row)) if isinstance(row, list) else str(row) for row in given)
            return Source("\n".join(rows))
        if given.lower() in built_in:
            given = built_in[given.lower()]
        elif isfile(self.folder / given):
            return Source.read(self.file(given))
        elif "\n" not in given and re.search(r"[a-z]{2}|\dx\d", given):  # which a name has
            names = ", ".join(built_in)
            raise InputError(f"{given!r} is no such file, and no built-in map ({names})")
        return Source(given if "\n" in given else re.sub(" ?/ ?", "\n", given))


def formulas_of(kb: KnowledgeBase) -> tuple[Formula, ...]:
    return tuple(sentence.formula for sentence in kb)
