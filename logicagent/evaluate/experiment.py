"""An experiment, and the playing of one batch of its episodes in this process."""

import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from logicagent.errors import InputError, blamed_on
from logicagent.evaluate.sharing import Memo
from logicagent.loop import Episode
from logicagent.strategies import (
    AgentClass,
    agent_maker,
    agent_name,
    check_agent,
    make_agent,
    practised_rules,
)
from logicagent.trace.recorder import ending
from logicagent.worlds import World
from logicagent.worlds.registry import is_built_in, world_class

_SEEDS_APART = 10**9  # so that experiments with neighbouring seeds share no episode
_SAMPLE = 2000  # worlds, which give a share to within about 2%
Maker = Callable[[int], World]


class EpisodeResult(NamedTuple):
    outcome: str
    score: float
    steps: int | None
    error: str = ""  # what went wrong, if the outcome is "failure"
    figures: Mapping[str, Any] = {}  # the world's own


Batch = list[list[EpisodeResult]]  # by episode, and then by agent
Play = Callable[[World, int], EpisodeResult]  # one agent plays the world that has this seed


class Round(NamedTuple):
    """One episode, as each agent played it."""

    seed: int
    map: str | None
    results: list[EpisodeResult]  # by agent


class Hardships(NamedTuple):
    """What no agent could have overcome, and in what share of the worlds."""

    sample: int = 0
    shares: Mapping[str, float] = {}


@dataclass(frozen=True)
class Experiment:
    world: str
    options: tuple[tuple[str, Any], ...]
    entrants: tuple[str | AgentClass, ...]
    episodes: int
    seed: int
    maps: tuple[str, ...]
    planner: str
    inference: str
    seconds: float | None = None  # for all the episodes of an agent in its own process
    folder: str = field(default_factory=os.getcwd)  # where relative names of files start
    id: str = field(default_factory=lambda: os.urandom(8).hex())

    @property
    def agents(self) -> tuple[str, ...]:
        return tuple(map(agent_name, self.entrants))

    def check(self) -> None:
        """Raise now what would otherwise be raised in some episode."""
        kind = world_class(self.world)
        for agent in self.entrants:
            check_agent(agent, kind.agents)
        for map in self.maps[: self.episodes]:
            self._maker(map)

    def episode(self, number: int) -> tuple[int, str | None]:
        """Its seed and its map."""
        map = self.maps[number % len(self.maps)] if self.maps else None
        return self.seed * _SEEDS_APART + number, map

    def play(self, numbers: range, players: Sequence[Play] = ()) -> Batch:
        """Each episode's results, by player. With none given, the agents are all built in."""
        results = []
        with self._prints_aside():
            maker = lru_cache(maxsize=256)(self._maker)
            players = players or [self._player(name) for name in self.agents]
            for number in numbers:
                seed, map = self.episode(number)
                try:
                    results.append([play(maker(map)(seed), seed) for play in players])
                except InputError as error:
                    raise InputError(f"in the episode with seed {seed}: {error}") from None
        return results

    def hardships(self) -> Hardships:
        """From the first worlds only, so that a long run is no slower."""
        if world_class(self.world).hardships is World.hardships:
            return Hardships()
        maker, counts = lru_cache(maxsize=256)(self._maker), Counter[str]()
        sample = min(self.episodes, _SAMPLE)
        with self._prints_aside():
            for seed, map in (self.episode(number) for number in range(sample)):
                for name, holds in maker(map)(seed).hardships().items():
                    counts[name] += holds
        return Hardships(sample, {name: count / sample for name, count in counts.items()})

    def _prints_aside(self) -> AbstractContextManager[object]:
        """What a user's world prints must not mix with the results."""
        return nullcontext() if is_built_in(self.world) else redirect_stdout(sys.stderr)

    def _maker(self, map: str | None) -> Maker:
        options = dict(self.options) | ({"map": map} if map else {})
        with blamed_on(map):
            make = world_class(self.world).maker(**options)
        return make if is_built_in(self.world) else partial(_seeded, make)

    def _player(self, name: str) -> Play:
        if not is_built_in(self.world):  # a user's rules need not be a function of the percepts
            return partial(self._result, name)
        memo = _memo(world_class(self.world), name, self.planner, self.inference)
        return partial(_shared_result, name, memo)

    def _result(self, name: str, world: World, seed: int) -> EpisodeResult:
        return result_of(Episode(world).play(make_agent(world, name, self.planner, self.inference)))


def _seeded(make: Maker, seed: int) -> World:
    random.seed(seed)  # as `run` does, so that a user's world which rolls dice can be replayed
    return make(seed)


@lru_cache(maxsize=8)  # a process plays many batches
def _memo(world: type[World], name: str, planner: str, inference: str) -> Memo:
    return Memo(agent_maker(world, name, planner, inference))


def _shared_result(name: str, memo: Memo, world: World, seed: int) -> EpisodeResult:
    return result_of(Episode(world).play(memo.agent(practised_rules(world, name, memo.make))))


def result_of(episode: Episode) -> EpisodeResult:
    end = ending(episode)
    return EpisodeResult(end.outcome, end.score, end.steps, "", end.summary)
