"""The cautious agent's goals: it enters only squares that are labelled OK.

The goals come in the order of the textbook's HYBRID-WUMPUS-AGENT, less its step into the unknown.
The agent takes the first that it can reach. A pose is a square and a heading, from 0 for east to
3 for south, and in a reason {} stands for the square at which the route ends.
"""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from logicagent.kb import Formula, Symbol, Verdict
from logicagent.planning.goals import Objective, Successor
from logicagent.worlds import Goal, Plan, Square
from logicagent.worlds.grid import HEADINGS, name
from logicagent.worlds.wumpus import axioms
from logicagent.worlds.wumpus.actions import CLIMB, FORWARD, GRAB, SHOOT, TURNS, Known, Pose
from logicagent.worlds.wumpus.axioms import B, P, S, W
from logicagent.worlds.wumpus.variant import Variant

TAKE_GOLD = Plan("take the gold that glitters here", (GRAB,))
_TURN_AND_STEP = [(*turns, FORWARD) for turns in TURNS]  # by quarter turns to the left
_SQUARE = itemgetter(0)  # of a pose


class CautiousGoals:
    def __init__(self, variant: Variant, known: Known) -> None:
        self.variant, self.known = variant, known
        self.now = known.state

    def goals(self) -> Iterator[Objective[str]]:
        yield from self.safe_goals()
        yield self.leave("no square that is proved safe is left, so climb out at {}")

    def safe_goals(self) -> Iterator[Objective[str]]:
        """All that can be gained with no risk."""
        if self.now.glitter:
            yield TAKE_GOLD
        if self.now.golds and self.now.golds >= self.variant.golds:
            yield self.leave("carry the gold to {} and climb out")
        yield self.explore()
        if self.now.shot_from is None:
            yield from self.useful_shot()

    def explore(self) -> Goal[Pose, str]:
        reason = "go to {}, the nearest unvisited OK square"
        visited = self.known.visited
        return self.walk(reason, lambda square: square not in visited, key=self.predictable)

    def predictable(self, square: Square) -> bool:
        """Whether the knowledge base can already tell both the breeze and the stench there. Of
        equally near squares, one where it cannot comes first, as that has more to teach."""
        for percept in B, S:
            if self.known.kb.verdict(self.cause(percept, square)) is Verdict.UNKNOWN:
                return False
        return True

    def cause(self, percept: Symbol, square: Square) -> Formula:
        """The right side of the square's breeze rule or stench rule, such as P[1,2] ∨ P[2,1]."""
        return axioms.cause(self.variant, percept, square)

    def useful_shot(self) -> Iterator[Goal[Pose, str]]:
        """Shoot at a square that has no pit. A miss proves that it has no wumpus either, and a
        hit leaves none alive there. If any shot can make a square OK, this one can."""
        blocked = [square for square in self.frontier() if self.known.rules_out(P[square])]
        if blocked:
            yield self.shoot_at(blocked, "it has no pit, so hit or miss it becomes OK")

    def shoot_at(self, squares: Sequence[Square], gain: str) -> Goal[Pose, str]:
        """Walk to where one of `squares` is the first in line that may hold a wumpus."""
        aims: dict[Square, dict[int, Square]] = {}  # from each square: the target, by heading
        for square in squares:
            for heading in range(4):
                for behind in self.variant.line(square, (heading + 2) % 4):
                    aims.setdefault(behind, {})[heading] = square
                    if self.variant.wumpuses > 1 and not self.known.rules_out(W[behind]):
                        break  # a wumpus there would take the arrow

        def aim(pose: Pose) -> int:
            """The heading to shoot in: the one that takes the fewest turns."""
            return min(aims[pose[0]], key=lambda heading: len(TURNS[heading - pose[1]]))

        def reason(pose: Pose) -> str:
            target = name(aims[pose[0]][aim(pose)])
            return f"shoot from {{}} at {target}; {gain}"

        return self.walk(
            reason, aims.__contains__, then=lambda pose: [*TURNS[aim(pose) - pose[1]], SHOOT]
        )

    def leave(self, reason: str) -> Goal[Pose, str]:
        start = self.variant.start
        return self.walk(reason, lambda square: square == start, then=lambda pose: [CLIMB])

    def frontier(self) -> list[Square]:
        """The unvisited squares beside visited ones."""
        visited = self.known.visited
        around = {near for square in visited for near in self.variant.beside(square)}
        return sorted(around.difference(visited))

    def walk(
        self,
        reason: str | Callable[[Pose], str],
        is_target: Callable[[Square], bool],
        key: Callable[[Square], object] = lambda square: 0,
        then: Callable[[Pose], Sequence[str]] = lambda pose: (),
    ) -> Goal[Pose, str]:
        """The textbook's PLAN-ROUTE, as a goal for the planner: to a target, by OK squares."""
        return Goal(reason, self.now.pose, self.moves, is_target, key, then, _SQUARE, _pose_name)

    def moves(self, pose: Pose) -> list[Successor[str, Pose]]:
        """A move is any turn and then a step, to an OK square."""
        (x, y), heading = pose
        labels = self.known.labels
        poses = ((x + 1, y), 0), ((x, y + 1), 1), ((x - 1, y), 2), ((x, y - 1), 3)
        return [
            (_TURN_AND_STEP[towards - heading], (square, towards))
            for square, towards in poses
            if "OK" in labels.get(square, ())
        ]


def _pose_name(pose: Pose) -> tuple[Square, str]:
    return pose[0], HEADINGS[pose[1]]
