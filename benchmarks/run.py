"""Time every feature beside its peer: `python benchmarks/run.py [PART]...` prints a table."""

import compileall
import os
import random
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import click
from harness import Row

PARTS = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


def cells(row: Row) -> list[str]:
    ratio = None if row.peer_seconds is None else row.peer_seconds / row.seconds
    if row.target is None:
        target = ""
    elif ratio is None:
        target = f"{row.target:g} s, " + ("met" if row.seconds <= row.target else "**missed**")
    else:
        target = f"{row.target:.2g}×, " + ("met" if ratio >= row.target else "**missed**")
    work = f"{row.work} ({row.note})" if row.note else row.work
    peer = "" if ratio is None else f"{row.peer} {row.peer_seconds:.3g}"
    return [work, row.via, f"{row.seconds:.3g}", peer, f"{ratio:,.2f}×" if ratio else "", target]


def print_table(part: str, seed: int) -> None:
    click.echo(f"\n### {part} (seed {seed})\n")
    click.echo("| work | via | seconds | peer, seconds | ratio | target |\n" + "|---" * 6 + "|")
    for row in import_module(f"bench_{part}").rows(seed):
        click.echo(f"| {' | '.join(cells(row))} |")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--seed", type=int, help="Repeat a run's inputs. By default they are fresh.")
def main(parts: tuple[str, ...], seed: int | None) -> None:
    seed = random.randrange(10**6) if seed is None else seed
    os.environ.pop("PYTHONUNBUFFERED", None)  # commands are timed with the usual buffering
    # As pip does on installing, so that no command is timed compiling its own source.
    for folder in "logicagent", "kb", "worlds":
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)
    if len(parts) == 1:
        print_table(parts[0], seed)
        return
    # Each part has a process of its own, or one would gain from another's shared decisions.
    for part in parts or PARTS:
        subprocess.run([sys.executable, __file__, part, f"--seed={seed}"], check=True)


if __name__ == "__main__":
    main()
