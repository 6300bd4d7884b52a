"""logicagent check axioms: a student's cave rules or translation against a reference."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from logicagent.cli.output import Output, note, output_options
from logicagent.cli.sentences import input_format_option, read_file, read_source, set_option
from logicagent.errors import InputError, printable
from logicagent.kb.syntax.lets import Lets
from logicagent.render import blocks
from logicagent.render.logic import axioms
from logicagent.render.spreadsheet import csv_row
from logicagent.teaching import cave_rules
from logicagent.teaching.axioms import Comparison, compare, usable
from logicagent.teaching.titles import read_rules


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="FILE|FOLDER...")
@click.option(
    "--reference",
    default="textbook",
    metavar="textbook|uta|FILE",
    help="The right rules: the textbook's, UT Arlington's variant, or a file of them.",
)
@click.option("--size", metavar="N|WxH", help="The size of the textbook's cave.  [default: 4]")
@click.option("--no-own-stench", is_flag=True, help="The wumpus's own square has no stench.")
@set_option
@input_format_option
@output_options("text", "json", "csv")
def command(
    paths: Sequence[str],
    reference: str,
    size: str | None,
    no_own_stench: bool,
    lets: Lets,
    input_format: str | None,
    output: Output,
) -> None:
    """Compare Wumpus rules, or a translation from English, with a reference. A cave's rules may
    be about M_1_3, W13 or W[1,3].

    Rules that are too weak get a model that they wrongly allow. Rules that are too strong get a
    model that they wrongly forbid, and the lines to blame. A folder gets a row for each file. The
    exit status is 1 unless all are correct.
    """
    built_in = cave_rules.built_in(reference, size, not no_own_stench)
    right = usable(built_in or read_file(reference, lets=lets).axioms())
    many = len(paths) > 1 or Path(paths[0]).is_dir()
    results: dict[str, Comparison | InputError] = {}
    for path in _submissions(paths, [Path(reference), *filter(None, [output.path])]):
        try:
            document = read_rules(read_source(path), right, input_format, lets)
            for warning in document.warnings:
                note(f"Warning: {printable(path)}: {warning}" if many else f"Warning: {warning}")
            if built_in and not many:  # else the setting may be meant for another file
                document.lets.refuse_unused()
            results[path] = compare(document.axioms(), right)
        except InputError as error:
            if not many:
                raise
            results[path] = error
    if output.format == "json":
        objects = [axioms.as_json(*each) for each in results.items()]
        output.write_json({"submissions": objects} if many else objects[0])
    elif output.format == "csv":
        output.write(map(csv_row, axioms.rows(results)))
    elif many:
        output.write(axioms.table(results))
    else:
        ((name, result),) = results.items()
        assert isinstance(result, Comparison)
        output.write(blocks.text(axioms.describe(name, result)))
    if not all(isinstance(each, Comparison) and each.correct for each in results.values()):
        sys.exit(1)


def _submissions(paths: Sequence[str], leave_out: Sequence[Path]) -> list[str]:
    """The files, and those in the folders at any depth, unless they are hidden."""
    found, others = [], {path.resolve() for path in leave_out}
    for path in paths:
        if path == "-" or not Path(path).is_dir():
            found.append(path)
            continue
        files = [
            str(each)
            for each in sorted(Path(path).rglob("*"))
            if each.is_file()
            and each.resolve() not in others
            and not any(part.startswith((".", "__MACOSX")) for part in each.relative_to(path).parts)
        ]
        if not files:
            raise InputError("there is no submission in this folder", path)
        found += files
    return found
