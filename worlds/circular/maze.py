"""The parameters of a circular maze. The square [x,c] is cell x of corridor c, both from 1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

from logicagent import limits
from logicagent.errors import InputError
from logicagent.source import plain
from logicagent.worlds.grid import Square
from logicagent.worlds.options import check_range

if TYPE_CHECKING:
    from logicagent.planning.pomdp.model import POMDP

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
    def pomdp(self) -> "POMDP":
        from logicagent.worlds.circular.model import circular_pomdp

        return circular_pomdp(self)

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
