"""From a goal to a plan. numpy is loaded only for tabular planning."""

from logicagent.errors import InputError
from logicagent.planning.goals import Action, Goal, Objective, Plan, State, TabularGoal, as_actions
from logicagent.planning.search import search

PLANNERS = ("search", "vi", "pi", "sat")


def plan(objective: Objective[Action], planner: str = "search") -> Plan[Action] | None:
    """A plan for `objective`, or None if it is out of reach."""
    if planner not in PLANNERS:
        raise InputError(f"the planner is one of {', '.join(PLANNERS)}, not {planner!r}")
    if isinstance(objective, Plan):
        return objective
    if isinstance(objective, Goal):
        return _walk(objective, planner)
    if isinstance(objective, TabularGoal):
        from logicagent.planning.routes import best_action, by_satplan

        if planner == "sat":
            return by_satplan(objective)
        return best_action(objective, None if planner == "search" else planner)
    raise InputError(f"goals() must yield each Plan, Goal or TabularGoal, not {objective!r:.60}")


def _walk(goal: Goal[State, Action], planner: str) -> Plan[Action] | None:
    route = search(goal)
    if route is None:
        return None
    x, y = goal.square(route.end)
    reason = goal.reason if isinstance(goal.reason, str) else goal.reason(route.end)
    found = Plan(reason.replace("{}", f"[{x},{y}]"), route.actions)
    # Search has ranked the targets. The other planners find the way there for themselves.
    if planner == "sat":
        from logicagent.planning.satplan import RouteProblem

        found = RouteProblem(goal.start, route.moves, route.end).solve(found.reason, goal.name)
    elif planner != "search":
        from logicagent.planning.routes import solve_route

        found.actions, found.heat = solve_route(goal, route, planner)
    found.actions = [*found.actions, *as_actions(goal.then(route.end))]
    return found
