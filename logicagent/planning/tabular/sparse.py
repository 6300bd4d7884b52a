"""A sparse table in numpy alone, which hands its work to scipy once it is large.

A classroom's model is solved sooner than scipy loads, and a browser has no scipy at all.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

LARGE_COLUMNS, LARGE_ENTRIES = 600, 20_000  # Taxi has 501 states, and a 24×24 lake 577


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """Compressed sparse rows, with scipy's names.

    Row i has the numbers `data[j]` in the columns `indices[j]`, for j in `indptr[i]:indptr[i + 1]`.
    """

    data: Floats
    indices: Ints
    indptr: Ints
    width: int

    @classmethod
    def of(cls, matrix: Any) -> "SparseMatrix":
        """From a dense matrix or one of scipy's. The arrays may be shared with it."""
        if isinstance(matrix, SparseMatrix):
            return matrix
        if hasattr(matrix, "tocsr"):
            rows = matrix.tocsr()
            return cls(np.asarray(rows.data, float), rows.indices, rows.indptr, rows.shape[1])
        dense = np.atleast_2d(np.asarray(matrix, float))
        filled = dense != 0
        columns = np.broadcast_to(np.arange(dense.shape[1], dtype=np.int32), dense.shape)
        return cls(dense[filled], columns[filled], _starts(filled.sum(axis=1)), dense.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    @property
    def nnz(self) -> int:
        return len(self.data)

    @cached_property
    def large(self) -> bool:
        return self.width > LARGE_COLUMNS or self.nnz > LARGE_ENTRIES

    @cached_property
    def rows(self) -> Ints:
        """The row of each entry."""
        return np.arange(self.shape[0]).repeat(self.indptr[1:] - self.indptr[:-1])

    @cached_property
    def scipy(self) -> Any:
        """The same arrays as a `csr_array`."""
        from scipy.sparse import csr_array

        return csr_array((self.data, self.indices, self.indptr), self.shape)

    def toarray(self) -> Floats:
        cells = np.bincount(self.rows * self.width + self.indices, self.data, prod(self.shape))
        return np.asarray(cells, float).reshape(self.shape)

    def __matmul__(self, vector: Floats) -> Floats:
        if self.large:
            return np.asarray(self.scipy @ vector)
        products = self.data * vector[self.indices]
        return np.asarray(np.bincount(self.rows, products, len(self.indptr) - 1), float)

    def __getitem__(self, rows: Ints) -> "SparseMatrix":
        if self.large:
            return SparseMatrix.of(self.scipy[rows])
        lengths = self.indptr[rows + 1] - self.indptr[rows]
        starts = _starts(lengths)
        entries = np.arange(starts[-1]) + np.repeat(self.indptr[rows] - starts[:-1], lengths)
        return SparseMatrix(self.data[entries], self.indices[entries], starts, self.width)

    def row(self, number: int) -> dict[int, float]:
        """A row's entries, by column."""
        entries = slice(*self.indptr[number : number + 2])
        return dict(zip(self.indices[entries].tolist(), self.data[entries].tolist()))

    def only(self, entries: Mask) -> "SparseMatrix":
        """Without the other entries."""
        return SparseMatrix(
            self.data[entries], self.indices[entries], _starts(entries)[self.indptr], self.width
        )

    def with_loops(self, states: Ints) -> "SparseMatrix":
        """A copy with one more row for each of these states, which is sure to lead to it."""
        starts = self.nnz + 1 + np.arange(len(states))
        return SparseMatrix(
            np.append(self.data, np.ones(len(states))),
            np.concatenate((self.indices, states), dtype=np.int32),
            np.concatenate((self.indptr, starts), dtype=np.int32),
            self.width,
        )

    def tidied(self) -> "SparseMatrix":
        """With each row's columns in order, once each, and no zeros. It may use up this table."""
        if self.large:
            self.scipy.sum_duplicates()
            self.scipy.eliminate_zeros()
            return SparseMatrix.of(self.scipy)
        cells, cell = np.unique(self.rows * self.width + self.indices, return_inverse=True)
        sums = np.asarray(np.bincount(cell, self.data), float)
        rows, columns = np.divmod(cells[sums != 0], self.width)
        starts = np.searchsorted(rows, np.arange(len(self.indptr)))
        return SparseMatrix(sums[sums != 0], columns, starts, self.width)


def _starts(lengths: Ints | Mask) -> Ints:
    return np.concatenate(([0], lengths)).cumsum(dtype=np.int32)


def steps_to(graph: SparseMatrix, targets: Mask) -> Floats:
    """The fewest edges from each node to a target, or infinity. An entry is an edge."""
    if not graph.large:
        return _least_reachable(graph, np.where(targets, 0, np.inf), 1)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    layout = graph.indices.astype(np.int32), graph.indptr.astype(np.int32)
    backward = csr_array((np.ones(graph.nnz, bool), *layout), graph.shape).T.tocsr()
    sources = np.flatnonzero(targets)
    return np.asarray(dijkstra(backward, indices=sources, unweighted=True, min_only=True))


def recurrent(chain: SparseMatrix) -> Mask:
    """The states to which a Markov chain returns for ever."""
    if chain.large:
        from scipy.sparse.csgraph import connected_components

        count, group = connected_components(chain.scipy, connection="strong")
        origin = np.repeat(group, np.diff(chain.indptr))
        closed = np.ones(count, bool)
        closed[origin[origin != group[chain.indices]]] = False
        return np.asarray(closed[group])
    # A closed class's least state is one that all states within its reach have as their least.
    states = np.arange(chain.width, dtype=float)
    least = _least_reachable(chain, states, 0)
    reached = (least == states) & (-_least_reachable(chain, -least, 0) == states)
    while not reached[onward := chain.indices[reached[chain.rows]]].all():
        reached[onward] = True
    return np.asarray(reached)


def _least_reachable(graph: SparseMatrix, label: Floats, cost: float) -> Floats:
    """For each node, the least of any label within its reach plus `cost` for each edge to it."""
    while True:
        before, label = label, label.copy()
        np.minimum.at(label, graph.rows, before[graph.indices] + cost)
        if (label == before).all():
            return label
