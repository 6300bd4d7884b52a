"""Model checking: KB ⊨ α exactly when α is true in every row in which the KB is.

The search assigns the first seven symbols one by one. In a larger table, the others stand in the
model as whole columns (see `kb.columns`), so that each call at the bottom checks a block of rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from logicagent import limits
from logicagent.kb.answer import Verdict
from logicagent.kb.columns import all_true, column, set_bits, symbol_columns
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula, Symbol

ONE_BY_ONE = 7  # symbols, as in the textbook's table
SHOWN = 2**ONE_BY_ONE  # rows

Model = dict[Formula, int]  # the rows of a block in which each symbol is true


class Checked:
    """The columns of the KB and of KB ∧ α, as far as they are filled in."""

    def __init__(self, symbols: int) -> None:
        self.block_height = 2 ** max(symbols - ONE_BY_ONE, 0)
        self.every = 2**self.block_height - 1
        self.height = self.kb = self.both = 0

    def add_block(self, kb: int, both: int) -> None:
        self.kb |= kb << self.height
        self.both |= both << self.height
        self.height += self.block_height


def tt_entails(
    kb: Sequence[Formula], alpha: Formula, symbols: Sequence[Symbol], checked: Checked
) -> bool:
    """The textbook's TT-ENTAILS?, where `symbols` are those of the KB and of α."""
    model = symbol_columns(symbols[ONE_BY_ONE:])
    return tt_check_all(kb, alpha, symbols[:ONE_BY_ONE], model, checked)


def tt_check_all(
    kb: Sequence[Formula], alpha: Formula, symbols: Sequence[Symbol], model: Model, checked: Checked
) -> bool:
    """Whether α is true wherever the KB is, in the rows that extend `model`."""
    if not symbols:
        kb_true = all_true(kb, model, checked.every)
        both_true = kb_true & all_true([alpha], model, checked.every)
        checked.add_block(kb_true, both_true)
        return both_true == kb_true
    p, *rest = symbols
    if_false = tt_check_all(kb, alpha, rest, model | {p: 0}, checked)
    if_true = tt_check_all(kb, alpha, rest, model | {p: checked.every}, checked)
    return if_false and if_true  # both are run, since the table is wanted whole


class Row(NamedTuple):
    symbols: tuple[bool, ...]
    sentences: tuple[bool, ...]
    query: bool
    subformulas: tuple[bool, ...]

    @property
    def kb(self) -> bool:
        return all(self.sentences)


@dataclass(frozen=True)
class Table:
    """`rows` is the whole of a small table. Of a large one, it is the first models of the KB,
    with some for each value that the query takes."""

    symbols: tuple[Symbol, ...]
    rows: tuple[Row, ...]
    models: int  # rows in which the KB is true
    query_true: int  # those of them in which the query is too
    subformulas: tuple[Formula, ...]  # that have a column, each after its own parts


def tabulate(
    sentences: Sequence[Sentence], query: Formula, subformulas: bool = False
) -> tuple[Verdict, Table]:
    """With no sentences, the table is about the query alone, and always has its subformulas."""
    formulas = [sentence.formula for sentence in sentences]
    symbols = tuple(dict.fromkeys(s for each in [*formulas, query] for s in each.symbols()))
    limits.require(len(symbols), limits.TRUTH_TABLE_SYMBOLS, "symbols")
    checked = Checked(len(symbols))
    entailed = tt_entails(formulas, query, symbols, checked)
    kb, true = checked.kb, checked.both
    shown = range(checked.height) if checked.height <= SHOWN else _sample(true, kb ^ true)
    values = [[bool(row >> place & 1) for place in reversed(range(len(symbols)))] for row in shown]
    parts = _subformulas([*formulas, query], {}) if subformulas or not formulas else {}
    rows = _rows(symbols, values, formulas, query, list(parts))
    table = Table(symbols, rows, kb.bit_count(), true.bit_count(), tuple(parts))
    return Verdict.of(true > 0, not entailed), table


def _subformulas(formulas: Sequence[Formula], found: dict[Formula, None]) -> dict[Formula, None]:
    """Add to `found` all but the symbols, in the order in which one works them out."""
    for formula in formulas:
        if not (isinstance(formula, Symbol) or formula in found):
            _subformulas(formula.args, found)[formula] = None
    return found


def _sample(*columns: int) -> list[int]:
    """The first true row of each column, then the second of each, until there are enough."""
    ranked = [pair for each in columns for pair in enumerate(islice(set_bits(each), SHOWN))]
    return sorted(row for _, row in sorted(ranked)[:SHOWN])


def _rows(
    symbols: Sequence[Symbol],
    values: list[list[bool]],
    sentences: list[Formula],
    query: Formula,
    parts: list[Formula],
) -> tuple[Row, ...]:
    """The rows to show, filled in as a small table of their own."""
    known: dict[Formula, int] = {
        symbol: sum(row[place] << at for at, row in enumerate(values))
        for place, symbol in enumerate(symbols)
    }

    def cells(formulas: list[Formula], at: int) -> tuple[bool, ...]:
        return tuple(bool(column(each, known, 2 ** len(values) - 1) >> at & 1) for each in formulas)

    return tuple(
        Row(tuple(row), cells(sentences, at), cells([query], at)[0], cells(parts, at))
        for at, row in enumerate(values)
    )
