"""Resolution: KB ⊨ α exactly when the clauses of KB ∧ ¬α resolve to the empty clause.

A *strategy* chooses the pairs to resolve. It is called with the clauses that are new since its last
call, and returns the pairs of the next round, or None when it has nothing left to try.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from logicagent import limits
from logicagent.kb.methods.clauses import EMPTY, Clause, ClauseForm
from logicagent.kb.proofs.proof import Fact, Proof, Rule, denial, numbered, premise
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import FALSE, Formula, Or, as_literal, operands
from logicagent.limits import Budget

Parents = dict[Clause, tuple[Clause, ...]]  # of each clause found, in order; none for a given one
Pairs = Iterable[tuple[Clause, Clause]]
Strategy = Callable[[Collection[Clause]], Pairs | None]


def pl_resolution(
    clauses: Collection[Clause], choose_pairs: Strategy, limit: int | None = None
) -> list[Parents]:
    """The textbook's PL-RESOLUTION on the clauses of KB ∧ ¬α. Returns what each round adds.

    It ends with the empty clause, if KB ⊨ α, and otherwise when no pair is left to resolve.
    """
    made = Budget(limit or limits.RESOLUTION_CLAUSES, "new clauses")
    work = Budget(limits.LITERALS, "literals to compare")
    known, rounds = set(clauses), []
    new: Parents = dict.fromkeys(clauses, ())
    while EMPTY not in known and (pairs := choose_pairs(new)) is not None:
        new = {}
        for ci, cj in pairs:
            work.spend(len(ci) + len(cj))
            for resolvent in pl_resolve(ci, cj):
                if resolvent not in known:
                    made.spend()
                    known.add(resolvent)
                    new[resolvent] = ci, cj
        rounds.append(new)
    return rounds


def pl_resolve(ci: Clause, cj: Clause) -> list[Clause]:
    """The resolvents, except tautologies. Clauses that clash twice give only tautologies."""
    clashes = [p for p in cj if -p in ci]
    return [(cj - {p}) | (ci - {-p}) for p in clashes if len(clashes) == 1]


class EveryPair:
    """The textbook's strategy: every pair with complementary literals that has not met before."""

    def __init__(self) -> None:
        self.holding: dict[int, list[Clause]] = defaultdict(list)  # the clauses with each literal

    def __call__(self, new: Collection[Clause]) -> Pairs | None:
        return self._pairs(new) if new else None

    def _pairs(self, new: Collection[Clause]) -> Iterator[tuple[Clause, Clause]]:
        for clause in new:
            for p in sorted(clause, key=abs):
                yield from ((older, clause) for older in self.holding[-p])
                self.holding[p].append(clause)


class ShortestFirst:
    """Ordered resolution with subsumption, which is complete and makes far fewer clauses.

    Each round takes up the shortest clause that is waiting. A clause that contains another is
    dropped. Two clauses that are not units resolve only on the symbol that is first in both.
    """

    def __init__(self, clauses: Iterable[Clause]) -> None:
        uses = Counter(p for clause in clauses for p in clause)
        self.rank = {p: (uses[p] * uses[-p], abs(p)) for p in uses}  # fewest resolvents first
        self.waiting: list[tuple[int, int, Clause]] = []  # a heap, by length and then age
        self.ages = count()
        # The clauses taken up, by each literal and by their first. A dict is an ordered set.
        self.holding: dict[int, set[Clause]] = defaultdict(set)
        self.led_by: dict[int, dict[Clause, None]] = defaultdict(dict)
        self.visits = Budget(limits.CLAUSE_VISITS, "clauses to look at")

    def __call__(self, new: Collection[Clause]) -> Pairs | None:
        for clause in new:
            heappush(self.waiting, (len(clause), next(self.ages), clause))
        while self.waiting:
            clause = heappop(self.waiting)[-1]
            if not self._is_subsumed(clause):
                first = min(clause, key=self.rank.__getitem__)
                self._take_up(clause, first)
                return [(partner, clause) for partner in self._partners(clause, first)]
        return None

    def _is_subsumed(self, clause: Clause) -> bool:
        for p in clause:
            self.visits.spend(len(self.led_by[p]) // 8)  # these comparisons are cheap
            if any(map(clause.issuperset, self.led_by[p])):
                return True
        return False

    def _take_up(self, clause: Clause, first: int) -> None:
        for longer in set.intersection(*sorted((self.holding[p] for p in clause), key=len)):
            for p in longer:
                self.holding[p].remove(longer)
                self.led_by[p].pop(longer, None)
        for p in clause:
            self.holding[p].add(clause)
        self.led_by[first][clause] = None

    def _partners(self, clause: Clause, first: int) -> Iterable[Clause]:
        """A unit that shortens `clause` or, failing that, all that it may resolve with."""
        for p in clause:
            if (unit := frozenset([-p])) in self.holding[-p]:
                return [unit]
        return self.holding[-first] if len(clause) == 1 else self.led_by[-first]


@dataclass(frozen=True)
class Refutation:
    """An attempt to prove `goal`. With no proof, the clauses were saturated."""

    goal: Formula
    proof: Proof | None
    clauses: tuple[Clause, ...]  # of the sentences and the goal's opposite
    form: ClauseForm

    @property
    def proved(self) -> bool:
        return self.proof is not None


def prove(sentences: Sequence[Sentence], goal: Formula, limit: int | None = None) -> Refutation:
    """The proof holds only the steps that the refutation uses."""
    given = [*map(premise, sentences), *([] if goal == FALSE else [denial(goal)])]
    form = ClauseForm()
    sources: dict[Clause, Fact] = {}
    for fact in given:
        for clause in form.clauses(fact.formula):
            sources.setdefault(clause, fact)
    parents: Parents = dict.fromkeys(sources, ())
    for new in pl_resolution(sources, ShortestFirst(sources), limit):
        parents |= new
    proof = None
    if EMPTY in parents:
        last = _empty_clause(parents, sources, form)
        if goal != FALSE:
            last = Fact(goal, Rule.CONTRADICTION, (given[-1], last))
        proof = numbered(last, given)
    return Refutation(goal, proof, tuple(sources), form)


def _empty_clause(parents: Parents, sources: dict[Clause, Fact], form: ClauseForm) -> Fact:
    used = {EMPTY}
    for clause in reversed(parents):
        if clause in used:
            used.update(parents[clause])
    facts: dict[Clause, Fact] = {}
    for clause in filter(used.__contains__, parents):
        if parents[clause]:
            cited = tuple(facts[parent] for parent in parents[clause])
            facts[clause] = Fact(form.formula(clause), Rule.RESOLUTION, cited)
        elif all(map(as_literal, operands(sources[clause].formula, Or))):
            facts[clause] = sources[clause]  # it was given as a clause
        else:
            facts[clause] = Fact(form.formula(clause), Rule.CNF, (sources[clause],))
    return facts[EMPTY]
