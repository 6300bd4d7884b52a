"""The reason at the end of a proof's line: a rule's name and the lines that it cites.

>>> [*reasons_in("B  modus ponens 1, 2", 0)][-1]
(3, Reason(rules=('modus ponens',), cites=(1, 2), ranges=()))
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from logicagent import limits
from logicagent.teaching.proof_check.names import rules_named
from logicagent.teaching.proof_check.rules import GIVEN

_MOST_WORDS = 24  # in a reason, not counting line numbers
# A reason starts at a word, or at a name such as →I that touches the formula.
_REASON_START = re.compile(r"(?<![^\s;:])[^\s;:]|(?<=[\w)⊥])(?=[^\w\s),]{1,4} ?(?i:[ie]))")
_OPAQUE = re.compile(r'"[^"]*"|(?<=[\w\'])\[[\w.,\s-]*\]|_\{[\w,\s]*\}')
_CITATION = re.compile(r"(\d{1,18})\d*(?:\s*(?:-+|\.\.+)\s*(\d{1,18})\d*)?")
_DOTTED_CITATION = re.compile(r"(\d+(?:\.\d+)*)(?:\.?\s*(?:-+|\.\.+)\s*(\d+(?:\.\d+)*))?")
# What a reason may add to no effect: the 1 of "∧e1 3", and the "on P" of "resolution 1, 2 on P".
_SIDE = re.compile(r"(?i)((?:[^\w\s]|\bv) ?[ei])_?[12₁₂](?=[^\w,\s]*[\s:]\D*\d)")
_PIVOT = re.compile(
    r"(?i)(\bres(?:ol\w+)?\b.{0,40}?\s)on\s+\$?[~¬]?(?!lines?\b|steps?\b)[^\W\d]\w*"
)


class Reason(NamedTuple):
    rules: tuple[str, ...]  # that its name may mean; none if it only cites lines
    cites: tuple[int, ...] = ()  # one by one
    ranges: tuple[tuple[int, int], ...] = ()  # such as 2-4

    @property
    def cited(self) -> list[int]:
        """The lines that it names: of a range, the two ends."""
        return sorted({*self.cites, *(end for ends in self.ranges for end in ends)})


def reasons_in(
    text: str, start: int, letter: str = "", label: Callable[[str], int] | None = None
) -> Iterator[tuple[int, Reason]]:
    """Each ending of the text that reads as a reason, and its place. `letter` is the R of R1, and
    `label` reads a number such as 2.1."""
    citation, number = (_DOTTED_CITATION, label) if label else (_CITATION, int)
    text = masked(text).rstrip()
    starts = [found.start() for found in _REASON_START.finditer(text, start)]
    for at in reversed(starts[-2 * limits.DERIVATION_LINES :]):
        ending = re.sub(rf"(?i)\b{letter}(?=\d)", "", text[at:]) if letter else text[at:]
        ending = _SIDE.sub(r"\1", _PIVOT.sub(r"\1", ending))
        words, cited = re.sub(r"[\d,+;:]+", " ", ending), citation.findall(ending)
        if len(re.findall(r"[^\s()-]+", words)) > _MOST_WORDS:
            return
        rules = GIVEN if ending == "{}" else rules_named(words)  # {} is a clause with no parents
        if rules is not None and (rules or cited):
            singles = sorted({number(first) for first, last in cited if not last})
            ranges = sorted({(number(first), number(last)) for first, last in cited if last})
            yield at, Reason(rules, tuple(singles), tuple(ranges))


def masked(text: str) -> str:
    """`text` with quoted names and indices blotted out, as their commas separate nothing."""
    return _OPAQUE.sub(lambda found: "x" * len(found[0]), text)
