"""Where propagation is stuck: the fewest sentences that give something new together.

Every connected set of one sentence is tried, then of two, and so on while such sets are few.
Past that, the solver's unsatisfiable cores give a set that may not be the smallest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.sat.bounds import Problem, encode_bounds, size_of
from logicagent.kb.sat.propagation import Propagator
from logicagent.kb.sat.solver import CountingSolver, Solver
from logicagent.kb.sat.tseitin import Bounded
from logicagent.kb.sentence import Sentence

Group = frozenset[int]  # of sentences, by their numbers
Option = tuple[list[Sentence], list[int] | None]  # with what they force; None for a contradiction

_SHRUNK = 64  # how many of the solver's smallest cores are made minimal
_CONFLICT = 50  # the effort of one of the solver's conflicts, in literals


class FewestSentences:
    """Looks for `wanted` literals. The sentence `free` may join any set without being counted."""

    def __init__(
        self, propagator: Propagator, wanted: Callable[[int], bool], free: Sentence
    ) -> None:
        self._propagator, self._wanted = propagator, wanted
        self._sentences, self._numbers = [free], {id(free): 0}  # so `free` is number 0
        self._left: dict[int, list[Bounded]] = {}  # what each sentence still demands
        self._backbones: dict[Problem, list[int] | None] = {}
        self._possible: set[int] = set()  # literals that are true in some model
        self._effort = limits.Budget(limits.STEP_EFFORT, "units of effort")

    def find(self) -> list[Option]:
        """Sets of one size. A LimitError if they would be too large, or too hard to find."""
        self._left = self._demands()
        variables = {number: set(self._variables([number])) for number in (0, *self._left)}
        for groups in islice(self._connected(variables), limits.STEP_SENTENCES + 1):
            if options := self._options(g for g in groups if _interlocks(g, variables)):
                return options
        return self._options(self._cores())

    def _demands(self) -> dict[int, list[Bounded]]:
        left = defaultdict(list)
        for each in dict.fromkeys(chain.from_iterable(self._propagator.occurs.values())):
            literals = (*each.linked, *each.private)
            self._effort.spend(1 + len(literals))
            if each.low > 0 or each.high < len(literals):
                if id(each.sentence) not in self._numbers:
                    self._numbers[id(each.sentence)] = len(self._sentences)
                    self._sentences.append(each.sentence)
                bounds = max(each.low, 0), min(each.high, len(literals))
                left[self._numbers[id(each.sentence)]].append((*bounds, literals))
        return left

    def _variables(self, group: Iterable[int]) -> list[int]:
        bounded = (each for number in group for each in self._left.get(number, ()))
        return list(dict.fromkeys(abs(each) for _, _, literals in bounded for each in literals))

    def _connected(self, variables: Mapping[int, set[int]]) -> Iterator[set[Group]]:
        """The connected groups of each size from 0, until they are too many."""
        mentions = defaultdict(set)
        for number in filter(None, self._left):
            for variable in variables[number]:
                mentions[variable].add(number)
        neighbours = cache(lambda n: {other for v in variables[n] for other in mentions[v]})
        groups, grown = {frozenset({0})}, {frozenset({each}) for each in self._left if each}
        most = len(grown) + limits.STEP_SETS
        while groups:
            yield groups
            for group in groups:
                grown.update(group | {n} for n in set().union(*map(neighbours, group)) - group)
                if len(grown) > most:
                    return
            self._effort.spend(10 * len(grown))
            groups, grown = grown, set()

    def _options(self, groups: Iterable[Group]) -> list[Option]:
        found = ((group, self._forced(group)) for group in sorted(map(sorted, groups)))
        return [
            ([self._sentences[each] for each in group], forced)
            for group, forced in found
            if forced != []
        ]

    def _forced(self, group: Sequence[int]) -> list[int] | None:
        """Most groups are the same problem as an earlier one, once they are renumbered."""
        local: dict[int, int] = {}
        problem = []
        for low, high, literals in chain.from_iterable(self._left.get(n, ()) for n in group):
            for each in literals:
                if each not in local:
                    local[each] = len(local) // 2 + 1
                    local[-each] = -local[each]
            problem.append((low, high, tuple(map(local.__getitem__, literals))))
            self._effort.spend(len(literals))
        if len(problem) < 2:
            return []  # propagation misses nothing in a lone constraint
        if (key := tuple(problem)) not in self._backbones:
            self._backbones[key] = self._backbone(key)
        if (found := self._backbones[key]) is None:
            return None
        if not found:  # as for nearly all
            return []
        return [old for old, new in local.items() if new in found and self._wanted(old)]

    def _backbone(self, problem: Problem) -> list[int] | None:
        """One sentence may hold a hard problem, so each call of the solver is within the limit."""
        solver = CountingSolver(problem)
        self._effort.spend(_CONFLICT * len(problem))
        variables = range(1, size_of(problem) + 1)
        return solver.backbone(variables, satisfiable=partial(self._solve, solver))

    def _solve(self, solver: Solver, assumptions: Sequence[int]) -> bool:
        conflicts, visits = solver.effort()
        allowed = (self._effort.limit - self._effort.spent) // _CONFLICT + 1
        answer = solver.satisfiable_within(allowed, assumptions)
        more_conflicts, more_visits = solver.effort()
        self._effort.spend(10 + len(assumptions) // 4 + (more_visits - visits) // _CONFLICT)
        self._effort.spend(_CONFLICT * (more_conflicts - conflicts))
        assert answer is not None  # or else the effort ran out just above
        return answer

    def _cores(self) -> list[Group]:
        """For each literal that follows, the solver names sentences. The fewest are kept."""
        variables = self._variables(self._left)
        owners = [n for n, bounded in self._left.items() for _ in 2 * bounded]  # of each bound
        problem = tuple(chain.from_iterable(self._left.values()))
        groups, numbering = encode_bounds(problem, size_of(problem))
        first = len(numbering.symbol)  # assuming first + n switches sentence n on
        solver = Solver([*c, -first - n] for n, group in zip(owners, groups) for c in group)
        solver.add([[first]])
        everything = [first + number for number in self._left if number]

        def core(denial: int, selectors: Sequence[int]) -> list[int] | None:
            if self._solve(solver, [*selectors, denial]):
                return None
            return sorted(each for each in solver.core() if each > first)

        cores = []
        for each in filter(self._wanted, (sign * v for v in variables for sign in (1, -1))):
            if -each not in self._possible:
                if (found := core(-each, everything)) is None:
                    self._possible.update(solver.model())
                else:
                    cores.append((found, -each))
        best: list[list[int]] = []
        size = limits.STEP_SENTENCES
        for found, denial in sorted(cores, key=lambda pair: len(pair[0]))[:_SHRUNK]:
            needed: list[int] = []
            while found and len(needed) <= size:
                tried = found.pop()
                if (smaller := core(denial, needed + found)) is None:
                    needed.append(tried)
                else:
                    found = [each for each in smaller if each not in needed]
            if len(needed) <= size:
                best, size = [*best, needed] if len(needed) == size else [needed], len(needed)
        if not best:
            raise LimitError(f"more than {limits.STEP_SENTENCES} sentences in one step")
        return [frozenset({0, *(selector - first for selector in each)}) for each in best]


def _interlocks(group: Group, variables: Mapping[int, set[int]]) -> bool:
    """A sentence that shares only one variable with the others allows it either value, and so
    adds nothing to them."""
    once: set[int] = set()
    shared: set[int] = set()
    for each in group:
        shared |= once & variables[each]
        once |= variables[each]
    return len(group) == 1 or all(len(variables[each] & shared) > 1 for each in group)
