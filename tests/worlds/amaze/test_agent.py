import json
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from logicagent.agent import KnowledgeAgent
from logicagent.episode import play
from logicagent.errors import InputError
from logicagent.strategies import make_agent
from logicagent.worlds.amaze import AMazeWorld
from logicagent.worlds.amaze.maze import SIDES, sign_in

values = st.sampled_from([0.25, 0.5, 0.75, 1])  # few, so that kinds often share one
names = st.builds(
    "M{} {}x{} {} {} l{} L{} t{} T{} T{}".format,
    st.integers(0, 10**6),
    st.integers(2, 14),
    st.integers(2, 14),
    st.sampled_from(["SW", "SE", "NE_R", "NW", "U"]),
    st.sampled_from(["", "C1", "C1", "C1_Cstar-.5"]),
    st.sampled_from([0, 0.3, 1]),
    values,
    st.sampled_from([0, 0.5, 1]),
    values,
    values,
)


def assert_true(world, kb):
    model = {symbol: world.holds(symbol) for symbol in kb.symbols}
    assert [str(sentence) for sentence in kb if not sentence.formula.holds(model)] == []
    assert kb.conclusions().values.items() <= model.items()


@given(names, st.integers(0, 2))
@example("M528_12x12_NE_R_C1_t1_T.5", 0)  # a trap with two wrong ways
def test_it_finds_the_goal_and_believes_only_the_truth(name, practice):
    world = AMazeWorld(name, patience=1000, practice=practice)
    agent = make_agent(world)
    end = play(world, agent)
    assert (end.outcome, end.summary["collisions"]) == ("goal", 0)
    assert_true(world, agent.kb)


@given(names, st.integers(0, 99))
def test_after_a_persons_wandering_it_still_knows_the_way(name, seed):
    world, rng = AMazeWorld(name, patience=1000), random.Random(seed)
    agent = KnowledgeAgent(world.rules)
    for _ in range(60):
        if world.outcome is None:
            agent.perceive(world.percept())
            assert agent.known.state.cell == world.at
            agent.known.action = rng.choice(SIDES)
            world.execute(agent.known.action)
    assert play(world, agent).outcome == "goal"
    assert_true(world, agent.kb)


@pytest.mark.parametrize("seed", range(20))
def test_it_follows_every_proved_clue_and_no_refuted_sign(seed):
    world = AMazeWorld("15x15_C1_C.9_l.3_L.25_t.5_T.5_T.6", seed, patience=1000)
    agent, tested = make_agent(world), 0
    while world.outcome is None:
        value, side = sign_in(world.percept())
        action = agent.act(world.percept())
        if agent.known.arrived and not agent.known.has(f"sign {value}", "perhaps a clue") and value:
            assert (action == SIDES[side]) == agent.known.has(f"sign {value}", "clue")
            tested += 1
        world.execute(action)
    assert tested


def test_practice_teaches_the_signs_and_saves_the_detour():
    unpractised, practised = AMazeWorld(size=6, seed=7), AMazeWorld(size=6, seed=7, practice=5)
    agent = make_agent(practised)
    assert agent.kb.entails("Clue[1.0] & Lure[0.25] & Trap[0.5]")
    assert play(practised, agent).steps == len(practised.maze.route)
    assert play(unpractised, make_agent(unpractised)).steps > len(practised.maze.route)


def test_the_rules_do_not_tell_which_sign_is_which():
    assert AMazeWorld("M1_C1_t.5_T.5").rules == AMazeWorld("M2_20x9_C.5_t.5_T1").rules


@pytest.mark.parametrize("mode", ["discrete", "hybrid", "continuous"])
def test_a_trace_in_each_mode(cli, mode):
    options = "--map", "M7_6x6_C1_l0.25_L.25_t0.5_T.5", "--mode", mode
    text = cli("run", "amaze", *options).stdout
    assert "sign 0.25 (not a clue)" in text
    assert "sign 0.5 (trap)" in text
    assert max(map(len, text.splitlines())) <= 80
    end = json.loads(cli("run", "amaze", *options, "--format", "jsonl").stdout.splitlines()[-1])
    assert (end["outcome"], end["steps"]) == ("goal", 32)


@pytest.mark.parametrize("mode", ["discrete", "continuous"])
def test_walking_into_a_wall_until_the_deadline(mode):
    world = AMazeWorld("M0_2x2", mode=mode)
    assert world.execute("W") == "a collision"
    while world.outcome is None:
        world.execute("W")
    assert (world.outcome, world.at) == ("timeout", (0, 0))


@pytest.mark.parametrize(
    "options",
    [{"size": 101}, {"map": "M1", "size": 5}, {"practice": -1}, {"patience": 0}, {"seed": -1}],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        AMazeWorld(**options)


def test_eval_gives_each_episode_its_own_practice(cli):
    options = "--size", 5, "--practice", 1, "--episodes", 60, "--seed", 0, "--jobs", 1
    result = json.loads(cli("eval", "amaze", *options, "--format", "json").stdout)
    worlds = [AMazeWorld(size=5, practice=1, seed=seed) for seed in range(60)]
    total = sum(play(world, make_agent(world)).score for world in worlds)
    assert result["mean_score"] == pytest.approx(total / 60)
