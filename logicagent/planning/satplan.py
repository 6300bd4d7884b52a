"""SATPlan: a plan of T steps is a model of the start, T steps of axioms, and the goal at T."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Generic, NamedTuple

from logicagent import limits
from logicagent.kb import FALSE, TRUE, AtMost, Formula, KnowledgeBase, Model, Symbol, any_of
from logicagent.kb.sentence import Tellable
from logicagent.planning.goals import Action, Plan, State, Successor, name_of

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
        self._axioms: dict[Symbol, Formula] = {}  # the successor-state axiom of each At
        self._size = limits.Budget(limits.SATPLAN_MOVES, "moves to encode; use --planner search")

    def at(self, state: State, t: int) -> Symbol:
        return AT[self._state_numbers.setdefault(state, len(self._state_numbers)), t]

    def take(self, actions: tuple[Action, ...], t: int) -> Symbol:
        return TAKE[self._move_numbers.setdefault(actions, len(self._move_numbers)), t]

    def translate(self, t: int) -> Translation:
        """Successor-state axioms for the states that it could be in at t, and what it may do."""
        arrivals = self._arrivals.pop(t, {})
        new = {(at := self.at(s, t)): at.iff(any_of(ways)) for s, ways in arrivals.items()}
        self._axioms |= new
        axioms = [*new.values(), self._departures(arrivals, t)]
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

    def solve(self, reason: str, name: Callable[[State], object]) -> Plan[Action]:
        """The plan at the first horizon that has a model. There must be a way."""
        *failures, model = satplan(self.translate)
        assert model is not None
        horizon, actions, true = len(failures), list[Action](), list[Symbol]()
        for t in range(horizon):  # EXTRACT-SOLUTION. In the middle of a move, it is in no state
            for state in [state for state in self._state_numbers if model.get(self.at(state, t))]:
                move = next(move for move in self._move_numbers if model.get(self.take(move, t)))
                actions += move
                true += self.at(state, t), self.take(move, t)
        goal = self.at(self.end, horizon)
        *shown, axiom = self._named([*true, goal, self._axioms[goal]], name)
        sat = {"goal": shown[-1], "axiom": axiom, "model": shown}
        return Plan(reason, actions, horizon=horizon, sat=sat)

    def _named(self, formulas: list[Formula], name: Callable[[State], object]) -> list[str]:
        """With names in place of the numbers, which alone are sure to differ."""
        states = [name_of(name(state)) for state in self._state_numbers]
        names = {"At": states, "Take": list(map(name_of, self._move_numbers))}

        def named(found: re.Match[str]) -> str:
            return f"{found[1]}[{names[found[1]][int(found[2])]}"

        return [re.sub(r"(At|Take)\[(\d+)", named, str(formula)) for formula in formulas]
