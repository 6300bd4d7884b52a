"""The cautious agent and the gambler beside the plain python-sat agent, and starting up."""

import json
import time
from collections.abc import Iterator
from itertools import count, islice

from harness import Row, timed, timed_cli
from plain_agent import explore

from logicagent.episode import trace
from logicagent.evaluate import design, evaluate
from logicagent.tracefile import to_lines
from logicagent.worlds.wumpus import WumpusWorld

PEER = "plain agent"
CHECKED = 200  # caves of each kind, on which both agents must visit the same squares


def rows(seed: int) -> Iterator[Row]:
    for command in "--help", "run wumpus":
        yield Row(f"`{command}`", "CLI", timed_cli(*command.split(), repeat=5)[0], target=0.25)
    yield from many_caves(seed, "cautious", 100_000, target=2, size=4)
    yield from many_caves(seed, "cautious", 500, target=2, size=8, pit_probability=0.05)
    yield from many_caves(seed, "gambler", 1000, target=1, size=16)
    yield from large_caves(seed)
    yield two_jobs(seed)


def flags(**options: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def safe_squares(world: WumpusWorld) -> set[tuple[int, int]]:
    return explore(world.cave.width, world.cave.pits, *world.cave.wumpuses)


def check_agreement(world: WumpusWorld, agent: str, safe: set[tuple[int, int]]) -> None:
    """With no gold to stop or tempt it, our agent visits the same squares before it shoots."""
    visited = set()
    for step in islice(trace(world, agent, why=False, inference="incremental"), 1, None):
        visited.add(tuple(step.at))
        if step.action in ("Shoot", "Climb"):
            break
    assert visited == safe


def many_caves(
    seed: int, agent: str, episodes: int, target: float, **options: float
) -> Iterator[Row]:
    experiment = design("wumpus", agent, episodes, seed, **options)
    seeds = [experiment.episode(number)[0] for number in range(episodes)]
    worlds = list(map(WumpusWorld.maker(**options), seeds))
    peer, _ = timed(lambda: [len(safe_squares(world)) for world in worlds])
    api, summary = timed(lambda: evaluate("wumpus", agent, episodes=episodes, seed=seed, **options))
    arguments = flags(agent=agent, episodes=episodes, seed=seed, format="json", **options)
    cli, text = timed_cli("eval", "wumpus", *arguments)
    assert json.loads(text)["mean_score"] == summary.agents[0].score.mean
    for world in map(WumpusWorld.maker(golds=0, **options), seeds[:CHECKED]):
        check_agreement(world, agent, safe_squares(world))
    work = f"`eval wumpus {' '.join(flags(agent=agent, **options))}`, {episodes:,} caves"
    for via, seconds in ("API", api), ("CLI", cli):
        yield Row(work, via, seconds, PEER, peer, target)


def open_caves(size: int, seed: int) -> Iterator[dict[str, float]]:
    """Options for caves with no gold, leaving out the few that pen the agent in at the start."""
    for each in count(seed):
        options = {"size": size, "seed": each, "pit_probability": 0.02, "golds": 0}
        if len(list(islice(trace(WumpusWorld(**options), why=False), 200))) == 200:
            yield options


def traced_by_cli(options: dict[str, float]) -> tuple[float, int]:
    """Seconds, and the number of squares visited."""
    seconds, text = timed_cli("run", "wumpus", "--format=jsonl", *flags(**options))
    return seconds, len({tuple(json.loads(line)["at"]) for line in text.splitlines()[1:]})


def large_caves(seed: int) -> Iterator[Row]:
    peer = api = cli = squares = 0
    for options in islice(open_caves(64, seed), 2):
        seconds, safe = timed(lambda options=options: safe_squares(WumpusWorld(**options)))
        peer += seconds
        api += timed(lambda options=options: list(to_lines(trace(WumpusWorld(**options)))))[0]
        check_agreement(WumpusWorld(**options), "cautious", safe)
        seconds, visited = traced_by_cli(options)
        cli, squares = cli + seconds, squares + visited
    for via, seconds in ("API", api), ("CLI", cli):
        yield Row("`run wumpus` as JSON Lines, two 64×64 caves", via, seconds, PEER, peer, 40)
    seconds, visited = traced_by_cli(next(open_caves(256, seed)))
    yield Row("`run wumpus` as JSON Lines, 256×256", "CLI", seconds, target=10)
    start_up = timed_cli("run", "wumpus", "--format=jsonl", repeat=3)[0]
    large, small = (seconds - start_up) / visited, (cli - 2 * start_up) / squares
    yield Row("each square at 256×256, start-up aside", "CLI", large, "at 64×64", small, 1 / 1.5)


def two_jobs(seed: int) -> Row:
    times, results = [], set()
    for jobs in 1, 2:
        start = time.perf_counter()
        results.add(timed_cli("eval", "wumpus", *flags(episodes=200_000, seed=seed, jobs=jobs))[1])
        times.append(time.perf_counter() - start)
    assert len(results) == 1
    work = "`eval wumpus --jobs 2`, 200,000 4×4 caves"
    return Row(work, "CLI", times[1], "one job", times[0], 1.7, "wall clock")
