"""The shape of a family of symbols, such as a Sudoku's S[r,c,d], and its grid or table."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from math import prod

from logicagent.kb import Formula, Sentence, Symbol
from logicagent.kb.families import counts, in_order, indices, natural
from logicagent.render.blocks import Block, Columns, Figure, text_lines
from logicagent.render.grid import EAST, NORTH, SOUTH, WEST, Cell, Picture, Window
from logicagent.render.grid.text import WIDTH, draw
from logicagent.worlds.grid import Square

Place = tuple[Hashable, ...]  # the indices that say where a symbol is drawn
Values = Mapping[Symbol, bool]  # any other symbol is open
_OPEN, _FALSE, GIVEN = "?", ".", "*"
_SIDES = {EAST: (1, 0), NORTH: (0, 1), WEST: (-1, 0), SOUTH: (0, -1)}
_WIDEST = 100  # columns of a grid, enough for 30 queens; it is of more use whole than as a list


class Family:
    """The symbols of one stem. Where one of their indices is a value, as a Sudoku's digit is,
    the others give the place at which it is written. The `samples` show which index that is."""

    def __init__(
        self, members: list[Symbol], samples: Sequence[Values], sentences: Iterable[Sentence]
    ) -> None:
        self.members, self.samples, self.sentences = members, samples, sentences
        self.name = members[0].stem.name
        self.axes = [sorted(set(axis), key=natural) for axis in zip(*map(indices, members))]
        self.value_axis = self._value_axis()
        self.places = [axis for i, axis in enumerate(self.axes) if i != self.value_axis]
        self.at: dict[Place, list[Symbol]] = {}
        for symbol in members:
            self.at.setdefault(_place(symbol, self.value_axis), []).append(symbol)

    def _value_axis(self) -> int | None:
        """A word is more likely a value than a number is, and a later index than an earlier."""
        likely = sorted(range(len(self.axes)), key=lambda i: (_numeric(self.axes[i]), -i))
        if len(self.axes) == 2:
            return None if _numeric(self.axes[likely[0]]) else likely[0]
        return next(filter(self.single_valued, likely), None)

    def single_valued(self, axis: int | None) -> bool:
        """Whether no place would ever hold two values, if that index were the value."""
        trues = (list(filter(values.get, self.members)) for values in self.samples)
        return all(len({_place(symbol, axis) for symbol in true}) == len(true) for true in trues)

    @property
    def drawable(self) -> bool:
        """Whether it has a shape, fills at least half of it, and has something to show there."""
        shape = len(self.places) < 3 and min(map(len, self.axes)) > 1
        full = 2 * len(self.at) >= prod(map(len, self.places))
        return shape and full and any(map(self.readable, self.samples))

    def readable(self, values: Values) -> set[Symbol]:
        """Those whose values can be read from a drawing."""
        readable: set[Symbol] = set()
        for symbols in self.at.values():
            settled = all(symbol in values for symbol in symbols)
            readable.update(symbols if settled else filter(values.get, symbols))
        return readable

    def written(self, place: Place, values: Values, given: Collection[Symbol] = ()) -> list[str]:
        """The values that are true at a place, or a mark for a symbol that is."""
        axis, true = self.value_axis, filter(values.get, self.at.get(place, ()))
        texts = ((s, self.name[0] if axis is None else indices(s)[axis]) for s in true)
        return [f"{text}{GIVEN if symbol in given else ''}" for symbol, text in texts]

    def blank(self, place: Place, values: Values) -> str:
        if place not in self.at:
            return " "
        return _FALSE if all(symbol in values for symbol in self.at[place]) else _OPEN

    def cell(self, place: Place, values: Values, given: Collection[Symbol] = ()) -> str:
        return "".join(self.written(place, values, given)) or self.blank(place, values)

    def pattern(self, place: Sequence[Hashable], entry: str) -> str:
        """Such as S[row,column,entry]."""
        names = list(map(str, place))
        if self.value_axis is not None:
            names.insert(self.value_axis, entry)
        return f"{self.name}[{','.join(names)}]"

    @cached_property
    def squares(self) -> dict[Place, Square]:
        """The first index runs down and the second across, as in a matrix."""
        down, across = self.places
        return {(r, c): (x, -y) for y, r in enumerate(down) for x, c in enumerate(across)}

    @cached_property
    def walls(self) -> dict[Square, int]:
        """Round each rectangle that a count ranges over, such as a Sudoku's boxes. Or else round
        the regions into which the other sentences divide the grid, such as a KenKen's cages."""
        where = {s: self.squares[place] for place, symbols in self.at.items() for s in symbols}

        def spans(formulas: Iterable[Formula]) -> set[frozenset[Square]]:
            return {frozenset(where[s] for s in f.symbols() if s in where) for f in formulas}

        ranges = spans(counts(self.sentences))
        cages = list(filter(_is_region, spans(told.formula for told in self.sentences) - ranges))
        covered = len(set().union(*cages))
        divided = len(cages) > 1 and len(self.at) / 2 < covered == sum(map(len, cages))
        boxes = list(filter(_is_rectangle, ranges))
        if divided and not boxes:
            boxes = [*cages, frozenset(where.values())]
        walls: dict[Square, int] = defaultdict(int)
        for box in boxes:
            for x, y in box:
                walls[x, y] |= sum(s for s, (i, j) in _SIDES.items() if (x + i, y + j) not in box)
        return dict(walls)


def _place(symbol: Symbol, value_axis: int | None) -> Place:
    return tuple(index for i, index in enumerate(indices(symbol)) if i != value_axis)


def _numeric(axis: Sequence[Hashable]) -> bool:
    return all(isinstance(index, int) for index in axis)


def _is_rectangle(box: Collection[Square]) -> bool:
    xs, ys = {x for x, _ in box}, {y for _, y in box}
    return len(xs) > 1 and len(ys) > 1 and len(box) == len(xs) * len(ys)


def _is_region(box: Collection[Square]) -> bool:
    """Whether each of its squares touches another."""
    return bool(box) and all(any((x + i, y + j) in box for i, j in _SIDES.values()) for x, y in box)


def shapes_of(
    symbols: Sequence[Symbol], samples: Sequence[Values], sentences: Iterable[Sentence]
) -> list[list[Family]]:
    """The families of each drawing. Those whose values stand at the same places share a table.
    Members stay in the order given, so that values of one kind, such as colours, fall in a row."""
    members: dict[tuple[Symbol, int], list[Symbol]] = {
        (symbol.stem, len(indices(symbol))): [] for symbol in in_order(symbols)
    }
    for symbol in symbols:
        members[symbol.stem, len(indices(symbol))].append(symbol)
    families = [Family(some, samples, sentences) for (_, n), some in members.items() if n in (2, 3)]
    grids, tables = [], defaultdict(list)
    for family in filter(lambda family: family.drawable, families):
        if len(family.places) == 1:
            tables[tuple(family.places[0])].append(family)
        else:
            grids.append([family])
    return [shape for shape in (*grids, *tables.values()) if fits(drawing_of(shape, samples[0]))]


def fits(block: Block) -> bool:
    return max(map(len, text_lines([block]))) <= (_WIDEST if isinstance(block, Figure) else WIDTH)


def drawing_of(
    shape: Sequence[Family], values: Values, given: Collection[Symbol] = ()
) -> Figure | Columns:
    """A grid for a family with two indices of place. Those with one share a table."""
    family, across = shape[0], shape[0].places[-1]
    rows = [[" ", *map(str, across)]]
    if len(family.places) == 1:  # for each family, as many rows as a place has true values
        for family in shape:
            stacks = [family.written((column,), values, given) for column in across]
            blanks = [family.blank((column,), values) for column in across]
            for n in range(max(1, *map(len, stacks))):
                entries = (its[n] if n < len(its) else blank for its, blank in zip(stacks, blanks))
                rows.append([" " if n else family.name, *entries])
    elif all(map(_numeric, family.axes)):
        return _grid(family, values, given)
    else:
        for row in family.places[0]:
            rows.append([str(row), *(family.cell((row, c), values, given) for c in across)])
    return Columns(rows, rules=[1])


def _grid(family: Family, values: Values, given: Collection[Symbol]) -> Figure:
    down, across = family.places
    texts = {at: family.cell(place, values, given) for place, at in family.squares.items()}
    cells = {at: Cell(text, "thing" if GIVEN in text else "plain") for at, text in texts.items()}
    window = Window.of((len(across), len(down)), (0, 1 - len(down)))
    x_labels = {x: str(column) for x, column in enumerate(across)}
    y_labels = {-y: str(row) for y, row in enumerate(down)}
    picture = Picture(window, cells, "", family.walls, x_labels=x_labels, y_labels=y_labels)
    room = max(3 if picture.walls else 1, *map(len, x_labels.values()))
    lines = [line for line in draw(picture, room) if line.strip(" │")]  # no gap between rows
    return Figure(lines, [picture])


def caption(shape: Sequence[Family]) -> str:
    first = shape[0]
    cells = {family.cell(at, v) for family in shape for v in family.samples for at in family.at}
    legend = {_FALSE: "false", _OPEN: "open"}
    marks = [f"{mark} is {meaning}" for mark, meaning in legend.items() if mark in cells]
    if first.value_axis is None:
        marks.insert(0, f"{first.name[0]} is true")
    patterns = first.pattern(["row", "column"][-len(first.places) :], "entry")
    patterns += " and each other row alike" if len(shape) > 1 else ""
    return f"{patterns}, where {', '.join(marks)}:" if marks else f"{patterns}:"
