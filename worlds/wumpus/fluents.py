"""What changes in the cave, as in section 7.7 of the textbook. A symbol's last index is the time.

L[x,y,t]        the agent is on the square
FacingEast[t]   and so on
HaveArrow[t]    it has not shot yet
WumpusAlive[t]  no wumpus has been shot
HaveGold[k,t]   it has taken at least k golds
Breeze[t]       it perceives a breeze, and so on
Forward[t]      it goes forward, between t and t + 1, and so on
"""

from collections.abc import Iterator

from logicagent.kb import Exactly, Formula, Sentence, Symbol, any_of, literal, symbols
from logicagent.worlds import Square, grid
from logicagent.worlds.wumpus.actions import ACTIONS, Percept
from logicagent.worlds.wumpus.axioms import B, S, W
from logicagent.worlds.wumpus.variant import Variant

L, HAVE_ARROW, WUMPUS_ALIVE, HAVE_GOLD = symbols("L HaveArrow WumpusAlive HaveGold")
FACING = [Symbol(f"Facing{heading.title()}") for heading in grid.HEADINGS]
SENSES = STENCH, BREEZE, GLITTER, BUMP, SCREAM = symbols("Stench Breeze Glitter Bump Scream")
ACTION_SYMBOLS = FORWARD, TURN_LEFT, TURN_RIGHT, SHOOT, GRAB, CLIMB = [
    Symbol(action) for action in ACTIONS
]
TIMED = frozenset([L, HAVE_ARROW, WUMPUS_ALIVE, HAVE_GOLD, *FACING, *SENSES, *ACTION_SYMBOLS])


def at(square: Square, t: int) -> Symbol:
    return L[(*square, t)]


def initially(variant: Variant) -> Iterator[Sentence]:
    yield Sentence(at(variant.start, 0), f"it starts on {grid.name(variant.start)}")
    facing = (literal(heading[0], heading is FACING[0]) for heading in FACING)
    gold = (~HAVE_GOLD[k + 1, 0] for k in range(variant.golds))
    yield from map(Sentence, [*facing, HAVE_ARROW[0], WUMPUS_ALIVE[0], *gold])


def percept_sentences(percept: Percept, t: int) -> Iterator[Sentence]:
    """MAKE-PERCEPT-SENTENCE."""
    for sense, sensed in zip(SENSES, percept):
        note = f"there is {'a' if sensed else 'no'} {sense.name.lower()} at time {t}"
        yield Sentence(literal(sense[t], bool(sensed)), note)


def action_sentences(action: str, t: int) -> Iterator[Sentence]:
    """MAKE-ACTION-SENTENCE, and the action exclusion axiom."""
    yield Sentence(Symbol(action)[t], f"the action at time {t} was {action}")
    yield Sentence(Exactly(1, *(action[t] for action in ACTION_SYMBOLS)), "one action at a time")


def successor_state_axioms(variant: Variant, here: Square, t: int) -> Iterator[Formula]:
    """Each fluent at t + 1, from what held and was done at t.

    Of the squares, only `here`, where the agent was proved to be at t, appears on the right.
    """
    left, right = TURN_LEFT[t], TURN_RIGHT[t]
    yield at(here, t + 1).iff(at(here, t) & (~FORWARD[t] | BUMP[t + 1]))
    for heading, facing in enumerate(FACING):
        if variant.contains(ahead := grid.ahead(here, heading)):
            yield at(ahead, t + 1).iff(at(here, t) & facing[t] & FORWARD[t])
        turned = FACING[heading - 1][t] & left | FACING[(heading + 1) % 4][t] & right
        yield facing[t + 1].iff(facing[t] & ~left & ~right | turned)
    yield HAVE_ARROW[t + 1].iff(HAVE_ARROW[t] & ~SHOOT[t])
    yield WUMPUS_ALIVE[t + 1].iff(WUMPUS_ALIVE[t] & ~SCREAM[t + 1])
    grabbed = GRAB[t] & GLITTER[t]
    for k in range(1, variant.golds + 1):
        one_more = grabbed if k == 1 else HAVE_GOLD[k - 1, t] & grabbed
        yield HAVE_GOLD[k, t + 1].iff(HAVE_GOLD[k, t] | one_more)


def sensor_axioms(square: Square, t: int) -> Iterator[Formula]:
    """A percept, which comes and goes, says something of the square that lasts."""
    yield at(square, t) >> STENCH[t].iff(S[square])
    yield at(square, t) >> BREEZE[t].iff(B[square])


def arrow_axiom(variant: Variant, square: Square, heading: int, t: int) -> Formula:
    shot = SHOOT[t] & HAVE_ARROW[t] & at(square, t) & FACING[heading][t]
    return shot >> SCREAM[t + 1].iff(any_of(W[passed] for passed in variant.line(square, heading)))
