"""Generation with metrics, and stepping, beside the original AMaze (PyPI: amaze-benchmarker).

The original needs Qt, so it may live elsewhere: set AMAZE_PYTHON to an interpreter that has it.
"""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from math import isclose
from tempfile import TemporaryDirectory

from harness import Row, timed, timed_cli

PYTHON = os.environ.get("AMAZE_PYTHON", sys.executable)
PEER = "amaze-benchmarker"
SIGNS = "C1_l0.25_L.25_t0.5_T.5"


class Ours:
    def __init__(self):
        from logicagent.worlds.amaze import generate, measure, simulate

        self.generate, self.measure, self.simulate = generate, measure, simulate

    def surprisingness(self, name):
        return self.measure(self.generate(name)).surprisingness

    def player(self, name, mode, actions):
        episode, actions = self.simulate(self.generate(name), mode), list(map(tuple, actions))

        def play():
            episode.reset()
            total = 0
            for action in actions:
                total += episode.step(action)
                episode.observe()
            return total

        return play


class Original:
    def __init__(self):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        import amaze

        self.amaze, self.application = amaze, amaze.qt_application()

    def surprisingness(self, name):
        maze, inputs = self.amaze.Maze.from_string(name), self.amaze.InputType.DISCRETE
        metrics = self.amaze.Simulation.compute_metrics(maze, inputs, 15)
        return metrics[self.amaze.simu.types.MazeMetrics.SURPRISINGNESS]["all"]

    def player(self, name, mode, actions):
        robot = self.amaze.Robot.BuildData.from_string(mode)
        episode = self.amaze.Simulation(self.amaze.Maze.from_string(name), robot)
        actions = [self.amaze.simu.pos.Vec(*action) for action in actions]
        return lambda: sum(map(episode.step, actions))  # its step also makes the next input


def work(library, job):
    """The least time of three, and a number by which to compare the answers."""
    if "actions" in job:
        players = [library.player(**job) for _ in range(3)]
        return min(timed(play) for play in players)
    return timed(lambda: sum(map(library.surprisingness, job["names"])), repeat=3)


def recorded_actions(name, mode, rng):
    """Follow the solution, with a stray move now and then if the moves are discrete."""
    from logicagent.worlds.grid import STEPS

    ours = Ours()
    maze = ours.generate(name)
    episode, actions = ours.simulate(maze, mode), []
    for cell, side in zip(maze.solution, maze.route):
        if mode == "C":
            for thrust in episode.actions_towards(side):
                episode.step(thrust)
                actions.append(thrust)
            continue
        dx, dy = STEPS[stray := rng.randrange(4)]
        if stray != side:
            actions += [(dx, dy)] if maze.walls[cell] >> stray & 1 else [(dx, dy), (-dx, -dy)]
        actions.append(STEPS[side])
    return actions


def original(job):
    """Run this file in the original's interpreter."""
    with TemporaryDirectory() as folder:  # it leaves pictures of signs where it runs
        done = subprocess.check_output(
            [PYTHON, __file__], input=json.dumps(job), cwd=folder, text=True
        )
    return json.loads(done)


def rows(seed: int) -> Iterator[Row]:
    rng, jobs = random.Random(seed), {}
    for side, count in ((10, 100), (50, 10), (100, 4)):
        names = [
            f"M{rng.randrange(10**9)}_{side}x{side}_{rng.choice(['SW', 'SE', 'NE', 'NW'])}_{SIGNS}"
            for _ in range(count)
        ]
        jobs[f"generate and measure {count} mazes of {side}×{side}"] = {"names": names}
    for mode, word, side in (("D", "discrete", 100), ("H", "hybrid", 100), ("C", "continuous", 30)):
        name = f"M{rng.randrange(10**9)}_{side}x{side}_{SIGNS}"
        actions = recorded_actions(name, mode, rng)
        job = {"name": name, "mode": mode, "actions": actions}
        jobs[f"{len(actions):,} {word} steps, each with its input"] = job

    present = subprocess.run([PYTHON, "-c", "import amaze"], capture_output=True).returncode == 0
    note = "" if present else f"no peer: set AMAZE_PYTHON to an interpreter with {PEER}"
    for title, job in jobs.items():
        seconds, answer = work(Ours(), job)
        if not present:
            yield Row(title, "API", seconds, note=note)
            continue
        peer_seconds, peer_answer = original(job)
        # Where a trap has two wrong ways, the original's pick varies, which moves the entropy.
        assert isclose(answer, peer_answer, rel_tol=2e-3 if "names" in job else 1e-9), title
        yield Row(title, "API", seconds, PEER, peer_seconds, target=2)

    name = f"M{rng.randrange(10**9)}_100x100_{SIGNS}"
    for command in ("show", "solve", "run"):
        seconds, _ = timed_cli(command, "amaze", "--map", name)
        yield Row(f"{command} a maze of 100×100", "CLI", seconds)
    seconds, _ = timed_cli("eval", "amaze", "--episodes", 1000, "--seed", seed, "--jobs", 1)
    yield Row("eval on 1,000 complex mazes of 10×10", "CLI", seconds)


if __name__ == "__main__":
    print(json.dumps(work(Original(), json.load(sys.stdin))))
