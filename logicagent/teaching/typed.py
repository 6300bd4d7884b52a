"""Actions, squares, formulas and labels, as a player types them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from logicagent.errors import InputError
from logicagent.kb import Formula, Symbol, Verdict, parse
from logicagent.trace.events import key
from logicagent.worlds import Square, grid

if TYPE_CHECKING:
    from logicagent.teaching.game import Game

_SQUARE = r"[\[(]?\s*(\d{1,9})\s*[, ]\s*(\d{1,9})\s*[\])]?"
_LOOSE_SYMBOL = re.compile(r"([^\W\d_]+)(?:_?(\d)(\d)|_?(\d{1,9})_(\d{1,9}))")  # P22 or P_2_2


def read_actions(text: str, actions: Sequence[object]) -> list[object] | None:
    """The actions on a line, or None if it does not start with one. A name may have several
    words, as ("suggest", "plum") has, and the longest name that fits is taken."""
    names = [(name, action) for action in actions for name in _names(action)]
    words, found = _words(text), []
    while words:
        word = words[0]
        length = max((len(name) for name, _ in names if name == words[: len(name)]), default=0)
        meant = [action for name, action in names if name == words[:length]]
        if not meant and word in ("turn", "go", "move") and len(words) > 1:
            del words[0]
            continue
        if not meant and word.isalpha():  # it may be an abbreviation
            meant = [action for name, action in names if name[0].startswith(word)]
        if len(choices := list(dict.fromkeys(map(key, meant)))) > 1:
            raise InputError(f"{word} may be {' or '.join(choices[:4])}")
        if not meant and found:
            raise InputError(f"{word[:20]} is not an action, so none on this line was taken")
        if not meant:
            return None
        found.append(meant[0])
        del words[: length or 1]
    return found or None


def wasd(actions: Sequence[object]) -> dict[str, object]:
    """The action of each of the keys w, a, s and d."""
    by_name = {key(action).lower(): action for action in actions}
    for ways in ("up", "left", "down", "right"), ("north", "west", "south", "east"):
        if by_name.keys() >= set(ways):
            return {letter: by_name[way] for letter, way in zip("wasd", ways)}
    raise InputError("--wasd needs a world whose actions are moves in the four directions")


def _names(action: object) -> list[list[str]]:
    """The words of an action's name, and the last one alone: TurnLeft is also left."""
    whole = _words(key(action))
    last = re.split(r"(?<=[a-z])(?=[A-Z])|[ _,]", key(action))[-1].lower()
    return [name for name in (whole, [last] if last.isalpha() else []) if name]


def _words(text: str) -> list[str]:
    return re.findall(r"""[^\s,;()[\]'"]+""", text.lower())


def read_square(text: str, game: Game) -> Square | None:
    """The square that the text names, or None if it is not of that form."""
    found = re.fullmatch(_SQUARE, text.strip())
    if found is None:
        return None
    square = int(found[1]), int(found[2])
    if not game.on_board(square):
        raise InputError(f"{grid.name(square)} is off the map")
    return square


def read_formula(text: str, game: Game) -> Formula:
    """A formula in this world's symbols. To the logic, p22 would be a new symbol and so unknown:
    a true answer, and a useless one."""
    formula, told = parse(text), game.agent.kb.symbols
    return formula.substitute({each: _meant(each, told, game) for each in formula.symbols()})


def _meant(symbol: Symbol, told: list[Symbol], game: Game) -> Formula:
    if symbol in told:
        return symbol
    word, index = symbol.stem.name, symbol.index
    if loose := _LOOSE_SYMBOL.fullmatch(symbol.name):
        word, *numbers = filter(None, loose.groups())
        index = tuple(map(int, numbers))
    stems = {each.stem.name.lower(): each for each in told}
    if isinstance(index, tuple) and len(index) == 2 and not game.on_board(index):
        raise InputError(f"{symbol} is about no square of this map")
    asked = game.questions(index) if game.on_board(index) else []
    example = stems.get(word.lower())
    for each in (each for question in asked for each in question.formula.symbols()):
        if example is None and each.stem.name.lower() == word.lower():
            example = each
    if example is not None and _shape(example.index) == _shape(index):
        return example if index is None else example.stem[index]
    for question in asked:  # OK[2,2] stands for the question behind that label
        if question.label.lower() == word.lower() and question.verdict is not Verdict.UNKNOWN:
            return question.formula if question.verdict is Verdict.ENTAILED else ~question.formula
    examples = f"; its symbols look like {', '.join(map(str, stems.values()))}" if stems else ""
    raise InputError(f"the knowledge base has no {symbol}{examples}")


def _shape(index: object) -> object:
    return len(index) if isinstance(index, tuple) else index is None


def read_labels(text: str, labels: Sequence[str]) -> list[str]:
    """Some of `labels`, with or without spaces between them, or none."""
    if text.strip().lower() in ("none", "nothing", ".", "-"):
        return []
    by_case = {label.lower(): label for label in labels}
    longest_first = "|".join(map(re.escape, sorted(by_case, key=len, reverse=True)))
    words = re.findall(rf"{longest_first}|[^\s,;]+", text.lower())
    for word in words:
        if word not in by_case:
            raise InputError(f"{word[:20]} is not one of {', '.join(labels)} or none")
    return list(dict.fromkeys(by_case[word] for word in words))
