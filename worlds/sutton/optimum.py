"""The optimum for an animat that knows the map, but not where it starts.

It plans in the MDP whose states are the sets of fields where it may be. All fields of a set feel
alike, so a move takes them all along and no two ever merge. They stay equally likely, and the set
says all that a belief would.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.tabular import solve
from logicagent.planning.tabular.model import MDP
from logicagent.planning.tabular.sparse import SparseMatrix
from logicagent.worlds import Square
from logicagent.worlds.sutton.maze import ACTIONS, Layout, SuttonMaze, around

Members = tuple[int, ...]  # fields by their numbers, in rising order
_ADVICE = "try a smaller maze, or one with more obstacles to tell its fields apart"


class Sets:
    """Every set that can come up, of the fields from which the goal can be reached.

    A step pays -1. State 0 is the goal, and `first` holds what the first percept can leave.
    """

    def __init__(self, layout: Layout) -> None:
        limits.require(len(layout.free), limits.BELIEF_SETS, "fields to tell apart")
        self.fields = sorted(layout.to_goal)
        self._number = {field: number for number, field in enumerate(self.fields)}
        goal = self._number[layout.goal]
        percepts = [layout.percept(field)[:4] for field in self.fields]
        kinds = {percept: kind for kind, percept in enumerate(dict.fromkeys(percepts))}
        self._percept = [kinds[percept] for percept in percepts]  # of each field, as a number
        self._percept[goal] = -1  # the payoff tells it from every other
        self.members: list[Members] = [(goal,)]  # of each state
        self._states: dict[Members, int] = {(goal,): 0}
        self._size = 0  # of all the sets together
        self.first = self._split([field for field in range(len(self.fields)) if field != goal])
        self.mdp = self._explore()

    def state(self, fields: Iterable[Square]) -> int | None:
        return self._states.get(tuple(sorted(map(self._number.__getitem__, fields))))

    def _split(self, fields: Collection[int]) -> list[int]:
        """The states into which a percept parts these fields. New ones are numbered."""
        parts: dict[int, list[int]] = {}
        for field in fields:
            parts.setdefault(self._percept[field], []).append(field)
        states = []
        for part in map(tuple, parts.values()):
            states.append(self._states.setdefault(part, len(self.members)))
            if states[-1] == len(self.members):
                self.members.append(part)
                self._size += len(part)
        return states

    def _explore(self) -> MDP:
        neighbours = [[self._number.get(to, -1) for to in around(at)] for at in self.fields]
        leads_to = list(zip(*neighbours))  # [action][field], or -1 for a wall
        # A row of the sparse table for each state and action. The first keeps the goal where it is.
        states, actions, rewards, starts, targets, chances = [0], [0], [0], [0, 1], [0], [1.0]
        for state, members in enumerate(self.members):  # which grows meanwhile
            limits.require(len(self.members), limits.BELIEF_SETS, "or more sets of fields", _ADVICE)
            limits.require(self._size, 20 * limits.BELIEF_SETS, "or more fields in sets", _ADVICE)
            for action, step in enumerate(leads_to):
                if state and step[members[0]] >= 0:
                    parts = self._split([step[field] for field in members])
                    targets += parts
                    chances += [len(self.members[part]) / len(members) for part in parts]
                    states.append(state)
                    actions.append(action)
                    rewards.append(-1)
                    starts.append(len(targets))
        table = SparseMatrix(
            np.array(chances), np.array(targets), np.array(starts), len(self.members)
        )
        return MDP.from_pairs(states, actions, table, rewards)


sets_of = lru_cache(maxsize=2)(Sets)


def solve_maze(maze: SuttonMaze, method: str = "vi") -> dict[str, Any]:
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
