"""A policy's values, from its linear equations V = reward + γ · chain · V.

`chain` is the policy's transitions, with a row for each state. The system is diagonally dominant,
so elimination needs no pivoting, and tiny values keep their digits. LAPACK and SuperLU see that
only in its transpose.
"""

import numpy as np

from logicagent.planning.tabular import bellman
from logicagent.planning.tabular.sparse import LARGE_ENTRIES, Floats, Ints, SparseMatrix

_BLOCK = 32  # rows that numpy eliminates together
_MOST_HUBS = 16
MOST_SWEEPS = 20_000  # for an exact value, after which only elimination is left


def solve(chain: SparseMatrix, reward: Floats, gamma: float) -> Floats:
    """As exactly as floating point allows: by sweeps, if they cost far less than elimination."""
    value = reward
    for _ in range(min(elimination_cost(chain) // 10, MOST_SWEEPS)):
        old, value = value, reward + chain @ (gamma * value)
        if bellman.has_converged(old, value, gamma, 0):
            return value
        value += bellman.extrapolation(value - old, gamma)
    return eliminate(chain, reward, gamma)


def eliminate(chain: SparseMatrix, reward: Floats, gamma: float) -> Floats:
    """The solution by Gaussian elimination."""
    return _by_superlu(chain, reward, gamma) if chain.large else _by_blocks(chain, reward, gamma)


def elimination_cost(chain: SparseMatrix) -> int:
    """Roughly how many sweeps take as long as elimination. A small chain's is not worth counting.

    Where w states cut the chain in two, elimination takes about 10 w³ operations (George's count
    for a grid). w is at most the width of a band that holds the transitions, and at most the
    number of branches. A sweep is counted as no less than that of a large table, for its overhead.
    """
    if not chain.large:
        return 0
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    moves, band = chain, _full_band(chain)
    if not band:
        moves = _without(chain, _hubs(chain))
        rank = np.argsort(reverse_cuthill_mckee(moves.scipy))
        band = int(np.abs(rank[moves.rows] - rank[moves.indices]).max(initial=0))
    branches = moves.nnz - int(np.count_nonzero(np.diff(moves.indptr)))
    operations = min(10 * min(band, branches) ** 3, chain.width**3 // 3)  # or all is filled
    return operations // max(chain.nnz, LARGE_ENTRIES)


def _full_band(chain: SparseMatrix) -> int:
    """The longest jump, if the transitions fill much of that band, as an inventory's do, or 0.

    The states are then in a good order for elimination already.
    """
    band = int(np.abs(chain.rows - chain.indices).max(initial=0))
    return band if band * chain.width <= 2 * chain.nnz else 0


def _without(chain: SparseMatrix, states: Ints) -> SparseMatrix:
    """With no transitions into these states."""
    return chain.only(~np.isin(chain.indices, states)) if len(states) else chain


def _hubs(chain: SparseMatrix) -> Ints:
    """The few states to which very many others lead, such as the end of an episode."""
    arrivals = np.bincount(chain.indices, minlength=chain.width)
    hubs = np.flatnonzero(arrivals > chain.width**0.5)
    return hubs[np.argsort(-arrivals[hubs])[:_MOST_HUBS]]


def _by_superlu(chain: SparseMatrix, reward: Floats, gamma: float) -> Floats:
    """Hubs would slow SuperLU badly, so their values stay unknowns until the rest is solved."""
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import splu

    hubs = _hubs(chain)
    system = eye_array(chain.width, format="csr") - gamma * _without(chain, hubs).scipy
    order = "NATURAL" if _full_band(chain) else "MMD_AT_PLUS_A"
    settings = {"diag_pivot_thresh": 0, "relax": 1, "panel_size": 1}
    factors = splu(system.T, order, **settings, options={"SymmetricMode": True})
    before_a_hub = factors.solve(reward, "T")
    reach = factors.solve(gamma * chain.scipy[:, hubs].toarray(), "T")
    at_hubs = _inverse(np.eye(len(hubs)) - reach[hubs]) @ before_a_hub[hubs]
    return np.asarray(before_a_hub + reach @ at_hubs)


def _by_blocks(chain: SparseMatrix, reward: Floats, gamma: float) -> Floats:
    """Elimination in numpy alone, a block of rows at a time, skipping zeros."""
    n = len(reward)
    system = np.eye(n, n + 1)  # the last column is the right-hand side
    system[chain.rows, chain.indices] -= gamma * chain.data
    system[:, n] = reward
    blocks = [slice(start, min(start + _BLOCK, n)) for start in range(0, n, _BLOCK)]
    for block in blocks:
        columns = block.stop + np.flatnonzero(system[block, block.stop :].any(axis=0))
        below = block.stop + np.flatnonzero(system[block.stop :, block].any(axis=1))
        system[block, columns] = _inverse(system[block, block]) @ system[block, columns]
        system[np.ix_(below, columns)] -= system[below, block] @ system[block, columns]
    value = np.zeros(n)
    for block in reversed(blocks):
        value[block] = system[block, n] - system[block, block.stop : n] @ value[block.stop :]
    return value


def _inverse(system: Floats) -> Floats:
    return np.asarray(np.linalg.inv(system.T).T)
