"""Solve the MDP over a cave's knowledge states.

Every move visits a square, spends the arrow or ends the game. So the states fall into *stages*
by how many of these things have been done, and each stage leads only to the next. The planner
is given the last stage first, a block at a time. Memory stays small, and no move is left out.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, hstack

from logicagent.planning.tabular import value_iteration
from logicagent.planning.tabular.model import MDP
from logicagent.worlds.wumpus.strategies.knowledge_states import (
    POSES,
    SHOT,
    STEP,
    Array,
    Facts,
    KnowledgeStates,
)

BLOCK = 20_000  # states


class Block:
    """Some states in sorted order, and the moves that are open to them.

    What a move leads to does not depend on where its walk began. So it has one *row*, for all
    the states that differ only in their pose.
    """

    def __init__(self, cave: KnowledgeStates, states: Array) -> None:
        self.cave, self.states = cave, states
        knowledge, self._knows = np.unique(states // POSES, return_inverse=True)
        which, self.move = cave.moves(knowledge)
        self._first = np.searchsorted(which, np.arange(len(knowledge) + 1))
        self.reward, self.risk, self.prize = np.zeros((3, len(which)))
        rows, chances, results = map(np.concatenate, zip(*self._outcomes(knowledge[which])))
        self.next_states, columns = np.unique(cave.canonical(results), return_inverse=True)
        self.leads = csr_array((chances, (rows, columns)), (len(which), len(self.next_states)))

    def _outcomes(self, knowledge: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Fill in each row's reward, risk and prize. Yield rows, chances and next states."""
        cave, move = self.cave, self.move
        climbs, shots = np.flatnonzero(move < STEP), np.flatnonzero(move >= SHOT)
        steps = np.flatnonzero((move >= STEP) & (move < SHOT))
        for rows, effects in (
            (climbs, cave.climb(Facts.of(knowledge[climbs]))),
            (steps, cave.step(Facts.of(knowledge[steps]), move[steps] - STEP)),
            (shots, cave.shoot(Facts.of(knowledge[shots]), move[shots] - SHOT)),
        ):
            self.reward[rows], self.risk[rows], self.prize[rows], outcomes = effects
            for chance, result in outcomes:
                possible = np.flatnonzero(chance)
                yield rows[possible], chance[possible], result[possible]

    def choices(self) -> tuple[Array, Array, Array]:
        """How many moves each state has; and for each of those, its row and its walk's cost."""
        first, counts = self._first[self._knows], np.diff(self._first)[self._knows]
        rows = np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts)
        visited, which = np.unique(Facts.of(self.states // POSES).visited, return_inverse=True)
        walks = self.cave.walks(visited)
        origins = (which * POSES + self.states % POSES) * walks.shape[2]
        actions = walks.ravel()[np.repeat(origins, counts) + self.move[rows]]
        return counts, rows, actions * float(self.cave.variant.action_cost)

    def mdp(self, later: Array) -> MDP:
        """The block as an MDP, where `later` is the value of each of the next states.

        Its states are the block's, then the end of each row's walk, then the next states, which
        pay their value, and last the end of the game.
        """
        counts, rows, cost = self.choices()
        own, walked = len(counts), len(self.move)
        end = own + walked + len(later)
        over = np.maximum(1 - self.leads.sum(axis=1), 0)
        onward = hstack([self.leads, csr_array(over[:, None])], format="csr")
        # Only a move's last action is left to chance. Every other pair has one next state.
        walks, payouts = np.ones(len(rows), np.uint8), np.ones(len(later) + 1, np.uint8)
        chance = np.concatenate((walks, onward.data, payouts))
        targets = own + rows, own + walked + onward.indices, np.full(len(payouts), end)
        lengths = np.concatenate(([0], walks, np.diff(onward.indptr), payouts), dtype=np.int32)
        layout = np.concatenate(targets, dtype=np.int32), lengths.cumsum(dtype=np.int32)
        state = np.concatenate((np.repeat(np.arange(own), counts), np.arange(own, end + 1)))
        action = np.concatenate((self.move[rows], np.zeros(end + 1 - own, int)))
        reward = np.concatenate((-cost, self.reward, later, [0]))
        return MDP(state, action, csr_array((chance, *layout), (len(state), end + 1)), reward)

    def solve(self, next_stage: Array, its_values: Array) -> tuple[Array, Array, Array]:
        """Each state's best move and value, and the value of each row at the end of its walk."""
        later = its_values[np.searchsorted(next_stage, self.next_states)]
        policy, value = value_iteration(self.mdp(later), gamma=1, theta=0)
        own = len(self.states)
        return policy[:own], value[:own].copy(), value[own : own + len(self.move)]


def solve_cave(cave: KnowledgeStates) -> list[Array]:
    """The tables of a `Policy`."""
    chances, states = map(np.concatenate, zip(*cave.beginnings()))
    first, which = np.unique(cave.canonical(states[chances > 0]), return_inverse=True)
    stages = [first]
    while len(stages[-1]):
        found = np.sort(np.concatenate([block.next_states for block in _blocks(cave, stages[-1])]))
        stages.append(found[np.diff(found, prepend=-1) > 0])
    values = [np.zeros(0)] * len(stages)
    for n in reversed(range(len(stages) - 1)):
        solved = (
            block.solve(stages[n + 1], values[n + 1])[1] for block in _blocks(cave, stages[n])
        )
        values[n] = np.concatenate(list(solved))
    return _follow(cave, stages, values, np.bincount(which, chances[chances > 0]))


def _blocks(cave: KnowledgeStates, states: Array) -> Iterator[Block]:
    return (Block(cave, states[at : at + BLOCK]) for at in range(0, len(states), BLOCK))


def _follow(
    cave: KnowledgeStates, stages: list[Array], values: list[Array], chance: Array
) -> list[Array]:
    """Keep just the states to which the best moves can lead, and add up how the games end."""
    parts, states, start_value, gold, death = [], stages[0], chance @ values[0], 0.0, 0.0
    for next_stage, its_values in zip(stages[1:], values[1:]):
        block = Block(cave, states)
        best, _, worth = block.solve(next_stage, its_values)
        counts, rows, cost = block.choices()
        parts.append((states, best, counts, block.move[rows], worth[rows] - cost, block.risk[rows]))
        taken = rows[block.move[rows] == np.repeat(best, counts)]
        gold, death = gold + chance @ block.prize[taken], death + chance @ block.risk[taken]
        reached = np.unique(block.leads[taken].indices)
        states, chance = block.next_states[reached], (chance @ block.leads[taken])[reached]
        if not len(states):
            break
    summary = np.array([start_value, gold, death, sum(map(len, stages))])
    return [summary, *map(np.concatenate, zip(*parts))]
