"""Sutton's maze, as Schmidhuber made it partially observable: four wall sensors, no position."""

from logicagent.worlds.sutton.maze import read_maze
from logicagent.worlds.sutton.world import SuttonWorld

__all__ = ["SuttonWorld", "read_maze"]
