"""Ganak, a model counter in C++ that comes with the extra [fast].

It has no limit of its own and cannot be interrupted, so it runs in another process. That ends at
the limit, on Ctrl-C or when this one has gone, and what Ganak prints there is thrown away.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.counting.constraints import Bounded, is_clause
from logicagent.kb.sat.tseitin import Clause, Encoder, Variables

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
    advice = 'on Linux or macOS, Ganak may count them: run pip install ".[fast]" in the clone'
    if spec := find_spec("pyganak"):
        with suppress(LimitError):
            return own_count(briefly)
        folder = Path(str(spec.origin)).parent
        if (models := _run(folder, *_encoded(constraints, shown))) is not None:
            return models
        advice = f"Ganak did not count them within {limits.GANAK_SECONDS} seconds either"
    try:
        return own_count(None)
    except LimitError as error:
        raise LimitError(f"{error.cause}; {advice}") from None


def _encoded(
    constraints: Iterable[Bounded], shown: Iterable[int]
) -> tuple[list[Clause], list[int]]:
    """The constraints as clauses, and the shown variables, numbered from 1 with no gaps."""
    encoder = Encoder(Variables())
    number = defaultdict[int, int](encoder.variables.new)
    counted = [number[variable] for variable in shown]
    for constraint in constraints:
        low, high, literals = constraint
        inputs = [
            number[each] if each > 0 else -number[-each] for each in sorted(literals, key=abs)
        ]
        if is_clause(constraint):
            encoder.clauses.append(inputs)
        else:
            enough, too_many = encoder.at_least(low, inputs), encoder.at_least(high + 1, inputs)
            encoder.clauses += [[enough], [-too_many]]
    return encoder.clauses, counted


def _run(folder: Path, clauses: list[Clause], shown: list[int]) -> int | None:
    """The count of the Ganak in that folder; None if it does not finish."""
    done = subprocess.run(
        [sys.executable, *_OPTIONS, "-c", _PROGRAM],
        input=json.dumps([str(folder), os.getpid(), limits.GANAK_SECONDS, clauses, shown]),
        capture_output=True,
        text=True,
    )
    return None if done.returncode else int(done.stderr.split()[-1], 16)
