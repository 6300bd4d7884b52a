"""Models that are not lakes, each made from a seed."""

import numpy as np
from scipy.sparse import csr_array

from logicagent.planning.tabular.model import MDP


def sparse(targets, chances, reward):
    """From arrays by state, action and outcome. Each may leave out what it does not depend on."""
    targets, chances = np.broadcast_arrays(targets, chances)
    n, actions, outcomes = targets.shape
    starts = np.arange(0, targets.size + 1, outcomes)
    table = csr_array((chances.ravel(), targets.ravel(), starts), (n * actions, n))
    rewards = np.broadcast_to(reward, (n, actions)).ravel()
    return MDP.from_pairs(*np.divmod(np.arange(n * actions), actions), table, rewards)


def maze(seed, size, walls):
    """A step costs from 1 to 5, and goes astray one time in five. The goal is in a corner."""
    rng, squares = np.random.default_rng(seed), np.arange(size * size)
    row, column = np.divmod(squares, size)
    ahead = np.column_stack(
        [
            (row + down).clip(0, size - 1) * size + (column + right).clip(0, size - 1)
            for down, right in [(-1, 0), (0, 1), (1, 0), (0, -1)]
        ]
    )
    is_wall = (rng.random(len(squares)) < walls) & (row + column > 5)
    ahead = np.where(is_wall[ahead], squares[:, None], ahead)
    cost = rng.integers(1, 6, (len(squares), 1))
    ahead[0] = cost[0] = 0
    chances = [np.roll([0.8, 0.1, 0, 0.1], action) for action in range(4)]
    return sparse(ahead[:, None], np.array(chances), -cost)


def inventory(seed, capacity, orders=20):
    """Order stock at a fixed and a unit price, pay to hold it, and sell what is asked for."""
    rng = np.random.default_rng(seed)
    stock, order, demand = np.ogrid[:capacity, :orders, :orders]
    chances, held = rng.dirichlet(np.ones(orders)), np.minimum(stock + 2 * order, capacity - 1)
    profit = 5 * np.minimum(held, demand) - 0.01 * stock - 4 * order - 10 * (order > 0)
    return sparse(np.maximum(held - demand, 0), chances, profit @ chances)


def garnet(seed, states=20_000, actions=8, successors=10):
    """A random model with a reward for every pair and no structure."""
    rng = np.random.default_rng(seed)
    targets = rng.integers(states, size=(states, actions, successors))
    chances = rng.dirichlet(np.ones(successors), (states, actions))
    return sparse(targets, chances, rng.random((states, actions)))
