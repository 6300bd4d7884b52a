"""Keep a command from writing over anything that it reads."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import click

from logicagent.errors import InputError

_REPORTS = ".csv", ".json", ".html", ".tex", ".png", ".pdf", ".svg"
_watched: dict[Path, bool] = {}  # each file that is to be replaced, and whether it has been read


def protect(destination: Path) -> None:
    """Refuse a destination that the arguments name as an input, or as soon as it is opened."""
    if not destination.is_file():
        return
    context = click.get_current_context()
    values = context.params.values()
    given = [item for v in values for item in (v if isinstance(v, tuple) else [v])]
    texts = [str(v) for v in given if isinstance(v, str | Path) and v is not destination]
    if any(_covers(path, destination) for text in texts for path in _named_by(text)):
        raise _refusal(destination)
    _watch_openings()
    _watched[destination] = False
    context.call_on_close(_watched.clear)
    check_unread(destination)


def check_unread(destination: Path) -> None:
    """Refuse a destination that has been opened or imported, or is the standard input."""
    if destination not in _watched:
        return
    # Python opens no source file whose compiled form it has kept.
    read = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    with suppress(OSError, ValueError):
        read.append(sys.stdin.fileno())
    if _watched[destination] or any(_same(file, destination) for file in read):
        raise _refusal(destination)


def stop_watching(destination: Path) -> None:
    """For a command that has read all its inputs, and now looks at what it would replace."""
    check_unread(destination)
    _watched.pop(destination, None)


def refuse_overwriting(
    destinations: Iterable[Path], files: Iterable[Path], folders: Iterable[Path]
) -> None:
    """Refuse a destination that would replace one of the files, or anything in the folders."""
    file_ids, folder_ids = set(map(_identity, files)), set(map(_identity, folders))
    for path in filter(Path.exists, destinations):
        if _identity(path) in file_ids or folder_ids & set(map(_identity, path.resolve().parents)):
            raise _refusal(path)


def _named_by(argument: str) -> Iterator[str]:
    """The paths that an argument may mean, since other processes may be the ones to read them."""
    yield argument
    for module, colon, _ in (name.rpartition(":") for name in argument.split(",")):
        if colon:  # file.py:Class, or package.module:Class
            yield from (module, f"{module}.py", f"{module.replace('.', '/')}.py")


def _covers(path: str, destination: Path) -> bool:
    """A folder's files count as inputs, but for an earlier run's report, which may be renewed."""
    folders = () if destination.suffix.lower() in _REPORTS else destination.resolve().parents
    return any(_same(path, place) for place in (destination, *folders))


@cache
def _watch_openings() -> None:
    """Python tells an audit hook of each file that is opened, by a student's code too."""

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            for destination in _watched:
                if _same(details[0], destination):
                    _watched[destination] = True  # in case the error is caught
                    raise _refusal(destination)

    sys.addaudithook(hook)


def _identity(file: Any) -> tuple[int, int]:
    """The same for every link to a file, and for its name in any case."""
    status = os.stat(file)
    return status.st_dev, status.st_ino


def _same(file: Any, other: Path) -> bool:
    try:
        return _identity(file) == _identity(other)
    except (OSError, ValueError, TypeError):  # it names no file
        return False


def _refusal(destination: Path) -> InputError:
    return InputError("this is an input too; write to another file", str(destination))
