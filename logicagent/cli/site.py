"""`site`: the toolkit as a static site."""

from pathlib import Path

import click

from logicagent.cli.output import note
from logicagent.cli.terminal import tidy_termination
from logicagent.site.build import build


@click.command()
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder, or an earlier site to renew.",
)
@tidy_termination()
def command(folder: Path) -> None:
    """Build a static site on which the cave, logic and planning run in a browser.

    Its runtime, about 13 MB, is fetched through npm and pip. Put the folder on any web host.
    """
    size = build(folder)
    note(f"Wrote {size / 1e6:.1f} MB to {folder}. To try it, run this and open its address:")
    note(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
