"""The method for large models: Gauss-Seidel from any goals, then modified policy iteration."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from logicagent import progress
from logicagent.planning.tabular import bellman, equations, methods, undiscounted
from logicagent.planning.tabular.bellman import ROUNDING, THETA, TIE, Policy
from logicagent.planning.tabular.model import MDP, Floats
from logicagent.planning.tabular.results import Solution
from logicagent.planning.tabular.sparse import SparseMatrix

SMALL = 3_000  # states, up to which a model is solved in far less time than numba takes to load
_WIDEST = 16  # the most actions, or successors, of a state in Gauss-Seidel's tables
_NEARLY_1 = 1 - 1e-9
_ROUNDS = 50  # of modified policy iteration, to find where to start with no discount
_SWEEPS = 100  # in one round of modified policy iteration, at most


def solve(mdp: MDP, gamma: float, theta: float, limit: int) -> Solution:
    if gamma == 1:
        return _undiscounted(mdp, theta, limit)
    theta *= min(1, np.abs(mdp.reward).max() / (1 - gamma))  # or tiny values would all pass
    value, sweeps = _from_the_goals(mdp, gamma, theta, limit - 1)
    found = modified_policy_iteration(mdp, gamma, value, theta, limit - sweeps)
    return replace(found, iterations=sweeps + found.iterations)


def modified_policy_iteration(
    mdp: MDP, gamma: float, value: Floats, theta: float, limit: int
) -> Solution:
    """Back up every state, and evaluate the greedy policy roughly (Puterman, section 6.5).

    A few sweeps are enough where the chain mixes quickly. Where they prove slow, the policy is
    evaluated by elimination whenever they have cost as much as that will. `slow_sweeps` counts the
    sweeps that did not settle, and `cost` is the latest estimate for elimination, in sweeps.
    """
    policy, eliminated = np.full(mdp.n_states, -1), False
    least, rounding, slow_sweeps, cost = np.inf, ROUNDING, 0, 0
    for rounds in range(1, limit + 1):
        progress.done["iterations"] += 1
        q = bellman.action_values(mdp, value, gamma)
        best = bellman.max_a(mdp, q)
        residual = np.abs(best - value).max()
        if least <= residual <= TIE * np.abs(best).max():
            rounding += ROUNDING  # only rounding is left, and it may never settle: allow more
        least = min(least, residual)
        if (done := bellman.has_converged(value, best, gamma, theta, rounding)) or rounds == limit:
            break

        before, policy = policy, bellman.first_pairs(mdp, q == best[mdp.state])
        chain, reward = mdp.transition[policy], mdp.reward[policy]
        switched = int(np.count_nonzero(policy != before))
        eliminated = eliminated and not switched
        if eliminated or slow_sweeps <= cost:
            # The fewer states that switched, the more exactly the policy is worth knowing.
            span = float(np.ptp(best - value)) * (switched + 1) / mdp.n_states
            if residual > theta * (1 - gamma):  # or else only tiny values are left to settle
                span = max(span, theta * (1 - gamma) / 2)
            value, settled = _sweep(chain, reward, gamma, best, span)
            slow_sweeps += 0 if settled else _SWEEPS
        if not eliminated and slow_sweeps > cost:
            cost = equations.elimination_cost(chain)  # this takes time too, so only when it is due
            if eliminated := slow_sweeps > cost:
                value, slow_sweeps = equations.eliminate(chain, reward, gamma), slow_sweeps - cost
    taken = bellman.first_pairs(mdp, bellman.greedy_pairs(mdp, value, gamma, q))
    bound = bellman.error_bound(residual, value, 1 / (1 - gamma))
    found = Solution(mdp, gamma, value, rounds, done, bound, lookahead=value, taken=taken)
    # Cut short, the values to show are those that the actions earn.
    return found if done else methods.with_error_bound(replace(found, value=best))


def _sweep(
    chain: SparseMatrix, reward: Floats, gamma: float, value: Floats, span: float
) -> tuple[Floats, bool]:
    """Sweep until all states' changes are within `span` of each other, and say if they came to."""
    discounted = replace(chain, data=gamma * chain.data)
    for number in range(1, _SWEEPS + 1):
        old, value = value, reward + discounted @ value
        if settled := number % 5 == 0 and bool(np.ptp(value - old) < span):  # a look costs too
            break
    return value + bellman.extrapolation(value - old, gamma), settled


def _undiscounted(mdp: MDP, theta: float, limit: int) -> Solution:
    """Policy iteration, from a policy that needs few more rounds."""
    if has_goals(mdp, 1):
        value, sweeps = _from_the_goals(mdp, _NEARLY_1, THETA, limit - 1)
        if not load_gauss_seidel():  # then those are only the values of a first policy
            value = modified_policy_iteration(mdp, _NEARLY_1, value, THETA, _ROUNDS).value
        policy = undiscounted.greedy_policy(mdp, value, _NEARLY_1)
    else:  # sweeps soon finish a model with no cycle or no chance, but others may take for ever
        zeros = np.zeros(mdp.n_states)
        swept = methods.by_value_iteration(mdp, 1, zeros, theta, min(limit, _SWEEPS))
        if swept.converged or (sweeps := swept.iterations) == limit:
            return swept
        greedy = undiscounted.greedy_policy(mdp, swept.value, 1)
        policy = np.where(swept.value == 0, head_start(mdp), greedy)
    policy = undiscounted.made_proper(mdp, policy)
    found = methods.by_policy_iteration(mdp, 1, policy, limit - sweeps)
    return replace(found, iterations=sweeps + found.iterations)


def _from_the_goals(mdp: MDP, gamma: float, theta: float, limit: int) -> tuple[Floats, int]:
    """Values to start from, which with numba are often the answer, and the sweeps they took."""
    if not (limit and has_goals(mdp, gamma)):
        return np.zeros(mdp.n_states), 0
    if compiled := load_gauss_seidel():
        value, sweeps = compiled.solve(mdp, gamma, theta, limit, _WIDEST)
        return value, sweeps
    policy = head_start(mdp)
    if equations.elimination_cost(chain := mdp.transition[policy]) > equations.MOST_SWEEPS:
        return np.zeros(mdp.n_states), 0
    return equations.eliminate(chain, mdp.reward[policy], gamma), 1


def head_start(mdp: MDP) -> Policy:
    """Head for the largest reward: policy iteration may spread it by only one step a round."""
    return undiscounted.approach(mdp, mdp.reward == mdp.reward.max())[0]


def has_goals(mdp: MDP, gamma: float) -> bool:
    """Is it large and sparse, and do few actions pay, or most cost until the episode ends?"""
    table, pairs = mdp.transition, len(mdp.state)
    if not table.large or mdp.n_actions > _WIDEST or table.nnz > _WIDEST * pairs:
        return False
    if gamma == 1 and (mdp.n_states <= SMALL or table.nnz == pairs or undiscounted.is_acyclic(mdp)):
        return False  # plain sweeps finish it sooner than numba loads
    few_pay = 0 < np.count_nonzero(mdp.reward > mdp.reward.min()) <= pairs / 2
    most_cost = np.count_nonzero(mdp.reward < 0) > pairs / 2
    return bool(few_pay or (most_cost and mdp.absorbing.any()))


@cache
def load_gauss_seidel() -> Any:
    """That module, or None if numba is missing or refuses to load beside this numpy."""
    try:
        return import_module("logicagent.planning.tabular.gauss_seidel")
    except ImportError:
        return None
