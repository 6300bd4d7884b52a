"""The worker's one entry point.

A job is a function whose parameters are fields of the page, each a text. Those may come from a
stranger's link, so no job takes one for the name of a file, a module or a class.
"""

import json
import warnings
from collections.abc import Callable, Iterable
from math import isfinite
from pkgutil import resolve_name
from typing import Any

from logicagent.errors import InputError, InputWarning, printable
from logicagent.source import plain

Json = dict[str, Any]
JOBS = (
    *(f"cave:{name}" for name in ("generate", "rules", "watch", "play", "ask")),
    *(f"logic:{name}" for name in ("ask", "plan", "check")),
    "planning:sweep",
    *(f"practice:{name}" for name in ("pose", "read", "mark", "hint")),
    *(f"sheet:{name}" for name in ("identify", "hand_in")),
)


def job(name: str) -> Callable[..., Json]:
    """Imported when it is wanted, as planning needs numpy."""
    found: Callable[..., Json] = resolve_name(f"logicagent.site.{chosen(name, JOBS, 'job')}")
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
            message = str(InputError(error.cause, None, error.line, error.column, error.text))
            reply = {"error": {"message": message, **place}}
    notes = dict.fromkeys(printable(str(warning.message)) for warning in caught)
    return json.dumps(reply | {"warnings": list(notes)})


def chosen(text: str, choices: Iterable[str], field: str) -> str:
    if text not in choices:
        raise InputError(f"{text[:40]!r} is not one of {', '.join(choices)}", field)
    return text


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
