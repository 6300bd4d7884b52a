import json
from xml.etree import ElementTree

from logicagent.render.amaze import drawing, svg
from logicagent.worlds.amaze.generation import generate


def test_the_terminal_drawing():
    maze = generate("M0_2x2")
    assert list(drawing(maze, maze.letters())) == [
        "┌───────┐",
        "│ ·   G │",
        "│   ╷   │",
        "│ S │   │",
        "└───┴───┘",
    ]


def test_the_drawing_shows_exactly_the_walls():
    maze = generate("M5_24x7_C1_l.5_L.2_t.5_T.5")
    lines = list(drawing(maze, maze.letters()))
    for (x, y), walls in maze.walls.items():
        row, column = 2 * (maze.height - y) - 1, 3 * x
        around = lines[row][column + 3], lines[row - 1][column + 1]
        around += lines[row][column], lines[row + 1][column + 1]
        assert sum((mark != " ") << side for side, mark in enumerate(around)) == walls


def test_the_svg_has_every_wall_and_sign():
    maze = generate("M5_6x4_Cstar-1_l.5_Lpoint-.2")
    walls, *signs = ElementTree.fromstring("".join(svg(maze))).findall("{*}path")
    assert walls.get("d").count("M") == 7 * 4 + 6 * 5 - (6 * 4 - 1)
    assert len(signs) == len(maze.signs)
    assert {sign[0].text for sign in signs} == {"clue star-1", "lure point-.2"}


def test_show_in_each_format(cli, tmp_path):
    assert "class: complex" in cli("show", "amaze").stdout
    cli("show", "amaze", "--size", "5x3", "--seed", 2, "-o", tmp_path / "maze.svg")
    assert ElementTree.parse(tmp_path / "maze.svg").findtext("{*}title").startswith("M2_5x3_C1")


def test_the_name_shown_rebuilds_the_maze(cli):
    first = json.loads(cli("show", "amaze", "--map", "8x5_SE_C.125", "--format", "json").stdout)
    again = json.loads(cli("show", "amaze", "--map", first["name"], "--format", "json").stdout)
    assert first == again
