import pytest
from replays import RUNS, odd_trace

from logicagent.tracefile import to_lines


@pytest.mark.parametrize("name", RUNS)
def test_a_saved_trace_is_drawn_as_the_live_run_is(cli, tmp_path, name):
    run, saved = ["run", *RUNS[name].split()], tmp_path / "trace.jsonl"
    assert cli(*run, "-o", saved).exit_code == 0
    for format in "text", "jsonl", "html", "latex":
        options = "--format", format, "--reveal"
        live, again = cli(*run, *options), cli("render", saved, *options)
        assert (again.exit_code, again.stdout_bytes) == (0, live.stdout_bytes)


def test_standard_input(cli):
    saved = cli("run", "wumpus", "--format", "jsonl").stdout
    assert cli("render", "-", input=saved).stdout == cli("run", "wumpus").stdout


def test_a_cut_off_trace_leaves_the_old_output_whole(cli, tmp_path):
    trace, page = tmp_path / "cut.jsonl", tmp_path / "old.txt"
    trace.write_text(cli("run", "wumpus", "--format", "jsonl").stdout[:-20])
    page.write_text("old")
    result = cli("render", trace, "-o", page)
    assert result.exit_code == 2
    assert "cut.jsonl, line 13" in result.stderr
    assert page.read_text() == "old"


def test_a_missing_file(cli, tmp_path):
    result = cli("render", tmp_path / "absent.jsonl")
    assert (result.exit_code, "cannot read it" in result.stderr) == (2, True)


@pytest.mark.parametrize("format", ["text", "jsonl", "html", "latex"])
def test_no_format_passes_on_a_terminal_escape(cli, format):
    result = cli("render", "-", "--format", format, input="\n".join(to_lines(odd_trace())))
    assert result.exit_code == 0
    assert "\x1b" not in result.stdout


def test_a_world_with_no_map_has_labels_and_no_picture(cli):
    shown = cli("run", "riddle:Riddle", "--reveal").stdout
    assert "2 (full)  Coin[2], because" in shown and "reached the goal" in shown
    assert "visited" not in shown and "true" not in shown
    assert "tikzpicture" not in cli("run", "riddle:Riddle", "--format", "latex").stdout
    assert cli("show", "riddle:Riddle").stdout.split() == ["Riddle"]
