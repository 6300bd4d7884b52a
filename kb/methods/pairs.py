from logicagent.kb.methods.resolution import EveryPair

__all__ = ["EveryPair"]
