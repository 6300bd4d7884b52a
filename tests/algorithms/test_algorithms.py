"""`assert_implements`, `check code` and the kind `code`."""

import json
import random
import subprocess
import sys
import threading
import time
from itertools import product

import pytest
from algorithms import faulty, right
from hypothesis import find, given

from logicagent import limits
from logicagent.errors import InputError
from logicagent.grading import read_assignment
from logicagent.kb import Iff, Not, parse
from logicagent.testing import algorithms, assert_implements, strategies
from logicagent.testing.algorithms import CHANGED, CRASH, ENDLESS, WRONG, check_function
from logicagent.testing.tasks import task_named

SAT, ENTAILS, CNF, VALUES = map(task_named, ["sat", "entails", "cnf", "value-iteration"])
PAIRS, TSEITIN = task_named("sat", clauses="pairs"), task_named("cnf", equisatisfiable=True)
ENTAILS_TEXT, CNF_TEXT = (task_named(name, formulas="text") for name in ("entails", "cnf"))

RIGHT = {
    SAT: "dpll without_tautologies brute_force davis_putnam guessing",
    PAIRS: "dpll_on_pairs",
    ENTAILS: "tt_entails by_resolution",
    ENTAILS_TEXT: "entails_on_text",
    CNF: "to_cnf cnf_from_rows",
    CNF_TEXT: "cnf_as_text",
    TSEITIN: "tseitin tseitin_with_other_names our_tseitin to_cnf",
    VALUES: "value_iteration in_place_with_policy policy_iteration",
}
FAULTY = {
    (SAT, WRONG): "branches_share_clauses units_share_clauses never_backtracks forgets_units "
    "keeps_the_failed_branch pure_in_first_clauses drops_empty_clauses empty_model_is_false "
    "removes_one_copy shares_clauses_when_deep",
    (SAT, CRASH): "counts_the_variables largest_of_nothing recurses_for_ever exits",
    (SAT, CHANGED): "sorts_its_argument",
    (SAT, ENDLESS): "propagates_for_ever loops_on_a_conflict",
    (PAIRS, WRONG): "clause_as_dict",
    (ENTAILS, WRONG): "some_model needs_a_model skips_the_last_row forgets_to_return",
    (ENTAILS, CRASH): "only_symbols_of_kb",
    (ENTAILS_TEXT, WRONG): "iff_as_implies",
    (CNF, WRONG): "de_morgan_keeps_the_connective negates_both_sides_of_iff distributes_once "
    "negates_the_conclusion only_two_operands keeps_double_negation drops_opposite_literals",
    (TSEITIN, WRONG): "tseitin_without_its_root tseitin_one_way",
    (VALUES, WRONG): "first_outcome floors_at_zero ignores_done no_reward_when_done stops_early "
    "discounts_the_reward overwrites_an_outcome change_without_abs greedy_for_the_reward "
    "adds_tied_actions starts_from_infinity",
    (VALUES, ENDLESS): "never_converges",
}
FAULTS = [(name, *kind) for kind, names in FAULTY.items() for name in names.split()]


def size(task, case):
    """Literals, symbols and constants, or outcomes."""

    def leaves(formula):
        return sum(map(leaves, formula.args)) or 1

    if task is VALUES:
        return sum(len(outcomes) for row in case[0].values() for outcomes in row.values())
    return sum(map(len, case[0])) if task in (SAT, PAIRS) else sum(map(leaves, case))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(algorithms, "CALL_SECONDS", 0.5)


@pytest.mark.parametrize(
    ("name", "task"), [(name, task) for task, names in RIGHT.items() for name in names.split()]
)
def test_a_right_function_passes(name, task, monkeypatch):
    monkeypatch.setattr(type(task), "cases", task.cases // 4)
    checked = check_function(getattr(right, name), task)
    assert checked.correct, str(checked)


@pytest.mark.parametrize(("name", "task", "fault"), FAULTS)
def test_a_fault_is_shown_on_a_small_input_with_a_test_that_fails(
    name, task, fault, impatient, monkeypatch
):
    monkeypatch.setattr(algorithms, "SHRINK_SECONDS", (10, 10))  # however busy the machine is
    function, threads = getattr(faulty, name), threading.active_count()
    checked = check_function(function, task)
    assert checked.found.fault == fault
    assert size(task, checked.found.case) <= 20
    assert threading.active_count() <= threads
    names = {name: function}
    exec(json.loads(json.dumps(checked.as_json(), allow_nan=False))["test"], names)
    with pytest.raises(AssertionError, match=f"{name}: {fault}"):
        names[f"test_{name}"]()
    names[name] = getattr(right, RIGHT[task].split()[0])
    names[f"test_{name}"]()


def test_a_model_is_accepted_only_if_every_completion_of_it_is_one():
    dice = random.Random(0)
    for _ in range(1000):
        (clauses,) = SAT.draw(dice)
        clauses, names = clauses[:3], range(1, 7)
        model = {name: dice.random() < 0.5 for name in names if dice.random() < 0.6}
        rows = (dict(zip(names, row)) | model for row in product([False, True], repeat=6))
        holds = all(any(row[abs(x)] == (x > 0) for x in c) for row in rows for c in clauses)
        literals = [name if value else -name for name, value in model.items()]
        for form in model, literals, set(literals), dict.fromkeys(literals, True):
            assert (SAT.why_wrong(form, clauses) is None) == holds


@pytest.mark.parametrize("got", ["SAT", 1, [True], (True, {1: True}), [1, -1], {1: "yes"}, [[1]]])
def test_what_is_no_model_is_wrong(got):
    with pytest.raises(AssertionError, match=WRONG):
        assert_implements(lambda clauses: got, "sat", [[1]])


@pytest.mark.parametrize(
    "got", [None, 2.0, "2", [], [2, 2], [[2]], {"0": 2}, ([2], [[]]), ([2], 3)]
)
def test_what_is_no_list_of_values_is_wrong(got):
    table = {0: {0: [(1.0, 0, 1.0, False)], 1: [(1.0, 0, 0.0, False)]}}
    with pytest.raises(AssertionError, match=WRONG):
        assert_implements(lambda table, gamma: got, "value-iteration", table, 0.5)


@pytest.mark.parametrize(
    ("got", "said"),
    [
        ([1.5], "It gives state 0 the value 1.5."),
        (([0], [2.0]), "first of the pair, which must be the values, it gives state 0 the value 0"),
        (([[1.0]], [2.0]), "is [1.0], which is no number. Return"),
    ],
)
def test_a_wrong_value_is_told_as_it_was_read(got, said):
    table = {0: {0: [(1.0, 0, 1.0, False)]}}
    assert said in VALUES.why_wrong(got, table, 0.5)


def test_the_expected_values_are_those_of_a_plain_value_iteration():
    dice = random.Random(0)
    for _ in range(40):
        table, gamma = VALUES.draw(dice)
        solved = right.value_iteration(table, gamma, theta=1e-6)
        assert VALUES.expected(table, gamma) == pytest.approx(solved, abs=1e-3)


def test_a_slow_function_is_right_on_fewer_inputs(monkeypatch):
    def slow(clauses):
        time.sleep(0.6)
        return right.dpll(clauses)

    monkeypatch.setattr(algorithms, "CHECK_SECONDS", 1)
    checked = check_function(slow, SAT)
    assert checked.correct and checked.cases < 3


def test_one_call_that_is_held_up_is_no_endless_loop(impatient):
    ends = [time.monotonic() + 2]

    def held_up(clauses):
        end = ends.pop() if ends else 0
        while time.monotonic() < end:
            pass
        return right.dpll(clauses)

    assert_implements(held_up, "sat")


def test_what_is_kept_between_calls_is_named():
    with pytest.raises(AssertionError, match="a default argument of remembers keeps its contents"):
        assert_implements(faulty.remembers, "sat")


def test_a_report_has_no_address_that_would_differ_in_the_next_run():
    checked = check_function(lambda clauses: (clause for clause in clauses), SAT)
    assert "<generator" in str(checked) and "0x" not in f"{checked} {checked.as_json()}"


def test_a_check_prints_nothing_and_leaves_the_dice_alone(capsys):
    before = random.getstate()
    assert_implements(right.guessing, "sat")
    assert random.getstate() == before and capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((len, "dpll"), {}, "task must be one of sat, "),
        ((len, "sat"), {"clauses": "sets"}, "clauses must be one of"),
        ((len, "sat"), {"formulas": "text"}, "the task sat has no option formulas"),
        ((len, "entails", "A"), {}, "give kb and query"),
        (("dpll", "sat"), {}, "a function is needed"),
    ],
)
def test_a_mistake_in_the_call_is_refused(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        assert_implements(*arguments, **options)


def test_the_assertions_load_no_checker():
    code = "import sys, logicagent.testing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"hypothesis", "numpy", "logicagent.testing.algorithms"} & set(loaded)


@given(strategies.formulas("P Q", [Not, Iff], max_leaves=4))
def test_published_formulas_keep_to_their_symbols_and_connectives(formula):
    assert set(str(formula)) <= set("PQ¬⇔() ") and parse(str(formula)) == formula


def test_published_clauses_shrink():
    def unsatisfiable(clauses):
        return all(clauses) and right.dpll(clauses) is None

    [one], [other] = find(strategies.clauses(), unsatisfiable)
    assert one == -other
    assert find(strategies.clauses(), lambda clauses: [] in clauses) == [[]]


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(body, *options):
        (tmp_path / "mine.py").write_text(f"from algorithms.right import *\n{body}\n")
        return cli("check", "code", "mine.py:solve", "--task", *(options or ["sat"]))

    return call


@pytest.mark.parametrize("task", ["sat", "entails", "cnf", "value-iteration"])
def test_the_command_passes_a_right_function(check, task, tmp_path):
    result = check(f"solve = {RIGHT[task_named(task)].split()[-1]}", task, "--format", "json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert json.loads(result.stdout)["correct"]
    assert {path.name for path in tmp_path.iterdir()} <= {"mine.py", "__pycache__"}


def test_the_command_gives_one_report_for_a_seed(check):
    body = "from algorithms.faulty import never_backtracks as solve"
    first, again = (check(body, "sat", "--seed", 7, "--format", "json") for _ in range(2))
    assert first.exit_code == 1 and first.stdout == again.stdout
    report = json.loads(first.stdout)
    assert report["got"] is None and right.brute_force(report["input"])
    assert report["input"] == check_function(faulty.never_backtracks, SAT, seed=7).found.case[0]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("while clauses: print('again')", "solve: endless loop.\n  clauses   [[]]"),
        ("sum(range(10**15))", "solve: endless loop."),
        ("1 / 0", "ZeroDivisionError: division by zero (mine.py, line 3)"),
        ("import os; os._exit(3)", "its process ended with status 3"),
        ("raise ValueError('\\x1b[2J')", "ValueError: \\x1b[2J"),
    ],
)
def test_the_command_outlives_the_function(check, line, said):
    result = check(f"def solve(clauses):\n    {line}\n    return dpll(clauses)")
    assert result.exit_code == 1 and said in result.stdout and not result.stderr


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "there is no solve in it"),
        ("def solve(:", "mine.py, line 2"),
        ("solve = 3", "solve: a function is needed"),
        ("while True: pass", "it took more than 1 s"),
    ],
)
def test_a_function_that_cannot_be_loaded_is_an_error(check, body, cause, monkeypatch):
    monkeypatch.setattr(limits, "AGENT_SECONDS", 1 if "while" in body else 10)
    result = check(body)
    assert result.exit_code == 2 and cause in result.stderr


QUESTION = """[[question]]
name = "q1"
kind = "code"
file = "sat.py"
function = "solve"
task = "sat"
points = 3
"""


def test_the_duty_of_sat_shows_a_model_and_allows_true():
    assert "{1: True, 2: True}" in SAT.duty() and "just True" in SAT.duty()
    assert "{'a': True, 'b': True}" in PAIRS.duty()


def test_a_class_is_marked(cli, tmp_path):
    (tmp_path / "hw.toml").write_text(QUESTION + 'clauses = "pairs"\nseconds = 0.5')
    answers = {
        "ann": "from helper import solve\nopen('litter', 'w').close()",
        "bob": "from algorithms.faulty import clause_as_dict as solve",
        "cat": "def solve(formula):\n    while True: pass",
        "dan": "def Solve(formula): pass",
        "eve": "import os\ndef solve(formula): os.kill(os.getpid(), 9)",
    }
    for student, text in answers.items():
        (folder := tmp_path / "class" / student).mkdir(parents=True)
        (folder / "sat.py").write_text(text)
        (folder / "helper.py").write_text("from algorithms.right import dpll_on_pairs as solve")
    result = cli("grade", tmp_path / "hw.toml", tmp_path / "class", "--format", "json")
    totals = [student["total"] for student in json.loads(result.stdout)["students"]]
    assert totals == [3, 0, 0, None, 0 if sys.platform == "win32" else None]
    assert "def test_solve" in result.stdout and not list(tmp_path.rglob("litter"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (QUESTION.replace('"sat"', '"dpll"'), "task must be one of"),
        (QUESTION.replace("sat.py", "sat.txt"), "must end in .py"),
        (QUESTION + "equisatisfiable = true", "no option equisatisfiable"),
        (QUESTION + 'draw = "easy"', "cannot be drawn"),
    ],
)
def test_a_teachers_mistake_is_refused(tmp_path, text, cause):
    (tmp_path / "hw.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_assignment(tmp_path / "hw.toml")
