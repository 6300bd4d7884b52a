"""Exact risk in any world: the chance, given all that is known, that a square is deadly."""

from logicagent.worlds import Knowledge, Rules, Square


def risks(rules: Rules, known: Knowledge) -> dict[Square, float]:
    """The chance of each of the rules' `dangers`."""
    return known.chances(rules.dangers(known), rules.priors())
