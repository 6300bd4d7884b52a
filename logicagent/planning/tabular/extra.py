"""The extra [fast], which is numba. It is loaded only once a solver has a use for it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from time import perf_counter
from typing import Any


@cache
def has_numba() -> bool:
    """Is it installed? numba also refuses to load beside too new a numpy."""
    try:
        import_module("numba")
    except ImportError:
        return False
    return True


class Extra:
    """One solve's use of numba."""

    def __init__(self, untimed: Callable[[float], None]) -> None:
        self.untimed = untimed  # is told the seconds that go on loading and compiling
        self.missed = False

    def load(self, name: str) -> Any:
        """This package's module of compiled loops with that name, or None without numba."""
        start = perf_counter()
        self.missed = not has_numba()
        module = None if self.missed else import_module(f"{__package__}.{name}")
        self.untimed(perf_counter() - start)
        return module
