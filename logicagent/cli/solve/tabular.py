"""What `solve` does with every tabular model, whatever it came from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from logicagent import limits
from logicagent.cli.output import Output, note, one_of, output_options, picture_option, replacing
from logicagent.errors import InputError

if TYPE_CHECKING:
    from logicagent.planning.tabular import Solution, Sweep
    from logicagent.render.solved.layout import Layout

SLOW = 0.5  # seconds of solving, which is about what numba takes to load

_OPTIONS = [
    click.option(
        "--method",
        type=one_of(["vi", "pi", "fast"]),
        help="Value iteration, policy iteration, or the fast method. [default: by size]",
    ),
    click.option("--theta", type=float, help="The error allowed in a value. [default: 1e-7]"),
    click.option("--max-iterations", type=click.IntRange(1), help="[default: 100000]"),
    click.option("--horizon", type=click.IntRange(0), metavar="K", help="Stop after K sweeps."),
    click.option(
        "--evaluate",
        metavar="POLICY",
        help="The values of a policy: uniform, an action to take always, or a file.",
    ),
    click.option("--why", metavar="STATE", help="Write out this state's Bellman backup."),
    click.option("--sweeps", is_flag=True, help="Show the convergence, sweep by sweep."),
    click.option("--compare", is_flag=True, help="Run all three methods."),
    click.option("--exact", is_flag=True, help="Give the start's value as a formula in γ."),
    picture_option("--heatmap", "Save a heat map of the values."),
    output_options("text", "json", "latex", "html"),
]


@dataclass(frozen=True)
class Request:
    """The options that every tabular model has."""

    method: str | None
    theta: float | None
    max_iterations: int | None
    horizon: int | None
    evaluate: str | None
    why: str | None
    sweeps: bool
    compare: bool
    exact: bool
    heatmap: Path | None
    output: Output

    def answer(
        self, title: str, layout: Layout, gamma: float, facts: Mapping[str, Any]
    ) -> Solution:
        """Solve the model, and write the report."""
        from logicagent.cli.solve.policies import read_policy
        from logicagent.planning.tabular import METHODS, given
        from logicagent.render.solved.report import Report
        from logicagent.render.solved.sweeps import Progress
        from logicagent.render.solved.why import Why

        self._check(layout)
        state = None if self.why is None else layout.find(self.why)
        policy = None if self.evaluate is None else read_policy(self.evaluate, layout)
        chances = None if policy is None else given.chances(layout.mdp, policy)
        progress = Progress(layout)
        watcher = progress if self.sweeps or self.output.format == "html" else None
        found = self._solve(layout, gamma, policy, self.method, self.horizon, watcher)
        why = formula = None
        if state is not None:
            last = found.horizon
            before = self._solve(layout, gamma, policy, None, last - 1) if last else found
            why = Why(layout, found, before.value, state, chances)
        if self.exact:
            from logicagent.planning.exact import value_formula

            taken = found.policy if policy is None else policy
            formula = value_formula(layout.mdp, taken, layout.start or 0)
        methods = METHODS if self.compare else ()
        compared = [
            found if m == self.method else self._solve(layout, gamma, None, m) for m in methods
        ]
        title += f", γ = {gamma:.15g}" + ("" if policy is None else f", policy {self.evaluate}")
        report = Report(title, facts, layout, found, progress, chances, why, compared, formula)
        if self.output.format == "json":
            self.output.write_json(report.json())
        else:
            self.output.write(getattr(report, self.output.format)())
        if not found.converged and (self.output.format != "text" or self.output.path):
            note(f"Not converged: {found.warning}.")
        if any(each.missed_numba and each.seconds > SLOW for each in (found, *compared)):
            note('This would be solved sooner with numba: run pip install ".[fast]" in the clone.')
        if self.heatmap:
            from logicagent.render.heatmap import heatmap
            from logicagent.render.policy import map_of

            with replacing(self.heatmap) as scratch:
                heatmap(found, map_of(layout)).savefig(scratch)
        return found

    def _check(self, layout: Layout) -> None:
        """Refuse what cannot be done, before any work."""
        from logicagent.render.solved.layout import Map
        from logicagent.render.solved.sweeps import KEPT_STATES

        optimum = self.evaluate is None and self.horizon is None
        for refused, cause in [
            (self.compare and not optimum, "--compare does not go with --horizon or --evaluate"),
            (self.evaluate and self.method, "--method finds a policy, and --evaluate is given one"),
            (self.exact and self.horizon is not None, "--exact does not go with --horizon"),
            (self.exact and layout.start is None, "--exact needs a model that has one start"),
            (self.why and self.horizon == 0, "no state is backed up before the first sweep"),
            (self.heatmap and not isinstance(layout, Map), "--heatmap needs a model with a map"),
        ]:
            if refused:
                raise InputError(cause)
        if self.output.format == "html":
            limits.require(layout.mdp.n_states, KEPT_STATES, "states in a replay")

    def _solve(
        self,
        layout: Layout,
        gamma: float,
        policy: Any,
        method: str | None,
        horizon: int | None = None,
        watcher: Callable[[Sweep], None] | None = None,
    ) -> Solution:
        from logicagent.planning.tabular import evaluate, solve

        options: dict[str, Any] = {"theta": self.theta, "max_iterations": self.max_iterations}
        options = {name: value for name, value in options.items() if value is not None}
        options |= {"horizon": horizon, "on_sweep": watcher}
        if policy is None:
            return solve(layout.mdp, gamma, method, **options)
        return evaluate(layout.mdp, policy, gamma, **options)


def request_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options of a `Request`, which is passed on as the first argument."""

    @wraps(function)
    def command(**options: Any) -> Any:
        request = Request(*(options.pop(each.name) for each in fields(Request)))
        return function(request, **options)

    decorated: Callable[..., Any] = command
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
