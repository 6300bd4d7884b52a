"""Tasks on formulas: entailment, and conversion to CNF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import prod
from random import Random
from typing import Any

from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase, Symbol, literal, parse, satisfiable, symbols
from logicagent.kb.normal_forms import distributed
from logicagent.kb.syntax.formula import FALSE, TRUE, And, Iff, Implies, Not, Or, as_literal
from logicagent.kb.syntax.notation import PRECEDENCE, UNICODE, Notation, write
from logicagent.kb.wording import model_in_words
from logicagent.testing.tasks.task import Case, Task, one_changed, one_dropped

_SYMBOLS = symbols("A B C D")
_SIGNS = {"Not": "~", "And": " & ", "Or": " | ", "Implies": " ==> ", "Iff": " <=> "}
_TEXT = Notation({**UNICODE.signs, **_SIGNS}, all_brackets=True)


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
        yield from map(tuple, one_changed(case, _simpler))
        for new, old in combinations(_SYMBOLS, 2):
            if any(old in formula.symbols() for formula in case):
                yield tuple(formula.substitute({old: new}) for formula in case)

    def arguments(self, case: Case) -> Case:
        return tuple(map(as_text, case)) if self.formulas == "text" else case


def as_text(formula: Formula) -> str:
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
        yield from map(formula.with_args, one_dropped(args))
    yield from map(formula.with_args, one_changed(args, _simpler))


@dataclass(frozen=True)
class Entails(_OnFormulas):
    name, cases, parameters = "entails", 1000, ("kb", "query")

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
        model = KnowledgeBase(kb).model(~query)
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

    name, cases, parameters, returns_formula = "cnf", 1000, ("formula",), True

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
        return as_text(distributed(formula).formula)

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
        if (model := KnowledgeBase(formula ^ result).model()) is None:
            return None
        true, false = ("formula", "result") if formula.holds(model) else ("result", "formula")
        return f"The {true} is true and the {false} false in the model ({model_in_words(model)})."


def _flat(formula: Formula, connective: type[Formula]) -> list[Formula]:
    if type(formula) is not connective:
        return [formula]
    return [part for arg in formula.args for part in _flat(arg, connective)]
