"""Rules of the Wumpus world to check a student's against."""

from collections.abc import Iterator

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import AtLeast, AtMost, Sentence
from logicagent.worlds import grid
from logicagent.worlds.wumpus.axioms import B, P, S, W
from logicagent.worlds.wumpus.own_axioms import WordedRules
from logicagent.worlds.wumpus.variant import Variant


def built_in(name: str, size: str | int | None, own_stench: bool) -> list[Sentence] | None:
    """The reference of this name, or None if it is the name of a file."""
    if name.lower() == "textbook":
        width, height = grid.dimensions(4 if size is None else size, limits.AXIOM_SQUARES)
        return list(textbook(Variant(width, height, own_stench=own_stench)))
    if size is not None or not own_stench:
        raise InputError("only the reference textbook takes a size, or a rule for the stench")
    return list(uta()) if name.lower() == "uta" else None


def textbook(variant: Variant) -> Iterator[Sentence]:
    """What the agent is told, with the rules of every square."""
    rules = WordedRules(variant)
    yield from rules.axioms()
    yield from filter(None, (rules.define(stem[at]) for at in variant.squares() for stem in (B, S)))


def uta() -> Iterator[Sentence]:
    """The variant of the AI course at UT Arlington."""
    variant = Variant(own_stench=False)
    yield from textbook(variant)
    for square in (1, 2), (2, 1), (2, 2):
        yield Sentence(~P[square], f"{grid.name(square)} has no pit")
        yield Sentence(~W[square], f"{grid.name(square)} has no wumpus")
    pits = [P[square] for square in variant.squares()]
    yield Sentence(AtLeast(1, *pits), "there is at least one pit")
    yield Sentence(AtMost(11, *pits), "there are at most 11 pits")
