"""Ganak, a model counter in C++ that comes with the extra [fast].

It has no limit of its own and cannot be interrupted, so it runs in another process. That ends at
the limit, on Ctrl-C or when this one has gone, and what Ganak prints there is thrown away.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from logicagent import limits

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


def installed() -> bool:
    return find_spec("pyganak") is not None


def count(clauses: Iterable[Sequence[int]], shown: Iterable[int]) -> int | None:
    """The number of assignments to the `shown` variables that extend to a model. None if Ganak is
    not installed, or does not finish."""
    if (spec := find_spec("pyganak")) is None:
        return None
    number = {variable: i for i, variable in enumerate(shown, 1)}  # from 1, with no gaps
    counted = list(number.values())

    def renumbered(literal: int) -> int:
        return number.setdefault(abs(literal), len(number) + 1) * (1 if literal > 0 else -1)

    cnf = [list(map(renumbered, clause)) for clause in clauses]
    folder = str(Path(str(spec.origin)).parent)
    done = subprocess.run(
        [sys.executable, *_OPTIONS, "-c", _PROGRAM],
        input=json.dumps([folder, os.getpid(), limits.GANAK_SECONDS, cnf, counted]),
        capture_output=True,
        text=True,
    )
    return None if done.returncode else int(done.stderr.split()[-1], 16)


def advice() -> str:
    """For the refusal of a count that was put to `count`."""
    if installed():
        return f"Ganak did not count them within {limits.GANAK_SECONDS} seconds either"
    return 'on Linux or macOS, Ganak may count them: run pip install ".[fast]" in the clone'
