"""Blocks as LaTeX, in standard environments, so that a part can be pasted into slides."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache

from logicagent.kb.proofs.proof import Proof
from logicagent.kb.syntax.formula import Symbol
from logicagent.render.blocks import (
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
    listed,
    plain,
)
from logicagent.render.grid import tikz
from logicagent.render.latex_text import document, escape, math

_LONG_LINE = re.compile(r"(?m)^.{1000,}")  # TeX reads lines of limited length
_PARAGRAPH = 10_000  # characters of prose; TeX holds a whole paragraph in its limited memory
_PAGE_ROWS = 33  # of a table that is kept on one page
_PIECE = 30  # characters that are kept on one line
_PAGE, _LETTER = 480, 6  # widths in points
_SYMBOL = re.compile(r"\b([A-Za-z][A-Za-z0-9]*\[[A-Za-z0-9,.-]+\])")


def latex_document(blocks: Iterable[Block]) -> str:
    body = latex(blocks)
    return document(body, tikz.PREAMBLE if r"\begin{tikzpicture}" in body else "")


def latex(blocks: Iterable[Block]) -> str:
    """The body of a document. Pictures need `tikz.PREAMBLE`."""
    return _LONG_LINE.sub(lambda line: _folded(line[0]), _body(blocks))


def _folded(line: str) -> str:
    return textwrap.fill(line, 1000, break_long_words=False, break_on_hyphens=False)


def _body(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, ("\n".join(_lines(block)) for block in blocks)))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(title, new_page, beside=beside):
            yield (r"\newpage" if new_page else "") + rf"\subsection*{{{_phrase(title)}}}"
            yield from [_phrase(beside) + r"\par\nopagebreak"] if beside else []
        case Outline():
            yield r"{\setlength{\parskip}{0pt}\raggedright"
            for level, item in block.levelled():
                hang = block.hang / 2  # by \leftskip, as \hangindent does nothing inside a list
                yield rf"\leftskip={level + 1 + hang:g}em\hspace*{{-{hang:g}em}}{_phrase(item)}\par"
            yield "}"
        case Labelled():
            yield from _labelled(block)
        case Columns():
            yield from _table(block)
        case Figure():
            yield from _figure(block)
        case Group(blocks) | Folded(_, blocks):
            yield _body(blocks)
        case Proof():
            yield from _proof(block)
        case _:
            yield _phrase(block)


def _labelled(block: Labelled) -> Iterator[str]:
    """A list of one item. A label that is wider than the margin pushes the first line along."""
    if body := _body(block.body):
        yield r"\begin{list}{}{\leftmargin=5em \labelwidth=4.5em \topsep=0pt \parsep=0pt}"
        yield rf"\raggedright\item[\textbf{{{_phrase(block.label)}}}\hfill] {body}"
        yield r"\end{list}"


def _table(table: Columns) -> Iterator[str]:
    align, padding = ("l", 5) if table.wide else ("c", 2.5)
    # A longtable breaks across pages, but lines up its header only on a second run of LaTeX.
    long = len(table.rows) > _PAGE_ROWS
    name, place, head = ("longtable", "l", r"\endhead") if long else ("tabular", "t", "")
    for part in _page_widths(table, padding):
        layout = "".join(f"|{align}" if column in table.rules else align for column in part)
        yield rf"{{\small\setlength{{\tabcolsep}}{{{padding}pt}}%"
        yield rf"\begin{{{name}}}[{place}]{{{layout}}}"
        for number, row in enumerate(table.rows):
            cells = " & ".join(_phrase(row[column]) for column in part)
            yield cells + (r" \\" if number else rf" \\ \hline{head}")
        yield rf"\end{{{name}}}\par}}"


def _page_widths(table: Columns, padding: float) -> Iterator[list[int]]:
    """The columns, in runs that fit across the page. Each run is a table, under the one before."""
    part, used = list[int](), 0.0
    for column, cells in enumerate(zip(*table.rows)):
        width = _LETTER * max(len(plain(cell)) for cell in cells) + 2 * padding
        if part and used + width > _PAGE:
            yield part
            part, used = [], 0
        part.append(column)
        used += width
    yield part


def _figure(figure: Figure) -> Iterator[str]:
    pictures = ["\n".join(tikz.draw(picture)) + r"\quad" for picture in figure.pictures]
    yield r"{\raggedright"  # so that a picture that does not fit goes on the next line
    yield from pictures or (_phrase(Verbatim(line)) + r"\par" for line in figure.text or ())
    yield r"\par}"


def _proof(proof: Proof) -> Iterator[str]:
    ragged = r">{\raggedright\arraybackslash}p"
    short = all(len(str(step.formula)) < 50 for step in proof)
    formulas = r"l@{\qquad}" if short else rf"{ragged}{{.56\linewidth}}"
    yield rf"\begin{{longtable}}[l]{{r{formulas}{ragged}{{.32\linewidth}}}}"
    for step in proof:
        reason = escape(step.reason + (step.note and f" ({step.note})"))
        yield rf"{step.number}. & {math(step.formula)} & {reason} \\"
    yield r"\end{longtable}"


def _phrase(phrase: Phrase) -> str:
    match phrase:
        case str():
            return _prose(phrase)
        case tuple():
            return "".join(map(_phrase, phrase))
        case Pieces(parts, 1):
            return _phrase(listed(parts, " "))
        case Pieces(parts):
            return "\\quad\n".join(map(_unbroken, parts))
        case Math():
            return f"${phrase.latex}$"
        case Verbatim(text):
            spaced = "\\ ".join(map(escape, text.split(" ")))
            return rf"\texttt{{{spaced}}}"
        case Bracketed(formula):
            return math(formula, all_brackets=True)
    return math(phrase)


def _unbroken(piece: Phrase) -> str:
    return rf"\mbox{{{_phrase(piece)}}}" if len(plain(piece)) <= _PIECE else _phrase(piece)


@lru_cache(maxsize=4096)  # a trace repeats its labels and sentences many times
def _prose(text: str) -> str:
    """Words, in which a name such as P[1,2] is set as a symbol."""
    if len(text) > _PARAGRAPH:
        paragraphs = textwrap.wrap(text, _PARAGRAPH, break_on_hyphens=False, drop_whitespace=False)
        return r"\endgraf ".join(map(_prose, paragraphs))
    parts = _SYMBOL.split(text)  # names are the odd ones
    return "".join(math(Symbol(part)) if n % 2 else escape(part) for n, part in enumerate(parts))
