"""From `sheet` to marks: the answers file, drawn problems, held answers and their settling."""

import csv
import errno
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from logicagent import examples, limits
from logicagent.evaluate import pool
from logicagent.grading import read_assignment
from logicagent.teaching.questions import KINDS

SET = """
title = "Homework <b>3</b> & 100%"

[[question]]
name = "q1"
kind = "entailment"
sentences = "Rain => Wet; ~Wet"
query = "~Rain"
points = 1

[[question]]
name = "q2"
kind = "translation"
text = "The lamp is lit only if the switch is on.\\nq3: <script>\\\\input{x}"
symbols = {Lit = "the lamp is lit", On = "the switch is on"}
key = "Lit => On"
points = 2

[[question]]
name = "q3"
kind = "manual"
text = "Why?"
points = 2.5
"""
DRAWN = '[[question]]\nname = "q4"\nkind = "cnf"\ndraw = "medium"\npoints = 2\n'
AGENT = """
[[question]]
name = "agent"
kind = "agent"
file = "agent.py"
class = "Agent"
world = "wumpus"
episodes = 2
seed = 987654
marks = [[-2000, 1]]
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals")


@pytest.fixture(autouse=True)
def teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.toml", SET)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def hand_in(**forms):
    for student, text in forms.items():
        write(f"class/{student}/answers.txt", text)


@pytest.fixture
def graded(cli):
    """By student, one field of each question."""

    def call(*options, field="status"):
        result = cli("grade", "a.toml", "class", "--format", "json", *options)
        assert result.exit_code == 0, result.stderr
        students = json.loads(result.stdout)["students"]
        for student in students:
            points = [question["points"] for question in student["questions"]]
            assert [p is None for p in points] == [
                question["status"] == "held" for question in student["questions"]
            ]
            assert student["total"] == (None if None in points else pytest.approx(sum(points)))
        return {s["student"]: [question[field] for question in s["questions"]] for s in students}

    return call


def test_the_shipped_assignment_from_sheets_to_marks(cli, graded, monkeypatch):
    cli("examples", "homework", "-o", "a.toml")
    questions = read_assignment("a.toml").questions
    assert sorted(question.sample.kind for question in questions) == sorted(KINDS)
    write("ids.txt", "# the class\r\ns1\r\n\r\nZoë O'Neil\r\n")
    cli("sheet", "a.toml", "--students", "ids.txt", "--key", "-o", "class")
    hand_in(blank=cli("sheet", "a.toml", "--student", "s2").stdout)
    full = ["right" if question.sample.key() else "missing" for question in questions]
    assert full.count("missing") == 3  # the essay, the agent and the code
    expected = {"blank": ["missing"] * len(full), "s1": full, "Zoë O'Neil": full}
    assert graded() == expected
    monkeypatch.setattr(pool, "Process", multiprocessing.get_context("spawn").Process)
    assert graded() == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_handouts_compile(cli):
    more = SET.partition("\n\n")[2].replace('name = "q', 'name = "extra')
    write("a.toml", examples.text("homework") + more)
    write("ids.txt", "s_1\ns2")
    cli("sheet", "a.toml", "--students", "ids.txt", "--key", "-o", "key.tex")
    subprocess.run(["pdflatex", "-halt-on-error", "key.tex"], check=True, capture_output=True)
    assert Path("key.tex").read_text("utf-8").count(r"\newpage") == 2


@pytest.mark.parametrize("format", ["text", "html", "latex"])
def test_a_sheet_keeps_the_teachers_secrets_and_text(cli, format):
    write("a.toml", SET + AGENT)
    blank, key = (cli("sheet", "a.toml", "--format", format, *more) for more in ([], ["--key"]))
    assert "987654" not in key.stdout + key.stderr and "student:" not in blank.stdout
    assert "Answer" in key.stdout or "q2: Lit" in key.stdout
    assert not any(sign in blank.stdout.split("q2 (")[1] for sign in ("⇒ On", "=> On", "⇒ <i>On"))
    assert {"html": "<script>", "latex": r"\input", "text": "\nq3: <"}[format] not in key.stdout


def test_problems_depend_on_the_seed_the_name_and_the_id(cli):
    def problem(toml=DRAWN, student="s1"):
        write("a.toml", toml)
        form = cli("sheet", "a.toml", "--student", student).stdout
        return form.split("(2 points)")[-1].split("\nq")[0]

    assert problem() == problem(student="S1") == problem("seed = 0\n" + DRAWN)
    assert problem() == problem(SET + DRAWN) != ""
    others = problem(student="s2"), problem("seed = 1\n" + DRAWN), problem(DRAWN.replace("4", "5"))
    assert len({problem(), *others}) == 4


def test_a_kind_and_a_level_may_have_any_case(cli):
    write("a.toml", DRAWN)
    write("b.toml", DRAWN.replace("cnf", "CNF").replace("medium", "Medium"))
    usual, other = (cli("sheet", name).stdout.partition("\n")[2] for name in ("a.toml", "b.toml"))
    assert "to CNF" in usual and usual == other


def test_problems_are_the_same_in_every_process():
    command = [sys.executable, "-m", "logicagent", "sheet", examples.path("homework"), "--key"]
    first, second = (
        subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first.stdout == second.stdout and b"student: example" in first.stdout
    assert b"the id example" in first.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--student ../x", "an id has"),
        ("--student a#b", "an id has"),
        ("--students twice.txt", "line 2: the id ANN is given twice"),
        ("--students none.txt", "there is none"),
        ("--students ids.txt --student bob", "not both"),
        ("--students ids.txt -o class", "there already"),
        ("--students ids.txt -o ids.txt", "an input too"),
        ("-o a.toml", "an input too"),
        ("-o class", "cannot write it"),
        ("-o x.pdf", "not pdf"),
    ],
)
def test_a_sheet_is_refused(cli, options, cause):
    for name, text in {"ids.txt": "ann", "twice.txt": "ann\nANN", "none.txt": "\n"}.items():
        write(name, text)
    hand_in(ann="mine")
    result = cli("sheet", "a.toml", *options.split())
    assert result.exit_code == 2 and cause in result.stderr
    assert Path("class/ann/answers.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["goal", "1", "a", "Student", "q#1", "Q1", "form id"])
def test_a_name_that_the_form_cannot_hold_is_refused(cli, name):
    write("a.toml", SET.replace('"q2"', f'"{name}"'))
    result = cli("sheet", "a.toml")
    assert result.exit_code == 2 and "question 2" in result.stderr


FORMS = {
    "Ann Lee\nHomework 3: logic\nQ2 :\n~On => ~Lit # so\n q1:Entailed.": "right right missing",
    "q1: entailed\r\nq2: On => Lit\r\nq3: Because.": "right wrong held",
    "q1:# my answer\nentailed\nq2: Lit => (On": "right held missing",
    "q1: entailed\nq2: Lit => On\nq1: refuted": "held held missing",
    "q1: entailed\nq2. Lit => On": "held held missing",
    "q1: entailed\nQuestion 2) Lit => On": "held held missing",
    "q1: entailed\n2: Lit => On": "held held missing",
    "q1: entailed, q2: Lit => On": "held held missing",
    "(Q 1) entailed\nq2: Lit => On": "held right missing",
    "entailed\nLit => On": "held held held",
    "student: ann\n# q1: entailed": "missing missing missing",
    "": "missing missing missing",
    "# café\nq1: entailed\nq2: ¬On => ¬Lit".encode("cp1252"): "right held missing",
    "q1: entailed\nq2: ¬On ⇒ ¬Lit".encode("utf-16"): "right right missing",
    b"PK\3\4\0\0\xff": "held held held",
    "q1: entailed" + " " * limits.ASSIGNMENT_CHARACTERS: "held held held",
}


def test_forms_as_students_fill_them_in(graded):
    hand_in(**{f"s{number:02}": form for number, form in enumerate(FORMS)})
    assert [" ".join(found) for found in graded().values()] == list(FORMS.values())


def test_an_answer_out_of_its_place_is_held(cli, graded):
    form = cli("sheet", "a.toml").stdout.replace("\nq1:", "\nq1: entailed")
    hand_in(
        above=form.replace("\nq2:", "\nLit => On\nq2:"),
        blank=form,
        comment=form.replace("\nq3:", "\nq3: #1 is that it halts"),
        unlabelled=form.replace("\nq2:", "\nLit => On"),
    )
    assert [" ".join(found) for found in graded().values()] == [
        "held held missing",
        "right missing missing",
        "right missing held",
        "held held missing",
    ]


def test_gradescope_keeps_the_key_from_those_who_may_submit_again(cli):
    hand_in(ann="q1: refuted\nq2: On => Lit")
    results = cli("grade", "a.toml", "class/ann", "--format", "gradescope").stdout
    verdict, translation, _ = (test["output"] for test in json.loads(results)["tests"])
    assert verdict == "This answer has a mistake." and "reversed implication" in translation


def test_the_teacher_is_told_of_a_proof_with_no_key(cli):
    proof = 'kind = "proof"\nsentences = "A & B"\ngoal = "A"\nrules = ["modus ponens"]\npoints = 1'
    write("a.toml", f'[[question]]\nname = "q1"\n{proof}')
    assert "no key" in cli("sheet", "a.toml", "--key").stderr
    assert not cli("sheet", "a.toml").stderr


def test_one_name_may_begin_another(cli, graded):
    write("a.toml", SET.replace('"q2"', '"q1.b"').replace('"q3"', '"q1 (c)"'))
    hand_in(ann=cli("sheet", "a.toml").stdout, bob="q1.b: Lit => On")
    assert graded() == {"ann": ["missing"] * 3, "bob": ["missing", "right", "missing"]}


def test_a_file_comes_before_the_form(cli, graded):
    write("a.toml", SET.replace("points = 1\n", 'points = 1\nfile = "one.txt"\n'))
    key = cli("sheet", "a.toml", "--key").stdout
    hand_in(ann=key, bob=key)
    write("class/bob/one.txt", "refuted")
    assert [found[0] for found in graded().values()] == ["right", "wrong"]


def test_a_doubtful_id_holds_only_the_drawn_questions(cli, graded):
    def key(student):
        return cli("sheet", "a.toml", "--key", "--student", student).stdout

    write("a.toml", SET + DRAWN)
    hand_in(ann=key("s1"), bob=key("s2"), cy=key("S2"), dee=key("ann"), eve=key("eve"))
    hand_in(fay=key("s3").replace("student: s3", ""), gus="student: s4\n" + key("s5"))
    hand_in(hal=key("s6" * 45).replace("student: s6", "student: s"))
    found = graded()
    assert all(statuses[:2] == ["right", "right"] for statuses in found.values())
    assert [name for name in found if found[name][3] != "held"] == ["ann", "eve"]
    rows = cli("grade", "a.toml", "class", "--format", "csv").stdout.splitlines()
    assert rows[:2] == ["student,form id,q1,q2,q3,q4,total", "ann,s1,1,2,0,2,5"]


def test_more_than_an_id_never_draws_other_problems(cli, graded):
    def typed_up(student, typed):
        key = cli("sheet", "a.toml", "--key", "--student", student).stdout
        lines = (line for line in key.splitlines() if not line.startswith("#"))
        return "\n".join(lines).replace(f"student: {student}", f"student: {typed}")

    write("a.toml", SET + DRAWN)
    hand_in(ann=typed_up("s1", "S1."), bob=typed_up("s2", "s2 (Bob Ray)"))
    assert [statuses[3] for statuses in graded().values()] == ["right", "held"]


@pytest.mark.parametrize("command", ["grade a.toml class -o m.xlsx", "sheet a.toml -o hw.docx"])
def test_text_is_not_saved_as_an_office_file(cli, command):
    hand_in(ann="q1: entailed")
    result = cli(*command.split())
    assert result.exit_code == 2 and "this command writes text" in result.stderr
    assert not Path(command.split()[-1]).exists()


def test_what_befalls_many_questions_is_said_once(cli):
    hand_in(ann="")
    write("class/bob/answers.rtf", "q1: entailed")
    report = cli("grade", "a.toml", "class").stdout
    assert "q1, q2, q3: missing" in report and report.count("You handed in answers.rtf") == 1


def test_held_answers_and_mistakes_are_reported(cli, graded):
    hand_in(ann="q1: entailed\nq2: On => Lit\nq3: Since\x1b[2J", bob="q1: dunno\nq2: On => Lit")
    assert graded(field="mistake")["ann"] == [None, "reversed implication", None]
    result = cli("grade", "a.toml", "class", "--feedback", "out")
    assert "2 answers held" in result.stderr and "\x1b" not in result.stdout
    for part in "Held for ann: 1 so far", "> Since", "> dunno", "answers.txt":
        assert part in result.stdout
    assert [line.split() for line in result.stdout.splitlines()[-3:]] == [
        ["q1", "1.00", "1", "1"],
        ["q2", "0.00", "2", "0", "reversed", "implication", "(2)"],
        ["q3", "0.00", "2.5", "1"],
    ]
    assert "q3: held for the teacher" in Path("out/ann.txt").read_text("utf-8")
    results = cli("grade", "a.toml", "class/bob", "--format", "gradescope").stdout
    first = json.loads(results)["tests"][0]
    assert first["score"] == 0 and "entailed" in first["output"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_settling_in_a_spreadsheet(cli, graded, delimiter, encoding):
    hand_in(**dict.fromkeys(["007", "=Zoë", "Lee, Ann"], "q1: entailed\nq3: Because."))
    cli("grade", "a.toml", "class", "-o", "marks.csv")
    header, *rows = csv.reader(Path("marks.csv").read_text("utf-8").splitlines())
    assert rows[0] == ["007", "1", "0", "", ""]
    rows = [["Lee, Ann", 1, 0, "", ""], ["=Zoë", "1.00", 0, 0, 1], [], [7, 1, 0, "1,5", "=B2+D2"]]
    with open("marks.csv", "w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([["Marks"], [*header, "notes"], *rows])
    found = graded("--settled", "marks.csv", "--feedback", "out")
    assert [statuses[2] for statuses in found.values()] == ["partly", "wrong", "held"]
    assert "007: 2.5 out of 5.5\n" in Path("out/007.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("rows", "status", "message"),
    [
        *((f"ann,1,0,{cell},", 2, "line 2: the cell of q3") for cell in ("x", "-1", "3", "nan")),
        ("ann,1,0,1,5,", 2, "more cells"),
        ("ann,1,0,1,\nann,1,0,2,", 2, "line 3: there must be just one row"),
        ("ann,1,2,1,", 0, "ann's q2 was not held, so it keeps its 0, and not 2"),
        ("anne,1,0,1,", 0, "no submission has the row of anne"),
    ],
)
def test_no_cell_is_passed_over_in_silence(cli, rows, status, message):
    hand_in(ann="q1: entailed\nq3: Because.")
    write("marks.csv", f"student,q1,q2,q3,total\n{rows}")
    result = cli("grade", "a.toml", "class", "--settled", "marks.csv")
    assert result.exit_code == status and message in result.stderr


def test_marking_again_keeps_the_marks_that_were_filled_in(cli):
    hand_in(ann="q1: entailed\nq3: Because.")
    again = "grade", "a.toml", "class", "-o", "marks.csv"
    write("marks.csv", "something else")
    assert cli(*again).exit_code == cli(*again).exit_code == 0
    write("marks.csv", filled := "student,q1,q2,q3,total\nann,1,0,2,")
    result = cli(*again)
    assert result.exit_code == 2 and "points for ann's q3" in result.stderr
    assert Path("marks.csv").read_text("utf-8") == filled


@pytest.mark.parametrize("text", ["", "name,q1,q2,q3", "student,q1,q2", "student,q1,q2,q3,q3"])
def test_another_file_settles_nothing(cli, text):
    hand_in(ann="q3: Because.")
    write("marks.csv", text)
    result = cli("grade", "a.toml", "class", "--settled", "marks.csv")
    assert result.exit_code == 2 and "header" in result.stderr


def failing_agent(failure, times):
    """An agent that fails like this the first few times that it is loaded."""
    log = Path("tries").resolve()
    write("a.toml", SET + AGENT)
    hand_in(ann="q1: entailed")
    write(
        "class/ann/agent.py",
        f"import os, signal\nwith open({str(log)!r}, 'a') as log: log.write('x')\n"
        f"class Agent:\n  def act(self, percept):\n"
        f"    if os.path.getsize({str(log)!r}) <= {times}: {failure}\n    return 'Climb'",
    )


@posix
@pytest.mark.parametrize(("times", "status"), [(1, "right"), (99, "held")])
@pytest.mark.parametrize(
    "failure",
    [
        pytest.param("os.kill(os.getppid(), signal.SIGKILL); os._exit(0)", id="the worker"),
        pytest.param("os.kill(os.getpid(), signal.SIGKILL)", id="the agent's process"),
        pytest.param(f"raise OSError({errno.ENOSPC}, 'No space left')", id="a full disk"),
    ],
)
def test_a_failure_of_the_machine_is_tried_again_and_then_held(graded, failure, times, status):
    failing_agent(failure, times)
    assert graded() == {"ann": ["right", "missing", "missing", status]}


@posix
def test_a_crash_has_been_judged(graded):
    failing_agent("os.abort()", 99)
    assert graded()["ann"][3] == "wrong"


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers need the patch")
@pytest.mark.parametrize(("module", "function"), [(shutil, "copyfile"), (tempfile, "mkdtemp")])
def test_a_full_disk_stops_the_run(cli, monkeypatch, module, function):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    failing_agent("pass", 0)
    monkeypatch.setattr(module, function, full)
    result = cli("grade", "a.toml", "class", "-o", "marks.csv")
    assert result.exit_code == 2 and "No space left" in result.stderr
    assert not Path("marks.csv").exists()


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="workers need the patch")
def test_an_answer_that_kills_its_worker_costs_no_other(graded, monkeypatch):
    kind = type(read_assignment("a.toml").questions[0].sample)
    monkeypatch.setattr(kind, "mark", lambda *_: os._exit(1))
    hand_in(ann="q1: entailed\nq2: Lit => On", bob="q2: Lit => On")
    assert graded() == {"ann": ["held", "right", "missing"], "bob": ["missing", "right", "missing"]}
