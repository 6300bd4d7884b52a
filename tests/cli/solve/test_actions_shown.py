"""In every display, the action beside a value is one that earns it."""

import json
import re
import zlib
from base64 import b64decode

import pytest

from logicagent.site.planning import sweep
from logicagent.worlds.gridworld import Grid

# A tree that is felled pays by its size, so with one step left nobody waits.
FOREST = """state,action,next_state,probability,reward
sapling,grow,tree,1,0
sapling,fell,stump,1,1
tree,grow,oak,1,0
tree,fell,stump,1,4
oak,fell,stump,1,9
"""
CORRIDOR = "+1 S . . +10"
GRID = "grid", "--map", CORRIDOR, "--noise", 0, "--step-reward", 0, "--gamma", 0.9


def frames_of(page):
    packed = re.search(r'id="story"[^>]*>([^<]*)', page)[1]
    return json.loads(zlib.decompress(b64decode(packed)))["frames"]


@pytest.fixture
def forest(cli, tmp_path):
    (tmp_path / "forest.csv").write_text(FOREST)
    return lambda *options: cli("solve", tmp_path / "forest.csv", "--gamma", 1, *options).stdout


@pytest.mark.parametrize("horizon, value, action", [(1, 1, "fell"), (2, 4, "grow"), (3, 9, "grow")])
def test_each_format_at_a_horizon(forest, horizon, value, action):
    options = "--horizon", horizon, "--why", "sapling"
    text = forest(*options)
    assert re.search(rf"sapling +{value} +{action}\n", text)
    assert f"{action} is best, so sapling is worth {value}." in text
    assert f"sapling & {value} & {action} " in forest(*options, "--format", "latex")
    solved = json.loads(forest(*options, "--format", "json"))
    assert [solved["policy"]["sapling"]] == solved["why"]["best"] == [action]
    assert solved["why"]["q"][action] == solved["value"]["sapling"] == value


@pytest.mark.parametrize("method", ["vi", "pi", "fast"])
def test_a_method_that_is_cut_short(cli, method):
    options = "grid", "--gamma", 0.9, "--method", method, "--max-iterations", 1, "--why", "1,1"
    solved = json.loads(cli("solve", *options, "--format", "json").stdout)
    value, action = solved["value"]["1,1"], solved["policy"]["1,1"]
    assert solved["why"]["q"][action] == pytest.approx(value)
    text = " ".join(cli("solve", *options).stdout.split())
    assert f"The policy takes {action}, so [1,1] is worth {value:.4g}." in text


def test_the_table_of_sweeps(forest):
    rows = re.findall(r"(?m)^  \d +(\d \w+) +(\d \w+)", forest("--sweeps"))
    assert rows[:3] == [("1 fell", "4 fell"), ("4 grow", "9 grow"), ("9 grow", "9 grow")]


def test_no_action_is_shown_before_the_first_sweep(forest, cli):
    options = "--horizon", 0, "--format", "json"
    assert not re.search("fell|grow", forest("--horizon", 0) + forest(*options))
    assert json.loads(cli("solve", *GRID, *options).stdout)["policy"] == {}
    assert json.loads(cli("solve", "lake", *options).stdout)["policy"] == []


def test_an_arrow_appears_with_the_value_that_it_earns(cli):
    text = cli("solve", *GRID, "--sweeps", "--horizon", 5).stdout
    arrows = ["".join(row.split()[2:5]) for row in text.splitlines() if "+10 " in f"{row} "]
    assert arrows[:5] == ["S···", "S←·→", "S←→→", "S→→→", "S→→→"]
    latex = cli("solve", *GRID, "--horizon", 3, "--format", "latex").stdout
    assert r"S\ensuremath{\leftarrow}" in latex


@pytest.mark.parametrize("options", [(), ("--evaluate", "West"), ("--method", "pi")])
def test_every_frame_of_the_replay(cli, options):
    grid = Grid.load("4x3")
    page = cli("solve", "grid", "--gamma", 0.9, "--format", "html", *options).stdout
    frames, states = frames_of(page), range(grid.n_states)
    for frame in (frame for frame in frames if "policy" in frame):
        before = frame["from"] if frame["improves"] else frames[frame["from"]]["value"]
        for state in states[:-1]:
            shown = frame["policy"][state]
            for action in range(4) if shown == -1 else [shown]:  # with no arrow, any will do
                q = sum(
                    grid.p(to, state, action) * (grid.r(to, state, action) + 0.9 * before[to])
                    for to in states
                )
                assert q == pytest.approx(frame["value"][state], abs=1e-8)


def test_a_lake_counts_only_the_arrows_that_it_draws(cli):
    options = "--map", "&.$", "--slip", 0, "--sweeps", "--format", "json"
    sweeps = json.loads(cli("solve", "lake", *options).stdout)["sweeps"]
    assert [sweep["arrows_changed"] for sweep in sweeps[:3]] == [0, 1, 1]


def test_a_random_policys_backup_adds_up_at_a_horizon(forest):
    text = " ".join(forest("--evaluate", "uniform", "--horizon", 2, "--why", "sapling").split())
    assert "sapling 1.5 " in text and "0.5 × 2 + 0.5 × 1 = 1.5." in text
    assert "The policy is random" in text


def test_the_site_replays_the_same_frames(cli):
    page = sweep(CORRIDOR, gamma="0.9", noise="0", reward="0", solver="vi")["page"]
    assert frames_of(page) == frames_of(cli("solve", *GRID, "--format", "html").stdout)
