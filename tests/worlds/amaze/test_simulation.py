import random

import numpy as np
import pytest

from logicagent.errors import InputError
from logicagent.worlds.amaze.generation import generate
from logicagent.worlds.amaze.images import mask
from logicagent.worlds.amaze.maze import OPEN_SIDES, side_towards
from logicagent.worlds.amaze.names import SHAPES
from logicagent.worlds.amaze.simulation import simulate

TINY = "M0_2x2"  # north, then east


def test_rewards():
    episode = simulate(generate(TINY))
    rewards = [episode.step(action) for action in ("W", (0, 1), 3, "N", "E")]
    assert rewards == pytest.approx([-1.2, -1, -1.1, -1.1, 4])
    assert episode.total_reward == pytest.approx(sum(rewards))
    assert episode.success
    with pytest.raises(ValueError, match="over"):
        episode.step("W")


@pytest.mark.parametrize(("mode", "action", "steps"), [("D", "W", 12), ("C", (0, 0), 120)])
def test_the_deadline(mode, action, steps):
    episode = simulate(generate(TINY), mode)
    while not episode.done:
        episode.step(action)
    assert (episode.steps, episode.success) == (steps, False)


@pytest.mark.parametrize(
    ("mode", "action"),
    [("D", (1, 1)), ("D", (0, 0)), ("H", 4), ("D", None), ("C", "N"), ("C", (float("nan"), 0))],
)
def test_bad_actions(mode, action):
    with pytest.raises(ValueError, match="is no"):
        simulate(generate(TINY), mode).step(action)


@pytest.mark.parametrize("mode", ["DC", "H4", "H3", "C99999", "fast", ""])
def test_bad_modes(mode):
    with pytest.raises(InputError):
        simulate(generate(TINY), mode)


def test_inputs_are_the_callers_to_change():
    maze = generate(TINY)
    for mode in "DHC":
        episode = simulate(maze, mode)
        episode.observe()[:] = 7
        assert episode.observe().max() == 1


def test_a_picture():
    episode = simulate(generate(TINY), "H5")
    episode.step("N")
    rows = ["".join(str(int(pixel)) for pixel in row) for row in episode.observe()]
    assert rows == ["11111", "10000", "10000", "10000", "10100"]


def test_the_arrow_is_its_formula():
    for side in range(3, 50, 2):
        centres = (np.arange(side) + 0.5) / side
        a, b = centres[None, :], abs(centres[:, None] - 0.5)
        assert (mask("arrow", side) == (b <= np.where(a < 0.6, 0.075, 0.75 * (1 - a)))).all()


@pytest.mark.parametrize("side", [9, 13])
def test_every_shape_and_direction_can_be_told_apart(side):
    masks = {np.rot90(mask(shape, side), turns).tobytes() for shape in SHAPES for turns in range(4)}
    assert len(masks) == 4 * len(SHAPES)


@pytest.mark.parametrize("seed", range(12))
def test_no_thrust_passes_through_a_wall(seed):
    rng, maze = random.Random(seed), generate("6x6", seed)
    episode = simulate(maze, "C", patience=20)
    while not episode.done:
        if episode.steps % 150 == 0:
            thrust = rng.choice([-50, 0, 1]), rng.choice([-1, 0, 50])
        before = episode.cell
        episode.step(thrust)
        assert tuple(map(int, episode.position)) == episode.cell
        if episode.cell != before:
            assert side_towards(before, episode.cell) in OPEN_SIDES[maze.walls[before]]


@pytest.mark.parametrize("seed", range(12))
def test_the_controller_touches_no_wall_on_any_route(seed):
    rng, maze = random.Random(seed), generate("6x6", seed)
    episode = simulate(maze, "C")
    episode.follow(maze.route)
    assert (episode.success, episode.collisions) == (True, 0)
    episode.reset()
    while not episode.done:
        episode.follow([rng.choice(OPEN_SIDES[maze.walls[episode.cell]])])
    assert episode.collisions == 0
