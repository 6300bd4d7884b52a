"""A caller's model, values and policy, checked and put as the solvers need them."""

from collections.abc import Hashable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.tabular.bellman import Policy, states_with
from logicagent.planning.tabular.model import END, MDP, SUM_TOLERANCE, Floats


def model(
    given: Any,
    gamma: float,
    theta: float | None = None,
    max_iterations: int | None = None,
    horizon: int | None = None,
) -> MDP:
    if not (isinstance(gamma, Real) and 0 <= float(gamma) <= 1):
        raise InputError(f"the discount gamma must be from 0 to 1, not {gamma!s:.60}")
    if theta is not None and not 0 <= theta < np.inf:
        raise InputError(f"the tolerance theta must be finite, and 0 or more, not {theta}")
    for name, count, least in ("max_iterations", max_iterations, 1), ("the horizon", horizon, 0):
        if count is not None and not (isinstance(count, Integral) and count >= least):
            raise InputError(f"{name} must be a whole number, {least} or more, not {count}")
    limits.require(horizon or 0, limits.HORIZON, "steps in the horizon")
    return MDP.of(given)


def values(mdp: MDP, given: Any, gamma: float) -> Floats:
    """From a list, or a dict by the states' names. With γ = 1, a dead end's value is −∞."""
    if isinstance(given, Mapping):
        named = {mdp.state_number(name): number for name, number in given.items()}
        for state in sorted({*np.flatnonzero(~mdp.absorbing).tolist()} - named.keys()):
            raise InputError(f"the values have none for {mdp.describe(state)}")
        given = [named.get(state, 0) for state in range(mdp.n_states)]
    wanted = f"the values must be {mdp.n_states} finite numbers, in a list or by the states' names"
    value = _with_end(mdp, _array(given, wanted), 0).astype(float)
    if (
        value.shape != (mdp.n_states,)
        or not (np.isfinite(value) | (value < 0) & (gamma == 1)).all()
    ):
        raise InputError(wanted)
    return value


def pairs(mdp: MDP, policy: Any) -> Policy:
    """The pairs that a deterministic policy takes."""
    taken = np.flatnonzero(chances(mdp, policy))
    if len(taken) > mdp.n_states:
        raise InputError("this needs a policy with one action for each state, not a stochastic one")
    return taken


def chances(mdp: MDP, policy: Any) -> Floats:
    """π(a | s) for each pair, from a policy in any of the forms that `evaluate` lists."""
    if isinstance(policy, str):
        if policy != "uniform":
            raise InputError(f"the only policy with a name is 'uniform', not {policy!r}")
        return np.asarray(1 / np.diff(mdp.first)[mdp.state])
    if isinstance(policy, Mapping):
        return _distribution(mdp, _by_name(mdp, policy))
    wanted = (
        f"the policy must have an action's number, or {mdp.n_actions} probabilities, for each of "
        f"the {mdp.n_states} states, or be a dict by their names"
    )
    table = _array(policy, wanted)
    if table.shape[1:] not in ((), (mdp.n_actions,)):
        raise InputError(f"{wanted}, but its shape is {table.shape}")
    table = _with_end(mdp, table, np.zeros(table.shape[1:], int))
    if len(table) != mdp.n_states:
        raise InputError(f"{wanted}, but its shape is {table.shape}")
    if table.ndim == 2:
        return _distribution(mdp, table[mdp.state, mdp.action].astype(float))
    taken = mdp.action == table[mdp.state]
    for state in np.flatnonzero(~states_with(mdp, taken) & ~mdp.absorbing):
        raise InputError(f"{mdp.describe(int(state))} has no action {table[state]}")
    return _distribution(mdp, taken.astype(float))


def _array(given: Any, wanted: str) -> NDArray[Any]:
    """Numbers in order. Text, a set or a whole result can be iterated too, but is none of that."""
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"{wanted}, but its rows differ in length") from None
    if not array.ndim:
        raise InputError(f"{wanted}, not a {type(given).__name__}")
    if array.dtype.kind not in "biuf" and not all(isinstance(cell, Real) for cell in array.flat):
        raise InputError(f"{wanted}, but it holds things that are not numbers")
    return array


def _with_end(mdp: MDP, array: NDArray[Any], filler: Any) -> NDArray[Any]:
    """The caller need not know of the state that was added to a Gymnasium table."""
    added = mdp.state_name(mdp.n_states - 1) == END and mdp.absorbing[-1]
    short = array.shape == (mdp.n_states - 1, *np.shape(filler))
    return np.concatenate((array, [filler])) if added and short else array


def _by_name(mdp: MDP, policy: Mapping[Any, Any]) -> Floats:
    """A state that has just one action may be left out."""
    chance = (np.diff(mdp.first) == 1)[mdp.state].astype(float)
    for name, choice in policy.items():
        state = mdp.state_number(name)
        if mdp.absorbing[state]:
            continue
        options = range(*mdp.first[state : state + 2])
        actions = [mdp.action_name(mdp.action[pair]) for pair in options]
        for action, share in choice.items() if isinstance(choice, Mapping) else [(choice, 1)]:
            if not isinstance(action, Hashable) or action not in actions:
                raise InputError(f"{mdp.describe(state)} has no action {action!r:.60}")
            if not isinstance(share, Real):
                raise InputError(f"the probability of an action is a number, not {share!r:.60}")
            chance[options[actions.index(action)]] = share
    return np.asarray(chance)


def _distribution(mdp: MDP, chance: Floats) -> Floats:
    """Nothing that is done in an absorbing state matters, so it gets its first action."""
    chance[mdp.absorbing[mdp.state]] = 0
    chance[mdp.first[:-1][mdp.absorbing]] = 1
    total = np.bincount(mdp.state, chance)
    wrong = ~(np.abs(total - 1) <= SUM_TOLERANCE) | states_with(mdp, chance < 0)
    for state in np.flatnonzero(wrong):
        cause = f"its actions have the probabilities {chance[mdp.state == state].tolist()}"
        raise InputError(f"the policy is no distribution in {mdp.describe(int(state))}: {cause}")
    return np.asarray(chance / total[mdp.state])
