"""The SAT solver. Minisat answers nearly every call. Where it cannot do so quickly, Gaussian
elimination is tried (`parity.py`), and then CaDiCaL (`portfolio.py`)."""

from collections.abc import Callable, Container, Iterable, Sequence

from pysat.solvers import Minicard, Minisat22

from logicagent.kb.sat import parity
from logicagent.kb.sat.bounds import Problem, encode_bounds
from logicagent.kb.sat.portfolio import Portfolio

Satisfiable = Callable[[Sequence[int]], bool]  # under these assumptions

_QUICK = 20_000  # conflicts: about a tenth of a second


class Solver:
    """An incremental solver. Questions are put as assumptions, which it then forgets."""

    _backend = Minisat22  # python-sat's fastest on easy input

    def __init__(self, clauses: Iterable[Sequence[int]] = ()) -> None:
        self._solver = self._last = self._backend()  # the last to answer has the model or core
        self._clauses: list[Sequence[int]] = []
        self._portfolio: Portfolio | None = None
        self.add(clauses)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        for clause in clauses:
            self._clauses.append(clause)
            self._solver.add_clause(clause)

    def satisfiable(self, assumptions: Sequence[int] = ()) -> bool:
        answer = self.satisfiable_within(_QUICK, assumptions)
        return self._hard(assumptions) if answer is None else answer

    def solve(self, assumptions: Sequence[int]) -> list[int] | None:
        """A model, or None. False is tried first, so that little is true without need."""
        self._solver.set_phases(range(-self._solver.nof_vars(), 0))
        return self.model() if self.satisfiable(assumptions) else None

    def satisfiable_within(self, conflicts: int, assumptions: Sequence[int] = ()) -> bool | None:
        """None if that many conflicts do not settle it, even with the help of parity."""
        answer = self._search(conflicts, assumptions)
        if answer is None and (learnt := parity.consequences(self._clauses, assumptions)):
            self.add(learnt)
            return self._search(min(conflicts, _QUICK), assumptions)
        return answer

    def _search(self, conflicts: int, assumptions: Sequence[int]) -> bool | None:
        """None if Minisat meets that many conflicts. Expecting an interrupt keeps python-sat from
        catching Ctrl-C itself."""
        self._last = self._solver
        self._solver.conf_budget(conflicts)
        answer: bool | None = self._solver.solve_limited(assumptions, expect_interrupt=True)
        return answer

    def _hard(self, assumptions: Sequence[int]) -> bool:
        self._portfolio = self._portfolio or Portfolio()
        answer, self._last = self._portfolio.solve(self._clauses, assumptions)
        return answer

    def model(self) -> list[int]:
        """The true literals, by variable, after a satisfiable call."""
        model: list[int] = self._last.get_model()
        return model

    def core(self) -> set[int]:
        """The assumptions that an unsatisfiable call depended on."""
        return set(self._last.get_core() or ())

    def effort(self) -> tuple[int, int]:
        """How many conflicts Minisat has met in all calls, and how many variables it has set."""
        stats = self._solver.accum_stats()
        return stats["conflicts"], stats["propagations"]

    def backbone(
        self,
        variables: Container[int],
        assumptions: Sequence[int] = (),
        satisfiable: Satisfiable | None = None,
    ) -> list[int] | None:
        """The literals on these variables that hold in every model; None if there is no model.
        A caller that limits the effort gives its own `satisfiable`."""
        satisfiable = satisfiable or self.satisfiable
        if not satisfiable(assumptions):
            return None
        forced, candidates = [], [each for each in self.model() if abs(each) in variables]
        self._solver.set_phases([-each for each in candidates])  # to rule out many at once
        while candidates:
            candidate = candidates.pop()
            if satisfiable([*assumptions, -candidate]):
                model = set(self.model())
                candidates = [each for each in candidates if each in model]
                self._solver.set_phases([-each for each in candidates])
            else:
                forced.append(candidate)
                self.add([[candidate, *(-each for each in assumptions)]])  # to help with the rest
        return forced[::-1]


class CountingSolver(Solver):
    """MiniCard takes counts whole, which spares the clauses of a counter."""

    _backend = Minicard

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self._problem = problem
        for low, high, literals in problem:
            self._solver.add_atmost(literals, high)
            if low == 1:
                self._solver.add_clause(literals)
            elif low > 1:
                self._solver.add_atmost([-each for each in literals], len(literals) - low)

    def _hard(self, assumptions: Sequence[int]) -> bool:
        """CaDiCaL needs the counters after all. They take the variables that are unused so far."""
        if self._portfolio is None:
            groups, _ = encode_bounds(self._problem, self._solver.nof_vars())
            self._clauses += [clause for group in groups for clause in group]
        return super()._hard(assumptions)
