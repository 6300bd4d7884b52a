"""Dynamic programming as the textbook has it (Sutton and Barto, chapter 4).

Each loop yields its sweeps one by one, and `methods` decides when they have converged.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count

import numpy as np

from logicagent.planning.tabular import bellman, equations, undiscounted
from logicagent.planning.tabular.bellman import Policy
from logicagent.planning.tabular.model import MDP, Floats, Ints
from logicagent.planning.tabular.results import Sweep


def value_iteration(mdp: MDP, gamma: float, value: Floats) -> Iterator[Sweep]:
    """Repeat V(s) ← max_a Q(s, a), in all states at once."""
    for number in count(1):
        previous, value = value, bellman.bellman_operator(mdp, value, gamma)
        yield Sweep(mdp, gamma, value, number, previous, partial(greedy_actions, mdp, value, gamma))


def policy_iteration(mdp: MDP, gamma: float, policy: Policy) -> Iterator[Sweep]:
    """Evaluate the policy and improve it, until it is stable."""
    value = np.zeros(mdp.n_states)
    tried = set()  # not only the last: rounding can swap two equally good policies for ever
    for number in count(1):
        previous, value = value, policy_value(mdp, policy, gamma)
        yield Sweep(mdp, gamma, value, number, previous, mdp.action[policy])
        tried.add(hash(policy.tobytes()))
        policy = policy_improvement(mdp, policy, value, gamma)
        if hash(policy.tobytes()) in tried:
            return


def policy_evaluation(mdp: MDP, gamma: float, chances: Floats) -> Iterator[Sweep]:
    """Repeat V(s) ← Σ π(a | s) Q(s, a), from zero. `chances` has π(a | s) for each pair."""
    process, value = mdp.following(chances), np.zeros(mdp.n_states)
    for number in count(1):
        previous, value = value, bellman.action_values(process, value, gamma)
        actions = partial(actions_shown, mdp, chances, value, gamma)
        yield Sweep(mdp, gamma, value, number, previous, actions)


def actions_shown(mdp: MDP, chances: Floats, value: Floats, gamma: float) -> Ints:
    """A policy's own actions, or if it is stochastic, those that are greedy for its values."""
    taken = mdp.action[chances > 0]
    return taken if len(taken) == mdp.n_states else greedy_actions(mdp, value, gamma)


def policy_improvement(mdp: MDP, policy: Policy, value: Floats, gamma: float) -> Policy:
    """π(s) ← argmax_a Q(s, a). In a tie, a state keeps the action that it has."""
    greedy = bellman.greedy_pairs(mdp, value, gamma)
    improved = np.where(greedy[policy], policy, bellman.first_pairs(mdp, greedy))
    return undiscounted.safeguard(mdp, policy, improved, value) if gamma == 1 else improved


def policy_value(mdp: MDP, policy: Policy, gamma: float) -> Floats:
    """The limit of `policy_evaluation`, found by solving its linear equations."""
    if gamma == 1:
        return undiscounted.total_reward(mdp, policy)
    return equations.chain_values(mdp.transition[policy], mdp.reward[policy], gamma)


def greedy_actions(mdp: MDP, value: Floats, gamma: float) -> Ints:
    """argmax_a Q(s, a) for each state. In a tie it is the first, or with γ = 1 a proper one."""
    if gamma == 1:
        return mdp.action[undiscounted.proper_greedy(mdp, value)]
    return mdp.action[bellman.first_pairs(mdp, bellman.greedy_pairs(mdp, value, gamma))]
