"""A conversion to CNF or DNF, with its steps or the meaning of its new symbols."""

from collections.abc import Iterator, Mapping
from typing import Any

from logicagent.kb.dnf import DNF
from logicagent.kb.normal_forms import CNF
from logicagent.kb.proofs.proof import Proof, Rule
from logicagent.render import proof
from logicagent.render.blocks import Block, Bracketed, Outline
from logicagent.wording import counted

_STAGES = {
    Rule.PREMISE: "Start from",
    Rule.COUNT_ELIMINATION: "Spell out each count",
    Rule.XOR_ELIMINATION: "Eliminate ⊕, replacing α ⊕ β with (α ∨ β) ∧ (¬α ∨ ¬β)",
    Rule.BICONDITIONAL_ELIMINATION: "Eliminate ⇔, replacing α ⇔ β with (α ⇒ β) ∧ (β ⇒ α)",
    Rule.IMPLICATION_ELIMINATION: "Eliminate ⇒, replacing α ⇒ β with ¬α ∨ β",
    Rule.DE_MORGAN: "Move ¬ inwards, by De Morgan's laws and double negation",
    Rule.DOUBLE_NEGATION: "Drop each double negation",
    Rule.DISTRIBUTIVITY: "Distribute ∨ over ∧",
    Rule.EQUIVALENCE: "Drop repeats, and clauses that are always true",
    Rule.ASSOCIATIVITY: "Drop needless brackets",
}
_DNF_STAGES = _STAGES | {
    Rule.DISTRIBUTIVITY: "Distribute ∧ over ∨",
    Rule.EQUIVALENCE: "Drop repeats, and parts that are always true or always false",
}


def stages(steps: Proof, titles: Mapping[Rule, str] = _STAGES) -> Iterator[Block]:
    for step in steps:
        yield f"{titles[step.rule]}:"
        yield Outline([(0, Bracketed(step.formula))])


def describe(cnf: CNF) -> Iterator[Block]:
    """A sentence that is in CNF already has no steps to show."""
    worked = [steps for steps in cnf.proofs if len(steps) > 1]
    for steps in worked:
        yield from stages(steps)
    if cnf.definitions:
        yield "New symbols stand for the parts:"
        yield Outline([(0, each) for each in cnf.definitions])
    if cnf.clauses:
        already = "This is in CNF already. " if cnf.proofs and not worked else ""
        yield f"{already}{counted(len(cnf.clauses), 'clause')}:"
        yield Outline([(0, each) for each in cnf.clause_formulas()])
    else:
        yield "No clause is left: this is true in every model."


def as_json(cnf: CNF) -> dict[str, Any]:
    return {
        "cnf": str(cnf.formula),
        "symbols": [symbol.name for symbol in cnf.symbols],
        "clauses": cnf.clauses,
        "steps": [proof.as_json(steps) for steps in cnf.proofs],
        "definitions": [str(each) for each in cnf.definitions],
    }


def describe_horn(cnf: CNF) -> Iterator[Block]:
    """The verdict with the first clause that spoils it, and then the kind of each clause."""
    if not_horn := cnf.not_horn():
        yield "Not Horn: the clause ", not_horn[0], " has more than one positive literal."
    elif not_definite := cnf.not_definite():
        yield "Horn, but not definite: the clause ", not_definite[0], " has no positive literal."
    else:
        yield "Horn and definite: each clause has exactly one positive literal."
    if not cnf.clauses:
        yield from describe(cnf)
        return
    kinds = ({0: "goal clause", 1: "definite"}.get(n, "not Horn") for n in cnf.positives())
    yield f"{counted(len(cnf.clauses), 'clause')}:"
    yield Outline([(0, (each, f"   ({kind})")) for each, kind in zip(cnf.clause_formulas(), kinds)])


def horn_json(cnf: CNF) -> dict[str, Any]:
    not_horn, not_definite = cnf.not_horn(), cnf.not_definite()
    return as_json(cnf) | {
        "horn": not not_horn,
        "definite": not not_definite,
        "not_horn": list(map(str, not_horn)),
        "not_definite": list(map(str, not_definite)),
    }


def describe_dnf(dnf: DNF) -> Iterator[Block]:
    already = dnf.proof is not None and len(dnf.proof) == 1
    if dnf.proof is not None and not already:
        yield from stages(dnf.proof, _DNF_STAGES)
    if dnf.terms:
        opening = "This is in DNF already. " if already else ""
        yield f"{opening}{counted(len(dnf.terms), 'term')}:"
        yield Outline([(0, each) for each in dnf.term_formulas()])
    else:
        yield "No term is left: this is false in every model."


def dnf_json(dnf: DNF) -> dict[str, Any]:
    return {
        "dnf": str(dnf.formula),
        "symbols": [symbol.name for symbol in dnf.symbols],
        "terms": dnf.terms,
        "steps": [] if dnf.proof is None else [proof.as_json(dnf.proof)],
    }
