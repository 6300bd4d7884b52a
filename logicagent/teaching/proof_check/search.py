"""Finish a proof by the allowed rules alone, for a key or a hint.

The search reads the rules from their schemas. Whatever it finds is offered only if the checker
accepts it.

>>> from logicagent import KnowledgeBase, parse
>>> print(written(finished([], KnowledgeBase("A & B => C; B"), parse("A => C"), ["CP, MP, &I"])))
1. A ∧ B ⇒ C   premise
2. B           premise
3. | A         assumption
4. | A ∧ B     and-introduction 2, 3
5. | C         modus ponens 1, 4
6. A ⇒ C       conditional proof 3-5
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import FALSE, Formula, Implies, KnowledgeBase, Not, Or, Sentence, Symbol
from logicagent.kb.methods import resolution
from logicagent.kb.proofs.proof import Fact, Rule
from logicagent.kb.syntax.formula import opposite
from logicagent.source import Source
from logicagent.teaching.proof_check import Checker, WrongLine, check_proof, reading
from logicagent.teaching.proof_check.matching import Bindings, Matcher
from logicagent.teaching.proof_check.names import AllowedRules, allowed_rules
from logicagent.teaching.proof_check.reasons import Reason
from logicagent.teaching.proof_check.rules import GIVEN, RULES, Schema
from logicagent.teaching.proof_check.tableau import Known, subproof, tableau

_MOST_MATCHES = 60_000  # of a schema with a formula, in one search
_DEEPEST = 6  # subproofs and lemmas, one within another
_SIMPLIFYING = "double negation", "De Morgan"  # the laws that are also applied forward
_AS_WRITTEN = Matcher(exact=True)


class Row(NamedTuple):
    """A line of a proof."""

    number: int
    formula: Formula
    reason: Reason
    depth: int  # in drawn subproofs
    visible: Sequence[int] = ()  # the lines that the next may cite

    @property
    def why(self) -> str:
        rules, cites, ranges = self.reason
        cited = [*(str(int(n)) for n in cites), *(f"{int(a)}-{int(b)}" for a, b in ranges)]
        return f"{rules[0]} {', '.join(cited)}".rstrip()


def written(rows: Sequence[Row]) -> str:
    digits = len(str(int(rows[-1].number))) if rows else 0
    starts = [f"{int(row.number):>{digits}}. {'| ' * row.depth}{row.formula}" for row in rows]
    width = max(map(len, starts), default=0)
    return "\n".join(f"{start:<{width}}   {row.why}" for start, row in zip(starts, rows))


def shared(proof: Sequence[Row], rows: Sequence[Row]) -> int:
    """How many rows both start with, at any depth: until a subproof ends, its bar may be read as
    the outermost one."""
    same = (a.number == b.number and a.formula == b.formula for a, b in zip(proof, rows))
    return sum(takewhile(bool, same))


def right_rows(
    text: Source, kb: KnowledgeBase, goal: Formula, rules: Sequence[str] | None
) -> list[Row]:
    """The lines above the first that is wrong."""
    proof = reading.read(text, kb, goal)
    checker, rows = Checker(proof, allowed_rules(rules), ""), []
    with suppress(WrongLine):
        for claim in proof.claims[: limits.DERIVATION_LINES]:
            checker.check(claim)
            rule, depth = checker.steps[claim.number].rule, len(checker.open_boxes)
            reason = Reason((rule,)) if rule in GIVEN else claim.reason._replace(rules=(rule,))
            rows.append(Row(claim.number, claim.formula, reason, depth, checker.visible()))
    for at, row in enumerate(rows):  # what a rule has ended is an assumption, even if it is given
        if row.number in checker.closed_with[row.number]:
            rows[at] = row._replace(reason=Reason((Rule.ASSUMPTION,)))
    return rows


def finished(
    rows: Sequence[Row], kb: KnowledgeBase, goal: Formula, rules: Sequence[str] | None
) -> list[Row]:
    """A whole proof that starts with as many of the rows as it can. Empty if none is found."""
    allowed = allowed_rules(rules)
    search = _Search(allowed)  # with one budget, however many rows are given up
    by_tableau = partial(_deduce, tableau)
    last_resort = _refute if allowed.permits("resolution") else by_tableau
    best: list[Row] = []

    def is_better(proof: list[Row]) -> bool:
        return not best or (shared(proof, rows), -len(proof)) > (shared(best, rows), -len(best))

    for kept in (rows[:count] for count in range(len(rows), -1, -1)):
        search = search if kept else _Search(allowed)
        for method in partial(_deduce, search.shallowest), last_resort:
            page = _Page(kept, kb)
            with suppress(InputError):
                is_found = method(page, goal) and is_better(page.rows)
                if is_found and check_proof(written(page.rows), kb, goal, rules):
                    best = page.rows
                    # A new tableau may undo the steps of the last, so that hints would never end.
                    # The last is found again from fewer rows.
                    if method is not by_tableau:
                        return best
    return best


class _Page:
    """Rows so far, to which derivations are added. A premise is written only if it is used."""

    def __init__(self, rows: Sequence[Row], kb: KnowledgeBase) -> None:
        self.rows = list(rows)
        visible = [row for row in rows if row.number in rows[-1].visible]
        self.numbers = {Fact(row.formula, row.reason.rules[0]): row.number for row in visible}
        self.depths = {line: row.depth for line, row in zip(self.numbers, visible)}
        self.known = {sentence.formula: Fact(sentence.formula, Rule.PREMISE) for sentence in kb}
        self.known |= {line.formula: line for line in self.numbers}
        self.depth = rows[-1].depth if rows else 0

    def finish(self, last: Fact) -> bool:
        """What is given comes first."""
        used, waiting = {last}, [last]
        while waiting:
            waiting += (new := set(waiting.pop().parents) - used)
            used |= new
        for line in self.known.values():
            if line in used and line.rule in GIVEN:
                self.write(line)
        self.end_with(last)
        return True

    def end_with(self, line: Fact) -> int:
        if self.write(line) != self.rows[-1].number:
            self.write(Fact(line.formula, "reiteration", (line,)))
        return self.rows[-1].number

    def write(self, line: Fact) -> int:
        """Its number, once it is on the page below all that it is from."""
        if line not in self.numbers:
            cites = sorted({self.write(parent) for parent in line.parents if parent.rule})
            ranges = [self.subproof(*parent.parents) for parent in line.parents if not parent.rule]
            self.numbers[line] = 1 + max((row.number for row in self.rows), default=0)
            reason = Reason((line.rule,), tuple(cites), tuple(ranges))
            self.rows.append(Row(self.numbers[line], line.formula, reason, self.depth))
        return self.numbers[line]

    def subproof(self, assumption: Fact, result: Fact) -> tuple[int, int]:
        outside = dict(self.numbers)
        self.depth += assumption not in self.numbers
        ends = self.write(assumption), self.end_with(result)
        self.numbers = outside
        self.depth -= self.depths.get(assumption) != 0  # unless the student did not draw it
        return ends


def _deduce(prove: Callable[[Formula, Known], Fact | None], page: _Page, goal: Formula) -> bool:
    """The assumptions that are open must lead to the goal, from the outside in."""
    ends = []
    for assumed in (line for line in page.numbers if line.rule == Rule.ASSUMPTION):
        if type(goal) is Implies and assumed.formula == goal.args[0]:
            rule, inner = "conditional proof", goal.args[1]
        elif goal == ~assumed.formula:
            rule, inner = "negation introduction", FALSE
        elif assumed.formula == ~goal:
            rule, inner = "contradiction", FALSE
        else:
            return False
        ends.append((goal, rule, assumed))
        goal = inner
    if (line := prove(goal, page.known)) is None:
        return False
    for goal, rule, assumed in reversed(ends):
        line = Fact(goal, rule, (subproof(assumed, line),))
    return page.finish(line)


@lru_cache(maxsize=1 << 12)
def _steps(fact: Fact) -> int:
    return sum(map(_steps, fact.parents)) + bool(fact.parents)


def _refute(page: _Page, goal: Formula) -> bool:
    sentences = list(map(Sentence, page.known))
    proof = resolution.prove(sentences, goal, limits.DERIVATION_CLAUSES).proof
    lines: dict[int, Fact] = {}
    for number, formula, rule, cites, _ in proof or ():
        line = Fact(formula, rule, tuple(lines[cited] for cited in cites))
        lines[number] = page.known.setdefault(formula, line)
    return FALSE in page.known and page.finish(page.known[FALSE])


def schemas(allowed: AllowedRules) -> list[tuple[str, Schema]]:
    """Those that the search uses. Resolution has a method of its own."""
    rules = (r for r in RULES if allowed.permits(r) and r not in ("reiteration", "resolution"))
    return [(rule, schema) for rule in rules for schema in RULES[rule]]


def matches(
    schema: Schema, pattern: Formula, formula: Formula, bound: Bindings
) -> Iterator[Bindings]:
    """Outside natural deduction, ¬α stands for the opposite of α."""
    if type(pattern) is Not and not (schema.is_strict or schema.is_law):
        pattern, formula = pattern.args[0], opposite(formula)
    return _AS_WRITTEN.match(pattern, formula, bound)


def instance(schema: Schema, pattern: Formula, bound: Bindings) -> Formula:
    if type(pattern) is Not and not schema.is_strict:
        return opposite(_AS_WRITTEN.instance(pattern.args[0], bound))
    return _AS_WRITTEN.instance(pattern, bound)


class _Search:
    """Forward from what is known by the rules that take formulas apart, and back from the goal by
    the others. `depth` is how many subproofs and lemmas may yet be nested."""

    def __init__(self, allowed: AllowedRules) -> None:
        self.budget = limits.Budget(_MOST_MATCHES, "steps of search")
        self.forward: list[tuple[str, Schema]] = []
        self.backward: list[tuple[str, Schema]] = []
        self.building: list[tuple[str, Schema]] = []  # backward too, but with no subproof
        for rule, schema in schemas(allowed):
            # First the premise that fixes most about the others.
            premises = sorted(schema.premises, key=lambda p: (type(p) is Symbol, type(p) is not Or))
            schema = schema._replace(premises=tuple(premises))
            keeps_all = all({*p.symbols()} <= {*schema.conclusion.symbols()} for p in premises)
            if schema.is_law:
                converse = schema._replace(premises=(schema.conclusion,), conclusion=premises[0])
                self.backward += [(rule, schema), (rule, converse)]
                self.forward += [(rule, schema)] if rule in _SIMPLIFYING else []
            elif schema.discharges or FALSE in premises:
                self.backward.append((rule, schema))
            else:
                (self.building if keeps_all else self.forward).append((rule, schema))
        # The rules that fit any goal come last, so that ¬α is proved by negation introduction.
        self.backward.sort(
            key=lambda way: type(way[1].conclusion) is Symbol or way[0] == "contradiction"
        )

    def shallowest(self, goal: Formula, known: Known) -> Fact | None:
        found = (self.prove(goal, dict(known), depth) for depth in range(_DEEPEST))
        return next(filter(None, found), None)

    def prove(self, goal: Formula, known: Known, depth: int) -> Fact | None:
        while not (line := self.build(goal, known)) and self.advance(known, 0):
            pass
        if line or not depth:
            return line
        if line := self.conclude([*self.building, *self.backward], goal, known, depth):
            return line
        return self.prove(goal, known, depth - 1) if self.advance(known, depth) else None

    def build(self, goal: Formula, known: Known) -> Fact | None:
        return known.get(goal) or self.conclude(self.building, goal, known, 0)

    def conclude(
        self, rules: Sequence[tuple[str, Schema]], goal: Formula, known: Known, depth: int
    ) -> Fact | None:
        for rule, schema in rules:
            self.budget.spend()
            for bound in matches(schema, schema.conclusion, goal, {}):
                for parents, _ in self.cite(schema, schema.premises, bound, known, depth):
                    return Fact(goal, rule, parents)
        return None

    def advance(self, known: Known, depth: int) -> bool:
        """Add what follows in one step, or after one lemma. Is there anything new?"""
        new: Known = {}
        for rule, schema in self.forward:
            for parents, bound in self.cite(schema, schema.premises, {}, known, depth):
                if (formula := instance(schema, schema.conclusion, bound)) not in known:
                    line = Fact(formula, rule, parents)
                    new[formula] = min(new.get(formula, line), line, key=_steps)
        known |= new
        return bool(new)

    def cite(
        self, schema: Schema, premises: Sequence[Formula], bound: Bindings, known: Known, depth: int
    ) -> Iterator[tuple[tuple[Fact, ...], Bindings]]:
        """Each way to supply the premises: by looking one up, or by proving it once it is fixed."""
        if not premises:
            yield (), bound
            return
        ways: list[tuple[Fact | None, Bindings]] = []
        if all(variable in bound for variable in premises[0].symbols()):
            ways = [(self.lemma(schema, instance(schema, premises[0], bound), known, depth), bound)]
        elif not (schema.discharges and type(premises[0]) is Implies):
            self.budget.spend(len(known))
            ways = [
                (known[f], more) for f in known for more in matches(schema, premises[0], f, bound)
            ]
        for line, more in ways:
            if line is not None:
                for others, whole in self.cite(schema, premises[1:], more, known, depth):
                    yield (line, *others), whole

    def lemma(self, schema: Schema, formula: Formula, known: Known, depth: int) -> Fact | None:
        if not (schema.discharges and type(formula) is Implies):
            line = self.build(formula, known)
            return line or (self.prove(formula, dict(known), depth - 1) if depth else None)
        assumed = Fact(formula.args[0], Rule.ASSUMPTION)
        if assumed.formula in known and schema.conclusion.args == ():  # it would add nothing
            return None
        result = self.prove(formula.args[1], known | {assumed.formula: assumed}, depth - 1)
        return result and subproof(assumed, result)
