"""A knowledge base's answers: the verdict, its evidence, and sentences and models."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import MIN_EMIN, Context
from fractions import Fraction
from typing import Any

from logicagent.kb import Answer, Explanation, Formula, KnowledgeBase, Model, Sentence, Verdict
from logicagent.kb.counting import ProbabilisticCount
from logicagent.kb.families import in_order
from logicagent.kb.methods import Result
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.wording import model_in_words, unknown_symbol_in_words
from logicagent.render import methods
from logicagent.render.blocks import (
    Block,
    Bracketed,
    Columns,
    Outline,
    Phrase,
    first_of,
    indented,
    listed,
    plain,
)
from logicagent.render.logic import steps
from logicagent.teaching.inquiry import Reply
from logicagent.wording import abridged, counted

_MOST_LISTED = 20  # sentences; JSON has them all
_MOST_ROWS = 100  # of a knowledge base's table
_MOST_FORMULAS = 1000
_PROBABILISTIC = (
    "This count is probabilistic. It comes from Ganak, which recognises a subproblem by a hash, "
    "so there is a very small chance that it is wrong."
)


def describe(result: Answer | Explanation | Result) -> Iterator[Block]:
    """As `logicagent ask` shows it. An answer has no evidence but its models."""
    reply = Reply.of(result)
    yield from verdict(reply)
    if not isinstance(result, Answer) or reply.shown_by_models:
        yield from evidence(reply)


def headline(reply: Reply) -> Phrase:
    kind, formula, _, note = reply.question
    subject: Phrase = "The knowledge base" if kind == "consistent" else bracketed(formula)
    if kind == "equivalent":
        subject = listed(map(bracketed, formula.args), "  and  ")
    if kind == "valid" and reply.verdict is Verdict.REFUTED:
        note = "unsatisfiable"
    return subject, f": {reply.outcome}", note and f" ({note})"


def verdict(reply: Reply, symbolic: bool = False) -> Iterator[Block]:
    yield headline(reply)
    lines = [unknown_symbol_in_words(*pair) for pair in reply.unknown_symbols.items()][:5]
    if (chance := reply.probability()) is not None:
        forms = [chance, reply.probability(symbolic=True)] if symbolic else [chance]
        lines += [f"probability {_number(form)}" for form in forms]
    yield from remarks([*lines, *(f"Note: {note}" for note in reply.notes)])


def _number(chance: Any) -> str:
    if not isinstance(chance, Fraction) or chance.denominator == 1:
        return f"= {chance}"
    rounded = Context(prec=4, Emin=MIN_EMIN).divide(chance.numerator, chance.denominator)
    exact = f"= {chance} " if chance.denominator < 10**30 else ""
    return f"{exact}{'=' if rounded == chance else '≈'} {rounded:g}"


def evidence(reply: Reply, rounds: bool = False, stepwise: bool = False) -> Iterator[Block]:
    if reply.work is not None:
        yield from methods.describe(reply.work, rounds)
    elif reply.shown_by_models:
        yield from remarks(_witnesses(reply))
    elif not (stepwise or reply.needs_steps):
        yield from _explanation(reply.explanation)
    else:
        if reply.steps.found is None:
            yield from _explanation(reply.explanation)
        elif reply.verdict is Verdict.INCONSISTENT and not stepwise:
            yield from _explanation(reply.explanation)
            yield "Step by step, the knowledge base leads to a contradiction:"
        yield steps.outcome(*reply.steps)


def _witnesses(reply: Reply) -> Iterator[str]:
    kind, formula, _, _ = reply.question
    true, false, shown = reply.answer.model_true, reply.answer.model_false, set(formula.symbols())
    if kind == "consistent" and false is not None:
        yield f"A model ({model_in_words(false)})"
    elif kind == "equivalent" and false is not None:
        holds, fails = ("first", "second") if formula.args[0].holds(false) else ("second", "first")
        yield f"The {holds} holds and the {fails} fails in the model ({model_in_words(false)})"
    else:
        for verb, model in ("holds", true), ("fails", false):
            if model is not None:
                yield f"It {verb} in the model ({model_in_words(model, shown)})"


def _explanation(explanation: Explanation) -> Iterator[Block]:
    sentences, derivation = explanation.sentences, explanation.proof
    clash = explanation.answer.verdict is Verdict.INCONSISTENT
    if not explanation.minimal:
        remark = (
            "The search for the sentences that matter was cut short, as this problem is hard or "
            f"large. It leaves {len(sentences):,}, and some may be needless."
        )
        yield from remarks([remark])
    if sentences and (clash or not derivation) and (explanation.minimal or len(sentences) < 100):
        if clash:
            yield "This sentence has no model:" if len(sentences) == 1 else "These sentences clash:"
        else:
            yield "That follows from:"
        yield sentence_list(sentences)
    if derivation and clash:
        yield "They lead to a contradiction:"
    if derivation:
        yield derivation


def remarks(lines: Iterable[str]) -> Iterator[Block]:
    """Lines that stand under what they remark on."""
    if items := [(0, line) for line in lines]:
        yield Outline(items, hang=2)


def bracketed(formula: Formula) -> Phrase:
    """With the brackets that precedence makes needless, to show how it was read."""
    text = plain(Bracketed(formula))
    return Bracketed(formula) if len(text) <= 400 else f"{text[:300]} … {text[-60:]}"


def told(sentences: Sequence[Sentence], typed: Sequence[Sentence] = ()) -> Iterator[Block]:
    """How the sentences were bracketed: all of a few, or those of many that were `typed`."""
    shown = sentences if len(sentences) <= _MOST_LISTED else typed
    if sentences:
        ending = ":" if shown is sentences else ", among them:" if shown else "."
        yield f"Told {counted(len(sentences), 'sentence')}{ending}"
    if shown:
        yield indented(bracketed(sentence.formula) for sentence in shown)


def sentence_list(sentences: Sequence[Sentence]) -> Outline:
    items = ((bracketed(s.formula), s.place and f"   ({s.place})") for s in sentences)
    return first_of(items, len(sentences), _MOST_LISTED, ", which JSON lists")


def knowledge_base(kb: KnowledgeBase) -> Iterator[Block]:
    yield f"A knowledge base of {counted(len(kb), 'sentence')}"
    rows: list[list[Phrase]] = [
        [str(number), row.formula, row.remark] if isinstance(row, Sentence) else ["", row, ""]
        for number, row in enumerate(abridged(kb.sentences, _MOST_ROWS), 1)
    ]
    if rows:
        yield Columns([["", "sentence", ""], *rows], wide=True)


def itself(shown: Formula | Proof) -> list[Block]:
    return [shown]


def formulas(shown: Sequence[Formula]) -> list[Block]:
    return [listed(abridged(shown, _MOST_FORMULAS))]


def model_count(kb: KnowledgeBase) -> Iterator[Block]:
    models = kb.count()
    number = counted(models, "model") if models < 10**30 else f"{models} models"
    projection = ", the file's projection" if kb.vocabulary.hidden else ""
    yield f"{number} over {counted(len(kb.shown), 'symbol')}{projection}."
    if isinstance(models, ProbabilisticCount):
        yield from remarks([_PROBABILISTIC])


def model_list(
    models: Sequence[Model], more: bool, sentences: Iterable[Sentence] = ()
) -> Iterator[Block]:
    """The `sentences` show where a grid has boxes."""
    from logicagent.render.logic.drawings import series

    if models:
        symbols = in_order(models[0])
        ordered = sorted(models, key=lambda model: [model[symbol] for symbol in symbols])
        yield from series(dict(enumerate(ordered, 1)), "Model", sentences)
    if more:
        yield f"These are only the first {len(models):,} that were found."
    elif not models:
        yield "There is no model."
