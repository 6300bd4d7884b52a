"""Which assumptions each line of a proof rests on, and which lines may still be cited.

A subproof starts at an assumption. If bars or indentation draw it, it closes where the drawing
ends. Otherwise it closes when a rule discharges the assumption.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from logicagent.kb import FALSE, Formula, Implies, Model, all_of
from logicagent.kb.proofs.proof import Rule, Step
from logicagent.teaching.proof_check.matching import absurd
from logicagent.teaching.proof_check.reading import Claim
from logicagent.teaching.proof_check.rules import DISCHARGING

_INDENT = 2  # columns; one may be there just to align a ¬


@dataclass
class WrongLine(Exception):
    """A claim that is wrong, and why."""

    claim: Claim
    cause: str
    counter_model: Model | None = None
    makes: str = ""  # what the counter-model does, as in "line 1 true and line 2 false"
    hint: str = ""
    mistake: str | None = None  # its name, if it is a common one
    repair: Formula | None = None  # one small edit away, and right
    hangs_on_spelling: bool = False


class Cited(NamedTuple):
    """A line that is cited; or a subproof, as its assumption and the lines that this led to."""

    results: Sequence[int]
    assumption: int | None = None
    span: Sequence[int] = ()  # all of a subproof's lines, if it is cited as a range

    @property
    def numbers(self) -> list[int]:
        return [*self.results] if self.assumption is None else [self.assumption, *self.results]


def numbers_of(cited: Iterable[Cited]) -> tuple[int, ...]:
    return tuple(sorted({number for part in cited for number in part.numbers}))


def lines(numbers: Sequence[int]) -> str:
    """Such as "line 1" or "lines 1, 2 and 5"."""
    *first, last = map(str, numbers)
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


class Scope:
    """The lines so far. A drawn subproof is a *box*, named by the number of its assumption."""

    def __init__(self, margin: int, exact: bool) -> None:
        self.exact = exact  # whether formulas are compared as they are written
        self.steps: dict[int, Step] = {}
        self.rests_on: dict[int, set[int]] = {}
        self.closed_with: dict[int, list[int]] = {}  # the closed subproofs around each line
        self.open_boxes: dict[int, int] = {}  # the depth of each, innermost last
        self.closed_boxes: dict[int, int] = {}  # the last line of each
        self._levels = [margin]  # the latest depth outside all boxes, and then in each

    def formulas(self, numbers: Iterable[int]) -> list[Formula]:
        return [self.steps[number].formula for number in numbers]

    def meaning(self, cited: Cited) -> Formula:
        """A subproof from α to β says that α ⇒ β."""
        result = all_of(self.formulas(cited.results))
        return (
            result if cited.assumption is None else self.steps[cited.assumption].formula >> result
        )

    def visible(self) -> list[int]:
        return [number for number, closed in self.closed_with.items() if not closed]

    def assumed(self, numbers: Iterable[int]) -> list[int]:
        return sorted(set().union(*(self.rests_on[number] for number in numbers)))

    def since(self, first: int) -> list[int]:
        return [*takewhile(lambda number: number != first, reversed(self.steps)), first][::-1]

    def move_to(self, claim: Claim) -> bool:
        """Close the boxes that this line is outside of. Does it start one?"""
        may_assume = "assumption" in claim.reason.rules
        for box, depth in reversed([*self.open_boxes.items()]):
            # The second case of an or-elimination closes the first, at the same depth.
            if claim.depth <= depth - _INDENT or (may_assume and claim.depth < depth + _INDENT):
                self.closed_boxes[box] = next(reversed(self.steps))
                self._close(box, self.since(box))
                del self.open_boxes[box], self._levels[-1]
        starts = may_assume and claim.depth >= self._levels[-1] + _INDENT
        if starts:
            self.open_boxes[claim.number] = claim.depth
        self._levels[len(self.open_boxes) :] = [claim.depth]
        return starts

    def citations(self, claim: Claim, rule: str) -> Iterator[list[Cited]]:
        """The ways in which this rule may read what a line cites, likeliest first. To one rule,
        2-4 is a subproof; to another, three lines."""
        schema = DISCHARGING.get(rule)
        refutes = schema is not None and FALSE in schema.premises[0].args
        plain, subproofs = set(claim.reason.cites), []
        for first, last in claim.reason.ranges:
            if last not in (span := self.since(first)):
                raise WrongLine(claim, f"it cites {first}-{last}, which runs backwards")
            span = span[: span.index(last) + 1]
            if schema and first in self.rests_on[first]:
                subproofs.append(Cited(self._clash(span) if refutes else [last], first, span))
            else:
                plain.update(span)
        numbers = sorted(plain)
        # False ends no subproof, even if its reason is called "contradiction".
        if schema and len(schema.premises) == 1 and not subproofs and claim.formula != FALSE:
            # With no range, as in "contradiction 3, 6", the lines show what they rest on.
            closed = {start for number in numbers for start in self.closed_with[number]}
            for start in (n for n in reversed(self.assumed(numbers)) if closed <= {n}):
                if not refutes:
                    yield from ([Cited([number], start)] for number in reversed(numbers))
                elif any(type(formula) is not Implies for formula in self.formulas(numbers)):
                    false = [number for number in numbers if self.steps[number].formula == FALSE]
                    yield [Cited(false[-1:] or numbers, start)]
        yield [*(Cited([number]) for number in numbers), *subproofs]

    def _clash(self, span: list[int]) -> list[int]:
        """A refutation's last line. Some books end in one that contradicts an earlier line."""
        pairs = ([n, span[-1]] for n in span if set(self.closed_with[n]) <= {span[0]})
        clashes = (ends for ends in (span[-1:], *pairs) if absurd(self.formulas(ends), self.exact))
        return next(clashes, span[-1:])

    def out_of_scope(self, claim: Claim, cited: list[Cited]) -> WrongLine | None:
        """Why the line may not cite these, if it may not."""
        for part in cited:
            _, start, span = part
            if start in self.open_boxes:
                cause = f"it is still inside the subproof that starts at line {start}"
                return WrongLine(claim, cause, hint="Move it out, to the left of that assumption.")
            if span and (last := self.closed_boxes.get(span[0], span[-1])) != span[-1]:
                cause = f"it cites {start}-{span[-1]}, and that subproof is {start}-{last}"
                return WrongLine(claim, cause)
            for number in part.numbers:
                if closed := [other for other in self.closed_with[number] if other != start]:
                    cause = f"it cites line {number}, which is inside a closed subproof"
                    hint = f"It held only while line {closed[0]} was assumed."
                    return WrongLine(claim, cause, hint=hint)
        return None

    def add(self, claim: Claim, rule: str, cited: Sequence[Cited] = ()) -> None:
        """Add a line that rests on what it cites, less the assumptions that it discharges."""
        rests_on: set[int] = set()
        for results, start, span in cited:
            rests_on.update(number for number in self.assumed(results) if number != start)
            if start is not None and not self.closed_with[start]:
                self._discharge(claim, start, span)
        if stale := sorted(number for number in rests_on if self.closed_with[number]):
            cause = f"it still rests on what is assumed in {lines(stale)}, in a closed subproof"
            raise WrongLine(claim, cause, hint="A subproof may use only its own assumption.")
        self.steps[claim.number] = Step(claim.number, claim.formula, rule, numbers_of(cited))
        may_be_ended = rule is Rule.ASSUMPTION or claim.reason.rules == ("assumption",)
        self.rests_on[claim.number] = {claim.number} if may_be_ended else rests_on
        self.closed_with[claim.number] = []

    def _discharge(self, claim: Claim, start: int, span: Sequence[int]) -> None:
        """Close a subproof that is not drawn: all that rests on its start, and the range cited."""
        self._close(start, [n for n in self.since(start) if start in self.rests_on[n]])
        left = [number for number in span if not self.closed_with[number]]
        if unended := [number for number in left if self.steps[number].rule is Rule.ASSUMPTION]:
            cause = f"the subproof that it cites leaves line {unended[0]} assumed"
            raise WrongLine(claim, cause, hint="End the inner assumption first.")
        self._close(start, [n for n in left if self.steps[n].rule is not Rule.PREMISE])

    def _close(self, assumption: int, numbers: Iterable[int]) -> None:
        self.steps[assumption] = self.steps[assumption]._replace(rule=Rule.ASSUMPTION)
        for number in numbers:
            self.closed_with[number].append(assumption)
