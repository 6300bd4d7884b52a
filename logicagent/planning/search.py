"""Breadth-first search, which goes no further than the nearest targets."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from logicagent.planning.goals import Action, Goal, State, Successor, as_actions

# A node of the search tree: how many actions lead to it, the last move, and its parent.
Node = tuple[int, tuple[Any, ...], "Node | None"]


@dataclass
class Route(Generic[State, Action]):
    goal: Goal[State, Action]
    end: State
    actions: list[Action]
    reached: Collection[State]  # those that are no more moves away than the end

    @cached_property
    def moves(self) -> Callable[[State], list[Successor[Action, State]]]:
        """The goal's moves that stay on the squares reached, for another planner to search."""
        moves, square = self.goal.moves, self.goal.square
        near = set(map(square, self.reached))
        return lambda state: [(as_actions(m), to) for m, to in moves(state) if square(to) in near]


def search(goal: Goal[State, Action]) -> Route[State, Action] | None:
    """The route to the best target, or None if there is no way to any."""
    frontier: dict[State, Node] = {goal.start: (0, (), None)}
    reached, is_target, square = {goal.start}, goal.is_target, goal.square
    while frontier:
        if targets := [state for state in frontier if is_target(square(state))]:
            end = targets[0] if len(targets) == 1 else _best(goal, targets, frontier)
            return Route(goal, end, _solution(frontier[end]), reached)
        frontier = _expand(goal, frontier, reached)
        reached.update(frontier)
    return None


def _expand(
    goal: Goal[State, Action], frontier: dict[State, Node], reached: Collection[State]
) -> dict[State, Node]:
    """The new states that are one move further, each by the fewest actions."""
    children: dict[State, Node] = {}
    for state, node in frontier.items():
        for move, child in goal.moves(state):
            if child not in reached:
                actions = as_actions(move)
                cost = node[0] + len(actions)
                if child not in children or cost < children[child][0]:
                    children[child] = cost, actions, node
    return children


def _best(goal: Goal[State, Action], targets: list[State], frontier: dict[State, Node]) -> State:
    """Of equally near targets, the one with the lowest key, and then with the fewest actions."""
    keys = {square: goal.key(square) for square in dict.fromkeys(map(goal.square, targets))}

    def rank(state: State) -> tuple[Any, int]:
        return keys[goal.square(state)], frontier[state][0] + len(as_actions(goal.then(state)))

    return min(targets, key=rank)


def _solution(node: Node | None) -> list[Any]:
    backwards: list[Any] = []
    while node:
        _, actions, node = node
        backwards += reversed(actions)
    return backwards[::-1]
