"""Formulas, sentences, models, proofs and records of them, as values that JSON can hold."""

from enum import Enum
from typing import Any

from logicagent.kb import Formula, Sentence, Symbol
from logicagent.kb.families import in_order
from logicagent.kb.proofs.proof import Proof


def json_value(value: Any) -> Any:
    """A formula becomes its text, a model maps names to truth values, and a record is an object.

    >>> from logicagent import KnowledgeBase
    >>> json_value(KnowledgeBase("A").steps("A")[0])["sentences"]
    [{'formula': 'A', 'file': None, 'line': None}]
    """
    match value:
        case Formula() | Enum():
            return str(value)
        case dict() if isinstance(next(iter(value), None), Symbol):
            return {symbol.name: value[symbol] for symbol in in_order(value)}
        case Sentence(formula=formula, line=line):
            file, number = (line.file, line.number) if line else (None, None)
            return {"formula": str(formula), "file": file, "line": number}
        case dict():
            return {name: json_value(field) for name, field in value.items()}
        case _ if hasattr(value, "_asdict"):
            # A Horn clause keeps the parts of its formula, and is written as that formula.
            is_formula = hasattr(value, "formula") and "formula" not in value._fields
            return json_value(value.formula if is_formula else value._asdict())
        case list() | tuple() | Proof():
            return list(map(json_value, value))
    return value
