"""What the solvers give: a solution, the sweeps on the way to it, and one state's backup."""

from collections.abc import Hashable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from logicagent.display import printed
from logicagent.planning.tabular import bellman, undiscounted
from logicagent.planning.tabular.model import MDP, Floats, Ints, Mask


@dataclass(frozen=True)
class Outcome:
    state: Hashable  # the next state's name
    probability: float
    reward: float
    value: float  # of the next state


@dataclass(frozen=True)
class ActionValue:
    """Q(s, a) = Σ probability × (reward + γ × value), over the outcomes."""

    action: Hashable  # its name
    outcomes: tuple[Outcome, ...]
    q: float


@dataclass(frozen=True)
class Backup:
    """One state's Bellman backup, with every number that goes into it."""

    state: Hashable  # its name
    gamma: float
    actions: tuple[ActionValue, ...]  # in the model's order
    best: tuple[Hashable, ...]  # the action with the largest Q, or all that tie for it
    model: Any = field(default=None, repr=False, compare=False)  # as it was given

    __str__ = printed

    @property
    def q(self) -> dict[Hashable, float]:
        return {option.action: option.q for option in self.actions}

    @property
    def value(self) -> float:
        return max(self.q.values())

    @classmethod
    def of(cls, mdp: MDP, value: Floats, gamma: float, state: int, model: Any) -> "Backup":
        """Actions tie if they agree to seven digits, which is as far as solved values are sure."""
        actions = []
        for pair in range(*mdp.first[state : state + 2]):
            outcomes = tuple(
                Outcome(mdp.state_name(to), chance, reward, float(value[to]))
                for to, chance, reward in mdp.outcomes(pair)
            )
            q = sum(end.probability * (end.reward + gamma * end.value) for end in outcomes)
            actions.append(ActionValue(mdp.action_name(mdp.action[pair]), outcomes, q))
        top = max(actions, key=lambda option: option.q)
        rounding = bellman.TIE * sum(end.probability * abs(end.reward) for end in top.outcomes)
        best = [tie.action for tie in actions if np.isclose(tie.q, top.q, bellman.THETA, rounding)]
        return cls(mdp.state_name(state), gamma, tuple(actions), tuple(best), model)


@dataclass(frozen=True, eq=False)
class _Values:
    """Each state's value, and the action that earns it when the next state is worth `lookahead`.

    After a sweep, `lookahead` is the values before it. Where values are a fixed point, it is
    those values.
    """

    mdp: MDP = field(repr=False)
    gamma: float
    value: Floats
    _: KW_ONLY
    lookahead: Floats = field(repr=False)
    taken: bellman.Policy | None = field(default=None, repr=False)  # if the method chose them
    chances: Floats | None = field(default=None, repr=False)  # π(a | s), if a policy was given
    model: Any = field(default=None, repr=False)  # as it was given: a lake can be drawn

    @cached_property
    def policy(self) -> Ints:
        """Each state's action. Finding the greedy ones costs more than a sweep, so it waits."""
        taken = self.taken if self.chances is None else np.flatnonzero(self.chances)
        if taken is None or self.is_stochastic:
            taken = undiscounted.greedy_policy(self.mdp, self._greedy_for, self.gamma)
        return self.mdp.action[taken]

    @property
    def indifferent(self) -> Mask:
        """The states that have several actions, all equally good."""
        worse = ~bellman.greedy_pairs(self.mdp, self._greedy_for, self.gamma)
        return ~bellman.states_with(self.mdp, worse) & (np.diff(self.mdp.first) > 1)

    @property
    def is_stochastic(self) -> bool:
        """Are these the values of a given policy that draws its actions?"""
        return self.chances is not None and bool(np.count_nonzero(self.chances) > len(self.value))

    @property
    def _greedy_for(self) -> Floats:
        """No one action earns a stochastic policy's value, so its actions improve on that."""
        return self.value if self.is_stochastic else self.lookahead

    @property
    def value_by_name(self) -> dict[Hashable, float]:
        """Each state's value, under its name, or its number if the model has no names."""
        return dict(zip(map(self.mdp.state_name, range(len(self.value))), self.value.tolist()))

    @property
    def policy_by_name(self) -> dict[Hashable, Hashable]:
        """Each state's action, by their names. Absorbing states have none."""
        return {
            self.mdp.state_name(state): self.mdp.action_name(self.policy[state])
            for state in np.flatnonzero(~self.mdp.absorbing).tolist()
        }

    def backup(self, state: Hashable) -> Backup:
        """The Bellman backup behind the value of the state with this name."""
        return Backup.of(
            self.mdp, self.lookahead, self.gamma, self.mdp.state_number(state), self.model
        )


@dataclass(frozen=True, eq=False)
class Sweep(_Values):
    """One sweep of value iteration or policy evaluation, or one round of policy iteration."""

    number: int
    previous: Floats  # the values before it

    @property
    def change(self) -> float:
        """The largest, in any state's value."""
        return float(np.abs(self.value - self.previous).max())


@dataclass(frozen=True, eq=False)
class Solution(_Values):
    """Values and a policy. It unpacks as `policy, value = ...`."""

    iterations: int
    converged: bool
    error_bound: float  # no value is further than this from the one that was asked for
    seconds: float = 0.0
    method: str = ""  # "vi", "pi", "fast" or "evaluation"
    warning: str = ""  # why it did not converge
    horizon: int | None = None  # the steps that the values look ahead, if not for ever
    missed_numba: bool = False  # would the extra [fast] have been used, if it were installed?

    __str__ = printed

    def __iter__(self) -> Iterator[Any]:
        return iter((self.policy, self.value))
