from dataclasses import replace
from statistics import fmean

import networkx as nx
import pytest

from logicagent import limits
from logicagent.agent import KnowledgeAgent
from logicagent.episode import play, trace
from logicagent.errors import InputError, InputWarning, LimitError
from logicagent.strategies import make_agent
from logicagent.worlds.grid import squares
from logicagent.worlds.sutton import SuttonWorld, read_maze
from logicagent.worlds.sutton.mapper import MapperRules
from logicagent.worlds.sutton.maze import Layout, SuttonMaze, generate
from logicagent.worlds.sutton.optimum import solve_maze

OBSTACLES = {(3, 3), (3, 4), (3, 5), (6, 2), (8, 4), (8, 5), (8, 6)}
SUTTON = SuttonMaze(9, 6, Layout(frozenset(squares(9, 6)) - OBSTACLES, (9, 6)), (1, 4))
DRAWN = ".......#G\n..#....#.\nS.#....#.\n..#......\n.....#...\n.........\n"


def trials(maze, agent, planner="search", **options):
    world = SuttonWorld(maze, **options)
    return play(world, make_agent(world, agent, planner)).summary["trial_steps"]


def shortest(maze):
    graph = nx.grid_2d_graph(range(1, maze.width + 1), range(1, maze.height + 1))
    return nx.shortest_path_length(graph.subgraph(maze.layout.free), maze.start, maze.layout.goal)


def mazes(count):
    """Generated mazes, with the start and the goal moved anywhere."""
    for seed in range(count):
        maze = generate(2 + seed % 13, 1 + seed % 11, 0.1 * (seed % 5), seed)
        fields = sorted(maze.layout.free, key=lambda field: hash((seed, *field)))
        yield replace(maze, start=fields[0], layout=replace(maze.layout, goal=fields[1]))


@pytest.mark.parametrize(
    "text",
    [
        DRAWN,
        "\ufeff\n" + DRAWN.lower().replace("\n", " \r\n\r\n"),
        "Sutton's maze, 9 by 6\n" + DRAWN,
        "\n".join("\t".join(row) for row in DRAWN.split()),
        "\n".join(", ".join(row) for row in DRAWN.split()),
        f"maze = {DRAWN.split()}",
        str([" ".join(row) for row in DRAWN.split()]),
        "/".join(DRAWN.split()),
        "```\n" + DRAWN.replace("...", "…") + "```",
    ],
)
def test_a_map_as_people_type_it(text):
    assert read_maze(text) == SUTTON == SuttonWorld().maze


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("S.\n.x\n.G", 2, 2, "unknown tile 'x'"),
        (".o.\nS.G", 1, 2, "unknown tile 'o'"),
        ("xoS.Gw\n......", 1, 1, "unknown tile 'x'"),
        ("S..\n.G", 2, None, "this one has 2 cells and the first has 3"),
        ("S.G\n. . s", 2, 5, "a second start"),
        ("xoo#o\nS...G", 1, 1, "unknown tile 'x'"),
        ("S..", 1, 1, "no goal"),
        ("S # \n  #G", 1, 2, "a cell is empty"),
        ("S,,#\n.,,G", 1, 3, "a cell is empty"),
        ("S\t.\n\t\n.\tG", 2, 1, "a cell is empty"),
        ("", None, None, "no map"),
        ("#x#\nA B", 1, 2, "unknown tile 'X'"),
        ("A #\n\n# B", 2, 1, "empty"),
        ("A #\n#  ", 1, 1, "no goal"),
        ("%%%%%\n%.P.%\n%%%%%", 2, 4, "a second goal"),
        ("%%%%%\n%.PG%\n%%%%%", 2, 4, "unknown tile 'G'"),
        ("%%%%%\n%.P%\n%%%%%", 2, None, "equally long"),
    ],
)
def test_a_bad_map(text, line, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_maze(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("A# B\n # #\n   #\n", "S#.G/.#.#/...#"),
        ("SuttonMaze one\r\n\r\na# b\r\n #\r\n   #\r\n\r\n", "S#.G/.#../...#"),
        ("  A B \n  # # \n      \n", "S.G/#.#"),
        ("%%%%%\n%P .%\n%%%%%\n", "#####/#S.G#/#####"),
        ("tiny\n  %%%%% \n\n  %P .%\n  %%%%%", "#####/#S.G#/#####"),
    ],
)
def test_harvards_and_berkeleys_mazes(text, ours):
    assert read_maze(text) == read_maze(ours)


def test_spaces_around_a_maze_are_kept_if_the_route_needs_them():
    with pytest.warns(InputWarning, match="spaces around"):
        assert read_maze("A# B\n # #\n    \n") == read_maze("S#.G/.#.#/....")


def test_the_rules():
    world = SuttonWorld(read_maze("S.G\n#.."), trials=2)
    assert world.percept() == (1, 1, 0, 1, 0)
    for action in "South", "West", "East", "East":
        world.execute(action)
    assert (world.at, world.score, world.outcome) == ((1, 2), 100, None)
    assert world.percept() == (1, 1, 0, 1, 1)
    for action in "East", "East":
        world.execute(action)
    assert (world.trial_steps, world.score, world.outcome) == ([4, 2], 200, "goal")


def test_the_mapper_finds_the_published_shortest_path():
    _, *steps, end = trace(SuttonWorld())
    assert end.summary["trial_steps"][2:] == [14] * 8
    assert any("a search of its map finds no route under 14" in str(step.plan) for step in steps)


def test_the_mapper_settles_by_the_third_trial_and_claims_nothing_false():
    doubted = 0
    for maze in mazes(120):
        _, *steps, end = trace(SuttonWorld(maze, trials=4), why=False)
        assert end.summary["trial_steps"][2:] == [shortest(maze)] * 2
        reasons = [step.plan.get("reason", "") for step in steps]
        claims = {reason.split(" step")[0] for reason in reasons if "a search" in reason}
        assert claims == {f"a search of its map finds no route under {shortest(maze)}"}
        doubted += any("may do" in reason for reason in reasons)
    assert doubted > 3


def test_the_mapper_makes_no_use_of_the_starts_name():
    for maze in mazes(20):
        world = SuttonWorld(maze, trials=3)
        end = play(world, KnowledgeAgent(MapperRules((-50, 7))))
        assert end.summary["trial_steps"] == trials(maze, "mapper", trials=3)


@pytest.mark.parametrize("method", ["vi", "pi"])
def test_the_localizer_reaches_the_optimum(method):
    solved = solve_maze(SUTTON, method)
    assert (solved["sets"], solved["shortest_path"]) == (127, 14)
    assert solved["mean_shortest_path"] == pytest.approx(8.782609, abs=1e-6)
    assert solved["mean_steps"] == pytest.approx(9.043478, abs=1e-6)
    starts = SUTTON.layout.starts
    walked = [trials(SUTTON, "localizer", method, start=start, trials=1)[0] for start in starts]
    assert fmean(walked) == pytest.approx(9.043478, abs=1e-6)


def test_the_localizers_labels_are_the_starts_that_give_the_same_percepts():
    for maze in mazes(18):
        world = SuttonWorld(maze, trials=2)
        agent = make_agent(world, "localizer")
        twins = {start: SuttonWorld(maze, start=start) for start in maze.layout.starts}
        while not world.outcome:
            action = agent.act(world.percept())
            twins = {s: twin for s, twin in twins.items() if twin.percept() == world.percept()}
            assert set(agent.known.labelled("S?" if len(twins) > 1 else "S!")) == set(twins)
            for each in world, *twins.values():
                each.execute(action)
        assert world.trial_steps[1] == shortest(maze)


@pytest.mark.parametrize("agent", ["mapper", "localizer"])
@pytest.mark.parametrize("text", ["S..#..G", "S#G", "...#...\n.S.#..G\n...#...", "S.#G"])
def test_an_unreachable_goal_is_reported(text, agent):
    world = SuttonWorld(read_maze(text))
    end = play(world, make_agent(world, agent))
    assert end.outcome == "stuck" and "cannot be reached" in end.summary["warning"]


def test_solve_leaves_out_fields_that_are_cut_off():
    solved = solve_maze(read_maze("S.#..G"))
    assert (solved["shortest_path"], solved["cut_off"], solved["mean_steps"]) == (None, 2, 1.5)


def test_too_many_sets_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "BELIEF_SETS", 100)
    with pytest.raises(LimitError, match="sets"):
        solve_maze(generate(9, 9, 0, 0))
    with pytest.raises(LimitError, match="121 fields"):
        SuttonWorld(size=11, obstacles=0).rules_for("localizer")


def test_generated_mazes():
    assert SuttonWorld(seed=1).maze == SuttonWorld(seed=1).maze != SuttonWorld(seed=2).maze
    assert shortest(SuttonWorld(size="1x2", obstacles=1).maze) == 1
    for options in (
        {"size": 1},
        {"size": 5000},
        {"trials": 10**12},
        {"start": "3,3"},
        {"start": "9,6"},
    ):
        with pytest.raises(InputError):
            SuttonWorld(**options)
