"""What the agent knows of any maze. It is told neither the goal nor what any sign means.

A *passage* runs from the start, or from a junction, to the next junction or dead end. It is named
by its first cell, its *mouth*. On the first visit to a cell, the origin is the way to the start.

Way[x,y]   the cell lies on the solution. One symbol, its mouth's, serves a whole passage.
Clue[v]    the maze's name has a clue with the value v. Lure[v] and Trap[v] are alike.
Clues      the name has some clue, so every junction on the solution has a sign.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple

from logicagent.kb import AtMost, Sentence, Symbol, Verdict, any_of
from logicagent.planning.goals import Objective, Successor
from logicagent.worlds import Goal, Knowledge, Plan, Question, Rules, Square, grid
from logicagent.worlds.amaze.maze import ARROWS, OPEN, ORIGIN, SIDES, WALL, Reading, sign_in
from logicagent.worlds.knowledge import Subject

WAY, CLUE, LURE, TRAP, CLUES = map(Symbol, ("Way", "Clue", "Lure", "Trap", "Clues"))
KINDS = {"clue": CLUE, "lure": LURE, "trap": TRAP}
_SIGN = "sign "  # before a value, it names the subject of all the signs with that value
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
    cell: Square
    seen: Reading = ()  # the input there, by which a bump can be told from a move


Known = Knowledge[Reading, str, Place]


@dataclass(frozen=True)
class AMazeRules(Rules[Reading, str, Place]):
    start: Square
    distinct_values: bool  # whether it is a rule of this maze that no value serves two kinds
    lessons: tuple[tuple[str, str], ...] = ()  # (value, kind), as deduced in practice

    legend: ClassVar[Mapping[str, str]] = {
        ON: "the way",
        MAYBE: "perhaps the way",
        OFF: "not the way",
        ARROWS: "a sign",
    }
    about = (
        "It must deduce which is which. Way[x,y] says that the passage which begins at [x,y] is "
        "part of the way, and Clue[0.5] that signs of 0.5 are clues."
    )

    def in_words(self, percept: Reading) -> str:
        ways = ", ".join(SIDES[side] for side in range(4) if percept[side] != WALL)
        value, side = sign_in(percept)
        return f"open {ways}; " + (f"sign {value} points {SIDES[side]}" if value else "no sign")

    def subject(self, symbol: Symbol) -> Subject:
        return _SIGN + symbol.index if isinstance(symbol.index, str) else symbol.index

    def axioms(self) -> Iterator[Sentence]:
        yield Sentence(WAY[self.start], "the way begins at the start")
        for value in dict(self.lessons):
            yield from self._new_value(value)
        for value, kind in self.lessons:
            yield Sentence(KINDS[kind][value], f"practice showed a {kind} of {value}")

    def _new_value(self, value: str) -> Iterator[Sentence]:
        if self.distinct_values:
            kinds = (kind[value] for kind in KINDS.values())
            yield Sentence(AtMost(1, *kinds), f"all signs of {value} are of one kind")
        yield Sentence(CLUE[value] >> CLUES, f"if {value} is a clue, there are clues")

    def after(self, known: Known) -> "AMazeRules":
        lessons = sorted(
            (sign.removeprefix(_SIGN), kind) for kind in KINDS for sign in known.labelled(kind)
        )
        return replace(self, lessons=tuple(lessons))

    def initial_state(self) -> Place:
        return Place(self.start)

    def update(self, state: Place, action: str | None, percept: Reading) -> Place:
        return Place(_beyond(state, action) or state.cell, percept)

    def square(self, state: Place) -> Square:
        return state.cell

    def destination(self, known: Known, action: str) -> Square | None:
        return _beyond(known.state, action)

    def observe(self, known: Known, percept: Reading) -> Iterator[Sentence]:
        cell, (value, _) = known.state.cell, sign_in(percept)
        ways_on = [WAY[grid.ahead(cell, side)] for side in _onward(percept)]
        if not known.arrived or (len(ways_on) == 1 and not value):
            return
        here, way = grid.name(cell), WAY[_mouth(known, cell)]
        if not ways_on:
            yield Sentence(~way, f"{here} is a dead end")
        elif len(ways_on) > 1:
            yield Sentence(way.iff(any_of(ways_on)), f"a way into {here} is a way out of it")
            yield Sentence(AtMost(1, *ways_on), f"the way does not fork at {here}")
        if value:
            yield from self._read_sign(known, percept, way)
        elif ways_on:
            note = f"{here} has no sign, and clues leave no junction on the way bare"
            yield Sentence(CLUES >> ~way, note)

    def _read_sign(self, known: Known, percept: Reading, way: Symbol) -> Iterator[Sentence]:
        cell, (number, side) = known.state.cell, sign_in(percept)
        here, value, verdict = grid.name(cell), str(number), known.kb.verdict
        if _SIGN + value not in known.labels and value not in dict(self.lessons):
            yield from self._new_value(value)
        if verdict(way) is Verdict.UNKNOWN:
            yield Sentence(way, f"{here} has a sign, and signs stand only on the way")
        sign = f"the {value} at {here}"
        if len(_onward(percept)) > 1:
            shown = WAY[grid.ahead(cell, side)]
            yield Sentence(shown >> CLUE[value], f"{sign} is a clue if it shows the way")
            yield Sentence(~shown >> TRAP[value], f"{sign} is a trap if it does not show the way")
        elif verdict(LURE[value]) is Verdict.UNKNOWN:
            pointing = "into a wall" if percept[side] == WALL else "backwards"
            yield Sentence(LURE[value], f"{sign} points {pointing}, as only lures do")

    def questions(self, known: Known, subject: Square | str) -> Iterator[Question]:
        if isinstance(subject, str):
            value = subject.removeprefix(_SIGN)
            yield from (Question(label, kind[value]) for label, kind in KINDS.items())
            yield Question("not a clue", CLUE[value], Verdict.REFUTED)
            yield Question("perhaps a clue", CLUE[value], Verdict.UNKNOWN)
        else:
            yield Question(ON, WAY[subject])
            yield Question(OFF, WAY[subject], Verdict.REFUTED)
            yield Question(MAYBE, WAY[subject], Verdict.UNKNOWN)

    def review(self, known: Known, told: Sequence[Sentence]) -> list[Subject]:
        return [self.subject(symbol) for sentence in told for symbol in sentence.formula.symbols()]

    def goals(self, known: Known, percept: Reading) -> Iterator[Objective[str]]:
        cell, visited = known.state.cell, known.visited
        sides = _onward(visited[cell])
        if len(sides) == 1 and not known.has(mouth := _mouth(known, cell), OFF):
            yield Plan(REASONS[_rank(known, mouth)], [SIDES[sides[0]]])
        mouths = known.labelled(ON) + known.labelled(MAYBE)
        ranks = {mouth: _rank(known, mouth) for mouth in mouths if mouth not in visited}
        best, moves = min(ranks.values(), default=PROVED), partial(_moves, known)
        yield Goal(REASONS[best], cell, moves, lambda target: ranks.get(target) == best)
        # A person who plays may have left the right passage halfway.
        yield Goal("go on to {}", cell, moves, lambda target: target not in visited)

    def mark(self, percept: Reading) -> str:
        value, side = sign_in(percept)
        return ARROWS[side] if value else ""


def _beyond(place: Place, action: str | None) -> Square | None:
    """The cell that an action leads to, unless a wall is in the way."""
    if action is None or place.seen[side := SIDES.index(action)] == WALL:
        return None
    return grid.ahead(place.cell, side)


def _onward(first: Reading) -> list[int]:
    """The sides that lead away from the start: none at a dead end, several at a junction."""
    return [side for side in range(4) if first[side] == OPEN]


def _mouth(known: Known, cell: Square) -> Square:
    while ORIGIN in (sides := known.visited[cell][:4]):
        before = grid.ahead(cell, sides.index(ORIGIN))
        if known.visited[before][:4].count(OPEN) > 1:
            break
        cell = before
    return cell


def _moves(known: Known, cell: Square) -> Iterator[Successor[str, Square]]:
    """The steps from a cell that are known to meet no wall."""
    for side, seen in enumerate(known.visited.get(cell, ())[:4]):
        if seen != WALL:
            yield (SIDES[side],), grid.ahead(cell, side)


def _rank(known: Known, mouth: Square) -> int:
    """The best reason to take a passage, as an index into REASONS.

    What lies past a junction with no sign comes last, as such a junction is seldom on the way.
    """
    for side in range(4):  # by which the passage leaves its junction
        junction = known.visited.get(grid.ahead(mouth, (side + 2) % 4))
        if junction and junction[side] == OPEN and not known.has(mouth, ON):
            value, shown = sign_in(junction)
            if not value:
                return NO_SIGN
            if shown != side:
                return NOT_SHOWN
            return DOUBTED_SIGN if known.has(f"{_SIGN}{value}", "trap") else TRUSTED_SIGN
    return PROVED
