"""DIMACS CNF, the format of SAT solvers. Variable 3 is the symbol x3, unless a comment names it.

>>> from logicagent.kb import symbols
>>> print(*write([[1, -2], [2]], symbols("Wet Rain")), sep="\\n")
c Wet = 1
c Rain = 2
p cnf 2 2
1 -2 0
2 0
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb.formats.formulas import Document
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula, Symbol, any_of
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.kb.syntax.parse import parse_line
from logicagent.source import Line, Source, regex

# A header or, so that its absence can be reported, a clause.
_SIGN = regex(r"^[ \t]*(?:[pP][ \t]+(?i:w?cnf)\b|(?:-?\d+[ \t]+)+0[ \t]*$)", re.MULTILINE)
_HEADER = regex(r"\s*p\s+cnf\s+(\d{1,30})\s+(\d{1,30})\s*", re.IGNORECASE)
_TABLE = "c names:"  # says that "c seed = 7" names a variable, where no comment names the first
_NAMING = regex(r'\s*[cC]\s+(\S+|".+")\s+=\s+(\d{1,9})\s*')
_PROJECTION = regex(r"\s*c\s+(?:ind(?=[\s\d-]*$)|p\s+show\b)", re.IGNORECASE)
_WEIGHT = regex(
    r"\s*(?:c\s+p\s+weight\b|(?:c\s+)?w(?=\s+-?\d+\s+-?[\d.]\S*[\s0]*$))", re.IGNORECASE
)
_WEIGHED = regex(r"\s+(-?[1-9]\d{0,17})\s+(-?[\d./]{1,99}(?:[eE][-+]?\d{1,3})?)(?:\s+0)?\s*")
_NOT_A_LITERAL = regex(r"(?<!\S)(?![-+]?\d{1,18}(?!\S))\S+")


def write(clauses: Sequence[Sequence[int]], names: Sequence[Symbol | None]) -> Iterator[str]:
    """The lines of a file. `names` are the symbols of variables 1, 2, ...: None for an extra one,
    as in `Variables.symbol[1:]`."""
    if names and names[0] is None:
        yield _TABLE
    for number, symbol in enumerate(names, 1):
        if symbol is not None:
            yield f"c {symbol} = {number}"
    yield f"p cnf {len(names)} {len(clauses)}"
    for clause in clauses:
        yield " ".join(map(str, [*clause, 0]))


def recognises(source: Source) -> bool:
    return _SIGN.search(source.text) is not None


def read(source: Source, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Document:
    comments: list[Line] = []
    rows: list[Line] = []
    for line in source.lines():
        first = line.text.lstrip()[0]
        if first == "%" and rows:  # SATLIB's files end with it, and then a stray 0
            break
        (comments if first in "cC#%" or _WEIGHT.match(line.text) else rows).append(line)
    if not rows:
        raise source.error("the header 'p cnf VARIABLES CLAUSES' is missing")
    variables, promised = _header(rows[0])
    symbols = _symbols(variables, comments, numbered)
    sentences = list(_clauses(rows[1:], symbols))
    mismatch = f"the header promises {promised:,} clauses, and the file has {len(sentences):,}"
    if len(sentences) < promised:
        raise rows[0].error(f"{mismatch}; is it cut short, or is a closing 0 missing?")
    warnings = [str(rows[0].error(mismatch))] if len(sentences) > promised else []
    hidden, priors = _hidden(comments, symbols), _priors(comments, symbols)
    return Document("dimacs", sentences, (), symbols, warnings, hidden, priors, lets)


def _hidden(comments: list[Line], symbols: list[Symbol]) -> frozenset[Symbol]:
    """The variables that `c ind` and `c p show` lines leave out, if there are such lines."""
    listed = []
    for line in comments:
        if (found := _PROJECTION.match(line.text)) and line.text[found.end() :].strip():
            rest = Line(" " * found.end() + line.text[found.end() :], line.number, line.file)
            listed += _numbers(rest, len(symbols))
    shown = {symbols[abs(number) - 1] for number in listed if number}
    return frozenset(symbols) - shown if listed else frozenset()


def _priors(comments: list[Line], symbols: list[Symbol]) -> dict[Symbol, Fraction]:
    """Each variable's share of the weights of its two literals. One alone is a probability."""
    weights: dict[int, tuple[Fraction, Line]] = {}
    for line in comments:
        if found := _WEIGHT.match(line.text):
            number, weight = _weight(line, found.end(), len(symbols))
            if weights.setdefault(number, (weight, line))[0] != weight:
                raise line.error(f"the literal {number} already has another weight")
    priors = {}
    for number, (weight, line) in weights.items():
        other = weights[-number][0] if -number in weights else 1 - weight
        if other < 0 or not weight + other:
            raise line.error(f"this gives no probability; give {-number} a weight above 0")
        priors[symbols[abs(number) - 1]] = (weight if number > 0 else other) / (weight + other)
    return priors


def _weight(line: Line, start: int, variables: int) -> tuple[int, Fraction]:
    if (found := _WEIGHED.fullmatch(line.text, start)) and abs(int(found[1])) <= variables:
        with suppress(ValueError, ZeroDivisionError):
            # Cachet's `w 3 -1` says that both values count alike.
            even = found[2] == "-1" and line.text.split()[0] == "w"
            if (weight := Fraction(1, 2) if even else Fraction(found[2])) >= 0:
                return int(found[1]), weight
    raise line.error("expected a declared literal and a weight, as in 'c p weight -1 0.8 0'")


def _header(line: Line) -> tuple[int, int]:
    found = _HEADER.fullmatch(line.text)
    if found is None:
        raise line.error("expected the header 'p cnf VARIABLES CLAUSES', or a comment after 'c'", 1)
    try:
        limits.require(int(found[1]), limits.VARIABLES, "variables")
    except LimitError as error:
        raise LimitError(error.cause, line.file, line.number) from None
    return int(found[1]), int(found[2])


def _symbols(variables: int, comments: list[Line], known: Sequence[Symbol]) -> list[Symbol]:
    table: dict[int, Symbol] = {}
    for found in filter(None, (_NAMING.fullmatch(line.text) for line in comments)):
        try:
            if isinstance(name := parse_line(Line(found[1])), Symbol):
                table[int(found[2])] = name
        except InputError:
            continue  # a comment may say anything
    meant = 1 in table or any(line.text.strip() == _TABLE for line in comments)
    if not meant or len(set(table.values())) < len(table):
        table = dict(enumerate(known, 1))
    taken = set(table.values())
    for number in range(1, variables + 1):
        if number not in table:
            table[number] = Symbol(f"x{number}")
            while table[number] in taken:
                table[number] = Symbol(f"{table[number].name}'")
    return [table[number] for number in range(1, variables + 1)]


def _clauses(rows: list[Line], symbols: list[Symbol]) -> Iterator[Sentence]:
    """A 0 ends a clause, and the end of a line does not."""
    clause: list[Formula] = []
    for line in rows:
        if not clause:
            start = line
        for number in _numbers(line, len(symbols)):
            if number:
                clause.append(symbols[number - 1] if number > 0 else ~symbols[-number - 1])
            else:
                yield Sentence(any_of(clause), "", start)
                clause, start = [], line
    if clause:
        yield Sentence(any_of(clause), "", start)


def _numbers(line: Line, variables: int) -> list[int]:
    if found := _NOT_A_LITERAL.search(line.text):
        raise line.error(f"expected a whole number, but found {found[0][:40]!r}", found.start() + 1)
    numbers = list(map(int, line.text.split()))
    if max(numbers) > variables or -min(numbers) > variables:
        found = next(n for n in re.finditer(r"\d+", line.text) if int(n[0]) > variables)
        cause = f"there is no variable {found[0]}: the header declares {variables:,}"
        raise line.error(cause, found.start() + 1)
    return numbers
