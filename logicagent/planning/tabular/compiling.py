"""How loops are given to numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numba import njit

Array = np.ndarray[Any, Any]


def compiled(function: Callable[..., Any]) -> Any:
    loop = njit(function, error_model="numpy", fastmath={"contract", "nnan", "ninf", "nsz"})
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        loop.enable_caching()
    return loop


def unsigned(indices: Array) -> Array:
    """Unsigned indices spare every look-up a test for a negative one."""
    return indices.view(np.uint32) if indices.itemsize == 4 else indices.astype(np.uint32)
