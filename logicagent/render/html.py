"""A trace as one page that replays it offline.

Every sentence on the page is worded here, by the functions that word the text format. The scripts
in templates/ lay it out, and set it as text, never as markup. Only Bellman backups are worked out
there, as a page could not hold one for every state at every step.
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
from logicagent.render.trace import asks, text
from logicagent.render.trace.reasons import explain, is_told, short
from logicagent.render.trace.scene import Scene
from logicagent.trace.events import End, Event, Step

_TEMPLATES = Path(__file__).with_name("templates")
_COMPONENTS = "story.js", "board.js", "backup.js", "proof.js", "player.js"


def page(events: Iterable[Event]) -> str:
    return page_of(story(events), "replay.js")


def page_of(data: Mapping[str, Any], script: str) -> str:
    """A page on which `script` shows the story in `data`, with the scripts of all replays."""
    # Packed, a story is a tenth of the size, and has no character that could end its element.
    packed = zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 4)
    return Template(_template("replay.html").rstrip()).substitute(
        title=escape(printable(data["start"]["title"])),
        style=_template("replay.css"),
        script="\n".join(map(_template, [*_COMPONENTS, script])),
        story=b64encode(packed).decode(),
    )


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def story(events: Iterable[Event]) -> dict[str, Any]:
    """What the page shows: a frame for each step and one for the end, and the reasons."""
    events = iter(events)
    scene, rest = Scene.opening(events), list(events)
    teaching = {each.step for each in scene.follow(rest) if isinstance(each, Step)}
    frames = []
    numbers: dict[str, int] = {}  # of the conclusions: one can be long, and cited by every square
    for event in rest:
        if isinstance(event, Step):
            numbers |= {each["conclusion"]: n for n, each in enumerate(event.derived, len(numbers))}
            frames.append(_frame(event, numbers, event.step in teaching))
        elif isinstance(event, End):
            frames.append({"at": event.at, "teaches": True, "ending": list(text.ending(event))})
    return {
        "start": scene.start._asdict(),
        "frames": frames,
        "sentences": [[each, scene.notes.get(n, "")] for n, each in enumerate(scene.sentences)],
        "deductions": [_deduction(scene, each, numbers) for each in numbers],
    }


def _frame(step: Step, numbers: Mapping[str, int], teaches: bool) -> dict[str, Any]:
    def grounds(subject: str, label: str) -> list[int] | None:
        given = step.why.get(subject, {}).get(label)
        return None if given is None else [numbers[each] for each in given]

    fields = {
        "at": step.at,
        "facing": step.facing,
        "lost": step.lost,
        "percept": text.value(step.percept),
        "action": text.action_of(step),
        "gives_up": step.action is None,
        "remark": step.remark,
        "hidden": list(step.hidden.items()),
        "mark": step.mark,
        "teaches": teaches,
        "told": len(step.told),
        "labels": [
            [subject, [[label, grounds(subject, label)] for label in labels]]
            for subject, labels in text.changed_labels(step)
        ],
        "clauses": list(asks.clauses(step)),
        "asks": [[ask["about"], asks.question(ask)] for ask in step.asks],
        "fluents": list(asks.fluents(step)),
        "horizons": list(asks.horizons(step)),
        "plan": step.plan and _plan(step.plan),
        "model": step.model,
        "heat": [[name, _heat(values)] for name, values in step.heat.items()],
    }
    return {name: field for name, field in fields.items() if field}


def _plan(plan: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "words": " ".join(text.plan_words(plan["reason"], plan["actions"])),
        "choices": [[choice, f"{worth:.5g}"] for choice, worth in plan.get("choices", ())],
    }


def _heat(values: Mapping[str, float]) -> list[str]:
    """The squares apart from their numbers: they seldom change, and so pack to almost nothing."""
    return [json.dumps(list(values)), " ".join([f"{each:.6g}" for each in values.values()])]


def _deduction(scene: Scene, conclusion: str, numbers: Mapping[str, int]) -> dict[str, Any]:
    deduction = scene.derived[conclusion]
    return {
        "formula": short(conclusion),
        "step": scene.derived_at[conclusion],
        "told": is_told(scene, conclusion),
        "sentences": deduction["sentences"],
        "premises": [numbers[each] for each in deduction["premises"]],
        "words": list(explain(scene, conclusion, set())),
    }
