"""What the commands say of input that can be read in more than one way."""

import json

import pytest

from logicagent import KnowledgeBase
from logicagent.kb.counting import ProbabilisticCount
from logicagent.site import jobs

SLIP = "fog; Fog => Late"
NOTE = "Fog and fog are different symbols."


@pytest.mark.parametrize(
    "options",
    [
        ["-q", "Late"],
        ["-q", "Late", "--brief"],
        ["-q", "Late", "--steps"],
        ["-q", "Late", "--method", "truth-table"],
        ["-q", "Late", "--format", "latex"],
        ["--entailed"],
        ["--entailed", "--steps"],
        ["--count", "--brief"],
        ["--models"],
    ],
)
def test_a_note_stands_beside_every_kind_of_answer(cli, options):
    assert cli("ask", "-t", SLIP, *options).stdout.count(NOTE) == 1
    assert "Note" not in cli("ask", "-t", SLIP.title(), *options).stdout


def test_notes_in_json(cli):
    def ask(*options):
        return json.loads(cli("ask", "-t", SLIP, *options, "--brief", "--format", "json").stdout)

    late, ice = ask("-q", "Late; Ice")["answers"]
    assert late["notes"] == [f"{NOTE} Read the other way, the answer is: entailed."]
    assert "notes" not in ice
    assert ask("--entailed")["notes"] == [f"{NOTE} Read the other way, what is entailed changes."]
    assert ask("--count")["notes"] == [f"{NOTE} Read the other way, the models change."]
    assert NOTE in ask("-t", "~Late")["notes"][0]


def test_a_constant_that_would_entail_only_itself_gets_no_note(cli):
    assert "Note" not in cli("ask", "-t", "a | T", "--entailed").stdout
    assert "written True" in cli("ask", "-t", "T => a", "--entailed").stdout


@pytest.mark.parametrize("command", ["ask Late", "why Late", "count", "models"])
def test_notes_at_the_prompt(cli, command):
    assert NOTE in cli("ask", "-i", input=f"tell fog\ntell Fog => Late\n{command}\n").stdout


def test_a_formula_is_not_cut_short_at_a_percent_sign(cli):
    result = cli("ask", "--equivalent", "Late % Fog", "Late % Ice | Fog")
    assert result.exit_code == 2 and "<=>" in result.stderr
    result = cli("ask", "-i", input="tell Fog\ntell Late % Fog\nask Late\n")
    assert "<=>" in result.stderr and "entailed" not in result.stdout


def test_what_is_never_true_is_called_unsatisfiable(cli):
    assert "not valid (unsatisfiable)" in cli("ask", "--valid", "p <=> ~p").stdout
    assert "unsatisfiable" not in cli("ask", "--valid", "p => ~p").stdout


@pytest.mark.parametrize("method", ["dpll", "resolution", "forward"])
def test_a_method_calls_a_consistent_kb_satisfiable(cli, method):
    text = cli("ask", "-t", "p => q", "--method", method).stdout
    assert "so the KB is satisfiable" in " ".join(text.split()) and "fails" not in text
    assert "so this fails" in cli("ask", "-t", "p => q", "-q", "q", "--method", method).stdout


def test_a_projection_and_weights_reach_the_answers(cli):
    clauses = "p cnf 3 1\n1 2 3 0\n"
    assert "2 models over 1 symbol" in cli("ask", "--count", input=f"c ind 2 0\n{clauses}").stdout
    weighted = f"{clauses}c p weight 1 0.2 0\nc p weight -1 0.8 0"
    assert "= 1/4" in cli("ask", "-q", "1", "--probability", input=weighted).stdout


def test_axioms_are_not_marked_with_a_line_left_out(cli, tmp_path):
    right, given = tmp_path / "right.txt", tmp_path / "given.txt"
    right.write_text("Fog => Late")
    given.write_text("Fog => Late\nTherefore: Fog")
    result = cli("check", "axioms", str(given), "--reference", str(right))
    assert result.exit_code == 2 and "line 2" in result.stderr


def test_an_agent_is_not_run_with_a_line_left_out(cli, tmp_path):
    rules = tmp_path / "rules.txt"
    rules.write_text("B11 <=> P12 | P21\nConclusion: ~P11")
    result = cli("run", "wumpus", "--axioms", str(rules))
    assert result.exit_code == 2 and "marked as a query" in result.stderr


@pytest.mark.parametrize(
    "text, empty",
    [("", True), ("# Rain\n\n", True), ("Rain", False), ("let N = 3", False)],
)
def test_a_file_with_no_sentences_gets_a_warning(cli, tmp_path, text, empty):
    path = tmp_path / "kb.txt"
    path.write_text(text)
    warning = f"Warning: {path} has no sentences.\n" if empty else ""
    result = cli("ask", path, "--count")
    assert (result.exit_code, result.stderr) == (0, warning)
    assert cli("ask", "-i", input=f"load {path}\n").stderr == warning
    assert ("standard input has no sentences" in cli("ask", "--count", input=text).stderr) == empty


@pytest.mark.parametrize("count", [7, ProbabilisticCount(7)])
def test_a_count_says_whether_it_is_probabilistic(cli, monkeypatch, count):
    monkeypatch.setattr(KnowledgeBase, "count", lambda kb: count)
    probabilistic = isinstance(count, ProbabilisticCount)
    ask = "ask", "-t", "A | B | C", "--count"
    for shown in cli(*ask), cli(*ask, "--format", "latex"), cli("ask", "-i", input="count"):
        assert "7 models" in shown.stdout
        assert ("probabilistic" in shown.stdout) == probabilistic
    fields = json.loads(cli(*ask, "--format", "json").stdout)
    assert (fields["models"], fields["probabilistic"]) == (7, probabilistic)


TYPO = """let T = 0; let Lamps = {desk, hall}
forall x in Lamps: ~Lit[x,0] & Lit[x,T]
forall x in Lamps, t in 0..T-1: Lit[x,t+1] <=> Lit[x,t] xor Flick[x,t]
~Lit[dsek,0]
"""


@pytest.mark.parametrize(
    "command",
    [
        ["ask", "lamps.txt"],
        ["ask", "--tell", TYPO],
        ["cnf", "lamps.txt"],
        ["cnf", TYPO, "--expand"],
        ["plan", "lamps.txt", "--action", "Flick"],
        ["check", "proof", "proof.txt", "--kb", "lamps.txt"],
        ["check", "axioms", "lamps.txt"],
    ],
)
def test_a_probable_typo_is_pointed_out_before_the_answer(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lamps.txt").write_text(TYPO)
    (tmp_path / "proof.txt").write_text("1. ~Lit[dsek,0]   premise")
    first = cli(*command).output.splitlines()[0]
    assert first.startswith("Warning: ") and "dsek" in first
    fields = json.loads(cli(*command, "--format", "json").stdout)
    assert fields["warnings"] == [first.removeprefix("Warning: ")]


def test_the_prompt_and_the_site_point_out_a_typo(cli):
    told = cli("ask", "-i", input="tell " + TYPO.replace("\n", "; ")).output
    assert told.startswith("Warning: ") and "dsek" in told.splitlines()[0]
    for job in ["logic:ask", [TYPO, "", "sat", ""]], ["logic:plan", [TYPO, "Flick"]]:
        (warning,) = json.loads(jobs.answer(json.dumps(job)))["warnings"]
        assert "dsek" in warning
