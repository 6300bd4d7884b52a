"""Commands that take a world. Its constructor's parameters become their options."""

import inspect
from collections.abc import Iterator, Sequence
from copy import copy
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import click
from click.core import ParameterSource

from logicagent.cli import LazyGroup
from logicagent.cli.output import Decorator
from logicagent.kb.engine import ENGINES
from logicagent.planning.planner import PLANNERS
from logicagent.worlds import World
from logicagent.worlds.registry import SUMMARIES, world_class

planner_option = click.option(
    "--planner",
    type=click.Choice(PLANNERS),
    default="search",
    help="Find routes by search, by value or policy iteration, or by SATPlan.",
)


def inference_option(default: str | None) -> Decorator:
    help = "sat puts every question to the SAT solver; incremental propagates units first."
    if default is None:
        help += " [default: sat on maps up to 8x8]"
    return click.option("--inference", type=click.Choice(ENGINES), default=default, help=help)


def for_each_world(template: click.Command) -> click.Group:
    """A group with a copy of `template` for each world."""

    def load(name: str) -> click.Command | None:
        return on_world(template, name) if name in SUMMARIES or ":" in name else None

    choices = {**SUMMARIES, "module:Class": "A world of your own."}
    return LazyGroup(choices, load, help=template.help, subcommand_metavar="WORLD [OPTIONS]")


def on_world(template: click.Command, name: str, *left_out: str) -> click.Command:
    """A copy of `template` that also has the world's options, but for those `left_out`.

    The callback gets the world's class, and `options`: those of the world that the user gave.
    """
    world = world_class(name)
    taken = {*left_out, *(parameter.name for parameter in template.params)}
    own = [option for option in world_options(world) if option.name not in taken]

    def call(**values: Any) -> None:
        assert template.callback is not None
        source = click.get_current_context().get_parameter_source
        options = {option.name: values.pop(option.name) for option in own if option.name}
        given = {k: v for k, v in options.items() if source(k) is not ParameterSource.DEFAULT}
        template.callback(world, given, **values)

    command = copy(template)
    command.params = [*own, *map(copy, template.params)]
    for parameter in command.params:
        if isinstance(parameter, click.Option) and parameter.help:
            parameter.help = parameter.help.replace("{agents}", ", ".join(world.agents))
    command.callback = call
    command.help = f"{inspect.cleandoc(template.help or '')}\n\n{SUMMARIES.get(name, '')}"
    return command


def world_options(world: type[World]) -> Iterator[click.Option]:
    hints = get_type_hints(world.__init__, include_extras=True)
    for name, parameter in inspect.signature(world).parameters.items():
        if parameter.kind in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL):
            continue
        required = parameter.default is parameter.empty
        default = None if required else parameter.default
        kind, help = _unwrapped(hints.get(name, str if default is None else type(default)))
        flag = "--" + name.replace("_", "-")
        if name == "seed":
            kind, help = click.IntRange(0), help or "Fixes everything random."
        if kind is bool:
            flags = flag if default is False else f"{flag}/--no-{flag[2:]}"
            yield click.Option([flags], is_flag=True, default=default, help=help)
        elif kind is list:
            yield click.Option([flag], multiple=True, required=required, default=default, help=help)
        elif required:
            yield click.Option([flag], type=kind, required=True, help=help)
        else:
            yield click.Option([flag], type=kind, default=default, help=help)


def _unwrapped(hint: Any) -> tuple[Any, str | None]:
    """The type for click, and the help. What is not a number, a flag or a choice is text."""
    if get_origin(hint) is Annotated:
        inner, help, *_ = get_args(hint)
        return _unwrapped(inner)[0], help
    if get_origin(hint) in (Union, UnionType):
        kinds = [kind for kind in get_args(hint) if kind is not NoneType]
        return _unwrapped(kinds[0]) if len(kinds) == 1 else (str, None)
    if hint == Sequence[str]:  # the option may be repeated
        return list, None
    if get_origin(hint) is Literal:
        return click.Choice(get_args(hint)), None
    return hint if hint in (bool, int, float) else str, None
