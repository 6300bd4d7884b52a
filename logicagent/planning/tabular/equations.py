"""A policy's values, from its linear equations V = reward + γ · chain · V.

`chain` is the policy's transitions, with a row for each state.
"""

import numpy as np

from logicagent.planning.tabular import bellman
from logicagent.planning.tabular.sparse import Floats, Ints, Mask, Table

DENSE_STATES = 99  # for an inverse; from 100 up BLAS starts threads, which stall a busy machine
_BLOCK = 32
GRID_COST = 700  # sweeps that take as long as elimination does on a large grid, as measured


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


def eliminate(chain: Table, reward: Floats, gamma: float) -> Floats:
    """The solution by Gaussian elimination.

    The system is diagonally dominant, so it needs no pivoting, and tiny values keep their digits.
    LAPACK and SuperLU see that only in its transpose.
    """
    n = len(reward)
    if n <= DENSE_STATES:
        return np.asarray(reward @ np.linalg.inv(np.eye(n) - gamma * chain.toarray().T))
    if not chain.large:
        return _by_blocks(chain, reward, gamma)
    if chain.dense:
        from scipy.linalg import lu_factor, lu_solve

        return np.asarray(lu_solve(lu_factor((np.eye(n) - gamma * chain.matrix).T), reward, 1))
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    transposed = (eye_array(n, format="csr") - gamma * chain.scipy).T
    order = "COLAMD" if _hubs(chain).any() else "MMD_AT_PLUS_A"  # quicker, but not with hubs
    settings = {"diag_pivot_thresh": 0, "relax": 1, "panel_size": 1}
    factors = splu(transposed, order, **settings, options={"SymmetricMode": True})
    return np.asarray(factors.solve(reward, "T"))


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


def elimination_cost(chain: Table) -> float:
    """Roughly how many sweeps take as long, or infinity if elimination would fill the matrix.

    It does not if the states can be numbered so that transitions keep to a band, as on a grid.
    """
    n = chain.width
    if chain.dense or not chain.large:
        return 20 + n / 4
    if (band := _band(chain, np.arange(n))) > 2 * n**0.5:
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        band = _band(chain, np.argsort(reverse_cuthill_mckee(chain.scipy)))
    return min(50 + 3 * band, GRID_COST) if band <= 2 * n**0.5 else np.inf


def _band(chain: Table, number: Ints) -> float:
    """How far apart the numbers are, in nine of ten transitions. Those to a hub fill nothing."""
    apart = np.abs(number[chain.rows] - number[chain.indices])
    return float(np.quantile(np.where(_hubs(chain)[chain.indices], 0, apart), 0.9))


def _hubs(chain: Table) -> Mask:
    """The states to which very many others lead, such as the end of an episode."""
    arrivals = np.bincount(chain.indices, minlength=chain.width)
    return np.asarray(arrivals > max(chain.width**0.5, 10 * arrivals.mean()))


def refine(chain: Table, reward: Floats, gamma: float, value: Floats) -> Floats:
    """Values much closer to the solution, by BiCGSTAB, or `value` itself if that fails."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import bicgstab

    system = eye_array(len(value), format="csr") - gamma * chain.scipy
    residual = reward - system @ value
    size = np.abs(residual).max()  # scipy takes small numbers for a breakdown
    with np.errstate(all="ignore"):
        correction = size * bicgstab(system, residual / size, rtol=1e-4, maxiter=GRID_COST // 2)[0]
        closer = np.abs(residual - system @ correction).max() < size / 10
    return value + correction if closer else value
