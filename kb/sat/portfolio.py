"""For a hard call: two settings of CaDiCaL take turns, so that neither's weakness is fatal.

The *stable* one seldom restarts, and is the quicker on most input. The *focused* one restarts
often. On some input, such as an ordering with no least element, it is quicker by far.
"""

import sys
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from pysat.solvers import Cadical195

from logicagent import progress
from logicagent.kb.sat.tseitin import Clauses

_TURN = 10_000  # conflicts: about a tenth of a second


class Portfolio:
    def __init__(self) -> None:
        focused = _Member(stabilize=0)
        stable = _Member(stabilizeonly=1, shrink=0)  # to shrink learnt clauses slows pigeonholes
        self._order = [focused] + 7 * [stable]

    def solve(self, clauses: Clauses, assumptions: Sequence[int]) -> tuple[bool, Any]:
        """Whether there is a model, and python-sat's solver that has it or the core.
        The list of clauses may grow from one call to the next."""
        turns = cycle(self._order)
        while True:
            member = next(turns)
            if (answer := member.take_turn(clauses, assumptions)) is not None:
                return answer, member.solver
            progress.done["conflicts"] += _TURN


class _Member:
    """A CaDiCaL, which keeps what it learns from one turn to the next."""

    def __init__(self, **options: int) -> None:
        self.solver, self._given = Cadical195(), 0
        self.solver.configure(options)

    def take_turn(self, clauses: Clauses, assumptions: Sequence[int]) -> bool | None:
        """None if it is not settled yet. Ctrl-C takes effect when the turn ends."""
        self.solver.append_formula(clauses[self._given :])
        self._given = len(clauses)
        if sys.platform == "emscripten":  # Pyodide has neither threads nor Ctrl-C
            return self._search(assumptions)
        from concurrent.futures import ThreadPoolExecutor

        # In the main thread, python-sat would catch Ctrl-C itself, and jump out of the solver.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(self._search, assumptions).result()

    def _search(self, assumptions: Sequence[int]) -> bool | None:
        self.solver.conf_budget(_TURN)
        answer: bool | None = self.solver.solve_limited(assumptions)
        return answer
