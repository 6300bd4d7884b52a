"""All that `ask` says of a knowledge base, on the command line, at its prompt or on the site."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from logicagent.errors import InputError
from logicagent.kb import KnowledgeBase, Sentence, Verdict
from logicagent.kb.counting import ProbabilisticCount
from logicagent.kb.families import worth_saying
from logicagent.kb.proofs.steps import solution
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render import methods, proof
from logicagent.render.blocks import Block, text_lines
from logicagent.render.json_values import json_value
from logicagent.render.logic import answers, steps
from logicagent.teaching.inquiry import Reply, StepSearch, first_models, search_steps


@dataclass(frozen=True)
class AskOutput:
    """The replies, and what else is wanted. It is all worked out as it is written."""

    kb: KnowledgeBase
    replies: Iterable[Reply] = ()
    typed: Sequence[Sentence] | None = None  # on the command line; None echoes no sentence
    brief: bool = False  # no evidence
    rounds: bool = False  # of resolution
    symbolic: bool = False  # probabilities as formulas too
    steps: bool = False  # in place of a derivation
    entailed: bool = False
    count: bool = False
    models: int = 0  # the most to list

    def blocks(self) -> Iterator[Block]:
        return chain.from_iterable(self._sections())

    def lines(self) -> Iterator[str]:
        """Brief text has no blank line between one section and the next."""
        if self.brief:
            return chain.from_iterable(map(text_lines, self._sections()))
        return text_lines(self.blocks())

    def _sections(self) -> Iterator[Iterable[Block]]:
        """A verdict is out before its evidence is sought."""
        replies = iter(self.replies)
        first = list(islice(replies, 1))  # so that a method's refusal comes before any output
        if self.typed is not None and not self.brief:
            yield answers.told(self.kb.sentences, self.typed)
        clash_shown = False
        for reply in chain(first, replies):
            yield list(answers.verdict(reply, self.symbolic))
            clash = reply.verdict is Verdict.INCONSISTENT
            if not (self.brief or (clash and clash_shown)):
                yield answers.evidence(reply, self.rounds, self.steps)
            clash_shown |= clash
        if self.entailed:
            yield self._entailed()
        if self.models:
            yield answers.model_list(*first_models(self.kb, self.models), self.kb)
        if self.count:
            yield answers.model_count(self.kb)
        yield answers.remarks(f"Note: {note}" for note in self._notes())

    def _notes(self) -> list[str]:
        """Where another reading of the input would change the literals, models or count."""
        notes = self.kb.readings.entailed_notes() if self.entailed else []
        if self.models or self.count:
            notes += self.kb.readings.count_notes()
            if self.kb.vocabulary.priors:
                notes.append("Each model counts once. The file's weights serve as priors.")
        return notes

    def _entailed(self) -> Iterator[Block]:
        from logicagent.render.logic import drawings

        if not self.kb.consistent():
            yield "There is no model, so every literal is entailed, and its opposite too."
            return
        literals = self.kb.entailed()
        yield from drawings.entailed(self.kb, literals)
        if self.steps and literals:
            search = search_steps(lambda: solution(self.kb, worth_saying(literals, self.kb)))
            yield "Step by step:"
            if search.found is None:
                yield steps.outcome(*search)
            else:
                yield from drawings.solution(self.kb, search.found)

    def as_json(self) -> dict[str, Any]:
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
            count = self.kb.count()
            result |= {"models": count, "probabilistic": isinstance(count, ProbabilisticCount)}
        if self.models:
            models, more = first_models(self.kb, self.models)
            result |= {"model_list": json_value(models), "more_models": more}
        return result | {"notes": notes} if notes else result

    def _entailed_json(self) -> dict[str, Any]:
        if not self.kb.consistent():
            return {"consistent": False, "entailed": None}
        fields = {"consistent": True, "entailed": json_value(self.kb.entailed())}
        return fields | (_steps_json(search_steps(self.kb.steps)) if self.steps else {})

    def dot(self) -> str:
        works = (reply.explanation if reply.work is None else reply.work for reply in self.replies)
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
        fields["not_in_kb"] = {symbol.name: getattr(near, "name", None) for symbol, near in unknown}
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
            return {"model": json_value(false)}
        models = {"model_true": json_value(true), "model_false": json_value(false)}
        return {**models, "steps": []} if stepwise else models
    explanation = reply.explanation
    return {
        "sentences": json_value(explanation.sentences),
        "minimal": explanation.minimal,
        "proof": json_value(explanation.proof),
        **(_steps_json(reply.steps) if stepwise or reply.needs_steps else {}),
    }


def _steps_json(search: StepSearch) -> dict[str, Any]:
    if search.found is None:
        return {"steps": None, "no_steps": search.obstacle}
    return {"steps": json_value(search.found)}
