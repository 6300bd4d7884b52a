"""Models and names, put in words for a message."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq
from unicodedata import normalize

from logicagent.kb.answer import Model
from logicagent.kb.families import in_order
from logicagent.kb.syntax.formula import Symbol

_FEW = 12  # symbols of a model that is written out in full
_SERIES = re.compile(r"\d+|(?<=[a-z_])[A-Z]$")  # what tells Room1 from Room2, and OnA from OnB


def model_in_words(model: Model, shown: Collection[Symbol] = ()) -> str:
    """The true symbols and the false, in order. Of many false ones, only the `shown` are named.

    >>> model_in_words({Symbol("Rain"): False, Symbol("Wet"): True})
    'true: Wet; false: Rain'
    """
    true = in_order(symbol for symbol, value in model.items() if value)
    false = [symbol for symbol, value in model.items() if not value]
    named = in_order(symbol for symbol in false if len(model) <= _FEW or symbol in shown)
    sides = [f"true: {', '.join(map(str, true))}"] if true else []
    if false:
        rest = ["all others"] if len(named) < len(false) else []
        sides.append("false: " + " and ".join(filter(None, [", ".join(map(str, named)), *rest])))
    return "; ".join(sides) or "there are no symbols"


@lru_cache(maxsize=1 << 16)
def spelling(name: str) -> str:
    """What is left of a name without case and separators: p12 for P[1,2] and for P_1_2."""
    return re.sub(r"[\s_,\[\]]", "", normalize("NFKC", name)).casefold()


def one_key_apart(word: str, other: str) -> bool:
    """Whether at most one letter is added, dropped, changed, or swapped with the next."""
    same = sum(takewhile(bool, map(eq, word, other)))
    a, b = word[same:], other[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b


def nearly(word: str, other: str) -> bool:
    """Whether one name is likely a typo of the other. Names that differ in a number or a last
    capital are a series, and those that differ in their first letter are different words.

    >>> [nearly("Pet", name) for name in ("Pte", "pet", "Pets", "Wet", "Pet2", "PetB")]
    [True, True, True, False, False, False]
    """
    a, b = word.casefold(), other.casefold()
    if a == b:
        return word != other
    if min(len(a), len(b)) < 3 or a[0] not in b[:2] or b[0] not in a[:2]:
        return False
    return one_key_apart(a, b) and _SERIES.sub("", word) != _SERIES.sub("", other)


def unknown_symbols(
    asked: Iterable[Symbol], known: Sequence[Symbol]
) -> dict[Symbol, Symbol | None]:
    """The asked symbols that are not known, each with the known one that is nearest in name."""
    have = set(known)
    lacking = [symbol for symbol in asked if symbol not in have]
    if not lacking:
        return {}
    from difflib import get_close_matches

    spelt = {spelling(symbol.name): symbol for symbol in reversed(known)}
    nearest = {}
    for i, symbol in enumerate(lacking):
        name = spelling(symbol.name)
        search = name not in spelt and i < 10 and len(spelt) < 10_000 and len(name) < 100
        close = get_close_matches(name, spelt, 1) if search else []
        nearest[symbol] = spelt.get(close[0] if close else name)
    return nearest


def unknown_symbol_in_words(symbol: Symbol, nearest: Symbol | None) -> str:
    hint = "" if nearest is None else f" Did you mean {nearest}?"
    return f"No sentence mentions {symbol}.{hint}"
