"""What the agent knows of any maze. It is told neither the goal nor what any sign means."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

from logicagent.kb import Sentence, Verdict
from logicagent.planning.goals import Objective
from logicagent.worlds import Goal, Knowledge, Plan, Question, Rules, grid
from logicagent.worlds.amaze import axioms, passages
from logicagent.worlds.amaze.axioms import CLUE, KINDS, LURE, WAY
from logicagent.worlds.amaze.inputs import WALL, Reading, sign_in
from logicagent.worlds.amaze.maze import ARROWS, SIDES, Cell
from logicagent.worlds.knowledge import Subject, subjects_of

ON, MAYBE, OFF = "ON", "?", "X"

# Why a passage is taken, from the best reason to the worst.
REASONS = (
    "take the passage that is proved to be the way",
    "try the passage shown by a sign that has never misled",
    "try a passage that leaves a junction on the way",
    "try this passage, though a sign that has misled shows it",
    "try the nearest passage that is not ruled out",
)
PROVED, TRUSTED_SIGN, NOT_SHOWN, DOUBTED_SIGN, NO_SIGN = range(len(REASONS))


class Place(NamedTuple):
    cell: Cell
    seen: Reading = ()  # the input there, by which a bump can be told from a move


Known = Knowledge[Reading, str, Place]


@dataclass(frozen=True)
class AMazeRules(Rules[Reading, str, Place]):
    start: Cell
    distinct_values: bool  # whether it is a rule of this maze that no value serves two kinds
    lessons: tuple[tuple[str, str], ...] = ()  # (value, kind), as deduced in practice

    legend: ClassVar[Mapping[str, str]] = {
        ON: "the way",
        MAYBE: "perhaps the way",
        OFF: "not the way",
        ARROWS: "a sign",
    }
    percept_key = (
        "for E, N, W, S, 1 is a wall and 0.5 the way it came; "
        "then for E, N, W, S, the value of a sign that points there"
    )

    def axioms(self) -> Iterator[Sentence]:
        yield axioms.start(self.start)
        for value in dict(self.lessons):
            yield from axioms.new_value(value, self.distinct_values)
        for value, kind in self.lessons:
            yield Sentence(KINDS[kind][value], f"practice showed a {kind} of {value}")

    def after(self, known: Known) -> "AMazeRules":
        lessons = sorted((str(value), kind) for kind in KINDS for value in known.labelled(kind))
        return replace(self, lessons=tuple(lessons))

    def initial_state(self) -> Place:
        return Place(self.start)

    def update(self, state: Place, action: str | None, percept: Reading) -> Place:
        return Place(_beyond(state, action) or state.cell, percept)

    def square(self, state: Place) -> Cell:
        return state.cell

    def destination(self, known: Known, action: str) -> Cell | None:
        return _beyond(known.state, action)

    def observe(self, known: Known, percept: Reading) -> Iterator[Sentence]:
        cell, (value, _) = known.state.cell, sign_in(percept)
        branches = [grid.ahead(cell, side) for side in passages.onward(percept)]
        if not known.arrived or (len(branches) == 1 and not value):
            return
        mouth = passages.mouth_of(known.visited, cell)
        if not branches:
            yield axioms.dead_end(cell, mouth)
        elif len(branches) > 1:
            yield from axioms.junction(cell, mouth, branches)
        if value:
            yield from self._read_sign(known, percept, mouth)
        elif branches:
            yield axioms.unsigned_junction(cell, mouth)

    def _read_sign(self, known: Known, percept: Reading, mouth: Cell) -> Iterator[Sentence]:
        cell, (number, side) = known.state.cell, sign_in(percept)
        value, verdict = str(number), known.kb.verdict
        if value not in known.labels and value not in dict(self.lessons):
            yield from axioms.new_value(value, self.distinct_values)
        if verdict(WAY[mouth]) is Verdict.UNKNOWN:
            yield axioms.any_sign(cell, mouth)
        if len(passages.onward(percept)) > 1:
            yield from axioms.sign_at_junction(cell, value, grid.ahead(cell, side))
        elif verdict(LURE[value]) is Verdict.UNKNOWN:
            yield axioms.sign_in_corridor(cell, value, percept[side] == WALL)

    def questions(self, known: Known, subject: Cell | str) -> Iterator[Question]:
        if isinstance(subject, str):
            yield from (Question(label, kind[subject]) for label, kind in KINDS.items())
            yield Question("no clue", CLUE[subject], Verdict.REFUTED)
            yield Question("clue?", CLUE[subject], Verdict.UNKNOWN)
        else:
            yield Question(ON, WAY[subject])
            yield Question(OFF, WAY[subject], Verdict.REFUTED)
            yield Question(MAYBE, WAY[subject], Verdict.UNKNOWN)

    def review(self, known: Known, told: Sequence[Sentence]) -> list[Subject]:
        return subjects_of(told)

    def goals(self, known: Known, percept: Reading) -> Iterator[Objective[str]]:
        cell, visited = known.state.cell, known.visited
        sides = passages.onward(visited[cell])
        if len(sides) == 1 and not known.has(mouth := passages.mouth_of(visited, cell), OFF):
            yield Plan(REASONS[_rank(known, mouth)], [SIDES[sides[0]]])
        untried = [
            each for each in known.labelled(ON) + known.labelled(MAYBE) if each not in visited
        ]
        ranks = {mouth: _rank(known, mouth) for mouth in untried}
        best, moves = min(ranks.values(), default=PROVED), partial(passages.moves, visited)
        yield Goal(REASONS[best], cell, moves, lambda each: ranks.get(each) == best)
        # A person who plays may have left the right passage halfway.
        yield Goal("go on to {}", cell, moves, lambda each: each not in visited)

    def mark(self, percept: Reading) -> str:
        value, side = sign_in(percept)
        return ARROWS[side] if value else ""


def _beyond(place: Place, action: str | None) -> Cell | None:
    """The cell that an action leads to, unless a wall is in the way."""
    if action is None or place.seen[side := SIDES.index(action)] == WALL:
        return None
    return grid.ahead(place.cell, side)


def _rank(known: Known, mouth: Cell) -> int:
    """The best reason to take a passage, as an index into REASONS.

    What lies past a junction with no sign comes last, as such a junction is seldom on the way.
    """
    entrance = passages.entrance(known.visited, mouth)
    if known.has(mouth, ON) or entrance is None:
        return PROVED
    value, shown = sign_in(entrance[0])
    if not value:
        return NO_SIGN
    if shown != entrance[1]:
        return NOT_SHOWN
    return DOUBTED_SIGN if known.has(str(value), "trap") else TRUSTED_SIGN
