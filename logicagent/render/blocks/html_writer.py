"""Blocks as HTML that needs no script or style sheet, and so shows in any notebook viewer."""

from collections.abc import Iterable, Sequence
from html import escape

from logicagent.kb.proofs.proof import Proof
from logicagent.render.blocks import (
    Block,
    Columns,
    Figure,
    Folded,
    Group,
    Heading,
    Labelled,
    Outline,
    Phrase,
    Pieces,
    Verbatim,
    plain,
)
from logicagent.render.grid.html import draw
from logicagent.wording import counted

_MOST_ITEMS = 1000  # of an outline; a notebook with many more is slow to open


def html(blocks: Iterable[Block]) -> str:
    # The classes keep MathJax from taking a user's dollar signs for its own.
    return f'<div class="tex2jax_ignore mathjax_ignore">{_blocks(blocks)}</div>'


def _blocks(blocks: Iterable[Block], paragraph: str = "p") -> str:
    return "".join(_block(block, paragraph) for block in blocks)


def _block(block: Block, paragraph: str) -> str:
    """`paragraph` is the tag for a phrase: "div" where it is to have no space around it."""
    match block:
        case Heading(title, beside=beside):
            return f"<h4>{_phrase(title)}</h4>" + _blocks([beside] if beside else [], paragraph)
        case Outline():
            return _outline(block)
        case Labelled(label, body, width, level):
            margin = f'<b style="flex:none;min-width:{width}ch">{_phrase(label)}</b>'
            row = f'class="labelled" style="display:flex;gap:1ch;margin-left:{level}em"'
            beside = _blocks(body, "div")
            return beside and f"<div {row}>{margin}<div>{beside}</div></div>"
        case Columns(cells, rules):
            header, *rows = cells
            return _table([_row(header, "th", rules), *(_row(row, "td", rules) for row in rows)])
        case Figure():
            return _figure(block)
        case Group(blocks):
            return f'<div style="margin:1em 0">{_blocks(blocks, "div")}</div>'
        case Folded(summary, blocks):
            return f"<details><summary>{_phrase(summary)}</summary>{_blocks(blocks)}</details>"
        case Proof():
            lines = ((f"{step.number}.", step.formula, step.reason, step.note) for step in block)
            return _table(_row(line, "td") for line in lines)
    return f"<{paragraph}>{_phrase(block)}</{paragraph}>"


def _outline(outline: Outline) -> str:
    items = list(outline.levelled())
    if len(items) > _MOST_ITEMS:
        items[_MOST_ITEMS:] = [(0, f"… and {counted(len(items) - _MOST_ITEMS, 'more line')}")]
    line = '<div style="margin-left:{}em;text-indent:-1em;white-space:pre-wrap">{}</div>'
    return "".join(line.format(2 + level, _phrase(item)) for level, item in items)


def _table(rows: Iterable[str]) -> str:
    return f'<div style="overflow-x:auto"><table>{"".join(rows)}</table></div>'


def _row(cells: Sequence[Phrase], tag: str, rules: Sequence[int] = ()) -> str:
    row = ""
    for column, cell in enumerate(cells):
        rule = ";border-left:1px solid;padding-left:.6em" if column in rules else ""
        row += f'<{tag} style="text-align:left;padding-right:.5em{rule}">{_phrase(cell)}</{tag}>'
    return f"<tr>{row}</tr>"


def _figure(figure: Figure) -> str:
    if pictures := "".join(map(draw, figure.pictures)):
        return f'<div style="display:flex;flex-wrap:wrap;gap:1em;overflow-x:auto">{pictures}</div>'
    return f"<pre>{'<br>'.join(map(_phrase, figure.text or ()))}</pre>"


def _phrase(phrase: Phrase) -> str:
    match phrase:
        case tuple():
            return "".join(map(_phrase, phrase))
        case Pieces(parts, gap):
            return " ".join(_piece(part, gap) for part in parts)
        case Verbatim(text):
            return f"<code>{_phrase(text)}</code>"
    return escape(plain(phrase))  # a symbol is P[2,2], as in a trace and as a student types it


def _piece(piece: Phrase, gap: int) -> str:
    """A line breaks before it rather than inside it."""
    style = (
        f"display:inline-block;text-indent:0;vertical-align:top;margin-right:{(gap - 1) / 3:.1g}em"
    )
    bare = gap == 1 and " " not in plain(piece)
    return _phrase(piece) if bare else f'<span style="{style}">{_phrase(piece)}</span>'
