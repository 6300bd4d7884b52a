"""Horn clauses, and how any question about them comes down to deriving a symbol.

Chaining derives symbols. To prove a clause such as ¬A ∨ C, suppose A and derive C, or False from
a goal clause such as A ∧ B ⇒ False. To prove any other formula, prove each clause of its CNF.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.methods.clauses import Clause, ClauseForm
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import FALSE, Formula, Implies, all_of
from logicagent.limits import Budget

Move = TypeVar("Move")


class HornClause(NamedTuple):
    """A fact has no premises, and a goal clause has the head False."""

    premises: tuple[Formula, ...]
    head: Formula

    @property
    def formula(self) -> Formula:
        return Implies(all_of(self.premises), self.head) if self.premises else self.head


@dataclass(frozen=True)
class Chain(Generic[Move]):
    """One run of a method: with `supposed` as extra facts, is one of `targets` derived?"""

    supposed: tuple[Formula, ...]
    targets: tuple[Formula, ...]
    reached: Formula | None
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Chaining(Generic[Move]):
    """An attempt to prove `goal`: a chain for each of its clauses, up to one that fails."""

    goal: Formula
    proved: bool
    chains: tuple[Chain[Move], ...]


# Takes the rules and the targets. Gives the target that was reached, if any, and the steps.
Method = Callable[[list[HornClause], Sequence[Formula], Budget], tuple[Formula | None, list[Move]]]


def chain(method: Method[Move], sentences: Sequence[Sentence], goal: Formula) -> Chaining[Move]:
    form, chains = ClauseForm(), []
    rules = list(dict.fromkeys(rule for told in sentences for rule in horn_clauses(told, form)))
    can_fail = any(rule.head is FALSE for rule in rules)
    visits = Budget(limits.CLAUSE_VISITS, "clauses to look at")
    for clause in form.clauses(goal):
        supposed, wanted = _sides(clause, form)
        targets = (*wanted, FALSE) if can_fail or not wanted else wanted
        facts = [HornClause((), symbol) for symbol in supposed]
        reached, steps = method(facts + rules, targets, visits)
        chains.append(Chain(supposed, targets, reached, tuple(steps)))
        if reached is None:
            return Chaining(goal, False, tuple(chains))
    return Chaining(goal, True, tuple(chains))


def horn_clauses(sentence: Sentence, form: ClauseForm) -> list[HornClause]:
    rules = []
    for clause in form.clauses(sentence.formula):
        premises, heads = _sides(clause, form)
        if len(heads) > 1:
            raise _not_horn(sentence, form.formula(clause))
        rules.append(HornClause(premises, heads[0] if heads else FALSE))
    return rules


def _sides(clause: Clause, form: ClauseForm) -> tuple[tuple[Formula, ...], tuple[Formula, ...]]:
    """The symbols that are negative in the clause, and those that are positive."""
    ordered = sorted(clause, key=abs)
    negative = tuple(form.symbol(p) for p in ordered if p < 0)
    return negative, tuple(form.symbol(p) for p in ordered if p > 0)


def _not_horn(sentence: Sentence, clause: Formula) -> InputError:
    from textwrap import shorten

    whole, part = (shorten(str(f), 200, placeholder=" …") for f in (sentence.formula, clause))
    culprit = "it" if whole == part else f"its clause {part}"
    cause = (
        f"{whole} is not Horn: {culprit} has more than one positive literal. Chaining needs Horn"
        " clauses; the methods resolution, dpll and sat take any sentence"
    )
    return sentence.line.error(cause) if sentence.line else InputError(cause)
