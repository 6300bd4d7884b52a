"""Forward chaining: fire each rule once its premises are known."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from logicagent.kb.methods.horn import Chaining, HornClause, chain
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula
from logicagent.limits import Budget


class AgendaStep(NamedTuple):
    symbol: Formula  # taken from the agenda
    fired: list[HornClause]  # the rules whose last premise it was


def pl_fc_entails(rules: list[HornClause], queries: set[Formula], steps: list[AgendaStep]) -> bool:
    """The textbook's PL-FC-ENTAILS?, which here stops at any one of several queries."""
    count = [len(rule.premises) for rule in rules]  # of the premises not yet known
    needing = defaultdict(list)
    for number, rule in enumerate(rules):
        for symbol in rule.premises:
            needing[symbol].append(number)

    agenda = deque(rule.head for rule in rules if not rule.premises)
    inferred = set()
    while agenda:
        symbol = agenda.popleft()
        if symbol in inferred:
            continue
        inferred.add(symbol)
        steps.append(AgendaStep(symbol, []))
        if symbol in queries:
            return True
        for number in needing[symbol]:
            count[number] -= 1
            if count[number] == 0:
                agenda.append(rules[number].head)
                steps[-1].fired.append(rules[number])
    return False


def forward(
    rules: list[HornClause], targets: Sequence[Formula], visits: Budget
) -> tuple[Formula | None, list[AgendaStep]]:
    """The target that is reached first, if any is, and the steps."""
    visits.spend(len(rules))
    steps: list[AgendaStep] = []
    return steps[-1].symbol if pl_fc_entails(rules, set(targets), steps) else None, steps


def prove(sentences: Sequence[Sentence], goal: Formula) -> Chaining[AgendaStep]:
    return chain(forward, sentences, goal)
