from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from scipy.sparse import csr_array

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.alpha import qmdp, simulate
from logicagent.planning.point_based import solve_pomdp, steady_policy
from logicagent.planning.pomdp import POMDP, beliefs
from logicagent.worlds.circular import Maze
from logicagent.worlds.pomdp_reader import parse_pomdp

TIGER = parse_pomdp("""
discount: 0.95 values: reward states: 2 actions: listen left right observations: 2
T: * uniform  T: listen identity  O: * uniform  O: listen .85 .15 .15 .85
R: * : * : * : * 10  R: listen : * : * : * -1  R: left : 0 : * : * -100  R: right : 1 : * : * -100
""")


def solve(model, pauses, **options):
    """Stop after a number of pauses in the work, so that no test depends on a real clock."""
    return solve_pomdp(model, pauses / 1000, clock=count(0, 0.001).__next__, **options)


def random_model(seed, discount):
    random = np.random.default_rng(seed)

    def rows(*shape):
        weights = random.random(shape) ** 3 * (random.random(shape) < 0.6)
        weights[..., 0] += weights.sum(axis=-1) == 0
        return weights / weights.sum(axis=-1, keepdims=True)

    transition, sensor = (tuple(map(csr_array, rows(2, 4, width))) for width in (4, 2))
    names = tuple("abcd"), ("go", "stay"), ("x", "y")
    return POMDP(*names, transition, sensor, random.normal(size=(2, 4)), rows(4), discount)


def expectimax(model, weights, depth):
    """The exact value of so many steps, for each row of unscaled beliefs."""
    if depth == 0:
        return np.zeros(len(weights))
    dynamics = zip(model.transition, model.sensor)
    after = [(weights @ t.toarray()) * seen for t, z in dynamics for seen in z.toarray().T]
    future = expectimax(model, np.vstack(after), depth - 1).reshape(2, 2, -1).sum(axis=1)
    return (model.reward @ weights.T + model.discount * future).max(axis=0)


def test_the_bounds_meet_at_the_tigers_known_value():
    found = solve(TIGER, 10**5)
    assert found.converged
    assert (found.lower_bound, found.upper_bound) == pytest.approx([19.3714] * 2, abs=5e-5)
    assert found.policy.choose(TIGER.start) == (0, pytest.approx(found.lower_bound))
    assert found.policy.choose(np.array([0.97, 0.03]))[0] == 2


@pytest.mark.parametrize("seed", range(12))
def test_the_bounds_enclose_the_exact_value_whenever_they_are_stopped(seed):
    model = random_model(seed, 0.3)
    exact = expectimax(model, model.start[None], 9)[0]
    tail = 0.3**9 / 0.7 * abs(model.reward).max()
    for pauses in 0, 30, 300:
        found = solve(model, pauses)
        assert found.lower_bound - tail <= exact <= found.upper_bound + tail
    assert found.upper_bound - found.lower_bound < 5e-3


@pytest.mark.parametrize("seed", range(4))
def test_no_vector_promises_more_than_its_action_and_the_other_vectors_give(seed):
    """This is why acting on the best vector earns the bound."""
    model = random_model(seed, 0.9)
    policy = steady_policy(model, rounds=6)
    for belief in np.random.default_rng(0).dirichlet([0.5] * 4, 30):
        action, promised = policy.choose(belief)
        chances = model.observation_chances(belief, action)
        after = {o: model.update(belief, action, o) for o in np.flatnonzero(chances)}
        then = [chances[o] * policy.choose(after[o])[1] for o in after]
        assert promised <= model.reward[action] @ belief + 0.9 * sum(then) + 1e-9


def test_simulation_confirms_the_bound_where_qmdp_never_declares():
    model = Maze(10, (3, 8), kappa=8).pomdp
    policy = steady_policy(model, rounds=30)
    bound, run = policy.choose(model.start)[1], simulate(model, policy, 4000)
    assert 0.7235 < bound < 0.7239
    assert abs(run.mean - bound) < 3 * run.stderr and run.ended == 4000
    assert qmdp(model).choose(model.start)[1] == pytest.approx(0.96061, abs=1e-5)
    lazy = simulate(model, qmdp(model), 20)
    assert (lazy.mean, lazy.ended) == (0, 0)


@pytest.mark.parametrize(
    ("maze", "rounds", "sarsop"),
    [
        (Maze(5, (2, 4)), 60, 0.44507),
        (Maze(10, (3, 8)), 40, 0.21917),
        (Maze(10, (3, 8), 8), 60, 0.72376),
        (Maze(25, (4, 10, 16, 22)), 15, 0.08375),
        (Maze(25, (4, 10, 16, 22), 32), 55, 0.58936),
    ],
)
def test_the_lower_bound_passes_sarsops(maze, rounds, sarsop):
    policy = steady_policy(maze.pomdp, rounds, work=float("inf"))
    assert sarsop <= policy.choose(maze.pomdp.start)[1] < sarsop + 0.002


def test_small_batches_and_sparse_matrices_give_the_same_bounds(monkeypatch):
    monkeypatch.setattr(beliefs, "BATCH", 5)
    monkeypatch.setattr(beliefs, "compact", csr_array)
    found = solve(replace(TIGER, discount=0.5), 10**4)
    monkeypatch.undo()
    assert found.converged
    usual = solve(replace(TIGER, discount=0.5), 10**4)
    assert found.lower_bound == pytest.approx(usual.lower_bound, abs=2e-6)


def test_a_far_reward_is_found():
    steps = "".join(
        f"T: {s % 2} : {s} : {s + 1} 1\nT: {1 - s % 2} : {s} : {s} 1\n" for s in range(90)
    )
    model = parse_pomdp(
        "discount: 0.99 values: reward states: 91 actions: 2 observations: 1 start: 0\n"
        f"{steps} T: * : 90 : 90 1  O: * uniform  R: 1 : 89 : * : * 1"
    )
    assert solve(model, 10**4).lower_bound == pytest.approx(0.99**89, rel=1e-5)


def test_it_stops_when_memory_is_used_up(monkeypatch):
    model = Maze(10, (3, 8)).pomdp
    monkeypatch.setattr(limits, "POMDP_ENTRIES", 10_000)
    found = solve_pomdp(model, float("inf"))
    assert not found.converged and 0.08 < found.lower_bound < 0.22 < found.upper_bound


def test_the_ends_of_the_discount():
    assert solve(replace(TIGER, discount=0), 100).upper_bound == pytest.approx(-1)
    with pytest.raises(InputError, match="discount below 1"):
        solve_pomdp(replace(TIGER, discount=1))
    with pytest.raises(InputError, match="time limit"):
        solve_pomdp(TIGER, float("nan"))
