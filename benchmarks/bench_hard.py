"""Minimal sets beside python-sat's musx, and hard verdicts beside the best of its solvers.

Through the API, the peer is given ready clauses and our time includes making them. On the command
line, both read the same DIMACS file.
"""

import json
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import chain, combinations, count, islice, product
from math import dist
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bench_steps import HARD, clauses_of, puzzles, relabelled
from harness import Row, timed, timed_cli, timed_process
from pysat.examples.genhard import GT, PHP
from pysat.examples.musx import MUSX
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

from logicagent.kb import FALSE, TRUE, Formula, KnowledgeBase, Or, Symbol, Xor

Clauses = list[list[int]]

X, Y = Symbol("X"), Symbol("Y")
SOLVERS = "cadical195", "minisat22", "glucose4", "cadical153", "maplechrono", "mergesat3"
PATIENCE = 10  # seconds for the first of them; each of the others may take as long as the best
BARE_PYSAT = """import sys; from pysat.formula import CNF; from pysat.solvers import Solver
print(Solver(sys.argv[2], CNF(sys.argv[1]).clauses).solve())"""


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "input.cnf"
        yield from minimal_sets(rng, path)
        for work, instances in {
            "two parity chains of 32 bits": [parity_chains(rng, 32)],
            "10 pigeons in 9 holes": [PHP(9).clauses],
            "three satisfiable 3-SAT of 220 variables": at_the_threshold(rng, 220, True),
            "three unsatisfiable 3-SAT of 220 variables": at_the_threshold(rng, 220, False),
            "5-colouring a random graph of 75 nodes": [colouring(rng, 75, 5, 530)],
            "an ordering of 35 with no least": [GT(35).clauses],
            "8-bit multiplication commutes": [multipliers(8)],
            "dominoes on a mutilated 12×12 board": [dominoes(12)],
            "Langford pairs of 10": [langford(10)],
        }.items():
            yield from verdicts(work, [renamed(rng, each) for each in instances], path)


def minimal_sets(rng: Random, path: Path) -> Iterator[Row]:
    kb = KnowledgeBase(puzzles.sudoku(relabelled(rng, HARD)))
    told = [each.formula for each in kb]
    cells = [each for each in kb.entailed() if isinstance(each, Symbol) and each not in told]
    yield minimal("five cells of a hard Sudoku", kb, rng.sample(cells, 5))
    kb = KnowledgeBase(puzzles.hanoi(4))
    moves = [each for each in kb.entailed() if each.symbols()[0].stem == puzzles.Move]
    yield minimal("five moves of a 15-step plan", kb, rng.sample(moves, 5))
    for work, clauses in {
        "7 pigeons in 6 holes": renamed(rng, PHP(6).clauses),
        "600 random clauses on 100 variables": three_sat(rng, 100, 6),
        "3-colouring a random graph of 150 nodes": colouring(rng, 150, 3, 450),
    }.items():
        CNF(from_clauses=clauses).to_file(str(path))
        yield minimal(work, KnowledgeBase.load(path), [TRUE])
        ours, text = timed_cli("ask", path, "--format=json")
        theirs, found = timed_process(sys.executable, "-m", "pysat.examples.musx", "-vv", path)
        assert not json.loads(text)["consistent"] and "MUS size" in found
        yield Row(f"a minimal set and its proof for {work}", "CLI", ours, "musx", theirs, 1)


def minimal(work: str, kb: KnowledgeBase, queries: list[Formula]) -> Row:
    """Each sentence is one soft clause for musx, or else has a soft selector."""
    ours = theirs = 0.0
    for query in queries:
        seconds, found = timed(lambda query=query: KnowledgeBase(kb).why(query), 3)
        ours += seconds
        denial = TRUE if query is TRUE else ~query
        *groups, given = clauses_of([*(each.formula for each in kb), denial], kb.symbols)
        problem = WCNF()
        problem.extend(given)
        first = max(abs(each) for clause in chain(given, *groups) for each in clause) + 1
        for on, group in enumerate(groups, first):
            problem.extend([[*clause, -on] for clause in group] if len(group) > 1 else [])
            problem.append([on] if len(group) > 1 else group[0], weight=1)
        seconds, core = timed(lambda problem=problem: MUSX(problem, verbosity=0).compute(), 3)
        theirs += seconds
        needed = [groups[kb.sentences.index(each)] for each in found.sentences]
        assert core and found.minimal and is_minimal(needed, given)
    return Row(f"a minimal set for {work}", "API", ours, "musx", theirs, 1)


def is_minimal(groups: list[Clauses], given: Clauses) -> bool:
    def satisfiable(kept: Sequence[Clauses]) -> bool:
        return Solver("minisat22", list(chain(given, *kept))).solve()

    return not satisfiable(groups) and all(map(satisfiable, combinations(groups, len(groups) - 1)))


def verdicts(work: str, instances: list[Clauses], path: Path) -> Iterator[Row]:
    """The peer is chosen for each instance, with hindsight."""
    times, names = [], {}
    for clauses in instances:
        CNF(from_clauses=clauses).to_file(str(path))
        theirs, name, expected = best_solver(clauses)
        kb = KnowledgeBase.load(path)
        ours, consistent = timed(kb.consistent)
        command, text = timed_cli("ask", path, "--brief")
        script, printed = timed_process(sys.executable, "-c", BARE_PYSAT, path, name)
        assert consistent == expected == ("inconsistent" not in text) == (printed == "True\n")
        times.append((ours, theirs, command, script))
        names[name] = None
    ours, theirs, command, script = map(sum, zip(*times))
    yield Row(work, "API", ours, ", ".join(names), theirs)
    yield Row(work, "CLI", command, ", ".join(names), script)


def best_solver(clauses: Clauses) -> tuple[float, str, bool]:
    results: list[tuple[float, str, bool]] = []
    for name in SOLVERS:
        allowed = min(results)[0] if results else PATIENCE
        with suppress(BrokenProcessPool), ProcessPoolExecutor(1) as pool:
            results.append(pool.submit(solved, name, clauses, allowed).result())
    return min(results)


def solved(name: str, clauses: Clauses, allowed: float) -> tuple[float, str, bool]:
    signal.setitimer(signal.ITIMER_VIRTUAL, allowed)  # which ends the process
    seconds, answer = timed(lambda: Solver(name, clauses).solve())
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return seconds, name, answer


def renamed(rng: Random, clauses: Clauses) -> Clauses:
    """The same problem with its variables in another order, so that no solver is lucky twice."""
    size = max(abs(each) for clause in clauses for each in clause)
    new = [0, *rng.sample(range(1, size + 1), size)]
    return [[new[each] if each > 0 else -new[-each] for each in clause] for clause in clauses]


def three_sat(rng: Random, variables: int, ratio: float) -> Clauses:
    chosen = (rng.sample(range(1, variables + 1), 3) for _ in range(round(variables * ratio)))
    return [[rng.choice([1, -1]) * each for each in clause] for clause in chosen]


def at_the_threshold(rng: Random, variables: int, satisfiable: bool) -> list[Clauses]:
    drawn = (three_sat(rng, variables, 4.26) for _ in count())
    return list(islice((c for c in drawn if Solver("minisat22", c).solve() == satisfiable), 3))


def colouring(rng: Random, nodes: int, colours: int, edges: int) -> Clauses:
    has = [list(range(node * colours + 1, (node + 1) * colours + 1)) for node in range(nodes)]
    joined = rng.sample(list(combinations(has, 2)), edges)
    return has + [[-a, -b] for one, other in joined for a, b in zip(one, other)]


def parity_chains(rng: Random, size: int) -> Clauses:
    bits = [X[i] for i in range(size)]
    return list(chain(*clauses_of([Xor(*bits), ~Xor(*rng.sample(bits, size))])))


def multipliers(size: int) -> Clauses:
    """Some bit of x × y differs from that of y × x."""

    def times(a: list[Formula], b: list[Formula]) -> list[Formula]:
        total = [FALSE] * size
        for shift in range(size):
            carry = FALSE
            for i in range(shift, size):
                old, bit = total[i], a[i - shift] & b[shift]
                total[i], carry = Xor(old, bit, carry), Or(old & bit, carry & (old | bit))
        return total

    x, y = [X[i] for i in range(size)], [Y[i] for i in range(size)]
    return clauses_of([Or(*map(Xor, times(x, y), times(y, x)))])[0]


def dominoes(side: int) -> Clauses:
    """Each square but two opposite corners is under exactly one domino."""
    squares = list(product(range(side), repeat=2))[1:-1]
    places = [(a, b) for a, b in combinations(squares, 2) if dist(a, b) == 1]
    return exact_cover(squares, places)


def langford(size: int) -> Clauses:
    """A row has each number k twice, with k others between. Its places are negative here."""
    numbers, row = range(1, size + 1), range(-2 * size, 0)
    return exact_cover(
        [*numbers, *row], [(k, i, i + k + 1) for k in numbers for i in row if i + k + 1 in row]
    )


def exact_cover(items: Sequence[object], options: Sequence[tuple[object, ...]]) -> Clauses:
    having = [[n for n, option in enumerate(options, 1) if item in option] for item in items]
    return having + [[-a, -b] for each in having for a, b in combinations(each, 2)]
