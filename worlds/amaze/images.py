"""The inputs as float32 arrays. An image is indexed [row][column], from the north-west."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from logicagent.worlds import Square
from logicagent.worlds.amaze.maze import Maze, Reading, Signpost
from logicagent.worlds.amaze.names import SHAPES

Array = NDArray[np.float32]


def _is_lit(shape: str, x: float, y: float) -> bool:
    """Does a ray from (x, y) cross the outline an odd number of times?"""
    crossings = sum(
        (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
        for polygon in SHAPES[shape]
        for (x0, y0), (x1, y1) in zip(polygon, polygon[1:] + polygon[:1])
    )
    return crossings % 2 == 1


@lru_cache(maxsize=64)
def mask(shape: str, pixels: int) -> NDArray[np.bool_]:
    """A shape that points east, sampled at the centres of `pixels` × `pixels` squares."""
    centres = [(index + 0.5) / pixels for index in range(pixels)]
    return np.array([[_is_lit(shape, x, y) for x in centres] for y in centres])


def vector(numbers: Reading) -> Array:
    return np.array(numbers, np.float32)


@lru_cache(maxsize=1024)
def picture(walls: int, origin: int | None, sign: Signpost | None, vision: int) -> Array:
    """One cell: walls on the border, one pixel for the origin, and the sign within. The array is
    cached, so copy it before it is handed out."""
    image = np.zeros((vision, vision), np.float32)
    borders = image[:, -1], image[0], image[:, 0], image[-1]
    for side, border in enumerate(borders):
        if walls >> side & 1:
            border[:] = 1
    if origin is not None:
        borders[origin][vision // 2] = 1
    if sign:
        grey = int(255 * sign.value + 0.5) / 255
        image[1:-1, 1:-1] = np.rot90(mask(sign.shape, vision - 2), sign.side) * grey
    return image


def surroundings(maze: Maze, centre: Square, origin: int | None, vision: int) -> Array:
    """The pictures of the 3 × 3 cells around `centre`, side by side."""
    tiles = np.zeros((3, vision, 3, vision), np.float32)
    for row, column in np.ndindex(3, 3):
        cell = centre[0] + column - 1, centre[1] + 1 - row
        if cell in maze.walls:
            mark = origin if cell == centre else None
            tiles[row, :, column] = picture(maze.walls[cell], mark, maze.signs.get(cell), vision)
    return tiles.reshape(3 * vision, 3 * vision)
