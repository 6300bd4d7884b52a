"""`practice`, and the hints behind it and behind the site."""

import re
from random import Random

import pytest

from logicagent import KnowledgeBase, examples, parse
from logicagent.render.blocks import text
from logicagent.teaching import questions
from logicagent.teaching.practice import DRAWN, KINDS, LOOK, STEP, WORKED, Attempt, problem
from logicagent.teaching.questions.exercise import DIFFICULTIES, Exercise
from logicagent.teaching.questions.proof import ProofExercise

SHEET = """
[[question]]
name = "lawn"
kind = "entailment"
text = "Think of the lawn."
sentences = "Rain => Wet; ~Wet"
query = "~Rain"
points = 1

[[question]]
name = "table"
kind = "truth-table"
formula = "A => B"
points = 1
"""
TABLE = "T T T", "T F F", "F T T", "F F T"


def route(exercise, work):
    """The work after each hint, until there is none."""
    for _ in range(80):
        yield work
        if (hint := exercise.hint(work)) is None:
            return
        assert text([hint.look]) and text([hint.step])
        work = hint.then
    pytest.fail(f"the hints do not end: {work}")


def test_every_kind_that_can_be_drawn_is_practised():
    def is_drawn(kind):
        return questions.kind_named(kind).drawn.__func__ is not Exercise.drawn.__func__

    assert sorted(DRAWN) == sorted(filter(is_drawn, questions.KINDS))


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("kind", KINDS)
def test_hints_alone_solve_it_from_blank_and_from_half_done_work(kind, level):
    random = Random(f"{kind} {level}")
    for number in range(2):
        exercise, other = problem(kind, level, number), problem(kind, level, number + 2)
        stages = list(route(exercise, ""))
        assert exercise.mark(stages[-1]).status == "right"
        half, lines = stages[len(stages) // 2], stages[-1].split("\n")
        for work in (
            "\n".join(random.sample(lines, len(lines) // 2)),
            f"{half}\n{other.key().splitlines()[-1]}",  # a line that belongs to another problem
            f"{half}\nI am stuck (",
            stages[-1][: len(stages[-1]) // 2],
        ):
            *_, last = route(exercise, work)
            assert exercise.mark(last).status == "right", work


@pytest.mark.parametrize("kind", ["truth-table", "cnf", "proof", "labels", "values"])
def test_a_line_that_cannot_be_read_costs_no_other_line(kind):
    exercise = problem(kind, "medium", 1)
    *_, nearly, whole = route(exercise, "")
    assert exercise.hint(f"{nearly}\n(A &").then == whole
    assert exercise.hint(f"{whole}\n(A &").then.strip() == whole.strip()


@pytest.mark.parametrize("kind", DRAWN)
def test_any_answer_may_have_comments(kind):
    exercise = problem(kind, "easy", 1)
    assert exercise.mark(f"# Homework 3\n{exercise.key()}  # I think\n# done").status == "right"
    assert exercise.mark("# to do").status in ("held", "wrong")


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_worked_answer_spoils_a_later_try(kind):
    exercise = problem(kind, "easy", 1)
    helped, shown = Attempt(exercise), Attempt(exercise)
    assert helped.hint("", LOOK) != helped.hint("", STEP)
    assert exercise.key().split("\n")[0] in text(shown.hint("", WORKED))
    assert helped.mark(exercise.key()).status == shown.mark(exercise.key()).status == "right"
    assert helped.counts and not shown.counts


@pytest.fixture
def practise(cli, tmp_path):
    def typing(*lines, sheet=SHEET):
        (tmp_path / "a.toml").write_text(sheet, "utf-8")
        result = cli("practice", tmp_path / "a.toml", input="".join(f"{x}\n" for x in lines))
        assert result.exit_code == 0
        return result.stdout

    return typing


@pytest.mark.parametrize(
    ("lines", "tally"),
    [
        (["entailed", *TABLE, ""], "2 of 2"),
        (["Entailed.", "", *TABLE], "2 of 2"),  # the end of the input hands an answer in
        (["refuted", "what?", "entailed", "T T F", "", *TABLE, ""], "2 of 2"),
        (["hint", "HINT", "entailed", "skip"], "1 of 2"),
        (["hint", "hint", "hint", "entailed", *TABLE, ""], "1 of 2"),
        (["hint", "hint", "unknown", "hint", "entailed", "quit"], "1 of 2"),
        (["skip", *TABLE[:2], "", "keep", *TABLE[2:], ""], "1 of 2"),
        (["skip", *TABLE[:2], "", TABLE[2], "keep", TABLE[3], ""], "1 of 2"),
        (["skip", "keep", *TABLE, ""], "1 of 2"),
        (["skip", "T T F", *TABLE[1:], "", "1> T T T", ""], "1 of 2"),
        (["skip", "oops", *TABLE, "1>", ""], "1 of 2"),
        (["skip", "T T F", *["hint", "hint", "take"] * 4, ""], "1 of 2"),
        ([], "0 of 1"),
    ],
)
def test_the_tally(practise, lines, tally):
    assert practise(*lines).endswith(f"\n{tally} right\n")


def test_a_wrong_try_does_not_give_the_answer_away(practise):
    shown = practise("unknown", "skip", "T T F", "")
    assert "Think of the lawn." in shown and "Not yet: 0 of 4 rows." in shown
    assert "is entailed" not in shown and "should be" not in shown


def test_a_hint_does_not_repeat_the_one_that_a_wrong_try_got(practise):
    shown = practise("unknown", "hint")
    assert shown.count("Look for a model") == 1 and "¬Rain is false in no model" in shown


def test_a_right_answer_that_does_not_count_says_so(practise):
    assert "does not count" in practise("hint", "hint", "hint", "entailed")
    assert "does not count" not in practise("hint", "hint", "entailed")


def test_a_hint_starts_from_the_lines_that_are_being_typed(practise):
    assert "Work out the row A = true, B = false." in practise("skip", "T T T", "T F T", "hint")


def test_questions_that_a_prompt_cannot_mark_are_left_out(practise):
    assert practise(*["skip"] * 20, sheet=examples.text("homework")).endswith("0 of 13 right\n")


def test_a_title_says_how_to_get_that_problem_again(cli):
    shown = cli("practice", "-n", 11, input="skip\n" * 11).stdout
    titles = re.findall(r"Question \d+ of 11 \((\S+), easy, seed (\d+)\)", shown)
    assert sorted(kind for kind, _ in titles) == sorted(DRAWN)
    for kind, seed in titles:
        key = problem(kind, "easy", int(seed)).key()
        again = cli("practice", "--kind", kind, "--seed", seed, "-n", 1, input=f"{key}\n\n")
        assert again.stdout.endswith("1 of 1 right\n")


def test_an_assignment_takes_no_options_for_drawing(cli):
    result = cli("practice", "a.toml", "-n", 2)
    assert result.exit_code == 2 and "its own questions" in result.stderr


def test_a_hint_keeps_a_line_that_lacks_only_its_reason():
    exercise = ProofExercise(KnowledgeBase("A => B; ~B; ~A => C"), parse("C"), None)
    start = "1. A => B  premise\n2. ~B  premise\n"
    hint = exercise.hint(f"{start}3. ~A  modus ponens 1, 2")
    assert "Line 3 is ¬A (modus tollens 1, 2)" in text([hint.step])
    assert exercise.mark(list(route(exercise, hint.then))[-1]).status == "right"
    assert "follows" not in text([exercise.hint(f"{start}3. A  modus ponens 1, 2").look])
    unfinished = text(exercise.mark(hint.then).feedback)
    assert "Line 3 follows, but" in unfinished and "wrong" not in unfinished


def test_the_premises_need_not_be_typed(cli):
    key = problem("proof", "easy", 3).key()
    steps = [line for line in key.split("\n") if "premise" not in line]
    typed = "\n".join(["take", *steps])
    said = cli("practice", "--kind", "proof", "--seed", 3, "-n", 1, input=typed).stdout
    assert "Type take for the premises" in said and said.endswith("1 of 1 right\n")


def test_leaving_marks_the_draft_and_asks_for_no_other_try(cli):
    said = cli("practice", "--kind", "truth-table", "--seed", 3, input="F F F T\nquit\n").stdout
    assert "1 of 8 rows" in said and "Try again" not in said


def test_the_worked_sweeps_speak_of_no_start():
    worked = text(problem("values", "easy", 3).working())
    assert "Sweep 1: largest change" in worked
