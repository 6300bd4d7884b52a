"""A truth table, of a knowledge base and a query or of one formula."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from logicagent.kb.methods import Result
from logicagent.kb.methods.truth_table import TruthTable
from logicagent.render.blocks import Block, Bracketed, Columns, Phrase, indented, plain
from logicagent.wording import counted

_MOST_SENTENCES = 12  # that get a column each
_MOST_SUBFORMULAS = 40
_WIDEST = 62  # characters of symbols and subformulas in the header; past that, they are numbered

Column = tuple[Phrase, Sequence[str]]  # a heading and its cells


def describe(table: TruthTable, result: Result) -> Iterator[Block]:
    rows, key = table.rows, list[Phrase]()
    symbols = _columns(table.symbols, [row.symbols for row in rows])
    parts = _columns(_headings(table, key), [row.subformulas for row in rows])
    sentences, last = list[Column](), list[Column]()
    if not parts and 1 < len(result.sentences) <= _MOST_SENTENCES:
        names = [f"R{n}" for n in range(1, len(result.sentences) + 1)]
        key += [(f"{name}: ", told.formula) for name, told in zip(names, result.sentences)]
        sentences = _columns(names, [row.sentences for row in rows])
    if result.sentences:
        last = _columns(["KB", "α"], [(row.kb, row.query) for row in rows])
        last.append((" ", ["←" if row.kb else " " for row in rows]))
    elif not parts:
        last = _columns(["α"], [(row.query,) for row in rows])
    if last:
        key.append(("α: ", result.query))
    if key:
        yield indented(key)
    if rows:
        yield _side_by_side([symbols, *([part] for part in parts), sentences, last])
    yield _summary(table, bool(result.sentences))


def _headings(table: TruthTable, key: list[Phrase]) -> Sequence[Phrase]:
    """The subformulas themselves if they fit. Otherwise numbers, which are added to the `key`."""
    if len(table.subformulas) > _MOST_SUBFORMULAS:
        return []
    parts = list(map(Bracketed, table.subformulas))
    if len(" ".join(map(str, table.symbols)) + " | ".join(map(plain, parts))) <= _WIDEST:
        return parts
    key += [(f"{n}: ", part) for n, part in enumerate(parts, 1)]
    return [str(n) for n in range(1, len(parts) + 1)]


def _columns(headings: Sequence[Phrase], rows: Sequence[Sequence[bool]]) -> list[Column]:
    return [(heading, ["FT"[row[at]] for row in rows]) for at, heading in enumerate(headings)]


def _side_by_side(groups: Sequence[Sequence[Column]]) -> Columns:
    headings, cells = zip(*chain.from_iterable(groups))
    rules = list(accumulate(len(group) for group in groups))
    return Columns([headings, *zip(*cells)], rules)


def _summary(table: TruthTable, has_kb: bool) -> str:
    height = counted(2 ** len(table.symbols), "row")
    if has_kb:
        summary = f"The KB is true in {table.models:,} of {height}"
        summary += f" (←), and α in {table.query_true:,} of those." if table.models else "."
    else:
        summary = f"The last column is true in {table.query_true:,} of {height}."
    if len(table.rows) < table.models:
        summary += f" Only {len(table.rows):,} of them are shown."
    if len(table.subformulas) > _MOST_SUBFORMULAS:
        summary += f" Only JSON has room for the {len(table.subformulas):,} subformulas."
    return summary


def as_json(table: TruthTable) -> dict[str, Any]:
    return vars(table) | {
        "symbols": [symbol.name for symbol in table.symbols],
        "subformulas": list(map(str, table.subformulas)),
        "rows": [row._asdict() | {"kb": row.kb} for row in table.rows],
    }
