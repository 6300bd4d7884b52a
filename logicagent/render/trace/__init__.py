"""What a viewer of a trace knows so far. The modules beside this one lay it out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from logicagent.render.blocks import Block, Labelled
from logicagent.trace.events import End, Event, Start, Step, key
from logicagent.wording import abridged

MOST_LISTED = 12
_MOST_EXPLAINED = 8  # labels in one step; the rest are only listed
# A long count, such as the one over every square, keeps only its ends.
_LONG_COUNT = re.compile(r"(\(\d+, \S+, )(?:[^\s()]+, ){7,}([^\s()]+\))")


class Scene:
    """The steps so far, added up: each holds only what has changed."""

    def __init__(self, start: Start) -> None:
        self.start, self.step = start, 0
        self.last = Step(0, None, None, {}, None)
        self.at: Sequence[int] | None = None
        self.facing: str | None = None
        self.lost = False
        self.labels: dict[str, Sequence[str]] = {}
        self.marks: dict[str, str] = {}  # on every visited square
        self.heat: dict[str, Mapping[str, float]] = {}
        self.changed: dict[str, str] = {}  # on the true map, by the actions before this step's
        self._changing: Mapping[str, str] = {}
        self.sentences: list[str] = []
        self.notes: dict[int, str] = {}  # by sentence number
        self.derived: dict[str, Mapping[str, Any]] = {}  # by conclusion
        self.derived_at: dict[str, int] = {}  # the step that gave each
        self.explained: list[list[str]] = []  # groups of subjects that share this step's reasons
        self.shown_at: dict[str, int] = {}  # of the claims that every format shows, the first step
        self.walk: list[Step] = []  # the steps since the last that taught something

    @classmethod
    def opening(cls, events: Iterator[Event]) -> "Scene":
        start = next(events)
        assert isinstance(start, Start), "a trace begins with its start"
        return cls(start)

    def follow(self, events: Iterable[Event]) -> Iterator[Step | End]:
        """Apply every step. Yield those that teach something, and the end."""
        reason = None
        for event in events:
            assert not isinstance(event, Start)
            if isinstance(event, Step):
                self.apply(event)
                if not _teaches(event, reason):
                    self.walk.append(event)
                    continue
                reason = event.plan.get("reason", reason)
            yield event
            self.walk = []

    def apply(self, step: Step) -> None:
        self.last = step
        self.step, self.at, self.facing, self.lost = step.step, step.at, step.facing, step.lost
        if step.at and not step.lost:
            here = key(tuple(step.at))
            self.marks[here] = step.mark or self.marks.get(here, "")
        self.labels.update(step.labels)
        self.heat.update(step.heat)
        self.changed.update(self._changing)
        self._changing = step.hidden
        self.notes.update(enumerate(step.notes, len(self.sentences)))
        self.sentences += map(shortened, step.told)
        for deduction in step.derived:
            self.derived[deduction["conclusion"]] = deduction
            self.derived_at[deduction["conclusion"]] = step.step
        self.explained = self._to_explain(step) if step.why else []
        firsts = (
            step.why[first].get(label, ())
            for first, *_ in self.explained
            for label in step.labels[first]
        )
        for claim in chain(fluent_values(step), *firsts):
            self.shown_at.setdefault(claim, step.step)

    def basis(self, conclusion: str) -> object:
        """Equal for conclusions that one line can explain. An argument is for just its own."""
        found = self.derived[conclusion]
        return conclusion if found.get("argument") else (*found["sentences"], *found["premises"])

    def _to_explain(self, step: Step) -> list[list[str]]:
        """Of many new labels, those with one basis go together."""
        subjects, alike = relabelled(step), dict[object, list[str]]()
        for subject in filter(step.why.__contains__, subjects):
            reason = *step.labels[subject], *map(self.basis, chain(*step.why[subject].values()))
            group = reason if len(subjects) > _MOST_EXPLAINED else subject
            alike.setdefault(group, []).append(subject)
        return list(alike.values())[:_MOST_EXPLAINED]


def relabelled(step: Step) -> list[str]:
    """The subjects with new labels. Certainties come first, since the doubts rest on them."""

    def rank(subject: str) -> int:
        labels = step.labels[subject]
        return min((0 if "!" in sign else 2 if "?" in sign else 1 for sign in labels), default=3)

    return sorted(step.labels, key=rank)


def fluent_values(step: Step) -> dict[str, str | None]:
    """The fluents that have changed, each with its axiom, and then those that are still true."""
    changed = {fluent["change"]: fluent["axiom"] for fluent in step.fluents if fluent["change"]}
    values = (fluent.get("value") for fluent in step.fluents if not fluent["change"])
    return changed | {value: None for value in values if value and not value.startswith("¬")}


def action_values(step: Step) -> Sequence[tuple[str, float]]:
    """The step's choices, if they are the actions themselves, as those of a policy are."""
    choices = step.plan.get("choices", ())
    return choices if choices and choices[0][0] == step.action else ()


def heat_maps(step: Step) -> list[str]:
    """The names of those that are new at this step, without any that it only clears."""
    return [name for name, values in step.heat.items() if values]


def _teaches(step: Step, reason: str | None) -> bool:
    """Whether a step is more than walking on, for the `reason` of the plan before it."""
    learnt = step.told or step.asks or step.labels or heat_maps(step) or step.new_percept
    weighed = "choices" in step.plan and not action_values(step)
    decided = weighed or step.plan.get("reason", reason) != reason
    return bool(
        learnt or decided or step.calls or step.unproved or step.step == 1 or step.action is None
    )


def row(label: str, *body: Block) -> Labelled:
    """A part of a step, in line with the others."""
    return Labelled(label, body, 7)


def few(items: list[str]) -> list[str]:
    """Abridged, unless that would spare only one."""
    return items if len(items) <= MOST_LISTED + 1 else abridged(items, MOST_LISTED)


def shortened(sentence: str) -> str:
    return _LONG_COUNT.sub(r"\1…, \2", sentence)
