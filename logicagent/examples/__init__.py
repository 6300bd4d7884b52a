"""Puzzles and an assignment, to run and to copy. The first line of each file says what it is.

>>> from logicagent import KnowledgeBase
>>> KnowledgeBase.load(path("queens"), let={"N": 6}).count()
4
"""

from pathlib import Path

from logicagent.errors import InputError

_FOLDER = Path(__file__).parent
_FILES = {file.stem: file for file in _FOLDER.iterdir() if file.suffix in (".txt", ".toml")}
NAMES = sorted(_FILES)  # the puzzles, and an assignment


def names() -> list[str]:
    """Those of the puzzles."""
    return [name for name in NAMES if _FILES[name].suffix == ".txt"]


def path(name: str) -> Path:
    stem = name.lower().removesuffix(".txt").removesuffix(".toml")
    if stem not in _FILES:
        raise InputError(f"there is no example {name!r}; choose from {', '.join(NAMES)}")
    return _FILES[stem]


def text(name: str) -> str:
    return path(name).read_text("utf-8")


def summary(name: str) -> str:
    return text(name).partition("\n")[0].lstrip("# ")
