"""A trace as one page that replays it offline.

A step's parts are the blocks of the other formats. The scripts in templates/ add what can be
clicked: the maps, the labels and the proof graphs. They take markup only from the HTML writer, and
set all else as text. Bellman backups are worked out there, as a page could not hold one for
each state and step.
"""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from logicagent.errors import printable
from logicagent.render.blocks import Block, Group, plain
from logicagent.render.blocks.html_writer import html
from logicagent.render.trace import Scene, layout, reasons, relabelled, why_not
from logicagent.render.trace.doubts import doubts
from logicagent.trace.events import End, Event, Step

TEMPLATES = Path(__file__).with_name("templates")
_COMPONENTS = "story.js", "board.js", "backup.js", "proof.js", "player.js"


def page(events: Iterable[Event]) -> str:
    return page_of(story(events), "replay.js")


def page_of(data: Mapping[str, Any], script: str) -> str:
    """A page on which `script` shows the story in `data`, with the scripts of all replays."""
    # Packed, a story is a tenth of the size, and has no character that could end its element.
    packed = zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 4)
    return Template(_template("replay.html").rstrip()).substitute(
        title=escape(printable(data["start"]["title"])),
        style=_template("theme.css") + _template("replay.css"),
        script="\n".join(map(_template, [*_COMPONENTS, script])),
        story=b64encode(packed).decode(),
    )


def _template(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def story(events: Iterable[Event]) -> dict[str, Any]:
    """What the page shows: a frame for each step and one for the end, and the reasons."""
    events = iter(events)
    scene, rest = Scene.opening(events), list(events)
    teaching = (event for event in scene.follow(rest) if isinstance(event, Step))
    risks = {step.step: why_not.risk_of_move(scene, step) for step in teaching}
    # A conclusion is cited by its number: it can be long, and cited by every square.
    numbers = {conclusion: number for number, conclusion in enumerate(scene.derived)}
    steps = [event for event in rest if isinstance(event, Step)]
    frames = [
        _frame(step, numbers, risks) | worlds
        for step, worlds in zip(steps, doubts(scene.start, steps))
    ]
    if rest and isinstance(end := rest[-1], End):
        ending, why_stopped = _html(layout.ending(end)), _html(why_not.gave_up(scene, scene.last))
        frames.append({"at": end.at, "teaches": True, "ending": ending, "gave_up": why_stopped})
    return {
        "start": scene.start._asdict(),
        "frames": frames,
        "sentences": [[text, scene.notes.get(n, "")] for n, text in enumerate(scene.sentences)],
        "deductions": [_deduction(scene, conclusion, numbers) for conclusion in numbers],
    }


def _frame(step: Step, numbers: Mapping[str, int], risks: Mapping[int, str]) -> dict[str, Any]:
    """`risks` has an entry, if only an empty one, for each step that teaches something."""

    def grounds(subject: str, label: str) -> list[int] | None:
        given = step.why.get(subject, {}).get(label)
        return None if given is None else [numbers[conclusion] for conclusion in given]

    fields = {
        "at": step.at,
        "facing": step.facing,
        "lost": step.lost,
        "percept": layout.percept(step),
        "action": layout.action_of(step),
        "gives_up": step.action is None,
        "remark": step.remark,
        "hidden": list(step.hidden.items()),
        "mark": step.mark,
        "teaches": step.step in risks,
        "calls": _html(layout.calls(step)),
        "unproved": step.unproved.get("square"),
        "risk": risks.get(step.step),
        "told": len(step.told),
        "labels": [
            [subject, [[label, grounds(subject, label)] for label in step.labels[subject]]]
            for subject in relabelled(step)
        ],
        "clauses": step.clauses and _html(reasons.clauses(step)),
        "asks": [[ask["about"], _html(reasons.question(ask))] for ask in step.asks],
        "work": _html([*layout.fluents(step), *layout.planning(step)]),
        "plan": step.plan and plain(layout.plan(step.plan["reason"], step.plan["actions"])),
        "model": step.model,
        "heat": [[name, _heat(values)] for name, values in step.heat.items()],
    }
    return {name: field for name, field in fields.items() if field}


def _html(blocks: Iterable[Block]) -> str:
    """Empty if there are none."""
    return html([Group(listed)]) if (listed := list(blocks)) else ""


def _heat(values: Mapping[str, float]) -> list[str]:
    """The squares apart from their numbers: they seldom change, and so pack to almost nothing."""
    return [json.dumps(list(values)), " ".join([f"{value:.6g}" for value in values.values()])]


def _deduction(scene: Scene, conclusion: str, numbers: Mapping[str, int]) -> dict[str, Any]:
    deduction, lines = scene.derived[conclusion], reasons.explain(scene, conclusion, {})
    return {
        "formula": reasons.short_clause(conclusion),
        "told": reasons.is_told(scene, conclusion),
        "sentences": deduction["sentences"],
        "premises": [numbers[premise] for premise in deduction["premises"]],
        "words": [_html([line]) for line in lines],
    }
