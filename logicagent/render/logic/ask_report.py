"""All that one run of `logicagent ask` writes, in each format."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from logicagent.errors import InputError
from logicagent.kb import KnowledgeBase, Sentence, Verdict
from logicagent.kb.families import worth_saying
from logicagent.kb.proofs.steps import solution
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render import blocks, methods, proof
from logicagent.render.logic import ask, steps
from logicagent.teaching.inquiry import (
    Reply,
    Steps,
    attempted,
    entailed_notes,
    first_models,
    model_notes,
)


@dataclass(frozen=True)
class Report:
    kb: KnowledgeBase
    replies: Iterable[Reply]
    typed: Sequence[Sentence]  # on the command line, and so to be echoed
    brief: bool  # no evidence
    rounds: bool  # of resolution
    symbolic: bool  # probabilities as formulas too
    steps: bool  # in place of a derivation
    entailed: bool
    count: bool
    models: int  # the most to list

    def lines(self, format: str) -> Iterator[str]:
        with ask.long_numbers():
            if format == "json":
                yield json.dumps(self._json())
            elif format == "dot":
                yield self._dot()
            elif format == "latex":
                yield blocks.whole(chain.from_iterable(self.sections()), format)
            else:
                yield from ask.text(self.sections(), spaced=not self.brief)

    def sections(self) -> Iterator[list[blocks.Block]]:
        """A verdict is a section of its own, so that it is out before its evidence is sought."""
        replies, notes = iter(self.replies), self._notes()
        first = list(islice(replies, 1))  # so that a method's refusal comes before any output
        if not self.brief:
            yield list(ask.told(self.kb.sentences, self.typed))
        clash_shown = False
        for reply in chain(first, replies):
            yield list(ask.verdict(reply, self.symbolic))
            clash = reply.verdict is Verdict.INCONSISTENT
            if not (self.brief or (clash and clash_shown)):
                yield list(ask.evidence(reply, self.rounds, self.steps))
            clash_shown |= clash
        if self.entailed:
            yield from self._entailed()
        if self.models:
            yield list(ask.model_list(*first_models(self.kb, self.models)))
        if self.count:
            yield [ask.count(self.kb)]
        yield list(ask.notes(notes))

    def _notes(self) -> list[str]:
        notes = entailed_notes(self.kb) if self.entailed else []
        return notes + model_notes(self.kb) if self.models or self.count else notes

    def _entailed(self) -> Iterator[list[blocks.Block]]:
        from logicagent.render.logic import entailed

        if not self.kb.consistent():
            yield ["There is no model, so every literal is entailed, and its opposite too."]
            return
        literals = self.kb.entailed()
        yield list(entailed.describe(self.kb, literals))
        if self.steps and literals:
            found = attempted(lambda: solution(self.kb, worth_saying(literals, self.kb)))
            yield ["Step by step:", steps.describe(found)]

    def _entailed_json(self) -> dict[str, Any]:
        if not self.kb.consistent():
            return {"consistent": False, "entailed": None}
        fields = {"consistent": True, "entailed": list(map(str, self.kb.entailed()))}
        return fields | (_steps_json(attempted(self.kb.steps)) if self.steps else {})

    def _json(self) -> dict[str, Any]:
        result: dict[str, Any] = {"answers": []}
        notes = self._notes()
        for reply in self.replies:
            fields = _verdict_json(reply, self.symbolic)
            evidence = {} if self.brief else _evidence_json(reply, self.rounds, self.steps)
            if reply.question.kind == "consistent":
                result |= {"consistent": fields["holds"]} | evidence
                notes += reply.notes
            else:
                result["answers"].append(fields | evidence)
        if self.entailed:
            result |= self._entailed_json()
        if self.count:
            result["models"] = self.kb.count()
        if self.models:
            models, more = first_models(self.kb, self.models)
            result |= {"model_list": list(map(ask.model_json, models)), "more_models": more}
        return result | {"notes": notes} if notes else result

    def _dot(self) -> str:
        works = (each.explanation if each.work is None else each.work for each in self.replies)
        found = [work.proof for work in works if work.proof]
        if not found:
            raise InputError(
                "there is no proof to draw: only the methods sat and resolution give one, and "
                "not for an unknown verdict or when it would be too long"
            )
        return proof.dot(*found)


def _verdict_json(reply: Reply, symbolic: bool) -> dict[str, Any]:
    kind, formula, typed, _ = reply.question
    fields: dict[str, Any] = {"query": typed or str(formula), "verdict": str(reply.verdict)}
    if kind != "entails":
        holds = None if reply.outcome == "undecided" else reply.outcome == kind
        fields |= {"question": kind, "holds": holds}
    fields["read_as"] = write(formula, BRACKETED)
    if reply.notes:
        fields["notes"] = reply.notes
    if unknown := reply.unknown_symbols.items():
        fields["not_in_kb"] = {each.name: getattr(near, "name", None) for each, near in unknown}
    if isinstance(chance := reply.probability(), Fraction):
        fields |= {"probability": float(chance), "probability_exact": str(chance)}
    if chance is not None and (symbolic or not isinstance(chance, Fraction)):
        fields["probability_formula"] = str(reply.probability(True) if symbolic else chance)
    return fields


def _evidence_json(reply: Reply, rounds: bool, stepwise: bool) -> dict[str, Any]:
    if reply.work is not None:
        return methods.as_json(reply.work, rounds)
    if reply.shown_by_models:
        true, false = reply.answer.model_true, reply.answer.model_false
        if reply.question.kind == "consistent":
            return {"model": ask.model_json(false)}
        models = {"model_true": ask.model_json(true), "model_false": ask.model_json(false)}
        return {**models, "steps": []} if stepwise else models
    explanation = reply.explanation
    return {
        "sentences": [ask.sentence_json(sentence) for sentence in explanation.sentences],
        "minimal": explanation.minimal,
        "proof": explanation.proof and proof.as_json(explanation.proof),
        **(_steps_json(reply.steps) if stepwise or reply.needs_steps else {}),
    }


def _steps_json(steps: Steps) -> dict[str, Any]:
    if steps.found is None:
        return {"steps": None, "no_steps": steps.obstacle}
    return {
        "steps": [
            {
                "conclusions": list(map(str, step.conclusions)),
                "sentences": list(map(ask.sentence_json, step.sentences)),
                "premises": list(map(str, step.premises)),
            }
            for step in steps.found
        ]
    }
