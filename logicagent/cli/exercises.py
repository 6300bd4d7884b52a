"""Problems to practise on: generated `exercises`, and the `examples` that come with the package."""

import random
from pathlib import Path

import click

from logicagent import examples
from logicagent.cli.output import Output, note, one_of, output_options, path_option
from logicagent.render.blocks import Heading
from logicagent.render.logic import exercises
from logicagent.teaching.exercises import KINDS, generate
from logicagent.teaching.questions.exercise import DIFFICULTIES


@click.command()
@click.option(
    "--kind",
    type=one_of(KINDS),
    default=KINDS[0],
    help="The kind of problem. With a method's name, entailment is decided by that method.",
)
@click.option("--difficulty", type=one_of(DIFFICULTIES), default="medium")
@click.option("-n", "--count", type=click.IntRange(min=1), default=8, help="How many problems.")
@click.option("--seed", type=int, help="Gives the same sheet again.  [default: a new one]")
@click.option("--answers/--no-answers", default=True, help="Add the worked answers.")
@output_options("text", "json", "latex")
def command(
    kind: str, difficulty: str, count: int, seed: int | None, answers: bool, output: Output
) -> None:
    """Generated problems with worked answers. Every verdict is equally likely."""
    if seed is None:
        seed = random.randrange(10**9)
        if not answers:
            note(f"For the answers to this sheet, add --seed {seed} and leave out --no-answers.")
    made = generate(kind, difficulty, count, seed)
    # Whoever has the seed can print the answers, so it stands only beside them.
    if output.format == "json":
        sheet = {"kind": kind, "difficulty": difficulty, **({"seed": seed} if answers else {})}
        problems = [exercises.as_json(exercise, answers) for exercise in made]
        output.write_json(sheet | {"task": exercises.task(made[0]), "exercises": problems})
    else:
        about = f"{kind}, {difficulty}, seed {seed}" if answers else f"{kind}, {difficulty}"
        title = Heading(f"Exercises ({about})")
        output.write_blocks([title, *exercises.describe(made, answers)])


@click.command()
@click.argument("name", required=False)
@path_option("Save it as this file.")
def show_examples(name: str | None, path: Path | None) -> None:
    """List the example files, or print the one with this NAME.

    \b
      logicagent examples zebra -o zebra.txt
      logicagent ask zebra.txt --entailed --steps
    """
    output = Output("text", path)
    if name is not None:
        output.write(examples.text(name).splitlines())
        return
    width = max(map(len, examples.NAMES))
    output.write(f"{name:{width}}  {examples.summary(name)}" for name in examples.NAMES)
