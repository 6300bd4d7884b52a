"""`eval`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from logicagent import limits
from logicagent.cli.output import Output, output_options, picture_option, replacing
from logicagent.cli.terminal import tidy_termination
from logicagent.cli.worlds import for_each_world, inference_option, planner_option
from logicagent.display import layout
from logicagent.evaluate import Round, Summary, design, play_all
from logicagent.render import evaluation
from logicagent.worlds import World


@for_each_world
@click.command()
@click.option(
    "--agent",
    "agents",
    multiple=True,
    help="{agents} or module:Class. Repeat it to compare agents on the same worlds.",
)
@click.option(
    "--episodes",
    type=click.IntRange(1),
    help="How many to play. [default: 1000, or one for each map]",
)
@click.option("--seed", type=click.IntRange(0), help="Fixes everything random.")
@click.option("--maps", metavar="DIR", help="Play each map in this folder.")
@click.option(
    "--seconds",
    type=float,
    help="The time allowed to an agent of your own, for all its episodes together. "
    f"[default: {limits.AGENT_SECONDS} for each step]",
)
@planner_option
@inference_option("incremental")
@click.option("--jobs", type=click.IntRange(1), default=1, help="How many processes to use.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@picture_option("--plot", "Save a chart of the scores and outcomes.")
@output_options("text", "json", "csv")
def command(
    world: type[World],
    options: dict[str, Any],
    agents: tuple[str, ...],
    jobs: int,
    scheduler: str | None,
    plot: Path | None,
    output: Output,
    **how: Any,
) -> None:
    """Many episodes, summarised."""
    context = click.get_current_context()
    names = [name for given in agents for name in given.split(",")]
    experiment = design(str(context.info_name), names, **how, **options)
    summary = Summary(experiment)
    context.with_resource(tidy_termination())
    rounds = play_all(experiment, jobs, scheduler, must_load=len(names) == 1)
    episodes = context.with_resource(closing(rounds))

    rows_on_screen = output.format == "csv" and not output.path and sys.stdout.isatty()
    hidden = rows_on_screen or not sys.stderr.isatty()

    def counted() -> Iterator[Round]:
        total = experiment.episodes
        with click.progressbar(
            episodes, total, file=sys.stderr, hidden=hidden, update_min_steps=1 + total // 200
        ) as progress:
            for episode in progress:
                summary.add(episode)
                yield episode

    if output.format == "csv":
        output.write(evaluation.csv_lines(counted(), experiment))
    else:
        for _ in counted():
            pass
        summary.hardships = experiment.hardships()
        output.write_result(summary.as_json(), layout(summary))
    if plot:
        with replacing(plot) as scratch:
            evaluation.plot(summary, scratch)
