"""A lake's tabular model, built with whole-array operations so that a million tiles are quick."""

import numpy as np

from logicagent.planning.tabular.model import MDP, Ints
from logicagent.planning.tabular.sparse import Table
from logicagent.worlds.lake.lake import MOVES, Lake


def neighbours(lake: Lake) -> Ints:
    """By tile and then direction, the tile that a move leads to. At the edge, it stays put."""
    row, column = np.divmod(np.arange(len(lake.tiles), dtype=np.int32), lake.width)
    moved = [
        (row - up).clip(0, lake.height - 1) * lake.width + (column + right).clip(0, lake.width - 1)
        for right, up in map(MOVES.__getitem__, lake.ice.actions)
    ]
    return np.stack(moved, axis=1)


def lake_mdp(lake: Lake) -> MDP:
    n, tiles = lake.n_states, np.frombuffer(lake.tiles.encode(), "S1")
    goals, ends = np.flatnonzero(tiles == b"G"), np.flatnonzero((tiles == b"G") | (tiles == b"H"))
    target = np.full((n, 4), n - 1, np.int32)
    target[: len(tiles)] = neighbours(lake)
    target[ends] = n - 1 if lake.ice.absorbing else ends[:, None]
    chance = np.tile(lake.ice.chances, (n, 1)).astype(float, copy=False)
    layout = target.repeat(4, axis=0).ravel(), np.arange(0, 16 * n + 1, 4, dtype=np.int32)
    transition = Table(chance.ravel(), *layout, n)
    state, action = np.divmod(np.arange(4 * n, dtype=np.int32), 4)
    is_goal = np.zeros(n)
    is_goal[goals] = 1
    if lake.ice.absorbing:  # acting on a goal pays; otherwise entering one does
        return MDP(state, action, transition, is_goal[state], action_names=lake.ice.actions)
    enters = (is_goal[target] > is_goal[:, None]).repeat(4, axis=0)
    pairs, ways = np.nonzero(enters)
    starts = np.append(0, np.bincount(pairs, minlength=4 * n).cumsum())
    payoff = Table(np.ones(len(pairs)), target[pairs // 4, ways], starts, n)
    reward = (chance * enters).sum(axis=1)
    return MDP(state, action, transition, reward, payoff, action_names=lake.ice.actions)
