"""A formula as a knowledge base holds it: with its meaning in words, and where it was read."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logicagent.errors import InputError, printable
from logicagent.kb.syntax.formula import And, Formula, Symbol, all_of, literal, operands
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.kb.syntax.parse import parse_formula
from logicagent.source import Line, plain


class Sentence(NamedTuple):
    formula: Formula
    note: str = ""
    line: Line | None = None
    percent: tuple[Symbol, Line] | None = None  # the word of a comment such as `% Rain`
    binding: tuple[tuple[str, int | str], ...] = ()  # of the `forall` that it comes from

    @property
    def place(self) -> str:
        """Such as "rules.txt, line 4, with x = 2", or "" for a sentence from no file."""
        if self.line is None:
            return ""
        number = f"line {self.line.number}"
        binding = ", ".join(f"{variable} = {value}" for variable, value in self.binding)
        return ", ".join(filter(None, (self.line.file, number, binding and f"with {binding}")))

    @property
    def remark(self) -> str:
        return "; ".join(filter(None, (self.place, self.note)))

    def __str__(self) -> str:
        return f"{self.formula}   ({printable(self.remark)})" if self.remark else str(self.formula)


class NormalForm(ABC):
    """A formula that is kept as numbered clauses or terms."""

    symbols: Sequence[Symbol]

    @property
    @abstractmethod
    def formula(self) -> Formula:
        """The same, in the user's symbols."""

    def literals(self, numbers: Sequence[int]) -> list[Formula]:
        """The number n stands for `symbols[n - 1]`, and -n for its negation."""
        return [literal(self.symbols[abs(number) - 1], number > 0) for number in numbers]

    def sentences(self) -> list[Sentence]:
        """The conjuncts. A symbol that they leave free still counts in a model, as A ∨ ¬A."""
        formula = self.formula
        used = set(formula.symbols())
        free = [symbol | ~symbol for symbol in self.symbols if symbol not in used]
        return [Sentence(part) for part in (*operands(formula, And), *free)]


Tellable = Sentence | Formula | str
Query = Tellable | NormalForm | Mapping[Any, bool]  # a model stands for its literals


def as_formula(given: Query, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Formula:
    if isinstance(given, Formula):
        return given
    if isinstance(given, str):
        return parse_formula(Line(plain(given)), numbered, lets)
    if isinstance(given, (Sentence, NormalForm)):
        return given.formula
    if isinstance(given, Mapping):
        return all_of(literals_of(given, numbered, lets))
    advice = "; join formulas with all_of or any_of" if isinstance(given, list | tuple) else ""
    raise InputError(f"expected one formula or its text, not {given!r:.60}{advice}")


def as_symbol(given: Tellable, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Symbol:
    symbol = as_formula(given, numbered, lets)
    if not isinstance(symbol, Symbol):
        raise InputError(f"expected one symbol, not {symbol}")
    return symbol


def literals_of(
    model: Mapping[Any, bool], numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS
) -> list[Formula]:
    """The literals of a model whose keys are symbols or their text."""
    for name, value in model.items():
        if value not in (True, False):
            raise InputError(f"a model gives {name} the value True or False, not {value!r:.60}")
    return [literal(as_symbol(name, numbered, lets), value) for name, value in model.items()]
