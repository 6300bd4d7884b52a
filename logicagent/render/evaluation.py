"""An evaluation as text, HTML, CSV and a plot."""

import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from logicagent.evaluate import Experiment, Round, Summary
from logicagent.evaluate.summary import Mean, Record
from logicagent.render import blocks
from logicagent.render.blocks import Columns
from logicagent.render.logic.html import as_html
from logicagent.render.spreadsheet import csv_row
from logicagent.wording import counted

_KEY = "± is one standard error, and the range is the 95% confidence interval."


def report(summary: Summary, experiment: Experiment) -> Iterator[str]:
    yield f"{experiment.world}: {counted(experiment.episodes, 'episode')}, seed {experiment.seed}"
    if 0 < len(experiment.maps) < experiment.episodes:
        yield "The maps come round again, so the intervals hold only for these maps."
    sample, hardships = summary.hardships
    if any(hardships.values()):
        yield f"Of {'these' if sample == experiment.episodes else f'the first {sample:,}'} worlds,"
        yield from (f"  {share:.1%} {hardship}" for hardship, share in hardships.items())
    first = summary.agents[0]
    for record in summary.agents:
        yield f"\n{record.name}"
        yield f"  score     {_estimate(record.score)}"
        if failures := record.outcomes["failure"]:
            yield f"            with {counted(failures, 'failure')}, each scored as a loss"
        if record is not first:
            yield f"  lead      {_estimate(record.lead, '+')} over {first.name}, paired"
        yield f"  steps     {record.steps.mean:.1f}"
        if figures := record.figures.items():
            means = (f"{name.replace('_', ' ')} {each.mean:.4g}" for name, each in figures)
            yield from _row("means", means)
        yield from _row("outcomes", _shares(record))
        yield from _worst(record, experiment)
    yield f"\n{_KEY}"


def html(summary: Summary) -> str:
    """For a notebook: a row for each agent."""
    first, *others = summary.agents
    rows = [["agent", "score", "steps", "outcomes"]]
    for each in summary.agents:
        steps = f"{each.steps.mean:.1f}"
        rows.append([each.name, _estimate(each.score), steps, ", ".join(_shares(each))])
    leads = [
        f"The lead of {each.name} over {first.name}, paired: {_estimate(each.lead, '+')}"
        for each in others
    ]
    failures = [
        f"{each.name} failed, which is scored as a loss: {each.first_failure['error']}"
        for each in summary.agents
        if each.first_failure
    ]
    return as_html([counted(first.score.count, "episode"), Columns(rows), *leads, *failures, _KEY])


def _shares(record: Record) -> list[str]:
    total, counts = record.score.count, sorted(record.outcomes.items())
    return [f"{outcome} {n:,} ({n / total:.1%})" for outcome, n in counts]


def _estimate(mean: Mean, sign: str = "") -> str:
    low, high = mean.interval
    digits = 2 if max(abs(low), abs(high)) >= 10 else 4
    spread = f" ± {mean.stderr:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"
    return f"{mean.mean:{sign}.{digits}f}" + (spread if mean.count > 1 else "")


def _worst(record: Record, experiment: Experiment) -> Iterator[str]:
    figures = record.as_json()
    worst = figures["worst"]
    names = (
        f"{each.get('map') or 'seed ' + str(each['seed'])} ({each['score']:.6g})" for each in worst
    )
    yield from _row("worst", names)
    if failure := figures["first_failure"]:
        yield from _row("failed", failure["error"].split(), 1)
    yield f"  replay    {_replay(failure or worst[0], record.name, experiment)}"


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
            words += [word for each in value for word in (f"--{flag}", str(each))]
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
    means = [each.score.mean for each in records]
    spreads = [each.score.interval[1] - each.score.mean for each in records]
    scores.errorbar(means, rows, xerr=spreads, fmt="o", capsize=4)
    scores.set_yticks(rows, [each.name for each in records], parse_math=False)
    scores.set(xlabel="mean score, with 95% confidence interval", ylim=(len(records) - 0.5, -0.5))
    left = [0.0] * len(records)
    outcomes = sorted({outcome for each in records for outcome in each.outcomes})
    for outcome, hatch in zip(outcomes, ["", "//", "..", "xx", "\\\\", "oo"] * len(outcomes)):
        widths = [100 * each.outcomes[outcome] / each.score.count for each in records]
        shares.barh(rows, widths, 0.6, left, label=outcome, hatch=hatch, edgecolor="white")
        left = [a + b for a, b in zip(left, widths)]
    shares.set(xlabel=f"% of {records[0].score.count:,} episodes", xlim=(0, 100))
    figure.legend(loc="outside right upper")
    figure.savefig(path)


def _row(label: str, pieces: Iterable[str], gap: int = 3) -> Iterator[str]:
    return blocks.text_lines([blocks.Labelled(label, [blocks.Pieces([*pieces], gap)], 10)])
