"""MDPs that are not lakes, beside QuantEcon."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from harness import Row, timed_cli, timed_process
from mdp_models import garnet, inventory, maze
from mdp_peers import ERROR, compare

from logicagent.worlds.gridworld import Grid
from logicagent.worlds.lake import Lake

PEER_SCRIPT = """
import sys, numpy as np, quantecon, scipy.sparse
rows = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
state, action, to = rows[:, :3].astype(int).T
pair = 4 * state + action
p = scipy.sparse.csr_matrix((rows[:, 3], (pair, to)))
r = np.bincount(pair, rows[:, 3] * rows[:, 4])
peer = quantecon.markov.DiscreteDP(r, p, 0.999, *np.divmod(np.arange(len(r)), 4))
print(peer.solve("mpi", epsilon=2e-6, max_iter=10**4).v[-1])
"""


def from_a_file(seed: int, folder: Path) -> Row:
    mdp, path = maze(seed, 100, 0.1), folder / "maze.csv"
    table = mdp.transition
    pair = table.rows
    columns = mdp.state[pair], mdp.action[pair], table.indices, table.data, mdp.reward[pair]
    header = "state,action,next_state,probability,reward"
    np.savetxt(path, np.column_stack(columns), "%.12g", ",", header=header, comments="")
    seconds, printed = timed_cli("solve", path, "--gamma", 0.999, "--format", "json", repeat=2)
    peer_seconds, value = timed_process(sys.executable, "-c", PEER_SCRIPT, path, repeat=2)
    assert abs(json.loads(printed)["value"][str(mdp.n_states - 1)] - float(value)) < 2 * ERROR
    return Row("100×100 maze with costs, from a CSV", "CLI", seconds, "QuantEcon", peer_seconds)


def large_grid(seed: int, folder: Path) -> Iterator[Row]:
    rng, cells, path = np.random.default_rng(seed), np.full((300, 300), ".", object), folder / "map"
    cells[1::2, 1::2][rng.random((150, 150)) < 0.1] = "#"
    cells[0, rng.choice(300, 2, replace=False)] = "+1", "-1"
    np.savetxt(path, cells, "%s")
    seconds, printed = timed_cli("solve", "grid", "--map", path)
    assert "converged in" in " ".join(printed.split())
    yield Row("solve a 300×300 grid world, γ = 1", "CLI", seconds)  # QuantEcon needs a discount
    yield compare("300×300 grid world", Grid.load(path).mdp, 0.999, 2, [20, 50])


def rows(seed: int) -> Iterator[Row]:
    """The settings that are left out are far from QuantEcon's best, and would take minutes."""
    walled = "300×300 maze with costs from 1 to 5", maze(seed, 300, 0.1), 0.999
    yield compare(*walled, 2, [100, 300, "pi"])
    with patch("logicagent.planning.tabular.fast.load_gauss_seidel", lambda: None):
        lake = Lake.generate(300, seed=seed, rules="gymnasium").mdp
        for *work, setting in [
            (*walled, 100),
            ("300×300 lake, gymnasium rules", lake, 0.99, 10),
        ]:
            yield replace(compare(*work, None, [setting]), note="without numba")
    yield compare("100×100 maze with no walls", maze(seed, 100, 0), 0.99, 1, [10, 30, 100, "pi"])
    yield compare("50×50 maze", maze(seed, 50, 0.1), 0.99, 1, [10, 30, 100, "pi"])
    yield compare("inventory of 5,000 × 20 orders", inventory(seed, 5000), 0.999, 1, [100, "pi"])
    for gamma in 0.9, 0.999:
        work = "Garnet, 20,000 states × 8 actions × 10 successors"
        yield compare(work, garnet(seed), gamma, 1, [5, 10, 20, 50])
    with TemporaryDirectory() as folder:
        yield from_a_file(seed, Path(folder))
        yield from large_grid(seed, Path(folder))
