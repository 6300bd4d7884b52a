"""Convert a formula to conjunctive normal form."""

from logicagent.kb import And, Formula, Or, normal_forms
from logicagent.kb.proofs.proof import Proof
from logicagent.render.logic.normal_forms import CNF_STAGES
from logicagent.teaching.questions.conversion import Conversion


class ToCNF(Conversion):
    kind = "cnf"
    form = "a conjunction of disjunctions of literals"
    outer, inner = And, Or
    titles = CNF_STAGES

    @staticmethod
    def steps(formula: Formula) -> Proof:
        return normal_forms.steps(formula)
