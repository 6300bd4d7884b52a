"""What the kinds that run a student's program share."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from logicagent.render.blocks import Block, Group, Verbatim


@contextmanager
def in_a_copy(path: Path, name: str) -> Iterator[Path]:
    """Work in a copy of a program's folder, where it finds its own files and can spoil none.
    Gives the program's file there, under the `name` that the question asks for."""
    before = Path.cwd()
    with TemporaryDirectory() as scratch, redirect_stderr(StringIO()):  # for what it prints
        folder = Path(scratch, "submission").resolve()
        shutil.copytree(
            path.parent, folder, symlinks=True, ignore=_hidden, copy_function=shutil.copyfile
        )
        (folder / path.name).unlink()  # Python would not load it as AGENT.PY
        file = shutil.copyfile(path, folder / Path(name).name)
        os.chdir(folder)
        try:
            yield file
        finally:
            os.chdir(before)


def _hidden(folder: str, names: list[str]) -> list[str]:
    """Such as .git and .venv, and compiled files, which may be stale."""
    return [name for name in names if name.startswith(".") or name == "__pycache__"]


def as_written(text: str) -> Block:
    """Its lines and their indentation are kept."""
    return Group(map(Verbatim, text.split("\n")))
