"""Breadth-first search, a whole layer at a time, so that equally near targets can be compared.

Distance is counted in moves. One move may take several actions, such as a turn and a step.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Generic

from logicagent.planning.goals import Action, Goal, Square, State, Successor, as_actions


@dataclass(slots=True)
class Node(Generic[Action]):
    parent: "Node[Action] | None"
    move: tuple[Action, ...]  # the actions that lead here from the parent
    path_cost: int  # how many actions lead here from the start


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
    frontier: dict[State, Node[Action]] = {goal.start: Node(None, (), 0)}
    reached = {goal.start}
    while frontier:
        if targets := [state for state in frontier if goal.is_target(goal.square(state))]:
            end = targets[0] if len(targets) == 1 else _best(goal, targets, frontier)
            return Route(goal, end, _solution(frontier[end]), set(map(goal.square, reached)))
        frontier = _expand(goal, frontier, reached)
        reached.update(frontier)
    return None


def _expand(
    goal: Goal[State, Action], frontier: dict[State, Node[Action]], reached: Collection[State]
) -> dict[State, Node[Action]]:
    """The new states that are one move further, each by the fewest actions."""
    children: dict[State, Node[Action]] = {}
    for state, node in frontier.items():
        for move, child in goal.moves(state):
            if child not in reached:
                actions = as_actions(move)
                cost = node.path_cost + len(actions)
                if child not in children or cost < children[child].path_cost:
                    children[child] = Node(node, actions, cost)
    return children


def _best(
    goal: Goal[State, Action], targets: list[State], frontier: dict[State, Node[Action]]
) -> State:
    """Of equally near targets, the one with the lowest key, and then with the fewest actions."""

    def rank(state: State) -> tuple[Any, int]:
        cost = frontier[state].path_cost + len(as_actions(goal.then(state)))
        return goal.key(goal.square(state)), cost

    return min(targets, key=rank)


def _solution(node: Node[Action]) -> list[Action]:
    backwards: list[Action] = []
    while node.parent:
        backwards += reversed(node.move)
        node = node.parent
    return backwards[::-1]
