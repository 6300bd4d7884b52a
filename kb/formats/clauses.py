"""Lists of clauses: as rows of literals, as sets, or counted as in the exercise at HCMUS.

Rain Hose      {Rain, Hose}      -A           a query; or a count, and the query's clauses
-Hose          {~Hose}           2            a count, and the knowledge base's clauses
                                 -A OR B
                                 -B
"""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from logicagent.kb.formats.layout import content
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import any_of
from logicagent.kb.syntax.notation import KEYWORDS, NAME
from logicagent.kb.syntax.parse import BINARY, parse_line
from logicagent.source import Line, Source, regex

_LITERAL = regex(rf"[-~!¬∼]?{NAME}(?:\[[\w\s,.\-]+\]|(?<=\d)(?:,\d+)+)?")
_NEGATED = regex(r"(?<!\S)[-~!¬∼]")
_ROW = regex(rf"\s*{_LITERAL.pattern}(?:\s+{_LITERAL.pattern})*\s*")
_MEMBER = regex(rf"(?:[-~!¬∼]\s*)?{_LITERAL.pattern}")
_SET = regex(rf"\{{\s*(?:{_MEMBER.pattern}\s*(?:,\s*{_MEMBER.pattern}\s*)*)?\}}")
_NUMBER = regex(r"\s*(?:\(\d+\)|\d+[.)]|\w+\s*:)|")


def without_or(lines: Sequence[Line]) -> list[Sentence]:
    """The clauses, if the look of all the lines says that they are sets, or rows."""
    if _are_sets(lines):
        sets = ((line, found) for line in lines for found in _SET.finditer(line.text, _start(line)))
        return [_clause(line, *found.span()) for line, found in sets]
    return (
        [_clause(line, _start(line), len(line.text)) for line in lines] if _are_rows(lines) else []
    )


def _are_rows(lines: Sequence[Line]) -> bool:
    """A negated literal and the lack of any connective tell such rows from a title."""
    if len(lines) < 2 or not all(_ROW.fullmatch(line.text, _start(line)) for line in lines):
        return False
    rows = [_LITERAL.findall(line.text, _start(line)) for line in lines]
    long = [[word.lower() for word in row] for row in rows if len(row) > 1]
    if not long or any(KEYWORDS.intersection(row) or BINARY.keys() & row[1:-1] for row in long):
        return False
    later = {word.lstrip("-~!¬∼") for row in rows[1:] for word in row}
    is_title = len(rows[0]) > 1 and all(word.isalnum() and word not in later for word in rows[0])
    has_word = any(re.match(r"[^\W\d]{2}", word) for word in rows[0])
    return not (is_title and has_word) and any(_NEGATED.search(line.text) for line in lines)


def _are_sets(lines: Sequence[Line]) -> bool:
    """One set alone is not taken, since {A, B} may as well be a set of two sentences."""
    sets = 0
    for line in lines:
        between, found = _SET.subn("", line.text[_start(line) :])
        if between.strip("{},; \t"):
            return False
        sets += found
    return sets > 1


def _clause(line: Line, start: int, end: int) -> Sentence:
    members = _MEMBER.finditer(line.text, start, end)
    return Sentence(any_of(parse_line(line, *member.span()) for member in members), "", line)


def _start(line: Line) -> int:
    """Where a line's number or label ends."""
    found = _NUMBER.match(line.text)
    return found.end() if found else 0


def are_counted(source: Source) -> bool:
    return any(map(_is_count, islice(content(source), 3)))  # the third, if there is a title


def counted(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of the knowledge base, and those of the query."""
    asked = _after_count(lines) if _is_count(lines[0]) else lines[:1]
    rest = lines[len(asked) + _is_count(lines[0]) :]
    if not rest or not _is_count(rest[0]):
        cause = "after the query comes the number of clauses in the knowledge base; a title needs #"
        raise (rest[0] if rest else lines[-1]).error(cause)
    told = _after_count(rest)
    if len(rest) > len(told) + 1:
        raise rest[len(told) + 1].error("this number comes after the last clause")
    return told, asked


def _is_count(line: Line) -> bool:
    return line.text.strip().isdecimal()


def _after_count(lines: list[Line]) -> list[Line]:
    """The clauses that the first line counts."""
    clauses = list(takewhile(lambda line: not _is_count(line), lines[1:]))
    count = lines[0].text.strip()
    if len(count) > 18 or int(count) != len(clauses):
        raise lines[0].error(f"the count is {count[:20]}, but {len(clauses)} clauses follow it")
    return clauses
