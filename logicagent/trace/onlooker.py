"""What the percepts prove, whatever the agent makes of them. The hidden truth has no part."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, product
from typing import Any

from logicagent.agent import KnowledgeAgent
from logicagent.kb import And, Formula, InconsistentError, KnowledgeBase, Or, Sentence, Symbol
from logicagent.kb.syntax.formula import all_of, operands, opposite
from logicagent.loop import Agent
from logicagent.trace.events import Start, key
from logicagent.why_not import Worlds, lacking, letters, possible
from logicagent.wording import listing
from logicagent.worlds import Rules, Square

_MOST_WORLDS = 3  # that are drawn for giving up


class Onlooker:
    """The `judge` is a knowledge agent with the true rules, which follows the percepts. The worlds
    that are drawn fit the `reasoner`: the agent if it is a knowledge agent, and else the judge."""

    def __init__(self, rules: Rules, agent: Agent, start: Start, draws: bool) -> None:
        self.agent, self.start, self.draws = agent, start, draws
        true = rules.true_rules()
        # A subclass may reason in its own way, so it cannot be its own judge.
        self.judge = (
            agent if type(agent) is KnowledgeAgent and true is rules else KnowledgeAgent(true)
        )
        self.reasoner = agent if isinstance(agent, KnowledgeAgent) else self.judge
        self._has_own_axioms = true is not rules
        self._hazards: dict[Square, tuple[Formula, ...]] = {}  # as last recorded
        self._compared: set[Square] = set()  # squares whose `weak` rules have been looked for

    def look(self, percept: object) -> dict[str, Any]:
        """A step's `hazards`, `given` and `weak`, from which a replay says why not."""
        if self.judge is not self.agent:
            with suppress(InconsistentError):  # which ends only an episode of its own
                self.judge.perceive(percept)
        news = self.reasoner.known.news
        if not (self.draws and news):
            return {}
        new = {at: now for at, now in self._hazards_now().items() if now != self._hazards.get(at)}
        self._hazards |= new
        given = [] if self.reasoner is self.agent else [str(sentence.formula) for sentence in news]
        hazards = {key(at): list(map(str, new[at])) for at in new}
        return {"hazards": hazards, "given": given, "weak": self._newly_weak()}

    def _unproved_ok(self) -> dict[Square, tuple[Formula, ...]]:
        """The hazards of the squares that are OK by the true rules, and not by a student's."""
        proved = self.judge.known.labelled("OK") if self._has_own_axioms else ()
        has = self.reasoner.known.has
        return {at: self._hazards.get(at, ()) for at in proved if not has(at, "OK")}

    def _newly_weak(self) -> dict[str, Any]:
        new = {at: some for at, some in self._unproved_ok().items() if at not in self._compared}
        self._compared.update(new)
        found = {key(at): self.weakness(self.missed(list(some))) for at, some in new.items()}
        return {at: weak for at, weak in found.items() if weak}

    def _hazards_now(self) -> dict[Square, tuple[Formula, ...]]:
        """Those of the squares that may have changed. They are read from the question behind OK, if
        there is one, as `dangers` has only the squares that might be tried next."""
        rules, known = self.reasoner.rules, self.reasoner.known
        if "OK" not in rules.legend:
            return {at: operands(danger, Or) for at, danger in rules.dangers(known).items()}
        xs, ys = (range(low, low + n) for low, n in zip(self.start.corner, self.start.size))
        changed = [*rules.review(known, known.news), *known.relabelled]
        return {
            at: tuple(map(opposite, operands(question.formula, And)))
            for at in dict.fromkeys(changed if self._hazards else product(xs, ys))
            if self.start.contains(at)
            for question in rules.questions(known, at)
            if question.label == "OK"
        }

    def unproved(self, action: object, arrival: Square | None) -> dict[str, Any]:
        """What an action risked, if the square that it aimed at was not proved safe."""
        rules, known = self.judge.rules, self.judge.known
        known.action = action
        has_destinations = type(rules).destination is not Rules.destination
        at = rules.destination(known, action) if has_destinations else arrival
        if at is None or known.has(at, "OK") or not known.kb.consistent():
            return {}
        danger = rules.dangers(known).get(at)
        if danger is None or not (left := possible(known.kb, operands(danger, Or))):
            return {}
        first, certain = next(iter(left.items()))
        hazards = [first] if certain else list(left)
        found: dict[str, Any] = {"square": key(at), "hazards": list(map(str, hazards))}
        if certain:
            return found | {"certain": True}
        if self.draws:
            found["world"] = letters(self._worlds(known.kb, hazards).where(first) or ())
        return found

    def gave_up(self) -> dict[str, Any]:
        """How things stand with each square that the agent might have tried next."""
        rules, known = self.reasoner.rules, self.reasoner.known
        if not (self.draws and known.kb.consistent()):
            return {}
        # Axioms that leave a visited square in doubt, such as the start, bar the way back.
        hazards = {at: some for at, some in self._unproved_ok().items() if at in known.visited}
        hazards |= {at: operands(danger, Or) for at, danger in rules.dangers(known).items()}
        left = {at: possible(known.kb, some) for at, some in hazards.items()}
        doubts = {at: list(some) for at, some in left.items() if some and not any(some.values())}
        every = list(dict.fromkeys(hazard for some in doubts.values() for hazard in some))
        missed = self.missed(every)
        # Of a square's hazards, one that the true rules would have ruled out shows the most.
        claims = [min(some, key=lambda hazard: hazard not in missed) for some in doubts.values()]
        places = dict(zip(claims, doubts))
        claims.sort(key=lambda hazard: hazard not in missed)
        covered = self._worlds(known.kb, every).covering(claims)
        found = {
            "open": list(map(key, doubts)),
            "worlds": [
                {"hazards": {key(places[c]): str(c) for c in some}, "world": letters(world)}
                for some, world in islice(covered, _MOST_WORLDS)
            ],
            "deadly": [key(at) for at, some in left.items() if any(some.values())],
            "safe": [key(at) for at, some in left.items() if not some],
            "weak": self.weakness(missed),
        }
        return {name: value for name, value in found.items() if value}

    def missed(self, hazards: list[Formula]) -> list[Formula]:
        """The hazards that a student's axioms leave open, and the true rules would rule out."""
        if not self._has_own_axioms:
            return []
        still = possible(self.judge.kb, hazards)
        return [hazard for hazard in possible(self.reasoner.kb, hazards) if hazard not in still]

    def weakness(self, missed: list[Formula]) -> dict[str, Any]:
        """The true rules that are lacking for those, each with the student's nearest sentence."""
        own = self.reasoner.kb
        rules = {r.formula: r for h in missed[:12] for r in lacking(own, self.judge.kb, h)}
        lacks = [[rule.note or str(rule.formula), _nearest(own, rule)] for rule in rules.values()]
        return {"missed": [str(opposite(h)) for h in missed], "lacks": lacks} if missed else {}

    def _worlds(self, kb: KnowledgeBase, hazards: list[Formula]) -> Worlds:
        symbols = [*kb.symbols, *all_of(hazards).symbols()]
        return Worlds(kb, on_map(symbols, self.start, kinds_of(hazards)))


def kinds_of(hazards: Iterable[Formula]) -> set[str]:
    return {symbol.stem.name for hazard in hazards for symbol in hazard.symbols()}


def on_map(symbols: Iterable[Symbol], start: Start, kinds: set[str]) -> dict[Symbol, None]:
    """Those that put a thing on a square: one of these kinds, or one that the true map has."""
    kinds = kinds.union(start.map_legend)
    return {s: None for s in symbols if s.stem.name in kinds and start.contains(s.index)}


def _nearest(kb: KnowledgeBase, rule: Sentence) -> str:
    """The line of a file that has most nearly the rule's symbols, if it shares half of them.
    A symbol that no line has is named too, as the cause is then likely to be a spelling."""
    wanted = set(rule.formula.symbols())

    def likeness(sentence: Sentence) -> float:
        used = set(sentence.formula.symbols())
        return len(used & wanted) / len(used | wanted) if sentence.line else 0

    best = max(kb, key=likeness)
    parts = []
    if best.line and likeness(best) >= 0.5:
        parts.append(f"Your line {best.line.number} says {best.formula}.")
    written = {symbol for sentence in kb if sentence.line for symbol in sentence.formula.symbols()}
    if absent := [str(symbol) for symbol in rule.formula.symbols() if symbol not in written]:
        parts.append(f"None of your lines has {listing(absent, 3)}.")
    return " ".join(parts)
