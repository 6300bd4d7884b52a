"""`grade`: mark a class."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from logicagent.cli.inputs import refuse_overwriting
from logicagent.cli.output import Output, note, output_options
from logicagent.cli.terminal import tidy_termination
from logicagent.errors import InputError
from logicagent.grading import Assignment, Student, grade, read_assignment, report, submissions_in


@click.command()
@click.argument("assignment_file", metavar="ASSIGNMENT.toml")
@click.argument("submissions")
@click.option(
    "--feedback",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a text file for each student into this folder.",
)
@click.option("--jobs", type=click.IntRange(1), default=1, help="How many answers to mark at once.")
@output_options("text", "csv", "json", "gradescope")
@tidy_termination()
def command(
    assignment_file: str, submissions: str, feedback: Path | None, jobs: int, output: Output
) -> None:
    """Mark axioms, proofs and agents. SUBMISSIONS is a folder or a zip file with a folder for each
    student, or just one student's folder."""
    assignment = read_assignment(assignment_file)
    answers = assignment.answer_files
    with submissions_in(submissions, answers, alone=output.format == "gradescope") as folders:
        letters = [feedback / f"{folder.name}.txt" for folder in folders] if feedback else []
        inputs = [*assignment.files, Path(submissions)]
        refuse_overwriting(
            [*letters, output.path] if output.path else letters, inputs, [s.folder for s in folders]
        )
        if feedback:
            _make_folder(feedback, Path(submissions))
        for question in assignment.questions:
            for remark in question.keys.notes:
                note(f"{remark} {question.name}.")
        marking, hidden = grade(assignment, folders, jobs), not sys.stderr.isatty()
        with click.progressbar(
            marking, len(folders), show_pos=True, file=sys.stderr, hidden=hidden
        ) as progress:
            students = list(progress)
    _write(assignment, students, output)
    for path, student in zip(letters, students):
        Output("text", path).write(report.feedback(assignment, student))


def _make_folder(feedback: Path, submissions: Path) -> None:
    if feedback.resolve().is_relative_to(submissions.resolve()):
        raise InputError("keep the feedback outside the submissions", str(feedback))
    try:
        feedback.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}", str(feedback)) from None


def _write(assignment: Assignment, students: Sequence[Student], output: Output) -> None:
    if output.format == "gradescope":
        output.write_json(report.gradescope(assignment, students[0]))
    elif output.format == "json":
        output.write_json(report.as_json(assignment, students))
    elif output.format == "csv":
        output.write(report.csv_lines(assignment, students))
    else:
        output.write(report.table(assignment, students))
