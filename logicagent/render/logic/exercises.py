"""A sheet of exercises, with the worked answers after them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from logicagent.kb import Explanation, Formula, Symbol
from logicagent.kb.methods import Result
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.syntax.formula import opposite
from logicagent.render import methods
from logicagent.render.blocks import Block, Bracketed, Folded, Heading, Phrase, assignment, indented
from logicagent.render.json_values import json_value
from logicagent.render.logic import normal_forms
from logicagent.teaching.exercises import Exercise

_VERDICTS = (
    "whether the KB entails the query, refutes it (entails its negation), leaves it unknown,"
    " or is inconsistent."
)
TASKS = {
    "entailment": f"Decide {_VERDICTS} Give a derivation or, for unknown, a model each way.",
    "validity": "Decide whether each sentence is valid, unsatisfiable or contingent (neither)."
    " Give a derivation or, for contingent, a model each way.",
    "cnf": "Convert each sentence to conjunctive normal form, one step at a time.",
    "truth-table": f"Use a truth table to decide {_VERDICTS}",
    "resolution": f"Use resolution to decide {_VERDICTS}",
    "dpll": f"Use DPLL to decide {_VERDICTS}",
    "forward": f"Use forward chaining to decide {_VERDICTS}",
    "backward": f"Use backward chaining to decide {_VERDICTS}",
}


def describe(exercises: Sequence[Exercise], answers: bool = True) -> Iterator[Block]:
    numbered = list(enumerate(exercises, 1))
    for kind, run in groupby(numbered, lambda item: item[1].kind):
        yield TASKS[kind]
        for number, exercise in run:
            yield from question(f"Exercise {number}. ", exercise)
    if answers:
        yield Heading("Answers", new_page=True)
        for number, exercise in numbered:
            yield Folded(f"Answer {number}", answer(f"Answer {number}. ", exercise))


def question(label: str, exercise: Exercise) -> Iterator[Block]:
    if exercise.sentences:
        yield f"{label}Query ", Bracketed(exercise.query), ", with the KB:"
        yield indented(map(Bracketed, exercise.sentences))
    else:
        yield label, Bracketed(exercise.query)


def answer(label: str, exercise: Exercise) -> Iterator[Block]:
    work = exercise.work
    verdict: Phrase = Bracketed(exercise.query), f" is {exercise.answer}"
    if exercise.answer == "inconsistent":
        verdict = "The KB is inconsistent"
    if isinstance(work, Result):
        yield label, verdict, "."
        failed = exercise.saturations()
        yield from _saturations(failed) if failed else methods.describe(work)
    elif isinstance(work, Explanation):
        yield label, verdict, ":"
        ways = {"true": work.answer.model_true, "false": work.answer.model_false}
        yield work.proof or indented(_when(way, model or {}) for way, model in ways.items())
    else:
        yield label, work.conclusion
        yield from normal_forms.stages(work)


def _saturations(failed: Sequence[tuple[Formula, Proof]]) -> Iterator[Block]:
    for goal, clauses in failed:
        yield "To prove ", goal, ", resolve the clauses of the KB and ", opposite(goal), ":"
        yield clauses
        yield (
            "Any other resolvent is always true, or contains one of these clauses."
            " So the empty clause cannot be derived, and this fails."
        )


def _when(way: str, model: Mapping[Symbol, bool]) -> Phrase:
    return f"{way} when ", assignment(dict(sorted(model.items(), key=lambda item: item[0].name)))


def as_json(exercise: Exercise, answers: bool = True) -> dict[str, Any]:
    fields = {"sentences": json_value(exercise.sentences), "query": str(exercise.query)}
    if not answers:
        return fields
    key: dict[str, Any] = {"answer": exercise.answer} | _work(exercise.work)
    for attempt, (_, clauses) in zip(key.get("work", ()), exercise.saturations()):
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
