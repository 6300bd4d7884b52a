"""Resolution: KB ⊨ α exactly when the clauses of KB ∧ ¬α resolve to the empty clause."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from logicagent import limits
from logicagent.kb.methods.clauses import EMPTY, Clause, ClauseForm
from logicagent.kb.methods.pairs import ShortestFirst, Strategy
from logicagent.kb.proofs.proof import Fact, Proof, Rule, denial, numbered, premise
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import FALSE, Formula, Or, as_literal, operands
from logicagent.limits import Budget

Parents = dict[Clause, tuple[Clause, ...]]  # of each clause found, in order; none for a given one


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
