"""Constraints on numbered literals, which is the form in which every counter takes them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_

from logicagent.kb.columns import between, every_row, variable_columns

Bounded = tuple[int, int, frozenset[int]]  # between low and high of these literals are true
WIDE = 12  # a constraint with more literals than this is wide
_TABULATED = 18  # with up to this many variables, a truth table is quicker than a search


def clause(literals: Iterable[int]) -> Bounded:
    unique = frozenset(literals)
    return 1, len(unique), unique


def is_clause(constraint: Bounded) -> bool:
    low, high, literals = constraint
    return low == 1 and high == len(literals)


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
    for constraint in constraints:
        _, _, literals = constraint
        if len(literals) <= WIDE or not is_clause(constraint):
            narrow.append(constraint)
            continue
        queue = sorted(literals, key=abs)
        for i in range(0, 2 * len(literals) - 4, 2):
            variables += 1
            a, b, gate = queue[i], queue[i + 1], variables
            narrow += [clause([-gate, a, b]), clause([gate, -a]), clause([gate, -b])]
            queue.append(gate)
        narrow.append(clause(queue[-2:]))
    return narrow, variables


def count_by_table(constraints: Sequence[Bounded]) -> int | None:
    """The number of models, by a truth table. None if there are too many variables for one."""
    variables = variables_of(constraints)
    if len(variables) > _TABULATED:
        return None
    rows, true, false = _columns(len(variables))
    column = dict(zip(variables, true)) | dict(zip([-each for each in variables], false))
    for constraint in constraints:
        low, high, literals = constraint
        columns = [column[each] for each in literals]
        rows &= reduce(or_, columns) if is_clause(constraint) else between(low, high, columns, rows)
    return rows.bit_count()


@cache
def _columns(variables: int) -> tuple[int, list[int], list[int]]:
    """All rows, and those where each variable is true and false, with a bit for each row."""
    every, true = every_row(variables), variable_columns(variables)
    return every, true, [every ^ each for each in true]
