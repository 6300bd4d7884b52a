"""`solve grid`."""

from dataclasses import replace
from typing import Any

import click

from logicagent.cli.solve import options_of
from logicagent.cli.solve.tabular import Request, request_options
from logicagent.render.solved.layout import layout_of
from logicagent.worlds.gridworld import GridWorld

_SWEPT = 32 * 32  # squares, up to which the default method is the textbook's value iteration
_FACTS = "size", "start", "step_reward", "noise"


@click.command(params=options_of(GridWorld, "seed", "max_steps"))
@request_options
def command(request: Request, **options: Any) -> None:
    """The optimal values and policy of a grid. The format "html" replays the sweeps."""
    world = GridWorld(**options)
    if len(world.grid.squares) <= _SWEPT and not (request.method or request.evaluate):
        request = replace(request, method="vi")
    facts = {name: fact for name, fact in world.facts().items() if name in _FACTS}
    request.answer(world.title(), layout_of(world), world.gamma, facts | {"actions": world.actions})
