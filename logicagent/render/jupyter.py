"""Displays for Jupyter. They are registered by the names of types, so that nothing is imported
until it is shown."""

from html import escape
from importlib import import_module

from logicagent.display import LAYOUTS, LIST_LAYOUTS, Results, layout
from logicagent.episode import Run


def register() -> None:
    """Tell the running IPython shell, if there is one, how to display this package's objects."""
    shell = import_module("IPython").get_ipython()
    if shell is None:
        return
    formatter = shell.display_formatter.formatters["text/html"]
    for kind in LAYOUTS | LIST_LAYOUTS:
        formatter.for_type_by_name(*f"logicagent.{kind}".rsplit(".", 1), _html)
    other = formatter.for_type(list) or _own_html

    def list_html(items: list[object]) -> object:
        """Any other list is left to the display that lists had, if they had one."""
        ours = _html(items) if type(items) in (list, Results) else None
        return ours or other(items)

    formatter.for_type(list, list_html)


def _html(result: object) -> str | None:
    from logicagent.render.blocks.html_writer import html

    if isinstance(result, Run):
        return _replay(result)
    blocks = list(layout(result))
    return html(blocks) if blocks else None


def _own_html(items: list[object]) -> object:
    """A subclass of list may display itself, and a registered display would hide that."""
    return getattr(items, "_repr_html_", lambda: None)()


def _replay(run: Run) -> str:
    """The replay in a frame, which keeps its styles and keys apart from the notebook's. The line
    under it is for viewers that leave frames out."""
    from logicagent.render.html import page

    frame = 'title="Replay" sandbox="allow-scripts" width="100%" height="640" style="border:0"'
    return f'<iframe {frame} srcdoc="{escape(page(run))}"></iframe><p>{escape(repr(run))}</p>'
