"""The SAT solver. Minisat answers nearly every call. Where it cannot do so quickly, Gaussian
elimination is tried (`parity.py`), and then CaDiCaL."""

import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pysat.solvers import Cadical195, Minicard, Minisat22, pysolvers

from logicagent import progress
from logicagent.kb.sat import parity
from logicagent.kb.sat.tseitin import Clauses, Constraints, encode_bounds

FindModel = Callable[[Sequence[int]], list[int] | None]  # under these assumptions

_QUICK = 20_000  # conflicts: about a tenth of a second
# python-sat reads Minisat's budget of conflicts as a C long, into 64 bits. Where a long has 32
# (Windows, a browser), the other half is garbage, so CaDiCaL takes the quick calls as well.
_MINISAT_KEEPS_BUDGET = struct.calcsize("l") == 8


class Solver:
    """An incremental solver. Questions are put as assumptions, which it then forgets."""

    def __init__(self, clauses: Iterable[Sequence[int]] = ()) -> None:
        self._clauses: list[Sequence[int]] = []
        self._quick = self._last = self._quick_solver()  # the last to answer has the model or core
        self._strong: _CaDiCaL | None = None
        self._given_to_strong = 0  # of the clauses
        self.add(clauses)

    def _quick_solver(self) -> Any:
        """Minisat is python-sat's fastest on easy input. The options make CaDiCaL like it: it
        tries False first, makes no lucky guess, and keeps no decisions from the last call."""
        return Minisat22() if _MINISAT_KEEPS_BUDGET else _CaDiCaL(phase=0, lucky=0, ilb=0)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        for clause in clauses:
            self._clauses.append(clause)
            self._quick.add_clause(clause)

    def satisfiable(self, assumptions: Sequence[int] = ()) -> bool:
        answer = self.satisfiable_within(_QUICK, assumptions)
        return self._hard(assumptions) if answer is None else answer

    def find(self, assumptions: Sequence[int] = ()) -> list[int] | None:
        """Any model, or None."""
        return self.model() if self.satisfiable(assumptions) else None

    def solve(self, assumptions: Sequence[int]) -> list[int] | None:
        """The same, but False is tried first, so that little is true without need."""
        self._quick.set_phases(range(-self._quick.nof_vars(), 0))
        return self.find(assumptions)

    def satisfiable_within(self, conflicts: int, assumptions: Sequence[int] = ()) -> bool | None:
        """None if that many conflicts do not settle it, even with the help of parity."""
        answer = self._search(self._quick, conflicts, assumptions)
        if answer is None and (learnt := parity.consequences(self._clauses, assumptions)):
            self.add(learnt)
            return self._search(self._quick, min(conflicts, _QUICK), assumptions)
        return answer

    def _search(self, solver: Any, conflicts: int, assumptions: Sequence[int]) -> bool | None:
        """None at that many conflicts. Expecting an interrupt leaves Ctrl-C to Python."""
        self._last = solver
        solver.conf_budget(conflicts)
        answer: bool | None = solver.solve_limited(assumptions, expect_interrupt=True)
        return answer

    def _hard(self, assumptions: Sequence[int]) -> bool:
        """CaDiCaL searches in short runs, since Ctrl-C takes effect only between them."""
        self._strong = self._strong or _CaDiCaL(shrink=0)  # shrinking slows pigeonholes tenfold
        self._strong.append_formula(self._clauses[self._given_to_strong :])
        self._given_to_strong = len(self._clauses)
        while (answer := self._search(self._strong, _QUICK, assumptions)) is None:
            progress.done["conflicts"] += _QUICK
        return answer

    def model(self) -> list[int]:
        """After a satisfiable call, the true literals: that of variable v is at index v - 1."""
        model: list[int] = self._last.get_model()
        return model

    def models(self, variables: Sequence[int]) -> Iterator[list[int]]:
        """Each assignment to these variables that extends to a model. It is then ruled out."""
        self.add([variable, -variable] for variable in variables)  # so that a model has them all
        while (model := self.find()) is not None:
            literals = [model[variable - 1] for variable in variables]
            yield literals
            self.add([[-literal for literal in literals]])

    def core(self) -> set[int]:
        """The assumptions that an unsatisfiable call depended on."""
        return set(self._last.get_core() or ())

    def effort(self) -> tuple[int, int]:
        """How many conflicts all calls within a budget have met, and how many variables set."""
        stats = self._quick.accum_stats()
        return stats["conflicts"], stats["propagations"]

    def backbone(
        self, variables: Iterable[int], assumed: Sequence[int] = (), find: FindModel | None = None
    ) -> list[int] | None:
        """The literals on these variables that hold in every model; None if there is no model.
        A caller that limits the effort, or keeps the models, gives its own `find`."""
        find, forced = find or self.find, []
        if (model := find(assumed)) is None:
            return None
        candidates = [model[variable - 1] for variable in variables if variable <= len(model)]
        self._quick.set_phases([-literal for literal in candidates])  # to rule out many at once
        while candidates:
            candidate = candidates.pop()
            if (model := find([*assumed, -candidate])) is not None:
                candidates = [kept for kept in candidates if model[abs(kept) - 1] == kept]
                self._quick.set_phases([-literal for literal in candidates])
            else:
                forced.append(candidate)  # as a clause, it helps with the rest
                self.add([[candidate, *(-literal for literal in assumed)]])
        return forced[::-1]


class CountingSolver(Solver):
    """MiniCard takes counts whole. CaDiCaL needs them as clauses, on extra variables that come
    after those of the `problem`. So what is added later must have no others."""

    def __init__(self, problem: Constraints) -> None:
        super().__init__()
        self._problem = problem
        if not _MINISAT_KEEPS_BUDGET:
            self.add(self._counters())
            return
        for low, high, literals in problem:
            self._quick.add_atmost(literals, high)
            if low == 1:
                self._quick.add_clause(literals)
            elif low > 1:
                self._quick.add_atmost([-literal for literal in literals], len(literals) - low)

    def _quick_solver(self) -> Any:
        return Minicard() if _MINISAT_KEEPS_BUDGET else super()._quick_solver()

    def _hard(self, assumptions: Sequence[int]) -> bool:
        self._clauses += self._counters()
        return super()._hard(assumptions)

    def _counters(self) -> Clauses:
        """The clauses of the counts, the first time that they are asked for."""
        problem, self._problem = self._problem, ()
        counted = [abs(literal) for _, _, literals in problem for literal in literals]
        groups, _ = encode_bounds(problem, max([self._quick.nof_vars(), *counted]))
        return [clause for group in groups for clause in group]


class Renumbering(dict[int, int]):
    """Each literal's new number. Variables are numbered from 1, as they are first looked up.

    >>> new = Renumbering()
    >>> new[-70], new[5], new[70], new.old(-2)
    (-1, 2, 1, -5)
    """

    def __init__(self) -> None:
        self.variables: list[int] = []  # their old numbers, in the new order

    def __missing__(self, literal: int) -> int:
        self.variables.append(variable := abs(literal))
        self[variable], self[-variable] = len(self.variables), -len(self.variables)
        return self[literal]

    def of(self, literals: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(self.__getitem__, literals))

    def old(self, literal: int) -> int:
        return self.variables[literal - 1] if literal > 0 else -self.variables[-literal - 1]


class _CaDiCaL(Cadical195):  # type: ignore[misc]
    """Made to behave as python-sat's Minisat does, in two ways.

    It leaves Ctrl-C to Python, where `Cadical195` would catch it and jump out of the search. And
    it keeps its model or core: to ask CaDiCaL for one after a clause is added aborts the process.
    """

    def __init__(self, **options: int) -> None:
        super().__init__()
        self.configure(options)

    def solve_limited(self, assumptions: Sequence[int], expect_interrupt: bool) -> bool | None:
        self.prev_assumps = list(assumptions)
        sign = pysolvers.cadical195_solve_lim(self.cadical, self.prev_assumps, not expect_interrupt)
        self.status = sign > 0 if sign else None
        self._model, self._core = super().get_model(), super().get_core()
        return self.status

    def get_model(self) -> Any:
        return self._model

    def get_core(self) -> Any:
        return self._core
