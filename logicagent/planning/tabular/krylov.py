"""A policy's equations by BiCGSTAB, which makes a good solver of a crude one.

The crude one, or *preconditioner*, is a sweep or two. Those carry news only a few steps, so they
may start from the values of a small model, whose states are groups of the policy's states.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import LinearOperator, bicgstab

from logicagent.planning.tabular.equations import Solver, factorised
from logicagent.planning.tabular.sparse import Floats, Ints, Matrix, Table
from logicagent.planning.threads import one_thread

Sweeper = Callable[[Floats, Floats], Floats]  # from rewards and values to better values


def solve(
    chain: Matrix, reward: Floats, gamma: float, crude: Solver, error: float, steps: int
) -> Floats | None:
    """The values, to this relative error, or None if so many steps come nowhere near."""
    system = LinearOperator(chain.shape, lambda v: v - chain @ (gamma * v), dtype=float)
    preconditioner = LinearOperator(chain.shape, crude, dtype=float)
    with one_thread(), np.errstate(all="ignore"):
        size = np.linalg.norm(reward)  # scipy takes small numbers for a breakdown
        value = bicgstab(system, reward / size, rtol=error, maxiter=steps, M=preconditioner)[0]
        near = np.linalg.norm(reward / size - system @ value) < 0.1
    return size * value if near else None


def sweeper(chain: Table, gamma: float) -> Sweeper:
    """Two plain sweeps, which stand in for `symmetric.sweeper` where that is not to be had."""
    return lambda reward, value: reward + chain @ (gamma * (reward + chain @ (gamma * value)))


def groups(chain: Table, count: int) -> Ints:
    """Each state's group: that of the nearest among so many scattered states."""
    centres = np.random.default_rng(0).choice(chain.width, count, replace=False)
    settings = {"unweighted": True, "min_only": True, "return_predecessors": True}
    nearest = dijkstra(chain.scipy, directed=False, indices=centres, **settings)[2]
    return np.unique(nearest, return_inverse=True)[1]


def by_groups(chain: Table, gamma: float, group: Ints) -> Solver:
    """Aggregation: a group has one value, and the mean of its states' moves and rewards."""
    size, origin = np.bincount(group), group[chain.rows]
    moves = chain.data / size[origin], (origin, group[chain.indices])
    values = factorised(Table.of(csr_array(moves, (len(size), len(size)))), gamma)
    return lambda reward: values(np.bincount(group, reward) / size)[group]
