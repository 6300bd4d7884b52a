"""Every entailed literal, from one solver that holds all the sentences.

This is the quickest way for a puzzle or a plan. It is slow where the solver needs a call for each
of very many symbols, or must count, so its effort is limited: `conclusions.py` does those better.
"""

from collections.abc import Iterable

from logicagent.errors import LimitError
from logicagent.kb.sat.solver import CountingSolver
from logicagent.kb.sat.tseitin import Encoder, Variables
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol

_VISITS = 50  # for each literal of the input: about the time that `Conclusions` takes to read it


def entailed_values(sentences: Iterable[Sentence]) -> dict[Symbol, bool] | None:
    """The symbols that have one value in all models. None if there is no model, or if the solver
    is too slow."""
    encoder, counts = Encoder(Variables()), []
    for sentence in sentences:
        if count := encoder.bounded(sentence.formula):
            counts.append(count)
        else:
            encoder.require(sentence.formula)
    solver = CountingSolver(tuple(counts))
    solver.add(encoder.clauses)
    size = sum(map(len, encoder.clauses)) + sum(len(literals) for _, _, literals in counts)
    symbols = {number: symbol for symbol, number in encoder.variables.number.items()}
    try:
        forced = solver.backbone(symbols, satisfiable=solver.limited(_VISITS * size))
    except LimitError:
        return None
    return None if forced is None else {symbols[abs(each)]: each > 0 for each in forced}
