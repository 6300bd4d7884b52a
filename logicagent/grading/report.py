"""Marks as a report, CSV or JSON for the teacher, and as feedback for a student."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from logicagent.errors import printable
from logicagent.grading import Assignment, Score, Student
from logicagent.grading.assignment import NAMING, Item
from logicagent.render.blocks import Columns, text_lines
from logicagent.render.spreadsheet import csv_row
from logicagent.wording import counted


def _rows(assignment: Assignment, students: Sequence[Student]) -> Iterator[list[Any]]:
    """An id has a column only if somebody has one."""
    shown = [n for n in range(len(NAMING)) if any(student.names[n] for student in students)]
    yield [*(NAMING[n] for n in shown), *(q.name for q in assignment.questions), "total"]
    for student in students:
        points = (score.points for score in student.scores)
        yield [*(student.names[n] or "" for n in shown), *points, student.total]


def csv_lines(assignment: Assignment, students: Sequence[Student]) -> Iterator[str]:
    return map(csv_row, _rows(assignment, students))


def text_report(assignment: Assignment, students: Sequence[Student]) -> Iterator[str]:
    yield f"{_cell(assignment.title)}\n"
    yield from _table(assignment, students)
    mean = f"{fmean(student.so_far for student in students):.2f} out of {assignment.points:g}"
    waiting = [student for student in students if student.total is None]
    so_far = " so far" if waiting else ""
    yield f"\n{counted(len(students), 'student')}, with a mean of {mean}{so_far}."
    for student in waiting:
        yield from _held(assignment, student)
    yield ""
    by_question = zip(*(student.scores for student in students))
    header = "question", "mean", "out of", "held", "commonest mistakes"
    rows = map(_summary, assignment.questions, by_question)
    yield from text_lines([Columns([header, *rows], wide=True, level=0)])


def _table(assignment: Assignment, students: Sequence[Student]) -> Iterator[str]:
    rows = [list(map(_cell, row)) for row in _rows(assignment, students)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    names = len(widths) - len(assignment.questions) - 1
    notes = ["points lost", *(_losses(assignment, student) for student in students)]
    for row, note in zip(rows, notes):
        points = map(str.rjust, row[names:], widths[names:])
        yield "  ".join([*map(str.ljust, row[:names], widths), *points, _cell(note)]).rstrip()


def _cell(value: str | float | None) -> str:
    if value is None:
        return "held"
    return printable(value).replace("\n", " ") if isinstance(value, str) else f"{value:g}"


def _losses(assignment: Assignment, student: Student) -> str:
    lost = defaultdict(list)
    for question, score in zip(assignment.questions, student.scores):
        if score.status not in ("right", "held"):
            lost[score.verdict].append(question.name)
    return "; ".join(f"{', '.join(names)}: {verdict}" for verdict, names in lost.items())


def _held(assignment: Assignment, student: Student) -> Iterator[str]:
    yield f"\nHeld for {_cell(', '.join(filter(None, student.names)))}: {student.so_far:g} so far"
    alike = defaultdict(list)  # a form that is not found holds every question, for one cause
    for question, score in zip(assignment.questions, student.scores):
        if score.points is None:
            alike[score].append(f"  {_cell(question.name)}, out of {question.points:g}")
    for score, headings in alike.items():
        yield from headings
        yield from (f"    > {printable(line)}".rstrip() for line in score.answer.splitlines())
        yield from (f"    {line}".rstrip() for line in score.feedback.splitlines())


def _summary(question: Item, scores: Sequence[Score]) -> list[str]:
    """The mean is of the answers that are not held."""
    points = [score.points for score in scores if score.points is not None]
    mistakes = Counter(score.mistake for score in scores if score.mistake).most_common(3)
    return [
        question.name,
        f"{fmean(points):.2f}" if points else "-",
        f"{question.points:g}",
        str(len(scores) - len(points)),
        ", ".join(f"{mistake} ({count})" for mistake, count in mistakes),
    ]


def as_json(assignment: Assignment, students: Sequence[Student]) -> dict[str, Any]:
    def answer(question: Item, score: Score) -> dict[str, Any]:
        fields = "points", "status", "mistake", "feedback"
        return {"name": question.name} | {field: getattr(score, field) for field in fields}

    def row(student: Student) -> dict[str, Any]:
        names = {key.replace(" ", "_"): name for key, name in zip(NAMING, student.names) if name}
        answers = list(map(answer, assignment.questions, student.scores))
        return names | {"total": student.total, "questions": answers}

    return {"students": list(map(row, students))}


def gradescope(assignment: Assignment, student: Student) -> dict[str, Any]:
    """The results.json of an autograder. As "text", a student's words are not taken for HTML.
    A held answer scores 0, as the student sees the cause and can submit again."""

    def test(question: Item, score: Score) -> dict[str, Any]:
        is_secret = question.sample.gives_key_away(score.status)
        return {
            "name": question.name,
            "score": score.points or 0,
            "max_score": question.points,
            "output": "This answer has a mistake." if is_secret else score.feedback,
        }

    tests = list(map(test, assignment.questions, student.scores))
    return {"test_output_format": "text", "tests": tests}


def feedback(assignment: Assignment, student: Student) -> Iterator[str]:
    total = f"{student.so_far:g} out of {assignment.points:g}"
    yield _cell(assignment.title)
    yield f"{_cell(student.submission.name)}: {total}" + (
        " so far" if student.total is None else ""
    )
    for question, score in zip(assignment.questions, student.scores):
        points = "held for the teacher," if score.points is None else f"{score.points:g}"
        heading = f"{_cell(question.name)}: {points} out of {question.points:g}"
        yield f"\n{heading}\n{'-' * len(heading)}\n{score.feedback}"
