"""Deductions in words: the explainer's steps, and the wording that an agent's reasons share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from logicagent.kb import FALSE, Formula, Sentence
from logicagent.render.blocks import Block, Bracketed, Outline, Phrase, Pieces, listed, plain
from logicagent.render.grid.text import WIDTH
from logicagent.wording import plural

if TYPE_CHECKING:
    from logicagent.kb.proofs.steps import Deduction

TOLD = "it was told"
_SHORT = 60  # characters of a formula that is shown beside its meaning in words


def because(claim: Phrase, grounds: Sequence[Phrase]) -> Pieces:
    """The form of every deduction, an agent's or a puzzle's."""
    *others, last = grounds
    return Pieces([(claim, ", because"), *((ground, ";") for ground in others), last], hang=2)


def shown_at(premises: Phrase, steps: Sequence[int]) -> Phrase:
    """A ground that is itself the conclusion of earlier steps."""
    return premises, f", shown at {plural(len(steps), 'step')} {', '.join(map(str, steps))}"


def describe(steps: Sequence[Deduction]) -> list[Block]:
    return [outline(steps)]


def outcome(steps: Sequence[Deduction] | None, obstacle: str) -> Block:
    """The steps, or the limit that the search for them met."""
    if steps is None:
        return f"No short explanation was found: the search came to {obstacle}."
    return outline(steps)


def outline(steps: Sequence[Deduction]) -> Outline:
    """A step takes one line if that holds it, and else a line for each of its grounds."""
    files = {told.line.file for step in steps for told in step.sentences if told.line}
    same_file = f"{files.pop()}, " if len(files) == 1 else ""
    step_of: dict[Formula, int] = {}
    items: list[tuple[int, Phrase]] = []
    for number, step in enumerate(steps, 1):
        claim = listed("A contradiction" if c == FALSE else Bracketed(c) for c in step.conclusions)
        label = f"{number:>{len(str(len(steps)))}}. "
        first, *rest = because((label, claim), list(_grounds(step, step_of, same_file))).parts
        line = listed([first, *rest], " ")
        fits = len(plain(line)) <= WIDTH - 2  # after its indentation
        items += [(0, line)] if fits else [(0, first), *((3, ground) for ground in rest)]
        step_of |= dict.fromkeys(step.conclusions, number)
    return Outline(items)


def _grounds(step: Deduction, step_of: dict[Formula, int], same_file: str) -> Iterator[Phrase]:
    for sentence in step.sentences:
        place = sentence.place.removeprefix(same_file)
        yield _meaning(sentence, step), place and f" ({place})"
    if not step_of.keys() >= set(step.premises):  # a step that is shown apart from the others
        yield listed(step.premises), ", shown earlier"
    elif premises := sorted(step.premises, key=step_of.__getitem__):
        numbers = list(dict.fromkeys(step_of[premise] for premise in premises))
        yield shown_at(listed(premises), numbers)
    elif not step.sentences:
        yield "it holds whatever values its symbols have"


def _meaning(sentence: Sentence, step: Deduction) -> Phrase:
    formula = Bracketed(sentence.formula)
    if step.conclusions == (sentence.formula,):
        return sentence.note or TOLD
    if sentence.note and len(plain(formula)) <= _SHORT:
        return sentence.note, ": ", formula
    return sentence.note or formula
