"""`run`."""

import gc
import random
import sys
from contextlib import redirect_stdout
from typing import Any

import click

from logicagent.cli.output import Output
from logicagent.cli.render import trace_options, write_trace
from logicagent.cli.worlds import for_each_world, inference_option, planner_option
from logicagent.episode import trace
from logicagent.worlds import World


@for_each_world
@click.command()
@click.option("--agent", help="{agents} or module:Class. The first is the default.")
@planner_option
@inference_option(None)
@click.option("--asks", is_flag=True, help="Show the clauses, and each call to the SAT solver.")
@click.option(
    "--why/--no-why", default=None, help="Explain each label. [default: on maps up to 32x32]"
)
@click.option("--risk", is_flag=True, help="Show each frontier square's chance of being deadly.")
@trace_options
def command(
    world: type[World],
    options: dict[str, Any],
    output: Output,
    reveal: bool,
    step: bool,
    **how: Any,
) -> None:
    """One episode, with the agent's reasoning step by step."""
    gc.set_threshold(10_000_000)  # nearly all that one episode makes lasts until its end
    random.seed(options.get("seed"))  # for a user's world that rolls dice
    with redirect_stdout(sys.stderr):
        made = world(**world.demonstration(options) | options)
    write_trace(trace(made, seed=options.get("seed"), **how), output, reveal, step)
