"""A question's table in an assignment, with each value checked for its type."""

import re
from collections.abc import Collection, Mapping
from os.path import isfile
from pathlib import Path
from typing import Any

from logicagent import limits
from logicagent.errors import InputError
from logicagent.source import Source

NUMBER = int, float
_REQUIRED = object()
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
