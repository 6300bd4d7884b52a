"""Many beliefs at once, one to a row: where they lead, and which vector is best for each.

Shapes are named by B beliefs, S states, A actions and O observations.
"""

from collections.abc import Iterator
from contextlib import ContextDecorator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array, hstack, issparse, vstack
from threadpoolctl import threadpool_limits

from logicagent.planning.pomdp import POMDP, Floats, Indices

BATCH = 2_000_000  # numbers in one working array
_SPARSE = 25  # a sparse product wins where fewer than one entry in so many is filled

# The products are small. On a busy machine, more threads would spend their time waiting.
one_thread: ContextDecorator = threadpool_limits.wrap(1, "blas")


def batches(count: int, width: int) -> Iterator[slice]:
    """Cut `count` rows of this width into working arrays."""
    step = max(1, BATCH // width)
    return (slice(first, first + step) for first in range(0, count, step))


def compact(matrix: Any) -> Any:
    """A sparse matrix in the form that multiplies faster, unless that would waste memory."""
    size = matrix.shape[0] * matrix.shape[1]
    sparse = size > min(_SPARSE * matrix.nnz + 20_000, 2 * matrix.nnz + BATCH)
    return csr_array(matrix) if sparse else matrix.toarray()


def as_columns(vectors: Floats) -> NDArray[Any]:
    """Vectors laid out for `best_columns`, in single precision if they are many.

    That is twice as fast, and a near tie that goes the wrong way breaks no bound.
    """
    return np.ascontiguousarray(vectors.T, np.float32 if vectors.size > 5000 else np.float64)


def best_columns(rows: Floats, vectors: NDArray[Any]) -> tuple[Indices, Floats]:
    """For each row, the column of `vectors` with the greatest product, and that product."""
    best, value = np.empty(len(rows), np.intp), np.empty(len(rows))
    for part in batches(len(rows), max(vectors.shape)):
        products = rows[part].astype(vectors.dtype, copy=False) @ vectors
        best[part] = products.argmax(axis=1)
        value[part] = products[np.arange(len(products)), best[part]]
    return best, value


def distinct(beliefs: Floats) -> Indices:
    """Where each different belief first occurs. They are told apart by one fixed projection."""
    projections = beliefs @ np.sin(np.arange(1.0, beliefs.shape[1] + 1) ** 2)
    return np.sort(np.unique(projections.round(10), return_index=True)[1])


@dataclass(frozen=True)
class Branches:
    """Every (belief, action, observation) that can happen. A *pair* is belief × A + action."""

    pair: Indices
    outcome: Indices  # action × O + observation
    predicted: Floats  # [pair, s′], before the observation


class Dynamics:
    """A model's matrices, laid out for whole batches of beliefs."""

    def __init__(self, model: POMDP) -> None:
        self.model = model
        self.shape = len(model.states), len(model.actions), len(model.observations)
        self.transition = [compact(matrix) for matrix in model.transition]
        self._predict = compact(hstack(model.transition))  # [s, a × S + s′]
        self._observe = compact(block_diag(model.sensor))  # [a × S + s′, a × O + o]
        likelihood = csr_array(hstack(model.sensor).T)  # [a × O + o, s′]
        small = np.prod(likelihood.shape) <= BATCH
        self._likelihood = likelihood.toarray() if small else compact(likelihood)
        self._states, self._sensor = _Sampler(model.transition), _Sampler(model.sensor)

    def likelihood(self, outcomes: Indices | slice) -> Floats:
        rows = self._likelihood[outcomes]
        dense: Floats = rows.toarray() if issparse(rows) else rows
        return dense

    def branches(self, beliefs: Floats) -> Branches:
        states, actions, observations = self.shape
        predicted = beliefs @ self._predict
        belief, outcome = np.nonzero(predicted @ self._observe > 0)
        pair = belief * actions + outcome // observations
        return Branches(pair, outcome, np.ascontiguousarray(predicted).reshape(-1, states))

    def successors(self, branches: Branches, part: Indices | slice) -> Floats:
        """The belief after each branch, scaled by the chance of its observation."""
        rows: Floats = branches.predicted[branches.pair[part]]
        rows *= self.likelihood(branches.outcome[part])
        return rows

    def step(
        self, states: Indices, beliefs: Floats, actions: Indices, random: np.random.Generator
    ) -> tuple[Indices, Floats]:
        """Take one step in each of several episodes. Gives the true states and the beliefs."""
        size, _, observations = self.shape
        states = self._states.draw(actions * size + states, random)
        seen = self._sensor.draw(actions * size + states, random)
        joint = self.likelihood(actions * observations + seen)
        for action in set(actions.tolist()):
            joint[actions == action] *= beliefs[actions == action] @ self.transition[action]
        joint[np.arange(len(joint)), states] += 1e-300  # underflow must not rule out the truth
        return states, joint / joint.sum(axis=1, keepdims=True)


class _Sampler:
    """Draws a column from each of many rows of stacked probability matrices."""

    def __init__(self, matrices: tuple[csr_array, ...]) -> None:
        rows = vstack(matrices, format="csr")  # a copy, so its numbers can be summed in place
        self.starts, self.columns = rows.indptr, rows.indices
        self.running = np.cumsum(rows.data, out=rows.data)  # row r covers from r to r + 1

    def draw(self, rows: Indices, random: np.random.Generator) -> Indices:
        entry = np.searchsorted(self.running, rows + random.random(len(rows)))
        entry = np.minimum(np.maximum(entry, self.starts[rows]), self.starts[rows + 1] - 1)
        columns: Indices = self.columns[entry].astype(np.intp)
        return columns
