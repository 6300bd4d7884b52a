"""What is true of a maze, as plain data, and how hard it is: two kinds of entropy over its
discrete inputs, in bits."""

from collections import Counter
from math import log2
from typing import Any, NamedTuple

from logicagent.worlds.amaze.maze import (
    ARROWS,
    OPEN_SIDES,
    SIDES,
    WALL,
    Cell,
    Maze,
    Reading,
    path_readings,
    reading,
    sign_in,
)

LEGEND = {"S": "start", "G": "goal", "·": "solution", "C": "clue", "L": "lure", "T": "trap"}


def letters(maze: Maze) -> dict[Cell, str]:
    """What to write on a map. A sign also gets its arrow."""
    marks = dict.fromkeys(maze.solution, "·") | {maze.start: "S", maze.goal: "G"}
    for cell, sign in maze.signs.items():
        marks[cell] = ("S" if cell == maze.start else sign.kind[0].upper()) + ARROWS[sign.side]
    return marks


def facts(maze: Maze) -> dict[str, Any]:
    """`walls` has a row for each y from 0, and in it a hex digit for each x."""
    metrics = measure(maze)
    return {
        "name": str(maze.name),
        "size": [maze.width, maze.height],
        "start": list(maze.start),
        "end": list(maze.goal),
        "walls": [
            "".join(f"{maze.walls[x, y]:x}" for x in range(maze.width)) for y in range(maze.height)
        ],
        "solution": list(map(list, maze.solution)),
        "intersections": len(maze.intersections),
        "maze_class": maze.maze_class,
        "signs": [
            {"index": index, "kind": kind, "shape": shape, "value": value, "dir": SIDES[side]}
            for index, cell in enumerate(maze.solution)
            if cell in maze.signs
            for kind, shape, value, side in [maze.signs[cell]]
        ],
        "inputs": list(map(list, path_readings(maze))),
        "surprisingness": {"all": metrics.surprisingness, "path": metrics.path_surprisingness},
        "deceptiveness": metrics.deceptiveness,
        "trap_deceptiveness": metrics.trap_deceptiveness,
    }


class Metrics(NamedTuple):
    surprisingness: float  # over every input that the maze can give
    path_surprisingness: float  # over the inputs along the solution
    deceptiveness: float  # as the original library computes it
    trap_deceptiveness: float  # as its paper defines it: over traps alone


def measure(maze: Maze) -> Metrics:
    path = path_readings(maze)
    ambiguity = _ambiguity(path)
    on_traps = dict.fromkeys(
        seen
        for cell, seen in zip(maze.solution, path)
        if cell in maze.signs and maze.signs[cell].kind == "trap"
    )
    return Metrics(
        _entropy(_all_readings(maze, path[0])),
        _entropy(Counter(path)),
        _deceptiveness(path, maze.route, ambiguity),
        sum((ambiguity[seen] for seen in on_traps), 0.0),
    )


def _entropy_term(p: float) -> float:
    return p * log2(1 / p)


def _entropy(counts: Counter[Reading]) -> float:
    total = counts.total()
    return sum(_entropy_term(count / total) for count in counts.values())


def _all_readings(maze: Maze, first: Reading) -> Counter[Reading]:
    """The first input, and each cell's input as it is entered from each of its open sides."""
    cells = maze.walls if maze.intersections else maze.solution
    looks = Counter((maze.walls[cell], maze.signs.get(cell)) for cell in cells)
    counts = Counter([first])
    for (walls, sign), count in looks.items():
        for origin in OPEN_SIDES[walls]:
            counts[reading(walls, origin, sign)] += count
    return counts


def _ambiguity(path: list[Reading]) -> dict[Reading, float]:
    """Each input's share of the entropy among the inputs with the same walls and origin."""
    alike = Counter(seen[:4] for seen in path)
    return {seen: _entropy_term(count / alike[seen[:4]]) for seen, count in Counter(path).items()}


def _deceptiveness(path: list[Reading], route: list[int], ambiguity: dict[Reading, float]) -> float:
    """The ambiguity of the inputs that ever show a wrong way. An input with no sign counts as
    showing east, as in the original library.

    Junctions are weighted by the share of corridors on the path, and the other way round.
    """
    shown = {seen: sign_in(seen)[1] for seen in ambiguity}
    junctions = {seen for seen in ambiguity if seen[:4].count(WALL) <= 1}
    misleading = {seen for seen, side in zip(path, [*route, None]) if shown[seen] != side}
    share = sum(seen in junctions for seen in path) / len(path)
    return sum(
        bits * (1 - share if seen in junctions else share)
        for seen, bits in ambiguity.items()
        if seen in misleading
    )
