"""Every entailed literal, from one solver that holds all the sentences.

This is the quickest way for a puzzle or a plan. It is slow on a wide count, and where it takes
very many models to show which symbols are open. `conclusions.py` does those better.
"""

from collections.abc import Iterable, Sequence

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.incremental.backbone import WIDE
from logicagent.kb.sat.solver import CountingSolver
from logicagent.kb.sat.tseitin import Encoder, Variables
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol

_MODELS = 200  # that the solver may find
_WIDE_ONE = 100  # literals; "at most one" is easier than other counts, and may be wider


def entailed_values(sentences: Iterable[Sentence]) -> dict[Symbol, bool] | None:
    """The symbols that have one value in all models. None if there is no model, or if this way
    is too slow."""
    encoder, counts = Encoder(Variables()), []
    for sentence in sentences:
        if count := encoder.bounded(sentence.formula):
            _, high, literals = count
            if len(literals) > (WIDE if high > 1 else _WIDE_ONE):
                return None
            counts.append(count)
        else:
            encoder.require(sentence.formula)
    solver = CountingSolver(tuple(counts), encoder.clauses)
    models = limits.Budget(_MODELS, "models")

    def find(assumptions: Sequence[int]) -> list[int] | None:
        if (model := solver.find(assumptions)) is not None:
            models.spend()
        return model

    symbols = {number: symbol for symbol, number in encoder.variables.number.items()}
    try:
        forced = solver.backbone(symbols, find=find)
    except LimitError:
        return None
    return None if forced is None else {symbols[abs(literal)]: literal > 0 for literal in forced}
