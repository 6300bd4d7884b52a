"""Deductions in words: the explainer's steps, and the wording that an agent's reasons share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from logicagent.kb import FALSE, Formula, Sentence
from logicagent.render.blocks import Block, Bracketed, Outline, Phrase, Pieces, listed, plain
from logicagent.render.grid.text import WIDTH
from logicagent.wording import plural

if TYPE_CHECKING:
    from logicagent.kb.proofs.steps import Deduction

TOLD = "it was told"
BY_ARGUMENT = ", by this argument:"
NO_ARGUMENT = " (no short argument was found)"
_VALID = "it holds whatever values its symbols have"
_OPENINGS = {
    "suppose": "Suppose ",
    "then": "Then ",
    "impossible": "That is impossible",
    "so": "So ",
    "either": "Either way, ",
}
_SHORT = 60  # characters of a formula that is shown beside its meaning in words


def because(claim: Phrase, grounds: Sequence[Phrase]) -> Pieces:
    """The form of every deduction, an agent's or a puzzle's."""
    *others, last = grounds
    return Pieces([(claim, ", because"), *((ground, ";") for ground in others), last], hang=2)


def argued(
    lines: Sequence[Mapping[str, Any]],
    meaning: Callable[[Any], Phrase],
    earlier: Callable[[list[Any]], Iterable[Phrase]],
) -> Outline:
    """An argument, from the fields of its lines. `meaning` words a line's sentence, and `earlier`
    the premises that come from outside the argument."""
    items: list[tuple[int, Phrase]] = []
    above: set[Any] = set()
    last: Sequence[Any] = ()
    for line in lines:
        claim = _OPENINGS[line["kind"]], listed(line["conclusions"])
        grounds = [] if line["sentence"] is None else [meaning(line["sentence"])]
        inner = [premise for premise in line["premises"] if premise in above]
        # What the last line concluded goes without saying.
        if inner and not (grounds and set(inner) <= set(last)):
            grounds.append((listed(inner), ", from above"))
        if outer := [premise for premise in line["premises"] if premise not in above]:
            grounds += earlier(outer)
        items.append((line["depth"], because(claim, grounds) if grounds else (claim, ".")))
        above.update(last := line["conclusions"])
    return Outline(items)


def describe(steps: Sequence[Deduction]) -> list[Block]:
    return [outcome(steps)]


def outcome(steps: Sequence[Deduction] | None, obstacle: str = "") -> Block:
    """The steps, or the limit that the search for them met."""
    if steps is None:
        return f"No short explanation was found: the search came to {obstacle}."
    return Outline([item for items in numbered(steps) for item in items])


def numbered(steps: Sequence[Deduction]) -> Iterator[list[tuple[int, Phrase]]]:
    """The lines of each step, as items of an outline."""
    files = {told.line.file for step in steps for told in step.sentences if told.line}
    same_file = f"{files.pop()}, " if len(files) == 1 else ""
    step_of: dict[Formula, int] = {}

    def meaning(sentence: Sentence, words: Phrase = "") -> Phrase:
        place = sentence.place.removeprefix(same_file)
        return words or sentence.note or Bracketed(sentence.formula), place and f" ({place})"

    def earlier(premises: Sequence[Formula]) -> Iterator[Phrase]:
        if not step_of.keys() >= set(premises):  # a step that is shown apart from the others
            yield listed(premises), ", shown earlier"
        elif premises := sorted(premises, key=step_of.__getitem__):
            at = list(dict.fromkeys(str(step_of[premise]) for premise in premises))
            yield listed(premises), f", shown at {plural(len(at), 'step')} {', '.join(at)}"

    for number, step in enumerate(steps, 1):
        claim = listed("A contradiction" if c == FALSE else Bracketed(c) for c in step.conclusions)
        claim = f"{number:>{len(str(len(steps)))}}. ", claim
        if step.argument:
            lines = argued([line._asdict() for line in step.argument], meaning, earlier).items
            yield [(0, (claim, BY_ARGUMENT)), *((3 + depth, line) for depth, line in lines)]
        else:
            grounds = [meaning(told, _in_full(told, step)) for told in step.sentences]
            claim = claim, NO_ARGUMENT if len(grounds) > 1 else ""
            yield _stated(claim, [*grounds, *earlier(step.premises)] or [_VALID])
        step_of |= dict.fromkeys(step.conclusions, number)


def _stated(claim: Phrase, grounds: Sequence[Phrase]) -> list[tuple[int, Phrase]]:
    """One line if that holds it, and else a line for each of the grounds."""
    first, *rest = because(claim, grounds).parts
    line = listed([first, *rest], " ")
    fits = len(plain(line)) <= WIDTH - 2  # after its indentation
    return [(0, line)] if fits else [(0, first), *((3, ground) for ground in rest)]


def _in_full(sentence: Sentence, step: Deduction) -> Phrase:
    formula = Bracketed(sentence.formula)
    if step.conclusions == (sentence.formula,):
        return sentence.note or TOLD
    if sentence.note and len(plain(formula)) <= _SHORT:
        return sentence.note, ": ", formula
    return sentence.note or formula
