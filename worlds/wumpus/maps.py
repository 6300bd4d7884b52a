"""Read a cave's file, in the format that its first line after any title shows.

>>> print(read_cave(Source("size 2\\nwumpus 1 2\\ngold 2 2\\npit 2 2")))
W  PG
A  .
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from string import digits
from warnings import warn

from logicagent import limits
from logicagent.errors import InputError, InputWarning
from logicagent.source import Line, Source
from logicagent.wording import counted, listing
from logicagent.worlds.grid import Square, beside, dimensions, name
from logicagent.worlds.rows import find_gap, words
from logicagent.worlds.wumpus.cave import Cave

_THINGS = {"A": "start", "P": "pit", "W": "wumpus", "G": "gold"}
_MOST_WARNINGS = 20
# Three letters in a row, of which one could be in no cell.
_WORD = re.compile(r"(?=[^\W\d_]{3})[APWGBS]{0,2}[^\W\d_APWGBS]", re.IGNORECASE)
_EMPTY_CELL = re.compile(r"(?:^|[\s,;|])\.(?:$|[\s,;|.])|-\.|\.-")
_ROW_OF_WORDS = re.compile(r"\W*(?:(?:pit|gold|wumpus|agent|start|empty)\b\W*){2,}", re.IGNORECASE)
_LAYOUTS = (
    "a cave is written as rows like 'A . P .' (native), "
    "as 'size 4' and then lines like 'pit 3 1' (WSU), "
    "as '4 4' and then lines of numbers alone (UC Irvine), "
    "or as '4' and then rows like 'A.-.P.-' (HCMUS)"
)
_COMMENT = re.compile(r"(?:#|//).*")
_WALLED = re.compile(r"#+\s*(?:[.APWG]|\s#)[.#APWG\s]*")  # a row with walls, not a comment


def read_cave(source: Source) -> Cave:
    """A native, WSU, UC Irvine or HCMUS map. What has to be left out gives an `InputWarning`."""
    lines = (line for line in map(_uncommented, source.lines()) if line.text.strip(" \t,;"))
    top = next((line for line in lines if _is_wsu(line) or not _is_caption(line)), None)
    if top is None:
        raise source.error(f"there is no map in it; {_LAYOUTS}")
    # The second line tells a format from one that only resembles it, as `3 3` and then `A 0 0`.
    opening = [top, *islice(lines, 1)]
    first, second = top.text.strip()[:200], opening[-1].text.strip()
    every_line = chain(opening, lines)
    if _is_wsu(top):
        return _read_wsu(every_line).cave()
    if re.fullmatch(r"-?\d+[\s,;]+-?\d+[\s,;]*", first):
        if re.search(r"\d", second) and not second[0].isalpha():
            return _read_uci(every_line).cave()
    elif re.fullmatch(r"-?\d+[\s,;]*", first):
        if len(opening) == 1 or "." in second or not re.search(r"[\d\s]", second):
            return _read_hcmus(every_line).cave()
    elif "." in top.text or not re.search(r"\d", top.text.strip().lstrip(digits)):
        return _read_native(every_line, source).cave()
    raise top.error(f"this is no layout that can be read; {_LAYOUTS}")


def _is_wsu(line: Line) -> bool:
    keyword = r"(?i)(size|wumpus|gold|pit)[\W\dx]*\d[\W\dx]*"
    return bool(re.fullmatch(keyword, line.text.strip()[:200]))


def _uncommented(line: Line) -> Line:
    comment = _COMMENT.search(line.text)
    if comment and not _WALLED.fullmatch(comment[0][:200]):
        return Line(line.text[: comment.start()], line.number, line.file)
    return line


def _is_caption(line: Line) -> bool:
    """Whether a line is a title, a legend or a comment, and cannot be a mistyped row."""
    if _ROW_OF_WORDS.fullmatch(line.text[:2000]):
        return False
    return bool(_WORD.search(line.text)) and not _EMPTY_CELL.search(line.text)


def _check_size(width: int, height: int, line: Line) -> None:
    try:
        dimensions((width, height))
    except InputError as error:
        raise type(error)(error.cause, line.file, line.number) from None


class Sketch:
    """A cave, as far as it has been read."""

    def __init__(self, width: int, height: int, line: Line) -> None:
        _check_size(width, height, line)
        self.width, self.height = width, height
        # Where each thing is in the cave, and the line and column that put it there.
        self.places: dict[str, dict[Square, tuple[Line, int]]] = {key: {} for key in _THINGS}
        self._warnings: list[tuple[Line, str]] = []
        self._unsaid = 0  # warnings past the most that are shown

    def contains(self, square: Square) -> bool:
        return 0 < square[0] <= self.width and 0 < square[1] <= self.height

    def place(self, letter: str, square: Square, line: Line, column: int) -> None:
        placed = self.places[letter]
        if letter == "A" and placed:
            first, (other, _) = next(iter(placed.items()))
            cause = f"a second start; line {other.number} has one on {name(first)}"
            raise line.error(cause, column)
        if square in placed:
            self.warn_later(line, f"{name(square)} has a {_THINGS[letter]} twice, counted as one")
        placed.setdefault(square, (line, column))

    def warn_later(self, line: Line, cause: str) -> None:
        """Keep a warning until the rest of the file has proved readable."""
        if len(self._warnings) < _MOST_WARNINGS:
            self._warnings.append((line, cause))
        else:
            self._unsaid += 1

    def cave(self) -> Cave:
        start = next(iter(self.places["A"]), (1, 1))
        for letter in "PW":
            if start in self.places[letter]:
                line, column = self.places[letter][start]
                raise line.error(f"a {_THINGS[letter]} is on the start, {name(start)}", column)
        for count, (line, cause) in enumerate(self._warnings, 1):
            if count == _MOST_WARNINGS and self._unsaid:
                cause += f" ({self._unsaid} more warnings are not shown)"
            warn(str(line.error(cause)), InputWarning, stacklevel=3)
        pits, wumpuses, golds = (frozenset(self.places[letter]) for letter in "PWG")
        return Cave(self.width, self.height, pits, wumpuses, golds, start)


# The native map: cells apart by white space, top row first. What `show` prints is read too.

_CELL = re.compile(r"[^\s,;|]+")
_CLOSE_CELL = re.compile(r"\S")  # in a row typed with no spaces, such as ..P.
_CLOSE_ROW = re.compile(r"\s*(?=\S*\.)[^\s,;|-]{2,}\s*")
_ROW_NUMBER = re.compile(r"\s*([0-9]{1,9})[\s,;|]+(?=[^\d\s,;|])")
_COLUMN_NUMBERS = re.compile(r"[\s,;|]*1(?:[\s,;|][\d\s,;|]*)?")
_EMPTY = (".", "-")


def _read_native(lines: Iterator[Line], source: Source) -> Sketch:
    rows, cell, width = _rows(lines)
    _check_gaps(rows, source)
    sketch = Sketch(width, len(rows), rows[0])
    numbered = _ROW_NUMBER.match(rows[0].text)
    for y, line in zip(range(len(rows), 0, -1), rows):
        number = _ROW_NUMBER.match(line.text)
        if (numbered or number) and not (number and int(number[1]) == y):
            raise line.error(f"this is row {y}: rows are numbered from 1 at the bottom", 1)
        cells = _cells(line, cell, width + 1)
        for x, found in enumerate(cells, 1):
            if found[0] not in _EMPTY:
                _read_cell(sketch, (x, y), line, found)
        if len(cells) != width:
            column = cells[-1].start() + 1 if cells[width:] else len(line.text.rstrip()) + 1
            count = "more" if cells[width:] else f"only {len(cells)}"
            cause = f"the top row has {counted(width, 'cell')}, and this row has {count}"
            raise line.error(cause, column)
    return sketch


def _rows(lines: Iterator[Line]) -> tuple[list[Line], re.Pattern[str], int]:
    """The rows down to the column numbers or a caption, what a cell looks like, and the width."""
    rows = [next(lines)]
    cell = _CLOSE_CELL if _CLOSE_ROW.fullmatch(rows[0].text) else _CELL
    width = len(_cells(rows[0], cell, limits.GRID_SQUARES + 1))
    for line in lines:
        if _COLUMN_NUMBERS.fullmatch(line.text) or _is_caption(line):
            _expect_no_row(line, lines, numbered=not _is_caption(line))
            break
        rows.append(line)
        _check_size(width, len(rows), line)
    if width == 1 and any(_CLOSE_ROW.fullmatch(row.text) for row in rows):
        cell, width = _CLOSE_CELL, len(rows[0].text.strip())
    return rows, cell, width


def _check_gaps(rows: list[Line], source: Source) -> None:
    """A spreadsheet's empty rows count here, since no size is given that would show their loss."""
    texts = ["" if text.strip(" \t,;") else text for text in source.text.split("\n")]
    for row in rows:
        texts[row.number - 1] = row.text
    if gap := find_gap(texts, words, "".join(_EMPTY)):
        line = Line(texts[gap[0]], gap[0] + 1, source.name)
        raise line.error("a cell is blank; write . for an empty one", gap[1] + 1)


def _expect_no_row(last: Line, lines: Iterator[Line], numbered: bool) -> None:
    """Only a legend may follow the map or, under column numbers, the lists that `show` prints."""
    for line in lines:
        if not (_is_caption(line) or (numbered and line.text.lstrip().startswith(("[", "…")))):
            raise line.error(f"the map ended at line {last.number}, which is not a row", 1)


def _cells(line: Line, cell: re.Pattern[str], most: int) -> list[re.Match[str]]:
    number = _ROW_NUMBER.match(line.text)
    return list(islice(cell.finditer(line.text, number.end() if number else 0), most))


def _read_cell(sketch: Sketch, square: Square, line: Line, cell: re.Match[str]) -> None:
    for column, letter in enumerate(cell[0], cell.start() + 1):
        if letter in _EMPTY:
            raise line.error(
                f"{letter} is an empty cell, so put spaces around it "
                "(a map with dots between its cells starts with its size)",
                column,
            )
        if letter.upper() not in _THINGS:
            cause = f"unknown letter {letter!r}; a cell is . or some of A, P, W and G"
            raise line.error(cause, column)
        sketch.place(letter.upper(), square, line, column)


# WSU's AI course and UC Irvine's CS171 list coordinates.

_FIELD = re.compile(r"[^\s,;:=()\[\]]+")
_LETTERS = {"wumpus": "W", "gold": "G", "pit": "P"}


def _read_wsu(lines: Iterator[Line]) -> Sketch:
    """`size N`, then `wumpus X Y`, `gold X Y` and `pit X Y`, counted from 1."""
    first = next(lines)
    word = _word(first)
    if word[0].lower() != "size":
        raise first.error("a WSU world starts with its size, like: size 4", word.start() + 1)
    (size,), _ = _numbers(first, "N", "the size", word.end())
    sketch = Sketch(size, size, first)
    for line in lines:
        word = _word(line)
        letter = _LETTERS.get(word[0].lower())
        if letter is None:
            cause = f"expected wumpus, gold or pit, not {word[0][:20]!r}"
            raise line.error(cause, word.start() + 1)
        (x, y), column = _numbers(line, "X Y", f"the {_THINGS[letter]}", word.end())
        if not sketch.contains((x, y)):
            raise line.error(f"[{x},{y}] is off the board, which runs from 1 to {size}", column)
        if (x, y) == (1, 1):
            raise line.error(f"a {_THINGS[letter]} is on the start, [1,1]", column)
        sketch.place(letter, (x, y), line, column)
    for letter in "WG":
        if not sketch.places[letter]:
            sketch.warn_later(first, f"no {_THINGS[letter]} line follows, so the cave has none")
    return sketch


def _read_uci(lines: Iterator[Line]) -> Sketch:
    """`COLUMNS ROWS`, the wumpus, the gold, the number of pits and each pit, counted from 0."""
    line = next(lines)
    (width, height), _ = _numbers(line, "COLUMNS ROWS", "the size")
    sketch = Sketch(width, height, line)
    for letter in "WG":
        line = _after(line, lines, f"the {_THINGS[letter]}")
        _place_from_zero(sketch, letter, line)
    line = _after(line, lines, "the number of pits")
    (count,), column = _numbers(line, "N", "the number of pits")
    found = 0
    for found, pit in enumerate(lines, 1):
        if found > count:
            raise pit.error(f"one line too many: line {line.number} counts {count} pits", 1)
        _place_from_zero(sketch, "P", pit)
    if found != count:
        raise line.error(f"this counts {count} pits, and the file lists {found}", column)
    return sketch


def _place_from_zero(sketch: Sketch, letter: str, line: Line) -> None:
    """As the course's simulator does: column first, and what is off the board is dropped."""
    (c, r), column = _numbers(line, "COLUMN ROW", f"the {_THINGS[letter]}")
    square = c + 1, r + 1
    if sketch.contains(square):
        sketch.place(letter, square, line, column)
        return
    sketch.warn_later(
        line,
        f"the {_THINGS[letter]} at {c} {r} is dropped: numbers start at 0, so that is "
        f"{name(square)}, off the {sketch.width}x{sketch.height} board",
    )


def _after(line: Line, lines: Iterator[Line], what: str) -> Line:
    following = next(lines, None)
    if following is None:
        raise line.error(f"the file ends here, and a UC Irvine world gives {what} next")
    return following


def _word(line: Line) -> re.Match[str]:
    word = _FIELD.search(line.text)
    if word is None:
        raise line.error("expected wumpus, gold or pit", 1)
    return word


def _numbers(line: Line, form: str, what: str, start: int = 0) -> tuple[list[int], int]:
    """The rest of the line, as one whole number for each word of `form`, and their column."""
    count = len(form.split())
    fields = list(islice(_FIELD.finditer(line.text, start), count + 1))
    for field in fields[:count]:
        if not re.fullmatch(r"[-+]?[0-9]{1,18}", field[0]):
            cause = f"expected a whole number for {what}, not {field[0][:20]!r}"
            raise line.error(cause, field.start() + 1)
    if len(fields) != count:
        column = fields[-1].start() + 1 if fields[count:] else len(line.text.rstrip()) + 1
        wanted = "one number" if count == 1 else f"two numbers, {form}"
        raise line.error(f"{what} takes {wanted}", column)
    return [int(field[0]) for field in fields], fields[0].start() + 1


# HCMUS's AI course: a size N, then N rows of N cells with dots between.

# P_G is tried before P, as it is neither a pit nor gold.
_ITEM = re.compile(r"[A-Za-z]_[A-Za-z]|[^\s,;/-]")
_UNSUPPORTED = {"P_G": "poison gas", "H_P": "a healing potion"}
_CAUSES = {"B": ("breezes", "P"), "S": ("stenches", "W")}
Others = dict[str, dict[Square, Line]]  # where each item that is no part of a cave stands


def _read_hcmus(lines: Iterator[Line]) -> Sketch:
    first = next(lines)
    size = int(re.findall(r"-?\d{1,19}", first.text)[0])
    sketch = Sketch(size, size, first)
    others: Others = defaultdict(dict)
    rows = 0
    for rows, line in enumerate(lines, 1):
        if rows > size:
            raise line.error(f"one row too many: line {first.number} gives the size {size}", 1)
        for x, (cell, column) in enumerate(_dotted_cells(line, size), 1):
            if cell != "-":
                _read_dotted_cell(sketch, others, (x, size + 1 - rows), line, cell, column)
    if rows < size:
        raise first.error(f"the size is {size}, and the number of rows is {rows}", 1)
    if others.keys() & _CAUSES:
        for letter in _CAUSES:
            _compare(sketch, letter, others.pop(letter, {}), first)
    for item, places in others.items():
        what = f"({_UNSUPPORTED[item]}) is not supported" if item in _UNSUPPORTED else "is unknown"
        cause = f"{item} {what}, and is left out at {_listed(sorted(places))}"
        sketch.warn_later(next(iter(places.values())), cause)
    return sketch


def _dotted_cells(line: Line, size: int) -> Iterator[tuple[str, int]]:
    """Each cell's text and column. Only the last may be blank."""
    cells = line.text.rstrip(" \t,;").split(".", size)
    if len(cells) < size or "".join(cells[size:]):
        count = line.text.count(".") + 1
        column = len(".".join(cells[:size])) + 1
        cause = f"the size is {size}, and this row has {counted(count, 'cell')} between dots"
        raise line.error(cause, column)
    column = 1
    for x, cell in enumerate(cells[:size], 1):
        if x < size and not cell.strip():
            raise line.error("a cell is blank; write - for an empty one", column)
        yield cell, column
        column += len(cell) + 1


def _read_dotted_cell(
    sketch: Sketch, others: Others, square: Square, line: Line, cell: str, column: int
) -> None:
    for found in _ITEM.finditer(cell):
        item = found[0].upper()
        if item in _THINGS:
            sketch.place(item, square, line, column + found.start())
        elif item[0].isalpha():
            others[item][square] = line
        else:
            cause = f"unknown character {item!r}; a cell holds -, or some of A, W, P and G"
            raise line.error(cause, column + found.start())


def _compare(sketch: Sketch, letter: str, written: dict[Square, Line], first: Line) -> None:
    """Warn if the written percepts are not those that the hazards give, where one can stand."""
    percepts, cause = _CAUSES[letter]
    felt = {square for hazard in sketch.places[cause] for square in beside(hazard)}
    faults = {"unexplained": written.keys() - felt, "missing": felt - written.keys()}
    for fault, squares in faults.items():
        squares = squares - sketch.places["P"].keys() - sketch.places["W"].keys()
        if wrong := sorted(filter(sketch.contains, squares)):
            sketch.warn_later(
                written.get(wrong[0], first),
                f"the written {percepts} disagree with the hazards, and are ignored: "
                f"{letter} is {fault} at {_listed(wrong)}",
            )


def _listed(squares: list[Square]) -> str:
    return listing(list(map(name, squares)), 8, " ")
