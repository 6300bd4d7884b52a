"""The localizer knows the map, and deduces where on it it started."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import TYPE_CHECKING, ClassVar

from logicagent.kb import Exactly, Formula, Sentence, Symbol, Verdict, all_of, literal
from logicagent.planning.goals import Objective
from logicagent.worlds import Goal, Heat, Knowledge, Question, Rules, Square, TabularGoal, grid
from logicagent.worlds.knowledge import Subject, subjects_of
from logicagent.worlds.sutton.maze import ACTIONS, Layout, Sensors, Walk, around, moved, moves

if TYPE_CHECKING:
    from logicagent.worlds.sutton.optimum import Sets

START = Symbol("Start")  # Start[1,4]: it started on that field
# These two count from the start, so Wall[0,1] says that the field north of it is blocked.
WALL, PAID = Symbol("Wall"), Symbol("Paid")

Known = Knowledge[Sensors, str, Walk]


@dataclass(frozen=True)
class LocalizerRules(Rules[Sensors, str, Walk]):
    layout: Layout

    legend: ClassVar[Mapping[str, str]] = {
        "S?": "perhaps the start",
        "x": "not the start",
        "S!": "the start",
    }
    about = (
        "It has the map, but must deduce where it started: Start[x,y]. Wall and Paid count "
        "from that start, so Wall[0,1] is a wall just north of it. An action is weighed as minus "
        "the steps to the goal, on average over the fields where it may be."
    )

    def in_words(self, percept: Sensors) -> str:
        return percept.in_words()

    def __post_init__(self) -> None:
        self.sets()  # so that a maze with too many is refused before any reasoning

    def sets(self) -> "Sets":
        from logicagent.worlds.sutton.optimum import sets_of  # the mapper needs no numpy

        return sets_of(self.layout)

    def axioms(self) -> Iterator[Sentence]:
        somewhere = Exactly(1, *(START[field] for field in self.layout.starts))
        yield Sentence(somewhere, "it started on one field")

    def initial_state(self) -> Walk:
        return Walk()

    def update(self, state: Walk, action: str | None, percept: Sensors) -> Walk:
        return state.after(action, percept)

    def square(self, state: Walk) -> None:
        return None

    def whereabouts(self, known: Known) -> Square | None:
        proved = known.labelled("S!")
        return moved(proved[0], known.state.offset) if proved else None

    def starts(self, known: Known) -> list[Square]:
        """The fields that the knowledge base has not ruled out."""
        return [field for field in self.layout.starts if not known.has(field, "x")]

    def observe(self, known: Known, percept: Sensors) -> Iterator[Sentence]:
        """In each new place, until the start is proved: what it feels, and what the map says."""
        place = known.state.goal if percept.goal and known.state.goal else known.state.offset
        if known.labelled("S!") or known.kb.verdict(PAID[place]) is not Verdict.UNKNOWN:
            return
        if percept.goal:
            yield Sentence(PAID[place], "it was paid")
        else:
            yield Sentence(~PAID[place], "it was not paid")
            for side, blocked, wall in zip(ACTIONS, percept, _walls(place, percept)):
                yield Sentence(wall, f"it feels {'a' if blocked else 'no'} wall {side.lower()}")
        yield from (self._on_the_map(start, place) for start in self.starts(known))

    def _on_the_map(self, start: Square, place: Square) -> Sentence:
        """What it would feel at this offset from this start."""
        field = moved(start, place)
        where = grid.name(field)
        if field != start:
            where = f"{where}, reached from {grid.name(start)},"
        if field == self.layout.goal:
            return Sentence(START[start] >> PAID[place], f"{where} is the goal")
        percept = self.layout.percept(field)
        sides = " and ".join(compress(ACTIONS, percept)).lower()
        note = f"{where} is walled only to the {sides}" if sides else f"{where} has no wall"
        return Sentence(START[start] >> all_of([~PAID[place], *_walls(place, percept)]), note)

    def questions(self, known: Known, subject: Square) -> Iterator[Question]:
        if subject in self.layout.free and subject != self.layout.goal:
            yield Question("S!", START[subject])
            yield Question("S?", START[subject], Verdict.UNKNOWN)
            yield Question("x", ~START[subject])

    def review(self, known: Known, told: Sequence[Sentence]) -> list[Subject]:
        return subjects_of(told)

    def goals(self, known: Known, percept: Sensors) -> Iterator[Objective[str]]:
        layout, starts = self.layout, self.starts(known)
        # Where the goal is out of reach, no action is better than another.
        fields = [moved(s, known.state.offset) for s in starts if s in layout.to_goal]
        if len(starts) == len(fields) == 1:
            reason = f"it started on {grid.name(starts[0])}; take a shortest way to the goal"
            free = partial(moves, is_open=layout.free.__contains__)
            yield Goal(reason, fields[0], free, layout.goal.__eq__)
        elif state := (sets := self.sets()).state(fields):
            reason = f"it is on one of {len(starts)} fields; take the fewest steps on average"
            chances = dict.fromkeys(layout.starts, 0.0)
            chances |= {moved(start, known.state.offset): 1 / len(starts) for start in starts}
            belief = Heat("chance that it is here", chances)
            yield TabularGoal(reason, sets.mdp, 1, state, ACTIONS, heat=belief)


def _walls(place: Square, percept: Sensors) -> list[Formula]:
    return [literal(WALL[field], bool(wall)) for field, wall in zip(around(place), percept)]
