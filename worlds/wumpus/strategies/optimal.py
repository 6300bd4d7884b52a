"""The agent with the highest expected score that there can be, in a cave of up to 16 squares."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple
from warnings import warn

from logicagent.errors import InputError
from logicagent.planning.goals import Successor
from logicagent.planning.search import search
from logicagent.worlds import Goal, Plan, Square
from logicagent.worlds.grid import ahead, name
from logicagent.worlds.wumpus.actions import CLIMB, FORWARD, TURNS, Known, Percept, Pose
from logicagent.worlds.wumpus.extras import WumpusRules
from logicagent.worlds.wumpus.strategies.cautious import TAKE_GOLD
from logicagent.worlds.wumpus.strategies.disk_cache import Arrays, cached
from logicagent.worlds.wumpus.strategies.gambler import odds
from logicagent.worlds.wumpus.strategies.knowledge_states import KnowledgeStates
from logicagent.worlds.wumpus.variant import Variant

_QUICK = 12  # squares: a larger cave takes long enough to say so
_IMPOSSIBLE_PERCEPTS = (
    "the optimal agent has no plan for these percepts, as its rules give them no chance; "
    "is the pit probability right for this map?"
)
_OTHER_AXIOMS = (
    "the optimal agent has no plan for what these axioms leave it knowing; "
    "they must prove just what the built-in ones do about where the wumpus may be"
)


class Choice(NamedTuple):
    """A move, with what it is worth: walk to a pose, and take one action there."""

    action: str
    pose: Pose | None  # None for climbing out
    worth: float  # the expected score from now on, if all later choices are the best
    risk: float  # of dying by this action


class Policy:
    """Of the knowledge states, it holds just those to which the best choices can lead."""

    def __init__(self, cave: KnowledgeStates, tables: Arrays) -> None:
        self.cave = cave
        summary, states, best, counts, *self._columns = tables
        self.start_value, self.gold, self.death, solved = summary.tolist()
        self.states_solved = int(solved)
        ends = list(accumulate(counts.tolist()))
        self._rows = dict(zip(states.tolist(), zip(best.tolist(), map(slice, [0, *ends], ends))))

    def choices(self, state: int) -> list[Choice]:
        """Every move that is open in a state, best first. None is, in a state that cannot arise."""
        stored = int(self.cave.canonical(state))
        if stored not in self._rows:
            return []
        best, rows = self._rows[stored]
        moves = zip(*(column[rows].tolist() for column in self._columns))
        choices = []
        for move, worth, risk in sorted(moves, key=lambda row: (row[0] != best, -row[1])):
            unmirrored = move if stored == state else self.cave.mirrored(move)
            choices.append(Choice(*self.cave.last_action(unmirrored), worth, risk))
        return choices


@lru_cache(maxsize=8)
def optimal_policy(variant: Variant) -> Policy:
    """It is solved once, and then kept on disk."""
    cave = KnowledgeStates(variant)

    def solve() -> Arrays:
        from logicagent.worlds.wumpus.strategies.induction import solve_cave

        if len(cave.squares) > _QUICK and min(variant.width, variant.height) > 1:
            size = f"{variant.width}×{variant.height}"
            warn(f"solving the {size} cave takes a while, the first time only", stacklevel=1)
        return solve_cave(cave)

    question = repr(replace(variant, own_stench=True))  # which makes no difference
    # The version is the code that makes and reads the tables, so that any edit outdates them.
    names = "knowledge_states.py", "induction.py", "optimal.py"
    version = b"".join((files(__package__) / name).read_bytes() for name in names)
    return Policy(cave, cached("wumpus", question, version, solve))


class Optimal:
    def __init__(self, rules: WumpusRules) -> None:
        self.variant, self.policy = rules.variant, optimal_policy(rules.variant)
        self._no_plan = _OTHER_AXIOMS if rules.fallible else _IMPOSSIBLE_PERCEPTS

    def __call__(self, known: Known, percept: Percept) -> Iterator[Plan[str]]:
        if percept.glitter:
            yield TAKE_GOLD
        if known.state.golds and known.state.square == self.variant.start:
            yield Plan("climb out with the gold", [CLIMB])
        cave = self.policy.cave
        if not (choices := self.policy.choices(cave.state_of(known))):
            raise InputError(self._no_plan)
        weighed = self.weighed(choices, cave.lairs(known))
        reason = f"{weighed[0][0]}, which has the best expected score from here"
        yield Plan(reason, [*self.walk(known, choices[0].pose), choices[0].action], weighed)

    def weighed(self, choices: Iterable[Choice], lairs: list[Square]) -> list[tuple[str, float]]:
        """The choices in words. Of the ways to do the same thing, only the best is given."""
        worths: dict[str, float] = {}
        for action, pose, worth, risk in choices:
            if pose is None:
                words = "climb out"
            elif action == FORWARD:
                words = f"step on {name(ahead(*pose))} ({odds(risk)})"
            else:
                targets = sorted({*self.variant.line(*pose)} & {*lairs})
                words = f"shoot at {' and '.join(map(name, targets))}"
            worths.setdefault(words, worth)
        return list(worths.items())

    def walk(self, known: Known, target: Pose | None) -> list[str]:
        """The fewest actions to a pose or else to the start, over visited squares.

        The cautious agent counts squares first, which now and then costs an action more.
        """

        def moves(pose: Pose) -> Iterator[Successor[str, Pose]]:
            square, heading = pose
            if ahead(*pose) in known.visited:
                yield (FORWARD,), (ahead(*pose), heading)
            for turn in 1, -1:  # left, and right
                yield TURNS[turn], (square, (heading + turn) % 4)

        targets = [target] if target else [(self.variant.start, heading) for heading in range(4)]
        route = search(Goal("", known.state.pose, moves, targets.__contains__))
        assert route is not None, "visited squares are connected"
        return route.actions
