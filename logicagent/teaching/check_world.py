"""For the author of a world: is all that the agent is told, and all that it shows, true?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from logicagent.agent import KnowledgeAgent
from logicagent.errors import InputError, printable
from logicagent.kb import InconsistentError, KnowledgeBase, Sentence, Symbol, literal
from logicagent.loop import Episode
from logicagent.strategies import make_agent
from logicagent.trace.events import key
from logicagent.wording import listing
from logicagent.worlds import World
from logicagent.worlds.registry import world_class

MOST_STEPS = 200  # of each episode
_CARELESS = 0.3  # the share of random actions, which meet percepts that a wise agent never does


class WorldError(AssertionError):
    """A world's rules say what is not so."""


class Checked(NamedTuple):
    episodes: int
    steps: int
    sentences: int

    def __str__(self) -> str:
        if not self.sentences:
            return f"There was nothing to check: no sentence was told in {self.episodes} episodes."
        return (
            f"All {self.sentences} sentences and every label were true of the world, "
            f"over {self.steps} steps in {self.episodes} episodes."
        )


def check_world(world: type[World] | str, /, seeds: int = 20, **options: Any) -> Checked:
    """Play each seed with the agent, and again with some random actions, and hold the knowledge
    base against `World.holds` at every step. Raises `WorldError` at the first falsehood.

    >>> check_world("wumpus", seeds=3, wumpuses=2).episodes
    12
    """
    if seeds < 1:
        raise InputError(f"the number of seeds is 1 or more, not {seeds}")
    make = (world_class(world) if isinstance(world, str) else world).maker(**options)
    episodes = steps = sentences = 0
    for seed in range(seeds):
        if make(seed).board() != make(seed).board():
            raise WorldError(f"seed {seed} gives two different maps: use random.Random(seed)")
        for name in _one_agent_for_each_rules(make(seed)):
            for carelessness in 0, _CARELESS:
                audit = _Audit(make(seed), name, seed, carelessness)
                audit.play()
                episodes, steps = episodes + 1, steps + len(audit.actions)
                sentences += len(audit.agent.kb)
    return Checked(episodes, steps, sentences)


def _one_agent_for_each_rules(world: World) -> Iterator[str]:
    rules = [world.rules_for(name) for name in world.agents]
    return (name for i, name in enumerate(world.agents) if rules[i] not in rules[:i])


class _Audit:
    def __init__(self, world: World, name: str, seed: int, carelessness: float) -> None:
        agent = make_agent(world, name)
        assert isinstance(agent, KnowledgeAgent)
        self.world, self.agent, self.name, self.seed = world, agent, name, seed
        self.actions: list[object] = []
        self._random, self._carelessness = Random(seed), carelessness
        self._start_over()

    def _start_over(self) -> None:
        self.truth: dict[Symbol, bool | None] = {}
        self.undecided = KnowledgeBase()  # sentences with a symbol that `holds` leaves open
        self.checked = 0

    def act(self, percept: object) -> object:
        """Check what the percept brings, and then act as the agent would, or at random."""
        world, known = self.world, self.agent.known
        with suppress(InconsistentError):  # then a sentence is false, and is named next
            self.agent.perceive(percept)
        self.check_sentences()
        self.check_labels()
        if world.actions and self._random.random() < self._carelessness:
            known.action = self._random.choice(world.actions)
        else:
            plan = self.agent.plan(percept)
            known.action = plan.actions[0] if plan else None
        return known.action

    def play(self) -> None:
        world, known = self.world, self.agent.known
        for _ in islice(Episode(world).turns(self), MOST_STEPS):
            if world.outcome == "dead" and known.has(world.at, "OK"):
                at = key(world.at)
                raise self.error(f"the label OK on [{at}] is false: the agent died there")
            if known.action is not None:
                self.actions.append(known.action)
        if self.truth and all(value is None for value in self.truth.values()):
            raise WorldError(
                f"nothing could be checked, as holds(symbol) gave None for every symbol, "
                f"such as {next(iter(self.truth))}"
            )

    def check_sentences(self) -> None:
        if any(self.world.holds(symbol) != value for symbol, value in self.truth.items()):
            self._start_over()  # the world has changed, and what was told must still be true
        sentences = self.agent.kb.sentences
        for sentence in sentences[self.checked :]:
            symbols = sentence.formula.symbols()
            self.truth.update((symbol, self.world.holds(symbol)) for symbol in symbols)
            facts = {
                symbol: value for symbol in symbols if (value := self.truth[symbol]) is not None
            }
            if len(facts) < len(symbols):
                self.undecided.tell(sentence, *(literal(*fact) for fact in facts.items()))
            elif not sentence.formula.holds(facts):
                raise self.falsehood([sentence])
        self.checked = len(sentences)
        if not self.undecided.consistent():
            told = set(map(id, sentences))
            raise self.falsehood(
                [clashing for clashing in self.undecided.clash() if id(clashing) in told]
            )

    def check_labels(self) -> None:
        """True sentences give true labels, unless one has outlived the answer that gave it."""
        for subject, labels in self.agent.known.labels.items():
            due = [question.label for question in self.agent.answers(subject)]
            if stale := [label for label in labels if label not in due]:
                raise self.error(
                    f"the label {stale[0]} on [{key(subject)}] no longer follows from the "
                    "knowledge base: `review` must name a subject whose questions change"
                )

    def falsehood(self, sentences: Sequence[Sentence]) -> WorldError:
        symbols = dict.fromkeys(symbol for told in sentences for symbol in told.formula.symbols())
        true = [str(symbol) for symbol in symbols if self.truth[symbol]]
        what = "one of these sentences is" if sentences[1:] else "this sentence is"
        whose = "their" if sentences[1:] else "its"
        return self.error(
            f"{what} false of the world:",
            *(_abridged(str(sentence)) for sentence in sentences),
            f"of {whose} symbols, these are true: {listing(true, 12, ' ') or 'none'}",
        )

    def error(self, fault: str, *details: str) -> WorldError:
        place = f"seed {self.seed}, step {len(self.actions) + 1}"
        agent = "" if self.name == self.world.agents[0] else f", {self.name} agent"
        way = [f"actions so far: {' '.join(map(key, self.actions))}"] if self.actions else []
        return WorldError(printable("\n  ".join([f"{place}{agent}: {fault}", *details, *way])))


def _abridged(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:90]} … {text[-90:]}"
