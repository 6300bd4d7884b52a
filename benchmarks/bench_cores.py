"""Minimal sets of sentences, beside python-sat's musx.

Through the API, the peer is given ready clauses and our time includes making them. On the command
line, both read the same DIMACS file.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bench_steps import HARD, clauses_of, puzzles, relabelled
from harness import Row, timed, timed_cli, timed_process
from pysat.examples.genhard import PHP
from pysat.examples.musx import MUSX
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

from logicagent.kb import TRUE, Formula, KnowledgeBase, Symbol

Clauses = list[list[int]]


def rows(seed: int) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from minimal_sets(Random(seed), Path(folder) / "input.cnf")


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


def renamed(rng: Random, clauses: Clauses) -> Clauses:
    """The same problem with its variables in another order, so that no solver is lucky twice."""
    size = max(abs(each) for clause in clauses for each in clause)
    new = [0, *rng.sample(range(1, size + 1), size)]
    return [[new[each] if each > 0 else -new[-each] for each in clause] for clause in clauses]


def three_sat(rng: Random, variables: int, ratio: float) -> Clauses:
    chosen = (rng.sample(range(1, variables + 1), 3) for _ in range(round(variables * ratio)))
    return [[rng.choice([1, -1]) * each for each in clause] for clause in chosen]


def colouring(rng: Random, nodes: int, colours: int, edges: int) -> Clauses:
    has = [list(range(node * colours + 1, (node + 1) * colours + 1)) for node in range(nodes)]
    joined = rng.sample(list(combinations(has, 2)), edges)
    return has + [[-a, -b] for one, other in joined for a, b in zip(one, other)]
