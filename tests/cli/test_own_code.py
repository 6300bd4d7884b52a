import json

import pytest

AGENT = """
print("loading")

class Agent:
    def __init__(self, last="Climb"):
        self.actions = [last, "TurnRight", "Forward"]

    def act(self, percept):
        print("thinking")
        return self.actions.pop()
"""
WORLD = """
import random
from logicagent.worlds import Board, Plan, Rules, World

class Guess(Rules):
    def goals(self, known, percept):
        yield Plan("guess", [random.randrange(100)])

class Dice(World):
    def __init__(self, seed=0):
        self.rules, self.at = Guess(), (1, 1)

    def percept(self):
        return [0]

    def execute(self, action):
        self.score, self.outcome = action, "goal"

    def board(self):
        return Board(1, 1, {})
"""


def test_a_failing_agent_shows_its_steps_and_its_own_line(cli, tmp_path):
    (tmp_path / "random.py").write_text(AGENT)
    result = cli("run", "wumpus", "--agent", f"{tmp_path}/random.py:Agent")
    assert result.exit_code == 2
    assert "Breeze" in result.stdout and "thinking" not in result.stdout
    assert "line 10, in act" in result.stderr and "episode.py" not in result.stderr


def test_submissions_with_one_name_are_told_apart(cli, tmp_path):
    agents = []
    for action in "Climb", "Shoot":
        (tmp_path / action).mkdir()
        (tmp_path / action / "mine.py").write_text(
            f"class A:\n def act(self, _): return {action!r}"
        )
        agents += ["--agent", f"{tmp_path / action}/mine.py:A"]
    found = json.loads(cli("eval", "wumpus", "--episodes=1", "--format=json", *agents).stdout)
    assert [each["mean_score"] for each in found["agents"]] == [-1, -1010]


def test_a_world_whose_rules_roll_dice_is_repeatable(cli, tmp_path):
    (tmp_path / "dice.py").write_text(WORLD)
    world = f"{tmp_path}/dice.py:Dice"
    worst = json.loads(cli("eval", world, "--episodes=20", "--format=json").stdout)["worst"][0]
    assert f"Score {worst['score']} " in cli("run", world, "--seed", worst["seed"]).stdout


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("seed=0", "", "named seed"),
        ("def board", "def bored", "see board()"),
        ("def percept", "def precept", "needs the method percept"),
        ("yield Plan", "return Plan", "must yield"),
        ("(1, 1)\n", "(0, 0)\n", "off the board"),
    ],
)
def test_common_mistakes_are_named(cli, tmp_path, right, wrong, cause):
    (tmp_path / "dice.py").write_text(WORLD.replace(right, wrong))
    result = cli("run", f"{tmp_path}/dice.py:Dice")
    assert result.exit_code == 2 and cause in result.stderr


def test_the_output_may_not_be_the_input(cli, tmp_path):
    cave = tmp_path / "cave.txt"
    cave.write_text("A G")
    assert cli("run", "wumpus", "--map", cave, "-o", cave).exit_code == 2
    assert cave.read_text() == "A G"


def test_a_refused_sentence_names_the_line_that_told_it(cli, tmp_path):
    source = "from logicagent import parse\nclass Agent:\n    def act(self, percept):\n"
    (tmp_path / "sloppy.py").write_text(f"{source}        parse('A &')\n")
    result = cli("run", "wumpus", "--agent", f"{tmp_path}/sloppy.py:Agent")
    assert result.exit_code == 2
    assert "after '&'" in result.stderr and 'sloppy.py", line 4, in act' in result.stderr
