"""Run tasks in processes that can be stopped, so that an endless or fatal one costs no other.

The pools of the standard library can neither stop one task nor outlive the death of a worker.
"""

import errno
import os
import re
import signal
import sys
import tempfile
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing, suppress
from math import inf
from multiprocessing import Pipe, Process, parent_process
from multiprocessing.connection import Connection, wait
from threading import Thread
from time import monotonic
from traceback import format_exc
from typing import Any, TypeVar

from logicagent.errors import InputError

Task = TypeVar("Task")
Value = TypeVar("Value")

_MOST_ON_WINDOWS = 61  # processes that it can wait for at once
_AHEAD = 64  # results for each worker that may wait for an earlier one, which bounds the memory
# SIGHUP, SIGKILL and SIGTERM come from outside. A program's own crash ends with another status.
_KILLED = re.compile(r"its process ended with status -(1|9|15)\b")


class WorkerDiedError(Exception):
    """The worker ended during the task: by the task's doing, or killed from outside."""


class TaskError(Exception):
    """The task raised an exception. The arguments are its type's name and its traceback."""

    def __str__(self) -> str:
        return str(self.args[1])


def check_machine(cause: str) -> None:
    """Raise, within a task, if the failure of a user's program may be the machine's doing."""
    if _KILLED.search(cause):
        raise WorkerDiedError("was killed, perhaps for lack of memory")
    if f"OSError: [Errno {errno.ENOSPC}]" in cause:
        raise WorkerDiedError("found the disk full")


def run_all(
    work: Callable[[Task], Value],
    tasks: Iterable[Task],
    jobs: int,
    seconds: Callable[[Task], float] = lambda task: inf,
) -> Generator[Value | Exception, None, None]:
    """`work(task)` for each task in order or, in its place, why there is no result: a
    `TimeoutError`, a `WorkerDiedError`, the task's own `InputError`, or a `TaskError`."""
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    waiting, begun, given = iter(tasks), 0, 0
    busy: dict[_Worker, int] = {}  # with the number of its task
    results: dict[int, Value | Exception] = {}
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(_Worker(work))) for _ in range(jobs)]
        while True:
            idle = [worker for worker in workers if worker not in busy]
            for worker, task in zip(idle[: given + _AHEAD * jobs - begun], waiting):
                worker.begin(task, seconds(task))
                busy[worker], begun = begun, begun + 1
            if given == begun:
                return
            # On Windows, Ctrl-C takes effect only between waits.
            heard = wait([worker.pipe for worker in busy], 0 if given in results else 0.1)
            for worker in list(busy):
                if worker.pipe in heard or monotonic() >= worker.deadline:
                    results[busy.pop(worker)] = worker.finish()
            if given in results and not heard:  # or else first give the idle workers a task
                yield results.pop(given)
                given += 1


class _Worker:
    def __init__(self, work: Callable[[Any], object]) -> None:
        self._work, self._seconds, self.deadline = work, inf, inf
        self._start()

    def _start(self) -> None:
        self.pipe, theirs = Pipe()
        self._files = tempfile.TemporaryDirectory(prefix="logicagent-", ignore_cleanup_errors=True)
        arguments = self._work, theirs, self._files.name
        self._process, self._ready = Process(target=_serve, args=arguments, daemon=True), False
        with theirs:
            self._process.start()

    def begin(self, task: object, seconds: float) -> None:
        """The time to start is no task's. `finish` reports a death."""
        # On Windows, a process that dies as it starts leaves its end of the pipe open.
        if not self._ready and self.pipe not in wait([self.pipe, self._process.sentinel]):
            self.deadline = monotonic()
            return
        with suppress(EOFError, OSError):
            self._ready = self._ready or self.pipe.recv()
            self.pipe.send(task)
        self._seconds, self.deadline = seconds, monotonic() + seconds

    def finish(self) -> Any:
        """The result if it has come, and else the reason. A new process then takes over."""
        reason: Exception = WorkerDiedError("ended its process, perhaps for lack of memory")
        with suppress(EOFError, OSError):
            if wait([self.pipe], 0):  # on Windows, `poll` would raise for a dead worker
                return self.pipe.recv()
            if self._ready:
                reason = TimeoutError(f"took more than {self._seconds:g} seconds")
        self.close()
        self._start()
        return reason

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()
        self._files.cleanup()


def _serve(work: Callable[[Any], object], pipe: Connection, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops them all
    tempfile.tempdir = scratch  # so that a task which is stopped leaves no files behind
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.send(True)
        while True:
            task = pipe.recv()
            try:
                pipe.send(work(task))
            except (InputError, WorkerDiedError) as error:
                pipe.send(error)
            except Exception as error:  # which may not survive pickling
                pipe.send(TaskError(type(error).__name__, format_exc()))


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
