"""Models and names, put in words for a message."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from unicodedata import normalize

from logicagent.kb.answer import Model
from logicagent.kb.families import in_order
from logicagent.kb.syntax.formula import Symbol

_FEW = 12  # symbols of a model that is written out in full


def model_in_words(model: Model, shown: Collection[Symbol] = ()) -> str:
    """The true symbols and the false, in order. Of many false ones, only the `shown` are named.

    >>> model_in_words({Symbol("Rain"): False, Symbol("Wet"): True})
    'true: Wet; false: Rain'
    """
    true = in_order(symbol for symbol, value in model.items() if value)
    false = [symbol for symbol, value in model.items() if not value]
    named = in_order(each for each in false if len(model) <= _FEW or each in shown)
    sides = [f"true: {', '.join(map(str, true))}"] if true else []
    if false:
        rest = ["all others"] if len(named) < len(false) else []
        sides.append("false: " + " and ".join(filter(None, [", ".join(map(str, named)), *rest])))
    return "; ".join(sides) or "there are no symbols"


@lru_cache(maxsize=1 << 16)
def spelling(name: str) -> str:
    """What is left of a name without case and separators: p12 for P[1,2] and for P_1_2."""
    return re.sub(r"[\s_,\[\]]", "", normalize("NFKC", name)).casefold()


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
