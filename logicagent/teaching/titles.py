"""Read a student's rules, less the name and the title that are often typed above them.

>>> document = read_rules(Source("Ann Lee\\nRain\\nRain => Wet"), [Sentence(Symbol("Wet"))])
>>> len(document.sentences), document.warnings
(2, ['line 1 is taken for a title, and skipped: Ann Lee'])
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

from logicagent.errors import InputError, printable
from logicagent.kb import Formula, Sentence, Symbol, all_of
from logicagent.kb.formats import Document, dimacs, read
from logicagent.kb.formats.layout import is_tell_ask, split
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.kb.syntax.notation import NAME
from logicagent.kb.wording import spelling
from logicagent.source import Line, Source
from logicagent.worlds.wumpus.names import square_of, standard_name

# Words with no sign of logic, or a line to set them off. A short number alone counts clauses.
_PROSE = re.compile(r"(?!\d{1,4}$)[\w*](?:[\w\s.,:'*@/-]|\([\w\s.,'@-]*\))*|[=-]{3,}")
# In other files these may mark a query. A student's answer has none.
_LABEL = re.compile(r"^[ \t]*(?:Q\d+|Question ?\d*|Answer ?\d*)[a-z]?:", re.I | re.MULTILINE)


def read_rules(
    source: Source, reference: Iterable[Sentence], format: str | None = None, lets: Lets = NO_LETS
) -> Document:
    """Each line that is skipped gets a warning, in case it was meant as a sentence."""
    if dimacs.recognises(source) or is_tell_ask(source):
        return read(source, format, lets=lets)
    rows = _LABEL.sub(lambda label: " " * len(label[0]), source.text).split("\n")
    names = {symbol.name for rule in reference for symbol in rule.formula.symbols()}
    warnings = []
    for line in _titles(Source("\n".join(rows)), names):
        rows[line.number - 1] = ""
        words = printable(line.text[:60])
        warnings.append(f"line {line.number} is taken for a title, and skipped: {words}")
    document = read(Source("\n".join(rows), source.name), format, lets=lets)
    return document._replace(warnings=[*warnings, *document.warnings])


def _titles(source: Source, reference: set[str]) -> Iterator[Line]:
    """The first lines, as long as they are words that have nothing to do with the rules."""
    uncommented = (Line(split(line.text)[0].strip(), line.number) for line in source.lines())
    lines = [line for line in uncommented if line.text]
    top = list(takewhile(lambda line: _is_prose(line.text), lines))
    names = reference.union(*(re.findall(NAME, line.text) for line in lines[len(top) :]))
    spelt = set(map(spelling, names))
    return takewhile(lambda line: not _uses(line.text, names, spelt), top)


def _as_formula(text: str) -> Formula | None:
    """What the line would tell, less any label or number. None if it cannot be read."""
    try:
        sentences = read(Source(text)).sentences
    except InputError:
        return None
    return all_of(told.formula for told in sentences) if sentences else None


def _is_prose(text: str) -> bool:
    """`Ann` may be a name, but `not Sunny` is a sentence."""
    return bool(_PROSE.fullmatch(text)) and isinstance(_as_formula(text), Symbol | None)


def _uses(text: str, names: Collection[str], spelt: Collection[str]) -> bool:
    """Whether the line names a symbol. In a phrase, `alarm` is no more than a word."""
    symbol = _as_formula(text)
    words = [symbol.name] if isinstance(symbol, Symbol) else re.findall(NAME, text)
    if words and all(spelling(word) in spelt for word in words):
        return True
    return any(word in names or square_of(standard_name(Symbol(word))) for word in words)
