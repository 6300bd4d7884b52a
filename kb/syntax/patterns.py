"""Patterns: formulas with variables in them, which stand for a plain formula under each binding.

The work of an expansion is the candidates that its binders try, and for each one the symbols of
the body. `estimate` foretells it, so that too much is refused at once, and a budget counts it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb.syntax.formula import FALSE, TRUE, AtLeast, Count, Formula, Symbol, all_of
from logicagent.kb.syntax.indices import Expression, Loop, Values
from logicagent.limits import Budget
from logicagent.source import Line

Join = Callable[[list[Formula]], Formula]


class Pattern(Formula):
    """A formula in which any operand may be an `Indexed`, a `Quantified` or a `Counted`."""

    # Unlike a formula, it is an ordinary object: it has attributes, and equals only itself.
    __setattr__, __reduce__ = object.__setattr__, object.__reduce__  # type: ignore[assignment]
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, *args: Formula) -> None:
        super().__init__(*args)
        self.leaves = [leaf for arg in args for leaf in _leaves(arg)]
        self.inner = [leaf for leaf in self.leaves if isinstance(leaf, Pattern)]
        # The names that it uses and does not bind, and those of them that its work depends on.
        self.names: set[str] = {name for part in self.inner for name in part.names}
        self.sized_by: set[str] = {name for part in self.inner for name in part.sized_by}
        widths = (leaf.width if isinstance(leaf, Pattern) else 1 for leaf in self.leaves)
        self.width: int = max(1, sum(widths))  # its symbols, where a quantified part counts as one

    def expand(self, values: Values, budget: Budget) -> Formula:
        return _expand(self.args[0], values, budget) if self.inner else self.args[0]

    def estimate(self, values: Values) -> int:
        """The work of the binders in it."""
        return sum(part.estimate(values) for part in self.inner)


def _leaves(formula: Formula) -> list[Formula]:
    """The symbols, constants and patterns that its connectives join."""
    if isinstance(formula, Pattern) or not formula.args:
        return [formula]
    return [leaf for arg in formula.args for leaf in _leaves(arg)]


def _expand(formula: Formula, values: Values, budget: Budget) -> Formula:
    if isinstance(formula, Pattern):
        return formula.expand(values, budget)
    return formula.with_args([_expand(arg, values, budget) for arg in formula.args])


class Indexed(Pattern):
    """A symbol such as P[x,y+1]."""

    def __init__(self, stem: Symbol, indices: Sequence[Expression]) -> None:
        super().__init__()
        self.stem, self.indices = stem, indices
        self.names.update(*(index.names for index in indices))
        self.made: dict[Symbol, None] = {}  # the symbols that it has stood for, in order

    def expand(self, values: Values, budget: Budget) -> Formula:
        parts = [index.value(values) for index in self.indices]
        symbol = self.stem[tuple(parts) if len(parts) > 1 else parts[0]]
        self.made[symbol] = None
        return symbol


class Quantified(Pattern):
    """The body under each binding, joined by `all_of` for forall and by `any_of` for exists."""

    def __init__(self, join: Join, binder: list[Loop], body: Formula) -> None:
        super().__init__(body)
        self.join, self.binder, self.body, self.width = join, binder, Pattern(body), 1
        self.unused: list[str] = []  # the variables that nothing depends on
        self._varies: list[bool] = []  # for each variable: does the work inside depend on it?
        if join is all_of and isinstance(body, Quantified) and body.join is all_of:
            self.binder, self.body = binder + body.binder, body.body  # so each is a sentence
            self._varies += body._varies
        for loop in reversed(binder):
            self.names |= loop.condition.names if loop.condition else set()
            if loop.variable not in self.names:
                self.unused.insert(0, loop.variable)
            self._varies.insert(0, loop.variable in self.sized_by)
            self.names = (self.names - {loop.variable}) | loop.members.names
            self.sized_by = (self.sized_by - {loop.variable}) | loop.sized_by

    def meant(self, unused: str) -> Symbol:
        """How a symbol of the body may have been meant to use this variable."""
        symbols = [leaf for leaf in self.body.leaves if isinstance(leaf, Symbol)]
        guesses = [with_index(symbol, [unused]) for symbol in symbols]
        guesses += [symbol.stem[unused] for symbol in symbols if isinstance(symbol.index, str)]
        guesses += [symbol.stem[unused] for symbol in symbols]
        guesses += [leaf.stem[unused] for leaf in self.body.leaves if isinstance(leaf, Indexed)]
        return next((guess for guess in guesses if guess is not None), Symbol("P")[unused])

    def bindings(self, values: Values, budget: Budget, first: int = 0) -> Iterator[Values]:
        """Of the variables from the `first` on, in the order of nested loops. One dict serves for
        many, so each must be used before the next is asked for."""
        loop, is_last = self.binder[first], first + 1 == len(self.binder)
        candidates, inner = loop.candidates(values), dict(values)
        budget.spend(len(candidates) * (self.body.width if is_last else 1))
        for candidate in candidates:
            inner[loop.variable] = candidate
            if loop.condition is None or loop.condition.value(inner):
                if is_last:
                    yield inner
                else:
                    yield from self.bindings(inner, budget, first + 1)

    def instances(self, values: Values, budget: Budget) -> list[Formula]:
        body = self.body.args[0]
        return [_expand(body, binding, budget) for binding in self.bindings(values, budget)]

    def expand(self, values: Values, budget: Budget) -> Formula:
        return self.join(self.instances(values, budget))

    def estimate(self, values: Values, first: int = 0) -> int:
        """The work of the loops from the `first` on. Where it differs from one candidate to the
        next, it is averaged over two of them."""
        if first == len(self.binder):
            return self.body.width - 1 + self.body.estimate(values)
        loop = self.binder[first]
        try:
            candidates = loop.candidates(values)
        except InputError:  # the expansion reports this, unless a condition keeps it away
            return 0
        n, inside = len(candidates), 0
        sample = {n // 4, n - 1 - n // 4} if self._varies[first] else {0}
        for i in sample if n else ():
            inside += self.estimate({**values, loop.variable: candidates[i]}, first + 1)
            if inside > limits.EXPANSION:
                break
        return n + n * inside // len(sample)


class Counted(Pattern):
    """exactly, at_most or at_least, on some operands and perhaps an `F for BINDER` after them."""

    def __init__(
        self, count: type[Count], k: Expression, listed: Sequence[Formula], rest: Quantified | None
    ) -> None:
        super().__init__(*listed, *([] if rest is None else [rest]))
        self.count, self.k, self.listed, self.rest = count, k, listed, rest
        self.names |= k.names

    def expand(self, values: Values, budget: Budget) -> Formula:
        k = self.k.value(values)
        if k < 0:
            return TRUE if self.count is AtLeast else FALSE
        listed = [_expand(operand, values, budget) for operand in self.listed]
        rest = [] if self.rest is None else self.rest.instances(values, budget)
        return self.count(k, *listed, *rest)


def with_index(symbol: Symbol, variables: Iterable[str]) -> Symbol | None:
    """P[x,1] for P_x_1, if x is one of the variables."""
    stem, *parts = symbol.name.split("_")
    if symbol.index is not None or set(parts).isdisjoint(variables):
        return None
    return Symbol(f"{stem}[{','.join(parts)}]")


def budget_for(patterns: Iterable[tuple[Pattern, Line]], values: Values) -> Budget:
    """A budget for expanding all of these, unless it can be foreseen that they would pass it."""
    budget, work = Budget(limits.EXPANSION, "bindings and symbols in the expansion"), 0
    for pattern, line in patterns:
        work += pattern.estimate(values)
        if work > budget.limit:
            size = f"about {work:,}" if work < 10**18 else "over 10^18"
            cause = f"{size} {budget.what}, and the limit is {budget.limit:,}"
            raise LimitError(cause, line.file, line.number)
    return budget
