"""Keeps numpy's linear algebra to one thread."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy  # noqa: F401  (the controller knows only the libraries that are loaded)
from threadpoolctl import ThreadpoolController

_CONTROLLER = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """The products are small. On a busy machine, BLAS threads spend the time waiting."""
    with _CONTROLLER.limit(limits=1, user_api="blas"):
        yield
