"""The two kinds of inference. An engine follows a growing list of sentences, and has three jobs:
the `verdict` on a query, whether they are `consistent`, and the `changes` in what is settled.

Nothing is compiled until it is needed, so telling is cheap.
"""

from typing import Any

from logicagent.kb.answer import Verdict
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.incremental.propagation import Conflict
from logicagent.kb.sat.frugal import Frugal
from logicagent.kb.syntax.formula import Formula, Symbol
from logicagent.kb.vocabulary import Vocabulary


class SatEngine:
    """Every verdict is the solver's, on the whole CNF."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.sentences = vocabulary, vocabulary.sentences
        self._cnf: Frugal | None = None
        self._conclusions = Conclusions()

    def verdict(self, query: Formula) -> Verdict:
        return self.cnf().verdict(query)

    def consistent(self) -> bool:
        return self.cnf().consistent()

    def changes(self) -> list[Symbol]:
        return self.cnf().newly_settled()

    def cnf(self) -> Frugal:
        cnf = self._cnf = self._cnf or Frugal(self.vocabulary.numbered)
        for sentence in self.sentences[len(cnf.clauses) :]:
            cnf.tell(sentence.formula)
        return cnf

    def conclusions(self) -> Conclusions | None:
        """Every entailed literal with its reason, or None if the sentences have no model."""
        try:
            if self._conclusions.told < len(self.sentences):
                self._conclusions.catch_up(self.sentences)
        except BaseException as error:  # a conflict, a limit or Ctrl-C leaves the work half done
            self._conclusions = Conclusions()
            if isinstance(error, Conflict):
                return None
            raise
        return self._conclusions

    def __reduce__(self) -> tuple[Any, ...]:
        """A solver cannot be copied, so a copy starts afresh."""
        return type(self), (self.vocabulary,)


class IncrementalEngine(SatEngine):
    """Keeps every entailed literal up to date. Only other formulas go to the whole CNF."""

    def verdict(self, query: Formula) -> Verdict:
        if (known := self.conclusions()) is None:
            return Verdict.INCONSISTENT
        verdict = known.verdict(query)
        return super().verdict(query) if verdict is None else verdict

    def consistent(self) -> bool:
        return self.conclusions() is not None

    def changes(self) -> list[Symbol]:
        known = self.conclusions()
        return known.take_newly_settled() if known else []


ENGINES = {"sat": SatEngine, "incremental": IncrementalEngine}
