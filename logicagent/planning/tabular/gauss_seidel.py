"""Gauss-Seidel value iteration, compiled by numba, for large models with a few goals and γ < 1.

States are backed up in place, nearest to a goal first, and only while their successors change.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit
from numba.core.event import install_timer
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from logicagent.planning.tabular.bellman import TIE, states_with
from logicagent.planning.tabular.model import MDP, Floats

Array = np.ndarray[Any, Any]

BLOCK = 16  # states that are active or idle together
_MOST_SWEEPS = 1500  # after which elimination is the better way on
_CROSSINGS = 10  # sweeps for each layer, at most: a shallow model suits extrapolation better
_BUDGET = 20_000_000  # backups between chances for Ctrl-C


def solve(mdp: MDP, gamma: float, theta: float, limit: int, widest: int) -> tuple[Floats, int]:
    """Values that rise toward the optimum, and the backups that they took, in whole sweeps.

    It gives up where another method would finish sooner, and at once if a state has more than
    `widest` successors.
    """
    n, table = mdp.n_states, mdp.transition
    backward = _reversed(table.indices, table.indptr[mdp.first])
    width = int((np.bincount(backward.indices, minlength=n) - backward.diagonal()).max())
    if width > widest:
        return np.zeros(n), 0
    rank, layers = _by_distance(mdp, backward)
    limit = min(limit, _MOST_SWEEPS, _CROSSINGS * len(layers))

    # Sizes are rounded up to fours, since each new pair of them is compiled anew.
    width, actions = (-(-max(size, 1) // 4) * 4 for size in (width, mdp.n_actions))
    successor = np.empty((n, width), np.uint32)
    tables = successor, np.zeros((n, width + 1, actions))
    worst = mdp.reward.min() / (1 - gamma)
    layout = map(_unsigned, (mdp.first, table.indptr, table.indices))
    _pack((*layout, table.data, mdp.reward), gamma, worst, rank, *tables)
    cuts = np.append(np.arange(0, successor.size, BLOCK * width), successor.size)
    blocks = _reversed(successor.ravel() // BLOCK, cuts)
    graph = _unsigned(blocks.indptr), _unsigned(blocks.indices), layers

    value, active = np.full(n, worst), np.ones(len(cuts) - 1, bool)
    work = value, value.copy(), active
    tolerance = theta * (1 - gamma), max(theta, TIE), worst
    shape, front, backups = ((0,) * width, (0,) * actions), np.zeros(2, int), 0
    while active.any() and backups < limit * n:
        budget = min(_BUDGET, limit * n - backups)
        backups += _sweep(tables, shape, graph, work, tolerance, front, budget)
    return value[rank], min(limit, -(-backups // n))


def timing_compiles(report: Callable[[float], None]) -> Any:
    """A context that reports the seconds that numba spends on compiling within it."""
    return install_timer("numba:compiler_lock", report)


def _reversed(targets: Array, starts: Array) -> csr_array:
    """Each node's predecessors, once each, from a row of targets for each node."""
    n, layout = len(starts) - 1, (_unsigned(part).view(np.int32) for part in (targets, starts))
    backward = csr_array((np.ones(len(targets), bool), *layout), (n, n)).T.tocsr()
    backward.sum_duplicates()
    return backward


def _by_distance(mdp: MDP, backward: csr_array) -> tuple[Array, Array]:
    """Each state's rank by its steps to a goal, and the rank at which each layer of them ends.

    States that lead to no goal come first, since their values depend on no other state's.
    """
    paying = mdp.reward > max(0, mdp.reward.min())  # if nothing pays, the goals cost least
    goals = np.flatnonzero(states_with(mdp, paying | (mdp.reward == mdp.reward.max())))
    steps = dijkstra(backward, indices=goals, unweighted=True, min_only=True)
    layer = np.nan_to_num(steps + 1, posinf=0).astype(int)
    rank = np.empty(len(layer), np.uint32)
    rank[np.argsort(layer, kind="stable")] = np.arange(len(layer))
    return rank, np.bincount(layer).cumsum()[1:]


def _unsigned(indices: Array) -> Array:
    """Unsigned indices spare every look-up a test for a negative one."""
    return indices.view(np.uint32) if indices.itemsize == 4 else indices.astype(np.uint32)


def _compiled(function: Callable[..., Any]) -> Any:
    loop = njit(function, error_model="numpy", fastmath={"contract", "nnan", "ninf", "nsz"})
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        loop.enable_caching()
    return loop


@_compiled
def _pack(
    model: Any, gamma: float, worst: float, rank: Array, successor: Array, weight: Array
) -> None:
    """Write each state's backup as a small dense table, with its self-loops solved for.

    Q(a) = weight[-1, a] + Σ weight[j, a] · V(successor[j]), for the tables of that rank.
    An action that the state does not have is worth `worst`.
    """
    first, starts, targets, chance, reward = model
    width = successor.shape[1]
    column = np.zeros(len(rank), np.uint8)  # where each state last stood among some successors
    for state in range(len(rank)):
        at, count = rank[state], 0
        for action in range(first[state + 1] - first[state], weight.shape[2]):
            weight[at, width, action] = worst
        for pair in range(first[state], first[state + 1]):
            action, stay = pair - first[state], 0.0
            for entry in range(starts[pair], starts[pair + 1]):
                if targets[entry] == state:
                    stay += chance[entry]
            scale = 1 / (1 - gamma * stay)
            weight[at, width, action] = scale * reward[pair]
            for entry in range(starts[pair], starts[pair + 1]):
                target = targets[entry]
                if target == state:
                    continue
                if column[target] >= count or successor[at, column[target]] != rank[target]:
                    column[target], successor[at, count] = count, rank[target]
                    count += 1
                weight[at, column[target], action] = scale * gamma * chance[entry]
        for unused in range(count, width):
            successor[at, unused] = at


@_compiled
def _sweep(
    tables: Any, shape: Any, graph: Any, work: Any, tolerance: Any, front: Array, budget: int
) -> int:
    """Back up the active blocks in place, up to a front that moves on by a layer each pass.

    A block stays active, and activates its predecessors, while its values rise by more than the
    tolerance. It returns the number of backups, when no block is active or the budget is spent.
    `front` holds the first active block and the next layer, so that another call can go on.
    The *lengths* of the tuples in `shape` are the tables' sizes: as constants, they unroll loops.
    """
    successor, weight = tables
    width, actions = len(shape[0]), len(shape[1])
    starts, predecessors, layers = graph
    value, propagated, active = work
    absolute, relative, worst = tolerance
    low, layer, backups = front[0], front[1], 0
    while low < len(active) and backups < budget:
        high = (layers[layer] + BLOCK - 1) // BLOCK
        start, low = low, high
        for block in range(start, high):
            if not active[block]:
                continue
            end = min(len(value), (block + 1) * BLOCK)
            states = range(np.uint32(block * BLOCK), np.uint32(end))
            moved = False
            for state in states:
                top = value[state]
                for action in range(actions):
                    q = weight[state, width, action]
                    for j in range(width):
                        q += weight[state, j, action] * value[successor[state, j]]
                    top = max(top, q)
                value[state] = top
                moved |= top - propagated[state] > min(absolute, relative * (top - worst))
            active[block] = moved
            backups += BLOCK
            if moved:
                for state in states:
                    propagated[state] = value[state]
                low = min(low, block)
                for entry in range(starts[block], starts[block + 1]):
                    active[predecessors[entry]] = True
                    low = min(low, predecessors[entry])
        layer = min(layer + 1, len(layers) - 1)
    front[0], front[1] = low, layer
    return backups


# On import, so that numba's own start-up is not timed.
solve(MDP.from_transitions([(0, 0, 1, 1, 1)]), 0.5, 0.0, 9, 1)
