"""One state's Bellman backup, written out with its numbers."""

from collections.abc import Hashable, Sequence
from typing import Any

from logicagent.planning.tabular import Solution, backup
from logicagent.planning.tabular.model import Floats
from logicagent.planning.tabular.results import ActionValue
from logicagent.render.blocks import Block, Heading
from logicagent.render.policy import columns
from logicagent.render.solved.layout import Layout
from logicagent.wording import counted, plural

_MOST = 20  # actions, and outcomes of each, that are written out


class Why:
    """The backup of `state` from `before`, the values that led to those of `found`.

    `chances` has π(a | s) for each pair, if a given policy was evaluated.
    """

    def __init__(
        self, layout: Layout, found: Solution, before: Floats, state: int, chances: Floats | None
    ) -> None:
        mdp = layout.mdp
        self.layout, self.found, self.state = layout, found, state
        self.backup = backup(mdp, before, found.gamma, mdp.state_name(state))
        pairs = slice(*mdp.first[state : state + 2])
        self.names = {mdp.action_name(a): layout.actions[a] for a in mdp.action[pairs].tolist()}
        self.best = [self.names[each] for each in self.backup.best]
        self.chances = None if chances is None else chances[pairs].tolist()

    def json(self) -> dict[str, Any]:
        outcomes = {
            self.names[each.action]: [
                vars(outcome) | {"state": self.layout.key(self._number(outcome.state))}
                for outcome in each.outcomes
            ]
            for each in self.backup.actions
        }
        q = {self.names[action]: worth for action, worth in self.backup.q.items()}
        state = self.layout.key(self.state)
        return {"state": state, "q": q, "best": self.best, "outcomes": outcomes}

    def blocks(self) -> list[Block]:
        actions = sorted(self.backup.actions, key=lambda each: -each.q)
        rows = [["action", "Q", "", "P × (reward + γ × value)", "next state"]]
        alike = len(actions) > 1 and len({each.outcomes for each in actions}) == 1
        for each in actions[: 1 if alike else _MOST]:
            rows += self._rows("any" if alike else self.names[each.action], each)
        if len(actions) > _MOST and not alike:
            rows.append([f"and {len(actions) - _MOST} more", "", "", "", ""])
        heading = Heading(f"The Bellman backup of {self.layout.name(self.state)}")
        return [heading, columns(rows), " ".join([*self._conclusion(alike), *self._horizon()])]

    def _rows(self, name: str, action: ActionValue) -> list[list[str]]:
        outcomes = sorted(action.outcomes, key=lambda each: -each.probability)
        gamma = f"{self.backup.gamma:.15g}"
        rows = [
            [
                *("", "", "+"),
                f"{each.probability:.4g} × ({each.reward:g} + {gamma} × {_figure(each.value)})",
                self.layout.name(self._number(each.state)),
            ]
            for each in outcomes[:_MOST]
        ]
        if len(outcomes) > _MOST:
            rows.append(["", "", "+", counted(len(outcomes) - _MOST, "more term"), ""])
        rows[0][:3] = name, _figure(action.q), "="
        return rows

    def _number(self, name: Hashable) -> int:
        mdp = self.layout.mdp
        return mdp.state_number(name) if mdp.state_names else int(str(name))

    def _conclusion(self, alike: bool) -> list[str]:
        name, worth = self.layout.name(self.state), _figure(self.found.value[self.state])
        name = f"state {name}" if name.isdigit() else name
        if alike or len(self.names) == 1:
            return [f"There is no choice to make, and {name} is worth {worth}."]
        best = f"{self.best[0]} is best" if len(self.best) == 1 else f"{_and(self.best)} tie"
        if self.best[0].isdigit():
            best = f"{plural(len(self.best), 'Action')} {best}"
        if self.chances is None:
            return [f"{best}, so {name} is worth {_figure(self.backup.value)}."]
        taken = [(p, each) for p, each in zip(self.chances, self.backup.actions) if p]
        if len(taken) == 1:
            taking = f"takes {self.names[taken[0][1].action]}, so {name} is worth {worth}"
        else:
            terms = " + ".join(f"{p:.4g} × {_figure(each.q)}" for p, each in taken)
            taking = f"draws its action, so {name} is worth {terms} = {worth}"
        return [f"The policy {taking}.", f"For these values, {best}."]

    def _horizon(self) -> list[str]:
        if not (last := self.found.horizon):
            return []
        return [
            f"This is sweep {last}, so the next states have their values from sweep {last - 1}."
        ]


def _figure(value: float) -> str:
    """Four decimals, or four digits of a tiny value."""
    return f"{value + 0:.4g}" if abs(value) < 0.1 else f"{value:.4f}".rstrip("0").rstrip(".")


def _and(names: Sequence[str]) -> str:
    if len(names) > _MOST:
        return f"{len(names)} actions"
    return f"{', '.join(names[:-1])} and {names[-1]}"
