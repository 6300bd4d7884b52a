"""Exact risk in any world: the chance, given all that is known, that a square is deadly."""

from collections.abc import Mapping

from logicagent.kb import Formula
from logicagent.worlds import Knowledge, Rules, Square
from logicagent.worlds.extras import HasDangers, HasPriors


def dangers(rules: Rules, known: Knowledge) -> Mapping[Square, Formula]:
    """For each square that might be tried next, the formula that says it is deadly."""
    return rules.dangers(known) if isinstance(rules, HasDangers) else {}


def risks(rules: Rules, known: Knowledge) -> dict[Square, float]:
    """The probability of each of those."""
    priors = rules.priors() if isinstance(rules, HasPriors) else {}
    return known.chances(dangers(rules, known), priors)
