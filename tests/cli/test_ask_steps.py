import json

import pytest

import puzzles
from logicagent import KnowledgeBase


@pytest.fixture
def saved(tmp_path):
    def save(sentences):
        path = tmp_path / "puzzle.txt"
        path.write_text(str(KnowledgeBase(sentences)), encoding="utf-8")
        return str(path)

    return save


def as_json(cli, *arguments):
    result = cli("ask", *arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_a_step_in_json(cli, saved):
    path = saved(["A", "A => B & C", "D"])
    entailed, unknown = as_json(cli, path, "-q", "B; E", "--steps")["answers"]
    sentence = {"formula": "A ⇒ B ∧ C", "file": path, "line": 2}
    assert entailed["steps"][1:] == [
        {"conclusions": ["B"], "sentences": [sentence], "premises": ["A"], "argument": []}
    ]
    assert unknown["steps"] == []


def test_json_has_every_literal_in_order_and_a_step_for_each(cli):
    found = as_json(
        cli, "-t", "exactly(1, Q[10], Q[9], Q[2]); Q[9]; A | B", "--entailed", "--steps"
    )
    assert found["entailed"] == ["¬Q[2]", "Q[9]", "¬Q[10]"]
    assert [step["conclusions"] for step in found["steps"]] == [["Q[9]"], ["¬Q[2]", "¬Q[10]"]]


def test_with_no_model_the_clash_is_explained(cli):
    found = as_json(cli, "-t", "A; A => B; ~B", "--entailed", "--steps")
    assert (found["consistent"], found["entailed"]) == (False, None)
    assert found["steps"][-1]["conclusions"] == ["False"]


def test_steps_alone_explain_the_whole_solution(cli):
    text = cli("ask", "-t", "A; A => B", "--steps").stdout
    assert "  A, B\n" in text and text.endswith("2. B, because A ⇒ B; A, shown at step 1\n")


def test_a_plain_ask_gives_steps_where_a_derivation_is_too_long(cli, saved):
    path = saved(["x0", *(f"x{n} => x{n + 1}" for n in range(200))])
    last = "201. x200, because x199 ⇒ x200 (line 201); x199, shown at step 200\n"
    assert cli("ask", path, "-q", "x200").stdout.endswith(last)
    long, short = as_json(cli, path, "-q", "x200; x1")["answers"]
    assert long["proof"] is None and len(long["steps"]) == 201 and "steps" not in short


def test_no_short_explanation(cli, saved):
    path = saved(puzzles.pigeonholes(5))
    assert "No short explanation was found" in cli("ask", path, "--steps").stdout
    found = as_json(cli, path, "--steps")
    assert (found["steps"], found["no_steps"]) == (None, "more than 20 sentences in one step")


def test_latex_has_the_grid_and_the_steps(cli, saved):
    text = cli("ask", saved([*puzzles.queens(4), "Q[1,2]"]), "--steps", "--format", "latex").stdout
    assert text.index(r"\usepackage{tikz}") < text.index("tikzpicture") < text.index("because")


@pytest.mark.parametrize("other", [["--brief"], ["--method", "dpll"], ["--format", "dot"]])
def test_options_that_do_not_go_with_steps(cli, other):
    result = cli("ask", "-t", "A", "-q", "A", "--steps", *other)
    assert result.exit_code == 2 and "--steps" in result.stderr
