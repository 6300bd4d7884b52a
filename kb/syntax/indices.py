"""The arithmetic of templates: index expressions, conditions, sets and binders.

An expression has the `names` that it uses, and a `value` once `values` gives one to each of those.

The binder `i, j in 1..N where abs(i-x) + abs(j-y) = 1` has N² candidates, and at most four pass.
So a condition is first solved for bounds on each variable, here x-1 ≤ i ≤ x+1 and the like, and
only the candidates within them are tried.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from logicagent import limits
from logicagent.errors import InputError

Member = int | str  # of a set, such as 3 or red
Value = Member | Sequence[Member]
Values = Mapping[str, Any]  # of the variables and the `let` names
ErrorAt = Callable[[str], InputError]  # a place in the text: makes an error there, from its cause


def _product(left: int, right: int) -> int:
    if abs(product := left * right) > limits.INDEX:
        raise OverflowError
    return product


SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": _product,
    "div": operator.floordiv,
    "mod": operator.mod,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
TOO_LARGE = f"this comes to more than the limit of {limits.INDEX:,}"


class Expression:
    def __init__(self, *args: "Expression") -> None:
        self.args = args
        self.names: frozenset[str] = frozenset().union(*(arg.names for arg in args))
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        limits.require(self.depth, limits.NESTING, "levels of nesting")

    def value(self, values: Values) -> Any:
        raise NotImplementedError


class Constant(Expression):
    def __init__(self, constant: Value) -> None:
        super().__init__()
        self.constant = constant

    def value(self, values: Values) -> Value:
        return self.constant


class Name(Expression):
    """A variable, or a name from `let`."""

    def __init__(self, name: str, error: ErrorAt) -> None:
        super().__init__()
        self.name, self.error, self.names = name, error, frozenset([name])

    def value(self, values: Values) -> Any:
        return values[self.name]


class NumberName(Name):
    """A name in arithmetic, where it must not stand for a member such as red."""

    def value(self, values: Values) -> int:
        found = values[self.name]
        if type(found) is not int:
            raise self.error(f"a number is needed here, and {self.name} is {found}")
        return found


class Operation(Expression):
    """One of the `SIGNS` between two operands. Members such as red compare alphabetically."""

    def __init__(self, sign: str, left: Expression, right: Expression, error: ErrorAt) -> None:
        super().__init__(left, right)
        self.sign, self.left, self.right, self.error = sign, left, right, error
        self.apply = SIGNS[sign]

    def value(self, values: Values) -> Any:
        left, right = self.left.value(values), self.right.value(values)
        try:
            return self.apply(left, right)
        except ZeroDivisionError:
            raise self.error(f"this divides {left} by 0") from None
        except OverflowError:
            raise self.error(TOO_LARGE) from None
        except TypeError:
            raise self.error(f"{left} and {right} have no order: only one is a number") from None


class Abs(Expression):
    def value(self, values: Values) -> Any:
        return abs(self.args[0].value(values))


class Conjunction(Expression):
    def value(self, values: Values) -> bool:
        return all(arg.value(values) for arg in self.args)


class Disjunction(Expression):
    def value(self, values: Values) -> bool:
        return any(arg.value(values) for arg in self.args)


class Range(Expression):
    """`1..N`, with both ends."""

    def __init__(self, first: Expression, last: Expression, error: ErrorAt) -> None:
        super().__init__(first, last)
        self.error = error

    def value(self, values: Values) -> range:
        first, last = self.args[0].value(values), self.args[1].value(values)
        if max(abs(first), abs(last)) > limits.INDEX:
            raise self.error(TOO_LARGE)
        return range(first, last + 1)


class Listed(Expression):
    """`{red, green}`, in the order given and without repeats."""

    def value(self, values: Values) -> tuple[Member, ...]:
        return tuple(dict.fromkeys(arg.value(values) for arg in self.args))


Terms = list[tuple[int, Expression]]  # a sum: each term with its sign, 1 or -1
Bound = tuple[int, Terms]  # (sign, terms) says that sign × the variable + the terms ≤ 0


class Loop:
    """One variable of a binder, which `later` ones may follow. The last tests the condition."""

    def __init__(
        self, variable: str, members: Expression, condition: Expression | None, later: set[str]
    ) -> None:
        self.variable, self.members = variable, members
        self.condition = None if later else condition
        sums = _at_most_zero(condition)
        self.bounds = [b for terms in sums for b in _solve(terms, variable, later | {variable})]
        in_bounds = (term.names for _, terms in self.bounds for _, term in terms)
        self.sized_by = members.names.union(*in_bounds)  # the names that the candidates depend on

    def candidates(self, values: Values) -> Sequence[Member]:
        members: Sequence[Member] = self.members.value(values)
        if not self.bounds or type(members) is not range:
            return members
        start, stop = members.start, members.stop
        try:
            for sign, terms in self.bounds:
                total = sum([plus * term.value(values) for plus, term in terms])
                if sign < 0:
                    start = max(start, total)
                else:
                    stop = min(stop, 1 - total)
        except (InputError, TypeError):  # testing the condition reports this, if it gets that far
            return members
        return range(start, stop)


def _at_most_zero(condition: Expression | None) -> Iterator[Terms]:
    """Sums that are at most 0 wherever the condition holds."""
    if isinstance(condition, Conjunction):
        for conjunct in condition.args:
            yield from _at_most_zero(conjunct)
    elif isinstance(condition, Operation):
        gap: Terms = [(1, Constant(1))] if condition.sign in ("<", ">") else []
        if condition.sign in ("<", "<=", "="):
            yield _terms(condition.left, 1) + _terms(condition.right, -1) + gap
        if condition.sign in (">", ">=", "="):
            yield _terms(condition.left, -1) + _terms(condition.right, 1) + gap


def _terms(expression: Expression, sign: int) -> Terms:
    if isinstance(expression, Operation) and expression.sign in ("+", "-"):
        second = sign if expression.sign == "+" else -sign
        return _terms(expression.left, sign) + _terms(expression.right, second)
    return [(sign, expression)]


def _solve(terms: Terms, variable: str, unbound: set[str]) -> Iterator[Bound]:
    """Bounds on a variable, given that the terms add up to at most 0."""
    known = [(sign, term) for sign, term in terms if term.names.isdisjoint(unbound)]
    unknown = [
        (sign, term)
        for sign, term in terms
        if not term.names.isdisjoint(unbound)
        # Another variable's abs() is never negative, so the sum is at most 0 without it too.
        and not (sign > 0 and isinstance(term, Abs) and variable not in term.names)
    ]
    match unknown:
        case [(sign, Name(name=name))] if name == variable:
            yield sign, known
        case [(1, Abs(args=[inside]))]:
            for sign in 1, -1:
                yield from _solve(known + _terms(inside, sign), variable, unbound)
