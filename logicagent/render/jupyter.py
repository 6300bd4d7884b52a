"""Displays for Jupyter. They are registered by the names of types, so that nothing is imported
until it is shown."""

from collections.abc import Iterable
from functools import partial
from html import escape
from importlib import import_module
from pkgutil import resolve_name

from logicagent.display import LAYOUTS, LIST_LAYOUTS, Results, layout
from logicagent.trace.events import Event

# Types that a notebook shows in a way of its own, and the function in render/ that gives the HTML.
DISPLAYS = {
    "episode.Run": "jupyter.replay",
}


def register() -> None:
    """Tell the running IPython shell, if there is one, how to display this package's objects."""
    shell = import_module("IPython").get_ipython()
    if shell is None:
        return
    formatter = shell.display_formatter.formatters["text/html"]
    for kind in *LAYOUTS, *LIST_LAYOUTS, *DISPLAYS:
        module, name = f"logicagent.{kind}".rsplit(".", 1)
        formatter.for_type_by_name(module, name, partial(_html, own=DISPLAYS.get(kind)))
    # Any other list is left to the display that lists had, if they had one.
    other = formatter.for_type(list) or _own_html
    formatter.for_type(
        list, lambda items: (type(items) in (list, Results) and _html(items)) or other(items)
    )


def _html(result: object, own: str | None = None) -> str | None:
    if own:
        return str(resolve_name(f"logicagent.render.{own}")(result))
    blocks = list(layout(result))
    return str(resolve_name("logicagent.render.blocks.html")(blocks)) if blocks else None


def _own_html(items: list[object]) -> object:
    """A subclass of list may display itself, and a registered display would hide that."""
    return getattr(items, "_repr_html_", lambda: None)()


def replay(run: Iterable[Event]) -> str:
    """The replay in a frame, which keeps its styles and keys apart from the notebook's. The line
    under it is for viewers that leave frames out."""
    from logicagent.render.html import page

    frame = 'title="Replay" sandbox="allow-scripts" width="100%" height="640" style="border:0"'
    return f'<iframe {frame} srcdoc="{escape(page(run))}"></iframe><p>{escape(repr(run))}</p>'
