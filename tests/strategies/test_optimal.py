from collections import defaultdict
from functools import cache
from itertools import combinations, product
from math import inf

import numpy as np
import pytest

from caves import STEPS, near
from logicagent.episode import play, trace
from logicagent.errors import InputError
from logicagent.evaluate import evaluate
from logicagent.risk import risks
from logicagent.strategies import make_agent
from logicagent.worlds.grid import ahead
from logicagent.worlds.wumpus import Cave, Variant, WumpusWorld
from logicagent.worlds.wumpus.strategies import induction
from logicagent.worlds.wumpus.strategies.knowledge_states import Facts, KnowledgeStates
from logicagent.worlds.wumpus.strategies.optimal import optimal_policy

VARIANTS = [
    {"size": 2},
    {"size": 2, "start": (2, 2), "pit_probability": 0.05},
    {"size": 2, "start": (2, 1), "death_cost": 0},
    {"size": 2, "pit_probability": 1},
    {"size": 2, "golds": 0},
    {"size": (3, 2)},
    {"size": (2, 3), "carry_out": True, "death_cost": 100, "action_cost": 7},
    {"size": (3, 2), "pits": 1, "start": (2, 1), "own_stench": False},
    {"size": (3, 2), "pit_probability": 0, "arrow_cost": 400},
    {"size": (3, 2), "wumpuses": 0, "action_cost": 0, "gold_reward": 5000},
    {"size": (1, 5), "start": (1, 2), "arrow_cost": 0, "death_cost": 3, "action_cost": 20},
]


def all_caves(variant):
    """Every cave, with its chance."""
    free, p = [each for each in variant.squares() if each != variant.start], variant.pit_probability
    counts = range(len(free) + 1) if variant.pits is None else [variant.pits]
    layouts = [each for k in counts for each in combinations(free, k)]
    places = layouts, combinations(free, variant.wumpuses), combinations(free, variant.golds)
    weights = {}
    for pits, *others in product(*places):
        things = map(frozenset, (pits, *others))
        weight = p ** len(pits) * (1 - p) ** (len(free) - len(pits)) if len(counts) > 1 else 1
        weights[Cave(variant.width, variant.height, *things, variant.start)] = weight
    total = sum(weights.values())
    return {cave: weight / total for cave, weight in weights.items() if weight}


def expectimax(rules):
    """The best expected score, by search over sets of whole caves. Values are times chances."""
    chance, steps = all_caves(rules), list(STEPS.values())

    def mass(caves):
        return sum(chance[cave] for cave in caves)

    def split(caves, sense):
        groups = defaultdict(set)
        for cave in caves:
            groups[sense(cave)].add(cave)
        return [(sensed, frozenset(group)) for sensed, group in groups.items()]

    def arrive(caves, visited, at, heading, arrow, laden):
        def sense(cave):
            if at in cave.pits or (at in cave.wumpuses and arrow != "hit"):
                return "dead"
            return at in cave.golds, near(at, cave.pits), near(at, cave.wumpuses, rules.own_stench)

        total = 0
        for sensed, group in split(caves, sense):
            if sensed == "dead":
                total -= rules.death_cost * mass(group)
            elif sensed[0] and not rules.carry_out:
                total += (rules.gold_reward - rules.action_cost) * mass(group)
            else:
                total += best(group, visited | {at}, at, heading, arrow, laden or sensed[0])
                total -= sensed[0] * rules.action_cost * mass(group)
        return total

    @cache
    def act(caves, visited, at, heading, arrow, laden):
        """The best action here that is more than walking."""
        (x, y), (dx, dy) = at, steps[heading]
        line = [(x + k * dx, y + k * dy) for k in range(1, 6)]
        values = [laden * rules.gold_reward * mass(caves) if at == rules.start else -inf]
        if rules.contains(line[0]) and line[0] not in visited:
            values.append(arrive(caves, visited, line[0], heading, arrow, laden))
        if arrow == "held":
            ends = split(caves, lambda cave: "hit" if cave.wumpuses & {*line} else "lost")
            after = sum(best(group, visited, at, heading, end, laden) for end, group in ends)
            values.append(after - rules.arrow_cost * mass(caves))
        return max(values)

    @cache
    def best(caves, visited, at, heading, arrow, laden):
        actions, poses = {(at, heading): 1}, [(at, heading)]
        for (x, y), h in poses:
            forward = (x + steps[h][0], y + steps[h][1]), h
            for pose in forward, ((x, y), (h + 1) % 4), ((x, y), (h - 1) % 4):
                if pose[0] in visited and pose not in actions:
                    actions[pose] = actions[(x, y), h] + 1
                    poses.append(pose)
        cost = rules.action_cost * mass(caves)
        return max(act(caves, visited, *p, arrow, laden) - n * cost for p, n in actions.items())

    return arrive(chance, frozenset(), rules.start, 0, "held", False)


@pytest.mark.parametrize(
    ("size", "score", "gold", "death"), [(2, 517.272, 0.52622, 0), (3, 436.868, 0.45239, 0.00636)]
)
def test_known_optima(size, score, gold, death):
    policy = optimal_policy(Variant(size, size))
    assert policy.start_value == pytest.approx(score, abs=5e-4)
    assert (policy.gold, policy.death) == pytest.approx((gold, death), abs=5e-6)


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_the_value_is_that_of_brute_force(options):
    variant = WumpusWorld(seed=0, **options).variant
    assert optimal_policy(variant).start_value == pytest.approx(expectimax(variant))


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_playing_every_cave_gives_the_value(options):
    variant = WumpusWorld(seed=0, **options).variant
    score, outcomes = 0, defaultdict(float)
    for cave, chance in all_caves(variant).items():
        world = WumpusWorld(cave, **options)
        end = play(world, make_agent(world, "optimal"))
        score += chance * end.score
        outcomes[end.outcome] += chance
    policy = optimal_policy(variant)
    assert score == pytest.approx(policy.start_value)
    assert (outcomes["gold"], outcomes["dead"]) == pytest.approx((policy.gold, policy.death))


def test_many_episodes_agree_with_the_value():
    score = evaluate("wumpus", "optimal", episodes=10_000, seed=1, size=3).agents[0].score
    assert abs(score.mean - 436.868) < 3 * score.stderr


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    cave = KnowledgeStates(Variant(3, 2))
    whole = induction.solve_cave(cave)
    monkeypatch.setattr(induction, "BLOCK", 37)
    assert all(map(np.allclose, whole, induction.solve_cave(cave)))


@pytest.mark.parametrize("options", [{}, {"pits": 2, "own_stench": False}, {"death_cost": 0}])
def test_the_masks_agree_with_the_knowledge_base(options):
    make, compared = WumpusWorld.maker(size=3, **options), 0
    for world in map(make, range(60)):
        agent, policy = make_agent(world, "optimal"), optimal_policy(world.variant)
        while world.outcome is None:
            action, known = agent.act(world.percept()), agent.known
            plan = agent.current_plan
            if plan.choices and len(agent.actions) == len(plan.actions) - 1:
                # A state that was read from the knowledge base is one that the masks foresaw.
                state = policy.cave.state_of(known)
                steps = [each for each in policy.choices(state) if each.action == "Forward"]
                risk = {ahead(*each.pose): each.risk for each in steps}
                assert risk == pytest.approx(risks(world.rules, known))
                assert all((p < 1e-12) == known.has(at, "OK") for at, p in risk.items())
                if known.state.smelt:
                    suspects = known.labelled("W?") + known.labelled("W!")
                    assert Facts.of(state // 64).lairs == policy.cave.mask(suspects)
                compared += len(risk)
            world.execute(action)
    assert compared > 200


def test_the_trace_gives_each_choice_its_expected_score():
    # With no pits, a stench at the start of a 2×2 cave leaves two lairs, and the arrow settles it.
    cave = Cave(2, 2, frozenset(), frozenset({(2, 1)}), frozenset({(2, 2)}))
    _, first, *_ = trace(WumpusWorld(cave, pit_probability=0), "optimal")
    choices = dict(first.plan["choices"])
    assert first.action == "Shoot"
    assert list(choices) == [
        "shoot at [2,1]",
        "shoot at [1,2]",
        "climb out",
        "step on [2,1] (50% deadly)",
        "step on [1,2] (50% deadly)",
    ]
    assert choices["climb out"] == -1
    assert choices["shoot at [1,2]"] == pytest.approx(choices["shoot at [2,1]"] - 1)


@pytest.mark.parametrize(("carry_out", "score"), [(False, 999), (True, 998)])
def test_gold_on_the_start(carry_out, score):
    cave = Cave(2, 2, frozenset(), frozenset({(2, 2)}), frozenset({(1, 1)}))
    world = WumpusWorld(cave, carry_out=carry_out)
    assert play(world, make_agent(world, "optimal")).score == score


def test_a_map_that_the_rules_deny():
    cave = Cave(2, 2, frozenset(), frozenset({(2, 2)}), frozenset({(2, 1)}))
    world = WumpusWorld(cave, pit_probability=1)
    with pytest.raises(InputError, match="pit probability"):
        play(world, make_agent(world, "optimal"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 5}, "25 squares.*limit is 16"),
        ({"size": "17x1"}, "17 squares"),
        ({"wumpuses": 2}, "several wumpuses"),
        ({"golds": 2}, "several golds"),
        ({"gold_reward": 0}, "gold reward below 1"),
        ({"gold_reward": 20, "carry_out": True}, "gold reward below 34"),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(options, cause):
    with pytest.raises(InputError, match=f"{cause}.*gambler"):
        make_agent(WumpusWorld(seed=0, **options), "optimal")
