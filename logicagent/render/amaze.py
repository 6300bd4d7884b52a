"""An AMaze maze, drawn for the terminal and as SVG."""

from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape

from logicagent.render import grid
from logicagent.render.blocks import Figure, Group, text_lines
from logicagent.render.grid import text
from logicagent.render.trace.layout import figures
from logicagent.render.trace.maps import legend
from logicagent.worlds import Square
from logicagent.worlds.amaze import AMazeWorld
from logicagent.worlds.amaze.maze import Maze
from logicagent.worlds.amaze.names import SHAPES, Sign

_COLOURS = {"clue": "#007a5a", "lure": "#b87400", "trap": "#c2185b"}
_PIXELS = 40  # across one cell


def view(world: AMazeWorld, format: str) -> Iterator[str]:
    """What `show` prints: "svg", or a drawing and the figures."""
    if format == "svg":
        yield from svg(world.maze)
        return
    board, facts = world.board(), world.facts()
    shown = Group([world.title(), Figure(drawing(world.maze, board.hidden)), legend(board.legend)])
    kinds = Counter(f"{sign['kind']}s" for sign in facts["signs"])
    brief = {"class": facts["maze_class"], "solution_cells": len(facts["solution"])}
    brief |= {"intersections": facts["intersections"], "signs": dict(kinds) or "none"}
    metrics = {name: facts[name] for name in facts if name.endswith("ness")}
    yield from text_lines([shown, Group(figures(brief | metrics | facts["structure"]))])


def drawing(maze: Maze, marks: Mapping[Square, str]) -> list[str]:
    """Lines of text, north first. A mark has one or two characters."""
    return text.draw(_picture(maze, marks), room=3 if maze.width < 20 else 2, axes=False)


def _picture(maze: Maze, marks: Mapping[Square, str]) -> grid.Picture:
    cells = {cell: grid.Cell(marks.get(cell, " ")) for cell in maze.walls}
    return grid.Picture(grid.Window.of((maze.width, maze.height), (0, 0)), cells, walls=maze.walls)


def svg(maze: Maze) -> Iterator[str]:
    """One unit is one cell, and y grows southwards. Hovering over a sign names it."""
    width, height = max(maze.width, 4) + 0.5, maze.height + 1.1
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.25 -0.25 {width} {height:g}" '
        f'width="{width * _PIXELS:g}" height="{height * _PIXELS:g}" role="img" '
        'font-family="sans-serif" text-anchor="middle">'
    )
    yield f"<title>{escape(str(maze.name))}</title>"
    yield f'<rect x="-0.25" y="-0.25" width="{width}" height="{height:g}" fill="white"/>'
    points = " ".join(f"{x + 0.5},{maze.height - y - 0.5}" for x, y in maze.solution)
    yield (
        f'<polyline points="{points}" fill="none" stroke="#d5e5f7" stroke-width="0.5" '
        'stroke-linejoin="round" stroke-linecap="round"/>'
    )
    segments = _picture(maze, {}).wall_segments()
    walls = "".join(f"M{x} {maze.height - y}l{dx} {-dy}" for x, y, dx, dy in segments)
    yield f'<path d="{walls}" stroke="#222" stroke-width="0.07" stroke-linecap="square"/>'
    for (x, y), sign in maze.signs.items():
        outline = "".join(
            "M" + " ".join(f"{a:.3f},{b:.3f}" for a, b in polygon) + "Z"
            for polygon in SHAPES[sign.shape]
        )
        place = f"translate({x + 0.5} {maze.height - y - 0.5}) rotate({-90 * sign.side})"
        yield (
            f'<path d="{outline}" transform="{place} scale(0.7) translate(-0.5 -0.5)" '
            f'fill="{_COLOURS[sign.kind]}" fill-rule="evenodd">'
            f"<title>{sign.kind} {Sign(sign.value, sign.shape)}</title></path>"
        )
    for (x, y), letter in ((maze.start, "S"), (maze.goal, "G")):
        aside = 0.27 if (x, y) in maze.signs else 0
        yield _text(x + 0.5 - aside, maze.height - y - 0.37 - aside, letter, "#222")
    for index, (kind, colour) in enumerate(_COLOURS.items()):
        yield _text(0.5 + 1.2 * index, maze.height + 0.55, kind, colour)
    yield "</svg>"


def _text(x: float, y: float, words: str, colour: str) -> str:
    """Scaled down from a usual size, as some viewers round a tiny font's size."""
    place = f"translate({x:g} {y:g}) scale({1 / _PIXELS})"
    return f'<text transform="{place}" font-size="15" fill="{colour}">{words}</text>'
