"""One question on the page: posed, read back as it is typed, marked, and helped with.

A `recipe` is JSON that the page puts together: the kind, difficulty and number of a drawn one,
or else a question as `sheet.published` gives it, and the student's id.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from logicagent.errors import InputError
from logicagent.grading.assignment import item_of
from logicagent.kb import parse
from logicagent.render.blocks import Block, Figure
from logicagent.render.blocks.html_writer import html
from logicagent.render.grid import ARROWS, UNKNOWN, Picture
from logicagent.site.jobs import Json, for_page, markup, whole_number
from logicagent.source import Source
from logicagent.teaching import practice
from logicagent.teaching.questions import kind_named
from logicagent.teaching.questions.exercise import AnyExercise
from logicagent.teaching.questions.keys import Keys
from logicagent.trace.events import key

_HEADLINES = {
    "right": "Right.",
    "partly": "Partly right.",
    "wrong": "Not yet.",
    "held": "That cannot be marked.",
    "missing": "There is no answer.",
}


def pose(recipe: str) -> Json:
    return posed(_exercise(recipe))


def posed(exercise: AnyExercise) -> Json:
    """The statement and the blank. A picture is left out of the one to be the other's board."""
    blank, blocks = exercise.blank(), list(exercise.problem())
    pictures = [one for block in blocks if isinstance(block, Figure) for one in block.pictures]
    return blank._asdict() | {
        "kind": exercise.kind,
        "html": html(block for block in blocks if not isinstance(block, Figure)),
        "board": [row for picture in pictures for row in _board(picture)],
        "how": html(blank.how),
        "heading": [html([title]) for title in blank.heading],
        "given": str(blank.given),
    }


def _board(picture: Picture) -> Iterator[list[Json]]:
    agent = {picture.agent: ARROWS.get(picture.facing or "", "")}
    for y in reversed(picture.window.ys):
        row = {(x, y): picture.cells.get((x, y), UNKNOWN) for x in picture.window.xs}
        yield [
            {"name": key(at), "text": agent.get(at, "") + cell.text, "style": cell.style}
            for at, cell in row.items()
        ]


def read(blank: str, work: str, recipe: str) -> Json:
    """How the work is read. Only where there is a `recipe` are its lines marked too."""
    reply = read_back(json.loads(blank), work)
    if recipe and reply["lines"]:
        with suppress(InputError):  # the limits of checking are for `mark` to tell
            readable = _above(work, reply["faults"][0][0]) if reply["faults"] else work
            reply["right"] = _exercise(recipe).right_lines(Source(readable))
    return reply


def read_back(blank: Json, work: str) -> Json:
    """The lines that are read, and what cannot be, each with its number or its cell's name."""
    kind, given = kind_named(blank["kind"]), parse(blank["given"])
    faults: list[tuple[int | str | None, str]] = []
    if blank["shape"] == "cells":
        for line in Source(work).lines():
            name = max(filter(line.text.startswith, blank["cells"]), key=len, default="")
            try:
                kind.read_back(Source(line.text.removeprefix(name)), given)
            except InputError as error:
                faults.append((name, error.cause))
        return {"lines": [], "faults": faults}
    while work.strip():  # a fault leaves the lines above it to be read
        try:
            lines = [(n, html([said])) for n, said in kind.read_back(Source(work), given)]
            return {"lines": lines, "faults": faults}
        except InputError as error:
            if error.line or not faults:
                excerpt = "".join(str(error).partition("\n")[1:])
                faults = [(error.line, for_page(error.cause, work) + excerpt)]
            work = _above(work, error.line)
    return {"lines": [], "faults": faults}


def _above(work: str, line: int | None) -> str:
    return "\n".join(work.split("\n")[: (line or 1) - 1])


def mark(recipe: str, work: str) -> Json:
    """`stage` is the first stage of help that the feedback has not given."""
    exercise = _exercise(recipe)
    marked, stage = practice.Attempt(exercise).mark(work), practice.LOOK
    headline: Block = _HEADLINES[marked.status]
    feedback = [block for block in marked.feedback if block != headline]
    if exercise.gives_key_away(marked.status):
        headline, *feedback = marked.feedback
        stage = practice.STEP
    elif marked.status == "held" and exercise.blank().shape == "cells":
        feedback = []  # it would name a line, and `read` has named the cell
    reply = {"headline": html([headline]), "html": markup(feedback)}
    return reply | {"status": marked.status, "stage": stage}


def hint(recipe: str, work: str, stage: str) -> Json:
    """`then` is the work with the next step taken, if there is one to take."""
    attempt = practice.Attempt(_exercise(recipe))
    blocks, found = attempt.hint(work, int(stage)), attempt.exercise.hint(work)
    return {"html": markup(blocks), "seen": attempt.has_seen_answer, "then": found and found.then}


@lru_cache(maxsize=32)
def _exercise(recipe: str) -> AnyExercise:
    asked = json.loads(recipe)
    if "table" not in asked:
        number = whole_number(asked["number"], "number")
        return practice.problem(asked["kind"], asked["difficulty"], number)
    with TemporaryDirectory() as folder:
        for name, text in asked["files"].items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return item_of(Keys(asked["table"], Path(folder)), asked["seed"]).exercise(asked["student"])
