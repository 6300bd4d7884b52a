"""A maze as a world: the agent gets the discrete input, and chooses directions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from os.path import isfile
from typing import TYPE_CHECKING, Annotated, Any

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import Symbol
from logicagent.source import Line, Source
from logicagent.worlds import Board, World, grid
from logicagent.worlds.amaze.generation import generate
from logicagent.worlds.amaze.maze import LEGEND, SIDES, Reading
from logicagent.worlds.amaze.names import SIDE_LENGTHS, Name
from logicagent.worlds.amaze.rules import CLUE, CLUES, LURE, TRAP, WAY, AMazeRules
from logicagent.worlds.amaze.simulation import simulate
from logicagent.worlds.amaze.structure import facts
from logicagent.worlds.options import check_range

if TYPE_CHECKING:
    from logicagent.worlds.amaze.images import Array

# The usual signs for each class of maze.
CLASSES = {
    "trivial": "U",
    "simple": "C1",
    "lures": "C1_l0.25_L.25",
    "traps": "C1_t0.5_T.5",
    "complex": "C1_l0.25_L.25_t0.5_T.5",
}
_USUAL_SEED = 7
_MAP_HELP = f"A name such as M7_10x10_C1_t0.5_T.5, a file of one, or a class: {', '.join(CLASSES)}."


class AMazeWorld(World[Reading, Any]):
    """AMaze: mazes with signs that help or mislead."""

    actions = tuple(SIDES)
    agents = ("reader",)
    about = (
        "The agent seeks the one way to the goal, and sees only its own cell. A sign is an arrow "
        "with a number, which tells its kind: a clue shows the way, a trap a wrong turning, and a "
        "lure points back or into a wall."
    )

    def __init__(
        self,
        map: Annotated[str | Name | None, _MAP_HELP] = None,
        seed: Annotated[int | None, "The maze's seed, if its name has none, such as M7."] = None,
        size: Annotated[grid.Size | None, "Generate a maze: 20, or 12x8."] = None,
        mode: Annotated[str, "discrete, hybrid or continuous."] = "discrete",
        vision: Annotated[int, "Pixels across an image input."] = 15,
        patience: Annotated[int, "The time allowed for each cell of the solution."] = 4,
        practice: Annotated[int, "First learn the signs in this many other mazes."] = 0,
    ) -> None:
        check_range("the number of practice mazes", practice, 0, limits.PRACTICE_MAZES)
        map = _name_in(map) if isinstance(map, str) and isfile(map) else map
        name = map if isinstance(map, Name) else _name(map, seed, size)
        self.maze, self._given, self._practice = generate(name), map, practice
        self.simulation = simulate(self.maze, mode, vision, patience)
        self.rules = AMazeRules(self.maze.start, name.distinct_values)
        self.at, self.max_steps = self.maze.start, self.simulation.deadline
        self.action_shape = (2,) if self.simulation.mode == "continuous" else None
        self._moves = 0

    @classmethod
    def demonstration(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return {} if given.keys() & {"map", "size", "seed"} else {"map": "M34_4x4_C1_t0.5_T.5"}

    def practice(self) -> Iterator["AMazeWorld"]:
        name = self.maze.name
        for number in range(1, self._practice + 1):  # far from the seeds of other episodes
            yield AMazeWorld(replace(name, seed=name.seed + number * 10**12))

    def percept(self) -> Reading:
        return self.simulation.reading()

    def observation(self) -> "Array":
        """The mode's own input, for a learner."""
        return self.simulation.observe()

    def execute(self, action: Any) -> str | None:
        """Take one of the mode's own actions. A direction serves in the continuous mode too,
        where the controller carries it out."""
        simulation, collisions = self.simulation, self.simulation.collisions
        try:
            if isinstance(action, str) and action in self.actions:
                simulation.follow([SIDES.index(action)])
            else:
                simulation.step(action)
        except ValueError as error:
            raise InputError(str(error)) from None
        self._moves += simulation.cell != self.at
        self.at, self.score = simulation.cell, simulation.total_reward
        if simulation.done:
            self.outcome = "goal" if simulation.success else "timeout"
        return "a collision" if simulation.collisions > collisions else None

    def failure_score(self) -> float:
        """A collision at every step until the deadline."""
        return round(self.score - self.simulation.most_to_lose, 6)

    def give_up(self, steps: int) -> None:
        """Every step costs, so anything less than a failure would beat an honest search."""
        self.simulation.forfeit = self.simulation.most_to_lose
        self.score = self.simulation.total_reward

    def holds(self, symbol: Symbol) -> bool | None:
        name = self.maze.name
        if symbol is CLUES:
            return bool(name.clues)
        if symbol.stem is WAY:
            return symbol.index in self.maze.solution
        signs = {CLUE: name.clues, LURE: name.lures, TRAP: name.traps}
        if symbol.stem in signs:
            return any(sign.value == float(symbol.index) for sign in signs[symbol.stem])
        return None

    def board(self) -> Board:
        maze = self.maze
        return Board(maze.width, maze.height, maze.letters(), {}, LEGEND, (0, 0), maze.walls)

    def title(self) -> str:
        mode = self.simulation.mode
        return f"AMaze {self.maze.name}" + ("" if mode == "discrete" else f", {mode} mode")

    def facts(self) -> dict[str, Any]:
        listed = facts(self.maze)
        listed["standard_name"] = listed["name"]
        if isinstance(self._given, str) and _name(self._given, None, None) == self.maze.name:
            listed["name"] = self._given  # as it was typed, since that alone rebuilds the maze
        return listed

    def summary(self) -> dict[str, Any]:
        simulation, shortest = self.simulation, len(self.maze.route)
        thrusts = {"thrusts": simulation.steps} if self.action_shape else {}
        return thrusts | {
            "moves": self._moves,
            "shortest": shortest,
            "collisions": simulation.collisions,
            "backsteps": simulation.backsteps,
            "normalized_reward": simulation.normalized_reward,
        }


def _name_in(file: str) -> str:
    source = Source.read(file)
    line, *others = list(islice(source.lines(), 2)) or [Line("", 1, file)]
    if others:
        raise others[0].error("a maze's file holds one line, with its name")
    try:
        _name(line.text, None, None)
    except InputError as error:
        raise line.error(error.cause, error.column) from None
    return line.text.strip()


def _name(map: str | None, seed: int | None, size: grid.Size | None) -> Name:
    if map is None and seed is None and size is None:
        seed = _USUAL_SEED
    tokens = CLASSES["complex"] if map is None else CLASSES.get(map.strip().lower())
    if tokens is None:
        if not (map or "").strip():
            raise InputError("the maze name is empty; write one such as M7_10x10_C1")
        if size is not None:
            raise InputError("a maze name holds its own size: add a token such as 20x20 to it")
        return Name.parse(map or "", seed)
    width, height = grid.dimensions(10 if size is None else size)
    if width not in SIDE_LENGTHS or height not in SIDE_LENGTHS:
        raise InputError(f"a maze's width and height are each from 2 to 100, not {width}x{height}")
    return replace(Name.parse(tokens, seed), width=width, height=height)
