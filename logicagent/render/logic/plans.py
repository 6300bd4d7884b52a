"""What SATPlan found for a user's own axioms."""

from collections.abc import Iterator
from typing import Any

from logicagent.planning.problems import MAX_STEPS, TimedPlan
from logicagent.render.blocks import Block, Group, Labelled, Pieces
from logicagent.render.json_values import json_value
from logicagent.wording import counted


def describe(plan: TimedPlan | None, max_steps: int = MAX_STEPS) -> list[Block]:
    return [Group(_horizons(plan, max_steps))]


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
        return {"horizon": None, "plan": None}
    return {"horizon": plan.horizon, "plan": json_value(plan)}
