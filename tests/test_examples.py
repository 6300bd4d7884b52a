"""The shipped puzzles, and templates on the command line."""

import json
from itertools import product
from statistics import median

import pytest

from logicagent import KnowledgeBase, examples, parse, run
from logicagent.kb import Symbol
from logicagent.kb.formats import read
from logicagent.source import Source


def load(name, **let):
    return KnowledgeBase.load(examples.path(name), let=let)


def true_symbols(kb):
    return [each for each in kb.entailed() if isinstance(each, Symbol)]


@pytest.mark.parametrize(
    ("name", "let", "models"),
    [
        ("cave", {}, 2**15 * 15),
        ("queens", {"N": 6}, 4),
        ("queens", {}, 92),
        ("queens", {"N": 10}, 724),
        ("zebra", {}, 1),
        ("sudoku", {}, 1),
        ("knights", {}, 1),
        ("colouring", {}, 1),
    ],
)
def test_counts(name, let, models):
    kb = load(name, **let)
    assert kb.count() == models
    assert all(parse(str(each.formula)) == each.formula for each in kb)
    assert kb.readings.of(kb.symbols[0]) == []


def test_an_empty_small_sudoku():
    rules = examples.text("sudoku").partition("# The given digits")[0]
    small = rules.replace("1..9", "1..4").replace("1, 4, 7", "1, 3").replace("+2", "+1")
    assert KnowledgeBase(small).count() == 288


def test_australia_has_six_colourings():
    assert KnowledgeBase(examples.text("colouring").partition("# These two")[0]).count() == 6


def test_the_sudoku_is_solved_and_each_open_cell_explained():
    kb = load("sudoku")
    cells = true_symbols(kb)
    digit = {each.index[:2]: each.index[2] for each in cells}
    for group in (lambda r, c: r, lambda r, c: c, lambda r, c: ((r - 1) // 3, (c - 1) // 3)):
        seen = {(group(*cell), digit[cell]) for cell in product(range(1, 10), repeat=2)}
        assert len(seen) == 81
    given = {each.formula for each in kb}
    lengths = [len(kb.steps(each)) for each in cells if each not in given]
    assert len(lengths) == 51 and median(lengths) <= 30


def test_the_zebra_is_explained(cli):
    result = cli("ask", examples.path("zebra"), "--entailed", "--steps", "--format", "json")
    found = json.loads(result.stdout)
    assert {"Pet[5,zebra]", "Nation[5,Japan]", "Drink[1,water]"} <= set(found["entailed"])
    assert len(found["steps"]) <= 90


def test_the_cave_gives_the_built_in_labels_and_actions():
    for seed, size in [*product(range(15), [4]), *product(range(5), [5])]:
        own = run("wumpus", seed=seed, size=size, axioms=examples.path("cave"), set=[f"N={size}"])
        ours = run("wumpus", seed=seed, size=size)
        assert [(s.labels, s.action) for s in own.steps] == [
            (s.labels, s.action) for s in ours.steps
        ]


def test_examples_are_listed_printed_and_saved(cli, tmp_path):
    assert [row.split()[0] for row in cli("examples").stdout.splitlines()] == examples.NAMES
    cli("examples", "Zebra", "-o", tmp_path / "z.txt")
    saved = (tmp_path / "z.txt").read_text("utf-8")
    assert saved == cli("examples", "zebra.txt").stdout == examples.text("zebra")
    assert cli("examples", "zebr").exit_code == 2


def test_the_expansion_is_a_file_with_the_same_sentences(cli):
    text = cli("cnf", examples.path("queens"), "--expand", "--set", "N=5").stdout
    assert [each.formula for each in KnowledgeBase(text)] == [
        each.formula for each in load("queens", N=5)
    ]


@pytest.mark.parametrize("word", ["Query", "Rules", "TELL"])
def test_no_symbol_of_an_expansion_becomes_a_heading(cli, word):
    text = cli("cnf", f"let N = 1; {word}; P[N]", "--expand").stdout
    assert [str(each.formula) for each in read(Source(text)).sentences] == [word, "P[1]"]


@pytest.mark.parametrize(
    "command", [["ask"], ["cnf"], ["check", "axioms"], ["run", "wumpus", "--axioms"]]
)
def test_a_setting_that_sets_nothing_is_refused(cli, command):
    for setting, cause in ("M=3", "there is no let"), ("N", "NAME=VALUE"), ("N=1..2", "whole"):
        result = cli(*command, examples.path("cave"), "--set", setting, "--set", "Side=1..4")
        assert result.exit_code == 2 and cause in result.stderr


def test_a_query_with_forall_is_one_question(cli):
    told = "let N = 1; forall x in 1..N: P[x]"
    asked = "-q", "forall x in 1..N: P[x]", "--valid", "P[N] => P[2]"
    result = cli("ask", "-t", told, "--set", "N=2", *asked, "--brief")
    assert result.stdout.splitlines() == ["P[1] ∧ P[2]: entailed", "P[2] ⇒ P[2]: valid"]


def test_the_prompt_takes_templates(cli):
    typed = "let N = 2\ntell forall x in 1..N: P[x]\nP[N]?\n"
    assert "P[2]: entailed" in cli("ask", "-i", input=typed).stdout


def test_an_evaluation_repeats_the_settings_for_a_replay(cli):
    options = "--size", 3, "--axioms", examples.path("cave"), "--set", "N=3", "--episodes", 2
    assert " --set N=3 " in cli("eval", "wumpus", *options).stdout
