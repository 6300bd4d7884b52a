import csv
import json
import multiprocessing
import os
import sys
import zipfile
from pathlib import Path

import pytest

from logicagent import limits
from logicagent.evaluate import evaluate, pool

LOGIC = """
[[question]]
name = "lamp"
kind = "axioms"
file = "lamp.txt"
reference = "key.txt"
points = 1.5

[[question]]
name = "proof"
kind = "proof"
file = "proof.txt"
premises = "given.txt"
goal = "Lit"
rules = ["modus ponens"]
points = 2
"""
AGENT = """
[[question]]
name = "agent"
kind = "agent"
file = "agent.py"
class = "Agent"
world = "wumpus"
episodes = 4
seed = 987654
marks = [[-2000, 1], [-1, 2], [500, 4]]
"""
LAMP = "On & ~Fused => Lit\nLit => On & ~Fused"
PROOF = "1. On => Lit  premise\n2. On  premise\n3. Lit  modus ponens 1, 2"
RIGHT = {"lamp.txt": LAMP, "proof.txt": PROOF}


def agent(body, top=""):
    return f"import os, random\n{top}\nclass Agent:\n    def act(self, percept):\n        {body}\n"


def save(files, folder="."):
    for name, content in files.items():
        path = Path(folder, name)
        if isinstance(content, dict):
            path.mkdir(parents=True, exist_ok=True)
            save(content, path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())


def zipped(entries):
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return "class.zip"


@pytest.fixture(autouse=True)
def teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key = "Lit <=> On & ~Fused  # the secret"
    save({"hw": {"a.toml": LOGIC, "key.txt": key, "given.txt": "On; On => Lit"}})


@pytest.fixture
def marks(cli):
    """By student, each question's points and feedback."""

    def call(submissions="class", *options):
        result = cli("grade", "hw/a.toml", submissions, "--format", "json", *options)
        assert result.exit_code == 0, result.stderr
        assert len(result.stderr) < 1000
        students = json.loads(result.stdout)["students"]
        for student in students:
            earned = [question["points"] for question in student["questions"]]
            assert student["total"] == (None if None in earned else sum(earned))
        return {
            s["student"]: [(q["points"], q["feedback"]) for q in s["questions"]] for s in students
        }

    return call


def points(found):
    return {name: [each[0] for each in questions] for name, questions in found.items()}


def test_wrong_answers_earn_nothing_and_are_told_why(marks):
    resolution = PROOF.replace("modus ponens", "resolution")
    students = {
        "ann": RIGHT,
        "bob": {"lamp.txt": "Lit => On", "proof.txt": "1. Lit  premise"},
        "cy": {"lamp.txt": "Lit <=> (On", "proof.txt": resolution},
        "dee": {"lamp.txt": b"\x89PNG\xff\x00", "proof.txt": "Goal: On\n1. On  premise"},
        "eve": {"lump.txt": LAMP, "proof.txt": ""},
    }
    save(students, "class")
    found = marks("class", "--feedback", "out")
    assert points(found) == dict(zip(students, [[1.5, 2], [0, 0], *[[None, 0]] * 3]))
    assert "true: " in found["bob"][0][1] and "Line 1 is wrong" in found["bob"][1][1]
    assert found["cy"][0][1].startswith("lamp.txt, line 1")
    assert "lump.txt" in found["eve"][0][1]
    for name, questions in found.items():
        letter = Path("out", f"{name}.txt").read_text("utf-8")
        assert all(feedback in letter for _, feedback in questions)
        assert not any(each in letter for each in ("⇔ On", "secret", "key.txt", os.getcwd()))


def test_a_class_of_broken_agents_is_marked_in_full(marks):
    broken = {
        "loop": (agent("while True: pass"), "time"),
        "crash": (agent("1 / 0"), "ZeroDivisionError"),
        "exit": (agent("os._exit(3)"), "status 3"),
        "syntax": (agent("return ("), "line 5"),
        "missing": (None, "no file agent.py"),
    }
    save({"hw/a.toml": LOGIC + AGENT + "seconds = 3"})
    for name, (code, _) in broken.items():
        save(RIGHT | ({"agent.py": code} if code else {}), f"class/{name}")
    save(RIGHT | {"AGENT.PY": agent("print('x' * 10**5); return 'Climb'")}, "class/flood")
    found = marks("class", "--jobs", 2)
    assert "mean score" in found["flood"][2][1]
    assert points(found) == {name: [1.5, 2, 0] for name in broken} | {"flood": [1.5, 2, 2]}
    for name, (_, why) in broken.items():
        assert why in found[name][2][1]
    assert "987654" not in str(found) and "submission" + os.sep not in str(found)


def test_marks_are_the_same_alone_and_with_any_jobs(marks):
    code = agent("return random.choice(helper.MOVES)", "import helper; open('log', 'x')")
    save({"hw/a.toml": AGENT})
    for name, moves in {"ann": ["Climb"], "bob": ["Forward", "TurnLeft", "Shoot"]}.items():
        save({"agent.py": code, "helper.py": f"MOVES = {moves}"}, f"class/{name}")
    together = marks()
    assert together == marks("class", "--jobs", 2) == marks("class/bob") | marks("class/ann")
    assert not list(Path().rglob("log"))
    summary = evaluate("wumpus", ["class/bob/agent.py:Agent"], episodes=4, seed=987654)
    assert f"is {summary.agents[0].score.mean:g}." in together["bob"][0][1]


def test_a_proof_and_its_goal_may_use_the_names_of_the_premises(marks):
    save({"a.toml": LOGIC.replace('"Lit"', '"Lit[N]"'), "given.txt": "let N = 3; Lit[N]"}, "hw")
    save({"ann/proof.txt": "1. Lit[N]  premise", "bob/proof.txt": "1. Lit[2]  premise"}, "class")
    save({"cy/proof.txt": "1. ~Lit[N]  premise"}, "class")
    assert points(marks()) == {"ann": [0, 2], "bob": [0, None], "cy": [0, 0]}  # Lit[2] is unknown


def test_a_map_is_found_beside_the_assignment(marks):
    code = agent("return 'Grab' if percept.glitter else 'Forward'")
    save({"a.toml": AGENT + "options = {map = 'cave.txt'}", "cave.txt": "W P\n. G"}, "hw")
    save({"class/ann/agent.py": code})
    assert points(marks()) == {"ann": [4]}


def test_a_drawn_seed_is_told_only_to_the_teacher(cli):
    save({"hw/a.toml": AGENT.replace("seed = 987654", ""), "ann/agent.py": agent("1 / 0")})
    result = cli("grade", "hw/a.toml", "ann", "--format", "gradescope")
    assert result.stderr.split("seed = ")[1].split()[0] not in result.stdout


def test_an_endless_file_of_sentences_costs_only_itself(marks):
    pigeons = [" | ".join(f"In{p}x{h}" for h in range(14)) for p in range(15)]
    apart = [f"~In{p}x{h} | ~In{q}x{h}" for h in range(14) for p in range(15) for q in range(p)]
    save({"hw/a.toml": LOGIC.replace("points = 1.5", "points = 1.5\nseconds = 1")})
    save({"ann": RIGHT | {"lamp.txt": "\n".join([LAMP, *pigeons, *apart])}, "bob": RIGHT}, "class")
    found = marks()
    assert points(found) == {"ann": [None, 2], "bob": [1.5, 2]}
    assert "more than 1 s" in found["ann"][0][1]


def test_an_error_in_marking_is_told_only_by_its_type(marks):
    world = "from logicagent.worlds.wumpus import WumpusWorld\nclass W(WumpusWorld):\n"
    save({"a.toml": AGENT.replace('"wumpus"', '"w:W"')}, "hw")
    save({"hw/w.py": world + "  def percept(self): int('secret')", "ann/agent.py": agent("pass")})
    assert marks("ann") == {"ann": [(None, "Marking stopped with ValueError.")]}


def test_workers_that_are_spawned_as_on_windows(marks, monkeypatch):
    monkeypatch.setattr(pool, "Process", multiprocessing.get_context("spawn").Process)
    save({"ann": RIGHT, "bob": {"lamp.txt": "Lit"}}, "class")
    assert points(marks()) == {"ann": [1.5, 2], "bob": [0, 0]}


@pytest.mark.parametrize("wrapper", ["", "hw 3/"])
def test_a_zip_as_it_arrives(marks, wrapper):
    entries = {
        "Zoë/LAMP.txt": "\ufeff" + LAMP.replace("\n", "\r\n"),
        "Zoë/._proof.txt": "\0",
        "Zoë/work/Proof.TXT": PROOF,
        "bob\\lamp.txt": LAMP,
        "bob/old/lamp.txt": "Lit",
        "bob/a/proof.txt": PROOF,
        "bob/b/proof.txt": PROOF,
        "cy/": "",
        ".DS_Store": "\0",
    }
    archive = zipped({wrapper + k: v for k, v in entries.items()} | {"__MACOSX/bob/._x": "\0"})
    assert points(marks(archive)) == {"bob": [1.5, None], "cy": [0, 0], "Zoë": [1.5, 2]}


@pytest.mark.parametrize("name", ["ann/../bob/lamp.txt", "../bob/lamp.txt", "/bob/lamp.txt"])
def test_a_zip_entry_cannot_leave_its_folder(cli, name):
    archive = zipped({"ann/lamp.txt": LAMP, "bob/lamp.txt": LAMP, name: "Lit"})
    result = cli("grade", "hw/a.toml", archive, "--format", "csv")
    assert result.stdout.splitlines()[1:] == ["ann,1.5,0,1.5", "bob,1.5,0,1.5"]
    assert "outside its folder" in result.stderr


@pytest.mark.parametrize("limit", ["ZIP_BYTES", "ZIP_ENTRIES"])
def test_a_zip_past_a_limit_is_refused(cli, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    result = cli("grade", "hw/a.toml", zipped({"ann/lamp.txt": LAMP, "bob/lamp.txt": LAMP}))
    assert result.exit_code == 2 and "the limit is 1" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
def test_a_link_to_the_key_earns_nothing(marks):
    save({"class/ann": {}})
    Path("class/ann/lamp.txt").symlink_to(Path("hw/key.txt").resolve())
    assert points(marks()) == {"ann": [None, 0]}


def test_names_stay_text_in_the_csv(cli):
    save({"=1+1": RIGHT, "Lee, Ann": {}}, "class")
    cli("grade", "hw/a.toml", "class", "-o", "marks.csv")
    assert list(csv.reader(Path("marks.csv").read_text().splitlines())) == [
        ["student", "lamp", "proof", "total"],
        ["'=1+1", "1.5", "2", "3.5"],
        ["Lee, Ann", "0", "0", "0"],
    ]


def test_gradescope_takes_one_student(cli):
    save({"ann": {"hw/lamp.txt": LAMP}, "bob": RIGHT, "cy": {}}, "class")
    for name, scores in {"ann": [1.5, 0], "cy": [0, 0]}.items():
        cli("grade", "hw/a.toml", f"class/{name}", "--format", "gradescope", "-o", "results.json")
        tests = json.loads(Path("results.json").read_text())["tests"]
        assert [list(each) for each in tests] == [["name", "score", "max_score", "output"]] * 2
        assert [(t["score"], t["max_score"]) for t in tests] == list(zip(scores, [1.5, 2]))
    save({"draft/lamp.txt": "Lit", "final/lamp.txt": LAMP}, "dee")
    lamp, _ = json.loads(cli("grade", "hw/a.toml", "dee", "--format", "gradescope").stdout)["tests"]
    assert lamp["score"] == 0 and "just one lamp.txt" in lamp["output"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rules =", "rule =", "question 2: the key 'rule'"),
        ("[[question]]", "[[questions]]", "'questions'"),
        ("points = 2", "points = '2'", "must be a number"),
        ("points = 2", "points = nan", "above 0"),
        ("points = 2", "points", "not TOML"),
        ("points = 2", "", "'points' is missing"),
        ('"axioms"', '"essay"', "kind"),
        ('"lamp"', '"proof"', "its own name"),
        ('"lamp.txt"', '"../lamp.txt"', "within each student's folder"),
        ("key.txt", "lost.txt", "lost.txt"),
        ("key.txt", "a.toml", "line"),
        ('"Lit"', '"Dark"', "does not follow"),
        ('"Lit"', '"Lit &"', "question 2"),
        ("modus ponens", "wishful thinking", "wishful"),
        ("wumpus", "wampus", "wampus"),
        ("episodes = 4", "episodes = 0", "above 0"),
        ("episodes = 4", "episodes = 4\noptions = {sise = 5}", "'sise'"),
        ("episodes = 4", "episodes = 4\noptions = {size = 0}", "question 3"),
        ("episodes = 4", "episodes = 4\npoints = 9", "points must be 4"),
        pytest.param("points = 2", "points = " + "7" * 6000, "not TOML", id="long number"),
        pytest.param("[500, 4]", f"[{'7' * 400}, 4]", "pairs", id="long mean"),
        pytest.param("987654", "0x" + "f" * 5000, "100 digits", id="long seed"),
        pytest.param("points = 2", "x" + " . 'y'.z" * 9000 + " = 2", "many dots", id="long key"),
        ("[500, 4]", "[500]", "pairs"),
        ("[500, 4]", "[500, 1]", "fewer points"),
    ],
)
def test_a_fault_of_the_teachers_stops_the_run(cli, old, new, cause):
    save({"hw/a.toml": (LOGIC + AGENT).replace(old, new), "class/ann": RIGHT, "marks.csv": "old"})
    result = cli("grade", "hw/a.toml", "class", "-o", "marks.csv", "--feedback", "out")
    assert result.exit_code == 2 and cause in result.stderr
    assert Path("marks.csv").read_text() == "old" and not Path("out").exists()


@pytest.mark.parametrize(
    "options",
    [
        "-o hw/key.txt",
        "-o hw/a.toml",
        "-o class/key/lamp.txt",
        "--feedback hw",
        "--feedback class/x",
    ],
)
def test_no_input_is_overwritten(cli, options):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    save({"class/key": RIGHT})
    before = contents()
    assert cli("grade", "hw/a.toml", "class", *options.split()).exit_code == 2
    assert contents() == before


def test_two_spellings_are_held_in_rules_and_read_as_the_premises_in_a_proof(cli, marks):
    mixed = {
        "lamp.txt": LAMP.replace("Lit =>", "lit =>"),
        "proof.txt": PROOF.replace(". On ", ". on "),
    }
    save({"class": {"ann": RIGHT | {"lamp.txt": LAMP.lower()}, "bob": mixed}})
    found = marks()
    assert [points for points, _ in found["ann"] + found["bob"]] == [1.5, 2, None, 2]
    assert "lit and Lit are different symbols" in found["bob"][0][1]
    assert "lit and Lit are different symbols" in cli("grade", "hw/a.toml", "class").stdout
