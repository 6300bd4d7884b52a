"""Squares, and a picture of a grid of them. x grows east and y grows north."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.goals import Square as Square

Size = int | str | tuple[int, int]

# Anticlockwise, so that a left turn adds 1.
HEADINGS = ("east", "north", "west", "south")
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def name(square: Square) -> str:
    return f"[{square[0]},{square[1]}]"


def ahead(square: Square, heading: int) -> Square:
    dx, dy = STEPS[heading]
    return square[0] + dx, square[1] + dy


def beside(square: Square) -> list[Square]:
    """The four squares around one, in sorted order, whether or not they are on a grid."""
    x, y = square
    return [(x - 1, y), (x, y - 1), (x, y + 1), (x + 1, y)]


def distances(origin: Square, is_open: Callable[[Square], bool]) -> dict[Square, int]:
    """The fewest steps from `origin` to each square that can be reached."""
    steps, queue = {origin: 0}, [origin]
    for square in queue:
        further = steps[square] + 1
        for neighbour in beside(square):
            if neighbour not in steps and is_open(neighbour):
                steps[neighbour] = further
                queue.append(neighbour)
    return steps


def pair(text: str, what: str) -> tuple[int, int]:
    """Two numbers typed as 5x3, 5,3 or [5,3]. One number stands for both."""
    found = re.fullmatch(r"[\[(]?\s*(\d{1,18})(?:\s*[xX×, ]\s*(\d{1,18}))?\s*[\])]?", text.strip())
    if found is None:
        raise InputError(f"cannot read {text[:40]!r} as {what}")
    return int(found[1]), int(found[2] or found[1])


def dimensions(size: Size, limit: int = limits.GRID_SQUARES) -> tuple[int, int]:
    """Width and height from 4, "5x3" or (5, 3)."""
    width, height = size if isinstance(size, tuple) else pair(str(size), "a size, like 4 or 5x3")
    if width < 1 or height < 1:
        raise InputError(f"a size of {width}x{height} has no squares")
    limits.require(width * height, limit, "squares")
    return width, height


def squares(width: int, height: int) -> Iterator[Square]:
    return ((x, y) for x in range(1, width + 1) for y in range(1, height + 1))


class Board(NamedTuple):
    """A world's map, for drawing. No agent sees it."""

    width: int
    height: int
    hidden: Mapping[Square, str]  # a few letters for what the agent has to find out
    public: Mapping[Square, str] = {}  # and for what it is shown from the start
    legend: Mapping[str, str] = {}  # what those letters mean
    corner: Square = (1, 1)  # the south-west square
    walls: Mapping[Square, int] = {}  # between squares: bit h is a wall towards HEADINGS[h]
