"""All the agents' results, episode by episode. Built-in agents and users' agents play apart."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain, repeat

from logicagent import limits
from logicagent.errors import InputError
from logicagent.evaluate.batch import Experiment, Result, Round
from logicagent.evaluate.workers import batches, spread, wait_for
from logicagent.strategies import AgentClass
from logicagent.worlds.registry import is_built_in, world_class


def play_all(
    experiment: Experiment, jobs: int = 1, scheduler: str | None = None, must_load: bool = False
) -> Generator[Round, None, None]:
    """The episodes in order, however the work is split. An agent that cannot be loaded fails in
    each of them, unless it `must_load`."""
    if jobs < 1:
        raise InputError("there must be at least one job")
    limits.require(jobs, limits.JOBS, "jobs")
    entrants, known = experiment.entrants, world_class(experiment.world).agents
    built_in = tuple(each for each in entrants if each in known)
    own = [(place, each) for place, each in enumerate(entrants) if each not in known]
    with (
        closing(spread(replace(experiment, entrants=built_in), jobs, scheduler)) as ours,
        closing(_own_rows(experiment, [each for _, each in own], jobs, must_load)) as theirs,
    ):
        rows: Iterator[list[Result]] = chain.from_iterable(ours) if built_in else repeat([])
        for number, row in zip(range(experiment.episodes), rows):
            if own:
                row = row.copy()
                for (place, _), result in zip(own, next(theirs)):
                    row.insert(place, result)
            yield Round(*experiment.episode(number), row)


def _own_rows(
    experiment: Experiment, agents: Sequence[str | AgentClass], jobs: int, must_load: bool
) -> Generator[list[Result], None, None]:
    from logicagent.evaluate.own_agents import player, require_loading

    players = [player(experiment, each) for each in agents]
    # A thread only waits for an agent's process. Users' code in this one would share `random`.
    apart = is_built_in(experiment.world) and all(isinstance(each, str) for each in agents)
    with ThreadPoolExecutor(jobs) as threads, ExitStack() as stack:
        for each in players:
            stack.callback(each.close)
            if must_load:
                require_loading(each)
        for numbers in batches(experiment.episodes, 1):
            if apart and min(jobs, len(players)) > 1:
                begun = [threads.submit(experiment.play, numbers, [p.result]) for p in players]
                for row in zip(*map(wait_for, begun)):
                    yield [result for [result] in row]
            else:
                yield from experiment.play(numbers, [each.result for each in players])
