"""WalkSAT: a local search for a model, which flips one symbol at a time.

It can find a model, but never show that there is none. So a model each way makes a query unknown,
and anything less leaves it undecided. A model is the set of its true literals.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.answer import Model, Verdict
from logicagent.kb.methods.clauses import EMPTY, Clause, ClauseForm
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import FALSE, TRUE, Formula, all_of, opposite

P = 0.5
MAX_FLIPS = 10_000


class Flip(NamedTuple):
    clause: Clause  # that was false
    literal: int  # of that clause, which is made true
    at_random: bool
    false_clauses: int  # that are left


def walksat(
    clauses: Sequence[Clause], p: float, max_flips: int, random: Random, log: list[Flip]
) -> "Assignment":
    """The textbook's WALKSAT. It has failed if the assignment still has `false_clauses`."""
    model = Assignment(clauses, random)
    for _ in range(max_flips):
        if not model.false_clauses:
            break
        clause = clauses[random.choice(model.false_clauses)]
        if not clause:  # the empty clause has no symbol to flip
            break
        literals = sorted(clause, key=abs)
        at_random = random.random() < p
        literal = random.choice(literals) if at_random else max(literals, key=model.gain)
        model.flip(literal)
        log.append(Flip(clause, literal, at_random, len(model.false_clauses)))
    return model


class Assignment:
    """Values for the symbols, random at first. It counts the true literals of each clause, so a
    flip looks only at the clauses that have its symbol."""

    def __init__(self, clauses: Sequence[Clause], random: Random) -> None:
        symbols = sorted(set(map(abs, EMPTY.union(*clauses))))
        self.start = frozenset(random.choice((symbol, -symbol)) for symbol in symbols)
        self.true = set(self.start)
        self._count = [len(clause & self.start) for clause in clauses]
        self.false_clauses = [at for at, count in enumerate(self._count) if count == 0]  # sorted
        self._clauses_with: defaultdict[int, list[int]] = defaultdict(list)
        for at, clause in enumerate(clauses):
            for literal in clause:
                self._clauses_with[literal].append(at)
        self._work = limits.Budget(limits.WALKSAT_VISITS, "clauses to look at")

    def gain(self, literal: int) -> int:
        """How many more clauses would be true, if this false literal were."""
        mended = [self._count[at] for at in self._visit(literal)].count(0)
        broken = [self._count[at] for at in self._visit(-literal)].count(1)
        return mended - broken

    def flip(self, literal: int) -> None:
        """Make a false literal true."""
        self.true ^= {literal, -literal}
        for at in self._visit(literal):
            self._count[at] += 1
            if self._count[at] == 1:
                del self.false_clauses[bisect_left(self.false_clauses, at)]
        for at in self._visit(-literal):
            self._count[at] -= 1
            if self._count[at] == 0:
                insort(self.false_clauses, at)

    def _visit(self, literal: int) -> list[int]:
        self._work.spend(len(self._clauses_with[literal]))
        return self._clauses_with[literal]


class Undecided(str, Enum):
    """Not a fifth Verdict, but the lack of one. It says nothing about the knowledge base."""

    UNDECIDED = "undecided"

    __bool__ = Verdict.__bool__

    def __str__(self) -> str:
        return self.value


UNDECIDED = Undecided.UNDECIDED


@dataclass(frozen=True)
class Walk:
    """A search for a model of the sentences in which `goal` holds."""

    goal: Formula
    clauses: tuple[Clause, ...]
    start: Model
    flips: tuple[Flip, ...]
    model: Model | None
    form: ClauseForm


def decide(
    sentences: Sequence[Sentence],
    query: Formula,
    p: float = P,
    max_flips: int = MAX_FLIPS,
    seed: int = 0,
) -> tuple[Verdict | Undecided, tuple[Walk, ...]]:
    """Look for a model in which the query holds, and one in which it fails. The query False asks
    only for a model of the sentences."""
    if not 0 <= p <= 1:
        raise InputError(f"the probability of a random flip must be from 0 to 1, not {p}")
    if max_flips < 0:
        raise InputError(f"the number of flips cannot be {max_flips}")
    limits.require(max_flips, limits.WALKSAT_FLIPS, "flips")
    goals = [TRUE] if query == FALSE else [query, opposite(query)]
    random = Random(seed)
    walks = tuple(_walk(sentences, goal, p, max_flips, random) for goal in goals)
    found = sum(walk.model is not None for walk in walks)
    return Verdict.UNKNOWN if found == 2 else UNDECIDED, walks


def _walk(
    sentences: Sequence[Sentence], goal: Formula, p: float, max_flips: int, random: Random
) -> Walk:
    form, formulas = ClauseForm(), [*(sentence.formula for sentence in sentences), goal]
    numbers = {symbol: form.variables.of(symbol) for symbol in all_of(formulas).symbols()}
    clauses = form.all_clauses(formulas)
    flips: list[Flip] = []
    end = walksat(clauses, p, max_flips, random, flips)
    start = Model({symbol: number in end.start for symbol, number in numbers.items()})
    model = Model({symbol: number in end.true for symbol, number in numbers.items()})
    return Walk(goal, clauses, start, tuple(flips), None if end.false_clauses else model, form)
