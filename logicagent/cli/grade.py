"""`sheet` sets an assignment, and `grade` marks it."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from logicagent.cli.inputs import refuse_overwriting, stop_watching
from logicagent.cli.output import Output, format_of, note, one_of, output_options
from logicagent.cli.terminal import tidy_termination
from logicagent.errors import InputError
from logicagent.grading import (
    Assignment,
    Student,
    grade,
    read_assignment,
    report,
    stopping_on_os_error,
    submissions_in,
)
from logicagent.grading.form import FORM, folded
from logicagent.grading.settled import read_settled, refuse_losing_marks, settle
from logicagent.grading.sheet import sheets, student_ids
from logicagent.grading.submissions import Submission
from logicagent.source import Line, Source
from logicagent.wording import counted

_SHEETS = {"text": FORM, "latex": "sheet.tex", "html": "sheet.html"}  # in a student's folder


@click.command()
@click.argument("assignment_file", metavar="ASSIGNMENT.toml")
@click.option("--student", metavar="ID", help="Draw the problems for this student.")
@click.option("--students", metavar="FILE", help="Make a sheet for the id on each line.")
@click.option("--key", is_flag=True, help="Fill in the answers, with the working.")
@click.option("--format", "chosen", type=one_of(_SHEETS), help="[default: text]")
@click.option(
    "-o",
    "--output",
    "path",
    type=click.Path(path_type=Path),
    help="Write to this file. Its extension picks the format. With --students, a name with no "
    "extension is a folder, which gets a folder for each student.",
)
def sheet(
    assignment_file: str,
    student: str | None,
    students: str | None,
    key: bool,
    chosen: str | None,
    path: Path | None,
) -> None:
    """The form on which students answer, or a handout in LaTeX or HTML.

    \b
      logicagent examples homework -o homework.toml
      logicagent sheet homework.toml --student s1024 -o answers.txt
    """
    assignment, format = read_assignment(assignment_file), chosen or format_of(path, (*_SHEETS,))
    ids = _ids(assignment, student, students)
    if path and students and (path.is_dir() or not (path.suffix or path.exists())):
        files = {path / name / _SHEETS[format]: name for name in ids}
        if taken := next(filter(Path.exists, files), None):  # it may have a student's answers
            raise InputError("this is there already; write to a new folder", str(taken))
        for file, name in files.items():
            _make_folder(file.parent)
            Output(format, file).write(sheets(assignment, [name], key, format))
    else:
        inputs = [*assignment.files, Path(students or assignment_file)]
        refuse_overwriting([path] if path else [], inputs, [])
        Output(format, path).write(sheets(assignment, ids, key, format))
    if key:
        _tell_teacher(assignment, with_key=True)


def _tell_teacher(assignment: Assignment, with_key: bool = False) -> None:
    for question in assignment.questions:
        for remark in question.keys.notes:
            note(f"{remark} {question.name}.")
        if with_key and question.sample.no_key and not question.sample.key():
            note(f"{question.sample.no_key} {question.name}.")


def _ids(assignment: Assignment, student: str | None, students: str | None) -> list[str]:
    if students is not None:
        if student is not None:
            raise InputError("give --student or --students, not both")
        lines = [line for line in Source.read(students).lines() if not line.text.startswith("#")]
        if not lines:
            raise InputError("there must be an id on each line, and there is none", students)
        return student_ids(lines)
    if student is not None:
        return student_ids([Line(student, 0)])
    if assignment.is_drawn:
        note("These problems are drawn for the id example. Give --student or --students for more.")
    return ["example" if assignment.is_drawn else ""]


@click.command()
@click.argument("assignment_file", metavar="ASSIGNMENT.toml")
@click.argument("submissions")
@click.option(
    "--feedback",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a text file for each student into this folder.",
)
@click.option("--settled", metavar="MARKS.csv", help="The CSV, with your points for held answers.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="How many answers to mark at once.")
@output_options("text", "csv", "json", "gradescope")
@tidy_termination()
def command(
    assignment_file: str,
    submissions: str,
    feedback: Path | None,
    settled: str | None,
    jobs: int,
    output: Output,
) -> None:
    """Mark a class. SUBMISSIONS is a folder or a zip file with a folder for each student, a
    learning platform's download, or just one student's folder."""
    assignment = read_assignment(assignment_file)
    answers, alone = assignment.answer_files, output.format == "gradescope"
    with stopping_on_os_error(), submissions_in(submissions, answers, alone) as found:
        by_hand = read_settled(Source.read(settled), assignment, found) if settled else {}
        letters = [feedback / name for name in _letter_names(found)] if feedback else []
        inputs = [*assignment.files, Path(submissions), Path(settled or submissions)]
        refuse_overwriting(
            [*letters, output.path] if output.path else letters, inputs, [s.folder for s in found]
        )
        if feedback and feedback.resolve().is_relative_to(Path(submissions).resolve()):
            raise InputError("keep the feedback outside the submissions", str(feedback))
        if feedback:
            _make_folder(feedback)
        _tell_teacher(assignment)
        marking, hidden = grade(assignment, found, jobs), not sys.stderr.isatty()
        with click.progressbar(
            marking, len(found), show_pos=True, file=sys.stderr, hidden=hidden
        ) as progress:
            students = list(progress)
    students = [settle(assignment, student, by_hand) for student in students]
    if output.format == "csv" and output.path and output.path.is_file():
        stop_watching(output.path)
        refuse_losing_marks(output.path, assignment, students)
    _write(assignment, students, output)
    for path, student in zip(letters, students):
        Output("text", path).write(report.feedback(assignment, student))
    if held := sum(score.points is None for student in students for score in student.scores):
        advice = "Fill in the empty cells of the CSV, and give it to --settled."
        note(f"{counted(held, 'answer')} held. {'Here that scores 0.' if alone else advice}")


def _letter_names(submissions: Sequence[Submission]) -> list[str]:
    """Students who share a name are told apart by the platform's id, or else by their row."""
    bearers = Counter(folded(submission.name) for submission in submissions)
    return [
        f"{s.name} {s.id or row}.txt" if bearers[folded(s.name)] > 1 else f"{s.name}.txt"
        for row, s in enumerate(submissions, 1)
    ]


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}", str(folder)) from None


def _write(assignment: Assignment, students: Sequence[Student], output: Output) -> None:
    if output.format == "gradescope":
        output.write_json(report.gradescope(assignment, students[0]))
    elif output.format == "json":
        output.write_json(report.as_json(assignment, students))
    elif output.format == "csv":
        output.write(report.csv_lines(assignment, students))
    else:
        output.write(report.text_report(assignment, students))
