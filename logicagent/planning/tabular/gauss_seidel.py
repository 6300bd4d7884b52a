"""Gauss-Seidel value iteration, compiled, for large models with a few goals and γ < 1.

States are backed up in place, nearest to a goal first, and only while their successors change.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit

from logicagent.planning.tabular.bellman import TIE, states_with
from logicagent.planning.tabular.model import MDP, Floats

Array = np.ndarray[Any, Any]

WIDEST = 16  # the most actions, or successors, of a state
BLOCK = 16  # states that are active or idle together
_DEPTH = 50  # active layers, beyond which the front slows down: work so far ahead would be redone
_SWEEPS = 1500  # at most, which is about what a few exact evaluations cost
_SWEEPS_PER_LAYER = 10  # at most: a shallow model mixes quickly, so other sweeps finish it sooner
_BUDGET = 20_000_000  # backups between chances for Ctrl-C


def compiled(function: Callable[..., Any]) -> Any:
    loop = njit(function, error_model="numpy", fastmath={"contract", "nnan", "ninf", "nsz"})
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        loop.enable_caching()
    return loop


def unsigned(indices: Array) -> Array:
    """Unsigned indices spare every look-up a test for a negative one."""
    return indices.view(np.uint32) if indices.itemsize == 4 else indices.astype(np.uint32)


def solve(mdp: MDP, gamma: float, theta: float, limit: int) -> tuple[Floats, int]:
    """Values that rise toward the optimum, and the backups that they took, in whole sweeps.

    It gives up where another method would finish sooner, and at once if a backup is too wide.
    """
    n, table = mdp.n_states, mdp.transition
    first, starts, targets = map(unsigned, (mdp.first, table.indptr, table.indices))
    *backward, width = reverse_graph(starts[first], targets)
    if max(width, mdp.n_actions) > WIDEST:
        return np.zeros(n), 0
    paying = mdp.reward > max(0, mdp.reward.min())  # if nothing pays, the goals cost least
    goals = states_with(mdp, paying if paying.any() else mdp.reward == mdp.reward.max())
    rank, layers = breadth_first(*backward, np.flatnonzero(goals), n)
    limit = min(limit, _SWEEPS, _SWEEPS_PER_LAYER * len(layers))

    # Sizes are rounded up to fours, since each new pair of them is compiled anew.
    width, actions = (-(-max(size, 1) // 4) * 4 for size in (width, mdp.n_actions))
    successor = np.empty((n, width), np.uint32)
    tables = successor, np.zeros((n, width + 1, actions))
    worst = mdp.reward.min() / (1 - gamma)
    pack((first, starts, targets, table.data, mdp.reward), gamma, worst, rank, *tables)
    cuts = unsigned(np.append(np.arange(0, successor.size, BLOCK * width), successor.size))
    graph = *reverse_graph(cuts, successor.ravel() // BLOCK)[:2], layers

    value, active = np.full(n, worst), np.ones(len(cuts) - 1, bool)
    work = value, value.copy(), active
    tolerance = theta * (1 - gamma), max(theta, TIE), worst
    shape, front, backups = ((0,) * width, (0,) * actions), np.zeros(2, int), 0
    while active.any() and backups < limit * n:
        budget = min(_BUDGET, limit * n - backups)
        backups += sweep(tables, shape, graph, work, tolerance, front, budget)
    return value[rank], min(limit, -(-backups // n))


@compiled
def reverse_graph(starts: Array, targets: Array) -> tuple[Array, Array, int]:
    """Turn each edge round, without repeats or self-loops. Also the most successors of a node."""
    n = len(starts) - 1
    last = np.full(n, n, np.uint32)  # the node from which each was last seen
    ends = np.zeros(n + 2, np.uint32)
    edges, count, widest = np.empty((len(targets), 2), np.uint32), 0, 0
    for node in range(n):
        last[node], before = node, count
        for entry in range(starts[node], starts[node + 1]):
            target = targets[entry]
            if last[target] != node:
                last[target] = node
                edges[count, 0], edges[count, 1] = node, target
                ends[target + 2] += 1
                count += 1
        widest = max(widest, count - before)
    for node in range(n):
        ends[node + 2] += ends[node + 1]
    sources = np.empty(count, np.uint32)
    for edge in range(count):
        slot = edges[edge, 1] + 1
        sources[ends[slot]] = edges[edge, 0]
        ends[slot] += 1
    return ends, sources, widest


@compiled
def breadth_first(starts: Array, targets: Array, roots: Array, n: int) -> tuple[Array, ...]:
    """Each node's rank, and where each layer ends. Nodes out of reach come first.

    On the reversed graph those lead to no goal, so their values depend on no other node's.
    """
    rank, order, layers = np.full(n, n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.int64)
    depth, count, at = 0, len(roots), 0
    rank[roots], order[:count], layers[0] = np.arange(count), roots, count
    while True:
        while at < layers[depth]:
            for entry in range(starts[order[at]], starts[order[at] + 1]):
                target = targets[entry]
                if rank[target] == len(rank):
                    rank[target], order[count] = count, target
                    count += 1
            at += 1
        if count == at:
            break
        depth += 1
        layers[depth] = count
    unreached, count = n - count, 0
    for node in range(n):
        if rank[node] == n:
            rank[node] = count
            count += 1
        else:
            rank[node] += unreached
    return rank, layers[: depth + 1] + unreached


@compiled
def pack(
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


@compiled
def sweep(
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
    work_per_layer, advance = _DEPTH * len(value) / len(layers), 0.0
    while low < len(active) and backups < budget:
        high = (layers[layer] + BLOCK - 1) // BLOCK
        start, low, before = low, high, backups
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
        advance += min(1.0, work_per_layer / (backups - before + 1))
        if advance >= 1:
            layer, advance = min(layer + 1, len(layers) - 1), advance - 1
    front[0], front[1] = low, layer
    return backups


# On import, so that compiling the loops, or reading them from numba's cache, is not timed.
solve(MDP.from_transitions([(0, 0, 1, 1, 1)]), 0.5, 0.0, 9)
