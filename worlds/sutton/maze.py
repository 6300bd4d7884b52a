"""A maze of free and blocked fields, generated or read, and what the animat feels on each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, dropwhile
from os import PathLike
from random import Random
from typing import NamedTuple
from warnings import warn

from logicagent import limits
from logicagent.errors import InputError, InputWarning
from logicagent.planning.goals import Successor
from logicagent.source import Source
from logicagent.wording import plural
from logicagent.worlds import Square, grid
from logicagent.worlds.grid import distances
from logicagent.worlds.options import check_range, map_source
from logicagent.worlds.rows import Rows, letters, read_rows

STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}
ACTIONS = tuple(STEPS)
Move = Successor[str, Square]
MAPS = {"sutton": ".......#G/..#....#./S.#....#./..#....../.....#.../........."}

_MEANINGS = "free", "blocked", "start", "goal"
_OURS, _HARVARD, _BERKELEY = ".#SG", " #AB", " %P."  # the tiles with those meanings
_WORD = re.compile(r"[^\W\d_]{3}")  # which shows that a line is a title


class Sensors(NamedTuple):
    """1 for each side that is blocked, and 1 if the last move reached the goal."""

    north: int
    south: int
    east: int
    west: int
    goal: int = 0

    def in_words(self) -> str:
        sides = [side.lower() for side, blocked in zip(ACTIONS, self) if blocked]
        walls = f"{plural(len(sides), 'wall')} {', '.join(sides)}" if sides else "no wall"
        return f"a payment; {walls}" if self.goal else walls


def moved(field: Square, step: Square) -> Square:
    return field[0] + step[0], field[1] + step[1]


class Walk(NamedTuple):
    """Dead reckoning. Places are counted from the start, wherever that is."""

    offset: Square = (0, 0)
    felt: Sensors = Sensors(0, 0, 0, 0)  # at that offset
    goal: Square | None = None  # once it has been reached

    def after(self, action: str | None, percept: Sensors) -> "Walk":
        still = action is None or self.felt[ACTIONS.index(action)]
        offset = self.offset if still else moved(self.offset, STEPS[str(action)])
        return Walk((0, 0), percept, offset) if percept.goal else Walk(offset, percept, self.goal)


def around(field: Square) -> list[Square]:
    """The four neighbours, in the order of the actions and of a percept."""
    x, y = field
    return [(x, y + 1), (x, y - 1), (x + 1, y), (x - 1, y)]


def moves(field: Square, is_open: Callable[[Square], bool]) -> Iterator[Move]:
    return (((action,), to) for action, to in zip(ACTIONS, around(field)) if is_open(to))


@dataclass(frozen=True)
class Layout:
    """A map with no start: all that the localizer is told."""

    free: frozenset[Square]
    goal: Square

    def percept(self, field: Square) -> Sensors:
        return Sensors(*[int(neighbour not in self.free) for neighbour in around(field)])

    @cached_property
    def starts(self) -> list[Square]:
        return sorted(self.free - {self.goal})

    @cached_property
    def to_goal(self) -> dict[Square, int]:
        return distances(self.goal, self.free.__contains__)


@dataclass(frozen=True)
class SuttonMaze:
    width: int
    height: int
    layout: Layout
    start: Square

    def __post_init__(self) -> None:
        if self.start not in self.layout.free or self.start == self.layout.goal:
            raise InputError(f"the start {grid.name(self.start)} is not a free field off the goal")

    def shortest_path(self) -> int | None:
        return self.layout.to_goal.get(self.start)

    def marks(self) -> dict[Square, str]:
        fields = grid.squares(self.width, self.height)
        blocked = {field: "#" for field in fields if field not in self.layout.free}
        return blocked | {self.start: "S", self.layout.goal: "G"}


def generate(width: int, height: int, obstacles: float, seed: int) -> SuttonMaze:
    """Scatter obstacles between a start in the west and a goal in the north-east corner.

    If they part the two, a staircase is cut through. Fields that are still walled in get blocked.
    """
    check_range("the share of obstacles", obstacles, 0, 1)
    if width * height < 2:
        raise InputError("a maze needs two fields at least, for the start and the goal")
    random = Random(seed)
    highest_start = height if width > 1 else height - 1  # it must not be on the goal
    start, goal = (1, random.randint(1, highest_start)), (width, height)
    free = {field for field in grid.squares(width, height) if random.random() >= obstacles}
    free |= {start, goal}
    if start not in distances(goal, free.__contains__):
        steps = [STEPS["East"]] * (width - 1) + [STEPS["North"]] * (height - start[1])
        free.update(accumulate(random.sample(steps, len(steps)), moved, initial=start))
    return SuttonMaze(
        width, height, Layout(frozenset(distances(goal, free.__contains__)), goal), start
    )


def load(map: str | PathLike[str] | SuttonMaze) -> SuttonMaze:
    return map if isinstance(map, SuttonMaze) else read_maze(map_source(map, MAPS))


def read_maze(source: Source | str) -> SuttonMaze:
    """Rows of `.` free, `#` blocked, `S` start and `G` goal, top first and in either letter case.

    The mazes of Harvard's CS50 AI and of Berkeley's Pacman are read too. In those a space is free.
    """
    source = Source(source) if isinstance(source, str) else source
    lines = source.text[: 3 * limits.GRID_SQUARES].split("\n")  # enough to tell whose it is
    drawn = "".join(line for line in lines if not _WORD.search(line)).upper()
    if "S" not in drawn and "%%%" in drawn:
        return _without_margin(_spaced_rows(source, _BERKELEY), source)
    if "S" not in drawn and "G" not in drawn and ("A" in drawn or "B" in drawn):
        return _without_margin(_spaced_rows(source, _HARVARD), source)
    capitals = Source(source.text.replace("s", "S").replace("g", "G"), source.name)
    return _maze(_checked(read_rows(capitals, letters, _OURS, ".", limits.GRID_SQUARES), _OURS))


def _checked(found: Rows[str], tiles: str) -> list[str]:
    """The rows in our own tiles."""
    found.check(dict(zip(tiles, _MEANINGS)))
    found.check_single(tiles[2], "start")
    found.check_single(tiles[3], "goal")
    return [row.translate(str.maketrans(tiles, _OURS)) for row in found.rows]


def _maze(rows: list[str]) -> SuttonMaze:
    width, height, tiles = len(rows[0]), len(rows), "".join(rows)
    places = (divmod(tiles.index(tile), width) for tile in "SG")
    start, goal = ((column + 1, height - row) for row, column in places)
    free = frozenset((x, y) for x, y in grid.squares(width, height) if rows[-y][x - 1] != "#")
    return SuttonMaze(width, height, Layout(free, goal), start)


def _spaced_rows(source: Source, tiles: str) -> list[str]:
    """The rows of a course's maze, in our tiles."""
    source = Source(source.text.upper(), source.name)
    written = (line for line in re.finditer(".+", source.text) if line[0].strip())
    lines = list(dropwhile(lambda line: _WORD.search(line[0]), written))
    width = 0
    if tiles == _HARVARD:  # it needs no outer wall, so spaces at its edges may be fields
        width = max(len(line[0].rstrip()) for line in lines)
        width = max(width, min(len(line[0]) for line in lines))
        begin, end, blank = lines[0].start(), lines[-1].end(), f"\n{' ' * width}\n"
        padded = f"\n{source.text}\n"
        while padded.endswith(blank, 0, begin + 1):
            begin -= width + 1
        while padded.startswith(blank, end + 1):
            end += width + 1
        if (empty := source.text.find("\n\n", begin, end)) >= 0:
            cause = "this line is empty; remove it, or fill it with spaces if it is a row"
            raise source.error_at(empty + 1, cause)
        lines = list(re.compile(".+").finditer(source.text, begin, end))
    squares = sum(max(width, len(line[0])) for line in lines)
    limits.require(squares, limits.GRID_SQUARES, "squares in the map")
    rows = [line[0].rstrip().ljust(width) for line in lines]  # editors trim spaces
    return _checked(Rows(source, [line.span() for line in lines], rows), tiles)


def _without_margin(rows: list[str], source: Source) -> SuttonMaze:
    """Spaces around the drawing are an accident of typing, unless the best route needs them."""
    drawn = [y for y, row in enumerate(rows) if row.strip(".")]
    left = min(len(row) - len(row.lstrip(".")) for row in rows)
    right = max(len(row.rstrip(".")) for row in rows)
    whole, cut = _maze(rows), _maze([row[left:right] for row in rows[drawn[0] : drawn[-1] + 1]])
    if whole == cut or whole.shortest_path() == cut.shortest_path():
        return cut
    cause = "the shortest path uses the spaces around the maze; if they are no fields, remove them"
    warn(str(source.error(cause)), InputWarning, stacklevel=3)
    return whole
