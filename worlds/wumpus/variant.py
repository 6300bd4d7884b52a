"""The rules that courses vary, as one value. The defaults are the textbook's."""

from collections.abc import Iterator
from dataclasses import dataclass

from logicagent import limits
from logicagent.errors import InputError
from logicagent.worlds import grid
from logicagent.worlds.grid import Square


@dataclass(frozen=True)
class Variant:
    width: int = 4
    height: int = 4
    pit_probability: float = 0.2
    pits: int | None = None  # exactly this many, in place of the probability
    wumpuses: int = 1
    golds: int = 1
    start: Square = (1, 1)
    carry_out: bool = False  # the gold counts only once the agent has climbed out with it
    own_stench: bool = True  # on the wumpus's own square
    action_cost: int = 1
    arrow_cost: int = 10
    death_cost: int = 1000
    gold_reward: int = 1000

    def __post_init__(self) -> None:
        grid.dimensions((self.width, self.height))
        if not self.contains(self.start):
            raise InputError(f"the start {grid.name(self.start)} is outside the cave")
        if not 0 <= self.pit_probability <= 1:
            raise InputError(f"the pit probability {self.pit_probability} is not from 0 to 1")
        for what in "action_cost", "arrow_cost", "death_cost", "gold_reward":
            if getattr(self, what) < 0:
                raise InputError(f"the {what.replace('_', ' ')} cannot be negative")
            limits.require(getattr(self, what), limits.POINTS, "points")

    def __hash__(self) -> int:
        return self.width  # quick, for the caches that take a variant at every step

    def contains(self, square: Square) -> bool:
        return 0 < square[0] <= self.width and 0 < square[1] <= self.height

    def squares(self) -> Iterator[Square]:
        return grid.squares(self.width, self.height)

    def beside(self, square: Square) -> list[Square]:
        around = grid.beside(square)
        if 1 < square[0] < self.width and 1 < square[1] < self.height:
            return around  # it is at no wall
        return [near for near in around if self.contains(near)]

    def smelt_from(self, square: Square) -> list[Square]:
        """The squares on which a wumpus gives a stench here."""
        around = self.beside(square)
        return sorted([square, *around]) if self.own_stench else around

    def line(self, square: Square, heading: int) -> Iterator[Square]:
        """The squares that an arrow would pass, nearest first."""
        while self.contains(square := grid.ahead(square, heading)):
            yield square
