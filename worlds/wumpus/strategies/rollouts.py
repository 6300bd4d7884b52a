"""How many squares would a cautious agent go on to visit, if it lived through one risky step?

No formula gives this, so it is averaged over imagined caves. In those, each square is a pit
with its exact probability, but independently of the others. A *set* of imagined caves is an
integer with a bit for each, so one flood fill explores them all.
"""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from operator import or_, xor
from random import Random

from logicagent.worlds import Square
from logicagent.worlds.grid import beside
from logicagent.worlds.wumpus.actions import Known
from logicagent.worlds.wumpus.axioms import P
from logicagent.worlds.wumpus.extras import WumpusRules

CAVES = 4096  # enough to give a share of the squares to within about 0.01
ALL = (1 << CAVES) - 1
HORIZON = 500  # squares: those further from the step count for nothing

Caves = int  # a set of them


class Rollouts:
    def __init__(self, rules: WumpusRules, known: Known, steps: Iterable[Square]) -> None:
        self.variant, self.known = rules.variant, known
        self._random = Random(0)  # the same knowledge must give the same choice
        groups = self._grouped(steps)
        squares = dict.fromkeys(at for _, near in groups for at in near)
        pit = self._imagined(known.chances({at: P[at] for at in squares}, rules.priors()))
        # Stenches soon give a wumpus away, so it bars only its own square, unless it can be shot.
        if self.variant.wumpuses == 1 and known.state.shot_from is None:
            squares = {}
        live = {at: rules.live_wumpus(known, at) for at in squares}
        wumpus = self._imagined(known.chances(live, rules.priors()))
        self._regions: dict[Square, Region] = {}
        for group, near in groups:
            self._regions |= dict.fromkeys(group, Region(near, pit, wumpus))

    def opened_by(self, step: Square) -> float:
        """The mean number of new squares that the step leads to, itself included."""
        return self._regions[step].explored_from(step)

    def _grouped(self, steps: Iterable[Square]) -> list[tuple[list[Square], list[Square]]]:
        """The steps in groups, each with its near squares. Steps into the same pocket of the cave
        have the same ones, unless the horizon cuts the pocket off."""
        groups: list[tuple[list[Square], list[Square]]] = []
        for step in steps:
            for group, near in groups:
                if len(near) < HORIZON and step in near:
                    group.append(step)
                    break
            else:
                groups.append(([step], self._near(step)))
        return groups

    def _near(self, step: Square) -> list[Square]:
        """The nearest unvisited squares that are joined to a step, and the pits that bound them."""
        near, queue = {step: None}, deque([step])
        while queue and len(near) < HORIZON:
            for at in self.variant.beside(queue.popleft()):
                if at not in near and at not in self.known.visited:
                    near[at] = None
                    if not self.known.has(at, "P!"):
                        queue.append(at)
        return list(near)

    def _imagined(self, chances: Mapping[Square, float]) -> dict[Square, Caves]:
        return {at: self._sample(chance) for at, chance in chances.items()}

    def _sample(self, chance: float) -> Caves:
        """A set that holds each cave with this chance, to 16 binary places."""
        if chance in (0, 1):
            return ALL * int(chance)
        caves, digits = 0, int(chance * 2**16)
        for place in range(16):  # each halves the chance so far, and for a 1 adds a half
            coin = self._random.getrandbits(CAVES)
            caves = caves | coin if digits >> place & 1 else caves & coin
        return caves


class Region:
    """Unvisited squares in all the imagined caves. They are numbered, and each list has an entry
    for each: the squares `around` it, and the caves where it has a pit, no wumpus or no breeze."""

    def __init__(
        self, squares: Sequence[Square], pit: Mapping[Square, Caves], wumpus: Mapping[Square, Caves]
    ) -> None:
        self.number = number = {square: i for i, square in enumerate(squares)}
        self.around = [[number[at] for at in beside(square) if at in number] for square in squares]
        self.pit = [pit[at] for at in squares]
        self.no_wumpus = [ALL ^ wumpus.get(at, 0) for at in squares]
        self.no_breeze = [self._no_pit_on(around) for around in self.around]

    def _no_pit_on(self, squares: Iterable[int]) -> Caves:
        return ALL ^ reduce(or_, [self.pit[at] for at in squares], 0)

    def explored_from(self, step: Square) -> float:
        """The mean number of squares that are visited from a step that turns out to be safe."""
        start, around, pit = self.number[step], self.around, self.pit
        no_breeze, unvisited = self.no_breeze.copy(), self.no_wumpus.copy()
        for square in around[start]:  # the start has no pit, whatever was imagined
            no_breeze[square] = self._no_pit_on(at for at in around[square] if at != start)
        unvisited[start] = 0  # for each square, the caves in which it may yet be entered
        at_first = unvisited.copy()
        frontier = {start: ALL}  # the caves in which each square has just been reached
        while frontier:
            before, frontier = frontier, {}
            for square, caves in before.items():
                calm = caves & no_breeze[square]
                for at in around[square]:
                    # A square that may hold a pit is entered only from one with no breeze.
                    if entered := (calm if pit[at] else caves) & unvisited[at]:
                        unvisited[at] ^= entered
                        frontier[at] = frontier[at] | entered if at in frontier else entered
        return 1 + sum(caves.bit_count() for caves in map(xor, at_first, unvisited)) / CAVES
