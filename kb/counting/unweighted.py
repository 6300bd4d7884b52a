"""The number of models of a knowledge base, with each component counted as suits it.

A few variables go into a truth table, and a narrow component is swept. Any other is searched by
DPLL, or by Ganak if that is installed and the search turns out to be long.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import comb

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.counting import ganak, weighted
from logicagent.kb.counting.constraints import SMALL, Bounded, count_by_table, variables_of
from logicagent.kb.counting.model_counter import ModelCounter, SymbolWeights, bounded
from logicagent.kb.counting.sweep import count_by_sweep
from logicagent.kb.sat.conclusions import Conclusions
from logicagent.kb.syntax.formula import Symbol

_WIDE = 100  # literals in a constraint, beyond which it is not swept
_SPELLED_OUT = 5_000  # clauses for one bound, up to which it is given to Ganak


def count_models(known: Conclusions, symbols: Iterable[Symbol]) -> int:
    """The number of models over `symbols`, which include all that the sentences have."""
    counter = ModelCounter(known, SymbolWeights({}))
    models, free = 1, sum(symbol not in known.values for symbol in symbols)
    for component in counter.components(counter.occurs):
        constraints = list(map(bounded, component))
        variables = variables_of(constraints)
        found = count_by_table(constraints) or _swept(constraints, len(variables))
        models *= found or _searched(constraints, counter.problem(component))
        free -= sum(known.variables.symbol[each] is not None for each in variables)
    return models << (free - len(counter.defined))


def _swept(constraints: Sequence[Bounded], variables: int) -> int | None:
    if variables <= SMALL:
        return None
    if len(constraints) == 1 or any(len(literals) > _WIDE for _, _, literals in constraints):
        return None  # the search counts these with binomials
    # The fewer the variables, the sooner a search would be over, and the less a sweep is worth.
    return count_by_sweep(constraints, min(variables**4 // 30, limits.SWEEP_STATES))


def _searched(constraints: Sequence[Bounded], problem: weighted.Problem) -> int:
    if any(_too_many_clauses(*each) for each in constraints):
        return weighted.count(problem)
    if ganak.installed():
        # Ganak takes up to a second to prepare, in which a search on 50 variables is mostly over.
        size = sum(len(literals) for _, _, literals in constraints)
        steps = 200_000 if len(problem.weights) < 50 else 50 * size
        with suppress(LimitError):
            return weighted.count(problem, steps)
        clauses = [clause for each in constraints for clause in _clauses(*each)]
        if models := ganak.count(clauses, sorted(variables_of(constraints))):
            return models
    try:
        return weighted.count(problem)
    except LimitError as error:
        raise LimitError(f"{error.cause}; {ganak.advice()}") from None


def _clauses(low: int, high: int, literals: frozenset[int]) -> Iterator[Sequence[int]]:
    """Among any n − low + 1 of the n literals one is true, and among any high + 1 one is false."""
    yield from combinations(literals, len(literals) - low + 1)
    yield from combinations([-each for each in literals], high + 1)


def _too_many_clauses(low: int, high: int, literals: frozenset[int]) -> bool:
    return any(comb(len(literals), k) > _SPELLED_OUT for k in (len(literals) - low + 1, high + 1))
