"""The mapper knows nothing, and builds a map from what it feels.

In the first trial it explores until it comes upon the goal. In the second it keeps off the goal,
and explores while a shorter route is possible. So from the third on it takes a shortest one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from logicagent.kb import Sentence, Symbol, literal
from logicagent.worlds import Goal, Knowledge, Question, Rules, Square, grid
from logicagent.worlds.knowledge import Subject, subjects_of
from logicagent.worlds.sutton.maze import ACTIONS, Move, Sensors, Walk, around, moved, moves

BLOCKED, GOAL = Symbol("Blocked"), Symbol("Goal")
_FIELDS_PER_PLAN = 100  # a search of n fields serves n / 100 more plans, to keep large mazes quick


@dataclass
class Bounds:
    """On the length of a shortest route, by two breadth-first searches."""

    upper: int  # over the fields known to be free
    lower: int  # if every unknown field is free too
    # The fields that might lie on a shorter route: how short, and how far each is from the goal.
    shortcuts: dict[Square, tuple[int, int]]
    plans_left: int  # before the searches are made again


@dataclass
class MapperState:
    walk: Walk
    bounds: Bounds | None = None


Known = Knowledge[Sensors, str, MapperState]


@dataclass(frozen=True)
class MapperRules(Rules[Sensors, str, MapperState]):
    origin: Square = (0, 0)  # what to call the start. Nothing follows from the name

    legend: ClassVar[Mapping[str, str]] = {"OK": "free", "#": "blocked", "G": "the goal"}
    about = "It has no map, so it draws one. It takes the edge for a row of blocked fields."
    planning_changes_state = True  # `goals` keeps its searches in the memory

    def in_words(self, percept: Sensors) -> str:
        return percept.in_words()

    def axioms(self) -> Iterator[Sentence]:
        yield Sentence(~BLOCKED[self.origin], "it starts there")

    def initial_state(self) -> MapperState:
        return MapperState(Walk())

    def update(self, state: MapperState, action: str | None, percept: Sensors) -> MapperState:
        return MapperState(state.walk.after(action, percept), state.bounds)

    def square(self, state: MapperState) -> Square:
        return moved(self.origin, state.walk.offset)

    def observe(self, known: Known, percept: Sensors) -> Iterator[Sentence]:
        here, goal = self.square(known.state), self._goal(known)
        if goal and not known.has(goal, "G"):
            yield Sentence(GOAL[goal], "it was paid there, and put back on the start")
        if known.arrived:
            for side, field, blocked in zip(ACTIONS, around(here), percept):
                if field not in known.labels and field != self.origin:
                    felt = "a wall" if blocked else "no wall"
                    note = f"it feels {felt} {side.lower()} of {grid.name(here)}"
                    yield Sentence(literal(BLOCKED[field], bool(blocked)), note)

    def questions(self, known: Known, subject: Square) -> list[Question]:
        if subject == self._goal(known):
            return [Question("G", GOAL[subject])]
        return [Question("OK", ~BLOCKED[subject]), Question("#", BLOCKED[subject])]

    def review(self, known: Known, told: Sequence[Sentence]) -> list[Subject]:
        return subjects_of(told)

    def goals(self, known: Known, percept: Sensors) -> Iterator[Goal[Square, str]]:
        memory = known.state
        here, goal = self.square(memory), self._goal(known)
        if goal is None:
            yield Goal(
                "look for the goal at {}", here, _moves(known), lambda f: f not in known.visited
            )
            return
        bounds = memory.bounds
        if bounds and bounds.shortcuts and bounds.plans_left:
            yield _try_shortcut(known, here, bounds)  # passed over once it has tried them all
        if bounds is None or bounds.shortcuts:
            bounds = memory.bounds = self._search(known, goal)
        if bounds.shortcuts:
            yield _try_shortcut(known, here, bounds)
            return
        reason = (
            f"a search of its map finds no route under {bounds.upper} steps, "
            "even if every unknown field is free; go to the goal"
        )
        yield Goal(reason, here, _moves(known, goal), goal.__eq__)

    def _goal(self, known: Known) -> Square | None:
        offset = known.state.walk.goal
        return moved(self.origin, offset) if offset else None

    def _search(self, known: Known, goal: Square) -> Bounds:
        labels = known.labels
        steps = grid.distances(goal, lambda field: labels.get(field) == ("OK",))[self.origin]
        # A shortest way round all that is known never strays over one field beyond it.
        xs, ys = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*labels))

        def may_be_free(field: Square) -> bool:
            return field[0] in xs and field[1] in ys and labels.get(field) != ("#",)

        out, back = (grid.distances(end, may_be_free) for end in (self.origin, goal))
        shortcuts = {f: (out[f] + back[f], back[f]) for f in out if out[f] + back[f] < steps}
        return Bounds(steps, out[goal], shortcuts, 1 + len(out) // _FIELDS_PER_PLAN)


def _moves(known: Known, goal: Square | None = None) -> Callable[[Square], Iterable[Move]]:
    """Over fields that are proved free. The goal ends a trial, so it is used only if given."""
    return partial(moves, is_open=lambda field: field == goal or known.has(field, "OK"))


def _try_shortcut(known: Known, here: Square, bounds: Bounds) -> Goal[Square, str]:
    bounds.plans_left -= 1
    reason = f"it knows a route of {bounds.upper} steps, but {bounds.lower} may do; try {{}}"

    def untried(field: Square) -> bool:
        return field in bounds.shortcuts and field not in known.visited

    return Goal(reason, here, _moves(known), untried, bounds.shortcuts.get)
