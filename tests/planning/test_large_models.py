"""The default method on seeded models of every shape, beside solvers that share no code with it."""

from dataclasses import replace
from time import perf_counter

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import spsolve

from logicagent.errors import InputError
from logicagent.planning.tabular import fast, solve
from logicagent.planning.tabular.model import MDP

REWARDS = {
    "costs": lambda rng, size: -rng.integers(1, 6, size),
    "few prizes": lambda rng, size: rng.random(size) < 0.005,
    "prizes and costs": lambda rng, size: np.where(rng.random(size) < 0.005, 30, -rng.random(size)),
    "all pay": lambda rng, size: rng.uniform(50, 100, size),
}


@pytest.fixture(params=["with numba", "without numba"])
def either_install(request, monkeypatch):
    if request.param == "with numba":
        pytest.importorskip("numba")
    else:
        monkeypatch.setattr(fast, "load_gauss_seidel", lambda: None)


def lattice(*sides):
    """Each state's neighbours on a line, a grid or a cube."""
    places = np.indices(sides).reshape(len(sides), -1, 1)
    steps = np.hstack([np.eye(len(sides), dtype=int), -np.eye(len(sides), dtype=int)])
    return np.ravel_multi_index(places + steps[:, None], sides, "clip")


def renumbered(rng, successors):
    number = rng.permutation(len(successors))
    return number[successors][np.argsort(number)]


SHAPES = {
    "line": lambda rng: lattice(700),
    "small grid": lambda rng: lattice(20, 20),
    "grid": lambda rng: lattice(60, 55),
    "shuffled grid": lambda rng: renumbered(rng, lattice(30, 30)),
    "cube": lambda rng: lattice(10, 10, 10),
    "wide band": lambda rng: (np.arange(700)[:, None] + np.arange(-10, 11)).clip(0, 699),
    "line with restarts": lambda rng: np.hstack([lattice(3500), np.tile([0, 9], (3500, 1))]),
    "random": lambda rng: rng.integers(800, size=(800, 3)),
    "small dense": lambda rng: np.tile(np.arange(40), (40, 1)),
    "dense": lambda rng: np.tile(np.arange(160), (160, 1)),
    "dense band": lambda rng: (np.arange(620)[:, None] + np.arange(-95, 96)).clip(0, 619),
    "half dense": lambda rng: rng.integers(160, size=(160, 90)),
}


def model(rng, successors, rewards, ends):
    """Each state has up to three actions, and the first `ends` states have none."""
    n, width = successors.shape
    offered = (rng.random((n, 3)) < [1, 0.9, 0.7]) & (np.arange(n) >= ends)[:, None]
    state, action = np.nonzero(offered)
    chances = rng.dirichlet(np.ones(width), len(state)).ravel()
    starts = np.arange(0, len(chances) + 1, width)
    table = csr_array((chances, successors[state].ravel(), starts), (len(state), n))
    return MDP.from_pairs(state, action, table, rewards(rng, len(state)))


def policy_values(mdp, pairs, gamma):
    """An absorbing state's row is cut, so that the equations have one solution for γ = 1 too."""
    chain = mdp.transition.scipy[pairs].multiply(~mdp.absorbing[:, None])
    return spsolve((eye_array(mdp.n_states) - gamma * chain).tocsc(), mdp.reward[pairs])


def optimum(mdp, gamma, actions):
    """Exact policy iteration, from these actions."""
    pairs = np.flatnonzero(mdp.action == actions[mdp.state])
    while True:
        value = policy_values(mdp, pairs, gamma)
        q = mdp.reward + gamma * (mdp.transition.scipy @ value)
        best = np.lexsort((-q, mdp.state))[mdp.first[:-1]]
        better = q[best] > q[pairs] + 1e-13 * np.abs(value).max()
        if not better.any():
            return value
        pairs = np.where(better, best, pairs)


def assert_optimal(found):
    truth = optimum(found.mdp, found.gamma, found.policy)
    rounding = 1e-10 * np.abs(truth).max()
    assert found.converged and found.error_bound <= 1.01e-7 + rounding
    assert np.abs(found.value - truth).max() <= found.error_bound + rounding / 100
    pairs = np.flatnonzero(found.mdp.action == found.policy[found.mdp.state])
    assert policy_values(found.mdp, pairs, found.gamma) == pytest.approx(truth, 1e-9, 1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_values_and_policy_are_those_of_exact_policy_iteration(shape, either_install):
    rng = np.random.default_rng(list(SHAPES).index(shape))
    for rewards in REWARDS.values():
        for gamma in 0.9, 0.9999:
            mdp = model(rng, SHAPES[shape](rng), rewards, ends=rng.integers(2))
            assert_optimal(solve(mdp, gamma, "fast"))
        assert_optimal(solve(mdp, 0.99))


@pytest.mark.parametrize("shape", ["grid", "cube", "dense"])
def test_so_are_the_least_costs_to_an_end_with_no_discount(shape, either_install):
    rng = np.random.default_rng(1)
    assert_optimal(solve(model(rng, SHAPES[shape](rng), REWARDS["costs"], ends=3), 1))


@pytest.mark.parametrize("shape", ["line", "shuffled grid", "small dense"])
def test_values_are_those_of_the_linear_program(shape, either_install):
    rng = np.random.default_rng(2)
    mdp = model(rng, SHAPES[shape](rng), REWARDS["prizes and costs"], ends=1)
    rows = 0.99 * mdp.transition.scipy - eye_array(mdp.n_states, format="csr")[mdp.state]
    least = linprog(np.ones(mdp.n_states), rows, -mdp.reward, bounds=(None, None)).x
    assert solve(mdp, 0.99, "fast").value == pytest.approx(least, abs=1e-5)


@pytest.mark.parametrize("limit", [1, 2, 3, 20])
def test_the_bound_holds_wherever_the_work_is_cut_short(limit, either_install):
    rng = np.random.default_rng(3)
    for rewards in REWARDS.values():
        mdp = model(rng, lattice(30, 30), rewards, ends=1)
        found = solve(mdp, 0.999, "fast", max_iterations=limit)
        error = np.abs(found.value - optimum(mdp, 0.999, found.policy)).max()
        assert found.iterations <= limit and error <= found.error_bound + 1e-8


@pytest.mark.parametrize("sides", [(400, 3), (150, 6, 6), (14, 14, 14)])
@pytest.mark.parametrize("gamma", [0.8, 0.995])
def test_tiny_values_keep_their_digits(sides, gamma, either_install):
    rng = np.random.default_rng(4)
    mdp = model(rng, lattice(*sides), lambda rng, size: np.arange(size) == 0, ends=0)
    exact = solve(mdp, gamma, "pi").value
    assert solve(mdp, gamma, "fast").value == pytest.approx(exact, rel=1e-4, abs=0)


def test_rounding_errors_that_circle_do_not_keep_it_going():
    """On a line the chain has period 2, so sweeps hardly damp an error that alternates."""
    for seed in range(40):
        mdp = model(np.random.default_rng(seed), lattice(115), REWARDS["prizes and costs"], ends=0)
        assert solve(mdp, 0.99999, "fast", max_iterations=300).converged


def test_a_state_to_which_all_others_lead_does_not_fill_the_factors(either_install):
    """A forest that burns down one year in ten. Filled factors would take 20 GB."""
    n, pairs = 50_000, np.arange(50_000)
    targets = np.append(np.minimum(pairs + 1, n - 1), 0 * pairs)
    table = csr_array((np.repeat([0.9, 0.1], n), (np.tile(pairs, 2), targets)))
    mdp = MDP.from_pairs(pairs, 0 * pairs, table, pairs > 0)
    young = 0.9 * 0.99 / (1 - 0.99)  # each later year pays, unless the one before it burned
    for method in "pi", "fast":
        assert solve(mdp, 0.99, method).value[0] == pytest.approx(young, abs=1e-7)


def test_episodes_too_long_for_floating_point_are_soon_given_up():
    """The best policy stays near a prize for very many steps before it strays to the end."""
    mdp = model(np.random.default_rng(5), lattice(60, 60), REWARDS["few prizes"], ends=1)
    found = solve(mdp, 1, max_iterations=2000)
    assert not found.converged and "rounding errors" in found.warning


@pytest.mark.parametrize("scale", [1e-9, 1e-15])
def test_tiny_costs_give_the_same_policy(scale):
    rng = np.random.default_rng(0)
    chances = rng.dirichlet(np.full(120, 0.02), (120, 4))
    costs = rng.random((120, 4))
    exact = solve(MDP.from_arrays(chances, -costs), 0.99, "pi")
    found = solve(MDP.from_arrays(chances, -scale * costs), 0.99, "fast")
    assert np.allclose(found.value / scale, exact.value, rtol=1e-5)
    assert (found.policy == exact.policy).all()


@pytest.mark.parametrize("scale", [1e-250, 1e-30, 1e200])
@pytest.mark.parametrize("successors", [1, 2])
def test_the_unit_of_reward_changes_neither_the_policy_nor_the_work(scale, successors):
    rng = np.random.default_rng(6)
    targets = rng.integers(3100, size=(3100, 1)) if successors == 1 else lattice(3100)
    mdp = model(rng, targets, lambda rng, size: rng.normal(size=size), ends=0)
    plain = solve(mdp, 0.99999)
    found = solve(replace(mdp, reward=mdp.reward * scale), 0.99999, max_iterations=200)
    assert found.converged and found.value / scale == pytest.approx(plain.value, abs=1e-3)


def test_rewards_whose_sums_could_overflow_are_refused():
    with pytest.raises(InputError, match="the reward is 1e"):
        MDP.from_transitions([(0, 0, 0, 1, 1e307)])


def test_the_time_for_solving_leaves_out_compiling(monkeypatch):
    numba, compiled = pytest.importorskip("numba"), fast.load_gauss_seidel()
    mdp = model(np.random.default_rng(7), lattice(30, 30), REWARDS["costs"], ends=1)
    monkeypatch.setattr(compiled, "_pack", numba.njit(compiled._pack.py_func))  # with no cache
    start = perf_counter()
    assert solve(mdp, 0.9, "fast").seconds < (perf_counter() - start) / 2
