"""Unit propagation in the order in which a person would do it.

The *cost* of a literal is the number of steps behind it. What a sentence forces is not set at
once but queued, and the cheapest goes first, as in Dijkstra's algorithm. Only when the queue is
empty does the solver combine sentences. A set of steps is a bit mask.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from heapq import heappop, heappush
from itertools import chain, count
from operator import or_
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.incremental.connected import components
from logicagent.kb.incremental.propagation import Bound, Conflict, Propagator, Reason
from logicagent.kb.sat.cores import find_core
from logicagent.kb.sat.solver import CountingSolver, Renumbering, Solver
from logicagent.kb.sat.tseitin import Bounded, Constraints, Encoder, encode, encode_bounds, size_of
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import TRUE, Formula, literal

QUERY = Sentence(TRUE)  # stands for the clauses that define a compound goal, which assert nothing
_LAST = limits.STEPS_TRIED + 1  # more than any literal costs
_SHRUNK = 64  # how many of the solver's smallest cores are made minimal
_CONFLICT = 50  # the effort of one of the solver's conflicts, in literals

Option = tuple[list[Sentence], list[int] | None]  # with what they force; None for a contradiction
Part = tuple[tuple[int, Constraints], ...]  # sentences' numbers, with what each still demands


class Contradiction(Exception):
    """These bounds cannot be met, given all that is on the trail."""

    def __init__(self, bounds: Sequence[Bound]) -> None:
        self.bounds = bounds


class Combined(NamedTuple):
    """The reason for what several sentences give together."""

    sentences: Sequence[Sentence]
    premises: Sequence[int]

    def bounds(self, literal: int) -> Sequence[Bound]:
        """The premises cannot all hold with the literal's opposite."""
        return [Bound(sentence, [*self.premises, -literal], -1) for sentence in self.sentences]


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
                raise Contradiction([Bound(sentence, (), 1)]) from None
        encoder = Encoder(self.record.variables)
        numbers = encoder.literals(goals)
        self._goals, self._definitions = set(numbers), encoder.clauses
        self.add_clauses(QUERY, encoder.clauses)
        fewest = _FewestSentences(self, self._is_wanted)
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
        return reduce(or_, (self._behind.get(number, 0) for number in literals), 0)

    def _enqueue(self, literals: Sequence[int], reason: Reason) -> None:
        bounds = reason.bounds(literals[0])
        behind = self._steps_behind(-bound.sign * n for bound in bounds for n in bound.literals)
        heappush(self._queue, (behind.bit_count(), next(self._arrivals), behind, literals, reason))

    def _take(self, behind: int, literals: Sequence[int], reason: Reason) -> None:
        if any(-number in self.position for number in literals):
            raise Contradiction(reason.bounds(literals[0]))
        new = [number for number in literals if number not in self.position]
        if any(map(self._is_wanted, new)):  # to set one of Tseitin's variables is no step
            use = id(reason.bounds(literals[0])[0].sentence), behind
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
            raise Contradiction(self._needed(sentences, []).bounds(0))
        wanted = sorted(self._goals) if ends(forced) else forced
        reasons = {number: self._needed(sentences, [[-number]]) for number in wanted}
        fewest = min((reason.sentences for reason in reasons.values()), key=len)
        # They wait at the back of the queue, as one may lead to the others by single sentences.
        # A negation goes first: its argument supposes that something is so.
        for number in sorted(wanted, key=lambda number: number > 0):
            if (reason := reasons[number]).sentences == fewest:
                behind = self._steps_behind(reason.premises)
                heappush(self._queue, (_LAST, next(self._arrivals), behind, [number], reason))

    def _known(self, sentences: Sequence[Sentence]) -> Iterator[int]:
        """The literals on the trail that these sentences mention."""
        numbers = self.record.variables.number
        for sentence in sentences:
            if sentence is QUERY:
                variables = [number for clause in self._definitions for number in clause]
            else:
                variables = [numbers[symbol] for symbol in sentence.formula.symbols()]
            for number in filter(self._is_wanted, variables):
                yield from (either for either in (number, -number) if either in self.position)

    def _needed(self, sentences: Sequence[Sentence], denial: list[list[int]]) -> Combined:
        """The sentences and premises that contradict `denial`. Costly premises are spared first."""
        known = sorted(set(self._known(sentences)), key=lambda n: (self._behind[n].bit_count(), n))
        told = [sentence for sentence in sentences if sentence is not QUERY]
        groups = [[[number]] for number in known]
        groups += [encode(sentence.formula, self.record.variables) for sentence in told]
        core = find_core(groups, self._definitions + denial)
        assert core is not None
        used = [told[i - len(known)] for i in core.positions if i >= len(known)]
        return Combined(used or [QUERY], [known[i] for i in core.positions if i < len(known)])


class _FewestSentences:
    """Where propagation is stuck, finds few sentences that force a `wanted` literal: one alone,
    or else the smallest of the solver's minimal cores. QUERY is number 0, and is not counted."""

    def __init__(self, propagator: Propagator, wanted: Callable[[int], bool]) -> None:
        self._propagator, self._wanted = propagator, wanted
        self._sentences, self._numbers = [QUERY], {id(QUERY): 0}
        self._left: dict[int, list[Bounded]] = {}  # what each sentence still demands
        self._backbones: dict[Constraints, list[int] | None] = {}
        self._cores_of: dict[Part, list[list[int]]] = {}
        self._possible: set[int] = set()  # literals that are true in some model
        self._effort = limits.Budget(limits.STEP_EFFORT, "units of effort")

    def find(self) -> list[Option]:
        """Sets of one size. A LimitError if they would be too large, or too hard to find."""
        self._left = self._demands()
        singles = ([n] for n in sorted(self._left) if n)
        return self._options([[]]) or self._options(singles) or self._options(self._smallest())

    def _demands(self) -> dict[int, list[Bounded]]:
        left = defaultdict(list)
        for constraint in dict.fromkeys(chain.from_iterable(self._propagator.occurs.values())):
            self._effort.spend(1 + constraint.room)
            if not constraint.always_holds():
                if id(constraint.sentence) not in self._numbers:
                    self._numbers[id(constraint.sentence)] = len(self._sentences)
                    self._sentences.append(constraint.sentence)
                left[self._numbers[id(constraint.sentence)]].append(constraint.rest())
        return left

    def _options(self, groups: Iterable[list[int]]) -> list[Option]:
        return [
            ([self._sentences[n] for n in (0, *group)], forced)
            for group in groups
            if (forced := self._forced([0, *group])) != []
        ]

    def _forced(self, group: Sequence[int]) -> list[int] | None:
        """None for a contradiction. Once renumbered, most groups are a problem met before."""
        constraints = [constraint for n in group for constraint in self._left.get(n, ())]
        if len(constraints) < 2:
            return []  # propagation misses nothing in a lone constraint
        new = Renumbering()
        problem = tuple((low, high, new.of(literals)) for low, high, literals in constraints)
        self._effort.spend(len(new))
        if problem not in self._backbones:
            self._effort.spend(_CONFLICT * len(problem))
            solver, variables = CountingSolver(problem), range(1, size_of(problem) + 1)
            self._backbones[problem] = solver.backbone(variables, (), partial(self._model, solver))
        found = self._backbones[problem]
        return found and list(filter(self._wanted, map(new.old, found)))

    def _model(self, solver: Solver, assumptions: Sequence[int]) -> list[int] | None:
        """One sentence may hold a hard problem, so each call is within the limit on effort."""
        conflicts, visits = solver.effort()
        allowed = (self._effort.limit - self._effort.spent) // _CONFLICT + 1
        answer = solver.satisfiable_within(allowed, assumptions)
        more_conflicts, more_visits = solver.effort()
        self._effort.spend(10 + len(assumptions) // 4 + (more_visits - visits) // _CONFLICT)
        self._effort.spend(_CONFLICT * (more_conflicts - conflicts))
        assert answer is not None  # or else the effort ran out just above
        return solver.model() if answer else None

    def _smallest(self) -> list[list[int]]:
        """A core lies within one part, and a part that no step has touched keeps its cores."""
        known = self._cores_of
        self._cores_of = {p: known[p] if p in known else self._cores(p) for p in self._parts()}
        if not (cores := sorted(chain.from_iterable(self._cores_of.values()))):
            raise LimitError(f"more than {limits.STEP_SENTENCES} sentences in one step")
        size = min(map(len, cores))
        return [core for core in cores if len(core) == size]

    def _parts(self) -> Iterator[Part]:
        """Sentences are in one part if open variables link them."""
        literals = {n: [v for *_, vs in left for v in vs] for n, left in self._left.items()}
        for part in map(set, components(literals, literals.__getitem__)):
            yield tuple((n, tuple(left)) for n, left in self._left.items() if n in part)

    def _cores(self, part: Part) -> list[list[int]]:
        """For each literal that follows, the solver names sentences. The fewest are kept."""
        owners = [n for n, bounded in part for _ in 2 * bounded]  # of each bound
        problem = tuple(constraint for _, bounded in part for constraint in bounded)
        variables = dict.fromkeys(abs(v) for _, _, literals in problem for v in literals)
        groups, numbering = encode_bounds(problem, size_of(problem))
        first = len(numbering.symbol)  # assuming first + n switches sentence n on
        solver = Solver([*c, -first - n] for n, group in zip(owners, groups) for c in group)
        solver.add([[first]])
        everything = [first + number for number, _ in part if number]

        def core(denial: int, selectors: Sequence[int]) -> list[int] | None:
            if self._model(solver, [*selectors, denial]) is not None:
                return None
            return sorted(selector for selector in solver.core() if selector > first)

        cores = []
        for denial in (-sign * v for v in variables for sign in (1, -1)):
            if self._wanted(-denial) and denial not in self._possible:
                if (found := core(denial, everything)) is None:
                    self._possible.update(v for v in solver.model() if abs(v) in variables)
                else:
                    cores.append((found, denial))
        best: list[list[int]] = []
        size = limits.STEP_SENTENCES
        for found, denial in sorted(cores, key=lambda pair: len(pair[0]))[:_SHRUNK]:
            needed: list[int] = []
            while found and len(needed) <= size:
                tried = found.pop()
                if (smaller := core(denial, needed + found)) is None:
                    needed.append(tried)
                else:
                    found = [selector for selector in smaller if selector not in needed]
            if len(needed) <= size:
                best, size = [*best, needed] if len(needed) == size else [needed], len(needed)
        return [sorted(selector - first for selector in needed) for needed in best]
