"""A policy's value as an exact formula in γ."""

from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from scipy.sparse.csgraph import breadth_first_order
from sympy import ZZ, Poly, Symbol, factor_terms
from sympy.polys.matrices import DomainMatrix

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.tabular import given
from logicagent.planning.tabular.model import MDP

GAMMA = Symbol("γ")


def value_formula(model: Any, policy: Any, state: int = 0) -> Any:
    """V(state) under `policy`, as a sympy ratio of polynomials in `GAMMA`.

    >>> coin = MDP.from_transitions([(0, "toss", 0, 0.5, 0), (0, "toss", 1, 0.5, 1)])
    >>> value_formula(coin, [0, 0])
    1/(2 - γ)
    """
    mdp = MDP.of(model)
    pairs = given.pairs(mdp, policy)
    mdp.require_state(state)
    chain = mdp.transition[pairs].scipy
    reached = breadth_first_order(chain, state, return_predecessors=False)
    absorbing = (chain.diagonal() > 0) & (np.diff(chain.indptr) == 1) & (mdp.reward[pairs] == 0)
    reached = reached[~absorbing[reached] | (reached == state)]  # the others are worth 0
    advice = "an exact formula is for small models"
    limits.require(len(reached), limits.EXACT_FORMULA_STATES, "states can be reached", advice)
    p, p_scale = _as_integers(chain[reached][:, reached].toarray())
    r, r_scale = _as_integers(mdp.reward[pairs[reached], None])

    # With x = γ / p_scale, V = Σ xᵏ pᵏ r = N(x) / det(I − x p), and N has a degree below n.
    # So the first n terms of the series are enough, and no symbolic matrix is ever inverted.
    series = []
    for _ in reached:
        series.append(r[0, 0].element)
        r = p * r
    denominator = Poly(p.charpoly()[::-1], GAMMA)
    numerator = (Poly(series[::-1], GAMMA) * denominator).slice(0, len(reached))
    x = Poly(GAMMA / p_scale, GAMMA)
    numerator, denominator = numerator.compose(x), denominator.compose(x) * r_scale
    numerator, denominator = numerator.cancel(denominator, include=True)
    sign = 1 if denominator.TC() > 0 else -1
    return factor_terms((sign * numerator).as_expr()) / (sign * denominator).as_expr()


def _as_integers(numbers: Any) -> tuple[Any, int]:
    """Floats as the fractions that they stand for: a matrix of integers, and their denominator."""
    exact = {number: _fraction(number) for number in np.unique(numbers).tolist()}
    scale = lcm(*(fraction.denominator for fraction in exact.values()))
    if scale > 10**20:
        raise InputError("the model's numbers have too many digits for an exact formula")
    rows = [[int(exact[number] * scale) for number in row] for row in numbers.tolist()]
    return DomainMatrix.from_list(rows, ZZ).to_sparse(), scale


def _fraction(number: float) -> Fraction:
    simple = Fraction(number).limit_denominator(10**7)
    return simple if abs(simple - number) <= 1e-15 * abs(number) else Fraction(f"{number:.15g}")
