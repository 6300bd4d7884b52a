import json
import shutil
import subprocess
import sys

import pytest

CSV = """state,action,next_state,probability,reward
home,work,end,1,5
home,nap,home,1,1
a_$%,go,home,1,0
"""


@pytest.fixture
def model(tmp_path):
    (tmp_path / "day.csv").write_text(CSV)
    return tmp_path / "day.csv"


def solved(cli, *arguments):
    return json.loads(cli("solve", *arguments, "--format", "json").stdout)


def test_a_csv_is_solved_by_name_and_ties_are_named(cli, model):
    found = solved(cli, model, "--gamma", 0.5)
    assert found["value"] == pytest.approx({"home": 5, "end": 0, "a_$%": 2.5})
    assert found["policy"] == {"home": "work", "a_$%": "go"}
    assert "work and nap tie" in cli("solve", model, "--gamma", 0.8, "--why", "Home").stdout


def test_an_mdp_file_gives_its_own_discount(cli, tmp_path):
    path = tmp_path / "one.mdp"
    path.write_text(
        "discount: 0.5\nvalues: reward\nstates: s\nactions: a\nT: a\n1\nR: a : s : * 3\n"
    )
    assert solved(cli, path)["value"] == pytest.approx({"s": 6})
    assert solved(cli, path, "--gamma", 0)["value"] == {"s": 3}


def test_gymnasiums_cliff(cli):
    registry = pytest.importorskip("gymnasium").registry
    newest = max(name for name in registry if name.startswith("CliffWalking-"))
    found = solved(cli, f"gym:{newest}", "--gamma", 1)
    assert found["value"]["36"] == found["start_value"] == -13 and len(found["value"]) == 48


@pytest.mark.parametrize(
    "policy, value",
    [
        ("State;Action\nhome;NAP\na_$% go\n", 2),
        ("My policy\n```\nstate,action\nhome,nap\n# the rest\na_$%,go\n```", 2),
        ("Action,Value,State\nnap,2,home\ngo,1,a_$%", 2),
        ('{"home": {"nap": 0.5, "work": 0.5}, "a_$%": "go"}', 4),
    ],
)
def test_a_policy_from_a_file(cli, model, tmp_path, policy, value):
    (tmp_path / "policy").write_text(policy)
    found = solved(cli, model, "--gamma", 0.5, "--evaluate", tmp_path / "policy")
    assert found["value"]["home"] == pytest.approx(value)


@pytest.mark.parametrize("world", ["grid", "lake"])
def test_the_policy_that_solve_wrote_has_its_values(cli, tmp_path, world):
    cli("solve", world, "-o", tmp_path / "best.json")
    again = solved(cli, world, "--evaluate", tmp_path / "best.json")
    assert again["value"] == pytest.approx(solved(cli, world)["value"])


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("MODEL", "--gamma 0.9"),
        ("MODEL --gamma 0.5 --why away", "no state 'away'"),
        ("MODEL --gamma 0.5 --heatmap x.png", "with a map"),
        ("MODEL --gamma 0.5 -o MODEL", "input"),
        ("grid --why 2,2", "is a wall"),
        ("grid --why 9,1", "off the 4×3 map"),
        ("grid --evaluate Sideways", "one of North"),
        ("grid --horizon 2 --compare", "does not go with"),
        ("lake --map GRID", "unknown tile"),
    ],
)
def test_bad_input_is_status_2(cli, model, tmp_path, arguments, message):
    if "--heatmap" in arguments:
        pytest.importorskip("matplotlib")
    (tmp_path / "grid.txt").write_text("S . +1\n")
    files = {"MODEL": model, "GRID": tmp_path / "grid.txt"}
    result = cli("solve", *(files.get(each, each) for each in arguments.split()))
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_a_table_in_latex_compiles(cli, model, tmp_path):
    cli("solve", model, "--gamma", 0.5, "--sweeps", "--why", "a_$%", "-o", tmp_path / "day.tex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "day.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_help_starts_without_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "logicagent", "solve", "--help"]
    assert b"numpy" not in subprocess.run(command, capture_output=True, check=True).stderr
