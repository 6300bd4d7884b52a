"""The one tabular model: a Markov decision process, held sparsely by state-action *pair*.

Pairs are sorted by state and then action, so states may have different numbers of actions.
An episode ends in an *absorbing* state, which leads only to itself and pays nothing.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logicagent.errors import InputError
from logicagent.planning.tabular.sparse import Floats, Ints, Mask, SparseMatrix
from logicagent.wording import abridged

__all__ = ["MDP", "Floats", "Ints", "Mask"]

END = "end"  # the name of the state that is added to a Gymnasium table
LARGEST_REWARD = 1e280  # so that sums over the longest horizons stay within floating point
SUM_TOLERANCE = 1e-6  # lets float32 tables in; what is let in is rescaled to sum to 1
TYPED_TOLERANCE = 1.001e-3  # the same in a file, so that three times 0.333 passes


@dataclass(frozen=True, eq=False, repr=False)
class MDP:
    """Make one with `from_arrays`, `from_pairs`, `from_transitions`, `from_gymnasium` or `of`."""

    state: Ints  # of each pair
    action: Ints  # of each pair
    transition: SparseMatrix  # [pair, next state]
    reward: Floats  # expected, for each pair
    payoff: SparseMatrix | None = None  # [pair, next state], where the reward depends on the latter
    state_names: Sequence[Hashable] | None = None
    action_names: Sequence[Hashable] | None = None
    discount: float | None = None  # the γ that its file gives, if any

    def __post_init__(self) -> None:
        object.__setattr__(self, "transition", SparseMatrix.of(self.transition))
        chance, starts = self.transition.data, self.transition.indptr
        if len(chance) and not chance.min() >= 0:
            entry = int(np.argmin(chance >= 0))
            pair = int(np.searchsorted(starts, entry, "right")) - 1
            raise self._error(pair, f"{chance[entry]:g} is not a probability")
        table = self.transition.tidied()
        total = table @ np.ones(self.n_states)
        gap = np.abs(total - 1)
        if gap.max() > SUM_TOLERANCE:
            pair = int(np.argmax(gap > SUM_TOLERANCE))
            raise self._error(pair, f"the probabilities sum to {total[pair]:.9g}, not 1")
        if gap.max() > 1e-14:
            table = replace(table, data=table.data / np.repeat(total, np.diff(table.indptr)))
        for wrong in np.flatnonzero(~(np.abs(self.reward) <= LARGEST_REWARD)):
            cause = f"the reward is {self.reward[wrong]}, which is not within ±{LARGEST_REWARD}"
            raise self._error(int(wrong), cause)
        object.__setattr__(self, "transition", table)

    @property
    def n_states(self) -> int:
        return self.transition.width

    @cached_property
    def n_actions(self) -> int:
        return int(self.action.max()) + 1

    @cached_property
    def first(self) -> Ints:
        """The pairs of state s run from `first[s]` up to `first[s + 1]`."""
        return np.concatenate(([0], np.bincount(self.state, minlength=self.n_states).cumsum()))

    @cached_property
    def absorbing(self) -> Mask:
        """The states that no action leaves, and that pay nothing."""
        starts = self.transition.indptr
        stays = (np.diff(starts) == 1) & (self.transition.indices[starts[:-1]] == self.state)
        return np.logical_and.reduceat(stays & (self.reward == 0), self.first[:-1])

    def state_name(self, state: int) -> Hashable:
        return self.state_names[state] if self.state_names else int(state)

    def action_name(self, action: int) -> Hashable:
        return self.action_names[action] if self.action_names else int(action)

    def state_number(self, name: Hashable) -> int:
        """The number of the state with this name. In a model with no names they are the same."""
        if name not in self._numbers:
            known = ", ".join(abridged(map(repr, self._numbers), 6, self.n_states))
            raise InputError(f"there is no state {name!r}; the states are {known}")
        return self._numbers[name]

    @cached_property
    def _numbers(self) -> dict[Hashable, int]:
        return {self.state_name(state): state for state in range(self.n_states)}

    def following(self, chances: Floats) -> "MDP":
        """The model with one action: to take each pair with its chance, as a policy does."""
        taken, n = np.flatnonzero(chances), self.n_states
        rows = self.transition[taken]
        weighted = rows.data * np.repeat(chances[taken], np.diff(rows.indptr))
        starts = rows.indptr[np.searchsorted(taken, self.first)]
        table = SparseMatrix(weighted, rows.indices, starts, n)
        reward = np.add.reduceat(chances * self.reward, self.first[:-1])
        return MDP(np.arange(n), np.zeros(n, int), table, reward, state_names=self.state_names)

    def outcomes(self, pair: int) -> list[tuple[int, float, float]]:
        """Each next state that the pair can lead to, with its probability and its reward."""
        paid = {} if self.payoff is None else self.payoff.row(pair)
        otherwise = float(self.reward[pair]) if self.payoff is None else 0.0
        return [(to, p, paid.get(to, otherwise)) for to, p in self.transition.row(pair).items()]

    def outcomes_by_name(self, states: Sequence[str], actions: Sequence[str]) -> dict[str, Any]:
        """For each state, its [action, outcomes], each [next state, probability, reward]."""
        table: dict[str, list[Any]] = {name: [] for name in states}
        for pair, (state, action) in enumerate(zip(self.state.tolist(), self.action.tolist())):
            ends = [[states[to], round(p, 12), round(r, 12)] for to, p, r in self.outcomes(pair)]
            table[states[state]].append([actions[action], ends])
        return table

    def p(self, next_state: int, state: int, action: int) -> float:
        """The probability that `action` in `state` leads to `next_state`."""
        self.require_state(next_state)
        return self.transition.row(self.pair(state, action)).get(next_state, 0.0)

    def r(self, next_state: int, state: int, action: int) -> float:
        """The expected reward for that transition."""
        self.require_state(next_state)
        pair = self.pair(state, action)
        if self.payoff is None:
            return float(self.reward[pair])
        return self.payoff.row(pair).get(next_state, 0.0)

    def pair(self, state: int, action: int) -> int:
        """In an absorbing state every action does the same, so any of the model's is taken."""
        self.require_state(state)
        start, stop = self.first[state : state + 2]
        pair = int(start + np.searchsorted(self.action[start:stop], action))
        if pair < stop and self.action[pair] == action:
            return pair
        if self.absorbing[state] and 0 <= action < self.n_actions:
            return int(start)
        raise InputError(f"{self.describe(state)} has no action {action}")

    def describe(self, state: int) -> str:
        return f"state {self.state_name(state)!r}"

    def __repr__(self) -> str:
        return f"<MDP: {self.n_states:,} states, {len(self.state):,} state-action pairs>"

    def require_state(self, state: int) -> None:
        if not 0 <= state < self.n_states:
            raise InputError(f"there is no state {state}: they run from 0 to {self.n_states - 1}")

    def _error(self, pair: int, cause: str) -> InputError:
        action = self.action_name(self.action[pair])
        return InputError(f"{self.describe(self.state[pair])}, action {action!r}: {cause}")

    @classmethod
    def from_pairs(
        cls, state: ArrayLike, action: ArrayLike, transition: Any, reward: ArrayLike, **more: Any
    ) -> "MDP":
        """From flat arrays: row i of `transition` and `reward[i]` are for `state[i], action[i]`.

        `transition` is a sparse or dense matrix. A state with no pair becomes absorbing.
        """
        states, actions = _indices(state, "state"), _indices(action, "action")
        table = SparseMatrix.of(transition)
        rewards = np.array(reward, dtype=float)
        if not states.shape == actions.shape == rewards.shape == table.shape[:1]:
            sizes = f"{states.size}, {actions.size}, {table.shape[0]} and {rewards.size}"
            raise InputError(f"states, actions, transition rows and rewards number {sizes}")
        n = table.shape[1]
        if n == 0 or states.max(initial=0) >= n:
            raise InputError(f"state {states.max(initial=0)} has no column among the {n} given")
        ends = np.flatnonzero(np.bincount(states, minlength=n) == 0)
        table = table.with_loops(ends)  # always a copy, since the model tidies its table in place
        states = np.concatenate((states, ends))
        actions, rewards = (np.concatenate((x, 0 * ends)) for x in (actions, rewards))
        key = states * (actions.max() + 1) + actions
        if (key[1:] <= key[:-1]).any():
            order = np.argsort(key, kind="stable")
            states, actions, rewards = states[order], actions[order], rewards[order]
            table = table[order]
            for twice in np.flatnonzero(np.diff(key[order]) == 0):
                raise InputError(f"state {states[twice]}, action {actions[twice]} is given twice")
        return cls(states, actions, table, rewards, **more)

    @classmethod
    def from_arrays(cls, p: ArrayLike, r: ArrayLike) -> "MDP":
        """From dense `p[state, action, next_state]`, and `r` by the first 1, 2 or 3 of those.

        A reward of −∞ says that the state does not have the action.
        """
        chance, reward = _numbers(p, "p"), _numbers(r, "r")
        if chance.ndim != 3 or chance.shape[0] != chance.shape[2] or not chance.size:
            raise InputError(f"p must be [state, action, next state]; its shape is {chance.shape}")
        if reward.shape != chance.shape[: reward.ndim]:
            raise InputError(f"r has the shape {reward.shape}, and p has {chance.shape}")
        n, width, _ = chance.shape
        rows, payoff = chance.reshape(-1, n), None
        if reward.ndim < 3:
            expected = np.repeat(reward, n * width // reward.size)
        else:
            paid = reward.reshape(-1, n)
            expected = (rows * np.where((rows == 0) & np.isneginf(paid), 0, paid)).sum(axis=1)
            expected[np.isneginf(paid).all(axis=1)] = -np.inf
        offered = ~np.isneginf(expected)
        for state in np.flatnonzero(~offered.reshape(n, width).any(axis=1)):
            raise InputError(f"state {state} has no action: each has the reward -inf")
        if reward.ndim == 3:
            payoff = SparseMatrix.of(paid[offered])
        states, actions = np.divmod(np.flatnonzero(offered), width)
        return cls(states, actions, SparseMatrix.of(rows[offered]), expected[offered], payoff)

    @classmethod
    def from_transitions(
        cls,
        transitions: Iterable[tuple[Any, Any, Any, float, float]],
        states: Iterable[Hashable] = (),
        actions: Iterable[Hashable] = (),
    ) -> "MDP":
        """From `(state, action, next_state, probability, reward)`, with any hashable names.

        Names are numbered as they first appear, after those in `states` and `actions`, and are
        kept in `state_names` and `action_names`. A state with no action becomes absorbing.
        """
        state_number = {name: number for number, name in enumerate(dict.fromkeys(states))}
        action_number = {name: number for number, name in enumerate(dict.fromkeys(actions))}
        rows = []
        for row in transitions:
            if not isinstance(row, (tuple, list, np.ndarray)) or len(row) != 5:
                wanted = "(state, action, next_state, probability, reward)"
                raise InputError(f"a transition is {wanted}, not {row!r:.60}")
            state, action, next_state, probability, reward = row
            origin = state_number.setdefault(state, len(state_number))
            choice = action_number.setdefault(action, len(action_number))
            target = state_number.setdefault(next_state, len(state_number))
            rows.append((origin, choice, target, probability, reward))
        if not state_number:
            raise InputError("the model has no states")
        rows += [
            (end, 0, end, 1, 0) for end in set(state_number.values()) - {row[0] for row in rows}
        ]
        columns = _numbers(rows, "the transitions").T
        return cls.from_columns(columns, list(state_number), list(action_number))

    @classmethod
    def from_columns(
        cls, columns: Floats, states: Sequence[Hashable], actions: Sequence[Hashable]
    ) -> "MDP":
        """From the five columns of `from_transitions`, with numbers in place of the names."""
        n, width = len(states), len(actions) or 1
        origin, choice, target, chance, paid = columns
        keys, pair = np.unique((origin * width + choice).astype(int), return_inverse=True)
        cells, cell = np.unique(pair * n + target.astype(int), return_inverse=True)
        mass, gain = np.bincount(cell, chance), np.bincount(cell, chance * paid)
        mass[cell[chance < 0]] = chance[chance < 0]  # so that a sum cannot hide one
        layout = cells % n, np.searchsorted(cells, np.arange(len(keys) + 1) * n)
        return cls(
            keys // width,
            keys % width,
            SparseMatrix(np.asarray(mass, float), layout[0].copy(), layout[1].copy(), n),
            np.bincount(pair, chance * paid).astype(float),
            SparseMatrix(np.asarray(gain / np.where(mass, mass, 1)), *layout, n),
            states,
            actions,
        )

    @classmethod
    def from_gymnasium(cls, table: Any) -> "MDP":
        """From `P[state][action] = [(probability, next_state, reward, terminated), ...]`.

        If an episode can end in a state that is not absorbing, one absorbing state is added last.
        """
        n = len(table)
        rows = [
            (state, action, *outcome)
            for state, choices in _items(table)
            for action, outcomes in _items(choices)
            for outcome in outcomes or [(0, state, 0, False)]
        ]
        for state, action, *outcome in rows:
            if len(outcome) != 4 or not (0 <= state < n and 0 <= outcome[1] < n):
                wanted = f"(probability, next state, reward, terminated), with states below {n}"
                raise InputError(f"state {state}, action {action}: {outcome} is not {wanted}")
        not_absorbing = {state for state, _, _, to, reward, _ in rows if to != state or reward}
        transitions = (
            (state, action, END if ends and to in not_absorbing else to, probability, reward)
            for state, action, probability, to, reward, ends in rows
        )
        width = max((row[1] for row in rows), default=0) + 1
        return cls.from_transitions(transitions, range(n), range(width))

    @classmethod
    def of(cls, model: Any) -> "MDP":
        """The model of a lake or world, a Gymnasium environment or `P` table, or a course's class.

        The last needs `n_states`, `n_actions`, `p` and `r`.
        """
        for holder in ("unwrapped", "world", "mdp"):
            model = getattr(model, holder, model)
        if isinstance(model, MDP):
            return model
        model = getattr(model, "P", model)
        if isinstance(model, Mapping):
            return cls.from_gymnasium(model)
        if not all(hasattr(model, name) for name in ("n_states", "n_actions", "p", "r")):
            raise InputError(f"a {type(model).__name__} is not a tabular model; see MDP.of")
        states, actions = range(model.n_states), range(model.n_actions)
        transitions = (
            (state, action, to, chance, model.r(to, state, action) if chance else 0)
            for state in states
            for action in actions
            for to in states
            if (chance := model.p(to, state, action)) or to == state
        )
        return cls.from_transitions(transitions, states, actions)


def _items(table: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(table, str) or not np.iterable(table):
        raise InputError(f"a table P[state][action] lists outcomes, and this holds {table!r:.60}")
    return table.items() if isinstance(table, Mapping) else enumerate(table)


def _numbers(values: Any, what: str) -> Floats:
    try:
        return np.asarray(values.toarray() if hasattr(values, "toarray") else values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a regular table of numbers: {error}") from None


def _indices(values: ArrayLike, what: str) -> Ints:
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0):
        raise InputError(f"each {what} must be a whole number, from 0 up")
    return array.astype(np.int64)
