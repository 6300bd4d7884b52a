"""A sheet of exercises, with the worked answers after them. Each lays out its own parts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from logicagent.kb import Explanation
from logicagent.kb.methods import Result
from logicagent.kb.proofs.proof import Proof
from logicagent.render import methods
from logicagent.render.blocks import Block, Folded, Heading
from logicagent.render.json_values import json_value
from logicagent.teaching.exercises import SheetExercise
from logicagent.teaching.questions.by_method import ByMethod


def describe(exercises: Sequence[SheetExercise], answers: bool = True) -> Iterator[Block]:
    numbered = list(enumerate(exercises, 1))
    for shared, run in groupby(numbered, lambda item: task(item[1])):
        yield shared
        for number, exercise in run:
            _, *problem = exercise.problem()  # whose task is above
            yield from _labelled(f"Exercise {number}.", problem)
    if answers:
        yield Heading("Answers", new_page=True)
        for number, exercise in numbered:
            yield Folded(f"Answer {number}", answer(number, exercise))


def task(exercise: SheetExercise) -> str:
    """A sheet asks for the evidence too, where no method gives it."""
    if exercise.kind == "cnf" or isinstance(exercise, ByMethod):
        return exercise.task()
    return f"{exercise.task()} Give a derivation or, if there is none, a model each way."


def answer(number: int, exercise: SheetExercise) -> list[Block]:
    return _labelled(f"Answer {number}.", exercise.working())


def _labelled(label: str, blocks: Iterable[Block]) -> list[Block]:
    first, *rest = blocks
    if isinstance(first, str | tuple):
        return [(label, " ", first), *rest]
    return [label, first, *rest]


def as_json(exercise: SheetExercise, answers: bool = True) -> dict[str, Any]:
    fields = {"sentences": json_value(exercise.sentences), "query": str(exercise.query)}
    if not answers:
        return fields
    key: dict[str, Any] = {"answer": exercise.answer} | _work(exercise.work)
    if isinstance(exercise, ByMethod):
        for attempt, (_, clauses) in zip(key["work"], exercise.saturations()):
            attempt["saturated"] = json_value(clauses)
    return fields | key


def _work(work: Explanation | Result | Proof) -> dict[str, Any]:
    if isinstance(work, Result):
        return methods.as_json(work)
    if isinstance(work, Proof):
        return {"proof": json_value(work)}
    if work.proof:
        return _work(work.proof)
    ways = {"model_true": work.answer.model_true, "model_false": work.answer.model_false}
    return {way: json_value(model) for way, model in ways.items() if model}
