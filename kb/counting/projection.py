"""Count the models of some symbols only, as a DIMACS file's projection asks."""

from logicagent.kb.counting.unweighted import count
from logicagent.kb.knowledge_base import KnowledgeBase


def count_projected(kb: KnowledgeBase) -> int:
    return count(kb.sentences, kb.shown)
