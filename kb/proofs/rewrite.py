"""The standard equivalences as rewriting laws, from which the textbook's steps to CNF are made.

A *law* rewrites a formula at its top, or returns None where it does not apply.

>>> from logicagent import parse
>>> print(everywhere(eliminate_implication, parse("A => (B => C)")))
¬A ∨ (¬B ∨ C)
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, product
from math import comb, prod
from operator import is_

from logicagent import limits
from logicagent.kb.syntax.formula import (
    And,
    AtLeast,
    AtMost,
    Count,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Xor,
    all_of,
    any_of,
    operands,
    opposite,
)

Law = Callable[[Formula], Formula | None]
_DUAL: dict[type[Formula], type[Formula]] = {And: Or, Or: And}


def eliminate_biconditional(formula: Formula) -> Formula | None:
    match formula:
        case Iff(args=(a, b)):
            return And(Implies(a, b), Implies(b, a))
    return None


def eliminate_implication(formula: Formula) -> Formula | None:
    match formula:
        case Implies(args=(a, b)):
            return Or(~a, b)
    return None


def eliminate_xor(formula: Formula) -> Formula | None:
    """α ⊕ β is (α ∨ β) ∧ (¬α ∨ ¬β). A longer run is split in halves, to stay shallow."""
    if type(formula) is not Xor:
        return None
    args, half = formula.args, len(formula.args) // 2
    if not half:
        return any_of(args)
    a, b = (part[0] if len(part) == 1 else Xor(*part) for part in (args[:half], args[half:]))
    return And(Or(a, b), Or(~a, ~b))


def eliminate_count(formula: Formula) -> Formula | None:
    """At least k of n: any n-k+1 of them hold a true one. At most k: any k+1 hold a false one."""
    if not isinstance(formula, Count):
        return None
    (low, high), n = formula.bounds, len(formula.args)
    if low > n:
        return Or()
    groups = [(formula.args, n - low + 1), (tuple(~arg for arg in formula.args), high + 1)]
    _require_clauses(*((comb(n, size), size) for _, size in groups if size <= n))
    return all_of(
        any_of(chosen) for args, size in groups if size <= n for chosen in combinations(args, size)
    )


def negate_count(formula: Formula) -> Formula | None:
    """A count is false when too few of its operands are true, or too many."""
    match formula:
        case Not(args=(Count(bounds=(low, high), args=args),)):
            too_few = [AtMost(low - 1, *args)] if low else []
            too_many = [AtLeast(high + 1, *args)] if high < len(args) else []
            return any_of([*too_few, *too_many])
    return None


def double_negation(formula: Formula) -> Formula | None:
    match formula:
        case Not(args=(Not(args=(a,)),)):
            return a
    return None


def de_morgan(formula: Formula) -> Formula | None:
    match formula:
        case Not(args=(And() | Or() as inner,)) if inner.args:
            return _DUAL[type(inner)](*map(opposite, inner.args))
    return None


def negate_constant(formula: Formula) -> Formula | None:
    """¬True is False, and ¬False is True."""
    match formula:
        case Not(args=(And(args=()) | Or(args=()) as constant,)):
            return _DUAL[type(constant)]()
    return None


def flatten(formula: Formula) -> Formula | None:
    """Associativity: (α ∨ β) ∨ γ is α ∨ β ∨ γ."""
    kind = type(formula)
    if kind in _DUAL and any(type(arg) is kind for arg in formula.args):
        return kind(*(part for arg in formula.args for part in operands(arg, kind)))
    return unwrap(formula)


def unwrap(formula: Formula) -> Formula | None:
    """A run of one operand is that operand, and is written so."""
    if type(formula) in (And, Or, Xor) and len(formula.args) == 1:
        return formula.args[0]
    return Or() if type(formula) is Xor and not formula.args else None


def distribute(formula: Formula, outer: type[Formula] = Or) -> Formula | None:
    """α ∨ (β ∧ γ) is (α ∨ β) ∧ (α ∨ γ). With `outer` And, the connectives change places."""
    inner = _DUAL[outer]
    if type(formula) is not outer or not any(type(arg) is inner for arg in formula.args):
        return None
    choices = [operands(arg, inner) for arg in formula.args]
    _require_clauses((prod(map(len, choices)), len(choices)))
    return inner(*(outer(*chosen) for chosen in product(*choices)))


def simplify(formula: Formula) -> Formula | None:
    """α ∨ α is α, and α ∨ ¬α and α ∨ True are True. α ∧ α is α, and α ∧ False is False."""
    kind, args = type(formula), formula.args
    if kind not in _DUAL:
        return negate_constant(formula)
    dual, present = _DUAL[kind], set(args)
    if dual() in present or (kind is Or and any(opposite(arg) in present for arg in args)):
        return dual()
    unique: dict[frozenset[Formula], Formula] = {}
    for arg in args:
        if arg != kind():
            unique.setdefault(frozenset(operands(arg, dual)), arg)
    return kind(*unique.values()) if len(unique) < len(args) else None


def either(*laws: Law) -> Law:
    """The law that applies the first of `laws` that fits."""
    return lambda formula: next((new for law in laws if (new := law(formula)) is not None), None)


def everywhere(law: Law, formula: Formula) -> Formula:
    """Apply `law`, from the inside out, until it fits nowhere. Shared parts are done once."""
    return _rewritten(law, {}, formula)


def _rewritten(law: Law, done: dict[int, tuple[Formula, Formula]], part: Formula) -> Formula:
    """`done` holds results by id, each beside the part that keeps that id taken."""
    if not part.depth:  # no law rewrites a symbol
        return part
    if id(part) not in done:
        limits.require(len(done), limits.WRITTEN_SIZE, "parts or more to rewrite")
        args = list(map(partial(_rewritten, law, done), part.args))
        result = part if all(map(is_, args, part.args)) else part.with_args(args)
        if (rewritten := law(result)) is not None:
            result = _rewritten(law, done, rewritten)
        done[id(part)] = done[id(result)] = result, part
    return done[id(part)][0]


def written_size(formulas: Iterable[Formula]) -> int:
    """How many symbols and connectives would be written, which shared parts can hide."""
    sizes: dict[int, tuple[int, Formula]] = {}

    def size(part: Formula) -> int:
        if id(part) not in sizes:
            sizes[id(part)] = 1 + sum(map(size, part.args)), part
        return sizes[id(part)][0]

    return sum(map(size, formulas))


def require_writable(formulas: Iterable[Formula]) -> None:
    limits.require(written_size(formulas), limits.WRITTEN_SIZE, "symbols and connectives")


def _require_clauses(*batches: tuple[int, int]) -> None:
    """Each batch is a number of clauses, and their width."""
    limits.require(sum(count for count, _ in batches), limits.CLAUSES, "clauses")
    limits.require(sum(count * width for count, width in batches), limits.LITERALS, "literals")
