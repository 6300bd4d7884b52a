"""The number of models of some sentences.

A few symbols go into a truth table. Otherwise each connected component is counted by the first way
that keeps within its limit: the sweep, the DPLL search, and last Ganak, which is probabilistic.
It is hard to tell which of the first two is quicker, so they take turns, with growing limits.
"""

from collections.abc import Collection, Sequence
from math import prod

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.columns import rows_where
from logicagent.kb.counting import ProbabilisticCount, clause, occurrences, weighted
from logicagent.kb.counting.ganak import count_by_ganak, ganak_suits
from logicagent.kb.counting.model_counter import ModelCounter, SymbolWeights, bounded
from logicagent.kb.counting.sweep import count_by_sweep
from logicagent.kb.sat.conclusions import Conclusions
from logicagent.kb.sat.propagation import Conflict, Constraint
from logicagent.kb.sat.solver import Solver
from logicagent.kb.sat.tseitin import Clauses, Variables, encode
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol

_TABULATED = 16  # symbols; with more, a truth table is slower than the sweep
_SHARES = 1 / 25, 1 / 5, 1  # of the limits, in each turn


def count(sentences: Sequence[Sentence], shown: Collection[Symbol]) -> int:
    """The number of assignments to the `shown` symbols that extend to a model of the sentences.
    It is a `ProbabilisticCount` if Ganak had a part in it."""
    used = dict.fromkeys(symbol for sentence in sentences for symbol in sentence.formula.symbols())
    factors = [2 ** sum(symbol not in used for symbol in shown)]
    hidden = used.keys() - shown
    if hidden and (projected := _projected(sentences, hidden)) is not None:
        factors.append(projected)
    elif len(used) <= _TABULATED:
        formulas = [sentence.formula for sentence in sentences]
        factors.append(rows_where(formulas, list(used)).bit_count())
    else:
        factors += _by_components(sentences, used)
    exact = not any(isinstance(factor, ProbabilisticCount) for factor in factors)
    return prod(factors) if exact else ProbabilisticCount(prod(factors))


def _by_components(sentences: Sequence[Sentence], symbols: Collection[Symbol]) -> list[int]:
    """The count of each component of what is not settled, and that of the symbols left free."""
    known = Conclusions()
    try:
        known.catch_up(sentences)
    except Conflict:
        return [0]
    counter = ModelCounter(known, SymbolWeights({}))
    counts, free = [], len(symbols) - len(known.values)
    for component in counter.components(counter.occurs):
        counts.append(_count_component(counter, component))
        variables = occurrences(list(map(bounded, component)))
        free -= sum(known.variables.symbol[variable] is not None for variable in variables)
    return [*counts, 2 ** (free - len(counter.defined))]


def _count_component(counter: ModelCounter, component: list[Constraint]) -> int:
    constraints = list(map(bounded, component))
    refusal = ""
    for share in _SHARES:
        if (swept := count_by_sweep(constraints, int(share * limits.SWEEP_STATES))) is not None:
            return swept
        if share == 1 and ganak_suits(constraints):
            break
        try:
            return weighted.count(counter.problem(component), share)
        except LimitError as error:
            refusal = error.cause
    return count_by_ganak(constraints, sorted(occurrences(constraints)), refusal)


def _projected(sentences: Sequence[Sentence], hidden: Collection[Symbol]) -> int | None:
    """The count over the symbols that are not `hidden`, by listing. None if they determine the
    hidden ones, for then it is the count over all."""
    variables = Variables()
    clauses = [c for sentence in sentences for c in encode(sentence.formula, variables)]
    shown = [number for symbol, number in variables.number.items() if symbol not in hidden]
    if _determine(shown, sorted(map(variables.of, hidden)), clauses, len(variables.symbol)):
        return None
    listed = limits.Budget(limits.PROJECTED_MODELS, "models of a projection would be listed")
    try:
        for _ in Solver(clauses).models(shown):
            listed.spend()
    except LimitError as error:
        return count_by_ganak(map(clause, clauses), shown, error.cause)
    return listed.spent


def _determine(shown: list[int], hidden: list[int], clauses: Clauses, size: int) -> bool:
    """Padoa's test: no two models agree on the shown variables and differ on a hidden one. The
    second model has v + size for each v that is not shown, and v + 2 size says that they differ."""
    copy = {v: v + size for v in range(1, size)} | {v: v for v in shown}
    solver = Solver(clauses)
    solver.add([copy[v] if v > 0 else -copy[-v] for v in literals] for literals in clauses)
    solver.add([-v - 2 * size, sign * v, sign * copy[v]] for v in hidden for sign in (1, -1))
    solver.add([[v + 2 * size for v in hidden]])
    return not solver.satisfiable()
