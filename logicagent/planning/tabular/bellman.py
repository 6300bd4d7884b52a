"""Bellman's equation, the policies that are greedy for it, and the error that it proves.

Q holds a number for each state-action pair, in the model's order, and V one for each state.
"""

from typing import TypeAlias

import numpy as np

from logicagent.planning.tabular.model import MDP, Floats, Ints, Mask

Policy: TypeAlias = Ints  # for each state, the number of the state-action pair that it takes

THETA = 1e-7  # the error allowed in a value, unless the caller says otherwise
TIE = 1e-12  # relative, never absolute: far from a reward, all that matters is tiny
TINY = float(np.finfo(float).tiny)  # below this, floating point runs out of digits
ROUNDING = 4 * float(np.finfo(float).eps)


def action_values(mdp: MDP, value: Floats, gamma: float) -> Floats:
    """Q(s, a) = R(s, a) + γ Σ P(s′ | s, a) V(s′)."""
    return mdp.reward + mdp.transition @ (gamma * value)


def max_a(mdp: MDP, q: Floats) -> Floats:
    """max_a Q(s, a), for each state."""
    best = np.full(mdp.n_states, -np.inf)
    np.maximum.at(best, mdp.state, q)
    return best


def greedy_pairs(mdp: MDP, value: Floats, gamma: float, q: Floats | None = None) -> Mask:
    """argmax_a Q(s, a) as a set: the best pairs, and those that differ only by rounding."""
    q = action_values(mdp, value, gamma) if q is None else q
    best = max_a(mdp, q)
    size = np.abs(best)
    if min(mdp.reward.min(), value.min()) < 0 < max(mdp.reward.max(), value.max()):
        # Gains and costs may have cancelled, and then rounding is relative to them, not to Q.
        terms = np.abs(mdp.reward) + mdp.transition @ np.abs(value)
        size = max_a(mdp, np.where(q == best[mdp.state], terms, 0))
    return q >= (best - TIE * size)[mdp.state]


def first_pairs(mdp: MDP, pairs: Mask) -> Policy:
    """The policy that takes each state's first among these pairs. Every state must have one."""
    numbers = np.flatnonzero(pairs)
    state = mdp.state[numbers]
    return np.compress(np.append(True, state[1:] != state[:-1]), numbers)


def states_with(mdp: MDP, pairs: Mask) -> Mask:
    """The states that have one of these pairs."""
    states = np.zeros(mdp.n_states, bool)
    states[mdp.state[pairs]] = True
    return states


def error_bound(residual: float, value: Floats, horizon: float) -> float:
    """If a backup moves no value by more than `residual`, none is wrong by more than this.

    `horizon` is 1 / (1 − γ), or with no discount the longest expected episode.
    """
    return float((residual + ROUNDING * np.abs(value).max()) * horizon)


def has_converged(
    old: Floats, new: Floats, gamma: float, theta: float, rounding: float = ROUNDING
) -> bool:
    """Is the error below `theta`, and has every value stopped growing, however tiny it is?"""
    change, size = np.abs(new - old).max(), np.abs(new)
    allowed = theta * (1 - gamma) if gamma < 1 else theta
    if change > max(allowed, rounding * size.max()):
        return False
    return bool((size - np.abs(old) <= max(theta, TIE) * size + TINY).all())


def extrapolation(change: Floats, gamma: float) -> float:
    """What is still to come of the part of a sweep's change that all states share (MacQueen)."""
    shared = min(max(0.0, float(change.min())), float(change.max()))
    return shared * gamma / (1 - gamma) if gamma < 1 else 0.0
