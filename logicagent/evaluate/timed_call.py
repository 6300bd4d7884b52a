"""Call a user's function, so that a crash or an endless loop is a result like any other."""

import ctypes
import random
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from math import isfinite
from pathlib import Path
from threading import Thread
from time import monotonic, process_time
from traceback import extract_tb
from types import FunctionType
from typing import Any, NamedTuple

from logicagent.errors import InputError

CRASH, ENDLESS = "crash", "endless loop"
_STALL = 0.4  # seconds without the processor that a call is forgiven


class Call(NamedTuple):
    """How a call ended, in built-in types."""

    fault: str | None  # CRASH or ENDLESS, if it did not return
    got: Any = None  # what it returned, or else what happened
    changed: Any = None  # the arguments afterwards, if they are not as they were
    seconds: float = 0
    remembered: Sequence[str] = ()  # the globals and defaults that the calls so far have added to


class TimedFunction:
    def __init__(self, function: Callable[..., object]) -> None:
        if not callable(function):
            raise InputError(f"a function is needed, not a {type(function).__name__}")
        self.function = function
        self._sizes = self._container_sizes()

    def call(self, arguments: tuple[Any, ...], seconds: float, as_text: bool) -> Call:
        """It runs in a thread, since a signal would reach only the main one, and not on Windows."""
        thread = _Caller(self.function, arguments, as_text)
        began, processor = monotonic(), process_time()

        def spent() -> float:
            return max(process_time() - processor, monotonic() - began - _STALL)

        thread.start()
        try:
            while thread.is_alive():
                if spent() > seconds:
                    return Call(ENDLESS, remembered=self._grown())
                thread.join(0.005)
        finally:
            thread.stop()
        return thread.call._replace(seconds=spent(), remembered=self._grown())

    def _grown(self) -> list[str]:
        sizes = self._container_sizes()
        return [name for name in sizes if sizes[name] > self._sizes.get(name, 0)]

    def _container_sizes(self) -> dict[str, int]:
        names = dict(getattr(self.function, "__globals__", {}))
        values = [(name, value) for name, value in names.items() if not name.startswith("__")]
        for name, value in names.items():
            if isinstance(value, FunctionType):
                values += [(f"a default argument of {name}", v) for v in value.__defaults__ or ()]
        return {name: len(value) for name, value in values if isinstance(value, list | dict | set)}


class _Caller(Thread):
    call: Call

    def __init__(self, function: Callable[..., object], arguments: Any, as_text: bool) -> None:
        super().__init__(daemon=True)
        self.function, self.arguments, self.as_text = function, arguments, as_text
        self.stoppable = False  # only where the exception from `stop` is caught

    def run(self) -> None:
        given = deepcopy(self.arguments)
        random.seed(0)  # so that a function which guesses does the same on the same input
        try:
            self.stoppable = True
            got = self.function(*given)
            got = str(got) if self.as_text and got is not None else plain(got)
            self.call = Call(None, got, None if given == self.arguments else plain(given))
            self.stoppable = False
        except BaseException as error:  # sys.exit() too
            self.stoppable = False
            self.call = Call(CRASH, f"{type(error).__name__}: {error}"[:500] + _place(error))

    def stop(self) -> None:
        """Raise an exception in the function, again and again in case it has a bare `except`."""
        ident, exception = ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit)
        for _ in range(50):
            if self.stoppable:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, exception)
            self.join(0.002)
            if not self.is_alive():
                return


def _place(error: BaseException) -> str:
    """The last line that was run in the function's own folder, rather than in a library."""
    lines = [(Path(frame.filename), frame.lineno) for frame in extract_tb(error.__traceback__)[1:]]
    own = [
        f" ({file.name}, line {line})" for file, line in lines if file.parent == lines[0][0].parent
    ]
    return own[-1] if own else ""


def plain(value: Any) -> object:
    """Only what a Python literal can hold. Any other object becomes its `repr`."""
    if type(value) in (str, int, bool, type(None)):
        return value
    if isinstance(value, str):  # such as a member of a StrEnum
        return "".join(value)
    if isinstance(value, int):
        return int(value)
    if isinstance(value, float):
        return float(value) if isfinite(value) else str(value)
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, tuple | frozenset):
        return tuple(map(plain, value))
    if isinstance(value, list | set):
        return (list if isinstance(value, list) else set)(map(plain, value))
    return plain(value.tolist()) if hasattr(value, "tolist") else repr(value)
