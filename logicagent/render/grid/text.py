"""Pictures in plain text. Titles are left to the caller, and styles need colour."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from math import ceil

from logicagent.render.grid import EAST, NORTH, SOUTH, UNKNOWN, WEST, Picture
from logicagent.worlds.grid import HEADINGS, Square

WIDTH = 80
MARGIN = 7  # columns before the first cell, for the number of its row
_AGENT = dict(zip(HEADINGS, ">^<v"))
_JOINTS = " ╶╵└╴─┘┴╷┌│├┐┬┤┼"  # by the walls that meet there
_BARS = "▁▂▃▄▅▆▇█"


def draw(picture: Picture, room: int = 4, gap: int = 1, axes: bool = True) -> list[str]:
    """Lines, north first. Cells are at least `room` wide, and `gap` apart unless walled."""
    xs, ys = picture.window
    texts = _texts(picture)
    numbers = {at: cell.number for at, cell in picture.cells.items() if cell.text and cell.number}
    room = max(room, *map(len, texts.values()), *map(len, numbers.values()))
    joints = _joints(picture)

    def across(words: dict[Square, str], y: int) -> str:
        row = [words.get((x, y), "") for x in xs]
        if picture.walls:
            sides = ["│" if joints[x, y] & NORTH else " " for x in (*xs, xs.stop)]
            return "".join(side + text.center(room) for side, text in zip(sides, [*row, ""]))
        if numbers:
            row = [f"{text:^{room}}" for text in row]
        return "".join([text.ljust(room + gap) for text in row])

    def south_of(y: int) -> str:
        met = [joints[x, y] for x in (*xs, xs.stop)]
        return "".join(_JOINTS[walls] + ("─" if walls & EAST else " ") * room for walls in met)

    top = south_of(ys.stop) if picture.walls else ""
    lines = [("", top)] if top.strip() else []  # each with its row's number
    for y in reversed(ys):
        lines.append((picture.y_labels.get(y, str(y)), across(texts, y)))
        if numbers:
            lines.append(("", across(numbers, y)))
        if picture.walls:
            lines.append(("", south_of(y)))
    if not axes:
        return [line.rstrip() for _, line in lines]
    every = 1 if len(str(xs[-1])) <= room else 5
    labels = [picture.x_labels.get(x, str(x)) for x in xs[::every]]
    ticks = [tick.center(room) if picture.walls or numbers else tick for tick in labels]
    indent = " " if picture.walls else "  "  # the west wall stands in the margin
    bottom = " " * MARGIN + "".join(tick.ljust((room + gap) * every) for tick in ticks)
    return [*(f"{y:>5}{indent}{line}".rstrip() for y, line in lines), bottom.rstrip()]


def _texts(picture: Picture) -> dict[Square, str]:
    texts = dict.fromkeys(picture.window.squares(), ".")
    for square, cell in picture.cells.items():
        if square in texts:
            texts[square] = cell.text or cell.number or ("-" if cell.style == "visited" else ".")
    if picture.agent in texts:
        under = picture.cells.get(picture.agent, UNKNOWN).text
        texts[picture.agent] = _AGENT.get(picture.facing or "", "@") + under
    return texts


def _joints(picture: Picture) -> dict[Square, int]:
    """The walls that leave the south-west corner of each square."""
    joints: dict[Square, int] = defaultdict(int)
    for x, y, dx, dy in picture.wall_segments():
        joints[x, y] |= EAST if dx else NORTH
        joints[x + dx, y + dy] |= WEST if dx else SOUTH
    return joints


def bars(rows: dict[int, list[float]]) -> list[str]:
    """Rows too long for cells, as bars. Each is as high as the largest value in its stretch."""
    top = max(map(max, rows.values()))
    lines = []
    for y, row in rows.items():
        stretch = ceil(len(row) / 70)
        peaks = [max(row[i : i + stretch]) for i in range(0, len(row), stretch)]
        line = "".join(_BARS[int(7.999 * peak / top)] if peak > 0 else " " for peak in peaks)
        lines.append(f"{y:>5}  {line}")
    return lines


def arranged(panels: list[list[str]]) -> Iterator[str]:
    """Side by side as far as they fit, and the rest below."""
    joined = panels[0]
    for panel in panels[1:]:
        width = max(map(len, joined)) + 1
        if width + max(map(len, panel)) <= WIDTH:
            joined = [a.ljust(width) + b for a, b in zip_longest(joined, panel, fillvalue="")]
        else:
            yield from (line.rstrip() for line in joined)
            joined = panel
    yield from (line.rstrip() for line in joined)
