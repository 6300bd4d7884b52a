"""Files of sentences, in the formats that courses use.

>>> document = read(Source("TELL\\na; a => b\\nASK\\nb"))
>>> document.format, len(document.sentences), document.queries[0].formula
('tell-ask', 2, parse('b'))
"""

from collections.abc import Callable, Sequence

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.formats import clauses, dimacs, formulas
from logicagent.kb.formats.formulas import Document
from logicagent.kb.formats.layout import is_tell_ask
from logicagent.kb.syntax.formula import Symbol
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.source import Source

__all__ = ["FORMATS", "Document", "read"]

Reader = Callable[[Source, Sequence[Symbol], Lets], Document]
# How each is recognised, and read. The first that is recognised in a file wins.
FORMATS: dict[str, tuple[Callable[[Source], bool], Reader]] = {
    "dimacs": (dimacs.recognises, dimacs.read),
    "tell-ask": (is_tell_ask, formulas.read_tell_ask),
    "clauses": (clauses.are_counted, formulas.read_counted),
    "formulas": (lambda source: True, formulas.read),
}


def read(
    source: Source, format: str | None = None, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS
) -> Document:
    """The sentences and queries of a file. With no `format`, its content decides.

    `numbered` holds the variables of a DIMACS file that was read before this one, and `lets` the
    names that earlier templates have set, with any settings that override a `let`.
    """
    pieces = source.text.count("\n") + source.text.count(";")
    limits.require(pieces, limits.SENTENCES, f"lines and semicolons in {source.name or 'the text'}")
    format = format or next(name for name, (fits, _) in FORMATS.items() if fits(source))
    if format not in FORMATS:
        raise InputError(f"{format!r} is not one of the formats {', '.join(FORMATS)}")
    return FORMATS[format][1](source, numbered, lets)
