"""Blocks for a terminal: 80 columns, and nothing that needs colour."""

import textwrap
from collections.abc import Iterable, Iterator

from logicagent.errors import printable
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render.blocks.kinds import (
    Block,
    Bracketed,
    Columns,
    Figure,
    Folded,
    Group,
    Heading,
    Labelled,
    Math,
    Outline,
    Phrase,
    Pieces,
    Verbatim,
)
from logicagent.render.grid.text import WIDTH, arranged, draw

_NARROWEST = 20  # columns that are left for what stands beside a long label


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
