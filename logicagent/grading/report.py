"""Marks as a table, CSV or JSON for the teacher, and as feedback for a student."""

from collections.abc import Iterator, Sequence
from typing import Any

from logicagent.errors import printable
from logicagent.grading import Assignment, Student
from logicagent.render.spreadsheet import csv_row
from logicagent.wording import counted


def _rows(assignment: Assignment, students: Sequence[Student]) -> Iterator[list[Any]]:
    yield ["student", *(question.name for question in assignment.questions), "total"]
    for student in students:
        yield [student.submission.name, *(mark.points for mark in student.scores), student.total]


def csv_lines(assignment: Assignment, students: Sequence[Student]) -> Iterator[str]:
    return map(csv_row, _rows(assignment, students))


def table(assignment: Assignment, students: Sequence[Student]) -> Iterator[str]:
    rows = [list(map(_cell, row)) for row in _rows(assignment, students)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    notes = ["points lost", *(_losses(assignment, student) for student in students)]
    yield f"{_cell(assignment.title)}\n"
    for (name, *points), note in zip(rows, notes):
        cells = [name.ljust(widths[0]), *map(str.rjust, points, widths[1:]), _cell(note)]
        yield "  ".join(cells).rstrip()
    mean = sum(student.total for student in students) / len(students)
    count = counted(len(students), "student")
    yield f"\n{count}, with a mean of {mean:.2f} out of {assignment.points:g}."


def _cell(value: str | float | None) -> str:
    if value is None:
        return "held"
    return printable(value).replace("\n", " ") if isinstance(value, str) else f"{value:g}"


def _losses(assignment: Assignment, student: Student) -> str:
    pairs = zip(assignment.questions, student.scores)
    return "; ".join(
        f"{q.name}: {mark.verdict}" for q, mark in pairs if (mark.points or 0) < q.points
    )


def as_json(assignment: Assignment, students: Sequence[Student]) -> dict[str, Any]:
    def questions(student: Student) -> list[dict[str, Any]]:
        pairs = zip(assignment.questions, student.scores)
        return [
            {
                "name": q.name,
                "points": m.points,
                "status": m.status,
                "mistake": m.mistake,
                "feedback": m.feedback,
            }
            for q, m in pairs
        ]

    rows = [
        {"student": s.submission.name, "total": s.total, "questions": questions(s)}
        for s in students
    ]
    return {"students": rows}


def gradescope(assignment: Assignment, student: Student) -> dict[str, Any]:
    """The results.json of an autograder. As "text", a student's words are not taken for HTML."""
    tests = [
        {"name": q.name, "score": mark.points or 0, "max_score": q.points, "output": mark.feedback}
        for q, mark in zip(assignment.questions, student.scores)
    ]
    return {"test_output_format": "text", "tests": tests}


def feedback(assignment: Assignment, student: Student) -> Iterator[str]:
    yield _cell(assignment.title)
    yield f"{_cell(student.submission.name)}: {student.so_far:g} out of {assignment.points:g}"
    for question, mark in zip(assignment.questions, student.scores):
        heading = f"{_cell(question.name)}: {mark.points or 0:g} out of {question.points:g}"
        yield f"\n{heading}\n{'-' * len(heading)}\n{mark.feedback}"
