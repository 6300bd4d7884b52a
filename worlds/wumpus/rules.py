"""The logic of the cave: what the agent asks about a square, and what a percept tells it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from logicagent.kb import And, Formula, Sentence, Symbol, Verdict
from logicagent.kb.sentence import Tellable
from logicagent.kb.syntax.formula import opposite
from logicagent.planning.goals import Objective
from logicagent.worlds import Question, Rules, Square, grid
from logicagent.worlds.wumpus import axioms
from logicagent.worlds.wumpus.actions import Known, Percept, Situation
from logicagent.worlds.wumpus.axioms import DEAD, LIVE, P, W
from logicagent.worlds.wumpus.strategies.cautious import CautiousGoals
from logicagent.worlds.wumpus.variant import Variant


@dataclass(frozen=True)
class CaveLogic(Rules[Percept, str, Situation]):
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

    def questions(self, known: Known, square: Square) -> Iterator[Question]:
        """OK if KB ⊨ ¬P ∧ ¬W, and P! if KB ⊨ P. P? if the square is beside a breeze, and the KB
        entails neither P nor ¬P. W! and W? are alike."""
        if not self.variant.contains(square):
            return
        pit, wumpus = P[square], self.live_wumpus(known, square)
        yield self.safety(pit, wumpus)
        if square in known.visited:  # the agent lived, so there is nothing more to ask
            return
        yield Question("P!", pit)
        if self.beside_a_breeze(known, square):
            yield Question("P?", pit, Verdict.UNKNOWN)
        yield Question("W!", wumpus)
        if known.state.smelt:
            yield Question("W?", wumpus, Verdict.UNKNOWN)

    @staticmethod
    def safety(pit: Symbol, wumpus: Formula) -> Question:
        """The textbook's OK ⇔ ¬P ∧ ¬(W ∧ WumpusAlive), asked as a question."""
        return Question("OK", And(~pit, opposite(wumpus)))

    def beside_a_breeze(self, known: Known, square: Square) -> bool:
        visited = known.visited.keys() & grid.beside(square)
        return bool(visited) and any(known.visited[near].breeze for near in visited)

    def live_wumpus(self, known: Known, square: Square) -> Formula:
        """What says that a live wumpus is on a square: W[x,y], until the arrow has killed one."""
        now = known.state
        if now.killed and now.shot_from:
            if self.variant.wumpuses == 1:
                return ~DEAD  # which the scream has refuted, for every square at once
            if square in self.variant.line(*now.shot_from):
                return LIVE[square]
        return W[square]

    def axioms(self) -> Iterator[Sentence]:
        """The start is safe, and there is exactly one wumpus."""
        return axioms.axioms(self.variant)

    def define(self, symbol: Symbol) -> Sentence | None:
        """B[1,1] ⇔ P[1,2] ∨ P[2,1], and the like for each square's breeze and stench."""
        return axioms.define(self.variant, symbol)

    def observe(self, known: Known, percept: Percept) -> Iterable[Tellable]:
        """B or ¬B and S or ¬S on a new square, or what came of a shot."""
        now = known.state
        if now.just_shot:
            return axioms.shot(self.variant, now)
        if not known.arrived:
            return ()
        told = axioms.sensed(now.square, percept)
        # To survive a square that was not proved safe is to learn that it is safe.
        if now.square != self.variant.start and not known.has(now.square, "OK"):
            note = f"the agent lives on {grid.name(now.square)}"
            told.append(Sentence(~P[now.square], note))
            if not (now.killed and self.variant.wumpuses == 1):
                told.append(Sentence(~self.live_wumpus(known, now.square), note))
        return told

    def goals(self, known: Known, percept: Percept) -> Iterator[Objective[str]]:
        """Take the gold, explore OK squares, shoot if that opens one, and else go home."""
        return CautiousGoals(self.variant, known).goals()

    def initial_state(self) -> Situation:
        return Situation(self.variant.start)

    def update(self, state: Situation, action: str | None, percept: Percept) -> Situation:
        return state.after(action, percept)

    def square(self, state: Situation) -> Square | None:
        return state.square
