"""A policy that an agent follows, and the numbers behind it, which only a trace asks for."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import Any

from logicagent.planning.goals import Heat, Square, TabularGoal
from logicagent.planning.tabular import Solution
from logicagent.planning.tabular.model import MDP


class Followed:
    """What is asked for again at every step is worked out once. It holds no model, so that a
    cache that is keyed weakly by the model can let go of it."""

    def __init__(self, found: Solution) -> None:
        self.policy, self.value = found.policy, found.value
        self._squares: Mapping[Square, int] = {}  # those of the heat map and the model
        self._heat = Heat("value", {})
        self._model: dict[str, Any] | None = None

    def _use_squares_of(self, goal: TabularGoal[Any]) -> None:
        if goal.squares != self._squares:
            self._squares, self._model = dict(goal.squares), None
            self._heat = Heat("value", {at: self.value[s] for at, s in goal.squares.items()})

    def heat(self, goal: TabularGoal[Any]) -> Heat:
        self._use_squares_of(goal)
        return self._heat

    def action_values(self, goal: TabularGoal[Any]) -> list[tuple[str, float]]:
        """Q(s, a) where the agent is: for the action that it takes, and then the next best."""
        mdp, table, weighed = goal.mdp, goal.mdp.transition, {}
        for pair in range(*mdp.first[goal.state : goal.state + 2]):
            row = slice(*table.indptr[pair : pair + 2])
            ahead = table.data[row] @ self.value[table.indices[row]]
            weighed[int(mdp.action[pair])] = float(mdp.reward[pair] + goal.gamma * ahead)
        taken = self.policy[goal.state]
        ranked = sorted(weighed, key=lambda action: (action != taken, -weighed[action]))
        return [(_name(goal.actions[a]), weighed[a]) for a in ranked if weighed[a] > -inf]

    def model(self, goal: TabularGoal[Any]) -> dict[str, Any]:
        """All that any state's backup needs, as JSON values. It is empty without a map."""
        self._use_squares_of(goal)
        if self._model is None and goal.on_a_map:
            mdp = goal.mdp
            names = [_name(mdp.state_name(state)) for state in range(mdp.n_states)]
            if mdp.absorbing[-1] and mdp.state_name(mdp.n_states - 1) in (None, mdp.n_states - 1):
                names[-1] = "end"
            for square, state in goal.squares.items():
                names[state] = _name(square)
            outcomes = outcomes_by_name(mdp, names, list(map(_name, goal.actions)))
            value = {name: each for name, each in zip(names, self.value.tolist()) if each > -inf}
            self._model = {"gamma": goal.gamma, "value": value, "outcomes": outcomes}
        return self._model or {}


def outcomes_by_name(mdp: MDP, states: Sequence[str], actions: Sequence[str]) -> dict[str, Any]:
    """For each state, a list of [action, its outcomes], each [next state, probability, reward]."""
    paid = None if mdp.payoff is None else _rows(mdp.payoff)
    table: dict[str, list[Any]] = {name: [] for name in states}
    pairs = zip(mdp.state.tolist(), mdp.action.tolist(), mdp.reward.tolist(), _rows(mdp.transition))
    for pair, (state, action, reward, chances) in enumerate(pairs):
        outcomes = [
            [states[to], chance, reward if paid is None else paid[pair].get(to, 0)]
            for to, chance in chances.items()
        ]
        table[states[state]].append([actions[action], outcomes])
    return table


def _rows(table: Any) -> list[dict[int, float]]:
    """The entries of a sparse matrix, to 12 digits."""
    entries = list(zip(table.indices.tolist(), table.data.round(12).tolist()))
    starts = table.indptr.tolist()
    return [dict(entries[start:stop]) for start, stop in pairwise(starts)]


def _name(thing: object) -> str:
    return ",".join(map(str, thing)) if isinstance(thing, tuple) else str(thing)
