"""Dynamic programming as the textbook has it (Sutton and Barto, chapter 4).

Each loop yields its results one by one, and `methods` decides when they have converged.
"""

from collections.abc import Callable, Iterator

import numpy as np

from logicagent.planning.tabular import equations
from logicagent.planning.tabular.bellman import (
    Policy,
    action_values,
    first_pairs,
    greedy_pairs,
    max_a,
)
from logicagent.planning.tabular.model import MDP, Floats


def value_iteration(mdp: MDP, gamma: float, value: Floats) -> Iterator[Floats]:
    """Repeat V(s) ← max_a Q(s, a), in all states at once."""
    while True:
        value = max_a(mdp, action_values(mdp, value, gamma))
        yield value


def policy_evaluation(mdp: MDP, gamma: float, value: Floats, pi: Floats) -> Iterator[Floats]:
    """Repeat V(s) ← Σ_a π(a | s) Q(s, a), in all states at once."""
    while True:
        value = np.add.reduceat(pi * action_values(mdp, value, gamma), mdp.first[:-1])
        yield value


def policy_value(mdp: MDP, policy: Policy, gamma: float) -> Floats:
    """The limit of `policy_evaluation`, found by solving its linear equations."""
    return equations.solve(mdp.transition[policy], mdp.reward[policy], gamma)


def policy_improvement(mdp: MDP, policy: Policy, value: Floats, gamma: float) -> Policy:
    """π(s) ← argmax_a Q(s, a). In a tie, a state keeps the action that it has."""
    greedy = greedy_pairs(mdp, value, gamma)
    return np.where(greedy[policy], policy, first_pairs(mdp, greedy))


def policy_iteration(
    mdp: MDP,
    gamma: float,
    policy: Policy,
    evaluate: Callable[[MDP, Policy, float], Floats] = policy_value,
    improve: Callable[[MDP, Policy, Floats, float], Policy] = policy_improvement,
) -> Iterator[tuple[Policy, Floats]]:
    """Evaluate the policy and improve it, until it is stable."""
    tried = set()  # not only the last: rounding can swap two equally good policies for ever
    while (key := hash(policy.tobytes())) not in tried:
        tried.add(key)
        value = evaluate(mdp, policy, gamma)
        yield policy, value
        policy = improve(mdp, policy, value, gamma)
