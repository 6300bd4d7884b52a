"""Backward chaining: to prove a symbol, prove the premises of a rule that concludes it."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from logicagent import limits
from logicagent.kb.methods.horn import Chaining, HornClause, chain
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula

# "known" and "tried" are goals met before: proved, or not. A "loop" is a goal within itself.
Kind = Literal["fact", "try", "proved", "failed", "known", "tried", "loop"]


class GoalStep(NamedTuple):
    depth: int
    kind: Kind
    symbol: Formula
    rule: HornClause | None = None  # that is tried


def backward(
    rules: list[HornClause], targets: Sequence[Formula], visits: limits.Budget
) -> tuple[Formula | None, list[GoalStep]]:
    visits.spend(len(rules))
    concluding = defaultdict(list)
    for rule in rules:
        concluding[rule.head].append(rule)
    facts = {rule.head for rule in rules if not rule.premises}
    proved, steps = set(facts), []
    tried: dict[Formula, Kind] = {}
    missed = set()  # goals that were met again before they were proved

    def solve(goal: Formula, depth: int) -> bool:
        visits.spend()
        limits.require(depth, limits.BACKWARD_DEPTH, "goals within one another")
        if goal in proved:
            steps.append(GoalStep(depth, "fact" if goal in facts else "known", goal))
            return True
        if goal in tried:
            steps.append(GoalStep(depth, tried[goal], goal))
            missed.add(goal)
            return False
        tried[goal] = "loop"
        for rule in concluding[goal]:
            steps.append(GoalStep(depth, "try", goal, rule))
            for premise in rule.premises:
                if not solve(premise, depth + 1):
                    break
            else:
                steps.append(GoalStep(depth, "proved", goal))
                proved.add(goal)
                return True
        steps.append(GoalStep(depth, "failed", goal))
        tried[goal] = "tried"
        return False

    # Remembering failures keeps a pass linear. One that a loop caused may be wrong, so if a goal
    # that was missed has been proved since, go round again.
    while True:
        for target in targets:
            if solve(target, 0):
                return target, steps
        if missed.isdisjoint(proved):
            return None, steps
        tried.clear()
        missed.clear()


def prove(sentences: Sequence[Sentence], goal: Formula) -> Chaining[GoalStep]:
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(frames + limits.BACKWARD_DEPTH)  # each goal takes one
    try:
        return chain(backward, sentences, goal)
    finally:
        sys.setrecursionlimit(frames)
