"""A solved model as arrows over values, or as a table if it has no map: in text, in HTML for
Jupyter, and in TikZ."""

from __future__ import annotations

import textwrap
from html import escape
from typing import TYPE_CHECKING, Any

from logicagent.errors import InputError, printable
from logicagent.render import blocks
from logicagent.render.grid import Cell, Picture
from logicagent.render.grid import html as html_grid
from logicagent.render.grid import text as text_grid
from logicagent.render.grid import tikz as tikz_grid
from logicagent.render.solved.layout import NO_ACTION, Layout, Map, layout_of
from logicagent.render.trace.maps import legend
from logicagent.wording import counted

if TYPE_CHECKING:
    from logicagent.planning.tabular import Solution, Sweep

_WITH_VALUES = 11  # squares across and down that are drawn in full
_WITH_ARROWS = 72  # and with arrows alone, in text
_IN_A_PICTURE = 16
_IN_A_TABLE = 60  # states


def picture(layout: Map, found: Solution | Sweep | None, most: int, room: int = 6) -> Picture:
    """The whole map, or `most` squares each way around the start. A value has `room` letters."""
    if found:
        low, high = min(0, found.value.min()), max(0, found.value.max())
        policy = layout.shown_policy(found)

    def cell(square: tuple[int, int]) -> Cell:
        sign, state = layout.sign(square), layout.state(square)
        if state is None or layout.is_solid(square):
            return Cell(sign, "solid")
        if found is None:
            return Cell(sign)
        if layout.decides(state):
            sign += "·" if policy[state] == NO_ACTION else layout.arrow(policy[state])
        value = float(found.value[state])
        shade = (value - low) / (high - low or 1)
        return Cell(sign, number=layout.number(value, room), shade=shade)

    whole = layout.window
    window = whole.around(None if layout.start is None else layout.square(layout.start), most, most)
    title = "" if window == whole else f"The part of the {whole} map around the start."
    return Picture(window, {square: cell(square) for square in window.squares()}, title)


def grid(layout: Map, found: Solution | Sweep) -> list[str]:
    width, height = map(len, layout.window)
    if _WITH_VALUES + 1 < max(width, height) <= _WITH_ARROWS:
        shown = picture(layout, found, _WITH_ARROWS)
        signs = {at: Cell(cell.text[:1]) for at, cell in shown.cells.items()}
        gap = 1 if 2 * width <= _WITH_ARROWS else 0
        lines = text_grid.draw(shown._replace(cells=signs), 1, gap, axes=False)
        return [f"  {line}".rstrip() for line in lines]
    indent = "" if layout.axes else "  "
    across = text_grid.WIDTH - (text_grid.MARGIN if layout.axes else len(indent))
    pitch = across // (width if width <= _WITH_VALUES + 1 else _WITH_VALUES)
    shown = picture(layout, found, _WITH_VALUES, min(7, pitch - 1))
    room = max(5, *(len(cell.number) for cell in shown.cells.values()))
    drawn = text_grid.draw(shown, room, min(2, pitch - room), layout.axes)
    return [printable(indent + line).rstrip() for line in drawn] + [*filter(None, [shown.title])]


def table(layout: Layout, found: Solution) -> list[blocks.Block]:
    rows = [["state", "value", "action"]]
    for state in layout.states[:_IN_A_TABLE]:
        action = layout.actions[found.policy[state]] if layout.decides(state) else ""
        rows.append([layout.name(state), f"{found.value[state] + 0:.6g}", action])
    rest = len(layout.states) - _IN_A_TABLE
    more = [f"… and {counted(rest, 'more state')}; JSON has them all."] if rest > 0 else []
    return [columns(rows), *more]


def columns(rows: list[list[str]]) -> blocks.Columns:
    """With room between the cells, some of which may be blank."""
    return blocks.Columns([[f"{cell} " for cell in row] for row in rows])


def verdict(layout: Layout, found: Solution) -> str:
    """What was found and how sure it is, in a sentence or two."""
    from logicagent.planning.tabular import METHODS

    start = ""
    if layout.start is not None:
        start = f"The start is worth {found.value[layout.start] + 0:.6g}. "
    method = METHODS.get(found.method, "policy evaluation")
    if found.horizon is not None:
        return f"{start}These are the values after {counted(found.horizon, 'sweep')} of {method}."
    how = f"converged in {counted(found.iterations, 'iteration')}"
    if not found.converged:
        how = f"did not converge: {found.warning}"
    elif found.method not in METHODS and not found.iterations:
        how = "solved the linear equations"
    sure = found.error_bound < float("inf")
    bound = f" No value is wrong by more than {found.error_bound:.2g}." if sure else ""
    return f"{start}{method.capitalize()} {how}.{bound}"


def text(found: Solution, layout: Layout | None = None) -> str:
    layout = layout or layout_of(found.model)
    if isinstance(layout, Map):
        meanings = {**layout.board.legend, "·": layout.undecided}
        lines = [*grid(layout, found), *blocks.text_lines([legend(meanings)])]
    else:
        lines = [blocks.text(table(layout, found))]
    words = textwrap.wrap(printable(verdict(layout, found)), 80, break_on_hyphens=False)
    return "\n".join([*lines, "", *words])


def html(found: Solution) -> str:
    """For Jupyter."""
    from logicagent.render.logic.html import as_html

    layout = layout_of(found.model)
    if not isinstance(layout, Map):
        return as_html([*table(layout, found), verdict(layout, found)])
    return map_html(layout.model, found) + f"<p>{escape(verdict(layout, found))}</p>"


def map_html(model: Any, found: Solution | Sweep | None = None) -> str:
    """A lake or a grid."""
    layout = map_of(model)
    shown = picture(layout, found, _IN_A_PICTURE)
    return html_grid.draw(shown._replace(title=f"{layout.model.describe()}. {shown.title}"))


def tikz(model: Any, found: Solution | Sweep) -> str:
    """A picture of a lake or a grid that needs only `\\usepackage{tikz}`."""
    shown = picture(map_of(model), found, _IN_A_PICTURE)
    return "\n".join(tikz_grid.draw(shown, with_styles=True))


def map_of(model: Any) -> Map:
    layout = model if isinstance(model, Layout) else layout_of(model)
    if not isinstance(layout, Map):
        raise InputError("this model has no map to draw on; solve a Lake or a Grid, not its mdp")
    return layout
