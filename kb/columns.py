"""Truth tables in which a column is one integer, with a bit for each row.

Python's `&` and `|` then fill in thousands of rows at once. Row 0 makes every symbol false, and the
last symbol changes fastest. `every` is the column that is true in every row.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import product
from operator import and_, or_, xor

from logicagent.kb.syntax.formula import And, Count, Formula, Iff, Implies, Not, Or, Symbol, Xor

_BLOCK = 13  # symbols whose rows are filled in at once; such a column takes 1 kB


def column(formula: Formula, known: dict[Formula, int], every: int) -> int:
    """The rows in which `formula` is true. `known` starts with the symbols' columns."""
    if formula not in known:
        known[formula] = _connect(formula, [column(a, known, every) for a in formula.args], every)
    return known[formula]


def _connect(formula: Formula, args: list[int], every: int) -> int:
    match formula:
        case Not():
            return every ^ args[0]
        case And():
            return reduce(and_, args, every)
        case Or():
            return reduce(or_, args, 0)
        case Xor():
            return reduce(xor, args, 0)
        case Implies():
            return (every ^ args[0]) | args[1]
        case Iff():
            return every ^ args[0] ^ args[1]
        case Count(bounds=(low, high)):
            return _between(low, high, args, every)
    raise TypeError(f"cannot tabulate a {type(formula).__name__}")


def _between(low: int, high: int, columns: Sequence[int], every: int) -> int:
    """The rows in which from `low` to `high` of the columns are true."""
    exactly = [every]  # exactly[k]: the rows in which k of the columns so far are true
    for true in columns:
        false, pairs = every ^ true, zip([*exactly, 0], [0, *exactly])
        exactly = [(same & false) | (fewer & true) for same, fewer in pairs][: high + 1]
    return reduce(or_, exactly[low:], 0)


def every_row(symbols: int) -> int:
    """The column that is true in every row."""
    return (1 << (1 << symbols)) - 1


def symbol_columns(symbols: Sequence[Symbol]) -> dict[Formula, int]:
    return dict(zip(symbols, first_columns(len(symbols))))


@cache
def first_columns(symbols: int) -> Sequence[int]:
    """Those of the symbols. Each further one doubles the table, and is true in the new half."""
    columns: list[int] = []
    for height in (2**done for done in range(symbols)):
        columns = [(2**height - 1) << height, *(old | old << height for old in columns)]
    return columns


def rows_where(formulas: Sequence[Formula], symbols: Sequence[Symbol]) -> int:
    """The column of their conjunction. It is made in blocks, to keep each part's column short."""
    slow, fast = symbols[:-_BLOCK], symbols[-_BLOCK:]
    table, every, columns = 0, every_row(len(fast)), symbol_columns(fast)
    for block, values in enumerate(product((0, every), repeat=len(slow))):
        columns.update(zip(slow, values))
        rows = every
        for formula in formulas:
            rows = rows and rows & column(formula, dict(columns), every)
        table |= rows << block * 2 ** len(fast)
    return table


def set_bits(bits: int) -> Iterator[int]:
    digits, at = f"{bits:b}"[::-1], -1
    while (at := digits.find("1", at + 1)) >= 0:
        yield at
