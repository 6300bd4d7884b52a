"""A policy's values, roughly, for one round of modified policy iteration.

It begins with the cheapest method, and moves on to the next where that proves too slow.
A costly one may not help a policy that is still changing, so sweeps get a share of the time.
"""

from enum import Enum, auto

import numpy as np

from logicagent.planning.tabular import bellman, equations
from logicagent.planning.tabular.bellman import ROUNDING, SMALL
from logicagent.planning.tabular.extra import Extra
from logicagent.planning.tabular.model import MDP, Floats, Ints
from logicagent.planning.tabular.sparse import LARGE_COLUMNS, Matrix, Table

_SLOW = 4  # rounds of sweeps left to do, from which another method is worth trying
_STEPS = 50  # of BiCGSTAB in a round, at most
_AFTER_FAILURE = 800  # sweeps, at most, that follow where BiCGSTAB does not converge
_GROUP = 24  # states in a group, on a grid


class Method(Enum):
    SWEEPS = auto()  # enough, if the chain soon forgets where it started
    KRYLOV = auto()  # BiCGSTAB over sweeps
    GROUPS = auto()  # BiCGSTAB over sweeps that start from the values of groups of states
    ELIMINATION = auto()  # exact, but only if it would not fill the matrix


class RoughEvaluation:
    def __init__(self, mdp: MDP, gamma: float, theta: float, extra: Extra) -> None:
        self.mdp, self.gamma, self.theta, self.extra = mdp, gamma, theta, extra
        self.method = Method.SWEEPS
        self.sweeps = 10 if mdp.transition.dense else 50  # in a round, at most
        self.cost = np.inf  # of an elimination, in sweeps
        self.sweeps_due = 0.0  # before a costly method is tried again
        self.group: Ints | None = None

    def __call__(
        self, chain: Matrix, reward: Floats, before: Floats, value: Floats, switched: float
    ) -> Floats:
        """A backup took the values from `before` to `value`, and this share of states switched.

        The fewer that switched, the more exactly the policy's values are worth knowing.
        """
        change, size = value - before, np.abs(value).max()
        target = max(self.theta * (1 - self.gamma) * min(1, size), ROUNDING * size) / 2
        largest, first_span = np.abs(change).max(), np.ptp(change)
        if largest <= target:  # only tiny values still grow, which no span would show
            return self._sweep(chain, reward, value, -1)[0]
        if self.sweeps_due <= 0 and self.method in (Method.KRYLOV, Method.GROUPS):
            error = min(0.01, max(10 * switched, 1e-5, target / largest / 10))
            if (to_come := self._by_krylov(chain, change, error)) is not None:
                return before + to_come
            self.method = Method(self.method.value + 1)
            self.sweeps_due = min(self.cost / 2, _AFTER_FAILURE)
        enough = max(first_span * switched / 30, target)
        value, span = self._sweep(chain, reward, value, enough)
        self.sweeps_due -= self.sweeps
        if span <= enough:
            return value
        rate = max(np.log(max(first_span / span, 1)) / self.sweeps, 1 - self.gamma)
        return self._after_slow_sweeps(chain, reward, value, np.log(span / target) / rate)

    def _sweep(
        self, chain: Matrix, reward: Floats, value: Floats, enough: float
    ) -> tuple[Floats, float]:
        """Sweep until the span of the changes is small enough. Gives the values and that span."""
        for number in range(1, self.sweeps + 1):
            old, value = value, chain @ (self.gamma * value)
            value += reward
            if number % 4 == 2 and np.ptp(value - old) <= enough:  # a look costs half a sweep
                break
        change = value - old
        return value + bellman.extrapolation(change, self.gamma), float(np.ptp(change))

    def _after_slow_sweeps(
        self, chain: Matrix, reward: Floats, value: Floats, sweeps_left: float
    ) -> Floats:
        """Move on from sweeps, or eliminate if that is due and quicker than those left to do."""
        if self.method is Method.SWEEPS and sweeps_left > _SLOW * self.sweeps:
            self.cost = equations.elimination_cost(chain)
            self.method = Method.KRYLOV if self._suits_krylov(value) else Method.ELIMINATION
        elif self.method is Method.ELIMINATION and self.sweeps_due <= 0:
            self.cost = equations.elimination_cost(chain)
            if self.cost == np.inf:  # begin again, as the policy may have changed
                self.method = Method.SWEEPS
            elif sweeps_left - self.sweeps_due > self.cost:  # or it has long been due
                self.sweeps_due = self.cost / 3
                return equations.eliminate(chain, reward, self.gamma)
        return value

    def _suits_krylov(self, value: Floats) -> bool:
        """It pays only in a large model, and its errors would swamp any tiny values."""
        size = np.abs(value[~self.mdp.absorbing])
        return len(value) > LARGE_COLUMNS and bool(size.min() > 1e-6 * size.max())

    def _by_krylov(self, chain: Matrix, reward: Floats, error: float) -> Floats | None:
        from logicagent.planning.tabular import krylov

        n, gamma = len(reward), self.gamma
        if not isinstance(chain, Table):  # a dense one gains nothing by a preconditioner
            return krylov.solve(chain, reward, gamma, np.copy, error, _STEPS)
        compiled = n > SMALL and self.extra.load("symmetric")
        sweep = (compiled or krylov).sweeper(chain, gamma)
        start: equations.Solver = np.zeros_like
        if self.method is Method.GROUPS:
            if self.group is None:  # off a grid, their own elimination takes the cube of the count
                count = n / _GROUP if self.cost < np.inf else min(n / _GROUP, 15 * n ** (1 / 3))
                self.group = krylov.groups(chain, int(count))
            start = krylov.by_groups(chain, gamma, self.group)
        steps = int(min(_STEPS, 5 + self.cost / 25))
        return krylov.solve(chain, reward, gamma, lambda r: sweep(r, start(r)), error, steps)
