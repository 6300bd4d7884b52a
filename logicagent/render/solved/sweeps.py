"""What is kept of a solver's sweeps, and their replay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logicagent import limits
from logicagent.planning.followed import outcomes_by_name
from logicagent.planning.tabular import Solution, Sweep
from logicagent.planning.tabular.model import Floats
from logicagent.render import blocks, policy
from logicagent.render.solved.layout import NO_ACTION, Layout, Map
from logicagent.trace.events import key
from logicagent.wording import counted

KEPT_STATES = limits.TRACED_VALUES + 1  # up to which every sweep's values are kept
_DRAWN = 3  # the first sweeps are drawn even if no arrow changes, as they are worked by hand
_SIDE_BY_SIDE = 5  # states that fit across a table of sweeps
_FRAMES = 500  # in a replay, besides the last


@dataclass
class Progress:
    """Watches a solver, and keeps what is worth showing of each sweep."""

    layout: Layout
    rows: list[dict[str, Any]] = field(default_factory=list)
    kept: list[Sweep] = field(default_factory=list)
    _shown: Any = NO_ACTION

    def __call__(self, sweep: Sweep) -> None:
        shown, start = self.layout.shown_policy(sweep), self.layout.start
        switched, self._shown = int((shown != self._shown).sum()), shown
        row = {"number": sweep.number, "change": sweep.change}
        if start is not None:
            row["start_value"] = float(sweep.value[start])
        self.rows.append(row | {"arrows_changed": switched})
        if len(shown) <= KEPT_STATES:
            self.kept.append(sweep)

    def words(self, row: dict[str, Any]) -> str:
        parts = [f"start {row['start_value']:.6g}"] if "start_value" in row else []
        parts.append(f"largest change {row['change']:.3g}")
        if row["arrows_changed"]:
            noun = "new arrow" if isinstance(self.layout, Map) else "new action"
            parts.append(counted(row["arrows_changed"], noun))
        return ", ".join(parts)

    def lines(self, draw_all: bool) -> Iterator[tuple[str, Sweep | None]]:
        """A line for each sweep, with the sweep itself if it is worth a picture."""
        for row in self.rows:
            number = row["number"]
            drawn = self.kept and (draw_all or number <= _DRAWN or row["arrows_changed"])
            yield f"Sweep {number}: {self.words(row)}", self.kept[number - 1] if drawn else None

    def table(self) -> list[blocks.Block]:
        """For a model with no map: a row for each sweep, and a column for each of a few states."""
        layout, states = self.layout, self.layout.states[:_SIDE_BY_SIDE]
        if not self.kept:
            return [blocks.Outline([(0, words) for words, _ in self.lines(False)])]
        rows = [["sweep", *map(layout.name, states), "change"]]
        for sweep in self.kept:
            cells = [
                f"{sweep.value[each] + 0:.6g} {_action(layout, sweep, each)}" for each in states
            ]
            rows.append([str(sweep.number), *map(str.rstrip, cells), f"{sweep.change:.3g}"])
        note = f"The first {len(states)} states; the replay and JSON have them all."
        return [*([note] if len(states) < len(layout.states) else []), policy.columns(rows)]


def _action(layout: Layout, sweep: Sweep, state: int) -> str:
    return layout.actions[sweep.policy[state]] if layout.decides(state) else ""


def story(
    title: str, progress: Progress, found: Solution, chances: Floats | None
) -> dict[str, Any]:
    """What the replay shows: the model, and a frame of values and actions for each sweep."""
    layout, mdp = progress.layout, found.mdp
    keys = [layout.key(state) for state in range(mdp.n_states)]
    frames = list(_frames(progress, found))
    frames[-1] |= {"teaches": True, "ending": policy.verdict(layout, found)}
    return {
        "start": {"title": title, "legend": {}, "map_legend": {}} | _board(layout),
        "frames": frames,
        "states": keys,
        "listed": list(layout.states),
        "actions": layout.actions,
        "model": {"gamma": found.gamma, "outcomes": outcomes_by_name(mdp, keys, layout.actions)},
        "chances": chances is not None
        and [each.tolist() for each in np.split(chances, mdp.first[1:-1])],
    }


def _frames(progress: Progress, found: Solution) -> Iterator[dict[str, Any]]:
    """Each has the values that its backups start `from`: the number of a frame, or a list."""
    layout, in_rounds = progress.layout, found.method == "pi"
    if not in_rounds:
        zeros = [0] * found.mdp.n_states
        yield {"title": "Before the first sweep", "words": "every value is 0", "value": zeros}
    for sweep in [*progress.kept[:_FRAMES], *progress.kept[_FRAMES:][-1:]]:
        row, skips = progress.rows[sweep.number - 1], sweep.number > _FRAMES
        source: dict[str, Any]
        if in_rounds:  # a round's own values choose the next policy
            source = {"from": _rounded(sweep.value), "improves": True}
        else:
            source = {"from": _rounded(sweep.previous) if skips else sweep.number - 1}
        yield {
            "title": f"{'Round' if in_rounds else 'Sweep'} {sweep.number}",
            **source,
            "words": progress.words(row),
            "value": _rounded(sweep.value),
            "policy": layout.shown_policy(sweep).tolist(),
            "teaches": row["arrows_changed"] > 0,
        }


def _rounded(values: Floats) -> list[float]:
    return [float(f"{each:.10g}") for each in values.tolist()]


def _board(layout: Layout) -> dict[str, Any]:
    first = layout.key(layout.states[0] if layout.start is None else layout.start)
    if not isinstance(layout, Map):
        return {"first": first}
    (xs, ys), squares = layout.window, layout.window.squares()
    return {
        "size": [len(xs), len(ys)],
        "corner": [xs.start, ys.start],
        "public": {key(each): sign for each in squares if (sign := layout.sign(each))},
        "solid": [key(each) for each in squares if layout.is_solid(each)],
        "ends": [layout.key(each) for each in layout.states if not layout.decides(each)],
        "map_legend": layout.board.legend,
        "arrows": [layout.arrow(action) for action in range(len(layout.actions))],
        "first": first,
    }
