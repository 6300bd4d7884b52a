"""Planning: the sweeps that solve a grid."""

from logicagent import limits
from logicagent.errors import check_choice
from logicagent.planning.tabular import solve
from logicagent.render.policy.sweeps import SweepLog
from logicagent.render.policy.view import view_of
from logicagent.site.jobs import Json, number
from logicagent.source import Source
from logicagent.worlds.gridworld import Grid, GridWorld

_MOST_SQUARES = 24 * 24  # a larger model would be handed to scipy, which a browser lacks


def sweep(grid: str, gamma: str, noise: str, reward: str, solver: str) -> Json:
    drawn = Grid(Source(grid, "grid"), number(reward, "reward"), number(noise, "noise"))
    limits.require(len(drawn.squares), _MOST_SQUARES, "squares in the browser")
    world, log = GridWorld(drawn, gamma=number(gamma, "gamma")), SweepLog(view_of(drawn))
    solution = solve(drawn, world.gamma, check_choice(solver, ["vi", "pi"], "solver"), on_sweep=log)
    return {"page": log.replay(f"{world.title()}, γ = {world.gamma:g}", solution)}
