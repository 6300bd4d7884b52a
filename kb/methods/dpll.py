"""DPLL: KB ⊨ α exactly when a backtracking search finds no model of KB ∧ ¬α.

A model is the set of literals that are true so far, and `symbols` holds both literals of each
symbol that has no value yet.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from logicagent import limits
from logicagent.kb.methods.clauses import EMPTY, Clause, ClauseForm
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula
from logicagent.limits import Budget

Literals = frozenset[int]


class SearchStep(NamedTuple):
    depth: int  # how many guesses it rests on
    kind: Literal["pure", "unit", "guess", "conflict", "model"]
    literal: int = 0  # that is made true
    clause: Clause | None = None  # that is a unit, or false


class Log(list[SearchStep]):
    """The steps of a search, which is refused once it goes too deep or takes too long."""

    def __init__(self) -> None:
        self._work = Budget(limits.DPLL_LITERALS, "literals to look at")

    def check_limits(self, clauses: Sequence[Clause], model: Literals) -> None:
        limits.require(len(model), limits.DPLL_DEPTH, "symbols need a value at once")
        self._work.spend(sum(map(len, clauses)))


def dpll_satisfiable(clauses: Sequence[Clause], log: Log) -> bool:
    """The textbook's DPLL-SATISFIABLE?, for a sentence that is already in CNF."""
    symbols = frozenset(literal for p in EMPTY.union(*clauses) for literal in (p, -p))
    return dpll(clauses, symbols, frozenset(), log)


def dpll(
    clauses: Sequence[Clause], symbols: Literals, model: Literals, log: Log, depth: int = 0
) -> bool:
    """Whether `model` can be extended to make every clause true."""
    log.check_limits(clauses, model)
    clauses = list(filter(model.isdisjoint, clauses))  # those that are not yet true
    if not clauses:
        log.append(SearchStep(depth, "model"))
        return True
    if (false := next(filter(symbols.isdisjoint, clauses), None)) is not None:
        log.append(SearchStep(depth, "conflict", clause=false))
        return False
    if p := find_pure_symbol(symbols, clauses):
        log.append(SearchStep(depth, "pure", p))
        return dpll(clauses, symbols - {p, -p}, model | {p}, log, depth)
    if unit := find_unit_clause(symbols, clauses):
        (p,) = unit & symbols
        log.append(SearchStep(depth, "unit", p, unit))
        return dpll(clauses, symbols - {p, -p}, model | {p}, log, depth)
    first = choose_symbol(symbols, clauses)
    for p in first, -first:
        log.append(SearchStep(depth, "guess", p))
        if dpll(clauses, symbols - {p, -p}, model | {p}, log, depth + 1):
            return True
    return False


def find_pure_symbol(symbols: Literals, clauses: Sequence[Clause]) -> int | None:
    """The literal of the first symbol that has the same sign wherever it occurs."""
    literals = symbols & EMPTY.union(*clauses)
    return min((p for p in literals if -p not in literals), key=abs, default=None)


def find_unit_clause(symbols: Literals, clauses: Sequence[Clause]) -> Clause | None:
    """The first clause in which all literals but one are false."""
    return next((clause for clause in clauses if len(clause & symbols) == 1), None)


def choose_symbol(symbols: Literals, clauses: Sequence[Clause]) -> int:
    """The textbook's degree heuristic, among the shortest clauses. Ties go to the earliest."""
    left = [clause & symbols for clause in clauses]
    shortest = min(map(len, left))
    uses = Counter(abs(p) for clause in left if len(clause) == shortest for p in clause)
    return max(sorted(uses), key=uses.__getitem__)


@dataclass(frozen=True)
class Search:
    """An attempt to prove `goal`. If it fails, the last of the `moves` is "model"."""

    goal: Formula
    proved: bool
    clauses: tuple[Clause, ...]
    moves: tuple[SearchStep, ...]
    form: ClauseForm


def prove(sentences: Sequence[Sentence], goal: Formula) -> Search:
    form, log = ClauseForm(), Log()
    clauses = form.all_clauses([*(sentence.formula for sentence in sentences), ~goal])
    satisfiable = dpll_satisfiable(clauses, log)
    return Search(goal, not satisfiable, clauses, tuple(log), form)
