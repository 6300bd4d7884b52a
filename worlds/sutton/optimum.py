"""The optimum in Sutton's maze for an animat that knows the map, but not where it starts."""

from statistics import fmean
from typing import Any

from logicagent.errors import InputError
from logicagent.planning.tabular import solve
from logicagent.worlds.sutton.maze import ACTIONS, Maze
from logicagent.worlds.sutton.sets import sets_of


def solve_maze(maze: Maze, method: str = "vi") -> dict[str, Any]:
    """JSON values. The means are over the fields from which the goal can be reached."""
    layout, sets = maze.layout, sets_of(maze.layout)
    if not sets.first:
        raise InputError("the goal is walled in, so it cannot be reached from any field")
    solution = solve(sets.mdp, 1, method)
    steps, sizes = -solution.value[sets.first], [len(sets.members[state]) for state in sets.first]
    return {
        "shortest_path": maze.shortest_path(),
        "mean_shortest_path": fmean(filter(None, layout.to_goal.values())),
        "mean_steps": float(steps @ sizes) / sum(sizes),
        "starts": sum(sizes),
        "cut_off": len(layout.starts) - sum(sizes),
        "sets": len(sets.members) - 1,
        "iterations": solution.iterations,
        "converged": bool(solution.converged),
        "first_moves": [
            {
                "percept": list(layout.percept(sets.fields[sets.members[state][0]])),
                "fields": [list(sets.fields[field]) for field in sets.members[state]],
                "action": ACTIONS[solution.policy[state]],
                "steps": float(expected),
            }
            for state, expected in zip(sets.first, steps)
        ],
    }
