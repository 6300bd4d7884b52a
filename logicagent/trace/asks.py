"""The pipeline in a trace: the clauses that were told, and the questions put to the solver."""

from collections.abc import Mapping, Sequence
from typing import Any

from logicagent.kb import Formula, KnowledgeBase, Sentence, Symbol, Verdict, any_of, literal
from logicagent.kb.engine import SatEngine
from logicagent.kb.syntax.formula import opposite
from logicagent.trace.events import key
from logicagent.worlds.knowledge import Question, Subject


class Asks(SatEngine):
    """Takes the place of a knowledge base's engine. It makes both of the textbook's calls for
    each new question, and keeps what they give."""

    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb.vocabulary)
        kb.engine = self
        self._verdicts: dict[Formula, Verdict] = {}
        self._asked_at: dict[Formula, int] = {}  # how many sentences there were
        self._calls: list[tuple[Formula, list[str] | None, list[str] | None]] = []  # of this step
        self._told = 0

    def verdict(self, query: Formula) -> Verdict:
        earlier = self._verdicts.get(query, Verdict.UNKNOWN)
        proved = earlier is not Verdict.UNKNOWN and self.consistent()
        if not proved and self._asked_at.get(query) != len(self.sentences):
            counter_model, model = self._true_in_model(opposite(query)), self._true_in_model(query)
            self._calls.append((query, counter_model, model))
            self._verdicts[query] = Verdict.of(model is not None, counter_model is not None)
            self._asked_at[query] = len(self.sentences)
        return self._verdicts[query]

    def fields(
        self, told: Sequence[Sentence], labels: Mapping[Subject, Sequence[Question]]
    ) -> dict[str, Any]:
        """A step's `clauses` and `asks`."""
        first, self._told = self._told, self._told + len(told)
        clauses = [list(map(self._text, group)) for group in self.cnf().clauses[first : self._told]]
        gives = {q.formula: [key(at), q.label] for at, asked in labels.items() for q in asked}
        asks = [_ask(*call) | {"label": gives.get(call[0])} for call in self._calls]
        self._calls.clear()
        return {"clauses": clauses, "asks": asks}

    def _true_in_model(self, formula: Formula) -> list[str] | None:
        cnf = self.cnf()
        if (model := cnf.solver.solve([cnf.switch(formula)])) is None:
            return None
        true = (cnf.variables.symbol[number] for number in model if number > 0)
        return [str(symbol) for symbol in true if symbol is not None]

    def _text(self, clause: Sequence[int]) -> str:
        """_7 is an extra variable of Tseitin's encoding."""
        symbols = [self.cnf().variables.symbol[abs(number)] for number in clause]
        named = (Symbol(f"_{abs(n)}") if s is None else s for s, n in zip(symbols, clause))
        return str(any_of(literal(symbol, number > 0) for symbol, number in zip(named, clause)))


def _ask(
    query: Formula, counter_model: list[str] | None, model: list[str] | None
) -> dict[str, Any]:
    subjects = (symbol.index for symbol in query.symbols() if symbol.index is not None)
    return {
        "query": str(query),
        "verdict": str(Verdict.of(model is not None, counter_model is not None)),
        "counter_model": counter_model,
        "model": model,
        "about": list(dict.fromkeys(map(key, subjects))),
    }
