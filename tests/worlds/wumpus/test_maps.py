import random
import warnings

import pytest

from logicagent.errors import InputError, InputWarning, LimitError
from logicagent.source import Source
from logicagent.worlds.wumpus import Cave, WumpusWorld
from logicagent.worlds.wumpus.maps import read_cave

CAVE = Cave(3, 3, frozenset({(3, 1), (2, 3)}), frozenset({(1, 3)}), frozenset({(2, 3)}))
CLEAN = {
    "native": "W PG .\n. . .\nA . P\n",
    "wsu": "size 3\nwumpus 1 3\ngold 2 3\npit 3 1\npit 2 3\n",
    "uci": "3\t3\n0\t2\n1\t2\n2\n2\t0\n1\t2\n",
    "hcmus": "3\nW.PG.-\n-.-.-\nA.-.P\n",
}
HABITS = {
    "as it is": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "indented and spaced": lambda text: "\n  " + text.replace("\n", " \t\n\n  "),
    "other case": str.swapcase,
    "title": lambda text: "Wumpus world 2, for week 3\n" + text,
    "comments": lambda text: "# 3x3\n#\n" + text.replace("\n", " // v2\n", 1) + "# pit 2 2",
    "slides": lambda text: text.replace(" ", "\xa0").replace("-", "–"),
    "spreadsheet": lambda text: (
        ",,\n" + text.replace(" ", ",").replace("\t", ";").replace("\n", ",\n") + ",,\n"
    ),
}


def read(text):
    return read_cave(Source(text.replace(" / ", "\n"), "cave.txt"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("format", CLEAN)
def test_each_format_as_people_save_it(format, habit):
    assert read(HABITS[habit](CLEAN[format])) == CAVE


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "W GP - / - - - / - - P",
        "| W | PG | . | / | . | . | . | / | A | . | P |",
        "3 W PG . / 2 . . . / 1 A . P",
        "Size: 3 / Pit (3, 1) / Pit (2, 3) / Gold [2,3] / Wumpus = 1 3",
        "3 / W.P/GS.B / S.B.B. / -A.B.P",
    ],
)
def test_other_spellings(text):
    assert read(text) == CAVE


@pytest.mark.parametrize("format", ["wsu", "uci", "hcmus"])
def test_empty_rows_do_no_harm_where_the_size_is_given(format):
    assert read(CLEAN[format].replace("\n", "\n,,\n")) == CAVE


def test_rows_without_spaces_and_single_columns():
    assert str(read("WGP / ... / A.P")) == "W G P\n. . .\nA . P"
    assert str(read("WG / . / A")) == "WG\n.\nA"


def test_a_row_of_words_is_not_taken_for_a_title():
    with pytest.raises(InputError, match="line 1"):
        read_cave(Source("PIT PIT GOLD\n. W .\nA . ."))


def test_the_start_is_where_a_stands():
    assert read(". A / . .").start == read("2 / -.A / -.").start == (2, 2)


@pytest.mark.parametrize("size", ["4", "1x5", "5x1", "2x2", "12", "30x11"])
def test_what_show_prints_reads_back(cli, size):
    shown = cli("show", "wumpus", "--size", size, "--seed", 3).stdout
    cave = WumpusWorld(size=size, seed=3).cave
    assert read(shown) == read(str(cave)) == cave


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        (". . . / A .", 2, 4, "only 2"),
        (". . / A . P", 2, 5, "has more"),
        (". X / A .", 1, 3, "unknown letter 'X'"),
        (". pit / A .", 1, 4, "unknown letter 'i'"),
        ("# . P / A . .", 1, 1, "unknown letter '#'"),
        ("# # # / A . .", 1, 1, "unknown letter '#'"),
        ("A . / . A", 2, 3, "second start; line 1"),
        (". . / AP .", 2, 2, "pit is on the start"),
        (". . / W .", 2, 1, "wumpus is on the start"),
        ("P,,G / A,,W", 1, 3, "blank"),
        ("W,.,G / ,, / A,.,P", 2, 1, "blank"),
        ("W\t\tG / A\t\tP", 1, 3, "blank"),
        ("W,G, / A,P,", 1, 5, "blank"),
        ("1 A . / 2 . P", 1, 1, "this is row 2"),
        ("A . / Second cave / . P", 3, 1, "ended at line 2"),
        ("-.P / A.-", 1, 1, "starts with its size"),
        ("wumpus 2 2 / size 4", 1, 1, "starts with its size"),
        ("size 4 5", 1, 8, "one number"),
        ("size 0", 1, None, "no squares"),
        ("size 4 / pti 2 2", 2, 1, "not 'pti'"),
        ("size 4 / pit 2", 2, 6, "two numbers"),
        ("size 4 / pit 2 2.5", 2, 7, "whole number"),
        ("size 4 / pit 0 2", 2, 5, "off the board"),
        ("size 4 / gold 1 1", 2, 6, "on the start"),
        ("4 4 / 1 1", 2, None, "gives the gold next"),
        ("4 4 / 0 0 / 1 1 / 0", 2, 1, "wumpus is on the start"),
        ("4 4 / 1 1 / 1 1 / 2 2", 4, 3, "number of pits"),
        ("4 4 / 1 1 / 1 1 / 2 / 3 3", 4, 1, "counts 2 pits, and the file lists 1"),
        ("4 4 / 1 1 / 1 1 / 0 / 3 3", 5, 1, "one line too many"),
        ("2 / -.-", 1, 1, "number of rows is 1"),
        ("2 / -.- / -.- / -.-", 4, 1, "one row too many"),
        ("2 / -.-.P / -.-", 2, 4, "3 cells"),
        ("3 / -.- / -.-.- / -.-.-", 2, 4, "2 cells"),
        ("3 / -..- / -.-.- / -.-.-", 2, 3, "blank"),
        ("2 / -.7 / -.-", 2, 3, "unknown character"),
        ("2 / -.A / A.-", 3, 1, "second start"),
    ],
)
def test_a_fault_is_placed_and_named(text, line, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(text)
    assert (caught.value.file, caught.value.line, caught.value.column) == ("cave.txt", line, column)


@pytest.mark.parametrize(
    ("text", "warning", "cave"),
    [
        ("3 2 / 1 1 / 2 1 / 1 / 0 2", r"line 5: the pit .* \[1,3\]", ". W G / A . ."),
        ("2 2 / 2 2 / 1 1 / 0", "line 2: the wumpus .* start at 0", ". G / A ."),
        ("size 2 / gold 2 2", "no wumpus line", ". G / A ."),
        ("2 / -.P_G/W / A.-", r"line 2: P_G \(poison gas\).* \[2,2\]", ". W / A ."),
        ("2 / -.- / A.h_p", "line 3: H_P", ". . / A ."),
        ("2 / -.W,C / A.-", "C is unknown", ". W / A ."),
        ("2 / -.W,W / A.-", "wumpus twice", ". W / A ."),
        ("2 / B.P / A.-", r"B is missing at \[2,1\]", ". P / A ."),
        ("2 / -.S / A.-", r"line 2: .* S is unexplained at \[2,2\]", ". . / A ."),
    ],
)
def test_nothing_is_left_out_silently(text, warning, cave):
    with pytest.warns(InputWarning, match=warning):
        assert str(read(text)) == cave.replace(" / ", "\n")


@pytest.mark.parametrize(
    "text", ["size 99999", "99999 99999", "9" * 5000, (". " * 2000 + "\n") * 600], ids=len
)
def test_a_size_past_the_limit_is_refused(text):
    with pytest.raises(LimitError, match=r"cave\.txt, line"):
        read(text)


def test_a_damaged_file_gives_a_cave_or_an_input_error():
    rng, outcomes = random.Random(0), set()
    for _ in range(4000):
        text = list(rng.choice(list(CLEAN.values())))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 2)] = rng.choice([*"\n\n .-,;|#/_019APWGBSx²٣ß(\x1c", ""])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", InputWarning)
            try:
                cave = read("".join(text))
            except InputError:
                outcomes.add("refused")
                continue
        outcomes.add("read")
        assert read(str(cave)) == cave
    assert outcomes == {"read", "refused"}


def test_a_flood_of_warnings_is_cut_short():
    with pytest.warns(InputWarning) as caught:
        read("2 2 / 1 1 / 1 1 / 50" + " / 7 7" * 50)
    assert len(caught) == 20 and "30 more warnings" in str(caught[-1].message)


@pytest.mark.parametrize(
    "text",
    [
        "4 4\nW 1 3\nP 2 2",
        "4\nW 1 3\nP 2 2",
        "W 1 3\nP 2 2",
        "M44\nA11\nP22",
        "0 0 1\n0 2 0",
        "2 2\nW G\nA .",
    ],
)
def test_another_layout_is_told_which_ones_are_read(text):
    with pytest.raises(InputError, match=r"line \d: .*native.*WSU.*UC Irvine.*HCMUS"):
        read_cave(Source(text))
