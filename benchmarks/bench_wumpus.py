"""The cautious agent and the gambler beside plain python-sat agents, and starting up."""

import json
import time
from collections.abc import Iterator
from itertools import count, islice

from harness import Row, timed, timed_cli
from plain_agent import WholeAgent, explore

from logicagent.episode import trace
from logicagent.evaluate import design, evaluate
from logicagent.loop import Episode
from logicagent.tracefile import to_lines
from logicagent.worlds.wumpus import WumpusWorld

PEER = "plain agent"
CHECKED = 200  # caves of each kind, on which both agents must visit the same squares
# Each size, with its pit probability, how many caves are played, and `incremental`'s target.
SIZES = [
    (4, 0.2, 40_000, 2),
    (6, 0.1, 2000, None),
    (8, 0.05, 1000, 0.75),
    (16, 0.05, 200, 2),
    (32, 0.03, 16, 2),
]


def rows(seed: int) -> Iterator[Row]:
    for command in "--help", "run wumpus":
        yield Row(f"`{command}`", "CLI", timed_cli(*command.split(), repeat=5)[0], target=0.15)
    for number, (size, pit_probability, episodes, target) in enumerate(SIZES):
        caves = {"size": size, "pit_probability": pit_probability}
        yield from same_work(seed + number, "incremental", episodes, target, **caves)
        yield from same_work(seed + number, "sat", episodes // 4, None, **caves)
    yield from gambler(seed, 1000, size=16)
    yield from large_caves(seed)
    yield two_jobs(seed)


def flags(**options: object) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


def safe_squares(world: WumpusWorld) -> set[tuple[int, int]]:
    return explore(world.cave.width, world.cave.pits, *world.cave.wumpuses)


def check_agreement(world: WumpusWorld, agent: str, safe: set, inference="incremental") -> None:
    """With no gold to stop or tempt it, our agent visits the same squares before it shoots."""
    visited = set()
    for step in islice(trace(world, agent, why=False, inference=inference), 1, None):
        visited.add(tuple(step.at))
        if step.action in ("Shoot", "Climb"):
            break
    assert visited == safe


def timed_eval(agent: str, episodes: int, seed: int, **options) -> dict[str, float]:
    """Seconds by API and by CLI. Shared decisions outlive a call, so no caves are timed twice."""
    api, summary = timed(lambda: evaluate("wumpus", agent, episodes=episodes, seed=seed, **options))
    arguments = flags(agent=agent, episodes=episodes, seed=seed, format="json", **options)
    cli, text = timed_cli("eval", "wumpus", *arguments)
    assert json.loads(text)["mean_score"] == summary.agents[0].score.mean
    return {"API": api, "CLI": cli}


def seeds_of(episodes: int, seed: int, **options) -> list[int]:
    experiment = design("wumpus", "cautious", episodes, seed, **options)
    return [experiment.episode(number)[0] for number in range(episodes)]


def same_work(
    seed: int, inference: str, episodes: int, target: float | None, **options
) -> Iterator[Row]:
    seeds, size = seeds_of(episodes, seed, **options), options["size"]
    make = WumpusWorld.maker(**options)
    peer, _ = timed(lambda: [Episode(make(s)).play(WholeAgent(size)).outcome for s in seeds])
    ours = timed_eval("cautious", episodes, seed, inference=inference, **options)
    for world in map(WumpusWorld.maker(golds=0, **options), seeds[: CHECKED // size]):
        Episode(WumpusWorld(world.cave)).play(whole := WholeAgent(size))
        check_agreement(world, "cautious", whole.visited, inference)
    work = f"`eval wumpus {' '.join(flags(inference=inference, **options))}`, {episodes:,} caves"
    for via, seconds in ours.items():
        yield Row(work, via, seconds, "whole agent", peer, target)


def gambler(seed: int, episodes: int, **options) -> Iterator[Row]:
    seeds = seeds_of(episodes, seed, **options)
    worlds = list(map(WumpusWorld.maker(**options), seeds))
    peer, _ = timed(lambda: [len(safe_squares(world)) for world in worlds])
    ours = timed_eval("gambler", episodes, seed, **options)
    for world in map(WumpusWorld.maker(golds=0, **options), seeds[:CHECKED]):
        check_agreement(world, "gambler", safe_squares(world))
    work = f"`eval wumpus --agent gambler {' '.join(flags(**options))}`, {episodes:,} caves"
    for via, seconds in ours.items():
        yield Row(work, via, seconds, PEER, peer, 1)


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
        yield Row("`run wumpus` as JSON Lines, two 64×64 caves", via, seconds, PEER, peer, 30)
    seconds, visited = traced_by_cli(next(open_caves(256, seed)))
    yield Row("`run wumpus` as JSON Lines, 256×256", "CLI", seconds)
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
