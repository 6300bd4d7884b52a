"""The rules that a proof may use. To add one, add a row: its names, and then its schema.

An indented row goes on with the rule above it. [α … β] is a subproof from α to β. Where a schema
has α ∧ β or α ∨ β, a proof may have more operands, and in any order.

>>> RULES["modus ponens"][0].premises
(parse('α ⇒ β'), parse('α'))
"""

import re
from typing import NamedTuple

from logicagent.kb import Formula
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
# A law applies in either direction, and at any number of places in a line. Of the two
# implications in α ⇔ β, a line may keep just one.
_LAWS = """
double negation, DN, DNE, DNI, ¬¬E, ¬¬I              ¬¬α ≡ α
associativity, associative, association, assoc       (α ∧ β) ∧ γ ≡ α ∧ (β ∧ γ)
                                                     (α ∨ β) ∨ γ ≡ α ∨ (β ∨ γ)
commutativity, commutative, commutation, comm, com   α ∧ β ≡ β ∧ α
                                                     α ∨ β ≡ β ∨ α
contraposition, contrapositive, transposition        α ⇒ β ≡ ¬β ⇒ ¬α
implication elimination, implication, impl,          α ⇒ β ≡ ¬α ∨ β
  material implication
biconditional elimination                            α ⇔ β ≡ (α ⇒ β) ∧ (β ⇒ α)
                                                     α ⇔ β ≡ α ∧ β ∨ ¬α ∧ ¬β
exportation, exp                                     α ∧ β ⇒ γ ≡ α ⇒ (β ⇒ γ)
De Morgan, De Morgan's, DM, DeM                      ¬(α ∧ β) ≡ ¬α ∨ ¬β
                                                     ¬(α ∨ β) ≡ ¬α ∧ ¬β
distributivity, distribution, distributive,          α ∨ β ∧ γ ≡ (α ∨ β) ∧ (α ∨ γ)
  distribute, dist                                   α ∧ (β ∨ γ) ≡ α ∧ β ∨ α ∧ γ
xor elimination                                      α ⊕ β ≡ α ∧ ¬β ∨ ¬α ∧ β
                                                     α ⊕ β ≡ (α ∨ β) ∧ ¬(α ∧ β)
                                                     α ⊕ β ≡ ¬(α ⇔ β)
count elimination                                    exactly(1, α, β) ≡ (α ∨ β) ∧ (¬α ∨ ¬β)
absorption, idempotence, factoring, identity,        α ∨ α ∧ β ≡ α
  domination, complement                             α ∧ (α ∨ β) ≡ α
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
    is_strict: bool  # a rule of natural deduction, which may have to match as it is written
    is_law: bool
    discharges: bool


def _schema(text: str, is_strict: bool) -> Schema:
    left, sign, right = re.split("([⊢≡])", text.replace("…", "⇒"))
    premises = tuple(map(parse, filter(None, left.split(",") if sign == "⊢" else [left])))
    return Schema(text, premises, parse(right), is_strict, sign == "≡", "[" in text)


def _read(*tables: str) -> tuple[dict[str, list[Schema]], dict[str, str]]:
    """Each rule's schemas, by its first name; and the rule that each name means."""
    rules: dict[str, list[Schema]] = {}
    meanings: dict[str, str] = {}
    for table in tables:
        for row in table.strip().splitlines():
            names, *texts = re.split(r"(?<!^) {2,}", row)
            if not row.startswith(" "):
                rule = names.split(",")[0]
                rules.setdefault(rule, [])
            meanings |= dict.fromkeys(filter(str.strip, names.split(",")), rule)
            rules[rule] += [_schema(text, table is _NATURAL_DEDUCTION) for text in texts]
    return rules, meanings


RULES, NAMES = _read(_GIVEN, _NATURAL_DEDUCTION, _DERIVED, _LAWS, _OTHERS)
LAWS = [rule for rule, schemas in RULES.items() if any(schema.is_law for schema in schemas)]
DISCHARGING = {rule: schema for rule in RULES for schema in RULES[rule] if schema.discharges}
GIVEN = "premise", "assumption"
# The laws that change no more than the order, the grouping or the double negations of a line.
REARRANGING = "double negation", "associativity", "commutativity"
# Each of these can prove anything in a step or two, so it counts only if the teacher names it.
SWEEPING = "equivalence", "any counting", "entailment"
