"""The worker's one entry point.

A job is a function whose parameters are fields of the page, each a text. Those may come from a
stranger's link, so no job takes one for the name of a file, a module or a class.
"""

import json
import re
import warnings
from collections.abc import Callable, Iterable
from html import escape, unescape
from math import isfinite
from pkgutil import resolve_name
from typing import Any

from logicagent.errors import InputError, InputWarning, check_choice, printable
from logicagent.render.blocks import Block
from logicagent.render.blocks.html_writer import html
from logicagent.source import plain

Json = dict[str, Any]
JOBS = (
    *(f"cave:{name}" for name in ("generate", "pick", "rules", "watch", "play", "ask")),
    *(f"logic:{name}" for name in ("ask", "plan", "check")),
    "planning:sweep",
    *(f"practice:{name}" for name in ("pose", "read", "mark", "hint")),
    *(f"sheet:{name}" for name in ("identify", "hand_in")),
)
_TERMINAL = re.compile(r"(?<![\w-])--[a-z]{2,}|\bJSON\b")
_CLAUSES = re.compile(r"(?=; |, which )|(?<=\.)(?= [A-Z])")


def job(name: str) -> Callable[..., Json]:
    """Imported when it is wanted, as planning needs numpy."""
    found: Callable[..., Json] = resolve_name(f"logicagent.site.{check_choice(name, JOBS, 'job')}")
    return found


def answer(request: str) -> str:
    """From the JSON of [job, [field, ...]] to that of its reply. An error's file is its field."""
    name, fields = json.loads(request)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        try:
            reply = job(name)(*fields)
        except InputError as error:
            place = {"field": error.file, "line": error.line, "column": error.column}
            cause = for_page(error.cause, "".join(fields))
            message = str(InputError(cause, None, error.line, error.column, error.text))
            reply = {"error": {"message": message, **place}}
    notes = dict.fromkeys(printable(for_page(str(note.message))) for note in caught)
    return json.dumps(reply | {"warnings": list(notes)})


def for_page(message: str, typed: str = "") -> str:
    """A message without its asides on flags and JSON, which a page has not, and with "text" for
    "file". A word that the student has `typed` may be a quotation, and so it stays.

    >>> for_page("the file has 3 pits; see --pits")
    'the text has 3 pits'
    """
    first, *asides = _CLAUSES.split(message)
    kept = [aside for aside in asides if all(word in typed for word in _TERMINAL.findall(aside))]
    said = "".join([first, *kept])
    if message.endswith(".") and not said.endswith("."):
        said += "."
    return said if "file" in typed else re.sub(r"\b([Tt]he|this|a) file\b", r"\1 text", said)


def markup(blocks: Iterable[Block], typed: str = "") -> str:
    """Blocks as HTML, in the words of a page."""

    def reworded(text: re.Match[str]) -> str:
        return escape(for_page(unescape(text[0]), typed))

    return re.sub(r"(?<=>)(?=[^<]*(?:--|JSON|file))[^<]+", reworded, html(blocks))


def shown(verdict: str, blocks: Iterable[Block], typed: str = "") -> Json:
    """A result, whose first block is its headline. The verdict gives that its colour."""
    headline, *rest = blocks
    return {"verdict": verdict, "headline": markup([headline], typed), "html": markup(rest, typed)}


def number(text: str, field: str) -> float:
    try:
        if isfinite(value := float(plain(text).replace(",", "."))):
            return value
    except ValueError:
        pass
    raise InputError("this must be a number, such as 0.5", field)


def whole_number(text: str, field: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 100):
        raise InputError("this must be a whole number, such as 7", field)
    return int(text)
