import csv
import json
import os
import signal
import statistics
import subprocess
import sys
import textwrap

import pytest

from logicagent import InputError, run
from logicagent.episode import play
from logicagent.evaluate import design, evaluate, play_all, workers
from logicagent.evaluate.sharing import Memo
from logicagent.loop import Episode
from logicagent.strategies import agent_maker, make_agent
from logicagent.worlds.registry import world_class
from logicagent.worlds.wumpus import WumpusWorld

STUDENT = """
    import random

    class Dice:
        def act(self, percept):
            print("thinking")
            if percept.breeze:
                raise KeyError("=scared")
            return random.choice(["Forward", "TurnLeft", "Climb"])
"""


@pytest.fixture
def student(tmp_path, monkeypatch):
    (tmp_path / "dice_agent.py").write_text(textwrap.dedent(STUDENT))
    monkeypatch.chdir(tmp_path)
    return "dice_agent:Dice"


SHARED = [
    ("wumpus", "cautious", 600, {}),
    ("wumpus", "cautious", 600, {"golds": 2, "carry_out": True}),
    ("wumpus", "gambler", 60, {}),
    ("wumpus", "hybrid", 40, {}),
    ("wumpus", "optimal", 100, {"size": 3}),
    ("grid", "planner", 40, {"map": "4x3"}),
    ("lake", "planner", 40, {"map": "small"}),
    ("lake", "cautious", 60, {"map": "misty", "fog": True}),
    ("sutton", "mapper", 60, {"size": "4x3", "trials": 3}),
    ("sutton", "localizer", 20, {"map": "sutton", "start": "random", "trials": 1}),
    ("amaze", "reader", 80, {"size": 4}),
    ("circular", "point-based", 20, {"length": 4, "kappa": 8}),
]


@pytest.mark.parametrize(("world", "agent", "episodes", "options"), SHARED)
def test_shared_decisions_equal_fresh_reasoning(world, agent, episodes, options):
    def actions(player, seed):
        episode, taken = Episode(kind(seed=seed, **options)), []
        while episode.outcome is None:
            taken.append(player.act(episode.world.percept()))
            episode.step(taken[-1])
        return taken

    kind = world_class(world)
    memo = Memo(agent_maker(kind, agent, "search", "incremental"))
    for seed in range(episodes):
        rules = kind(seed=seed, **options).rules_for(agent)
        assert actions(memo.agent(rules), seed) == actions(memo.make(rules), seed)


@pytest.mark.parametrize(("world", "agent", "episodes", "options"), SHARED)
def test_planning_leaves_the_state_alone_unless_the_rules_say_so(world, agent, episodes, options):
    changed = []
    for seed in range(5):
        made = world_class(world)(seed=seed, **options)
        player = make_agent(made, agent)

        def watched(percept, player=player, plan=player.plan):
            before = repr(player.known.state)
            found = plan(percept)
            changed.append(repr(player.known.state) != before)
            return found

        player.plan = watched
        Episode(made).play(player)
    assert any(changed) == getattr(player.rules, "planning_changes_state", False)


def test_eval_gives_what_single_episodes_give():
    worlds = [WumpusWorld(seed=seed) for seed in range(100)]
    fresh = [play(world, make_agent(world))[:3] for world in worlds]
    assert [game.results[0][:3] for game in play_all(design("wumpus", episodes=100))] == fresh


def test_statistics_and_paired_differences(cli, student):
    options = "eval", "wumpus", "--episodes", 300, "--agent", "cautious", "--agent", student
    rows = list(csv.DictReader(cli(*options, "--format", "csv").stdout.splitlines()))
    ours, theirs = ([float(row["score"]) for row in rows[i::2]] for i in range(2))
    found = json.loads(cli(*options, "--format", "json").stdout)
    assert found["mean_score"] == pytest.approx(statistics.mean(ours))
    assert found["stderr"] == pytest.approx(statistics.stdev(ours) / 300**0.5)
    gaps = [b - a for a, b in zip(ours, theirs)]
    assert found["differences"][0]["stderr"] == pytest.approx(statistics.stdev(gaps) / 300**0.5)
    assert 0 < found["agents"][1]["outcomes"]["failure"] < 300
    error = found["agents"][1]["first_failure"]["error"]
    assert error == "KeyError: '=scared' (dice_agent.py, line 8)"


def test_the_worst_episode_can_be_replayed(cli):
    lines = cli("eval", "wumpus", "--episodes", 50, "--seed", 3, "--size", 5).stdout.splitlines()
    worst = next(line for line in lines if "worst" in line).split()[3].strip("()")
    replay = next(line for line in lines if "replay" in line).split()[2:]
    assert f"Score {worst} " in cli(*replay).stdout


def test_jobs_change_nothing(student):
    results = [
        evaluate("wumpus", ["cautious", student], episodes=400, jobs=n).as_json() for n in (1, 3)
    ]
    assert results[0] == results[1]


def test_a_folder_of_maps(cli, tmp_path):
    (tmp_path / "=a.txt").write_text("A G")
    (tmp_path / "b.txt").write_text("A P G")
    for clutter in "notes.md", "Desktop.ini", "Thumbs.db", "b.txt~", "~$b.txt", "b.bak", "#b.txt#":
        (tmp_path / clutter).write_text("not a map")
    assert evaluate("wumpus", maps=tmp_path).as_json()["outcomes"] == {"gold": 1, "home": 1}
    (tmp_path / "c.txt").write_text("A ?")
    failed = cli("eval", "wumpus", "--maps", tmp_path, "--jobs", 2)
    assert failed.exit_code == 2 and "c.txt, line 1" in failed.stderr


def test_a_spreadsheet_in_the_folder_is_played_or_named(cli, tmp_path):
    (tmp_path / "near.txt").write_text("S 2")
    (tmp_path / "far.csv").write_text("S,.,8")
    (tmp_path / "scores.tsv").write_text("agent\tscore\nplanner\t3\n")
    options = "--noise", 0, "--step-reward", -1, "--format", "csv"
    done = cli("eval", "grid", "--maps", tmp_path, *options)
    assert [float(row["score"]) for row in csv.DictReader(done.stdout.splitlines())] == [6, 1]
    assert "scores.tsv is passed over" in done.stderr


def test_plot(cli, tmp_path):
    pytest.importorskip("matplotlib")
    cli("eval", "wumpus", "--episodes", 20, "--plot", tmp_path / "chart.png")
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_killing_a_dask_worker_changes_nothing():
    pytest.importorskip("distributed")
    from distributed import Client, LocalCluster

    experiment = design("wumpus", episodes=1500, size=6)
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        victim = min(client.run(os.getpid).values())
        episodes = play_all(experiment, scheduler=cluster.scheduler_address)
        played = [next(episodes)]
        os.kill(victim, signal.SIGKILL)
        played += episodes
    assert played == list(play_all(experiment))


CLUSTER = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
CAVE = "import os\nfrom logicagent.worlds.wumpus import WumpusWorld\nclass W(WumpusWorld):\n    "


def test_a_dask_worker_reads_an_edited_world_again_and_may_die_of_it(tmp_path, cli):
    pytest.importorskip("distributed")
    from distributed import LocalCluster

    file, scores = tmp_path / "edited.py", []
    settings = {"n_workers": 1, "scheduler_kwargs": {"allowed_failures": 0}}
    with LocalCluster(**settings, **CLUSTER) as cluster:
        address = cluster.scheduler_address
        for score in 1, 20:
            file.write_text(f"{CAVE}score = {score}")
            found = evaluate(f"{file}:W", episodes=1, map="textbook", scheduler=address)
            scores.append(found.agents[0].score.mean)
        file.write_text(f"{CAVE}def percept(self): os._exit(1)")
        failed = cli("eval", f"{file}:W", "--episodes=1", "--scheduler", address)
    assert scores == [990, 1009]
    assert failed.exit_code == 2 and "kept dying" in failed.stderr


def test_a_dask_scheduler_with_no_workers(cli, monkeypatch):
    pytest.importorskip("distributed")
    from distributed import LocalCluster

    monkeypatch.setattr(workers, "_PATIENCE", 1)
    with LocalCluster(n_workers=0, **CLUSTER) as cluster:
        failed = cli("eval", "wumpus", "--scheduler", cluster.scheduler_address)
    assert failed.exit_code == 2 and "has no workers" in failed.stderr


def test_a_dask_scheduler_that_closes(monkeypatch):
    pytest.importorskip("distributed")
    from distributed import LocalCluster

    monkeypatch.setattr(workers, "_PATIENCE", 1)
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", **CLUSTER) as cluster:
        episodes = play_all(design("wumpus", episodes=10**5), scheduler=cluster.scheduler_address)
        next(episodes)
    with pytest.raises(InputError, match="lost the Dask scheduler"):
        list(episodes)


def test_a_script_with_no_main_guard_is_told_so(tmp_path):
    script = """
        import multiprocessing
        from logicagent.evaluate import evaluate
        multiprocessing.set_start_method("spawn", force=True)
        evaluate("wumpus", episodes=10, jobs=2)
    """
    (tmp_path / "mark.py").write_text(textwrap.dedent(script))
    done = subprocess.run([sys.executable, tmp_path / "mark.py"], capture_output=True, text=True)
    last = [line for line in done.stderr.splitlines() if "InputError" in line][-1]
    assert 'if __name__ == "__main__":' in last


def test_a_local_worker_that_dies_or_is_refused_stops_the_run(tmp_path, cli):
    for name, body in {"died": "os._exit(1)", "is not one of": "self.execute('Fly')"}.items():
        file = tmp_path / f"{name[:2]}.py"
        file.write_text(f"{CAVE}def percept(self): {body}")
        failed = cli("eval", f"{file}:W", "--episodes=4", "--jobs=2")
        assert failed.exit_code == 2 and name in failed.stderr


def test_the_share_of_caves_that_cannot_be_won(cli):
    import networkx

    def winnable(cave):
        squares = networkx.grid_2d_graph(range(1, 5), range(1, 5))
        squares.remove_nodes_from(cave.pits)
        return bool(cave.golds & networkx.node_connected_component(squares, cave.start))

    buried, lost = design("wumpus", episodes=2000).hardships().shares.values()
    assert buried == pytest.approx(0.21, abs=0.02)  # the textbook's figure
    assert lost == sum(not winnable(WumpusWorld(seed=seed).cave) for seed in range(2000)) / 2000
    assert "cannot be won" in cli("eval", "wumpus", "--episodes", 20).stdout


def test_a_world_is_given_by_name():
    with pytest.raises(TypeError, match="the name of a world"):
        evaluate(WumpusWorld())


def test_the_agent_in_fog_is_named_as_in_run():
    assert design("lake", fog=True).agents == (run("lake", fog=True).events[0].agent,)
    assert design("lake").agents == ("planner",)
