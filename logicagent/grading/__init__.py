"""Mark a class: an assignment's questions, put to each student's folder."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.grading.assignment import Assignment, read_assignment
from logicagent.grading.questions import Mark, Question, no_points
from logicagent.grading.submissions import answer_file, student_folders
from logicagent.grading.workers import Task, run_all

__all__ = ["Assignment", "Mark", "Student", "grade", "read_assignment", "student_folders"]


class Student(NamedTuple):
    name: str
    marks: list[Mark]  # by question

    @property
    def total(self) -> float:
        return round(sum(each.points for each in self.marks), 9)  # so that 0.1 + 0.2 is 0.3


def grade(assignment: Assignment, folders: Sequence[Path], jobs: int = 1) -> Iterator[Student]:
    """Each student's marks, in the order of the folders."""
    tasks = [
        Task(partial(_mark, question, folder), question.timeout)
        for folder in folders
        for question in assignment.questions
    ]
    results = run_all(tasks, jobs)
    try:
        for folder in folders:
            marks = [
                each if isinstance(each, Mark) else no_points("not finished", f"Marking {each}.")
                for each in islice(results, len(assignment.questions))
            ]
            yield Student(folder.name, marks)
    finally:
        results.close()


def _mark(question: Question, folder: Path) -> Mark:
    try:
        path = answer_file(folder, question.file)
    except InputError as error:
        return no_points("missing", str(error))
    try:
        return question.mark(path)
    except InputError as error:
        error.file = path.name
        return no_points("unreadable", str(error))
