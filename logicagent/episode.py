"""An agent in a world, from the first percept to the end: played, or traced as events."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from logicagent.agent import KnowledgeAgent
from logicagent.display import printed
from logicagent.errors import InputError
from logicagent.loop import Agent, Episode
from logicagent.strategies import AgentClass, agent_name, make_agent
from logicagent.trace.events import End, Event, Start, Step
from logicagent.trace.recorder import Recorder, describe, ending
from logicagent.wording import counted
from logicagent.worlds import World
from logicagent.worlds.registry import world_class


def play(world: World, agent: Agent) -> End:
    """Run an episode with no trace."""
    return ending(Episode(world).play(agent))


def usual_inference(start: Start) -> str:
    """Asking the solver about every open square at every step is quick only on a small map."""
    return "sat" if start.squares <= 8 * 8 else "incremental"


def trace(
    world: World,
    agent: str | AgentClass | None = None,
    planner: str = "search",
    why: bool | None = None,
    risk: bool = False,
    inference: str | None = None,
    asks: bool = False,
    seed: int | None = None,
) -> Iterator[Event]:
    """Run an episode, with an event for each action. `why` adds the reasons for the labels,
    `risk` each frontier square's chance of being deadly, and `asks` the solver's part.
    The world's `seed` fixes the dice of a user's agent, as in `evaluate`."""
    if asks and inference == "incremental":
        raise InputError("--asks shows the calls to the SAT solver, so it needs --inference sat")
    agent = agent or world.agents[0]
    start, episode = describe(world, agent_name(agent)), Episode(world)
    inference = inference or ("sat" if asks else usual_inference(start))
    watch = None
    if agent not in world.agents:
        from logicagent.trace.watch import Watch

        watch = Watch()
    with watch.watching() if watch else nullcontext():  # a constructor may tell the axioms
        player = make_agent(world, agent, planner, inference, seed)
    if watch and isinstance(player, KnowledgeAgent):
        watch = Watch(traced=player.kb)
    recorder = Recorder(episode, player, start, why, risk, asks, watch)
    yield start
    yield from map(recorder.after, episode.turns(recorder))
    yield ending(episode)


class RunStep(Step):
    """A step holds only what has changed, so it needs its run to print with a map and reasons."""

    run: "Run"


@dataclass(frozen=True)
class Run:
    """A whole trace, kept. It prints as `logicagent run` does, and is a replay in Jupyter."""

    events: Sequence[Event]

    __str__ = printed

    @cached_property
    def steps(self) -> list[Step]:
        """One for each action."""
        steps = [RunStep(*event) for event in self.events if isinstance(event, Step)]
        for step in steps:
            step.run = self
        return [step for step in steps if step.action is not None]

    @property
    def end(self) -> End:
        assert isinstance(self.events[-1], End)
        return self.events[-1]

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    def __repr__(self) -> str:
        end = self.end
        return f"<Run: {end.outcome}, score {end.score:g}, {counted(end.steps, 'step')}>"


def run(
    world: World | str,
    agent: str | AgentClass | None = None,
    planner: str = "search",
    why: bool | None = None,
    risk: bool = False,
    inference: str | None = None,
    asks: bool = False,
    **options: Any,
) -> Run:
    """Trace an episode in a world, or in the one that a name and `options` give.

    >>> run("wumpus")
    <Run: gold, score 989, 11 steps>
    """
    if isinstance(world, str):
        kind = world_class(world)
        world = kind(**kind.demonstration(options) | options)
    elif options:
        raise TypeError(f"the world is already made, so it cannot take {', '.join(options)}")
    return Run(list(trace(world, agent, planner, why, risk, inference, asks, options.get("seed"))))
