"""How each kind of result is shown, in Python, in a notebook, on the command line and on the site.

A result's class needs only `__str__ = printed`. The table holds names, so that no layout is
imported until something is shown.
"""

from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import Any

# Each type, which stands for its subclasses too, and the function in render/ that lays it out.
LAYOUTS = {
    "kb.methods.Result": "methods.describe",
}


def layout(result: object) -> Iterable[Any]:
    """The result as blocks, for any of the writers in `logicagent.render.blocks`."""
    name = look_up(type(result), LAYOUTS)
    if name is None:
        raise TypeError(f"there is no layout for {type(result).__name__}")
    blocks: Iterable[Any] = resolve_name(f"logicagent.render.{name}")(result)
    return blocks


def printed(result: object) -> str:
    """The result as the command line prints it."""
    return str(resolve_name("logicagent.render.blocks.text")(layout(result)))


def look_up(kind: type, table: Mapping[str, str]) -> str | None:
    """The entry for a type, or else for the nearest of its bases."""
    names = (f"{base.__module__}.{base.__name__}" for base in kind.__mro__)
    return next(filter(None, (table.get(name.removeprefix("logicagent.")) for name in names)), None)
