"""A user's agent plays all its episodes in order, in one process.

So whatever its class keeps from one episode to the next, its results do not depend on the other
agents or on the number of jobs.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import redirect_stdout
from warnings import warn

from logicagent import limits
from logicagent.errors import InputError
from logicagent.evaluate.agent_host import cause, literal
from logicagent.evaluate.agent_process import AgentError, AgentProcess, packed, read_literal
from logicagent.evaluate.batch import Experiment, Result, result_of
from logicagent.loop import Agent, Episode
from logicagent.strategies import agent_name, dice_for, make_agent
from logicagent.wording import counted
from logicagent.worlds import Rules, World
from logicagent.worlds.registry import is_built_in, world_class


class Player(ABC):
    def __init__(self, experiment: Experiment, name: str) -> None:
        self.experiment, self.name = experiment, name

    @abstractmethod
    def agent(self, world: World, seed: int) -> Agent:
        """A new one, for this episode."""

    def close(self) -> None:  # noqa: B027
        """There are no more episodes."""

    def result(self, world: World, seed: int) -> Result:
        try:
            episode, agent = Episode(world), self.agent(world, seed)
            while episode.outcome is None:
                action = agent.act(world.percept())
                try:
                    episode.step(action)
                except Exception as error:  # an action that the world does not have
                    raise AgentError(cause(error)) from None
        except AgentError as error:
            return Result("failure", world.failure_score(), None, str(error))
        except KeyboardInterrupt:
            warn(f"stopped while {self.name} was playing the episode with seed {seed}", None, 1)
            raise
        return result_of(episode)


class ClassPlayer(Player):
    """A class that was passed from Python simply runs here."""

    def __init__(self, experiment: Experiment, kind: Callable[..., Agent]) -> None:
        super().__init__(experiment, agent_name(kind))
        self.kind = kind

    def agent(self, world: World, seed: int) -> Agent:
        return make_agent(world, self.kind, seed=seed)

    def result(self, world: World, seed: int) -> Result:
        try:
            with redirect_stdout(sys.stderr):
                return super().result(world, seed)
        except (Exception, SystemExit) as error:
            return Result("failure", world.failure_score(), None, cause(error))


class ProcessPlayer(Player):
    """An agent that is named by its file or module runs in its own process, against the clock."""

    def __init__(self, experiment: Experiment, name: str) -> None:
        super().__init__(experiment, name)
        self.fatal = ""  # why it plays no more
        self._process: AgentProcess | None = None
        self._starts, self._earlier_seconds = 0, 0.0
        self._takes_rules = False
        self._rules: Rules | None = None  # those that the process has
        self._dice: int | None = None  # until they are sent, with an episode's first percept

    def start(self) -> None:
        """Load the agent in a new process."""
        self._earlier_seconds += self._process.seconds if self._process else 0
        self._starts, self._rules = self._starts + 1, None
        self._process = AgentProcess(self.name)
        self._process.wait_until_ready()
        world = self.experiment.world
        module = world_class(world).__module__
        try:
            if not is_built_in(world) and module != "__main__":
                self._ask("load_world", world, module)
            self._takes_rules = self._ask("load", self.name, module) == b"True"
        except AgentError as error:
            self.fatal = str(error)
            self.close()

    def agent(self, world: World, seed: int) -> Agent:
        if not self.fatal and (self._process is None or self._process.ended):
            self.start()
        if self.fatal:
            raise AgentError(self.fatal)
        if self._takes_rules and (rules := world.public_rules(self.name)) != self._rules:
            self._ask("learn", packed(rules))
            self._rules = rules
        self._world, self._dice = world, dice_for(seed)
        self._actions: dict[bytes, object] = {}
        return self

    def act(self, percept: object) -> object:
        dice, self._dice = self._dice, None
        reply = self._ask("act", percept) if dice is None else self._ask("begin", dice, percept)
        if reply not in self._actions:  # the world's own objects, such as an Enum's members
            self._actions = {literal(each): each for each in [*self._world.actions, None]}
        return self._actions[reply] if reply in self._actions else read_literal(reply)

    def _ask(self, *request: object) -> bytes:
        process, total = self._process, self.experiment.seconds
        assert process is not None
        spent = self._earlier_seconds + process.seconds
        try:
            return process.ask(packed(request), total - spent if total else limits.AGENT_SECONDS)
        except AgentError as error:
            if process.late:
                allowed = total or limits.AGENT_SECONDS
                what = "all its episodes" if total else "one step"
                self.fatal = f"it ran out of time: more than {allowed:g} s for {what}"
            elif process.ended and self._starts >= limits.AGENT_STARTS:
                self.fatal = f"{error}, and it was started {counted(self._starts, 'time')}"
            raise AgentError(self.fatal or str(error)) from None

    def close(self) -> None:
        self.fatal = self.fatal or "it was stopped"
        if self._process:
            self._process.close()


def player(experiment: Experiment, agent: str | Callable[..., Agent]) -> Player:
    if isinstance(agent, str):
        return ProcessPlayer(experiment, agent)
    return ClassPlayer(experiment, agent)


def require_loading(each: Player) -> None:
    if isinstance(each, ProcessPlayer):
        each.start()
        if each.fatal:
            raise InputError(each.fatal)
