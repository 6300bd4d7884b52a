"""The fast method: for each kind of model, the algorithm and the head start that suit it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np

from logicagent.planning.tabular import bellman, equations, given, methods, textbook, undiscounted
from logicagent.planning.tabular.bellman import SMALL, THETA, WIDEST, Policy
from logicagent.planning.tabular.model import MDP, Floats, Mask
from logicagent.planning.tabular.modified import modified_policy_iteration
from logicagent.planning.tabular.results import Solution

OnCompile = Callable[[float], None]  # is told the seconds that numba takes to compile

NEARLY_1 = 1 - 1e-9


def solve(mdp: MDP, gamma: float, theta: float, limit: int, on_compile: OnCompile) -> Solution:
    if gamma == 1:
        return _undiscounted(mdp, theta, limit, on_compile)
    value, sweeps = _first_values(mdp, gamma, theta, limit - 1, on_compile)
    found = modified_policy_iteration(mdp, gamma, value, theta, limit - sweeps)
    return replace(found, iterations=sweeps + found.iterations)


def _undiscounted(mdp: MDP, theta: float, limit: int, on_compile: OnCompile) -> Solution:
    # Sweeps soon finish a model with no cycle or no chance. Others may take them for ever.
    swept = methods.by_value_iteration(mdp, 1, np.zeros(mdp.n_states), theta, min(limit, 100))
    if swept.converged or swept.iterations == limit:
        return swept
    if numba_pays(mdp, 1):  # the policy for a slight discount needs few more rounds
        value, _ = _first_values(mdp, NEARLY_1, THETA, limit, on_compile)
        if not has_numba():
            value = modified_policy_iteration(mdp, NEARLY_1, value, THETA, 50).value
        policy = given.pairs(mdp, textbook.greedy_actions(mdp, value, NEARLY_1))
    else:
        policy = np.where(swept.value == 0, head_start(mdp), given.pairs(mdp, swept.policy))
    policy = undiscounted.made_proper(mdp, policy)
    found = methods.by_policy_iteration(mdp, 1, policy, limit - swept.iterations)
    return replace(found, iterations=swept.iterations + found.iterations)


def _first_values(
    mdp: MDP, gamma: float, theta: float, limit: int, on_compile: OnCompile
) -> tuple[Floats, int]:
    """Values to start from, which in a model with goals are often the answer, and their sweeps."""
    if limit and numba_pays(mdp, gamma):
        if has_numba():
            from logicagent.planning.tabular.gauss_seidel import gauss_seidel

            return gauss_seidel(mdp, gamma, theta, limit, _goals(mdp), on_compile)
        policy = head_start(mdp)
        if equations.elimination_cost(chain := mdp.transition[policy]) < np.inf:
            return equations.eliminate(chain, mdp.reward[policy], gamma), 1
    return np.zeros(mdp.n_states), 0


def head_start(mdp: MDP) -> Policy:
    """Head for the largest reward: policy iteration may spread it by only one step a round."""
    if mdp.n_states <= equations.DENSE_STATES:  # rounds are cheap, so keep the textbook's count
        return mdp.first[:-1]
    return undiscounted.approach(mdp, mdp.reward == mdp.reward.max())[0]


@cache
def has_numba() -> bool:
    """Is the extra [fast] installed? numba also refuses to load beside too new a numpy."""
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


def numba_pays(mdp: MDP, gamma: float) -> bool:
    """Gauss-Seidel pays in a large, sparse model with goals; with γ = 1, only if it has chance."""
    table, pairs = mdp.transition, len(mdp.state)
    if not table.large or mdp.n_actions > WIDEST or table.nnz > WIDEST * pairs:
        return False
    if gamma == 1 and (mdp.n_states <= SMALL or table.nnz == pairs):
        return False
    few_pay = 0 < np.count_nonzero(mdp.reward > mdp.reward.min()) <= pairs / 2
    return bool(few_pay or (np.count_nonzero(mdp.reward < 0) > pairs / 2 and mdp.absorbing.any()))


def _goals(mdp: MDP) -> Mask:
    """The states that pay, or where every step costs, those that cost least."""
    paying = mdp.reward > max(0, mdp.reward.min())
    return bellman.states_with(mdp, paying if paying.any() else mdp.reward == mdp.reward.max())
