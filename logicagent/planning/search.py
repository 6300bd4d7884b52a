"""Breadth-first search, a whole layer at a time, so that equally near targets can be compared.

Distance is counted in moves. One move may take several actions, such as a turn and a step.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Generic

from logicagent.planning.goals import Action, Goal, Square, State, Successor, as_actions

Frontier = dict[State, int]  # each state, with how many actions lead to it
Parents = dict[State, tuple[State, tuple[Action, ...]]]  # the state before each, and the move


@dataclass(slots=True)
class Route(Generic[State, Action]):
    goal: Goal[State, Action]
    end: State
    actions: list[Action]
    near: Collection[Square]  # the squares that are no more moves away than the end

    def moves(self, state: State) -> list[Successor[Action, State]]:
        """The goal's moves that stay near, for another planner to find its own way among."""
        moves, square = self.goal.moves(state), self.goal.square
        return [(as_actions(move), to) for move, to in moves if square(to) in self.near]


def search(goal: Goal[State, Action]) -> Route[State, Action] | None:
    """The route to the best target, or None if there is no way to any."""
    frontier = {goal.start: 0}
    reached: Parents[State, Action] = {goal.start: (goal.start, ())}
    while frontier:
        if targets := [state for state in frontier if goal.is_target(goal.square(state))]:
            end = targets[0] if len(targets) == 1 else _best(goal, targets, frontier)
            return Route(goal, end, _solution(goal, end, reached), set(map(goal.square, reached)))
        frontier = _expand(goal, frontier, reached)
    return None


def _expand(
    goal: Goal[State, Action], frontier: Frontier[State], reached: Parents[State, Action]
) -> Frontier[State]:
    """Reach the new states that are one move further, each by the fewest actions."""
    children: Frontier[State] = {}
    for state, cost in frontier.items():
        for move, child in goal.moves(state):
            if child not in reached or child in children:
                actions = as_actions(move)
                if child not in children or cost + len(actions) < children[child]:
                    children[child], reached[child] = cost + len(actions), (state, actions)
    return children


def _best(goal: Goal[State, Action], targets: list[State], frontier: Frontier[State]) -> State:
    """Of equally near targets, the one with the lowest key, and then with the fewest actions."""

    def rank(state: State) -> tuple[Any, int]:
        return goal.key(goal.square(state)), frontier[state] + len(as_actions(goal.then(state)))

    return min(targets, key=rank)


def _solution(
    goal: Goal[State, Action], state: State, reached: Parents[State, Action]
) -> list[Action]:
    backwards: list[Action] = []
    while state != goal.start:
        state, actions = reached[state]
        backwards += reversed(actions)
    return backwards[::-1]
