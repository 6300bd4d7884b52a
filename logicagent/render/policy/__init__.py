"""A solved model's values and policy: arrows over values, or a table if it has no map."""

from collections.abc import Iterator
from typing import Any

from logicagent.planning.tabular import METHODS, Solution, Sweep
from logicagent.render.blocks import Block, Columns, Figure, Group
from logicagent.render.grid import Cell, Picture
from logicagent.render.grid import text as text_grid
from logicagent.render.grid import tikz as tikz_grid
from logicagent.render.policy.view import NO_ACTION, MapView, View, require_map, view_of
from logicagent.render.trace.maps import legend
from logicagent.wording import counted
from logicagent.worlds.gridworld import Grid
from logicagent.worlds.lake import Lake

_IN_A_PICTURE = 16  # squares across and down
_WITH_VALUES = 11  # the same in a terminal
_WITH_ARROWS = 72  # and there with arrows alone
_IN_A_TABLE = 60  # states


def describe(solution: Solution) -> list[Block]:
    view = view_of(solution.model)
    return [caption(view, solution), *values(view, solution)]


def describe_map(model: Any) -> list[Block]:
    """A lake or a grid, unsolved."""
    return [model.describe(), Figure(pictures=[picture(require_map(view_of(model)), None)])]


def tikz(model: Any, found: Solution | Sweep) -> str:
    """A picture of a lake or a grid that needs only `\\usepackage{tikz}`."""
    shown = picture(require_map(view_of(model)), found)
    return "\n".join(tikz_grid.draw(shown, with_styles=True))


def caption(view: View, solution: Solution) -> str:
    model = f"{view.model.describe()}, " if isinstance(view.model, Lake | Grid) else ""
    return f"{model}γ = {solution.gamma:.15g}"


def values(view: View, solution: Solution) -> list[Block]:
    if not isinstance(view, MapView):
        return [*_table(view, solution), *conclusion(view, solution)]
    meanings = legend({**view.board.legend, "·": view.no_arrow})
    figure = Figure(in_text(view, solution), [picture(view, solution)])
    return [Group([figure, meanings]), *conclusion(view, solution)]


def picture(
    view: MapView, result: Solution | Sweep | None, most: int = _IN_A_PICTURE, room: int = 6
) -> Picture:
    """The whole map, or `most` squares each way around the start. A value has `room` letters."""
    if result:
        low, high = min(0, result.value.min()), max(0, result.value.max())
        policy = view.shown_policy(result)

    def cell(square: tuple[int, int]) -> Cell:
        sign, state = view.sign(square), view.state(square)
        if state is None or view.is_solid(square):
            return Cell(sign, "solid")
        if result is None:
            return Cell(sign)
        if view.decides(state):
            sign += "·" if policy[state] == NO_ACTION else view.arrow(policy[state])
        value = float(result.value[state])
        shade = (value - low) / (high - low or 1)
        return Cell(sign, number=view.number(value, room), shade=shade)

    whole = view.window
    window = whole.around(None if view.start is None else view.square(view.start), most, most)
    title = "" if window == whole else f"The part of the {whole} map around the start."
    return Picture(window, {square: cell(square) for square in window.squares()}, title)


def in_text(view: MapView, result: Solution | Sweep) -> Iterator[str]:
    """A small map in full, a larger one with arrows alone, and of the largest only a part."""
    width, height = map(len, view.window)
    if _WITH_VALUES + 1 < max(width, height) <= _WITH_ARROWS:
        shown = picture(view, result, _WITH_ARROWS)
        signs = {square: Cell(cell.text[:1]) for square, cell in shown.cells.items()}
        gap = 1 if 2 * width <= _WITH_ARROWS else 0
        lines = text_grid.draw(shown._replace(cells=signs), 1, gap, axes=False)
        yield from (f"  {line}".rstrip() for line in lines)
        return
    indent = "" if view.axes else "  "
    across = text_grid.WIDTH - (text_grid.MARGIN if view.axes else len(indent))
    pitch = across // (width if width <= _WITH_VALUES + 1 else _WITH_VALUES)
    shown = picture(view, result, _WITH_VALUES, min(7, pitch - 1))
    room = max(5, *(len(cell.number) for cell in shown.cells.values()))
    for line in text_grid.draw(shown, room, min(2, pitch - room), view.axes):
        yield (indent + line).rstrip()
    if shown.title:
        yield shown.title


def rows(view: View, result: Solution | Sweep, most: int) -> Iterator[list[str]]:
    """The name, value and action of each of the first states."""
    policy = view.shown_policy(result)
    for state in view.states[:most]:
        action = "" if policy[state] == NO_ACTION else view.actions[policy[state]]
        yield [view.name(state), f"{result.value[state] + 0:.6g}", action]  # + 0: never -0


def _table(view: View, solution: Solution) -> Iterator[Block]:
    yield Columns([["state", "value", "action"], *rows(view, solution, _IN_A_TABLE)], wide=True)
    if (rest := len(view.states) - _IN_A_TABLE) > 0:
        yield f"… and {counted(rest, 'more state')}; JSON has them all."


def conclusion(view: View, solution: Solution) -> Iterator[str]:
    """What was found and how sure it is."""
    start = ""
    if view.start is not None:
        start = f"The start is worth {solution.value[view.start] + 0:.6g}. "
    yield start + _how(solution)
    if solution.is_stochastic and solution.horizon != 0:
        yield "The policy is random, so the actions shown are greedy for its values."


def _how(solution: Solution) -> str:
    method = METHODS.get(solution.method, "policy evaluation")
    if solution.horizon is not None:
        return f"These are the values after {counted(solution.horizon, 'sweep')} of {method}."
    outcome = f"converged in {counted(solution.iterations, 'iteration')}"
    if not solution.converged:
        outcome = f"did not converge: {solution.warning}"
    elif solution.method not in METHODS and not solution.iterations:
        outcome = "solved the linear equations"
    sure = solution.error_bound < float("inf")
    bound = f" No value is wrong by more than {solution.error_bound:.2g}." if sure else ""
    return f"{method.capitalize()} {outcome}.{bound}"
