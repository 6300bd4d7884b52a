"""How formulas are written. Parsing what `write` gives returns the same formula."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from logicagent.errors import printable
from logicagent.source import regex

if TYPE_CHECKING:
    from logicagent.kb.syntax.formula import Formula

# The textbook's precedence, by class name: a higher number binds tighter.
PRECEDENCE = {"Iff": 1, "Implies": 2, "Or": 3, "Xor": 4, "And": 5, "Not": 6}
KEYWORDS = frozenset({"not", "and", "or", "xor", "implies", "iff", "true", "false"})
NAME = r"[^\W\d]\w*'*"
_PLAIN_NAME = regex(rf"{NAME}(?:\[[\w.\-]+(?:,[\w.\-]+)*\])?")
_INDEXED = regex(rf"({NAME})\[([\w.\-]+(?:,[\w.\-]+)*)\]")
_INTEGER = regex(r"0|-?[1-9][0-9]{0,17}")


def index_value(text: str) -> int | str:
    return int(text) if _INTEGER.fullmatch(text) else text


def split_index(name: str) -> tuple[str, Hashable] | None:
    """("P", (1, 2)) for "P[1,2]", or None for a name with no index."""
    found = _INDEXED.fullmatch(name)
    if found is None:
        return None
    parts = tuple(map(index_value, found[2].split(",")))
    return found[1], parts if len(parts) > 1 else parts[0]


@lru_cache(maxsize=4096)
def quoted(name: str) -> str:
    """A name as it must be typed: in quotes, unless it is an ordinary one."""
    if _PLAIN_NAME.fullmatch(name) and name.lower() not in KEYWORDS:
        return name
    return '"' + printable(name).replace("\n", "\\n").replace('"', '""') + '"'


@dataclass(frozen=True)
class Notation:
    """The spelling of each connective and constant, and of names."""

    signs: Mapping[str, str]
    name: Callable[[str], str] = quoted
    all_brackets: bool = False  # also those that precedence makes needless


_WORDS = {"True": "True", "False": "False"}
_WORDS |= {"Exactly": "exactly", "AtMost": "at_most", "AtLeast": "at_least"}
UNICODE = Notation(
    _WORDS | {"Not": "¬", "And": " ∧ ", "Or": " ∨ ", "Xor": " ⊕ ", "Implies": " ⇒ ", "Iff": " ⇔ "}
)
BRACKETED = Notation(UNICODE.signs, all_brackets=True)


def write(formula: Formula, notation: Notation = UNICODE, within: int = 0) -> str:
    """`formula` as text, bracketed unless it binds tighter than the precedence `within`."""
    kind, args = type(formula).__name__, formula.args
    if kind == "Symbol":
        return notation.name(formula.name)  # type: ignore[attr-defined]
    if kind == "Not":
        return notation.signs[kind] + write(args[0], notation, PRECEDENCE["And"])
    if kind not in PRECEDENCE:
        inside = [str(formula.k), *(write(arg, notation) for arg in args)]  # type: ignore[attr-defined]
        return f"{notation.signs[kind]}({', '.join(inside)})"
    if len(args) < 2:
        return write(args[0], notation, within) if args else notation.signs[str(kind == "And")]
    level = PRECEDENCE["And" if notation.all_brackets else kind]
    name = notation.name  # most operands are symbols, whose depth is 0
    parts = [write(arg, notation, level) if arg.depth else name(arg.name) for arg in args]  # type: ignore[attr-defined]
    text = notation.signs[kind].join(parts)
    return f"({text})" if PRECEDENCE[kind] <= within else text
