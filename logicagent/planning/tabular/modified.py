"""Modified policy iteration (Puterman, section 6.5), for any model with γ < 1.

Each round backs up every state, and then evaluates the greedy policy only roughly, by sweeps.
Where sweeps converge slowly, it now and then solves the policy's equations instead.
"""

from typing import Any

import numpy as np

from logicagent import progress
from logicagent.planning.tabular import bellman, equations
from logicagent.planning.tabular.bellman import ROUNDING, TIE
from logicagent.planning.tabular.model import MDP, Floats
from logicagent.planning.tabular.results import Solution
from logicagent.planning.tabular.sparse import Table

SWEEPS = 50  # in a round, at most


def modified_policy_iteration(
    mdp: MDP, gamma: float, value: Floats, theta: float, limit: int
) -> Solution:
    table, policy = mdp.transition.matrix, np.full(mdp.n_states, -1)
    q = bellman.action_values(mdp, value, gamma) if value.any() else mdp.reward
    shortcut = _Shortcut(gamma)
    for rounds in range(1, limit + 1):
        progress.done["iterations"] += 1
        best = bellman.state_max(mdp, q)
        if (done := bellman.has_converged(value, best, gamma, theta)) or rounds == limit:
            break
        gap = best[mdp.state] - q
        before, policy = policy, bellman.first_pairs(mdp, gap == 0)
        if switched := np.mean(policy != before):
            chain, reward = table[policy], mdp.reward[policy]

        # The fewer states switched, the more exactly this policy is worth knowing.
        change, target = best - value, max(theta * (1 - gamma), ROUNDING * np.abs(best).max()) / 2
        enough = max(np.ptp(change) * switched / 30, target)
        only_tiny_values_grow = np.abs(change).max() <= target
        new, span = _sweep(chain, reward, gamma, best, -1 if only_tiny_values_grow else enough)
        if span > max(enough, 100 * target):
            shrinkage = max(np.log(np.ptp(change) / span) / SWEEPS, 1 - gamma)
            new = shortcut(chain, reward, new, sweeps_left=np.log(span / target) / shrinkage)

        # Action elimination: no Q has gained more on another than the values have spread.
        rise, value = gamma * (new - value), new
        rivals = gap <= np.ptp(rise) + 100 * TIE * np.abs(value).max()
        rivals[policy] = False
        if np.count_nonzero(rivals) > len(q) / 6:  # picking them out would cost what it saves
            q = bellman.action_values(mdp, value, gamma)
        else:
            q, pairs = q + rise.max(), np.flatnonzero(rivals)  # a bound does for the others
            q[policy] = reward + chain @ (gamma * value)
            q[pairs] = mdp.reward[pairs] + table[pairs] @ (gamma * value)
    return bellman.greedy_solution(mdp, value, gamma, rounds, done, q)


def _sweep(
    chain: Any, reward: Floats, gamma: float, value: Floats, enough: float
) -> tuple[Floats, float]:
    """Sweep until all values change alike, to within `enough`. Also the span of the last change."""
    for number in range(1, SWEEPS + 1):
        old, value = value, chain @ (gamma * value)
        value += reward
        if number % 4 == 2 and np.ptp(value - old) <= enough:
            break
    change = value - old
    return value + bellman.extrapolation(change, gamma), float(np.ptp(change))


class _Shortcut:
    """Solves a policy's equations, if that is quicker than the sweeps that are left to do.

    The next policy will differ, so between solutions sweeps get a share of the time to improve it.
    """

    def __init__(self, gamma: float) -> None:
        self.gamma = gamma
        self.swept = 0  # since the last solution
        self.cost = 0.0  # of a solution, in sweeps
        self.eliminates = False

    def __call__(self, chain: Any, reward: Floats, value: Floats, sweeps_left: float) -> Floats:
        self.swept += SWEEPS
        if not self.cost and sweeps_left > 4 * SWEEPS:
            cost = equations.elimination_cost(Table.of(chain))
            self.eliminates, self.cost = cost < np.inf, min(cost, equations.GRID_COST)
        if not 0 < self.cost < min(sweeps_left, 3 * self.swept):
            return value
        self.swept = 0
        if self.eliminates:
            return equations.eliminate(Table.of(chain), reward, self.gamma)
        closer = equations.refine(Table.of(chain), reward, self.gamma, value)
        if closer is value:
            self.cost *= 2
        return closer
