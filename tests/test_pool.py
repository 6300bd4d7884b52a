import multiprocessing
import os
import time
from functools import partial
from itertools import count, islice
from types import SimpleNamespace

from logicagent.errors import InputError
from logicagent.evaluate import pool
from logicagent.worlds.lake import Lake


def call(task):
    return task()


def test_a_task_that_fails_costs_only_itself_and_the_caller_learns_how():
    tasks = [
        partial(abs, -1),
        partial(os._exit, 1),
        partial(time.sleep, 60),
        partial(int, "x"),
        partial(Lake, "SXG"),
        partial(abs, -2),
    ]
    results = pool.run_all(call, tasks, 1, lambda task: 0.2 if task is tasks[2] else 60)
    first, died, late, raised, refused, last = results
    assert (first, last) == (1, 2)
    assert (type(died), type(late)) == (pool.WorkerDiedError, TimeoutError)
    assert raised.args[0] == "ValueError" and "Traceback" in str(raised)
    assert isinstance(refused, InputError) and refused.column == 2


def slow_at_first(number):
    time.sleep(0.5 * (number == 0))
    return number


def test_results_come_in_order_and_only_so_many_tasks_are_taken_ahead():
    tasks = count()
    results = pool.run_all(slow_at_first, tasks, 3)
    assert list(islice(results, 300)) == list(range(300))
    results.close()
    assert next(tasks) < 500 and not multiprocessing.active_children()


def test_a_slow_reader_is_on_no_tasks_clock():
    results = pool.run_all(abs, [-1, -2, -3], 2, lambda task: 1)
    assert next(results) == 1
    time.sleep(1.2)
    assert list(results) == [2, 3]


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(pool, "sys", SimpleNamespace(platform="win32"))
    assert len(set(pool.run_all(call, [os.getpid] * 100, 100))) == 61
