"""A policy's file means what its author wrote, or is refused."""

import json

import pytest

MODEL = """state,action,next_state,probability,reward
"Lyon, Perrache",wait,"Lyon, Perrache",1,1
"Lyon, Perrache","go, fast",# 2,1,4
# 2,Go,end,1,2
# 2,GO,end,1,6
"""
NUMBERED = "state,action,next_state,probability,reward\ns,1,end,1,10\ns,2,end,1,20\n"


@pytest.fixture
def evaluate(cli, tmp_path):
    def run(policy, *arguments, model=MODEL):
        (tmp_path / "model.csv").write_text(model)
        (tmp_path / "policy").write_text(policy, "utf-8")
        arguments = arguments or (tmp_path / "model.csv", "--gamma", 0.5)
        return cli("solve", *arguments, "--evaluate", tmp_path / "policy", "--format", "json")

    return run


@pytest.mark.parametrize(
    "policy, value",
    [
        ('"Lyon, Perrache","go, fast"\n# 2,GO', 7),
        ("lyon,perrache;go, fast\n# 2;Go", 5),
        ("# a remark, on no state\nLyon, Perrache: wait\n# 2 = Go", 2),
        ('note,action,state\n"two\nlines","go, fast","Lyon, Perrache"\n,Go,# 2', 5),
        ("state;action;p\nLyon, Perrache;go, fast;1\n# 2;Go;0,25\n# 2;GO;0,75", 6.5),
    ],
)
def test_names_keep_their_commas_and_signs(evaluate, policy, value):
    assert json.loads(evaluate(policy).stdout)["value"]["Lyon, Perrache"] == pytest.approx(value)


@pytest.mark.parametrize(
    "policy, message",
    [
        ('{"Lyon, Perrache": "wait", "# 2": "go"}', "no action 'go'"),
        ('{"Lyon, Perrache": "wait", "# 2": "Go", "# 2": "GO"}', "a second action for # 2"),
        ('{"Lyon, Perrache": "wait", "# 2": {"Go": 0.5, "Go": 1}}', "a second action"),
        ('{"Lyon, Perrache": {"wait": true}, "# 2": "Go"}', "is not a number"),
        ("state;action;probability\nLyon, Perrache;wait;1\n# 2;Go;0.3", "no distribution"),
        ("Lyon, Perrache;wait\n# 2;Go\n# 2;GO", "line 3: a second action"),
        ("Lyon, Perrache;wait\nParis;Go", "line 2: there is no state 'Paris'"),
        ("Lyon, Perrache;wait", "no action for # 2"),
        ("[0, 2, 0, 0]", "4 actions, for 3 states"),
        ("x," + "y" * 200_000, "no row of a CSV file"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_unclear_is_refused(evaluate, policy, message):
    result = evaluate(policy)
    assert result.exit_code == 2 and message in result.stderr


def test_a_number_is_not_an_index_where_actions_are_named_by_numbers(evaluate):
    assert json.loads(evaluate("s,1", model=NUMBERED).stdout)["value"]["s"] == 10
    assert "no action '0'" in evaluate("s,0", model=NUMBERED).stderr


@pytest.mark.parametrize("line", ["1,1,East", "[1, 1] east", "1 1 1", '"1,1",East', "(1,1): East"])
def test_a_square_is_written_in_many_ways(evaluate, line):
    result = evaluate(f"state,action\n{line}", "grid", "--map", "S +1", "--noise", 0)
    assert json.loads(result.stdout)["start_value"] == pytest.approx(0.96)


def test_a_lakes_policy_keeps_its_moves_under_other_rules(cli, evaluate):
    lake = "lake", "--map", "SFF/HHG", "--slip", 0, "--gamma", 1
    written = cli("solve", *lake, "--format", "json").stdout
    assert json.loads(evaluate(written, *lake, "--rules", "qmul").stdout)["start_value"] == 1


def test_each_of_many_states_may_have_actions_of_its_own(evaluate):
    rooms = range(5000)
    rows = (f"r{n},door{n},r{n + 1},1,-1\nr{n},stay{n},r{n},1,-2\n" for n in rooms)
    model = "state,action,next_state,probability,reward\n" + "".join(rows)
    result = evaluate("".join(f"R{n},DOOR{n}\n" for n in rooms), model=model)
    assert json.loads(result.stdout)["value"]["r0"] == pytest.approx(-2)
