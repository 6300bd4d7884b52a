"""The actions and percepts, and what the agent can tell from them without any inference."""

from typing import NamedTuple

from logicagent.worlds import Knowledge
from logicagent.worlds.grid import Square, ahead

ACTIONS = FORWARD, TURN_LEFT, TURN_RIGHT, SHOOT, GRAB, CLIMB = (
    "Forward", "TurnLeft", "TurnRight", "Shoot", "Grab", "Climb",
)  # fmt: skip

# The shortest way to turn left by 0, 1, 2 or 3 quarters.
TURNS = ((), (TURN_LEFT,), (TURN_LEFT, TURN_LEFT), (TURN_RIGHT,))

Pose = tuple[Square, int]  # a square and a heading


class Percept(NamedTuple):
    """Each is its own name where it is sensed, and None where it is not."""

    stench: str | None
    breeze: str | None
    glitter: str | None
    bump: str | None
    scream: str | None


class Situation(NamedTuple):
    """What the agent keeps track of by dead reckoning."""

    square: Square
    heading: int = 0
    shot_from: Pose | None = None  # None while the agent has its arrow
    just_shot: bool = False
    killed: bool = False
    smelt: bool = False  # anywhere, so far
    glitter: bool = False  # here, now
    golds: int = 0  # that it has taken
    lost: bool = False  # the hybrid agent cannot prove its pose, so the rest is what it last knew

    @property
    def pose(self) -> Pose:
        return self.square, self.heading

    def after(self, action: str | None, percept: Percept) -> "Situation":
        square, heading, shot_from, _, killed, smelt, glitter, golds, _ = self
        shot = action == SHOOT and shot_from is None
        if action == FORWARD:
            square = square if percept.bump else ahead(square, heading)
        elif action == TURN_LEFT:
            heading = (heading + 1) % 4
        elif action == TURN_RIGHT:
            heading = (heading - 1) % 4
        elif action == GRAB:
            golds += glitter
        elif shot:
            shot_from, killed = (square, heading), bool(percept.scream)
        smelt, glitter = smelt or bool(percept.stench), bool(percept.glitter)
        return Situation(square, heading, shot_from, shot, killed, smelt, glitter, golds)


Known = Knowledge[Percept, str, Situation]
