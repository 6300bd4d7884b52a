"""Other ways to read the names in some sentences, and notes where they would change an answer.

`T` may be meant as True, and `rain` as `Rain`. Each such reading is a formula (T, rain ⇔ Rain),
so it is tried by assuming that formula.

>>> from logicagent import KnowledgeBase
>>> KnowledgeBase("rain; Rain => Wet").ask("Wet").notes
['Rain and rain are different symbols. Read the other way, the answer is: entailed.']
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from logicagent.kb.answer import Verdict
from logicagent.kb.sat.compiled import Compiled
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import TRUE, Formula, Or, Symbol, all_of, as_literal, literal
from logicagent.kb.syntax.notation import UNICODE, Notation, quoted, write
from logicagent.kb.syntax.parse import parse
from logicagent.kb.wording import spelling

# Each constant, and the letters after which it is just the next letter.
_CONSTANTS = {"T": (True, "RS"), "F": (False, "DE")}
_LETTER = re.compile(r"[A-Za-z]\d*")


class Reading(NamedTuple):
    kind: str  # "constant", "twin" or "glued"
    assumed: Formula
    remark: str


class Readings:
    """The other readings of a fixed list of sentences. Each is worked out only when asked for."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self.sentences = tuple(sentences)
        self._found: dict[tuple[Symbol, ...], list[Reading]] = {}  # by a query's new symbols

    def __reduce__(self) -> tuple[Any, ...]:
        return Readings, (self.sentences,)

    @cached_property
    def symbols(self) -> dict[Symbol, None]:
        return dict.fromkeys(s for told in self.sentences for s in told.formula.symbols())

    @cached_property
    def _compiled(self) -> Compiled:
        return _compile(told.formula for told in self.sentences)

    def of(self, query: Formula) -> list[Reading]:
        """The other readings of the sentences and the query."""
        new = tuple(symbol for symbol in query.symbols() if symbol not in self.symbols)
        if new not in self._found:
            symbols = self.symbols | dict.fromkeys(new)
            self._found[new] = [*self._constants(symbols), *_twins(symbols), *_glued(symbols)]
        found = self._found[new]
        if as_literal(query) and not new:  # nobody asks whether a constant follows
            return [reading for reading in found if reading.assumed.symbols() != query.symbols()]
        return list(found)

    def notes(
        self,
        query: Formula,
        verdict: Verdict,
        outcome: Callable[[Verdict], str] = str,
        kinds: Collection[str] = ("constant", "twin", "glued"),
    ) -> list[str]:
        """A note, if another reading would change the `outcome` of the query's verdict."""

        def under(readings: Sequence[Reading]) -> str:
            assumed = all_of(reading.assumed for reading in readings)
            can_hold, can_fail = (self._compiled.possible(assumed & q) for q in (query, ~query))
            return outcome(Verdict.of(can_hold, can_fail))

        given, readings = outcome(verdict), [r for r in self.of(query) if r.kind in kinds]
        needed = decisive(readings, lambda some: under(some) != given)
        glued = [reading for reading in readings if reading.kind == "glued"]
        if glued and not needed and outcome(self._respaced(query, glued)) != given:
            needed = glued
        if not needed:
            return []
        # Whether ¬pvq was typed with brackets is not known, so its other verdict is not either.
        sure = all(reading.kind != "glued" for reading in needed)
        return [note(needed, f"the answer is: {under(needed)}" if sure else "the answer changes")]

    def count_notes(self) -> list[str]:
        """A note, if another reading would change the models."""
        needed = [r for r in self.of(Or()) if self._compiled.possible(~r.assumed)]
        return [note(needed, "the models change")] if needed else []

    def entailed_notes(self) -> list[str]:
        """A note, if another reading would change which literals are entailed."""

        def changes(readings: Sequence[Reading]) -> bool:
            assumed = [reading.assumed for reading in readings]
            other = _compile([*(told.formula for told in self.sentences), *assumed])
            symbols = {other.variables.of(symbol): symbol for symbol in self.symbols}
            if (forced := other.solver.backbone(symbols)) is None:
                return self._compiled.possible(TRUE)
            # That T is entailed, once it is taken to be True, is no news.
            entailed = {literal(symbols[abs(n)], n > 0) for n in forced}.difference(assumed)
            return self._compiled.possible(~all_of(entailed))

        needed = decisive(self.of(Or()), changes)
        return [note(needed, "what is entailed changes")] if needed else []

    def _constants(self, symbols: Collection[Symbol]) -> Iterator[Reading]:
        for name, (value, before) in _CONSTANTS.items():
            symbol = Symbol(name)
            if symbol not in symbols or all(Symbol(letter) in symbols for letter in before):
                continue
            if not any(told.formula in (symbol, ~symbol) for told in self.sentences):  # a fact
                remark = f"{name} is a symbol, and the constant is written {value}"
                yield Reading("constant", literal(symbol, value), remark)

    def _respaced(self, query: Formula, glued: Sequence[Reading]) -> Verdict:
        """The verdict if ¬pvq is ¬p ∨ q, and not ¬(p ∨ q)."""
        spaced = {str(r.assumed.args[0]): str(r.assumed.args[1]) for r in glued}
        notation = Notation(UNICODE.signs, lambda name: spaced.get(name) or quoted(name))
        compiled = _compile(parse(write(told.formula, notation)) for told in self.sentences)
        return compiled.verdict(parse(write(query, notation)))


def _compile(formulas: Iterable[Formula]) -> Compiled:
    compiled = Compiled()
    for formula in formulas:
        compiled.tell(formula)
    return compiled


def decisive(
    readings: Sequence[Reading], changes: Callable[[Sequence[Reading]], bool]
) -> list[Reading]:
    """A few of the readings that together change an answer; none, if all together do not."""
    needed: list[Reading] = []
    if readings and changes(readings):
        while readings and not (needed and changes(needed)):
            # The shortest run that is enough ends in a reading that it cannot do without.
            ends = range(1, len(readings))
            last = bisect_left(ends, True, key=lambda end: changes([*needed, *readings[:end]]))
            needed.insert(0, readings[last])
            readings = readings[:last]
    return needed


def note(readings: Sequence[Reading], effect: str) -> str:
    remarks = ". ".join(reading.remark for reading in readings[:5])
    more = f", and there are {len(readings) - 5:,} more like these" if readings[5:] else ""
    return f"{remarks}{more}. Read the other way, {effect}."


def _twins(symbols: Iterable[Symbol]) -> Iterator[Reading]:
    earlier: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        alike = earlier.setdefault(spelling(symbol.name), [])
        twin = next((other for other in alike[:10] if are_twins(other, symbol)), None)
        if twin is not None:
            remark = f"{symbol} and {twin} are different symbols"
            yield Reading("twin", symbol.iff(twin), remark)
        else:
            alike.append(symbol)


def are_twins(a: Symbol, b: Symbol) -> bool:
    """Whether two names differ only in case or punctuation. P[1,11] and P[11,1] differ in more,
    though P111 may be either."""
    if spelling(a.name) != spelling(b.name):
        return False
    if a.index is not None and b.index is not None:  # At[a,bc] is not At[ab,c]
        parts = [[*map(spelling, re.split(r"[\[,]", s.name))] for s in (a, b)]
        if len(parts[0]) == len(parts[1]) and parts[0] != parts[1]:
            return False
    numbers = [re.findall(r"\d+", s.name) for s in (a, b)]
    run_together = any(len(found) < 2 and s.index is None for found, s in zip(numbers, (a, b)))
    return numbers[0] == numbers[1] or run_together


def _glued(symbols: Collection[Symbol]) -> Iterator[Reading]:
    """Names such as pvq, in which v may be ∨."""
    names = {symbol.name for symbol in symbols}
    for symbol in (s for s in symbols if "v" in s.name.lower()):
        parts = re.split("[vV]", symbol.name)
        if not all(part in names or _LETTER.fullmatch(part) for part in parts):
            continue
        if not names.isdisjoint(parts) or ("v" in symbol.name and "".join(parts).isupper()):
            meant = Or(*map(Symbol, parts))
            remark = f"{symbol} is one symbol, and {meant} is written {' | '.join(parts)}"
            yield Reading("glued", symbol.iff(meant), remark)
