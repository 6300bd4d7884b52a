import random
from itertools import pairwise

import pytest

from caves import check_labels
from logicagent import parse, run
from logicagent.agent import KnowledgeAgent
from logicagent.episode import play
from logicagent.teaching.game import Game
from logicagent.worlds.wumpus import WumpusWorld, fluents
from logicagent.worlds.wumpus.actions import Situation
from logicagent.worlds.wumpus.hybrid import HybridRules

VARIANTS = [
    {"size": 4},
    {"size": 6, "pit_probability": 0.08},
    {"size": "4x3", "pits": 1, "wumpuses": 2, "own_stench": False},
    {"size": 4, "start": "2,2", "golds": 2, "carry_out": True, "pit_probability": 0.05},
]
RECKLESS = ["Forward"] * 5 + ["TurnLeft", "TurnRight"] * 2 + ["Shoot", "Grab"]


def test_the_textbook_cave_with_no_dead_reckoning(monkeypatch):
    monkeypatch.delattr(Situation, "after")
    steps = (found := run("wumpus", "hybrid")).steps
    assert found.end[:3] == ("gold", 989, 11)
    changes = {each["change"]: each["axiom"] for each in steps[1].fluents if each["change"]}
    assert changes.keys() == {"L[2,1,1]", "¬L[1,1,1]"}
    assert changes["L[2,1,1]"] == "L[2,1,1] ⇔ L[1,1,0] ∧ FacingEast[0] ∧ Forward[0]"
    facts = [
        parse(each).symbols()[0] for step in steps[1:] for each in step.told if " " not in each
    ]
    assert {each.stem for each in facts} <= {*fluents.SENSES, *fluents.ACTION_SYMBOLS}


@pytest.mark.parametrize(("inference", "caves"), [("sat", 4), ("incremental", 30)])
def test_its_labels_and_actions_are_the_cautious_agents(inference, caves):
    screams = set()
    for options in VARIANTS:
        for seed in range(caves):
            hybrid, cautious = (
                run("wumpus", name, why=False, inference=inference, seed=seed, **options).steps
                for name in ("hybrid", "cautious")
            )
            assert [(s.labels, s.action) for s in hybrid] == [
                (s.labels, s.action) for s in cautious
            ]
            screams |= {b.percept[4] for a, b in pairwise(hybrid) if a.action == "Shoot"}
    assert screams == {"Scream", None} or inference == "sat"


@pytest.mark.parametrize("options", [{"size": "3x3"}, VARIANTS[2]], ids=str)
def test_its_labels_equal_brute_force_after_reckless_moves(options):
    rng = random.Random(1)
    for seed in range(30):
        world = WumpusWorld(seed=seed, **options)
        world.rules = world.rules_for("hybrid")
        check_labels(world, "incremental", lambda: rng.choice(RECKLESS))


@pytest.mark.parametrize("missing", [fluents.L, fluents.FACING[1]], ids=str)
def test_without_a_successor_state_axiom_it_is_lost(missing):
    class Forgetful(HybridRules):
        def successor_state_axioms(self, here, t):
            told = super().successor_state_axioms(here, t)
            return [each for each in told if each.args[0].stem is not missing]

    world = WumpusWorld()
    agent = KnowledgeAgent(Forgetful(world.variant), inference="sat")
    assert play(world, agent).outcome == "stuck"
    assert agent.rules.square(agent.known.state) is None


def test_a_player_may_ask_about_any_fluent_at_any_time():
    game = Game(WumpusWorld("textbook", golds=1, carry_out=True), "hybrid")
    history = []
    for action in [
        *("TurnRight", "Forward", "TurnLeft", "TurnLeft", "Forward", "Shoot", "Shoot"),
        *("TurnRight", "Forward", "TurnLeft", "Forward", "Grab", "Grab", None),
    ]:
        world = game.world
        history.append((world.at, world.heading, world.has_arrow, bool(world.alive), world.golds))
        if action:
            game.move(action)
    for t, (at, heading, armed, alive, golds) in enumerate(history):
        truth = {fluents.at(each, t): each == at for each in [(1, 1), (1, 2), (2, 3), (4, 4)]}
        truth |= {each[t]: n == heading for n, each in enumerate(fluents.FACING)}
        truth |= {fluents.HAVE_ARROW[t]: armed, fluents.WUMPUS_ALIVE[t]: alive}
        truth |= {fluents.HAVE_GOLD[1, t]: not golds}
        for fluent, value in truth.items():
            assert game.weigh(fluent).verdict == ("entailed" if value else "refuted"), fluent
    assert game.weigh(fluents.at((1, 1), 99)).verdict == "unknown"


def test_a_step_tells_no_more_late_in_a_large_cave_than_early():
    steps = run("wumpus", "hybrid", size=12, seed=2, pit_probability=0.02, golds=0).steps
    assert len(steps) > 150 and max(len(step.told) for step in steps[1:]) < 30
