"""The kinds entailment, validity, count, model and truth-table, against brute force."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from logic import models, verdict
from logicagent.errors import InputError
from logicagent.render.blocks import text
from logicagent.teaching.questions import kind_named
from logicagent.teaching.questions.exercise import DIFFICULTIES
from logicagent.teaching.questions.keys import Keys

KINDS = "entailment", "validity", "count", "model", "truth-table"
WORDS = {"entailed": "valid", "refuted": "unsatisfiable", "unknown": "contingent"}
RAIN = {"sentences": "Rain => Wet; ~Wet", "query": "~Rain"}


def question(kind, **keys):
    return kind_named(kind).set_by(Keys(keys))


def drawn(kind, level, count=100, **keys):
    return [kind_named(kind).drawn(level, Random(seed), Keys(keys)) for seed in range(count)]


def over(*formulas):
    return sorted({symbol for formula in formulas for symbol in formula.symbols()}, key=str)


def literals(model):
    return ", ".join(f"{'' if value else '~'}{symbol}" for symbol, value in model.items())


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize(
    ("kind", "keys", "words"),
    [
        ("entailment", {}, ["entailed", "refuted", "unknown", "inconsistent"]),
        ("entailment", {"yes_no": True}, ["yes", "no"]),
        ("validity", {}, list(WORDS.values())),
    ],
)
def test_one_verdict_is_right_and_none_is_likelier(kind, keys, words, level):
    keys_seen = Counter()
    for exercise in drawn(kind, level, **keys):
        sentences, query = exercise.sentences, exercise.query
        truth = verdict(sentences, query, over(*sentences, query)).value
        if keys:
            truth = "yes" if truth in ("entailed", "inconsistent") else "no"
        truth = WORDS[truth] if kind == "validity" else truth
        assert exercise.key() == truth
        assert [word for word in words if exercise.mark(f"{word.title()}.").share] == [truth]
        keys_seen[truth] += 1
    assert all(abs(keys_seen[word] - 100 / len(words)) < 13 for word in words)


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_a_drawn_count_is_right_and_no_constant(level):
    counts = Counter()
    for exercise in drawn("count", level):
        count = len(models(exercise.sentences, over(*exercise.sentences)))
        assert exercise.mark(exercise.key()).share == exercise.mark(f"{count} models.").share == 1
        assert exercise.mark(str(count + 1)).share == exercise.mark("0").share == 0
        counts[count] += 1
    assert max(counts.values()) < 38


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_any_model_is_right_and_nothing_else(level):
    random = Random(0)
    for exercise in drawn("model", level):
        symbols = over(*exercise.sentences)
        every, true = models([], symbols), models(exercise.sentences, symbols)
        assert exercise.mark(exercise.key()).share == 1
        assert all(exercise.mark(literals(model)).share == 1 for model in true)
        assert not any(exercise.mark(literals(alike)).share for alike in (every[0], every[-1]))
        for model in random.choice(true), random.choice(every):
            given = dict(random.sample(list(model.items()), len(symbols) - random.randrange(2)))
            is_right = all(row in true for row in every if given.items() <= row.items())
            assert exercise.mark(literals(given)).share == is_right


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_no_one_model_is_often_right(level):
    problems = [exercise.sentences for exercise in drawn("model", level, 200)]
    right = Counter(literals(model) for kb in problems for model in models(kb, over(*kb)))
    assert max(right.values()) < 55


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_a_table_earns_the_share_of_its_right_rows(level):
    random = Random(0)
    for exercise in drawn("truth-table", level):
        every = models([], over(exercise.formula))
        rows = [[*model.values(), exercise.formula.holds(model)] for model in every]
        assert 3 / 8 <= sum(row[-1] for row in rows) / len(rows) <= 5 / 8
        assert exercise.mark(exercise.key()).share == 1
        random.shuffle(rows)
        for row in rows[: (spoilt := random.randrange(4))]:
            row[-1] = not row[-1]
        answer = "\n".join(" ".join(str(int(cell)) for cell in row) for row in rows)
        own, formula = exercise.formula.symbols(), exercise.formula
        is_held = spoilt and all(formula.holds(dict(zip(own, row))) == row[-1] for row in rows)
        assert exercise.mark(answer).share == (None if is_held else 1 - spoilt / len(rows))


@pytest.mark.parametrize("level", DIFFICULTIES)
def test_a_worked_table_is_read_and_feedback_has_no_summary(level):
    for exercise in drawn("truth-table", level, 30):
        *_, table = exercise.working()
        assert exercise.mark(text([table])).share == 1
        assert "shown" not in text(exercise.mark(exercise.key().split("\n", 2)[2]).feedback)


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("kind", KINDS)
def test_hints_end_in_a_right_answer_and_copying_earns_nothing(kind, level):
    exercises = drawn(kind, level, 10)
    for exercise, other in pairwise(exercises):
        assert exercise.mark("").status == "missing"
        assert exercise.mark(text(exercise.statement())).status == "held"
        assert text(exercise.working())
        key = exercise.key()
        for work in "", "no idea", other.key(), key[: len(key) // 2]:
            for _ in range(20):
                if hint := exercise.hint(work):
                    assert text([hint.look, hint.step])
                    work = hint.then
                else:
                    break
            assert exercise.mark(work).share == 1


@pytest.mark.parametrize(
    ("kind", "keys", "answer", "status"),
    [
        ("entailment", RAIN, "ENTAILED", "right"),
        ("entailment", RAIN, "yes", "held"),
        ("entailment", RAIN | {"yes_no": True}, "not entailed", "wrong"),
        ("entailment", {"sentences": ["A", "~A"], "query": "~A", "yes_no": True}, "yes", "right"),
        ("validity", {"formula": "A => B"}, "neither", "right"),
        ("validity", {"formula": "A => B"}, "\n Neither. ", "right"),
        ("validity", {"formula": "A => B"}, "valid or contingent", "held"),
        ("validity", {"formula": "A => B"}, "satisfiable", "held"),
        ("count", {"sentences": "A | B"}, "three", "held"),
        ("count", {"sentences": "A; ~A"}, "0", "right"),
        ("count", {"sentences": "forall i in 1..3: P[i] | Q[i]"}, "27", "right"),
        ("model", {"sentences": "A | B"}, "a", "right"),
        ("model", {"sentences": "A | B"}, "{A = F, B = true}", "right"),
        ("model", {"sentences": "A | B"}, "~A", "wrong"),
        ("model", {"sentences": "A | B"}, "A, ~A", "wrong"),
        ("model", {"sentences": "A | B"}, "A, C", "held"),
        ("model", {"sentences": "A | B", "query": "A"}, "not A and B", "right"),
        ("model", {"sentences": "A | B", "query": "A"}, "A, B", "wrong"),
        ("model", {"sentences": "P[1,2] & ~P[2,1]"}, "p(1,2), ¬P21", "right"),
        ("truth-table", {"formula": "B => A"}, "TTT\nTFT\nFTF\nFFT", "right"),
        ("truth-table", {"formula": "B => A"}, "B A | B => A\nT T|T\nT F|F\nF T|T\nF F|T", "right"),
        ("truth-table", {"formula": "~A"}, "T F\nF T\nF F", "partly"),
        ("truth-table", {"formula": "~A"}, "T F\nF", "held"),
        ("truth-table", {"formula": "Q => P"}, "TTT\nTFF\nFTT\nFFT", "held"),
        ("truth-table", {"formula": "Q => P"}, "P Q\nTTT\nTFF\nFTT\nFFT", "partly"),
        ("truth-table", {"formula": "~~A"}, "| A | ~A | ~~A |\nT F T\nF T T", "partly"),
        ("truth-table", {"formula": "~~A"}, "A | ~A | ~~A\nT F T\nF T", "held"),
        ("truth-table", {"formula": "~~A"}, "A | ~~A | ~A\nT T F\nF F T", "held"),
        ("truth-table", {"formula": "~A"}, "A | ~ A\nT F T\nF T F", "held"),
        ("model", {"sentences": "A & ~B & C"}, "true: A, C; false: B", "right"),
        ("model", {"sentences": "A & ~B & C"}, "False: B, C\nTrue: A", "wrong"),
        ("model", {"sentences": "A & ~B"}, "true: A; false: ~B", "held"),
    ],
)
def test_a_teachers_problem(kind, keys, answer, status):
    exercise = question(kind, **keys)
    assert exercise.mark(exercise.key()).status == "right"
    mark = exercise.mark(answer)
    assert mark.status == status and text(mark.feedback)


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("entailment", {"sentences": "A"}, "'query' is missing"),
        ("entailment", {"sentences": "A", "query": "A &"}, "in query"),
        ("validity", {"formula": "A | | B"}, "in formula"),
        ("count", {"sentences": ""}, "no symbol"),
        ("count", {"sentences": ["A", 1]}, "must be text"),
        ("model", {"sentences": "A; ~A"}, "no model"),
        ("model", RAIN, "no counter-model"),
        ("truth-table", {"formula": "forall i in 1..30: P[i]"}, "rows"),
    ],
)
def test_a_teachers_mistake_is_refused(kind, keys, cause):
    with pytest.raises(InputError, match=cause):
        question(kind, **keys)
