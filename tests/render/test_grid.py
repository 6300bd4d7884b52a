from itertools import product

import pytest

from logicagent.render.grid import EAST, NORTH, SOUTH, WEST, Cell, Picture, Window, html, text, tikz

CELLS = {(1, 1): Cell("→", number="0.81"), (2, 1): Cell("<b>", "thing", "1", 1)}
# Each wall is given by only one of the squares that it divides.
PICTURE = Picture(Window.of((2, 2)), CELLS, "a & b", {(1, 1): NORTH, (2, 1): WEST}, (1, 2), "east")


def test_text_has_the_agent_the_numbers_and_the_walls():
    assert text.draw(PICTURE) == [
        "    2   >    .",
        "",
        "      ╶────┐",
        "    1   →  │<b>",
        "       0.81│ 1",
        "           ╵",
        "        1    2",
    ]


def test_a_wall_belongs_to_both_its_squares_and_is_drawn_once():
    assert PICTURE.walls_of(1, 1) == NORTH | EAST and PICTURE.walls_of(1, 2) == SOUTH
    assert sorted(PICTURE.wall_segments()) == [(1, 2, 1, 0), (2, 1, 0, 1)]
    assert "".join(tikz.draw(PICTURE)).count(r"\draw[wall]") == 2
    assert html.draw(PICTURE).count("3px solid") == 4


def test_text_stays_text():
    assert "&lt;b&gt;" in html.draw(PICTURE) and "a &amp; b" in html.draw(PICTURE)
    assert r"a \& b" in "".join(tikz.draw(PICTURE))


def test_a_crop_holds_its_centre_and_stays_on_the_map():
    for width, most in product(range(1, 12), range(1, 8)):
        whole = Window.of((width, 1), (0, 0))
        for x in whole.xs:
            xs = whole.around((x, 0), most, 1).xs
            assert x in xs and set(xs) <= set(whole.xs)
            assert len(xs) == (width if width <= most + 1 else most)


@pytest.mark.parametrize("length", [36, 100, 101])
def test_a_long_ring_is_folded_to_fit(cli, length):
    shown = cli("show", "circular", "--length", length).stdout
    squares = [each for line in shown.splitlines() if line[:6] == "    1 " for each in line[7:]]
    assert max(map(len, shown.splitlines())) <= 80
    assert (squares.count("G"), squares.count(".")) == (1, length - 1)


def test_bars_that_show_the_whole_map_are_not_called_a_part(cli):
    shown = cli("run", "circular", "--length", 30, "--kappa", 20, "--agent", "qmdp").stdout
    assert "x from 1 to 30" in shown and "(: " not in shown and "(part of" not in shown
