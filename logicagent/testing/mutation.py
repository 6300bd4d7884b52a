"""Mutation testing: which small edits to a sentence would no test notice?

Every assertion comes down to checks that the sentences and some assumptions have a model, or have
none. So no test is run again: the solver decides each check with the mutant in its sentence's
place. Most calls are spared, as the mutants of a sentence can share the models that are found.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import starmap
from random import Random
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.edits import Edit, edits
from logicagent.kb.sat.compiled import Compiled
from logicagent.kb.syntax.formula import TRUE, Formula, Symbol, all_of, any_of, literal

_HARD_RULES = 5  # of one knowledge base, after which its others are taken to be as hard
_REPLACEMENTS = 400  # of one symbol by another, in one sentence
_FEW_MODELS = 20  # up to which it pays to ask whether there are any more
_STALE = 3_000  # variables of old mutants; the solver must give each a value in every model

Assignment = Mapping[Symbol, bool]


class Rule(NamedTuple):
    """A sentence under test. It is the same one in every knowledge base that has it."""

    formula: Formula
    file: str | None = None
    line: int | None = None
    binding: tuple[tuple[str, int | str], ...] = ()
    repeat: int = 0  # how often the knowledge base has been told it before


Rules = tuple[Rule, ...]  # a knowledge base


class Check(NamedTuple):
    """That the rules and the assumptions have a model, or that they have none."""

    rules: Rules
    assumed: tuple[Formula, ...]
    satisfiable: bool
    pinned: Rules = ()  # compared with an equivalent, so that any change of meaning is noticed


@dataclass
class Coverage:
    """What the tests say of one rule."""

    rule: Rule
    sampled: bool
    needed: bool
    redundant: bool
    mutants: int = 0  # that change the meaning of a knowledge base
    undecided: int = 0
    survivors: list[tuple[Edit, Check]] = field(default_factory=list)  # with a check that kills it


def mutate(checks: Iterable[Check]) -> Iterator[Coverage]:
    """The coverage of each rule that the checks have."""
    oracle, checks_of, tested_in = _Oracle(), defaultdict(list), defaultdict(list)
    for check in dict.fromkeys(checks):
        checks_of[check.rules].append(check)
    for rules, its_checks in checks_of.items():
        tested = _Tested(oracle, rules, its_checks)
        for position, rule in enumerate(rules):
            tested_in[rule].append((tested, position))
    share = max(limits.MUTANTS // max(len(tested_in), 1), 1)
    for rule, positions in tested_in.items():
        places = sorted(starmap(_Place, positions), key=lambda place: len(place.kb.rules))
        yield _cover(rule, places, share)
        for place in places:
            place.kb.hard_rules += place.gained.too_hard


def _cover(rule: Rule, places: Sequence["_Place"], share: int) -> Coverage:
    mutants, sampled = _mutants(rule.formula, share)
    needed = any(place.needed() for place in places)
    redundant = not any(place.gained.may_allow(TRUE) for place in places)
    coverage = Coverage(rule, sampled, needed, redundant)
    for edit in mutants:
        try:
            if any(place.kills(edit.result) for place in places):
                coverage.mutants += 1
            elif killer := next(filter(None, (p.killer(edit.result) for p in places)), None):
                coverage.mutants += 1
                coverage.survivors.append((edit, killer))
        except LimitError:
            coverage.undecided += 1
    return coverage


def _mutants(formula: Formula, most: int) -> tuple[list[Edit], bool]:
    """The edits, and whether they are only a sample. It does not depend on the tests."""
    random, symbols = Random(str(formula)), formula.symbols()
    replacements = symbols
    if len(symbols) ** 2 > _REPLACEMENTS:
        replacements = random.sample(symbols, max(_REPLACEMENTS // len(symbols), 1))
    found = list(edits(formula, replacements))
    if len(found) > most:
        return random.sample(found, most), True
    return found, replacements is not symbols


class _Oracle:
    """One solver for everything, in which a selector switches each formula on."""

    def __init__(self) -> None:
        self.cnf, self._stale = Compiled(), 0

    def satisfiable(
        self, selectors: Callable[[Compiled], list[int]], tried: Sequence[Formula]
    ) -> bool | None:
        """None if it is too hard. What is `tried` leaves variables behind, until a fresh start."""
        if self._stale > _STALE:
            self.cnf, self._stale = Compiled(), 0
        fixed, before = selectors(self.cnf), len(self.cnf.variables.symbol)
        assumed = [*fixed, *map(self.cnf.switch, tried)]
        self._stale += len(self.cnf.variables.symbol) - before
        return self.cnf.solver.satisfiable_within(limits.MUTANT_CONFLICTS, assumed)


class _Tested:
    """A knowledge base, and why each check passes: it has a model, or a core of rules clashes."""

    def __init__(self, oracle: _Oracle, rules: Rules, checks: Sequence[Check]) -> None:
        self.oracle, self.rules, self.hard_rules = oracle, rules, 0
        self.pinned = {rule for check in checks for rule in check.pinned}
        self.models: list[tuple[Check, Assignment]] = []
        self.cores: list[tuple[Check, set[Formula]]] = []
        self.formulas = [rule.formula for rule in rules]
        cnf, symbols = oracle.cnf, all_of(self.formulas).symbols()
        for check in checks:
            if (model := cnf.model([*self.formulas, *check.assumed], symbols)) is None:
                core = cnf.solver.core()
                self.cores.append((check, {f for f in self.formulas if cnf.switch(f) in core}))
            else:
                self.models.append((check, model))


class _Context:
    """Formulas that stay, against which mutants are tried. A mutant has only the `symbols` of its
    rule, so a model is kept as the values of those."""

    def __init__(self, oracle: _Oracle, symbols: list[Symbol], *fixed: Sequence[Formula]) -> None:
        self._oracle, self._symbols = oracle, symbols
        self._selectors = lru_cache(1)(lambda cnf: [cnf.switch(f) for part in fixed for f in part])
        self.models: list[Assignment] = []
        self._complete = False  # there are no other models
        self.too_hard = False  # a call was given up, so no more are made

    def model(self, formula: Formula) -> Assignment | None:
        """One in which the formula holds as well. Raises LimitError if the solver cannot tell."""
        found = next(filter(formula.holds, self.models), None)
        if found is None and not self._complete:
            found = self.solve([formula])
            if found is None and len(self.models) < _FEW_MODELS:  # as in a puzzle with one solution
                others = [any_of(literal(s, not m[s]) for s in self._symbols) for m in self.models]
                self._complete = self.solve(others) is None
        return found

    def allows(self, formula: Formula) -> bool:
        return self.model(formula) is not None

    def may_allow(self, formula: Formula) -> bool:
        """True also where the solver cannot tell."""
        try:
            return self.allows(formula)
        except LimitError:
            return True

    def solve(self, tried: Sequence[Formula]) -> Assignment | None:
        """Asks the solver at once, and keeps the model."""
        answer = None if self.too_hard else self._oracle.satisfiable(self._selectors, tried)
        if answer is None:
            self.too_hard = True
            raise LimitError("too many conflicts")
        if not answer:
            return None
        self.models.append(model := self._oracle.cnf.values(self._symbols))
        return model


class _Place:
    """A rule's place in one knowledge base. A mutant may lose some of its models, which only a
    check for a model can notice, and may gain others, which only a check for none can."""

    def __init__(self, kb: _Tested, position: int) -> None:
        self.kb, self.rule, formula = kb, kb.rules[position], kb.formulas[position]
        self._others = kb.formulas[:position] + kb.formulas[position + 1 :]
        self.lost, self.gained = self._context([formula]), self._context([~formula])
        # To show that a count is redundant may take the pigeonhole principle, as in a Sudoku.
        self.gained.too_hard = kb.hard_rules >= _HARD_RULES
        self._want_a_model = [self._context(check.assumed, model) for check, model in kb.models]
        self._want_none = [self._context(c.assumed) for c, core in kb.cores if formula in core]
        self._killers: list[tuple[Check, _Context]] = []

    def _context(self, assumed: Sequence[Formula], *models: Assignment) -> _Context:
        context = _Context(self.kb.oracle, self.rule.formula.symbols(), self._others, assumed)
        context.models += models
        return context

    def needed(self) -> bool:
        """Whether a check fails without the rule."""
        return self.gained.may_allow(TRUE) and any(c.may_allow(TRUE) for c in self._want_none)

    def kills(self, mutant: Formula) -> bool:
        if self.lost.may_allow(~mutant):
            if not all(check.allows(mutant) for check in self._want_a_model):
                return True
            if self.rule in self.kb.pinned and self.lost.allows(~mutant):
                return True
        return self.gained.may_allow(mutant) and any(c.allows(mutant) for c in self._want_none)

    def killer(self, mutant: Formula) -> Check | None:
        """A new check that passes now and fails on the mutant, or None if the edit changes nothing.
        One that kills another mutant too is best."""
        lost = self.lost.model(~mutant)
        if (model := self.gained.model(mutant) if lost is None else lost) is None:
            return None
        for check, context in self._killers:
            if context.allows(mutant) != check.satisfiable:
                return check
        given = self._contradicting(self.rule.formula if lost is None else mutant, model)
        check = Check(self.kb.rules, given, satisfiable=lost is not None)
        context = self._context(given, model) if lost is None else self._refuting(given)
        self._killers.append((check, context))
        return check

    def _contradicting(self, formula: Formula, model: Assignment) -> tuple[Formula, ...]:
        """Literals of a model that contradict the formula and the other rules, none to spare.
        The negative ones are spared first, as what is so says more than what is not."""
        context = self._refuting([formula])
        kept = {symbol: literal(symbol, model[symbol]) for symbol in self.rule.formula.symbols()}
        for symbol in sorted(kept, key=model.__getitem__):
            fewer = {other: fact for other, fact in kept.items() if other is not symbol}
            with suppress(LimitError):
                if context.solve([*fewer.values()]) is None:
                    kept = fewer
        return tuple(kept.values())

    def _refuting(self, assumed: Sequence[Formula]) -> _Context:
        """A context in which to look for contradictions. It can do without rules that are hard."""
        if self.gained.too_hard:
            return _Context(_Oracle(), self.rule.formula.symbols(), assumed)
        return self._context(assumed)
