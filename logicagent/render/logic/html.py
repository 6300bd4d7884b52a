"""Formulas and worked logic as HTML, which needs no script and so shows in any notebook viewer."""

from collections.abc import Iterable, Sequence

from logicagent.kb import Answer, Explanation, Formula, KnowledgeBase, Model, Verdict, literal
from logicagent.kb.answer import TOO_LONG
from logicagent.kb.dnf import DNF
from logicagent.kb.methods import Result
from logicagent.kb.normal_forms import CNF
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.proofs.steps import Deduction
from logicagent.kb.sentence import Sentence
from logicagent.render import methods
from logicagent.render.blocks import (
    Block,
    Columns,
    Phrase,
    html,
    listed,
)
from logicagent.render.logic import normal_forms, steps
from logicagent.wording import abridged, counted

_MOST_ROWS = 100  # of a knowledge base, or symbols of a model
_MOST_LISTED = 1000  # formulas, or lines of an outline


def block(shown: Formula | Proof) -> str:
    return as_html([shown])


def knowledge_base(kb: KnowledgeBase) -> str:
    return as_html([f"A knowledge base of {counted(len(kb), 'sentence')}", *_table(kb.sentences)])


def answer(shown: Answer) -> str:
    """The verdict and, if it is unknown, the model that shows each way."""
    blocks: list[Block] = [(shown.query, f": {shown.verdict}")]
    if shown.model_true is not None and shown.model_false is not None:
        blocks.append(("It is true in the model ", _model(shown.model_true)))
        blocks.append(("It is false in the model ", _model(shown.model_false)))
    return as_html(blocks)


def explanation(shown: Explanation) -> str:
    if shown.answer.verdict is Verdict.UNKNOWN:
        return answer(shown.answer)
    reasons = [*_table(shown.sentences), TOO_LONG] if shown.proof is None else [shown.proof]
    return answer(shown.answer) + as_html(reasons)


def result(shown: Result) -> str:
    return as_html([(shown.query, f": {shown.verdict}"), *methods.describe(shown)])


def cnf(shown: CNF) -> str:
    return as_html(normal_forms.describe(shown))


def dnf(shown: DNF) -> str:
    return as_html(normal_forms.describe_dnf(shown))


def formulas(shown: Sequence[Formula]) -> str:
    return as_html([listed(abridged(shown, _MOST_LISTED))])


def deduction(shown: Deduction) -> str:
    return deductions([shown])


def deductions(shown: Sequence[Deduction]) -> str:
    return as_html([steps.outline(shown)])


def _table(sentences: Sequence[Sentence]) -> list[Block]:
    rows: list[list[Phrase]] = [
        [str(number), each.formula, each.remark] if isinstance(each, Sentence) else ["", each, ""]
        for number, each in enumerate(abridged(sentences, _MOST_ROWS), 1)
    ]
    return [Columns([["", "sentence", ""], *rows])] if rows else []


def _model(model: Model) -> Phrase:
    return listed(abridged((literal(*each) for each in model.items()), _MOST_ROWS, len(model)))


def as_html(blocks: Iterable[Block]) -> str:
    return html(blocks)
