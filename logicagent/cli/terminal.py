"""The terminal, alike on every system: arguments, streams, colours, signals and a progress line."""

import os
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from glob import glob
from threading import Event, Lock, Thread
from time import monotonic, process_time

import click

from logicagent import progress
from logicagent.source import decoded

# Formulas have wildcards too, as in A*B, but they neither end in * nor have a dot or a slash.
_FILE_PATTERN = re.compile(r"\*$|[*?].*[./\\]|[./\\].*[*?]")
_HIGHLIGHTED = re.compile(r"(?P<step>^Step \d+(?= +(at|percept) ))|\bOK\b|[A-Z][!?]")
_COLOURS = {"!": "red", "?": "yellow", "K": "green"}  # by a label's last character
_TICK = 0.5  # seconds
_PATIENCE = 2  # seconds of silent work before the progress line appears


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


def coloured(lines: Iterable[str]) -> Iterable[str]:
    """The lines of a trace with its steps and labels picked out, if the terminal wants colours."""

    def style(found: re.Match[str]) -> str:
        return click.style(found[0], _COLOURS.get(found[0][-1]), bold=bool(found["step"]))

    if not sys.stdout.isatty() or os.getenv("NO_COLOR") or os.getenv("TERM") == "dumb":
        return lines
    return (_HIGHLIGHTED.sub(style, line) for line in lines)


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


class _Status:
    """The progress line, for any command that works for long without printing."""

    def __init__(self) -> None:
        self._lock, self._seconds, self._width = Lock(), 0.0, 0

    @contextmanager
    def shown(self) -> Iterator[None]:
        ended = Event()
        if sys.stderr.isatty() and sys.platform != "emscripten":  # Pyodide has no threads
            Thread(target=self._watch, args=[ended], daemon=True).start()
        try:
            yield
        finally:
            ended.set()
            self.clear()

    def clear(self) -> None:
        """Call this before printing."""
        with self._lock:
            self._seconds = 0
            if self._width:
                self._draw("")

    def _watch(self, ended: Event) -> None:
        """A process that uses almost no CPU time is waiting, as at a prompt, and not working."""
        began = last_tick = monotonic()
        last_cpu = process_time()
        while not ended.wait(_TICK):
            now, cpu = monotonic(), process_time()
            with self._lock:
                if cpu - last_cpu < _TICK / 50 or ended.is_set():
                    began = now
                else:
                    self._seconds += now - last_tick
                    if self._seconds >= _PATIENCE:
                        self._draw(_text(now - began))
            last_tick, last_cpu = now, cpu

    def _draw(self, text: str) -> None:
        """With no escape codes, which some terminals would print."""
        text = text[: shutil.get_terminal_size().columns - 3]
        sys.stderr.write(f"\r{' ' * self._width}\r{text}")
        sys.stderr.flush()
        self._width = len(text) + len("^C") if text else 0


def _text(seconds: float) -> str:
    counts = "".join(f", {count:,} {unit}" for unit, count in list(progress.done.items()))
    return f"Working: {seconds:.0f} s{counts}. Ctrl-C stops it."


status = _Status()
