"""The cave in propositional logic. No symbol is indexed by time, as none of these change.

P[x,y]    there is a pit on the square
W[x,y]    there is a wumpus on it, dead or alive
B[x,y]    it is breezy
S[x,y]    it has a stench
Dead      the only wumpus has been shot
Live[x,y] of several wumpuses, one on this square has outlived the arrow
"""

from collections.abc import Iterator

from logicagent.kb import Exactly, Formula, Iff, Sentence, Symbol, any_of, literal, symbols
from logicagent.worlds.grid import Square, name
from logicagent.worlds.wumpus.actions import Percept, Situation
from logicagent.worlds.wumpus.variant import Variant

P, W, B, S, DEAD, LIVE = symbols("P W B S Dead Live")


def axioms(variant: Variant) -> Iterator[Sentence]:
    yield Sentence(~P[variant.start], "the start has no pit")
    yield Sentence(~W[variant.start], "the start has no wumpus")
    yield _count(variant.wumpuses, W, "wumpus", "wumpuses", variant)
    if variant.pits is not None:
        yield _count(variant.pits, P, "pit", "pits", variant)


def _count(k: int, kind: Symbol, one: str, many: str, variant: Variant) -> Sentence:
    note = f"there is exactly one {one}" if k == 1 else f"there are exactly {k} {many}"
    return Sentence(Exactly(k, *[kind[square] for square in variant.squares()]), note)


def cause(variant: Variant, stem: Symbol, square: Square) -> Formula:
    """What gives a breeze (B) or a stench (S) on the square: any one of some hazards."""
    if stem is B:
        return any_of([P[near] for near in variant.beside(square)])
    return any_of([W[near] for near in variant.smelt_from(square)])


def define(variant: Variant, symbol: Symbol) -> Sentence | None:
    """A square's breeze rule or stench rule, such as B[1,1] ⇔ P[1,2] ∨ P[2,1]. The textbook tells
    them all at the start. Here each is told when its B or S is first mentioned."""
    if symbol.stem is not B and symbol.stem is not S:
        return None
    match symbol.index:
        case int(), int() if variant.contains(symbol.index):
            return Sentence(Iff(symbol, cause(variant, symbol.stem, symbol.index)))
    return None


def sensed(square: Square, percept: Percept) -> list[Sentence]:
    """MAKE-PERCEPT-SENTENCE, for the two percepts that say something lasting about a square."""
    here = name(square)
    breeze = "there is a breeze" if percept.breeze else "there is no breeze"
    stench = "there is a stench" if percept.stench else "there is no stench"
    return [
        Sentence(literal(S[square], bool(percept.stench)), f"{stench} at {here}"),
        Sentence(literal(B[square], bool(percept.breeze)), f"{breeze} at {here}"),
    ]


def shot(variant: Variant, now: Situation) -> Iterator[Sentence]:
    """What a scream, or silence, says about the squares that the arrow passed."""
    line = list(variant.line(now.square, now.heading))
    if not now.killed:
        yield from (Sentence(~W[passed], f"the arrow passed {name(passed)}") for passed in line)
        return
    yield Sentence(any_of(W[passed] for passed in line), "the arrow hit a wumpus")
    if variant.wumpuses == 1:
        yield Sentence(DEAD, "the only wumpus screamed")
    yield from survivors(variant, now)


def survivors(variant: Variant, now: Situation) -> Iterator[Sentence]:
    """With several wumpuses, which of those in the arrow's way outlive a hit."""
    if not now.killed or variant.wumpuses < 2:
        return
    line = list(variant.line(now.square, now.heading))
    for distance, square in enumerate(line):
        shielded = any_of(W[nearer] for nearer in line[:distance])
        yield Sentence(LIVE[square].iff(W[square] & shielded), "the arrow kills the first it meets")
