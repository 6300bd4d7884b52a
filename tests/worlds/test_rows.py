import random

import pytest

from logicagent.errors import InputError
from logicagent.worlds.gridworld import Grid
from logicagent.worlds.lake import Lake
from logicagent.worlds.sutton import read_maze

WORLDS = {  # the tiles that may repeat, those that stand once, and the reader
    "lake": ("FFHG", "S", lambda text: Lake(text).rows),
    "qmul": ("..#$", "&", lambda text: Lake(text).rows),
    "sutton": ("..#", "SG", read_maze),
    "grid": ([".", ".", "#", "1", "-10", "0.5"], "S", lambda text: Grid(text).rows),
}
FORMS = {
    "lines": lambda rows, lines: "\n".join(lines),
    "double spacing": lambda rows, lines: "\n\n".join(lines),
    "nested lists": lambda rows, lines: str(rows),
    "strings": lambda rows, lines: "m = [\n" + "".join(f'  "{line}",\n' for line in lines) + "]",
    "brackets": lambda rows, lines: "\n".join(f"[{line}]" for line in lines),
    "Markdown": lambda rows, lines: "\n".join(f"| {' | '.join(row)} |" for row in rows),
    "quoted CSV": lambda rows, lines: "\n".join('"' + '","'.join(row) + '"' for row in rows),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("world", WORLDS)
def test_every_form_of_a_map_gives_the_same_world(world, form):
    tiles, singles, read = WORLDS[world]
    rng = random.Random(world + form)
    for _ in range(40):
        width, height = rng.randint(3, 5), rng.randint(2, 4)
        cells = [*singles, tiles[0], *rng.choices(tiles, k=width * height - len(singles) - 1)]
        rng.shuffle(cells)
        rows = [cells[at : at + width] for at in range(0, len(cells), width)]
        lines = list(map(rng.choice([" ", "  ", ",", ", ", ";", "\t"]).join, rows))
        title = rng.choice(["", "My own map\n", "The map for week three,,\n\n"])
        assert read(title + FORMS[form](rows, lines)) == read("\n".join(map(" ".join, rows)))


@pytest.mark.parametrize("blank", ["''", "' '", '" "'])
@pytest.mark.parametrize(
    ("read", "form"),
    [
        (Grid, "[[{0}, {0}, 5], ['#', {0}, {0}], ['S', {0}, {0}]]"),
        (Grid, "('S', {0}, 1)\n('#', {0}, 2)"),
        (Lake, "[['S' {0} 'F']\n [{0} 'H' 'G']]"),
        (Lake, "[['S', {0}, 'F'], [{0}, 'H', 'G']]"),
        (read_maze, "[['S', {0}, '#'], [{0}, '.', 'G']]"),
    ],
)
def test_a_blank_string_in_a_list_is_never_dropped(read, form, blank):
    with pytest.raises(InputError, match="a cell is empty"):
        read(form.format(blank))


def test_a_double_spaced_spreadsheet_is_read_but_one_empty_row_is_not():
    assert Lake("S,F\n,\nH,F\n,\nF,G").rows == ("SF", "HF", "FG")
    with pytest.raises(InputError, match="a cell is empty"):
        Lake("S,F\n,\nH,F\nF,G")


def test_spaces_in_a_list_of_rows_are_not_dropped():
    with pytest.raises(InputError, match="a cell is empty"):
        Lake("['S  G', ' H H']")
