from itertools import product

import pytest

from logicagent.agent import KnowledgeAgent
from logicagent.episode import play, run
from logicagent.planning.tabular import solve
from logicagent.strategies import make_agent
from logicagent.worlds.grid import beside, squares
from logicagent.worlds.lake import Lake, LakeWorld
from logicagent.worlds.wumpus import WumpusWorld


def possible_holes(world, creaks):
    """Every set of holes that fits the creaks heard, among the tiles beside the visited ones."""
    inside = set(squares(*world.size))
    edge = sorted({each for at in creaks for each in beside(at)} & inside - {*creaks})
    free = [each for each in edge if world.lake.tile(each) != "G"]
    for chosen in product((False, True), repeat=len(free)):
        holes = {square for square, hole in zip(free, chosen) if hole}
        if all(creak == bool(holes & {*beside(at)}) for at, creak in creaks.items()):
            yield holes


def brute_labels(world, creaks):
    fitting = list(possible_holes(world, creaks))
    always, ever = set.intersection(*fitting), set.union(*fitting)
    near = {each for at in creaks for each in beside(at) if world.lake.tile(each)}
    safe = near - ever | {*creaks, *world.lake.squares("G")}
    labels = dict.fromkeys(ever, ("H?",)) | dict.fromkeys(always, ("H!",))
    return labels | dict.fromkeys(safe, ("OK",))


def test_the_lake_is_run_by_the_agent_that_runs_the_cave():
    agents = make_agent(LakeWorld(fog=True)), make_agent(WumpusWorld())
    assert {type(agent) for agent in agents} == {KnowledgeAgent}


@pytest.mark.parametrize("rules, slip", [("qmul", 0), ("qmul", 0.4), ("gymnasium", None)])
def test_labels_equal_brute_force_and_the_agent_aims_only_at_ok_tiles(rules, slip):
    for seed in range(30):
        world = LakeWorld(size="5x4", seed=seed, holes=0.2, rules=rules, slip=slip, fog=True)
        agent, creaks = make_agent(world), {}
        while world.outcome is None and world.steps < 40:
            percept = world.percept()
            creaks[percept.at] = bool(percept.creak)
            action = agent.act(percept)
            labels = {square: each for square, each in agent.known.labels.items() if each}
            assert labels == brute_labels(world, creaks)
            if action is None:
                break
            if world.lake.tile(world.at) != "G":
                assert labels[world.rules.destination(agent.known, action)] == ("OK",)
            world.execute(action)


def provably_reachable(world):
    """Can the goal be reached by entering only tiles that brute force shows to be safe?"""
    creaks, new = {}, {world.at}
    while new:
        if "G" in map(world.lake.tile, new):
            return True
        creaks |= {at: "H" in map(world.lake.tile, beside(at)) for at in new}
        labels = brute_labels(world, creaks)
        new = {each for at in creaks for each in beside(at) if labels.get(each) == ("OK",)}
        new -= {*creaks}
    return False


@pytest.mark.parametrize("planner, gamma", [("vi", 0.9), ("pi", 0.9), ("search", 1)])
def test_with_no_slip_it_never_falls_and_reaches_every_provable_goal(planner, gamma):
    outcomes = set()
    for seed in range(50):
        world = LakeWorld(size=5, seed=seed, holes=0.2, slip=0, fog=True, gamma=gamma)
        expected = "goal" if provably_reachable(world) else "stuck"
        assert play(world, make_agent(world, planner=planner)).outcome == expected
        outcomes.add(expected)
    assert outcomes == {"goal", "stuck"}


def test_a_lake_larger_than_one_plan_is_explored_to_the_last_safe_tile():
    world = LakeWorld(
        Lake(["&" + "." * 13, *["." * 14] * 10, "#" * 14, "." * 13 + "$"], 0), fog=True
    )
    agent = make_agent(world)
    assert play(world, agent).outcome == "stuck"
    assert len(agent.known.visited) == 11 * 14


@pytest.mark.parametrize("name", ["small", "4x4"])
def test_episodes_earn_what_the_model_predicts(name):
    make = LakeWorld.maker(map=name, max_steps=200)
    ends = [play(world, make_agent(world)) for world in map(make, range(600))]
    mean = sum(end.summary["discounted_return"] for end in ends) / len(ends)
    assert mean == pytest.approx(solve(Lake.load(name), 0.9).value[0], abs=0.02)


def test_the_trace_shows_each_slip():
    trace = run("lake", map="big", slip=0.5, seed=1)
    slips = [step for step in trace.steps if "slipped" in step.remark]
    assert len(slips) == trace.end.summary["slips"] > 0


@pytest.mark.parametrize("rows, steps", [("&.$", 3), ("SFG", 2)])
def test_the_goal_pays_as_the_rules_say(rows, steps):
    assert run("lake", map=rows, slip=0).end[:3] == ("goal", 1, steps)


def test_the_lake_is_blamed_only_if_it_cannot_be_crossed():
    class Quitter:
        def act(self, percept):
            return None

    assert "note" not in run("lake", Quitter).end.summary
    assert "no way over the ice" in run("lake", map="SFHG").end.summary["note"]


def test_a_stuck_agent_says_why_and_the_map_that_it_names_is_crossed():
    stuck = run("lake", map="small", fog=True).end
    assert stuck.outcome == "stuck" and "--map misty" in stuck.summary["note"]
    crossed = run("lake", map="misty", fog=True)
    assert crossed.end.outcome == "goal" and "note" not in crossed.end.summary
    assert any("H!" in labels for step in crossed.steps for labels in step.labels.values())


def test_the_agent_is_called_cautious_only_in_fog():
    names = [run("lake", fog=fog).events[0].agent for fog in (False, True)]
    assert names == ["planner", "cautious"]


def test_a_size_alone_draws_a_seed_which_repeats_the_episode():
    first = run("lake", size=6, slip=0.5)
    seed = int(first.events[0].title.split("seed ")[1].split(")")[0])
    assert run("lake", size=6, slip=0.5, seed=seed).events == first.events
