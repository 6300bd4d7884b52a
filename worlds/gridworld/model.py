"""A grid with walls and exits, on which one slips as on Gymnasium's frozen lake."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING

from logicagent import limits
from logicagent.source import Source
from logicagent.worlds.grid import Board, Square
from logicagent.worlds.lake import lake
from logicagent.worlds.options import check_range, map_source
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
