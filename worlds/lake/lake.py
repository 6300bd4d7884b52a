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
from logicagent.worlds.rows import Rows, as_text

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP

GAMMA = 0.9
NOTATIONS = {"qmul": "&.#$", "gymnasium": "SFHG"}  # start, ice, hole, goal
_TILES = "".join(NOTATIONS.values())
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
            tiles = as_text(tiles)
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
        return cls(MAPS.get(str(name)) or map_source(name, _TILES, MAPS), slip, rules)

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
        from logicagent.worlds.lake.model import lake_mdp  # loads numpy

        return lake_mdp(self)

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


def _read(source: Source) -> tuple[tuple[str, ...], str]:
    """The rows, spelled with S F H G, and the name of the notation that they were written in."""
    if _has_exits(source):
        raise source.error(
            "this is a grid world's map, as it has numbers; try: logicagent solve grid --map FILE"
        )
    found = Rows(source, _TILES, limits.LAKE_TILES)
    capitals = found.tiles.upper()
    notation = max(NOTATIONS, key=lambda name: sum(map(capitals.count, NOTATIONS[name])))
    letters = NOTATIONS[notation]
    found.check(dict(zip(letters, ("start", "ice", "hole", "goal"))), blank=letters[1])
    found.only(letters[0], "start")
    spelling = str.maketrans(letters, "SFHG")
    return tuple(row.translate(spelling) for row in found.rows), notation


def _has_exits(source: Source) -> bool:
    """Has it a row of a grid world's cells, with a free square and a number among them?"""
    rows = re.findall(r"(?m)^[-+.#S\d ,;\t]+$", source.text[:10_000])
    cells = [re.split(r"[ ,;\t]+", row) for row in rows]
    return any("." in row and re.search(r"\d", "".join(row)) for row in cells)


def step(square: Square, move: str, size: tuple[int, int]) -> Square:
    """Where a move leads. At the edge, it stays put."""
    x, y = square[0] + MOVES[move][0], square[1] + MOVES[move][1]
    return (x, y) if 0 < x <= size[0] and 0 < y <= size[1] else square
