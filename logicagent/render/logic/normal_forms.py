"""What `cnf` makes of sentences: a CNF or a DNF with its steps, or a template written out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from logicagent.errors import printable
from logicagent.kb import Sentence, Symbol
from logicagent.kb.dnf import DNF
from logicagent.kb.normal_forms import CNF
from logicagent.kb.proofs.proof import Proof, Rule
from logicagent.render.blocks import Block, Bracketed, indented
from logicagent.render.json_values import json_value
from logicagent.wording import counted

CNF_STAGES: dict[str, str] = {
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
DNF_STAGES = CNF_STAGES | {
    Rule.DISTRIBUTIVITY: "Distribute ∧ over ∨",
    Rule.EQUIVALENCE: "Drop repeats, and parts that are always true or always false",
}


def stages(steps: Proof, titles: Mapping[str, str] = CNF_STAGES) -> Iterator[Block]:
    for step in steps:
        yield f"{titles[step.rule]}:"
        yield indented([Bracketed(step.formula)])


def describe(form: CNF | DNF) -> Iterator[Block]:
    """A sentence that is in the form already has no steps to show."""
    if isinstance(form, CNF):
        titles, proofs, parts, noun = CNF_STAGES, form.proofs, form.clause_formulas(), "clause"
    else:
        proofs = [] if form.proof is None else [form.proof]
        titles, parts, noun = DNF_STAGES, form.term_formulas(), "term"
    worked = [steps for steps in proofs if len(steps) > 1]
    for steps in worked:
        yield from stages(steps, titles)
    if isinstance(form, CNF) and form.definitions:
        yield from ("New symbols stand for the parts:", indented(form.definitions))
    if parts:
        already = f"This is in {type(form).__name__} already. " if proofs and not worked else ""
        yield from (f"{already}{counted(len(parts), noun)}:", indented(parts))
    else:
        yield f"No {noun} is left: this is {str(form.formula).lower()} in every model."


def as_json(form: CNF | DNF) -> dict[str, Any]:
    symbols = [symbol.name for symbol in form.symbols]
    if isinstance(form, DNF):
        steps = [] if form.proof is None else [json_value(form.proof)]
        return {"dnf": str(form.formula), "symbols": symbols, "terms": form.terms, "steps": steps}
    return {
        "cnf": str(form.formula),
        "symbols": symbols,
        "clauses": form.clauses,
        "steps": json_value(form.proofs),
        "definitions": json_value(form.definitions),
    }


def horn(cnf: CNF) -> Iterator[Block]:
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
    yield indented((clause, f"   ({kind})") for clause, kind in zip(cnf.clause_formulas(), kinds))


def horn_json(cnf: CNF) -> dict[str, Any]:
    not_horn, not_definite = cnf.not_horn(), cnf.not_definite()
    return as_json(cnf) | {
        "horn": not not_horn,
        "definite": not not_definite,
        "not_horn": json_value(not_horn),
        "not_definite": json_value(not_definite),
    }


def expansion(sentences: Sequence[Sentence]) -> list[Block]:
    """The plain sentences that a template stands for."""
    return [indented((Bracketed(told.formula), f" ({_origin(told)})") for told in sentences)]


def expansion_file(sentences: Sequence[Sentence]) -> Iterator[str]:
    """The same as lines that can be read again."""
    for sentence in sentences:
        # Alone on its line, a symbol such as Query or Rules would be read as a heading.
        is_word = isinstance(sentence.formula, Symbol) and sentence.formula.index is None
        yield f"{sentence.formula}{';' if is_word else ''}   # {printable(_origin(sentence))}"


def _origin(sentence: Sentence) -> str:
    file = sentence.line and sentence.line.file
    return sentence.remark.removeprefix(f"{file}, ")


def expansion_json(sentences: Sequence[Sentence]) -> dict[str, Any]:
    return {
        "sentences": [
            {
                "formula": str(sentence.formula),
                "line": sentence.line and sentence.line.number,
                "binding": dict(sentence.binding),
                "note": sentence.note,
            }
            for sentence in sentences
        ]
    }
