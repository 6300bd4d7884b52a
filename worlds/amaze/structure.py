"""A maze as a networkx graph, and what the graph says of it."""

import networkx as nx

from logicagent.worlds.amaze.maze import EAST, NORTH, OPEN_SIDES, Maze
from logicagent.worlds.grid import ahead


def graph(maze: Maze) -> nx.Graph:
    """Cells as nodes and passages as edges. A cell with a sign has the attribute `sign`."""
    passages = nx.Graph(name=str(maze.name))
    passages.add_nodes_from(maze.walls)
    passages.add_edges_from(
        (cell, ahead(cell, side))
        for cell, walls in maze.walls.items()
        for side in OPEN_SIDES[walls]
        if side in (EAST, NORTH)  # which names each passage once
    )
    nx.set_node_attributes(passages, maze.signs, "sign")
    return passages


def structure(maze: Maze) -> dict[str, int]:
    """Counts over the cells that are connected to the start."""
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
