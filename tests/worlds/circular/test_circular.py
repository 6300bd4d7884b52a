import numpy as np
import pytest
from scipy.stats import vonmises

from logicagent.episode import trace
from logicagent.errors import InputError
from logicagent.evaluate import evaluate
from logicagent.planning.alpha import qmdp
from logicagent.strategies import make_agent
from logicagent.worlds.circular import CircularWorld, Maze
from logicagent.worlds.circular.maze import noise

SMALL = {"length": 5, "goals": "2,4"}


@pytest.mark.parametrize("kappa", [0.01, 1, 32, 900])
@pytest.mark.parametrize("length", [1, 2, 7, 100])
def test_the_noise_is_the_integral_of_the_density(length, kappa):
    edges = (np.arange(length + 1) - 0.5) * 2 * np.pi / length
    assert noise(length, kappa) == pytest.approx(np.diff(vonmises.cdf(edges, kappa)), abs=1e-6)


def test_the_model():
    model = Maze(5, (2, 4), step_penalty=0.25, goal_reward=3).pomdp
    m0, m1, m2 = 0.403231, 0.222561, 0.075824
    left, right, sense, declare = (matrix.toarray() for matrix in model.transition)
    assert left[5] == pytest.approx([0] * 5 + [m1, m2, m2, m1, m0, 0], abs=1e-6)
    assert right[0, :5] == pytest.approx([m1, m0, m1, m2, m2], abs=1e-6)
    assert (sense == np.eye(11)).all() and (declare[:, 10] == 1).all()
    assert model.sensor[0].toarray()[6] == pytest.approx([m1, m0, m1, m2, m2, 0, 0, 0], abs=1e-6)
    assert model.sensor[2].toarray().argmax(axis=1).tolist() == [5] * 5 + [6] * 5 + [7]
    assert 2 * model.start == pytest.approx([m2, m1, m0, m1, m2] * 2 + [0], abs=1e-6)
    assert model.reward[3].tolist() == [3 if s in (1, 8) else -0.25 for s in range(10)] + [0]
    assert model.terminal.tolist() == [False] * 10 + [True]


@pytest.mark.parametrize(
    ("maze", "at_once", "estimate"),
    [
        (Maze(10, (3, 8)), 0.08026, 0.93068),
        (Maze(25, (4, 10, 16, 22)), 0.04110, 0.82348),
        (Maze(25, (4, 10, 16, 22), 32), 0.00012, 0.92558),
    ],
)
def test_known_values(maze, at_once, estimate):
    model = maze.pomdp
    assert model.reward[3] @ model.start == pytest.approx(at_once, abs=6e-6)
    assert qmdp(model).choose(model.start)[1] == pytest.approx(estimate, abs=6e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_belief_is_sure_of_a_sensed_corridor_with_no_knowledge_base(seed):
    world = CircularWorld(seed, **SMALL)
    agent, sensed = make_agent(world), False
    while not world.outcome:
        action, corridor = agent.act(world.percept()), world.at[1]
        chance = agent.known.state[5 * corridor - 5 : 5 * corridor].sum()
        assert chance == pytest.approx(1 if sensed else 0.5) and not agent.kb.sentences
        sensed |= action == "Sense"
        world.execute(action)
    assert (world.outcome == "goal") == (world.at in [(2, 1), (4, 2)]) == (world.score > 0)


def test_the_agent_earns_the_bound():
    [agent] = evaluate("circular", episodes=1500, **SMALL).agents
    assert agent.score.mean == pytest.approx(0.44508, abs=3 * agent.score.stderr)


def test_the_trace_draws_the_belief():
    _, *steps, _ = trace(CircularWorld(1, length=10, kappa=8, goals=(3, 8)))
    assert [step.action for step in (steps[0], steps[-1])] == ["Sense", "Declare"]
    assert sum(steps[0].heat["belief"].values()) == pytest.approx(1, abs=1e-4)


def test_goals():
    assert CircularWorld(length=10).maze.goals == (3, 8)
    assert CircularWorld(length=10, goals="[1, 2; 10]").maze.corridors == 3
    drawn = [CircularWorld(seed, goals="random", length=20).maze.goals for seed in (1, 2, 1)]
    assert drawn[0] == drawn[2] != drawn[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"goals": "3,x"}, "'x' is not"),
        ({"goals": "0,3"}, "from 1 to 100, not 0"),
        ({"goals": ""}, "at least one corridor"),
        ({"goals": "3", "corridors": 2}, "one goal for each"),
        ({"length": 10**4}, "limit"),
        ({"corridors": 10**12}, "limit"),
        ({"kappa": float("nan")}, "kappa"),
        ({"gamma": 2}, "discount"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        CircularWorld(**options)
