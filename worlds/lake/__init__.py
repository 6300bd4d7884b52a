"""The frozen lake of Queen Mary University of London's assignment, and of Gymnasium."""

from logicagent.worlds.lake.lake import Lake
from logicagent.worlds.lake.world import LakeWorld

__all__ = ["Lake", "LakeWorld"]
