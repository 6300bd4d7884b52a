"""Symbols by family and index, and the literals about them that are worth saying."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import Any

from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import And, Count, Formula, Not, Symbol, operands, opposite

_NUMBER = re.compile(r"([0-9]{1,18})")


def indices(symbol: Symbol) -> tuple[Hashable, ...]:
    """(1, 2) for P[1,2], (1,) for P[1], and () for P."""
    if symbol.index is None:
        return ()
    return symbol.index if isinstance(symbol.index, tuple) else (symbol.index,)


def natural(part: Hashable) -> tuple[Any, ...]:
    """A key that sorts numbers numerically and before words, and x9 before x10."""
    if isinstance(part, int):
        return 0, part
    pieces = _NUMBER.split(str(part).casefold())
    return 1, [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], str(part)


def in_order(symbols: Iterable[Symbol]) -> list[Symbol]:
    """By family, and then by index.

    >>> print(*in_order(map(Symbol, ["Q[10]", "x10", "Q[9]", "x9"])))
    Q[9] Q[10] x9 x10
    """
    key = cache(natural)
    return sorted(symbols, key=lambda symbol: (key(symbol.stem.name), *map(key, indices(symbol))))


def counts(sentences: Iterable[Sentence]) -> list[Count]:
    """The counts that the sentences assert outright."""
    parts = (part for sentence in sentences for part in operands(sentence.formula, And))
    return [part for part in parts if isinstance(part, Count)]


def worth_saying(literals: Sequence[Formula], sentences: Iterable[Sentence]) -> list[Formula]:
    """Without the negations that a count implies: a cell that holds a 5 holds no 6."""
    true = {literal for literal in literals if type(literal) is not Not}
    implied = set()
    for count in counts(sentences):
        if 0 < count.bounds[1] == sum(operand in true for operand in count.args):
            implied |= {opposite(operand) for operand in count.args if type(operand) is Symbol}
    return [literal for literal in literals if literal not in implied]
