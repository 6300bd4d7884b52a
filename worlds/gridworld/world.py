"""One episode on a grid, and the rules of an agent that sees all of it."""

import random
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any

from logicagent import limits
from logicagent.worlds import Board, Knowledge, Rules, Square, TabularGoal, World
from logicagent.worlds.grid import name
from logicagent.worlds.gridworld.model import GAMMA, NOISE, STEP_REWARD, Grid
from logicagent.worlds.options import check_action, check_range, cut_off

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP

Known = Knowledge[Square, str, Square]


@dataclass(frozen=True)
class GridRules(Rules[Square, str, Square]):
    grid: Grid
    gamma: float

    percept_key = "the agent's square"

    def update(self, state: Square | None, action: str | None, percept: Square) -> Square:
        return percept

    def goals(self, known: Known, percept: Square) -> Iterator[TabularGoal[str]]:
        grid, reason = self.grid, f"follow the optimal policy for γ = {self.gamma:g}"
        shown = grid.states if len(grid.states) <= limits.TRACED_VALUES else {}
        yield TabularGoal(reason, grid.mdp, self.gamma, grid.states[percept], grid.actions, shown)

    def destination(self, known: Known, action: str) -> Square | None:
        return self.grid.step(known.state, action)


class GridWorld(World[Square, str]):
    """The score is the step reward for each move, and the number on the exit."""

    agents = ("planner",)
    usual_map = "4x3"
    at: Square

    def __init__(
        self,
        map: Annotated[
            Grid | str | PathLike[str] | Iterable[Iterable[object]],
            "4x3, cliff, bridge, a file, or rows like 'S . +1/. # -1'.",
        ] = "4x3",
        seed: int | None = None,
        step_reward: Annotated[
            float | None, f"The reward for each move. [default: {STEP_REWARD}]"
        ] = None,
        noise: Annotated[
            float | None, f"The chance of going to one side or the other. [default: {NOISE}]"
        ] = None,
        gamma: Annotated[float, "The discount γ, from 0 to 1."] = GAMMA,
        max_steps: Annotated[int | None, "The cut-off. [default: 100 for each square]"] = None,
    ) -> None:
        check_range("the discount gamma", gamma, 0, 1)
        given = {"step_reward": step_reward, "noise": noise}
        physics = {option: value for option, value in given.items() if value is not None}
        if isinstance(map, Grid):
            physics, map = {"step_reward": map.step_reward, "noise": map.noise} | physics, map.rows
        if isinstance(map, str | PathLike):
            self.grid, self.origin = Grid.load(map, **physics), str(map)
        else:
            self.grid, self.origin = Grid(map, **physics), ""
        self.gamma, self.actions = gamma, self.grid.actions
        self.rules = GridRules(self.grid, gamma)
        self.max_steps = cut_off(max_steps, 100 * len(self.grid.squares))
        self.at = self.grid.squares[self.grid.start]
        self.observation_sizes = (len(self.grid.squares),)
        self.steps = self.slips = 0
        self.discounted_return = 0.0
        self._seeded(seed or 0)

    def _seeded(self, seed: int) -> "GridWorld":
        self._rng = random.Random(f"slips {seed}")
        return self

    @classmethod
    def maker(cls, **options: Any) -> Callable[[int], World]:
        fresh = cls(**options)
        return lambda seed: copy(fresh)._seeded(seed)

    @property
    def mdp(self) -> "MDP":
        return self.grid.mdp

    def percept(self) -> Square:
        return self.at

    def observation(self) -> tuple[int]:
        return (self.grid.states[self.at],)

    def execute(self, action: str) -> str | None:
        check_action(action, self.actions)
        grid, way = self.grid, self.grid.ice.draw(action, self._rng)
        before, self.at = self.at, grid.step(self.at, way)
        prize = grid.exits.get(self.at, 0)
        # An exit's number is the value of the next state, so the Bellman equation discounts it.
        self.reward = grid.step_reward + self.gamma * prize
        self.discounted_return += self.gamma**self.steps * self.reward
        self.steps += 1
        self.score = round(self.steps * grid.step_reward + prize, 12)
        remarks = []
        if way != action:
            self.slips += 1
            where = "against a wall" if self.at == before else f"to {name(self.at)}"
            remarks.append(f"slipped {way.lower()} {where}")
        if self.at in grid.exits:
            self.outcome = "goal" if grid.is_goal(prize) else "dead"
            remarks.append(f"{name(self.at)} is an exit worth {prize:g}")
        return "; ".join(remarks) or None

    def give_up(self, steps: int) -> None:
        """Where steps cost, stopping is no way out: it pays for those that were left."""
        self.score += min(0, self.grid.step_reward) * (self.max_steps - steps)

    def failure_score(self) -> float:
        """As if it had wandered until the cut-off, and then taken the worst exit."""
        grid = self.grid
        return min(0, grid.step_reward) * self.max_steps + min([0, *grid.exits.values()])

    def board(self) -> Board:
        return self.grid.board()

    def title(self) -> str:
        origin = self.origin and f" ({self.origin})"
        return f"Grid world{origin}, {self.grid.describe()}"

    def facts(self) -> dict[str, Any]:
        grid = self.grid
        return {
            "size": [grid.width, grid.height],
            "start": list(grid.squares[grid.start]),
            "exits": {f"{x},{y}": reward for (x, y), reward in grid.exits.items()},
            "walls": [list(at) for at in grid.cells if at not in grid.states],
            "step_reward": grid.step_reward,
            "noise": grid.noise,
            "max_steps": self.max_steps,
            "rows": str(grid).split("\n"),
        }

    def summary(self) -> dict[str, Any]:
        return {"slips": self.slips, "discounted_return": self.discounted_return}
