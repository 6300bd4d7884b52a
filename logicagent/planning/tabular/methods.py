"""From the loops of `textbook` to a `Solution`: where to start, when to stop, and the error."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from logicagent import progress
from logicagent.planning.tabular import bellman, given, textbook, undiscounted
from logicagent.planning.tabular.bellman import Policy
from logicagent.planning.tabular.model import MDP, Floats
from logicagent.planning.tabular.results import Solution, Sweep

Watcher = Callable[[Sweep], object] | None

MAX_ITERATIONS = 100_000


def until_converged(sweeps: Iterator[Sweep], gamma: float, theta: float) -> Iterator[Sweep]:
    for sweep in sweeps:
        yield sweep
        if bellman.has_converged(sweep.previous, sweep.value, gamma, theta):
            return


def run(sweeps: Iterator[Sweep], limit: int, on_sweep: Watcher) -> tuple[Sweep, bool]:
    """The last of up to `limit` sweeps, and whether they came to an end by themselves."""
    for sweep in islice(sweeps, limit):
        progress.done["iterations"] += 1
        if on_sweep:
            on_sweep(sweep)
    return sweep, next(sweeps, None) is None


def by_value_iteration(
    mdp: MDP, gamma: float, value: Floats, theta: float, limit: int, on_sweep: Watcher = None
) -> Solution:
    sweeps = textbook.value_iteration(mdp, gamma, value)
    if gamma == 1:
        sweeps = _unless_unbounded(mdp, sweeps)
    last, done = run(until_converged(sweeps, gamma, theta), limit, on_sweep)
    if gamma < 1:
        return bellman.greedy_solution(mdp, last.value, gamma, last.number, done)
    if done:
        return replace(_verified(mdp, last.value), iterations=last.number)
    return Solution(mdp, gamma, last.value, last.policy, last.number, False, np.inf)


def by_policy_iteration(
    mdp: MDP, gamma: float, policy: Policy, limit: int = MAX_ITERATIONS, on_sweep: Watcher = None
) -> Solution:
    """With γ = 1, `policy` must be proper."""
    rounds = textbook.policy_iteration(mdp, gamma, policy)
    if gamma < 1:
        last, done = run(rounds, limit, on_sweep)
        return bellman.greedy_solution(mdp, last.value, gamma, last.number, done)
    last, done = run(_until_lost(rounds), limit, on_sweep)
    sound = done and not _fell(last)
    error = undiscounted.error(mdp, given.pairs(mdp, last.policy), last.value) if sound else np.inf
    return Solution(mdp, gamma, last.value, last.policy, last.number, done, error)


def _fell(sweep: Sweep) -> bool:
    """Has a round of policy iteration lowered a value? Only rounding can, in very long episodes."""
    fall = (sweep.previous - sweep.value).max()
    return sweep.number > 1 and bool(fall > 1e-3 * np.abs(sweep.previous).max() + bellman.THETA)


def _until_lost(rounds: Iterator[Sweep]) -> Iterator[Sweep]:
    """A poor first policy may get over such errors, but an optimal one that has them never will."""
    falls = 0
    for sweep in rounds:
        yield sweep
        if (falls := falls + _fell(sweep)) == 20:
            return


def to_horizon(
    mdp: MDP, gamma: float, value: Floats, horizon: int, on_sweep: Watcher = None
) -> Solution:
    """Just so many sweeps. Their values are finite even where endless rewards are not."""
    if horizon:
        value = run(textbook.value_iteration(mdp, gamma, value), horizon, on_sweep)[0].value
    policy = textbook.greedy_actions(mdp, value, gamma)
    return Solution(
        mdp, gamma, value, policy, horizon, True, bellman.error_bound(0, value, horizon)
    )


def evaluation_error(process: MDP, gamma: float, value: Floats) -> float:
    """How far `value` can be from the true values of a model with one action."""
    if gamma == 1:
        return undiscounted.error(process, np.arange(process.n_states), value)
    residual = np.abs(bellman.action_values(process, value, gamma) - value).max()
    return bellman.error_bound(residual, value, 1 / (1 - gamma))


def _unless_unbounded(mdp: MDP, sweeps: Iterator[Sweep]) -> Iterator[Sweep]:
    """The same sweeps, but an error after 1,000 of them if some policy gains reward for ever.

    Sweeps cannot tell slow convergence from none, but exact evaluation raises on such a policy.
    """
    for sweep in sweeps:
        yield sweep
        if sweep.number == 1000 and mdp.reward.max() > 0:
            _verified(mdp, sweep.value)


def _verified(mdp: MDP, value: Floats) -> Solution:
    """The optimum for γ = 1, from values that sweeps no longer change by much.

    That proves nothing, since Bellman's equation may now have many solutions. So the greedy policy
    is evaluated exactly, and improved if it can be. An acyclic model has only the one solution.
    """
    if undiscounted.is_acyclic(mdp) and value[-1] == 0:
        q = bellman.action_values(mdp, value, 1)
        if (bellman.state_max(mdp, q) == value).all():
            actions = mdp.action[bellman.first_pairs(mdp, q == value[mdp.state])]
            bound = bellman.error_bound(0, value, mdp.n_states)
            return Solution(mdp, 1, value, actions, 0, True, bound)
    greedy = undiscounted.proper_greedy(mdp, value)
    return by_policy_iteration(mdp, 1, undiscounted.made_proper(mdp, greedy))
