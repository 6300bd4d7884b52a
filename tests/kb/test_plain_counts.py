"""The ways of counting that give no probabilities: the sweep, and Ganak."""

import os
import signal
import subprocess
import sys
import threading
from itertools import product
from math import factorial
from random import Random

import pytest

from logicagent import KnowledgeBase, Symbol, examples, limits
from logicagent.errors import LimitError
from logicagent.kb import AtLeast, AtMost, Exactly, any_of, literal
from logicagent.kb.counting import ganak, unweighted, weighted
from logicagent.kb.counting.sweep import count_by_sweep

P = Symbol("P")


@pytest.fixture
def without_ganak(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyganak", None)


@pytest.fixture
def with_ganak():
    if not ganak.installed():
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


def assignments(variables):
    return map(set, product(*[(v, -v) for v in variables]))


def test_a_sweep_and_the_clauses_for_ganak_equal_brute_force():
    rng = Random(0)
    for _ in range(300):
        constraints, variables = random_constraints(rng, 8)
        clauses = [clause for each in constraints for clause in unweighted._clauses(*each)]
        models = 0
        for true in assignments(variables):
            holds = all(low <= len(true & among) <= high for low, high, among in constraints)
            assert holds == all(true.intersection(clause) for clause in clauses)
            models += holds
        assert count_by_sweep(constraints, 10**6) == models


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


def test_permutations(without_ganak):
    rows = [[P[i, j] for j in range(11)] for i in range(11)]
    assert KnowledgeBase([Exactly(1, *line) for line in (*rows, *zip(*rows))]).count() == factorial(
        11
    )


@pytest.mark.parametrize("seed", range(3))
def test_ganak_agrees_with_the_search_and_prints_nothing(with_ganak, monkeypatch, capfd, seed):
    few = [P[i] for i in range(8)]
    sentences = [*random_clauses(seed, 28, 60), AtMost(5, *few), AtLeast(2, *few), "P[0] & A | B"]
    expected = KnowledgeBase(sentences).count()
    monkeypatch.setattr(weighted, "count", refusal)
    assert KnowledgeBase(sentences).count() == expected > 0
    assert capfd.readouterr() == ("", "")


def refusal(*_):
    raise LimitError("too long")


def test_ganak_gives_a_long_count_exactly(with_ganak, monkeypatch, tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert ganak.count([[5, 9]], range(5, 15_005)) == 3 << 14_998


def test_a_refusal_says_that_the_extra_would_help(without_ganak, monkeypatch):
    monkeypatch.setattr(limits, "COUNTING_STEPS", 200)
    with pytest.raises(LimitError, match=r"counting.*\[fast\]"):
        KnowledgeBase(random_clauses(1, 80, 160)).count()


def test_ganak_is_not_offered_for_a_probability(either_way, monkeypatch):
    monkeypatch.setattr(limits, "COUNTING_STEPS", 200)
    with pytest.raises(LimitError, match=r"needs no count$"):
        KnowledgeBase(random_clauses(1, 80, 160)).probability(P[0])


def test_a_hopeless_count_is_refused_with_ganak_too(with_ganak, monkeypatch):
    monkeypatch.setattr(limits, "COUNTING_STEPS", 200)
    monkeypatch.setattr(limits, "GANAK_SECONDS", 0.2)
    with pytest.raises(LimitError, match=r"counting.*within 0\.2 seconds"):
        KnowledgeBase(random_clauses(1, 200, 400)).count()


def test_ctrl_c_ends_ganak(with_ganak, monkeypatch):
    started, popen = [], subprocess.Popen

    def interrupted(*arguments, **options):
        started.append(popen(*arguments, **options))
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        return started[0]

    monkeypatch.setattr(subprocess, "Popen", interrupted)
    with pytest.raises(KeyboardInterrupt):
        KnowledgeBase(random_clauses(1, 200, 400)).count()
    assert started[0].wait() == -signal.SIGKILL


def test_a_projection_too_large_to_list(either_way, monkeypatch):
    kb = KnowledgeBase(random_clauses(2, 14, 25), "P[0] & P[1] | P[2]")
    kb.hidden = frozenset(P[i] for i in range(5))
    expected = len(list(kb.models()))
    monkeypatch.setattr(limits, "PROJECTED_MODELS", expected - 1)
    if ganak.installed():
        assert kb.count() == expected
    else:
        with pytest.raises(LimitError, match=r"projection.*\[fast\]"):
            kb.count()
