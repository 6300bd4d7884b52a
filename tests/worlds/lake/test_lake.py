from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logicagent.errors import InputError, LimitError
from logicagent.planning.tabular import METHODS, solve, value_iteration
from logicagent.planning.tabular.model import MDP
from logicagent.worlds.lake import Lake

ROWS = ("SFH", "HFG")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffSFH\r\n\r\n  HFG  ",
        "SFH / HFG",
        "SFH,HFG",
        "S F H\nH\tF\tG",
        ";;;\n;S;F;H\n;H;F;G\n;;;",
        "SFH\n\tHFG",
        '"S","F","H"\n"H","F","G"',
        "“SFH”,\n“HFG”",
        'desc = ["SFH", "HFG"]',
        '"SFH", "HFG"',
        'gym.make("FrozenLake-v1", desc=["SFH", "HFG"], is_slippery=True)',
        '"2x3": [\n  "SFH",  # the top\n  "HFG"\n],',
        "array([[b'S', b'F', b'H'],\n [b'H', b'F', b'G']], dtype='|S1')",
        "My small lake\nSFH\nHFG",
        "ice\nSFH\nHFG",
        "Lake 2x3 / slippery [easy]\nby the course\nSFH\nHFG",
        "desc = ('SFH', 'HFG')",
        "|S|F|H|\n|-|:-:|-|\n|H|F|G|",
        "```text\nSFH\nHFG\n```",
        "&.#\n#.$",
        "Lake:\n[['&' '.'\n  '#']\n ['#' '.' '$']]",
        "lake = [['&', '.', '#'],  # start (&)\n ['#', '.', '$']]",
        'lake = ["& . #", "# . $"]',
        "[[& . #]\n [# . $]]",
        "| & | . | # |\n| # | . | $ |",
    ],
)
def test_maps_are_read_as_people_paste_them(text):
    assert Lake(text).rows == ROWS


def test_a_flat_list_holds_rows():
    assert Lake('["S", "G"]').rows == Lake(["S", "G"]).rows == ("S", "G")


def test_an_ellipsis_from_a_word_processor_is_three_tiles():
    assert Lake("&…\n#..$").rows == ("SFFF", "HFFG")


@pytest.mark.parametrize(
    "text, line, column, cause",
    [
        ("SXG", 1, 2, "unknown tile 'X' in row 1, column 2"),
        ("FXXF\nSFG", 1, 2, "unknown tile 'X' in row 1"),
        ("SFF\n\nF h G", 3, 3, "'h' in row 2, column 2.*capitals"),
        ("&..\n.H$", 2, 2, "unknown tile 'H'"),
        ("SFF\nFG", 2, None, "this one has 2 cells and the first has 3"),
        ('["SF",\n "FFG"]', 2, 3, "this one has 3 cells"),
        ("FFF\nFFG", 1, 1, "no start.*'S'"),
        ("&.\n&$", 2, 1, "a second start"),
        ("[['S', 'F'],\n 'F', 'G']]", 2, 3, "outside the brackets"),
        ("&,,#\n.,,$", 1, 3, "a cell is empty; write . or F"),
        ("S;F;H\n;;\nH;F;G", 2, 1, "a cell is empty"),
        ("&\t\t\n\t\t#\n\t$\t", 1, 3, "a cell is empty"),
        (",,\nS,H,G", 1, 1, "a cell is empty"),
        ("&#\n #$", 2, 1, "a cell is empty"),
        ("sff\nhfg", 1, 1, "S start.*capitals"),
        ('["SF", "", "HG"]', 1, 8, "a cell is empty"),
        ("XYZ\nSFG", 1, 1, "unknown tile 'X'"),
        ("[['S' 'F']\n ['H' 'G']]\nValue:\n[[0.5 0.7]\n [0. 1.]]", 4, 3, "a second grid"),
        ("[['S' 'F']\n ['H' 'G']]\n[['F' 'F']\n ['H' 'F']]", 3, 3, "a second grid"),
        ('["SF", "HG"]\n["SH", "FG"]', 2, 3, "a second grid"),
        ("SF\nHG\nBest moves:\n>v\n^^", 3, 1, "a second grid"),
        ("SF\nHG\n\n>v\n^^", 4, 1, "a second grid"),
        ("SF\nHG\n\nSH\nFG", 4, 1, "a second grid"),
        (" \n", None, None, "no map"),
    ],
)
def test_faults_name_their_place(text, line, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        Lake(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@given(st.text("SFHG&.#$[]'\", \n/bx", max_size=25))
def test_any_text_is_a_lake_or_an_input_error(text):
    try:
        lake = Lake(text)
    except InputError:
        return
    assert Lake(str(lake)).rows == lake.rows


@pytest.mark.parametrize("slippery", [True, False])
def test_gymnasiums_rules_equal_gymnasiums_own_table(slippery):
    gymnasium = pytest.importorskip("gymnasium")
    rows = ["FHFS", "GFFH", "FFGF"]
    theirs = MDP.of(gymnasium.make("FrozenLake-v1", desc=rows, is_slippery=slippery))
    ours = Lake(rows, slip=None if slippery else 0)
    assert ours.n_states == theirs.n_states == 12
    for cell in product(range(12), range(12), range(4)):
        assert ours.p(*cell) == pytest.approx(theirs.p(*cell))
        assert ours.p(*cell) * ours.r(*cell) == pytest.approx(theirs.p(*cell) * theirs.r(*cell))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "name, slip, gamma, start",
    [
        ("small", None, 0.9, 0.454742560023),
        ("big", None, 0.9, 0.189368484688),
        ("4x4", None, 0.99, 0.542026),
        ("4x4", None, 1, 14 / 17),
        ("SFF/HHG", 0, 0.9, 0.81),
    ],
)
def test_known_start_values(method, name, slip, gamma, start):
    assert solve(Lake.load(name, slip), gamma, method).value[0] == pytest.approx(start, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_with_no_discount_the_policy_moves_on_rather_than_dawdles(method):
    policy, value = solve(Lake("SFG", slip=0), 1, method)
    assert (policy[:2].tolist(), value.tolist()) == ([2, 2], [1, 1, 0])


def test_n_sweeps_give_the_best_chance_within_n_steps():
    found = value_iteration(Lake.load("4x4"), 1, max_iterations=100)
    assert found.value[0] == pytest.approx(0.744190, abs=1e-6)


def test_a_generated_lake_can_always_be_crossed():
    for seed, holes in product(range(5), (0.3, 1)):
        assert solve(Lake.generate(7, 4, holes, seed, slip=0), 1).value[0] == 1
    assert np.mean([tile == "H" for tile in Lake.generate(100).tiles]) == pytest.approx(0.1, 0.1)
    with pytest.raises(LimitError):
        Lake.generate(10**6)
