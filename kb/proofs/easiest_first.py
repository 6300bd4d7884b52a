"""Unit propagation in the order in which a person would do it.

The *cost* of a literal is the number of steps behind it. What a sentence forces is not set at
once but queued, and the cheapest goes first, as in Dijkstra's algorithm. Only when the queue is
empty are sentences combined. A set of steps is a bit mask.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush
from itertools import count
from operator import or_
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.proofs.fewest import FewestSentences, Option
from logicagent.kb.sat.conclusions import Conclusions
from logicagent.kb.sat.cores import find_core
from logicagent.kb.sat.propagation import Conflict, Propagator, Reason, Side
from logicagent.kb.sat.tseitin import Encoder, encode
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import TRUE, Formula, literal

QUERY = Sentence(TRUE)  # stands for the clauses that define a compound goal, which assert nothing


class Contradiction(Exception):
    """These bounds cannot be met, given all that is on the trail."""

    def __init__(self, sides: Sequence[Side]) -> None:
        self.sides = sides


class Combined(NamedTuple):
    """The reason for what several sentences give together."""

    sentences: Sequence[Sentence]
    premises: Sequence[int]

    def sides(self, literal: int) -> Sequence[Side]:
        return [Side(each, self.premises, -1) for each in self.sentences]


class EasiestFirst(Propagator):
    def __init__(self) -> None:
        super().__init__()
        self.record = Conclusions(self)
        self._queue: list[tuple[int, int, int, Sequence[int], Reason]] = []  # the cheapest first
        self._arrivals = count()  # to break ties
        self._behind: dict[int, int] = {}  # the steps behind each literal on the trail
        self._steps: dict[tuple[int, int], int] = {}  # the number of each use of a sentence
        self._goals: set[int] = set()  # those that are not reached yet
        self._definitions: list[list[int]] = []

    def reach(self, sentences: Sequence[Sentence], goals: Sequence[Formula]) -> list[int]:
        """Take steps until the goals, which are entailed, are on the trail. Gives their literals.

        Raises Contradiction if the steps lead to one, and LimitError if they are too hard."""
        for sentence in sentences:
            try:
                self.record.add(sentence)
            except Conflict:
                raise Contradiction([Side(sentence, (), 1)]) from None
        encoder = Encoder(self.record.variables)
        numbers = encoder.literals(goals)
        self._goals, self._definitions = set(numbers), encoder.clauses
        self.add_clauses(QUERY, encoder.clauses)
        fewest = FewestSentences(self, self._is_wanted, free=QUERY)
        while self._goals:
            if self._queue:
                self._take(*heappop(self._queue)[2:])
            else:
                self._combine(fewest.find())
        return numbers

    def named(self, number: int) -> Formula | None:
        """None for an extra variable of Tseitin's."""
        symbol = self.record.variables.symbol[abs(number)]
        return None if symbol is None else literal(symbol, number > 0)

    def _is_wanted(self, number: int) -> bool:
        return self.record.variables.symbol[abs(number)] is not None or number in self._goals

    def _steps_behind(self, literals: Iterable[int]) -> int:
        return reduce(or_, (self._behind.get(each, 0) for each in literals), 0)

    def _enqueue(self, literals: Sequence[int], reason: Reason) -> None:
        sides = reason.sides(literals[0])
        behind = self._steps_behind(-side.sign * each for side in sides for each in side.literals)
        heappush(self._queue, (behind.bit_count(), next(self._arrivals), behind, literals, reason))

    def _take(self, behind: int, literals: Sequence[int], reason: Reason) -> None:
        if any(-each in self.position for each in literals):
            raise Contradiction(reason.sides(literals[0]))
        new = [each for each in literals if each not in self.position]
        if any(map(self._is_wanted, new)):  # to set one of Tseitin's variables is no step
            use = id(reason.sides(literals[0])[0].sentence), behind
            behind |= 1 << self._steps.setdefault(use, len(self._steps))
            if len(self._steps) > limits.STEPS_TRIED:
                raise LimitError(f"more than {limits.STEPS_TRIED:,} steps")
        self._behind.update(dict.fromkeys(new, behind))
        self._goals.difference_update(new)
        super()._enqueue(new, reason)
        self._propagate()

    def _combine(self, options: Sequence[Option]) -> None:
        """Take an option that ends the search, or else the one with the cheapest premises."""

        def ends(forced: Sequence[int] | None) -> bool:
            return forced is None or self._goals.issubset(forced)

        def cost(sentences: Sequence[Sentence]) -> int:
            return self._steps_behind(self._known(sentences)).bit_count()

        sentences, forced = min(options, key=lambda option: (not ends(option[1]), cost(option[0])))
        if forced is None:
            raise Contradiction(self._needed(sentences, []).sides(0))
        wanted = sorted(self._goals) if ends(forced) else forced
        reasons = {each: self._needed(sentences, [[-each]]) for each in wanted}
        fewest = min((reason.sentences for reason in reasons.values()), key=len)
        for each, reason in reasons.items():
            if reason.sentences == fewest:
                self._take(self._steps_behind(reason.premises), [each], reason)

    def _known(self, sentences: Sequence[Sentence]) -> Iterator[int]:
        """The literals on the trail that these sentences mention."""
        number = self.record.variables.number
        for sentence in sentences:
            if sentence is QUERY:
                variables = [each for clause in self._definitions for each in clause]
            else:
                variables = [number[symbol] for symbol in sentence.formula.symbols()]
            for each in filter(self._is_wanted, variables):
                yield from (either for either in (each, -each) if either in self.position)

    def _needed(self, sentences: Sequence[Sentence], denial: list[list[int]]) -> Combined:
        """The sentences and premises that contradict `denial`. Costly premises are spared first."""
        known = sorted(set(self._known(sentences)), key=lambda n: (self._behind[n].bit_count(), n))
        told = [each for each in sentences if each is not QUERY]
        groups = [[[each]] for each in known]
        groups += [encode(each.formula, self.record.variables) for each in told]
        core = find_core(groups, self._definitions + denial)
        assert core is not None
        used = [told[i - len(known)] for i in core.positions if i >= len(known)]
        return Combined(used or [QUERY], [known[i] for i in core.positions if i < len(known)])
