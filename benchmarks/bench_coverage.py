"""`pytest --kb-coverage` beside running pytest again for each mutant. Only a few of those runs
are made, and their time is multiplied up."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from harness import Row, timed_process

from logicagent import KnowledgeBase, Symbol, examples
from logicagent.kb.edits import edits

RERUNS = 3
HEAD = """from pathlib import Path
from logicagent import KnowledgeBase
from logicagent.testing import assert_entails, assert_unknown
RULES = KnowledgeBase.load(Path(__file__).with_name("rules.txt"))
"""
# A mutant's run may fail, and stops at its first failure.
RERUN = "import sys, pytest; assert pytest.main(['-x', *sys.argv[1:]]) in (0, 1)"


def rows(seed: int) -> Iterator[Row]:
    rng = Random(seed)
    squares = rng.sample([(x, y) for x in range(2, 5) for y in range(2, 5)], 7)
    cave = [f'assert_entails(RULES, "~P[{x - 1},{y}]", given="~B[{x},{y}]")' for x, y in squares]
    cave += [f'assert_entails(RULES, "S[{x},{y - 1}]", given="W[{x},{y}]")' for x, y in squares]
    cave += [f'assert_unknown(RULES, "P[{x},{y - 1}]", given="B[{x},{y}]")' for x, y in squares]
    yield compare("cave", cave, rng)
    solved = KnowledgeBase.load(examples.path("sudoku")).entailed()
    cells = rng.sample([fact for fact in solved if isinstance(fact, Symbol)], 21)
    yield compare("sudoku", [f'assert_entails(RULES, "{cell}")' for cell in cells], rng)


def compare(name: str, assertions: list[str], rng: Random) -> Row:
    formulas = [sentence.formula for sentence in KnowledgeBase.load(examples.path(name))]
    with TemporaryDirectory() as folder:
        rules, tests, report = (Path(folder, file) for file in ("rules.txt", "test_it.py", "json"))
        rules.write_text(examples.text(name), "utf-8")
        tests.write_text(HEAD + "".join(f"def test_{n}(): {a}\n" for n, a in enumerate(assertions)))
        options = "-q", tests, f"--kb-coverage-json={report}"
        seconds, printed = timed_process(sys.executable, "-m", "pytest", *options)
        assert seconds < 10, "the report is too slow"
        mutants = sum(row["mutants"] for row in json.loads(report.read_bytes())["sentences"])
        reruns = 0.0
        for at in rng.sample(range(len(formulas)), RERUNS):
            mutant = rng.choice(list(edits(formulas[at]))).result
            mutated = [*formulas[:at], mutant, *formulas[at + 1 :]]
            rules.write_text("\n".join(map(str, mutated)), "utf-8")
            reruns += timed_process(sys.executable, "-c", RERUN, "-q", tests)[0]
    work = f"pytest --kb-coverage on {name}.txt, {len(assertions)} tests"
    note = f"{mutants:,} mutants, {len(printed.splitlines())} lines"
    peer = f"pytest for each mutant, extrapolated from {RERUNS},"
    return Row(work, "CLI", seconds, peer, reruns / RERUNS * mutants, 50, note)
