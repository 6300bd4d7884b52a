"""Practice and sheets, with the site's Python run here and a stand-in for its runtime."""

import json
import re
import sys
import zipfile
from html import unescape

import pytest
from click.testing import CliRunner
from homework import FILES, write_homework

from logicagent.cli import cli
from logicagent.errors import InputError
from logicagent.grading import read_assignment
from logicagent.site import practice, runtime, sheet
from logicagent.teaching.practice import KINDS, problem


@pytest.fixture(autouse=True)
def no_runtime(monkeypatch):
    monkeypatch.setattr(runtime, "fetch", lambda into: None)


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    return read_assignment(write_homework(tmp_path_factory.mktemp("homework")))


def site(folder, *options):
    return CliRunner().invoke(cli, ["site", "-o", str(folder), *map(str, options)])


def texts(folder):
    """Of every file, and of every file in a zip."""
    found = {}
    for path in folder.iterdir():
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                found |= {name: archive.read(name).decode() for name in archive.namelist()}
        else:
            found[path.name] = path.read_text(encoding="utf-8")
    return found


def words(markup):
    return unescape(re.sub("<[^>]*>", "", markup))


def recipe(kind, difficulty="easy", number=1):
    return json.dumps({"kind": kind, "difficulty": difficulty, "number": str(number)})


def questions(assignment, is_marked):
    """As the page gets them."""
    published = json.loads(json.dumps(sheet.published(assignment, is_marked)))
    return {question["name"]: question for question in published["questions"]}


def test_no_file_of_a_sheet_holds_a_secret(tmp_path):
    done = site(tmp_path / "site", "--sheet", write_homework(tmp_path))
    assert done.exit_code == 0 and "reference of q13 is built in" in done.output
    secrets = (
        r"heron|egret|plover|bittern|918273645|keys/|Lit (=>|⇒|\\u21d2) On|Smoke (\||∨|\\u2228)"
    )
    found = texts(tmp_path / "site")
    assert "logicagent/site/sheet.py" in found and "switch is on" in found["logicagent-site.json"]
    assert [name for name, text in found.items() if re.search(secrets, text)] == []


def test_a_sheet_is_the_same_whatever_its_secrets_are(tmp_path):
    others = FILES | {
        "reference.txt": "Smoke ⊕ Drill\nAlarm",
        "cave.txt": "P . . .\nW . . G\n. . . .\nA . P .",
    }
    changes = [('"Lit => On"', '"On ⊕ ~Lit"'), ("918273645", "5"), ("heron", "crane")]
    site(tmp_path / "a" / "site", "--sheet", write_homework(tmp_path / "a"))
    changed = write_homework(tmp_path / "b", files=others, changes=changes)
    assert site(tmp_path / "b" / "site", "--sheet", changed).exit_code == 0
    first, second = texts(tmp_path / "a" / "site"), texts(tmp_path / "b" / "site")
    assert first == second


def test_a_sheet_cannot_be_practice_too(tmp_path):
    path = write_homework(tmp_path)
    done = site(tmp_path / "site", "--sheet", path, "--practice", path)
    assert done.exit_code == 2 and "title of its own" in done.output
    assert not (tmp_path / "site").exists()


def chain(folder, states):
    rows = [f"s{n},go,s{n + 1},1,1" for n in range(states - 1)]
    (folder / "chain.csv").write_text("\n".join(["state,action,next,probability,reward", *rows]))
    table = 'name = "long"\nkind = "values"\nmodel = "chain.csv"\ngamma = 0.9\npoints = 1'
    (folder / "a.toml").write_text(f"[[question]]\n{table}")
    return folder / "a.toml"


def test_practice_that_needs_scipy_is_refused(tmp_path, monkeypatch):
    done = site(tmp_path / "site", "--practice", chain(tmp_path, 601))
    assert done.exit_code == 2 and "601 states in the model of long" in done.output
    assert site(tmp_path / "site", "--sheet", tmp_path / "a.toml").exit_code == 0
    for module in "scipy", "scipy.sparse", "scipy.sparse.csgraph", "scipy.sparse.linalg":
        monkeypatch.setitem(sys.modules, module, None)
    largest = questions(read_assignment(chain(tmp_path, 600)), True)["long"]["recipe"]
    assert practice.mark(json.dumps(largest | {"student": ""}), "s598 1")["status"] == "partly"


def test_practice_marks_each_question_without_the_teachers_folder(homework):
    published = questions(homework, True)
    assert "918273645" not in str(published) and "keys/" not in str(published)
    for item in homework.questions:
        key, question = item.exercise("Ann").key(), published[item.name]
        assert question["marked"] == (key is not None)
        if key:
            asked = json.dumps(question["recipe"] | {"student": "ann"})
            assert practice.mark(asked, key)["status"] == "right", item.name


@pytest.mark.parametrize(
    ("name", "work", "read", "faults"),
    [
        ("q8", "lit -> on & ~lit", ["Lit ⇒ (On ∧ ¬Lit)"], []),
        ("q8", "Lit => Off", [], [1]),
        ("q7", "~A | B & C\n\n(A &\nB", ["¬A ∨ (B ∧ C)"], [3]),
        ("q7", "A\nby De Morgan\nB", ["A"], [2]),
        ("q12", "1. rain -> wet  premise\n2. Wet", ["1. Rain ⇒ Wet"], [2]),
        ("q13", "forall x in 1..2: ~P[x,1]\nW(1,2)", ["¬P[1,1], and 1 more", "W[1,2]"], []),
        ("q3", "a few", [], [""]),
        ("q18", "Cool 1 2\nVery warm 1/4", [], ["Cool"]),
    ],
)
def test_work_is_read_back_as_far_as_it_can_be(homework, name, work, read, faults):
    reply = practice.read(json.dumps(questions(homework, False)[name]["blank"]), work, "")
    assert [words(line) for _, line in reply["lines"]] == read
    assert [place for place, _ in reply["faults"]] == faults
    assert "right" not in reply


def test_lines_are_marked_up_to_the_first_wrong_one():
    for kind, wrong in ("cnf", "A & ~A"), ("proof", "20. False  modus ponens 1, 2"):
        blank = practice.pose(recipe(kind))
        start = blank["start"] or f"{blank['given']}\n"
        reply = practice.read(json.dumps(blank), f"{start}{wrong}\n21. & &", recipe(kind))
        assert reply["right"] == start.count("\n") == len(reply["lines"]) - 1


def test_an_unknown_rule_is_not_referred_to_the_command_line():
    blank = json.dumps(practice.pose(recipe("proof")))
    ((line, cause),) = practice.read(blank, "1. A  wishing", "")["faults"]
    assert line == 1 and "names no rule" in cause and "--" not in cause


def test_what_grade_could_not_read_is_named_before_it_is_handed_in(homework):
    published = questions(homework, False)

    def unread(**works):
        answers = [(name, None, published[name]["blank"], work) for name, work in works.items()]
        reply = sheet.hand_in("Title", json.dumps(homework.labels), "ann", json.dumps(answers))
        return sorted(reply["unread"])

    assert unread(q3="7", q8="Lit & On", q14="As in q3, it may\nnot know.") == []
    assert unread(q3="some", q8="Lit &", q14="") == ["q3", "q8"]
    assert unread(q3="7", q14="See square #2") == ["q14"]
    assert unread(q3="7", q14="Compare\nq3: it is 8") == ["q14", "q3"]


def test_an_id_that_the_form_would_spoil_is_refused():
    assert sheet.identify(" Ann  LEE ") == {"id": "ann lee"}
    with pytest.raises(InputError) as caught:
        sheet.identify("ann #2")
    assert caught.value.file == "student"


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_speaks_of_nothing_that_it_lacks(kind):
    asked, key = recipe(kind, "medium"), problem(kind, "medium", 1).key()
    blank, marked = practice.pose(asked), practice.mark(asked, key)
    hints = [practice.hint(asked, "", stage) for stage in "012"]
    assert marked["status"] == "right" and [hint["seen"] for hint in hints] == [False, False, True]
    for reply in blank, marked, *hints, practice.mark(asked, "1. A  by wishing"):
        assert not re.search(r"--\w|JSON|\bfile|each line|line for each", words(reply["html"]))
