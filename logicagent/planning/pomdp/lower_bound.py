"""A lower bound on a POMDP's value, by point-based backups along simulated trials.

Every alpha vector here is the value of a conditional plan that could be carried out, so the
bound holds whenever the work is stopped.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from logicagent import limits
from logicagent.planning.alpha import LONGEST_EPISODE, AlphaPolicy, horizon, visible_values
from logicagent.planning.pomdp import Floats, Indices
from logicagent.planning.pomdp.beliefs import (
    BATCH,
    Dynamics,
    as_columns,
    batches,
    best_columns,
    distinct,
)

_DEPTH = 40  # trials deepen to this, and further while nothing beats the blind plans
_RANDOM_STEPS = 0.1  # the share of a trial's actions that are random
_GUIDED_TRIALS = 0.15  # the share of trials that act on the true state, to find far rewards;
_GUIDED_AT_FIRST = 0.8  # and the same while they deepen


@dataclass(eq=False, slots=True, repr=False)
class ConditionalPlan:
    """Do `action`, and go on with one of the plans in `then`, according to the observation."""

    action: int
    vector: Floats
    then: list["ConditionalPlan"]


def _with_sequels(plans: Iterable[ConditionalPlan]) -> list[ConditionalPlan]:
    """These plans, and all that they can lead to."""
    found = list(plans)
    seen = set(found)
    for plan in found:
        for sequel in plan.then:
            if sequel not in seen:
                seen.add(sequel)
                found.append(sequel)
    return found


class Plans:
    """The plans that backups choose from, with their alpha vectors in one array."""

    def __init__(self, plans: list[ConditionalPlan]) -> None:
        self._keep(plans, np.array([plan.vector for plan in plans]), np.zeros(len(plans), np.intp))

    def _keep(self, plans: list[ConditionalPlan], vectors: Floats, used: Indices) -> None:
        self.kept, self.vectors, self._columns = plans, vectors, as_columns(vectors)
        self.used = used  # the round in which each plan was last of use

    def best(self, beliefs: Floats) -> tuple[Indices, Floats]:
        """Each belief's best plan, and its value there."""
        return best_columns(beliefs, self._columns)

    def add(self, plans: list[ConditionalPlan], now: int) -> None:
        if plans:
            vectors = np.vstack([self.vectors, *(plan.vector for plan in plans)])
            self._keep(self.kept + plans, vectors, np.append(self.used, [now] * len(plans)))

    def forget(self, before: int) -> None:
        """Stop choosing from plans that were last of use before this round. They slow backups."""
        kept = np.flatnonzero(self.used >= before)
        self._keep([self.kept[k] for k in kept], self.vectors[kept], self.used[kept])


class LowerBound:
    def __init__(self, dynamics: Dynamics, qmdp: AlphaPolicy, seed: int) -> None:
        self.dynamics, self.model = dynamics, dynamics.model
        self.qmdp = qmdp.vectors  # [action, state]
        self.random = np.random.default_rng(abs(seed))
        self.round = self.plan_count = 0
        self.work = 0  # multiplications in backups: a measure of effort that needs no clock
        self.sensor = [matrix.tocoo() for matrix in self.model.sensor]
        self.plans = Plans([self._blind_plan(action) for action in range(len(self.model.actions))])

    def _blind_plan(self, action: int) -> ConditionalPlan:
        """The plan that repeats one action, blindly."""
        transition, reward = [self.model.transition[action]], self.model.reward[[action]]
        return ConditionalPlan(
            action, visible_values(transition, reward, self.model.discount)[0], []
        )

    def value(self) -> float:
        return float((self.plans.vectors @ self.model.start).max())

    def _best(self) -> int:
        return int((self.plans.vectors @ self.model.start).argmax())

    def policy(self) -> AlphaPolicy:
        """The best plan for the start, and all that it leads to.

        As each plan's sequels are there too, choosing the best vector afresh at every step earns
        at least the bound. With only the vectors that are best somewhere, it might not.
        """
        plans = _with_sequels([self.plans.kept[self._best()]])
        return AlphaPolicy(np.array([p.vector for p in plans]), np.array([p.action for p in plans]))

    def improve(self) -> Iterator[None]:
        """Work in rounds, pausing often, until it is done or the plans fill the memory allowed."""
        room = limits.POMDP_ENTRIES // (len(self.model.states) + 50)
        blind, depth, informed = self.value(), 5, False
        for self.round in count(1):
            layers = []
            # Every eighth round goes twice as deep, every sixteenth four times, and so on.
            power_of_two = self.round & -self.round  # the largest that divides it
            deeper = min(depth, _DEPTH) * power_of_two // 4
            for beliefs in self._trials(max(depth, deeper), informed):
                layers.append(beliefs[distinct(beliefs)])
                yield
            if not layers:
                return  # the bounds meet at the start
            fallback = self._fallback()
            for beliefs in reversed(layers):  # last first, so values reach the start in one round
                self._back_up(beliefs, fallback)
                yield
            self.plans.used[self._best()] = self.round
            self.plans.forget(before=self.round - min(self.round // 8, 8))
            informed = depth >= _DEPTH and self.value() > blind + 1e-9 * (1 + abs(blind))
            if not informed:
                depth = min(2 * depth, LONGEST_EPISODE)
            if self.plan_count > room:
                self.plan_count = len(_with_sequels(self.plans.kept))
                if self.plan_count > 0.9 * room:
                    return

    def _trials(self, depth: int, informed: bool) -> Iterator[Floats]:
        """The beliefs of several simulated episodes, step by step."""
        size, actions, observations = self.dynamics.shape
        depth = min(depth, horizon(self.model.discount, 1e-3), limits.POMDP_ENTRIES // (4 * size))
        # Few trials spread values quickly at first, and more of them refine the values later.
        widest = BATCH // max(actions * max(size, observations), depth * size // 4)
        trials = max(1, min(8 + self.round // 2, 64, widest))
        states = self.random.choice(size, trials, p=self.model.start)
        beliefs = np.tile(self.model.start, (trials, 1))
        guided = self.random.random(trials) < (_GUIDED_TRIALS if informed else _GUIDED_AT_FIRST)
        for _ in range(depth):
            best, least = self.plans.best(beliefs)
            # A trial ends where the bound meets QMDP's, since nothing is left to gain there.
            going = (beliefs @ self.qmdp.T).max(axis=1) > least + 1e-9
            if not going.any():
                return
            states, beliefs, guided = states[going], beliefs[going], guided[going]
            yield beliefs
            greedy = [self.plans.kept[k].action for k in best[going]]
            chosen = np.where(guided, self.qmdp[:, states].argmax(axis=0), greedy)
            explore = self.random.random(len(chosen)) < _RANDOM_STEPS
            chosen[explore] = self.random.integers(actions, size=explore.sum())
            states, beliefs = self.dynamics.step(states, beliefs, chosen, self.random)

    def _fallback(self) -> Indices:
        """For each action and observation, a sequel for beliefs that never expect to see it."""
        size, actions, observations = self.dynamics.shape
        parts = map(self.dynamics.likelihood, batches(actions * observations, size))
        return np.concatenate([self.plans.best(rows)[0] for rows in parts])

    def _back_up(self, beliefs: Floats, fallback: Indices) -> None:
        """Find each belief's best plan that is one step longer, and keep it if it is a gain."""
        size, actions, observations = self.dynamics.shape
        rows = np.arange(len(beliefs))
        branches = self.dynamics.branches(beliefs)
        sequels, future = np.tile(fallback, (len(beliefs), 1)), np.zeros(len(branches.pair))
        for part in batches(len(future), size):
            best, future[part] = self.plans.best(self.dynamics.successors(branches, part))
            sequels[branches.pair[part] // actions, branches.outcome[part]] = best
        self.work += len(future) * (self.plans.vectors.size + 50 * size)
        expected = np.bincount(branches.pair, future, len(beliefs) * actions).reshape(-1, actions)
        chosen = (beliefs @ self.model.reward.T + self.model.discount * expected).argmax(axis=1)
        sequels = sequels.reshape(-1, actions, observations)[rows, chosen]

        vectors = np.empty_like(beliefs)
        for action in set(chosen.tolist()):
            vectors[chosen == action] = self._vectors(action, sequels[chosen == action])
        current = self.plans.best(beliefs)[0]
        old = np.einsum("bs,bs->b", beliefs, self.plans.vectors[current])
        new = np.einsum("bs,bs->b", beliefs, vectors)
        gains = new > old + 1e-9 * abs(old)
        self.plans.used[sequels] = self.plans.used[current[~gains]] = self.round
        different = {(chosen[b], sequels[b].tobytes()): b for b in rows[gains]}
        longer = []
        for b in different.values():
            then = [self.plans.kept[k] for k in set(sequels[b].tolist())]
            longer.append(ConditionalPlan(chosen[b], vectors[b].copy(), then))
        self.plans.add(longer, self.round)
        self.plan_count += len(longer)

    def _vectors(self, action: int, sequels: Indices) -> Floats:
        """α(s) = R(s, a) + γ Σ P(s′ | s, a) P(o | a, s′) α_o(s′), for each row of sequels α_o."""
        sensor, starts = self.sensor[action], self.model.sensor[action].indptr[:-1]
        future = np.empty((len(sequels), len(starts)))
        for part in batches(len(sequels), sensor.nnz):
            values = self.plans.vectors.take(sequels[part, sensor.col] * len(starts) + sensor.row)
            future[part] = np.add.reduceat(values * sensor.data, starts, axis=1)
        expected: Floats = (self.dynamics.transition[action] @ future.T).T
        vectors: Floats = self.model.reward[action] + self.model.discount * expected
        return vectors
