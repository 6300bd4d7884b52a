"""A policy's values, from its linear equations V = reward + γ · chain · V.

`chain` is the policy's transitions, with a row for each state.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from logicagent.planning.tabular import bellman
from logicagent.planning.tabular.sparse import Floats, Ints, Matrix, Table

Solver = Callable[[Floats], Floats]  # from rewards to values

DENSE_STATES = 99  # for an inverse; from 100 up BLAS starts threads, which stall a busy machine
_BLOCK = 32  # rows that numpy eliminates together
_MOST_HUBS = 16
_GRID_COST = 700  # sweeps that take as long as elimination does on a large grid, as measured


def chain_values(chain: Table, reward: Floats, gamma: float) -> Floats:
    """The solution, as exactly as floating point allows."""
    if len(reward) > 750 and elimination_cost(chain) == np.inf:
        value = reward
        for _ in range(20_000):
            old, value = value, reward + chain @ (gamma * value)
            if bellman.has_converged(old, value, gamma, 0):
                return np.asarray(value)
            value += bellman.extrapolation(value - old, gamma)
    return eliminate(chain, reward, gamma)


def eliminate(chain: Matrix, reward: Floats, gamma: float) -> Floats:
    """The solution by Gaussian elimination.

    The system is diagonally dominant, so it needs no pivoting, and tiny values keep their digits.
    LAPACK and SuperLU see that only in its transpose.
    """
    n = len(reward)
    if n <= DENSE_STATES:
        return _inverse(gamma * (chain.toarray() if isinstance(chain, Table) else chain)) @ reward
    if not isinstance(chain, Table):
        return _by_lapack(chain, reward, gamma)
    if not chain.large:
        return _by_blocks(chain, reward, gamma)
    if chain.dense:
        return _by_lapack(chain.toarray(), reward, gamma)
    return factorised(chain, gamma)(reward)


def factorised(chain: Table, gamma: float) -> Solver:
    """Sparse elimination, done once for any rewards.

    Hubs would slow SuperLU badly, so their values stay unknowns until the rest is solved.
    """
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    hubs = _hubs(chain)
    others = replace(chain, data=chain.data * ~np.isin(chain.indices, hubs))
    system = eye_array(chain.width, format="csr") - gamma * others.scipy
    settings = {"diag_pivot_thresh": 0, "relax": 1, "panel_size": 1}
    factors = splu(system.T, "MMD_AT_PLUS_A", **settings, options={"SymmetricMode": True})
    reach = factors.solve(gamma * chain.scipy[:, hubs].toarray(), "T")
    between_hubs = _inverse(reach[hubs])

    def values(reward: Floats) -> Floats:
        before_a_hub = factors.solve(reward, "T")
        return np.asarray(before_a_hub + reach @ (between_hubs @ before_a_hub[hubs]))

    return values


def _inverse(weights: Floats) -> Floats:
    """Of I − weights."""
    return np.asarray(np.linalg.inv(np.eye(len(weights)) - weights.T).T)


def _by_lapack(chain: Floats, reward: Floats, gamma: float) -> Floats:
    """It may pivot, but in a dense chain all states are near a reward, so no value is tiny."""
    from logicagent.planning.threads import one_thread

    with one_thread():
        return np.asarray(np.linalg.solve(np.eye(len(reward)) - gamma * chain, reward))


def _by_blocks(chain: Table, reward: Floats, gamma: float) -> Floats:
    """Elimination in numpy alone, a block of rows at a time, skipping zeros."""
    n = len(reward)
    system = np.eye(n, n + 1)  # the last column is the right-hand side
    system[chain.rows, chain.indices] -= gamma * chain.data
    system[:, n] = reward
    blocks = [slice(start, min(start + _BLOCK, n)) for start in range(0, n, _BLOCK)]
    for block in blocks:
        columns = block.stop + np.flatnonzero(system[block, block.stop :].any(axis=0))
        below = block.stop + np.flatnonzero(system[block.stop :, block].any(axis=1))
        system[block, columns] = np.linalg.inv(system[block, block].T).T @ system[block, columns]
        system[np.ix_(below, columns)] -= system[below, block] @ system[block, columns]
    value = np.zeros(n)
    for block in reversed(blocks):
        value[block] = system[block, n] - system[block, block.stop : n] @ value[block.stop :]
    return value


def elimination_cost(chain: Matrix) -> float:
    """Roughly how many sweeps take as long, or infinity if elimination would fill the matrix.

    It does not if the states can be numbered so that transitions keep to a band, as on a grid.
    """
    n: int = chain.shape[0]
    if not isinstance(chain, Table) or chain.dense:
        return 10 + n / 10
    if not chain.large:
        return 20 + n / 4
    if (band := _band(chain, np.arange(n))) > 2 * n**0.5:
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        band = _band(chain, np.argsort(reverse_cuthill_mckee(chain.scipy)))
    return min(50 + 3 * band, _GRID_COST) if band <= 2 * n**0.5 else np.inf


def _band(chain: Table, number: Ints) -> float:
    """How far apart the numbers are in a transition, but for a few, and those to a hub."""
    apart = np.abs(number[chain.rows] - number[chain.indices])
    apart[np.isin(chain.indices, _hubs(chain))] = 0
    few = min(500 + 4 * chain.width**0.5, chain.nnz)  # they fill only a small corner
    return float(np.quantile(apart, 1 - few / chain.nnz)) if few else 0


def _hubs(chain: Table) -> Ints:
    """The few states to which very many others lead, such as the end of an episode."""
    arrivals = np.bincount(chain.indices, minlength=chain.width)
    hubs = np.flatnonzero(arrivals > max(chain.width**0.5, 10 * arrivals.mean()))
    return hubs[np.argsort(-arrivals[hubs])[:_MOST_HUBS]]
