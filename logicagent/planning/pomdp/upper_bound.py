"""An upper bound on a POMDP's value: Hauskrecht's fast informed bound, then a set of points.

The value is convex. So if a belief is λ times a point plus a rest, it is worth at most λ times
the point's bound plus the informed bound of the rest. Splitting every successor of every point
in this way gives a finite MDP over the points, whose values are upper bounds again.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from logicagent import limits
from logicagent.planning.alpha import AlphaPolicy, visible_values
from logicagent.planning.pomdp import Floats, Indices
from logicagent.planning.pomdp.beliefs import Branches, Dynamics, batches, distinct
from logicagent.planning.pomdp.lower_bound import LowerBound


class _Split(NamedTuple):
    """For each branch: its successor is `share` × the `point`, plus a rest worth `rest`."""

    point: Indices
    share: Floats
    rest: Floats


class UpperBound:
    def __init__(self, dynamics: Dynamics, qmdp: AlphaPolicy) -> None:
        self.dynamics, self.model = dynamics, dynamics.model
        self.q = qmdp.vectors  # [action, state]
        self.points = self.model.start[None]
        self.values = self._informed(self.points)

    def value(self) -> float:
        return float(min(self.values[0], self._informed(self.points[:1])[0]))

    def _informed(self, beliefs: Floats) -> Floats:
        values: Floats = (beliefs @ self.q.T).max(axis=1)
        return values

    def improve(self, lower: LowerBound) -> Iterator[None]:
        """Tighten the bound, pausing often, until more points would pass the memory allowed."""
        size, actions, observations = self.dynamics.shape
        if size * actions * observations <= limits.POMDP_ENTRIES:
            yield from self._fast_informed_bound()
        while len(self.points) * actions * max(size, observations) <= limits.POMDP_ENTRIES // 4:
            self.values = np.minimum(self.values, self._informed(self.points))
            branches = self.dynamics.branches(self.points)
            split = yield from self._split(branches)
            before, policy = self.values, self._solve(branches, split)
            yield
            grown = self._grow(branches, split, policy, lower)
            if not grown and np.allclose(before, self.values, 1e-9, 0):
                return

    def _fast_informed_bound(self) -> Iterator[None]:
        """Q(s, a) ← R(s, a) + γ Σ_o max_a′ Σ_s′ P(s′ | s, a) P(o | a, s′) Q(s′, a′)."""
        size, actions, _ = self.dynamics.shape
        sensors = [m[:, np.unique(m.indices)] for m in self.model.sensor]
        for _ in range(1000):
            old, self.q = self.q, self.q.copy()
            for action, transition in enumerate(self.dynamics.transition):
                weighted = self.q.T[:, :, None] * sensors[action].toarray()[:, None, :]
                ahead = (transition @ weighted.reshape(size, -1)).reshape(size, actions, -1)
                future = ahead.max(axis=1).sum(axis=1)
                self.q[action] = self.model.reward[action] + self.model.discount * future
                yield
            if (old - self.q).max() <= 1e-3 * (1 - self.model.discount) * abs(old).max():
                return

    def _split(self, branches: Branches) -> Generator[None, None, _Split]:
        """Give each successor the point that bounds it most tightly."""
        count = len(branches.pair)
        split = _Split(np.zeros(count, np.intp), np.zeros(count), np.zeros(count))
        supports, point_q = list(map(np.flatnonzero, self.points)), self.points @ self.q.T
        for part in batches(count, 8 * len(self.model.states)):
            rows = np.ascontiguousarray(self.dynamics.successors(branches, part).T)
            row_q, least = self.q @ rows, np.full(rows.shape[1], np.inf)
            for point, support in enumerate(supports):
                with np.errstate(over="ignore"):
                    share = (rows[support] / self.points[point, support, None]).min(axis=0)
                rest = (row_q - point_q[point, :, None] * share).max(axis=0)
                bound = rest + share * (self.values[point] - 1e-9 * abs(self.values[point]))
                better = np.flatnonzero(bound < least)
                least[better], split.point[part][better] = bound[better], point
                split.share[part][better], split.rest[part][better] = share[better], rest[better]
                yield
        return split

    def _solve(self, branches: Branches, split: _Split) -> Indices:
        """Lower the points' values to those of the MDP over them. Gives its best pairs."""
        count, actions, discount = len(self.points), len(self.q), self.model.discount
        pairs = count * actions
        reward = (self.points @ self.model.reward.T).ravel()
        reward += discount * np.bincount(branches.pair, split.rest, pairs)
        # What no point accounts for goes to one more state, which is absorbing and pays nothing.
        leak = 1 - np.bincount(branches.pair, split.share, pairs + actions)
        pair = np.append(branches.pair, np.arange(pairs + actions))
        target = np.append(split.point, np.full(pairs + actions, count))
        moves = csr_array((np.append(split.share, leak.clip(0)), (pair, target)))
        reward = np.append(reward, np.zeros(actions))
        by_action = [moves[action::actions] for action in range(actions)]
        _, value = visible_values(by_action, reward.reshape(-1, actions).T, discount)
        self.values = np.minimum(self.values, value[:count])
        q = (reward + discount * (moves @ value))[:pairs].reshape(count, actions)
        best: Indices = np.arange(count) * actions + q.argmax(axis=1)
        return best

    def _grow(self, branches: Branches, split: _Split, policy: Indices, lower: LowerBound) -> bool:
        """Add the successors that the optimistic policy meets most and whose gap is widest."""
        count = len(self.points)
        taken = np.flatnonzero(np.isin(branches.pair, policy))
        origin = branches.pair[taken] // len(self.q)
        point, share, rest = split.point[taken], split.share[taken], split.rest[taken]
        flow = csr_array((self.model.discount * share, (point, origin)), (count, count))
        visits = arriving = np.eye(1, count)[0]
        for _ in range(100):
            arriving = flow @ arriving
            visits = visits + arriving
        bound = rest + share * self.values[point]
        chance, gap = np.zeros(len(taken)), np.zeros(len(taken))
        for part in batches(len(taken), len(self.model.states)):
            rows = self.dynamics.successors(branches, taken[part])
            chance[part], gap[part] = rows.sum(1), bound[part] - lower.plans.best(rows)[1]
        priority = (visits[origin] + 1e-9) * gap * (share < chance * (1 - 1e-9))
        wanted = 4 + count // 2
        best = np.argsort(-priority)[: min(4 * wanted, int((priority > 0).sum()))]
        found = self.dynamics.successors(branches, taken[best]) / chance[best, None]
        points, values = np.vstack([self.points, found]), bound[best] / chance[best]
        kept = distinct(points)[: count + wanted]
        self.points, self.values = points[kept], np.append(self.values, values)[kept]
        return len(kept) > count
