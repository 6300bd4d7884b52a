"""The number of models of some sentences.

A few symbols go into a truth table. Otherwise each connected component is counted by the first way
that keeps within its limit: the sweep, the DPLL search, and last Ganak, which is probabilistic.
It is hard to tell which of the first two is quicker, so they take turns, with growing limits.

Ganak is a counter in C++, from the extra [ganak]. It has no limit of its own and cannot be
interrupted, so it runs in another process. That ends at the limit, on Ctrl-C or when this one has
gone, and what Ganak prints there is thrown away.
"""

import json
import os
import platform
import subprocess
import sys
from collections.abc import Collection, Iterable, Sequence
from importlib.util import find_spec
from math import prod
from pathlib import Path

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.columns import rows_where
from logicagent.kb.counting import BoundedSet, ProbabilisticCount, clause, occurrences, weighted
from logicagent.kb.counting.model_counter import ModelCounter, SymbolWeights
from logicagent.kb.counting.sweep import count_by_sweep
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.incremental.propagation import Conflict, Constraint
from logicagent.kb.sat.solver import Renumbering, Solver
from logicagent.kb.sat.tseitin import Clauses, Variables, encode, encode_bounds
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol

TABULATED = 18  # symbols; with more, a truth table is slower than a search
_FIRST, _SECOND = 1 / 25, 1 / 5  # shares of the limits, in the first two turns
_SHORT = 12  # literals in a constraint; Ganak is slow on the counter for a longer one
_GANAK = """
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


def count(sentences: Sequence[Sentence], shown: Collection[Symbol]) -> int:
    """The number of assignments to the `shown` symbols that extend to a model of the sentences.
    It is a `ProbabilisticCount` if Ganak had a part in it."""
    used = dict.fromkeys(symbol for sentence in sentences for symbol in sentence.formula.symbols())
    factors = [2 ** sum(symbol not in used for symbol in shown)]
    hidden = used.keys() - shown
    if hidden and (projected := _projected(sentences, hidden)) is not None:
        factors.append(projected)
    elif len(used) <= TABULATED:
        formulas = [sentence.formula for sentence in sentences]
        factors.append(rows_where(formulas, list(used)).bit_count())
    else:
        factors += _by_components(sentences, used)
    exact = not any(isinstance(factor, ProbabilisticCount) for factor in factors)
    return prod(factors) if exact else ProbabilisticCount(prod(factors))


def _by_components(sentences: Sequence[Sentence], symbols: Collection[Symbol]) -> list[int]:
    """The count of each component of what is not settled, and that of the symbols left free."""
    known = Conclusions()
    try:
        known.catch_up(sentences)
    except Conflict:
        return [0]
    counter = ModelCounter(known, SymbolWeights({}))
    counts, free = [], len(symbols) - len(known.values)
    for component in counter.components(counter.occurs):
        constraints = [
            (low, high, frozenset(rest)) for low, high, rest in map(Constraint.rest, component)
        ]
        counts.append(_count_component(constraints, counter.problem(component)))
        variables = occurrences(constraints)
        free -= sum(known.variables.symbol[variable] is not None for variable in variables)
    return [*counts, 2 ** (free - len(counter.defined))]


def _count_component(constraints: list[BoundedSet], problem: weighted.WeightedProblem) -> int:
    """The sweep takes the `constraints`, and the search takes the same as a `problem`."""
    ganak_suits = find_spec("pyganak") and all(len(c[2]) <= _SHORT for c in constraints)
    refusal = ""
    # The second search is the last. It is kept short if Ganak is likely to be quicker.
    for sweep, search in (_FIRST, _FIRST), (_SECOND, _SECOND if ganak_suits else 1), (1, 0):
        if (swept := count_by_sweep(constraints, int(sweep * limits.SWEEP_STATES))) is not None:
            return swept
        try:
            if search:
                return weighted.count(problem, search)
        except LimitError as error:
            refusal = error.cause
    return count_by_ganak(constraints, sorted(occurrences(constraints)), refusal)


def _projected(sentences: Sequence[Sentence], hidden: Collection[Symbol]) -> int | None:
    """The count over the symbols that are not `hidden`, by listing. None if they determine the
    hidden ones, for then it is the count over all."""
    variables = Variables()
    clauses = [c for sentence in sentences for c in encode(sentence.formula, variables)]
    shown = [number for symbol, number in variables.number.items() if symbol not in hidden]
    if _determine(shown, sorted(map(variables.of, hidden)), clauses, len(variables.symbol)):
        return None
    listed = limits.Budget(limits.PROJECTED_MODELS, "models of a projection would be listed")
    try:
        for _ in Solver(clauses).models(shown):
            listed.spend()
    except LimitError as error:
        return count_by_ganak(map(clause, clauses), shown, error.cause)
    return listed.spent


def _determine(shown: list[int], hidden: list[int], clauses: Clauses, size: int) -> bool:
    """Padoa's test: no two models agree on the shown variables and differ on a hidden one. The
    second model has v + size for each v that is not shown, and v + 2 size says that they differ."""
    copy = {v: v + size for v in range(1, size)} | {v: v for v in shown}
    solver = Solver(clauses)
    solver.add([copy[v] if v > 0 else -copy[-v] for v in literals] for literals in clauses)
    solver.add([-v - 2 * size, sign * v, sign * copy[v]] for v in hidden for sign in (1, -1))
    solver.add([[v + 2 * size for v in hidden]])
    return not solver.satisfiable()


def count_by_ganak(
    constraints: Iterable[BoundedSet], shown: Iterable[int], refusal: str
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
        [sys.executable, *_OPTIONS, "-c", _GANAK],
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
