from itertools import product

import pytest

from logicagent.episode import play, trace
from logicagent.evaluate import evaluate
from logicagent.source import Source
from logicagent.strategies import make_agent
from logicagent.worlds.wumpus import WumpusWorld
from logicagent.worlds.wumpus.maps import read_cave
from logicagent.worlds.wumpus.strategies.rollouts import Rollouts

BOOK = ". . . .\n. . G W\n. P . .\nA . . ."  # breezes at [1,2] and [2,1]


def world_of(text, **options):
    return WumpusWorld(read_cave(Source(text, "cave")), **options)


def wagers(world):
    return [step.plan for step in trace(world, "gambler") if "choices" in getattr(step, "plan", ())]


def test_it_leaves_the_books_example_and_says_why():
    (plan,) = wagers(world_of(BOOK))
    assert plan["reason"] == "no gamble is worth its risk, so climb out at [1,1]"
    assert plan["choices"][0] == ["climb out", -4]
    weighed = [words.split(", then")[0] for words, _ in plan["choices"][1:]]
    assert sorted(weighed) == [
        "step on [1,3] (31% deadly",
        "step on [2,2] (86% deadly",
        "step on [3,1] (31% deadly",
    ]


@pytest.mark.parametrize("stakes", [{"death_cost": 500}, {"gold_reward": 2000}])
def test_better_stakes_make_it_step(stakes):
    assert wagers(world_of(BOOK, **stakes))[0]["reason"].startswith("gamble on [1,3]")


def test_the_worth_of_a_step():
    world = world_of("P A . G", pit_probability=0.5, death_cost=10)
    choices = {words.split(", then")[0]: worth for words, worth in wagers(world)[0]["choices"]}
    # Two times in three [3,1] is a pit. Else it opens itself, and [4,1] if that is no pit.
    share = (1 + 0.5) / 3
    worth = (1000 * share - 2 * 0.5 - 1) / 3 - 10 * 2 / 3 - 1
    assert choices["step on [3,1] (67% deadly"] == pytest.approx(worth, abs=3)


def test_it_shoots_before_it_steps_on_a_square_that_may_hold_the_wumpus():
    plans = wagers(world_of(". G .\nP . .\nA W .", death_cost=0))
    assert plans[0]["actions"][-1] == "Shoot"
    assert plans[1]["actions"][-1] == "Forward"


def test_it_does_not_stake_carried_gold_on_a_poor_chance_of_more():
    text = ". . . .\n. . G W\nG P . .\nA . . ."
    assert "gamble on" in wagers(world_of(text, death_cost=500))[0]["reason"]
    assert "climb out" in wagers(world_of(text, death_cost=500, carry_out=True))[0]["reason"]


def test_rollouts_are_those_of_exploring_every_cave():
    world = world_of(". . G\nP . .\nA . .", pit_probability=0.3)
    agent = make_agent(world)
    agent.act(world.percept())
    pit = dict.fromkeys({*world.variant.squares()} - {(1, 1), (2, 1)}, 0.3)
    pit[1, 2] = 1 / 1.7  # given the breeze at the start
    mean = 0
    for layout in product((False, True), repeat=len(pit)):
        pits, chance, seen = {at for at, on in zip(pit, layout) if on}, 1, [(2, 1)]
        for at, p in pit.items():
            chance *= p if at in pits else 1 - p
        for square in seen:
            if pits.isdisjoint(around := world.variant.beside(square)):
                seen += [at for at in around if at in pit and at not in seen]
        mean += chance * len(seen)
    for steps in [(2, 1)], [(1, 2), (2, 1)]:  # alone, and in the region of another step
        estimate = Rollouts(world.rules, agent.known, steps).opened_by((2, 1))
        assert estimate == pytest.approx(mean, abs=0.1)


def test_it_beats_the_cautious_agent():
    summary = evaluate("wumpus", ["cautious", "gambler"], episodes=3000, seed=1, death_cost=300)
    lead = summary.agents[1].lead
    assert lead.mean > 3 * lead.stderr


@pytest.mark.parametrize(
    "options",
    [
        {"size": 12, "pit_probability": 0.1},
        {"size": 40, "death_cost": 0},
        {"size": "1x6", "start": "1,3"},
        {"pits": 4, "own_stench": False},
        {"wumpuses": 3, "golds": 3, "carry_out": True, "pit_probability": 0},
        {"wumpuses": 0, "golds": 0, "action_cost": 0},
        {"pit_probability": 1},
    ],
    ids=str,
)
def test_every_variant_ends_and_the_same_way_twice(options):
    make = WumpusWorld.maker(**options)
    for seed in range(4):
        first, again = (play(w, make_agent(w, "gambler")) for w in (make(seed), make(seed)))
        assert first.outcome in ("gold", "home", "dead")
        assert first == again
