"""Point-based planning against SARSOP's recorded bounds, and the two mazes' agents.

SARSOP is not run here. Its figures are the lower bounds that it reached in 10 CPU seconds
(AdaCompNUS/sarsop, commit d914110). To include its example files, name their folder in
POMDP_EXAMPLES.
"""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, timed, timed_cli

from logicagent.episode import play
from logicagent.evaluate import evaluate
from logicagent.planning.alpha import simulate
from logicagent.planning.point_based import solve_pomdp
from logicagent.planning.pomdp import POMDP
from logicagent.strategies import make_agent
from logicagent.worlds.circular import Maze
from logicagent.worlds.pomdp_reader import read_pomdp
from logicagent.worlds.pomdp_writer import pomdp_lines
from logicagent.worlds.sutton import SuttonWorld

# Tiger's 19.3714 is rounded up from its optimum, so the figure here is the least that rounds so.
FILES = {"Tiger": 19.37135, "Hallway": 0.98337, "Hallway2": 0.312628, "TagAvoid": -6.257}
MAZES = {
    Maze(5, (2, 4)): 0.44507,
    Maze(10, (3, 8)): 0.21917,
    Maze(10, (3, 8), 8): 0.72376,
    Maze(25, (4, 10, 16, 22)): 0.08375,
    Maze(25, (4, 10, 16, 22), 32): 0.58936,
}
LIMITS = 0.125, 0.25, 0.5, 0.75, 1, 1.5, 2, 4, 10


def rows(seed: int) -> Iterator[Row]:
    if folder := os.environ.get("POMDP_EXAMPLES"):
        for name, bound in FILES.items():
            path = Path(folder, f"{name}.pomdp")
            yield from against_sarsop(name, read_pomdp(path), [path], bound, seed)
    for maze, bound in MAZES.items():
        options = ["--length", maze.length, "--kappa", maze.kappa, "--goals", maze.goals]
        name = f"circular {maze.corridors}×{maze.length}, kappa {maze.kappa:g}"
        yield from against_sarsop(name, maze.pomdp, ["circular", *options], bound, seed)
    yield from files()
    yield from agents(seed)


def against_sarsop(
    name: str, model: POMDP, arguments: list[object], bound: float, seed: int
) -> Iterator[Row]:
    for limit in LIMITS:
        found = solve_pomdp(model, limit, seed=seed, clock=time.process_time)
        if found.lower_bound >= bound:
            break
    assert found.lower_bound >= bound
    run = simulate(model, found.policy, 2000, seed)
    assert run.mean >= found.lower_bound - 4 * run.stderr
    note = f"{found.lower_bound:.6g}; simulated {run.mean:.4g} ± {run.stderr:.2g}"
    yield Row(f"{name}: pass SARSOP's {bound}", "API", found.seconds, target=2, note=note)
    seconds, printed = timed_cli("solve", *arguments, "--seed", seed, "--format", "json")
    note = "bounds {lower_bound:.6g} to {upper_bound:.6g}".format(**json.loads(printed))
    yield Row(f"{name}: `solve` for 2 s, with start-up", "CLI", seconds, note=note)


def files() -> Iterator[Row]:
    model = Maze(200, (50, 150)).pomdp
    with TemporaryDirectory() as folder:
        path = Path(folder, "maze.pomdp")
        seconds, size = timed(lambda: path.write_text("\n".join(pomdp_lines(model))))
        yield Row(f"write a .pomdp file of {size / 1e6:.0f} MB", "API", seconds)
        seconds, read = timed(lambda: read_pomdp(path))
    assert abs(read.transition[0] - model.transition[0]).max() < 1e-12
    yield Row("read it", "API", seconds)


def agents(seed: int) -> Iterator[Row]:
    for command in (
        "run sutton --map sutton",
        "run sutton --map sutton --agent localizer",
        "solve sutton",
        "run circular --length 100",
    ):
        yield Row(f"`{command}`", "CLI", timed_cli(*command.split(), repeat=2)[0])
    for agent, size in ("mapper", 32), ("mapper", 128), ("localizer", 20):
        world = SuttonWorld(seed=seed, size=size)
        seconds, end = timed(lambda w=world, a=agent: play(w, make_agent(w, a)))
        assert end.summary["last_trial"] == end.summary["shortest_path"]
        yield Row(f"{agent}, 10 trials in {size}×{size}", "API", seconds, note=f"{end.steps} steps")
    seconds, _ = timed(lambda: evaluate("circular", seed=seed, length=10, kappa=8))
    yield Row("solve and play 1,000 episodes of circular 2×10, kappa 8", "API", seconds)
