"""What the SAT solver finds in one connected group of constraints, where propagation stops.

The private literals of a constraint are interchangeable, so one stand-in speaks for them all.
The group is then renumbered from 1, so that the same small problem always looks the same.
"""

from collections.abc import Iterable, Sequence

from logicagent.kb.incremental.backbone import backbone, core
from logicagent.kb.incremental.connected import connected
from logicagent.kb.incremental.propagation import Bound, Conflict, Constraint, Propagator
from logicagent.kb.sat.solver import Renumbering
from logicagent.kb.sat.tseitin import Bounded


def _needed(constraint: Constraint) -> int:
    """The lower bound, if all the private literals behind the stand-in are true."""
    return constraint.low - max(len(constraint.private) - 1, 0)


def _links(constraint: Constraint) -> Iterable[int] | None:
    """None if the constraint can be met whatever the others need."""
    size = len(constraint.linked) + bool(constraint.private)
    return None if _needed(constraint) <= 0 and constraint.high >= size else constraint.linked


class Component:
    """The constraints that can be reached from `seeds` through open variables."""

    def __init__(self, seeds: Iterable[Constraint], propagator: Propagator) -> None:
        self.constraints = connected(seeds, _links, propagator.occurs, set())
        self.problem: list[Bounded] = []
        self.since = len(propagator.trail)  # what it takes as given lies before this
        self._new = Renumbering()
        self._private: dict[int, Iterable[int]] = {}  # by stand-in, all that it speaks for
        self._found: dict[int, int] = {}  # the renumbered literal behind each forced one
        for constraint in self.constraints:
            literals = list(constraint.linked)
            if constraint.private:
                literals.append(next(iter(constraint.private)))
                self._private[literals[-1]] = constraint.private
            low, high = max(_needed(constraint), 0), min(constraint.high, len(literals))
            self.problem.append((low, high, self._new.of(literals)))

    def forced(self) -> list[int]:
        """The open literals that are true in every model."""
        if len(self.problem) < 2:
            return []  # propagation misses nothing in a lone constraint
        found = backbone(tuple(self.problem))
        if found is None:
            raise Conflict
        for new in found:
            old = self._new.old(new)
            alike = self._private.get(old) or [-other for other in self._private.get(-old, [-old])]
            self._found |= dict.fromkeys(alike, new)
        return list(self._found)

    def allows(self, literals: Iterable[int]) -> bool:
        """Whether these open literals, none of them private, can be true together."""
        units = [(1, 1, (self._new[literal],)) for literal in literals if literal in self._new]
        return len(units) < 2 or backbone((*self.problem, *units)) is not None

    def bounds(self, literal: int) -> Sequence[Bound]:
        """The bounds that force `literal`. Worked out only if someone asks."""
        bounds = core(tuple(self.problem), self._found[literal])
        chosen = [(self.constraints[i // 2], -1 if i % 2 else 1) for i in bounds]
        return [Bound(kept.sentence, kept.literals, sign) for kept, sign in chosen]
