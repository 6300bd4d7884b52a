"""One episode on a lake, in plain sight or in fog."""

import random
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, Literal

from logicagent import limits
from logicagent.errors import InputError, check_choice
from logicagent.kb import Symbol
from logicagent.worlds import Board, Square, World, grid
from logicagent.worlds.knowledge import Percept
from logicagent.worlds.lake.lake import GAMMA, LEGEND, MAPS, Ice, Lake, step
from logicagent.worlds.lake.rules import ClearRules, FogRules, H, LakePercept
from logicagent.worlds.options import check_range, chosen_map, cut_off, map_name, seed_or_fresh

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP

Map = Lake | str | PathLike[str] | Iterable[Iterable[str | bytes]]
_IN_FOG = "not every lake in fog can be crossed on tiles that are proved safe, but --map misty can"


class SlipperyWorld(World[Percept, str]):
    """A map on which moves may slip. Episodes on one map share its model, and differ by seed."""

    at: Square
    steps = slips = 0

    @classmethod
    def maker(cls, **options: Any) -> Callable[[int], World]:
        fresh = cls(**options)
        return lambda seed: copy(fresh).seeded(seed)

    def seeded(self, seed: int | None) -> World:
        self._rng = random.Random(f"slips {seed or 0}")
        return self

    def move(self, action: str, ice: Ice, ahead: Callable[[Square, str], Square]) -> list[str]:
        """Go the way that the ice decides. Returns a remark if that was a slip."""
        way = ice.draw(action, self._rng)
        before, self.at = self.at, ahead(self.at, way)
        if way == action:
            return []
        self.slips += 1
        where = "and stayed put" if self.at == before else f"to {grid.name(self.at)}"
        return [f"slipped {way.lower()} {where}"]


class LakeWorld(SlipperyWorld[LakePercept]):
    """The slippery frozen lake. The score is the reward: 1 for the goal."""

    agents = ("planner", "cautious")  # one agent, whose name in fog is "cautious"
    about = "The agent must reach the goal over ice on which it may slip, and a hole is deadly."
    usual_map = "small"

    def __init__(
        self,
        map: Annotated[
            Map | None,
            "small (the default), big, 4x4, 8x8, misty (for --fog), a file, or rows like SFF/HHG.",
        ] = None,
        seed: int | None = None,
        size: Annotated[grid.Size | None, "Generate a lake: 8, or 5x3."] = None,
        holes: Annotated[float, "The chance of a hole on each tile of a generated lake."] = 0.1,
        rules: Annotated[
            Literal["qmul", "gymnasium"] | None, "[default: those of the map's notation]"
        ] = None,
        slip: Annotated[
            float | None, "The chance of a slip. [default: 0.1 for qmul, 2/3 for gymnasium]"
        ] = None,
        gamma: Annotated[float, "The discount γ, from 0 to 1."] = GAMMA,
        fog: Annotated[bool, "Hide the holes. The ice creaks beside one."] = False,
        max_steps: Annotated[int | None, "The cut-off. [default: by the rules and size]"] = None,
    ) -> None:
        if map is None and size is not None:
            seed = seed_or_fresh(seed)  # here, so that it fixes the slips too
        self.lake, self.origin = choose_lake(map, seed, size, holes, rules, slip)
        lake, self.fog, self.gamma = self.lake, fog, gamma
        if not 0 < gamma <= 1:
            raise InputError(f"to act on it, gamma must be above 0 and at most 1, not {gamma}")
        check_range("the chance of a hole", holes, 0, 1)
        if fog:
            self.agents = self.agents[::-1]  # type: ignore[misc]
        self.size, self.actions = (lake.width, lake.height), lake.ice.actions
        self.max_steps = cut_off(max_steps, _usual_steps(lake, fog))
        self.at = lake.square(lake.start)
        self.rules = (
            FogRules(self.size, self.at, frozenset(lake.squares("G")), lake.ice, gamma, holes)
            if fog
            else ClearRules(lake, gamma)
        )
        self.observation_sizes = (len(lake.tiles), 2) if fog else (len(lake.tiles),)
        self.seeded(seed)

    @classmethod
    def usual_agent(cls, options: Mapping[str, Any]) -> str:
        return "cautious" if options.get("fog") else "planner"

    @classmethod
    def demonstration(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        chosen = given.keys() & {"map", "size", "seed"}
        return {"map": "&../.../#.$"} if given.get("fog") and not chosen else {}

    @classmethod
    def maker(cls, **options: Any) -> Callable[[int], World]:
        if options.get("map") is None:  # each seed generates a lake of its own
            return lambda seed: cls(seed=seed, **options)
        return super().maker(**options)

    @property
    def mdp(self) -> "MDP":
        return self.lake.mdp

    def percept(self) -> LakePercept:
        creaks = self.fog and "H" in map(self.lake.tile, grid.beside(self.at))
        return LakePercept(self.at, "Creak" if creaks else None)

    def observation(self) -> tuple[int, ...]:
        state = self.lake.state_at(self.at)
        return (state, int(bool(self.percept().creak))) if self.fog else (state,)

    def execute(self, action: str) -> str | None:
        check_choice(action, self.actions)
        self.steps += 1
        if self.lake.tile(self.at) == "G":
            self.score, self.outcome = 1, "goal"
            return None
        remarks = self.move(action, self.lake.ice, partial(step, size=self.size))
        if self.lake.tile(self.at) == "H":
            self.outcome = "dead"
            remarks.append(f"{grid.name(self.at)} is a hole")
        elif self.lake.tile(self.at) == "G" and not self.lake.ice.absorbing:
            self.score, self.outcome = 1, "goal"
        return "; ".join(remarks) or None

    def failure_score(self) -> float:
        """As in a hole."""
        return 0

    def holds(self, symbol: Symbol) -> bool | None:
        return self.lake.tile(symbol.index) == "H" if symbol.stem is H else None

    def board(self) -> Board:
        signs = {square: sign for sign in LEGEND for square in self.lake.squares(sign)}
        public = {at: sign for at, sign in signs.items() if not (self.fog and sign == "H")}
        return Board(*self.size, signs, public, LEGEND)

    def title(self) -> str:
        origin = self.origin and f" ({self.origin})"
        return f"Frozen lake{' in fog' if self.fog else ''}{origin}, {self.lake.describe()}"

    def facts(self) -> dict[str, Any]:
        lake = self.lake
        goal, holes = (list(map(list, lake.squares(tile))) for tile in "GH")
        places = {"start": list(lake.square(lake.start)), "goal": goal, "holes": holes}
        physics = {"rules": lake.rules, "slip": lake.ice.slip, "max_steps": self.max_steps}
        return {"size": list(self.size), **places, **physics, "rows": str(lake).split()}

    def summary(self) -> dict[str, Any]:
        discounted = self.gamma ** (self.steps - 1) if self.score else 0
        figures: dict[str, Any] = {"slips": self.slips, "discounted_return": discounted}
        if self.outcome is None and self.steps < self.max_steps:
            if self.fog:
                figures["note"] = _IN_FOG
            elif self._is_cut_off():
                figures["note"] = "no way over the ice leads to a goal"
        return figures

    def _is_cut_off(self) -> bool:
        reached = grid.distances(self.at, lambda square: self.lake.tile(square) not in ("", "H"))
        return reached.keys().isdisjoint(self.lake.squares("G"))


def choose_lake(
    map: Map | None = None,
    seed: int | None = None,
    size: grid.Size | None = None,
    holes: float = 0.1,
    rules: str | None = None,
    slip: float | None = None,
) -> tuple[Lake, str]:
    """The lake that the options ask for, and a few words on where it is from."""
    map = chosen_map(map, seed, size, "small")
    if map is None:
        width, height = grid.dimensions(8 if size is None else size, limits.LAKE_TILES)
        seed = seed_or_fresh(seed)
        return Lake.generate(width, height, holes, seed, slip, rules), f"seed {seed}"
    if isinstance(map, str | PathLike):
        return Lake.load(map, slip, rules), map_name(map, MAPS)
    if not isinstance(map, Lake):
        return Lake(map, slip, rules), ""
    return (map if slip is None and rules is None else Lake(str(map), slip, rules)), ""


def _usual_steps(lake: Lake, fog: bool) -> int:
    tiles = len(lake.tiles)
    if fog:
        return 20 * tiles
    if lake.rules == "gymnasium":  # its own two maps get 100 and 200 steps
        return 100 if tiles <= 16 else max(200, tiles)
    return tiles
