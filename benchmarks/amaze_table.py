"""How often the knowledge agent solves each class of AMaze maze, and by how long a path.

python benchmarks/amaze_table.py prints the table in docs/learn/amaze.md.
"""

import random
from collections.abc import Iterator
from itertools import islice

import click

from logicagent.episode import play
from logicagent.strategies import make_agent
from logicagent.worlds.amaze import AMazeWorld, Name, generate
from logicagent.worlds.amaze.names import CORNERS
from logicagent.worlds.amaze.world import CLASSES


def names(maze_class: str, rng: random.Random) -> Iterator[Name]:
    """Mazes of 5 to 20 cells a side, with one to three values for each kind that they use."""
    while True:
        values = [number / 20 for number in rng.sample(range(1, 21), 9)]
        tokens = [f"M{rng.randrange(10**9)}", f"{rng.randint(5, 20)}x{rng.randint(5, 20)}"]
        tokens += [rng.choice(CORNERS), "U" * (maze_class == "trivial")]
        for kind in "CLT":
            if kind in CLASSES[maze_class]:
                tokens += [f"{kind}{values.pop()}" for _ in range(rng.randint(1, 3))]
        tokens += [f"{share}{rng.choice([0.1, 0.25, 0.5, 0.75, 1])}" for share in "lt"]
        name = Name.parse(" ".join(tokens))
        if generate(name).maze_class == maze_class:
            yield name


def figures(mazes: list[Name], practice: int) -> list[str]:
    """The share solved and, over those, the mean of moves ÷ fewest moves."""
    worlds = (AMazeWorld(name, practice=practice) for name in mazes)
    ends = [play(world, make_agent(world)) for world in worlds]
    solved = [end.summary for end in ends if end.outcome == "goal"]
    ratio = sum(each["moves"] / each["shortest"] for each in solved) / max(len(solved), 1)
    return [f"{len(solved) / len(ends):.1%}", f"{ratio:.3f}"]


@click.command()
@click.option("--mazes", "count", type=click.IntRange(1), default=1000, help="Of each class.")
@click.option("--practice", type=click.IntRange(0), default=3)
@click.option("--seed", default=0)
def main(count: int, practice: int, seed: int) -> None:
    click.echo("| class | solved | path | solved, with practice | path, with practice |")
    click.echo("|---" * 5 + "|")
    for maze_class in CLASSES:
        mazes = list(islice(names(maze_class, random.Random(f"{seed} {maze_class}")), count))
        cells = [maze_class, *figures(mazes, 0), *figures(mazes, practice)]
        click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
