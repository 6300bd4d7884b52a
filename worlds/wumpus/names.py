"""The names that people give the cave's symbols."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from logicagent.kb import Symbol
from logicagent.worlds import grid
from logicagent.worlds.wumpus.axioms import B, P, S, W

_WORDS = {P: "p pit", W: "w wumpus m monster", B: "b breeze breezy", S: "s stench smell smelly"}
_STEMS = {word: stem for stem, words in _WORDS.items() for word in words.split()}
_PLACED = re.compile(r"([A-Za-z]+)(?:[_\[]?([0-9]{1,4})[_,]([0-9]{1,4})\]?|_?([0-9])([0-9]))")


def square_of(symbol: Symbol) -> grid.Square | None:
    """The square of a hazard or a percept, under its standard name."""
    match symbol.index:
        case int(x), int(y) if symbol.stem in (P, W, B, S):
            return x, y
    return None


def standard_name(symbol: Symbol) -> Symbol:
    """W[1,3] for M_1_3, W13 or Wumpus1_3. A name with no square in it stays as it is."""
    found = _PLACED.fullmatch(symbol.name)
    if found is None:
        return symbol
    word, *numbers = filter(None, found.groups())
    return _STEMS.get(word.lower(), Symbol(word.upper()))[tuple(map(int, numbers))]


def cave_kinds(symbols: Collection[Symbol]) -> set[Symbol]:
    """Which of P, W, B and S the symbols of a reference name. None, if any is named in two ways.

    P11 among P1 to P12 is no pit, so one kind of thing counts only if there is nothing else.
    """
    names = set(map(standard_name, symbols))
    placed = [name for name in names if square_of(name)]
    kinds = {name.stem for name in placed}
    meant = len(names) == len(symbols) and (len(kinds) > 1 or len(placed) == len(names))
    return kinds if meant else set()


def standard_names(symbols: Iterable[Symbol]) -> dict[Symbol, Symbol]:
    """For each standard name, the symbol that stands for it.

    P_1_2 and P12 are different symbols in a file that has both, and merging them would hide
    the typo. The one in the file's usual style wins.
    """
    styles = {symbol: re.sub(r"\d+", "0", symbol.name) for symbol in symbols}
    usual = Counter(styles.values())
    chosen: dict[Symbol, Symbol] = {}
    for symbol in sorted(styles, key=lambda symbol: -usual[styles[symbol]]):
        chosen.setdefault(standard_name(symbol), symbol)
    return chosen
