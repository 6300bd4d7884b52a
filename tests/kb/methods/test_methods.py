import sys
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy import And as SympyAnd
from sympy import satisfiable

from logic import SYMBOLS, formulas, knowledge, models, verdict
from logicagent import InputError, KnowledgeBase, Symbol, Verdict, limits, parse
from logicagent.errors import LimitError
from logicagent.kb import FALSE, And, Exactly, Implies, Sentence, all_of, any_of, literal
from logicagent.kb.methods import METHODS, dpll, forward, infer, resolution, truth_table
from logicagent.kb.sympy_bridge import to_sympy
from logicagent.source import Line
from logicagent.teaching.proof_check import check_proof

COMPLETE = "truth-table", "resolution", "dpll"
horn = st.builds(
    lambda body, head: Implies(all_of(body), head) if body else head,
    st.lists(st.sampled_from(SYMBOLS), max_size=2),
    st.sampled_from([*SYMBOLS, *SYMBOLS, FALSE]),
)


def random_clauses(seed, variables, count):
    random, names = Random(seed), [Symbol(f"x{i}") for i in range(variables)]
    return [
        any_of(literal(each, random.random() < 0.5) for each in random.sample(names, 3))
        for _ in range(count)
    ]


@given(knowledge, formulas)
def test_complete_methods_agree_with_brute_force_and_sympy(sentences, query):
    expected = verdict(sentences, query)
    kb, asked = SympyAnd(*map(to_sympy, sentences)), to_sympy(query)
    assert expected is Verdict.of(*(bool(satisfiable(kb & way)) for way in (asked, ~asked)))
    for method in COMPLETE:
        assert infer(method, sentences, query).verdict is expected


@given(st.lists(horn, max_size=10), st.one_of(st.sampled_from(SYMBOLS), formulas))
def test_chaining_gives_every_verdict(sentences, query):
    for method in "forward", "backward":
        assert infer(method, sentences, query).verdict is verdict(sentences, query)


@pytest.mark.parametrize("seed", range(12))
def test_clause_sets_that_need_real_search(seed):
    sentences = random_clauses(seed, 12, 50)
    expected = KnowledgeBase(*sentences).ask("x0").verdict
    results = [infer(method, sentences, "x0") for method in COMPLETE]
    assert [each.verdict for each in results] == [expected] * 3
    assert results[1].proof is None or check_proof(str(results[1].proof), sentences)


@given(knowledge, formulas)
def test_the_table_counts_the_models(sentences, query):
    (table,) = infer("truth-table", sentences, query).work
    assert table.models == len(models(sentences, table.symbols))
    for row in table.rows:
        model = dict(zip(table.symbols, row.symbols))
        assert [*row.sentences, row.query] == [each.holds(model) for each in [*sentences, query]]


@given(knowledge, formulas)
def test_tt_entails_equals_brute_force(sentences, query):
    expected = all(query.holds(model) for model in models(sentences))
    assert truth_table.tt_entails(sentences, query) == expected


@pytest.mark.parametrize("seed", range(4))
def test_a_table_of_20_symbols(seed):
    sentences = random_clauses(seed, 20, 80)
    kb, result = KnowledgeBase(sentences), infer("truth-table", sentences, "x0 | x19")
    (table,) = result.work
    assert (result.verdict, table.models) == (kb.verdict("x0 | x19"), len(list(kb.models())))
    assert all(row.kb for row in table.rows) and len(table.rows) == min(table.models, 128)


def test_a_large_table_shows_a_model_each_way():
    many = [f"x{i} | ~x{i}" for i in range(12)]
    (table,) = infer("truth-table", many, "x0").work
    assert (table.models, len(table.rows)) == (4096, 128)
    assert {row.query for row in table.rows} == {True, False}


def test_a_failure_inside_a_loop_is_not_final():
    sentences = ["P & Q => Goal", "Q => P", "A => P", "P => Q", "A"]
    assert infer("backward", sentences, "Goal").verdict is Verdict.ENTAILED


@pytest.mark.parametrize("method", ["forward", "backward", "resolution"])
def test_a_chain_longer_than_pythons_stack(method):
    chain = ["p0", *(f"p{i} => p{i + 1}" for i in range(1500))]
    assert infer(method, chain, "p1500").verdict is Verdict.ENTAILED


def test_backward_goes_as_deep_as_its_limit_and_refuses_to_go_deeper():
    depth, frames = limits.BACKWARD_DEPTH, sys.getrecursionlimit()
    chain = ["p0", *(f"p{i} => p{i + 1}" for i in range(depth + 1))]
    assert infer("backward", chain, f"p{depth}").verdict is Verdict.ENTAILED
    with pytest.raises(LimitError, match=r"2,001 goals within one another.*the method sat"):
        infer("backward", chain, f"p{depth + 1}")
    assert sys.getrecursionlimit() == frames


@pytest.mark.parametrize("method", ["forward", "backward"])
def test_chaining_names_the_sentence_that_is_not_horn(method):
    culprit = Sentence(parse("A => B | C"), line=Line("A => B | C", 7, "kb.txt"))
    with pytest.raises(InputError, match=r"kb.txt, line 7: A ⇒ B ∨ C is not Horn.*resolution"):
        infer(method, ["A | B => C & D", culprit], "C")


def textbook_cave():
    P, W, B, S = map(Symbol, "PWBS")
    squares = [(x, y) for x in range(1, 5) for y in range(1, 5)]
    rules = [any_of(W[at] for at in squares), *(~W[a] | ~W[b] for a, b in combinations(squares, 2))]
    for x, y in squares:
        beside = [at for at in squares if abs(at[0] - x) + abs(at[1] - y) == 1]
        rules.append(B[x, y].iff(any_of(P[at] for at in beside)))
        rules.append(S[x, y].iff(any_of(W[at] for at in [(x, y), *beside])))
    seen = [~B[1, 1], ~S[1, 1], B[2, 1], ~S[2, 1], ~B[1, 2], S[1, 2]]
    return [*rules, *seen, ~P[1, 1], ~W[1, 1]]


@pytest.mark.parametrize("method", ["resolution", "dpll"])
def test_the_textbook_cave(method):
    expected = {
        "W[1,3]": "entailed",
        "P[3,1]": "entailed",
        "P[2,2]": "refuted",
        "P[4,4]": "unknown",
    }
    for query, word in expected.items():
        result = infer(method, textbook_cave(), query)
        assert result.verdict == word
        if result.proof:
            assert len(result.proof) < 30
            assert check_proof(str(result.proof), textbook_cave())


def test_rounds_are_the_textbooks():
    (work,) = infer("resolution", ["A | B", "~A | C", "~B"], "C").work
    found = [
        {str(work.form.formula(new)) for new in each}
        for each in resolution.pl_resolution(work.clauses, resolution.EveryPair())
    ]
    assert found == [{"B ∨ C", "A", "¬A"}, {"C", "B", "False"}]


PAIRS = " | ".join(f"a{i} & b{i}" for i in range(20))


@pytest.mark.parametrize(
    "method, sentences",
    [
        ("truth-table", [f"x{i}" for i in range(60)]),
        ("resolution", random_clauses(1, 100, 430)),
        ("dpll", random_clauses(1, 200, 860)),
        ("resolution", [PAIRS]),
        ("forward", [Exactly(30, *(Symbol(f"x{i}") for i in range(60)))]),
    ],
)
def test_what_would_blow_up_is_refused(method, sentences):
    with pytest.raises(LimitError, match=f"too much for {method}.*the method sat"):
        infer(method, sentences, "x0")


@pytest.mark.parametrize("method", METHODS)
def test_shared_parts_are_worked_out_once(method):
    formula = Symbol("A")
    for _ in range(190):
        formula = And(formula, formula)
    assert infer(method, [formula], "A").verdict is Verdict.ENTAILED


def test_a_result_has_no_truth_value():
    with pytest.raises(TypeError, match="entails"):
        bool(infer("dpll", ["A"], "A"))


def test_dpll_goes_as_deep_as_its_limit_and_refuses_to_go_deeper():
    facts = [f"p{i}" for i in range(limits.DPLL_DEPTH)]
    assert infer("dpll", facts, "p0").verdict == "entailed"
    with pytest.raises(LimitError, match=r"751 symbols need a value.*the method sat"):
        infer("dpll", [*facts, "q"], "p0")


@pytest.mark.parametrize(
    "method, module, name",
    [
        ("dpll", dpll, "find_unit_clause"),
        ("truth-table", truth_table, "tt_check_all"),
        ("resolution", resolution, "pl_resolve"),
        ("forward", forward, "pl_fc_entails"),
    ],
)
def test_the_textbooks_functions_give_the_answer(method, module, name, monkeypatch):
    monkeypatch.setattr(module, name, lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        infer(method, ["A", "A => B"], "B")
