"""What γ = 1 needs beyond the textbook, all of it read from the graph of the model.

A state can *rest* if some policy pays exactly nothing from there on, as an absorbing state does.
A policy is *proper* if it is sure to come to rest. Its values are then finite.
A *dead end* is a state from which no policy is proper.
"""

import numpy as np

from logicagent.errors import InputError
from logicagent.planning.tabular import bellman, equations, textbook
from logicagent.planning.tabular.bellman import Policy, first_pairs, states_with
from logicagent.planning.tabular.model import MDP, Floats, Mask
from logicagent.planning.tabular.sparse import SparseMatrix, recurrent, steps_to


def not_finite(mdp: MDP, state: int, cause: str) -> InputError:
    where = f"with γ = 1 the value of {mdp.describe(state)} is not finite"
    return InputError(f"{where}: {cause}; use a γ below 1")


def staying_in(mdp: MDP, states: Mask) -> Mask:
    """The pairs that cannot lead out of these states."""
    return np.asarray(mdp.transition @ (~states).astype(float) == 0)


def resting_pairs(mdp: MDP, allowed: Mask | bool = True) -> Mask:
    """The pairs that pay nothing, and lead only to states that have such a pair."""
    pairs: Mask = (mdp.reward == 0) & allowed
    states = np.ones(mdp.n_states, bool)
    while (states > (kept := states_with(mdp, pairs))).any():
        states = kept
        pairs &= staying_in(mdp, states)
    return pairs


def distances(mdp: MDP, targets: Mask, allowed: Mask | bool) -> Floats:
    """The fewest steps from each state to a target, by allowed pairs and their luckiest results."""
    table = mdp.transition
    table = table if allowed is True else table.only(np.asarray(allowed)[table.rows])
    return steps_to(
        SparseMatrix(table.data, table.indices, table.indptr[mdp.first], table.width), targets
    )


def approach(mdp: MDP, goals: Mask, allowed: Mask | bool = True) -> tuple[Policy, Mask]:
    """A policy that heads for the `goals` pairs by allowed ones, and the states where it can."""
    steps = distances(mdp, states_with(mdp, goals), allowed)
    table = mdp.transition
    nearer = steps[table.indices] < np.repeat(steps[mdp.state], np.diff(table.indptr))
    progress = np.add.reduceat(table.data * nearer, table.indptr[:-1]) * allowed + goals
    likeliest = progress == bellman.max_a(mdp, progress)[mdp.state]
    return first_pairs(mdp, likeliest), np.isfinite(steps)


def is_acyclic(mdp: MDP) -> bool:
    """Does every step lead to a later state, and the last absorb? Then every policy is proper."""
    table, last = mdp.transition, mdp.first[-2]
    earliest = table.indices[table.indptr[:-1]]  # a row's states are sorted
    absorbs = (earliest[last:] == mdp.n_states - 1).all() and not mdp.reward[last:].any()
    return bool(absorbs and (earliest[:last] > mdp.state[:last]).all())


def dead_ends(mdp: MDP) -> Mask:
    """Drop the states that cannot reach rest, then the pairs that risk those, and repeat."""
    if is_acyclic(mdp):
        return np.zeros(mdp.n_states, bool)
    rest, viable = states_with(mdp, resting_pairs(mdp)), np.ones(mdp.n_states, bool)
    safe = np.ones(len(mdp.state), bool)
    while (viable > (kept := np.isfinite(distances(mdp, rest, safe)))).any():
        viable &= kept
        safe = staying_in(mdp, viable)
    return ~viable


def avoiding(mdp: MDP, dead: Mask) -> MDP:
    """The model with no pair that risks a dead end, and with the dead ends made absorbing."""
    pairs = np.flatnonzero(staying_in(mdp, ~dead) & ~dead[mdp.state])
    parts = mdp.state[pairs], mdp.action[pairs], mdp.transition[pairs], mdp.reward[pairs]
    return MDP.from_pairs(*parts, state_names=mdp.state_names, action_names=mdp.action_names)


def with_stopping(mdp: MDP, states: Mask) -> MDP:
    """These states alone, where a new first action stops. All other states become absorbing."""
    pairs, stops = np.flatnonzero(states[mdp.state]), np.flatnonzero(states)
    table, zeros = mdp.transition[pairs].with_loops(stops), np.zeros(len(stops), int)
    state, action = np.append(mdp.state[pairs], stops), np.append(mdp.action[pairs] + 1, zeros)
    reward = np.append(mdp.reward[pairs], zeros)
    return MDP.from_pairs(state, action, table, reward, state_names=mdp.state_names)


def improper_states(mdp: MDP, policy: Policy) -> Mask:
    """The states from which the policy can never come to rest. A proper policy has none."""
    taken = np.arange(len(mdp.state)) == policy[mdp.state]
    return np.isinf(distances(mdp, states_with(mdp, resting_pairs(mdp, taken)), taken))


def made_proper(mdp: MDP, policy: Policy) -> Policy:
    """The policy, changed to head for rest where it never would. There must be no dead end."""
    improper = improper_states(mdp, policy)
    if not improper.any():
        return policy
    return np.where(improper, approach(mdp, resting_pairs(mdp))[0], policy)


def greedy_policy(mdp: MDP, value: Floats, gamma: float) -> Policy:
    """The first greedy action, but for γ = 1 a proper one, since waiting then ties with going."""
    greedy = bellman.greedy_pairs(mdp, value, gamma)
    first = first_pairs(mdp, greedy)
    if gamma < 1:
        return first
    policy, arrives = approach(mdp, resting_pairs(mdp, (value == 0)[mdp.state]) & greedy, greedy)
    return np.where(arrives, policy, first)


def policy_improvement(mdp: MDP, old: Policy, value: Floats, gamma: float) -> Policy:
    """The textbook's step, corrected in the two ways that γ = 1 needs.

    A switch that closes a loop with no reward is undone: only rounding made it look better.
    A state worth less than nothing rests if it can: looking one step ahead does not show that gain.
    """
    new = textbook.policy_improvement(mdp, old, value, gamma)
    while (new != old).any():
        looping = recurrent(mdp.transition[new])
        if mdp.reward[new[looping]].any() or not (looping & (new != old)).any():
            break
        new = np.where(looping, old, new)
    if value.min() >= 0:
        return new
    resting = resting_pairs(mdp) & (value < 0)[mdp.state]
    stops = states_with(mdp, resting)
    return np.where(stops, first_pairs(mdp, resting | ~stops[mdp.state]), new)


def _transient_chain(mdp: MDP, policy: Policy) -> tuple[SparseMatrix, Mask]:
    """A proper policy's chain, cut off where it has come to rest, and the states before that."""
    chain = mdp.transition[policy]
    endless = recurrent(chain)
    for state in np.flatnonzero(endless & (mdp.reward[policy] != 0)):
        raise not_finite(mdp, int(state), "a policy returns there for ever, and rewards never stop")
    return chain.only(~endless[chain.rows]), ~endless


def policy_value(mdp: MDP, policy: Policy, gamma: float) -> Floats:
    """The textbook's equations, which have one solution if states at rest are left out."""
    return equations.solve(_transient_chain(mdp, policy)[0], mdp.reward[policy], gamma)


def error(mdp: MDP, policy: Policy, value: Floats) -> float:
    """How far `value` can be from the policy's true values: its residual, at every step."""
    chain, moving = _transient_chain(mdp, policy)
    steps = equations.solve(chain, moving.astype(float), 1)
    slack = np.abs(moving + chain @ steps - steps).max()  # the steps are not exact either
    residual = np.abs(mdp.reward[policy] + chain @ value - value).max()
    return bellman.error_bound(residual, value, steps.max() / (1 - slack)) if slack < 1 else np.inf
