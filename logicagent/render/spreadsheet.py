"""Rows of CSV that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from logicagent.errors import printable


def csv_row(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    return line.getvalue().removesuffix("\r\n")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    quote = "'" if cell.lstrip().startswith(("=", "+", "-", "@")) else ""
    return quote + printable(cell)
