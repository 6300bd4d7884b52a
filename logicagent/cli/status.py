"""A line at the terminal, for any command that works for long without printing."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from time import monotonic, process_time

from logicagent import progress

_TICK = 0.5  # seconds
_PATIENCE = 2  # seconds of silent work before the line appears


class _Status:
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
