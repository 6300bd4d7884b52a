from itertools import product

import numpy as np
import pytest
from scipy.sparse import coo_array

from logicagent.errors import InputError
from logicagent.planning.tabular import (
    METHODS,
    policy_evaluation,
    policy_improvement,
    policy_iteration,
    solve,
    value_iteration,
)
from logicagent.planning.tabular.model import MDP
from logicagent.worlds.lake import Lake


def random_model(seed, rewards):
    """Five states with one to three actions each, and an absorbing sixth."""
    rng = np.random.default_rng(seed)
    rows = []
    for state in range(5):
        for action in range(rng.integers(1, 4)):
            targets = rng.choice(6, rng.integers(1, 3), replace=False)
            reward = rng.choice(rewards)
            rows += [(state, action, int(to), 1 / len(targets), reward) for to in targets]
    return MDP.from_transitions(rows, range(6), range(3))


def brute_force(mdp, gamma):
    """The best value of each state over all policies, by dense linear algebra."""
    table = mdp.transition.toarray()
    policies = np.array(list(product(*map(range, mdp.first[:-1], mdp.first[1:]))))
    systems = np.eye(mdp.n_states) - gamma * table[policies]
    return np.linalg.solve(systems, mdp.reward[policies][..., None])[..., 0].max(axis=0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("gamma", [0, 0.5, 0.95])
@pytest.mark.parametrize("rewards", [[0, 0, 1], [-1, 0], [-2, 0, 0, 1]])
def test_values_and_policy_are_optimal_within_the_bound(method, gamma, rewards):
    for seed in range(12):
        mdp = random_model(seed, rewards)
        found, truth = solve(mdp, gamma, method), brute_force(mdp, gamma)
        assert found.converged
        assert np.abs(found.value - truth).max() <= found.error_bound + 1e-14 <= 1.01e-7
        assert policy_evaluation(mdp, found.policy, gamma) == pytest.approx(truth, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rewards", [[0, 0, 0, 0, 1], [-1, 0], [-1], [-3.1, 0, 0, 1]])
def test_no_discount_is_the_limit_of_discounts_or_an_error(method, rewards):
    for seed in range(40):
        mdp = random_model(seed, rewards)
        truth = brute_force(mdp, 1 - 1e-8)
        if np.abs(truth).max() > 1e4:
            with pytest.raises(InputError, match=r"value of state \d is not finite"):
                solve(mdp, 1, method)
            continue
        found = solve(mdp, 1, method)
        assert found.converged and found.error_bound < 1e-9
        assert found.value == pytest.approx(truth, abs=1e-4)
        assert policy_evaluation(mdp, found.policy, 1) == pytest.approx(found.value, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_dead_ends_are_worth_minus_infinity_on_request(method):
    for seed in range(40):
        mdp = random_model(seed, [-1, -2])
        truth = brute_force(mdp, 1 - 1e-8)
        truth[truth < -1e4] = -np.inf
        assert solve(mdp, 1, method, dead_ends=True).value == pytest.approx(truth, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_tiny_values_still_give_the_shortest_way(method):
    lake = Lake(["&" + "." * 399, "." * 399 + "$"], slip=0)
    found = solve(lake, 0.5, method)
    assert found.converged
    assert policy_evaluation(lake, found.policy, 0.5)[0] == pytest.approx(0.5**400, rel=1e-9, abs=0)


def test_the_default_policy_is_optimal_across_a_300_by_300_lake():
    lake = Lake.generate(300, seed=5)
    found = solve(lake, 0.9)
    earned = policy_evaluation(lake, found.policy, 0.9)
    assert found.converged and 0 < earned[0] < 1e-25
    assert earned == pytest.approx(found.value, rel=1e-5, abs=0)
    # No single action does better than the policy, which is what makes a policy optimal.
    q = (lake.mdp.reward + 0.9 * (lake.mdp.transition @ earned)).reshape(-1, 4)
    assert (q.max(axis=1) <= earned * (1 + 1e-6)).all()


@pytest.mark.parametrize("method", METHODS)
def test_underflow_is_not_called_converged(method):
    found = solve(Lake("&" + "." * 400 + "$"), 0.1, method)
    assert not found.converged and "too small for floating point" in found.warning


def test_a_true_zero_approached_from_below_is_no_underflow():
    mdp = MDP.from_transitions([(0, "wait", 0, 1, 0), (0, "pay", 1, 1, -1)])
    found = value_iteration(mdp, 0.9, value=[-1e-306, 0])
    assert -1e-305 < found.value[0] < 0 and found.converged
    assert all(solve(random_model(seed, [-1, 0, 0]), 0.9, "fast").converged for seed in range(400))


def test_a_discount_within_rounding_of_1_is_not_called_converged():
    found = solve(Lake("SFG", slip=0), 1 - 1e-14)
    assert not found.converged and "rounding" in found.warning


@pytest.mark.parametrize("method", METHODS)
def test_a_solver_that_is_cut_short_says_so_and_its_bound_holds(method):
    lake = Lake.load("8x8")
    found, truth = solve(lake, 0.99, method, max_iterations=2), solve(lake, 0.99).value
    assert not found.converged and found.iterations == 2
    assert 0.01 < np.abs(found.value - truth).max() <= found.error_bound


@pytest.mark.parametrize("rules", ["qmul", "gymnasium"])
@pytest.mark.parametrize("gamma", [0.9, 0.999, 1])
def test_the_methods_agree_on_generated_lakes(rules, gamma):
    lake = Lake.generate(23, 17, holes=0.15, seed=2, rules=rules)
    exact, *others = (solve(lake, gamma, method) for method in ("pi", "vi", "fast"))
    for found in others:
        assert np.abs(found.value - exact.value).max() <= found.error_bound + 1e-9 < 2e-7


@pytest.mark.parametrize("actions, successors, paying", [(3, 4, 1), (2, 2, 0.01), (20, 9, 0.01)])
def test_the_methods_agree_on_unstructured_models(actions, successors, paying):
    rng, n = np.random.default_rng(0), 800
    pairs = np.arange(n * actions)
    places = pairs.repeat(successors), rng.integers(n, size=len(pairs) * successors)
    table = coo_array((rng.dirichlet(np.ones(successors), len(pairs)).ravel(), places))
    reward = rng.random(len(pairs)) * (rng.random(len(pairs)) < paying) - 0.1
    mdp = MDP.from_pairs(*np.divmod(pairs, actions), table, reward)
    truth = solve(mdp, 0.95, "vi", theta=1e-11).value
    for method in "pi", "fast":
        found = solve(mdp, 0.95, method)
        assert np.abs(found.value - truth).max() <= found.error_bound + 1e-11 < 2e-7


def test_waiting_is_not_mistaken_for_a_reward_that_must_be_paid_back():
    rows = [(0, "wait", 0, 1, 0), (0, "borrow", 1, 1, 1), (1, "repay", 2, 1, -2)]
    assert value_iteration(MDP.from_transitions(rows), 1).value.tolist() == [0, -2, 0]


def test_the_four_functions_have_the_courses_signatures():
    lake = Lake.load("small")
    policy, value = policy_iteration(lake, 0.9, 0.001, 100, np.zeros(17, int))
    assert policy_improvement(lake, value, 0.9).tolist() == policy.tolist()
    assert policy_evaluation(lake, policy, 0.9, 1e-9, 1000) == pytest.approx(value, abs=1e-9)
    assert value_iteration(lake, 0.9, 0.001, 100, value).iterations == 1


def test_each_sweep_can_be_watched():
    lake, sweeps, passes = Lake("SFFG", slip=0), [], []
    found = value_iteration(lake, 0.5, on_sweep=sweeps.append)
    policy_evaluation(lake, found.policy, 0.5, on_sweep=passes.append)
    expected = [[0, 0, 1, 0], [0, 0.5, 1, 0], [0.25, 0.5, 1, 0], [0.25, 0.5, 1, 0]]
    assert [each.value.tolist() for each in sweeps] == expected
    assert [each.value.tolist() for each in passes] == expected


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda lake: solve(lake, 1.5), "gamma must be from 0 to 1, not 1.5"),
        (lambda lake: solve(lake, float("nan")), "gamma must be from 0 to 1, not nan"),
        (lambda lake: solve(lake, 0.9, "lp"), "no method 'lp'"),
        (lambda lake: solve(lake, 0.9, theta=-1), "theta"),
        (lambda lake: policy_evaluation(lake, [0, 7, 0], 0.9), "state 1 has no action 7"),
        (lambda lake: policy_evaluation(lake, [0], 0.9), "each of the 3 states"),
        (lambda lake: policy_improvement(lake, [0, 1], 0.9), "3 finite numbers"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call(Lake("SFG"))


def test_a_large_model_with_cycles_and_no_discount():
    lake = Lake.generate(60, seed=1)
    found = solve(lake, 1)
    assert found.converged and found.error_bound < 1e-9
    assert found.value == pytest.approx(solve(lake, 1, "pi").value, abs=1e-9)


@pytest.mark.parametrize("guess", [None, [9, 9, 9]])
def test_a_finite_horizon_is_solved_exactly_from_any_guess(guess):
    rows = [(0, "stop", 2, 1, 1), (0, "on", 1, 0.5, 0), (0, "on", 2, 0.5, 0), (1, "on", 2, 1, 3)]
    policy, value = value_iteration(MDP.from_transitions(rows, range(3)), 1, value=guess)
    assert (policy[0], value.tolist()) == (1, [1.5, 3, 0])


def plain_policy_iteration(mdp, gamma):
    """The values of each round, from the first actions, by dense linear algebra."""
    n, states = mdp.n_states, np.arange(mdp.n_states)
    p, r = mdp.transition.toarray().reshape(n, -1, n), mdp.reward.reshape(n, -1)
    policy = np.zeros(n, int)
    while True:
        value = np.linalg.solve(np.eye(n) - gamma * p[states, policy], r[states, policy])
        yield value
        q = r + gamma * p @ value
        better = q.max(axis=1) > q[states, policy] + 1e-12
        if not better.any():
            return
        policy = np.where(better, q.argmax(axis=1), policy)


def test_policy_iteration_takes_the_textbooks_rounds_and_only_the_default_a_head_start():
    lake, rounds = Lake(["S" + "F" * 118 + "G"], slip=0), []
    found = policy_iteration(lake, 0.99, on_sweep=rounds.append)
    expected = np.array(list(plain_policy_iteration(lake.mdp, 0.99)))
    assert np.array([each.value for each in rounds]) == pytest.approx(expected)
    assert found.iterations == len(expected) == 120
    assert solve(lake, 0.99).iterations < 5


def test_with_no_discount_policy_iteration_starts_where_it_is_told_or_says_why_not():
    rows = [(0, "pace", 0, 1, -1), (0, "pay", 1, 1, -3), (0, "wait", 0, 1, 0)]
    mdp, rounds = MDP.from_transitions(rows), []
    policy_iteration(mdp, 1, policy=[1, 0], on_sweep=rounds.append)
    assert [(each.policy[0], each.value[0]) for each in rounds] == [(1, -3), (2, 0)]
    with pytest.raises(InputError, match="never ends the episode from state 0"):
        policy_iteration(mdp, 1, policy=[0, 0])
