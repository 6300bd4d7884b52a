"""Count the models of some symbols only, as a DIMACS file's projection asks."""

from itertools import islice

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.counting import ganak
from logicagent.kb.knowledge_base import KnowledgeBase
from logicagent.kb.sat.tseitin import Variables, encode
from logicagent.kb.syntax.formula import Symbol, all_of


def count_projected(kb: KnowledgeBase) -> int:
    """The number of assignments to `kb.shown` that extend to a model."""
    used = KnowledgeBase(kb.sentences)  # without the variables that are only declared
    used.hidden = kb.hidden.intersection(used.symbols)
    free = len(kb.shown) - len(used.shown)
    if _determined(used):
        used.hidden = frozenset()
        return used.count() << free
    found = sum(1 for _ in islice(used.models(), limits.PROJECTED_MODELS + 1))
    if found <= limits.PROJECTED_MODELS:
        return found << free
    variables = Variables()
    clauses = [clause for each in used for clause in encode(each.formula, variables)]
    if models := ganak.count(clauses, map(variables.of, used.shown)):
        return models << free
    limit = limits.PROJECTED_MODELS
    raise LimitError(
        f"more than {limit:,} models of a projection would be listed; {ganak.advice()}"
    )


def _determined(kb: KnowledgeBase) -> bool:
    """Whether two models that agree on what is shown agree on what is hidden (Padoa's test)."""
    copy = {each: Symbol(f"another\n{each.name}") for each in kb.symbols if each in kb.hidden}
    twice = KnowledgeBase(kb.sentences, [each.formula.substitute(copy) for each in kb])
    return twice.entails(all_of(each.iff(other) for each, other in copy.items()))
