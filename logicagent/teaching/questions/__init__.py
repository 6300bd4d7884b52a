"""Questions. A new kind is a subclass of `Exercise`, and a row here."""

from pkgutil import resolve_name

from logicagent.errors import InputError
from logicagent.teaching.questions.exercise import AnyExercise

KINDS = {
    "entailment": "entailment:Entailment",
    "validity": "entailment:Validity",
    "count": "models:ModelCount",
    "model": "models:FindModel",
    "truth-table": "truth_table:FillTable",
    "cnf": "conversion:ToCNF",
    "dnf": "conversion:ToDNF",
    "translation": "equivalence:Translation",
    "labels": "labels:Labels",
    "values": "decision:Values",
    "policy": "decision:Policy",
    "proof": "proof:ProofExercise",
    "axioms": "axioms:Axioms",
    "agent": "programs:AgentExercise",
    "code": "programs:CodeExercise",
    "manual": "exercise:Manual",
}


def kind_named(name: str) -> type[AnyExercise]:
    """Only the kinds that are used are imported, as some need numpy."""
    if name not in KINDS:
        raise InputError(f"its kind must be one of {', '.join(KINDS)}")
    kind: type[AnyExercise] = resolve_name(f"{__name__}.{KINDS[name]}")
    return kind
