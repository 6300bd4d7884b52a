"""Incremental inference: every literal that a growing list of sentences entails.

Units are propagated as sentences arrive. The SAT solver then looks only into the connected
components that changed, so the cost of a sentence does not grow with the knowledge base.
"""

from collections.abc import Mapping, Sequence

from logicagent.kb.answer import Verdict
from logicagent.kb.incremental.component import Component
from logicagent.kb.incremental.propagation import Bound, Propagator
from logicagent.kb.sat.tseitin import Encoder, Variables
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import And, Formula, Not, Or, Symbol, as_literal

_VERDICTS = {True: Verdict.ENTAILED, False: Verdict.REFUTED, None: Verdict.UNKNOWN}


class Conclusions:
    def __init__(self, propagator: Propagator | None = None) -> None:
        self.values: dict[Symbol, bool] = {}  # of the symbols that are settled, in the order found
        self.variables = Variables()
        self.propagator = propagator or Propagator()
        self.told = 0  # how many sentences it has taken in
        self._published = 0  # how much of the trail is in `values`
        self._newly_settled: list[Symbol] = []

    def catch_up(self, sentences: Sequence[Sentence]) -> None:
        """Take in the sentences that are new at the end of the list. Raises Conflict."""
        for sentence in sentences[self.told :]:
            self.add(sentence)
        self.told = len(sentences)
        self._search()
        self._publish()

    def take_newly_settled(self) -> list[Symbol]:
        """The symbols that were settled since the last call."""
        settled, self._newly_settled = self._newly_settled, []
        return settled

    def verdict(self, query: Formula) -> Verdict | None:
        """The verdict on a literal, or on a conjunction or a clause of them. Else None."""
        if type(query) is Symbol:
            return _VERDICTS[self.values.get(query)]
        conjunction = type(query) is not Or  # a clause is false when the opposite literals all hold
        unsettled: dict[Symbol, bool] = {}
        for part in query.args if type(query) in (And, Or) else (query,):
            positive = type(part) is not Not
            symbol, wanted = part if positive else part.args[0], positive == conjunction
            if type(symbol) is not Symbol:
                return None
            value = self.values.get(symbol)
            if (unsettled.setdefault(symbol, wanted) if value is None else value) != wanted:
                return _VERDICTS[not conjunction]
        if not unsettled:
            return _VERDICTS[conjunction]
        possible = len(unsettled) == 1 or self._possible(unsettled)
        return _VERDICTS[None if possible else not conjunction]

    def _possible(self, values: Mapping[Symbol, bool]) -> bool:
        """Each of these open symbols can take either value. Can they take these together?"""
        occurs, number = self.propagator.occurs, self.variables.number
        held = [
            number[s] if on else -number[s] for s, on in values.items() if number.get(s) in occurs
        ]
        bound = [
            literal
            for literal in held
            if not occurs[abs(literal)][0].can_spare(-literal, len(held))
        ]
        if len(bound) < 2:
            return True
        seeds = [constraint for literal in bound for constraint in self.propagator.link(literal)]
        return Component(seeds, self.propagator).allows(bound)

    def add(self, sentence: Sentence) -> None:
        """Give the propagator a sentence: a count of literals whole, and any other as clauses."""
        if fact := as_literal(sentence.formula):
            number = self.variables.of(fact[0])
            unit = [number if fact[1] else -number]
            self.propagator.assign(unit, Bound(sentence, unit, 1))
            return
        encoder = Encoder(self.variables)
        if count := encoder.bounded(sentence.formula):
            low, high, literals = count
            self.propagator.add(sentence, literals, low, high)
        else:
            encoder.require(sentence.formula)
            self.propagator.add_clauses(sentence, encoder.clauses)

    def _search(self) -> None:
        changed = self.propagator.changed
        while changed:
            seed, _ = changed.popitem()
            if seed.linked:
                component = Component([seed], self.propagator)
                self.propagator.assign(component.forced(), component)
                for constraint in component.constraints:
                    changed.pop(constraint, None)  # it has no more to give

    def _publish(self) -> None:
        trail, symbols = self.propagator.trail, self.variables.symbol
        for literal in trail[self._published :]:
            if (symbol := symbols[abs(literal)]) is not None:
                self.values[symbol] = literal > 0
                self._newly_settled.append(symbol)
        self._published = len(trail)
