"""The true maze, and the animat's trials in it."""

import random
from collections.abc import Callable, Mapping
from os import PathLike
from typing import Annotated, Any

from logicagent import limits
from logicagent.errors import check_choice
from logicagent.kb import Symbol
from logicagent.wording import counted
from logicagent.worlds import Board, Rules, Square, World, grid
from logicagent.worlds.options import check_range, chosen_map, map_name, seed_or_fresh
from logicagent.worlds.sutton import localizer, mapper
from logicagent.worlds.sutton.maze import (
    ACTIONS,
    MAPS,
    STEPS,
    Sensors,
    SuttonMaze,
    generate,
    load,
    moved,
)

PAYOFF = 100
_LEGEND = {"S": "the start", "G": "the goal", "#": "blocked"}


class SuttonWorld(World[Sensors, str]):
    """Each time the animat reaches the goal it is paid and, if trials are left, put back."""

    actions = ACTIONS
    agents = ("mapper", "localizer")
    about = (
        "The agent feels only the walls around it. On the goal it is paid, and put back on the "
        "start for another trial."
    )
    usual_map = "sutton"
    at: Square

    def __init__(
        self,
        map: Annotated[
            str | PathLike[str] | SuttonMaze | None,
            "sutton (the default), a file, or rows like S../.#G.",
        ] = None,
        seed: int | None = None,
        size: Annotated[grid.Size | None, "Generate a maze: 12, or 9x6."] = None,
        obstacles: Annotated[float, "The blocked share of a generated maze."] = 0.25,
        start: Annotated[str | Square | None, "Start elsewhere: 3,1 or random."] = None,
        trials: Annotated[int, "How many times to reach the goal."] = 10,
    ) -> None:
        check_range("the number of trials", trials, 1, limits.TRIALS)
        map, seed = chosen_map(map, seed, size, "sutton"), seed_or_fresh(seed)
        origins = [named] if (named := map_name(map, MAPS)) else []
        if map is None or start == "random":
            origins.append(f"seed {seed}")
        self._origin = ", ".join(origins)
        size = (9, 6) if size is None else size
        maze = generate(*grid.dimensions(size), obstacles, seed) if map is None else load(map)
        self.maze = SuttonMaze(maze.width, maze.height, maze.layout, _start(maze, start, seed))
        self.at, self.rules = self.maze.start, mapper.MapperRules(self.maze.start)
        self.trials, self.trial_steps = trials, list[int]()
        self.max_steps = (trials + 100) * len(maze.layout.free)
        self._steps, self._paid = 0, False

    @classmethod
    def demonstration(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return {} if given else {"map": ".../S#./..G", "trials": 3}

    @classmethod
    def maker(cls, **options: Any) -> Callable[[int], World]:
        if options.get("map") is not None:
            options["map"] = load(options["map"])
        return super().maker(**options)

    def rules_for(self, agent: str) -> Rules[Sensors, str]:
        return localizer.LocalizerRules(self.maze.layout) if agent == "localizer" else self.rules

    def public_rules(self, agent: str) -> Rules[Sensors, str]:
        return mapper.MapperRules()  # the start's true name would tell where it is

    def percept(self) -> Sensors:
        felt = self.maze.layout.percept(self.at)
        return felt._replace(goal=1) if self._paid else felt

    def execute(self, action: str) -> str | None:
        check_choice(action, ACTIONS)
        if (field := moved(self.at, STEPS[action])) in self.maze.layout.free:
            self.at = field
        self._steps += 1
        self._paid = self.at == self.maze.layout.goal
        if not self._paid:
            return None
        self.score += PAYOFF
        self.trial_steps.append(self._steps)
        remark = f"trial {len(self.trial_steps)} ends on the goal: {counted(self._steps, 'step')}"
        self._steps = 0
        if len(self.trial_steps) == self.trials:
            self.outcome = "goal"
            return remark
        self.at = self.maze.start
        return f"{remark}; back to the start"

    def failure_score(self) -> float:
        """Every payoff is lost."""
        return 0

    def holds(self, symbol: Symbol) -> bool | None:
        layout, start, field = self.maze.layout, self.maze.start, symbol.index
        if symbol.stem in (localizer.WALL, localizer.PAID):
            field = moved(start, field)
        if symbol.stem in (localizer.WALL, mapper.BLOCKED):
            return field not in layout.free
        return bool(field == (start if symbol.stem is localizer.START else layout.goal))

    def board(self) -> Board:
        return Board(self.maze.width, self.maze.height, self.maze.marks(), legend=_LEGEND)

    def board_for(self, agent: str) -> Board:
        board = self.board()
        if agent != "localizer":
            return board
        shown = {field: letter for field, letter in board.hidden.items() if letter != "S"}
        return board._replace(hidden={self.maze.start: "S"}, public=shown)

    def title(self) -> str:
        origin = "" if self._origin in ("", "sutton") else f" ({self._origin})"
        return f"Sutton's maze, {self.maze.width}×{self.maze.height}{origin}"

    def facts(self) -> dict[str, Any]:
        maze, layout = self.maze, self.maze.layout
        return {
            "size": [maze.width, maze.height],
            "start": list(maze.start),
            "goal": list(layout.goal),
            "free_fields": len(layout.free),
            "distinct_percepts": len(set(map(layout.percept, layout.starts))),
            **self._shortest(),
        }

    def summary(self) -> dict[str, Any]:
        steps = list(self.trial_steps)
        ends = {"first_trial": steps[0], "last_trial": steps[-1]} if steps else {}
        return {"trial_steps": steps, **ends, **self._shortest()}

    def _shortest(self) -> dict[str, Any]:
        steps = self.maze.shortest_path()
        warning = {} if steps else {"warning": "the goal cannot be reached from the start"}
        return {"shortest_path": steps, **warning}


def _start(maze: SuttonMaze, asked: str | Square | None, seed: int) -> Square:
    if asked == "random":
        return random.Random(f"start {seed}").choice(maze.layout.starts)
    if isinstance(asked, str):
        return grid.pair(asked, "a field, like 3,1")
    return asked or maze.start
