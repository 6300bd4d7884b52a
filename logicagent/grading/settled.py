"""The teacher's marks for held answers: the CSV of `grade`, as a spreadsheet saves it again."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path
from warnings import catch_warnings, warn

from logicagent.errors import InputError, InputWarning, printable
from logicagent.grading import Assignment, Score, Student, tidy
from logicagent.grading.assignment import NAMING, Item
from logicagent.grading.form import folded
from logicagent.grading.submissions import Submission
from logicagent.source import Line, Source
from logicagent.teaching.questions.exercise import Mark
from logicagent.wording import listing

Settled = Mapping[Submission, Mapping[str, float]]  # the points in each filled cell, by question

_ROUNDING = 0.0051  # a spreadsheet may save a cell as it shows it, with two decimals


def read_settled(
    source: Source, assignment: Assignment, submissions: Sequence[Submission]
) -> Settled:
    settled: dict[Submission, dict[str, float]] = {}
    strangers = []
    for line, cells in _records(source, [question.name for question in assignment.questions]):
        name, platform_id = (cells.get(column, "") for column in NAMING[:2])
        same_id = [s for s in submissions if not platform_id or _same(platform_id, s.id or "")]
        found = [same_id[place] for place in _places(name, [s.name for s in same_id])]
        if not found:
            strangers.append(name or f"line {line.number}")
        elif len(found) > 1 or found[0] in settled:
            raise line.error(f"there must be just one row, and one submission, for {name}")
        else:
            filled = (question for question in assignment.questions if cells.get(question.name))
            settled[found[0]] = {q.name: _points(cells[q.name], q, line) for q in filled}
    if strangers:
        warn(f"no submission has the row of {listing(strangers, 10)}", InputWarning, stacklevel=1)
    return settled


def settle(assignment: Assignment, student: Student, settled: Settled) -> Student:
    """Only held answers are settled, so that an old file cannot undo a corrected key."""
    scores = []
    for question, score in zip(assignment.questions, student.scores):
        points = settled.get(student.submission, {}).get(question.name)
        if points is not None and score.points is None:
            mark = Mark(points / question.points, "marked by the teacher")
            score = Score(
                tidy(points), mark.status, mark.verdict, "The teacher marked this answer."
            )
        elif points is not None and abs(points - (score.points or 0)) > _ROUNDING:
            answer = f"{student.submission.name}'s {question.name}"
            cause = f"{answer} was not held, so it keeps its {score.points:g}, and not {points:g}"
            warn(cause, InputWarning, stacklevel=1)
        scores.append(score)
    return student._replace(scores=scores)


def refuse_losing_marks(path: Path, assignment: Assignment, students: Sequence[Student]) -> None:
    """The CSV that is to be replaced may be the only record of the teacher's own marks."""
    earlier: Settled = {}
    with suppress(InputError), catch_warnings(record=True):  # it may be any other file
        earlier = read_settled(Source.read(path), assignment, [s.submission for s in students])
    for student in students:
        for question, score in zip(assignment.questions, student.scores):
            if score.points is None and question.name in earlier.get(student.submission, {}):
                cause = f"this has points for {student.submission.name}'s {question.name}"
                advice = "write to another file, and to keep them give this one to --settled"
                raise InputError(f"{cause}, which is held; {advice}", str(path))


def _records(source: Source, questions: Sequence[str]) -> Iterator[tuple[Line, dict[str, str]]]:
    """The rows under the header, by column. The header shows which delimiter the file has."""
    for delimiter in ",;\t":
        rows = csv.reader(StringIO(source.text), delimiter=delimiter)
        columns, width = dict[str, int](), 0
        try:
            for row in rows:
                line, cells = Line("", rows.line_num, source.name), [cell.strip() for cell in row]
                if not columns and _places(NAMING[0], cells):
                    columns, width = _columns(cells, questions, line), len(cells)
                elif columns and any(cells):
                    if len(cells) > width:  # as 1,5 without quotes would make
                        raise line.error("this row has more cells than the header")
                    yield line, {name: "".join(cells[n : n + 1]) for name, n in columns.items()}
        except csv.Error as error:
            raise source.error(f"this is not CSV: {error}") from None
        if columns:
            return
    raise source.error("no row is a header with the column student, as in the CSV of grade")


def _columns(header: Sequence[str], questions: Sequence[str], line: Line) -> dict[str, int]:
    places = {name: _places(name, header) for name in (*NAMING, *questions)}
    for name, found in places.items():
        if len(found) > 1 or (not found and name in questions):
            raise line.error(f"the header must have just one column {name}")
    return {name: found[0] for name, found in places.items() if found}


def _places(name: str, names: Sequence[str]) -> list[int]:
    """Where the name stands: exactly, or else as a spreadsheet may have changed it."""
    exactly = [place for place, other in enumerate(names) if name == other]
    return exactly or [place for place, other in enumerate(names) if _same(name, other)]


def _same(name: str, other: str) -> bool:
    """Our CSV puts ' before a formula, and a spreadsheet drops the zeros before a number."""
    return folded(printable(name)).lstrip("'0") == folded(printable(other)).lstrip("'0")


def _points(cell: str, question: Item, line: Line) -> float:
    with suppress(ValueError):
        if 0 <= (points := float(cell.replace(",", "."))) <= question.points + _ROUNDING:
            return min(points, question.points)
    wanted = f"empty, or a number from 0 to {question.points:g}"
    raise line.error(f"the cell of {question.name} must be {wanted}, not {cell!r}")
