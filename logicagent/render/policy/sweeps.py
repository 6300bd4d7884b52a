"""A solver's sweeps, as blocks and as a replay."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from logicagent import limits
from logicagent.planning.tabular import Solution, Sweep
from logicagent.planning.tabular.model import Floats
from logicagent.render import policy
from logicagent.render.blocks import Block, Columns, Figure, Group
from logicagent.render.html import page_of
from logicagent.render.policy.view import NO_ACTION, MapView, View
from logicagent.trace.events import key
from logicagent.wording import counted

KEPT_STATES = limits.TRACED_VALUES + 1  # up to which every sweep's values are kept
_DRAWN = 3  # the first sweeps are drawn even if no arrow changes, as they are worked by hand
_SIDE_BY_SIDE = 5  # states that fit across a table of sweeps
_FRAMES = 500  # in a replay, besides the last


class SweepLog:
    """Given to a solver as `on_sweep`, it keeps what is worth showing of each sweep."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.rows: list[dict[str, Any]] = []  # the figures of each sweep, as JSON has them
        self.kept: list[Sweep] = []
        self._last_policy: Any = NO_ACTION

    def __call__(self, sweep: Sweep) -> None:
        shown, start = self.view.shown_policy(sweep), self.view.start
        row = {"number": sweep.number, "change": sweep.change}
        if start is not None:
            row["start_value"] = float(sweep.value[start])
        self.rows.append(row | {"arrows_changed": int((shown != self._last_policy).sum())})
        self._last_policy = shown
        if len(shown) <= KEPT_STATES:
            self.kept.append(sweep)

    def blocks(self, draw_all: bool) -> list[Block]:
        if self.kept and not isinstance(self.view, MapView):
            return list(self._table())
        return [Group(self._lines(draw_all))]

    def _lines(self, draw_all: bool) -> Iterator[Block]:
        """A line for each sweep, with the map if it is worth a look."""
        for number, row in enumerate(self.rows, 1):
            words = f"Sweep {number}: {self._words(row)}"
            telling = draw_all or number <= _DRAWN or row["arrows_changed"]
            if self.kept and telling and isinstance(self.view, MapView):
                sweep = self.kept[number - 1]
                picture = policy.picture(self.view, sweep)._replace(title=words)
                yield Figure([words, *policy.in_text(self.view, sweep), ""], [picture])
            else:
                yield words

    def _table(self) -> Iterator[Block]:
        """A row for each sweep, and a column for each of a few states."""
        if len(self.view.states) > _SIDE_BY_SIDE:
            yield f"The first {_SIDE_BY_SIDE} states; the replay and JSON have them all."
        rows = [["sweep", *map(self.view.name, self.view.states[:_SIDE_BY_SIDE]), "change"]]
        for sweep in self.kept:
            states = policy.rows(self.view, sweep, _SIDE_BY_SIDE)
            cells = [f"{value} {action}".rstrip() for _, value, action in states]
            rows.append([str(sweep.number), *cells, f"{sweep.change:.3g}"])
        yield Columns(rows, wide=True)

    def _words(self, row: dict[str, Any]) -> str:
        parts = [f"start {row['start_value']:.6g}"] if "start_value" in row else []
        parts.append(f"largest change {row['change']:.3g}")
        if row["arrows_changed"]:
            noun = "new arrow" if isinstance(self.view, MapView) else "new action"
            parts.append(counted(row["arrows_changed"], noun))
        return ", ".join(parts)

    def replay(self, title: str, solution: Solution, first: int | None = None) -> str:
        """A page that steps through the sweeps. It opens on the backup of the state `first`."""
        view, mdp, chances = self.view, solution.mdp, solution.chances
        keys = [view.key(state) for state in range(mdp.n_states)]
        if first is None:
            first = view.states[0] if view.start is None else view.start
        start = {"title": title, "legend": {}, "map_legend": {}, "first": keys[first]}
        frames = list(self._frames(solution))
        frames[-1] |= {"teaches": True, "ending": " ".join(policy.conclusion(view, solution))}
        outcomes = mdp.outcomes_by_name(keys, view.actions)
        story = {
            "start": start | _board(view) if isinstance(view, MapView) else start,
            "frames": frames,
            "states": keys,
            "listed": list(view.states),
            "actions": view.actions,
            "model": {"gamma": solution.gamma, "outcomes": outcomes},
        }
        if chances is not None:
            story["chances"] = [choice.tolist() for choice in np.split(chances, mdp.first[1:-1])]
        return page_of(story, "sweeps.js")

    def _frames(self, solution: Solution) -> Iterator[dict[str, Any]]:
        """Each has the values that its backups start `from`: the number of a frame, or a list."""
        in_rounds = solution.method == "pi"
        if not in_rounds:
            zeros = [0] * solution.mdp.n_states
            yield {"title": "Before the first sweep", "words": "every value is 0", "value": zeros}
        for sweep in [*self.kept[:_FRAMES], *self.kept[_FRAMES:][-1:]]:
            row = self.rows[sweep.number - 1]
            from_last_frame = not in_rounds and sweep.number <= _FRAMES
            yield {
                "title": f"{'Round' if in_rounds else 'Sweep'} {sweep.number}",
                "number": sweep.number,
                "from": sweep.number - 1 if from_last_frame else _rounded(sweep.lookahead),
                "improves": in_rounds,
                "words": self._words(row),
                "value": _rounded(sweep.value),
                "policy": self.view.shown_policy(sweep).tolist(),
                "teaches": row["arrows_changed"] > 0,
            }


def _rounded(values: Floats) -> list[float]:
    return [float(f"{value:.10g}") for value in values.tolist()]


def _board(view: MapView) -> dict[str, Any]:
    xs, ys = view.window
    squares = view.window.squares()
    return {
        "size": [len(xs), len(ys)],
        "corner": [xs.start, ys.start],
        "public": {key(square): sign for square in squares if (sign := view.sign(square))},
        "solid": [key(square) for square in squares if view.is_solid(square)],
        "ends": [view.key(state) for state in view.states if not view.decides(state)],
        "map_legend": view.board.legend,
        "arrows": [view.arrow(action) for action in range(len(view.actions))],
    }
