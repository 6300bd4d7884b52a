"""The report on a student's proof."""

from collections.abc import Iterator
from typing import Any

from logicagent.kb.proofs.proof import Rule
from logicagent.kb.syntax.formula import FALSE
from logicagent.render.blocks import Block, assignment, indented
from logicagent.render.json_values import json_value
from logicagent.teaching.proof_check import CheckedProof, WrongLine
from logicagent.wording import counted


def describe(checked: CheckedProof) -> Iterator[Block]:
    if checked.fault:
        yield from _fault(checked.fault, checked)
        return
    assert checked.conclusion is not None
    premises = [step.formula for step in checked.proof if step.rule is Rule.PREMISE]
    opening = f"Correct: {counted(len(checked.proof), 'line')}. "
    if checked.conclusion == FALSE:
        yield opening, "These premises contradict each other:"
    else:
        source = " from these premises:" if premises else " from no premises."
        yield opening, "This proves ", checked.conclusion, source
    if premises:
        yield indented(premises)


def _fault(fault: WrongLine, checked: CheckedProof) -> Iterator[Block]:
    claim = fault.claim
    if any(step.number == claim.number for step in checked.proof):  # the fault is in ending there
        yield f"Line {claim.number} follows, but {fault.cause}:"
    else:
        yield f"Line {claim.number} is wrong. {fault.cause[0].upper()}{fault.cause[1:]}:"
    numbers = set(claim.cited) - {claim.number}
    cited = [step for step in checked.proof if step.number in numbers]
    yield indented((f"{line.number}. ", line.formula) for line in [*cited, claim])
    if fault.counter_model:
        yield f"This model makes {fault.makes}:"
        yield indented([assignment(fault.counter_model)])
    if fault.hint:
        yield fault.hint
    if fault.repair is not None:
        yield "The line would be right as ", fault.repair, f" ({fault.mistake})."


def as_json(checked: CheckedProof) -> dict[str, Any]:
    return {
        "correct": checked.correct,
        "conclusion": json_value(checked.conclusion),
        "fault": checked.fault and _fault_json(checked.fault),
        "steps": json_value(checked.proof),
    }


def _fault_json(fault: WrongLine) -> dict[str, Any]:
    claim, model = fault.claim, json_value(fault.counter_model)
    place = {"number": claim.number, "line": claim.line.number, "formula": str(claim.formula)}
    why = {"cause": fault.cause, "counter_model": model, "hint": fault.hint}
    return place | why | {"mistake": fault.mistake}
