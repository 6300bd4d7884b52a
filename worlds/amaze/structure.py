"""What can be said of a whole maze: its graph, and how hard it is, as entropies in bits."""

from collections import Counter
from math import log2
from typing import TYPE_CHECKING, Any, NamedTuple

from logicagent.worlds.amaze.maze import OPEN_SIDES, SIDES, WALL, Maze, Reading, reading, sign_in
from logicagent.worlds.grid import ahead

if TYPE_CHECKING:
    import networkx as nx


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
        "inputs": list(map(list, maze.readings)),
        "surprisingness": {"all": metrics.surprisingness, "path": metrics.path_surprisingness},
        "deceptiveness": metrics.deceptiveness,
        "trap_deceptiveness": metrics.trap_deceptiveness,
        "structure": structure(maze),
    }


def graph(maze: Maze) -> "nx.Graph":
    """Cells as nodes and passages as edges. A cell with a sign has the attribute `sign`."""
    import networkx as nx

    passages = nx.Graph(name=str(maze.name))
    passages.add_nodes_from(maze.walls)
    passages.add_edges_from(
        (cell, ahead(cell, side))
        for cell, walls in maze.walls.items()
        for side in OPEN_SIDES[walls]
    )
    nx.set_node_attributes(passages, maze.signs, "sign")
    return passages


def structure(maze: Maze) -> dict[str, int]:
    """Counts over the cells that are connected to the start."""
    import networkx as nx

    passages = graph(maze)
    from_start = nx.single_source_shortest_path_length(passages, maze.start)
    degrees = [degree for _, degree in passages.degree(from_start)]
    ends = [degree for _, degree in passages.degree([maze.start, maze.goal])]
    # In a tree, the cell farthest from any cell is one end of a longest path.
    farthest = max(from_start, key=from_start.get)
    return {
        "reachable_cells": len(from_start),
        "components": nx.number_connected_components(passages),
        "junctions": sum(degree > 2 for degree in degrees),
        "dead_ends": degrees.count(1) - ends.count(1),
        "diameter": nx.eccentricity(passages.subgraph(from_start).copy(), farthest),
        "deepest_side_passage": len(list(nx.bfs_layers(passages, maze.solution))) - 1,
    }


class Metrics(NamedTuple):
    surprisingness: float  # over every input that the maze can give
    path_surprisingness: float  # over the inputs along the solution
    deceptiveness: float  # as the original library computes it
    trap_deceptiveness: float  # as its paper defines it: over traps alone


def measure(maze: Maze) -> Metrics:
    path = maze.readings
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
