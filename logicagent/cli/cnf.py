"""`cnf` converts to CNF or DNF, step by step, or to DIMACS. `random-cnf` makes a CNF."""

import os
import re
import sys
from typing import Any

import click

from logicagent.cli.output import Output, note, output_options, warn
from logicagent.cli.sentences import input_format_option, read_file, set_option
from logicagent.display import layout
from logicagent.errors import InputError
from logicagent.kb import dnf, formats, normal_forms
from logicagent.kb.formats import dimacs
from logicagent.kb.random_cnf import random_cnf
from logicagent.kb.syntax.lets import Lets
from logicagent.render.logic import normal_forms as render
from logicagent.source import Source

_EXCLUSIVE = (  # at most one of each
    ("--clauses", "--tseitin", "--minimal", "--expand"),
    ("--dnf", "--horn", "--tseitin", "--expand"),
    ("--dnf", "--horn", "--expand", "--format dimacs"),
)
_FILE_NAME = re.compile(r"[\w./\\:~ -]*\.[A-Za-z]\w*")  # no formula ends like this


@click.command()
@click.argument("formula", required=False, metavar="[FORMULA | FILE]")
@click.option("--clauses", is_flag=True, help="Only the clauses, without the steps.")
@click.option("--tseitin", is_flag=True, help="Linear in size, with new symbols for the parts.")
@click.option("--minimal", is_flag=True, help="Clauses that cannot be made shorter.")
@click.option("--dnf", is_flag=True, help="Disjunctive normal form instead.")
@click.option("--horn", is_flag=True, help="Say whether the clauses are Horn, and definite.")
@click.option("--expand", is_flag=True, help="Write out forall and exists, and convert nothing.")
@set_option
@input_format_option
@output_options("text", "json", "latex", "dimacs")
def command(
    formula: str | None, lets: Lets, input_format: str | None, output: Output, **flags: bool
) -> None:
    """Convert to conjunctive normal form, by the textbook's steps.

    Give a formula, or a file of sentences. With neither, standard input is read.

    \b
      logicagent cnf "B11 <=> P12 | P21"
      logicagent cnf rules.txt --tseitin -o rules.cnf
      logicagent cnf queens.txt --expand --set N=4
    """
    chosen = [f"--{flag}" for flag in flags if flags[flag]] + [f"--format {output.format}"]
    for rivals in _EXCLUSIVE:
        if len(clash := [option for option in rivals if option in chosen]) > 1:
            raise click.UsageError(f"choose one of {' and '.join(clash)}")

    document = _read(formula, input_format, lets)
    document.lets.refuse_unused()
    if not (document.sentences or document.numbered):
        raise InputError("there is no sentence to convert")
    if document.queries:
        note("Note: the file's query is left out.")
    if document.hidden or document.priors:
        note("Note: the file's projection and weights are left out.")

    if flags["expand"] and output.format == "json":
        output.write_json(render.expansion_json(document.sentences))
    elif flags["expand"] and output.format == "latex":
        output.write_blocks(render.expansion(document.sentences))
    elif flags["expand"]:
        output.write(render.expansion_file(document.sentences))
    else:
        forms = dnf if flags["dnf"] else normal_forms
        steps = not (flags["clauses"] or flags["horn"] or output.format == "dimacs")
        convert = forms.stepwise if steps else forms.distributed
        if flags["tseitin"] or flags["minimal"]:
            convert = normal_forms.tseitin if flags["tseitin"] else forms.minimal
        _write(convert(document.sentences, document.numbered), flags["horn"], output)


def _write(form: Any, horn: bool, output: Output) -> None:
    """`form` is a CNF or a DNF."""
    if output.format == "dimacs":
        output.write(dimacs.write(form.clauses, form.symbols))
    elif output.format == "json":
        output.write_json(render.horn_json(form) if horn else render.as_json(form))
    else:
        output.write_blocks(render.horn(form) if horn else layout(form))


def _read(given: str | None, format: str | None, lets: Lets) -> formats.Document:
    if given is None and sys.stdin.isatty():
        raise click.UsageError('give a formula or a file, as in: logicagent cnf "A <=> B | C"')
    if given is None or given == "-" or os.path.exists(given) or _FILE_NAME.fullmatch(given):
        return read_file(given or "-", format, (), lets)
    document = formats.read(Source(given), format, (), lets)
    warn(*document.warnings)
    return document


@click.command()
@click.option("-k", type=click.IntRange(min=1), default=3, help="Literals in each clause.")
@click.option(
    "-m", "--clauses", type=click.IntRange(min=1), required=True, help="How many clauses."
)
@click.option(
    "-n", "--symbols", type=click.IntRange(min=1), required=True, help="How many symbols."
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Picks the sentence.")
@output_options("text", "json", "dimacs")
def random_sentence(k: int, clauses: int, symbols: int, seed: int, output: Output) -> None:
    """A random k-CNF sentence, with a clause on each line.

    \b
      logicagent random-cnf -n 50 -m 215 -o hard.cnf
      logicagent random-cnf -n 20 -m 60 --seed 7 | logicagent ask --method walksat
    """
    cnf = random_cnf(k, clauses, symbols, seed)
    if output.format == "text":
        output.write(map(str, cnf.clause_formulas()))
    else:
        _write(cnf, False, output)
