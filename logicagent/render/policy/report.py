"""All that `solve` found for a tabular model, as blocks and as JSON."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Any

from logicagent.planning.tabular import Backup, Solution, Sweep
from logicagent.planning.tabular.results import ActionValue
from logicagent.render import policy
from logicagent.render.blocks import Block, Columns, Heading, Math, Outline
from logicagent.render.policy.sweeps import SweepLog
from logicagent.render.policy.view import LakeView, View, view_of
from logicagent.trace.events import key
from logicagent.wording import counted, plural

_MOST = 20  # actions of a backup, and outcomes of each, that are written out


@dataclass
class SolvedModel:
    title: str
    view: View
    solution: Solution
    sweeps: SweepLog
    state: int | None  # whose backup is written out
    compared: Sequence[Solution] = ()  # by each method
    formula: Any = None  # the start's value, from sympy

    def blocks(self) -> Iterator[Block]:
        yield Heading(self.title, underlined=False)
        yield from self.sweeps.blocks(draw_all=self.solution.horizon is not None)
        yield from policy.values(self.view, self.solution)
        if self.state is not None:
            backup = self.solution.backup(self.view.mdp.state_name(self.state))
            yield from describe_backup(backup, self.view, self.solution)
        if self.compared:
            yield self._comparison()
        if self.formula is not None:
            text = str(self.formula).replace("**", "^").replace("*", "·").replace("/", " / ")
            latex = re.sub(r"\^(\d+)", r"^{\1}", text).replace("·", "").replace("γ", r"\gamma")
            yield "Under this policy, for any γ, the start is worth"
            # TeX limits the length of a line of source, and by itself never breaks at a slash.
            latex = textwrap.fill(latex.replace("/", r"/\allowbreak"), 1000)
            yield Outline([(0, Math(text, latex))], hang=2)

    def _comparison(self) -> Columns:
        start = self.view.start
        first = "first value" if start is None else "start value"
        rows = [["method", "iterations", "seconds", first, "error bound", "converged"]]
        for run in self.compared:
            figures = f"{run.seconds:.3g}", f"{run.value[start or 0]:.9g}", f"{run.error_bound:.2g}"
            converged = "yes" if run.converged else "no"
            rows.append([run.method, f"{run.iterations:,}", *figures, converged])
        return Columns(rows, wide=True)

    def json(self) -> dict[str, Any]:
        solution, kept = self.solution, map(self._values, self.sweeps.kept)
        fields = {"gamma": solution.gamma} | self._figures(solution) | self._values(solution)
        extras = {
            "sweeps": [row | next(kept, {}) for row in self.sweeps.rows],
            "why": self.state is not None and self._why(self.state),
            "methods": list(map(self._figures, self.compared)),
            "formula": self.formula is not None and str(self.formula),
        }
        return fields | {name: extra for name, extra in extras.items() if extra}

    def _values(self, result: Solution | Sweep) -> dict[str, Any]:
        """By the states' names. A lake's are lists by number, as its course has them."""
        view, value, chosen = self.view, result.value.tolist(), result.policy.tolist()
        acts = self.solution.horizon != 0  # with no step left, no action is taken
        if isinstance(view, LakeView):
            return {"value": value, "policy": chosen if acts else []}
        deciding = filter(view.decides, view.states if acts else ())
        action = view.mdp.action_name
        return {
            "value": {view.key(state): value[state] for state in view.states},
            "policy": {view.key(state): action(chosen[state]) for state in deciding},
        }

    def _figures(self, solution: Solution) -> dict[str, Any]:
        start = self.view.start
        return {
            "method": solution.method,
            **({} if start is None else {"start_value": float(solution.value[start])}),
            **({} if solution.horizon is None else {"horizon": solution.horizon}),
            "iterations": solution.iterations,
            "converged": solution.converged,
            "error_bound": solution.error_bound if isfinite(solution.error_bound) else None,
            "seconds": solution.seconds,
            **({"warning": solution.warning} if solution.warning else {}),
        }

    def _why(self, state: int) -> dict[str, Any]:
        view, mdp = self.view, self.view.mdp
        backup = self.solution.backup(mdp.state_name(state))
        return {
            "state": view.key(state),
            "q": {key(action): q for action, q in backup.q.items()},
            "best": list(map(key, backup.best)),
            "outcomes": {
                key(option.action): [
                    vars(end) | {"state": view.key(mdp.state_number(end.state))}
                    for end in option.outcomes
                ]
                for option in backup.actions
            },
        }


def describe_backup(
    backup: Backup, view: View | None = None, solution: Solution | None = None
) -> list[Block]:
    """Each action's Q written out, the best first. `solution` adds what the policy makes of it."""
    view = view or view_of(backup.model)
    state = view.mdp.state_number(backup.state)
    ranked = sorted(backup.actions, key=lambda option: -option.q)
    no_choice = len({option.outcomes for option in ranked}) == 1
    rows = [["action", "Q", "", "P × (reward + γ × value)", "next state"]]
    for option in ranked[: 1 if no_choice else _MOST]:
        label = "any" if no_choice and len(ranked) > 1 else key(option.action)
        rows += _terms(view, label, option, backup.gamma)
    if len(ranked) > _MOST and not no_choice:
        rows.append([f"and {len(ranked) - _MOST} more", "", "", "", ""])

    name = view.name(state)
    subject = f"state {name}" if name.isdigit() else name
    if no_choice:
        words = f"There is no choice to make, and {subject} is worth {_figure(backup.value)}."
    elif solution and (chances := _chances(solution, state)):
        words = f"{_following(backup, chances, subject)} For these values, {_winners(backup)}."
    else:
        words = f"{_winners(backup)}, so {subject} is worth {_figure(backup.value)}."
    if solution and (last := solution.horizon):
        words += f" This is sweep {last}, so the next states have their values"
        words += f" from sweep {last - 1}."
    return [Heading(f"The Bellman backup of {name}"), Columns(rows, wide=True), words]


def _chances(solution: Solution, state: int) -> list[float]:
    """π(a | s) if the values are a policy's that need not be the best, and otherwise nothing."""
    pairs = slice(*solution.mdp.first[state : state + 2])
    if solution.chances is not None:
        return list(solution.chances[pairs])
    if solution.converged:
        return []
    return [float(action == solution.policy[state]) for action in solution.mdp.action[pairs]]


def _terms(view: View, label: str, option: ActionValue, gamma: float) -> list[list[str]]:
    """A row for each outcome of one action, the likeliest first."""
    rows = []
    for end in sorted(option.outcomes, key=lambda end: -end.probability)[:_MOST]:
        term = f"{end.probability:.4g} × ({end.reward:g} + {gamma:.15g} × {_figure(end.value)})"
        rows.append(["", "", "+", term, view.name(view.mdp.state_number(end.state))])
    if len(option.outcomes) > _MOST:
        rows.append(["", "", "+", counted(len(option.outcomes) - _MOST, "more term"), ""])
    rows[0][:3] = label, _figure(option.q), "="
    return rows


def _winners(backup: Backup) -> str:
    *others, last = names = list(map(key, backup.best))
    if len(names) > _MOST:
        return f"{len(names)} actions tie"
    words = f"{', '.join(others)} and {last} tie" if others else f"{last} is best"
    return f"{plural(len(names), 'Action')} {words}" if last.isdigit() else words


def _following(backup: Backup, chances: list[float], subject: str) -> str:
    """What the state is worth under a policy that takes each action with its chance."""
    taken = [(chance, option) for chance, option in zip(chances, backup.actions) if chance]
    worth = _figure(sum(chance * option.q for chance, option in taken))
    if len(taken) == 1:
        return f"The policy takes {key(taken[0][1].action)}, so {subject} is worth {worth}."
    terms = " + ".join(f"{chance:.4g} × {_figure(option.q)}" for chance, option in taken)
    return f"The policy draws its action, so {subject} is worth {terms} = {worth}."


def _figure(value: float) -> str:
    """Four decimals, or four digits of a tiny value."""
    return f"{value + 0:.4g}" if abs(value) < 0.1 else f"{value:.4f}".rstrip("0").rstrip(".")
