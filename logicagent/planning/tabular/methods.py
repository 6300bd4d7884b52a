"""From the loops of `textbook` to a `Solution`: when to stop, and the error that is left."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from logicagent import progress
from logicagent.planning.tabular import bellman, textbook, undiscounted
from logicagent.planning.tabular.bellman import Policy
from logicagent.planning.tabular.model import MDP, Floats
from logicagent.planning.tabular.results import Solution, Sweep

Watcher = Callable[[Sweep], object] | None

MAX_ITERATIONS = 100_000
_PATIENCE = 1000  # sweeps with γ = 1, after which it is checked that the values are finite
_SETBACKS = 20  # rounds that rounding may spoil, before policy iteration is given up


def sweeps(mdp: MDP, gamma: float, previous: Floats, pi: Floats | None = None) -> Iterator[Sweep]:
    """The sweeps of value iteration, or of policy evaluation if `pi` gives π(a | s)."""
    if pi is None:
        values = textbook.value_iteration(mdp, gamma, previous)
    else:
        values = textbook.policy_evaluation(mdp, gamma, previous, pi)
    for number, value in enumerate(values, 1):
        yield Sweep(mdp, gamma, value, number, previous, lookahead=previous, chances=pi)
        previous = value


def _until_converged(sweeps: Iterator[Sweep], theta: float) -> Iterator[Sweep]:
    for sweep in sweeps:
        yield sweep
        if bellman.has_converged(sweep.previous, sweep.value, sweep.gamma, theta):
            return


def _run(sweeps: Iterator[Sweep], limit: int, on_sweep: Watcher) -> Solution:
    """The last of up to `limit` sweeps. It has converged if they came to an end by themselves."""
    for last in islice(sweeps, limit):
        progress.done["iterations"] += 1
        if on_sweep:
            on_sweep(last)
    facts = last.mdp, last.gamma, last.value, last.number, next(sweeps, None) is None
    return Solution(
        *facts, np.inf, lookahead=last.lookahead, taken=last.taken, chances=last.chances
    )


def with_error_bound(found: Solution) -> Solution:
    """For γ < 1: the Bellman residual proves how far any values are from the optimum."""
    mdp, gamma, value = found.mdp, found.gamma, found.value
    residual = np.abs(next(textbook.value_iteration(mdp, gamma, value)) - value).max()
    return replace(found, error_bound=bellman.error_bound(residual, value, 1 / (1 - gamma)))


def to_horizon(
    mdp: MDP, gamma: float, value: Floats, horizon: int, on_sweep: Watcher, pi: Floats | None = None
) -> Solution:
    """Just so many sweeps. Their values are finite even where endless rewards are not."""
    if not horizon:  # no step is left, so any action earns the value
        return Solution(
            mdp, gamma, value, 0, True, 0, lookahead=value, taken=mdp.first[:-1], chances=pi
        )
    found = _run(sweeps(mdp, gamma, value, pi), horizon, on_sweep)
    return replace(found, converged=True, error_bound=bellman.error_bound(0, found.value, horizon))


def by_value_iteration(
    mdp: MDP, gamma: float, value: Floats, theta: float, limit: int, on_sweep: Watcher = None
) -> Solution:
    steps = _until_converged(sweeps(mdp, gamma, value), theta)
    if gamma < 1:
        found = with_error_bound(_run(steps, limit, on_sweep))
        return replace(found, lookahead=found.value) if found.converged else found
    found = _run(_unless_unbounded(steps), limit, on_sweep)
    if not found.converged:
        return found
    return replace(_verified(mdp, found.value), iterations=found.iterations)


def by_policy_iteration(
    mdp: MDP, gamma: float, policy: Policy, limit: int = MAX_ITERATIONS, on_sweep: Watcher = None
) -> Solution:
    """With γ = 1, `policy` must be proper."""
    steps = (undiscounted.policy_value, undiscounted.policy_improvement) if gamma == 1 else ()
    setbacks, sound = 0, True

    def rounds() -> Iterator[Sweep]:
        """Only rounding can make a round lower a value, and only in very long episodes."""
        nonlocal setbacks, sound
        previous = np.zeros(mdp.n_states)
        for number, (taken, value) in enumerate(
            textbook.policy_iteration(mdp, gamma, policy, *steps), 1
        ):
            yield Sweep(mdp, gamma, value, number, previous, lookahead=value, taken=taken)
            allowed = 1e-3 * np.abs(previous).max() + bellman.THETA
            sound = number == 1 or (previous - value).max() <= allowed
            setbacks, previous = setbacks + (not sound), value
            if setbacks == _SETBACKS:
                return

    found = _run(rounds(), limit, on_sweep)
    if gamma < 1:  # among tied actions, all methods then give the same one
        return with_error_bound(replace(found, taken=None) if found.converged else found)
    if found.converged and sound and found.taken is not None:
        return replace(found, error_bound=undiscounted.error(mdp, found.taken, found.value))
    return found


def by_evaluation(
    mdp: MDP, gamma: float, pi: Floats, theta: float | None, limit: int | None, on_sweep: Watcher
) -> Solution:
    """A policy's values: exactly, or by sweeps if any of the last three arguments is given."""
    process, only_policy = mdp.following(pi), np.arange(mdp.n_states)
    if limit is None:  # first, since it refuses values that sweeps would chase for ever
        policy_value = undiscounted.policy_value if gamma == 1 else textbook.policy_value
        value = policy_value(process, only_policy, gamma)
        found = Solution(mdp, gamma, value, 0, True, 0, lookahead=value, chances=pi)
    if theta is not None or limit or on_sweep:
        steps = sweeps(mdp, gamma, np.zeros(mdp.n_states), pi)
        steps = _until_converged(steps, bellman.THETA if theta is None else theta)
        swept = _run(steps, limit or MAX_ITERATIONS, on_sweep)
        # A caller who set no limit is not stopped by ours, and keeps the exact values.
        found = swept if swept.converged or limit else replace(found, iterations=swept.iterations)
    if not found.converged:
        return found
    if gamma == 1:
        return replace(found, error_bound=undiscounted.error(process, only_policy, found.value))
    return replace(with_error_bound(replace(found, mdp=process)), mdp=mdp)


def _unless_unbounded(sweeps: Iterator[Sweep]) -> Iterator[Sweep]:
    """The same sweeps, but an error if some policy gains reward for ever.

    Sweeps cannot tell slow convergence from none, but exact evaluation raises on such a policy.
    """
    for sweep in sweeps:
        yield sweep
        if sweep.number == _PATIENCE and sweep.mdp.reward.max() > 0:
            _verified(sweep.mdp, sweep.value)


def _verified(mdp: MDP, value: Floats) -> Solution:
    """The optimum for γ = 1, from values that sweeps no longer change by much.

    That proves nothing, since Bellman's equation may now have many solutions. So the greedy policy
    is evaluated exactly, and improved if it can be. An acyclic model has only the one solution.
    """
    if undiscounted.is_acyclic(mdp) and value[-1] == 0:
        q = bellman.action_values(mdp, value, 1)
        if (bellman.max_a(mdp, q) == value).all():
            taken = bellman.first_pairs(mdp, q == value[mdp.state])
            bound = bellman.error_bound(0, value, mdp.n_states)
            return Solution(mdp, 1, value, 0, True, bound, lookahead=value, taken=taken)
    greedy = undiscounted.greedy_policy(mdp, value, 1)
    return by_policy_iteration(mdp, 1, undiscounted.made_proper(mdp, greedy))
