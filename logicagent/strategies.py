"""Agents by name: a world's own, each with its strategy, or a user's class."""

import random
import sys
from collections.abc import Callable, Sequence
from inspect import signature

from logicagent.agent import KnowledgeAgent
from logicagent.errors import InputError
from logicagent.loop import Agent, Episode
from logicagent.worlds import Rules, World

AgentClass = Callable[..., Agent]

IMPORT_DICE = 2**31  # what `random` is seeded with while an agent's file is imported


def make_agent(
    world: World,
    name: str | AgentClass | None = None,
    planner: str = "search",
    inference: str = "incremental",
    seed: int | None = None,
) -> Agent:
    """One of `world.agents`, or a class with an `act(percept)` method, or `module:Class` for one.
    The episode's `seed` fixes what such a class draws from `random`."""
    name = name or world.agents[0]
    if not isinstance(name, str) or name not in world.agents:
        check_agent(name, world.agents)
        return _own_agent(world, name, seed)
    make = agent_maker(type(world), name, planner, inference)
    return make(practised_rules(world, name, make))


def agent_maker(
    world: type[World], name: str, planner: str, inference: str
) -> Callable[[Rules], KnowledgeAgent]:
    strategy = world.strategies.get(name)
    return lambda rules: KnowledgeAgent(
        rules, strategy(rules) if strategy else None, planner, inference
    )


def practised_rules(world: World, name: str, make: Callable[[Rules], KnowledgeAgent]) -> Rules:
    """The world's rules, with what practice teaches this agent. A world may have `practice()`,
    which gives worlds to play first, and its rules `after(known)`, which gives the next rules."""
    rules = world.rules_for(name)
    for rehearsal in world.practice() if hasattr(world, "practice") else ():
        pupil = make(rules)
        Episode(rehearsal).play(pupil)
        if hasattr(rules, "after"):
            rules = rules.after(pupil.known)
    return rules


def agent_name(agent: str | AgentClass) -> str:
    return agent if isinstance(agent, str) else getattr(agent, "__name__", repr(agent))


def check_agent(agent: str | AgentClass, built_in: Sequence[str]) -> None:
    """All that can be checked without running a user's file."""
    if not isinstance(agent, str):
        agent_class(agent)
    elif agent not in built_in and ":" not in agent:
        raise InputError(f"the agent is {', '.join(built_in)} or module:Class, not {agent!r}")


def agent_class(agent: str | AgentClass) -> AgentClass:
    from logicagent.worlds.own_code import load

    kind: AgentClass = load(agent) if isinstance(agent, str) else agent
    if not (callable(kind) and callable(getattr(kind, "act", None))):
        raise InputError(f"{agent_name(agent)} is not a class with a method act(percept)")
    return kind


def takes_rules(kind: AgentClass) -> bool:
    """An agent's constructor may take the rules, or nothing."""
    first = next(iter(signature(kind).parameters.values()), None)
    return first is not None and (first.name == "rules" or first.default is first.empty)


def _own_agent(world: World, agent: str | AgentClass, seed: int | None) -> Agent:
    if seed is not None and isinstance(agent, str):
        seed_dice(IMPORT_DICE)
    kind, name = agent_class(agent), agent_name(agent)
    if seed is not None:
        seed_dice(dice_for(seed))
    if not takes_rules(kind):
        return kind()
    labelled = isinstance(kind, type) and issubclass(kind, KnowledgeAgent)  # on the true map
    return kind(world.rules_for(name) if labelled else world.public_rules(name))


def dice_for(seed: int) -> int:
    """A seed for the agent. The world's own would repeat the draws that placed the pits."""
    return random.Random(f"agent {seed}").getrandbits(32)


def seed_dice(dice: int) -> None:
    random.seed(dice)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(dice)
