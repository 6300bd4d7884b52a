"""Read a maze: `.` is free, `#` is blocked, `S` is the start and `G` is the goal.

The mazes of Harvard's CS50 AI and of Berkeley's Pacman are read too. In those a space is free.
"""

import re
from itertools import dropwhile
from os import PathLike
from warnings import warn

from logicagent import limits
from logicagent.errors import InputWarning
from logicagent.source import Line, Source
from logicagent.worlds import grid
from logicagent.worlds.options import map_source
from logicagent.worlds.rows import Rows
from logicagent.worlds.sutton.maze import Layout, Maze, distances

Map = str | PathLike[str] | Maze
_OBSTACLES = {(3, 3), (3, 4), (3, 5), (6, 2), (8, 4), (8, 5), (8, 6)}
SUTTON = Maze(9, 6, Layout(frozenset(grid.squares(9, 6)) - _OBSTACLES, (9, 6)), (1, 4))

_TILES = {".": "free", "#": "blocked", "S": "start", "G": "goal"}
_HARVARD, _BERKELEY = " #AB", " %P."  # their characters for the same four
_WORD = re.compile(r"[^\W\d_]{3}")


def load(map: Map) -> Maze:
    if isinstance(map, Maze):
        return map
    return SUTTON if map == "sutton" else read_maze(map_source(map, ".#SG", ["sutton"]))


def read_maze(source: Source | str) -> Maze:
    """The top row comes first. Letter case, and separators between the fields, do not matter."""
    source = Source(source) if isinstance(source, str) else source
    for tiles in _HARVARD, _BERKELEY:
        if _is_drawn_with(tiles, source):
            return _without_margin(_spaced_rows(source, tiles), source)
    capitals = Source(source.text.replace("s", "S").replace("g", "G"), source.name)
    found = Rows(capitals, "".join(_TILES), limits.GRID_SQUARES)
    found.check(_TILES, blank=".")
    found.only("S", "start")
    found.only("G", "goal")
    return _maze(found.rows)


def _maze(rows: list[str]) -> Maze:
    width, height, tiles = len(rows[0]), len(rows), "".join(rows)
    places = (divmod(tiles.index(tile), width) for tile in "SG")
    start, goal = ((column + 1, height - row) for row, column in places)
    free = frozenset((x, y) for x, y in grid.squares(width, height) if rows[-y][x - 1] != "#")
    return Maze(width, height, Layout(free, goal), start)


def _is_drawn_with(tiles: str, source: Source) -> bool:
    """Whether the lines, but for titles, have that course's letters and neither S nor G."""
    drawn = "".join(line.text for line in source.lines() if not _WORD.search(line.text)).upper()
    if tiles == _BERKELEY:
        return "%%%" in drawn and "S" not in drawn
    return ("A" in drawn or "B" in drawn) and "S" not in drawn and "G" not in drawn


def _spaced_rows(source: Source, tiles: str) -> list[str]:
    """The rows of a course's maze, in our tiles. Editors trim spaces, so short rows are filled."""
    lines = list(dropwhile(lambda line: _WORD.search(line.text), source.lines()))
    width = max(len(line.text.rstrip()) for line in lines)
    first, last, texts = lines[0].number, lines[-1].number, source.text.split("\n")
    if tiles == _HARVARD:  # it needs no outer wall, so spaces at its edges may be fields
        width = max(width, min(len(line.text) for line in lines))
        while first > 1 and texts[first - 2] == " " * width:
            first -= 1
        while last < len(texts) and texts[last] == " " * width:
            last += 1
        lines = [Line(texts[at - 1], at, source.name) for at in range(first, last + 1)]
    limits.require(width * len(lines), limits.GRID_SQUARES, "tiles in the map")
    _check_spaced(lines, tiles)
    rows = [line.text.upper().ljust(width)[:width] for line in lines]
    return [row.translate(str.maketrans(tiles, ".#SG")) for row in rows]


def _without_margin(rows: list[str], source: Source) -> Maze:
    """Spaces around the drawing are an accident of typing, unless the best route needs them."""
    drawn = [y for y, row in enumerate(rows) if row.strip(".")]
    left = min(len(row) - len(row.lstrip(".")) for row in rows)
    right = max(len(row.rstrip(".")) for row in rows)
    whole, cut = _maze(rows), _maze([row[left:right] for row in rows[drawn[0] : drawn[-1] + 1]])
    if whole == cut or _shortest(whole) == _shortest(cut):
        return cut
    cause = "the shortest path uses the spaces around the maze; if they are no fields, remove them"
    warn(str(source.error(cause)), InputWarning, stacklevel=3)
    return whole


def _shortest(maze: Maze) -> int | None:
    return distances(maze.start, maze.layout.free.__contains__).get(maze.layout.goal)


def _check_spaced(lines: list[Line], tiles: str) -> None:
    meanings = dict(zip(tiles, _TILES.values()))
    unseen = set(tiles[2:])
    for line in lines:
        if not line.text:
            raise line.error("this line is empty; remove it, or fill it with spaces if it is a row")
        if tiles == _BERKELEY and len(line.text.rstrip()) != len(lines[0].text.rstrip()):
            raise line.error("the rows must be equally long", len(line.text.rstrip()))
        for column, tile in enumerate(line.text.rstrip().upper(), 1):
            if tile not in meanings:
                known = ", ".join(f"{each!r} {meaning}" for each, meaning in meanings.items())
                raise line.error(f"unknown tile {tile!r}; the tiles are {known}", column)
            if tile in tiles[2:] and tile not in unseen:
                raise line.error(f"a second {meanings[tile]}; a maze has one {tile!r}", column)
            unseen.discard(tile)
    if unseen:
        tile = min(unseen)
        raise lines[0].error(f"the map has no {meanings[tile]}: one of its tiles must be {tile!r}")
