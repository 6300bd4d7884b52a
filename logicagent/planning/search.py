"""Breadth-first search that goes no further than the nearest targets.

It finds those first, counting moves between *nodes*: squares if the goal says which are beside
which, and else whole states. Only along the shortest ways does it then count the actions.
"""

from __future__ import annotations  # so that an inner function's annotations cost no time

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Any, Generic

from logicagent.planning.goals import Action, Goal, State, Successor, as_actions

Layer = dict[Hashable, list[Any]]  # equally far nodes, each with those one move on


@dataclass(slots=True)
class Route(Generic[State, Action]):
    end: State
    actions: list[Action]
    moves: Callable[[State], list[Successor[Action, State]]]  # those that go no further afield


def search(goal: Goal[State, Action]) -> Route[State, Action] | None:
    """The route to the best target, or None if there is no way to any."""

    def within_reach(state: State) -> list[Successor[Action, State]]:
        return [(as_actions(move), to) for move, to in goal.moves(state) if node(to) in reached]

    node, onward, is_target, key = _graph(goal)
    layers: list[Layer] = []
    frontier = [node(goal.start)]
    reached = set(frontier)
    while frontier:
        if targets := list(filter(is_target, frontier)):
            ways = _shortest_ways(layers, _least(targets, key))
            return Route(*_fewest_actions(goal, ways, node), within_reach)
        layers.append({each: onward(each) for each in frontier})
        frontier = [*set().union(*layers[-1].values()) - reached]
        reached.update(frontier)
    return None


def _graph(goal: Goal[State, Action]) -> tuple[Callable[[Any], Any], ...]:
    """A state's node; and for a node, those one move on, whether it is a target, and its key."""
    if goal.beside:
        return goal.square, goal.beside, goal.is_target, goal.key
    return (
        lambda state: state,
        lambda state: [after for _, after in goal.moves(state)],
        lambda state: goal.is_target(goal.square(state)),
        lambda state: goal.key(goal.square(state)),
    )


def _least(targets: list[Any], key: Callable[[Any], Any]) -> list[Any]:
    """All that have the lowest key."""
    if len(targets) == 1:
        return targets  # a key may be costly, so it is worked out only for a tie
    keys = [*map(key, targets)]
    least = min(keys)
    return [target for target, each in zip(targets, keys) if each == least]


def _shortest_ways(layers: list[Layer], targets: Collection[Any]) -> list[set[Any]]:
    """For each move in turn, the nodes that it may enter on a shortest way to a target."""
    ways = [set(targets)]
    for layer in reversed(layers[1:]):  # the first holds just the start
        ways.append({node for node, onward in layer.items() if not ways[-1].isdisjoint(onward)})
    return ways[::-1] if layers else []


def _fewest_actions(
    goal: Goal[State, Action], ways: list[set[Any]], node: Callable[[State], Hashable]
) -> tuple[State, list[Action]]:
    """Along those ways, the state that is reached with the fewest actions, and the actions."""
    # For each state, its cost in actions, and its path as a chain of (last move, path before).
    paths: dict[State, tuple[int, Any]] = {goal.start: (0, None)}
    for nodes in ways:
        previous, paths = paths, {}
        for state, (cost, path) in previous.items():
            for move, after in goal.moves(state):
                if node(after) in nodes:
                    actions = as_actions(move)
                    total = cost + len(actions)
                    if after not in paths or total < paths[after][0]:
                        paths[after] = total, (actions, path)
    end = _least([*paths], lambda state: paths[state][0] + len(as_actions(goal.then(state))))[0]
    backwards: list[Action] = []
    path = paths[end][1]
    while path:
        actions, path = path
        backwards += reversed(actions)
    return end, backwards[::-1]
