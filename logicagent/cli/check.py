"""`check`: feedback on a proof, axioms, code or a world. Each checker is imported when it runs."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from logicagent.cli import LazyGroup
from logicagent.cli.output import Output, note, one_of, output_options, warn
from logicagent.cli.sentences import (
    input_format_option,
    read_file,
    read_source,
    set_option,
    tell_file,
)
from logicagent.cli.worlds import for_each_world
from logicagent.display import layout
from logicagent.errors import InputError, blamed_on
from logicagent.kb import KnowledgeBase
from logicagent.kb.syntax.lets import Lets
from logicagent.render.blocks import Verbatim
from logicagent.teaching.proof_check import check_proof
from logicagent.teaching.proof_check.rules import RULES
from logicagent.testing.tasks import CHOICES, task_named
from logicagent.worlds import World

KINDS = {
    "proof": "Verify a numbered proof, and explain its first wrong line.",
    "axioms": "Compare Wumpus rules, or a translation, with a reference.",
    "code": "Find a small input on which a DPLL, or another algorithm, fails.",
    "world": "Are a world's axioms, percept sentences and labels true of it?",
}


@click.command(epilog=f"Rules: {', '.join(RULES)}.")
@click.argument("file")
@click.option(
    "--kb",
    "kb_files",
    multiple=True,
    metavar="FILE",
    help="The premises must come from this knowledge base. May be repeated.",
)
@click.option("-q", "--goal", metavar="FORMULA", help="The proof must end in this.")
@click.option(
    "--rules",
    multiple=True,
    metavar="NAMES",
    help='Allow only these rules, such as "MP, &I", "resolution" or "natural deduction". '
    '"default" allows all except "equivalence", "any counting" and "entailment".',
)
@output_options("text", "json", "latex", "dot")
def proof(
    file: str, kb_files: tuple[str, ...], goal: str | None, rules: tuple[str, ...], output: Output
) -> None:
    """Verify a numbered proof, and explain its first wrong line. FILE may be - for standard
    input. The exit status is 1 if the proof is wrong.

    \b
      1. Rain => Wet   premise
      2. Rain          premise
      3. Wet           modus ponens 1, 2
    """
    from logicagent.render.logic.proof_check import as_json
    from logicagent.render.proof import dot

    kb = KnowledgeBase()
    for path in kb_files:
        tell_file(kb, path)
    with blamed_on("--goal"):
        wanted = None if goal is None else kb.read(goal)
    checked = check_proof(read_source(file), kb if kb_files else None, wanted, rules or None)

    if output.format == "json":
        output.write_json(as_json(checked))
    elif output.format == "dot":
        output.write(dot(checked.proof))
        if checked.fault:
            note(str(checked))
    else:
        listing = [checked.proof] if output.format == "latex" and checked.proof else []
        output.write_blocks([*listing, *layout(checked)])
    sys.exit(0 if checked.correct else 1)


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
def axioms(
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
    from logicagent.kb.formats import read
    from logicagent.render.logic.axioms import as_json, describe, rows, table
    from logicagent.render.spreadsheet import csv_row
    from logicagent.teaching import cave_rules
    from logicagent.teaching.axioms import Comparison, compare, usable

    built_in = cave_rules.built_in(reference, size, not no_own_stench)
    right = usable(built_in or read_file(reference, lets=lets).axioms())
    many = len(paths) > 1 or Path(paths[0]).is_dir()
    results: dict[str, Comparison | InputError] = {}
    for path in _submissions(paths, [Path(reference), *filter(None, [output.path])]):
        try:
            document = read(read_source(path), input_format, lets=lets)
            warn(*(f"{path}: {warning}" if many else warning for warning in document.warnings))
            if built_in and not many:  # else the setting may be meant for another file
                document.lets.refuse_unused()
            results[path] = compare(document.axioms(), right)
        except InputError as error:
            if not many:
                raise
            results[path] = error
    if output.format == "json":
        objects = [as_json(name, result) for name, result in results.items()]
        output.write_json({"submissions": objects} if many else objects[0])
    elif output.format == "csv":
        output.write(map(csv_row, rows(results)))
    elif many:
        output.write_blocks(table(results))
    else:
        ((name, result),) = results.items()
        assert isinstance(result, Comparison)
        output.write_blocks(describe(name, result))
    if not all(isinstance(result, Comparison) and result.correct for result in results.values()):
        sys.exit(1)


def _submissions(paths: Sequence[str], leave_out: Sequence[Path]) -> list[str]:
    """The files, and those in the folders at any depth, unless they are hidden."""
    found, others = [], {path.resolve() for path in leave_out}
    for path in paths:
        if path == "-" or not Path(path).is_dir():
            found.append(path)
            continue
        files = [
            str(file)
            for file in sorted(Path(path).rglob("*"))
            if file.is_file()
            and file.resolve() not in others
            and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts)
        ]
        if not files:
            raise InputError("there is no submission in this folder", path)
        found += files
    return found


@click.command()
@click.argument("function", metavar="FILE.py:FUNCTION")
@click.option("--task", type=one_of(CHOICES["task"]), required=True, help="What it should do.")
@click.option(
    "--clauses",
    type=one_of(CHOICES["clauses"]),
    help="For sat: a literal is a signed integer (the default), or a pair (name, bool).",
)
@click.option(
    "--formulas",
    type=one_of(CHOICES["formulas"]),
    help="For entails and cnf: logicagent's (the default), or text in ~ & | ==> <=>.",
)
@click.option("--equisatisfiable", is_flag=True, help="For cnf: as Tseitin's, with new symbols.")
@click.option("--seed", type=int, default=0, help="Chooses the inputs.")
@output_options("text", "json")
def code(function: str, task: str, seed: int, output: Output, **options: Any) -> None:
    """Find a small input on which a function fails. The exit status is 1 if there is one.

    \b
      sat              f(clauses) -> a model or True; else None or False
      entails          f(kb, query) -> True or False
      cnf              f(formula) -> a formula in CNF
      value-iteration  f(P, gamma) -> values, or (values, policy)
    """
    from logicagent.testing.algorithms import check_code

    checked = check_code(function, task_named(task, **options), seed)
    output.write_result(checked.as_json(), [Verbatim(str(checked))])
    sys.exit(0 if checked.correct else 1)


@for_each_world
@click.command()
@click.option("--seeds", type=click.IntRange(1), default=20, help="How many seeds to play.")
@click.option("--seed", hidden=True)  # keeps the world's own --seed out of the help
@output_options("text", "json")
def world(
    world: type[World], options: dict[str, Any], seeds: int, seed: str | None, output: Output
) -> None:
    """Are a world's axioms, percept sentences and labels true of it?"""
    from logicagent.teaching.check_world import WorldError, check_world

    if seed is not None:
        raise InputError("every seed from 0 is checked; --seeds says how many")
    try:
        checked = check_world(world, seeds, **options)
    except WorldError as error:
        text, fields = str(error), {"ok": False, "fault": str(error)}
    else:
        text, fields = str(checked), {"ok": True, **checked._asdict()}
    output.write_result(fields, [Verbatim(text)])
    sys.exit(0 if fields["ok"] else 1)


command = LazyGroup(
    KINDS,
    {"proof": proof, "axioms": axioms, "code": code, "world": world}.get,
    help="Feedback on a student's proof, axioms, code or world.",
)
