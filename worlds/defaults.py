"""What `Rules` and `World` do unless a world says otherwise. The defaults suit most worlds."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from logicagent.kb import Formula, Sentence, Symbol
from logicagent.kb.sentence import Tellable
from logicagent.planning.goals import Action, State
from logicagent.worlds.grid import Board, Square
from logicagent.worlds.knowledge import Knowledge, Percept, Subject

if TYPE_CHECKING:
    from logicagent.worlds.protocol import Rules, World


class RulesDefaults(Generic[Percept, Action, State]):
    update: Callable[..., State]

    fallible: ClassVar[bool] = False  # whether a contradiction is an outcome, and not an error

    # Where the agent is, and what a symbol is about.

    timed: ClassVar[Collection[Symbol]] = ()  # the families whose last index is the time

    def estimate(self, known: Knowledge, percept: Percept) -> State:
        """The state now. It comes from `update`, unless the rules ask the knowledge base."""
        return self.update(known.state, known.action, percept)

    def square(self, state: State) -> Square | None:
        """Where the agent is, if it can tell. By default the state is just that."""
        return state  # type: ignore[return-value]

    def subject(self, symbol: Symbol) -> Subject:
        """A symbol's index, without the time. None if nothing is left."""
        if symbol.stem not in self.timed:
            return symbol.index
        *rest, _ = symbol.index if isinstance(symbol.index, tuple) else [symbol.index]
        return tuple(rest) if len(rest) > 1 else next(iter(rest), None)

    # A large map is quicker if it tells and asks less.

    final: ClassVar[frozenset[str]] = frozenset()  # labels that leave nothing to ask, ever again

    def define(self, symbol: Symbol) -> Tellable | None:
        """A sentence that fixes `symbol` from other symbols, told when it is first mentioned."""
        return None

    def review(self, known: Knowledge, told: Sequence[Sentence]) -> Iterable[Subject]:
        """What to ask about after a percept: by default, all that any sentence mentions.

        It may name less, since the subject of a newly settled symbol is asked about in any case.
        `check_world` finds a label that is then out of date.
        """
        return map(self.subject, known.kb.symbols)

    def reflex(self, percept: Percept) -> Action | None:
        """The action that every strategy takes on this percept whatever it knows, if any.
        `eval` then need not reason its way through the percepts before it."""
        return None

    # Traces.

    percept_key: ClassVar[str] = ""  # how to read a percept, if it does not speak for itself
    about: ClassVar[str] = ""  # after `World.about`: what the agent's symbols and numbers mean

    def in_words(self, percept: Percept) -> str:
        """What to show in place of a percept, such as one that is a row of numbers."""
        return ""

    def mark(self, percept: Percept) -> str:
        """A letter or two to leave on the map where this was perceived."""
        return ""

    def whereabouts(self, known: Knowledge) -> Square | None:
        """Where to draw the agent. The knowledge base may prove more than the state says."""
        return self.square(known.state)

    # Risk and play.

    def dangers(self, known: Knowledge) -> Mapping[Square, Formula]:
        """For each square that might be tried next, the formula that says it is deadly."""
        return {}

    def priors(self) -> Mapping[Symbol, float]:
        """Each independent symbol's chance beforehand, if not 1/2. P stands for every P[x,y]."""
        return {}

    def destination(self, known: Knowledge, action: Action) -> Square | None:
        """The square that an action aims to enter, so that a player can be warned."""
        return None

    def true_rules(self) -> Rules[Percept, Action, State]:
        """By which a move is judged. They are others if these rules hold a student's axioms."""
        return self  # type: ignore[return-value]

    def untold(self, known: Knowledge, symbol: Symbol) -> Iterable[Tellable]:
        """Axioms that the agent had no need of, but a player's question about a symbol has."""
        return ()


class WorldDefaults(Generic[Percept, Action]):
    rules: Rules[Percept, Action]
    agents: ClassVar[Sequence[str]]
    score: float
    board: Callable[..., Board]
    percept: Callable[..., Percept]

    # Episodes that end badly.

    max_steps: int = 100_000  # after which the outcome is "timeout"
    giving_up: ClassVar[Collection[str]] = ("stuck",)  # the outcomes of going no further

    def failure_score(self) -> float:
        """The episode's score if the agent now crashes, runs out of time or takes an action that
        the world lacks. It must not pay. By default the gains are lost, and a point for every
        step that the episode could have had."""
        return min(self.score, 0) - self.max_steps

    def give_up(self, steps: int) -> None:
        """The agent returns None after so many steps. Where going on costs points, take some."""

    # Agents that know different things.

    def rules_for(self, agent: str) -> Rules[Percept, Action]:
        return self.rules

    def public_rules(self, agent: str) -> Rules[Percept, Action]:
        """The rules for a user's agent, without anything that serves only to draw the map."""
        return self.rules_for(agent)

    def board_for(self, agent: str) -> Board:
        """The true map, with the part that this agent is shown as its `public` part."""
        return self.board()

    # What the commands report.

    about: ClassVar[str] = ""  # the task, in a sentence or two that open a trace

    def changes(self) -> Mapping[Square, str]:
        """For a trace: the letters now on each square where actions have changed the true map."""
        return {}

    def summary(self) -> dict[str, Any]:
        """For the end of a trace, as JSON values."""
        return {}

    def facts(self) -> dict[str, Any]:
        """For `show`, as JSON values."""
        return {}

    def hardships(self) -> dict[str, bool]:
        """For `eval`, which gives the share of worlds with each: what holds back any agent."""
        return {}

    # How the commands make worlds.

    usual_map: ClassVar[str | None] = None  # for `eval`, when it is given no map, size or seed

    @classmethod
    def usual_agent(cls, options: Mapping[str, Any]) -> str:
        """The first of the `agents` of a world with these options."""
        return cls.agents[0]

    @classmethod
    def demonstration(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Options that `run` and `play` add to the given ones, to make a bare command short."""
        return {}

    @classmethod
    def maker(cls, **options: Any) -> Callable[[int], World]:
        """A function from a seed to a world. Override it to read a map or solve a model once
        for many episodes."""
        build: Any = cls
        return lambda seed: build(seed=seed, **options)

    # For learners, through `logicagent.gym`.

    action_shape: tuple[int, ...] | None = None  # if an action is numbers from -1 to 1
    observation_sizes: Sequence[int] = ()  # how many values each part takes, if not just two
    reward: float | None = None  # for the last action, where it is not the change in the score

    def observation(self) -> Any:
        """Yes-or-no parts, whole numbers below `observation_sizes`, or an array from 0 to 1."""
        return self.percept()
