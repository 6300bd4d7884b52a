"""A result prints in Python as it does on the command line, where only the title says more."""

import pytest

from logicagent.evaluate import evaluate as evaluate_agents
from logicagent.planning.point_based import solve_pomdp
from logicagent.planning.tabular import backup, evaluate, solve
from logicagent.worlds.circular import CircularWorld
from logicagent.worlds.gridworld import Grid
from logicagent.worlds.lake import Lake
from logicagent.worlds.mdp import read_model


def without_title(text):
    return text.split("\n", 1)[1].strip()


@pytest.mark.parametrize(
    "command, result",
    [
        ("lake --map big", lambda: solve(Lake.load("big"), 0.9)),
        ("grid --map cliff --horizon 3", lambda: solve(Grid.load("cliff"), 1, horizon=3)),
        ("grid --evaluate uniform", lambda: evaluate(Grid.load("4x3"), "uniform", 1)),
    ],
)
def test_a_solution(cli, command, result):
    assert without_title(str(result())) == without_title(cli("solve", *command.split()).stdout)


def test_a_backup_names_a_lakes_squares_and_moves(cli):
    lake = Lake.load("small")
    solution, text = solve(lake, 0.9), cli("solve", "lake", "--why", 4).stdout
    assert text.endswith(f"\n{solution.backup(4)}\n")
    assert "Down is best, so [1,3]" in str(backup(lake, solution.value, 0.9, 4))


def test_a_model_with_no_map(cli, tmp_path):
    path = tmp_path / "tea.csv"
    path.write_text("state,action,next_state,probability,reward\ncup,sip,cup,1,1\ncup,gulp,no,1,3")
    solution = solve(read_model(path), 0.5)
    text = cli("solve", path, "--gamma", 0.5, "--why", "cup").stdout
    assert text.endswith(f"{without_title(str(solution))}\n\n{solution.backup('cup')}\n")


def test_a_pomdps_bounds(cli):
    printed = str(solve_pomdp(CircularWorld(length=5).maze.pomdp, time_limit=0))
    text = without_title(cli("solve", "circular", "--length", 5, "--time-limit", 0).stdout)
    untimed = [[line for line in t.splitlines() if " after " not in line] for t in (printed, text)]
    assert untimed[0] == untimed[1] and "at least 0.222561" in printed


def test_an_evaluation(cli):
    summary = evaluate_agents("wumpus", ["cautious", "gambler"], episodes=10, seed=4)
    options = "--agent", "cautious,gambler", "--episodes", 10, "--seed", 4
    assert f"{summary}\n" == cli("eval", "wumpus", *options).stdout


def test_a_class_gets_no_command_to_replay_it():
    class Idle:
        def act(self, percept):
            return None

    printed = str(evaluate_agents("wumpus", ["cautious", Idle], episodes=2))
    assert printed.count("logicagent run") == 1
