"""The ways of counting that give no probabilities: the table, the sweep, and Ganak."""

import os
import platform
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib.util import find_spec
from itertools import product
from math import factorial
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from logicagent import KnowledgeBase, Symbol, examples, limits
from logicagent.errors import LimitError
from logicagent.kb import AtLeast, AtMost, Exactly, any_of, literal
from logicagent.kb.counting import ProbabilisticCount, clause, unweighted, weighted
from logicagent.kb.counting.sweep import count_by_sweep
from logicagent.kb.counting.unweighted import count_by_ganak

P = Symbol("P")


@pytest.fixture
def without_ganak(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyganak", None)


@pytest.fixture
def with_ganak():
    if not find_spec("pyganak"):
        pytest.skip("pyganak is not installed")


@pytest.fixture(params=["with_ganak", "without_ganak"])
def either_way(request):
    request.getfixturevalue(request.param)


def random_clauses(seed, symbols, clauses):
    rng = Random(seed)
    chosen = [rng.sample(range(symbols), 3) for _ in range(clauses)]
    return [any_of(literal(P[i], rng.random() < 0.5) for i in each) for each in chosen]


def random_constraints(rng, variables):
    """Each shares a variable with one before it, so they are connected."""
    constraints, used = [], [1]
    for _ in range(rng.randint(1, 7)):
        among = {rng.choice(used), *rng.sample(range(1, variables + 1), rng.randint(0, 5))}
        low, high = sorted(rng.randint(0, len(among)) for _ in range(2))
        constraints.append((low, high, frozenset(rng.choice([v, -v]) for v in sorted(among))))
        used += sorted(among)
    return constraints, sorted(set(used))


def brute_force(constraints, variables):
    every = map(set, product(*[(v, -v) for v in variables]))
    return [
        true
        for true in every
        if all(low <= len(true & among) <= high for low, high, among in constraints)
    ]


def refusal(*_):
    raise LimitError("too long")


def by_ganak(constraints, shown):
    return count_by_ganak(constraints, shown, "too long")


def test_a_sweep_equals_brute_force():
    rng = Random(0)
    for _ in range(300):
        constraints, variables = random_constraints(rng, 8)
        models = len(brute_force(constraints, variables))
        assert count_by_sweep(constraints, 10**6) == models


def test_ganak_equals_brute_force_and_prints_nothing(with_ganak, capfd):
    rng = Random(0)
    for _ in range(15):
        constraints, variables = random_constraints(rng, 10)
        models = brute_force(constraints, variables)
        some = rng.sample(variables, rng.randrange(len(variables)))
        assert by_ganak(constraints, variables) == len(models)
        assert by_ganak(constraints, some) == len({frozenset(true & {*some}) for true in models})
    assert by_ganak([clause([1]), clause([-1])], [1]) == 0  # of which Ganak prints a note
    assert capfd.readouterr() == ("", "")


def test_a_sweep_keeps_to_its_limit():
    chain = [(1, 2, frozenset([-v, v + 1])) for v in range(1, 100)]
    assert count_by_sweep(chain, 1000) == 101
    assert count_by_sweep(chain, 100) is None


@pytest.mark.parametrize(("n", "solutions"), [(6, 4), (8, 92), (9, 352)])  # OEIS A000170
def test_queens(either_way, n, solutions):
    assert KnowledgeBase.load(examples.path("queens"), let={"N": n}).count() == solutions


@pytest.mark.parametrize(  # OEIS A206142
    ("n", "colourings"), [(4, 7812), (5, 580986), (8, 40724629633188)]
)
def test_colourings_of_a_grid_in_any_order(either_way, n, colourings):
    squares = list(product(range(n), repeat=2))
    rules = [Exactly(1, *[P[x, y, c] for c in range(3)]) for x, y in squares]
    for (x, y), c in product(squares, range(3)):
        rules += [P[x, y, c] >> ~P[i, j, c] for i, j in [(x + 1, y), (x, y + 1)] if max(i, j) < n]
    assert KnowledgeBase(rules).count() == colourings
    Random(n).shuffle(rules)
    assert KnowledgeBase(rules).count() == colourings


@pytest.mark.parametrize("seed", range(6))
def test_a_graph_is_not_swept_one_colour_at_a_time(without_ganak, monkeypatch, seed):
    """That order has few constraints open, but a state for each way to use the colour."""
    rng = Random(seed)
    monkeypatch.setattr(weighted, "count", refusal)
    # Each new vertex is joined to both ends of an edge, which leaves it 3 of the 5 colours.
    edges = [(0, 1)]
    for vertex in range(2, 16):
        edges += [(end, vertex) for end in rng.choice(edges)]
    rules = [Exactly(1, *[P[vertex, c] for c in range(5)]) for vertex in range(16)]
    rules += [~P[a, c] | ~P[b, c] for a, b in edges for c in range(5)]
    assert KnowledgeBase(rules).count() == 5 * 4 * 3**14


def test_permutations(without_ganak):
    rows = [[P[i, j] for j in range(11)] for i in range(11)]
    kb = KnowledgeBase([Exactly(1, *line) for line in (*rows, *zip(*rows))])
    assert kb.count() == factorial(11)


def test_what_the_search_finds_easy_is_not_left_to_ganak(with_ganak, monkeypatch):
    monkeypatch.delattr(subprocess, "run")
    assert KnowledgeBase(any_of(P[i] for i in range(1000))).count() == 2**1000 - 1
    few = KnowledgeBase(random_clauses(3, 60, 235))
    assert few.count() == len(list(few.models())) > 0


@pytest.mark.parametrize("seed", range(3))
def test_ganak_agrees_with_the_search(with_ganak, monkeypatch, seed):
    few = [P[i] for i in range(8)]
    sentences = [*random_clauses(seed, 28, 60), AtMost(5, *few), AtLeast(2, *few), "P[0] & A | B"]
    expected = KnowledgeBase(sentences).count()
    monkeypatch.setattr(limits, "SWEEP_STATES", 0)
    assert KnowledgeBase(sentences).count() == expected > 0
    assert type(expected) is int
    monkeypatch.setattr(weighted, "count", refusal)
    found = KnowledgeBase(sentences, "C | D").count()
    assert found == 3 * expected and type(found) is ProbabilisticCount


def test_ganak_gives_a_long_count_exactly(with_ganak, monkeypatch, tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert by_ganak([clause([5, 9])], range(5, 15_005)) == 3 << 14_998


@pytest.mark.parametrize(
    ("python", "system", "machine", "libc", "advised"),
    [
        ((3, 13), "linux", "x86_64", ("glibc", "2.34"), True),
        ((3, 12), "darwin", "arm64", ("", ""), True),
        ((3, 14), "linux", "x86_64", ("glibc", "2.41"), False),
        ((3, 12), "linux", "x86_64", ("glibc", "2.9"), False),
        ((3, 12), "linux", "x86_64", ("musl", "1"), False),
        ((3, 12), "darwin", "x86_64", ("", ""), False),
        ((3, 12), "win32", "AMD64", ("", ""), False),
    ],
)
def test_the_extra_is_advised_where_it_has_a_wheel(
    without_ganak, monkeypatch, python, system, machine, libc, advised
):
    monkeypatch.setattr(unweighted, "sys", SimpleNamespace(version_info=python, platform=system))
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "libc_ver", lambda: libc)
    monkeypatch.setattr(limits, "SWEEP_STATES", 0)
    monkeypatch.setattr(limits, "COUNTING_STEPS", 200)
    with pytest.raises(LimitError, match="counting") as error:
        KnowledgeBase(random_clauses(1, 80, 160)).count()
    assert ('pip install ".[ganak]"' in str(error.value)) == advised


def test_ganak_is_not_offered_for_a_probability(either_way, monkeypatch):
    monkeypatch.setattr(limits, "COUNTING_STEPS", 200)
    with pytest.raises(LimitError, match=r"needs no count$"):
        KnowledgeBase(random_clauses(1, 80, 160)).probability(P[0])


def test_a_hopeless_count_is_refused_with_ganak_too(with_ganak, monkeypatch):
    monkeypatch.setattr(limits, "COUNTING_STEPS", 200)
    monkeypatch.setattr(limits, "GANAK_SECONDS", 0.2)
    with pytest.raises(LimitError, match=r"counting.*within 0\.2 seconds either$"):
        KnowledgeBase(random_clauses(1, 200, 400)).count()


def test_ctrl_c_ends_ganak(with_ganak, monkeypatch):
    started, popen = [], subprocess.Popen

    def interrupted(*arguments, **options):
        started.append(popen(*arguments, **options))
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    monkeypatch.setattr(weighted, "count", refusal)
    with pytest.raises(KeyboardInterrupt):
        KnowledgeBase(random_clauses(1, 200, 400)).count()
    assert started[0].wait() == -signal.SIGKILL


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_ganak_does_not_outlive_a_command_that_is_killed(with_ganak, tmp_path):
    path = tmp_path / "dense.txt"
    path.write_text("\n".join(map(str, random_clauses(1, 200, 400))), encoding="utf-8")
    program = "from logicagent import cli, limits; limits.COUNTING_STEPS = 200; cli.main()"
    with subprocess.Popen([sys.executable, "-c", program, "ask", path, "--count"]) as command:
        try:
            children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
            assert soon(children.read_text)
            memory = Path(f"/proc/{children.read_text().strip()}/maps")
            assert soon(lambda: "pyganak" in memory.read_text())
        finally:
            command.kill()
    assert soon(lambda: not is_running(memory))


def soon(condition):
    return any(condition() or time.sleep(0.02) for _ in range(1000))


def is_running(memory):
    with suppress(OSError):
        return memory.read_text() != ""
    return False


def test_a_projection_too_large_to_list(either_way, monkeypatch):
    kb = KnowledgeBase(random_clauses(2, 14, 25), "P[0] & P[1] | P[2]", "P[7] | ~P[7] | A")
    kb.vocabulary.hidden = frozenset(P[i] for i in range(5))
    expected = len(list(kb.models()))
    assert kb.count() == expected
    monkeypatch.setattr(limits, "PROJECTED_MODELS", expected - 1)
    if find_spec("pyganak"):
        assert kb.count() == expected and type(kb.count()) is ProbabilisticCount
    else:
        with pytest.raises(LimitError, match="projection"):
            kb.count()


@pytest.mark.parametrize("tabulated", [0, 16])
def test_counts_and_projections_equal_brute_force(monkeypatch, tabulated):
    monkeypatch.setattr(unweighted, "TABULATED", tabulated)
    rng, symbols = Random(3), [P[i] for i in range(8)]
    for seed in range(150):
        defined = P[6].iff(P[0] & P[1] | P[2])
        kb = KnowledgeBase(random_clauses(seed, 6, rng.randint(0, 25)), defined)
        shown = rng.sample(symbols, rng.choice([8, 7, rng.randrange(8)]))
        rows = (dict(zip(symbols, row)) for row in product([False, True], repeat=8))
        models = [row for row in rows if all(sentence.formula.holds(row) for sentence in kb)]
        expected = len({tuple(map(model.get, shown)) for model in models})
        assert unweighted.count(kb.sentences, shown) == expected


def test_the_search_equals_brute_force():
    rng = Random(4)
    for _ in range(100):
        among = [rng.sample(range(1, 10), rng.randint(2, 5)) for _ in range(rng.randint(2, 8))]
        signed = [frozenset(rng.choice([v, -v]) for v in variables) for variables in among]
        constraints = [(rng.choice([0, 1]), len(row) - rng.choice([0, 1]), row) for row in signed]
        problem = weighted.WeightedProblem(tuple(constraints), ((1, 1),) * 9, (), int)
        assert weighted.count(problem) == len(brute_force(constraints, range(1, 10)))
