"""The grid of Russell and Norvig's chapter on MDPs, and of Berkeley's CS188. It has walls and
exits, and one slips on it as on Gymnasium's frozen lake."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any

from logicagent import limits
from logicagent.errors import check_choice
from logicagent.source import Source
from logicagent.worlds import Board, Knowledge, Rules, Square, TabularGoal
from logicagent.worlds.grid import name
from logicagent.worlds.lake import lake
from logicagent.worlds.lake.rules import VALUES
from logicagent.worlds.lake.world import SlipperyWorld
from logicagent.worlds.options import check_range, cut_off, map_name, map_source
from logicagent.worlds.rows import Rows, read_rows, words

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP

STEP_REWARD, NOISE, GAMMA = -0.04, 0.2, 1.0
MOVES = {"North": "Up", "East": "Right", "South": "Down", "West": "Left"}  # with the lake's names
_OFFSETS = [lake.MOVES[move] for move in MOVES.values()]
END = "end"  # the absorbing state that every exit leads to

MAPS = {
    "4x3": ". . . +1 / . # . -1 / S . . .",
    "cliff": ". . . . . . / . . . . . . / . . . . . . / S -10 -10 -10 -10 +1",
    "bridge": "# # -5 -5 -5 # / +1 S . . . +10 / # # -5 -5 -5 #",
}
FREE, WALL, START = ".", "#", "S"
Tile = str | float  # one of those, or the reward of an exit
_SPELLINGS = {".": FREE, "_": FREE, "#": WALL, "X": WALL, "S": START}
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(E[+-]?\d+)?", re.ASCII)
# 1,000 is one or a thousand, and 000 is what CSV leaves of it.
_THOUSANDS = re.compile(r"[+-]?([1-9]\d{0,2}([, ']\d{3})+|0\d\d)")


class Grid:
    """A grid from its map: a text, or a list of rows.

    States are the squares that are not walls, row by row from the top left, and then `END`.

    >>> grid = Grid("S . +1")
    >>> grid.p(grid.states[2, 1], grid.start, grid.actions.index("East"))
    0.8
    """

    actions = tuple(MOVES)
    n_actions = len(actions)

    def __init__(
        self,
        cells: str | Source | Iterable[str | Iterable[object]],
        step_reward: float = STEP_REWARD,
        noise: float = NOISE,
    ) -> None:
        check_range("the step reward", step_reward, -limits.POINTS, limits.POINTS)
        check_range("the noise", noise, 0, 1)
        if not isinstance(cells, str | Source):
            lines = (row if isinstance(row, str) else " ".join(map(str, row)) for row in cells)
            cells = "\n".join(lines)
        self.rows = _read(Source(cells) if isinstance(cells, str) else cells)
        self.step_reward, self.noise = step_reward, noise
        self.ice = replace(lake.RULES["gymnasium"], actions=self.actions, slip=noise)
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self.cells = {
            (x, self.height - down): cell
            for down, row in enumerate(self.rows)
            for x, cell in enumerate(row, 1)
        }
        self.exits = {at: cell for at, cell in self.cells.items() if isinstance(cell, float)}
        self.squares = [at for at, cell in self.cells.items() if cell != WALL]  # by state
        self.states = {at: state for state, at in enumerate(self.squares)}
        free = (at for at in self.squares if at not in self.exits)
        self.start = self.states[min(free, key=lambda at: (self.cells[at] != START, at[1], at[0]))]
        self.n_states = len(self.squares) + 1

    @classmethod
    def load(
        cls, name: str | PathLike[str], step_reward: float = STEP_REWARD, noise: float = NOISE
    ) -> "Grid":
        """A built-in map, a file, or rows with slashes between them."""
        return cls(map_source(name, MAPS), step_reward, noise)

    def step(self, square: Square, move: str) -> Square:
        """Where a move leads. At a wall or the edge, it stays put."""
        ahead = lake.step(square, MOVES[move], (self.width, self.height))
        return ahead if ahead in self.states else square

    @cached_property
    def mdp(self) -> "MDP":
        import numpy as np

        from logicagent.planning.tabular.model import MDP

        n, exits = len(self.squares), [self.states[at] for at in self.exits]
        ahead = np.array(  # by state and then direction
            [
                [self.states.get((x + right, y + up), state) for right, up in _OFFSETS]
                for state, (x, y) in enumerate(self.squares)
            ]
        )
        reward = np.full(n, float(self.step_reward))
        ahead[exits], reward[exits] = n, list(self.exits.values())
        table = self.ice.transitions(ahead, n + 1)
        state, action = np.divmod(np.arange(4 * n), 4)
        names = {"state_names": [*self.squares, END], "action_names": self.actions}
        return MDP.from_pairs(state, action, table, reward.repeat(4), **names)

    def p(self, next_state: int, state: int, action: int) -> float:
        return self.mdp.p(next_state, state, action)

    def r(self, next_state: int, state: int, action: int) -> float:
        return self.mdp.r(next_state, state, action)

    def board(self) -> Board:
        signs = {at: _spelled(cell) for at, cell in self.cells.items() if cell != FREE}
        legend = {START: "the start", WALL: "a wall"}
        legend = {sign: meaning for sign, meaning in legend.items() if sign in signs.values()}
        for reward in sorted(set(self.exits.values()), reverse=True):
            legend[_spelled(reward)] = "a goal" if self.is_goal(reward) else "an exit to avoid"
        return Board(self.width, self.height, signs, signs, legend)

    def is_goal(self, reward: float) -> bool:
        """Is an exit with this reward a success? It is unless it costs, and another costs less."""
        return reward >= 0 or reward == self._best_exit

    @cached_property
    def _best_exit(self) -> float:
        return max(self.exits.values())

    def describe(self) -> str:
        return f"{self.width}×{self.height}, step reward {self.step_reward:g}, noise {self.noise:g}"

    def __str__(self) -> str:
        return "\n".join(" ".join(map(_spelled, row)) for row in self.rows)

    def __repr__(self) -> str:
        return f"<Grid: {self.describe()}>"


def _read(source: Source) -> list[list[Tile]]:
    tiles = "".join(_SPELLINGS) + "0123456789+-"
    found = read_rows(source, words, tiles, "._", limits.GRID_WORLD_SQUARES)
    rows: list[list[Tile]] = []
    for y, row in enumerate(found.rows):
        rows.append([_cell(found, y, x) for x in range(len(row))])
        found.check_length(y)
    found.check_single("Ss", "start", required=False)
    if not any(FREE in row or START in row for row in rows):
        raise source.error("the map has no free square to start on")
    return rows


def _cell(found: Rows[list[str]], y: int, x: int) -> Tile:
    text = found.rows[y][x]
    if text.upper() in _SPELLINGS:
        return _SPELLINGS[text.upper()]
    if _THOUSANDS.fullmatch(text):
        cause = f"{text[:20]!r} may have a mark for thousands; write a number as 1000 or as 1.5"
    elif not _NUMBER.fullmatch(text.upper()):
        legend = "a cell is . free, # a wall, S the start, or a number for an exit"
        cause = f"unknown cell {text[:20]!r}; {legend}; put a space between cells"
    elif abs(reward := float(text.replace(",", "."))) > limits.POINTS:
        cause = f"an exit is worth at most {limits.POINTS:,} either way"
    else:
        return reward
    raise found.error(y, x, cause)


def _spelled(cell: Tile) -> str:
    return cell if isinstance(cell, str) else f"{cell:+.15g}" if cell else "0"


Known = Knowledge[Square, str, Square]


@dataclass(frozen=True)
class GridRules(Rules[Square, str, Square]):
    grid: Grid
    gamma: float

    about = f"The agent sees the whole map. {VALUES}"

    def update(self, state: Square | None, action: str | None, percept: Square) -> Square:
        return percept

    def goals(self, known: Known, percept: Square) -> Iterator[TabularGoal[str]]:
        grid, reason = self.grid, f"follow the optimal policy for γ = {self.gamma:g}"
        shown = grid.states if len(grid.states) <= limits.TRACED_VALUES else {}
        yield TabularGoal(reason, grid.mdp, self.gamma, grid.states[percept], grid.actions, shown)

    def destination(self, known: Known, action: str) -> Square | None:
        return self.grid.step(known.state, action)


class GridWorld(SlipperyWorld[Square]):
    """The score is the step reward for each move, and the number on the exit."""

    agents = ("planner",)
    about = (
        "Each move earns the step reward, and slips to one side with the chance of the noise. "
        "An exit pays its number and ends the run."
    )
    usual_map = "4x3"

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
        self.grid = (
            Grid.load(map, **physics) if isinstance(map, str | PathLike) else Grid(map, **physics)
        )
        self.origin = map_name(map, MAPS)
        self.gamma, self.actions = gamma, self.grid.actions
        self.rules = GridRules(self.grid, gamma)
        self.max_steps = cut_off(max_steps, 100 * len(self.grid.squares))
        self.at = self.grid.squares[self.grid.start]
        self.observation_sizes = (len(self.grid.squares),)
        self.discounted_return = 0.0
        self.seeded(seed)

    @property
    def mdp(self) -> "MDP":
        return self.grid.mdp

    def percept(self) -> Square:
        return self.at

    def observation(self) -> tuple[int]:
        return (self.grid.states[self.at],)

    def execute(self, action: str) -> str | None:
        check_choice(action, self.actions)
        grid = self.grid
        remarks = self.move(action, grid.ice, grid.step)
        prize = grid.exits.get(self.at, 0)
        # An exit's number is the value of the next state, so the Bellman equation discounts it.
        self.reward = grid.step_reward + self.gamma * prize
        self.discounted_return += self.gamma**self.steps * self.reward
        self.steps += 1
        self.score = round(self.steps * grid.step_reward + prize, 12)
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
