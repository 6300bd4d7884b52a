"""Constraints on numbered literals, and how to ready them for counting."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count

from logicagent.kb.columns import every_row, variable_columns

Bounded = tuple[int, int, frozenset[int]]  # between low and high of these literals are true
DENSE = 10**9  # the rank of variables that have no narrow place to cut
TABULATED = 18  # with up to this many variables, a truth table is quicker than a search
SMALL = 30  # with up to this many, choosing their order would take longer than it saves
_WIDE = 12  # literals in a clause, or neighbours of a variable


def clause(literals: Iterable[int]) -> Bounded:
    unique = frozenset(literals)
    return 1, len(unique), unique


def variables_of(constraints: Sequence[Bounded]) -> set[int]:
    return set(map(abs, frozenset().union(*[literals for _, _, literals in constraints])))


def occurrences(constraints: Sequence[Bounded]) -> dict[int, list[int]]:
    """For each variable, the positions of the constraints that have it."""
    occurs = defaultdict(list)
    for i, (_, _, literals) in enumerate(constraints):
        for literal in literals:
            occurs[abs(literal)].append(i)
    return occurs


def split_wide_clauses(constraints: Sequence[Bounded], variables: int) -> tuple[list[Bounded], int]:
    """Each wide clause as a tree of ∨ gates, whose new variables change no count."""
    narrow = []
    for low, high, literals in constraints:
        if (low, high) != (1, len(literals)) or high <= _WIDE:
            narrow.append((low, high, literals))
            continue
        queue = sorted(literals, key=abs)
        for i in range(0, 2 * len(literals) - 4, 2):
            variables += 1
            a, b, gate = queue[i], queue[i + 1], variables
            narrow += [clause([-gate, a, b]), clause([gate, -a]), clause([gate, -b])]
            queue.append(gate)
        narrow.append(clause(queue[-2:]))
    return narrow, variables


def elimination_ranks(constraints: Sequence[Bounded]) -> dict[int, int]:
    """A minimum-degree elimination order. Branching on high ranks first cuts a long, thin
    problem in halves, again and again.

    Each round removes variables that have few neighbours and are not next to one another, and
    joins up the neighbours of each. A variable's rank is the round that removed it.
    """
    rank: dict[int, int] = {}
    neighbours: dict[int, set[int]] = defaultdict(set)
    for _, _, literals in constraints:
        variables = set(map(abs, literals))
        rank.update(dict.fromkeys(variables, DENSE))
        for variable in variables if len(variables) <= 4 * _WIDE else ():
            neighbours[variable] |= variables
    for round_ in count():
        order = sorted(neighbours, key=lambda variable: len(neighbours[variable]))
        if not order or len(neighbours[order[0]]) > _WIDE:
            break
        few, touched = min(len(neighbours[order[0]]) * 3 // 2 + 1, _WIDE), set()
        for variable in order:
            if variable not in touched and len(neighbours[variable]) <= few:
                rank[variable] = round_
                around = neighbours.pop(variable) - {variable}
                touched |= around
                for other in around:
                    neighbours[other] |= around
                    neighbours[other].remove(variable)
    return rank


def count_by_table(constraints: Sequence[Bounded]) -> int | None:
    """The number of models of clauses on few variables; None for any other constraints."""
    variables = variables_of(constraints)
    if len(variables) > TABULATED:
        return None
    every, true, false = _columns(len(variables))
    column = dict(zip(variables, true)) | dict(zip([-each for each in variables], false))
    for low, high, literals in constraints:
        if low != 1 or high < len(literals):
            return None
        rows = 0
        for literal in literals:
            rows = rows | column[literal] if rows else column[literal]
        every &= rows
    return every.bit_count()


@cache
def _columns(variables: int) -> tuple[int, list[int], list[int]]:
    """All rows, and those where each variable is true and false, with a bit for each row."""
    every, true = every_row(variables), variable_columns(variables)
    return every, true, [every ^ each for each in true]
