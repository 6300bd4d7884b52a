"""Texts of formulas, in any notation that `parse` takes: one to a line, or apart by semicolons.

Two courses lay them out in ways of their own: Swinburne's under TELL and ASK, and HCMUS's counted.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from logicagent.errors import InputError, LimitError
from logicagent.kb.formats import clauses
from logicagent.kb.formats.layout import Headings, content, pieces, trailing_comments
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol, all_of
from logicagent.kb.syntax.lets import NO_LETS, Lets, Scope
from logicagent.kb.syntax.parse import parse_line
from logicagent.kb.syntax.parse_indices import parse_let
from logicagent.kb.templates import Template
from logicagent.kb.templates.typos import typos
from logicagent.source import Line, Source, plain, regex

_SPACED_ARROW = regex(r"<[ \t]*=[ \t]*>|=[ \t]+>|\|[ \t]+\|")
_TITLE = regex(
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


def read(source: Source, numbered: Sequence[Symbol], lets: Lets) -> Document:
    headings = Headings(source)
    return _document(source, *headings.told_and_asked(headings.lines), numbered, lets)


def read_tell_ask(source: Source, numbered: Sequence[Symbol], lets: Lets) -> Document:
    text = _SPACED_ARROW.sub(lambda m: "".join(m[0].split()).ljust(len(m[0])), source.text)
    headings = Headings(Source(text, source.name))
    sections = headings.sections()
    above, told, asked, expected = (
        [line for line in sections.get(name, []) if line.text.strip()]
        for name in ("", "TELL", "ASK", "EXPECT")
    )
    if above and "TELL" in sections:
        raise above[0].error("this comes before TELL; if it is a title, put # before it")
    told, marked = headings.told_and_asked(above + told)
    document = _document(source, told, marked + asked, numbered, lets)
    queries = list(document.queries)
    if "ASK" in sections and not queries:
        raise sections["ASK"][0].error("no query follows ASK")
    for i, line in enumerate(expected):
        answer = line.text.strip().upper()
        if i >= len(queries) or not re.match(r"(YES|NO)\b", answer):
            raise line.error("after EXPECT comes one YES or NO for each query")
        queries[i] = queries[i]._replace(note=f"the file expects {answer}")
    return document._replace(format="tell-ask", queries=queries)


def read_counted(source: Source, numbered: Sequence[Symbol], lets: Lets) -> Document:
    lines = list(content(source))
    told, asked = clauses.counted(lines) if lines else ([], [])
    parts = [clause.formula for clause in _sentences(asked)]
    queries = [Sentence(all_of(parts), line=asked[0])] if parts else []
    return Document("clauses", list(_sentences(told)), queries, lets=lets)


def typed(
    text: str, numbered: Sequence[Symbol] = (), name: str | None = None, lets: Lets = NO_LETS
) -> Document:
    """The sentences of a text that is no file. `name` is for errors."""
    document = read(Source(text, name), numbered, lets)
    return document._replace(sentences=[s._replace(line=None) for s in document.axioms()])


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
    if scope.needs_expansion:
        return typed(text, numbered, lets=lets)
    return Document("formulas", [Sentence(formula)], lets=lets)


def _document(
    source: Source,
    told: Sequence[Line],
    asked: Sequence[Line],
    numbered: Sequence[Symbol],
    lets: Lets,
) -> Document:
    scope = Scope(lets.values)
    stated = list(_commented(clauses.without_or(told) or _sentences(told, numbered, scope), source))
    queries = list(_sentences(asked, numbered, scope))
    if not scope.needs_expansion:
        return Document("formulas", stated, queries, lets=lets)
    scope.check()
    template = Template(stated, queries, scope.definitions, lets)
    stated, queries, lets = template.expand()
    warnings = typos(template, lets.values)
    return Document("formulas", stated, queries, warnings=warnings, lets=lets, template=template)


def _sentences(
    lines: Iterable[Line], numbered: Sequence[Symbol] = (), scope: Scope | None = None
) -> Iterator[Sentence]:
    for line, label, start, end in pieces(lines):
        try:
            if scope is None or not parse_let(line, start, end, scope):
                yield Sentence(parse_line(line, start, end, numbered, scope), label, line)
        except LimitError as error:
            raise LimitError(error.cause, line.file, line.number) from None
        except InputError as error:
            if len(line.text) < 200 and _TITLE.fullmatch(line.text):
                cause = f"{error.cause}; if this is a title, put # before it"
                raise line.error(cause, error.column) from None
            raise


def _commented(sentences: Iterable[Sentence], source: Source) -> Iterator[Sentence]:
    """The sentences, each with the comments on its rows added to its note."""
    found = list(trailing_comments(source))
    comments = {line.number: words for line, words, _ in found}
    percents = {line.number: (word, line) for line, _, word in found if word is not None}
    for sentence in sentences:
        if comments and (line := sentence.line):
            rows = range(line.number, line.number + line.text.count("\n") + 1)
            comment = " ".join([comments[row] for row in rows if row in comments])
            note = ": ".join(filter(None, [sentence.note, comment]))
            sentence = Sentence(sentence.formula, note, line, percents.get(line.number))
        yield sentence
