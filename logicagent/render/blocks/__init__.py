r"""A result is laid out once, as blocks, and a writer turns those into text, HTML or LaTeX.

>>> from logicagent import parse
>>> layout = ["Told:", Outline([(0, parse("A => B"))])]
>>> print(text(layout))
Told:
  A ⇒ B
>>> print(latex([("So ", parse("~A"), ".")]))
So $\lnot A$.
"""

from collections.abc import Iterable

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
    assignment,
    first_of,
    indented,
    listed,
)
from logicagent.render.blocks.text_writer import plain, text, text_lines

__all__ = [
    "Block",
    "Bracketed",
    "Columns",
    "Figure",
    "Folded",
    "Group",
    "Heading",
    "Labelled",
    "Math",
    "Outline",
    "Phrase",
    "Pieces",
    "Verbatim",
    "assignment",
    "first_of",
    "html",
    "indented",
    "latex",
    "listed",
    "plain",
    "text",
    "text_lines",
    "whole",
]


# The other two writers are imported only when called, as every command starts through here.


def html(blocks: Iterable[Block]) -> str:
    from logicagent.render.blocks.html_writer import html

    return html(blocks)


def latex(blocks: Iterable[Block]) -> str:
    """The body of a document."""
    from logicagent.render.blocks.latex_writer import latex

    return latex(blocks)


def whole(blocks: Iterable[Block], format: str) -> str:
    """A file in the format "text" or "latex"."""
    from logicagent.render.blocks.latex_writer import latex_document

    return latex_document(blocks) if format == "latex" else text(blocks)
