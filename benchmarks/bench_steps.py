"""Entailed literals beside a python-sat loop, and steps beside one minimal set from CPMpy."""

import json
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from pathlib import Path
from random import Random
from tempfile import NamedTemporaryFile

import cpmpy
from cpmpy.tools.explain import mus
from harness import Row, timed, timed_cli
from pysat.solvers import Minisat22

from logicagent.errors import LimitError
from logicagent.kb import FALSE, Formula, KnowledgeBase, Symbol
from logicagent.kb.incremental.backbone import backbone
from logicagent.kb.sat.tseitin import Variables, encode
from logicagent.kb.syntax.formula import Count

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import puzzles

HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    easy = puzzles.sudoku(relabelled(rng, puzzles.EASY))
    yield from entailed("17 queens", puzzles.queens(17))
    yield from entailed("30 queens", puzzles.queens(30))
    yield from entailed("an easy Sudoku", easy)
    yield from entailed("a hard Sudoku", puzzles.sudoku(relabelled(rng, HARD)))
    yield from entailed("a 31-step plan for Hanoi", puzzles.hanoi(5))
    yield from entailed("a 63-step plan for Hanoi", puzzles.hanoi(6))
    yield from entailed("a 19-step plan for Hanoi with time to spare", puzzles.hanoi(4, 19))
    yield from one_cell(rng, easy)
    seconds, steps = timed(lambda: KnowledgeBase(puzzles.zebra()).steps("Pet[5,zebra]"), 3)
    yield Row("steps to the zebra's house", "API", seconds, target=1, note=f"{len(steps)} steps")
    yield Row("giving up on 8 pigeonholes", "API", timed(lambda: give_up(8))[0], target=5)


def relabelled(rng: Random, givens: str) -> str:
    return givens.translate(str.maketrans("123456789", "".join(rng.sample("123456789", 9))))


def entailed(name: str, sentences: Sequence[object]) -> Iterator[Row]:
    kb, work = KnowledgeBase(sentences), f"entailed literals of {name}"
    formulas = [each.formula for each in kb]
    clauses = list(chain.from_iterable(clauses_of(formulas, kb.symbols)))
    ours, found = timed(lambda: (backbone.cache_clear(), KnowledgeBase(kb).entailed())[1], 3)
    theirs, forced = timed(lambda: backbone_loop(clauses, len(kb.symbols)), 3)
    assert set(found) == {kb.symbols[n - 1] if n > 0 else ~kb.symbols[-n - 1] for n in forced}
    yield Row(work, "API", ours, "python-sat", theirs, 1 / 3)
    with NamedTemporaryFile("w", encoding="utf-8") as file:
        print(*formulas, sep="\n", file=file, flush=True)
        seconds, text = timed_cli("ask", file.name, "--entailed", "--format=json", repeat=3)
    assert json.loads(text)["entailed"] == list(map(str, found))
    yield Row(work, "CLI", seconds)


def clauses_of(formulas: list[Formula], first: Sequence[Symbol] = ()) -> list[list[list[int]]]:
    """Of each formula. A count here allows at most one, and is written pair by pair."""
    variables, groups = Variables(), []
    for symbol in first:
        variables.of(symbol)
    for formula in formulas:
        if isinstance(formula, Count):
            ones = list(map(variables.of, formula.args))
            pairs = [[-a, -b] for a, b in combinations(ones, 2)]
            groups.append(pairs + [ones] * formula.bounds[0])
        else:
            groups.append(encode(formula, variables))
    return groups


def backbone_loop(clauses: list[list[int]], variables: int) -> list[int]:
    with Minisat22(bootstrap_with=clauses) as solver:
        solver.solve()
        candidates, forced = set(solver.get_model()[:variables]), []
        while candidates:
            if solver.solve([-(candidate := candidates.pop())]):
                candidates.intersection_update(solver.get_model())
            else:
                forced.append(candidate)
                solver.add_clause([candidate])
        return forced


def one_cell(rng: Random, sentences: Sequence[object]) -> Iterator[Row]:
    kb = KnowledgeBase(sentences)
    told = [each.formula for each in kb]
    cell = rng.choice([s for s in kb.entailed() if isinstance(s, Symbol) and s not in told])
    ours, steps = timed(lambda: KnowledgeBase(kb).steps(cell), 3)
    named = {symbol: cpmpy.boolvar(name=symbol.name) for symbol in kb.symbols}
    soft = [cpmpy.sum([named[s] for s in f.args]) == 1 if f.args else named[f] for f in told]
    for solver in "ortools", "pysat":
        theirs, core = timed(lambda solver=solver: mus(soft, [~named[cell]], solver=solver))
        assert not cpmpy.Model([*core, ~named[cell]]).solve()
        note = f"{len(steps)} steps; a minimal set of {len(core)}"
        yield Row("steps to a cell of a Sudoku", "API", ours, f"CPMpy, {solver}", theirs, 2, note)


def give_up(holes: int) -> None:
    try:
        KnowledgeBase(puzzles.pigeonholes(holes)).steps(FALSE)
    except LimitError:
        return
    raise AssertionError("pigeonholes have no short explanation")
