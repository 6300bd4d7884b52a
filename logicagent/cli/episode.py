"""`run`, `render` and `show`: an episode as it happens, a saved one, and the world before it."""

import gc
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from typing import Any

import click

from logicagent import progress
from logicagent.cli.output import Output, output_options
from logicagent.cli.terminal import coloured, status
from logicagent.cli.worlds import for_each_world, inference_option, planner_option
from logicagent.episode import trace
from logicagent.errors import InputError
from logicagent.render.blocks import Group, text_lines
from logicagent.render.trace import layout, maps
from logicagent.trace.events import Event
from logicagent.worlds import World


def _trace_options(function: Callable[..., Any]) -> Callable[..., Any]:
    function = output_options("text", "jsonl", "html", "latex")(function)
    function = click.option("--step", is_flag=True, help="Wait for a key at each step.")(function)
    return click.option("--reveal", is_flag=True, help="Show the true map alongside.")(function)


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
@_trace_options
def run(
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


@click.command()
@click.argument("saved", metavar="TRACE.jsonl")
@_trace_options
def render(saved: str, output: Output, reveal: bool, step: bool) -> None:
    """A saved trace in another format. With - it is read from standard input.

    `logicagent run WORLD -o TRACE.jsonl` saves one.
    """
    from logicagent import tracefile

    if saved == "-":
        events = tracefile.from_stream(sys.stdin.buffer, "standard input")
    else:
        events = tracefile.read(saved)
    write_trace(events, output, reveal, step)


@for_each_world
@click.command()
@output_options("text", "json", "svg")
def show(world: type[World], options: dict[str, Any], output: Output) -> None:
    """The true map, and facts about it."""
    from logicagent.worlds.amaze import AMazeWorld

    shown = world(**options)
    if output.format == "json":
        output.write_json(shown.facts())
    elif isinstance(shown, AMazeWorld):
        from logicagent.render.amaze import view

        output.write(view(shown, output.format))
    elif output.format == "svg":
        raise InputError("only amaze is drawn as SVG; `run --format html` draws any world")
    else:
        facts = layout.figures(shown.facts())
        output.write_blocks([Group(maps.of_world(shown)), Group(facts)])


def write_trace(
    events: Iterable[Event], output: Output, reveal: bool = False, step: bool = False
) -> None:
    events = _counted(events)
    if output.format == "jsonl":
        from logicagent.tracefile import to_lines

        output.write(to_lines(events))
    elif output.format == "html":
        from logicagent.render.html import page

        output.write(page(events))
    elif output.format == "latex":
        from logicagent.render.latex import document

        output.write(document(events, reveal))
    else:
        lines: Iterable[str] = text_lines(layout.episode(events, reveal))
        if output.path is None and sys.stdout.isatty():
            lines = coloured(_paced(lines) if step and sys.stdin.isatty() else lines)
        output.write(lines)


def _counted(events: Iterable[Event]) -> Iterator[Event]:
    for steps, event in enumerate(events):
        progress.done["steps"] = steps
        yield event


def _paced(lines: Iterable[str]) -> Iterator[str]:
    """Wait before each later step and the ending, which start at the margin after a blank line."""
    prompt, previous = "-- any key for the next step, q to stop --", None
    for line in lines:
        if previous == "" and line[:1].strip() and not line.startswith("Step 1 "):
            status.clear()
            click.echo(prompt, nl=False, err=True)
            pressed = click.getchar()
            click.echo(f"\r{' ' * len(prompt)}\r", nl=False, err=True)
            if pressed.lower() == "q":
                return
        yield line
        previous = line
