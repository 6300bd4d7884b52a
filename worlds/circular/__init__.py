"""The circular maze, after the toy problem of Roy, Gordon and Thrun (JAIR 23, 2005)."""

from logicagent.worlds.circular.maze import Maze
from logicagent.worlds.circular.world import CircularWorld

__all__ = ["CircularWorld", "Maze"]
