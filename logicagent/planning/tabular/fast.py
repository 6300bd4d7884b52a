"""The fast method: for each kind of model, the algorithm and the head start that suit it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np

from logicagent.planning.tabular import bellman, given, methods, undiscounted
from logicagent.planning.tabular.bellman import SMALL, THETA, TIE, Policy
from logicagent.planning.tabular.model import MDP
from logicagent.planning.tabular.results import Solution
from logicagent.planning.tabular.sparse import DENSE_STATES


def solve(
    mdp: MDP, gamma: float, theta: float, limit: int, on_compile: Callable[[float], None]
) -> Solution:
    """`on_compile` is told the seconds that numba takes to fit its loop to the model's shape."""

    def compiled(discount: float, tolerance: float, sweeps: int) -> Solution | None:
        if not (numba_pays(mdp, gamma) and has_numba()):
            return None
        from logicagent.planning.tabular.gauss_seidel import gauss_seidel

        return gauss_seidel(mdp, discount, tolerance, sweeps, on_compile)

    if gamma < 1:
        return compiled(gamma, theta, limit) or modified_policy_iteration(mdp, gamma, theta, limit)
    # Sweeps soon finish a model with no cycle or no chance. Others may take them for ever.
    swept = methods.by_value_iteration(mdp, 1, np.zeros(mdp.n_states), theta, min(limit, 100))
    if swept.converged or swept.iterations == limit:
        return swept
    if near := compiled(1 - 1e-9, THETA, 2000):  # its policy needs few more rounds
        policy = given.pairs(mdp, near.policy)
    else:
        policy = np.where(swept.value == 0, head_start(mdp), given.pairs(mdp, swept.policy))
    policy = undiscounted.made_proper(mdp, policy)
    found = methods.by_policy_iteration(mdp, 1, policy, limit - swept.iterations)
    return replace(found, iterations=swept.iterations + found.iterations)


@cache
def has_numba() -> bool:
    """Is the extra [fast] installed? numba also refuses to load beside too new a numpy."""
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


def numba_pays(mdp: MDP, gamma: float) -> bool:
    """Gauss-Seidel pays in a large model with few rewards; with γ = 1, only if it has chance."""
    if not mdp.transition.large:
        return False
    if gamma == 1 and (mdp.n_states <= SMALL or mdp.transition.nnz == len(mdp.state)):
        return False
    paying = int(np.count_nonzero(mdp.reward > min(0.0, mdp.reward.min())))
    return 0 < paying <= len(mdp.state) / 2


def head_start(mdp: MDP) -> Policy:
    """Head for the largest reward: policy iteration may spread it by only one step a round."""
    if mdp.n_states <= DENSE_STATES:  # rounds are cheap, so keep the textbook's count
        return mdp.first[:-1]
    return undiscounted.approach(mdp, mdp.reward == mdp.reward.max())[0]


def modified_policy_iteration(mdp: MDP, gamma: float, theta: float, limit: int) -> Solution:
    """After each full backup, follow its greedy policy with cheap sweeps while that pays."""
    value, q, policy = np.zeros(mdp.n_states), mdp.reward, np.full(mdp.n_states, -1)
    for rounds in range(1, limit + 1):
        new = bellman.state_max(mdp, q)
        if (done := bellman.has_converged(value, new, gamma, theta)) or rounds == limit:
            break
        gap = new[mdp.state] - q
        before, policy = policy, bellman.first_pairs(mdp, gap == 0)
        if switched := np.mean(policy != before):
            chain, reward = mdp.transition[policy], mdp.reward[policy]
        # The fewer states switched, the more exactly this policy is worth knowing.
        enough = max(np.ptp(new - value) * switched / 30, theta * (1 - gamma) / 2)
        for sweep in range(50):
            old, new = new, reward + chain @ (gamma * new)
            if sweep % 2 and np.ptp(new - old) <= enough:
                break
        previous, value = value, new + bellman.extrapolation(new - old, gamma)
        # Action elimination: no Q has gained more on another than the values have spread.
        rise = gamma * (value - previous)
        rivals = gap <= np.ptp(rise) + 100 * TIE * np.abs(value).max()
        rivals[policy] = False
        if np.count_nonzero(rivals) > len(q) / 6:  # picking them out would cost what it saves
            q = bellman.action_values(mdp, value, gamma)
        else:
            q, pairs = q + rise.max(), np.flatnonzero(rivals)  # a bound does for the others
            q[policy] = reward + chain @ (gamma * value)
            q[pairs] = mdp.reward[pairs] + mdp.transition[pairs] @ (gamma * value)
    return bellman.greedy_solution(mdp, value, gamma, rounds, done, q)
