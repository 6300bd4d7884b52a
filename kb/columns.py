"""Truth tables in which a column is one integer, with a bit for each row.

Python's `&` and `|` then fill in a million rows at once. Row 0 makes every symbol false, and the
last symbol changes fastest. `every` is the column that is true in every row.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_, or_, xor

from logicagent.kb.syntax.formula import And, Count, Formula, Iff, Implies, Not, Or, Symbol, Xor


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
            return between(low, high, args, every)
    raise TypeError(f"cannot tabulate a {type(formula).__name__}")


def between(low: int, high: int, columns: Sequence[int], every: int) -> int:
    """The rows in which from `low` to `high` of the columns are true."""
    exactly = [every]  # exactly[k]: the rows in which k of the columns so far are true
    for true in columns:
        false, pairs = every ^ true, zip([*exactly, 0], [0, *exactly])
        exactly = [(same & false) | (fewer & true) for same, fewer in pairs][: high + 1]
    return reduce(or_, exactly[low:], 0)


def variable_columns(variables: int) -> list[int]:
    """Each further variable doubles the table, and is true in the new half."""
    columns: list[int] = []
    for height in (2**done for done in range(variables)):
        columns = [(2**height - 1) << height, *(old | old << height for old in columns)]
    return columns


def every_row(variables: int) -> int:
    """The column that is true in every row."""
    return (1 << (1 << variables)) - 1


def symbol_columns(symbols: Sequence[Symbol]) -> dict[Formula, int]:
    return dict(zip(symbols, variable_columns(len(symbols))))


def true_rows(formula: Formula, symbols: Sequence[Symbol]) -> list[int]:
    return list(set_bits(column(formula, symbol_columns(symbols), every_row(len(symbols)))))


def count_rows(formulas: Sequence[Formula], symbols: Sequence[Symbol]) -> int:
    """The number of rows in which all the formulas are true."""
    return all_true(formulas, symbol_columns(symbols), every_row(len(symbols))).bit_count()


def all_true(formulas: Sequence[Formula], columns: dict[Formula, int], every: int) -> int:
    rows = every
    for formula in formulas:
        if rows:
            rows &= column(formula, dict(columns), every)
    return rows


def set_bits(bits: int) -> Iterator[int]:
    digits, at = f"{bits:b}"[::-1], -1
    while (at := digits.find("1", at + 1)) >= 0:
        yield at
