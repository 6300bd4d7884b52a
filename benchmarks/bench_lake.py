"""Frozen lakes, beside QuantEcon, mdpsolver and Gymnasium."""

import json
import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
from gymnasium.envs.toy_text.frozen_lake import FrozenLakeEnv, generate_random_map
from harness import Row, timed, timed_cli, timed_process
from mdp_peers import ERROR, compare

from logicagent.gym import WorldEnv
from logicagent.planning.tabular.model import MDP
from logicagent.worlds.lake.lake import RULES, Lake

LAKES = [  # size, rules, γ, and the sweeps in a round around QuantEcon's best number
    *product([100], RULES, [0.9, 0.99, 0.999], [[5, 10, 20, 50]]),
    *product([300], RULES, [0.9, 0.999], [[5, 10, 20]]),
    *product([1000], ["qmul"], [0.9, 0.99], [[20]]),
]

PEER_SCRIPT = """
import gymnasium, numpy as np, quantecon
table = gymnasium.make("FrozenLake8x8-v1").unwrapped.P
p, r = np.zeros((64, 4, 64)), np.zeros((64, 4))
for s in table:
    for a in table[s]:
        for chance, to, reward, _ in table[s][a]:
            p[s, a, to] += chance
            r[s, a] += chance * reward
print(quantecon.markov.DiscreteDP(r, p, 0.99).solve().v[0])
"""
MEMORY_SCRIPT = """
from logicagent.planning.tabular import solve
from logicagent.worlds.lake.lake import Lake
assert solve(Lake.generate(1000, seed={seed}), 0.99).converged
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def beside_gymnasium(seed: int) -> Iterator[Row]:
    """Building a model, and stepping, beside Gymnasium's own FrozenLake."""
    desc = generate_random_map(100, 0.9, seed)
    seconds, mdp = timed(lambda: Lake.load("/".join(desc)).mdp, 3)
    peer_seconds, peer = timed(lambda: FrozenLakeEnv(desc=desc), 3)
    assert abs(MDP.of(peer).transition.scipy - mdp.transition.scipy).max() < 1e-12
    yield Row("build the model of a 100×100 lake", "API", seconds, "Gymnasium", peer_seconds, 2)

    actions = np.random.default_rng(seed).integers(4, size=100_000).tolist()

    def episodes(env):
        env.reset(seed=seed)
        ended = 0
        for action in actions:
            if any(env.step(action)[2:4]):
                ended += 1
                env.reset()
        return ended

    seconds, ours = timed(lambda: episodes(WorldEnv("lake", map="4x4")))
    peer_seconds, theirs = timed(lambda: episodes(FrozenLakeEnv()))
    assert abs(ours / theirs - 1) < 0.05  # the dice differ, so only the rates can agree
    yield Row("100,000 random steps on the 4×4 lake", "API", seconds, "Gymnasium", peer_seconds, 2)


def rows(seed: int) -> Iterator[Row]:
    seconds, printed = timed_cli(
        *["solve", "lake", "--map", "8x8", "--gamma", "0.99", "--format", "json"], repeat=3
    )
    peer_seconds, value = timed_process(sys.executable, "-c", PEER_SCRIPT, repeat=2)
    assert abs(json.loads(printed)["value"][0] - float(value)) < ERROR
    yield Row("solve Gymnasium's 8×8 lake", "CLI", seconds, "QuantEcon", peer_seconds, 2)
    yield compare("the 8×8 lake", Lake.load("big").mdp, 0.9, None, [5, 20, "pi"], True)
    yield from beside_gymnasium(seed)
    for size, rules, gamma, settings in LAKES:
        mdp = Lake.generate(size, seed=seed, rules=rules).mdp
        # Beyond these mdpsolver is far behind QuantEcon, and takes minutes.
        close = size == 100 and gamma < 0.999
        yield compare(f"{size}×{size} lake, {rules} rules", mdp, gamma, 2, settings, close)
    seconds, peak = timed_process(sys.executable, "-c", MEMORY_SCRIPT.format(seed=seed))
    assert int(peak) < 2 * 2**20
    work = "generate, build and solve a 1000×1000 lake, γ = 0.99"
    yield Row(work, "API", seconds, note=f"whole process, peak {int(peak) // 1024} MB")
