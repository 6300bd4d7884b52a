"""Unit propagation, which remembers why each literal became true.

A *constraint* says that between `low` and `high` of its literals are true; a clause is the case
of at least one. Keeping "exactly one wumpus" whole, and not as a counter's clauses, is what lets
a cave of any size be reasoned about square by square.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from logicagent.kb.sat.tseitin import Bounded
from logicagent.kb.sentence import Sentence


class Conflict(Exception):
    """The constraints have no model."""


class Constraint:
    """What is left of a constraint: `low` and `high` count only the literals still open.

    An open literal is `linked` if its variable is in another constraint too, and else `private`.
    Dictionaries serve as ordered sets.
    """

    __slots__ = ("high", "linked", "literals", "low", "private", "sentence")

    def __init__(self, sentence: Sentence, literals: Sequence[int], low: int, high: int) -> None:
        self.sentence, self.literals, self.low, self.high = sentence, literals, low, high
        self.linked: dict[int, None] = {}
        self.private: dict[int, None] = {}

    @property
    def room(self) -> int:
        """How many of its literals are open."""
        return len(self.linked) + len(self.private)

    def __contains__(self, literal: int) -> bool:
        return literal in self.linked or literal in self.private

    def always_holds(self) -> bool:
        return self.low <= 0 and self.high >= self.room

    def rest(self) -> Bounded:
        """The bounds that are left, and the open literals."""
        return max(self.low, 0), min(self.high, self.room), (*self.linked, *self.private)

    def can_spare(self, literal: int, among: int) -> bool:
        """Whether other private literals can stand in, if this and `among` - 1 more are false."""
        return literal in self.private and len(self.private) - among >= self.low


class Bound(NamedTuple):
    """One bound of a sentence's constraint: the lower (sign 1) or the upper (sign -1)."""

    sentence: Sentence
    literals: Sequence[int]
    sign: int

    def bounds(self, literal: int) -> Sequence["Bound"]:
        return (self,)


class Reason(Protocol):
    def bounds(self, literal: int) -> Sequence[Bound]:
        """The bounds that force `literal`, given what was true before it."""


class Propagator:
    def __init__(self) -> None:
        self.trail: list[int] = []  # the true literals, in the order found
        self.position: dict[int, int] = {}  # of each on the trail
        self.reasons: list[Reason] = []  # for each on the trail
        self.occurs: dict[int, list[Constraint]] = {}  # by open variable
        self.changed: dict[Constraint, None] = {}  # for the caller to look into, and clear
        self._done = 0  # how much of the trail has been propagated

    def add_clauses(self, sentence: Sentence, clauses: Iterable[Sequence[int]]) -> None:
        """Most clauses are satisfied or unit on arrival, and are never stored."""
        true = self.position.keys()
        for clause in filter(true.isdisjoint, clauses):
            left = [literal for literal in clause if -literal not in true]
            if len(left) == 1:
                self.assign(left, Bound(sentence, clause, 1))
            elif {-literal for literal in left}.isdisjoint(left):
                self.add(sentence, [*dict.fromkeys(clause)], 1)

    def add(
        self, sentence: Sentence, literals: Sequence[int], low: int, high: int | None = None
    ) -> None:
        """Add a constraint on literals whose variables all differ."""
        constraint = Constraint(sentence, literals, low, len(literals) if high is None else high)
        for literal in literals:
            if literal in self.position:
                constraint.low -= 1
                constraint.high -= 1
            elif -literal not in self.position:
                others = self.link(literal)
                (constraint.linked if others else constraint.private)[literal] = None
                others.append(constraint)
        self._check(constraint)
        self._propagate()

    def link(self, literal: int) -> list[Constraint]:
        """The constraints on an open literal's variable, which is private to none from now on."""
        others = self.occurs.setdefault(abs(literal), [])
        if len(others) == 1:
            for either in literal, -literal:
                if either in others[0].private:
                    others[0].linked[either] = others[0].private.pop(either)
        return others

    def assign(self, literals: Sequence[int], reason: Reason) -> None:
        self._enqueue(literals, reason)
        self._propagate()

    def _enqueue(self, literals: Sequence[int], reason: Reason) -> None:
        for literal in literals:
            if -literal in self.position:
                raise Conflict
            if literal not in self.position:
                self.position[literal] = len(self.trail)
                self.trail.append(literal)
                self.reasons.append(reason)

    def _propagate(self) -> None:
        while self._done < len(self.trail):
            literal = self.trail[self._done]
            self._done += 1
            # Latest first: a percept makes a plainer reason than an axiom about the whole world.
            for constraint in reversed(self.occurs.pop(abs(literal), ())):
                linked, private = constraint.linked, constraint.private
                if literal in private or literal in linked:
                    del (private if literal in private else linked)[literal]
                    constraint.low -= 1
                    constraint.high -= 1
                elif -literal in private or -literal in linked:
                    del (private if -literal in private else linked)[-literal]
                else:
                    continue
                self._check(constraint)

    def _check(self, constraint: Constraint) -> None:
        """If a bound leaves the open literals no choice, queue them."""
        low, high = constraint.low, constraint.high
        room = len(constraint.linked) + len(constraint.private)
        if low > room or high < 0 or low > high:
            raise Conflict
        if low < room and high > 0:
            self.changed[constraint] = None
        elif room:
            sign = 1 if low == room else -1
            forced = [sign * literal for literal in (*constraint.linked, *constraint.private)]
            self._enqueue(forced, Bound(constraint.sentence, constraint.literals, sign))
            constraint.linked, constraint.private = {}, {}  # it has nothing more to say
            constraint.low = constraint.high = 0
