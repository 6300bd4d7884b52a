"""The clause lists of the resolution exercise at HCMUS: a query, then the knowledge base.

-A            1          On the left, the query is one clause. On the right it is
2             -A         counted too, and its clauses form one conjunction.
-A OR B       2
-B            -A OR B
              -B
"""

from collections.abc import Sequence
from itertools import islice, takewhile

from logicagent.kb.formats.comments import content
from logicagent.kb.formats.formulas import Document, sentences
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol, all_of
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.source import Line, Source


def recognises(source: Source) -> bool:
    return any(map(_is_count, islice(content(source), 3)))  # the third, if there is a title


def read(source: Source, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Document:
    lines = list(content(source))
    if not lines:
        return Document("clauses", [], lets=lets)
    asked = _counted(lines) if _is_count(lines[0]) else lines[:1]
    parts = [each.formula for each in sentences(asked)]
    rest = lines[len(asked) + _is_count(lines[0]) :]
    if not rest or not _is_count(rest[0]):
        cause = "after the query comes the number of clauses in the knowledge base"
        raise (rest[0] if rest else lines[-1]).error(cause)
    told = _counted(rest)
    if len(rest) > len(told) + 1:
        raise rest[len(told) + 1].error("this number comes after the last clause")
    queries = [Sentence(all_of(parts), line=asked[0])] if parts else []
    return Document("clauses", list(sentences(told)), queries, lets=lets)


def _is_count(line: Line) -> bool:
    return line.text.strip().isdecimal()


def _counted(lines: list[Line]) -> list[Line]:
    """The clauses that the first line counts."""
    clauses = list(takewhile(lambda line: not _is_count(line), lines[1:]))
    count = lines[0].text.strip()
    if len(count) > 18 or int(count) != len(clauses):
        raise lines[0].error(f"the count is {count[:20]}, but {len(clauses)} clauses follow it")
    return clauses
