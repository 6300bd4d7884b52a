"""The solver's harder paths, on problems small enough for brute force."""

import threading
from itertools import chain, cycle, product
from random import Random

import pytest
from hypothesis import given
from pysat.examples.genhard import GT, PHP
from pysat.solvers import Minicard, Minisat22

import puzzles
from logic import SYMBOLS, knowledge, models
from logicagent import limits, progress
from logicagent.kb import AtLeast, AtMost, Exactly, KnowledgeBase, Symbol, Verdict, Xor, literal
from logicagent.kb.answer import InconsistentError
from logicagent.kb.sat import parity
from logicagent.kb.sat.cores import find_core
from logicagent.kb.sat.solver import CountingSolver, Solver
from logicagent.kb.sat.tseitin import size_of

X = Symbol("X")
VARIABLES = range(1, 8)
ASSIGNMENTS = [set(each) for each in product(*((v, -v) for v in VARIABLES))]


def solutions(clauses):
    return [true for true in ASSIGNMENTS if not any(map(true.isdisjoint, clauses))]


def signed(rng, variables):
    return [each * rng.choice([1, -1]) for each in variables]


def equation(rng):
    """The clauses of a parity constraint. Some hold under a condition, or lack a clause."""
    variables, odd = rng.sample(VARIABLES, rng.randint(1, 4)), rng.random() < 0.5
    unless = signed(rng, rng.choices(VARIABLES, k=rng.choice([0, 0, 1])))
    rows = product(*((v, -v) for v in variables))
    wrong = [row for row in rows if sum(each > 0 for each in row) % 2 != odd]
    return [[*(-each for each in row), *unless] for row in wrong if rng.random() < 0.97]


def groups_of(rng):
    groups = [equation(rng) for _ in range(rng.randint(1, 8))]
    return groups + [[signed(rng, rng.choices(VARIABLES, k=3))] for _ in range(rng.randint(0, 8))]


def test_parity_gives_only_what_follows():
    rng, found = Random(0), 0
    for _ in range(1000):
        clauses = list(chain(*groups_of(rng)))
        learnt = parity.consequences(clauses, signed(rng, rng.choices(VARIABLES, k=2)))
        assert solutions(clauses + learnt) == solutions(clauses)
        found += bool(learnt)
    assert found > 300


def test_parity_gives_up_at_its_limit(monkeypatch):
    triangle = [[sign * a, sign * b] for a, b in [(1, 2), (2, 3), (3, 1)] for sign in (1, -1)]
    assert parity.consequences(triangle, []) == [[]]
    monkeypatch.setattr(limits, "PARITY_EFFORT", 1)
    assert parity.consequences(triangle, []) == []


@pytest.fixture(params=["this platform's", "CaDiCaL alone"])
def quick_solver(request, monkeypatch):
    """Windows and the browser must do without Minisat."""
    if request.param == "CaDiCaL alone":
        monkeypatch.setattr("logicagent.kb.sat.solver._MINISAT_KEEPS_BUDGET", False)
        monkeypatch.delattr(Minisat22, "solve_limited")
        monkeypatch.delattr(Minicard, "solve_limited")


@pytest.fixture(params=[[False], [True, False], [True, True, False]], ids=["0", "1", "2"])
def all_hard(request, monkeypatch, quick_solver):
    """So many searches in turn run out of conflicts: elimination and CaDiCaL then answer."""
    search, stalls = Solver._search, cycle(request.param)
    monkeypatch.setattr(Solver, "_search", lambda *a: None if next(stalls) else search(*a))


def test_hard_calls_equal_brute_force(all_hard):
    rng = Random(1)
    for _ in range(150):
        solver, clauses = Solver([[v, -v] for v in VARIABLES]), []
        for group in groups_of(rng):
            solver.add(group)
            clauses += group
            assumed = signed(rng, rng.choices(VARIABLES, k=rng.randint(0, 3)))
            expected = [true for true in solutions(clauses) if true.issuperset(assumed)]
            assert solver.satisfiable(assumed) == bool(expected)
            if expected:
                assert set(solver.model()) in expected
            else:
                assert solver.core() <= set(assumed)
                assert not solutions(clauses + [[each] for each in solver.core()])


def test_cores_are_enough_and_minimal(all_hard):
    rng = Random(2)
    for _ in range(150):
        given, *groups = [equation(rng), *groups_of(rng)]
        core = find_core(groups, given)
        assert (core is None) == bool(solutions(list(chain(given, *groups))))
        if core is not None:
            assert core.minimal and core.positions == sorted(core.positions)
            for spared in None, *core.positions:
                kept = (groups[i] for i in core.positions if i != spared)
                assert bool(solutions(list(chain(given, *kept)))) == (spared is not None)


def test_hard_counts_equal_brute_force(all_hard):
    rng = Random(6)

    def count():
        literals = signed(rng, rng.sample(VARIABLES, rng.randint(2, 6)))
        return *sorted(rng.choices(range(len(literals) + 1), k=2)), tuple(literals)

    for _ in range(60):
        problem = tuple(count() for _ in range(rng.randint(2, 6)))
        expected = [
            true
            for true in ASSIGNMENTS
            if all(low <= len(true.intersection(c)) <= high for low, high, c in problem)
        ]
        found = CountingSolver(problem).backbone(range(1, size_of(problem) + 1))
        assert set(found) == set.intersection(*expected) if expected else found is None


def test_a_core_that_is_cut_short_is_still_enough(quick_solver):
    rng, short = Random(3), 0
    for _ in range(200):
        groups = groups_of(rng)
        if not solutions(list(chain(*groups))):
            core = find_core(groups, [], rng.randrange(1, 60))
            assert not solutions([clause for i in core.positions for clause in groups[i]])
            short += not core.minimal
    assert short > 10


def test_a_hard_call_can_be_interrupted_and_put_again(monkeypatch, quick_solver):
    class Interrupting:
        def __getitem__(self, unit):
            raise KeyboardInterrupt

    kb = KnowledgeBase(Symbol("On") >> each for each in puzzles.pigeonholes(5))
    monkeypatch.setattr("logicagent.kb.sat.solver._QUICK", 1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(progress, "done", Interrupting())
        kb.verdict("On")
    assert kb.verdict("On") is Verdict.REFUTED
    kb.retract(kb.sentences[0])
    assert kb.verdict("On") is Verdict.UNKNOWN


def test_a_budget_of_conflicts_holds(quick_solver):
    pigeons = PHP(9).clauses
    for solver in Solver(), CountingSolver(((0, 2, (1, 2, 3)),)):
        solver.add(pigeons)
        for calls in range(1, 21):
            assert solver.satisfiable_within(50) is None
            assert 50 * calls <= solver.effort()[0] <= 75 * calls


def test_a_hard_call_needs_no_thread(quick_solver, monkeypatch):
    """A browser has none. Minisat alone would take hours on this ordering with no least."""
    monkeypatch.delattr(threading.Thread, "start")
    assert not Solver(GT(30).clauses).satisfiable()


def test_false_is_tried_first(quick_solver):
    """So a symbol is true only if some clause needs it."""
    rng = Random(7)
    for _ in range(100):
        clauses = [rng.sample(VARIABLES, 3) for _ in range(6)]
        solver = Solver(clauses)
        assert solver.satisfiable(VARIABLES)
        true = set(solver.solve([]))
        needed = {min(true & {*clause}) for clause in clauses if len(true & {*clause}) == 1}
        assert {literal for literal in true if literal > 0} == needed


def test_a_model_and_a_core_outlast_a_new_clause(all_hard):
    solver = Solver([[1, 2]])
    assert solver.satisfiable([-1])
    solver.add([[3, 4]])
    assert solver.model() == [-1, 2]
    assert not solver.satisfiable([3, -1, -2])
    solver.add([[5]])
    assert solver.core() == {-1, -2}


def test_long_parity_chains(quick_solver):
    bits = [X[i] for i in range(120)]
    one, other = Xor(*bits), Xor(*Random(4).sample(bits, len(bits)))
    kb = KnowledgeBase(one, "A | B")
    assert kb.verdict(other) is Verdict.ENTAILED
    assert kb.verdict(Xor(other, X[0])) is Verdict.UNKNOWN
    kb.tell(~other)
    assert [each.formula for each in kb.clash()] == [one, ~other]
    kb.retract(one)
    assert kb.verdict(one) is Verdict.REFUTED


def check_entailed(sentences):
    every = models(sentences)
    if not every:
        with pytest.raises(InconsistentError):
            KnowledgeBase(sentences).entailed()
        return
    settled = [s for s in SYMBOLS if len({model[s] for model in every}) == 1]
    assert set(KnowledgeBase(sentences).entailed()) == {literal(s, every[0][s]) for s in settled}


@given(knowledge)
def test_entailed_literals_equal_brute_force(sentences):
    check_entailed(sentences)


def test_entailed_literals_of_counts(quick_solver):
    """Bounds may be out of reach, and a symbol may be counted twice."""
    rng = Random(5)

    def count():
        chosen = rng.choice([rng.sample, rng.choices])(SYMBOLS, k=rng.randint(1, 5))
        literals = [literal(each, rng.random() < 0.6) for each in chosen]
        bound = rng.choice([1, rng.randint(0, len(chosen) + 1)])
        return rng.choice([AtLeast, AtMost, Exactly])(bound, *literals)

    for _ in range(500):
        check_entailed([count() for _ in range(rng.randint(1, 4))])


def test_the_only_plan_is_entailed(quick_solver):
    entailed = KnowledgeBase(puzzles.hanoi(4)).entailed()
    moved = [d for t in range(15) for d in range(1, 5) if puzzles.Move[d, t] in entailed]
    assert moved == [1, 2, 1, 3, 1, 2, 1, 4, 1, 2, 1, 3, 1, 2, 1]
