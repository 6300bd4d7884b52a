"""Modified policy iteration (Puterman, section 6.5), for any model with γ < 1.

Each round backs up every state, and then evaluates the greedy policy only roughly.
"""

from typing import Any

import numpy as np

from logicagent import progress
from logicagent.planning.tabular import bellman
from logicagent.planning.tabular.bellman import ROUNDING, TIE
from logicagent.planning.tabular.extra import Extra
from logicagent.planning.tabular.model import MDP, Floats
from logicagent.planning.tabular.results import Solution
from logicagent.planning.tabular.rough import RoughEvaluation


def modified_policy_iteration(
    mdp: MDP, gamma: float, value: Floats, theta: float, limit: int, extra: Extra
) -> Solution:
    table, policy = mdp.transition.matrix, np.full(mdp.n_states, -1)
    q = bellman.action_values(mdp, value, gamma) if value.any() else mdp.reward
    evaluate = RoughEvaluation(mdp, gamma, theta, extra)
    least, rounding = np.inf, ROUNDING
    for rounds in range(1, limit + 1):
        progress.done["iterations"] += 1
        best = bellman.state_max(mdp, q)
        # Rounding errors can circle for ever, so a round that gains nothing allows for more.
        residual = np.abs(best - value).max()
        if least <= residual <= TIE * np.abs(best).max():
            rounding += ROUNDING
        least = min(least, residual)
        if (done := bellman.has_converged(value, best, gamma, theta, rounding)) or rounds == limit:
            break

        gap = best[mdp.state] - q
        before, policy = policy, bellman.first_pairs(mdp, gap == 0)
        switched, reward = np.flatnonzero(policy != before), mdp.reward[policy]
        if rounds == 1:
            chain: Any = table[policy]
        elif mdp.transition.dense:  # its rows take longer to copy than to multiply
            chain[switched] = table[policy[switched]]
        elif len(switched):
            chain = table[policy]
        new = evaluate(chain, reward, value, best, len(switched) / mdp.n_states)

        # Action elimination: one that lags by more than the rise's spread cannot have caught up.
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
