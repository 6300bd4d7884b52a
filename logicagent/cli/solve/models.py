"""`solve` for a user's model: a file, a Gymnasium environment, or a world that has a model."""

from typing import Any

import click

from logicagent.agent import KnowledgeAgent
from logicagent.cli.solve import options_of
from logicagent.cli.solve.tabular import Request, request_options
from logicagent.errors import InputError
from logicagent.render.solved.layout import Layout, Map, layout_of
from logicagent.worlds import TabularGoal, World

_GAMMA = click.option("--gamma", type=float, help="The discount γ, unless the model gives it.")


def _discount(given: float | None, own: float | None = None) -> float:
    if (gamma := own if given is None else given) is None:
        raise InputError("this model does not give its discount; add one, such as --gamma 0.9")
    return gamma


def file_command(path: str) -> click.Command:
    @click.command()
    @_GAMMA
    @request_options
    def command(request: Request, gamma: float | None) -> None:
        """Solve a .mdp file, or a CSV with the columns state, action, next_state, probability
        and reward. The format "html" replays the sweeps."""
        from logicagent.worlds.mdp import read_model

        mdp = read_model(path)
        request.answer(path, Layout(mdp), _discount(gamma, mdp.discount), {})

    return command


def gym_command(name: str) -> click.Command:
    @click.command()
    @_GAMMA
    @request_options
    def command(request: Request, gamma: float | None) -> None:
        """Solve a Gymnasium environment that has a P table, such as gym:Taxi-v4."""
        request.answer(name, layout_of(_environment(name)), _discount(gamma), {})

    return command


def _environment(name: str) -> Any:
    try:
        import gymnasium

        import logicagent.gym  # noqa: F401  (it registers ours)
    except ImportError:
        raise InputError("this needs Gymnasium: install logicagent with the extra [gym]") from None
    try:
        environment = gymnasium.make(name).unwrapped
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"Gymnasium cannot make {name}: {error}") from None
    if not (hasattr(environment, "P") or hasattr(getattr(environment, "world", None), "mdp")):
        raise InputError(f"{name} has no P table of its transitions, so it cannot be solved")
    return environment


def world_command(kind: type[World]) -> click.Command:
    @_GAMMA
    @request_options
    def call(request: Request, gamma: float | None, **options: Any) -> None:
        """Solve the world's `mdp`, or else the first TabularGoal of its agent."""
        given = {name: value for name, value in options.items() if value is not None}
        world = kind(**given, **({"gamma": gamma} if has_gamma and gamma is not None else {}))
        layout, own = _model_of(world)
        request.answer(world.title(), layout, _discount(gamma, own), {})

    command, own_options = click.command()(call), options_of(kind)
    has_gamma = any(each.name == "gamma" for each in own_options)
    taken = {each.name for each in command.params} | {"output"}
    command.params[:0] = [each for each in own_options if each.name not in taken]
    return command


def _model_of(world: World) -> tuple[Layout, float | None]:
    """A world's model, and the discount that goes with it."""
    if hasattr(world, "mdp"):
        return layout_of(world), getattr(world, "gamma", None)
    agent, percept = KnowledgeAgent(world.rules), world.percept()
    agent.perceive(percept)
    for goal in agent.strategy(agent.known, percept):
        if isinstance(goal, TabularGoal):
            if not goal.on_a_map:
                return Layout(goal.mdp, goal.state, goal.actions), goal.gamma
            drawn = Map(goal.mdp, world.board(), goal.squares, goal.state, goal.actions)
            return drawn, goal.gamma
    cause = f"{type(world).__name__} has no model to solve"
    raise InputError(f"{cause}: give it an `mdp`, or let its goals() yield a TabularGoal")
