"""The solver of every tabular model: a grid, a lake, a file, Gymnasium's or a user's own."""

from collections.abc import Mapping
from dataclasses import replace
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import click

from logicagent import limits
from logicagent.agent import KnowledgeAgent
from logicagent.cli.output import Output, note, one_of, output_options, picture_option, replacing
from logicagent.cli.solve.policies import read_policy
from logicagent.errors import InputError
from logicagent.planning import tabular
from logicagent.render.policy.report import SolvedModel
from logicagent.render.policy.sweeps import KEPT_STATES, SweepLog
from logicagent.render.policy.view import LakeView, MapView, View, view_of
from logicagent.worlds import TabularGoal, World
from logicagent.worlds.gridworld import GridWorld
from logicagent.worlds.lake.lake import GAMMA
from logicagent.worlds.lake.world import LakeWorld, choose_lake
from logicagent.worlds.mdp import read_model

SLOW = 0.5  # seconds of solving, which is about what numba takes to load
_SWEPT = 32 * 32  # squares of a grid, up to which the default method is value iteration


class _Chosen(NamedTuple):
    """The model that the command line names."""

    title: str
    view: View
    gamma: float | None  # its own discount, if it has one
    facts: Mapping[str, Any] = {}  # for JSON
    method: str | None = None  # its own default


@click.command()
@click.option("--gamma", type=float, help="The discount γ. [default: the model's own]")
@click.option(
    "--method",
    type=one_of(tabular.METHODS),
    help="Value iteration, policy iteration, or the fast method. [default: by size]",
)
@click.option("--theta", type=float, help="The error allowed in a value. [default: 1e-7]")
@click.option("--max-iterations", type=click.IntRange(1), help="[default: 100000]")
@click.option("--horizon", type=click.IntRange(0), metavar="K", help="Stop after K sweeps.")
@click.option(
    "--evaluate",
    metavar="POLICY",
    help="The values of a policy: uniform, an action to take always, or a file.",
)
@click.option("--why", metavar="STATE", help="Write out this state's Bellman backup.")
@click.option("--sweeps", is_flag=True, help="Show the convergence, sweep by sweep.")
@click.option("--compare", is_flag=True, help="Run all three methods.")
@click.option("--exact", is_flag=True, help="Give the start's value as a formula in γ.")
@picture_option("--heatmap", "Save a heat map of the values.")
@output_options("text", "json", "latex", "html")
def command(
    *world: Any,
    gamma: float | None,
    method: str | None,
    evaluate: str | None,
    why: str | None,
    sweeps: bool,
    compare: bool,
    exact: bool,
    heatmap: Path | None,
    output: Output,
    **stopping: Any,
) -> None:
    """The optimal values and policy. The format "html" replays the sweeps."""
    name = str(click.get_current_context().info_name)
    model = _of_world(gamma, *world) if world else _named(name)
    view, mdp, horizon = model.view, model.view.mdp, stopping["horizon"]
    if (gamma := model.gamma if gamma is None else gamma) is None:
        raise InputError("this model does not give its discount; add one, such as --gamma 0.9")
    optimal = evaluate is None and horizon is None
    for refused, cause in [
        (compare and not optimal, "--compare does not go with --horizon or --evaluate"),
        (evaluate and method, "--method finds a policy, and --evaluate is given one"),
        (exact and horizon is not None, "--exact does not go with --horizon"),
        (exact and view.start is None, "--exact needs a model that has one start"),
        (why and horizon == 0, "no state is backed up before the first sweep"),
        (heatmap and not isinstance(view, MapView), "--heatmap needs a model with a map"),
    ]:
        if refused:
            raise InputError(cause)
    if output.format == "html":
        limits.require(mdp.n_states, KEPT_STATES, "states in a replay")
    state = None if why is None else view.find(why)

    stopping = {option: value for option, value in stopping.items() if value is not None}
    log, title = SweepLog(view), f"{model.title}, γ = {gamma:.15g}"
    on_sweep = log if sweeps or output.format == "html" else None
    if evaluate is None:
        solution = tabular.solve(mdp, gamma, method or model.method, on_sweep=on_sweep, **stopping)
        policy = solution.policy
    else:
        policy, title = read_policy(evaluate, view), f"{title}, policy {evaluate}"
        solution = tabular.evaluate(mdp, policy, gamma, on_sweep=on_sweep, **stopping)
    solved = SolvedModel(title, view, solution, log, state)
    if compare:
        solved.compared = [
            solution if rival == method else tabular.solve(mdp, gamma, rival, **stopping)
            for rival in tabular.METHODS
        ]
    if exact:
        from logicagent.planning.exact import value_formula  # loads sympy

        solved.formula = value_formula(mdp, policy, view.start or 0)
    _write(solved, model.facts, output, heatmap)
    on_a_lake = isinstance(view, LakeView) and optimal and solution.converged
    if on_a_lake and gamma > 0 and solution.value[view.start] == 0:
        note("No goal can be reached from the start.")


def _write(
    solved: SolvedModel, facts: Mapping[str, Any], output: Output, heatmap: Path | None
) -> None:
    solution = solved.solution
    if output.format == "json":
        output.write_json({**facts, **solved.json()})
    elif output.format == "html":
        output.write(solved.sweeps.replay(solved.title, solution, solved.state))
    else:
        output.write_blocks(solved.blocks())
    if not solution.converged and (output.format != "text" or output.path):
        note(f"Not converged: {solution.warning}.")
    if any(run.missed_numba and run.seconds > SLOW for run in (solution, *solved.compared)):
        note('This would be solved sooner with numba: run pip install ".[fast]" in the clone.')
    if heatmap:
        from logicagent.render.heatmap import heatmap as drawn

        with replacing(heatmap) as scratch:
            drawn(solution, solved.view).savefig(scratch)


def _of_world(gamma: float | None, kind: type[World], options: dict[str, Any]) -> _Chosen:
    """A world's `mdp`, or else the first TabularGoal of its agent."""
    if kind is LakeWorld:  # no world is made, as an episode refuses γ = 0
        lake, origin = choose_lake(**options)
        facts = {"size": [lake.width, lake.height], "rules": lake.rules, "slip": lake.ice.slip}
        facts |= {"actions": lake.ice.actions, "start": lake.start}
        return _Chosen(f"Frozen lake ({origin}), {lake.describe()}", LakeView(lake), GAMMA, facts)
    if gamma is not None and "gamma" in signature(kind).parameters:
        options["gamma"] = gamma
    world = kind(**options)
    if isinstance(world, GridWorld):
        facts = world.facts() | {"actions": world.actions}
        facts = {name: facts[name] for name in ("size", "start", "step_reward", "noise", "actions")}
        method = "vi" if len(world.grid.squares) <= _SWEPT else None
        return _Chosen(world.title(), view_of(world), world.gamma, facts, method)
    if hasattr(world, "mdp"):
        return _Chosen(world.title(), view_of(world), getattr(world, "gamma", None))
    agent, percept = KnowledgeAgent(world.rules), world.percept()
    agent.perceive(percept)
    for goal in agent.strategy(agent.known, percept):
        if isinstance(goal, TabularGoal):
            mdp = replace(goal.mdp, action_names=goal.actions)
            view = View(mdp, goal.state)
            if goal.on_a_map:
                view = MapView(mdp, world.board(), goal.squares, goal.state)
            return _Chosen(world.title(), view, goal.gamma)
    cause = f"{kind.__name__} has no model to solve"
    raise InputError(f"{cause}: give it an `mdp`, or let its goals() yield a TabularGoal")


def _named(name: str) -> _Chosen:
    """The model in a file, or in gym:NAME."""
    if not name.startswith("gym:"):
        mdp = read_model(name)
        return _Chosen(name, View(mdp), mdp.discount)
    try:
        import gymnasium

        import logicagent.gym  # noqa: F401  (it registers ours)
    except ImportError:
        raise InputError("this needs Gymnasium: install logicagent with the extra [gym]") from None
    name = name.removeprefix("gym:")
    try:
        environment = gymnasium.make(name).unwrapped
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"Gymnasium cannot make {name}: {error}") from None
    if not (hasattr(environment, "P") or hasattr(getattr(environment, "world", None), "mdp")):
        raise InputError(f"{name} has no P table of its transitions, so it cannot be solved")
    return _Chosen(name, view_of(environment), None)
