"""SATPlan: a plan of T steps is a model of the start, T steps of axioms, and the goal at T."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Generic, NamedTuple

from logicagent import limits
from logicagent.kb import FALSE, TRUE, AtMost, Formula, KnowledgeBase, Model, Symbol, any_of
from logicagent.kb.sentence import Tellable
from logicagent.planning.goals import Action, State, Successor

AT, TAKE = Symbol("At"), Symbol("Take")  # At[s,t]: in state s. Take[m,t]: move m begins


class Translation(NamedTuple):
    """The textbook's TRANSLATE-TO-SAT, for one more step than before."""

    axioms: Iterable[Tellable]  # that are new, and hold for every later horizon too
    goal: Iterable[Tellable]  # what holds for this horizon only
    afresh: bool = False  # whether some earlier axioms no longer hold, so that these are all


def satplan(translate: Callable[[int], Translation]) -> Iterator[Model | None]:
    """A model or None, for each horizon from 0 up to the first that has one.

    One solver serves them all, so what it learns from a short horizon helps with the next.
    """
    kb = KnowledgeBase()
    for horizon in count():
        axioms, goal, afresh = translate(horizon)
        kb = KnowledgeBase() if afresh else kb
        kb.tell(axioms)
        yield (model := kb.model(assuming=goal))
        if model is not None:
            return


class RouteProblem(Generic[State, Action]):
    """A way between two states, as sentences. Time counts actions, so a move may take several."""

    def __init__(
        self, start: State, moves: Callable[[State], Iterable[Successor[Action, State]]], end: State
    ) -> None:
        self.moves, self.end = moves, end
        self._state_numbers: dict[State, int] = {}
        self._move_numbers: dict[tuple[Action, ...], int] = {}
        # By time, the states that it could then be in, and each way to arrive in them.
        self._arrivals: dict[int, dict[State, list[Formula]]] = defaultdict(dict)
        self._arrivals[0][start] = [TRUE]
        self._size = limits.Budget(limits.SATPLAN_MOVES, "moves to encode; use --planner search")

    def at(self, state: State, t: int) -> Symbol:
        return AT[self._state_numbers.setdefault(state, len(self._state_numbers)), t]

    def take(self, actions: tuple[Action, ...], t: int) -> Symbol:
        return TAKE[self._move_numbers.setdefault(actions, len(self._move_numbers)), t]

    def translate(self, t: int) -> Translation:
        """Successor-state axioms for the states that it could be in at t, and what it may do."""
        arrivals = self._arrivals.pop(t, {})
        axioms = [self.at(state, t).iff(any_of(ways)) for state, ways in arrivals.items()]
        axioms.append(self._departures(arrivals, t))
        return Translation(axioms, [self.at(self.end, t) if self.end in arrivals else FALSE])

    def _departures(self, states: Iterable[State], t: int) -> Formula:
        """Note where each move from these states leads. Returns the action exclusion axiom."""
        taken: dict[Symbol, None] = {}
        for state in states:
            for actions, after in self.moves(state):
                self._size.spend()
                taken[move := self.take(actions, t)] = None
                ways = self._arrivals[t + max(len(actions), 1)].setdefault(after, [])
                ways.append(self.at(state, t) & move)
        return AtMost(1, *taken)

    def solve(self) -> tuple[list[Action], int]:
        """The actions, and the first horizon that has a model. There must be a way."""
        *failures, model = satplan(self.translate)
        assert model is not None
        return self._extract_solution(model, len(failures)), len(failures)

    def _extract_solution(self, model: Model, horizon: int) -> list[Action]:
        found: list[Action] = []
        t = 0
        while t < horizon:
            move = next(option for option in self._move_numbers if model.get(self.take(option, t)))
            found += move
            t += max(len(move), 1)
        return found
