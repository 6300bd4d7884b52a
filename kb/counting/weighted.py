"""Weighted model counting on a circuit: a pass up for the count, and one down for the marginals.

Weights may be any numbers that add and multiply: integers, decimals or polynomials.

A cardinality constraint would tie a whole cave into one component, so up to two are kept out of
the circuit. Each node's value is then a *tally* of weights, by how many of their literals are true,
and their bounds are applied at the root. Literals of equal weight that occur nowhere else are
interchangeable. They form a *pool*, which binomials count however large it is.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from math import comb, perm, prod
from operator import mul
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.kb.counting import BoundedSet
from logicagent.kb.counting.decision_dnnf import LITERAL, ONE, PRODUCT, SUM, Circuit
from logicagent.limits import Budget

Number = Any
Weights = tuple[Number, Number]  # of a literal's being true, and of its being false
Tally = dict[int, Number]  # i true in the first cardinality and j in the second: i + j * _SECOND
MOST_CARDINALITIES, _SECOND = 2, 2**32
_TOO_LONG = "steps would go into counting these models; a verdict needs no count"


class Pool(NamedTuple):
    size: int
    weights: Weights


class Cardinality(NamedTuple):
    low: int
    high: int
    literals: tuple[int, ...]  # those that are in no pool
    pools: tuple[Pool, ...]

    def window(self, pool: Pool) -> tuple[int, int]:
        """The fewest and the most of a pool's literals that can be true."""
        others = len(self.literals) + self.pooled - pool.size
        fewest = max(self.low - others, 0 if pool.weights[1] else pool.size)
        return fewest, min(self.high, pool.size if pool.weights[0] else 0)

    @property
    def pooled(self) -> int:
        return sum(pool.size for pool in self.pools)


class WeightedProblem(NamedTuple):
    constraints: tuple[BoundedSet, ...]
    weights: tuple[Weights, ...]  # of variables 1, 2, ...
    cardinalities: tuple[Cardinality, ...]
    kind: object  # of the numbers, since 1 and Decimal(1) must not share a place in the cache


def count(problem: WeightedProblem, share: float = 1) -> int:
    """The number of models of a problem whose weights are all 1, within a `share` of the limit.

    It puts back the factor by which `_Evaluation._pools` scales each pool.
    """
    windows = [
        (pool.size, *cardinality.window(pool))
        for cardinality in problem.cardinalities
        for pool in cardinality.pools
    ]
    left_out = prod(comb(size, fewest) for size, fewest, _ in windows)
    put_in = prod(perm(most, most - fewest) for _, fewest, most in windows)
    return int(_Evaluation(problem, share).total * left_out // put_in)


def marginals(problem: WeightedProblem) -> tuple[Number, list[Number], list[Number]]:
    """The weight of all models, of those where each variable is true, and of the true literals
    of each pool. All have one and the same factor left out."""
    small = len(problem.constraints) + len(problem.weights) < 200  # an agent meets these often
    return _cached_marginals(problem) if small else _Evaluation(problem).marginals()


@lru_cache(maxsize=4096)
def _cached_marginals(problem: WeightedProblem) -> tuple[Number, list[Number], list[Number]]:
    return _Evaluation(problem).marginals()


class _Evaluation:
    """The upward pass. `tallies` has each node's value, and `total` the weighted count."""

    def __init__(self, problem: WeightedProblem, share: float = 1) -> None:
        steps = int(share * limits.COUNTING_STEPS) + 200 * len(problem.constraints)
        self.problem, self.budget = problem, Budget(steps, _TOO_LONG)
        self.circuit = Circuit(problem.constraints, len(problem.weights), self.budget)
        bounds = [(cardinality.low, cardinality.high) for cardinality in problem.cardinalities]
        (low, self.high), (second_low, self.second_high), *_ = *bounds, (0, 0), (0, 0)
        self.strides: dict[int, int] = {}  # what a true literal adds to a tally's key
        for stride, cardinality in zip((1, _SECOND), problem.cardinalities):
            for literal in cardinality.literals:
                self.strides[literal] = self.strides.get(literal, 0) + stride
        self.nodes = self.circuit.nodes
        self.tallies: list[Tally] = [{}, {0: 1}]
        for kind, left, right in self.nodes[ONE + 1 :]:
            self.tallies.append(self._tally(kind, left, right))
        self.pools = [(self._add(LITERAL, 0, 0, tally), stride) for stride, tally in self._pools()]
        self.root = self.circuit.root
        for node, _ in self.pools:
            self.root = self._add(PRODUCT, self.root, node, self._tally(PRODUCT, self.root, node))
        top = self.tallies[self.root]
        self.allowed = {
            key: 1 for key in top if key % _SECOND >= low and key // _SECOND >= second_low
        }
        self.total = sum(top[key] for key in self.allowed)

    def marginals(self) -> tuple[Number, list[Number], list[Number]]:
        """The downward pass finds the derivative of the count by each node: the weight of all
        that is `around` it. A literal's marginal is its own weight times that."""
        around: list[Tally] = [{} for _ in self.nodes]
        around[self.root] = self.allowed
        for node in range(self.root, ONE, -1):
            kind, left, right = self.nodes[node]
            if kind in (SUM, PRODUCT) and around[node]:
                for child, sibling in (left, right), (right, left):
                    beside = self.tallies[sibling if kind == PRODUCT else ONE]
                    _pass_down(around[node], beside, self.tallies[child], around[child])

        def through(node: int) -> Iterator[tuple[int, Number]]:
            return ((key, self.tallies[node][key] * rest) for key, rest in around[node].items())

        leaves = [self.circuit.leaves.get(v, 0) for v in range(1, len(self.problem.weights) + 1)]
        true = [sum(weight for _, weight in through(leaf)) for leaf in leaves]
        pooled = [
            sum(key // stride * weight for key, weight in through(node))
            for node, stride in self.pools
        ]
        return self.total, true, pooled

    def _add(self, kind: int, left: int, right: int, tally: Tally) -> int:
        self.nodes.append((kind, left, right))
        self.tallies.append(tally)
        return len(self.nodes) - 1

    def _tally(self, kind: int, left: int, right: int) -> Tally:
        """A node's value from its operands', without the entries that pass an upper bound."""
        if kind == LITERAL:
            weights = self.problem.weights
            weight = weights[abs(left) - 1][left < 0] if abs(left) <= len(weights) else 1
            return {self.strides.get(left, 0): weight}
        first, second = self.tallies[left], self.tallies[right]
        if kind == SUM:
            return first | {key: first.get(key, 0) + weight for key, weight in second.items()}
        self.budget.spend(len(first) * len(second) // 4)
        tally: Tally = {}
        for i, a in first.items():
            for j, b in second.items():
                if (key := i + j) % _SECOND <= self.high and key // _SECOND <= self.second_high:
                    tally[key] = tally.get(key, 0) + a * b
        return tally

    def _pools(self) -> Iterator[tuple[int, Tally]]:
        """With j of n true, a pool weighs C(n, j) tʲ fⁿ⁻ʲ. That is (n − j) t / ((j + 1) f) times
        more for j + 1, and only these ratios are kept, so that the numbers stay short."""
        for stride, cardinality in zip((1, _SECOND), self.problem.cardinalities):
            for pool in cardinality.pools:
                (true, false), (fewest, most) = pool.weights, cardinality.window(pool)
                self.budget.spend((most - fewest) ** 2 // 8)
                ups = [(pool.size - j) * true for j in range(fewest, most)]
                downs = [j * false for j in range(most, fewest, -1)]
                rising = accumulate(ups, mul, initial=1)
                falling = reversed(list(accumulate(downs, mul, initial=1)))
                weights = zip(range(fewest, most + 1), map(mul, rising, falling))
                yield stride, {j * stride: weight for j, weight in weights}


def _pass_down(above: Tally, beside: Tally, child: Tally, around_child: Tally) -> None:
    """The chain rule: add to a child's derivative its parent's, times its sibling's value."""
    for i in child:
        for j, weight in beside.items():
            if i + j in above:
                around_child[i] = around_child.get(i, 0) + above[i + j] * weight
