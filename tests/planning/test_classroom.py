"""What a course does with a model: sweeps, horizons, given policies and backups."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import linprog

from logicagent.errors import InputError
from logicagent.planning.goals import Goal
from logicagent.planning.planner import PLANNERS, plan
from logicagent.planning.tabular import (
    METHODS,
    backup,
    evaluate,
    policy_evaluation,
    policy_improvement,
    policy_iteration,
    solve,
    sparse,
    value_iteration,
)
from logicagent.worlds.lake import Lake
from logicagent.worlds.mdp import MDP


def generated(seed, n):
    """Dense arrays for three actions with three outcomes each. Any step may end the episode."""
    rng = np.random.default_rng(seed)
    p, r = np.zeros((n, 3, n)), rng.normal(size=(n, 3))
    for state, action in np.ndindex(n - 1, 3):
        p[state, action, [*rng.choice(n - 1, 2, replace=False), -1]] = rng.dirichlet([3, 3, 1])
    p[-1, :, -1], r[-1] = 1, 0
    return p, r


def corners():
    """Sutton and Barto's example 4.1."""
    moves = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    squares = list(np.ndindex(4, 4))
    rows = [
        ((y, x), name, to if (to := (y + dy, x + dx)) in squares else (y, x), 1, -1)
        for y, x in squares[1:-1]
        for name, (dy, dx) in moves.items()
    ]
    return MDP.from_transitions(rows, squares)


@pytest.mark.parametrize("n", [7, 130, 620])  # one size for each way to solve linear equations
@pytest.mark.parametrize("gamma", [0.9, 1])
def test_values_agree_with_a_linear_program(n, gamma):
    p, r = generated(n, n)
    constraints = (gamma * p - np.eye(n)[:, None])[:-1, :, :-1].reshape(-1, n - 1)
    truth = linprog(np.ones(n - 1), constraints, -r[:-1].ravel(), bounds=(None, None)).x
    for method in *METHODS, None:
        found = solve(MDP.from_arrays(p, r), gamma, method)
        assert found.converged and found.value == pytest.approx([*truth, 0], abs=1e-6)


@pytest.mark.parametrize("gamma", [0.8, 1])
@pytest.mark.parametrize("seed", range(4))
def test_sweep_k_is_k_plain_backups(seed, gamma):
    p, r = generated(seed, 9)
    mdp, chances = MDP.from_arrays(p, r), np.random.default_rng(seed).dirichlet([1, 1, 1], 9)
    best, followed, q, sweeps = np.zeros(9), np.zeros(9), r, []
    solve(mdp, gamma, "vi", on_sweep=sweeps.append)
    for k in range(6):
        found = solve(mdp, gamma, horizon=k)
        assert found.value == pytest.approx(best) and found.converged
        assert evaluate(mdp, chances, gamma, horizon=k).value == pytest.approx(followed)
        if k:
            assert found.policy.tolist() == q.argmax(axis=1).tolist()
            assert list(found.backup(2).q.values()) == pytest.approx(q[2])
        q = r + gamma * p @ best
        best, followed = q.max(axis=1), (chances * (r + gamma * p @ followed)).sum(axis=1)
        assert sweeps[k].value == pytest.approx(best)


@pytest.mark.parametrize("seed", range(10))
def test_the_fast_method_takes_the_best_action_wherever_it_stops(seed):
    rng = np.random.default_rng(seed)
    p, r = rng.dirichlet(np.ones(30) / 20, (30, 12)), rng.normal(size=(30, 12))
    for limit in 2, 4, 1000:
        found = solve(MDP.from_arrays(p, r), 0.95, "fast", max_iterations=limit)
        q = r + 0.95 * p @ found.lookahead
        assert found.policy.tolist() == q.argmax(axis=1).tolist()
        assert found.value == pytest.approx(q.max(axis=1))
        residual = np.abs((r + 0.95 * p @ found.value).max(axis=1) - found.value).max()
        assert found.error_bound == pytest.approx(residual / 0.05, abs=1e-10)


def test_the_small_table_walks_graphs_as_scipy_does(monkeypatch):
    rng = np.random.default_rng(0)
    graphs = [
        np.eye(12)[rng.integers(12, size=12)] + (rng.random((12, 12)) < 0.04) for _ in range(60)
    ]

    def results():
        tables = map(sparse.SparseMatrix.of, graphs)
        return [[*sparse.recurrent(t), *sparse.steps_to(t, np.arange(12) < 2)] for t in tables]

    small = results()
    monkeypatch.setattr(sparse, "LARGE_COLUMNS", 0)
    assert results() == small


def test_the_uniform_policy_has_the_books_values():
    expected = [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0]
    assert policy_evaluation(corners(), "uniform", 1) == pytest.approx(expected)
    swept = evaluate(corners(), np.full((16, 4), 0.25), 1, 1e-9)
    assert 0 < np.abs(swept.value - expected).max() <= swept.error_bound < 1e-6
    assert swept.policy_by_name[0, 1] == "left" and (0, 0) not in swept.policy_by_name


def test_a_policy_that_never_ends_has_values_for_a_few_sweeps_only():
    assert policy_evaluation(corners(), [0] * 16, 1, max_iterations=3)[[1, 4, 8]].tolist() == [
        -3,
        -1,
        -2,
    ]
    with pytest.raises(InputError, match=r"state \(0, 1\) is not finite"):
        policy_evaluation(corners(), [0] * 16, 1, 1e-6)


SHOP = MDP.from_transitions(
    [
        ("open", "sell", "open", 0.5, 4),
        ("open", "sell", "shut", 0.5, 0),
        ("open", "quit", "shut", 1, 4),
        ("open", "idle", "open", 1, -1),
    ]
)


def test_results_name_their_states_and_actions():
    found = solve(SHOP, 1)
    assert found.value_by_name == {"open": 4, "shut": 0}
    why = found.backup("open")
    assert (why.q, why.best) == ({"sell": 4, "quit": 4, "idle": 3}, ("sell", "quit"))
    outcomes = [tuple(vars(each).values()) for each in why.actions[0].outcomes]
    assert outcomes == [("open", 0.5, 4, 4), ("shut", 0.5, 0, 0)]
    mixed = evaluate(SHOP, {"open": {"quit": 0.5, "idle": 0.5}}, 1)
    assert mixed.value_by_name["open"] == pytest.approx(3)
    assert evaluate(SHOP, {"open": "idle"}, 0.5).value_by_name["open"] == pytest.approx(-2)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: backup(SHOP, [0, 0], 1, "ajar"), "no state 'ajar'; the states are 'open', 'shut'"),
        (lambda: evaluate(SHOP, {"open": "fly"}, 1), "state 'open' has no action 'fly'"),
        (lambda: evaluate(SHOP, {"open": {"sell": 0.4}}, 1), "no distribution in state 'open'"),
        (lambda: evaluate(SHOP, {}, 1), "no distribution in state 'open'"),
        (lambda: evaluate(SHOP, "random", 1), "'uniform'"),
        (lambda: policy_iteration(SHOP, 0.5, policy="uniform"), "not a stochastic one"),
        (lambda: solve(SHOP, 1, "pi", horizon=2), "its method is vi"),
        (lambda: solve(SHOP, 1, horizon=-1), "0 or more"),
        (lambda: MDP.from_arrays([[[1]]], [-np.inf]), "state 0 has no action"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_endless_gain_is_no_dead_end():
    rows = [("a", "on", "b", 1, 3), ("b", "back", "a", 1, -1)]
    with pytest.raises(InputError, match="rewards never stop"):
        solve(MDP.from_transitions(rows), 1, dead_ends=True)
    assert solve(MDP.from_transitions(rows), 1, horizon=3).value.tolist() == [5, 1]
    rows[1] = "b", "back", "a", 1, -4
    assert solve(MDP.from_transitions(rows), 1, dead_ends=True).value.tolist() == [-np.inf] * 2


def test_evaluation_does_not_stop_silently_at_a_limit_that_nobody_set(monkeypatch):
    monkeypatch.setattr("logicagent.planning.tabular.methods.MAX_ITERATIONS", 50)
    rent = MDP.from_transitions([("let", "wait", "let", 1, 2)])
    assert policy_evaluation(rent, [0], 0.999, 1e-7) == pytest.approx([2000])
    assert not evaluate(rent, [0], 0.999, 1e-7, 50).converged


@pytest.mark.parametrize("shape", [(2, 2), (2, 2, 1)])
def test_a_reward_of_minus_infinity_takes_the_action_away(shape):
    p, r = [[[0, 1], [0, 0]], [[0, 1], [1, 0]]], np.reshape([-3, -np.inf, 0, 1], shape)
    mdp = MDP.from_arrays(p, r if r.ndim == 2 else r.repeat(2, axis=2))
    assert solve(mdp, 0.5).backup(0).q == {0: -3}


def test_taxi_takes_a_policy_and_values_for_its_own_500_states():
    taxi = MDP.of(pytest.importorskip("gymnasium.envs.toy_text").TaxiEnv())
    policy, value = solve(taxi, 0.9)
    assert policy_evaluation(taxi, policy[:500], 0.9) == pytest.approx(value)
    greedy = policy_improvement(taxi, value[:500], 0.9)
    assert policy_evaluation(taxi, np.eye(6)[greedy[:500]], 0.9) == pytest.approx(value)
    assert policy_iteration(taxi, 0.9).iterations == 17


def test_our_own_gymnasium_lake_is_a_model():
    gymnasium = pytest.importorskip("gymnasium")
    found = solve(gymnasium.make("logicagent.gym:logicagent/Lake-v0", map="8x8"), 0.9)
    assert found.value == pytest.approx(solve(Lake.load("8x8"), 0.9).value)


@pytest.mark.parametrize("planner", PLANNERS)
def test_a_move_may_be_one_bare_action(planner):
    goal = Goal("on", (1, 1), lambda at: [("Right", (at[0] + 1, 1))], lambda at: at == (3, 1))
    goal.then = lambda at: "Dig"
    assert plan(goal, planner).actions == ["Right", "Right", "Dig"]


WITHOUT_SCIPY = """
import sys
sys.modules.update(scipy=None, numba=None)
from gymnasium.envs.toy_text import TaxiEnv
from click.testing import CliRunner
from logicagent.cli import cli
from logicagent.planning.tabular import *
from logicagent.worlds.lake import Lake
from logicagent.worlds.mdp import MDP, read_model
models = [Lake.load("8x8"), Lake.generate(16), MDP.of(TaxiEnv()), *map(read_model, sys.argv[1:])]
for model in models:
    for gamma in 0.9, 1:
        found = [solve(model, gamma, method) for method in (*METHODS, None)]
        found.append(evaluate(model, found[0].policy, gamma))
        assert all(s.converged and abs(s.value - found[0].value).max() < 1e-6 for s in found)
        assert evaluate(model, "uniform", gamma, horizon=3, on_sweep=lambda s: s.policy).converged
for command in "run lake --fog", "run wumpus --planner pi", "solve amaze", "solve sutton":
    assert CliRunner().invoke(cli, command).exit_code == 0, command
"""


def test_classroom_models_need_neither_scipy_nor_numba(tmp_path):
    pytest.importorskip("gymnasium")
    files = {
        tmp_path / "m.csv": "state,action,next_state,probability,reward\na,go,b,1,2",
        tmp_path / "m.mdp": "values: cost\nstates: 2\nactions: 1\nT: 0 : * : 1 1\nR: 0 : 0 : 1 2",
    }
    for path, text in files.items():
        path.write_text(text)
    done = subprocess.run([sys.executable, "-c", WITHOUT_SCIPY, *files], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def most_in(steps, p, r, gamma, state, first=None):
    """By trying every action at every step, or only `first` at the first."""
    if not steps:
        return 0
    return max(
        r[state, action]
        + gamma
        * sum(
            p[state, action, to] * most_in(steps - 1, p, r, gamma, to)
            for to in np.flatnonzero(p[state, action])
        )
        for action in (range(3) if first is None else [first])
    )


@pytest.mark.parametrize("gamma", [0.7, 1])
@pytest.mark.parametrize("seed", range(3))
def test_the_action_beside_a_value_earns_it_at_every_horizon_and_sweep(seed, gamma):
    p, r = generated(seed, 5)
    mdp, sweeps = MDP.from_arrays(p, r), []
    solve(mdp, gamma, on_sweep=sweeps.append)
    for steps in 1, 2, 3:
        cut_short = solve(mdp, gamma, "vi", max_iterations=steps)
        for found in sweeps[steps - 1], solve(mdp, gamma, horizon=steps), cut_short:
            for state, action in found.policy_by_name.items():
                value, why = found.value[state], found.backup(state)
                assert value == pytest.approx(most_in(steps, p, r, gamma, state))
                assert value == pytest.approx(most_in(steps, p, r, gamma, state, action))
                assert action in why.best and why.value == pytest.approx(value)


def test_policy_iteration_that_is_cut_short_gives_the_policy_that_has_its_values():
    lake = Lake.load("8x8")
    policy, value = policy_iteration(lake, 0.9, max_iterations=2)
    assert policy_evaluation(lake, policy, 0.9) == pytest.approx(value)


def test_actions_tie_until_a_sweep_can_tell_them_apart():
    sweeps = []
    solve(Lake("SFFG", slip=0), 0.5, horizon=2, on_sweep=sweeps.append)
    assert [sweep.indifferent[:3].tolist() for sweep in sweeps] == [[1, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize("gamma", [0.6, 1])
def test_what_a_result_gives_by_name_a_call_takes(gamma):
    mdp = corners()
    found = solve(mdp, gamma)
    value, policy = dict(reversed(found.value_by_name.items())), found.policy_by_name
    assert backup(mdp, value, gamma, (1, 2)) == found.backup((1, 2))
    assert policy_improvement(mdp, value, gamma).tolist() == found.policy.tolist()
    assert value_iteration(mdp, gamma, value=value).iterations == 1
    assert policy_iteration(mdp, gamma, policy=policy).iterations == 1
    assert evaluate(mdp, policy, gamma).value_by_name == pytest.approx(value)


def test_a_result_with_dead_ends_is_taken_too():
    rows = [
        ("top", "dive", "pit", 1, 9),
        ("top", "walk", "home", 1, 2),
        ("pit", "cry", "pit", 1, -1),
    ]
    mdp = MDP.from_transitions(rows)
    found = solve(mdp, 1, dead_ends=True)
    assert policy_improvement(mdp, found.value_by_name, 1).tolist() == found.policy.tolist()
    for method, start in ("vi", found.value_by_name), ("pi", found.policy_by_name):
        again = solve(mdp, 1, method, initial=start, dead_ends=True)
        assert again.value_by_name == {"top": 2, "pit": -np.inf, "home": 0}


@pytest.mark.parametrize(
    "given", [{0, 1}, "01", ["0", "1"], iter([0, 1]), {0: 0, 1: 0}.keys(), solve(SHOP, 1), [0, [1]]]
)
def test_what_is_merely_iterable_is_no_values_policy_or_model(given):
    for call in policy_improvement, evaluate:
        with pytest.raises(InputError):
            call(SHOP, given, 0.5)
    with pytest.raises(InputError, match="a transition is"):
        MDP.from_transitions([given])


def test_values_by_name_may_leave_out_only_the_ends():
    assert backup(SHOP, {"open": 2}, 1, "open").q["idle"] == 1
    with pytest.raises(InputError, match="none for state 'open'"):
        backup(SHOP, {"shut": 0}, 1, "open")


def test_a_policy_by_name_costs_no_table_of_all_states_and_actions():
    n = 30_000
    mdp = MDP.from_transitions((s, (way, s), s + 1, 1, way) for s in range(n) for way in (1, 2))
    assert evaluate(mdp, {s: (2, s) for s in range(n)}, 1).value[0] == 2 * n
