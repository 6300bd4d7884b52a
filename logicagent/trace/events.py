"""What happens in an episode. The fields are JSON values, so a saved trace loses nothing.

A square, or any other subject of a label, is a key such as "2,3". Formulas are their text.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logicagent.display import printed

VERSION = 1  # of the trace format


class Start(NamedTuple):
    version: int
    world: str
    title: str
    agent: str
    size: Sequence[int]  # width and height
    corner: Sequence[int] = (1, 1)  # the south-west square
    hidden: Mapping[str, str] = {}  # the true map
    public: Mapping[str, str] = {}  # the part of it that the agent is shown
    walls: Mapping[str, int] = {}
    map_legend: Mapping[str, str] = {}
    legend: Mapping[str, str] = {}  # of labels and marks
    percept_key: str = ""  # how to read a percept
    about: str = ""  # the task, and what the symbols and numbers mean

    @property
    def squares(self) -> int:
        return self.size[0] * self.size[1]

    def contains(self, subject: object) -> bool:
        """Whether a symbol's index, or any other subject, is a square of the map."""
        (left, bottom), (width, height) = self.corner, self.size
        match subject:
            case int(x), int(y):
                return 0 <= x - left < width and 0 <= y - bottom < height
        return False


class Step(NamedTuple):
    """One action, and what the agent had perceived and worked out before it."""

    step: int
    at: Sequence[int] | None
    percept: Any
    labels: Mapping[str, Sequence[str]]  # only those that changed; an empty list clears
    action: Any  # None if the agent gives up, which ends the episode and is not counted
    facing: str | None = None
    mark: str = ""  # left on the map at `at`
    told: Sequence[str] = ()  # sentences, which are numbered from 0 over the whole trace
    notes: Sequence[str] = ()  # the meaning of each, in words
    # Each a "conclusion", with the numbers of its "sentences", and earlier ones as "premises".
    derived: Sequence[Mapping[str, Any]] = ()
    why: Mapping[str, Mapping[str, Sequence[str]]] = {}  # the conclusions behind each label
    plan: Mapping[str, Any] = {}  # if new: its "reason", its "actions", and any "choices"
    heat: Mapping[str, Mapping[str, float]] = {}  # numbers by square, under a name; none clears
    new_percept: bool = False  # marks a change of percept, for an agent with no KB to tell it to
    lost: bool = False  # the agent cannot tell where it is, so only the truth shows it
    remark: str = ""  # on what the action did
    clauses: Sequence[Sequence[str]] = ()  # what each told sentence became
    asks: Sequence[Mapping[str, Any]] = ()  # each "query" put to the solver, and what came back
    fluents: Sequence[Mapping[str, Any]] = ()  # each successor-state "axiom", and its result
    # Of a policy, if new: "gamma", each state's "value", and the "outcomes" that have changed.
    model: Mapping[str, Any] = {}
    hidden: Mapping[str, str] = {}  # the squares of the true map that the action changed
    percept_words: str = ""  # for a percept that does not speak for itself
    calls: Sequence[Mapping[str, Any]] = ()  # what a user's agent told and asked, in order
    unproved: Mapping[str, Any] = {}  # the "square" that the action risks, and its "hazards"
    gave_up: Mapping[str, Any] = {}  # on the last step: how things stand with the untried squares
    hazards: Mapping[str, Sequence[str]] = {}  # what would make each square deadly, if changed
    given: Sequence[str] = ()  # what the percept says by the rules, if the agent is not told it
    weak: Mapping[str, Any] = {}  # by square, what a student's axioms lack to prove it safe

    def __str__(self) -> str:
        return printed(self)


class End(NamedTuple):
    outcome: str
    score: float
    steps: int
    at: Sequence[int] | None = None
    summary: Mapping[str, Any] = {}  # the world's own figures


Event = Start | Step | End


def key(subject: object) -> str:
    return ",".join(map(str, subject)) if isinstance(subject, tuple) else str(subject)


_PLAIN = frozenset({type(None), str, int, float, bool})


def as_saved(thing: Any) -> Any:
    """A percept, an action or a figure as it would be read back from a saved trace."""
    if type(thing) in _PLAIN:
        return thing
    if isinstance(thing, (tuple, list)):
        return [part if type(part) in _PLAIN else as_saved(part) for part in thing]
    if isinstance(thing, (dict, Mapping)):
        return {key(name): as_saved(part) for name, part in thing.items()}
    if isinstance(thing, (set, frozenset)):
        return sorted(map(as_saved, thing), key=str)
    return as_saved(thing.tolist()) if hasattr(thing, "tolist") else str(thing)
