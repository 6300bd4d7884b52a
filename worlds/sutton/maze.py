"""A maze of free and blocked fields, and what the animat feels on each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.planning.goals import Successor
from logicagent.worlds import Square, grid
from logicagent.worlds.options import check_range

STEPS = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}
ACTIONS = tuple(STEPS)
Move = Successor[str, Square]
PERCEPT_KEY = "1 for a wall to the north, south, east, west; then 1 if it has just reached the goal"


class Percept(NamedTuple):
    """1 for each side that is blocked, and 1 if the last move reached the goal."""

    north: int
    south: int
    east: int
    west: int
    goal: int = 0


def moved(field: Square, step: Square) -> Square:
    return field[0] + step[0], field[1] + step[1]


class Walk(NamedTuple):
    """Dead reckoning. Places are counted from the start, wherever that is."""

    offset: Square = (0, 0)
    felt: Percept = Percept(0, 0, 0, 0)  # at that offset
    goal: Square | None = None  # once it has been reached

    def after(self, action: str | None, percept: Percept) -> "Walk":
        still = action is None or self.felt[ACTIONS.index(action)]
        offset = self.offset if still else moved(self.offset, STEPS[str(action)])
        return Walk((0, 0), percept, offset) if percept.goal else Walk(offset, percept, self.goal)


def around(field: Square) -> list[Square]:
    """The four neighbours, in the order of the actions and of a percept."""
    x, y = field
    return [(x, y + 1), (x, y - 1), (x + 1, y), (x - 1, y)]


def moves(field: Square, is_open: Callable[[Square], bool]) -> Iterator[Move]:
    return (((action,), to) for action, to in zip(ACTIONS, around(field)) if is_open(to))


def distances(origin: Square, is_open: Callable[[Square], bool]) -> dict[Square, int]:
    """The fewest steps from `origin` to each field that can be reached."""
    steps, queue = {origin: 0}, [origin]
    for field in queue:
        further = steps[field] + 1
        for neighbour in around(field):
            if neighbour not in steps and is_open(neighbour):
                steps[neighbour] = further
                queue.append(neighbour)
    return steps


@dataclass(frozen=True)
class Layout:
    """A map with no start: all that the localizer is told."""

    free: frozenset[Square]
    goal: Square

    def percept(self, field: Square) -> Percept:
        return Percept(*[int(neighbour not in self.free) for neighbour in around(field)])

    @cached_property
    def starts(self) -> list[Square]:
        return sorted(self.free - {self.goal})

    @cached_property
    def to_goal(self) -> dict[Square, int]:
        return distances(self.goal, self.free.__contains__)


@dataclass(frozen=True)
class Maze:
    width: int
    height: int
    layout: Layout
    start: Square

    def __post_init__(self) -> None:
        if self.start not in self.layout.free or self.start == self.layout.goal:
            raise InputError(f"the start {grid.name(self.start)} is not a free field off the goal")

    def letters(self) -> dict[Square, str]:
        fields = grid.squares(self.width, self.height)
        blocked = {field: "#" for field in fields if field not in self.layout.free}
        return blocked | {self.start: "S", self.layout.goal: "G"}


def generate(width: int, height: int, obstacles: float, seed: int) -> Maze:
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
    return Maze(width, height, Layout(frozenset(distances(goal, free.__contains__)), goal), start)
