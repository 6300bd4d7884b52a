"""A circular maze and its POMDP. The square [x,c] is cell x of corridor c, both from 1.

States go corridor by corridor, and the last one is the end. The observations are the cells, then
the corridors, then the end.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from scipy.linalg import circulant
from scipy.sparse import block_diag, csr_array, identity, kron

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.pomdp import POMDP, Floats
from logicagent.source import plain
from logicagent.worlds.grid import Square
from logicagent.worlds.options import check_range

ACTIONS = LEFT, RIGHT, SENSE, DECLARE = "Left", "Right", "Sense", "Declare"


@dataclass(frozen=True)
class Maze:
    length: int
    goals: tuple[int, ...]  # one cell for each corridor
    kappa: float = 1.0  # the concentration of the noise: the greater, the sharper
    discount: float = 0.99
    goal_reward: float = 1.0
    step_penalty: float = 0.0

    def __post_init__(self) -> None:
        _check_size(self.corridors, self.length)
        for goal in self.goals:
            check_range("a goal", goal, 1, self.length)
        check_range("kappa", self.kappa, 0, 10**6)
        check_range("the discount", self.discount, 0, 1)
        check_range("the goal's reward", self.goal_reward, 0, 10**9)
        check_range("the step penalty", self.step_penalty, 0, 10**9)

    @property
    def corridors(self) -> int:
        return len(self.goals)

    @cached_property
    def goal_squares(self) -> list[Square]:
        return [(cell, corridor) for corridor, cell in enumerate(self.goals, 1)]

    @cached_property
    def percepts(self) -> tuple[str, ...]:
        """In the order of the model's observations."""
        cells = (f"cell {x}" for x in range(1, self.length + 1))
        return *cells, *(f"corridor {c}" for c in range(1, self.corridors + 1)), "end"

    @cached_property
    def pomdp(self) -> POMDP:
        return _pomdp(self)

    def square(self, state: int) -> Square:
        return state % self.length + 1, state // self.length + 1


def choose_goals(
    goals: str | Sequence[int] | None, corridors: int | None, length: int, seed: int
) -> tuple[int, ...]:
    """Goals such as "3,8", or "random" ones. By default they are evenly spread."""
    if goals is None or goals == "random":
        corridors = 2 if corridors is None else corridors
        _check_size(corridors, length)
        if goals == "random":
            return tuple(Random(seed).choices(range(1, length + 1), k=corridors))
        return tuple(1 + (2 * c + 1) * length // (2 * corridors) for c in range(corridors))
    if isinstance(goals, str):
        words = re.findall(r"[^\s,;()\[\]]+", plain(goals))
        for word in words:
            if not re.fullmatch("[0-9]{1,9}", word):
                raise InputError(f"the goal {word!r} is not a cell's number; write them as 3,8")
        goals = list(map(int, words))
    if corridors not in (None, len(goals)):
        raise InputError(f"give one goal for each corridor: {corridors}, not {len(goals)}")
    return tuple(goals)


def _check_size(corridors: int, length: int) -> None:
    if corridors < 1 or length < 1:
        raise InputError("a maze needs at least one corridor, of at least one cell")
    limits.require(corridors * length + 1, limits.POMDP_STATES, "states")
    limits.require(
        2 * corridors * length**2, limits.POMDP_PROBABILITIES, "transition probabilities"
    )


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


def _pomdp(maze: Maze) -> POMDP:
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
