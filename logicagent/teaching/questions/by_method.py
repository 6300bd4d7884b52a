"""Entailment that is decided by a method of the textbook, whose work is the worked answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from logicagent.kb import Formula
from logicagent.kb.methods import Result, infer
from logicagent.kb.methods.dpll import Search
from logicagent.kb.methods.horn import Chaining
from logicagent.kb.methods.resolution import Refutation, pl_resolve
from logicagent.kb.proofs.proof import Proof, Rule, Step
from logicagent.kb.syntax.formula import opposite
from logicagent.render import methods
from logicagent.render.blocks import Block
from logicagent.teaching.questions.entailment import VERDICTS, Entailment
from logicagent.teaching.questions.exercise import Hint

_NAMES = {
    "truth-table": "a truth table",
    "dpll": "DPLL",
    "forward": "forward chaining",
    "backward": "backward chaining",
}
_TO_REFUTE = "To refute it, suppose the query and try to reach False."
_BEGINNINGS = {
    "truth-table": "List every model. Look at the query in those in which the KB is true.",
    "resolution": "Put the KB and the query's negation in CNF, and resolve to the empty clause"
    f" if you can. {_TO_REFUTE}",
    "dpll": "Put the KB and the query's negation in CNF. Set pure symbols and unit clauses before"
    f" you guess. If there is no model, the query is proved. {_TO_REFUTE}",
    "forward": f"Start from the facts, and fire each rule whose premises are known. {_TO_REFUTE}",
    "backward": f"Find a rule that concludes the query, and prove its premises. {_TO_REFUTE}",
}


@dataclass(frozen=True)
class ByMethod(Entailment):
    method: str = "resolution"

    @cached_property
    def work(self) -> Result:
        return infer(self.method, self.sentences, self.query)

    def task(self) -> str:
        return f"Use {_NAMES.get(self.method, self.method)} to decide {VERDICTS}"

    def working(self) -> Iterator[Block]:
        yield self.conclusion(), "."
        if not (failed := self.saturations()):
            yield from methods.describe(self.work)
        for goal, clauses in failed:
            yield "To prove ", goal, ", resolve the clauses of the KB and ", opposite(goal), ":"
            yield clauses
            yield (
                "Any other resolvent is always true, or contains one of these clauses."
                " So the empty clause cannot be derived, and this fails."
            )

    def next_step(self, answer: str | None, work: str) -> Hint:
        """Say how the method begins. The models that come next are a check on its result."""
        return super().next_step(answer, work)._replace(look=_BEGINNINGS[self.method])

    def steps(self) -> int:
        """In the worked answer: the resolvents, or the moves of a search."""
        count = 0
        for attempt in self.work.work:
            if isinstance(attempt, Refutation):
                lines = attempt.proof or _saturated(attempt)
                count += sum(line.rule is Rule.RESOLUTION for line in lines)
            elif isinstance(attempt, Search):
                count += len(attempt.moves)
            elif isinstance(attempt, Chaining):
                count += sum(len(chain.moves) for chain in attempt.chains)
        return count

    def backtracks(self) -> bool:
        """Whether DPLL meets a conflict that rests on a guess."""
        searches = (attempt for attempt in self.work.work if isinstance(attempt, Search))
        moves = (move for search in searches for move in search.moves)
        return any(move.kind == "conflict" and move.depth > 0 for move in moves)

    def saturations(self) -> list[tuple[Formula, Proof]]:
        """Each goal that resolution fails to prove, with the clauses at which it stops."""
        attempts = [attempt for attempt in self.work.work if isinstance(attempt, Refutation)]
        return [(attempt.goal, _saturated(attempt)) for attempt in attempts if not attempt.proved]


def _saturated(attempt: Refutation) -> Proof:
    """Resolve every pair, as a student would. A resolvent that contains an earlier clause says
    nothing new, and to list those too would take hundreds of lines."""
    clauses, formula = list(attempt.clauses), attempt.form.formula
    lines = [Step(n, formula(clause), Rule.CNF) for n, clause in enumerate(clauses, 1)]
    for j, cj in enumerate(clauses, 1):  # which grows meanwhile
        for i, ci in enumerate(clauses[: j - 1], 1):
            for new in pl_resolve(ci, cj):
                if not any(old <= new for old in clauses):
                    clauses.append(new)
                    lines.append(Step(len(clauses), formula(new), Rule.RESOLUTION, (i, j)))
    return Proof(tuple(lines))
