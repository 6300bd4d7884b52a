"""`plan`: the shortest plan for a user's own axioms."""

from collections.abc import Sequence

import click

from logicagent.cli.output import Output, output_options
from logicagent.cli.sentences import read_file, set_option
from logicagent.errors import InputError, blamed_on
from logicagent.kb.syntax.lets import Lets
from logicagent.planning.problems import MAX_STEPS, Problem
from logicagent.render.logic import plans


@click.command()
@click.argument("file")
@click.option(
    "--action",
    "actions",
    multiple=True,
    required=True,
    metavar="NAME",
    help="A family of action symbols, such as Move for Move[d,p,t]. Repeat it for several.",
)
@click.option(
    "--max-steps", type=click.IntRange(0), default=MAX_STEPS, help="The longest plan to look for."
)
@set_option
@output_options("text", "json", "latex")
def command(file: str, actions: Sequence[str], max_steps: int, lets: Lets, output: Output) -> None:
    """SATPlan: try T = 0, 1, 2 and so on, until the sentences of FILE have a model."""
    if "T" in lets.settings:
        raise InputError("each value of T is tried in turn; use --max-steps to stop sooner")
    with blamed_on(file):
        document = read_file(file, lets=lets)
        document.lets.refuse_unused()
        plan = Problem(document, actions).solve(max_steps)
    output.write_result(plans.as_json(plan), plans.describe(plan, max_steps))
