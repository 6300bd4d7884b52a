"""All that follows from some sentences: each family as a grid or a table, or else as a list."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from math import prod

from logicagent.kb import Formula, KnowledgeBase, Symbol
from logicagent.kb.families import counts, in_order, indices, natural, worth_saying
from logicagent.kb.syntax.formula import Count, as_literal
from logicagent.render.blocks import Block, Columns, Figure, indented, listed
from logicagent.render.grid import EAST, NORTH, SOUTH, WEST, Cell, Picture, Window
from logicagent.render.grid.text import WIDTH, draw
from logicagent.wording import counted
from logicagent.worlds.grid import Square

Place = tuple[Hashable, ...]  # the indices that say where a symbol is drawn
Rows = list[list[str]]
_OPEN, _FALSE = "?", "."
_WIDEST = 100  # columns of a grid, enough for 30 queens; it is of more use whole than as a list


class Family:
    """The symbols of one stem. Where one of their indices is a value, as a Sudoku's digit is,
    the others give the place at which it is written."""

    def __init__(self, members: Sequence[Symbol], values: dict[Symbol, bool]) -> None:
        self.name, self.members, self.values = members[0].stem.name, members, values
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
        true = list(filter(self.values.get, self.members))
        return next((i for i in likely if len({_place(s, i) for s in true}) == len(true)), None)

    @property
    def drawable(self) -> bool:
        """Whether it has a shape, fills at least half of it, and has something to show there."""
        shape = len(self.axes) in (2, 3) and len(self.places) < 3 and min(map(len, self.axes)) > 1
        return shape and 2 * len(self.at) >= prod(map(len, self.places)) and bool(self.drawn())

    def drawn(self) -> set[Symbol]:
        """Those whose values can be read from a drawing."""
        readable: set[Symbol] = set()
        for symbols in self.at.values():
            settled = all(symbol in self.values for symbol in symbols)
            readable.update(symbols if settled else filter(self.values.get, symbols))
        return readable

    def written(self, place: Place) -> list[str]:
        """The values that are true at a place, or a mark for a symbol that is."""
        true = filter(self.values.get, self.at.get(place, ()))
        if self.value_axis is None:
            return [self.name[0] for _ in true]
        return [str(indices(symbol)[self.value_axis]) for symbol in true]

    def blank(self, place: Place) -> str:
        if place not in self.at:
            return " "
        return _FALSE if all(symbol in self.values for symbol in self.at[place]) else _OPEN

    def cell(self, *place: Hashable) -> str:
        return "".join(self.written(place)) or self.blank(place)

    def pattern(self) -> str:
        """Such as S[row,column,entry]."""
        names = ["row", "column"][-len(self.places) :]
        if self.value_axis is not None:
            names.insert(self.value_axis, "entry")
        return f"{self.name}[{','.join(names)}]"


def _place(symbol: Symbol, value_axis: int | None) -> Place:
    return tuple(index for i, index in enumerate(indices(symbol)) if i != value_axis)


def _numeric(axis: Sequence[Hashable]) -> bool:
    return all(isinstance(index, int) for index in axis)


def describe(kb: KnowledgeBase, entailed: Sequence[Formula]) -> Iterator[Block]:
    values = dict(filter(None, map(as_literal, entailed)))
    total, true = len(kb.symbols), sum(values.values())
    if not entailed:
        yield f"No literal is entailed: each of {counted(total, 'symbol')} can be true or false."
        return
    tally = f"{true:,} true, {len(values) - true:,} false and {total - len(values):,} open"
    yield f"Of {counted(total, 'symbol')}, the sentences make {tally}."
    drawn: set[Symbol] = set()
    for families, blocks in _drawings(kb, values):
        drawn = drawn.union(*(family.drawn() for family in families))
        yield from blocks
    unsaid = [literal for literal in entailed if literal.symbols()[0] not in drawn]
    said = set(worth_saying(entailed, kb))
    if rest := [literal for literal in unsaid if literal in said]:
        yield "Also entailed:" if drawn else "Entailed:"
        yield indented(listed(family) for _, family in groupby(rest, _family_name))
    if len(rest) < len(unsaid):
        yield f"Left out: {counted(len(unsaid) - len(rest), 'negation')}, implied by counts."


def _family_name(literal: Formula) -> str:
    symbol = literal.symbols()[0]
    return symbol.stem.name if indices(symbol) else ""


def _drawings(
    kb: KnowledgeBase, values: dict[Symbol, bool]
) -> Iterator[tuple[list[Family], list[Block]]]:
    """Families whose values stand at the same places share a table. Members stay in the order
    of the sentences, so that values of one kind, such as colours, fall in one row."""
    members: dict[tuple[Symbol, int], list[Symbol]] = {
        (symbol.stem, len(indices(symbol))): [] for symbol in in_order(kb.symbols)
    }
    for symbol in kb.symbols:
        members[symbol.stem, len(indices(symbol))].append(symbol)
    tables = defaultdict(list)
    for family in (Family(symbols, values) for (_, n), symbols in members.items() if n in (2, 3)):
        if family.drawable and len(family.places) == 1:
            tables[tuple(family.places[0])].append(family)
        elif family.drawable and (grid := _grid(family, counts(kb))):
            yield [family], [_caption([family]), grid]
    for families in tables.values():
        if table := _fitted(_table(families)):
            yield families, [_caption(families), table]


def _caption(families: Sequence[Family]) -> str:
    blanks = {family.blank(at) for family in families for at in family.at if not family.written(at)}
    legend = {_FALSE: "false", _OPEN: "open"}
    marks = [f"{mark} is {meaning}" for mark, meaning in legend.items() if mark in blanks]
    if families[0].value_axis is None:
        marks.insert(0, f"{families[0].name[0]} is true")
    patterns = families[0].pattern() + (" and so on" if len(families) > 1 else "")
    return f"{patterns}, where {', '.join(marks)}:" if marks else f"{patterns}:"


def _table(families: Sequence[Family]) -> Rows:
    """A column for each place, and for each family as many rows as a place has true values."""
    columns = families[0].places[0]
    rows = [[" ", *map(str, columns)]]
    for family in families:
        stacks = [(family.written((column,)), family.blank((column,))) for column in columns]
        for depth in range(max(1, *(len(true) for true, _ in stacks))):
            entries = [true[depth] if depth < len(true) else blank for true, blank in stacks]
            rows.append([" " if depth else family.name, *entries])
    return rows


def _fitted(rows: Rows) -> Columns | None:
    """A table with its headings ruled off, if it fits on a line."""
    width = sum(1 + max(map(len, column)) for column in zip(*rows))
    return Columns(rows, rules=[1]) if width + 3 <= WIDTH else None


def _grid(family: Family, rules: Sequence[Count]) -> Figure | Columns | None:
    """The first index runs down and the second across, as in a matrix."""
    down, across = family.places
    if not all(map(_numeric, family.axes)):
        rows = [[str(row), *(family.cell(row, column) for column in across)] for row in down]
        return _fitted([[" ", *map(str, across)], *rows])
    square = {(r, c): (x, -y) for y, r in enumerate(down) for x, c in enumerate(across)}
    cells = {at: Cell(family.cell(*place)) for place, at in square.items()}
    where = {symbol: square[r, c] for (r, c), symbols in family.at.items() for symbol in symbols}
    window = Window.of((len(across), len(down)), (0, 1 - len(down)))
    x_labels = {x: str(column) for x, column in enumerate(across)}
    y_labels = {-y: str(row) for y, row in enumerate(down)}
    picture = Picture(window, cells, "", _boxes(where, rules), x_labels=x_labels, y_labels=y_labels)
    room = max(3 if picture.walls else 1, *map(len, x_labels.values()))
    lines = [line for line in draw(picture, room) if line.strip(" │")]  # no gap between rows
    fits = max(map(len, lines)) <= _WIDEST
    return Figure(lines, [picture]) if fits else None


def _boxes(where: dict[Symbol, Square], rules: Sequence[Count]) -> dict[Square, int]:
    """Walls round each rectangle that a count ranges over, such as a Sudoku's boxes."""
    walls: dict[Square, int] = defaultdict(int)
    for count in rules:
        box = {where[arg] for arg in count.args if isinstance(arg, Symbol) and arg in where}
        xs, ys = {x for x, _ in box}, {y for _, y in box}
        if len(xs) > 1 and len(ys) > 1 and len(box) == len(xs) * len(ys):
            for x, y in box:
                beyond = {EAST: (x + 1, y), NORTH: (x, y + 1), WEST: (x - 1, y), SOUTH: (x, y - 1)}
                walls[x, y] |= sum(side for side, other in beyond.items() if other not in box)
    return dict(walls)
