"""Convert a formula to disjunctive normal form."""

from logicagent.kb import And, Formula, Or, dnf
from logicagent.kb.proofs.proof import Proof
from logicagent.render.logic.normal_forms import DNF_STAGES
from logicagent.teaching.questions.conversion import Conversion


class ToDNF(Conversion):
    kind = "dnf"
    form = "a disjunction of conjunctions of literals"
    outer, inner = Or, And
    titles = DNF_STAGES

    @staticmethod
    def steps(formula: Formula) -> Proof:
        return dnf.steps(formula)
