"""Puzzles to run and to copy. Each is a file in this folder, whose first line says what it is.

>>> from logicagent import KnowledgeBase
>>> KnowledgeBase.load(path("queens"), let={"N": 6}).count()
4
"""

from pathlib import Path

from logicagent.errors import InputError

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.txt"))


def path(name: str) -> Path:
    stem = name.lower().removesuffix(".txt")
    if stem not in names():
        raise InputError(f"there is no example {name!r}; choose from {', '.join(names())}")
    return _FOLDER / f"{stem}.txt"


def text(name: str) -> str:
    return path(name).read_text("utf-8")


def summary(name: str) -> str:
    return text(name).partition("\n")[0].lstrip("# ")
