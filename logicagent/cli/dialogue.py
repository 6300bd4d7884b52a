"""Questions and replies at a prompt, for `play` and `practice`."""

import sys
from contextlib import suppress

import click

from logicagent.cli.output import Output
from logicagent.cli.terminal import coloured, decode_piped_input, status
from logicagent.errors import printable
from logicagent.render.blocks import Block, Group, text_lines
from logicagent.source import plain


def show(*blocks: Block) -> None:
    Output("text").write(coloured(text_lines(blocks)))


def say(*blocks: Block) -> None:
    """With no blank lines between the blocks."""
    show(Group(blocks))


class Keyboard:
    """Piped lines are echoed, so that the output reads as it does in a terminal."""

    def __init__(self) -> None:
        self._piped, self._decoding = not sys.stdin.isatty(), False
        if not self._piped:
            with suppress(ImportError):  # Windows has none, and its console edits lines itself
                import readline  # noqa: F401  (it gives input() arrow keys and a history)

    def read(self, prompt: str) -> str:
        """The next line. Raises EOFError when there is none, or it says to quit."""
        status.clear()
        if self._piped:
            click.echo(prompt, nl=False)
        if not self._decoding:  # only now, as whoever feeds the pipe may be waiting for the prompt
            self._decoding = True
            decode_piped_input()
        try:
            line = input("" if self._piped else prompt).rstrip()
        except EOFError:
            click.echo()
            raise
        if self._piped:
            click.echo(printable(line))
        if line.strip().lower() in ("quit", "exit"):
            raise EOFError
        return plain(line)
