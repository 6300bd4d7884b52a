"""An assignment on the site: the part of it that is published, and the files that are handed in."""

import json
from collections.abc import Sequence
from pathlib import Path

from logicagent import limits
from logicagent.errors import blamed_on
from logicagent.grading.assignment import Assignment, Item
from logicagent.grading.form import FORM, STUDENT, folded, read_form
from logicagent.grading.sheet import student_ids
from logicagent.render.blocks.html_writer import html
from logicagent.site.jobs import Json
from logicagent.site.practice import posed, read_back
from logicagent.source import Line, Source, plain

_LOST = "a part would be lost, after a # or after a question's name and a colon"


def published(assignment: Assignment, is_marked: bool) -> Json:
    """Unless the page is to mark it, this has only what a student's form shows, and the way to
    draw the problems. The teacher's file itself is never published, as it may have comments."""
    return {
        "title": assignment.title,
        "files": assignment.answer_files,
        "labels": assignment.labels,
        "questions": [
            _question(item, assignment.title, is_marked) for item in assignment.questions
        ],
    }


def _question(item: Item, title: str, is_marked: bool) -> Json:
    is_prose = item.sample.blank().shape == "prose"  # as is a program, which is not written here
    is_marked &= not is_prose
    is_typed = not is_prose or Path(item.file or FORM).suffix.lower() in (".txt", ".md")
    return {
        "name": item.name,
        "points": item.points,
        "text": html(item.paragraphs()),
        "file": item.file,
        "field": f"{title}: {item.file or item.name}" if is_typed else None,  # of the page's state
        "marked": is_marked,
        "blank": None if item.difficulty else posed(item.sample),
        "recipe": _recipe(item) if item.difficulty or is_marked else None,
    }


def _recipe(item: Item) -> Json:
    """What it takes to make the exercise again. The teacher's files get names of ours."""
    from logicagent.planning.tabular.sparse import LARGE_COLUMNS  # loads numpy
    from logicagent.teaching.questions.decision import DecisionExercise

    if isinstance(item.sample, DecisionExercise):
        states, what = item.sample.view.mdp.n_states, f"states in the model of {item.name}"
        limits.require(states, LARGE_COLUMNS, what, "a browser has no scipy to mark it with")
    table, files = dict(item.keys.values), {}
    for key in item.sample.keys:
        if (path := item.keys.folder / str(table.get(key))) in item.keys.files:
            table[key] = key + path.suffix
            files[table[key]] = Source.read(path).text
    return {"table": table, "files": files, "seed": item.seed}


def fields(sheets: Sequence[Json]) -> dict[str, str]:
    """Those of the page's state, as they open."""
    answers = (question["field"] for sheet in sheets for question in sheet["questions"])
    own = dict.fromkeys(["student", "marks", *filter(None, answers)], "")
    return own | {"assignment": sheets[0]["title"]}


def identify(student: str) -> Json:
    """What is the same in an id however it is typed."""
    with blamed_on("student"):
        return {"id": folded(*student_ids([Line(student, 0)]))}


def hand_in(title: str, names: str, student: str, answers: str) -> Json:
    """The text of each file, and each answer that `grade` could not read in it, with the cause.
    An answer is its question's name, file and blank, and the work."""
    form = [f"# {' '.join(title.split())}", *([f"{STUDENT}: {student.strip()}"] if student else [])]
    for name, file, _, work in json.loads(answers):
        if not file:
            form.append(f"{name}:" + ("\n" if "\n" in work.strip() else " ") + work.strip("\n"))
    files, unread = {FORM: "\n\n".join(form) + "\n"}, {}
    handed_in = read_form(files[FORM], json.loads(names))
    for name, file, blank, work in json.loads(answers):
        if file:
            files[file] = work
        elif blank["shape"] == "prose" and plain(work).split() != handed_in.answers[name].split():
            unread[name] = _LOST
        for _, cause in read_back(blank, work)["faults"]:
            unread[name] = cause.partition("\n")[0]
    return {"files": files, "unread": handed_in.doubts | unread}
