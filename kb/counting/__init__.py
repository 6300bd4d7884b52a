"""Counting models, and the probabilities that weighted counts give.

    model_counter   finds the connected components of a knowledge base that a question touches
    probability     turns priors into weights, and weighted counts into probabilities
    decision_dnnf   compiles a component into a circuit, by a DPLL search
    weighted        evaluates that circuit, for its count and its marginals
    sweep           counts a narrow component, such as a board or a map, by dynamic programming
    unweighted      a plain count: by the sweep, the circuit, or the optional library Ganak

The *weight* of a model is the product of its literals' weights. A *weighted count* adds up the
weights of models, and a *marginal* is that of the models where something is true. A *cardinality
constraint* bounds how many of its literals are true, as "exactly 20 pits" does. Every counter
takes its constraints in that form, as `BoundedSet`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

BoundedSet = tuple[int, int, frozenset[int]]  # between low and high of these literals are true


class ProbabilisticCount(int):
    """A number of models that rests on Ganak. It recognises a subproblem by a hash, so there is
    a very small chance that the number is wrong. A count that is a plain `int` is exact."""


def clause(literals: Iterable[int]) -> BoundedSet:
    unique = frozenset(literals)
    return 1, len(unique), unique


def occurrences(constraints: Sequence[BoundedSet]) -> dict[int, list[int]]:
    """For each variable, the positions of the constraints that have it."""
    occurs = defaultdict(list)
    for i, (_, _, literals) in enumerate(constraints):
        for literal in literals:
            occurs[abs(literal)].append(i)
    return occurs
