"""A policy's symmetric Gauss-Seidel sweep, compiled: in place, first to last and back again."""

import numpy as np

from logicagent.planning.tabular.compiling import Array, compiled, unsigned
from logicagent.planning.tabular.krylov import Sweeper
from logicagent.planning.tabular.sparse import Table


def sweeper(chain: Table, gamma: float) -> Sweeper:
    rows = _without_self_loops(unsigned(chain.indptr), unsigned(chain.indices), chain.data, gamma)
    return lambda reward, value: _there_and_back(*rows, reward, value.copy())


@compiled
def _without_self_loops(
    starts: Array, targets: Array, chance: Array, gamma: float
) -> tuple[Array, ...]:
    """Solve each state's equation for its own value: V(s) = scale · reward + Σ weight · V(s′)."""
    ends, others = np.zeros_like(starts), np.empty_like(targets)
    weight, scale, count = np.empty_like(chance), np.ones(len(starts) - 1), 0
    for state in range(len(scale)):
        for entry in range(starts[state], starts[state + 1]):
            if targets[entry] == state:
                scale[state] = 1 / (1 - gamma * chance[entry])
        for entry in range(starts[state], starts[state + 1]):
            if targets[entry] != state:
                others[count], weight[count] = targets[entry], scale[state] * gamma * chance[entry]
                count += 1
        ends[state + 1] = count
    return ends, others, weight, scale


@compiled
def _there_and_back(
    starts: Array, targets: Array, weight: Array, scale: Array, reward: Array, value: Array
) -> Array:
    last = len(value) - 1
    for step in range(-last, last + 1):
        state = np.uint32(last - abs(step))
        total = scale[state] * reward[state]
        for entry in range(starts[state], starts[state + 1]):
            total += weight[entry] * value[targets[entry]]
        value[state] = total
    return value


# On import, so that compiling the loops, or reading them from numba's cache, is not timed.
sweeper(Table.of([[1]]), 0.5)(np.ones(1), np.ones(1))
