"""Why several sentences together give a conclusion, told with one sentence at a time.

This is DPLL, put in words. Each sentence in turn gives what it forces. Where none gives any more,
a symbol is supposed true, and then false. Of the symbols that are tried, the one with the shortest
argument is kept, and a line that nothing rests on is dropped.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.sat.solver import Solver
from logicagent.kb.sat.tseitin import Encoder, Variables, encode
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import FALSE, Formula, Not, Symbol, as_literal, literal, opposite

Literal = tuple[Symbol, bool]

KINDS = ("suppose", "then", "impossible", "so", "either")
_EASY = 200  # uses of a sentence that an argument gets even when the shared effort is spent
_CONFLICTS = 1000  # in one call of the solver, on one sentence


class Line(NamedTuple):
    """What follows a `suppose` is one deeper. `then` and `impossible` use the `sentence` and the
    `premises`. `so` denies what was just found impossible, and `either` ends two cases."""

    kind: str
    depth: int
    conclusions: tuple[Formula, ...]
    sentence: Sentence | None = None
    premises: tuple[Formula, ...] = ()


class Rule:
    """One formula, which can tell all that it forces."""

    def __init__(self, formula: Formula) -> None:
        self.formula, self.symbols = formula, formula.symbols()
        self.literals = {signed for symbol in self.symbols for signed in _both(symbol)}
        self.forces = cache(self._solved)
        self._variables = Variables(self.symbols)
        if count := Encoder(self._variables).bounded(formula):
            self._bounds, self._operands = count[:2], self._named(count[2])
            self._opposites = frozenset(self.literals - self._operands)
            self.forces = cache(self._counted)
        else:
            self._solver = Solver(encode(formula, self._variables))

    def _solved(self, given: frozenset[Literal]) -> frozenset[Literal] | None:
        """What is forced of the other symbols, `given` these. None if the formula cannot hold."""
        number = self._variables.number
        assumed = sorted(number[symbol] if value else -number[symbol] for symbol, value in given)
        forced = self._solver.backbone(number.values(), assumed, self._model)
        return None if forced is None else self._named(forced)

    def _counted(self, given: frozenset[Literal]) -> frozenset[Literal] | None:
        """The same for a count of literals, which may be of a thousand squares."""
        low, high = self._bounds
        least, most = len(given & self._operands), len(self.symbols) - len(given & self._opposites)
        if max(least, low) > min(most, high):
            return None
        return self._opposites if least == high else self._operands if most == low else frozenset()

    def _model(self, assumed: Sequence[int]) -> list[int] | None:
        answer = self._solver.satisfiable_within(_CONFLICTS, assumed)
        if answer is None:
            raise LimitError("one sentence is a hard problem in itself")
        return self._solver.model() if answer else None

    def _named(self, numbers: Iterable[int]) -> frozenset[Literal]:
        return frozenset((self.symbols[abs(number) - 1], number > 0) for number in numbers)


class Arguer:
    """Finds the arguments of one solution or one run, which share their rules and their effort."""

    def __init__(self) -> None:
        self.rule, self._effort = cache(Rule), limits.ARGUMENTS_EFFORT

    def argue(
        self, told: Sequence[Sentence], premises: Sequence[Formula], claims: Sequence[Formula]
    ) -> tuple[Line, ...]:
        """The lines from the premises to the claims, or none if no short argument is found.

        The claims are literals, or else one formula, whose opposite is then supposed."""
        if len(told) >= limits.ARGUMENT_LINES:
            return ()
        goals = list(filter(None, map(as_literal, claims)))
        denial = None if goals or claims[0] == FALSE else opposite(claims[0])
        rules: dict[Rule, Sentence | None] = {self.rule(s.formula): s for s in told}
        if denial is not None:
            rules[Rule(denial)] = None
        search = _Search(rules, goals, min(max(self._effort, _EASY), limits.ARGUMENT_EFFORT))
        lines = search.lines(filter(None, map(as_literal, premises)))
        self._effort -= search.effort.spent
        if lines and denial is not None:
            lines = [*_supposing(denial, lines), Line("so", 0, tuple(claims))]
        return tuple(lines) if len(lines) <= limits.ARGUMENT_LINES else ()


class _Case(NamedTuple):
    """What follows from a supposition, one sentence at a time."""

    known: dict[Literal, None]  # a set, in the order found
    uses: list[tuple[Rule, frozenset[Literal], list[Literal]]]  # what each was given, and gave
    impossible: bool = False  # the last use gave a contradiction


class _Argument(NamedTuple):
    lines: list[Line]
    needs: set[Literal]  # from outside it
    impossible: bool  # whether it ends in a contradiction, and not in the goals


class _Search:
    """With no `goals`, the search is for a contradiction."""

    def __init__(self, rules: dict[Rule, Sentence | None], goals: list[Literal], most: int) -> None:
        self.rules, self.goals = rules, goals
        self.effort = limits.Budget(most, "uses of a sentence")
        # A symbol matters only if it is a goal, or carries something from one sentence to another.
        links = [symbol for symbol, _ in goals]
        for small, large in combinations(sorted(rules, key=lambda rule: len(rule.symbols)), 2):
            links += [symbol for symbol in small.symbols if (symbol, True) in large.literals]
        self.rules_of = {s: [rule for rule in rules if (s, True) in rule.literals] for s in links}
        self.links_of = {r: [s for s in self.rules_of if (s, True) in r.literals] for r in rules}

    def lines(self, premises: Iterable[Literal]) -> list[Line]:
        try:
            return self._finished(self._propagated(premises, list(self.rules))).lines
        except LimitError:
            return []

    def _propagated(self, known: Iterable[Literal], rules: list[Rule]) -> _Case:
        """The latest conclusion is followed up first, so that the lines form a chain."""
        case, stack = _Case(dict.fromkeys(known), []), rules[::-1]
        while stack and not self._is_over(case):
            self.effort.spend()
            rule = stack.pop()
            given = frozenset(case.known.keys() & rule.literals)
            if (forced := rule.forces(given)) is None:
                return _Case(case.known, [*case.uses, (rule, given, [])], impossible=True)
            unset = (_both(s) for s in self.links_of[rule] if given.isdisjoint(_both(s)))
            if new := [signed for both in unset for signed in both if signed in forced]:
                case.uses.append((rule, given, new))
                case.known.update(dict.fromkeys(new))
                stack += [other for s, _ in new for other in self.rules_of[s] if other is not rule]
        return case

    def _is_over(self, case: _Case) -> bool:
        return case.impossible or (bool(self.goals) and all(g in case.known for g in self.goals))

    def _finished(self, case: _Case) -> _Argument:
        """The rest of the argument, after those of the case's uses that it rests on."""
        end = _Argument([], set(() if case.impossible else self.goals), case.impossible)
        lines, needs, impossible = end if self._is_over(case) else self._by_cases(case)
        for rule, given, new in reversed(case.uses):
            if (shown := [signed for signed in new if signed in needs]) or not new:
                premises = self._fewest(rule, [p for p in case.known if p in given], shown)
                needs = needs.difference(shown).union(premises)
                kind, sentence = "then" if shown else "impossible", self.rules[rule]
                cited = _formulas(premises) + (() if sentence else (rule.formula,))
                lines = [Line(kind, 0, _formulas(shown), sentence, cited), *lines]
        return _Argument(lines, needs, impossible)

    def _fewest(self, rule: Rule, premises: list[Literal], shown: list[Literal]) -> list[Literal]:
        """The latest are spared first, as they have the most lines behind them."""
        for premise in premises[::-1]:
            self.effort.spend(1 + len(premises) // 20)
            forced = rule.forces(frozenset(premises) - {premise})
            if forced is None or (shown and forced.issuperset(shown)):
                premises.remove(premise)
        return premises

    def _by_cases(self, case: _Case) -> _Argument:
        """Try every symbol that settles both its cases, or else the one that leaves least to do."""
        splits = {
            symbol: [self._propagated([*case.known, signed], rules) for signed in _both(symbol)]
            for symbol, rules in self.rules_of.items()
            if case.known.keys().isdisjoint(_both(symbol))
        }

        def left(symbol: Symbol) -> float:  # a case leaves the less, the more that it has found
            unsettled = (side for side in splits[symbol] if not self._is_over(side))
            return sum((len(side.known) - len(case.known)) ** -2.0 for side in unsettled)

        ranked = sorted(splits, key=left)
        arguments = (
            self._joined(symbol, [self._finished(side) for side in splits[symbol]])
            for symbol in [symbol for symbol in ranked if not left(symbol)] or ranked[:1]
        )
        return min(arguments, key=lambda argument: _length(argument.lines))

    def _joined(self, symbol: Symbol, arguments: list[_Argument]) -> _Argument:
        """One argument from those for the two values. An impossible case goes first."""
        cases = sorted(zip(_both(symbol), arguments), key=lambda case: not case[1].impossible)
        for supposed, argument in cases:
            if supposed not in argument.needs:
                return argument
        (one, first), (other, second) = cases
        lines = _supposing(literal(*one), first.lines)
        if first.impossible:
            lines += [Line("so", 0, (literal(*other),)), *second.lines]
        else:
            lines += _supposing(literal(*other), second.lines)
            lines.append(Line("either", 0, _formulas(self.goals)))
        return _Argument(lines, (first.needs | second.needs) - {one, other}, second.impossible)


def _length(lines: Sequence[Line]) -> tuple[int, int]:
    """Of two with as many lines, the one that more often says what is so is easier to follow."""
    return len(lines), sum(type(found) is Not for line in lines for found in line.conclusions)


def _supposing(formula: Formula, lines: Iterable[Line]) -> list[Line]:
    deeper = (line._replace(depth=line.depth + 1) for line in lines)
    return [Line("suppose", 0, (formula,)), *deeper]


def _both(symbol: Symbol) -> tuple[Literal, Literal]:
    return (symbol, True), (symbol, False)


def _formulas(literals: Iterable[Literal]) -> tuple[Formula, ...]:
    return tuple(literal(symbol, value) for symbol, value in literals)
