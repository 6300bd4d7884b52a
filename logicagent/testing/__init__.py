"""Assertions about entailment, for pytest and unittest. A failure shows a model or a proof.

>>> assert_entails("Rain; Rain => Wet", "Wet")
>>> assert_entails("Wet; Rain => Wet", "Rain")
Traceback (most recent call last):
AssertionError: Rain is not entailed: it is unknown.
It fails in the model (true: Wet; false: Rain)
"""

from logicagent.testing.assertions import (
    assert_consistent,
    assert_entails,
    assert_equivalent,
    assert_implements,
    assert_inconsistent,
    assert_not_entails,
    assert_unknown,
)

__all__ = [
    "assert_consistent",
    "assert_entails",
    "assert_equivalent",
    "assert_implements",
    "assert_inconsistent",
    "assert_not_entails",
    "assert_unknown",
]
