"""The plain sentences that a template stands for. The text can be read again as a file."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from logicagent.errors import printable
from logicagent.kb import Formula, Sentence, Symbol
from logicagent.render import blocks
from logicagent.render.blocks import Bracketed, Outline


def lines(sentences: Sequence[Sentence], format: str) -> Iterable[str]:
    if format == "json":
        return [json.dumps({"sentences": [_as_json(each) for each in sentences]})]
    if format == "latex":
        items = [(0, (Bracketed(each.formula), f" ({_origin(each)})")) for each in sentences]
        return [blocks.whole([Outline(items)], format)]
    return (f"{_statement(each.formula)}   # {printable(_origin(each))}" for each in sentences)


def _statement(formula: Formula) -> str:
    """Alone on its line, a symbol such as Query or Rules would be read as a heading."""
    is_word = isinstance(formula, Symbol) and formula.index is None
    return f"{formula};" if is_word else str(formula)


def _origin(sentence: Sentence) -> str:
    file = sentence.line and sentence.line.file
    return sentence.remark.removeprefix(f"{file}, ")


def _as_json(sentence: Sentence) -> dict[str, Any]:
    return {
        "formula": str(sentence.formula),
        "line": sentence.line and sentence.line.number,
        "binding": dict(sentence.binding),
        "note": sentence.note,
    }
