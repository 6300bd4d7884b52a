"""What the table of docs/learn/chapter.md names is there, and runs."""

import pkgutil
import re
import runpy
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGE = (DOCS / "learn" / "chapter.md").read_text("utf-8")
ROWS = [line.split("|")[1:-1] for line in PAGE.splitlines() if line.startswith("| 7.")]
FUNCTIONS = [name for row in ROWS for name in re.findall(r"`(.*?)`", row[2])]
COMMANDS = {each for row in ROWS for each in re.findall(r"`logicagent (.*?)`", row[3])}


def test_every_figure_has_a_row():
    figures = [each for row in ROWS for each in row[0].split("(")[0].replace(",", "").split()]
    assert figures == [f"7.{number}" for number in range(1, 23)]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name):
    assert callable(pkgutil.resolve_name(f"logicagent.{name}"))


@pytest.mark.parametrize("command", sorted(COMMANDS))
def test_command(command, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"(?s)<!-- file: (\S+) -->\n```\n(.*?)```", PAGE):
        Path(name).write_text(text, "utf-8")
    result = cli(*shlex.split(command), input="")
    assert result.exit_code == 0 and result.stdout, result.stderr


def test_the_script_finds_the_phase_transition(tmp_path):
    script = runpy.run_path(str(DOCS / "phase_transition.py"))
    few, critical, many = (script["measure"](ratio, 25, 7) for ratio in (2, 4.5, 8))
    assert few.satisfiable == few.found == 1 and many.satisfiable == many.found == 0
    assert few.dpll_steps < critical.dpll_steps > many.dpll_steps
    assert few.flips < critical.flips
    pytest.importorskip("matplotlib")
    script["draw"]([few] * len(script["RATIOS"]), tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
