"""A run and its steps print in Python as they do on the command line."""

import pickle

import pytest

from logicagent import run, tracefile


@pytest.mark.parametrize("world", ["wumpus", "grid"])
def test_a_run(cli, world):
    assert f"{run(world, seed=3)}\n" == cli("run", world, "--seed", 3).stdout


def test_a_step_of_a_run_has_its_map_and_reasons(cli):
    shown, steps = cli("run", "wumpus").stdout, run("wumpus").steps
    for step in steps[0], steps[6], pickle.loads(pickle.dumps(steps[8])):
        assert f"\n\n{step}\n" in shown and "because" in str(step)
    assert str(steps[3]).startswith("Step 4   at [2,1]") and str(steps[3]).endswith("Forward")


def test_a_step_that_is_read_from_a_file_has_its_labels(tmp_path):
    episode, path = run("wumpus"), tmp_path / "run.jsonl"
    path.write_text("\n".join(tracefile.to_lines([episode.events[0], *episode.steps, episode.end])))
    _, *steps, _ = tracefile.read(path)
    assert "W!     [1,3]" in str(steps[6])
