import json
import subprocess
import sys

import pytest

from logicagent import KnowledgeBase


def events(cli, *options):
    return [
        json.loads(line)
        for line in cli("run", "wumpus", "--format", "jsonl", *options).stdout.splitlines()
    ]


def test_json_lines(cli):
    start, *steps, end = events(cli)
    assert (start["event"], start["version"], start["world"]) == ("start", 1, "wumpus")
    second = {name: steps[1][name] for name in ("step", "at", "percept", "labels", "action")}
    assert second == {
        "step": 2,
        "at": [2, 1],
        "percept": [None, "Breeze", None, None, None],
        "labels": {"2,2": ["P?"], "3,1": ["P?"]},
        "action": "TurnLeft",
    }
    assert (end["outcome"], end["score"], end["steps"]) == ("gold", 989, len(steps))


@pytest.mark.parametrize("variant", [(), ("--wumpuses", 2, "--pits", 3)])
def test_every_reason_is_a_valid_deduction(cli, variant):
    for seed in range(15):
        told, shown = [], set()
        for step in events(cli, "--seed", seed, "--size", 5, *variant):
            told += step.get("told", [])
            for each in step.get("derived", []):
                assert shown.issuperset(each["premises"])
                kb = KnowledgeBase(*(told[i] for i in each["sentences"]), *each["premises"])
                assert kb.consistent() and kb.entails(each["conclusion"])
                shown.add(each["conclusion"])


@pytest.mark.parametrize(
    "options",
    [
        "--reveal",
        "--size 40 --pit-probability 0.03 --seed 1 --reveal --why",
        "--size 7 --wumpuses 3 --seed 5",
    ],
)
def test_text_fits_80_columns_and_has_no_colour(cli, options):
    text = cli("run", "wumpus", *options.split()).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert "\x1b" not in text and "Score" in text


def test_a_failed_run_leaves_the_output_file_whole(cli, tmp_path):
    saved = tmp_path / "trace.jsonl"
    cli("run", "wumpus", "-o", saved)
    before = saved.read_text()
    assert cli("run", "wumpus", "--agent", "nobody", "-o", saved).exit_code == 2
    assert saved.read_text() == before and before.startswith('{"event": "start"')
    assert list(tmp_path.iterdir()) == [saved]


def test_the_default_run_loads_no_heavy_library():
    script = """import sys, logicagent.cli
logicagent.cli.cli(["run", "wumpus"], standalone_mode=False)
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script]).decode().split()
    assert not {"numpy", "sympy", "networkx", "numba", "scipy"} & set(loaded)


def test_show(cli):
    facts = json.loads(cli("show", "wumpus", "--format", "json").stdout)
    assert (facts["size"], facts["wumpus"], facts["pits"]) == (
        [4, 4],
        [[1, 3]],
        [[3, 1], [3, 3], [4, 4]],
    )
    assert "3  W G P ." in cli("show", "wumpus").stdout


def test_the_percept_that_makes_an_agent_give_up_is_shown_and_saved(cli, tmp_path):
    (tmp_path / "lake.txt").write_text("SFF\nHFF\nFFG")
    command = "run", "lake", "--fog", "--map", tmp_path / "lake.txt"
    live = cli(*command).stdout
    assert "[1,2] H?" in live and "gives up" in live
    saved = cli(*command, "--format", "jsonl").stdout
    _, end = map(json.loads, saved.splitlines())
    assert (end["outcome"], end["steps"], end["last"]["labels"]["1,2"]) == ("stuck", 0, ["H?"])
    assert cli("render", "-", input=saved).stdout == live


def test_labels_with_one_reason_leave_room_for_the_others(cli):
    cave = "--size 5 --wumpuses 2 --pit-probability 0.05 --seed 0"
    shown = cli("run", "wumpus", *cave.split()).stdout
    assert "[4,2] W?  W[4,2] ∨ W[5,1], because" in shown and "likewise [5,1]" in shown
