"""`site`: the toolkit as a static site."""

from pathlib import Path

import click

from logicagent.cli.output import note
from logicagent.cli.terminal import tidy_termination
from logicagent.errors import InputError
from logicagent.grading.assignment import read_assignment
from logicagent.site.build import build
from logicagent.site.sheet import published


@click.command()
@click.option(
    "-o",
    "--output",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="A new or empty folder, or an earlier site to renew.",
)
@click.option(
    "--sheet",
    "sheets",
    multiple=True,
    metavar="A.toml",
    help="Add an assignment to fill in and save. Its keys are left out.",
)
@click.option(
    "--practice",
    multiple=True,
    metavar="A.toml",
    help="Add an assignment with marks and hints. Its keys are in the site.",
)
@tidy_termination()
def command(folder: Path, sheets: tuple[str, ...], practice: tuple[str, ...]) -> None:
    """Build a static site on which the cave, logic, planning and practice run in a browser.

    Its runtime, about 13 MB, is fetched through npm and pip. Put the folder on any web host.
    """
    assignments = [read_assignment(path) for path in (*sheets, *practice)]
    if len({assignment.title for assignment in assignments}) < len(assignments):
        raise InputError("each assignment on a site needs a title of its own")
    for question in (q for sheet in assignments[: len(sheets)] for q in sheet.questions):
        if question.sample.kind == "axioms" and not question.keys.files:
            note(f"The reference of {question.name} is built in, so the site's cave can show it.")
    size = build(folder, [published(one, n >= len(sheets)) for n, one in enumerate(assignments)])
    note(f"Wrote {size / 1e6:.1f} MB to {folder}. To try it, run this and open its address:")
    note(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
