"""Random k-CNF sentences, on which the hardness of satisfiability is measured.

>>> print(random_cnf(k=2, m=3, n=4, seed=1).formula)
(x2 ∨ ¬x3) ∧ (¬x1 ∨ ¬x2) ∧ (x1 ∨ ¬x4)
"""

from math import comb
from random import Random

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.normal_forms import CNF
from logicagent.kb.syntax.formula import Symbol


def random_cnf(k: int, m: int, n: int, seed: int = 0) -> CNF:
    """The textbook's CNF_k(m, n): m different clauses over the symbols x1 to xn. Each has k
    different symbols, and every such clause is as likely as any other."""
    _check_sizes(k, m, n)
    random = Random(seed)
    clauses: dict[tuple[int, ...], None] = {}
    while len(clauses) < m:
        chosen = sorted(random.sample(range(1, n + 1), k))
        clauses[tuple(random.choice((variable, -variable)) for variable in chosen)] = None
    return CNF(list(map(list, clauses)), [Symbol(f"x{number}") for number in range(1, n + 1)])


def _check_sizes(k: int, m: int, n: int) -> None:
    if k < 1 or m < 0:
        raise InputError(f"there cannot be {m:,} clauses of {k:,} literals")
    if k > n:
        raise InputError(f"a clause of {k:,} literals needs {k:,} symbols or more, not {n:,}")
    limits.require(n, limits.VARIABLES, "symbols")
    limits.require(m, limits.SENTENCES, "clauses")
    limits.require(k * m, limits.LITERALS, "literals")
    if m > 2**k and m > (possible := comb(n, k) * 2**k):  # the first test spares a huge `comb`
        raise InputError(
            f"{n:,} symbols make only {possible:,} different clauses of {k} literals, not {m:,}"
        )
