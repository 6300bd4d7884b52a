"""What it takes to be a world: public rules for the agent, and a hidden truth.

This is all that most worlds write. The rest has defaults, in `defaults.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar

from logicagent.kb import Symbol
from logicagent.kb.sentence import Tellable
from logicagent.planning.goals import Action, Objective, State
from logicagent.worlds.defaults import RulesDefaults, WorldDefaults
from logicagent.worlds.grid import Board, Square
from logicagent.worlds.knowledge import Knowledge, Percept, Question, Subject

# What an agent tries, best first, given what it knows. `Rules.goals` is the usual one.
Strategy = Callable[[Knowledge[Percept, Action, State], Percept], Iterable[Objective[Action]]]


class Rules(ABC, RulesDefaults[Percept, Action, State]):
    """All that an agent may know beforehand. Only `goals` has to be written.

    What an episode teaches belongs in the agent's state, as many episodes share the rules.
    """

    legend: ClassVar[Mapping[str, str]] = {}  # what each label means

    def axioms(self) -> Iterable[Tellable]:
        """Told before the first percept."""
        return ()

    def initial_state(self) -> State:
        """What the agent keeps track of without inference. Often that is just its square."""
        return None  # type: ignore[return-value]

    def update(self, state: State, action: Action | None, percept: Percept) -> State:
        """Dead reckoning: the state after `action` led to `percept`."""
        return state

    def observe(
        self, known: Knowledge[Percept, Action, State], percept: Percept
    ) -> Iterable[Tellable]:
        """The textbook's MAKE-PERCEPT-SENTENCE. Give only what has not been told before."""
        return ()

    def questions(
        self, known: Knowledge[Percept, Action, State], subject: Subject
    ) -> Iterable[Question]:
        """What to ask about a subject, such as a square, and the label that each verdict gives."""
        return ()

    @abstractmethod
    def goals(
        self, known: Knowledge[Percept, Action, State], percept: Percept
    ) -> Iterable[Objective[Action]]:
        """What to try, best first. If none can be reached, the agent is stuck."""


class World(ABC, WorldDefaults[Percept, Action]):
    """One episode's hidden truth.

    The constructor takes `seed`, and its other keyword parameters are the world's options on
    the command line. `Annotated[int, "help"]` gives one its help.
    """

    rules: Rules[Percept, Action]
    actions: Sequence[Action] = ()
    agents: ClassVar[Sequence[str]] = ("cautious",)  # the first is the default
    # For each agent that does not follow `Rules.goals`, what makes its strategy from the rules.
    strategies: ClassVar[Mapping[str, Callable[[Any], Strategy]]] = {}
    at: Square | None = None
    facing: str | None = None
    score: float = 0
    outcome: str | None = None  # set when the episode ends

    @abstractmethod
    def percept(self) -> Percept:
        """What the agent senses now."""

    @abstractmethod
    def execute(self, action: Action) -> str | None:
        """Carry out an action. It may say what happened, such as "slipped"."""

    def board(self) -> Board:
        """The true map. A world such as a card game has none."""
        return Board(0, 0, {})

    def holds(self, symbol: Symbol) -> bool | None:
        """The truth about a symbol, for `check_world`; None where other symbols define it."""
        return None

    def title(self) -> str:
        """One line that says which world this is, with the seed if it was generated."""
        return type(self).__name__
