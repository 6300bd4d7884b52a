"""A trace as JSON Lines: written as it happens, and read back a line at a time."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import compress
from os import PathLike
from typing import Any, BinaryIO

from logicagent import limits
from logicagent.errors import InputError
from logicagent.source import Line, decoded
from logicagent.trace.checker import Checker
from logicagent.trace.events import VERSION, End, Event, Start, Step

_NAMES: dict[type[Event], str] = {Start: "start", Step: "step", End: "end"}
_KINDS = {name: kind for kind, name in _NAMES.items()}
# A field that has a default is written only if it is not empty.
_REQUIRED = {kind: {*kind._fields} - {*kind._field_defaults} for kind in _NAMES}
_END_KEYS = {"event", "last", *End._fields}
_FOREIGN = "this is not a trace; `logicagent run WORLD -o FILE.jsonl` saves one"
_encode: Callable[[object], str] = json.JSONEncoder(check_circular=False).encode


def to_lines(events: Iterable[Event]) -> Iterator[str]:
    """There is a step line for each action, so the step that gives up goes inside the end."""
    last: dict[str, Any] = {}
    for event in events:
        kind = Step if isinstance(event, Step) else type(event)
        record: dict[str, Any] = {"event": _NAMES[kind]}
        record.update(zip(event._fields, event[: len(_REQUIRED[kind])]))  # they come first
        record.update(compress(zip(event._fields, event), event))  # those that are not empty
        if isinstance(event, End):
            record |= record.pop("summary", {}) if _END_KEYS.isdisjoint(event.summary) else {}
            record |= last
        elif isinstance(event, Step) and event.action is None:
            last = {"last": record}
            continue
        yield _encode(record)


def read(path: str | PathLike[str]) -> Iterator[Event]:
    """The events of a saved trace. The first fault raises an `InputError` that names its line."""
    try:
        with open(path, "rb") as stream:
            yield from from_stream(stream, str(path))
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", str(path)) from None


def from_stream(stream: BinaryIO, name: str) -> Iterator[Event]:
    """Not through `Source`, which holds a whole file, and would change the text in strings."""
    checker, line, size = Checker(), Line("", 1, name), 0
    for number, text in enumerate(_lines(stream, name), 1):
        size += len(text)
        try:
            limits.require(len(text), limits.FILE_BYTES, "characters or more in one line")
            limits.require(size, limits.TRACE_BYTES, "bytes or more in the trace")
            if text.isspace():
                continue
            line = Line(text, number, name)
            events = _events(_record(line, first=checker.start is None))
            for event in events:
                checker.check(event)
        except InputError as error:
            raise type(error)(error.cause, name, number, error.column, error.text) from None
        yield from events
    if checker.start is None:
        raise line.error(f"the file is empty, so {_FOREIGN}")
    if not checker.ended:
        raise line.error('the trace is cut off: no "end" event follows this line')


def _lines(stream: BinaryIO, name: str) -> Iterator[str]:
    read_line = decoded(stream, "surrogateescape").readline
    try:
        yield from iter(lambda: read_line(limits.FILE_BYTES + 1), "")
    except UnicodeError:
        raise InputError("this UTF-16 or UTF-32 text is damaged or cut off", name) from None


def _record(line: Line, first: bool) -> dict[str, Any]:
    text = line.text.rstrip()
    try:
        text.encode()
        record = json.loads(text)
    except UnicodeEncodeError:
        raise InputError("this is not UTF-8 text; save the trace with -o FILE.jsonl") from None
    except json.JSONDecodeError as error:
        if first and not text.startswith('{"event"'):
            raise InputError(_FOREIGN) from None
        unfinished = error.pos >= len(text) or error.msg.startswith("Unterminated")
        if unfinished or not line.text.endswith("\n"):
            raise Line(text).error("the trace is cut off in this line", len(text) + 1) from None
        cause = f"this is not JSON: {error.msg.lower().removesuffix(' at')}"
        raise Line(text).error(cause, error.colno) from None
    except (ValueError, RecursionError):
        raise InputError("a number here is too long, or lists are nested too deeply") from None
    if not (isinstance(record, dict) and record.get("event") in _NAMES.values()):
        raise InputError(_FOREIGN if first else '"event" must be "start", "step" or "end"')
    return record


def _events(record: dict[str, Any]) -> list[Event]:
    last = record.pop("last", None) if record["event"] == "end" else None
    if last is not None and not isinstance(last, dict):
        raise InputError('"last" must be a step')
    return [_event(last | {"event": "step"}), _event(record)] if last else [_event(record)]


def _event(record: dict[str, Any]) -> Event:
    name = record.pop("event")
    kind = _KINDS[name]
    if kind is Start:  # before all else, since a later version may have other fields
        _check_version(record.get("version"))
    if not _REQUIRED[kind] <= record.keys():
        raise InputError(f'this {name} event has no "{min(_REQUIRED[kind] - record.keys())}"')
    # Unknown fields are passed over, so that one can be added without a new version.
    fields = {field: record.pop(field) for field in kind._fields if field in record}
    if kind is End:
        fields.setdefault("summary", record)
    event: Event = kind(**fields)
    return event


def _check_version(version: object) -> None:
    if version is None:
        raise InputError(_FOREIGN)
    if type(version) is not int or version < 1:
        raise InputError('"version" must be a whole number, 1 or more')
    if version > VERSION:
        cause = f"this trace has version {version}, and this logicagent reads up to {VERSION}"
        raise InputError(f"{cause}; upgrade logicagent")
