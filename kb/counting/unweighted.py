"""The number of models of a knowledge base, with each component counted as suits it.

A few variables go into a truth table, and a narrow component is swept. Any other is searched by
DPLL, or by Ganak if that is installed and the search turns out to be long.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from math import comb, log2

from logicagent import limits
from logicagent.kb.counting import weighted
from logicagent.kb.counting.constraints import WIDE, Bounded, count_by_table, variables_of
from logicagent.kb.counting.ganak import count_with_help
from logicagent.kb.counting.model_counter import ModelCounter, SymbolWeights, bounded
from logicagent.kb.counting.orders import SMALL
from logicagent.kb.counting.sweep import count_by_sweep
from logicagent.kb.sat.conclusions import Conclusions
from logicagent.kb.syntax.formula import Symbol

_TOO_WIDE_TO_SWEEP = 100  # literals in one constraint, which the search counts with binomials
_BRIEF_SEARCH = 40  # steps for each literal, which are enough if a problem falls apart easily
_FEW_MODELS = 29  # log₂ of a number of models below which the search is usually short
_GANAK_START = 300_000  # steps that the search takes while Ganak would still be starting


def count_models(known: Conclusions, symbols: Iterable[Symbol]) -> int:
    """The number of models over `symbols`, which include all that the sentences have."""
    counter = ModelCounter(known, SymbolWeights({}))
    models, free = 1, sum(symbol not in known.values for symbol in symbols)
    for component in counter.components(counter.occurs):
        constraints = list(map(bounded, component))
        variables = variables_of(constraints)
        found = count_by_table(constraints) or _swept(constraints, len(variables))
        if found is None:
            search = partial(weighted.count, counter.problem(component))
            steps = _steps_before_ganak(constraints, len(variables))
            found = count_with_help(search, steps, constraints, sorted(variables))
        models *= found
        free -= sum(known.variables.symbol[each] is not None for each in variables)
    return models << (free - len(counter.defined))


def _swept(constraints: Sequence[Bounded], variables: int) -> int | None:
    """None if a search would be quicker."""
    if variables <= SMALL or len(constraints) <= 2 or _widest(constraints) > _TOO_WIDE_TO_SWEEP:
        return None
    as_long_as_a_search = variables**4 // 30  # states; a rough fit to timings
    return count_by_sweep(constraints, min(as_long_as_a_search, limits.SWEEP_STATES))


def _steps_before_ganak(constraints: Sequence[Bounded], variables: int) -> int | None:
    """None for all that the limit allows: Ganak is slow to start, and slow on wide constraints."""
    if variables <= SMALL or _widest(constraints) > WIDE:
        return None
    steps = _BRIEF_SEARCH * sum(len(literals) for _, _, literals in constraints)
    return steps + _GANAK_START if _expected_bits(constraints, variables) < _FEW_MODELS else steps


def _widest(constraints: Sequence[Bounded]) -> int:
    return max(len(literals) for _, _, literals in constraints)


def _expected_bits(constraints: Sequence[Bounded], variables: int) -> float:
    """log₂ of the number of models, if the constraints were independent."""
    bits = float(variables)
    for low, high, literals in constraints:
        n = len(literals)
        bits += log2(sum(comb(n, k) for k in range(low, high + 1)) / 2**n)
    return bits
