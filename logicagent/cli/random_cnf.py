"""`random-cnf`: a random k-CNF sentence."""

import click

from logicagent.cli.output import Output, output_options
from logicagent.kb.formats import dimacs
from logicagent.kb.random_cnf import random_cnf
from logicagent.render.logic.normal_forms import as_json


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
def command(k: int, clauses: int, symbols: int, seed: int, output: Output) -> None:
    """A random k-CNF sentence, with a clause on each line.

    \b
      logicagent random-cnf -n 50 -m 215 -o hard.cnf
      logicagent random-cnf -n 20 -m 60 --seed 7 | logicagent ask --method walksat
    """
    cnf = random_cnf(k, clauses, symbols, seed)
    if output.format == "dimacs":
        output.write(dimacs.write(cnf.clauses, cnf.symbols))
    elif output.format == "json":
        output.write_json(as_json(cnf))
    else:
        output.write(map(str, cnf.clause_formulas()))
