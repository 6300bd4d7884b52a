"""`check world`."""

from typing import Any

import click

from logicagent.cli.output import Output, output_options
from logicagent.cli.worlds import for_each_world
from logicagent.errors import InputError
from logicagent.teaching.check_world import WorldError, check_world
from logicagent.worlds import World


@for_each_world
@click.command()
@click.option("--seeds", type=click.IntRange(1), default=20, help="How many seeds to play.")
@click.option("--seed", hidden=True)  # keeps the world's own --seed out of the help
@output_options("text", "json")
def command(
    world: type[World], options: dict[str, Any], seeds: int, seed: str | None, output: Output
) -> None:
    """Are a world's axioms, percept sentences and labels true of it?"""
    if seed is not None:
        raise InputError("every seed from 0 is checked; --seeds says how many")
    try:
        checked = check_world(world, seeds, **options)
    except WorldError as error:
        text, fields = str(error), {"ok": False, "fault": str(error)}
    else:
        text, fields = str(checked), {"ok": True, **checked._asdict()}
    if output.format == "json":
        output.write_json(fields)
    else:
        output.write(text)
    click.get_current_context().exit(0 if fields["ok"] else 1)
