"""The kinds of phrase and of block. They hold plain text, which each writer escapes.

They are only ever written, so start-up is spared the making of `==` and `repr`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from logicagent.kb.proofs.proof import Proof
from logicagent.kb.syntax.formula import Formula, Symbol
from logicagent.render.grid import Picture
from logicagent.wording import abridged

DEEPEST = 16  # levels of an outline that are indented; beyond, the level is given as a number


@dataclass(eq=False, repr=False)
class Bracketed:
    """A formula that is to be read without knowing the precedence."""

    formula: Formula


@dataclass(eq=False, repr=False)
class Math:
    """Mathematics that is no formula of logic. `latex` is trusted, so it holds no user's text."""

    text: str
    latex: str


@dataclass(eq=False, repr=False)
class Verbatim:
    """Text to be copied, such as a command. It is never broken across lines."""

    text: str


@dataclass(eq=False, repr=False)
class Pieces:
    """Phrases `gap` spaces apart. A terminal breaks lines between them rather than inside them,
    and indents the later lines by `hang`."""

    parts: Sequence[Phrase]
    gap: int = 1
    hang: int = 0


# The parts of a tuple are run together.
Phrase = str | Formula | Bracketed | Math | Verbatim | Pieces | tuple["Phrase", ...]


@dataclass(eq=False, repr=False)
class Heading:
    title: Phrase
    new_page: bool = False
    underlined: bool = True  # in a terminal
    beside: Phrase = ""  # in a terminal it shares the title's line, which is then not underlined


@dataclass(eq=False, repr=False)
class Outline:
    items: Sequence[tuple[int, Phrase]]  # each with its level
    hang: int = 4  # spaces more before the later lines of an item, in a terminal

    def levelled(self) -> Iterable[tuple[int, Phrase]]:
        """The items, with no level deeper than a page has room for."""
        for level, item in self.items:
            yield (level, item) if level <= DEEPEST else (DEEPEST, (f"({level}) ", item))


@dataclass(eq=False, repr=False)
class Labelled:
    """A label in the margin, with blocks beside it. An empty body leaves the label out too."""

    label: str
    body: Sequence[Block]
    width: int = 0  # of the margin in characters, to line up several labels
    level: int = 1  # of indentation


@dataclass(eq=False, repr=False)
class Columns:
    """A table of short cells."""

    rows: Sequence[Sequence[Phrase]]  # the first is the header
    rules: Sequence[int] = ()  # the columns that have a line on their left
    wide: bool = False  # the cells are words or numbers, which need more room than marks do
    level: int = 1  # of indentation


@dataclass(eq=False, repr=False)
class Figure:
    """Grids side by side. `text` replaces them in a terminal, and shows wherever there is no
    picture. A writer reads only what it needs, so either may be a generator."""

    text: Iterable[str] | None = None
    pictures: Iterable[Picture] = ()


@dataclass(eq=False, repr=False)
class Group:
    """Blocks with no blank line between them."""

    blocks: Iterable[Block]


@dataclass(eq=False, repr=False)
class Folded:
    """Blocks that a web page hides until its reader clicks on the summary."""

    summary: str
    blocks: Iterable[Block]


# A phrase is a paragraph.
Block = Phrase | Heading | Outline | Labelled | Columns | Figure | Group | Folded | Proof


def indented(items: Iterable[Phrase]) -> Outline:
    return Outline([(0, item) for item in items])


def first_of(items: Iterable[Phrase], total: int, most: int, after: str = "") -> Outline:
    """Up to `most` of the `total` items, and a line that counts the rest."""
    return indented(abridged(items, most, total, "… and {} more" + after))


def listed(parts: Iterable[Phrase], between: str = ", ") -> Phrase:
    return tuple(phrase for part in parts for phrase in (between, part))[1:]


def assignment(model: Mapping[Symbol, bool]) -> Phrase:
    return listed((symbol, f" = {str(value).lower()}") for symbol, value in model.items())
