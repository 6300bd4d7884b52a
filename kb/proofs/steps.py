"""The explainer: small steps from the sentences to a verdict.

The solver decides, and this explains. Its steps are read from unit propagation's record of
what forced each literal. An agent's record is the one that grew as it was told things, which
costs no search. For a puzzle, `easiest_first.py` makes the record anew.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from logicagent import limits
from logicagent.display import printed
from logicagent.errors import LimitError
from logicagent.kb.answer import Answer, Verdict
from logicagent.kb.families import in_order
from logicagent.kb.incremental.component import Component
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.incremental.propagation import Bound
from logicagent.kb.proofs.arguments import Arguer, Line
from logicagent.kb.proofs.easiest_first import QUERY, Contradiction, EasiestFirst
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import (
    FALSE,
    And,
    Formula,
    Or,
    Symbol,
    any_of,
    as_literal,
    literal,
    operands,
    opposite,
)

if TYPE_CHECKING:
    from logicagent.kb.knowledge_base import KnowledgeBase

_FEW = 12  # literals in a clause; to be one of more says little about a symbol


class Deduction(NamedTuple):
    """The `sentences`, with the `premises` that were concluded earlier, entail each conclusion.
    If there are several sentences, the `argument` shows how, unless no short one was found."""

    conclusions: tuple[Formula, ...]
    sentences: tuple[Sentence, ...]
    premises: tuple[Formula, ...] = ()
    argument: tuple[Line, ...] = ()

    def __str__(self) -> str:
        return printed(self)


def steps_to(kb: KnowledgeBase, answer: Answer) -> list[Deduction]:
    """The steps to the query, to its opposite if it is refuted, or to False if the sentences are
    inconsistent. There are none for unknown. A LimitError says why none were found."""
    if answer.verdict is Verdict.UNKNOWN:
        return []
    goals = {Verdict.ENTAILED: answer.query, Verdict.REFUTED: opposite(answer.query)}
    goal = goals.get(answer.verdict, FALSE)
    try:
        steps = _easiest(kb, kb.sentences, [goal])
    except LimitError:  # the effort may have gone on sentences that do not matter
        needed = kb.why(answer).sentences
        if len(needed) == len(kb):
            raise
        steps = _easiest(kb, needed, [goal])
    if len(steps) > limits.STEPS:
        raise LimitError(f"more than {limits.STEPS:,} steps")
    return steps


def solution(kb: KnowledgeBase, entailed: Sequence[Formula]) -> list[Deduction]:
    """The steps to all of these entailed literals."""
    return _easiest(kb, kb.sentences, entailed)


def _easiest(
    kb: KnowledgeBase, sentences: Sequence[Sentence], goals: Sequence[Formula]
) -> list[Deduction]:
    search = EasiestFirst()
    explainer = Explainer(kb, search.record)
    try:
        numbers = search.reach(sentences, goals)
        lasts = list(map(explainer.forcing, goals, numbers))
    except Contradiction as found:
        lasts = [explainer.step(FALSE, found.bounds, len(search.trail))]
    order = {search.named(number): place for place, number in enumerate(search.trail)}
    steps = [step for last in lasts for step in explainer.leading_to(last)]
    steps.sort(key=lambda step: order.get(step.conclusions[0], len(search.trail)))
    return [step for use in _uses(steps) for step in _merged(use, explainer)]


def _uses(steps: Iterable[Deduction]) -> list[list[Deduction]]:
    """One use of a sentence has all that it could conclude at that point."""
    uses: list[list[Deduction]] = []
    last_use: dict[frozenset[int], int] = {}  # of some sentences, as a place in `uses`
    shown_at: dict[Formula, int] = {}
    for step in steps:
        used = frozenset(map(id, step.sentences))
        place = last_use.get(used)
        if place is None or any(shown_at[premise] >= place for premise in step.premises):
            place = last_use[used] = len(uses)
            uses.append([])
        uses[place].append(step)
        shown_at.update(dict.fromkeys(step.conclusions, place))
    return uses


def _merged(use: list[Deduction], explainer: Explainer) -> list[Deduction]:
    """One step, unless its conclusions are argued in fewer lines one at a time."""
    conclusions = _sorted(tuple(conclusion for step in use for conclusion in step.conclusions))
    premises = tuple(dict.fromkeys(premise for step in use for premise in step.premises))
    whole = explainer.argued(Deduction(conclusions, use[0].sentences, premises))
    apart = list(map(explainer.argued, use)) if len(use) > 1 else [whole]
    return min([whole], apart, key=lambda steps: sum(len(step.argument) or inf for step in steps))


def _sorted(literals: tuple[Formula, ...]) -> tuple[Formula, ...]:
    if len(literals) == 1:  # which may be the query, and no literal
        return literals
    about = {formula.symbols()[0]: formula for formula in literals}
    return tuple(about[symbol] for symbol in in_order(about))


class Explainer:
    """Reads steps from a `record`, which is by default that of the knowledge base itself. Each
    step has one conclusion, and is given only once."""

    def __init__(self, kb: KnowledgeBase, record: Conclusions | None = None) -> None:
        self.kb, self._record = kb, record
        self._given: set[Formula] = set()
        self._wide: dict[int, tuple[Deduction, Bound]] = {}  # by id; the bound keeps its id taken
        self._arguer = Arguer()

    @property
    def record(self) -> Conclusions:
        return self._record or self.kb.conclusions()

    def grounds(self, query: Formula, verdict: Verdict) -> list[Deduction]:
        """The last steps to a verdict. For unknown, the clauses that leave the symbols in doubt."""
        if verdict is Verdict.UNKNOWN:
            return [step for symbol in query.symbols() if (step := self._open_clause(symbol))]
        entailed, steps = verdict is Verdict.ENTAILED, []
        for part in operands(query, And if entailed else Or):
            if signed := as_literal(part):
                steps.append(self._plainest(self._settled(signed[0])))
            elif sentences := self.kb.why(part).sentences:  # a tautology needs none
                steps.append(Deduction((part if entailed else ~part,), sentences))
        return steps

    def leading_to(self, last: Deduction) -> Iterator[Deduction]:
        """A step and those before it that have not been given yet, premises first."""
        stack = [(last, iter(last.premises))]  # a chain can be longer than Python's own stack
        while stack:
            step, premises = stack[-1]
            missing = next((premise for premise in premises if premise not in self._given), None)
            if missing is not None:
                before = self._settled(missing.symbols()[0])
                stack.append((before, iter(before.premises)))
                continue
            stack.pop()
            if not self._given.issuperset(step.conclusions):
                self._given.update(step.conclusions)
                yield step

    def argued(self, step: Deduction) -> Deduction:
        """The step with its argument, if it uses several sentences."""
        if len(step.sentences) < 2:
            return step
        lines = self._arguer.argue(step.sentences, step.premises, step.conclusions)
        return step._replace(argument=lines)

    def _plainest(self, step: Deduction) -> Deduction:
        """A fact that has been given since may need only one of the sentences. Once the wumpus
        is found, it takes no argument to show that it is nowhere else."""
        if len(step.sentences) < 2 or self._given.issuperset(step.conclusions):
            return step
        for sentence in step.sentences:
            rule, goal = self._arguer.rule(sentence.formula), as_literal(step.conclusions[0])
            for fact in filter(self._given.__contains__, rule.symbols):
                if goal in (rule.forces(frozenset({(fact, True)})) or ()):
                    return Deduction(step.conclusions, (sentence,), (fact,))
        return step

    def _settled(self, symbol: Symbol) -> Deduction:
        known = self.record
        number = known.variables.number[symbol]
        true = number if number in known.propagator.position else -number
        return self.forcing(literal(symbol, true > 0), true)

    def forcing(self, conclusion: Formula, true: int) -> Deduction:
        """The step that put a literal on the trail. A wide count forces many at once, and is
        read only for the first."""
        bounds, before = self._support(true)
        if len(bounds) > 1 or len(bounds[0].literals) <= _FEW:
            return self.step(conclusion, bounds, before)
        if id(bounds[0]) not in self._wide:
            self._wide[id(bounds[0])] = self.step(conclusion, bounds, before), bounds[0]
        return self._wide[id(bounds[0])][0]._replace(conclusions=(conclusion,))

    def _open_clause(self, symbol: Symbol) -> Deduction | None:
        """A clause of open symbols that has this one, such as P[2,2] ∨ P[3,1]. The best has one
        family of symbols, and few of them."""
        known, found = self.record, []
        number, symbols = known.variables.number.get(symbol, 0), known.variables.symbol
        for clause in known.propagator.occurs.get(number, ()):
            if clause.low > 0 and number in clause and clause.room <= _FEW:
                left = [n for n in clause.literals if n in clause]
                options = [option for n in left if n > 0 and (option := symbols[n]) is not None]
                if len(options) == len(left):
                    size = len({s.stem for s in options}), clause.room, len(clause.literals)
                    found.append((size, options, Bound(clause.sentence, clause.literals, 1)))
        if not found:
            return None
        _, options, bound = min(found, key=itemgetter(0))
        return self.step(any_of(options), [bound], len(known.propagator.trail))

    def _support(self, true: int) -> tuple[Sequence[Bound], int]:
        """The bounds that forced a literal, and the place on the trail where they did."""
        propagator = self.record.propagator
        position = propagator.position[true]
        reason = propagator.reasons[position]
        return reason.bounds(true), reason.since if isinstance(reason, Component) else position

    def step(self, conclusion: Formula, bounds: Sequence[Bound], before: int) -> Deduction:
        """Gather the sentences and premises of `bounds`, looking through Tseitin's variables."""
        known = self.record
        position, symbols = known.propagator.position, known.variables.symbol
        sentences: dict[int, Sentence] = {}
        premises: dict[int, Symbol | None] = {}
        queue = [(bound, before) for bound in bounds]
        for bound, before in queue:
            sentences[id(bound.sentence)] = bound.sentence
            for against in (-bound.sign * number for number in bound.literals):
                if position.get(against, before) < before and against not in premises:
                    premises[against] = symbols[abs(against)]
                    if premises[against] is None:
                        more, earlier = self._support(against)
                        queue += [(cause, earlier) for cause in more]
        named = (literal(symbol, n > 0) for n, symbol in premises.items() if symbol is not None)
        sentences.pop(id(QUERY), None)
        return Deduction((conclusion,), tuple(sentences.values()), tuple(named))
