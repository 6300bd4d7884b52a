"""Files of sentences on the command line, and the warnings that reading them gives."""

import sys
from collections.abc import Sequence

import click

from logicagent.cli.output import one_of, warn
from logicagent.kb import KnowledgeBase, Symbol
from logicagent.kb.formats import FORMATS, Document, read
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.source import Source

input_format_option = click.option(
    "--input-format",
    type=one_of(FORMATS),
    help="The files' format. Formulas may be infix, prefix or LaTeX.  [default: by content]",
)

set_option = click.option(
    "--set",
    "lets",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda context, option, texts: Lets.from_texts(texts),
    help="Override a value that a `let` line gives, as in N=8.",
)


def read_source(path: str) -> Source:
    """The path - is standard input."""
    return Source.from_stream(sys.stdin.buffer, "stdin") if path == "-" else Source.read(path)


def read_file(
    path: str, format: str | None = None, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS
) -> Document:
    document = read(read_source(path), format, numbered, lets)
    warn(*document.warnings)
    return document


def tell_file(kb: KnowledgeBase, path: str, format: str | None = None) -> Document:
    """Add a file to the knowledge base. Returns all that was read, for the sake of its queries."""
    lets = kb.vocabulary.lets
    document = read_file(path, format, kb.vocabulary.numbered, lets)
    if not (document.sentences or document.queries) and document.lets == lets:
        warn(f"{'standard input' if path == '-' else path} has no sentences.")
    kb.tell(document)
    return document
