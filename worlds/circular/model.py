"""The circular maze as a POMDP, after Roy, Gordon and Thrun (JAIR 23, 2005).

States go corridor by corridor, and the last one is the end. The observations are the cells, then
the corridors, then the end.
"""

import numpy as np
from scipy.linalg import circulant
from scipy.sparse import block_diag, csr_array, identity, kron

from logicagent.planning.pomdp.model import POMDP, Floats
from logicagent.worlds.circular.maze import ACTIONS, DECLARE, Maze


def von_mises_masses(edges: Floats, kappa: float) -> Floats:
    """The mass between each two neighbouring angles, which go once round the circle.

    Integrating the density keeps far cells accurate, where a difference of two values of the
    distribution function would cancel to zero or below.
    """
    pieces = 1 + int((8 + 2 * kappa**0.5) * (edges[1] - edges[0]))  # each narrower than the peak
    nodes, weights = np.polynomial.legendre.leggauss(12)
    cuts = np.linspace(edges[0], edges[-1], (len(edges) - 1) * pieces + 1)
    angles = cuts[:-1, None] + (nodes + 1) / 2 * (cuts[1] - cuts[0])
    density = np.exp(kappa * (np.cos(angles) - 1))
    masses: Floats = (density @ weights).reshape(-1, pieces).sum(axis=1)
    return masses / float(masses.sum())


def noise(length: int, kappa: float) -> Floats:
    """The chance of an error of 0, 1, ... cells to the right."""
    return von_mises_masses((np.arange(length + 1) - 0.5) * 2 * np.pi / length, kappa)


def circular_pomdp(maze: Maze) -> POMDP:
    corridors, length = range(1, maze.corridors + 1), maze.length
    cells, size = range(1, length + 1), maze.corridors * length
    blur = circulant(noise(length, maze.kappa)).T  # [x, y] = the chance of an error of y - x

    def move(step: int) -> csr_array:
        ring = csr_array(np.roll(blur, step, axis=1))
        return csr_array(block_diag([kron(identity(maze.corridors), ring, "csr"), [[1.0]]]))

    def certain(columns: list[int], width: int) -> csr_array:
        """For each state, a row with all of its chance in one column."""
        return csr_array((np.ones(size + 1), (range(size + 1), columns)), (size + 1, width))

    end = length + maze.corridors
    readings = kron(np.ones((maze.corridors, 1)), csr_array(blur), "csr")
    see_cell = csr_array(block_diag([readings, csr_array([[0.0] * maze.corridors + [1.0]])]))
    see_corridor = certain([length + state // length for state in range(size)] + [end], end + 1)
    stay, finish = certain(list(range(size + 1)), size + 1), certain([size] * (size + 1), size + 1)

    reward = np.zeros((len(ACTIONS), size + 1))
    reward[:, :size] -= maze.step_penalty
    goal_states = np.arange(maze.corridors) * length + maze.goals - 1
    reward[ACTIONS.index(DECLARE), goal_states] = maze.goal_reward
    start = von_mises_masses(np.linspace(-np.pi, np.pi, length + 1), maze.kappa)
    return POMDP(
        states=(*(f"c{c}x{x}" for c in corridors for x in cells), "end"),
        actions=ACTIONS,
        observations=tuple(percept.replace(" ", "-") for percept in maze.percepts),
        transition=(move(-1), move(1), stay, finish),
        sensor=(see_cell, see_cell, see_corridor, certain([end] * (size + 1), end + 1)),
        reward=reward,
        start=np.append(np.tile(start / maze.corridors, maze.corridors), 0),
        discount=maze.discount,
    )
