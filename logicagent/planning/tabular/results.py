"""What the solvers give: a solution, and the sweeps on the way to it."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from logicagent.planning.tabular.model import MDP, Floats, Ints

if TYPE_CHECKING:
    from logicagent.planning.tabular.backups import Backup


@dataclass(frozen=True, eq=False)
class _Values:
    mdp: MDP = field(repr=False)
    gamma: float
    value: Floats

    if TYPE_CHECKING:

        @property
        def policy(self) -> Ints: ...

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

    def backup(self, state: Hashable) -> "Backup":
        """The Bellman backup of the state with this name, from these values."""
        from logicagent.planning.tabular.backups import backup

        return backup(self.mdp, self.value, self.gamma, state)


@dataclass(frozen=True, eq=False)
class Sweep(_Values):
    """One sweep of value iteration or policy evaluation, or one round of policy iteration.

    `policy` is the one that was evaluated, if that is deterministic, and else greedy for `value`.
    """

    number: int
    previous: Floats  # the values before it
    _actions: Ints | Callable[[], Ints]  # a greedy policy costs more than a sweep, so it can wait

    @cached_property
    def policy(self) -> Ints:
        return self._actions() if callable(self._actions) else self._actions

    @property
    def change(self) -> float:
        """The largest, in any state's value."""
        return float(np.abs(self.value - self.previous).max())


@dataclass(frozen=True, eq=False)
class Solution(_Values):
    """Values and a policy. It unpacks as `policy, value = ...`."""

    policy: Ints
    iterations: int
    converged: bool
    error_bound: float  # no value is further than this from the one that was asked for
    seconds: float = 0.0
    method: str = ""  # "vi", "pi", "fast" or "evaluation"
    warning: str = ""  # why it did not converge
    horizon: int | None = None  # the steps that the values look ahead, if not for ever
    missed_numba: bool = False  # would the extra [fast] have been used, if it were installed?
    model: Any = field(default=None, repr=False)  # as it was given: a lake can be drawn

    def __iter__(self) -> Iterator[Any]:
        return iter((self.policy, self.value))
