"""Arguments, standard streams and signals that behave alike on every system."""

import os
import re
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob

from logicagent.source import decoded

# Formulas have wildcards too, as in A*B, but they neither end in * nor have a dot or a slash.
_FILE_PATTERN = re.compile(r"\*$|[*?].*[./\\]|[./\\].*[*?]")


def expand_patterns(arguments: Iterable[str]) -> Iterator[str]:
    """Windows leaves *.txt to the program. click's way would also turn ~Wet into a folder."""
    for word in arguments:
        files = glob(word, recursive=True) if _FILE_PATTERN.search(word) else []
        yield from sorted(files) or [word]


def prepare_streams() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by the caller
            nowhere = open(os.devnull, mode)  # noqa: SIM115
            vars(sys).update({name: nowhere, f"__{name}__": nowhere})
        # Windows would give a pipe its legacy code page, which has no ∧ or ⇔.
        errors = "replace" if mode == "r" else "backslashreplace"
        getattr(sys, name).reconfigure(encoding="utf-8", errors=errors)
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # or the classic console prints the colour codes


def decode_piped_input() -> None:
    """Let `input` read a pipe or a file as any other file is read. This waits for its start."""
    if not sys.stdin.isatty():
        sys.stdin = decoded(sys.stdin.buffer, "replace")


def has_colours() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Let SIGTERM unwind the stack, which ends other processes and removes scratch files."""

    def unwind(number: int, frame: object) -> None:
        if not isinstance(sys.exc_info()[1], SystemExit):  # a second signal would cut that short
            sys.exit(128 + number)

    before = signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
