"""The small edits that take a formula to its near misses: the mistakes that students make.

One edit that makes a wrong answer right names its mistake. One that no test notices shows a gap
in the tests.

>>> from logicagent import parse
>>> for edit in edits(parse("A => B")):
...     print(edit.result, "  ", edit.name)
B ⇒ A    reversed implication
A ⇔ B    wrong connective
¬(A ⇒ B)    negation
...
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from logicagent.kb import And, AtLeast, AtMost, Exactly, Formula, Iff, Implies, Not, Or, Symbol, Xor
from logicagent.kb.syntax.formula import Count, opposite

MOST_TRIED = 1000  # in the search for a mistake, so that a long answer is soon marked


class Edit(NamedTuple):
    name: str  # of the mistake
    before: Formula  # the part that is changed
    after: Formula
    result: Formula  # the whole formula


_Changes = Iterator[tuple[str, Formula]]  # of a formula at its top, each with its name


def edits(formula: Formula, symbols: Sequence[Symbol] | None = None) -> Iterator[Edit]:
    """Outer parts first. A symbol may become any of `symbols`, by default the formula's own."""
    symbols = formula.symbols() if symbols is None else symbols
    return _anywhere(partial(_edits_at_top, symbols), formula)


def misapplied_laws(formula: Formula) -> Iterator[Edit]:
    """The usual false steps toward a normal form. Each means the same as one of the `edits`, but
    says more of how it came about."""
    return _anywhere(_laws_at_top, formula)


def _anywhere(changes: Callable[[Formula], _Changes], formula: Formula) -> Iterator[Edit]:
    for name, after in changes(formula):
        yield Edit(name, formula, after, after)
    for at, operand in enumerate(formula.args):
        for name, before, after, changed in _anywhere(changes, operand):
            if type(formula) is Not and name == "negation" and before is operand:
                continue  # to add a second ¬ is to drop the first, which is done above
            args = *formula.args[:at], changed, *formula.args[at + 1 :]
            yield Edit(name, before, after, formula.with_args(args))


def _edits_at_top(symbols: Sequence[Symbol], formula: Formula) -> _Changes:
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
    match formula:  # ¬A ∧ B for ¬(A ∧ B), and back
        case Not(And() | Or() | Implies() as inside) if len(inside.args) > 1:
            yield "dropped brackets", inside.with_args([opposite(inside.args[0]), *inside.args[1:]])
        case And() | Or() | Implies() if len(formula.args) > 1 and type(formula.args[0]) is Not:
            yield "dropped brackets", ~formula.with_args([*formula.args[0].args, *formula.args[1:]])


def _laws_at_top(formula: Formula) -> _Changes:
    match formula:
        case Not(And() | Or() as inside) if len(inside.args) > 1:
            yield "De Morgan", inside.with_args(map(opposite, inside.args))
        case Implies(a, b):
            yield "wrong side negated", Or(a, opposite(b))
        case Iff(a, b):
            yield "half of a biconditional", Implies(a, b)
            yield "half of a biconditional", Implies(b, a)
