"""The replies of `logicagent ask`, as blocks for text or LaTeX."""

import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import MIN_EMIN, Context
from fractions import Fraction
from typing import Any

from logicagent.kb import Explanation, Formula, KnowledgeBase, Model, Sentence, Verdict
from logicagent.kb.families import in_order
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.kb.wording import model_in_words, unknown_symbol_in_words
from logicagent.render import blocks, methods
from logicagent.render.blocks import Block, Columns, Outline, Phrase, first_of
from logicagent.render.logic import steps
from logicagent.teaching.inquiry import Reply
from logicagent.wording import counted

_MOST_LISTED = 20  # sentences; JSON has them all
_TABLE_WIDTH = 78


def text(sections: Iterable[Sequence[Block]], spaced: bool = True) -> Iterator[str]:
    """Each section as it comes. No blank line comes before a section that starts indented, nor
    between a line and the remarks under it."""
    for number, section in enumerate(filter(None, sections)):
        apart = spaced and number > 0 and not isinstance(section[0], Outline | Proof)
        remarks = len(section) == 2 and isinstance(section[1], Outline)
        parts = [[block] for block in section] if remarks else [section]
        yield ("\n" if apart else "") + "\n".join(map(blocks.text, parts))


@contextmanager
def long_numbers() -> Iterator[None]:
    """Python refuses to print a number of over 4,300 digits, as a count may be."""
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(before)


def bracketed(formula: Formula) -> str:
    """With the brackets that precedence makes needless, to show how it was read."""
    text = write(formula, BRACKETED)
    return text if len(text) <= 400 else f"{text[:300]} … {text[-60:]}"


def told(sentences: Sequence[Sentence], typed: Sequence[Sentence] = ()) -> Iterator[Block]:
    """How the sentences were bracketed: all of a few, or those of many that were `typed`."""
    shown = sentences if len(sentences) <= _MOST_LISTED else typed
    if sentences:
        ending = ":" if shown is sentences else ", among them:" if shown else "."
        yield f"Told {counted(len(sentences), 'sentence')}{ending}"
    if shown:
        yield Outline([(0, bracketed(sentence.formula)) for sentence in shown])


def headline(reply: Reply) -> Phrase:
    kind, formula, _, note = reply.question
    subject: Phrase = "The knowledge base" if kind == "consistent" else bracketed(formula)
    if kind == "equivalent":
        subject = bracketed(formula.args[0]), "  and  ", bracketed(formula.args[1])
    if kind == "valid" and reply.verdict is Verdict.REFUTED:
        note = "unsatisfiable"
    return subject, f": {reply.outcome}", note and f" ({note})"


def verdict(reply: Reply, symbolic: bool = False) -> Iterator[Block]:
    yield headline(reply)
    remarks = [unknown_symbol_in_words(*pair) for pair in reply.unknown_symbols.items()][:5]
    if (chance := reply.probability()) is not None:
        forms = [chance, reply.probability(symbolic=True)] if symbolic else [chance]
        remarks += [f"probability {_number(each)}" for each in forms]
    yield from _remarks([*remarks, *(f"Note: {note}" for note in reply.notes)])


def evidence(reply: Reply, rounds: bool = False, stepwise: bool = False) -> Iterator[Block]:
    if reply.work is not None:
        yield from methods.describe(reply.work, rounds)
    elif reply.shown_by_models:
        yield from _remarks(_witnesses(reply))
    elif not (stepwise or reply.needs_steps):
        yield from _explanation(reply.explanation)
    elif reply.steps.found is None:
        yield from _explanation(reply.explanation)
        yield steps.describe(reply.steps)
    else:
        if reply.verdict is Verdict.INCONSISTENT and not stepwise:
            yield from _explanation(reply.explanation)
            yield "Step by step, the knowledge base leads to a contradiction:"
        yield steps.describe(reply.steps)


def count(kb: KnowledgeBase) -> Block:
    models = kb.count()
    number = counted(models, "model") if models < 10**30 else f"{models} models"
    projection = ", the file's projection" if kb.hidden else ""
    return f"{number} over {counted(len(kb.shown), 'symbol')}{projection}."


def notes(texts: Iterable[str]) -> Iterator[Block]:
    return _remarks(f"Note: {text}" for text in texts)


def model_list(models: Sequence[Model], more: bool) -> Iterator[Block]:
    if models and 0 < sum(len(str(symbol)) + 1 for symbol in models[0]) <= _TABLE_WIDTH:
        symbols = in_order(models[0])
        rows = sorted(["FT"[model[each]] for each in symbols] for model in models)
        yield Columns([symbols, *rows])
    else:
        yield from _remarks(f"{n}. {model_in_words(model)}" for n, model in enumerate(models, 1))
    if more:
        yield f"These are only the first {len(models):,} that were found."
    elif not models:
        yield "There is no model."


def sentence_list(sentences: Sequence[Sentence]) -> Outline:
    items = ((bracketed(each.formula), each.place and f"   ({each.place})") for each in sentences)
    return first_of(items, len(sentences), _MOST_LISTED, ", which JSON lists")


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
        yield from _remarks([remark])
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


def _remarks(remarks: Iterable[str]) -> Iterator[Block]:
    rows = [
        (int(i > 0), row)
        for remark in remarks
        for i, row in enumerate(textwrap.wrap(remark, 76, break_long_words=False))
    ]
    if rows:
        yield Outline(rows)


def _number(chance: Any) -> str:
    if not isinstance(chance, Fraction) or chance.denominator == 1:
        return f"= {chance}"
    rounded = Context(prec=4, Emin=MIN_EMIN).divide(chance.numerator, chance.denominator)
    exact = f"= {chance} " if chance.denominator < 10**30 else ""
    return f"{exact}{'=' if rounded == chance else '≈'} {rounded:g}"


def model_json(model: Model | None) -> dict[str, bool] | None:
    return None if model is None else {each.name: model[each] for each in in_order(model)}


def sentence_json(sentence: Sentence) -> dict[str, Any]:
    file, number = (sentence.line.file, sentence.line.number) if sentence.line else (None, None)
    return {"formula": str(sentence.formula), "file": file, "line": number}
