"""Random formulas and knowledge bases, at three levels.

Sentences that are drawn blindly mostly leave a query unknown, or one of them settles it. So the
verdict is chosen first, and sentences are picked to give it. That takes only their truth tables,
each of which is one integer (`kb.columns`).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from itertools import combinations
from operator import and_
from random import Random
from typing import NamedTuple

from logicagent.kb import And, Formula, Iff, Implies, Not, Or, Symbol, all_of, symbols
from logicagent.kb.answer import Verdict
from logicagent.kb.columns import column, every_row, symbol_columns
from logicagent.kb.syntax.formula import operands, opposite

_STOCK = 500  # sentences of each level, whose truth tables are worked out once
_SIDES = 400  # likewise, from which a valid or unsatisfiable formula is put together


class Tabulated(NamedTuple):
    formula: Formula
    rows: int  # in which it is true


@dataclass(frozen=True, eq=False)
class Level:
    symbols: Sequence[Symbol]
    sentences: int  # in a knowledge base
    needed: int  # of them, without which the verdict would change
    size: int  # the most symbols in a sentence
    connectives: Sequence[type[Formula]]
    smallest: int = 1  # the fewest symbols in a sentence of a knowledge base

    @cached_property
    def every(self) -> int:
        return every_row(len(self.symbols))

    def rows(self, formula: Formula) -> int:
        """Those in which a formula of this level's symbols is true."""
        return column(formula, symbol_columns(self.symbols), self.every)

    def models(self, sentences: Iterable[Tabulated]) -> int:
        return reduce(and_, (sentence.rows for sentence in sentences), self.every)

    def formula(self, random: Random, leaves: Sequence[Formula]) -> Formula:
        """Random connectives over these leaves, which keep their order."""
        if len(leaves) == 1:
            return opposite(leaves[0]) if random.random() < 0.35 else leaves[0]
        cut = random.randrange(1, len(leaves))
        left, right = self.formula(random, leaves[:cut]), self.formula(random, leaves[cut:])
        formula = _joined(random.choice(self.connectives), left, right)
        return ~formula if random.random() < 0.12 else formula

    def sentence(self, random: Random, most: int) -> Formula:
        """A formula of at most this many symbols, each of which occurs once."""
        return self.formula(random, random.sample(self.symbols, random.randint(1, most)))

    def horn_clause(self, random: Random, most: int) -> Formula:
        """A fact, a rule or, so that every verdict can occur, a goal clause."""
        head, *body = random.sample(self.symbols, random.randint(1, most))
        if random.random() < 0.2:
            return ~all_of([head, *body])
        return Implies(all_of(body), head) if body else head

    def has_no_idle_part(self, formula: Formula) -> bool:
        """No operand is valid or unsatisfiable, or a copy of another."""
        if type(formula) is Not:
            return self.has_no_idle_part(formula.args[0])
        return len(set(formula.args)) == len(formula.args) and all(
            0 < self.rows(operand) < self.every and self.has_no_idle_part(operand)
            for operand in formula.args
        )


def _joined(connective: type[Formula], left: Formula, right: Formula) -> Formula:
    """A ∧ B ∧ C, and not (A ∧ B) ∧ C."""
    if connective in (And, Or):
        return connective(*operands(left, connective), *operands(right, connective))
    return connective(left, right)


_CONNECTIVES = Implies, Implies, Or, Or, And, Iff
LEVELS = {
    "easy": Level(symbols("A B C"), 3, 2, 2, (Implies, Implies, Or, And)),
    "medium": Level(symbols("A B C D"), 4, 3, 3, _CONNECTIVES),
    "hard": Level(symbols("A B C D E G"), 6, 4, 3, _CONNECTIVES),  # F would read as false
}


@cache
def _stock(level: Level, fewest: int, most: int, horn: bool = False) -> Sequence[Tabulated]:
    """Sentences of so many symbols, or Horn clauses. They are the same in every run."""
    random = Random(0)
    draw = level.horn_clause if horn else level.sentence
    drawn = (draw(random, most) for _ in range(_STOCK))
    return [Tabulated(one, level.rows(one)) for one in drawn if len(one.symbols()) >= fewest]


def knowledge(
    level: Level, random: Random, size: int, is_wanted: Callable[[int], bool]
) -> tuple[Formula, ...]:
    """`size` sentences whose models, as a truth table, are wanted. They have every symbol, and
    none follows from the others."""
    while True:
        kb = random.choices(_stock(level, level.smallest, level.size), k=size)
        if not (is_wanted(models := level.models(kb)) and _has_every_symbol(level, kb)):
            continue
        if models not in map(level.models, _all_but_one(kb)):
            return tuple(sentence.formula for sentence in kb)


def knowledge_and_query(
    level: Level, random: Random, verdict: Verdict, horn: bool = False
) -> tuple[tuple[Formula, ...], Formula]:
    """Sentences that have every symbol, and a query with this verdict, which takes just
    `level.needed` of them. An unknown query is one sentence away from being settled."""
    # A clash has no negated query to help, so for like work it takes one sentence more.
    # That many Horn clauses could not clash and also have every symbol.
    needed = level.needed + (verdict is Verdict.INCONSISTENT and not horn)
    sentences = _stock(level, level.smallest, level.size, horn)
    queries = _stock(level, 1, level.size - 1)
    if horn:
        queries = [Tabulated(symbol, level.rows(symbol)) for symbol in level.symbols]
    while True:
        query = random.choice(queries)
        true, false = query.rows, level.every ^ query.rows
        excluded = {Verdict.ENTAILED: false, Verdict.REFUTED: true}.get(verdict, level.every)
        if verdict is Verdict.UNKNOWN:
            excluded = random.choice([true, false])
        if not (core := _core(level, random, sentences, needed, excluded)):
            continue
        for _ in range(10):  # most sentences that are added would spoil it
            kept = core[:-1] if verdict is Verdict.UNKNOWN else core
            kb = kept + random.choices(sentences, k=level.sentences - len(kept))
            if _is_worth_setting(level, kb, query, verdict, needed):
                random.shuffle(kb)
                return tuple(sentence.formula for sentence in kb), query.formula


def _core(
    level: Level, random: Random, sentences: Sequence[Tabulated], size: int, excluded: int
) -> list[Tabulated]:
    """`size` sentences that rule out the `excluded` rows together, and of which none can
    be spared. The list is empty if the first few that are drawn cannot be made into that."""
    core = random.choices(sentences, k=size - 1)
    left = excluded & level.models(core)
    # For each sentence, the rows that only it rules out. The last must leave some of each.
    own = [excluded & level.models(rest) & ~left for rest in _all_but_one(core)]
    if not (left and all(own)):
        return []
    closing = [last for last in sentences if not last.rows & left]
    closing = [last for last in closing if all(last.rows & rows for rows in own)]
    return [*core, random.choice(closing)] if closing else []


def _is_worth_setting(
    level: Level, kb: list[Tabulated], query: Tabulated, verdict: Verdict, needed: int
) -> bool:
    def gives_verdict(sentences: Sequence[Tabulated]) -> bool:
        models = level.models(sentences)
        return Verdict.of(models & query.rows != 0, models & ~query.rows != 0) is verdict

    says_the_same_twice = len({sentence.rows for sentence in [*kb, query]}) <= len(kb)
    if says_the_same_twice or not gives_verdict(kb):
        return False
    return _has_every_symbol(level, kb) and (
        verdict is Verdict.UNKNOWN
        or sum(not gives_verdict(rest) for rest in _all_but_one(kb)) == needed
    )


def _has_every_symbol(level: Level, kb: list[Tabulated]) -> bool:
    used = {symbol for sentence in kb for symbol in sentence.formula.symbols()}
    return len(used) == len(level.symbols)


def _all_but_one(sentences: list[Tabulated]) -> Iterable[Sequence[Tabulated]]:
    return combinations(sentences, len(sentences) - 1)


def formula_with(verdict: Verdict, level: Level, random: Random) -> Formula:
    """Two sides that share symbols, so that neither settles it alone. A contingent formula is a
    valid or unsatisfiable one with another right side, so that it looks no different."""
    sides = _sides(level)
    a, b = level.symbols[:2]  # which stand for the two sides
    while True:
        connective = random.choice(level.connectives)
        left, right = random.choices(sides, k=2)
        shape = connective(a, b)
        rows = column(shape, {a: left.rows, b: right.rows}, level.every)
        if rows not in (0, level.every):
            continue
        if verdict is Verdict.UNKNOWN:
            right, is_negated = random.choice(sides), random.random() < 0.5
            other = column(shape, {a: left.rows, b: right.rows}, level.every)
            if not 0 < (other ^ rows).bit_count() <= level.every.bit_count() / 4:
                continue
        else:
            is_negated = (rows == 0) == (verdict is Verdict.ENTAILED)
        formula = _joined(connective, left.formula, right.formula)
        if level.has_no_idle_part(formula):
            return ~formula if is_negated else formula


@cache
def _sides(level: Level) -> Sequence[Tabulated]:
    random, symbols = Random(0), level.symbols[: level.needed]
    sizes = random.choices([level.needed - 1, level.needed, level.needed], k=_SIDES)
    drawn = (level.formula(random, random.choices(symbols, k=max(2, size))) for size in sizes)
    sides = [Tabulated(side, level.rows(side)) for side in drawn if level.has_no_idle_part(side)]
    return [side for side in sides if 0 < side.rows < level.every]
