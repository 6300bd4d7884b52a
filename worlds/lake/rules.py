"""What the agent knows of a lake. In plain sight that is all of it, so it follows the optimal
policy. In fog it is the cave's agent, with slippery moves and these symbols:

H[x,y]  there is a hole on the tile
C[x,y]  the ice creaks there
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

from logicagent import limits
from logicagent.kb import TRUE, Formula, Iff, Sentence, Symbol, Verdict, any_of, literal, symbols
from logicagent.planning.goals import Objective
from logicagent.worlds import Knowledge, Plan, Question, Rules, Square, TabularGoal, grid
from logicagent.worlds.lake.lake import MOVES, Ice, Lake, step

H, C = symbols("H C")
COLLECT = Plan("any action on the goal collects the reward", ["Up"])
VALUES = (
    "A square's value is the reward to be expected from there on, discounted by γ at each step. "
    "An action is weighed in the same way."
)
_TARGET = (
    "This tile is a target for exploring. The lake pays nothing here: the reward of {:.4g} is the "
    "agent's own, and is greater the nearer the goal is. On arriving, it plans afresh."
)
_PLANNED_TILES = 100  # OK tiles that a plan takes in, and more only where no target is that near


class LakePercept(NamedTuple):
    at: Square
    creak: str | None = None  # "Creak" beside a hole, in fog


ClearKnown = Knowledge[LakePercept, str, Square]


@dataclass(frozen=True)
class ClearRules(Rules[LakePercept, str, Square]):
    lake: Lake
    gamma: float

    about = f"It sees the whole lake. {VALUES}"

    def in_words(self, percept: LakePercept) -> str:
        return f"tile {grid.name(percept.at)}"

    def update(self, state: Square | None, action: str | None, percept: LakePercept) -> Square:
        return percept.at

    def goals(self, known: ClearKnown, percept: LakePercept) -> Iterator[Objective[str]]:
        lake, state = self.lake, self.lake.state_at(percept.at)
        if lake.tiles[state] == "G":
            yield COLLECT
        reason = f"follow the optimal policy for γ = {self.gamma}"
        actions, shown = lake.ice.actions, self._shown
        yield TabularGoal(reason, lake.mdp, self.gamma, state, actions, shown, worthless=0)

    def dangers(self, known: ClearKnown) -> dict[Square, Formula]:
        around = filter(None, (self.destination(known, action) for action in MOVES))
        return {square: TRUE for square in around if self.lake.tile(square) == "H"}

    def destination(self, known: ClearKnown, action: str) -> Square | None:
        if self.lake.tile(known.state) == "G":
            return None
        return step(known.state, action, (self.lake.width, self.lake.height))

    @cached_property
    def _shown(self) -> dict[Square, int]:
        states = range(len(self.lake.tiles))
        if len(states) > limits.TRACED_VALUES:
            return {}
        return {self.lake.square(state): state for state in states}


class Position(NamedTuple):
    at: Square
    centre: Square  # of the tiles that it plans over


Known = Knowledge[LakePercept, str, Position]


@dataclass(frozen=True)
class FogRules(Rules[LakePercept, str, Position]):
    """All that is public: the size, the start, the goals and how the ice behaves."""

    size: tuple[int, int]
    start: Square
    ends: frozenset[Square]  # the goal tiles
    ice: Ice
    gamma: float
    holes: float  # the chance of a hole on a tile, for showing risks

    legend: ClassVar[Mapping[str, str]] = {
        "OK": "proved safe",
        "H!": "a hole",
        "H?": "perhaps a hole",
        "C": "a creak was heard",
    }
    about = (
        "Fog hides the holes, but the ice creaks beside one. H[x,y] is a hole and C[x,y] a creak. "
        "The agent aims only at OK tiles. The lake pays just for the goal, so to explore it gives "
        "itself a reward of up to 1 for a new tile, and weighs its actions by that."
    )

    def in_words(self, percept: LakePercept) -> str:
        return f"tile {grid.name(percept.at)}, {'a' if percept.creak else 'no'} creak"

    def contains(self, square: Square) -> bool:
        return 0 < square[0] <= self.size[0] and 0 < square[1] <= self.size[1]

    def beside(self, square: Square) -> list[Square]:
        return list(filter(self.contains, grid.beside(square)))

    def axioms(self) -> Iterator[Sentence]:
        yield Sentence(~H[self.start], "the start is not a hole")
        for goal in sorted(self.ends):
            yield Sentence(~H[goal], "a goal is not a hole")

    def define(self, symbol: Symbol) -> Sentence | None:
        match symbol.index:
            case int(), int() if symbol.stem is C and self.contains(symbol.index):
                return Sentence(Iff(symbol, any_of(H[near] for near in self.beside(symbol.index))))
        return None

    def initial_state(self) -> Position:
        return Position(self.start, self.start)

    def estimate(self, known: Known, percept: LakePercept) -> Position:
        """It keeps to one MDP until it learns something, or slips out of that MDP's tiles."""
        at, centre = percept.at, known.state.centre
        keeps = at in known.visited and at in _tiles_around(known, centre)
        return Position(at, centre if keeps else at)

    def square(self, state: Position) -> Square:
        return state.at

    def observe(self, known: Known, percept: LakePercept) -> Iterator[Sentence]:
        if not known.arrived:
            return
        at, here = percept.at, grid.name(percept.at)
        if at != self.start and not known.has(at, "OK"):
            yield Sentence(~H[at], f"the ice holds at {here}")
        heard = "there is a creak" if percept.creak else "there is no creak"
        yield Sentence(literal(C[at], bool(percept.creak)), f"{heard} at {here}")

    def questions(self, known: Known, subject: Square) -> Iterator[Question]:
        yield Question("OK", ~H[subject])
        yield Question("H!", H[subject])
        if any(known.visited[near].creak for near in grid.beside(subject) if near in known.visited):
            yield Question("H?", H[subject], Verdict.UNKNOWN)

    def review(self, known: Known, told: Sequence[Sentence]) -> Iterable[Square]:
        return self.beside(known.state.at) if told else ()

    def goals(self, known: Known, percept: LakePercept) -> Iterator[Objective[str]]:
        at, centre = known.state
        if at in self.ends:
            yield COLLECT
        tiles = _tiles_around(known, centre)
        targets = tiles.difference(known.visited)
        reason = "explore an unvisited OK tile, towards the goal"
        if targets & self.ends:
            reason, targets = "head for the goal over OK tiles", targets & self.ends
        if targets:
            goal = _slippery_goal(self, reason, tiles, targets)
            yield replace(goal, state=goal.squares[at])

    def mark(self, percept: LakePercept) -> str:
        return "C" if percept.creak else ""

    def dangers(self, known: Known) -> dict[Square, Formula]:
        around = {near for square in known.visited for near in self.beside(square)}
        return {square: H[square] for square in sorted(around - {*known.visited})}

    def priors(self) -> dict[Symbol, float]:
        return {H: self.holes}

    def destination(self, known: Known, action: str) -> Square | None:
        return None if known.state.at in self.ends else step(known.state.at, action, self.size)


def _tiles_around(known: Known, centre: Square) -> frozenset[Square]:
    """Only the nearest OK tiles, so that a plan costs the same on a lake of any size."""
    tiles, layer, any_unvisited = {centre}, {centre}, False
    while layer and not (any_unvisited and len(tiles) >= _PLANNED_TILES):
        around = {near for tile in layer for near in grid.beside(tile)} - tiles
        layer = {near for near in around if known.has(near, "OK")}
        tiles |= layer
        any_unvisited |= not layer <= known.visited.keys()
    return frozenset(tiles)


@lru_cache(maxsize=4096)  # many steps and episodes meet the same MDP, which is then solved once
def _slippery_goal(
    rules: FogRules, reason: str, tiles: frozenset[Square], targets: frozenset[Square]
) -> TabularGoal[str]:
    """The slippery MDP in which one aims only at `tiles`, and every other tile is a hole.

    A target is worth what the goal would be from there, if the rest of the way were firm ice.
    """
    from logicagent.planning.tabular.model import MDP

    left = {
        (x, y): min((abs(x - i) + abs(y - j) for i, j in rules.ends), default=0) for x, y in targets
    }
    nearest, actions, states = min(left.values()), rules.ice.actions, sorted(tiles)
    rewards = {tile: rules.gamma ** (left[tile] - nearest) for tile in sorted(targets)}

    def transitions() -> Iterator[tuple[Square, str, Square | None, float, float]]:
        for tile in states:
            if tile in targets:
                yield tile, actions[0], None, 1, rewards[tile]
                continue
            ways = [to if (to := step(tile, way, rules.size)) in tiles else None for way in actions]
            for action, aim, chances in zip(actions, ways, rules.ice.chances):
                if aim:
                    yield from ((tile, action, to, p, 0) for to, p in zip(ways, chances) if p)

    mdp = MDP.from_transitions(transitions(), states, actions)
    squares = {tile: number for number, tile in enumerate(states)}
    notes = {tile: _TARGET.format(rewards[tile]) for tile in rewards if tile not in rules.ends}
    heat = "value, by its own rewards" if notes else "value"
    return TabularGoal(reason, mdp, rules.gamma, 0, actions, squares, 0, heat, notes)
