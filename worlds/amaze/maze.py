"""A built maze: walls, the solution and the signs along it, and what an agent sees of one cell.

Cell (x, y) has x growing east and y growing north. A side is 0, 1, 2 or 3, for E, N, W and S.
A cell's walls are four bits, one for each side. A junction is a cell with at most one wall.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from logicagent.worlds.amaze.names import Name
from logicagent.worlds.grid import STEPS, Square

Kind = Literal["clue", "lure", "trap"]
Reading = tuple[float, ...]  # the discrete input

EAST, NORTH, WEST, SOUTH = range(4)
SIDES = "ENWS"
ARROWS = "→↑←↓"
OPPOSITE = (WEST, SOUTH, EAST, NORTH)
ALL_WALLS = 0b1111
OPEN_SIDES = [tuple(side for side in range(4) if not walls >> side & 1) for walls in range(16)]
WALL, ORIGIN, OPEN = 1.0, 0.5, 0.0  # in a reading
LEGEND = {"S": "start", "G": "goal", "·": "solution", "C": "clue", "L": "lure", "T": "trap"}


def side_towards(cell: Square, neighbour: Square) -> int:
    return STEPS.index((neighbour[0] - cell[0], neighbour[1] - cell[1]))


class Signpost(NamedTuple):
    """A sign in its place. No agent sees its kind."""

    kind: Kind
    shape: str
    value: float
    side: int  # where it points


@dataclass(frozen=True, eq=False, repr=False)
class Maze:
    """Make one with `generate`."""

    name: Name
    width: int
    height: int
    walls: dict[Square, int]
    solution: list[Square]  # from the start to the goal, both included
    signs: dict[Square, Signpost]

    def __repr__(self) -> str:
        return f"generate('{self.name}')"

    @property
    def start(self) -> Square:
        return self.solution[0]

    @property
    def goal(self) -> Square:
        return self.solution[-1]

    @cached_property
    def route(self) -> list[int]:
        """The side by which the solution leaves each of its cells but the goal."""
        return list(map(side_towards, self.solution, self.solution[1:]))

    @cached_property
    def intersections(self) -> list[int]:
        """Where the solution passes through a junction, as indices into it."""
        inner = enumerate(self.solution[1:-1], 1)
        return [index for index, cell in inner if self.walls[cell].bit_count() <= 1]

    @cached_property
    def readings(self) -> list[Reading]:
        """What an agent sees as it walks the solution."""
        origins = [None, *(OPPOSITE[side] for side in self.route)]
        return [
            reading(self.walls[cell], origin, self.signs.get(cell))
            for cell, origin in zip(self.solution, origins)
        ]

    def letters(self) -> dict[Square, str]:
        """What to write on a map. A sign also gets its arrow."""
        marks = dict.fromkeys(self.solution, "·") | {self.start: "S", self.goal: "G"}
        for cell, sign in self.signs.items():
            marks[cell] = ("S" if cell == self.start else sign.kind[0].upper()) + ARROWS[sign.side]
        return marks

    @property
    def maze_class(self) -> str:
        if not self.intersections:
            return "trivial"
        if any(self.solution[index] not in self.signs for index in self.intersections):
            return "invalid"
        kinds = {sign.kind for sign in self.signs.values()}
        if "lure" in kinds:
            return "complex" if "trap" in kinds else "lures"
        return "traps" if "trap" in kinds else "simple"


@lru_cache(maxsize=4096)
def reading(walls: int, origin: int | None, sign: Signpost | None) -> Reading:
    """Eight numbers. The first four, for E, N, W and S, are WALL, OPEN or ORIGIN, which is the side
    that leads to the cell last left. The other four hold a sign's value where it points."""
    numbers = [WALL if walls >> side & 1 else OPEN for side in range(4)] + [0.0] * 4
    if origin is not None:
        numbers[origin] = ORIGIN
    if sign:
        numbers[4 + sign.side] = sign.value
    return tuple(numbers)


def sign_in(numbers: Reading) -> tuple[float, int]:
    """The value of the sign that is read, and where it points. With no sign: 0, east."""
    value = max(numbers[4:])
    return value, numbers.index(value, 4) - 4
