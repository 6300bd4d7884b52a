"""Four ways to conjunctive normal form. Each takes sentences, and converts their conjunction.

>>> print(stepwise(["~(A => B & C)"]).proofs[0])
1. ¬(A ⇒ B ∧ C)    premise
2. ¬(¬A ∨ B ∧ C)   implication elimination 1
3. A ∧ (¬B ∨ ¬C)   De Morgan 2
>>> distributed(["A | B & C"]).formula
parse('(A ∨ B) ∧ (A ∨ C)')
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from logicagent import limits
from logicagent.display import printed
from logicagent.kb.knowledge_base import as_sentences
from logicagent.kb.methods import too_much_for
from logicagent.kb.methods.clauses import ClauseForm
from logicagent.kb.proofs import rewrite
from logicagent.kb.proofs.proof import Proof, Rule, Step
from logicagent.kb.proofs.rewrite import either, everywhere
from logicagent.kb.sat.tseitin import Encoder, Variables, encode
from logicagent.kb.sentence import NormalForm
from logicagent.kb.syntax.formula import Formula, Iff, Not, Symbol, all_of, any_of, literal
from logicagent.kb.vocabulary import Told

# Each stage has a law, and perhaps lesser ones that are applied along with it.
Stages = dict[Rule, tuple[rewrite.Law, ...]]
STAGES: Stages = {
    Rule.COUNT_ELIMINATION: (rewrite.eliminate_count,),
    Rule.XOR_ELIMINATION: (rewrite.eliminate_xor,),
    Rule.BICONDITIONAL_ELIMINATION: (rewrite.eliminate_biconditional,),
    Rule.IMPLICATION_ELIMINATION: (rewrite.eliminate_implication,),
    Rule.DE_MORGAN: (rewrite.de_morgan, rewrite.double_negation),
    Rule.DOUBLE_NEGATION: (rewrite.double_negation,),
    Rule.DISTRIBUTIVITY: (rewrite.distribute, rewrite.flatten),
    Rule.EQUIVALENCE: (rewrite.simplify, rewrite.flatten),
    Rule.ASSOCIATIVITY: (rewrite.flatten,),
}
_USE_TSEITIN = "the Tseitin form (--tseitin) can do it"


@dataclass(frozen=True)
class CNF(NormalForm):
    """Clauses in which the number n stands for `symbols[n - 1]`, and -n for its negation."""

    clauses: Sequence[Sequence[int]]
    symbols: Sequence[Symbol]
    proofs: Sequence[Proof] = ()  # of the stepwise form: one for each sentence
    definitions: Sequence[Formula] = ()  # of the Tseitin form: what its new symbols mean

    def clause_formulas(self) -> list[Formula]:
        return [any_of(self.literals(clause)) for clause in self.clauses]

    @property
    def formula(self) -> Formula:
        return all_of(self.clause_formulas())

    def positives(self) -> list[int]:
        """How many positive literals each clause has."""
        return [sum(number > 0 for number in clause) for clause in self.clauses]

    def not_horn(self) -> list[Formula]:
        """The clauses with more than one positive literal."""
        return [clause for clause, n in zip(self.clause_formulas(), self.positives()) if n > 1]

    def not_definite(self) -> list[Formula]:
        """The clauses that do not have exactly one positive literal."""
        return [clause for clause, n in zip(self.clause_formulas(), self.positives()) if n != 1]

    __str__ = printed


def distributed(sentences: Told, first: Sequence[Symbol] = ()) -> CNF:
    """Equivalent clauses. The symbols `first` get the first numbers, whether they occur or not."""
    form = ClauseForm(first)
    with too_much_for("distribution", _USE_TSEITIN):
        clauses = form.all_clauses(_formulas(sentences))
    return CNF([sorted(clause, key=abs) for clause in clauses], list(form.variables.number))


def stepwise(sentences: Told, first: Sequence[Symbol] = ()) -> CNF:
    """Equivalent clauses, with the textbook's steps toward them."""
    formulas = _formulas(sentences)
    distributed(formulas)  # if this fails, its advice is the one to give
    written, proofs = limits.Budget(limits.CLAUSES, "symbols and connectives to write"), []
    with too_much_for("the steps", "the clauses alone (--clauses) can be given"):
        for formula in formulas:
            proofs.append(steps(formula))
            written.spend(rewrite.written_size(step.formula for step in proofs[-1].steps[1:]))
    variables = Variables(_symbols(first, formulas))
    clauses = [clause for proof in proofs for clause in encode(proof.conclusion, variables)]
    return CNF(clauses, list(variables.number), proofs)


def steps(formula: Formula, stages: Stages = STAGES) -> Proof:
    """The textbook's conversion, with a line for each stage that has anything to do."""
    formula = everywhere(rewrite.unwrap, formula)
    done = [Step(1, formula, Rule.PREMISE)]
    # Simplify again at the end, as dropping brackets can bring repeats together.
    for rule in (*stages, Rule.EQUIVALENCE):
        laws = stages[rule]
        if everywhere(laws[0], formula) is not formula:
            formula = everywhere(either(rewrite.unwrap, *reversed(laws)), formula)
            rewrite.require_writable([formula])
            done.append(Step(len(done) + 1, formula, rule, (len(done),)))
    return Proof(tuple(done))


def minimal(sentences: Told, first: Sequence[Symbol] = ()) -> CNF:
    """Equivalent clauses, none of which can be made shorter, by sympy."""
    whole = all_of(_formulas(sentences))
    with too_much_for("a minimal form", "--clauses or --tseitin can give a longer one"):
        limits.require(len(whole.symbols()), limits.MINIMAL_FORM_SYMBOLS, "symbols")
    from logicagent.kb.sympy_bridge import minimal_cnf

    return distributed([minimal_cnf(whole)], _symbols(first, [whole]))


def tseitin(sentences: Told, first: Sequence[Symbol] = ()) -> CNF:
    """Clauses of linear size, with new symbols t1, t2, ... Each model of the sentences extends
    to exactly one of the clauses."""
    formulas = _formulas(sentences)
    symbols = _symbols(first, formulas)
    encoder, own = _Namer(Variables(symbols)), len(symbols)
    for formula in formulas:
        encoder.require(formula)
    # If the sentences have a t1 of their own, the new symbols are tt1, tt2 and so on.
    taken = {found[1] for symbol in symbols if (found := re.fullmatch(r"(t+)\d+", symbol.name))}
    stem = next("t" * n for n in range(1, len(taken) + 2) if "t" * n not in taken)
    symbols += [Symbol(f"{stem}{n}") for n in range(1, len(encoder.variables.symbol) - own)]

    def name(number: int) -> Formula:
        return literal(symbols[abs(number) - 1], number > 0)

    definitions = [
        Iff(name(number), part.with_args(map(name, encoder.literals(part.args))))
        for number, part in list(encoder.named.items())
        if abs(number) > own
    ]
    return CNF(encoder.clauses, symbols, definitions=definitions)


class _Namer(Encoder):
    """Remembers which part of a formula each new variable stands for."""

    def __init__(self, variables: Variables) -> None:
        super().__init__(variables)
        self.named: dict[int, Formula] = {}

    def literal(self, formula: Formula) -> int:
        number = super().literal(formula)
        if type(formula) not in (Symbol, Not):
            self.named.setdefault(number, formula)
        return number


def _formulas(sentences: Told) -> list[Formula]:
    return [sentence.formula for sentence in as_sentences(sentences)]


def _symbols(first: Sequence[Symbol], formulas: Sequence[Formula]) -> list[Symbol]:
    return list(dict.fromkeys([*first, *(symbol for f in formulas for symbol in f.symbols())]))
