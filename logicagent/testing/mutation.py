"""Mutation testing: which small edits to a sentence would no test notice?

Every assertion comes down to checks that the sentences and some assumptions have a model, or have
none. So no test is run again: the solver decides each check with the mutant in its sentence's
place. Most calls are spared, as the mutants of a sentence can share the models that are found.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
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


@dataclass
class Coverage:
    """What the tests say of one rule."""

    rule: Rule
    needed: bool
    redundant: bool
    sampled: bool
    mutants: int = 0  # that change the meaning of a knowledge base
    undecided: int = 0
    survivors: list[tuple[Edit, Check]] = field(default_factory=list)  # with a check that kills it


def mutate(checks: Iterable[Check], implied: Mapping[Rules, set[Rule]]) -> Iterator[Coverage]:
    """The coverage of each rule. `implied` has the rules that were compared with an equivalent."""
    oracle = _Oracle()
    checks_of: dict[Rules, list[Check]] = defaultdict(list)
    for check in dict.fromkeys(checks):
        checks_of[check.rules].append(check)
    uses: dict[Rule, list[_Use]] = defaultdict(list)
    for rules, its_checks in checks_of.items():
        outcomes = [oracle.outcome(check) for check in its_checks]
        for rule in rules:
            uses[rule].append(_Use(oracle, rule, outcomes, rule in implied.get(rules, ())))
    share = max(limits.MUTANTS // max(len(uses), 1), 1)
    # To show that a count is redundant may take the pigeonhole principle, as in an empty Sudoku.
    hard = Counter[int]()
    for rule in list(uses):
        its_uses = sorted(uses.pop(rule), key=lambda use: len(use.rules))
        for use in its_uses:
            use.without.too_hard = hard[id(use.rules)] >= _HARD_RULES
        yield _cover(rule, its_uses, share)
        hard.update(id(use.rules) for use in its_uses if use.without.too_hard)


def _cover(rule: Rule, uses: Sequence["_Use"], share: int) -> Coverage:
    mutants, sampled = _mutants(rule.formula, share)
    needed = any(use.needed() for use in uses)
    redundant = not any(use.without.may_allow(TRUE) for use in uses)
    coverage = Coverage(rule, needed, redundant, sampled)
    for edit in mutants:
        try:
            if not any(use.kills(edit.result) for use in uses):
                offers = filter(None, (use.offer(edit.result) for use in uses))
                if (offer := next(offers, None)) is None:
                    continue  # the edit changes nothing
                coverage.survivors.append((edit, offer))
            coverage.mutants += 1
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


class _Outcome(NamedTuple):
    """Why a check passes: it has this model, or the formulas of this core contradict each other."""

    check: Check
    model: Assignment | None
    core: set[Formula]
    mentioned: set[Symbol]  # by its assumptions


class _Fixed:
    """Formulas that stay for many calls, so their selectors are looked up once for each solver."""

    def __init__(self, *formulas: Formula) -> None:
        self.selectors = lru_cache(1)(lambda cnf: list(map(cnf.switch, formulas)))


class _Oracle:
    """One solver for everything, in which a selector switches each formula on."""

    def __init__(self) -> None:
        self._cnf, self._stale = Compiled(), 0

    def model(
        self, fixed: _Fixed, tried: Sequence[Formula], symbols: Iterable[Symbol]
    ) -> Assignment | None:
        """The symbols' values in a model of all the formulas. The `tried` are soon forgotten."""
        if self._stale > _STALE:
            self._cnf, self._stale = Compiled(), 0
        cnf = self._cnf
        selectors = [*fixed.selectors(cnf)]
        before = len(cnf.variables.symbol)
        selectors += map(cnf.switch, tried)
        self._stale += len(cnf.variables.symbol) - before
        if not tried:  # a test has had this very question answered, so it needs no limit
            answer: bool | None = cnf.solver.satisfiable(selectors)
        elif (answer := cnf.solver.satisfiable_within(limits.MUTANT_CONFLICTS, selectors)) is None:
            raise LimitError("too many conflicts")
        if not answer:
            return None
        true = set(cnf.solver.model())
        return {symbol: cnf.variables.of(symbol) in true for symbol in symbols}

    def outcome(self, check: Check) -> _Outcome:
        formulas = [rule.formula for rule in check.rules]
        mentioned = set(all_of(check.assumed).symbols())
        model = self.model(_Fixed(*formulas, *check.assumed), (), all_of(formulas).symbols())
        used = self._cnf.solver.core() if model is None else set()
        core = {formula for formula in formulas if used and self._cnf.switch(formula) in used}
        return _Outcome(check, model, core, mentioned)


class _Context:
    """A knowledge base's other rules and some assumptions, against which mutants are tried.
    A mutant has only its rule's symbols, so a model is kept as the values of those."""

    def __init__(
        self, use: "_Use", assumed: Sequence[Formula], model: Assignment | None = None
    ) -> None:
        self.oracle, self._rule, self.rules = use.oracle, use.rule, use.rules
        self._assumed = assumed
        self._models = [] if model is None else [model]
        self._complete = False  # there are no other models
        self.too_hard = False  # a call was given up, so no more are made

    def model(self, *formulas: Formula) -> Assignment | None:
        """One in which the formulas hold as well."""
        for model in self._models:
            if all(formula.holds(model) for formula in formulas):
                return model
        if self._complete:
            return None
        found = self._solve(formulas or [TRUE])
        if found is None and len(self._models) < _FEW_MODELS:  # as in a puzzle with one solution
            symbols = self._rule.formula.symbols()
            others = [any_of(literal(s, not known[s]) for s in symbols) for known in self._models]
            self._complete = self._solve([TRUE, *others]) is None
        return found

    def allows(self, *formulas: Formula) -> bool:
        return self.model(*formulas) is not None

    def may_allow(self, *formulas: Formula) -> bool:
        """True also where the solver cannot tell."""
        try:
            return self.allows(*formulas)
        except LimitError:
            return True

    def refutes(self, formulas: Sequence[Formula]) -> bool:
        """Asks the solver at once, for formulas that no model found so far can satisfy."""
        with suppress(LimitError):
            return self._solve(formulas or [TRUE]) is None
        return False

    @cached_property
    def _fixed(self) -> _Fixed:
        return _Fixed(*(r.formula for r in self.rules if r is not self._rule), *self._assumed)

    def _solve(self, formulas: Sequence[Formula]) -> Assignment | None:
        if self.too_hard:
            raise LimitError("too many conflicts")
        try:
            model = self.oracle.model(self._fixed, formulas, self._rule.formula.symbols())
        except LimitError:
            self.too_hard = True
            raise
        if model is not None:
            self._models.append(model)
        return model


class _Use:
    """A rule's place in one knowledge base. A mutant may lose some of its models, which only a
    check for a model can notice, and may gain others, which only a check for none can."""

    def __init__(
        self, oracle: _Oracle, rule: Rule, outcomes: Sequence[_Outcome], implied: bool
    ) -> None:
        self.oracle, self.rule, self.rules = oracle, rule, outcomes[0].check.rules
        self._outcomes, self._implied = outcomes, implied
        self.within = _Context(self, [rule.formula])  # the models that may be lost
        self.without = _Context(self, [~rule.formula])  # and gained
        self._offers: list[tuple[Check, _Context]] = []

    @cached_property
    def _checks(self) -> dict[bool, list[_Context]]:
        """The checks that a mutant might fail, by whether they want a model. Those that mention
        most of the rule's symbols come first, as the likeliest."""
        formula, checks = self.rule.formula, defaultdict(list)
        symbols = set(formula.symbols())
        outcomes = sorted(self._outcomes, key=lambda outcome: -len(symbols & outcome.mentioned))
        for check, model, core, _ in outcomes:
            if check.satisfiable or formula in core:
                checks[check.satisfiable].append(_Context(self, check.assumed, model))
        return checks

    def needed(self) -> bool:
        """Whether a check fails without the rule."""
        gains = self.without.may_allow(TRUE)
        return gains and any(check.may_allow(TRUE) for check in self._checks[False])

    def kills(self, mutant: Formula) -> bool:
        if self.within.may_allow(~mutant):
            if not all(check.allows(mutant) for check in self._checks[True]):
                return True
            if self._implied and self.within.allows(~mutant):
                return True
        gains = self.without.may_allow(mutant)
        return gains and any(check.allows(mutant) for check in self._checks[False])

    def offer(self, mutant: Formula) -> Check | None:
        """A check that passes now and fails on the mutant, if their meanings differ. One that has
        been offered already is best."""
        lost = self.within.model(~mutant)
        model = self.without.model(mutant) if lost is None else lost
        if model is None:
            return None
        for check, context in self._offers:
            if context.allows(mutant) != check.satisfiable:
                return check
        given = self._contradicting(self.rule.formula if lost is None else mutant, model)
        check = Check(self.rules, given, satisfiable=lost is not None)
        context = _Context(self, given, model) if lost is None else self._refuting(given)
        self._offers.append((check, context))
        return check

    def _contradicting(self, formula: Formula, model: Assignment) -> tuple[Formula, ...]:
        """Literals of a model that contradict the formula and the other rules, none to spare.
        The negative ones are spared first, as what is so says more than what is not."""
        context = self._refuting([formula])
        kept = {symbol: literal(symbol, value) for symbol, value in model.items()}
        for symbol in sorted(model, key=model.__getitem__):
            fewer = {other: fact for other, fact in kept.items() if other is not symbol}
            if context.refutes([*fewer.values()]):
                kept = fewer
        return tuple(kept.values())

    def _refuting(self, assumed: Sequence[Formula]) -> _Context:
        """A context in which to look for contradictions. It can do without rules that are hard."""
        context = _Context(self, assumed)
        if self.without.too_hard:
            context.oracle, context.rules = _Oracle(), ()
        return context
