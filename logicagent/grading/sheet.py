"""An assignment as one student gets it: a form to fill in, or a handout. Either can be the key."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from logicagent.errors import printable
from logicagent.grading.assignment import Assignment, Item
from logicagent.grading.form import DRAWN_FOR, FORM, ID, STUDENT, folded
from logicagent.render.blocks import Block, Heading, Verbatim, text
from logicagent.render.blocks.html_writer import html
from logicagent.render.blocks.latex_writer import latex_document
from logicagent.source import Line
from logicagent.teaching.questions.exercise import AnyExercise, key_in_full
from logicagent.wording import plural

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{font: 1rem/1.4 sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem}}
body > div + div {{break-before: page; margin-top: 4rem}}
h4:first-child {{font-size: 1.5rem}}
code {{white-space: pre-wrap}}
td, th {{padding-right: .6em}}
</style>
{sheets}
</html>"""


def student_ids(lines: Iterable[Line]) -> list[str]:
    """Each must come back whole from a form."""
    ids: dict[str, str] = {}
    for line in lines:
        student = line.text.strip()
        if not ID.fullmatch(student):
            raise line.error(f"an id has up to 100 letters, digits and .@+'-_, unlike {student!r}")
        if folded(student) in ids:
            raise line.error(f"the id {student} is given twice")
        ids[folded(student)] = student
    return list(ids.values())


def sheets(assignment: Assignment, students: Sequence[str], with_key: bool, format: str) -> str:
    """One document, in which each student's handout starts a page. An id may be empty."""
    if format == "text":
        return "\n\n\n".join("\n\n".join(_form(assignment, s, with_key)) for s in students)
    handouts = (_handout(assignment, student, with_key) for student in students)
    if format == "latex":
        return latex_document(block for handout in handouts for block in handout)
    title = escape(printable(assignment.title))
    return _PAGE.format(title=title, sheets="\n".join(map(html, handouts)))


def _form(assignment: Assignment, student: str, with_key: bool) -> Iterator[str]:
    yield _comments([assignment.title, *_instructions(assignment, student)])
    if student:
        yield f"{STUDENT}: {student}"
    labels = assignment.labels
    for question in assignment.questions:
        exercise = question.exercise(student)
        key = exercise.key() if with_key else None
        parts = [_comments(_statement(question, exercise))]
        if key and question.name in labels:
            parts.append(f"{question.name}:" + ("\n" if "\n" in key else " ") + key)
        elif key:
            parts.append(_comments([key_in_full(key)]))
        elif question.file is None:
            parts.append(f"{question.name}:")
        yield "\n" + "\n".join(parts)
        if key and (working := _comments(exercise.working())):
            yield working


def _handout(assignment: Assignment, student: str, with_key: bool) -> Iterator[Block]:
    yield Heading(assignment.title, new_page=True)
    yield from _instructions(assignment, student)
    if student:
        yield Verbatim(f"{STUDENT}: {student}")
    for question in assignment.questions:
        exercise = question.exercise(student)
        yield from _statement(question, exercise)
        if with_key and (key := exercise.key()):
            yield key_in_full(key)
            yield from exercise.working()


def _instructions(assignment: Assignment, student: str) -> Iterator[Block]:
    yield f"Hand in {', '.join(assignment.answer_files)}."
    if assignment.labels:
        yield f"In {FORM}, write each answer after its question's name and a colon."
    if assignment.is_drawn:
        yield f"{DRAWN_FOR.format(student)}, so {FORM} must have this line:"


def _statement(question: Item, exercise: AnyExercise) -> Iterator[Block]:
    yield Heading(f"{question.name} ({question.points:g} {plural(question.points, 'point')})")
    yield from question.paragraphs()
    yield from exercise.statement()
    if question.file:
        yield f"Hand this in as the file {question.file}."


def _comments(blocks: Iterable[Block]) -> str:
    return "\n".join(f"# {line}".rstrip() for line in text(blocks).splitlines())
