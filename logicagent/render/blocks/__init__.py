"""A result is laid out once, as blocks. Here are their kinds, and how a terminal shows them: in
80 columns, with nothing that needs colour. The modules beside this one write HTML and LaTeX.

Blocks hold plain text, which each writer escapes. They are never compared, so start-up is spared
the making of `==` and `repr`.

>>> from logicagent import parse
>>> print(text(["Told:", indented([parse("A => B")])]))
Told:
  A ⇒ B
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from logicagent.errors import printable
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.syntax.formula import Formula, Symbol
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render.grid import Picture
from logicagent.render.grid.text import WIDTH, arranged, draw
from logicagent.wording import abridged

_NARROWEST = 20  # columns that are left for what stands beside a long label
_DEEPEST = 16  # levels of an outline that are indented; beyond, the level is given as a number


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
    """The title of what follows."""

    title: Phrase
    new_page: bool = False
    underlined: bool = True  # in a terminal
    beside: Phrase = ""  # in a terminal it shares the title's line, which is then not underlined


@dataclass(eq=False, repr=False)
class Outline:
    """A list, indented under the block above it."""

    items: Sequence[tuple[int, Phrase]]  # each with its level
    hang: int = 4  # spaces more before the later lines of an item, in a terminal

    def levelled(self) -> Iterable[tuple[int, Phrase]]:
        """The items, with no level deeper than a page has room for."""
        for level, item in self.items:
            yield (level, item) if level <= _DEEPEST else (_DEEPEST, (f"({level}) ", item))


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


def text(blocks: Iterable[Block]) -> str:
    return "\n".join(text_lines(blocks))


def text_lines(blocks: Iterable[Block]) -> Iterator[str]:
    """Lines, as the blocks come. A blank line sets a block apart, unless it is an outline or a
    proof, which belongs to what stands above it."""
    started = False
    for block in blocks:
        gap = started and not isinstance(block, Outline | Proof)
        for line in _lines(block, WIDTH):
            if gap:
                yield ""
            started, gap = True, False
            yield line


def plain(phrase: Phrase) -> str:
    match phrase:
        case str():
            return printable(phrase)
        case tuple():
            return "".join(map(plain, phrase))
        case Pieces(parts, gap):
            return (" " * gap).join(map(plain, parts))
        case Math() | Verbatim():
            return printable(phrase.text)
        case Bracketed(formula):
            return printable(write(formula, BRACKETED))
    return printable(str(phrase))


def _lines(block: Block, width: int) -> Iterable[str]:
    match block:
        case Heading(title, beside=beside) if beside:
            return _labelled(
                Labelled(plain(title), [beside], len(plain(title)) + 3, level=0), width
            )
        case Heading(title, underlined=underlined):
            return [plain(title), "-" * len(plain(title))] if underlined else _filled(title, width)
        case Outline(hang=hang):
            items = block.levelled()
            return (line for n, item in items for line in _filled(item, width, 2 + 2 * n, hang))
        case Labelled():
            return _labelled(block, width)
        case Columns():
            return _table(block)
        case Figure(None, pictures):
            panels = [[f"  {picture.title}", *draw(picture)] for picture in pictures]
            return (printable(line) for line in arranged(panels))
        case Figure(lines):
            return map(printable, lines or ())
        case Group(blocks):
            return (line for part in blocks for line in _lines(part, width))
        case Folded(_, blocks):
            return text_lines(blocks)
        case Proof():
            return [f"  {line}" for line in str(block).split("\n")]
    return _filled(block, width)


def _labelled(block: Labelled, width: int) -> Iterator[str]:
    label = printable(block.label)
    margin = "  " * block.level + f"{label} ".ljust(block.width or len(label) + 2)
    for line in _lines(Group(block.body), max(_NARROWEST, width - len(margin))):
        yield (margin + line).rstrip()
        margin = " " * len(margin)


def _table(table: Columns) -> Iterator[str]:
    rows = [[plain(cell).replace("\n", " ") for cell in row] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    rules = ["| " if column in table.rules else "" for column in range(len(widths))]
    for row in rows:
        cells = (rule + cell.ljust(width) for rule, cell, width in zip(rules, row, widths))
        yield ("  " * table.level + ("  " if table.wide else " ").join(cells)).rstrip()


def _filled(phrase: Phrase, width: int, indent: int = 0, hang: int = 0) -> Iterable[str]:
    """The phrase in lines of up to `width`. Those after the first are indented `hang` more."""
    if isinstance(phrase, Pieces):
        return _filled_with_pieces(phrase, width, indent)
    line = " " * indent + plain(phrase)
    if len(line) <= width or isinstance(phrase, Verbatim):
        return [line]
    later = " " * (indent + hang)
    return textwrap.wrap(
        line, width, subsequent_indent=later, break_long_words=False, break_on_hyphens=False
    )


def _filled_with_pieces(pieces: Pieces, width: int, indent: int) -> Iterator[str]:
    """A piece is broken only if it is longer than a line."""
    line, later, gap = " " * indent, " " * (indent + pieces.hang), ""
    for piece in map(plain, pieces.parts):
        if gap and len(line) + len(gap) + len(piece) > width:
            yield line.rstrip()
            line, gap = later, ""
        line += gap + piece
        gap = " " * pieces.gap
        if len(line) > width:
            *full, line = textwrap.wrap(line, width, subsequent_indent=later) or [""]
            yield from full
    yield line.rstrip()
