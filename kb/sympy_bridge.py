"""Formulas to and from sympy. Importing this module imports sympy, which is slow.

>>> to_sympy("S & ~E => N")
Implies(S & ~E, N)
>>> from_sympy(_)
parse('S ∧ ¬E ⇒ N')
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

import sympy

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb import FALSE, TRUE, And, Formula, Iff, Implies, Not, Or, Symbol, Xor, all_of
from logicagent.kb.columns import rows_where, set_bits
from logicagent.kb.proofs.rewrite import eliminate_count
from logicagent.kb.sentence import Tellable, as_formula

_TO_SYMPY = {
    Not: sympy.Not,
    And: sympy.And,
    Or: sympy.Or,
    Xor: sympy.Xor,
    Implies: sympy.Implies,
    Iff: sympy.Equivalent,
}
_FROM_SYMPY: dict[Any, Callable[..., Formula]] = {
    **{theirs: ours for ours, theirs in _TO_SYMPY.items()},
    sympy.Equivalent: lambda *args: all_of(Iff(a, b) for a, b in pairwise(args)),
    sympy.ITE: lambda test, then, otherwise: And(Implies(test, then), Implies(~test, otherwise)),
    type(sympy.true): lambda: TRUE,
    type(sympy.false): lambda: FALSE,
}


def to_sympy(formula: Tellable) -> Any:
    """An equivalent expression. sympy has no counts, so they are spelled out as clauses."""

    @cache
    def convert(part: Formula) -> Any:
        if isinstance(part, Symbol):
            return sympy.Symbol(part.name)
        if (clauses := eliminate_count(part)) is not None:
            return convert(clauses)
        return _TO_SYMPY[type(part)](*map(convert, part.args))

    @cache
    def size(part: Formula) -> int:
        """Written out in full, which is how sympy walks it, however much of it is shared."""
        clauses = eliminate_count(part)
        total = 1 + sum(map(size, part.args)) if clauses is None else size(clauses)
        limits.require(total, limits.SYMPY_SIZE, "symbols and connectives would go to sympy")
        return total

    formula = as_formula(formula)
    try:
        size(formula)
        return convert(formula)
    except RecursionError:  # sympy sorts operands by a recursion of several calls a level
        raise LimitError("this formula is nested too deeply for sympy") from None


def from_sympy(expression: Any) -> Formula:
    """The formula for a Boolean expression over plain symbols."""
    named: dict[str, Any] = {}

    @cache
    def convert(part: Any) -> Formula:
        if isinstance(part, sympy.Symbol):
            if named.setdefault(part.name, part) != part:
                raise InputError(f"two different sympy symbols are both named {part.name}")
            return Symbol(part.name)
        if type(part) not in _FROM_SYMPY:
            raise InputError(f"{part!r} is not a sympy formula of propositional logic")
        return _FROM_SYMPY[type(part)](*map(convert, part.args))

    return convert(sympy.S(expression) if isinstance(expression, bool) else expression)


def minimal_cnf(formula: Formula) -> Formula:
    """An equivalent CNF by Quine-McCluskey, in which no clause can be made shorter."""
    symbols = formula.symbols()
    rows = list(set_bits(rows_where([formula], symbols)))
    if len(rows) in (0, 2 ** len(symbols)):
        return TRUE if rows else FALSE
    return from_sympy(sympy.POSform([to_sympy(symbol) for symbol in symbols], rows))
