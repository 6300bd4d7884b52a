"""An evaluation as blocks, as CSV and as a plot."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from logicagent.evaluate import Experiment, Round, Summary
from logicagent.evaluate.summary import Mean, Record
from logicagent.render.blocks import Block, Group, Labelled, Phrase, Pieces, Verbatim, indented
from logicagent.render.spreadsheet import csv_row
from logicagent.wording import counted


def describe(summary: Summary) -> Iterator[Block]:
    experiment, episodes = summary.experiment, summary.experiment.episodes
    sample, hardships = summary.hardships
    top: list[Block] = [
        f"{experiment.world}: {counted(episodes, 'episode')}, seed {experiment.seed}"
    ]
    if 0 < len(experiment.maps) < episodes:
        top.append("The maps come round again, so the intervals hold only for these maps.")
    if any(hardships.values()):
        top.append(f"Of {'these' if sample == episodes else f'the first {sample:,}'} worlds,")
        top.append(indented(f"{share:.1%} {hardship}" for hardship, share in hardships.items()))
    yield Group(top)
    for record in summary.agents:
        lines = (Labelled(label, [figures], 10) for label, figures in _figures(record, summary))
        yield Group([record.name, *lines])
    yield "± is one standard error, and the range is the 95% confidence interval."


def _figures(record: Record, summary: Summary) -> Iterator[tuple[str, Phrase]]:
    first, fields = summary.agents[0], record.as_json()
    yield "score", _estimate(record.score)
    if failures := record.outcomes["failure"]:
        yield "", f"with {counted(failures, 'failure')}, each scored as a loss"
    if record is not first:
        yield "lead", f"{_estimate(record.lead, '+')} over {first.name}, paired"
    yield "steps", f"{record.steps.mean:.1f}"
    if means := [f"{name.replace('_', ' ')} {x:.4g}" for name, x in fields["means"].items()]:
        yield "means", Pieces(means, 3)
    counts, total = fields["outcomes"].items(), record.score.count
    yield "outcomes", Pieces([f"{outcome} {n:,} ({n / total:.1%})" for outcome, n in counts], 3)
    worst = [
        f"{episode.get('map') or 'seed ' + str(episode['seed'])} ({episode['score']:.6g})"
        for episode in fields["worst"]
    ]
    yield "worst", Pieces(worst, 3)
    shown = []  # the episodes to replay, each under a line about it
    if failure := record.first_failure:
        shown.append(("failed", failure["error"], failure))
    if death := record.first_death:
        shown.append(("died", f"first with seed {death['seed']}, at step {death['steps']}", death))
    for label, words, episode in shown or [("", "", fields["worst"][0])]:
        if label:
            yield label, Pieces(words.split())
        if record.name in summary.experiment.entrants:  # a class cannot be named in a command
            yield "replay", Verbatim(_replay(episode, record.name, summary.experiment))


def _estimate(mean: Mean, sign: str = "") -> str:
    low, high = mean.interval
    digits = 2 if max(abs(low), abs(high)) >= 10 else 4
    spread = f" ± {mean.stderr:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
    return f"{mean.mean:{sign}.{digits}f}" + (spread if mean.count > 1 else "")


def _replay(episode: dict[str, Any], agent: str, experiment: Experiment) -> str:
    options = dict(experiment.options) | {"agent": agent}
    options |= {name: episode[name] for name in ("map", "seed") if name in episode}
    options |= {"planner": experiment.planner} if experiment.planner != "search" else {}
    words = ["logicagent", "run", experiment.world]
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, tuple):  # an option that was repeated
            words += [word for item in value for word in (f"--{flag}", str(item))]
        else:
            words += [f"--{flag}", str(value)]
    return shlex.join(words)


def csv_lines(episodes: Iterable[Round], experiment: Experiment) -> Iterator[str]:
    """A row for each agent in each episode."""
    yield "seed,map,agent,outcome,score,steps,error"
    for seed, map, results in episodes:
        for agent, result in zip(experiment.agents, results):
            yield csv_row([seed, map, agent, *result[:4]])


def plot(summary: Summary, path: Path) -> None:
    """Mean scores with their 95% intervals, beside the shares of the outcomes."""
    from matplotlib.figure import Figure

    records, rows = summary.agents, range(len(summary.agents))
    figure = Figure(figsize=(10, 2 + 0.5 * len(records)), layout="constrained")
    scores, shares = figure.subplots(1, 2, sharey=True)
    means = [record.score.mean for record in records]
    spreads = [record.score.interval[1] - record.score.mean for record in records]
    scores.errorbar(means, rows, xerr=spreads, fmt="o", capsize=4)
    scores.set_yticks(rows, [record.name for record in records], parse_math=False)
    scores.set(xlabel="mean score, with 95% confidence interval", ylim=(len(records) - 0.5, -0.5))
    left = [0.0] * len(records)
    outcomes = sorted({outcome for record in records for outcome in record.outcomes})
    for outcome, hatch in zip(outcomes, ["", "//", "..", "xx", "\\\\", "oo"] * len(outcomes)):
        widths = [100 * record.outcomes[outcome] / record.score.count for record in records]
        shares.barh(rows, widths, 0.6, left, label=outcome, hatch=hatch, edgecolor="white")
        left = [a + b for a, b in zip(left, widths)]
    shares.set(xlabel=f"% of {records[0].score.count:,} episodes", xlim=(0, 100))
    figure.legend(loc="outside right upper")
    figure.savefig(path)
