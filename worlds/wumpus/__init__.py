"""The cave of Russell and Norvig, *Artificial Intelligence: A Modern Approach*, chapter 7."""

from logicagent.worlds.wumpus.cave import Cave
from logicagent.worlds.wumpus.extras import WumpusRules
from logicagent.worlds.wumpus.variant import Variant
from logicagent.worlds.wumpus.world import WumpusWorld

__all__ = ["Cave", "Variant", "WumpusRules", "WumpusWorld"]
