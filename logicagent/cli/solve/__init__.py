"""`solve`: the solver that is registered for a world, or for a kind of file."""

import os
from itertools import product
from pathlib import Path
from typing import Any

import click

from logicagent.agent import KnowledgeAgent
from logicagent.cli import LazyGroup
from logicagent.cli.output import Output, one_of, output_options
from logicagent.cli.worlds import on_world
from logicagent.render import optima
from logicagent.render.blocks import Group
from logicagent.worlds.registry import SUMMARIES

Options = dict[str, Any]  # those of the world that the user gave
_SWEPT_MAZE = 50 * 50  # cells. Sweeps show the value spread, but a larger maze needs very many
_METHOD = "Value iteration or policy iteration."
_NOT_NEGATIVE = click.FloatRange(min=0)


@click.command()
@click.option("--size", default="4", help="3, or 5x3: up to 16 squares.")
@output_options("text", "json")
def _wumpus(kind: Any, options: Options, size: str, output: Output) -> None:
    """The best expected score that any agent can have, over all caves of one size.

    The policy is cached, and `run wumpus --agent optimal` follows it.
    """
    from logicagent.worlds.wumpus.actions import Percept
    from logicagent.worlds.wumpus.strategies.optimal import optimal_policy

    rules = kind(seed=0, size=size, **options).rules
    policy, openings = optimal_policy(rules.variant), []
    senses = product((None, "Breeze"), (None, "Stench"))
    for (breeze, stench), ([chance], _) in zip(senses, policy.cave.beginnings()):
        if chance:
            agent = KnowledgeAgent(rules, kind.strategies["optimal"](rules))
            agent.act(percept := Percept(stench, breeze, None, None, None))
            assert agent.current_plan is not None
            move, value = agent.current_plan.choices[0]
            sensed = ", ".join(filter(None, percept)) or "nothing"
            openings.append({"percept": sensed, "chance": chance, "move": move, "value": value})
    home = max(1 - policy.gold - policy.death, 0)
    solved = {
        "size": [rules.variant.width, rules.variant.height],
        "states": policy.states_solved,
        "start_value": policy.start_value,
        "outcomes": {"gold": policy.gold, "home": home, "dead": policy.death},
        "openings": openings,
    }
    output.write_result(solved, optima.cave(solved))


@click.command()
@click.option("--method", type=one_of(["vi", "pi"]), default="vi", help=_METHOD)
@output_options("text", "json")
def _sutton(kind: Any, options: Options, method: str, output: Output) -> None:
    """The fewest steps to the goal, from a known start and from an unknown one."""
    from logicagent.worlds.sutton.optimum import solve_maze

    world = kind(**options)
    solved = solve_maze(world.maze, method)
    output.write_result(solved, optima.sutton(world, solved))


@click.command()
@click.option("--method", type=one_of(["vi", "pi"]), help=_METHOD)
@output_options("text", "json")
def _amaze(kind: Any, options: Options, method: str | None, output: Output) -> None:
    """Plan with the whole maze in sight, then follow the plan."""
    from logicagent.planning.tabular import METHODS, solve
    from logicagent.worlds.amaze.maze import SIDES
    from logicagent.worlds.amaze.simulation import as_mdp

    world = kind(**options)
    maze, episode, mdp = world.maze, world.simulation, as_mdp(world.maze)
    solution = solve(mdp, 1, method or ("vi" if mdp.n_states <= _SWEPT_MAZE else "pi"))
    policy, route = solution.policy.tolist(), ""
    while not episode.done:
        side = policy[mdp.state_number(episode.cell)]
        route += SIDES[side]
        episode.follow([side])
    solved = {"name": str(maze.name), "start_value": solution.value_by_name[maze.start]}
    solved |= {"states": mdp.state_names, "value": solution.value.tolist(), "policy": policy}
    for name in "iterations", "converged", "error_bound", "seconds":
        solved[name] = getattr(solution, name)
    for name in "mode", "success", "steps", "collisions", "total_reward", "normalized_reward":
        solved[name] = getattr(episode, name)
    solved |= {"route": route, "deadline": episode.deadline}
    output.write_result(solved, optima.amaze(maze, METHODS[solution.method], solved))


@click.command()
@click.option("--gamma", type=float, help="The discount γ. [default: the model's own]")
@click.option("--seed", type=click.IntRange(0), default=0, help="Fixes everything random.")
@click.option("--time-limit", type=_NOT_NEGATIVE, default=2.0, help="Stop after these seconds.")
@click.option("--precision", type=_NOT_NEGATIVE, default=1e-6, help="Stop at this gap.")
@click.option(
    "--simulate",
    "episodes",
    type=click.IntRange(2, 10**7),
    metavar="N",
    help="Then run the policy, and QMDP, for N episodes.",
)
@output_options("text", "json", "alpha", "pomdp")
def _pomdp(
    *world: Any, gamma: float | None, seed: int, episodes: int, output: Output, **stopping: Any
) -> None:
    """Bound the value of a POMDP, and find a policy.

    The format "alpha" is the policy's vectors, and "pomdp" is the model itself, unsolved.
    """
    from logicagent.planning.alpha import qmdp, simulate
    from logicagent.planning.point_based import solve_pomdp
    from logicagent.worlds.pomdp_reader import read_pomdp
    from logicagent.worlds.pomdp_writer import pomdp_lines

    if world:
        kind, options = world
        circular = kind(**options, seed=seed, **({} if gamma is None else {"gamma": gamma}))
        title, model = circular.title(), circular.maze.pomdp
    else:
        title = str(click.get_current_context().info_name)
        model = read_pomdp(title, gamma)
    if output.format == "pomdp":
        output.write(pomdp_lines(model))
        return
    bounds = solve_pomdp(model, seed=seed, **stopping)
    if output.format == "alpha":
        output.write(bounds.policy.lines())
        return
    policies = {"policy": bounds.policy, "qmdp": qmdp(model)} if episodes else {}
    runs = {name: simulate(model, policy, episodes, seed) for name, policy in policies.items()}
    solved = optima.pomdp_fields(bounds, runs)
    sizes, *rest = optima.pomdp(bounds, solved)
    output.write_result(solved, [Group([title, sizes]), *rest])


# Each world's own solver, if it has one, and the options that matter only to an episode.
_SOLVERS = {
    "wumpus": (_wumpus, ["map", "seed", "axioms"]),
    "grid": (None, ["seed", "max_steps"]),
    "lake": (None, ["fog", "max_steps"]),
    "sutton": (_sutton, ["trials"]),
    "amaze": (_amaze, ["practice"]),
    "circular": (_pomdp, []),
}
_CHOICES = SUMMARIES | {
    "FILE.mdp": "An MDP in Cassandra's format.",
    "FILE.csv": "An MDP: state, action, next_state, probability, reward.",
    "FILE.pomdp": "A POMDP in Cassandra's format.",
    "gym:NAME": "A Gymnasium environment that has a P table, such as gym:Taxi-v4.",
    "module:Class": "A world of your own that has an `mdp` or a TabularGoal.",
}


def _load(name: str) -> click.Command | None:
    """A solver that is given no world finds its model by `name`, the context's `info_name`."""
    from logicagent.cli.solve import tabular  # loads numpy, which `solve --help` does without

    if name in _SOLVERS:
        solver, left_out = _SOLVERS[name]
        return on_world(solver or tabular.command, name, *left_out)
    suffix = Path(name).suffix.lower()
    if suffix in (".mdp", ".csv", ".tsv") or name.startswith("gym:"):
        return tabular.command
    if suffix == ".pomdp" or os.path.isfile(name):
        return _pomdp
    return on_world(tabular.command, name) if ":" in name else None


command = LazyGroup(
    _CHOICES, _load, help="Values and a policy.", subcommand_metavar="WORLD [OPTIONS]"
)
