"""The sat engine makes few calls, and misses nothing by it."""

from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic import SYMBOLS, formulas, verdict
from logicagent import KnowledgeBase, Symbol, Verdict, run
from logicagent.kb import AtLeast, AtMost, Exactly, any_of, literal
from logicagent.kb.sat.solver import Solver


@pytest.fixture
def calls(monkeypatch):
    made, satisfiable = [], Solver.satisfiable

    def counted(self, assumptions=()):
        made.append(assumptions)
        return satisfiable(self, assumptions)

    monkeypatch.setattr(Solver, "satisfiable", counted)
    return made


@given(st.lists(st.tuples(formulas, st.lists(formulas, max_size=3)), max_size=4))
def test_verdicts_between_tellings_equal_brute_force(rounds):
    kb, told = KnowledgeBase(), []
    for sentence, queries in rounds:
        kb.tell(sentence)
        told.append(sentence)
        kb.changes()
        for query in *queries, *SYMBOLS, *queries:
            assert kb.verdict(query) is verdict(told, query)


@pytest.mark.parametrize("inference", ["sat", "incremental"])
def test_changes_are_the_newly_settled_symbols_under_counts(inference):
    rng, symbols = Random(5), [Symbol("X")[i] for i in range(8)]
    for _ in range(150):
        kb, settled = KnowledgeBase(inference=inference), set()
        models = [dict(zip(symbols, row)) for row in product([False, True], repeat=8)]
        for size in rng.randint(3, 8), *rng.choices(range(1, 4), k=6):
            some, kind = rng.sample(symbols, size), rng.choice([Exactly, AtMost, AtLeast])
            clause = any_of(literal(symbol, rng.random() < 0.4) for symbol in some)
            sentence = kind(rng.randint(0, size), some) if size > 2 else clause
            if not (models := [model for model in models if sentence.holds(model)]):
                break
            kb.tell(sentence)
            now = {symbol for symbol in symbols if len({model[symbol] for model in models}) == 1}
            assert sorted(kb.changes(), key=str) == sorted(now - settled, key=str)
            settled = now


def test_one_call_decides_where_a_model_is_known(calls):
    kb = KnowledgeBase("A", "A => B", "C | D")
    assert kb.consistent() and len(calls) == 1
    assert kb.verdict("B") is Verdict.ENTAILED and len(calls) == 2
    assert kb.verdict("C") is Verdict.UNKNOWN and len(calls) == 3
    assert kb.verdict("C & B") is Verdict.UNKNOWN and len(calls) == 3
    kb.tell("E")
    assert kb.consistent() and kb.verdict("B") is Verdict.ENTAILED and len(calls) == 4


def test_calls_for_each_square_do_not_grow_with_the_cave(calls):
    def for_each_square(size):
        calls.clear()
        run("wumpus", size=size, seed=2, pit_probability=0, golds=0, why=False, inference="sat")
        return len(calls) / size**2

    assert for_each_square(14) < 1.5 * for_each_square(7) < 30
