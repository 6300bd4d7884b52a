"""What a student's function may be set to do: its inputs, simpler ones, and the right results."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import reduce
from itertools import combinations, pairwise, product
from math import prod
from operator import or_
from random import Random
from typing import Any, ClassVar

from logicagent.errors import InputError
from logicagent.kb import (
    FALSE,
    TRUE,
    And,
    Formula,
    Iff,
    Implies,
    KnowledgeBase,
    Not,
    Or,
    Symbol,
    literal,
    parse,
    satisfiable,
    symbols,
)
from logicagent.kb.columns import every_row, first_columns
from logicagent.kb.normal_forms import distributed
from logicagent.kb.sat.solver import Solver
from logicagent.kb.syntax.formula import as_literal
from logicagent.kb.syntax.notation import PRECEDENCE, UNICODE, Notation, write
from logicagent.kb.wording import model_in_words

Case = tuple[Any, ...]  # the arguments of one call
Outcomes = list[tuple[float, int, float, bool]]  # probability, next state, reward, done
Transitions = dict[int, dict[int, Outcomes]]  # Gymnasium's P

TOLERANCE = 0.01
_SYMBOLS = symbols("A B C D")
_SIGNS = {"Not": "~", "And": " & ", "Or": " | ", "Implies": " ==> ", "Iff": " <=> "}
_TEXT = Notation({**UNICODE.signs, **_SIGNS}, all_brackets=True)


@dataclass(frozen=True)
class Task(ABC):
    """A task's fields are its options."""

    cases: ClassVar[int]  # how many are tried
    parameters: ClassVar[tuple[str, ...]]
    returns_formula: ClassVar[bool] = False

    @abstractmethod
    def duty(self) -> str:
        """The words after "a function that"."""

    @abstractmethod
    def draw(self, random: Random) -> Case: ...

    @abstractmethod
    def simpler(self, *case: Any) -> Iterator[Case]:
        """The cases that are one step simpler."""

    @abstractmethod
    def expected(self, *case: Any) -> Any:
        """A right result."""

    @abstractmethod
    def why_wrong(self, got: Any, *case: Any) -> str | None:
        """None if what was returned is right."""

    def arguments(self, case: Case) -> Case:
        """The case as the function gets it."""
        return case

    def written(self, case: Case) -> Case:
        """The case in built-in types, as a test gives it."""
        return case

    def read(self, written: Case) -> Case:
        return written


@dataclass(frozen=True)
class Sat(Task):
    clauses: str = "integers"

    cases, parameters = 2000, ("clauses",)

    def duty(self) -> str:
        example = [[self._literal(1, True), self._literal(2, False)], [self._literal(2, True)]]
        model = dict(_pair(self._literal(variable, True)) for variable in (1, 2))
        return (
            f"takes clauses such as {example}, and returns None if they have no model. Otherwise "
            f"it returns a model, such as {model} or a list of the true literals, or just True"
        )

    def _literal(self, variable: int, value: bool) -> Any:
        if self.clauses == "pairs":
            return "abcdef"[variable - 1], value
        return variable if value else -variable

    def draw(self, random: Random) -> Case:
        clauses = _untidy_clauses(random) if random.random() < 0.25 else _tight_clauses(random)
        return ([[self._literal(*pair) for pair in clause] for clause in clauses],)

    def simpler(self, clauses: list[list[Any]]) -> Iterator[Case]:
        pairs = [[_pair(literal) for literal in clause] for clause in clauses]
        names = sorted({name for clause in pairs for name, _ in clause})
        halves = [clauses[::2], clauses[1::2]] if len(clauses) > 3 else []
        yield from ((fewer,) for fewer in [*halves, *_without_one(clauses)])
        for name in names:  # give it a value
            for true in (name, True), (name, False):
                left = [clause for clause in pairs if true not in clause]
                yield self._case([[pair for pair in clause if pair[0] != name] for clause in left])
        for at, clause in enumerate(clauses):
            for shorter in _without_one(clause):
                yield ([*clauses[:at], shorter, *clauses[at + 1 :]],)
        first = [_pair(self._literal(variable, True))[0] for variable in range(1, 7)]
        for new, old in combinations(first, 2):  # rename it, or merge it with another
            for flip in (False, True) if old in names else ():
                renamed = {(old, value): (new, value != flip) for value in (True, False)}
                yield self._case([[renamed.get(pair, pair) for pair in clause] for clause in pairs])

    def _case(self, pairs: list[list[tuple[Any, bool]]]) -> Case:
        if self.clauses == "pairs":
            return (pairs,)
        return ([[self._literal(*pair) for pair in clause] for clause in pairs],)

    def expected(self, clauses: list[list[Any]]) -> dict[Any, bool] | None:
        pairs = [[_pair(literal) for literal in clause] for clause in clauses]
        names = sorted({name for clause in pairs for name, _ in clause})
        numbered = [
            [(names.index(n) + 1) * (1 if v else -1) for n, v in clause] for clause in pairs
        ]
        model = Solver(numbered).solve([])
        return None if model is None else {name: true > 0 for name, true in zip(names, model)}

    def why_wrong(self, got: Any, clauses: list[list[Any]]) -> str | None:
        if got is None or got is False:
            has_model = self.expected(clauses) is not None
            return "There is a model, such as the expected one." if has_model else None
        if got is True:
            return "No model makes every clause true." if self.expected(clauses) is None else None
        if (model := _model(got)) is None:
            return "Return None or False, or a model as a dict or a list of literals, or True."
        if both := sorted(repr(name) for name, value in model if (name, not value) in model):
            return f"The model makes {both[0]} both true and false."
        for clause in clauses:
            pairs = set(map(_pair, clause))
            if not any(pair in model or (pair[0], not pair[1]) in pairs for pair in pairs):
                return f"What it returned makes no literal of the clause {clause} true."
        return None


def _untidy_clauses(random: Random) -> list[list[tuple[int, bool]]]:
    """With empty clauses, and repeated and opposite literals."""
    literals = list(product(range(1, random.randint(1, 4) + 1), [True, False]))
    lengths = random.choices([0, 1, 2, 3, 4], [1, 6, 8, 4, 1], k=random.randint(0, 6))
    return [random.choices(literals, k=length) for length in lengths]


def _tight_clauses(random: Random) -> list[list[tuple[int, bool]]]:
    """Clauses are added until few models are left, or none, so that any lost branch matters."""
    variables, few = random.randint(3, 6), random.choice([0, 1, 1, 1, 2, 4])
    weights = [random.choice([0, 0, 1]), 6, random.choice([1, 6])]
    columns, models, clauses = first_columns(variables), every_row(variables), []
    while models.bit_count() > few:
        (length,) = random.choices([1, 2, 3], weights)
        clause = [(v + 1, random.random() < 0.5) for v in random.sample(range(variables), length)]
        rows = reduce(or_, (columns[v - 1] if sign else ~columns[v - 1] for v, sign in clause))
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


def _without_one(items: Sequence[Any]) -> Iterator[list[Any]]:
    return ([*items[:at], *items[at + 1 :]] for at in range(len(items)))


@dataclass(frozen=True)
class _OnFormulas(Task):
    formulas: str = "objects"

    @property
    def _form(self) -> str:
        return "text such as '(A ==> ~B)'" if self.formulas == "text" else "logicagent's objects"

    def _formula(self, random: Random, over: Sequence[Symbol], most_clauses: int) -> Formula:
        """Its CNF and its negation's are short, so that a plain algorithm is quick."""
        while True:
            formula = self._tree(random, over, random.randint(1, 7))
            if max(_clause_counts(formula)) <= most_clauses:
                return formula

    def _tree(self, random: Random, over: Sequence[Symbol], leaves: int) -> Formula:
        ours = self.formulas != "text"  # which have constants, and ∧ and ∨ of three
        if random.random() < 0.25:
            return Not(self._tree(random, over, leaves))
        if leaves == 1:
            return random.choice([TRUE, FALSE] if ours and random.random() < 0.04 else over)
        connective: type[Formula] = random.choice([And, And, Or, Or, Implies, Iff])
        three = ours and connective in (And, Or) and leaves > 2 and random.random() < 0.3
        cuts = [0, *sorted(random.sample(range(1, leaves), 2 if three else 1)), leaves]
        return connective(*(self._tree(random, over, b - a) for a, b in pairwise(cuts)))

    def simpler(self, *case: Formula) -> Iterator[Case]:
        for at, formula in enumerate(case):
            yield from ((*case[:at], other, *case[at + 1 :]) for other in _simpler(formula))
        for new, old in combinations(_SYMBOLS, 2):
            if any(old in formula.symbols() for formula in case):
                yield tuple(formula.substitute({old: new}) for formula in case)

    def arguments(self, case: Case) -> Case:
        return self.written(case) if self.formulas == "text" else case

    def written(self, case: Case) -> Case:
        return tuple(map(_text, case))

    def read(self, written: Case) -> Case:
        return tuple(parse(text) if isinstance(text, str) else text for text in written)


def _text(formula: Formula) -> str:
    return write(formula, _TEXT, within=PRECEDENCE["And"])


def _clause_counts(formula: Formula) -> tuple[int, int]:
    """How many clauses distribution gives, at most: for the formula, and for its negation."""
    match formula:
        case Not(operand):
            return _clause_counts(operand)[::-1]
        case Implies(left, right):
            return _clause_counts(Or(Not(left), right))
        case Iff(left, right):
            return _clause_counts(And(Implies(left, right), Implies(right, left)))
        case And([_, *_]) | Or([_, *_]):
            true, false = zip(*map(_clause_counts, formula.args))
            return (sum(true), prod(false)) if type(formula) is And else (prod(true), sum(false))
    return 1, 1


def _simpler(formula: Formula) -> Iterator[Formula]:
    """With a part replaced by a symbol or by one of its operands, or with an operand left out."""
    args = formula.args
    yield from () if isinstance(formula, Symbol) else [*_SYMBOLS[:3], *args]
    if len(args) > 2:
        yield from map(formula.with_args, _without_one(args))
    for at, arg in enumerate(args):
        yield from (formula.with_args([*args[:at], new, *args[at + 1 :]]) for new in _simpler(arg))


@dataclass(frozen=True)
class Entails(_OnFormulas):
    cases, parameters = 1000, ("kb", "query")

    def duty(self) -> str:
        return f"takes two formulas, as {self._form}, and says whether the first entails the second"

    def draw(self, random: Random) -> Case:
        over = _SYMBOLS[: random.randint(2, 3)]
        return self._formula(random, over, 8), self._formula(random, over, 4)

    def expected(self, kb: Formula, query: Formula) -> bool:
        return not satisfiable(And(kb, Not(query)))

    def why_wrong(self, got: Any, kb: Formula, query: Formula) -> str | None:
        if got not in (True, False):
            return "Return True or False."
        model = KnowledgeBase().ask(kb >> query).model_false
        if got == (model is None):
            return None
        if model is not None:
            return f"The kb is true and the query false in the model ({model_in_words(model)})."
        if satisfiable(kb):
            return "The query is true in every model of the kb."
        return "The kb has no model, so it entails everything."


@dataclass(frozen=True)
class Cnf(_OnFormulas):
    equisatisfiable: bool = False

    cases, parameters, returns_formula = 1000, ("formula",), True

    def duty(self) -> str:
        alike = "equisatisfiable" if self.equisatisfiable else "equivalent"
        return f"takes a formula, as {self._form}, and returns an {alike} one in CNF"

    def draw(self, random: Random) -> Case:
        formula = self._formula(random, _SYMBOLS, 40)
        # Nearly every formula has a model. With its symbols' values fixed, half have none.
        if self.equisatisfiable and random.random() < 0.7:
            for symbol in formula.symbols():
                formula = And(formula, literal(symbol, random.random() < 0.5))
        return (formula,)

    def expected(self, formula: Formula) -> str:
        return _text(distributed(formula).formula)

    def why_wrong(self, got: Any, formula: Formula) -> str | None:
        try:
            result = parse(got or "")
        except InputError:
            return "Return a formula, or something whose str is one."
        for part in (part for clause in _flat(result, And) for part in _flat(clause, Or)):
            if not (as_literal(part) or part == TRUE):
                return f"It is not in CNF: {part} stands where a literal should."
        if self.equisatisfiable:
            if (has_model := satisfiable(formula)) == satisfiable(result):
                return None
            some, none = ("formula", "result") if has_model else ("result", "formula")
            return f"The {some} has a model, and the {none} has none."
        if (model := KnowledgeBase().ask(formula.iff(result)).model_false) is None:
            return None
        true, false = ("formula", "result") if formula.holds(model) else ("result", "formula")
        return f"The {true} is true and the {false} false in the model ({model_in_words(model)})."


def _flat(formula: Formula, connective: type[Formula]) -> list[Formula]:
    if type(formula) is not connective:
        return [formula]
    return [part for arg in formula.args for part in _flat(arg, connective)]


@dataclass(frozen=True)
class ValueIteration(Task):
    cases, parameters = 300, ("P", "gamma")

    def duty(self) -> str:
        return "takes Gymnasium's table P and γ, and returns the values, or values and a policy"

    def draw(self, random: Random) -> Case:
        """Few and round rewards make ties. As in Taxi, `done` may lead to a state with a value."""
        states, actions = range(random.randint(1, 4)), range(random.randint(1, 3))
        rewards = random.choice([[0.0, 1.0], [-1.0, -2.0], [-5.0, -1.0, 0.0, 1.0, 2.0, 5.0]])
        terminal = [state for state in states[1:] if random.random() < 0.25]

        def outcomes(state: int) -> Iterator[tuple[float, int, float, bool]]:
            if state in terminal:
                yield 1.0, state, 0.0, True
                return
            for chance in random.choice([[1.0], [0.5, 0.5], [0.8, 0.2], [0.25, 0.5, 0.25]]):
                after = random.choice(states)
                done = after in terminal or random.random() < 0.1
                yield chance, after, random.choice(rewards), done

        table = {state: {action: list(outcomes(state)) for action in actions} for state in states}
        return table, random.choice([0.5, 0.8, 0.9, 0.95])

    def simpler(self, table: Transitions, gamma: float) -> Iterator[Case]:
        for kept in _without_one(list(table)) if len(table) > 1 else ():
            yield _restricted(table, kept, list(table[0])), gamma
        for kept in _without_one(list(table[0])) if len(table[0]) > 1 else ():
            yield _restricted(table, list(table), kept), gamma
        if gamma != 0.5:
            yield table, 0.5
        for state, actions in table.items():
            for action, outcomes in actions.items():
                for other in _simpler_outcomes(outcomes):
                    yield table | {state: actions | {action: other}}, gamma

    def read(self, written: Case) -> Case:
        if not 0 <= written[1] < 1:
            raise InputError("gamma must be at least 0, and below 1")
        return written

    def expected(self, table: Transitions, gamma: float) -> list[float]:
        return [round(value, 4) + 0.0 for value in _values(table, gamma)]

    def why_wrong(self, got: Any, table: Transitions, gamma: float) -> str | None:
        is_pair = isinstance(got, tuple | list) and len(got) == 2 and _by_state(got[0]) is not None
        values, policy = map(_by_state, got if is_pair else (got, None))
        if values is None or not values.keys() <= table.keys():
            return "Return the values, as a list or a dict by state, or the values and a policy."
        right = _values(table, gamma)
        q_by_state = {
            state: {action: _q(outcomes, right, gamma) for action, outcomes in actions.items()}
            for state, actions in table.items()
        }
        for state, q in q_by_state.items():
            value = values.get(state, 0)  # a defaultdict may never have met a terminal state
            if not isinstance(value, int | float) or abs(value - right[state]) > TOLERANCE:
                best = table[state][max(q, key=q.__getitem__)]
                backup = " + ".join(
                    f"{chance:g} × ({reward:g} + {gamma:g} × {right[after]:.4g})"
                    if not done
                    else f"{chance:g} × {reward:g} (done)"
                    for chance, after, reward, done in best
                )
                return f"By its best action, state {state} is worth {backup} = {right[state]:.4g}."
        for state, q in q_by_state.items() if is_pair and got[1] is not None else ():
            good = [action for action in q if q[action] >= right[state] - 2 * TOLERANCE]
            chosen = (policy or {}).get(state)
            chances = _by_state(chosen) or {}  # a row of probabilities will do
            taken = [action for action, chance in chances.items() if chance] or [chosen]
            if len(good) < len(q) and not all(action in good for action in taken):
                worth = ", ".join(f"{action}: {value:.4g}" for action, value in q.items())
                return (
                    f"In state {state} the policy has {chosen}, but the actions are worth {worth}."
                )
        return None


def _by_state(items: Any) -> dict[Any, Any] | None:
    if isinstance(items, list | tuple):
        return dict(enumerate(items))
    return items if isinstance(items, dict) else None


def _q(outcomes: Outcomes, values: Sequence[float], gamma: float) -> float:
    return sum(
        chance * (reward if done else reward + gamma * values[after])
        for chance, after, reward, done in outcomes
    )


def _values(table: Transitions, gamma: float) -> list[float]:
    """On a few states, this takes less time than importing the solvers in `planning` does."""
    values, change = [0.0] * len(table), 1.0
    while change > 1e-7:
        before = list(values)
        for state, actions in table.items():
            values[state] = max(_q(outcomes, values, gamma) for outcomes in actions.values())
        change = max(abs(new - old) for new, old in zip(values, before))
    return values


def _restricted(table: Transitions, states: list[int], actions: list[int]) -> Transitions:
    """These are numbered anew. What led to another state now stays where it is."""
    number = {state: new for new, state in enumerate(states)}
    return {
        number[state]: {
            new: [
                (p, number.get(to, number[state]), r, done) for p, to, r, done in table[state][old]
            ]
            for new, old in enumerate(actions)
        }
        for state in states
    }


def _simpler_outcomes(outcomes: Outcomes) -> Iterator[Outcomes]:
    for kept in _without_one(outcomes) if len(outcomes) > 1 else ():
        yield [(1 / len(kept), after, reward, done) for _, after, reward, done in kept]
    for at, (chance, after, reward, done) in enumerate(outcomes):
        for plainer in (0.0, 1.0, -1.0):
            if abs(plainer) < abs(reward):
                yield [*outcomes[:at], (chance, after, plainer, done), *outcomes[at + 1 :]]


TASKS: dict[str, type[Task]] = {
    "sat": Sat,
    "entails": Entails,
    "cnf": Cnf,
    "value-iteration": ValueIteration,
}
CHOICES = {"task": [*TASKS], "clauses": ["integers", "pairs"], "formulas": ["objects", "text"]}


def task_named(name: str, **options: Any) -> Task:
    """An option that is None or False is not given."""
    options = {option: value for option, value in options.items() if value}
    for option, value in {"task": name, **options}.items():
        if value not in CHOICES.get(option, [value]):
            raise InputError(f"{option} must be one of {', '.join(CHOICES[option])}, not {value!r}")
        if option not in ["task", *(field.name for field in fields(TASKS[name]))]:
            raise InputError(f"the task {name} has no option {option}")
    return TASKS[name](**options)
