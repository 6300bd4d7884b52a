"""Exact probabilities: the symbols are independent with their priors, and the sentences are given.

A symbol with no prior is as likely true as false. So one that the others determine, such as a
breeze, changes nothing.
"""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any

from logicagent.errors import InputError
from logicagent.kb.counting.model_counter import Marginal, ModelCounter, SymbolWeights
from logicagent.kb.counting.weighted import Number
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.syntax.formula import And, Formula, Not, Or, Symbol
from logicagent.kb.wording import unknown_symbols

Probability = Any  # a Fraction, a float or a sympy expression, as the priors are
_Divide = Callable[[Number, Number], Probability]
_NUMBER = re.compile(r"\d{1,99}/[1-9]\d{0,99}|(\d{1,99}\.?|\d?\.\d{1,99})([eE]-?\d{1,3})?")

# The weight of a large cave's models is far below the smallest float.
_LONG_FLOATS = Context(prec=34, Emin=MIN_EMIN, Emax=MAX_EMAX)


def probabilities(
    known: Conclusions, queries: Sequence[Formula], priors: Mapping[Symbol, Probability]
) -> list[Probability]:
    """The probability of each query. One pass finds those of all their symbols."""
    with localcontext(_LONG_FLOATS):
        weights_of, divide = _arithmetic({s: _checked(s, p) for s, p in priors.items()})
        if (
            not all(map(all, weights_of.table.values()))
            and not ModelCounter(known, weights_of).possible()
        ):
            raise InputError("the sentences contradict a prior of 0 or 1")
        asked = [symbol for query in queries for symbol in query.symbols()]
        of_symbols = ModelCounter(known, weights_of, asked).marginals()
        of_queries = (
            _combined(query, of_symbols, set())
            or ModelCounter(known, weights_of, query.symbols()).marginal(query)
            for query in queries
        )
        return [divide(marginal.true, marginal.total) for marginal in of_queries]


def check_priors(priors: Mapping[Symbol, Probability]) -> None:
    for symbol, prior in priors.items():
        _checked(symbol, prior)


def by_symbol(
    priors: Mapping[Symbol, Probability], symbols: Sequence[Symbol], spare: Container[Symbol] = ()
) -> dict[Symbol, Probability]:
    """Each name is that of a symbol or else of a family: P for P[1,2], P_1_2 and P12.

    A `spare` one may name nothing, unless it looks like a typo of one of the symbols."""
    present, stems = set(symbols), {symbol.stem for symbol in symbols}
    of_family: dict[Symbol, Probability] = {}
    for name, prior in priors.items():
        if name in present or (name in spare and name.index is not None and name.stem in stems):
            continue
        member = re.compile(rf"{re.escape(name.name)}_?\d+(_\d+)*")
        family = [stem for stem in stems if stem in present and member.fullmatch(stem.name)]
        if not family and name not in stems:
            near = unknown_symbols([name], symbols)[name]
            if near is not None or name not in spare:
                hint = "" if near is None else f"; did you mean {near}?"
                raise InputError(f"there is a prior for {name}, but no such symbol or family{hint}")
        of_family |= dict.fromkeys(family, prior)
    return of_family | dict(priors)


def _combined(
    formula: Formula, marginals: Mapping[Symbol, Marginal], used: set[object]
) -> Marginal | None:
    """The marginal of a formula in ¬, ∧ and ∨ whose symbols are independent; None for any other."""
    if isinstance(formula, Symbol):
        marginal = marginals[formula]
        dependent = marginal.part is not None and marginal.part in used
        used.add(marginal.part)
        return None if dependent else marginal
    if not isinstance(formula, Not | And | Or):
        return None
    product = total = 1  # of the operands' all being true for ∧, and else of their all being false
    for arg in formula.args:
        if (part := _combined(arg, marginals, used)) is None:
            return None
        product *= part.true if isinstance(formula, And) else part.total - part.true
        total *= part.total
    return Marginal(total - product if isinstance(formula, Or) else product, total)


def _checked(symbol: Symbol, prior: Probability) -> Probability:
    """A Fraction or a float from 0 to 1, or a sympy expression."""
    if isinstance(prior, str) and prior.isidentifier():
        import sympy

        return sympy.Symbol(prior)
    if getattr(prior, "free_symbols", None):
        return prior
    number = prior
    if not isinstance(prior, float | Fraction):
        number = Fraction(str(prior)) if _NUMBER.fullmatch(str(prior)) else -1
    if not 0 <= number <= 1:
        raise InputError(f"the prior of {symbol} is {prior}, which is not a number from 0 to 1")
    return number


def _arithmetic(priors: Mapping[Symbol, Probability]) -> tuple[SymbolWeights, _Divide]:
    """Weights in the quickest numbers that are exact enough, and how to divide two of them."""
    if not all(isinstance(p, Fraction | float) for p in priors.values()):
        return _polynomials(priors)
    if any(isinstance(p, float) for p in priors.values()):
        decimals = {symbol: Decimal(repr(float(p))) for symbol, p in priors.items()}
        table = {symbol: (p, 1 - p) for symbol, p in decimals.items()}
        return SymbolWeights(table, Decimal(1)), lambda true, total: float(Decimal(true) / total)
    odds = {symbol: (p.numerator, p.denominator - p.numerator) for symbol, p in priors.items()}
    return SymbolWeights(odds), Fraction


def _polynomials(priors: Mapping[Symbol, Probability]) -> tuple[SymbolWeights, _Divide]:
    import sympy

    exact = [sympy.nsimplify(p, rational=True).as_numer_denom() for p in priors.values()]
    ring, odds = sympy.sring([weight for top, bottom in exact for weight in (top, bottom - top)])
    table = dict(zip(priors, zip(odds[::2], odds[1::2])))

    middle = dict.fromkeys(ring.symbols, sympy.Rational(1, 2))

    def factored(polynomial: Number) -> Probability:
        """With each factor positive, as people write it: 1 - p, and not -(p - 1)."""
        short = len(polynomial) < 30  # factoring a long one is slow, and no clearer
        constant, factors = polynomial.factor_list() if short else (1, [(polynomial, 1)])
        product = sympy.Integer(1)
        for factor, power in factors:
            sign = -1 if factor.as_expr().subs(middle).is_negative else 1
            constant, product = constant * sign**power, product * (sign * factor).as_expr() ** power
        return ring(constant).as_expr(), product

    def divide(true: Number, total: Number) -> Probability:
        (a, top), (b, bottom) = map(factored, ring(true).cancel(ring(total)))
        return top / bottom * (a / b)

    return SymbolWeights(table, ring.one), divide
