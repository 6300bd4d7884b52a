import json
import os
import signal
import subprocess
import sys
from itertools import combinations

import pytest

from logicagent import limits

METHODS = ["sat", "truth-table", "resolution", "dpll"]


@pytest.fixture
def ask(cli):
    def call(*arguments, input=None):
        result = cli("ask", *arguments, "--format", "json", input=input)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return call


def pigeons(holes):
    """DIMACS for one pigeon too many, which is hard to refute."""
    at = [range(1 + holes * p, 1 + holes * (p + 1)) for p in range(holes + 1)]
    clauses = [*at, *([-a, -b] for hole in zip(*at) for a, b in combinations(hole, 2))]
    rows = (" ".join(map(str, [*clause, 0])) for clause in clauses)
    return "\n".join([f"p cnf {holes * (holes + 1)} {len(clauses)}", *rows])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("told", "query", "verdict"),
    [
        ("Rain; Rain => Wet", "Wet", "entailed"),
        ("Rain; Rain => Wet", "~Wet", "refuted"),
        ("Rain; Rain => Wet", "Cold", "unknown"),
        ("B11 <=> P12 | P21; ~B11", "~P21", "entailed"),
        ("~A; ~B; ~C", "A => B => C", "entailed"),
        ("S; S => E; E => N; N => Q", "Q", "entailed"),
        ("", "Rain => Rain", "entailed"),
        ("A; ~A", "B", "inconsistent"),
        ("(xor a b c)", r"$\lnot (a \land b \land c)$", "entailed"),
    ],
)
def test_verdicts(ask, method, told, query, verdict):
    (answer,) = ask("--tell", told, "-q", query, "--method", method)["answers"]
    assert (answer["query"], answer["verdict"]) == (query, verdict)


def test_a_wide_disjunction_is_not_distributed(ask):
    told = [" | ".join(f"(a{i} & b{i})" for i in range(1, 21)), *(f"~a{i}" for i in range(1, 20))]
    assert ask("-q", "b20", input="\n".join(told))["answers"][0]["verdict"] == "entailed"


def test_models_are_over_the_users_symbols(ask):
    result = ask("--tell", "(A & B) | (C & D)", "--count", "--models")
    assert (result["models"], len(result["model_list"]), result["more_models"]) == (7, 7, False)
    assert {"".join(model) for model in result["model_list"]} == {"ABCD"}
    assert ask("--tell", "A | B", "--models", "--limit", 2)["more_models"]
    assert ask("--count", input="p cnf 2 2\n1 2 0\n-1 0\n%\n0\n")["models"] == 1


def test_a_count_of_thousands_of_digits(cli):
    digits = cli("ask", "--count", input="p cnf 20000 0").stdout.split()[0]
    assert (len(digits), int(digits[-9:])) == (6021, 2**20000 % 10**9)


def test_the_clashing_lines(ask, cli):
    result = ask(input="A\nA => B\n~B\nC")
    assert not result["consistent"]
    assert [each["line"] for each in result["sentences"]] == [1, 2, 3]
    assert "¬B   (stdin, line 3)" in cli("ask", input="A\nA => B\n~B\nC").stdout


def test_text_echoes_brackets_and_gives_evidence(cli):
    text = cli("ask", "-t", "Rain; Rain & ~Sun => Wet | Sun", "-q", "Wet|Sun", "-q", "wet").stdout
    assert "(Rain ∧ ¬Sun) ⇒ (Wet ∨ Sun)" in text
    assert "Wet ∨ Sun: entailed\n  1. " in text
    assert "wet: unknown\n  No sentence mentions wet. Did you mean Wet?\n  It holds in" in text
    assert "different symbols" in cli("ask", "-t", "P12; ~p_1_2").stdout


def test_files_are_conjoined_and_may_hold_queries(ask, tmp_path):
    texts = {"rules": "(if a b)", "empty": "", "facts": "TELL\na\nASK\nb", "query": "# mine\n~b"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    files = [tmp_path / name for name in ("rules", "empty", "facts")]
    assert ask(*files)["answers"][0]["verdict"] == "entailed"
    assert ask(*files, "--queries", tmp_path / "query")["answers"][0]["verdict"] == "refuted"


def test_questions_about_formulas_alone(ask):
    answers = ask(
        *("--valid", "A | ~A", "--valid", "A", "--satisfiable", "A", "--satisfiable", "A & ~A"),
        *("--equivalent", "A => B", "~B => ~A", "--equivalent", "A => B", "B => A", "-t", "A"),
    )["answers"]
    assert [each["holds"] for each in answers] == [True, False] * 3
    assert answers[1]["model_false"] == {"A": False}


def test_probability(ask):
    book = "B12 <=> P13 | P22; B21 <=> P22 | P31; B12; B21"
    one, two = ask("-t", book, "-q", "P13; P22", "--prior", "P=0.2", "--formula")["answers"]
    assert (one["probability_exact"], two["probability_exact"]) == ("9/29", "25/29")
    assert (one["probability"], two["probability_formula"]) == (9 / 29, "1/(-p**2 + p + 1)")
    (own,) = ask("-t", book, "-q", "P13", "--prior", "P22=0", "--prior", "P=p")["answers"]
    assert own["probability_formula"] == "1"


def test_expect(cli):
    assert cli("ask", "-t", "A", "-q", "A", "--expect", "entailed").exit_code == 0
    assert cli("ask", "--valid", "A", "--expect", "not-valid").exit_code == 0
    failed = cli("ask", "-t", "A", "-q", "A; B", "--expect", "entailed")
    assert (failed.exit_code, failed.stderr) == (1, "Expected entailed, but B: unknown\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-t", "A & (B"], "--tell, line 1, column 5"),
        (["-t", "A", "-q", " "], "no formula"),
        (["missing.txt"], "missing.txt: cannot read it"),
        (["-t", "A", "-q", "A", "--prior", "A"], "NAME=VALUE"),
        (["-t", "A", "-q", "A", "--prior", "A=2"], "from 0 to 1"),
        (["-t", "Rain", "-q", "Rain", "--prior", "rain=.1"], "did you mean Rain"),
        (["-t", "A", "--rounds"], "--method resolution"),
        (["-t", "A | B", "-q", "A", "--method", "forward"], "Horn"),
        (["-t", "A | B", "-q", "A", "--format", "dot"], "no proof"),
        (["-q", "|".join(f"a{i}" for i in range(60)), "--method", "truth-table"], "sat can"),
    ],
)
def test_bad_input(cli, arguments, message):
    result = cli("ask", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_latex_and_dot(cli, tmp_path):
    for name, sign in ("proof.tex", r"\begin{longtable}"), ("proof.dot", "p1_2 -> p1_3"):
        cli("ask", "-t", "A; A => B", "-q", "B", "-o", tmp_path / name)
        assert sign in (tmp_path / name).read_text()


def test_evidence_for_a_hard_problem_is_cut_short(cli, monkeypatch):
    monkeypatch.setattr(limits, "CORE_CONFLICTS", 20)
    text = cli("ask", input=pigeons(6)).stdout
    assert "inconsistent" in text
    assert "cut short" in text


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_ctrl_c_stops_a_hard_search(tmp_path):
    (tmp_path / "hard.cnf").write_text(pigeons(14))
    command = [sys.executable, "-u", "-m", "logicagent", "ask", tmp_path / "hard.cnf"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().startswith(b"Told")
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()


def test_a_command_glued_to_its_formula_keeps_the_formula_as_typed(cli):
    result = cli("ask", "-i", input="Tell(Rain)\nTELL: Rain => Wet\nWet?\n")
    assert result.stdout.endswith("Wet: entailed\n")


def test_a_method_shows_consistency_by_one_attempt(cli):
    assert "That is a model" in cli("ask", "--tell", "A | B", "--method", "dpll").stdout


def test_the_prompt(cli):
    session = """
        tell Rain; Rain => Wet
        ASK Wet?
        why
        tell (
        Wet
        tell ~Wet
        why
        retract 1
        list
        ask Rain
        count
        reset
        tell A | B
        prior A=1/5
        method dpll
        why A
        equivalent A; ~~A
        help
        quit
        ask never
    """
    result = cli("ask", "-i", input=session)
    at = 0
    for expected in [
        *("Wet: entailed", "modus ponens", "now inconsistent", "clash", "Retracted Rain"),
        *(
            "2. ¬Wet",
            "Rain: refuted",
            "1 model over",
            "= 1/3",
            "a pure symbol",
            ": equivalent",
            "why [F]",
        ),
    ]:
        at = result.stdout.index(expected, at)
    assert "never" not in result.stdout
    assert (result.exit_code, result.stderr.count("Error")) == (0, 2)


def test_latex_lists_all_of_a_long_model(cli):
    facts = "\n".join(f"Fact{n}" for n in range(1000))
    written = cli("ask", "--format", "latex", input=facts).stdout
    assert "Fact999" in written and max(map(len, written.splitlines())) < 2500
