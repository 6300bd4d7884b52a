"""Model checking: KB ⊨ α exactly when α is true in every row in which the KB is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from logicagent import limits
from logicagent.kb.answer import Verdict
from logicagent.kb.columns import column, rows_where, set_bits
from logicagent.kb.proofs.rewrite import written_size
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula, Symbol

SHOWN = 128  # rows, as in the textbook's table
_ROW_BY_ROW = 20_000  # cells, which take a few hundredths of a second


def tt_entails(kb: Sequence[Formula], alpha: Formula) -> bool:
    """The textbook's TT-ENTAILS?"""
    return tt_check_all(kb, alpha, _symbols([*kb, alpha]), {})


def tt_check_all(
    kb: Sequence[Formula], alpha: Formula, symbols: Sequence[Symbol], model: dict[Symbol, bool]
) -> bool:
    """Whether α is true wherever the KB is, in the rows that extend `model`."""
    if not symbols:
        if all(sentence.holds(model) for sentence in kb):
            return alpha.holds(model)
        return True  # where the KB is false, α does not matter
    p, *rest = symbols
    return all(tt_check_all(kb, alpha, rest, model | {p: value}) for value in (True, False))


class Row(NamedTuple):
    symbols: tuple[bool, ...]
    sentences: tuple[bool, ...]
    query: bool
    subformulas: tuple[bool, ...]

    @property
    def kb(self) -> bool:
        return all(self.sentences)


@dataclass(frozen=True)
class TruthTable:
    """`rows` is the whole of a small table. Of a large one, it is the first models of the KB,
    with some for each value that the query takes."""

    symbols: tuple[Symbol, ...]
    rows: tuple[Row, ...]
    models: int  # rows in which the KB is true
    query_true: int  # those of them in which the query is too
    subformulas: tuple[Formula, ...]  # that have a column, each after its own parts


def tabulate(
    sentences: Sequence[Sentence], query: Formula, subformulas: bool = False
) -> tuple[Verdict, TruthTable]:
    """The table is filled in a column at a time (see `kb.columns`), and a large one's verdict is
    read from it. With no sentences, it is about the query alone, and has its subformulas."""
    kb = [sentence.formula for sentence in sentences]
    symbols = _symbols([*kb, query])
    limits.require(len(symbols), limits.TRUTH_TABLE_SYMBOLS, "symbols")
    models, height = rows_where(kb, symbols), 2 ** len(symbols)
    true = models & rows_where([query], symbols)
    if height * written_size([*kb, query]) <= _ROW_BY_ROW:
        verdict = Verdict.of(not tt_entails(kb, ~query), not tt_entails(kb, query))
    else:
        verdict = Verdict.of(true != 0, true != models)
    shown = range(height) if height <= SHOWN else _sample(true, models ^ true)
    parts = tuple(_subformulas([*kb, query], {}) if subformulas or not kb else ())
    rows = _rows(shown, symbols, kb, query, parts)
    return verdict, TruthTable(symbols, rows, models.bit_count(), true.bit_count(), parts)


def _symbols(formulas: Sequence[Formula]) -> tuple[Symbol, ...]:
    return tuple(dict.fromkeys(symbol for formula in formulas for symbol in formula.symbols()))


def _subformulas(formulas: Sequence[Formula], found: dict[Formula, None]) -> dict[Formula, None]:
    """Add to `found` all but the symbols, in the order in which one works them out."""
    for formula in formulas:
        if not (isinstance(formula, Symbol) or formula in found):
            _subformulas(formula.args, found)[formula] = None
    return found


def _sample(*columns: int) -> list[int]:
    """The first true row of each column, then the second of each, until there are enough."""
    ranked = [pair for rows in columns for pair in enumerate(islice(set_bits(rows), SHOWN))]
    return sorted(row for _, row in sorted(ranked)[:SHOWN])


def _rows(
    shown: Sequence[int],
    symbols: Sequence[Symbol],
    kb: Sequence[Formula],
    query: Formula,
    parts: Sequence[Formula],
) -> tuple[Row, ...]:
    """The rows with these numbers, filled in as a small table of their own."""
    known: dict[Formula, int] = {
        symbol: sum((row >> digit & 1) << at for at, row in enumerate(shown))
        for digit, symbol in enumerate(reversed(symbols))
    }

    def cells(formulas: Sequence[Formula], at: int) -> tuple[bool, ...]:
        return tuple(bool(column(part, known, 2 ** len(shown) - 1) >> at & 1) for part in formulas)

    return tuple(
        Row(cells(symbols, at), cells(kb, at), cells([query], at)[0], cells(parts, at))
        for at in range(len(shown))
    )
