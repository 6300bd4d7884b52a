"""What SATPlan found for a user's own axioms."""

from collections.abc import Iterator

from logicagent.kb import Symbol
from logicagent.wording import counted


def lines(plan: list[list[Symbol]] | None, max_steps: int) -> Iterator[str]:
    failed = max_steps + 1 if plan is None else len(plan)  # horizons, from T = 0
    if failed:
        yield f"T = 0 to {failed - 1}: unsatisfiable" if failed > 1 else "T = 0: unsatisfiable"
    if plan is None:
        yield f"There is no plan of up to {counted(max_steps, 'step')}."
        return
    yield f"T = {len(plan)}: satisfiable, so there is a plan of {counted(len(plan), 'step')}"
    for t, taken in enumerate(plan):
        yield f"{t:>5}  {'  '.join(map(str, taken)) or 'no action'}"
