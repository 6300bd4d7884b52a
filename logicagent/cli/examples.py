"""`examples`: list the puzzles that come with the package, or print one."""

from pathlib import Path

import click

from logicagent import examples
from logicagent.cli.output import Output, path_option


@click.command()
@click.argument("name", required=False)
@path_option("Save it as this file.")
def command(name: str | None, path: Path | None) -> None:
    """List the example files, or print the one with this NAME.

    \b
      logicagent examples zebra -o zebra.txt
      logicagent ask zebra.txt --entailed --steps
    """
    output = Output("text", path)
    if name is not None:
        output.write(examples.text(name).splitlines())
        return
    width = max(map(len, examples.names()))
    output.write(f"{name:{width}}  {examples.summary(name)}" for name in examples.names())
