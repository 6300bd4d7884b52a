from collections import Counter

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from logicagent.worlds.amaze.generation import generate
from logicagent.worlds.amaze.structure import graph, measure, structure
from logicagent.worlds.grid import ahead

mazes = st.builds(
    "M{} {}x{} {} {} {} l{} L.2 L.3 t{} T.5".format,
    st.integers(0, 10**6),
    st.integers(2, 9),
    st.integers(2, 9),
    st.sampled_from(["SW", "SE", "NE", "NW"]),
    st.sampled_from(["", "R", "U"]),
    st.sampled_from(["", "C1", "C1_C.9"]),
    *[st.sampled_from([0, 0.5, 1])] * 2,
).map(generate)


@given(mazes)
def test_the_solution_is_the_only_path_between_opposite_corners(maze):
    passages = graph(maze)
    assert nx.is_forest(passages) if maze.name.unicursive else nx.is_tree(passages)
    assert nx.shortest_path(passages, maze.start, maze.goal) == maze.solution
    assert [abs(a - b) + 1 for a, b in zip(maze.start, maze.goal)] == [maze.width, maze.height]
    assert passages.degree(maze.start) == 1
    assert generate(str(maze.name)).signs == maze.signs


@given(mazes)
def test_each_kind_of_sign_stands_and_points_as_it_should(maze):
    passages = graph(maze)
    for cell, sign in maze.signs.items():
        index, shown = maze.solution.index(cell), ahead(cell, sign.side)
        assert (passages.degree(cell) > 2) == (sign.kind != "lure")
        assert (shown == maze.solution[index + 1]) == (sign.kind == "clue")
        if sign.kind == "trap":
            assert passages.has_edge(cell, shown)
            assert shown not in maze.solution


@given(mazes)
def test_structure_and_entropy_against_the_libraries(maze):
    passages = graph(maze)
    reachable = passages.subgraph(nx.node_connected_component(passages, maze.start)).copy()
    depths = nx.multi_source_dijkstra_path_length(passages, set(maze.solution))
    assert structure(maze)["diameter"] == nx.diameter(reachable)
    assert structure(maze)["deepest_side_passage"] == max(depths.values())
    counts = list(Counter(maze.readings).values())
    assert measure(maze).path_surprisingness == pytest.approx(entropy(counts, base=2))


def test_classes():
    signs = ["U", "", "C1", "C1_l.5_L.2", "C1_t.5_T.5", "C1_l.5_L.2_t.5_T.5"]
    classes = [generate(f"M7_{tokens}").maze_class for tokens in signs]
    assert classes == ["trivial", "invalid", "simple", "lures", "traps", "complex"]


def test_known_deceptiveness():
    metrics = measure(generate("M1_50x50_C1_l0.25_L.25_t0.5_T.5"))
    assert metrics.deceptiveness == pytest.approx(3.005923, abs=1e-6)
    assert metrics.trap_deceptiveness == pytest.approx(2.381897, abs=1e-6)
