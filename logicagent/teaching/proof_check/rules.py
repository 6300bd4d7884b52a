"""The rules that a proof may use. To add one, add a row: its names, and then its schema.

An indented row goes on with the rule above it. [α … β] is a subproof from α to β. Where a schema
has α ∧ β or α ∨ β, a proof may have more operands, and in any order.

>>> print(*RULES["modus ponens"].schemas)
α ⇒ β, α ⊢ β
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from logicagent.kb import FALSE, Formula
from logicagent.kb.syntax.parse import parse

_GIVEN = """
premise, premises, premiss, prem, PR, given, KB, axiom, fact
assumption, assume, assumed, AS, ass, assp, suppose, supposition, AIP, ACP,
  negated goal, negated query, negated conclusion,
  negation of goal, negation of query, negation of conclusion
"""
# Where the teacher's list of rules leaves out CNF, a line must match these as it is written.
_NATURAL_DEDUCTION = """
reiteration, R, reit, copy, repetition               α ⊢ α
and-introduction, conjunction, conj                  α, β ⊢ α ∧ β
and-elimination, AE                                  α ∧ β ⊢ α
or-introduction, addition, add                       α ⊢ α ∨ β
or-elimination, cases, proof by cases                α ∨ β, [α … γ], [β … γ] ⊢ γ
                                                     α ∨ β, α ⇒ γ, β ⇒ γ ⊢ γ
conditional proof, CP, ⇒I, direct proof              [α … β] ⊢ α ⇒ β
modus ponens, MP, MPP                                α ⇒ β, α ⊢ β
biconditional introduction                           [α … β], [β … α] ⊢ α ⇔ β
                                                     α ⇒ β, β ⇒ α ⊢ α ⇔ β
biconditional elimination, biconditional             α ⇔ β, α ⊢ β
                                                     α ⇔ β ⊢ α ⇒ β
contradiction, proof by contradiction, PBC, IP,      [¬α … ⊥] ⊢ α
  indirect proof, reductio, reductio ad absurdum,    [α … ⊥] ⊢ ¬α
  RAA, refutation
negation introduction                                [α … ⊥] ⊢ ¬α
                                                     α ⇒ β, α ⇒ ¬β ⊢ ¬α
negation elimination, ⊥I                             α, ¬α ⊢ ⊥
                                                     α ∧ ¬α ⊢ ⊥
explosion, X, ⊥E, EFQ, ex falso, ex falso quodlibet  ⊥ ⊢ α
"""
# To these, order, grouping and double negation never matter.
_DERIVED = """
excluded middle                                      [α … β], [¬α … β] ⊢ β
                                                     α ⇒ β, ¬α ⇒ β ⊢ β
tautology, ⊤I                                        ⊢ α ∨ ¬α ∨ β
                                                     ⊢ ⊤
modus tollens, MT, MTT                               α ⇒ β, ¬β ⊢ ¬α
hypothetical syllogism, HS, hyp syll,                α ⇒ β, β ⇒ γ ⊢ α ⇒ γ
  hyp syllogism, chain rule, transitivity
constructive dilemma, CD                             α ⇒ γ, β ⇒ δ, α ∨ β ⊢ γ ∨ δ
disjunctive syllogism, DS, disj syll,                α ∨ β, ¬α ⊢ β
  disj syllogism
resolution, res, resolve, resolving, resolvent,      α ∨ β, ¬α ⊢ β
  unit resolution                                    α ∨ β, ¬α ∨ γ ⊢ β ∨ γ
"""
# A law applies in either direction, and at any number of places in a line.
_LAWS = """
double negation, DN, DNE, DNI, ¬¬E, ¬¬I              ¬¬α ≡ α
associativity, associative, association, assoc       (α ∧ β) ∧ γ ≡ α ∧ (β ∧ γ)
                                                     (α ∨ β) ∨ γ ≡ α ∨ (β ∨ γ)
commutativity, commutative, commutation, comm        α ∧ β ≡ β ∧ α
                                                     α ∨ β ≡ β ∨ α
contraposition, contrapositive, transposition        α ⇒ β ≡ ¬β ⇒ ¬α
implication elimination, implication, impl,          α ⇒ β ≡ ¬α ∨ β
  material implication
biconditional elimination                            α ⇔ β ≡ (α ⇒ β) ∧ (β ⇒ α)
                                                     α ⇔ β ≡ α ∧ β ∨ ¬α ∧ ¬β
De Morgan, De Morgan's, DM, DeM                      ¬(α ∧ β) ≡ ¬α ∨ ¬β
                                                     ¬(α ∨ β) ≡ ¬α ∧ ¬β
distributivity, distribution, distributive,          α ∨ β ∧ γ ≡ (α ∨ β) ∧ (α ∨ γ)
  distribute, dist                                   α ∧ (β ∨ γ) ≡ α ∧ β ∨ α ∧ γ
xor elimination                                      α ⊕ β ≡ α ∧ ¬β ∨ ¬α ∧ β
                                                     α ⊕ β ≡ (α ∨ β) ∧ ¬(α ∧ β)
                                                     α ⊕ β ≡ ¬(α ⇔ β)
count elimination                                    exactly(1, α, β) ≡ (α ∨ β) ∧ (¬α ∨ ¬β)
absorption, idempotence, factoring, identity,        α ∨ α ∧ β ≡ α
  domination, complement                             α ∨ α ≡ α
"""
# No schema can state these, so `matching.fits` has a test for each.
_OTHERS = """
counting
CNF, clause, clausal form, conversion to CNF
equivalence
any counting
entailment, follows from, Taut Con, tautological consequence
"""


class Schema(NamedTuple):
    """One form of a rule. A subproof from α to β is the premise α ⇒ β."""

    text: str
    premises: tuple[Formula, ...]
    conclusion: Formula
    is_strict: bool  # whether a list of rules can require it to match as written

    @property
    def is_law(self) -> bool:
        return "≡" in self.text

    @property
    def discharges(self) -> bool:
        return "[" in self.text

    @property
    def refutes(self) -> bool:
        return self.discharges and FALSE in self.premises[0].args

    def __str__(self) -> str:
        return self.text


class Inference(NamedTuple):
    """A rule's rows of the table."""

    names: list[str]
    schemas: list[Schema]

    @property
    def subproof_schema(self) -> Schema | None:
        return next((schema for schema in self.schemas if schema.discharges), None)


def _schema(text: str, is_strict: bool) -> Schema:
    left, right = re.split("[⊢≡]", text.replace("…", "⇒"))
    premises = left.split(",") if "⊢" in text else [left]
    return Schema(text, tuple(map(parse, filter(None, premises))), parse(right), is_strict)


def _rows(table: str) -> Iterator[tuple[str, list[str], str]]:
    """The rule that each row belongs to, the names in it, and its schema if it has one."""
    for row in table.strip().splitlines():
        names, *schema = re.split(r"(?<!^)\s{2,}", row)
        if not row.startswith(" "):
            rule = names.split(",")[0]
        yield rule, re.findall(r"[^,\s][^,]*", names), "".join(schema)


def _read_tables() -> dict[str, Inference]:
    rules: dict[str, Inference] = {}
    for table in _GIVEN, _NATURAL_DEDUCTION, _DERIVED, _LAWS, _OTHERS:
        for name, names, schema in _rows(table):
            rule = rules.setdefault(name, Inference([], []))
            rule.names.extend(names)
            if schema:
                rule.schemas.append(_schema(schema, table is _NATURAL_DEDUCTION))
    return rules


RULES = _read_tables()
NATURAL_DEDUCTION = {name for name, _, _ in _rows(_NATURAL_DEDUCTION)} | {"double negation"}
LAWS = tuple(dict.fromkeys(name for name, _, _ in _rows(_LAWS)))
GIVEN = "premise", "assumption"
# Each of these can prove anything in a step or two, so it counts only if the teacher names it.
SWEEPING = "equivalence", "any counting", "entailment"
