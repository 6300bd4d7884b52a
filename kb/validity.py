"""Questions about formulas alone, put to an empty knowledge base.

>>> valid("A | ~A"), satisfiable("A & ~A"), equivalent("A => B", "~B => ~A")
(True, False, True)
"""

from logicagent.kb.knowledge_base import KnowledgeBase
from logicagent.kb.sentence import Query


def valid(formula: Query) -> bool:
    return KnowledgeBase().entails(formula)


def satisfiable(formula: Query) -> bool:
    return KnowledgeBase(formula).consistent()


def equivalent(first: Query, second: Query) -> bool:
    kb = KnowledgeBase()
    return kb.entails(kb.read(first).iff(kb.read(second)))
