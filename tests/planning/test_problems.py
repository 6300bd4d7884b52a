"""A plan holds every true action, however the axioms number the times."""

import pytest

from logicagent.kb.formats import read
from logicagent.planning.problems import Problem
from logicagent.source import Source

LADDER = """let T = 0
Rung[0,0]; ~Rung[1,0]; ~Rung[2,0]; Rung[2,T]
forall t in 1..T, r in 0..2: Rung[r,t] => Rung[r,t-1] | Climb[{}] & exists s in 0..2 where s = r-1: Rung[s,t-1]
"""  # noqa: E501


def solved(text):
    plan = Problem(read(Source(text)), ["Climb"]).solve(5)
    return plan.horizon, dict(zip(plan.times, ([*map(str, step)] for step in plan)))


@pytest.mark.parametrize(("time", "first"), [("t-1", 0), ("t", 1), ("t+8", 9), ("t-3", -2)])
def test_actions_may_be_numbered_from_anywhere(time, first):
    steps = {t: [f"Climb[{t}]"] for t in (first, first + 1)}
    assert solved(LADDER.format(time)) == (2, steps)


def test_an_action_at_the_horizon_is_in_the_plan_only_if_it_must_be():
    steps = {0: ["Climb[0]"], 1: ["Climb[1]"]}
    for choice in "Climb[T] | Rest", "Rest | Climb[T]", "Climb[T] xor Rest":
        assert solved(LADDER.format("t-1") + choice) == (2, steps)
    assert solved(LADDER.format("t-1") + "Climb[T]") == (2, steps | {2: ["Climb[2]"]})
