"""What the agent knows of any cave: how to read percepts, and which questions give which labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

from logicagent.kb import And, Formula, Sentence, Symbol, Verdict
from logicagent.kb.sentence import Tellable
from logicagent.kb.syntax.formula import opposite
from logicagent.planning.goals import Objective
from logicagent.worlds import Question, Rules, Square, grid
from logicagent.worlds.wumpus import axioms
from logicagent.worlds.wumpus.actions import FORWARD, GRAB, Known, Percept, Situation
from logicagent.worlds.wumpus.axioms import DEAD, LIVE, P, W
from logicagent.worlds.wumpus.strategies.cautious import Caution
from logicagent.worlds.wumpus.variant import Variant


@dataclass(frozen=True)
class WumpusRules(Rules[Percept, str, Situation]):
    variant: Variant

    legend: ClassVar[Mapping[str, str]] = {
        "OK": "proved safe",
        "P!": "a pit",
        "P?": "perhaps a pit",
        "W!": "a live wumpus",
        "W?": "perhaps a wumpus",
        "B": "a breeze was felt",
        "S": "a stench was smelt",
    }

    def axioms(self) -> Iterator[Sentence]:
        return axioms.axioms(self.variant)

    def define(self, symbol: Symbol) -> Sentence | None:
        return axioms.define(self.variant, symbol)

    def initial_state(self) -> Situation:
        return Situation(self.variant.start)

    def update(self, state: Situation, action: str | None, percept: Percept) -> Situation:
        return state.after(action, percept)

    def square(self, state: Situation) -> Square | None:
        return state.square

    def observe(self, known: Known, percept: Percept) -> Iterable[Tellable]:
        now = known.state
        if now.just_shot:
            return axioms.shot(self.variant, now)
        if not known.arrived:
            return ()
        told = axioms.sensed(now.square, percept)
        if now.square != self.variant.start and not known.has(now.square, "OK"):  # a gamble
            note = f"the agent lives on {grid.name(now.square)}"
            told.append(Sentence(~P[now.square], note))
            if not (now.killed and self.variant.wumpuses == 1):
                told.append(Sentence(~self.live_wumpus(known, now.square), note))
        return told

    def subject(self, symbol: Symbol) -> Square | None:
        """Labels are about hazards."""
        return symbol.index if symbol.stem in (P, W, LIVE) else None

    def live_wumpus(self, known: Known, square: Square) -> Formula:
        """The literal which says that there is a live wumpus on a square."""
        now = known.state
        if now.killed and now.shot_from:
            if self.variant.wumpuses == 1:
                return ~DEAD
            if square in self.variant.line(*now.shot_from):
                return LIVE[square]
        return W[square]

    def questions(self, known: Known, subject: Square) -> Iterator[Question]:
        if not self.variant.contains(subject):
            return
        question = _questions_by_label(P[subject], self.live_wumpus(known, subject))
        yield question["OK"]
        if subject in known.visited:  # the agent lived, so there is nothing more to ask
            return
        yield question["P!"]
        if _beside_a_breeze(known, subject):
            yield question["P?"]
        yield question["W!"]
        if known.state.smelt:
            yield question["W?"]

    def review(self, known: Known, told: Sequence[Sentence]) -> Iterable[Square]:
        """The squares whose questions this percept has changed."""
        now, here = known.state, known.visited[known.state.square]
        if now.just_shot and now.killed:  # "a live wumpus" is another formula from now on
            return [each for each in self.variant.squares() if not known.has(each, "OK")]
        if not known.arrived:
            return ()
        # W? is asked from the first stench on. Of several wumpuses, the others may be anywhere.
        if self.variant.wumpuses > 1 and _first_stench(known):
            return self.variant.squares()
        return self.variant.beside(now.square) if here.breeze or here.stench else ()

    def goals(self, known: Known, percept: Percept) -> Iterator[Objective[str]]:
        return Caution(self.variant, known).goals()

    def reflex(self, percept: Percept) -> str | None:
        return GRAB if percept.glitter else None

    def mark(self, percept: Percept) -> str:
        return ("S" if percept.stench else "") + ("B" if percept.breeze else "")

    def dangers(self, known: Known) -> dict[Square, Formula]:
        return {
            square: P[square] | self.live_wumpus(known, square)
            for square in Caution(self.variant, known).frontier()
        }

    def priors(self) -> dict[Symbol, float]:
        if self.variant.pits is not None:  # every placing of them is as likely as any other
            return {P: 0.5}
        # The start has no pit, even if every other square is sure to have one.
        return {P: self.variant.pit_probability, P[self.variant.start]: 0.5}

    def destination(self, known: Known, action: str) -> Square | None:
        square = grid.ahead(known.state.square, known.state.heading)
        return square if action == FORWARD and self.variant.contains(square) else None


@lru_cache(maxsize=1024)
def _questions_by_label(pit: Symbol, wumpus: Formula) -> dict[str, Question]:
    """All that may be asked about one square."""
    return {
        "OK": Question("OK", And(~pit, opposite(wumpus))),
        "P!": Question("P!", pit),
        "P?": Question("P?", pit, Verdict.UNKNOWN),
        "W!": Question("W!", wumpus),
        "W?": Question("W?", wumpus, Verdict.UNKNOWN),
    }


def _beside_a_breeze(known: Known, square: Square) -> bool:
    percepts = filter(None, map(known.visited.get, grid.beside(square)))
    return any(each.breeze for each in percepts)


def _first_stench(known: Known) -> bool:
    """Whether this square is the first on which a stench was smelt."""
    here = known.state.square
    stenches = (square for square, percept in known.visited.items() if percept.stench)
    return bool(known.visited[here].stench) and next(stenches) == here
