"""What SATPlan found for a user's own axioms."""

from collections.abc import Iterator
from typing import Any

from logicagent.kb import Symbol
from logicagent.kb.families import indices
from logicagent.planning.problems import MAX_STEPS, TimedPlan
from logicagent.render.blocks import Block, Group, Labelled, Pieces
from logicagent.render.json_values import json_value
from logicagent.render.logic.drawings import series
from logicagent.wording import counted


def describe(plan: TimedPlan | None, max_steps: int = MAX_STEPS) -> list[Block]:
    found: list[Block] = [Group(_horizons(plan, max_steps))]
    if plan is None or not plan.states:
        return found
    states = {
        t: {_timeless(symbol): value for symbol, value in state.items()}
        for t, state in plan.states.items()
    }
    return [*found, "What is true at each time:", *series(states, "Time")]


def _timeless(symbol: Symbol) -> Symbol:
    """At[1,2] for At[1,2,t], and Lit for Lit[t]."""
    rest = indices(symbol)[:-1]
    return symbol.stem[rest if len(rest) > 1 else rest[0]] if rest else symbol.stem


def _horizons(plan: TimedPlan | None, max_steps: int) -> Iterator[Block]:
    failed = max_steps + 1 if plan is None else plan.horizon  # horizons, from T = 0
    if failed:
        yield f"T = 0 to {failed - 1}: unsatisfiable" if failed > 1 else "T = 0: unsatisfiable"
    if plan is None:
        yield f"There is no plan of up to {counted(max_steps, 'step')}."
        return
    yield f"T = {plan.horizon}: satisfiable, so there is a plan of {counted(len(plan), 'step')}"
    for t, actions in zip(plan.times, plan):
        yield Labelled(f"{t:>3}", [Pieces(actions, gap=2) if actions else "no action"], width=5)


def as_json(plan: TimedPlan | None) -> dict[str, Any]:
    if plan is None:
        return {"horizon": None, "plan": None, "states": None}
    true = [list(filter(state.get, state)) for state in plan.states.values()]
    return {"horizon": plan.horizon, "plan": json_value(plan), "states": json_value(true)}
