"""The cave's rules in full: its logic, with what speed, risk and play add. No label changes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from logicagent.kb import Formula, Sentence, Symbol
from logicagent.kb.sentence import Tellable
from logicagent.planning.goals import Objective
from logicagent.worlds import Square, grid
from logicagent.worlds.wumpus import axioms
from logicagent.worlds.wumpus.actions import FORWARD, GRAB, Known, Percept
from logicagent.worlds.wumpus.axioms import LIVE, P, W
from logicagent.worlds.wumpus.rules import CaveLogic
from logicagent.worlds.wumpus.strategies.cautious import CautiousGoals

_HAZARDS = frozenset([P, W, LIVE])

# Every episode needs the same formulas, so each is built once.
_axioms = lru_cache(maxsize=4)(lambda variant: tuple(axioms.axioms(variant)))
_define = lru_cache(maxsize=4096)(axioms.define)
_cause = lru_cache(maxsize=4096)(axioms.cause)
_sensed = lru_cache(maxsize=4096)(lambda square, percept: tuple(axioms.sensed(square, percept)))


class CachedGoals(CautiousGoals):
    def cause(self, percept: Symbol, square: Square) -> Formula:
        return _cause(self.variant, percept, square)


@dataclass(frozen=True)
class WumpusRules(CaveLogic):
    final = frozenset(["OK"])
    safety = staticmethod(lru_cache(maxsize=4096)(CaveLogic.safety))

    def axioms(self) -> Iterator[Sentence]:
        return iter(_axioms(self.variant))

    def define(self, symbol: Symbol) -> Sentence | None:
        return None if symbol.stem in _HAZARDS else _define(self.variant, symbol)

    def observe(self, known: Known, percept: Percept) -> Iterable[Tellable]:
        if known.arrived and known.has(known.state.square, "OK"):
            return _sensed(known.state.square, percept)
        return super().observe(known, percept)

    def goals(self, known: Known, percept: Percept) -> Iterator[Objective[str]]:
        return CachedGoals(self.variant, known).goals()

    def subject(self, symbol: Symbol) -> Square | None:
        """Labels are about hazards."""
        return symbol.index if symbol.stem in _HAZARDS else None

    def review(self, known: Known, told: Sequence[Sentence]) -> Iterable[Square]:
        """The squares that this percept gives other questions."""
        now = known.state
        if now.just_shot and now.killed:  # "a live wumpus" is another formula from now on
            return [square for square in self.variant.squares() if not known.has(square, "OK")]
        if not known.arrived:
            return ()
        # W? is asked from the first stench on. Of several wumpuses, the others may be anywhere.
        if self.variant.wumpuses > 1 and _first_stench(known):
            return self.variant.squares()
        here = known.visited[now.square]
        return self.variant.beside(now.square) if here.breeze or here.stench else ()

    def reflex(self, percept: Percept) -> str | None:
        return GRAB if percept.glitter else None

    def dangers(self, known: Known) -> dict[Square, Formula]:
        frontier = CautiousGoals(self.variant, known).frontier()
        return {square: P[square] | self.live_wumpus(known, square) for square in frontier}

    def priors(self) -> dict[Symbol, float]:
        if self.variant.pits is not None:  # every placing of them is as likely as any other
            return {P: 0.5}
        # The start has no pit, even if every other square is sure to have one.
        return {P: self.variant.pit_probability, P[self.variant.start]: 0.5}

    def mark(self, percept: Percept) -> str:
        return ("S" if percept.stench else "") + ("B" if percept.breeze else "")

    def destination(self, known: Known, action: str) -> Square | None:
        square = grid.ahead(known.state.square, known.state.heading)
        return square if action == FORWARD and self.variant.contains(square) else None


def _first_stench(known: Known) -> bool:
    """Whether this square is the first on which a stench was smelt."""
    here = known.state.square
    stenches = (square for square, percept in known.visited.items() if percept.stench)
    return bool(known.visited[here].stench) and next(stenches) == here
