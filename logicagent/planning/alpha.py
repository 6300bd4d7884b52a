"""Policies as alpha vectors: QMDP's, and the simulation of any of them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from logicagent.errors import InputError
from logicagent.planning import tabular
from logicagent.planning.pomdp import POMDP, Floats, Indices
from logicagent.planning.pomdp.beliefs import (
    Dynamics,
    as_columns,
    batches,
    best_columns,
    one_thread,
)
from logicagent.planning.tabular.model import MDP

LONGEST_EPISODE = 10_000


@dataclass(frozen=True, eq=False)
class AlphaPolicy:
    """Each vector gives a value to every state. Take the action of the best one for the belief."""

    vectors: Floats  # [vector, state]
    actions: Indices

    def choose(self, belief: Floats) -> tuple[int, float]:
        """The action for this belief, and the value that its vector expects."""
        values = self.vectors @ belief
        best = values.argmax()
        return int(self.actions[best]), float(values[best])

    def action_values(self, belief: Floats) -> dict[int, float]:
        """For each action that has a vector, the value of its best one."""
        values = self.vectors @ belief
        return {a: float(values[self.actions == a].max()) for a in np.unique(self.actions).tolist()}

    def lines(self) -> Iterator[str]:
        """The lines of an .alpha file: for each vector its action, its values and a blank."""
        for action, vector in zip(self.actions, self.vectors):
            yield from (str(action), " ".join(map(repr, vector.tolist())), "")


def visible_values(
    transition: Sequence[csr_array], reward: Floats, discount: float
) -> tuple[Floats, Floats]:
    """The optimal values if the state could be seen: a bound from below, and one from above."""
    if discount == 1:
        raise InputError("the bounds need a discount below 1, such as --gamma 0.99")
    action, state = np.indices(reward.shape).reshape(2, -1)
    mdp = MDP.from_pairs(state, action, vstack(transition), reward.ravel())
    # No time limit can interrupt this, so a large model gets few sweeps, and looser bounds.
    sweeps = max(20, int(2e8 / (mdp.transition.nnz + 10 * len(state) + 20_000)))
    small = mdp.n_states <= 1000 and mdp.transition.nnz <= 200_000
    found = tabular.solve(mdp, discount, None if small else "vi", 1e-8, sweeps)
    least, most = reward.min() / (1 - discount), reward.max() / (1 - discount)
    error = found.error_bound
    return np.maximum(found.value - error, least), np.minimum(found.value + error, most)


def qmdp(model: POMDP) -> AlphaPolicy:
    """Act as if the state will be seen from the next step on. Its values are upper bounds."""
    _, value = visible_values(model.transition, model.reward, model.discount)
    future = np.array([matrix @ value for matrix in model.transition])
    return AlphaPolicy(model.reward + model.discount * future, np.arange(len(model.actions)))


def horizon(discount: float, weight: float) -> int:
    """After so many steps, all that follows has at most this share of the weight."""
    if discount == 1:
        return LONGEST_EPISODE
    steps = math.log(weight) / math.log(discount) if discount else 0
    return min(int(steps) + 1, LONGEST_EPISODE)


@dataclass(frozen=True)
class Simulation:
    episodes: int
    mean: float  # of the discounted returns
    stderr: float
    steps: int  # after which an episode was cut off
    ended: int  # episodes that reached a terminal state


@one_thread
def simulate(model: POMDP, policy: AlphaPolicy, episodes: int = 1000, seed: int = 0) -> Simulation:
    """Run the policy against hidden true states, which alone decide the rewards."""
    if episodes < 2:
        raise InputError("a simulation needs at least 2 episodes")
    dynamics, random = Dynamics(model), np.random.default_rng(abs(seed))
    vectors = as_columns(policy.vectors)
    returns, ended, steps = np.zeros(episodes), 0, horizon(model.discount, 1e-4)
    for part in batches(episodes, len(model.states)):
        running = np.arange(*part.indices(episodes))
        states = random.choice(len(model.states), len(running), p=model.start)
        beliefs = np.tile(model.start, (len(running), 1))
        for step in range(steps):
            actions = policy.actions[best_columns(beliefs, vectors)[0]]
            returns[running] += model.discount**step * model.reward[actions, states]
            states, beliefs = dynamics.step(states, beliefs, actions, random)
            alive = ~model.terminal[states]
            ended += len(running) - int(alive.sum())
            running, states, beliefs = running[alive], states[alive], beliefs[alive]
            if not len(running):
                break
    stderr = float(returns.std(ddof=1)) / math.sqrt(episodes)
    return Simulation(episodes, float(returns.mean()), stderr, steps, ended)
