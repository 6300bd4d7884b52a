"""Counts and long lists, put in words."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def plural(number: float, noun: str) -> str:
    return noun if number == 1 else f"{noun}s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {plural(number, noun)}"


def abridged(
    items: Iterable[T], most: int, total: int | None = None, rest: str = "and {} more"
) -> list[T | str]:
    """The first `most` items, and a last one that counts the rest. Given their `total`, the
    items that are left out are never made.

    >>> abridged("abcde", 2)
    ['a', 'b', 'and 3 more']
    """
    if total is None:
        items = list(items)
        total = len(items)
    shown: list[T | str] = list(islice(items, most))
    return [*shown, rest.format(total - most)] if total > most else shown


def listing(items: Collection[object], most: int, between: str = ", ") -> str:
    """An abridged list as one phrase.

    >>> listing([1, 2, 3, 4, 5], 2)
    '1, 2 and 3 more'
    """
    words = abridged(map(str, items), most, len(items))
    return " ".join([between.join(words[:most]), *words[most:]])


def with_commas(words: list[str]) -> list[str]:
    """A comma after each but the last, for a list that is yet to be broken into lines."""
    return [f"{word}," for word in words[:-1]] + words[-1:]
