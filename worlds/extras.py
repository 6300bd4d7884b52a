"""Small protocols that a world opts into, just by having the method."""

from collections.abc import Iterable, Mapping
from typing import Any

from typing_extensions import Protocol, runtime_checkable  # with a quicker isinstance than 3.11's

from logicagent.kb import Formula, Symbol
from logicagent.kb.sentence import Tellable
from logicagent.worlds.grid import Square
from logicagent.worlds.knowledge import Knowledge

# Risk, on the rules.


@runtime_checkable
class HasDangers(Protocol):
    def dangers(self, known: Knowledge) -> Mapping[Square, Formula]:
        """For each square that might be tried next, the formula that says it is deadly."""


@runtime_checkable
class HasPriors(Protocol):
    def priors(self) -> Mapping[Symbol, float]:
        """The chance of each independent symbol before anything is known. P stands for every
        P[x,y]. Symbols with none are as likely true as false."""


# Play and traces, on the rules.


@runtime_checkable
class HasDestination(Protocol):
    def destination(self, known: Knowledge, action: Any) -> Square | None:
        """The square that an action aims to enter, so that a player can be warned."""


@runtime_checkable
class HasUntold(Protocol):
    def untold(self, known: Knowledge, symbol: Symbol) -> Iterable[Tellable]:
        """Axioms that the agent had no need of, but a player's question about a symbol has."""


@runtime_checkable
class HasWhereabouts(Protocol):
    def whereabouts(self, known: Knowledge) -> Square | None:
        """Where the knowledge base proves the agent to be, though its state does not say."""


# Speed, on the rules.


@runtime_checkable
class HasReflex(Protocol):
    def reflex(self, percept: Any) -> Any:
        """The action that every strategy takes on this percept whatever it knows, or None.
        `eval` then need not reason its way through the percepts before it."""


# Learners, on the world.


@runtime_checkable
class HasObservation(Protocol):
    def observation(self) -> Any:
        """The percept for Gymnasium: yes-or-no parts, whole numbers below `observation_sizes`,
        or an array of numbers from 0 to 1."""
