"""Immutable formulas of propositional logic.

>>> rain, wet = symbols("Rain Wet")
>>> print(rain & (rain >> wet))
Rain ∧ (Rain ⇒ Wet)
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NoReturn

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.syntax import notation

_set = object.__setattr__  # the one way past immutability, for constructors


class Formula:
    """A connective and its operands, `args`. Python's `~ & | ^ >>` are ¬ ∧ ∨ ⊕ ⇒."""

    __slots__ = ("_hash", "_symbols", "args", "depth")
    args: tuple[Formula, ...]
    depth: int
    _hash: int  # this and the symbols are worked out when first wanted
    _symbols: tuple[Symbol, ...]

    def __init__(self, *args: Formula) -> None:
        depth = 0
        for arg in args:
            if not isinstance(arg, Formula):
                raise TypeError(f"{arg!r} is not a formula; use Symbol(name) or parse(text)")
            if arg.depth > depth:
                depth = arg.depth
        if depth >= limits.NESTING:
            limits.require(depth + 1, limits.NESTING, "levels of nesting")
        _set(self, "args", args)
        _set(self, "depth", depth + 1)

    def __invert__(self) -> Formula:
        return Not(self)

    def __and__(self, other: Formula) -> Formula:
        return And(*operands(self, And), *operands(other, And))

    def __or__(self, other: Formula) -> Formula:
        return Or(*operands(self, Or), *operands(other, Or))

    def __xor__(self, other: Formula) -> Formula:
        return Xor(*operands(self, Xor), *operands(other, Xor))

    def implies(self, other: Formula) -> Formula:
        return Implies(self, other)

    __rshift__ = implies

    def iff(self, other: Formula) -> Formula:
        return Iff(self, other)

    def symbols(self) -> list[Symbol]:
        """The symbols that occur, in order of first appearance."""
        try:
            return list(self._symbols)
        except AttributeError:
            found: dict[Symbol, None] = {}
            self._collect(found, set())
            _set(self, "_symbols", tuple(found))
            return list(found)

    def _collect(self, found: dict[Symbol, None], seen: set[int]) -> None:
        for arg in self.args:
            if type(arg) is Not:
                arg = arg.args[0]
            if type(arg) is Symbol:
                found[arg] = None
            elif id(arg) not in seen:  # a part may be shared many times over
                seen.add(id(arg))
                arg._collect(found, seen)

    def holds(self, model: Mapping[Symbol, bool]) -> bool:
        """The textbook's PL-TRUE?, for a model that gives every symbol a value."""
        return self.truth([arg.holds(model) for arg in self.args])

    def truth(self, values: Sequence[bool]) -> bool:
        """This connective's truth table."""
        raise NotImplementedError

    def with_args(self, args: Iterable[Formula]) -> Formula:
        """The same connective on other operands."""
        return type(self)(*args)

    def substitute(self, replacements: Mapping[Symbol, Formula]) -> Formula:
        if isinstance(self, Symbol):
            return replacements.get(self, self)
        return self.with_args([arg.substitute(replacements) for arg in self.args])

    def __reduce__(self) -> tuple[Any, ...]:
        """The constructor and its arguments, which are also what makes two formulas equal."""
        return type(self), self.args

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        try:
            return self._hash
        except AttributeError:
            _set(self, "_hash", hash(self.__reduce__()))
            return self._hash

    def __bool__(self) -> NoReturn:
        raise TypeError("a formula has no truth value: write & | ~ in place of and, or, not")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("formulas are immutable")

    def __str__(self) -> str:
        return notation.write(self)

    def __repr__(self) -> str:
        return f"parse({str(self)!r})"


class Symbol(Formula):
    """A proposition. There is one object for each name, so comparing and hashing are quick.

    >>> Symbol("P")[1, 2] is Symbol("P[1,2]")
    True
    """

    __slots__ = ("_members", "_negation", "index", "name", "stem")
    __match_args__ = ("name",)
    name: str
    stem: Symbol  # P for P[1,2]
    index: Any  # (1, 2) for P[1,2]; None for a plain name
    _members: dict[Hashable, Symbol]
    _negation: Not | None
    _by_name: ClassVar[dict[str, Symbol]] = {}
    args, depth = (), 0

    def __new__(cls, name: str) -> Symbol:
        symbol = cls._by_name.get(name)
        if symbol is None:
            indexed = notation.split_index(name)
            symbol = cls(indexed[0])[indexed[1]] if indexed else cls._create(name, None, None)
        return symbol

    def __init__(self, name: str) -> None:
        """`__new__` has done the work."""

    @classmethod
    def _create(cls, name: str, stem: Symbol | None, index: Hashable) -> Symbol:
        symbol = object.__new__(cls)
        _set(symbol, "name", name)
        _set(symbol, "stem", symbol if stem is None else stem)
        _set(symbol, "index", index)
        _set(symbol, "_negation", None)
        return cls._by_name.setdefault(name, symbol)

    def __getitem__(self, index: Hashable) -> Symbol:
        try:
            if (member := self._members.get(index)) is not None:
                return member
        except AttributeError:  # most symbols never have members
            _set(self, "_members", {})
        inside = ",".join(map(str, index)) if isinstance(index, tuple) else index
        member = self._members[index] = self._create(f"{self.name}[{inside}]", self, index)
        return member

    __iter__ = None  # or Python would iterate over P[0], P[1], ... for ever
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __invert__(self) -> Formula:
        if self._negation is None:
            _set(self, "_negation", Not(self))
        return self._negation  # type: ignore[return-value]

    def symbols(self) -> list[Symbol]:
        return [self]

    def holds(self, model: Mapping[Symbol, bool]) -> bool:
        return model[self]

    def with_args(self, args: Iterable[Formula]) -> Formula:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Symbol, (self.name,)


class Not(Formula):
    __slots__ = ()
    __match_args__ = ("operand",)

    def __init__(self, operand: Formula) -> None:
        Formula.__init__(self, operand)

    @property
    def operand(self) -> Formula:
        return self.args[0]

    def truth(self, values: Sequence[bool]) -> bool:
        return not values[0]


class Variadic(Formula):
    """A connective of any number of operands: `And(A, B)` and `And([A, B])` are the same, and
    `case And([a, b])` matches them."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]] = ("args",)

    def __init__(self, *args: Any) -> None:
        if len(args) == 1 and isinstance(args[0], (list, tuple, set, Iterator)):
            args = tuple(args[0])
        Formula.__init__(self, *args)


class And(Variadic):
    __slots__ = ()

    def truth(self, values: Sequence[bool]) -> bool:
        return all(values)


class Or(Variadic):
    __slots__ = ()

    def truth(self, values: Sequence[bool]) -> bool:
        return any(values)


class Xor(Variadic):
    """True when an odd number of the operands are."""

    __slots__ = ()

    def truth(self, values: Sequence[bool]) -> bool:
        return sum(values) % 2 == 1


class Binary(Formula):
    __slots__ = ()
    __match_args__ = ("left", "right")

    def __init__(self, left: Formula, right: Formula) -> None:
        Formula.__init__(self, left, right)

    @property
    def left(self) -> Formula:
        return self.args[0]

    @property
    def right(self) -> Formula:
        return self.args[1]


class Implies(Binary):
    __slots__ = ()

    def truth(self, values: Sequence[bool]) -> bool:
        return not values[0] or values[1]


class Iff(Binary):
    __slots__ = ()

    def truth(self, values: Sequence[bool]) -> bool:
        return values[0] == values[1]


class Count(Variadic):
    """True when the number of true operands is within `bounds`, which `k` sets."""

    __slots__ = ("k",)
    __match_args__ = ("k", "args")
    k: int

    def __init__(self, k: int, *args: Any) -> None:
        if not isinstance(k, int) or k < 0:
            raise ValueError(f"the count comes first and is a whole number, not {k!r}")
        super().__init__(*args)
        _set(self, "k", k)

    @property
    def bounds(self) -> tuple[int, int]:
        raise NotImplementedError

    def truth(self, values: Sequence[bool]) -> bool:
        return self.bounds[0] <= sum(values) <= self.bounds[1]

    def with_args(self, args: Iterable[Formula]) -> Formula:
        return type(self)(self.k, *args)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.k, *self.args)


class Exactly(Count):
    __slots__ = ()

    @property
    def bounds(self) -> tuple[int, int]:
        return self.k, self.k


class AtMost(Count):
    __slots__ = ()

    @property
    def bounds(self) -> tuple[int, int]:
        return 0, self.k


class AtLeast(Count):
    __slots__ = ()

    @property
    def bounds(self) -> tuple[int, int]:
        return self.k, len(self.args)


# No operand of an empty conjunction is false, and none of an empty disjunction is true.
TRUE, FALSE = And(), Or()


def symbols(names: str) -> list[Symbol]:
    """The symbols of names that are apart by spaces, commas or semicolons.

    >>> print(*symbols("Rain, Wet P[1, 2]"))
    Rain Wet P[1,2]
    """
    found = re.findall(r"(?:\[.*?\]|(?<=\d),(?=\d)|[^\s,;])+", names)
    return [Symbol("".join(name.split())) for name in found]


def all_of(formulas: Iterable[Formula]) -> Formula:
    return _joined(And, formulas)


def any_of(formulas: Iterable[Formula]) -> Formula:
    return _joined(Or, formulas)


def _joined(connective: type[Formula], formulas: Iterable[Formula]) -> Formula:
    if isinstance(formulas, dict) and any(value is not None for value in formulas.values()):
        raise InputError("a model would lose its values here; give literal(symbol, value) of each")
    args = tuple(formulas)
    return args[0] if len(args) == 1 and isinstance(args[0], Formula) else connective(*args)


def operands(formula: Formula, connective: type[Formula]) -> tuple[Formula, ...]:
    """The conjuncts, say, of a conjunction; any other formula is its own only conjunct."""
    return formula.args if type(formula) is connective else (formula,)


def literal(symbol: Symbol, value: bool) -> Formula:
    return symbol if value else ~symbol


def opposite(formula: Formula) -> Formula:
    """¬α for α, and α for ¬α."""
    return formula.args[0] if type(formula) is Not else ~formula


def as_literal(formula: Formula) -> tuple[Symbol, bool] | None:
    """The symbol and sign of a literal, or None for any other formula."""
    if type(formula) is Symbol:
        return formula, True
    if type(formula) is Not and type(formula.args[0]) is Symbol:
        return formula.args[0], False
    return None
