"""The errors that a user's input can cause. The command line prints them with no traceback."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot steer the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


class InputError(ValueError):
    """Bad input: the cause and, where known, the place. Lines and columns count from 1."""

    def __init__(
        self,
        cause: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        text: str | None = None,
    ) -> None:
        super().__init__(cause, file, line, column, text)
        self.cause, self.file, self.line, self.column, self.text = cause, file, line, column, text

    def __str__(self) -> str:
        parts = [self.file, self.line and f"line {self.line}"]
        parts.append(self.column and f"column {self.column}")
        place = ", ".join(part for part in parts if part)
        return printable(f"{place}: {self.cause}" if place else self.cause) + self._excerpt()

    def _excerpt(self) -> str:
        """The part of the faulty line around the column, with a caret under the fault."""
        if not self.text or not self.column:
            return ""
        text, at = self.text.replace("\t", " "), self.column - 1
        before, after = printable(text[max(0, at - 50) : at]), printable(text[at : at + 24])
        return f"\n  {before}{after}\n  {' ' * len(before)}^"


class LimitError(InputError):
    """The input is past a limit in `logicagent.limits`."""


class InputWarning(UserWarning):
    """Something in a file was left out, or looks wrong, and the rest was read."""


def check_choice(given: T, choices: Collection[str], file: str | None = None) -> T:
    if given not in choices:
        raise InputError(f"{given!r:.50} is not one of {', '.join(choices)}", file)
    return given


@contextmanager
def blamed_on(file: str | None, instead_of: str | None = None) -> Iterator[None]:
    """Put `file` into an InputError that names none, or that names the file `instead_of`."""
    try:
        yield
    except InputError as error:
        if error.file == instead_of:
            error.file = file
        raise
