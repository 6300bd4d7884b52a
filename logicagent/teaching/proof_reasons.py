"""Find the reason at the end of a proof's line: the rule that it names, and the lines it cites."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from logicagent import limits
from logicagent.kb.proofs.proof import Rule
from logicagent.teaching.rule_names import rules_named

_MOST_WORDS = 12  # in a reason, not counting line numbers
_OPAQUE = re.compile(r'"[^"]*"|(?<=[\w\'])\[[\w.,\s-]*\]|_\{[\w,\s]*\}')
_CITATION = re.compile(r"(\d{1,18})\d*(?:\s*(?:-+|\.\.+)\s*(\d{1,18})\d*)?")
_SIDE = re.compile(r"(?<=[^\w\s][ei]|\bvi)_?[12₁₂]\W*$", re.IGNORECASE)  # the 1 of ∧e1


class Reason(NamedTuple):
    rules: tuple[Rule, ...]  # that it may mean; none if it only cites lines
    cites: tuple[int, ...]  # one by one
    ranges: tuple[tuple[int, int], ...]  # such as 2-4


def reasons_in(text: str, start: int, letter: str) -> Iterator[tuple[int, Reason]]:
    """Each ending that reads as a reason, shortest first, and its place."""
    label = re.compile(rf"\b{letter}(?=\d)", re.IGNORECASE)  # the R of R1, if lines are so named
    words: list[str] = []
    ending, numbers = "", 0
    chunks = list(re.compile(r"[^\s;:]+").finditer(_without_pivot(masked(text), letter), start))
    if chunks and chunks[-1][0] == "{}":  # a clause with no parents
        yield chunks[-1].start(), Reason((Rule.PREMISE, Rule.ASSUMPTION), (), ())
    while chunks:
        chunk = chunks.pop()
        word = label.sub("", chunk[0])
        if numbers and not word.endswith(","):
            word = _SIDE.sub("", word)
        ending, numbers = f"{word} {ending}", numbers + len(re.findall(r"\d+", word))
        if word := re.sub(r"[\d,+]+", " ", word).strip():
            words.insert(0, word)
        if len(words) > _MOST_WORDS or numbers > limits.DERIVATION_LINES:
            return
        rules = rules_named(words)
        mid_list = chunks and re.fullmatch(r"[\d,+-]+", chunks[-1][0]) and chunks[-1][0] != "-"
        if rules is not None and (rules or numbers) and not mid_list:  # no formula ends in a list
            cited = _CITATION.findall(ending)
            singles = sorted({int(first) for first, last in cited if not last})
            ranges = sorted({(int(first), int(last)) for first, last in cited if last})
            yield chunk.start(), Reason(rules, tuple(singles), tuple(ranges))


def _without_pivot(text: str, letter: str) -> str:
    """Blank the "on P" of "resolution 1, 2 on P", which the clauses show anyway."""
    no_line = rf"(?!(?:lines?|steps?)\b|{letter}\d)"
    pivot = rf"(?i)(\bres(?:ol\w+)?\b.{{0,40}}?\s)on\s+[~¬]?{no_line}[^\W\d]\w*"
    return re.sub(pivot, lambda found: found[1].ljust(len(found[0])), text)


def masked(text: str) -> str:
    """`text` with quoted names and indices blotted out, as their commas separate nothing."""
    return _OPAQUE.sub(lambda found: "x" * len(found[0]), text)
