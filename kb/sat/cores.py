"""Unsatisfiable cores: which of some groups of clauses are enough for a contradiction.

Each group gets a *selector*, a new variable that switches its clauses on when it is assumed. The
solver names the selectors that it used, and leaving each out in turn makes that set minimal.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.sat.solver import Renumbering, Solver
from logicagent.kb.sat.tseitin import Clauses


class Core(NamedTuple):
    positions: list[int]  # of the groups
    minimal: bool  # whether it is known that none of them can be spared


def find_core(groups: Sequence[Clauses], given: Clauses, visits: int | None = None) -> Core | None:
    """Groups that contradict `given`, or None if all of them together do not. The last are spared
    first. The core is minimal, unless `visits` limits how many variables the solver may set."""
    first = max(map(abs, set(chain.from_iterable(chain(given, *groups)))), default=0) + 1
    solver = Solver(given)
    solver.add([[*clause, -on] for on, group in enumerate(groups, first) for clause in group])
    satisfiable = partial(_within_limits, solver, visits) if visits else solver.satisfiable
    needed, untried = [], list(range(first, first + len(groups)))  # selectors
    with suppress(LimitError):
        if satisfiable(untried):
            return None
        untried = _used(solver, untried)
        if len(groups) > 1000 + 2 * len(untried):  # far fewer are left, so start again with those
            return _among([on - first for on in untried], groups, given, visits)
        if visits:  # give up at once if the selectors alone would use them up
            limits.require(len(untried) ** 2 // 2, visits, "selectors to set")
        while untried:
            if satisfiable(untried[:-1]):
                needed.append(untried.pop())
                solver.add([[needed[-1]]])
            else:
                untried = _used(solver, untried)
    return Core([on - first for on in untried + needed[::-1]], minimal=not untried)


def _within_limits(solver: Solver, visits: int, selectors: Sequence[int]) -> bool:
    limits.require(solver.effort()[1], visits, "variables set")
    answer = solver.satisfiable_within(limits.CORE_CONFLICTS, selectors)
    if answer is None:
        raise LimitError(f"more than {limits.CORE_CONFLICTS:,} conflicts in one call")
    return answer


def _used(solver: Solver, selectors: list[int]) -> list[int]:
    """Those that the last call depended on. The others are switched off for good."""
    core = solver.core()
    solver.add([[-on] for on in selectors if on not in core])
    return [on for on in selectors if on in core]


def _among(
    kept: list[int], groups: Sequence[Clauses], given: Clauses, visits: int | None
) -> Core | None:
    """Start again with only the `kept` groups, on variables from 1 with no gaps."""
    new = Renumbering()
    renumbered = [list(map(new.of, groups[i])) for i in kept]
    core = find_core(renumbered, list(map(new.of, given)), visits)
    return core and Core([kept[i] for i in core.positions], core.minimal)
