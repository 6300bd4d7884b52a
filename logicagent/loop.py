"""The one episode loop. Nothing else calls `World.execute`."""

from collections.abc import Iterator
from typing import Any, Generic, Protocol

from typing_extensions import TypeVar

from logicagent.kb import InconsistentError, Sentence
from logicagent.planning.goals import Action
from logicagent.worlds import World
from logicagent.worlds.knowledge import Percept

Percept_contra = TypeVar("Percept_contra", contravariant=True, default=Any)
Action_co = TypeVar("Action_co", covariant=True, default=Any)


class Agent(Protocol[Percept_contra, Action_co]):
    """Anything that can be run or evaluated."""

    def act(self, percept: Percept_contra) -> Action_co | None:
        """The next action, or None to give up."""


class Episode(Generic[Percept, Action]):
    def __init__(self, world: World[Percept, Action]) -> None:
        self.world = world
        self.steps = 0
        self.outcome = world.outcome  # None while it goes on
        self.clash: tuple[Sentence, ...] = ()  # the agent's sentences that contradict each other

    def play(self, agent: Agent[Percept, Action]) -> "Episode[Percept, Action]":
        for _ in self.turns(agent):
            pass
        return self

    def turns(self, agent: Agent[Percept, Action]) -> Iterator[str | None]:
        """Percept, action, percept, action, until the end. It pauses after each `step`."""
        while self.outcome is None:
            try:
                action = agent.act(self.world.percept())
            except InconsistentError as error:
                self.contradict(error)
            else:
                yield self.step(action)

    def step(self, action: Action | None) -> str | None:
        """Carry out an action, or give up on None. Returns what the world says happened."""
        world = self.world
        if action is None:
            self.outcome, before = "stuck", world.score
            world.give_up(self.steps)
            return f"giving up costs {before - world.score:g}" if world.score < before else None
        remark = world.execute(action)
        self.steps += 1
        self.outcome = world.outcome or ("timeout" if self.steps >= world.max_steps else None)
        return remark

    def contradict(self, error: InconsistentError) -> None:
        """A contradiction is a bug, unless the rules are `fallible`, as a student's axioms are."""
        if not self.world.rules.fallible:
            raise error
        self.outcome, self.clash = "contradiction", error.sentences
