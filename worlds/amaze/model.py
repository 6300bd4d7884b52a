"""A maze in plain sight, as a Markov decision process."""

from collections.abc import Iterator

from logicagent.planning.tabular.model import MDP
from logicagent.worlds.amaze.maze import SIDES, Cell, Maze
from logicagent.worlds.amaze.simulation import COLLISION_COST, goal_reward
from logicagent.worlds.grid import ahead


def as_mdp(maze: Maze) -> MDP:
    """States are the cells connected to the start, row by row from the south; actions, sides.

    A state need not hold the origin: the best way on from any cell has no backstep.
    """
    cells = maze.solution if maze.name.unicursive else maze.walls
    states = sorted(cells, key=lambda cell: cell[::-1])
    return MDP.from_transitions(_transitions(maze, states), states, SIDES)


def _transitions(maze: Maze, cells: list[Cell]) -> Iterator[tuple[Cell, str, Cell, float, float]]:
    goal, prize = maze.goal, goal_reward(maze)
    for cell in cells:
        if cell == goal:
            continue
        for side, letter in enumerate(SIDES):
            if maze.walls[cell] >> side & 1:
                yield cell, letter, cell, 1, -1 - COLLISION_COST
            else:
                target = ahead(cell, side)
                yield cell, letter, target, 1, prize - 1 if target == goal else -1
