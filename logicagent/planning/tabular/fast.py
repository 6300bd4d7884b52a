"""The fast method: for each kind of model, the algorithm and the head start that suit it."""

from dataclasses import replace

import numpy as np

from logicagent.planning.tabular import bellman, equations, given, methods, textbook, undiscounted
from logicagent.planning.tabular.bellman import SMALL, THETA, WIDEST, Policy
from logicagent.planning.tabular.extra import Extra
from logicagent.planning.tabular.model import MDP, Floats, Mask
from logicagent.planning.tabular.modified import modified_policy_iteration
from logicagent.planning.tabular.results import Solution

NEARLY_1 = 1 - 1e-9


def solve(mdp: MDP, gamma: float, theta: float, limit: int, extra: Extra) -> Solution:
    """Work backward from any goals, and let modified policy iteration finish or confirm that."""
    if gamma == 1:
        return _undiscounted(mdp, theta, limit, extra)
    theta *= min(1, np.abs(mdp.reward).max() / (1 - gamma))  # or tiny values would all pass
    value, sweeps = np.zeros(mdp.n_states), 0
    if limit > 1 and _has_goals(mdp):
        value, sweeps = _from_the_goals(mdp, gamma, theta, limit - 1, extra)
    found = modified_policy_iteration(mdp, gamma, value, theta, limit - sweeps, extra)
    return replace(found, iterations=sweeps + found.iterations)


def _undiscounted(mdp: MDP, theta: float, limit: int, extra: Extra) -> Solution:
    """Policy iteration, from a policy that needs few more rounds."""
    has_chance = mdp.transition.nnz > len(mdp.state)
    hard = mdp.n_states > SMALL and has_chance and not undiscounted.is_acyclic(mdp)
    if hard and limit > 1 and _has_goals(mdp):
        value, sweeps = _from_the_goals(mdp, NEARLY_1, THETA, limit - 1, extra)
        if extra.missed:
            value = modified_policy_iteration(mdp, NEARLY_1, value, THETA, 50, extra).value
        policy = given.pairs(mdp, textbook.greedy_actions(mdp, value, NEARLY_1))
    else:  # sweeps soon finish a model with no cycle or no chance, but others may take for ever
        swept = methods.by_value_iteration(mdp, 1, np.zeros(mdp.n_states), theta, min(limit, 100))
        if swept.converged or (sweeps := swept.iterations) == limit:
            return swept
        policy = np.where(swept.value == 0, head_start(mdp), given.pairs(mdp, swept.policy))
    policy = undiscounted.made_proper(mdp, policy)
    found = methods.by_policy_iteration(mdp, 1, policy, limit - sweeps)
    return replace(found, iterations=sweeps + found.iterations)


def _from_the_goals(
    mdp: MDP, gamma: float, theta: float, limit: int, extra: Extra
) -> tuple[Floats, int]:
    """Values to start from, which with numba are often the answer, and the sweeps they took."""
    if compiled := extra.load("gauss_seidel"):
        value, sweeps = compiled.gauss_seidel(mdp, gamma, theta, limit, _goals(mdp), extra.untimed)
        return value, sweeps
    policy = head_start(mdp)
    if equations.elimination_cost(chain := mdp.transition[policy]) < np.inf:
        return equations.eliminate(chain, mdp.reward[policy], gamma), 1
    return np.zeros(mdp.n_states), 0


def head_start(mdp: MDP) -> Policy:
    """Head for the largest reward: policy iteration may spread it by only one step a round."""
    if mdp.n_states <= equations.DENSE_STATES:  # rounds are cheap, so keep the textbook's count
        return mdp.first[:-1]
    return undiscounted.approach(mdp, mdp.reward == mdp.reward.max())[0]


def _has_goals(mdp: MDP) -> bool:
    """Is it large and sparse, and do few actions pay, or most cost until the episode ends?"""
    table, pairs = mdp.transition, len(mdp.state)
    if not table.large or mdp.n_actions > WIDEST or table.nnz > WIDEST * pairs:
        return False
    few_pay = 0 < np.count_nonzero(mdp.reward > mdp.reward.min()) <= pairs / 2
    return bool(few_pay or (np.count_nonzero(mdp.reward < 0) > pairs / 2 and mdp.absorbing.any()))


def _goals(mdp: MDP) -> Mask:
    """The states that pay, or where every step costs, those that cost least."""
    paying = mdp.reward > max(0, mdp.reward.min())
    return bellman.states_with(mdp, paying if paying.any() else mdp.reward == mdp.reward.max())
