"""Weighted model counting on what is left of a knowledge base once its conclusions are drawn.

A question costs only the connected component that it is about. Two things keep that small.
Settled symbols are gone from the constraints. And a definition such as B ⇔ P₁ ∨ P₂ is *barren*,
like a leaf of a Bayesian network, while nothing else speaks of B: it extends each model in just
one way, so it connects nothing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from logicagent.kb.counting import BoundedSet, clause, weighted
from logicagent.kb.counting.weighted import Cardinality, Number, Pool, WeightedProblem, Weights
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.incremental.connected import connected
from logicagent.kb.incremental.propagation import Constraint
from logicagent.kb.sat.solver import Renumbering
from logicagent.kb.sat.tseitin import Encoder, Variables
from logicagent.kb.syntax.formula import Formula, Iff, Symbol

_CHAIN = 20  # definitions that rest on one another; a longer chain is counted like any other


class Marginal(NamedTuple):
    """The weight of the models where something is true, and of all models."""

    true: Number
    total: Number
    part: object = None  # what is in different parts is independent


class SymbolWeights:
    """The weights of symbols. An entry for P also serves P[1,2], unless that has its own."""

    def __init__(self, table: Mapping[Symbol, Weights], one: Number = 1) -> None:
        self.table, self.even = table, (one, one)
        self.kind = getattr(one, "ring", type(one))

    def __call__(self, symbol: Symbol | None) -> Weights:
        if symbol is None:
            return self.even
        return self.table.get(symbol) or self.table.get(symbol.stem, self.even)


class ModelCounter:
    """One question to a consistent knowledge base, in which the `asked` symbols matter."""

    def __init__(
        self, known: Conclusions, weights_of: SymbolWeights, asked: Iterable[Symbol] = ()
    ) -> None:
        self.values, self.weights_of, self.asked = known.values, weights_of, dict.fromkeys(asked)
        self.variables, self.occurs = known.variables, known.propagator.occurs
        self._seen: set[Constraint] = set()
        self._barren: dict[int, bool] = {}  # by the id of a sentence's formula
        self.defined: set[Symbol] = set()  # by barren sentences

    def possible(self) -> bool:
        """Whether any model has weight. With priors of 0 or 1, none may."""
        settled = all(self.weights_of(symbol)[not value] for symbol, value in self.values.items())
        problems = map(self.problem, self.components(self.occurs))
        return settled and all(weighted.marginals(problem)[0] for problem in problems)

    def marginals(self) -> dict[Symbol, Marginal]:
        """The marginal of each asked symbol."""
        numbers = [self.variables.number.get(symbol, 0) for symbol in self.asked]
        wanted, found = set(numbers), dict[int, Marginal]()
        for component in self.components(numbers):
            found.update(_Part(self, component).marginals(wanted))
        return {
            symbol: found.get(number) or self._alone(symbol)
            for symbol, number in zip(self.asked, numbers)
        }

    def marginal(self, query: Formula) -> Marginal:
        """The marginal of a formula over the asked symbols."""
        encoder = Encoder(Variables())
        goal = encoder.literal(query)
        # The query's variables, under the knowledge base's numbers or else under unused ones.
        own, unused = encoder.variables.symbol, len(self.variables.symbol)
        numbers = [self.variables.number.get(s) or unused + i for i, s in enumerate(own)]  # type: ignore[arg-type]
        units = [
            [i if self.values[symbol] else -i]
            for i, symbol in enumerate(own)
            if symbol is not None and symbol in self.values
        ]
        first = dict(zip(numbers[1:], own[1:]))
        part = _Part(
            self, self._connected(numbers[1:]), first, map(clause, encoder.clauses + units)
        )
        true, total, _ = part.marginals({numbers[abs(goal)]})[numbers[abs(goal)]]
        return Marginal(true if goal > 0 else total - true, total)

    def components(self, variables: Iterable[int]) -> Iterator[list[Constraint]]:
        """Those that have any of the variables, each once."""
        return filter(None, (self._connected([variable]) for variable in variables))

    def problem(self, component: list[Constraint]) -> WeightedProblem:
        return _Part(self, component).problem

    def _alone(self, symbol: Symbol) -> Marginal:
        true, false = self.weights_of(symbol)
        if symbol in self.values:
            return Marginal((true + false) * int(self.values[symbol]), true + false)
        return Marginal(true, true + false, symbol)

    def _connected(self, seeds: Sequence[int]) -> list[Constraint]:
        """The constraints that matter, can be reached from `seeds`, and were not given before."""
        first = (constraint for variable in seeds for constraint in self.occurs.get(variable, ()))
        return connected(first, self._links, self.occurs, self._seen)

    def _links(self, constraint: Constraint) -> Iterable[int] | None:
        return constraint.linked if self._matters(constraint) else None

    def _matters(self, constraint: Constraint, depth: int = 0) -> bool:
        """Whether it can still be false, and is not part of a barren definition."""
        if constraint.always_holds():
            return False
        formula = constraint.sentence.formula
        if type(formula) is not Iff or depth > _CHAIN:
            return True
        if id(formula) not in self._barren:
            self._barren[id(formula)] = False  # for now, so that a circle of definitions matters
            self._barren[id(formula)] = any(
                self._defines(formula, name, body, depth)
                for name, body in permutations(formula.args)
            )
        return not self._barren[id(formula)]

    def _defines(self, formula: Formula, name: Formula, body: Formula, depth: int) -> bool:
        """Whether `formula`, which says name ⇔ body, is all that is said about the name."""
        if not isinstance(name, Symbol) or name in self.values or name in self.asked:
            return False
        if self.weights_of(name) is not self.weights_of.even:
            return False
        for other in self.occurs.get(self.variables.number[name], ()):
            if other.sentence.formula is not formula and self._matters(other, depth + 1):
                return False
        if any(symbol is name or symbol in self.defined for symbol in body.symbols()):
            return False
        self.defined.add(name)
        return True


class _Part:
    """Connected constraints as a `problem`, with its variables renumbered from 1. The widest
    cardinality constraints are set aside from the rest.

    A query brings its `clauses`, already renumbered, and what their variables stand for (`first`).
    """

    def __init__(
        self,
        counter: ModelCounter,
        constraints: list[Constraint],
        first: Mapping[int, Symbol | None] = {},
        clauses: Iterable[BoundedSet] = (),
    ) -> None:
        self._counter, self._first = counter, first
        new = self._new = Renumbering()
        new.of(first)
        counts = [c for c in constraints if c.low != 1 or c.high < c.room]
        self._set_aside = sorted(counts, key=lambda c: -c.room)[: weighted.MOST_CARDINALITIES]
        rests = (c.rest() for c in constraints if c not in self._set_aside)
        kept = [(low, high, frozenset(new.of(literals))) for low, high, literals in rests]
        if len(self._set_aside) == 2:  # what both count can be in the pool of neither
            new.of(_among(self._set_aside[0], map(abs, self._set_aside[1].linked)))
        cardinalities = tuple(map(self._cardinality, self._set_aside))
        weights = tuple(map(self._weight, new.variables))
        self.problem = WeightedProblem(
            (*kept, *clauses), weights, cardinalities, counter.weights_of.kind
        )

    def marginals(self, wanted: set[int]) -> dict[int, Marginal]:
        """Of the `wanted` variables that are here. Those in a pool divide its weight evenly."""
        total, true, pooled = weighted.marginals(self.problem)
        by_variable = zip(self._new.variables, true)
        found = {v: Marginal(weight, total, self) for v, weight in by_variable if v in wanted}
        weights = iter(pooled)
        for constraint, cardinality in zip(self._set_aside, self.problem.cardinalities):
            pools = {pool.weights: (next(weights), total * pool.size) for pool in cardinality.pools}
            for literal in _among(constraint, wanted):
                if literal not in self._new:
                    hits, every = pools[self._weight(literal)]
                    weight = hits if literal > 0 else every - hits
                    found[abs(literal)] = Marginal(weight, every, self)
        return found

    def _weight(self, literal: int) -> Weights:
        symbols = self._first if abs(literal) in self._first else self._counter.variables.symbol
        true, false = self._counter.weights_of(symbols[abs(literal)])
        return (true, false) if literal > 0 else (false, true)

    def _cardinality(self, constraint: Constraint) -> Cardinality:
        """The constraint, with each literal that has no new number put in a pool."""
        shared = _among(constraint, self._new.variables)
        low, high, literals = constraint.rest()
        sizes = Counter(map(self._weight, literals))
        sizes.subtract(map(self._weight, shared))
        pools = tuple(Pool(size, weights) for weights, size in sizes.items() if size)
        return Cardinality(low, high, self._new.of(shared), pools)


def _among(constraint: Constraint, variables: Iterable[int]) -> list[int]:
    """The open literals of a constraint that are on these variables."""
    signed = (literal for variable in variables for literal in (variable, -variable))
    return [literal for literal in signed if literal in constraint]
