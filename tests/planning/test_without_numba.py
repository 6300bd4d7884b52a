"""The extra [fast] changes how long a solve takes, and nothing else."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from logicagent.planning import tabular
from logicagent.worlds.lake import Lake

NO_NUMBA = "import sys; sys.modules['numba'] = None"
ALL_IS_SLOW = "import logicagent.cli.solve.tabular as command; command.SLOW = 0"
HINT = 'pip install ".[fast]"'


def solve_lake(setup, *options, size=60, **how):
    script = f"{setup}; from logicagent.cli import cli; cli()"
    lake = "solve", "lake", "--size", str(size), "--seed", "1", "--format", "json"
    command = [sys.executable, "-c", script, *lake, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **how)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_the_fast_method_gives_the_same_answer_and_says_once_what_would_help(gamma):
    options = "--method", "fast", "--gamma", str(gamma), "--compare"
    found, notes = solve_lake(f"{NO_NUMBA}; {ALL_IS_SLOW}", *options)
    lake = Lake.generate(60, seed=1)
    expected = tabular.solve(lake, gamma, "fast")
    assert found["converged"] and notes.count(HINT) == 1
    assert found["value"] == pytest.approx(expected.value, rel=1e-5, abs=0)
    earned = tabular.policy_evaluation(lake, found["policy"], gamma)
    assert earned == pytest.approx(expected.value, rel=1e-5, abs=0)


def test_there_is_no_hint_where_numba_would_not_help():
    assert solve_lake(f"{NO_NUMBA}; {ALL_IS_SLOW}", "--method", "vi")[1] == ""
    assert solve_lake(f"{NO_NUMBA}; {ALL_IS_SLOW}", "--method", "fast", size=8)[1] == ""


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    """A file stands where each folder would be made, which stops even the superuser."""
    pytest.importorskip("numba")
    copy, blocked = tmp_path / "tabular", tmp_path / "tabular" / "__pycache__"
    shutil.copytree(
        Path(tabular.__file__).parent, copy, ignore=shutil.ignore_patterns(blocked.name)
    )
    blocked.touch()
    homes = "HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"
    setup = f"import logicagent.planning as p; p.__path__.insert(0, {str(tmp_path)!r})"
    env = os.environ | dict.fromkeys(homes, str(blocked)) | {"NUMBA_OPT": "0"}  # compiles sooner
    found, notes = solve_lake(f"{setup}; {ALL_IS_SLOW}", env=env)
    assert found["converged"] and found["method"] == "fast" and notes == ""
    assert not list(tmp_path.rglob("*.nbi"))
