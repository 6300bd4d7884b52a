"""What an agent can ask of the planner: given actions, a route to a target, or a policy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from typing_extensions import TypeVar

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP

Action = TypeVar("Action", default=Any)
State = TypeVar("State", default=Any)
Square = tuple[int, int]
Successor = tuple[tuple[Action, ...], State]  # the actions of one move, and where they end


def as_actions(actions: Any) -> tuple[Any, ...]:
    """A tuple or list holds several actions. Anything else, such as "East", is one."""
    return tuple(actions) if isinstance(actions, (tuple, list)) else (actions,)


def name_of(thing: object) -> str:
    """A state or an action as an index is written, such as 2,1,east."""
    return ",".join(map(name_of, thing)) if isinstance(thing, tuple) else str(thing)


class Heat(NamedTuple):
    """A number for each square, to be drawn as a heat map."""

    name: str  # such as "value", "belief" or "risk"
    values: Mapping[Square, float]


@dataclass(slots=True)
class Plan(Generic[Action]):
    """Actions, and why. The agent follows them until it is told something new."""

    reason: str
    actions: Sequence[Action]
    choices: Sequence[tuple[str, float]] = ()  # what was weighed, and what each was worth
    heat: Callable[[], Heat] | None = None  # called only for a trace
    horizon: int | None = None  # SATPlan's first with a model, having tried each from 0
    sat: Mapping[str, Any] = field(default_factory=dict)  # and its "goal", an "axiom", the "model"
    # Of a policy, and only for a trace: each action's value here, and the model behind them.
    action_values: Callable[[], Sequence[tuple[str, float]]] | None = None
    model: Callable[[], Mapping[str, Any]] | None = None

    def weighed(self) -> Sequence[tuple[str, float]]:
        return self.action_values() if self.action_values else self.choices


@dataclass(slots=True)
class Goal(Generic[State, Action]):
    """Reach a target by deterministic moves: the fewest moves away, then the lowest `key`,
    then the fewest actions. It is passed over if no target can be reached."""

    reason: str | Callable[[State], str]  # with {} where the target's name goes
    start: State
    moves: Callable[[State], Iterable[Successor[Action, State] | tuple[Action, State]]]
    is_target: Callable[[Square], bool]
    key: Callable[[Square], Any] = lambda square: 0
    then: Callable[[State], Sequence[Action]] = lambda state: ()  # what to do on the target
    square: Callable[[Any], Square] = lambda state: state  # where a state is more than that
    name: Callable[[State], object] = lambda state: state  # what a trace calls a state


@dataclass(slots=True)
class TabularGoal(Generic[Action]):
    """Take the best action in a tabular model, which may be stochastic.

    Give the same `mdp` object again while it holds, and it is solved only once.
    """

    reason: str
    mdp: MDP
    gamma: float
    state: int  # where the agent is now
    actions: Sequence[Action]  # by the model's action number
    squares: Mapping[Square, int] = field(default_factory=dict)  # their states, for a heat map
    worthless: float = -inf  # the goal is passed over if it is worth no more than this
    # For a trace: the heat map's title, or a whole one to draw in place of the values.
    heat: str | Heat = "value"
    notes: Mapping[Square, str] = field(default_factory=dict)  # each in place of a square's backup

    @property
    def on_a_map(self) -> bool:
        """Has each of the squares a state of its own, and are they most of the model?"""
        shown = len(set(self.squares.values()))
        return shown == len(self.squares) and 2 * shown >= self.mdp.n_states


Objective = Plan[Action] | Goal[Any, Action] | TabularGoal[Action]
