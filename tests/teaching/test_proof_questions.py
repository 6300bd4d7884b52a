"""The kind `proof`: drawn problems, keys, marks and hints."""

import re
from itertools import product
from random import Random

import pytest
from click.testing import CliRunner

from logicagent import parse
from logicagent.cli import cli
from logicagent.errors import InputError
from logicagent.kb import all_of
from logicagent.kb.edits import edits
from logicagent.render.blocks import text
from logicagent.teaching.questions.exercise import DIFFICULTIES
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.proof import ProofExercise

RULES = [None, "resolution", "MP, MT", "natural deduction", "HS, DS, CD, simp, conj, add"]


def drawn(rules, level, seed):
    return ProofExercise.drawn(level, Random(seed), Keys({"rules": rules} if rules else {}))


def set_by(sentences, goal, rules="default"):
    return ProofExercise.set_by(Keys({"sentences": sentences, "goal": goal, "rules": rules}))


def follows(premises, goal):
    symbols = all_of([*premises, goal]).symbols()
    models = (dict(zip(symbols, row)) for row in product([False, True], repeat=len(symbols)))
    return all(goal.holds(model) for model in models if all(p.holds(model) for p in premises))


def after_hints(exercise, work):
    for _ in range(60):
        if (hint := exercise.hint(work)) is None:
            break
        assert text([hint.look]) and text([hint.step])
        work = hint.then
    assert exercise.mark(work).share == 1, work
    return work


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("rules", RULES)
def test_a_drawn_problem_has_a_key_of_3_to_12_steps(rules, level):
    for seed in range(20):
        exercise = drawn(rules, level, seed)
        key = exercise.key()
        assert exercise.mark(key).share == exercise.mark(key.lower()).share == 1
        given = [line for line in key.split("\n") if line.endswith("premise")]
        assert len(given) == len(exercise.premises)
        assert 3 <= len(key.split("\n")) - len(given) <= 12
        leap = "\n".join([*given, f"99. {exercise.goal}  1-{len(given)}"])
        copied = text(exercise.statement())
        for lazy in "", copied, leap, f"1. {exercise.goal}  premise", "1. False  assumption":
            assert not exercise.mark(lazy).share


@pytest.mark.parametrize("rules", RULES)
def test_drawn_premises_are_consistent_and_none_is_idle(rules):
    for seed in range(8):
        exercise = drawn(rules, DIFFICULTIES[seed % 2], seed)
        premises, goal = [sentence.formula for sentence in exercise.premises], exercise.goal
        assert follows(premises, goal) and not follows(premises, ~goal)
        assert not any(follows([p for p in premises if p is not idle], goal) for idle in premises)
        assert text(drawn(rules, DIFFICULTIES[seed % 2], seed).statement()) == text(
            exercise.statement()
        )


@pytest.mark.parametrize("rules", RULES)
def test_an_edited_line_passes_only_if_it_follows(rules):
    random = Random(rules or "")
    for seed in range(20):
        exercise = drawn(rules, "easy", seed)
        lines = exercise.key().split("\n")
        parts = [re.fullmatch(r"( ?\d+\. )(.*?) {3,}(.*)", line).groups() for line in lines]
        at = random.choice([n for n, part in enumerate(parts) if part[1] != "False"])
        number, formula, reason = parts[at]
        edited = random.choice([*edits(parse(formula))]).result
        lines[at] = f"{number}{edited}   {reason}"
        mark = exercise.mark("\n".join(lines))
        assert mark.status in ("right", "wrong")
        premises = [sentence.formula for sentence in exercise.premises]
        assumed = [parse(part[1]) for part in parts if part[2] == "assumption"]
        assert not mark.share or follows([*premises, *assumed], edited)


@pytest.mark.parametrize("rules", RULES)
def test_hints_end_in_a_right_answer(rules):
    for seed, level in enumerate(DIFFICULTIES[:2]):
        exercise = drawn(rules, level, seed)
        half = "\n".join(exercise.key().split("\n")[:-2])
        for work in "", half, f"{half}\n90. Z  MP 1, 2", f"{half}\n?", "1. Z  assumption":
            after_hints(exercise, work)


@pytest.mark.parametrize(
    "sentences, goal",
    [
        ("", "A | ~A"),
        ("", "((A => B) => A) => A"),
        ("~(A & B)", "~A | ~B"),
        ("A & (B | C)", "A & B | A & C"),
        ("A <=> B; B <=> C", "A <=> C"),
        ("A; ~A", "B"),
        ("", "B <=> B"),
        ("", "~(A & ~A) | C"),
        (["B[1,1] <=> P[1,2] | P[2,1]", "~B[1,1]"], "~P[1,2]"),
    ],
)
@pytest.mark.parametrize("rules", ["default", "natural deduction", "resolution"])
def test_a_teachers_problem_has_a_key_and_hints(sentences, goal, rules):
    exercise = set_by(sentences, goal, rules)
    assert exercise.mark(exercise.key()).share == 1
    after_hints(exercise, "")


def test_natural_deduction_has_a_key_for_whatever_follows():
    random, goals = Random(0), []

    def formula(depth):
        if not depth:
            return random.choice(["A", "B", "~A", "~B"])
        sign = random.choice(["&", "|", "=>", "<=>"])
        return f"{random.choice(['', '~'])}({formula(depth - 1)} {sign} {formula(depth - 1)})"

    while len(goals) < 8:
        if follows([], parse(goal := formula(2))):
            goals.append(goal)
    for goal in "(A => B) | (B => A)", *goals:
        exercise = set_by("", goal, "natural deduction")
        assert exercise.mark(exercise.key()).share == 1


def test_rules_that_seldom_give_a_problem_give_one_to_every_student():
    assert all(drawn("&I, &E", "hard", seed).premises for seed in range(100, 108))


def test_there_is_no_key_where_the_rules_give_no_proof():
    exercise = set_by("A => B; ~B", "~A", "MP")
    assert exercise.key() is None and exercise.hint("") is None


def test_a_hint_goes_on_from_the_students_own_route():
    exercise = set_by("A; A => B; B => C", "C", "resolution")
    work = (
        "1. ~C  negated goal\n2. ~B | C  given\n3. ~B  res 1, 2\n4. ~A | B given\n5. ~A  res 3, 4"
    )
    assert len(after_hints(exercise, work).split("\n")) == 7
    exercise = set_by("A => B; B => C", "~C => ~A", "natural deduction")
    work = "1. A => B  PR\n2. B => C  PR\n3. | ~C  AS\n4. | | A  AS\n5. | | B  ->E 1, 4"
    assert text([exercise.hint(work).step]) == "Go on from line 5. Line 6 is C (modus ponens 2, 5)."


@pytest.mark.parametrize(
    "last, status",
    [
        ("wet ^ B(1,1)   &I(1,3)", "right"),
        ("Wet & B[1,1]   by magic from 1, 3", "held"),
        ("Wett & B[1,1]   &I 1, 3", "held"),
        ("Wet & B[1,1]   MP 1, 3", "wrong"),
        ("Wet & ~B[1,1]   &I 1, 3", "wrong"),
    ],
)
def test_what_cannot_be_read_is_held(last, status):
    exercise = set_by("B[1,1]; B[1,1] => Wet", "Wet & B[1,1]")
    work = f"1. B[1,1]  given\n2. B[1,1] => Wet  given\n3. Wet  MP(1,2)\n4. {last}"
    assert exercise.mark(work).status == status


def test_a_mark_names_the_mistake():
    work = "1. A | B  given\n2. ~A | ~B  given\n3. {}  res 1, 2"
    assert set_by("A | B; ~A | ~B; A", "~B").mark(work).mistake == "two pairs cancelled"


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"sentences": "A", "goal": "B"}, "does not follow"),
        ({"sentences": "A", "premises": "kb.txt", "goal": "A"}, "either"),
        ({"sentences": [True], "goal": "A"}, "text in quotes"),
        ({"sentences": "A", "goal": "A", "rules": ["modus ponnens"]}, "do you mean"),
    ],
)
def test_a_teachers_mistake_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        ProofExercise.set_by(Keys(keys))


@pytest.mark.parametrize("rules", ["De Morgan", "&I", "reiteration"])
def test_rules_that_give_no_problem_are_refused(rules):
    with pytest.raises(InputError, match="can be drawn"):
        drawn(rules, "easy", 0)


@pytest.mark.parametrize(
    "work, share",
    [
        ("P=>Q assumption; Q=>R assumption; P=>R HS 1,2", 1),
        ("P=>Q assumption; | Q=>R assumption; | P=>R HS 1,2", 1),
        ("P assume; P=>Q assume; Q MP 1,2; Q=>R assume; R MP 3,4; P=>R CP 1-5", 1),
        ("P=>Q assume; Q=>R assume; P assume; Q MP 1,3; R MP 2,4; P=>R CP 5", 1),
        ("P=>Q assumption; P=>R assumption", 0),
        ("Q=>R premise; P=>Q assume; P=>R HS 1,2; (P=>Q)=>(P=>R) CP 2-3; P=>R R 3", 0),
    ],
)
def test_a_given_sentence_that_is_assumed_and_never_ended_is_a_premise(work, share):
    exercise = set_by("P => Q; Q => R", "P => R")
    lines = [f"{number}. {line}" for number, line in enumerate(work.split("; "), 1)]
    mark = exercise.mark("\n".join(lines))
    assert mark.share == share and "no premises" not in text(mark.feedback)
    after_hints(exercise, "\n".join(lines[:-1]))


def test_a_given_sentence_may_be_assumed_and_ended():
    exercise, work = set_by("A; B", "(A => A) & B"), "1. A  assume\n2. A => A  CP 1-1"
    assert "1-1" in after_hints(exercise, work)


def test_a_barred_rule_is_named_inside_a_subproof():
    work = "1. A=>B PR\n2. ~B PR\n3. | A assume\n4. | B MP 1,3\n5. | False contradiction 2,4"
    feedback = text(set_by("A => B; ~B", "~A", "MP").mark(work).feedback)
    assert "negation elimination, which is not allowed" in feedback


def test_the_teacher_is_told_of_a_missing_key_when_it_is_asked_for(tmp_path):
    question = 'name = "q1"; kind = "proof"; points = 1; goal = "B & A"; rules = "modus ponens"'
    path = tmp_path / "a.toml"
    path.write_text("\n".join(["[[question]]", 'sentences = "A & B"', *question.split("; ")]))
    for options in [], ["--key"]:
        output = CliRunner().invoke(cli, ["sheet", str(path), *options]).output
        assert output.count("there is no key") == len(options)


@pytest.mark.parametrize("rules", ["MP", "natural deduction", "resolution"])
def test_the_statement_says_how_to_write_what_the_rules_may_need(rules):
    statement = text(set_by("A", "A", rules).statement())
    assert all(word in statement for word in ("3. Y", "premise or assumption", "False"))
    assert ("subproof" in statement) == (rules != "MP")
    assert ("negated goal" in statement) == (rules == "resolution")


def test_hints_finish_a_key_that_follows_a_tableau(monkeypatch):
    monkeypatch.setattr("logicagent.teaching.proof_check.search._MOST_MATCHES", 300)  # for speed
    exercise = set_by("(B => C) => (C | C)", "~(~(A | B) <=> (B | A))", "natural deduction")
    after_hints(exercise, "")


def test_hints_finish_a_proof_that_is_longer_than_they_read(monkeypatch):
    monkeypatch.setattr("logicagent.limits.DERIVATION_LINES", 3)
    after_hints(set_by("A => B; B => C", "~C => ~A", "natural deduction"), "")
