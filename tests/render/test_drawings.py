import puzzles
from logicagent import KnowledgeBase, parse
from logicagent.kb import Sentence, Symbol
from logicagent.kb.wording import model_in_words
from logicagent.render import blocks
from logicagent.render.blocks.latex_writer import latex
from logicagent.render.logic import drawings, steps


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
    assert blocks.text([steps.outline(kb.steps("Rain"))]).splitlines() == [
        "  1. Rain, because it was told",
        "  2. ¬Wet, because it was told",
        "  3. A contradiction, because",
        "        rain wets: Rain ⇒ Wet;",
        "        Rain, ¬Wet, shown at steps 1, 2",
    ]
