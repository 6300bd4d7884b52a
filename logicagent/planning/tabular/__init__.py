"""Policy evaluation, policy improvement, value iteration and policy iteration.

Each takes any tabular model (see `MDP.of`). Values and policies are arrays by state, or
dicts by the states' names. The functions here check their input, and `textbook` has the algorithms.

>>> mdp = MDP.from_transitions([("home", "work", "done", 1, 5), ("home", "nap", "home", 1, 1)])
>>> policy, value = value_iteration(mdp, gamma=0.5)
>>> mdp.action_names[policy[0]], float(value[0])
('work', 5.0)
"""

from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from time import perf_counter
from typing import Any

import numpy as np

from logicagent.errors import InputError
from logicagent.planning.tabular import bellman, fast, given, methods, undiscounted
from logicagent.planning.tabular.bellman import THETA, Policy
from logicagent.planning.tabular.methods import MAX_ITERATIONS, Watcher
from logicagent.planning.tabular.model import MDP, Floats, Ints, Mask
from logicagent.planning.tabular.results import Backup, Solution, Sweep
from logicagent.wording import counted

__all__ = [
    "MAX_ITERATIONS",
    "METHODS",
    "THETA",
    "Backup",
    "Solution",
    "Sweep",
    "backup",
    "evaluate",
    "policy_evaluation",
    "policy_improvement",
    "policy_iteration",
    "solve",
    "value_iteration",
]

METHODS = {"vi": "value iteration", "pi": "policy iteration", "fast": "the fast method"}
_FEW_STATES = 99  # up to which rounds of policy iteration are cheap, whatever the model


def evaluate(
    model: Any,
    policy: Any,
    gamma: float,
    theta: float | None = None,
    max_iterations: int | None = None,
    *,
    horizon: int | None = None,
    on_sweep: Watcher = None,
) -> Solution:
    """The value of following `policy`: exactly, or by sweeps if any later argument is given.

    The policy is an action number for each state, a table of probabilities `[state, action]`,
    "uniform", or a dict from each state's name to an action's name or to {action: probability}.
    The result's `policy` is the given one, or if that is stochastic, greedy for its values.
    With `horizon=K` there are exactly K sweeps, so the policy need not end its episodes.
    """
    mdp, start = given.model(model, gamma, theta, max_iterations, horizon), perf_counter()
    pi = given.chances(mdp, policy)
    if horizon is None:
        found = methods.by_evaluation(mdp, gamma, pi, theta, max_iterations, on_sweep)
    else:
        found = methods.to_horizon(mdp, gamma, np.zeros(mdp.n_states), horizon, on_sweep, pi)
    warning = "" if found.converged else _warning(found, THETA)
    found = replace(found, seconds=perf_counter() - start, warning=warning)
    return replace(found, method="evaluation", horizon=horizon, model=model)


def policy_evaluation(
    model: Any,
    policy: Any,
    gamma: float,
    theta: float | None = None,
    max_iterations: int | None = None,
    **options: Any,
) -> Floats:
    """The values alone of `evaluate`, as the courses have it."""
    return evaluate(model, policy, gamma, theta, max_iterations, **options).value


def policy_improvement(model: Any, value: Any, gamma: float) -> Ints:
    """The policy that is greedy for `value`."""
    mdp = given.model(model, gamma)
    return mdp.action[undiscounted.greedy_policy(mdp, given.values(mdp, value, gamma), gamma)]


def backup(model: Any, value: Any, gamma: float, state: Hashable) -> Backup:
    """Back up the state with this name (its number, in a model with no names) from `value`.

    >>> mdp = MDP.from_transitions([("home", "work", "done", 1, 5), ("home", "nap", "home", 1, 1)])
    >>> found = backup(mdp, {"home": 8}, 0.5, "home")
    >>> found.q, found.best
    ({'work': 5.0, 'nap': 5.0}, ('work', 'nap'))
    """
    mdp = given.model(model, gamma)
    return Backup.of(mdp, given.values(mdp, value, gamma), gamma, mdp.state_number(state), model)


def value_iteration(
    model: Any,
    gamma: float,
    theta: float = THETA,
    max_iterations: int = MAX_ITERATIONS,
    value: Any = None,
    **options: Any,
) -> Solution:
    """Back up all states until no value is wrong by over `theta`. Options are as for `solve`."""
    return solve(model, gamma, "vi", theta, max_iterations, initial=value, **options)


def policy_iteration(
    model: Any,
    gamma: float,
    theta: float = THETA,
    max_iterations: int = MAX_ITERATIONS,
    policy: Any = None,
    **options: Any,
) -> Solution:
    """Evaluate and improve a policy until it is stable. Options are as for `solve`."""
    return solve(model, gamma, "pi", theta, max_iterations, initial=policy, **options)


def solve(
    model: Any,
    gamma: float,
    method: str | None = None,
    theta: float = THETA,
    max_iterations: int = MAX_ITERATIONS,
    *,
    initial: Any = None,
    horizon: int | None = None,
    on_sweep: Watcher = None,
    dead_ends: bool = False,
) -> Solution:
    """Optimal values and a policy, by "vi", "pi", "fast", or whichever suits the model.

    With γ = 1, a state from which no policy is sure to end the episode is an error.
    With `dead_ends=True` it is worth −∞ instead, and the policy keeps away from it.

    With `horizon=K` the values are those after exactly K sweeps of value iteration, which is the
    most that K steps can earn. The policy has the first of those steps.
    """
    mdp = given.model(model, gamma, theta, max_iterations, horizon)
    if horizon is not None and method not in (None, "vi"):
        raise InputError("a horizon counts the sweeps of value iteration, so its method is vi")
    by_default = not method
    method = method or ("vi" if on_sweep or horizon is not None else _suitable(mdp, gamma))
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if method == "fast" and (on_sweep or initial is not None):
        raise InputError("the fast method has no sweeps to show and no initial guess: use vi or pi")
    # Libraries are loaded first, so that `seconds` is for solving alone.
    if mdp.transition.large and (gamma == 1 or method != "vi"):
        import_module("scipy.sparse.csgraph")
        import_module("scipy.sparse.linalg")
    wants_numba = method == "fast" and fast.has_goals(mdp, gamma)
    compiled = wants_numba and fast.load_gauss_seidel()
    start, untimed = perf_counter(), list[float]()

    def watch(sweep: Sweep) -> None:
        if on_sweep:
            paused = perf_counter()
            on_sweep(sweep)
            untimed.append(perf_counter() - paused)

    dead = _dead_ends(mdp, dead_ends) if gamma == 1 and horizon is None else np.zeros(0, bool)
    pruned = undiscounted.avoiding(mdp, dead) if dead.any() else mdp
    if method == "vi":
        value = np.zeros(mdp.n_states) if initial is None else given.values(mdp, initial, gamma)
        if horizon is None:
            value[np.isinf(value)] = 0  # dead ends are found from the model, not from a guess
            found = methods.by_value_iteration(pruned, gamma, value, theta, max_iterations, watch)
        else:
            found = methods.to_horizon(mdp, gamma, value, horizon, watch)
    elif method == "pi":
        policy = _first_policy(pruned, gamma, initial, by_default and mdp.n_states > _FEW_STATES)
        found = methods.by_policy_iteration(pruned, gamma, policy, max_iterations, watch)
    else:
        with compiled.timing_compiles(untimed.append) if compiled else nullcontext():
            found = fast.solve(pruned, float(gamma), float(theta), max_iterations)
    if found.taken is None:  # finding the policy is part of solving
        found = replace(found, taken=undiscounted.greedy_policy(found.mdp, found.lookahead, gamma))
    if dead.any():
        found = _with_dead_ends(found, mdp, dead)
    warning, seconds = _warning(found, theta), perf_counter() - start - sum(untimed)
    found = replace(found, converged=not warning, warning=warning, seconds=seconds, model=model)
    return replace(found, method=method, horizon=horizon, missed_numba=wants_numba and not compiled)


def _suitable(mdp: MDP, gamma: float) -> str:
    """Policy iteration is exact, and quick if its equations are few or, as on a grid, sparse."""
    like_a_grid = mdp.transition.nnz <= min(4 * len(mdp.state), 16 * fast.SMALL)  # 4 × 4 outcomes
    quick = mdp.n_states <= (fast.SMALL if like_a_grid else _FEW_STATES)
    return "pi" if gamma < 1 and quick else "fast"


def _with_dead_ends(found: Solution, mdp: MDP, dead: Mask) -> Solution:
    """From the solution of the model that avoids them, to that of `mdp` itself."""
    value, lookahead = (np.where(dead, -np.inf, worth) for worth in (found.value, found.lookahead))
    taken = bellman.first_pairs(mdp, dead[mdp.state] | (mdp.action == found.policy[mdp.state]))
    return replace(found, mdp=mdp, value=value, lookahead=lookahead, taken=taken)


def _dead_ends(mdp: MDP, allowed: bool) -> Mask:
    """The states that are worth −∞ with no discount, if they are allowed."""
    dead = undiscounted.dead_ends(mdp)
    if dead.any() and not allowed:
        cause = "from there, no policy is sure to end the episode"
        raise undiscounted.not_finite(mdp, int(dead.argmax()), cause)
    if dead.any() and mdp.reward[dead[mdp.state]].max() > 0:
        stopping = undiscounted.with_stopping(mdp, dead)
        methods.by_policy_iteration(stopping, 1, stopping.first[:-1])  # raises on endless gain
    return dead


def _first_policy(mdp: MDP, gamma: float, initial: Any, head_start: bool) -> Policy:
    """Where policy iteration starts. With γ = 1, only a proper policy has values to improve on."""
    if initial is None:
        policy = fast.head_start(mdp) if head_start else mdp.first[:-1]
        return undiscounted.made_proper(mdp, policy) if gamma == 1 else policy
    policy = given.pairs(mdp, initial)
    if gamma == 1 and (improper := undiscounted.improper_states(mdp, policy)).any():
        raise InputError(
            f"with γ = 1 policy iteration cannot start from this policy, which never ends the "
            f"episode from {mdp.describe(int(improper.argmax()))}; give one that does, or none"
        )
    return policy


def _underflows(found: Solution) -> bool:
    """Is a value so tiny that those of the states behind it may have been rounded to 0?

    Not if its true value is 0, as it is where the policy leads to no reward.
    """
    mdp, tiny = found.mdp, (np.abs(found.value) * found.gamma < 1e-305) & (found.value != 0)
    if not tiny.any():
        return False
    taken = mdp.action == found.policy[mdp.state]
    paying = bellman.states_with(mdp, taken & (mdp.reward != 0))
    return bool(np.isfinite(undiscounted.distances(mdp, paying, taken)[tiny]).any())


def _warning(found: Solution, theta: float) -> str:
    if not found.converged:
        return f"stopped at the limit of {counted(found.iterations, 'iteration')}"
    if found.gamma > 0 and _underflows(found):
        return (
            "far from the rewards the values are too small for floating point (below 1e-305), "
            "so the policy there is arbitrary; use a larger γ"
        )
    largest = np.abs(found.value).max(where=np.isfinite(found.value), initial=1)
    if not found.error_bound <= max(2 * theta, 1e-5 * largest):
        advice = "; use a smaller γ, or exactly 1" if found.gamma < 1 else ""
        return f"rounding errors add up over so long a horizon{advice}"
    return ""
