"""What a course runs, on its usual input and on ten times that. These have no peer, so the
larger row says how the time grew."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from bench_grading import assignment, hand_in
from harness import Row, children_seconds, timed, timed_cli, timed_process

from logicagent import KnowledgeBase, examples, run
from logicagent.grading import grade, read_assignment, submissions_in
from logicagent.grading.sheet import sheets
from logicagent.kb.proofs.steps import solution
from logicagent.render import html
from logicagent.teaching.practice import DRAWN, STEP, Attempt, problem
from logicagent.testing import assert_entails, assert_implements

Times = Iterator[tuple[str, str, float]]  # the work, "CLI" or "API", and seconds
STUDENTS = 100
DPLL = """
def dpll(clauses):
    if not clauses or [] in clauses:
        return not clauses
    rests = ([[x for x in c if x != -n] for c in clauses if n not in c] for n in clauses[0])
    return any(map(dpll, rests))
"""
OWN_AGENT = """
from logicagent import KnowledgeBase, symbols
B, P = symbols("B P")
class Spinner:
    def __init__(self):
        self.kb, self.t = KnowledgeBase(), 0
    def act(self, percept):
        t = self.t = self.t + 1
        self.kb.tell(B[t].iff(P[t] | P[t + 1]), ~B[t])
        return "TurnLeft" if self.kb.entails(~P[t]) and t < {} else None
"""


def rows(seed: int) -> Iterator[Row]:
    home = Path.cwd()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.path.insert(0, folder)
        for case in homework, practice, assertions, arguments, why_not, own_agent:
            yield from both_sizes(partial(case, seed))
        Path("sat.py").write_text(DPLL)
        work = "`check code` on a right DPLL"
        yield Row(work, "CLI", timed_cli("check", "code", "sat.py:dpll", "--task=sat")[0])
        yield Row(work, "API", timed(lambda: assert_implements(__import__("sat").dpll, "sat"))[0])
        os.chdir(home)


def both_sizes(case: Callable[[int], Times]) -> Iterator[Row]:
    usual, large = ([Row(*timing) for timing in case(times)] for times in (1, 10))
    for small, big in zip(usual, large):
        yield from (small, replace(big, note=f"{big.seconds / small.seconds:.1f} times as long"))


def homework(seed: int, times: int) -> Times:
    """Each student has a drawn question of every kind, and hands in the key."""
    folder, ids = Path(f"class{times}"), [f"s{n}" for n in range(STUDENTS * times)]
    folder.mkdir()
    tables = [{"kind": f'"{kind}"', "draw": '"medium"'} for kind in DRAWN]
    (path := folder / "a.toml").write_text(f"seed = {seed}\n{assignment(tables)}")
    (folder / "ids.txt").write_text("\n".join(ids))
    paper, size = read_assignment(path), f"{len(ids):,} students × {len(DRAWN)} drawn questions"
    yield f"`sheet`, {size}", "CLI", timed_cli("sheet", path, "--students", folder / "ids.txt")[0]
    yield f"`sheet`, {size}", "API", timed(lambda: sheets(paper, ids, False, "text"))[0]
    for name in ids:
        keys = [str(question.exercise(name).key()) for question in paper.questions]
        hand_in(folder, name, keys, f"student: {name}\n")
    marking = "grade", path, folder / "class"
    yield f"`grade`, {size}", "CLI", timed_cli(*marking, "-o", folder / "marks.csv")[0]
    with submissions_in(folder / "class", paper.answer_files) as found:
        start = children_seconds()
        seconds, students = timed(lambda: list(grade(paper, found)))
    assert {student.total for student in students} == {len(DRAWN)}
    yield f"`grade`, {size}", "API", seconds + children_seconds() - start
    settled = timed_cli(*marking, "--settled", folder / "marks.csv")[0]
    yield f"`grade --settled`, {size}", "CLI", settled


def practice(seed: int, times: int) -> Times:
    count = len(DRAWN) * times
    work = f"`practice`, {count} hard problems with their hints"

    def ask_for_hints() -> None:
        for number, kind in zip(range(count), cycle(DRAWN)):
            attempt = Attempt(problem(kind, "hard", seed + number))
            assert attempt.hint("", STEP) and attempt.mark(attempt.exercise.key()).share == 1

    yield work, "API", timed(ask_for_hints)[0]
    options = "--difficulty=hard", f"-n{count}", f"--seed={seed}"
    start, typed = children_seconds(), b"hint\nhint\nhint\nskip\n" * count
    command = [sys.executable, "-m", "logicagent", "practice", *options]
    subprocess.run(command, input=typed, capture_output=True, check=True)
    yield work, "CLI", children_seconds() - start


def assertions(seed: int, times: int) -> Times:
    side = round(4 * times**0.5)
    Path("rules.txt").write_text(examples.text("cave").replace("N = 4", f"N = {side}"), "utf-8")
    rules, rng = KnowledgeBase.load("rules.txt"), random.Random(seed)
    squares = [(rng.randint(2, side), rng.randint(1, side)) for _ in range(20)]
    tests = [(f"~P[{x - 1},{y}]", f"~B[{x},{y}]") for x, y in squares]
    work = f"20 assertions with `given` on a {side}×{side} cave"
    yield work, "API", timed(lambda: [assert_entails(rules, q, given=g) for q, g in tests])[0]
    Path(file := f"test_{side}.py").write_text(
        "from logicagent import KnowledgeBase, testing\nKB = KnowledgeBase.load('rules.txt')\n"
        f"def test():\n    for q, g in {tests}: testing.assert_entails(KB, q, given=g)\n"
    )
    pytest = sys.executable, "-m", "pytest", file, "--kb-coverage"
    yield f"`--kb-coverage` of {work}", "CLI", timed_process(*pytest)[0]


def arguments(seed: int, times: int) -> Times:
    """Copies of the zebra puzzle, each with symbols of its own."""
    zebra = [sentence.formula for sentence in KnowledgeBase.load(examples.path("zebra"))]
    symbols = KnowledgeBase(zebra).symbols
    copies = [{s: type(s)(f"Z{n}{s.stem}")[s.index] for s in symbols} for n in range(times)]
    lines = (str(formula.substitute(renamed)) for renamed in copies for formula in zebra)
    Path("zebras.txt").write_text("\n".join(lines), "utf-8")
    work = f"the steps and arguments of {times} × the zebra"
    seconds, text = timed_cli("ask", "zebras.txt", "--entailed", "--steps", "--format=json")
    assert "argument" in text and len(json.loads(text)["entailed"]) == len(symbols) * times
    yield work, "CLI", seconds
    kb = KnowledgeBase.load("zebras.txt")
    yield work, "API", timed(lambda: solution(kb, kb.entailed()))[0]


def why_not(seed: int, times: int) -> Times:
    side = round(8 * times**0.5)
    options = {"size": side, "golds": 0, "pit_probability": 0.05}
    seed = next(
        n for n in range(seed, seed + 99) if run("wumpus", seed=n, **options).end.steps > 50
    )
    work, flags = f"a replay of {side}×{side}", [f"--size={side}", f"--seed={seed}", "--golds=0"]
    command = "run", "wumpus", *flags, "--pit-probability=0.05", "--format=html"
    yield work, "CLI", timed_cli(*command)[0]
    yield work, "API", timed(lambda: html.page(run("wumpus", seed=seed, **options)))[0]


def own_agent(seed: int, times: int) -> Times:
    steps = 50 * times
    Path(f"own{times}.py").write_text(OWN_AGENT.format(steps))
    work, agent = f"a trace of {steps} steps of a student's agent", f"own{times}:Spinner"
    yield work, "CLI", timed_cli("run", "wumpus", "--agent", agent)[0]
    yield work, "API", timed(lambda: str(run("wumpus", agent)))[0]
