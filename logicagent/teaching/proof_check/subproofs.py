"""Which assumptions each line of a proof rests on, and which lines may still be cited.

A subproof starts at an assumption. If bars or indentation draw it, it closes where the drawing
ends. Otherwise it closes when a rule discharges the assumption.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logicagent.kb import Formula, Model, all_of
from logicagent.kb.proofs.proof import Rule, Step
from logicagent.teaching.proof_check.reading import Claim

_INDENT = 2  # columns; one may be there just to align a ¬


@dataclass
class Fault(Exception):
    """A wrong line, and why."""

    claim: Claim
    cause: str
    counter_model: Model | None = None
    makes: str = ""  # what the counter-model does, as in "line 1 true and line 2 false"
    hint: str = ""


class Subproof(NamedTuple):
    """As it is cited: an assumption, and the line or lines that it led to."""

    assumption: int
    results: Sequence[int]
    span: Sequence[int] = ()  # all of its lines, if it is cited as a range


class Citation(NamedTuple):
    """What a reason cites, as some rule reads it: 2-4 may be a subproof, or three lines."""

    lines: Sequence[int] = ()
    subproofs: Sequence[Subproof] = ()

    @property
    def numbers(self) -> tuple[int, ...]:
        ends = (number for start, results, _ in self.subproofs for number in (start, *results))
        return tuple(sorted({*self.lines, *ends}))


def lines(numbers: Sequence[int]) -> str:
    """Such as "line 1" or "lines 1, 2 and 5"."""
    *first, last = map(str, numbers)
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


class Scope:
    """The lines so far. A drawn subproof is a *box*, named by the number of its assumption."""

    def __init__(self, margin: int) -> None:
        self.steps: dict[int, Step] = {}
        self.rests_on: dict[int, set[int]] = {}
        self.closed_with: dict[int, list[int]] = {}  # the closed subproofs around each line
        self.open_boxes: dict[int, int] = {}  # the depth of each, innermost last
        self.closed_boxes: dict[int, int] = {}  # the last line of each
        self._levels = [margin]  # the latest depth outside all boxes, and then in each

    def formulas(self, numbers: Iterable[int]) -> list[Formula]:
        return [self.steps[number].formula for number in numbers]

    def meaning(self, cited: Citation) -> list[Formula]:
        """A subproof from α to β says that α ⇒ β."""
        return self.formulas(cited.lines) + [
            self.steps[start].formula >> all_of(self.formulas(results))
            for start, results, _ in cited.subproofs
        ]

    def visible(self) -> list[int]:
        return [number for number, closed in self.closed_with.items() if not closed]

    def assumed(self, numbers: Iterable[int]) -> list[int]:
        return sorted(set().union(*(self.rests_on[number] for number in numbers)))

    def between(self, first: int, last: int) -> list[int]:
        order = list(self.steps)
        return order[order.index(first) : order.index(last) + 1]

    def move_to(self, claim: Claim) -> bool:
        """Close the boxes that this line is outside of. Does it start one?"""
        may_assume = "assumption" in claim.reason.rules
        for box, depth in reversed([*self.open_boxes.items()]):
            # The second case of an or-elimination closes the first, at the same depth.
            if claim.depth <= depth - _INDENT or (may_assume and claim.depth < depth + _INDENT):
                self.closed_boxes[box] = next(reversed(self.steps))
                self._close(box, self.between(box, self.closed_boxes[box]))
                del self.open_boxes[box], self._levels[-1]
        starts = may_assume and claim.depth >= self._levels[-1] + _INDENT
        if starts:
            self.open_boxes[claim.number] = claim.depth
        self._levels[len(self.open_boxes) :] = [claim.depth]
        return starts

    def require_citable(self, claim: Claim, cited: Citation) -> None:
        for start, results, span in cited.subproofs:
            if start in self.open_boxes:
                cause = f"it is still inside the subproof that starts at line {start}"
                raise Fault(claim, cause, hint="Move it out, to the left of that assumption.")
            if span and (last := self.closed_boxes.get(start, span[-1])) != span[-1]:
                raise Fault(
                    claim, f"it cites {start}-{span[-1]}, and that subproof is {start}-{last}"
                )
            self._require_visible(claim, [start, *results], start)
        self._require_visible(claim, cited.lines)

    def _require_visible(self, claim: Claim, numbers: Iterable[int], within: int = -1) -> None:
        for number in numbers:
            if closed := [start for start in self.closed_with[number] if start != within]:
                cause = f"it cites line {number}, which is inside a closed subproof"
                raise Fault(claim, cause, hint=f"It held only while line {closed[0]} was assumed.")

    def add(self, claim: Claim, rule: str, cited: Citation) -> None:
        """Add a line that rests on what it cites, less the assumptions that it discharges."""
        rests_on = set(self.assumed(cited.lines))
        for subproof in cited.subproofs:
            rests_on |= set(self.assumed(subproof.results)) - {subproof.assumption}
            if not self.closed_with[subproof.assumption]:
                self._discharge(claim, subproof)
        if stale := sorted(number for number in rests_on if self.closed_with[number]):
            cause = f"it still rests on what is assumed in {lines(stale)}, in a closed subproof"
            raise Fault(claim, cause, hint="A subproof may use only its own assumption.")
        self.steps[claim.number] = Step(claim.number, claim.formula, rule, cited.numbers)
        self.rests_on[claim.number] = {claim.number} if rule is Rule.ASSUMPTION else rests_on
        self.closed_with[claim.number] = []

    def _discharge(self, claim: Claim, subproof: Subproof) -> None:
        """Close a subproof that is not drawn: all that rests on its start, and the range cited."""
        start, _, span = subproof
        self._close(start, [number for number in self.steps if start in self.rests_on[number]])
        left = [number for number in span if not self.closed_with[number]]
        if unended := [number for number in left if self.steps[number].rule is Rule.ASSUMPTION]:
            cause = f"the subproof that it cites leaves line {unended[0]} assumed"
            raise Fault(claim, cause, hint="End the inner assumption first.")
        self._close(start, [n for n in left if self.steps[n].rule is not Rule.PREMISE])

    def _close(self, assumption: int, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.closed_with[number].append(assumption)
