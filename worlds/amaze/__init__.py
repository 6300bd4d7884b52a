"""AMaze, after K. Godin-Dubois (doi 10.21105/joss.07208): mazes with signs that help or mislead."""

from logicagent.worlds.amaze.generation import generate
from logicagent.worlds.amaze.names import Name
from logicagent.worlds.amaze.simulation import simulate
from logicagent.worlds.amaze.structure import measure
from logicagent.worlds.amaze.world import AMazeWorld

__all__ = ["AMazeWorld", "Name", "generate", "measure", "simulate"]
