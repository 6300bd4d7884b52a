"""Pictures as HTML tables, which need no script or style sheet."""

from html import escape

from logicagent.errors import printable
from logicagent.render.grid import ARROWS, EAST, NORTH, SOUTH, UNKNOWN, WEST, Picture

_COLOURS = {
    "unknown": "#e0e0e0",
    "settled": "#dff5fb",
    "suspect": "#fff3b8",
    "certain": "#ff9999",
    "thing": "#dde3ee",
    "solid": "#333",
}
_EDGES = {"right": EAST, "top": NORTH, "left": WEST, "bottom": SOUTH}
_CELL = "padding:0;text-align:center;vertical-align:middle;line-height:1.1;white-space:nowrap"


def draw(picture: Picture) -> str:
    xs, ys = picture.window
    side = max(10, min(44, 800 // max(len(xs), len(ys))))  # in pixels
    every = 1 if side >= 20 else 5
    rows = [
        [_tick(picture.y_labels.get(y, y)), *(_square(picture, x, y, side) for x in xs)]
        for y in reversed(ys)
    ]
    rows.append([_tick(""), *(_tick("" if x % every else picture.x_labels.get(x, x)) for x in xs)])
    body = "".join(f'<tr style="background:none">{"".join(row)}</tr>' for row in rows)
    title = f"<p>{escape(printable(picture.title))}</p>"
    return f'<div>{title}<table style="border-collapse:collapse;margin:0">{body}</table></div>'


def _tick(number: int | str) -> str:
    style = f"{_CELL};font-size:10px;font-weight:normal;padding:2px"
    return f'<th style="{style}">{escape(printable(str(number)))}</th>'


def _square(picture: Picture, x: int, y: int, side: int) -> str:
    cell, walls = picture.cells.get((x, y), UNKNOWN), picture.walls_of(x, y)
    shaded = f"hsl(210,80%,{100 - 34 * cell.shade:.0f}%)"
    paper = shaded if cell.shade else _COLOURS.get(cell.style, "#fff")
    ink = "#fff" if cell.style == "solid" else "#000"
    style = [
        f"{_CELL};width:{side}px;height:{side}px;font-size:{max(9, side * 3 // 8)}px",
        f"color:{ink};background:{paper};border:1px solid #bbb",
        *(f"border-{edge}:3px solid #000" for edge, wall in _EDGES.items() if walls & wall),
    ]
    agent = ARROWS.get(picture.facing or "", "@") if (x, y) == picture.agent else ""
    number = cell.number and f"<div><small>{escape(cell.number)}</small></div>"
    return f'<td style="{";".join(style)}">{escape(printable(agent + cell.text))}{number}</td>'
