"""The small edits that take a formula to its near misses: the mistakes that students make.

One edit that makes a wrong answer right names its mistake. One that no test notices shows a gap
in the tests.

>>> from logicagent import parse
>>> for edit in edits(parse("A => B")):
...     print(edit.result, "  ", edit.name)
B ⇒ A    reversed implication
A ⇔ B    wrong connective
...
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logicagent.kb.syntax.formula import (
    And,
    AtLeast,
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
    opposite,
)


class Edit(NamedTuple):
    name: str  # of the mistake
    before: Formula  # the part that is changed
    after: Formula
    result: Formula  # the whole formula


def edits(formula: Formula, symbols: Sequence[Symbol] | None = None) -> Iterator[Edit]:
    """Outer parts first. A symbol may become any of `symbols`, by default the formula's own."""
    symbols = formula.symbols() if symbols is None else symbols
    for name, after in _edits_at_top(formula, symbols):
        yield Edit(name, formula, after, after)
    for at, operand in enumerate(formula.args):
        for edit in edits(operand, symbols):
            args = *formula.args[:at], edit.result, *formula.args[at + 1 :]
            yield edit._replace(result=formula.with_args(args))


def _edits_at_top(formula: Formula, symbols: Sequence[Symbol]) -> Iterator[tuple[str, Formula]]:
    match formula:
        case Symbol():
            yield from (("wrong symbol", other) for other in symbols if other is not formula)
        case Implies(a, b):
            yield "reversed implication", Implies(b, a)
            yield "wrong connective", Iff(a, b)
        case Iff(a, b):
            yield "wrong connective", Implies(a, b)
            yield "wrong connective", Implies(b, a)
        case And(args) | Or(args) | Xor(args) if len(args) > 1:
            others = (kind for kind in (And, Or, Xor) if kind is not type(formula))
            yield from (("wrong connective", kind(args)) for kind in others)
        case Count(k, args):
            bounds = (kind for kind in (Exactly, AtMost, AtLeast) if kind is not type(formula))
            yield from (("wrong count", kind(k, args)) for kind in bounds)
            yield from (("wrong count", type(formula)(n, args)) for n in (k - 1, k + 1) if n >= 0)
    yield "negation", opposite(formula)
    if type(formula) in (And, Or, Implies) and formula.args and type(formula.args[0]) is Not:
        inside = formula.with_args([formula.args[0].args[0], *formula.args[1:]])
        yield "dropped brackets", ~inside  # ¬A ∧ B, for ¬(A ∧ B)
    if type(formula) is Or and len(formula.args) == 2:  # A ∨ ¬B, for A ⇒ B
        yield "wrong side negated", Or(map(opposite, formula.args))
