"""How each kind of result is shown, in Python, in a notebook, on the command line and on the site.

A result's class needs only `__str__ = printed`. The table holds names, so that no layout is
imported until something is shown.
"""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

T = TypeVar("T")

# Each type, which stands for its subclasses too, and the function in render/ that lays it out.
LAYOUTS = {
    "kb.syntax.formula.Formula": "logic.answers.itself",
    "kb.proofs.proof.Proof": "logic.answers.itself",
    "kb.knowledge_base.KnowledgeBase": "logic.answers.knowledge_base",
    "kb.answer.Answer": "logic.answers.describe",
    "kb.answer.Explanation": "logic.answers.describe",
    "kb.methods.Result": "logic.answers.describe",
    "kb.normal_forms.CNF": "logic.normal_forms.describe",
    "kb.dnf.DNF": "logic.normal_forms.describe",
    "planning.problems.TimedPlan": "logic.plans.describe",
    "worlds.protocol.World": "trace.maps.of_world",
    "worlds.wumpus.cave.Cave": "trace.maps.of_world",
    "trace.events.Step": "trace.layout.one_step",
    "evaluate.summary.Summary": "evaluation.describe",
    "episode.Run": "trace.layout.episode",
    "planning.tabular.results.Solution": "policy.describe",
    "planning.tabular.results.Backup": "policy.report.describe_backup",
    "planning.point_based.POMDPSolution": "optima.pomdp",
    "worlds.lake.lake.Lake": "policy.describe_map",
    "worlds.gridworld.Grid": "policy.describe_map",
    "teaching.proof_check.CheckedProof": "logic.proof_check.describe",
    "teaching.axioms.Comparison": "logic.axioms.unnamed",
}
# The same for a list in which every item is of one type. An item alone is a list of one.
LIST_LAYOUTS = {
    "kb.syntax.formula.Formula": "logic.answers.formulas",
    "kb.proofs.steps.Deduction": "logic.steps.describe",
    "teaching.questions.entailment.Entailment": "logic.exercises.describe",
    "teaching.exercises.CNFExercise": "logic.exercises.describe",
}


def printed(result: object) -> str:
    """The result as the command line prints it."""
    return str(_in_render("blocks.text")(layout(result)))


class Results(list[T]):
    """A list, such as of steps or exercises, that prints as one result."""

    __str__ = printed


def layout(result: object) -> Iterable[Any]:
    """The result as blocks, for any writer of `render.blocks`. An unknown kind has none."""
    if name := _look_up(type(result), LAYOUTS):
        return cast(Iterable[Any], _in_render(name)(result))
    items = result if isinstance(result, list) else [result]
    names = {_look_up(kind, LIST_LAYOUTS) for kind in set(map(type, items))}
    name = names.pop() if len(names) == 1 else None
    return _in_render(name)(items) if name else ()


def _look_up(kind: type, table: Mapping[str, str]) -> str | None:
    """The entry for a type, or else for the nearest of its bases."""
    names = (f"{base.__module__}.{base.__name__}" for base in kind.__mro__)
    return next(filter(None, (table.get(name.removeprefix("logicagent.")) for name in names)), None)


def _in_render(name: str) -> Any:
    from pkgutil import resolve_name  # which a run has no need of

    return resolve_name(f"logicagent.render.{name}")
