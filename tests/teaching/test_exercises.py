import json
from collections import Counter

import pytest

from logic import models, verdict
from logicagent import Verdict, parse, symbols
from logicagent.teaching.exercises import KINDS, generate
from logicagent.teaching.proof_check import check_proof
from logicagent.teaching.questions.random_formulas import LEVELS

OVER = symbols("A B C D E G")
VALIDITY = {"entailed": "valid", "refuted": "unsatisfiable", "unknown": "contingent"}


@pytest.mark.parametrize("difficulty", LEVELS)
@pytest.mark.parametrize("kind", KINDS)
def test_answers_are_right(kind, difficulty):
    made = generate(kind, difficulty, 6, seed=3)
    for each in made:
        found = verdict(each.sentences, each.query, OVER)
        if kind == "cnf":
            assert models([parse(each.answer)], OVER) == models([each.query], OVER)
        else:
            assert each.answer == (VALIDITY[found.value] if kind == "validity" else found)
        if proof := getattr(each.work, "proof", None):
            assert check_proof(str(proof), each.sentences)
        assert each.mark(each.answer).status == "right"


def test_one_answer_never_tells_another():
    sheets = [generate("resolution", "easy", 2, seed) for seed in range(320)]
    pairs = Counter((first.answer, second.answer) for first, second in sheets)
    assert len(pairs) == 16 and max(pairs.values()) < 35


def sheet_of(cli, kind, difficulty):
    options = "--kind", kind, "--difficulty", difficulty, "-n", 30, "--seed", 1, "--format", "json"
    return json.loads(cli("exercises", *options).stdout)["exercises"]


@pytest.mark.parametrize(("difficulty", "fewest"), [("easy", 2), ("medium", 3), ("hard", 5)])
def test_resolution_takes_like_work(cli, difficulty, fewest):
    for exercise in sheet_of(cli, "resolution", difficulty):
        lines = [
            line for tried in exercise["work"] for line in tried["proof"] or tried["saturated"]
        ]
        assert fewest <= sum(line["rule"] == "resolution" for line in lines) <= 2 * fewest


def test_every_hard_dpll_problem_backtracks(cli):
    for exercise in sheet_of(cli, "dpll", "hard"):
        searches = (" ".join(move["kind"] for move in tried["moves"]) for tried in exercise["work"])
        assert any("conflict guess" in search for search in searches)


@pytest.mark.parametrize("difficulty", LEVELS)
def test_the_verdict_needs_several_sentences(difficulty):
    for each in generate("entailment", difficulty, 8, seed=4):
        if each.work.answer.verdict is not Verdict.UNKNOWN:
            assert len(each.work.sentences) >= LEVELS[difficulty].needed


@pytest.mark.parametrize("difficulty", LEVELS)
def test_resolution_shows_why_an_answer_is_unknown(cli, difficulty):
    """The clauses say what the KB and the negated goal do, and hold every shortest consequence."""
    unknown = [e for e in generate("resolution", difficulty, 8, seed=5) if e.answer == "unknown"]
    key = cli("exercises", "--kind", "resolution", "--difficulty", difficulty, "--seed", 5).stdout
    for each in unknown:
        assert len(each.saturations()) == 2
        for goal, steps in each.saturations():
            allowed = models([*each.sentences, ~goal], OVER)
            assert models([step.formula for step in steps], OVER) == allowed
            for unit in [*OVER, *(~symbol for symbol in OVER)]:
                if all(map(unit.holds, allowed)):
                    assert unit in [step.formula for step in steps]
            assert all(line in key for line in str(steps).splitlines())
    assert unknown


@pytest.mark.parametrize("format", ["text", "json", "latex"])
def test_a_handout_does_not_give_its_seed(cli, format):
    options = "exercises", "-n", 2, "--format", format
    handout = cli(*options, "--no-answers")
    seed = handout.stderr.split("--seed ")[1].split()[0]
    assert seed not in handout.stdout and "seed" not in handout.stdout
    assert cli(*options, "--no-answers", "--seed", seed).stdout == handout.stdout
    assert seed in cli(*options, "--seed", seed).stdout


@pytest.mark.parametrize(
    ("kind", "move"),
    [("resolution", "resolve"), ("dpll", "unit"), ("forward", "facts"), ("backward", "concludes")],
)
def test_the_first_hint_is_in_the_terms_of_the_method(cli, kind, move):
    shown = cli("practice", "--kind", kind, "-n1", "--seed=2", input="hint\nquit\n").stdout
    assert move in shown.partition("> hint")[2]
