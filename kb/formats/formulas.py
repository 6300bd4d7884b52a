"""Formulas in any notation that `parse` takes: one to a line, or apart by semicolons.

# a comment
R1: ~P11                 // a label, which becomes the sentence's note
(iff B11
     (or P12 P21))       % an indented line continues an unfinished one
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from logicagent.errors import InputError, LimitError
from logicagent.kb.formats import literals
from logicagent.kb.formats.comments import content, percent_words, trailing_comments
from logicagent.kb.formats.headings import told_and_asked
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol
from logicagent.kb.syntax.lets import NO_LETS, Lets, Scope, parse_let
from logicagent.kb.syntax.parse import parse_line
from logicagent.kb.templates.template import Template
from logicagent.kb.templates.typos import typos
from logicagent.source import Line, Source, plain

_SENTENCE = re.compile(r'(?:[^;"\\]+|"[^"]*"|\\.|["\\])+')
_LABEL = re.compile(
    r"\s*(?:[•◦▪*]\s"
    r'|(?:\(\d+\)|R?\d+[.)]|[a-z]\))(?!\d)\s*(?=-?[\w(\[~!¬∼⊤⊥"$\\])'
    r"|\$?(\w[\w{}]*)\$?\s*:(?!-)(?:\s*&)?)"  # LaTeX may align the formulas with &
)
# Lines that could be read as sentences, and that may well be meant otherwise.
_DOUBTFUL = re.compile(r"\s*(?:(?P<dash>-+ )|(?P<semicolon>;+\s*\w))")
_DOUBTS = {
    "dash": "this dash may be a bullet or a negation; drop it, or write ~",
    "semicolon": "a semicolon starts no comment; drop it, or write #",
}
_LAYOUT = re.compile(r"(?:\s|\$|\\[][()\\]|\\(?:begin|end)\{[\w*]+\}|```\w*)*")
_CONNECTIVE_LAST = re.compile(r"[&|>∧∨⊕⇒⇔→↔⇐←↑↓]$")
_BINDER = re.compile(r"\s(?i:in|where)\b|∈")
_WORDS = re.compile(
    r"\s*(?!(?:let|forall|exists) )"
    r"\w+:?(?:\s+\(?[\w#,.:'][\w#,.:'/-]*\)?|\s+-(?=\s))+\s*|\s*[=*_-]{3,}\s*"
)


class Document(NamedTuple):
    """What a reader finds in a file."""

    format: str
    sentences: Sequence[Sentence]
    queries: Sequence[Sentence] = ()  # the file's own
    numbered: Sequence[Symbol] = ()  # the variables that a DIMACS header declares
    warnings: Sequence[str] = ()
    hidden: frozenset[Symbol] = frozenset()  # the variables outside a DIMACS file's projection
    priors: Mapping[Symbol, Fraction] = {}  # from its weights
    lets: Lets = NO_LETS  # those that it was read with, and its own
    template: Template | None = None  # to expand it again, with other values

    def axioms(self) -> Sequence[Sentence]:
        """The sentences, where a query under a heading has no place and must not just be lost."""
        if self.format == "formulas" and self.queries and (line := self.queries[0].line):
            raise line.error("this is marked as a query; drop the mark, or the line")
        return self.sentences


def recognises(source: Source) -> bool:
    return True


def read(source: Source, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Document:
    told, asked = told_and_asked(source, list(content(source)))
    return read_parts(source, told, asked, numbered, lets)


def typed(
    text: str, numbered: Sequence[Symbol] = (), name: str | None = None, lets: Lets = NO_LETS
) -> Document:
    """The sentences of a text that is no file. `name` is for errors."""
    document = read(Source(text, name), numbered, lets)
    return document._replace(sentences=[each._replace(line=None) for each in document.axioms()])


def told(text: str, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Document:
    """The sentences of a text that is told in Python. One line is a formula, or else a template."""
    if ";" in text or "\n" in text or not text.strip():
        return typed(text, numbered, lets=lets)
    scope = Scope(lets.values)
    try:
        formula = parse_line(Line(plain(text)), 0, None, numbered, scope)
    except InputError:
        if (document := typed(text, numbered, lets=lets)).template:
            return document
        raise
    if scope.is_template or (scope.constants and lets.values):  # a word may be a misspelt member
        return typed(text, numbered, lets=lets)
    return Document("formulas", [Sentence(formula)], lets=lets)


def read_parts(
    source: Source,
    told: Sequence[Line],
    asked: Sequence[Line],
    numbered: Sequence[Symbol],
    lets: Lets,
) -> Document:
    """The sentences and the queries. Clauses without ∨ are known by the look of all the lines."""
    scope = Scope(lets.values)
    if literals.in_sets(told):
        found = literals.sets(told)
    elif literals.in_rows(told):
        found = literals.rows(told)
    else:
        found = sentences(told, numbered, scope)
    stated, queries = list(map(_commenter(source), found)), list(sentences(asked, numbered, scope))
    if not (scope.is_template or (scope.constants and lets.values)):
        return Document("formulas", stated, queries, lets=lets)
    scope.check()
    template = Template(stated, queries, scope.definitions, lets)
    stated, queries, lets = template.expand()
    warnings = typos(template, lets.values)
    return Document("formulas", stated, queries, warnings=warnings, lets=lets, template=template)


def sentences(
    lines: Iterable[Line], numbered: Sequence[Symbol] = (), scope: Scope | None = None
) -> Iterator[Sentence]:
    for line, label, start, end in _pieces(lines):
        try:
            if scope is None or not parse_let(line, start, end, scope):
                yield Sentence(parse_line(line, start, end, numbered, scope), label, line)
        except LimitError as error:
            raise LimitError(error.cause, line.file, line.number) from None
        except InputError as error:
            raise _with_advice(error, line) from None


def _pieces(lines: Iterable[Line]) -> Iterator[tuple[Line, str, int, int]]:
    """The line and label of each sentence, and where in the line it starts and ends."""
    for line in _joined(lines):
        if (doubt := _DOUBTFUL.match(line.text)) and doubt.lastgroup:
            raise line.error(_DOUBTS[doubt.lastgroup], doubt.start(doubt.lastgroup) + 1)
        label = _LABEL.match(line.text)
        for found in _SENTENCE.finditer(line.text, label.end() if label else 0):
            if not _LAYOUT.fullmatch(found[0]):
                yield line, (label and label[1]) or "", found.start(), found.end()


def _commenter(source: Source) -> Callable[[Sentence], Sentence]:
    """A function that adds to a sentence's note the comments on its rows."""
    comments = trailing_comments(source)
    percents = {line.number: (word, line) for word, line in percent_words(source).items()}

    def commented(sentence: Sentence) -> Sentence:
        if not (comments and sentence.line):
            return sentence
        formula, label, line = sentence.formula, sentence.note, sentence.line
        rows = range(line.number, line.number + line.text.count("\n") + 1)
        comment = " ".join([comments[row] for row in rows if row in comments])
        note = f"{label}: {comment}" if label and comment else label or comment
        return Sentence(formula, note, line, percents.get(line.number))

    return commented


def _with_advice(error: InputError, line: Line) -> InputError:
    if len(line.text) < 200 and _WORDS.fullmatch(line.text):
        return line.error(f"{error.cause}; if this is a title, put # before it", error.column)
    return error


def _joined(lines: Iterable[Line]) -> Iterator[Line]:
    """Lines, each with the rows that continue it."""
    rows: list[Line] = []
    depth = 0
    for line in lines:
        if rows and not (_continues(line, rows[0]) or _ends_binder(rows[-1])):
            yield _join(rows)
            rows, depth = [], 0
        text = line.text
        depth += text.count("(") + text.count("[") - text.count(")") - text.count("]")
        if rows or "{" in text:  # a set may run over several rows too
            depth += text.count("{") - text.count("}")
        if depth > 0 or _CONNECTIVE_LAST.match(text.rstrip()[-1:]) or _ends_binder(line):
            rows.append(line)
        else:
            yield _join([*rows, line]) if rows else line
            rows, depth = [], 0
    if rows:
        yield _join(rows)


def _ends_binder(line: Line) -> bool:
    """Whether the line ends in the colon of a quantifier, so that its formula is on the next."""
    return line.text.rstrip().endswith(":") and _BINDER.search(line.text) is not None


def _continues(line: Line, first: Line) -> bool:
    indent, before = (len(each.text) - len(each.text.lstrip()) for each in (line, first))
    return indent > before or line.text[indent] in ")]}"


def _join(rows: list[Line]) -> Line:
    """Blank rows are put back, so that an error's line number stays true."""
    later = ("\n" * (row.number - above.number) + row.text for above, row in pairwise(rows))
    return Line(rows[0].text + "".join(later), rows[0].number, rows[0].file)
