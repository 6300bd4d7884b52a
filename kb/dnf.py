"""Disjunctive normal form: a disjunction of terms, each a conjunction of literals.

It mirrors CNF. By De Morgan's laws, the terms of α are the clauses of ¬α with each sign changed.

>>> print(stepwise(["(A | B) & ~A"]).proof)
1. (A ∨ B) ∧ ¬A      premise
2. A ∧ ¬A ∨ B ∧ ¬A   distributivity 1
3. B ∧ ¬A            equivalence 2
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from logicagent.display import printed
from logicagent.errors import LimitError
from logicagent.kb import normal_forms
from logicagent.kb.knowledge_base import as_sentences
from logicagent.kb.methods import too_much_for
from logicagent.kb.proofs import rewrite
from logicagent.kb.proofs.proof import Proof, Rule
from logicagent.kb.sentence import NormalForm
from logicagent.kb.syntax.formula import FALSE, And, Formula, Symbol, all_of, any_of, opposite
from logicagent.kb.vocabulary import Told


@dataclass(frozen=True)
class DNF(NormalForm):
    """Terms in which the number n stands for `symbols[n - 1]`, and -n for its negation."""

    terms: Sequence[Sequence[int]]
    symbols: Sequence[Symbol]
    proof: Proof | None = None  # of the stepwise form

    def term_formulas(self) -> list[Formula]:
        return [all_of(self.literals(term)) for term in self.terms]

    @property
    def formula(self) -> Formula:
        return any_of(self.term_formulas())

    __str__ = printed


def distributed(sentences: Told, first: Sequence[Symbol] = ()) -> DNF:
    """Equivalent terms. The symbols `first` get the first numbers, whether they occur or not."""
    try:
        return _negated(normal_forms.distributed([~_whole(sentences)], first))
    except LimitError:  # whose words and advice are for CNF
        raise LimitError("this is too much for DNF, which can grow exponentially") from None


def stepwise(sentences: Told, first: Sequence[Symbol] = ()) -> DNF:
    """Equivalent terms, with the steps toward them."""
    whole = _whole(sentences)
    symbols = distributed([whole], first).symbols  # if this fails, its message is the one to give
    with too_much_for("the steps", "the terms alone (--dnf --clauses) can be given"):
        proof = steps(whole)
    return replace(distributed([proof.conclusion], symbols), proof=proof)


def steps(formula: Formula) -> Proof:
    """The steps toward CNF, except that ∧ is distributed over ∨."""
    changed: normal_forms.Stages = {
        Rule.DISTRIBUTIVITY: (partial(rewrite.distribute, outer=And), rewrite.flatten),
        Rule.EQUIVALENCE: (rewrite.either(_contradiction, rewrite.simplify), rewrite.flatten),
    }
    return normal_forms.steps(formula, normal_forms.STAGES | changed)


def minimal(sentences: Told, first: Sequence[Symbol] = ()) -> DNF:
    """Equivalent terms, none of which can be made shorter."""
    return _negated(normal_forms.minimal([~_whole(sentences)], first))


def _contradiction(formula: Formula) -> Formula | None:
    """α ∧ ¬α is False."""
    clash = type(formula) is And and not set(formula.args).isdisjoint(map(opposite, formula.args))
    return FALSE if clash else None


def _whole(sentences: Told) -> Formula:
    return all_of(sentence.formula for sentence in as_sentences(sentences))


def _negated(cnf: normal_forms.CNF) -> DNF:
    return DNF([[-number for number in clause] for clause in cnf.clauses], cnf.symbols)
