"""What the tabular solvers share: Bellman's operators and the stopping rule."""

from typing import TypeAlias

import numpy as np

from logicagent.planning.tabular.model import MDP, Floats, Ints, Mask
from logicagent.planning.tabular.results import Solution

Policy: TypeAlias = Ints  # for each state, the number of the state-action pair that it takes

THETA = 1e-7  # the error allowed in a value, unless the caller says otherwise
TIE = 1e-12  # relative, never absolute: far from a reward, all that matters is tiny
ROUNDING = 4 * float(np.finfo(float).eps)
SMALL = 3_000  # states, up to which a model is solved in far less time than numba takes to load
WIDEST = 16  # the most actions, or successors, of a state in Gauss-Seidel's tables


def action_values(mdp: MDP, value: Floats, gamma: float) -> Floats:
    """Q(s, a) = R(s, a) + γ Σ P(s′ | s, a) V(s′), for every pair."""
    q: Floats = mdp.transition @ (gamma * value)
    q += mdp.reward
    return q


def bellman_operator(mdp: MDP, value: Floats, gamma: float) -> Floats:
    """(T V)(s) = max_a Q(s, a)."""
    return state_max(mdp, action_values(mdp, value, gamma))


def state_max(mdp: MDP, q: Floats) -> Floats:
    """The maximum over each state's pairs."""
    width = mdp.n_actions
    if len(q) != mdp.n_states * width or not width <= 8 < mdp.n_states // 16:
        return np.maximum.reduceat(q, mdp.first[:-1])
    top = q[::width].copy()  # with a few actions in every state, columns are much quicker
    for action in range(1, width):
        np.maximum(top, q[action::width], out=top)
    return top


def first_pairs(mdp: MDP, marked: Mask) -> Policy:
    """Each state's first marked pair. Every state must have one."""
    pairs = np.flatnonzero(marked)
    if len(pairs) == mdp.n_states:  # no ties
        return pairs
    state = mdp.state[pairs]
    return np.compress(np.append(True, state[1:] != state[:-1]), pairs)


def marked(mdp: MDP, policy: Policy) -> Mask:
    """The pairs that a policy takes."""
    taken = np.zeros(len(mdp.state), bool)
    taken[policy] = True
    return taken


def states_with(mdp: MDP, pairs: Mask) -> Mask:
    """The states that have one of these pairs."""
    states = np.zeros(mdp.n_states, bool)
    states[mdp.state[pairs]] = True
    return states


def greedy_pairs(mdp: MDP, value: Floats, gamma: float, q: Floats | None = None) -> Mask:
    """The pairs that are greedy for `value`, or differ from that only by rounding."""
    q = action_values(mdp, value, gamma) if q is None else q
    top = state_max(mdp, q)
    size = np.abs(top)
    if min(mdp.reward.min(), value.min()) < 0 < max(mdp.reward.max(), value.max()):
        terms = np.abs(mdp.reward) + mdp.transition @ np.abs(value)  # these may have cancelled
        size = state_max(mdp, terms * (q == top[mdp.state]))
    return q >= (top - TIE * size)[mdp.state]


def greedy_solution(
    mdp: MDP, value: Floats, gamma: float, iterations: int, done: bool, q: Floats | None = None
) -> Solution:
    """Add the greedy policy and the proven bound to the values that a method found, for γ < 1."""
    q = action_values(mdp, value, gamma) if q is None else q
    actions = mdp.action[first_pairs(mdp, greedy_pairs(mdp, value, gamma, q))]
    bound = error_bound(np.abs(state_max(mdp, q) - value).max(), value, 1 / (1 - gamma))
    return Solution(mdp, gamma, value, actions, iterations, done, bound)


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
    return bool((size - np.abs(old) <= max(theta, TIE) * size).all())


def extrapolation(change: Floats, gamma: float) -> float:
    """What is still to come of the part of a sweep's change that all states share (MacQueen)."""
    shared = min(max(0.0, float(change.min())), float(change.max()))
    return shared * gamma / (1 - gamma) if gamma < 1 else 0.0
