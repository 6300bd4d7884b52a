"""An agent's goals, solved by value or policy iteration."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any
from warnings import warn
from weakref import WeakKeyDictionary

from logicagent.errors import InputError, InputWarning
from logicagent.planning.goals import (
    Action,
    Goal,
    Heat,
    Plan,
    Square,
    State,
    Successor,
    TabularGoal,
    name_of,
)
from logicagent.planning.satplan import RouteProblem
from logicagent.planning.search import Route
from logicagent.planning.tabular import Solution, solve
from logicagent.planning.tabular.model import MDP


class _SolvedModel:
    """A policy that an agent follows, and the numbers behind it, which only a trace asks for.

    It does not hold the model, so that a cache that is keyed weakly by the model can let it go.
    """

    def __init__(self, found: Solution) -> None:
        self.policy, self.value = found.policy, found.value
        self._squares: Mapping[Square, int] = {}  # those of the heat map and the model
        self._heat = Heat("value", {})
        self._model: dict[str, Any] = {}

    def heat(self, goal: TabularGoal[Any]) -> Heat:
        """The same object at every step, for as long as the goal has the same squares."""
        if isinstance(goal.heat, Heat):
            return goal.heat
        if goal.squares != self._squares:
            self._squares, self._model = dict(goal.squares), {}
            self._heat = Heat(goal.heat, {at: self.value[s] for at, s in goal.squares.items()})
        return self._heat

    def action_values(self, goal: TabularGoal[Any]) -> list[tuple[str, float]]:
        """Q(s, a) where the agent is: for the action that it takes, and then the next best."""
        mdp, q = goal.mdp, {}
        for pair in range(*mdp.first[goal.state : goal.state + 2]):
            ahead = sum(p * self.value[to] for to, p in mdp.transition.row(pair).items())
            q[int(mdp.action[pair])] = float(mdp.reward[pair] + goal.gamma * ahead)
        ranked = sorted(q, key=lambda action: (action != self.policy[goal.state], -q[action]))
        return [(name_of(goal.actions[action]), q[action]) for action in ranked if q[action] > -inf]

    def model(self, goal: TabularGoal[Any]) -> dict[str, Any]:
        """All that any state's backup needs, as JSON values. It is empty without a map."""
        self.heat(goal)  # which forgets a model that names other squares
        if not self._model and goal.on_a_map:
            mdp = goal.mdp
            names = [name_of(mdp.state_name(state)) for state in range(mdp.n_states)]
            if mdp.absorbing[-1] and mdp.state_name(mdp.n_states - 1) in (None, mdp.n_states - 1):
                names[-1] = "end"
            for square, state in goal.squares.items():
                names[state] = name_of(square)
            outcomes = mdp.outcomes_by_name(names, list(map(name_of, goal.actions)))
            value = {name: worth for name, worth in zip(names, self.value.tolist()) if worth > -inf}
            self._model = {"gamma": goal.gamma, "value": value, "outcomes": outcomes}
            self._model["heat"] = self._heat.name
            self._model["notes"] = {name_of(at): note for at, note in goal.notes.items()}
        return self._model


_solved: WeakKeyDictionary[MDP, dict[object, _SolvedModel]] = WeakKeyDictionary()


def best_action(goal: TabularGoal[Action], method: str | None) -> Plan[Action] | None:
    """The optimal policy's next action, or None if the goal is not worth going for."""
    solutions = _solved.setdefault(goal.mdp, {})
    if (goal.gamma, method) not in solutions:
        found = solve(goal.mdp, goal.gamma, method, dead_ends=True)
        if not found.converged:
            raise InputError(f"there is no policy to follow: {found.warning}")
        solutions[goal.gamma, method] = _SolvedModel(found)
    solved = solutions[goal.gamma, method]
    if solved.value[goal.state] <= goal.worthless:
        return None
    plan = Plan(goal.reason, [goal.actions[solved.policy[goal.state]]])
    if goal.squares or isinstance(goal.heat, Heat):
        plan.heat, plan.model = lambda: solved.heat(goal), lambda: solved.model(goal)
    plan.action_values = lambda: solved.action_values(goal)
    return plan


def solve_route(
    goal: Goal[State, Action], route: Route[State, Action], method: str
) -> tuple[list[Action], Callable[[], Heat]]:
    """The way to the route's end, as a shortest-path MDP over the states that are no further."""
    states, number = [goal.start], {goal.start: 0}
    moves: dict[State, list[Successor[Action, State]]] = {}
    for state in states:
        if state != route.end:
            moves[state] = route.moves(state)
            for _, after in moves[state]:
                if number.setdefault(after, len(states)) == len(states):
                    states.append(after)
    # A move costs 1. Its actions cost so little that they can only break ties.
    tie = 1e-3 / (1 + sum(len(actions) for ways in moves.values() for actions, _ in ways))
    transitions = [
        (state, choice, after, 1.0, -1 - tie * len(actions))
        for state, options in moves.items()
        for choice, (actions, after) in enumerate(options or [((), state)])
    ]
    mdp = MDP.from_transitions(transitions, number, range(max(map(len, moves.values()), default=1)))
    found = solve(mdp, 1, method, theta=0, dead_ends=True)
    state, taken = goal.start, list[Action]()
    while state != route.end:
        actions, state = moves[state][found.policy[number[state]]]
        taken += actions

    def heat() -> Heat:
        best: dict[Square, float] = {}
        for state, value in sorted(zip(number, found.value), key=lambda pair: pair[1]):
            best[goal.square(state)] = round(value, 2)
        return Heat("value, at -1 a move", best)

    return taken, heat


def by_satplan(goal: TabularGoal[Action]) -> Plan[Action] | None:
    """In a model with no chance, SATPlan's way to where the optimal policy takes its last action.

    SATPlan counts steps, so it may take only those that pay what the policy's do.
    """
    mdp, next_action = goal.mdp, best_action(goal, None)
    after = mdp.transition.indices.tolist()  # by pair, if each has just one outcome
    if len(after) > len(mdp.state):
        warn("SATPlan needs sure moves, so the agent follows a policy", InputWarning, 1)
        return next_action
    policy, state, taken = _solved[mdp][goal.gamma, None].policy, goal.state, dict[int, int]()
    while state not in taken:
        taken[state] = mdp.pair(state, policy[state])
        state = after[taken[state]]
    path = list(taken)[:-1]  # without the absorbing state
    rewards = {mdp.reward[taken[visited]] for visited in path[:-1]}
    if next_action is None or len(rewards) != 1:
        return next_action

    def moves(state: int) -> list[Successor[Action, int]]:
        pairs = range(*mdp.first[state : state + 2])
        allowed = (pair for pair in pairs if mdp.reward[pair] in rewards)
        return [((goal.actions[mdp.action[pair]],), after[pair]) for pair in allowed]

    squares = {state: square for square, state in goal.squares.items()}
    found = RouteProblem(goal.state, moves, path[-1]).solve(
        goal.reason, lambda s: squares.get(s, s)
    )
    if len(found.actions) < len(path) - 1:  # the policy takes its time on purpose
        return next_action
    found.actions = [*found.actions, goal.actions[policy[path[-1]]]]
    return found
