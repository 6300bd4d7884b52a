"""Pictures in TikZ. They can be read in black and white."""

from collections.abc import Iterator

from logicagent.render.grid import ARROWS, UNKNOWN, Cell, Picture
from logicagent.render.latex_text import escape

_STYLES = r"""
  map/.style={x=9mm, y=9mm, baseline=(current bounding box.north), font=\small\bfseries},
  tick/.style={font=\scriptsize, text=black!70, inner sep=2pt}, number/.style={font=\scriptsize},
  unknown/.style={fill=black!12}, plain/.style={fill=white}, visited/.style={fill=white},
  suspect/.style={preaction={fill=yellow!25}, pattern=north east lines, pattern color=orange!60},
  settled/.style={fill=cyan!12}, certain/.style={fill=red!40}, thing/.style={fill=black!25},
  solid/.style={fill=black!75}, bar/.style={fill=blue!30},
  agent/.style={draw, thick, circle, inner sep=0pt, minimum size=4.5mm},
  wall/.style={line width=1.6pt, line cap=rect},
"""
PREAMBLE = "\\usepackage{tikz}\n\\usetikzlibrary{patterns}\n\\tikzset{" + _STYLES + "}"
_COLUMNS = 17  # that fit across a page; more are drawn narrow, with bars for numbers


def draw(picture: Picture, with_styles: bool = False) -> Iterator[str]:
    """With its own copy of the styles, a picture needs no `PREAMBLE`, unless a cell is "suspect".
    Places count from the window's corner, as TeX cannot hold large lengths."""
    xs, ys = picture.window
    narrow, corner = len(xs) > _COLUMNS, f"({len(xs)},{len(ys)})"
    options = f"map, x={9 * _COLUMNS / len(xs):.3f}mm" if narrow else "map"
    yield rf"\begin{{tikzpicture}}[{_STYLES if with_styles else ''}{options}]"
    yield rf"\path[unknown] (0,0) rectangle {corner};"
    nodes: list[str] = []  # drawn last, as they may reach into the next square
    for x, y in picture.window.squares():
        i, j, cell = x - xs.start, y - ys.start, picture.cells.get((x, y), UNKNOWN)
        yield from _fill(i, j, cell, narrow)
        agent = ARROWS.get(picture.facing or "", "") if (x, y) == picture.agent else None
        nodes += _nodes(i, j, cell._replace(number="") if narrow else cell, agent)
    yield rf"\draw[opacity=0.4] (0,0) grid[xstep={len(xs) if narrow else 1}, ystep=1] {corner};"
    for x, y, dx, dy in picture.wall_segments():
        yield rf"\draw[wall] ({x - xs.start},{y - ys.start}) -- +({dx},{dy});"
    yield from nodes
    every = 5 * (1 + len(xs) // 100) if narrow else 1
    across = ", ".join(
        f"{i}/{picture.x_labels.get(x, x)}" for i, x in enumerate(xs) if x % every == 0
    )
    up = ", ".join(f"{j}/{picture.y_labels.get(y, y)}" for j, y in enumerate(ys))
    yield rf"\foreach \i/\x in {{{across}}} \node[tick, below] at (\i.5,0) {{\x}};"
    yield rf"\foreach \j/\y in {{{up}}} \node[tick, left] at (0,\j.5) {{\y}};"
    if picture.title:
        title = escape(_cut(picture.title, 80))
        yield rf"\node[tick, above right] at (0,{len(ys)}) {{\strut {title}}};"
    yield r"\end{tikzpicture}"


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _fill(i: int, j: int, cell: Cell, narrow: bool) -> Iterator[str]:
    if cell.shade and not narrow:
        yield rf"\path[fill=blue!{35 * cell.shade:.0f}] ({i},{j}) rectangle +(1,1);"
    elif cell.style != "unknown":
        yield rf"\path[{cell.style}] ({i},{j}) rectangle +(1,1);"
    if cell.shade and narrow:
        yield rf"\path[bar] ({i},{j}) rectangle +(1,{cell.shade:.2f});"


def _nodes(i: int, j: int, cell: Cell, agent: str | None) -> Iterator[str]:
    """The agent, the text and the number, one under another."""
    parts = [] if agent is None else [("agent", agent)]
    if cell.text:
        small = len(cell.text) > 3 or agent is not None
        size = "tiny" if len(cell.text) > 4 else "scriptsize" if small else "small"
        ink = ", white" if cell.style == "solid" else ""
        parts.append((rf"font=\{size}\bfseries{ink}", _cut(cell.text, 8)))
    if cell.number:
        parts.append(("number", cell.number))
    heights = {1: [0.5], 2: [0.68, 0.22], 3: [0.75, 0.38, 0.14]}.get(len(parts), [])
    for (options, words), height in zip(parts, heights):
        yield rf"\node[{options}] at ({i}.5,{j + height:g}) {{{escape(words)}}};"
