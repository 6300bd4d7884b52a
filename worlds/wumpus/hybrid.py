"""The textbook's HYBRID-WUMPUS-AGENT: the cautious agent, which has to ask where it is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from logicagent.kb import AtMost, Formula, Sentence, Symbol, Verdict
from logicagent.kb.sentence import Tellable
from logicagent.planning.goals import Objective
from logicagent.worlds import Square
from logicagent.worlds.wumpus import axioms, fluents
from logicagent.worlds.wumpus.actions import Known, Percept, Situation
from logicagent.worlds.wumpus.axioms import P
from logicagent.worlds.wumpus.extras import WumpusRules
from logicagent.worlds.wumpus.fluents import FACING, HAVE_ARROW, HAVE_GOLD, WUMPUS_ALIVE, L, at


@dataclass(frozen=True)
class HybridRules(WumpusRules):
    timed = fluents.TIMED
    about = (
        "This agent deduces even where it is. What can change has the time as its last index, and "
        "step 1 is time 0: L[2,1,3] says that it is on [2,1] at time 3. Each step gives what has "
        "now changed, and by which successor-state axiom."
    )

    def axioms(self) -> Iterator[Sentence]:
        yield from super().axioms()
        yield from fluents.initially(self.variant)

    def estimate(self, known: Known, percept: Percept) -> Situation:
        """Logical state estimation: the fluents that are proved now stand for all of the past."""
        t = known.time
        if known.action is not None:
            known.kb.tell(fluents.action_sentences(known.action, t - 1))
            known.kb.tell(self.successor_state_axioms(known.state.square, t - 1))
        known.kb.tell(fluents.percept_sentences(percept, t))
        return self._belief_state(known)

    def successor_state_axioms(self, here: Square, t: int) -> Iterable[Formula]:
        return fluents.successor_state_axioms(self.variant, here, t)

    def _belief_state(self, known: Known) -> Situation:
        def proved(fluent: Formula) -> bool:
            return known.kb.verdict(fluent) is Verdict.ENTAILED

        before, t = known.state, known.time
        near = [before.square, *self.variant.beside(before.square)]
        square = next((candidate for candidate in near if proved(at(candidate, t))), None)
        heading = next((n for n, facing in enumerate(FACING) if proved(facing[t])), None)
        if square is None or heading is None:
            return before._replace(lost=True)
        just_shot = before.shot_from is None and proved(~HAVE_ARROW[t])
        return Situation(
            square,
            heading,
            shot_from=(square, heading) if just_shot else before.shot_from,
            just_shot=just_shot,
            killed=proved(~WUMPUS_ALIVE[t]),
            smelt=before.smelt or proved(fluents.STENCH[t]),
            glitter=proved(fluents.GLITTER[t]),
            golds=before.golds + proved(HAVE_GOLD[before.golds + 1, t]),
        )

    def square(self, state: Situation) -> Square | None:
        return None if state.lost else state.square

    def observe(self, known: Known, percept: Percept) -> Iterator[Tellable]:
        """The percept has been told. These axioms say what it means for the square it is on."""
        now, t = known.state, known.time
        if now.just_shot:
            yield fluents.arrow_axiom(self.variant, now.square, now.heading, t - 1)
            yield from axioms.survivors(self.variant, now)
        if known.arrived:
            yield from fluents.sensor_axioms(now.square, t)
            if now.square != self.variant.start and not known.has(now.square, "OK"):
                deadly = P[now.square] | self.live_wumpus(known, now.square)
                yield Sentence(at(now.square, t) >> ~deadly, "the agent lives")

    def live_wumpus(self, known: Known, square: Square) -> Formula:
        if known.state.killed and self.variant.wumpuses == 1:
            return WUMPUS_ALIVE[known.time]
        return super().live_wumpus(known, square)

    def review(self, known: Known, told: Sequence[Sentence]) -> Iterable[Square]:
        return () if known.state.lost else super().review(known, told)

    def goals(self, known: Known, percept: Percept) -> Iterator[Objective[str]]:
        return iter(()) if known.state.lost else super().goals(known, percept)

    def untold(self, known: Known, symbol: Symbol) -> Iterator[Tellable]:
        """Each step's axioms named only the squares where it could be."""
        match symbol.index:
            case int(), int(), int(t) if symbol.stem is L:
                told = (
                    place for place in known.kb.symbols if place.stem is L and place.index[2] == t
                )
                yield Sentence(AtMost(1, *dict.fromkeys([*told, symbol])), "it is in one place")
