"""The grid of Russell and Norvig's chapter on MDPs, and of Berkeley's CS188."""

from logicagent.worlds.gridworld.model import MAPS, Grid
from logicagent.worlds.gridworld.world import GridWorld

__all__ = ["MAPS", "Grid", "GridWorld"]
