"""Ganak, a model counter in C++ that comes with the extra [fast].

It has no limit of its own and cannot be interrupted, so it runs in another process. That ends at
the limit, on Ctrl-C or when this one has gone, and what Ganak prints there is thrown away.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.counting.constraints import Bounded
from logicagent.kb.sat.bounds import encode_bounds
from logicagent.kb.sat.tseitin import Clause

_PROGRAM = """
import json, os, sys, threading, time
folder, parent, seconds, clauses, shown = json.load(sys.stdin)
sys.path.append(folder)
import pyganak

def watch():
    while time.process_time() < seconds and os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)

threading.Thread(target=watch, daemon=True).start()
counter = pyganak.Counter()
counter.add_clauses(clauses)
counter.set_sampling_set(shown)
print(hex(counter.count()), file=sys.stderr, flush=True)
os._exit(0)
"""
# Without `site` it starts sooner, without the current folder a student's own json.py is not
# imported, and a count may have any number of digits.
_OPTIONS = ["-S", "-I", "-X", "int_max_str_digits=0"]
_INSTALL = 'on Linux or macOS, Ganak may count them: run pip install ".[fast]" in the clone'


def count_with_help(
    own_count: Callable[[int | None], int],
    briefly: int | None,
    constraints: Iterable[Bounded],
    shown: Iterable[int],
) -> int:
    """The number of assignments to the `shown` variables that extend to a model.

    `own_count` finds it within a given effort, or with None within its limit, or else raises a
    LimitError. Ganak is slow to start, so it is asked only once that has been tried `briefly`.
    """
    if not (spec := find_spec("pyganak")):
        with _advising(_INSTALL):
            return own_count(None)
    try:
        return own_count(briefly)
    except LimitError as error:
        refusal = error
    if (models := _run(Path(str(spec.origin)).parent, *_encoded(constraints, shown))) is not None:
        return models
    with _advising(f"Ganak did not count them within {limits.GANAK_SECONDS} seconds either"):
        if briefly is None:  # it has had all that its limit allows
            raise refusal
        return own_count(None)


@contextmanager
def _advising(advice: str) -> Iterator[None]:
    try:
        yield
    except LimitError as error:
        raise LimitError(f"{error.cause}; {advice}") from None


def _encoded(
    constraints: Iterable[Bounded], shown: Iterable[int]
) -> tuple[list[Clause], list[int]]:
    """The constraints as clauses, and the shown variables, numbered from 1 with no gaps."""
    number = defaultdict[int, int](count(1).__next__)
    counted = [number[variable] for variable in shown]

    def renumbered(literal: int) -> int:
        return number[literal] if literal > 0 else -number[-literal]

    problem = tuple(
        (low, high, tuple(map(renumbered, sorted(literals, key=abs))))
        for low, high, literals in constraints
    )
    groups, _ = encode_bounds(problem, len(number))
    return [clause for group in groups for clause in group], counted


def _run(folder: Path, clauses: list[Clause], shown: list[int]) -> int | None:
    """The count of the Ganak in that folder; None if it does not finish."""
    done = subprocess.run(
        [sys.executable, *_OPTIONS, "-c", _PROGRAM],
        input=json.dumps([str(folder), os.getpid(), limits.GANAK_SECONDS, clauses, shown]),
        capture_output=True,
        text=True,
    )
    return None if done.returncode else int(done.stderr.split()[-1], 16)
