import json
import random
import re

import pytest

from logicagent import KnowledgeBase, examples
from logicagent.kb.formats import read
from logicagent.planning.problems import Problem
from logicagent.source import Source

LAMP = "let T = 0\n~Lit[0]; Lit[T]\nforall t in 0..T-1: Lit[t+1] <=> Lit[t] | Flick[t]\n"


def planned(cli, *arguments, input=None):
    return json.loads(cli("plan", *arguments, "--format", "json", input=input).stdout)


@pytest.mark.parametrize("discs", [1, 2, 3, 4])
def test_hanoi_is_solved_by_legal_moves(cli, discs):
    found = planned(cli, examples.path("hanoi"), "--action", "Move", "--set", f"N={discs}")
    assert found["horizon"] == len(found["plan"]) == 2**discs - 1
    pegs = {"a": list(range(discs, 0, -1)), "b": [], "c": []}
    for t, [move] in enumerate(found["plan"]):
        disc, peg, time = move[5:-1].split(",")
        [source] = [each for each in pegs.values() if each[-1:] == [int(disc)]]
        assert int(time) == t and all(each > int(disc) for each in pegs[peg])
        pegs[peg].append(source.pop())
    assert len(pegs["c"]) == discs


def test_the_river_takes_seven_crossings_and_nothing_is_eaten(cli):
    found, over = planned(cli, examples.path("river"), "--action", "Row"), set()
    for [row] in found["plan"]:
        over ^= {"farmer", row[4:].split(",")[0]}
        alone = {"wolf", "goat", "cabbage"} - over if "farmer" in over else over
        assert "goat" not in alone or len(alone) == 1
    assert found["horizon"] == 7 and len(over) == 4


def shown_states(cli, name, action):
    """The rows of the printed table, each by column, and the actions above it."""
    plan, table = cli("plan", examples.path(name), "--action", action).stdout.split("each time:")
    header, *rows = (line.split("|")[1].split() for line in table.strip().splitlines())
    return [dict(zip(header, row)) for row in rows], re.findall(rf"{action}\[(.*),\d+\]", plan)


def test_the_states_shown_are_those_that_the_actions_lead_to(cli):
    rows, crossings = shown_states(cli, "river", "Row")
    over = [set()]
    for load in crossings:
        over.append(over[-1] ^ {"farmer", load})
    assert [{name[5:-1] for name in row if row[name] == "T"} for row in rows] == over
    rows, moves = shown_states(cli, "hanoi", "Move")
    pegs = [{f"On[{disc},_]": "a" for disc in "123"}]
    for disc, peg in (move.split(",") for move in moves):
        pegs.append(pegs[-1] | {f"On[{disc},_]": peg})
    assert rows == pegs and len(rows) == 8


ROBOT = """let T = 0; let Side = 1..4
At[1,1,0]; At[2,2,T]; Wall[1,2]
forall t in 0..T: exactly(1, At[r,c,t] for r, c in Side)
forall t in 0..T, r, c in Side: Wall[r,c] => ~At[r,c,t]
forall t in 0..T-1, r, c in 1..3: At[r,c,t] => At[r+1,c,t+1] & Down[t] | At[r,c+1,t+1] & ~Down[t]
"""


def test_a_state_with_a_shape_is_drawn_and_what_has_no_time_is_left_out(cli):
    states = planned(cli, "-", "--action", "Down", input=ROBOT)["states"]
    assert states == [["At[1,1,0]"], ["At[2,1,1]"], ["At[2,2,2]"]]
    shown = cli("plan", "-", "--action", "Down", input=ROBOT).stdout
    assert "    2  . . . .     2  A . . .     2  . A . .\n" in shown
    written = cli("plan", "-", "--action", "Down", "--format", "latex", input=ROBOT).stdout
    assert written.count(r"\begin{tikzpicture}") == 3


def test_no_plan_within_the_limit(cli):
    assert planned(cli, "-", "--action", "Flick", input=LAMP) == {
        "horizon": 1,
        "plan": [["Flick[0]"]],
        "states": [[], ["Lit[1]"]],
    }
    none = planned(cli, "-", "--action", "Flick", "--max-steps", 0, input=LAMP)
    assert none == {"horizon": None, "plan": None, "states": None}


def test_sentences_that_come_and_go_with_the_horizon():
    """Each horizon must be judged as if it stood alone."""
    windows = ["0..T", "0..T-1", "T-2..T", "T..3", "T div 2..T", "T..T"]
    for seed in range(60):
        rng = random.Random(seed)
        lines = ["let T = 0", "Go[0] | ~Go[0]"]
        for _ in range(5):
            times = rng.choice(["t", "t+1"]), rng.choice(["t", "t+1", 2])
            first, second = (f"{rng.choice('~ ')}Go[{time}]" for time in times)
            lines.append(f"forall t in {rng.choice(windows)}: {first} | {second}")
        lines.append(f"forall t in T..{rng.randint(0, 3)}: Go[t] & ~Go[t]")
        document = read(Source("\n".join(lines)))
        each = (document.template.expand({"T": n}).sentences for n in range(7))
        horizon = next((n for n, told in enumerate(each) if KnowledgeBase(told).consistent()), None)
        plan = Problem(document, ["Go"]).solve(6)
        assert (None if plan is None else plan.horizon) == horizon


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LAMP, ["--action", "flick"], "those that have are Flick, Lit"),
        ("Lit[0] & Flick[0]", ["--action", "Flick"], "write let T = 0"),
        (LAMP, ["--action", "Flick", "--set", "T=3"], "--max-steps"),
        (LAMP, ["--action", "Flick", "--set", "M=3"], "M"),
    ],
)
def test_a_mistake_is_named(cli, text, options, cause):
    result = cli("plan", "-", *options, input=text)
    assert result.exit_code == 2 and cause in result.stderr
