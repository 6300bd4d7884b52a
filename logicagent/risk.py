"""Exact risk in any world: the chance, given all that is known, that a square is deadly."""

from logicagent.worlds import Knowledge, Rules, Square
from logicagent.worlds.extras import HasDangers, HasPriors


def risks(rules: Rules, known: Knowledge) -> dict[Square, float]:
    """The risk of each square that might be tried next."""
    dangers = rules.dangers(known) if isinstance(rules, HasDangers) else {}
    return known.chances(dangers, rules.priors() if isinstance(rules, HasPriors) else {})
