import json
import os
import re
import subprocess
import sys

import pytest

RIGHT = "1. A => B  premise\n2. A  premise\n3. B  modus ponens 1, 2\n"


def test_cnf_takes_a_formula_a_file_or_standard_input(cli, tmp_path):
    (tmp_path / "kb.txt").write_text("(iff B (or P Q))\n")
    given = [
        cli("cnf", "B <=> P | Q"),
        cli("cnf", tmp_path / "kb.txt"),
        cli("cnf", input="B ⇔ P ∨ Q"),
    ]
    assert len({each.stdout for each in given}) == 1
    assert given[0].stdout.endswith("3 clauses:\n  ¬B ∨ P ∨ Q\n  ¬P ∨ B\n  ¬Q ∨ B\n")


@pytest.mark.parametrize("form", ["--clauses", "--tseitin", "--minimal"])
def test_dimacs_is_read_back_with_its_names(cli, tmp_path, form):
    path = tmp_path / "out.cnf"
    assert cli("cnf", "A & B | C & D[1,2]", form, "-o", path).exit_code == 0
    answer = json.loads(cli("ask", path, "--count", "-q", "A | D[1,2]", "--format", "json").stdout)
    assert (answer["models"], answer["answers"][0]["verdict"]) == (7, "entailed")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["cnf", "A &"], "column 4"),
        (["cnf", "no_such_file.txt"], "cannot read it"),
        (["cnf", ""], "no sentence"),
        (["cnf", "A", "--minimal", "--tseitin"], "choose one"),
        (["check", "proof", "no_such_file.txt"], "cannot read it"),
        (["exercises", "-n", "1001"], "the limit is 1,000"),
    ],
)
def test_bad_input(cli, arguments, message):
    result = cli(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_check_proof_exits_by_its_finding(cli, tmp_path):
    assert cli("check", "proof", "-", "-q", "B", input=RIGHT).exit_code == 0
    wrong = cli("check", "proof", "-", "--format", "json", input=RIGHT.replace("3. B", "\n3. ~B"))
    fault = json.loads(wrong.stdout)["fault"]
    assert (wrong.exit_code, fault["number"], fault["line"]) == (1, 3, 4)
    assert fault["counter_model"] == {"A": True, "B": True}
    (tmp_path / "kb.txt").write_text("A => B\n")
    assert "Line 2" in cli("check", "proof", "-", "--kb", tmp_path / "kb.txt", input=RIGHT).stdout


@pytest.mark.parametrize("format, start", [("dot", "digraph"), ("latex", "\\documentclass")])
def test_check_proof_exports(cli, format, start):
    for text in RIGHT, "1. A  MP":
        assert cli("check", "proof", "-", "--format", format, input=text).stdout.startswith(start)


def test_a_sheet_without_answers_has_the_same_problems(cli):
    whole, bare = (
        cli("exercises", "--seed", 5, flag).stdout for flag in ("--answers", "--no-answers")
    )
    assert "seed" not in bare and bare.split("\n", 2)[2] in whole
    assert "Answer" not in bare
    drawn = cli("exercises", "--no-answers", "--format", "json")
    sheet, [seed] = json.loads(drawn.stdout), re.findall(r"\d+", drawn.stderr)
    again = cli("exercises", "--no-answers", "--format", "json", "--seed", seed)
    assert json.loads(again.stdout) == sheet
    assert set(sheet["exercises"][0]) == {"sentences", "query"}


def test_output_does_not_depend_on_hashing():
    script = """if True:
        from logicagent.render.logic import exercises
        from logicagent.render.blocks.latex_writer import latex
        from logicagent.teaching.exercises import KINDS, generate
        for kind in KINDS:
            print(latex(exercises.describe(generate(kind, "medium", 4, 1), "")))
    """
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(printed) == 1
