"""A frozen lake: its tiles, and the rules that say how one moves and what one is paid."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from os import PathLike
from typing import TYPE_CHECKING

from logicagent import limits
from logicagent.errors import InputError
from logicagent.source import Source
from logicagent.worlds.grid import Square
from logicagent.worlds.options import check_range, map_source
from logicagent.worlds.rows import letters, read_rows

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP
    from logicagent.planning.tabular.sparse import Ints, SparseMatrix

GAMMA = 0.9
NOTATIONS = {"qmul": "&.#$", "gymnasium": "SFHG"}  # start, ice, hole, goal
LEGEND = {"S": "the start", "H": "a hole", "G": "the goal"}
MOVES = {"Up": (0, 1), "Left": (-1, 0), "Down": (0, -1), "Right": (1, 0)}


@dataclass(frozen=True)
class Ice:
    """One set of rules. In both, neighbours in `actions` are at right angles."""

    actions: tuple[str, ...]
    slip: float
    veer: tuple[float, ...]  # the chance that a slip turns the move by 0, 1, 2 or 3 places
    absorbing: bool  # is the goal paid for by acting on it, which leads to an extra state?

    @cached_property
    def chances(self) -> list[list[float]]:
        """By action and then direction, the chance of moving that way."""
        turned = [self.slip * share for share in self.veer]
        turned[0] += 1 - self.slip
        return [[turned[(way - action) % 4] for way in range(4)] for action in range(4)]

    def draw(self, action: str, rng: random.Random) -> str:
        """The way that an action goes this time."""
        return rng.choices(self.actions, self.chances[self.actions.index(action)])[0]

    def transitions(self, target: "Ints", n_states: int) -> "SparseMatrix":
        """A row for each state and action, from the `target` of each state and direction."""
        import numpy as np  # a map that is only shown or played needs none

        from logicagent.planning.tabular.sparse import SparseMatrix

        chances = np.tile(np.array(self.chances, float).ravel(), len(target))
        starts = np.arange(0, len(chances) + 1, 4, dtype=np.int32)
        return SparseMatrix(chances, target.repeat(4, axis=0).ravel(), starts, n_states)


RULES = {
    "qmul": Ice(("Up", "Left", "Down", "Right"), 0.1, (0.25, 0.25, 0.25, 0.25), absorbing=True),
    "gymnasium": Ice(("Left", "Down", "Right", "Up"), 2 / 3, (0, 0.5, 0, 0.5), absorbing=False),
}

# Two from the Queen Mary University of London assignment, two from Gymnasium's FrozenLake, and
# one whose holes can be found by reasoning.
MAPS = {
    "small": "&.../.#.#/...#/#..$",
    "big": "&......./......../...#..../.....#../...#..../.##...#./.#..#.#./...#...$",
    "4x4": "SFFF/FHFH/FFFH/HFFG",
    "8x8": "SFFFFFFF/FFFFFFFF/FFFHFFFF/FFFFFHFF/FFFHFFFF/FHHFFFHF/FHFFHFHF/FFFHFFFG",
    "misty": "&..../...../...../.##../...#$",
}


class Lake:
    """A lake from its map, in either notation: a text, a list of rows or a matrix of tiles.

    It follows the rules of its notation unless `rules` names others. States are the tiles, row
    by row from the top left. The solvers take a lake as they take any tabular model.

    >>> Lake(["&.", "#$"]).p(1, 0, 3)
    0.925
    """

    def __init__(
        self,
        tiles: str | Source | Iterable[Iterable[str | bytes]],
        slip: float | None = None,
        rules: str | None = None,
    ) -> None:
        if not isinstance(tiles, str | Source):
            tiles = "\n".join("".join(map(_decoded, row)) for row in tiles)
        self.rows, notation = _read(Source(tiles) if isinstance(tiles, str) else tiles)
        self.rules = rules or notation
        if self.rules not in RULES:
            raise InputError(f"there are no rules {rules!r}; choose from {', '.join(RULES)}")
        self.ice = RULES[self.rules] if slip is None else replace(RULES[self.rules], slip=slip)
        check_range("the chance of a slip", self.ice.slip, 0, 1)
        self.tiles = "".join(self.rows)  # by state, spelled with S F H G
        self.width, self.height = len(self.rows[0]), len(self.rows)
        self.start = self.tiles.index("S")
        self.n_states, self.n_actions = len(self.tiles) + self.ice.absorbing, len(MOVES)

    @classmethod
    def load(
        cls, name: str | PathLike[str], slip: float | None = None, rules: str | None = None
    ) -> "Lake":
        """A built-in map, a file, or rows with slashes between them."""
        return cls(map_source(name, MAPS), slip, rules)

    @classmethod
    def generate(
        cls,
        width: int,
        height: int | None = None,
        holes: float = 0.1,
        seed: int = 0,
        slip: float | None = None,
        rules: str | None = None,
    ) -> "Lake":
        """Random holes, but for one random path from the top left to a goal at bottom right."""
        height = width if height is None else height
        if min(width, height) < 1 or width * height < 2:
            raise InputError(f"a lake of {width}×{height} has no room for a start and a goal")
        limits.require(width * height, limits.LAKE_TILES, "tiles in the lake")
        check_range("the chance of a hole", holes, 0, 1)
        rng = random.Random(f"lake {seed}")
        tiles = ["#" if rng.random() < holes else "." for _ in range(width * height)]
        path = [1] * (width - 1) + [width] * (height - 1)
        rng.shuffle(path)
        for state in accumulate(path):
            tiles[state] = "."
        tiles[0], tiles[-1] = "&$"
        return cls((tiles[at : at + width] for at in range(0, len(tiles), width)), slip, rules)

    @cached_property
    def mdp(self) -> "MDP":
        """Built with whole-array operations, so that a million tiles are quick."""
        import numpy as np

        from logicagent.planning.tabular.model import MDP
        from logicagent.planning.tabular.sparse import SparseMatrix

        n, ice, tiles = self.n_states, self.ice, np.frombuffer(self.tiles.encode(), "S1")
        row, column = np.divmod(np.arange(len(tiles), dtype=np.int32), self.width)
        target = np.full((n, 4), n - 1, np.int32)  # by state and direction
        for way, (right, up) in enumerate(map(MOVES.__getitem__, ice.actions)):
            y, x = (row - up).clip(0, self.height - 1), (column + right).clip(0, self.width - 1)
            target[: len(tiles), way] = y * self.width + x
        ends = np.flatnonzero((tiles == b"G") | (tiles == b"H"))
        target[ends] = n - 1 if ice.absorbing else ends[:, None]
        is_goal = np.zeros(n)
        is_goal[: len(tiles)] = tiles == b"G"
        state, action = np.divmod(np.arange(4 * n, dtype=np.int32), 4)
        transition = ice.transitions(target, n)
        if ice.absorbing:  # acting on a goal pays; otherwise entering one does
            return MDP(state, action, transition, is_goal[state], action_names=ice.actions)
        enters = (is_goal[target] > is_goal[:, None]).repeat(4, axis=0)
        pairs, ways = np.nonzero(enters)
        starts = np.append(0, enters.sum(axis=1).cumsum())
        payoff = SparseMatrix(np.ones(len(pairs)), target[pairs // 4, ways], starts, n)
        reward = (transition.data.reshape(-1, 4) * enters).sum(axis=1)
        return MDP(state, action, transition, reward, payoff, action_names=ice.actions)

    def p(self, next_state: int, state: int, action: int) -> float:
        return self.mdp.p(next_state, state, action)

    def r(self, next_state: int, state: int, action: int) -> float:
        return self.mdp.r(next_state, state, action)

    def square(self, state: int) -> Square:
        """A tile as [x,y], with [1,1] at the bottom left, as in traces."""
        row, column = divmod(state, self.width)
        return column + 1, self.height - row

    def state_at(self, square: Square) -> int:
        return (self.height - square[1]) * self.width + square[0] - 1

    def tile(self, square: Square) -> str:
        """S, F, H or G, and nothing off the lake."""
        x, y = square
        return self.rows[-y][x - 1] if 0 < x <= self.width and 0 < y <= self.height else ""

    def squares(self, tile: str) -> list[Square]:
        """Where the tiles S, F, H or G are."""
        return sorted(self.square(found.start()) for found in re.finditer(tile, self.tiles))

    def spell(self, tiles: str) -> str:
        """S F H G tiles in the notation that goes with this lake's rules."""
        return tiles.translate(str.maketrans("SFHG", NOTATIONS[self.rules]))

    def describe(self) -> str:
        return f"{self.width}×{self.height}, {self.rules} rules, slip {self.ice.slip:.3g}"

    def __str__(self) -> str:
        return self.spell("\n".join(self.rows))

    def __repr__(self) -> str:
        return f"<Lake: {self.describe()}>"


def _decoded(tile: str | bytes) -> str:
    """Gymnasium's `desc` holds bytes."""
    return tile.decode() if isinstance(tile, bytes) else tile


def _read(source: Source) -> tuple[tuple[str, ...], str]:
    """The rows, spelled with S F H G, and the name of the notation that they were written in."""
    found = read_rows(source, letters, "".join(NOTATIONS.values()), ".F", limits.LAKE_TILES)
    capitals = "".join(found.rows).upper()
    notation = max(NOTATIONS, key=lambda name: sum(map(capitals.count, NOTATIONS[name])))
    found.check(dict(zip(NOTATIONS[notation], ("start", "ice", "hole", "goal"))))
    found.check_single(NOTATIONS[notation][0], "start")
    spelling = str.maketrans(NOTATIONS[notation], "SFHG")
    return tuple(row.translate(spelling) for row in found.rows), notation


def step(square: Square, move: str, size: tuple[int, int]) -> Square:
    """Where a move leads. At the edge, it stays put."""
    x, y = square[0] + MOVES[move][0], square[1] + MOVES[move][1]
    return (x, y) if 0 < x <= size[0] and 0 < y <= size[1] else square
