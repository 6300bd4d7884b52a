"""The rows of a map as people paste it: plain text, spreadsheet cells, Python lists or printed
arrays, with or without a title. A map keeps the shape that was drawn, or is refused."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, compress, count, islice, pairwise
from typing import Generic, TypeVar

from logicagent import limits
from logicagent.errors import InputError
from logicagent.source import Source
from logicagent.wording import counted

Span = tuple[int, int]  # where a row stands in the text
Row = TypeVar("Row", bound=Sequence[str])  # its cells
Splitter = Callable[[str], Row]  # `letters` or `words`

_PROSE = 10_000  # characters of titles and comments, which do not count as cells
_LETTER = r"""[^\s,;|'"`\[\]()]"""
_WORD = re.compile(rf"""(?!b['"]){_LETTER}+(?:(?<=\d),\d{_LETTER}*)*""")  # Gymnasium prints b'S'
_QUOTED = r""""([^"\n]*)"|'([^'\n]*)'"""
_BLANK_STRING = re.compile(r"""(?<=[\s,\[(])b?(['"]) *\1(?=[\s,\])])""")
_ITEM = re.compile(f"{_QUOTED}|{_WORD.pattern}")
_LIST = re.compile(r"(?P<blank>\[([^\[\]]*)\])")
_BOXED = re.compile(r"\[[-+.\d]+\]")  # as in `. . [+1]`, which is no list
_COMMENT = re.compile(rf"{_QUOTED}|(?<![^\s,])(?P<blank>#+ *\w.*)")
# Markdown's fences and table rules, and the name that a program gives its map.
_FRAME = re.compile(r"^ *(?P<blank>```\w*|\|(?: *:?-+:? *\|)+|\w+ *=)", re.MULTILINE)


def letters(row: str) -> str:
    """Each letter is a cell, whatever stands between them."""
    return "".join(_WORD.findall(row))


def words(row: str) -> list[str]:
    """Each word or number is a cell. A spreadsheet's 1 500 must not become two, nor its (1), for
    minus one, become 1."""
    fields, cells = _fields(row), list[str]()
    for field in fields:
        whole = fields[1:] and re.search(r"\d[ ']\d", field)
        cells += [field] if whole else re.findall(rf"\([\d.,]+\)|{_WORD.pattern}", field)
    return cells


class Rows(Generic[Row]):
    """The rows, top first, and where each stands in the source, so that errors can point there."""

    def __init__(self, source: Source, spans: list[Span], rows: list[Row]) -> None:
        self.source, self.spans, self.rows = source, spans, rows

    def check(self, legend: Mapping[str, str]) -> None:
        """Insist on a rectangle of the legend's one-letter tiles."""
        for number, row in enumerate(self.rows):
            if unknown := set(row) - legend.keys():
                column = min(map(row.index, unknown))
                known = ", ".join(f"{tile.strip() or 'space'} {legend[tile]}" for tile in legend)
                hint = " (in capitals)" if row[column].upper() in legend else ""
                cause = f"unknown tile {row[column]!r} in row {number + 1}, column {column + 1}"
                raise self.error(number, column, f"{cause}; the tiles are {known}{hint}")
            self.check_length(number)

    def check_length(self, row: int) -> None:
        length, width = len(self.rows[row]), len(self.rows[0])
        if length != width:
            cause = f"this one has {counted(length, 'cell')} and the first has {width}"
            error = self.error(row, 0, f"the rows must be equally long, but {cause}")
            if error.column == 1:  # the line is enough to find the row by
                error.column = None
            raise error

    def check_single(self, spellings: str, meaning: str, required: bool = True) -> None:
        """Refuse a second tile of a kind, and a map with none if one is `required`."""
        tiles = set(spellings)
        rows = ((y, row) for y, row in enumerate(self.rows) if any(tile in row for tile in tiles))
        places = ((y, x) for y, row in rows for x, cell in enumerate(row) if cell in tiles)
        tile = spellings[0]
        if next(places, None) is None and required:
            raise self.error(0, 0, f"the map has no {meaning}: one of its tiles must be {tile!r}")
        if second := next(places, None):
            raise self.error(*second, f"a second {meaning}; a map has one {tile!r}")

    def error(self, row: int, column: int, cause: str) -> InputError:
        """A fault in a cell, unless a blank line or a heading shows that the map ended above."""
        text, (at, end) = self.source.text, self.spans[row]
        apart = _after_wider_gap(text, self.spans, r"\n[^\S\n]*\n")
        if apart and apart <= min(row, len(self.rows) - apart):
            return _second_grid(self.source, self.spans[apart])
        if 0 < row < len(self.rows) - 1 and re.match(r"\W*[A-Z][a-z]{3}", text[at:end]):
            return _second_grid(self.source, self.spans[row])
        start = at
        for cell in self.rows[row][: column + 1]:
            start = text.find(cell, at)
            at = start + len(cell)
        return self.source.error_at(start, cause)


def read_rows(source: Source, split: Splitter[Row], tiles: str, free: str, limit: int) -> Rows[Row]:
    """`tiles` has every character that a cell may use, `free` the tiles that stand for a free
    square, and `limit` caps the cells."""
    source = Source(source.text.replace("…", "..."), source.name)  # a word processor's three dots
    limits.require(_fewest_cells(source.text, split, limit), limit, "squares or more in the map")
    text = _without(_FRAME, source.text)
    titles = list(_titles(text, tiles))
    found = _read(source, text, titles[-1].end() if titles else 0, split, tiles, free)
    if titles and (not found.rows or _like_a_row(titles[-1][0], split, len(found.rows[0]))):
        found = _read(source, text, titles[-1].start(), split, tiles, free)
    if not found.rows:
        raise source.error(f"there is no map here; write rows of {' '.join(tiles)}")
    limits.require(sum(map(len, found.rows)), limit, "squares in the map")
    return found


def find_gap(rows: Sequence[str], split: Splitter[Row], free: str) -> tuple[int, int] | None:
    """The row and offset of the first cell that was left empty, and would be lost unseen.

    Empty cells around a table are its margin, and an empty row after each row is its spacing. But
    in a map with no `free` tile, they and runs of spaces may well stand for free squares.
    """
    cells, table = list(map(split, rows)), list(map(_fields, rows))
    spelled = any(tile in row for row in cells for tile in free)
    drawn = [y for y, row in enumerate(cells) if row]
    if drawn and all(sum(map(bool, table[y])) == len(cells[y]) for y in drawn):  # a spreadsheet
        filled = {x for y in drawn for x in compress(count(), table[y])}
        columns = slice(min(filled), max(filled) + 1)
        double_spaced = len(drawn) > 2 and all(below - y == 2 for y, below in pairwise(drawn))
        inner = drawn if double_spaced else range(drawn[0], drawn[-1] + 1)
        for y in inner if spelled else range(len(rows)):
            if rows[y].strip(" ") and "" in (table[y][columns] if spelled else table[y]):
                empty = re.search(r"""(^|[,;|\t])(?=[ "']*([,;|\t]|$))""", rows[y])
                return y, empty.end() if empty else 0
    if drawn and not spelled:  # spaces that only line the cells up are no gap
        longest = max(map(len, chain(*cells)))
        margin = min(len(rows[y]) - len(rows[y].lstrip(" ")) for y in drawn) + longest
        spaces = 1 if split is letters else longest + 2
        gap = re.compile(rf"(^ {{{margin},}}|(?<={_LETTER}) {{{spaces},}}){_LETTER}")
        return next(((y, found.start()) for y in drawn if (found := gap.search(rows[y]))), None)
    return None


def _fields(row: str) -> list[str]:
    """A row as CSV. Where spaces part the cells, a comma between digits is within a number."""
    row = re.sub(r"\n\s*", " ", row).strip(" ").removeprefix("|").removesuffix("|")
    commas = "," if " " not in row or re.search(r"(?<!\d),|,(?!\d)", row) else ""
    delimiter = next((mark for mark in "\t;|" + commas if mark in row), None)
    if delimiter is None:
        return [row]
    try:
        [fields] = csv.reader([row], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # a NUL or a huge field, which is refused later as an unknown cell
        return [row]
    return list(map(str.strip, fields))


def _fewest_cells(text: str, split: Splitter[Row], limit: int) -> int:
    """A quick lower bound, so that a huge file is refused unread. No form of a map needs more than
    32 characters for a cell, or more than two of any one mark."""
    room = max(len(text) // 32, *(text.count(mark) // 2 for mark in ",;|\t\n'\"[")) - _PROSE
    if room > limit:
        return room
    if split is letters:
        return len(text) - sum(map(text.count, " \t\n,;|/'\"[]b")) - _PROSE
    return len(list(islice(_WORD.finditer(text), limit + _PROSE + 1))) - _PROSE


def _titles(text: str, tiles: str) -> Iterator[re.Match[str]]:
    """The first lines, while they hold more of other letters than of tiles, and open no list."""
    opens = re.compile(rf"""\[\s*($|b?['"\[])|\B[\['"][{re.escape(tiles)}]+[\]'" ,]""")
    for line in re.compile(f"(?m)^.*{_LETTER}.*").finditer(text, 0, _PROSE):
        written = letters(line[0]).upper()
        others = sum(letter not in tiles + "/" for letter in written)
        if others < max(3, len(written) / 2) or opens.search(line[0]):
            return
        yield line


def _like_a_row(line: str, split: Splitter[Row], width: int) -> bool:
    """A row with typing mistakes in it must never pass for a title."""
    cells = split(line)
    if split is words and {".", "S"} & set(cells):
        return True
    a_word = "[a-z]{3}" if split is letters else r"[^\W\d]{3}"
    a_phrase = re.search(a_word, line) and len(set(cells)) >= min(3, width)
    has_tiles = any(re.fullmatch(r"[-+.#\d]+", cell) for cell in split(line.removeprefix("# ")))
    return len(cells) == width and (has_tiles or not a_phrase)


def _read(
    source: Source, text: str, begin: int, split: Splitter[Row], tiles: str, free: str
) -> Rows[Row]:
    """The rows from `begin` on: the innermost lists if there are any, and else the lines."""
    text = " " * begin + text[begin:]
    if _LIST.search(_BOXED.sub("", text) if split is words else text):
        text = _without(_COMMENT, text) if re.search(_QUOTED, text) else text
        outside = rf"""(?m)(?:^|[\s,'"\[])([{re.escape(tiles)}]+)(?=[,'"\]]|[^\S\n]*$)"""
        if stray := re.search(outside, _without(_LIST, text)):
            raise source.error_at(stray.start(1), "these tiles stand outside the brackets of a row")
        groups = [found.span(2) for found in _LIST.finditer(text)]
    else:
        line = re.compile(r"[^\n/]+" if split is letters else r".+")
        groups = [found.span() for found in line.finditer(text, begin)]
    filled = [span for span in groups if _WORD.search(text, *span)]
    spans = [row for span in filled for row in _rows_in(text, span, split, len(filled) == 1)]
    if row := _after_wider_gap(text, spans, r"\]"):
        raise _second_grid(source, spans[row])
    empty = f"a cell is empty; write {' or '.join(free)} for a free square"
    if re.search(r"[\[(]", text) and (blank := _BLANK_STRING.search(text)):
        raise source.error_at(blank.start(), empty)
    lines = groups if spans == filled else spans
    if gap := find_gap([text[at:end] for at, end in lines], split, free):
        raise source.error_at(lines[gap[0]][0] + gap[1], empty)
    return Rows(source, spans, [split(text[at:end]) for at, end in spans])


def _rows_in(text: str, span: Span, split: Splitter[Row], alone: bool) -> list[Span]:
    """A list or a line is one row, unless its items are whole rows, as in "SF", "HG"."""
    quoted = re.compile(_QUOTED).search(text, *span)
    if not (alone or quoted):
        return [span]
    items = [item.span(item.lastindex or 0) for item in _ITEM.finditer(text, *span)]
    # As in Gymnasium, the flat list ["S", "G"] is a column.
    flat = quoted and alone and split is letters and text.count("[") == 1
    return items if flat or all(len(split(text[at:end])) > 1 for at, end in items) else [span]


def _after_wider_gap(text: str, spans: list[Span], mark: str) -> int | None:
    """The first row with more such marks before it than lie between rows 1 and 2."""
    gaps = [len(re.findall(mark, text[above[1] : below[0]])) for above, below in pairwise(spans)]
    return next((row for row, gap in enumerate(gaps, 1) if gap > gaps[0]), None)


def _second_grid(source: Source, span: Span) -> InputError:
    return source.error_at(span[0], "a second grid begins here; keep only the map in this file")


def _without(pattern: re.Pattern[str], text: str) -> str:
    """Turn each match that has the group `blank` into spaces, so that all else keeps its place."""
    return pattern.sub(lambda found: " " * len(found[0]) if found["blank"] else found[0], text)
