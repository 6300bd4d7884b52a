"""Where the episodes are played: in this process, in local processes or on a Dask cluster."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import repeat
from threading import Lock

from logicagent import limits
from logicagent.errors import InputError
from logicagent.evaluate.experiment import Batch, EpisodeResult, Experiment, Round
from logicagent.strategies import AgentClass
from logicagent.worlds import own_code
from logicagent.worlds.registry import is_built_in, world_class

Results = Generator[list[EpisodeResult], None, None]  # by episode, and then by agent

_LARGEST_BATCH = 500
_PATIENCE = 10  # seconds, for a cluster to answer or to get a worker
_one_at_a_time = Lock()  # Dask runs tasks in threads, and a batch uses the process's own state
_served: list[str] = []  # the experiment that this Dask worker played last


def play_all(
    experiment: Experiment, jobs: int = 1, scheduler: str | None = None, must_load: bool = False
) -> Generator[Round, None, None]:
    """The episodes in order, however the work is split. An agent that cannot be loaded fails in
    each of them, unless it `must_load`."""
    if jobs < 1:
        raise InputError("there must be at least one job")
    limits.require(jobs, limits.JOBS, "jobs")
    # Built-in agents share the episodes out. A user's agent plays them all, in one process.
    entrants, known = experiment.entrants, world_class(experiment.world).agents
    built_in = replace(experiment, entrants=tuple(agent for agent in entrants if agent in known))
    own = {place: agent for place, agent in enumerate(entrants) if agent not in known}
    with (
        closing(_on_cluster(built_in, scheduler) if scheduler else _local(built_in, jobs)) as ours,
        closing(_own(experiment, list(own.values()), jobs, must_load)) as theirs,
    ):
        rows: Iterator[list[EpisodeResult]] = ours if built_in.entrants else repeat([])
        for number, row in zip(range(experiment.episodes), rows):
            if own:
                row = row.copy()
                for place, result in zip(own, next(theirs)):
                    row.insert(place, result)
            yield Round(*experiment.episode(number), row)


def _batches(episodes: int, workers: int) -> Iterator[range]:
    size = max(1, min(_LARGEST_BATCH, episodes // (25 * workers)))
    return (range(first, min(first + size, episodes)) for first in range(0, episodes, size))


def _local(experiment: Experiment, jobs: int) -> Results:
    batches = _batches(experiment.episodes, jobs)
    if jobs == 1:
        for numbers in batches:
            yield from experiment.play(numbers)
        return
    from multiprocessing import get_start_method

    from logicagent.evaluate.pool import WorkerDiedError, run_all

    with closing(run_all(experiment.play, batches, jobs)) as played:
        for batch in played:
            if isinstance(batch, WorkerDiedError):
                advice = "run with one job to see why"
                if get_start_method() != "fork":
                    guard = 'call evaluate under `if __name__ == "__main__":`'
                    advice = f"each imports your script, so {guard}, or {advice}"
                raise InputError(f"a worker process died; {advice}")
            if isinstance(batch, Exception):
                raise batch
            yield from batch


def _own(
    experiment: Experiment, agents: Sequence[str | AgentClass], jobs: int, must_load: bool
) -> Results:
    from logicagent.evaluate.own_agents import player

    # A thread only waits for an agent's process. Users' code in this one would share `random`.
    apart = is_built_in(experiment.world) and all(isinstance(agent, str) for agent in agents)
    with ThreadPoolExecutor(jobs) as threads, ExitStack() as stack:
        players = [player(experiment, agent, stack, must_load) for agent in agents]
        for numbers in _batches(experiment.episodes, 1):
            if apart and min(jobs, len(players)) > 1:
                begun = [threads.submit(experiment.play, numbers, [play]) for play in players]
                for row in zip(*map(_wait_for, begun)):
                    yield [result for [result] in row]
            else:
                yield from experiment.play(numbers, players)


def _wait_for(future: Future[Batch], check: Callable[[], object] = lambda: None) -> Batch:
    """`check` raises if no result can come."""
    # On Windows, Ctrl-C takes effect only between waits. `wait` overlooks a cancelled future.
    while not (future.done() or wait([future], timeout=0.25).done):
        check()
    return future.result()


def _on_cluster(experiment: Experiment, address: str) -> Results:
    try:
        from distributed import Client, KilledWorker
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        cause = "a scheduler needs Dask: install logicagent with the extra [dask]"
        raise InputError(cause) from None
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None

    def count_workers() -> int:
        deadline = time.monotonic() + _PATIENCE
        while client.status == "running":
            if workers := len(client.nthreads()):
                return workers
            if time.monotonic() > deadline:
                raise InputError(f"the Dask scheduler at {address} has no workers")
            time.sleep(0.1)
        raise ConnectionError

    # Dask would log tracebacks of its own for a lost scheduler.
    with silence_logging_cmgr(logging.CRITICAL), client:
        try:
            executor, workers = client.get_executor(pure=False), count_workers()
            under_way: deque[Future[Batch]] = deque()  # only a few, to bound the memory
            for numbers in _batches(experiment.episodes, workers):
                under_way.append(executor.submit(_play_on_dask, experiment, numbers))
                if len(under_way) >= 2 * workers:
                    yield from _wait_for(under_way.popleft(), count_workers)
            for future in under_way:
                yield from _wait_for(future, count_workers)
        except KilledWorker:
            raise InputError("the Dask workers kept dying; run with one job to see why") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or client.status != "running":
                raise InputError(f"lost the Dask scheduler at {address}") from None
            raise


def _play_on_dask(experiment: Experiment, numbers: range) -> Batch:
    with _one_at_a_time:
        if _served != [experiment.id]:  # a user's world may have changed since the last one
            _served[:] = [experiment.id]
            own_code.forget()
        before = os.getcwd()
        if os.path.isdir(experiment.folder):  # a cluster's machine may not have it
            os.chdir(experiment.folder)
        try:
            return experiment.play(numbers)
        finally:
            os.chdir(before)
