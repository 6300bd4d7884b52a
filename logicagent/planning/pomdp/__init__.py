"""A partially observable Markov decision process, and the exact filter for its beliefs.

A belief is a vector that gives each state its probability. States, actions and observations are
numbered from 0, in the order of their names.
"""

from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from logicagent.errors import InputError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class POMDP:
    states: tuple[str, ...]
    actions: tuple[str, ...]
    observations: tuple[str, ...]
    transition: tuple[csr_array, ...]  # [a][s, s′] = P(s′ | s, a)
    sensor: tuple[csr_array, ...]  # [a][s′, o] = P(o | a, s′)
    reward: Floats  # [a, s], averaged over the next state and the observation
    start: Floats
    discount: float
    costs: bool = False  # the author thinks in costs, of which `reward` is the negative

    def __post_init__(self) -> None:
        if not 0 <= self.discount <= 1:
            raise InputError(f"the discount must be from 0 to 1, not {self.discount}")
        actions, states = len(self.actions), len(self.states)
        if self.reward.shape != (actions, states) or not np.isfinite(self.reward).all():
            raise InputError("the reward needs a finite number for each action and state")
        _check("transition", self.transition, actions, (states, states))
        _check("sensor", self.sensor, actions, (states, len(self.observations)))
        _check("start", (csr_array(self.start[None]),), 1, (1, states))

    def update(self, belief: Floats, action: int, observation: int) -> Floats:
        """The belief after doing `action` and then seeing `observation`, by Bayes' rule."""
        into, likelihood = self._transposed[action]
        states, chances = _row(likelihood, observation)
        joint = np.zeros(len(self.states))
        joint[states] = (into @ belief)[states] * chances
        if not joint.any():
            seen, done = self.observations[observation], self.actions[action]
            raise InputError(f"{seen} cannot be observed after {done} from this belief")
        return joint / float(joint.sum())

    def observation_chances(self, belief: Floats, action: int) -> Floats:
        """P(o | belief, action) for each observation o."""
        into, likelihood = self._transposed[action]
        chances: Floats = likelihood @ (into @ belief)
        return chances

    def sample(self, state: int, action: int, random: Random) -> tuple[int, int]:
        """Draw the next state, and what is observed there."""
        after = _draw(self.transition[action], state, random)
        return after, _draw(self.sensor[action], after, random)

    @cached_property
    def _transposed(self) -> list[tuple[csr_array, csr_array]]:
        return [(csr_array(t.T), csr_array(z.T)) for t, z in zip(self.transition, self.sensor)]

    @cached_property
    def terminal(self) -> NDArray[np.bool_]:
        """Which states no action leaves and no action earns anything in."""
        stays = np.array([matrix.diagonal() == 1 for matrix in self.transition])
        ended: NDArray[np.bool_] = (stays & (self.reward == 0)).all(axis=0)
        return ended


def _row(matrix: csr_array, row: int) -> tuple[Indices, Floats]:
    filled = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[filled], matrix.data[filled]


def _draw(matrix: csr_array, row: int, random: Random) -> int:
    columns, chances = _row(matrix, row)
    return int(random.choices(columns.tolist(), chances.tolist())[0])


def _check(what: str, matrices: tuple[csr_array, ...], count: int, shape: tuple[int, int]) -> None:
    if len(matrices) != count or any(matrix.shape != shape for matrix in matrices):
        raise InputError(f"the {what} must have the shape {(count, *shape)}")
    for matrix in matrices:
        if (matrix.data < 0).any() or not (abs(matrix.sum(axis=1) - 1) < 1e-9).all():
            raise InputError(f"each row of the {what} must hold probabilities that sum to 1")
