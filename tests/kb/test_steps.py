import random
from itertools import combinations
from statistics import median

import pytest
from hypothesis import example, given
from pysat.solvers import Glucose4

import puzzles
from logic import SYMBOLS, formulas, knowledge, models
from logicagent import KnowledgeBase, limits, parse, symbols
from logicagent.errors import LimitError
from logicagent.kb import FALSE, AtLeast, AtMost, Exactly, Or, Symbol, literal
from logicagent.kb.proofs.steps import solution
from logicagent.kb.syntax.formula import as_literal, opposite


def entails(given, conclusion, over):
    return all(conclusion.holds(model) for model in models(given, over))


def solver_entails(given, conclusion, over):
    """By a bare solver, on clauses that are read from each formula's own truth table."""
    number = {symbol: n for n, symbol in enumerate(over, 1)}
    with Glucose4() as solver:
        for formula in (*given, ~conclusion):
            if isinstance(formula, Exactly) and formula.k == 1:
                ones = [number[each] for each in formula.args]
                solver.append_formula([ones, *([-a, -b] for a, b in combinations(ones, 2))])
                continue
            for row in models([~formula], formula.symbols()):
                solver.add_clause([-number[s] if value else number[s] for s, value in row.items()])
        return not solver.solve()


def check(steps, kb, goals, over, entails=entails):
    """Each step is sound, rests on earlier ones, and is needed."""
    shown = set()
    for step in steps:
        assert all(each in kb.sentences for each in step.sentences)
        assert shown.issuperset(step.premises) and shown.isdisjoint(step.conclusions)
        assert step is steps[-1] or all(map(as_literal, step.conclusions))
        given = [*(each.formula for each in step.sentences), *step.premises]
        assert all(entails(given, each, over) for each in step.conclusions)
        shown.update(step.conclusions)
    assert shown == {*goals, *(each for step in steps for each in step.premises)}


def check_verdict(sentences, query, over):
    kb = KnowledgeBase(sentences)
    answer = kb.ask(query)
    goals = {"entailed": [query], "refuted": [opposite(query)], "inconsistent": [FALSE]}
    steps = kb.steps(query)
    check(steps, kb, goals.get(str(answer.verdict), []), over)
    return steps


@given(knowledge, formulas)
@example([parse("B | C"), parse("~A xor (B | C) xor A")], parse("A"))  # C comes before a queued ¬C
def test_any_verdict_is_explained(sentences, query):
    check_verdict(sentences, query, SYMBOLS)


def random_puzzle(rng, over):
    for _ in range(rng.randint(4, 9)):
        args = [literal(s, rng.random() < 0.6) for s in rng.sample(over, rng.randint(2, 4))]
        count = rng.choice([Exactly, AtMost, AtLeast])(rng.randint(1, 2), *args)
        yield rng.choice([count, Or(*args[:2]), args[0].iff(args[1] & args[-1])])


def test_whole_solutions_and_clashes():
    over, combined = symbols("a b c d e f"), 0
    for seed in range(80):
        kb = KnowledgeBase(random_puzzle(random.Random(seed), over))
        if left := models([each.formula for each in kb], over):
            true = [literal(s, left[0][s]) for s in over if len({m[s] for m in left}) == 1]
            check(steps := solution(kb, true), kb, true, over)
        else:
            steps = check_verdict(kb.sentences, FALSE, over)
        combined += any(len(step.sentences) > 1 for step in steps)
    assert combined > 20


def test_puzzles_that_share_no_symbol():
    over, combined = symbols("a b c d e f g h"), 0
    for seed in range(60):
        rng = random.Random(seed)
        sentences = [*random_puzzle(rng, over[::2]), *random_puzzle(rng, over[1::2])]
        sentences = rng.sample(sentences, len(sentences) * 2 // 3)
        steps = check_verdict(sentences, rng.choice(over[::2]).iff(rng.choice(over[1::2])), over)
        combined += any(len(step.sentences) > 1 for step in steps)
    assert combined > 10


def test_no_fewer_sentences_would_give_anything():
    over = symbols("a b c d e")
    for seed in range(60):
        kb, known = KnowledgeBase(random_puzzle(random.Random(seed), over)), []
        if not kb.consistent():
            continue
        for step in kb.steps():
            for fewer in combinations([each.formula for each in kb], len(step.sentences) - 1):
                left = models([*fewer, *known], over)
                assert sum(len({m[s] for m in left}) == 1 for s in over) == len(known)
            known += step.conclusions


def steps_of(text, query):
    kb = KnowledgeBase(text)
    return [(" ".join(map(str, step.conclusions)), len(step.sentences)) for step in kb.steps(query)]


def test_the_shorter_way_is_taken_whatever_the_order_of_the_sentences():
    assert steps_of("A; A => B; B => C; C => Z; D => Z; D", "Z") == [("D", 1), ("Z", 1)]


def test_one_use_of_a_sentence_is_one_step():
    steps = steps_of("B <=> P | Q | R; ~B; P | Q | Z", "Z")
    assert steps == [("¬B", 1), ("¬P ¬Q", 1), ("Z", 1)]


def test_one_sentence_may_need_cases():
    assert steps_of("A <=> ~A & ~B", "B") == [("B", 1)]


def test_the_last_step_may_conclude_a_compound_query():
    assert steps_of("A => B; B => C; D", "A => C") == [("A ⇒ C", 2)]
    assert steps_of("A; B", "~A | ~B") == [("A", 1), ("B", 1), ("¬(¬A ∨ ¬B)", 0)]


def test_each_open_cell_of_an_easy_sudoku():
    kb = KnowledgeBase(puzzles.sudoku(puzzles.EASY))
    told = {each.formula for each in kb}
    cells = [s for s, value in kb.conclusions().values.items() if value and s not in told]
    explained = [kb.steps(cell) for cell in cells]
    for cell, steps in zip(cells, explained):
        check(steps, kb, [cell], kb.symbols, solver_entails)
        assert {len(step.sentences) for step in steps} == {1}
    assert len(cells) == 51 and median(map(len, explained)) <= 30


def test_the_zebra():
    kb, zebra = KnowledgeBase(puzzles.zebra()), parse("Pet[5,zebra]")
    check(steps := kb.steps(zebra), kb, [zebra], kb.symbols, solver_entails)
    assert len(steps) <= 90
    everything = kb.entailed()
    check(solution(kb, everything), kb, everything, kb.symbols, solver_entails)
    assert len(solution(kb, [each for each in everything if isinstance(each, Symbol)])) <= 90


def test_pigeonholes_have_no_short_explanation():
    kb = KnowledgeBase(puzzles.pigeonholes(5))
    with pytest.raises(LimitError, match="more than 20 sentences in one step"):
        kb.steps(FALSE)


def test_the_effort_is_limited_even_within_one_sentence(monkeypatch):
    monkeypatch.setattr(limits, "STEP_EFFORT", 20_000)
    kb = KnowledgeBase(" & ".join(f"({each})" for each in puzzles.pigeonholes(6)))
    with pytest.raises(LimitError, match="20,000"):
        kb.steps(FALSE)


def test_sentences_that_do_not_matter_do_not_use_up_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_TRIED", 10)
    facts = "; ".join(f"F{n}" for n in range(20))
    assert steps_of(f"{facts}; A; A => B", "B") == [("A", 1), ("B", 1)]
