import re

import pytest

import puzzles
from logicagent import KnowledgeBase, examples, parse
from logicagent.kb import Sentence, Symbol
from logicagent.kb.wording import model_in_words
from logicagent.render import blocks
from logicagent.render.blocks.html_writer import html
from logicagent.render.blocks.latex_writer import latex
from logicagent.render.logic import drawings, steps
from logicagent.render.logic.ask import AskOutput


def shown(*sentences, format=blocks.text):
    kb = KnowledgeBase(*sentences)
    return format(drawings.entailed(kb, kb.entailed()))


def test_a_sudoku_has_its_boxes_and_its_first_row_on_top():
    assert shown(puzzles.sudoku("1..4..1........3", box=2)).splitlines()[2:12] == [
        "S[row,column,entry], where ? is open:",
        "",
        "      ┌───────┬───────┐",
        "    1 │ 1   2 │ 3   4 │",
        "    2 │ ?   ? │ 1   2 │",
        "      ├───────┼───────┤",
        "    3 │ ?   ? │ ?   1 │",
        "    4 │ ?   1 │ ?   3 │",
        "      └───────┴───────┘",
        "        1   2   3   4",
    ]


def test_the_zebra_is_one_table():
    rows = [line.split() for line in shown(puzzles.zebra()).splitlines()[-6:]]
    assert rows[0] == ["|", "1", "2", "3", "4", "5"]
    assert rows[4] == ["Pet", "|", "fox", "horse", "snails", "dog", "zebra"]


def test_one_family_of_several_kinds_has_a_row_for_each():
    text = shown(
        "At[red,1] & ~At[red,2]; ~At[tan,1] & At[tan,2]; At[cat,2] & ~At[cat,1]; At[dog,1]"
    )
    assert text.splitlines()[-2:] == ["  At | red tan", "     | dog cat"]


def test_queens():
    text = shown(puzzles.queens(4), "Q[1,2]")
    assert "    1  . Q . .\n    2  . . . Q\n    3  Q . . .\n    4  . . Q .\n" in text
    assert r"\begin{tikzpicture}" in shown(puzzles.queens(4), format=latex)


def test_only_the_negations_that_a_count_implies_are_left_out():
    text = shown("exactly(1, A[2], A[10], A[9]); A[9]; ~B; at_most(2, C, D, E); C; ~D")
    assert text.splitlines()[2:] == [
        "Entailed:",
        "  A[9]",
        "  ¬B, C, ¬D",
        "",
        "Left out: 2 negations, implied by counts.",
    ]


def test_what_a_drawing_cannot_show_is_listed():
    text = shown("In[1,a]; ~In[1,b]; ~In[2,a]; In[2,b] | In[2,c]")
    assert text.endswith("  In | a ?\n\nAlso entailed:\n  ¬In[2,a]")


def test_a_scattered_family_is_listed():
    assert shown("P[1,5]; P[2,6]; P[10,7]").endswith("  P[1,5], P[2,6], P[10,7]")


def test_a_model_is_whole_and_in_order():
    model = {Symbol("P")[n]: n % 2 == 0 for n in reversed(range(200))}
    true = ", ".join(f"P[{n}]" for n in range(0, 200, 2))
    assert model_in_words(model) == f"true: {true}; false: all others"


def test_a_step_gives_the_meaning_of_its_sentence():
    kb = KnowledgeBase("Rain", Sentence(parse("Rain => Wet"), "rain wets"), "~Wet")
    assert blocks.text(steps.describe(kb.steps("Rain"))).splitlines() == [
        "  1. Rain, because it was told",
        "  2. ¬Wet, because it was told",
        "  3. A contradiction, because",
        "        rain wets: Rain ⇒ Wet;",
        "        Rain, ¬Wet, shown at steps 1, 2",
    ]


def output(kb, **wanted):
    return list(AskOutput(kb, **wanted).blocks())


def read_back(shown, stem):
    """The true symbols of each grid or table, from its labels and entries alone."""
    for block in shown:
        if isinstance(block, blocks.Columns):
            (_, *columns), *rows = block.rows
            cells = ((name, c, entry) for name, *row in rows for c, entry in zip(columns, row))
            yield {f"{name}[{c},{entry}]" for name, c, entry in cells if entry not in ".?"}
        for grid in block.pictures if isinstance(block, blocks.Figure) else ():
            yield {
                f"{stem}[{grid.y_labels[y]},{grid.x_labels[x]},{cell.text}]".replace(f",{stem}", "")
                for (x, y), cell in grid.cells.items()
                if cell.text not in ".?"
            }


@pytest.mark.parametrize(
    ("sentences", "stem", "count"),
    [
        (puzzles.queens(6), "Q", 4),
        (puzzles.sudoku("1234" + "." * 12, box=2), "S", 12),
        (puzzles.CAGES, "K", 1),
        (puzzles.zebra(), "", 1),
        (puzzles.zebra()[:-1], "", 42),
    ],
)
def test_each_drawn_model_satisfies_the_knowledge_base(sentences, stem, count):
    kb = KnowledgeBase(sentences)
    shown = output(kb, models=64)
    drawn = list(map(frozenset, read_back(shown, stem)))
    assert len(drawn) == len(set(drawn)) == count
    for true in drawn:
        model = {symbol: symbol.name in true for symbol in kb.symbols}
        assert all(sentence.formula.holds(model) for sentence in kb)
    assert html(shown).count("<table") == count and "<pre" not in html(shown)
    assert len(re.findall(r"begin.(tikzpicture|longtable|tabular)", latex(shown))) == count


def test_cages_are_outlined():
    assert blocks.text(output(KnowledgeBase(puzzles.CAGES), models=1)).splitlines()[3:-1] == [
        "      ┌───┬───────┐",
        "    1 │ 1 │ 3   2 │",
        "      │   ├───────┤",
        "    2 │ 2 │ 1   3 │",
        "      ├───┴───┐   │",
        "    3 │ 3   2 │ 1 │",
        "      └───────┴───┘",
    ]


def test_models_that_fit_on_a_line_share_a_table():
    kb = KnowledgeBase("forall x in {a, b}: C[x,red] xor C[x,tan]; C[a,red] <=> C[b,tan]; ~Wet")
    rows = [line.split() for line in blocks.text(output(kb, models=9)).splitlines()]
    assert rows == [["C[a,_]", "C[b,_]", "Wet"], ["tan", "red", "F"], ["red", "tan", "F"]]


def test_what_a_model_has_beside_its_grids_is_listed():
    kb = KnowledgeBase(puzzles.queens(4), "Q[1,2]; Won; forall r, c in 1..4: R[r,c] <=> Q[c,r]")
    shown = blocks.text(output(kb, models=9))
    assert "Model 1 (true: Won):" in shown and "    1  . Q . .     1  . . R .\n" in shown


@pytest.mark.parametrize(("name", "stem"), [("sudoku", "S"), ("zebra", "")])
def test_a_long_solution_is_drawn_along_the_way(name, stem):
    """Each drawing has just what the steps above it have concluded."""
    kb = KnowledgeBase.load(examples.path(name))
    shown = output(kb, entailed=True, steps=True)
    given = {str(sentence.formula) for sentence in kb if isinstance(sentence.formula, Symbol)}
    stages = [n for n, block in enumerate(shown) if str(block).startswith("After step")]
    assert len(stages) == 5
    for n in stages:
        claims = re.findall(r"(?ms)^ +\d+\. (.*?), b(?:y|ecause)", blocks.text(shown[:n]))
        assert shown[n].startswith(f"After step {len(claims)},")
        [drawn] = read_back([shown[n + 1]], stem)
        concluded = set(re.findall(r"(?<![¬\w])\w+\[.*?\]", " ".join(claims)))
        assert {entry.replace("*", "") for entry in drawn} == concluded
        assert {entry.replace("*", "") for entry in drawn if "*" in entry} == given
    assert len(drawn) == sum(isinstance(each, Symbol) for each in kb.entailed())
