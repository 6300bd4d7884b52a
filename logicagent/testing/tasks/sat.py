"""A SAT solver, such as DPLL."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from operator import or_
from random import Random
from typing import Any

from logicagent.errors import InputError
from logicagent.kb.columns import every_row, first_columns
from logicagent.kb.sat.solver import Solver
from logicagent.testing.tasks.task import Case, Task, one_changed, one_dropped

Clauses = list[list[Any]]  # drawn as signed integers, though a test may give pairs


@dataclass(frozen=True)
class Sat(Task):
    clauses: str = "integers"

    name, cases, parameters = "sat", 2000, ("clauses",)

    def duty(self) -> str:
        example = [[self._written(1), self._written(-2)], [self._written(2)]]
        model = dict(_pair(self._written(literal)) for literal in (1, 2))
        return (
            f"takes clauses such as {example}, and returns None if they have no model. Otherwise "
            f"it returns a model, such as {model} or a list of the true literals, or just True"
        )

    def _written(self, literal: Any) -> Any:
        as_pair = self.clauses == "pairs" and isinstance(literal, int)
        return (chr(ord("a") + abs(literal) - 1), literal > 0) if as_pair else literal

    def arguments(self, case: Case) -> Case:
        return ([list(map(self._written, clause)) for clause in case[0]],)

    def draw(self, random: Random) -> Case:
        return (_untidy_clauses(random) if random.random() < 0.25 else _tight_clauses(random),)

    def simpler(self, clauses: Clauses) -> Iterator[Case]:
        variables = sorted({abs(p) for clause in clauses for p in clause})
        halves = [clauses[::2], clauses[1::2]] if len(clauses) > 3 else []
        yield from ((fewer,) for fewer in [*halves, *one_dropped(clauses)])
        for true in (sign * variable for variable in variables for sign in (1, -1)):
            yield ([[p for p in clause if p != -true] for clause in clauses if true not in clause],)
        yield from ((shorter,) for shorter in one_changed(clauses, one_dropped))
        for (new, old), sign in product(combinations(range(1, 7), 2), (1, -1)):
            if old in variables:  # rename it, or merge it with another
                renamed = {old: sign * new, -old: -sign * new}
                yield ([[renamed.get(p, p) for p in clause] for clause in clauses],)

    def expected(self, clauses: Clauses) -> dict[Any, bool] | None:
        pairs = [[_pair(self._written(literal)) for literal in clause] for clause in clauses]
        names = sorted({name for clause in pairs for name, _ in clause})
        number = {(name, v): i if v else -i for i, name in enumerate(names, 1) for v in (1, 0)}
        model = Solver([number[pair] for pair in clause] for clause in pairs).solve([])
        return None if model is None else {name: true > 0 for name, true in zip(names, model)}

    def why_wrong(self, got: Any, clauses: Clauses) -> str | None:
        if got is None or got is False:
            has_model = self.expected(clauses) is not None
            return "There is a model, such as the expected one." if has_model else None
        if got is True:
            return "No model makes every clause true." if self.expected(clauses) is None else None
        if (model := _model(got)) is None:
            return "Return None or False, or a model as a dict or a list of literals, or True."
        if both := sorted(repr(name) for name, value in model if (name, not value) in model):
            return f"The model makes {both[0]} both true and false."
        for clause in self.arguments((clauses,))[0]:
            pairs = set(map(_pair, clause))
            if not any(pair in model or (pair[0], not pair[1]) in pairs for pair in pairs):
                return f"What it returned makes no literal of the clause {clause} true."
        return None


def _untidy_clauses(random: Random) -> Clauses:
    """With empty clauses, and repeated and opposite literals."""
    literals = [sign * v for v in range(1, random.randint(1, 4) + 1) for sign in (1, -1)]
    lengths = random.choices([0, 1, 2, 3, 4], [1, 6, 8, 4, 1], k=random.randint(0, 6))
    return [random.choices(literals, k=length) for length in lengths]


def _tight_clauses(random: Random) -> Clauses:
    """Clauses are added until few models are left, or none, so that any lost branch matters."""
    variables, few = random.randint(3, 6), random.choice([0, 1, 1, 1, 2, 4])
    weights = [random.choice([0, 0, 1]), 6, random.choice([1, 6])]
    columns, models, clauses = first_columns(variables), every_row(variables), []
    while models.bit_count() > few:
        (length,) = random.choices([1, 2, 3], weights)
        chosen = random.sample(range(1, variables + 1), length)
        clause = [v if random.random() < 0.5 else -v for v in chosen]
        rows = reduce(or_, (columns[p - 1] if p > 0 else ~columns[-p - 1] for p in clause))
        if models & rows != models and (models & rows or not few):
            models &= rows
            clauses.append(clause)
    return random.sample(clauses, len(clauses))


def _pair(literal: Any) -> tuple[Any, bool]:
    """A literal of either form, as its variable and its sign."""
    match literal:
        case int() if type(literal) is int:
            return abs(literal), literal > 0
        case str():
            return literal, True
        case [int() | str() as inner, 0 | 1 as value]:
            name, sign = _pair(inner)
            return name, sign == value
    raise InputError(f"{literal!r} is not a literal")


def _model(got: Any) -> set[tuple[Any, bool]] | None:
    """The true literals. In a dict, the value None is no value."""
    if isinstance(got, dict):
        got = [(name, value) for name, value in got.items() if value is not None]
    if not isinstance(got, list | tuple | set):
        return None
    try:
        return set(map(_pair, got))
    except InputError:
        return None
