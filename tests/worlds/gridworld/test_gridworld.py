import json
import random
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from logicagent import run
from logicagent.errors import InputError, LimitError
from logicagent.planning.tabular import solve
from logicagent.worlds.gridworld import Grid

CORNERS = "0 . . ./. . . ./. . . ./. . . 0"
CS188 = "--step-reward", 0, "--gamma", 0.9
WAYS = (0, 1), (1, 0), (0, -1), (-1, 0)


def solved(cli, *arguments):
    return json.loads(cli("solve", "grid", "--format", "json", *arguments).stdout)


@pytest.mark.parametrize(
    "arguments, values",
    [
        ((), ".8116 .8678 .9178 1 .7616 .6603 -1 .7053 .6553 .6114 .3879"),
        (CS188, ".6450 .7444 .8478 1 .5663 .5719 -1 .4907 .4308 .4755 .2773"),
        ((*CS188, "--horizon", 3), "0 .5184 .7848 1 0 .4284 -1 0 0 0 0"),
        (
            ("--map", CORNERS, "--step-reward", -1, "--noise", 0, "--evaluate", "uniform"),
            "0 -14 -20 -22 -14 -18 -20 -20 -20 -20 -18 -14 -22 -20 -14 0",
        ),
    ],
)
def test_published_values(cli, arguments, values):
    found = solved(cli, *arguments)["value"]
    assert list(found.values()) == pytest.approx(list(map(float, values.split())), abs=5e-5)


@pytest.mark.parametrize("reward, start", [(-2, -10.8153), (-0.2, -0.3273), (-0.01, 0.9232)])
def test_the_start_under_other_step_rewards(cli, reward, start):
    assert solved(cli, "--step-reward", reward)["value"]["1,1"] == pytest.approx(start, abs=5e-5)


def test_action_values_and_the_squares_that_are_left_out(cli):
    found = solved(cli, "--why", "1,1")
    q = {"North": 0.7053, "West": 0.6709, "South": 0.6603, "East": 0.6309}
    assert found["why"]["q"] == pytest.approx(q, abs=5e-5) and found["policy"]["1,1"] == "North"
    assert "2,2" not in found["value"]
    assert found["value"].keys() - found["policy"].keys() == {"4,3", "4,2"}


def moves(cells, square, noise):
    """For each action, the (chance, next square) of going ahead and to each side."""
    to = [(square[0] + dx, square[1] + dy) for dx, dy in WAYS]
    to = [each if cells.get(each, "#") != "#" else square for each in to]
    return [[(1 - noise, to[a]), (noise / 2, to[a - 1]), (noise / 2, to[a - 3])] for a in range(4)]


@pytest.mark.parametrize("seed", range(15))
def test_generated_grids_against_a_linear_program_and_plain_backups(seed):
    rng = random.Random(seed)
    width, height, noise = rng.randint(2, 6), rng.randint(1, 5), rng.choice([0, 0.2, 0.7])
    reward, gamma = rng.uniform(-1, 0.2), rng.choice([0.5, 0.95])
    rows = [rng.choices([*"......#", 3, -2.5], k=width) for _ in range(height)]
    rows[0][0] = "S"
    cells = {(x + 1, height - y): c for y, row in enumerate(rows) for x, c in enumerate(row)}
    squares = [at for at, cell in cells.items() if cell != "#"]
    exits = {at: cell for at, cell in cells.items() if not isinstance(cell, str)}
    unit, grid = dict(zip(squares, np.eye(len(squares)))), Grid(rows, reward, noise)
    backups = [
        gamma * sum(p * unit[to] for p, to in move) - unit[at]
        for at in squares
        for move in moves(cells, at, noise)
        if at not in exits
    ]
    bounds = [(exits.get(at), exits.get(at)) for at in squares]
    program = linprog(np.ones(len(squares)), backups, [-reward] * len(backups), bounds=bounds)
    assert solve(grid, gamma).value[:-1] == pytest.approx(program.x, abs=1e-6)

    value = dict.fromkeys(squares, 0)
    for _ in range(4):
        value = {
            at: reward
            + gamma * max(sum(p * value[to] for p, to in m) for m in moves(cells, at, noise))
            for at in squares
        } | exits
    assert solve(grid, gamma, horizon=4).value[:-1] == pytest.approx(list(value.values()))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffMy own grid\r\n\r\n.\t+1\r\ns\t−0.5\r\n",
        ".,1,\nS,-.5,\n,,\n",
        '".";1\n"S";-0,5',
        '.,1\nS,"-0,5"',
        ". [+1]\nS [-0.5]",
        "_ 1,0\nS -0,5",
        "| . | 1 |\n|---|---|\n| S | -0.5 |",
        "grid = [['_', 1], ['S', -0.5]]",
        '[". 1", "S -0.5"]  # two rows',
    ],
)
def test_a_map_as_people_save_it(text):
    assert Grid(text).rows == [[".", 1], ["S", -0.5]]


def test_other_spellings_of_a_wall_and_a_free_square():
    assert Grid("_,X,4\nx,_,S").rows == Grid('[". # 4", "# . S"]').rows == Grid(". # 4\n# . S").rows


def test_columns_may_be_lined_up_in_a_map_with_no_free_square():
    assert Grid("  S  -1\n-10   5").rows == [["S", -1], [-10, 5]]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_spreadsheet_keeps_its_shape_or_is_refused(delimiter):
    rng, refused = random.Random(delimiter), 0
    for _ in range(300):
        width, height = rng.randint(2, 4), rng.randint(1, 4)
        free = rng.choice([".", ""])
        rows = [rng.choices([free, free, "#", 7, -2.5], k=width) for _ in range(height)]
        rows[rng.randrange(height)][rng.randrange(width)] = "S"
        text = "\n".join(delimiter.join(map(str, row)) for row in rows)
        if any("" in row for row in rows):
            refused += 1
            with pytest.raises(InputError, match="a cell is empty"):
                Grid(text)
        else:
            assert Grid(text).rows == rows
    assert 50 < refused < 250


@pytest.mark.parametrize(
    "row", [". " * 500, "," * 500, "[]" * 500, "7" * 5000], ids=lambda row: row[0]
)
def test_a_huge_map_is_refused(row):
    text = f"{row}\n" * 2500
    with pytest.raises(LimitError):
        Grid(text)


def test_the_books_loop_runs_over_every_state_and_action():
    grid = Grid("S . 1\n. # -1")
    for state, action in product(range(grid.n_states), range(grid.n_actions)):
        assert sum(grid.p(to, state, action) for to in range(grid.n_states)) == pytest.approx(1)
    assert grid.r(grid.n_states - 1, grid.n_states - 1, 3) == 0


@pytest.mark.parametrize(
    "text, message",
    [
        ("S . 1\n\n. .", "line 3: the rows must be equally long"),
        ("S o 1", "line 1, column 3: unknown cell 'o'"),
        (".;.;2\n;;\nS;.;.", "line 2, column 1: a cell is empty"),
        ("3\n    -3\n  S", "line 2, column 1: a cell is empty"),
        ("S\t.\t(3)", r"unknown cell '\(3\)'"),
        ("S . 2,500", "line 1, column 5: '2,500' may have a mark for thousands"),
        ("S;.;2 500", "'2 500' may have a mark for thousands"),
        ("S,.,3,000\n.,.,-3,000", "'000' may have a mark for thousands"),
        ("wall # 1\nS . .", "line 1, column 1: unknown cell 'wall'"),
        ("S..1", "put a space between cells"),
        ("S,,1\n.,,1", "line 1, column 3: a cell is empty"),
        ("S 1\nS .", "line 2, column 1: a second start"),
        ("S 1e999", "at most"),
        ("# 1", "no free square"),
    ],
)
def test_a_mistake_in_a_map_is_named(text, message):
    with pytest.raises(InputError, match=message):
        Grid(text)


def test_episodes_earn_the_value_of_the_start():
    returns = [run("grid", seed=s, gamma=0.9, step_reward=0).end.summary for s in range(300)]
    assert np.mean([each["discounted_return"] for each in returns]) == pytest.approx(
        0.4907, abs=0.03
    )


def test_a_trace_has_the_action_values_and_its_model_once():
    steps = run("grid", seed=2).steps
    assert steps[0].plan["choices"][1] == ["West", pytest.approx(0.6709, abs=5e-5)]
    assert all(each.plan["choices"][0][0] == each.action for each in steps)
    assert steps[0].model and not any(each.model for each in steps[1:])


@pytest.mark.parametrize(
    "world", [["grid", "--noise", 0], ["lake", "--slip", 0, "--map", "..$/.../&.."]]
)
def test_play_by_wasd(cli, world):
    assert "reached the goal" in cli("play", *world, "--wasd", input="w\nw\nd d\nd\n").stdout


def test_a_classroom_grid_needs_no_scipy_or_numba():
    script = """
import sys
from logicagent.cli import cli
for line in "solve grid --why 1,1 --sweeps", "solve grid --evaluate uniform", "run grid":
    cli(line.split(), standalone_mode=False)
assert not {"scipy", "numba"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-X", "utf8", "-c", script], check=True, capture_output=True)
