"""`check proof`: verify a numbered proof, and explain its first wrong line."""

import sys

import click

from logicagent.cli.output import Output, note, output_options
from logicagent.cli.sentences import read_file, read_source
from logicagent.kb.proofs.proof import Rule
from logicagent.kb.syntax.parse import parse_line
from logicagent.render import blocks, proof
from logicagent.render.logic.proof_check import as_json, describe
from logicagent.source import Line, plain
from logicagent.teaching.proof_check import check_proof


@click.command(epilog=f"Rules: {', '.join(Rule)}.")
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
def command(
    file: str, kb_files: tuple[str, ...], goal: str | None, rules: tuple[str, ...], output: Output
) -> None:
    """Verify a numbered proof, and explain its first wrong line. FILE may be - for standard
    input. The exit status is 1 if the proof is wrong.

    \b
      1. Rain => Wet   premise
      2. Rain          premise
      3. Wet           modus ponens 1, 2
    """
    kb = [each for path in kb_files for each in read_file(path).sentences] if kb_files else None
    wanted = None if goal is None else parse_line(Line(plain(goal), file="--goal"))
    report = check_proof(read_source(file), kb, wanted, rules or None)

    if output.format == "json":
        output.write_json(as_json(report))
    elif output.format == "dot":
        output.write(proof.dot(report.proof))
        if report.fault:
            note(blocks.text(describe(report)))
    else:
        listing = [report.proof] if output.format == "latex" and report.proof else []
        output.write(blocks.whole([*listing, *describe(report)], output.format))
    sys.exit(0 if report.correct else 1)
