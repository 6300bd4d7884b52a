"""What the agent knows of a lake in plain sight: all of it, so it follows the optimal policy."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from logicagent import limits
from logicagent.kb import TRUE, Formula
from logicagent.planning.goals import Objective
from logicagent.worlds import Knowledge, Plan, Rules, Square, TabularGoal
from logicagent.worlds.lake.lake import MOVES, Lake, step

COLLECT = Plan("any action on the goal collects the reward", ["Up"])


class Percept(NamedTuple):
    at: Square
    creak: str | None = None  # "Creak" beside a hole, in fog


Known = Knowledge[Percept, str, Square]


@dataclass(frozen=True)
class ClearRules(Rules[Percept, str, Square]):
    lake: Lake
    gamma: float

    percept_key = "the tile, and None, since the ice creaks only in fog"

    def update(self, state: Square | None, action: str | None, percept: Percept) -> Square:
        return percept.at

    def goals(self, known: Known, percept: Percept) -> Iterator[Objective[str]]:
        lake, state = self.lake, self.lake.state_at(percept.at)
        if lake.tiles[state] == "G":
            yield COLLECT
        reason = f"follow the optimal policy for γ = {self.gamma}"
        actions, shown = lake.ice.actions, self._shown
        yield TabularGoal(reason, lake.mdp, self.gamma, state, actions, shown, worthless=0)

    def dangers(self, known: Known) -> dict[Square, Formula]:
        around = filter(None, (self.destination(known, action) for action in MOVES))
        return {each: TRUE for each in around if self.lake.tiles[self.lake.state_at(each)] == "H"}

    def destination(self, known: Known, action: str) -> Square | None:
        if self.lake.tiles[self.lake.state_at(known.state)] == "G":
            return None
        return step(known.state, action, (self.lake.width, self.lake.height))

    @cached_property
    def _shown(self) -> dict[Square, int]:
        tiles = range(len(self.lake.tiles))
        if len(tiles) > limits.TRACED_VALUES:
            return {}
        return {self.lake.square(each): each for each in tiles}
