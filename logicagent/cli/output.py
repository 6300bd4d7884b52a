"""`--format` and `-o`, the same for every command."""

import errno
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from logicagent.cli.inputs import check_unread, protect
from logicagent.cli.terminal import status, tidy_termination
from logicagent.errors import InputError, printable
from logicagent.render.blocks import Block, text_lines
from logicagent.staging import staged

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_FILE = click.Path(dir_okay=False, path_type=Path)
_EXTENSIONS = {"txt": "text", "tex": "latex", "htm": "html", "gv": "dot", "cnf": "dimacs"}
_NOT_TEXT = "json", "jsonl", "html", "latex", "csv", "svg", "png", "pdf", "dot", "xlsx", "docx"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch file that takes the place of `path` only once it is whole."""
    try:
        with tidy_termination(), staged(path) as scratch:
            yield scratch
            if scratch != path:
                check_unread(path)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from None


@dataclass(frozen=True)
class Output:
    """Where a command's result goes, and in what format."""

    format: str
    path: Path | None = None

    def write(self, lines: str | Iterable[str]) -> None:
        """Write a text, or lines as they come. Each gets a final newline."""
        ended = (f"{line}\n" for line in ([lines] if isinstance(lines, str) else lines))
        if self.path is None:
            _print(ended)
            return
        with (
            replacing(self.path) as scratch,
            scratch.open("w", encoding="utf-8", errors="backslashreplace") as stream,
        ):
            stream.writelines(ended)

    def write_blocks(self, blocks: Iterable[Block]) -> None:
        """Write a layout as a LaTeX document, or as text."""
        if self.format == "latex":
            from logicagent.render.blocks.latex_writer import latex_document

            self.write(latex_document(blocks))
        else:
            self.write(text_lines(blocks))

    def write_json(self, fields: Mapping[str, Any]) -> None:
        """With the command's warnings, if it gave any."""
        warnings = click.get_current_context().meta.get("warnings")
        self.write(json.dumps({**fields, "warnings": warnings} if warnings else fields))

    def write_result(self, fields: Mapping[str, Any], blocks: Iterable[Block]) -> None:
        if self.format == "json":
            self.write_json(fields)
        else:
            self.write_blocks(blocks)


def _print(lines: Iterable[str]) -> None:
    results = sys.stdout
    with redirect_stdout(sys.stderr):  # the lines may come from a student's code, which prints
        try:
            for line in lines:
                status.clear()
                results.write(line)
            results.flush()
        except OSError as error:
            if error.errno == errno.EINVAL and not error.filename:  # a closed pipe, on Windows
                raise BrokenPipeError(errno.EPIPE, error.strerror) from None
            if error.errno not in (errno.ENOSPC, errno.EBADF):
                raise
            raise InputError(f"cannot write the result: {error.strerror}") from None


def note(message: str) -> None:
    """Tell the user something that is not part of the result."""
    status.clear()
    click.echo(printable(message), err=True)


def warn(*warnings: str) -> None:
    """Show them now, ahead of any answer, and keep them for the command's JSON."""
    for warning in warnings:
        note(f"Warning: {warning}")
        click.get_current_context().meta.setdefault("warnings", []).append(warning)


def one_of(names: Iterable[str]) -> "click.Choice[str]":
    return click.Choice(list(names), case_sensitive=False)


def path_option(help: str) -> Decorator:
    """`-o`, passed on as `path`."""
    return _destination_option("-o", "--output", name="path", help=help)


def _destination_option(*flags: str, name: str, **settings: Any) -> Decorator:
    """An option for a file to write. Before any work, it refuses a file that cannot be written or
    that the command is to read."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @click.option(*flags, name, type=_FILE, **settings)
        @wraps(function)
        def command(*args: Any, **options: Any) -> Any:
            if path := options[name]:
                if not (path.exists() or path.resolve().parent.is_dir()):
                    raise InputError("cannot write it: there is no such folder", str(path))
                protect(path)
            return function(*args, **options)

        return command

    return decorate


def output_options(*formats: str) -> Decorator:
    """Add `--format` and `-o`, passed on as `output: Output`. The first format is the default."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @click.option("--format", "chosen", type=one_of(formats), help=f"[default: {formats[0]}]")
        @path_option("Write to this file. Its extension picks the format.")
        @wraps(function)
        def command(*args: Any, chosen: str | None, path: Path | None, **options: Any) -> Any:
            output = Output(chosen or format_of(path, formats), path)
            return function(*args, output=output, **options)

        return command

    return decorate


def picture_option(flag: str, help: str) -> Decorator:
    """An option that names a file for matplotlib to draw, checked before any work is done."""

    def check(ctx: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        from importlib.util import find_spec

        if path and path.suffix.lower() not in (".png", ".pdf", ".svg"):
            raise click.BadParameter("the name must end in .png, .pdf or .svg")
        if path and find_spec("matplotlib") is None:
            raise InputError(f"{flag} needs matplotlib: install logicagent with the extra [plot]")
        return path

    return _destination_option(flag, name=flag[2:].replace("-", "_"), callback=check, help=help)


def format_of(path: Path | None, formats: tuple[str, ...]) -> str:
    extension = path.suffix.lower().lstrip(".") if path else ""
    named = _EXTENSIONS.get(extension, extension)
    if named in formats:
        return named
    if named in _NOT_TEXT:
        raise InputError(f"this command writes {', '.join(formats)}, not {named}", str(path))
    return formats[0]
