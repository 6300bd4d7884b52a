"""Where things are in a cave: a cave to fit the rules, and rules to fit a cave."""

from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from logicagent.errors import InputError
from logicagent.worlds.grid import Size, Square, dimensions, pair
from logicagent.worlds.wumpus.variant import Variant


class Cave(NamedTuple):
    width: int
    height: int
    pits: frozenset[Square]
    wumpuses: frozenset[Square]
    golds: frozenset[Square]
    start: Square = (1, 1)

    def letters(self) -> dict[Square, str]:
        """What is on each square that is not empty."""
        letters: dict[Square, str] = {}
        things = {"A": [self.start], "P": self.pits, "W": self.wumpuses, "G": self.golds}
        for letter, squares in things.items():
            for square in sorted(squares):
                letters[square] = letters.get(square, "") + letter
        return letters

    def __str__(self) -> str:
        """The native map format."""
        letters, columns = self.letters(), range(1, self.width + 1)
        pad = max(map(len, letters.values()))
        return "\n".join(
            " ".join(letters.get((x, y), ".").ljust(pad) for x in columns).rstrip()
            for y in range(self.height, 0, -1)
        )


TEXTBOOK = Cave(
    4,
    4,
    pits=frozenset({(3, 1), (3, 3), (4, 4)}),
    wumpuses=frozenset({(1, 3)}),
    golds=frozenset({(2, 3)}),
)


def generate(variant: Variant, seed: int) -> Cave:
    """Pits, wumpuses and gold are placed independently, anywhere but on the start."""
    rng, free = Random(seed), _free_squares(variant)
    if variant.pits is None:
        pits = [square for square in free if rng.random() < variant.pit_probability]
    else:
        pits = rng.sample(free, variant.pits)
    wumpuses, golds = rng.sample(free, variant.wumpuses), rng.sample(free, variant.golds)
    things = frozenset(pits), frozenset(wumpuses), frozenset(golds)
    return Cave(variant.width, variant.height, *things, variant.start)


@lru_cache(maxsize=4)
def _free_squares(variant: Variant) -> list[Square]:
    free = [square for square in variant.squares() if square != variant.start]
    for what in "pits", "wumpuses", "golds":
        count = getattr(variant, what) or 0
        if not 0 <= count <= len(free):
            raise InputError(
                f"this cave has room for 0 to {len(free)} {what}, not {count}; see --{what}"
            )
    return free


@lru_cache(maxsize=64)
def variant_for(cave: Cave | None, size: Size | None = None, **options: Any) -> Variant:
    """The rules that the options ask for. With a cave, they are made true of it."""
    asked = {option: value for option, value in options.items() if value is not None}
    if size is not None:
        asked["width"], asked["height"] = dimensions(size)
    if {"pits", "pit_probability"} <= asked.keys():
        raise InputError("give the number of pits or their probability, not both")
    if isinstance(asked.get("start"), str):
        if asked["start"].strip().isdecimal():
            raise InputError("the start needs two numbers, like 2,3")
        asked["start"] = pair(asked["start"], "a square, like 2,3")
    if cave is None:
        return Variant(**asked)
    actual: dict[str, Any] = {"width": cave.width, "height": cave.height, "start": cave.start}
    actual |= {"wumpuses": len(cave.wumpuses), "golds": len(cave.golds), "pits": len(cave.pits)}
    if asked.get("pit_probability") == 0 and cave.pits:
        raise InputError("the map has pits, so their probability cannot be 0")
    for option, value in actual.items():
        if asked.get(option, value) != value:
            raise InputError(
                f"the map has {option} {value}, not {asked[option]}; "
                "to generate a cave, give a seed or a size and no map"
            )
    # The agent knows the number of pits only if that was asked for.
    return replace(Variant(**asked | actual), pits=asked.get("pits"))
