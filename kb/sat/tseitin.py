"""Tseitin's encoding: CNF that stays linear in the size of the formula.

As in DIMACS, a variable is a positive integer, and its negation is the negative. Each extra
variable is *equivalent* to a part of the formula, so the clauses have exactly as many models
as the formula has.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from logicagent import limits
from logicagent.kb.syntax.formula import (
    And,
    AtMost,
    Count,
    Exactly,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Symbol,
    Xor,
    as_literal,
)

Clause = list[int]
Clauses = Sequence[Sequence[int]]
Bounded = tuple[int, int, tuple[int, ...]]  # between `low` and `high` of these literals are true
Constraints = tuple[Bounded, ...]  # on variables numbered from 1

_PAIRWISE = 13  # operands, up to which a clause for each pair makes no more clauses than a counter


class Variables:
    """The numbering of symbols, and of the extra variables that stand for no symbol."""

    def __init__(self, first: Iterable[Symbol] = ()) -> None:
        self.number: dict[Symbol, int] = {}
        self.symbol: list[Symbol | None] = [None]  # by number; there is no variable 0
        for symbol in first:
            self.of(symbol)

    def of(self, symbol: Symbol) -> int:
        if symbol not in self.number:
            self.symbol.append(symbol)
            self.number[symbol] = len(self.symbol) - 1
        return self.number[symbol]

    def new(self) -> int:
        self.symbol.append(None)
        return len(self.symbol) - 1


def encode(formula: Formula, variables: Variables) -> list[Clause]:
    """Clauses that say that `formula` is true."""
    encoder = Encoder(variables)
    encoder.require(formula)
    return encoder.clauses


def size_of(problem: Constraints) -> int:
    return max(max(map(abs, literals), default=0) for _, _, literals in problem)


def encode_bounds(problem: Constraints, size: int) -> tuple[list[list[Clause]], Variables]:
    """The clauses of each lower and upper bound in turn, on `size` variables and extra ones."""
    variables, groups = Variables(), []
    for _ in range(size):
        variables.new()
    for low, high, literals in problem:
        for k, inputs in (
            (low, literals),
            (len(literals) - high, [-literal for literal in literals]),
        ):
            encoder = Encoder(variables)
            if k > 0:
                encoder.clauses.append(list(inputs) if k == 1 else [encoder.at_least(k, inputs)])
            groups.append(encoder.clauses)
    return groups, variables


class Encoder:
    """Collects `clauses`, with one extra variable for each compound part."""

    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.clauses: list[Clause] = []
        self._gates: dict[int, tuple[int, Formula]] = {}  # by id; the formula keeps its id taken

    def require(self, formula: Formula) -> None:
        """Assert `formula`. The shapes that rules usually have need no extra variable."""
        kind, args = type(formula), formula.args
        if kind is Or:
            self.clauses.append(self.literals(args))
        elif kind is And:
            for arg in args:
                self.require(arg)
        elif kind is Implies:
            premises = self.literals(args[0].args if type(args[0]) is And else args[:1])
            options = self.literals(args[1].args if type(args[1]) is Or else args[1:])
            self.clauses.append([-premise for premise in premises] + options)
        elif kind is Iff:
            left = self.literal(args[0])
            self.any(self.literals(args[1].args if type(args[1]) is Or else args[1:]), left)
        elif isinstance(formula, (AtMost, Exactly)) and formula.k == 1 and len(args) <= _PAIRWISE:
            inputs = self.literals(args)
            if kind is Exactly:
                self.clauses.append(inputs)
            self.clauses += [[-a, -b] for a, b in combinations(inputs, 2)]
        else:
            self.clauses.append([self.literal(formula)])

    def bounded(self, formula: Formula) -> Bounded | None:
        """A count of literals whose symbols all differ, for those who can take it whole."""
        if isinstance(formula, Count) and all(map(as_literal, formula.args)):
            literals = self.literals(formula.args)
            if len(set(map(abs, literals))) == len(literals):
                return *formula.bounds, tuple(literals)
        return None

    def literals(self, formulas: Sequence[Formula]) -> list[int]:
        number = self.variables.of  # most are symbols
        return [number(arg) if type(arg) is Symbol else self.literal(arg) for arg in formulas]

    def literal(self, formula: Formula) -> int:
        """A literal that is true exactly when `formula` is."""
        if type(formula) is Symbol:
            return self.variables.of(formula)
        if type(formula) is Not:
            return -self.literal(formula.args[0])
        if id(formula) not in self._gates:
            self._gates[id(formula)] = self._gate(formula, self.literals(formula.args)), formula
        return self._gates[id(formula)][0]

    def _gate(self, formula: Formula, inputs: list[int]) -> int:
        match formula:
            case Or():
                return self.any(inputs)
            case And():
                return self.all(inputs)
            case Implies():
                return self.any([-inputs[0], inputs[1]])
            case Iff():
                return -self.odd(inputs)
            case Xor():
                return self.odd(inputs)
            case Count(bounds=(low, high)):
                return self.all([self.at_least(low, inputs), -self.at_least(high + 1, inputs)])
        raise TypeError(f"cannot encode a {type(formula).__name__}")

    def any(self, inputs: Sequence[int], output: int = 0) -> int:
        """output ⇔ a ∨ b ∨ ..., where the output is a new variable unless it is given."""
        output = output or self.variables.new()
        self.clauses.append([-output, *inputs])
        self.clauses += [[output, -operand] for operand in inputs]
        return output

    def all(self, inputs: Sequence[int]) -> int:
        output = self.variables.new()
        self.any([-operand for operand in inputs], -output)  # De Morgan
        return output

    def odd(self, inputs: Sequence[int]) -> int:
        a = inputs[0] if inputs else self.any([])
        for b in inputs[1:]:
            out = self.variables.new()
            self.clauses += [[-a, -b, -out], [a, b, -out], [a, -b, out], [-a, b, out]]
            a = out
        return a

    def at_least(self, k: int, inputs: Sequence[int]) -> int:
        n = len(inputs)
        if k <= 0 or k > n:
            return self.all([]) if k <= 0 else self.any([])
        if k > n - k + 1:  # counting the false ones is shorter
            return -self.at_least(n - k + 1, [-operand for operand in inputs])
        if k == 1:
            return self.any(inputs)
        return self.counter(inputs, k)[-1]

    def counter(self, inputs: Sequence[int], k: int) -> list[int]:
        """Literals for "at least 1" up to "at least k": a sequential counter. python-sat's own
        leave their extra variables partly free, so they could be neither negated nor counted."""
        n = len(inputs)
        limits.require(n * k, limits.COUNTER_CELLS, f"steps to count {k:,} of {n:,} operands")
        reached: list[int] = []
        for operand in inputs:
            raised = [operand] + [self.all([operand, before]) for before in reached[: k - 1]]
            reached = [self.any(pair) for pair in zip(reached, raised)] + raised[len(reached) :]
        return reached
