"""Inference by SAT: KB ⊨ α exactly when KB ∧ ¬α is unsatisfiable."""

from collections.abc import Iterable

from logicagent.kb.answer import Model, Verdict
from logicagent.kb.sat.solver import Solver
from logicagent.kb.sat.tseitin import Clause, Variables, encode
from logicagent.kb.syntax.formula import Formula, Symbol, as_literal, opposite


class Compiled:
    """The CNF of some sentences, in one solver."""

    def __init__(self, first: Iterable[Symbol] = ()) -> None:
        self.variables = Variables(first)  # a DIMACS problem is searched as its author numbered it
        self.solver = Solver()
        self.clauses: list[list[Clause]] = []  # of each sentence
        self._switches: dict[Formula, int] = {}

    def tell(self, formula: Formula) -> None:
        clauses = encode(formula, self.variables)
        self.solver.add(clauses)
        self.clauses.append(clauses)  # last, so that Ctrl-C cannot lose a sentence

    def verdict(self, query: Formula) -> Verdict:
        can_be_false = self.possible(opposite(query))  # KB ∧ ¬α
        can_be_true = self.possible(query)  # KB ∧ α
        return Verdict.of(can_be_true, can_be_false)

    def possible(self, formula: Formula) -> bool:
        """Whether KB ∧ formula is satisfiable."""
        return self.solver.satisfiable([self.switch(formula)])

    def switch(self, formula: Formula) -> int:
        """A literal to assume, in order to add `formula` to the KB for one call. The solver cannot
        forget clauses, so each clause C is added as on ⇒ C, which says nothing without `on`."""
        if literal := as_literal(formula):
            return self.variables.of(literal[0]) * (1 if literal[1] else -1)
        if formula not in self._switches:
            on = self.variables.new()
            self.solver.add([*clause, -on] for clause in encode(formula, self.variables))
            self._switches[formula] = on
        return self._switches[formula]

    def model(self, assumed: Iterable[Formula], symbols: Iterable[Symbol]) -> Model | None:
        """The symbols' values in a model of the sentences and the assumptions, if there is one."""
        satisfiable = self.solver.satisfiable(list(map(self.switch, assumed)))
        return self.values(symbols) if satisfiable else None

    def values(self, symbols: Iterable[Symbol]) -> Model:
        """In the model that the solver has just found. One that it has never met is false."""
        model, numbers = self.solver.model(), ((s, self.variables.of(s)) for s in symbols)
        return Model({symbol: n <= len(model) and model[n - 1] > 0 for symbol, n in numbers})
