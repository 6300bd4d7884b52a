"""Ganak, a model counter in C++ that comes with the extra [ganak].

It has no limit of its own and cannot be interrupted, so it runs in another process. That ends at
the limit, on Ctrl-C or when this one has gone, and what Ganak prints there is thrown away.
"""

import json
import os
import platform
import subprocess
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.counting import Bounded, ProbabilisticCount
from logicagent.kb.sat.bounds import encode_bounds
from logicagent.kb.sat.solver import Renumbering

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
_SHORT = 12  # literals in a constraint; Ganak is slow on the counter for a longer one


def ganak_suits(constraints: Iterable[Bounded]) -> bool:
    """Whether it is installed, and likely to be quicker than a long search of ours."""
    return bool(find_spec("pyganak")) and all(len(among) <= _SHORT for _, _, among in constraints)


def count_by_ganak(
    constraints: Iterable[Bounded], shown: Iterable[int], refusal: str
) -> ProbabilisticCount:
    """The number of assignments to the `shown` variables that extend to a model. `refusal` says
    why they were not counted exactly, and is raised if Ganak cannot count them either."""
    if not (spec := find_spec("pyganak")):
        advice = '; Ganak may count them: run pip install ".[ganak]" in the clone'
        raise LimitError(refusal + (advice if _has_wheel() else "")) from None
    new = Renumbering()
    counted = new.of(shown)
    problem = tuple((low, high, new.of(sorted(among, key=abs))) for low, high, among in constraints)
    groups, _ = encode_bounds(problem, len(new.variables))
    clauses = [clause for group in groups for clause in group]
    folder = str(Path(str(spec.origin)).parent)
    done = subprocess.run(
        [sys.executable, *_OPTIONS, "-c", _PROGRAM],
        input=json.dumps([folder, os.getpid(), limits.GANAK_SECONDS, clauses, counted]),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        neither = f"Ganak did not count them within {limits.GANAK_SECONDS} seconds either"
        raise LimitError(f"{refusal}; {neither}") from None
    return ProbabilisticCount(done.stderr.split()[-1], 16)


def _has_wheel() -> bool:
    """Up to Python 3.13, pyganak is built for Apple silicon, and for Linux with glibc 2.34."""
    library, version = platform.libc_ver()
    linux = library == "glibc" and tuple(map(int, version.split(".")[:2])) >= (2, 34)
    mac = (sys.platform, platform.machine()) == ("darwin", "arm64")
    return sys.version_info < (3, 14) and (linux or mac)
