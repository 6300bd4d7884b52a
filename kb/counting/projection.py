"""Count the models of some symbols only, as a DIMACS file's projection asks."""

from functools import partial

from logicagent import limits
from logicagent.kb.counting.constraints import clause
from logicagent.kb.counting.ganak import count_with_help
from logicagent.kb.knowledge_base import KnowledgeBase
from logicagent.kb.sat.tseitin import Variables, encode
from logicagent.kb.syntax.formula import Symbol, all_of
from logicagent.limits import Budget

_SOON_LISTED = 2_000  # models; any more are left to Ganak, if it is installed


def count_projected(kb: KnowledgeBase) -> int:
    """The number of assignments to `kb.shown` that extend to a model."""
    used = KnowledgeBase(kb.sentences)  # without the variables that are only declared
    used.hidden = kb.hidden.intersection(used.symbols)
    free = len(kb.shown) - len(used.shown)
    if _determined(used):
        used.hidden = frozenset()
        return used.count() << free
    variables = Variables()
    clauses = (clause(literals) for each in used for literals in encode(each.formula, variables))
    shown = map(variables.of, used.shown)
    return count_with_help(partial(_listed, used), _SOON_LISTED, clauses, shown) << free


def _listed(kb: KnowledgeBase, most: int | None) -> int:
    budget = Budget(most or limits.PROJECTED_MODELS, "models of a projection would be listed")
    for _ in kb.models():
        budget.spend()
    return budget.spent


def _determined(kb: KnowledgeBase) -> bool:
    """Whether two models that agree on what is shown agree on what is hidden (Padoa's test)."""
    copy = {each: Symbol(f"another\n{each.name}") for each in kb.symbols if each in kb.hidden}
    twice = KnowledgeBase(kb.sentences, [each.formula.substitute(copy) for each in kb])
    return twice.entails(all_of(each.iff(other) for each, other in copy.items()))
