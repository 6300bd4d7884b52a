"""Fill in a formula's truth table."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from random import Random

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import Formula, Symbol, parse
from logicagent.kb.families import in_order
from logicagent.kb.methods import Result, infer
from logicagent.kb.methods.truth_table import SHOWN, TruthTable
from logicagent.render.blocks import Block, Bracketed, Phrase, assignment, listed
from logicagent.render.logic import truth_table
from logicagent.source import Line, Source
from logicagent.teaching.questions.exercise import Blank, Exercise, Hint, Mark, displayed, right
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.random_formulas import LEVELS, Level
from logicagent.teaching.questions.written import TRUTH_VALUES, as_meant, uncommented

Row = tuple[bool, ...]  # the symbols' values
Filled = Mapping[Row, Collection[bool]]  # the values that a student gave the formula

_VALUE = re.compile("|".join(TRUTH_VALUES))
_RULING = re.compile(r"[\s|,;:.+=_─│┼-]")
_CELL = re.compile(r"(?:\[[^\]]*\]|[^\s|│,;:])+")
_LONGEST_HEADING = 500  # characters in which the formula is looked for


@dataclass(frozen=True)
class FillTable(Exercise[Filled]):
    formula: Formula

    kind = "truth-table"
    keys = ("formula",)

    @classmethod
    def set_by(cls, keys: Keys) -> "FillTable":
        formula = keys.formula()
        limits.require(2 ** len(formula.symbols()), SHOWN, "rows")
        return cls(formula)

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "FillTable":
        """It has 8 or 16 rows, and as many leaves as the level has symbols."""
        level = LEVELS[difficulty]
        symbols = list(level.symbols[: max(3, level.needed)])
        while True:
            leaves = symbols + random.choices(symbols, k=len(level.symbols) - len(symbols))
            random.shuffle(leaves)
            if _needs_work(formula := level.formula(random, leaves), symbols, level):
                return cls(formula)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return in_order(self.formula.symbols())

    @cached_property
    def values(self) -> dict[Row, bool]:
        """The formula's, in each row."""
        rows = product([False, True], repeat=len(self.symbols))
        return {row: self.formula.holds(dict(zip(self.symbols, row))) for row in rows}

    def problem(self) -> Iterator[Block]:
        yield "Write the truth table of this sentence:"
        yield displayed([self.formula])

    def blank(self) -> Blank:
        order = listed(self.symbols)
        how = "Write a row on each line, in T and F: ", order, ", and then the sentence."
        heading: list[Phrase] = [*self.symbols, Bracketed(self.formula)]
        return Blank("cells", [how], [*map(_row, self.values)], heading, {"T": "T", "F": "F"})

    def key(self) -> str:
        return _written(self.values)

    def working(self) -> Iterator[Block]:
        return self._worked(self.values)

    def read(self, answer: Source) -> Filled:
        filled: dict[Row, set[bool]] = {}
        order, width, heading = self.symbols, len(self.symbols) + 1, None
        for line in uncommented(answer).lines():
            cells = _RULING.sub("", line.text).lower()
            if _VALUE.sub("", cells):
                if filled:
                    raise line.error("write only T and F in a row, or 1 and 0")
                order, heading = self._header(line), line
            elif values := [TRUTH_VALUES[cell] for cell in _VALUE.findall(cells)]:
                if len(values) > width and heading and not filled and self._has_working(heading):
                    width = len(values)
                if len(values) != width:
                    ends = f"{', '.join(map(str, order))} first, and the sentence last"
                    raise line.error(f"write {width} values in each row, with {ends}")
                model = dict(zip(order, values))
                row = tuple(model[symbol] for symbol in self.symbols)
                filled.setdefault(row, set()).add(values[-1])
        if not filled:
            raise answer.error("there is no row of values")
        if heading is None and self._missed(filled) and self._is_right_in_own_order(filled):
            names = ", ".join(map(str, self.formula.symbols()))
            raise answer.error(f"the table is right only if its columns are in the order {names}")
        return filled

    def judge(self, answer: Filled) -> Mark:
        if not (missed := self._missed(answer)):
            return right()
        height, left_out = len(self.values), sum(row not in answer for row in missed)
        verdict = f"{height - len(missed)} of {height} rows"
        counts = f"{len(missed) - left_out} wrong, and {left_out} missing"
        feedback = [f"Of {height} rows, you have {counts}. They should be:", *self._worked(missed)]
        return Mark(1 - len(missed) / height, verdict, feedback)

    def next_step(self, answer: Filled | None, work: str) -> Hint:
        filled = answer or {}
        missed = self._missed(filled)
        row = next((row for row in missed if row in filled), missed[0])  # mend first, and then add
        model = dict(zip(self.symbols, row))
        parts = [part for part in [*self.formula.args, self.formula] if part not in model]
        step = listed((Bracketed(part), f" is {str(part.holds(model)).lower()}") for part in parts)
        kept = {given: min(values) for given, values in filled.items()}
        return Hint(
            ("Work out the row ", assignment(model), "."),
            ("In that row, ", step or assignment(model), "."),
            _written(kept | {row: self.values[row]}),
        )

    def _header(self, line: Line) -> list[Symbol]:
        """The order of the symbols' columns, which a heading may change."""
        named = {str(symbol): symbol for symbol in self.symbols}
        cells = _CELL.findall(as_meant(Source(line.text), self.symbols).text)[: len(named)]
        if sorted(cells) != sorted(named):
            raise line.error(f"this is no row of T and F, nor a heading with {', '.join(named)}")
        return [named[cell] for cell in cells]

    def _has_working(self, heading: Line) -> bool:
        """Whether other columns come between the symbols' and the last, which is the formula's.
        Its heading may be a number, as in the wide tables that we print."""
        text = as_meant(Source(heading.text[:_LONGEST_HEADING]), self.symbols).text.rstrip("|│ \t")
        for cell in list(_CELL.finditer(text))[len(self.symbols) + 1 :]:
            with suppress(InputError):
                if (last := text[cell.start() :]).isdecimal() or parse(last) == self.formula:
                    return True
        return False

    def _is_right_in_own_order(self, filled: Filled) -> bool:
        """Whether it is right with the symbols in the order in which the formula has them."""
        places = [self.formula.symbols().index(symbol) for symbol in self.symbols]
        return not self._missed({tuple(row[at] for at in places): filled[row] for row in filled})

    def _missed(self, filled: Filled) -> list[Row]:
        """The rows that are wrong, left out or given both values."""
        return [row for row, value in self.values.items() if [*filled.get(row, ())] != [value]]

    @cached_property
    def _result(self) -> Result:
        return infer("truth-table", (), self.formula)

    def _worked(self, rows: Collection[Row]) -> Iterator[Block]:
        """These rows, with a column for each subformula."""
        (table,) = self._result.work
        assert isinstance(table, TruthTable)
        places = [table.symbols.index(symbol) for symbol in self.symbols]
        worked = (
            row._replace(symbols=tuple(row.symbols[at] for at in places)) for row in table.rows
        )
        shown = tuple(sorted(row for row in worked if row.symbols in rows))
        table = replace(table, symbols=tuple(self.symbols), rows=shown)
        *blocks, _summary = truth_table.describe(table, self._result)  # of the whole table
        return iter(blocks)


def _needs_work(formula: Formula, symbols: Sequence[Symbol], level: Level) -> bool:
    """It is true in about half of the rows, and every symbol matters."""
    true = level.rows(formula)
    return (
        3 / 8 <= true.bit_count() / level.every.bit_count() <= 5 / 8
        and all(level.rows(formula.substitute({symbol: ~symbol})) != true for symbol in symbols)
        and level.has_no_idle_part(formula)
    )


def _row(values: Row) -> str:
    return " ".join("FT"[value] for value in values)


def _written(values: Mapping[Row, bool]) -> str:
    return "\n".join(_row((*row, value)) for row, value in values.items())
