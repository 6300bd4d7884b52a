"""Mark a class: an assignment's questions, put to each student's folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.evaluate.pool import TaskError, run_all
from logicagent.grading.assignment import Assignment, read_assignment
from logicagent.grading.questions import Mark, Question, no_points
from logicagent.grading.submissions import answer_file, student_folders

__all__ = ["Assignment", "Mark", "Student", "grade", "read_assignment", "student_folders"]


class Student(NamedTuple):
    name: str
    marks: list[Mark]  # by question

    @property
    def total(self) -> float:
        return round(sum(mark.points for mark in self.marks), 9)  # so that 0.1 + 0.2 is 0.3


def grade(assignment: Assignment, folders: Sequence[Path], jobs: int = 1) -> Iterator[Student]:
    """Each student's marks, in the order of the folders."""
    questions = assignment.questions
    answers = [(folder, number) for folder in folders for number in range(len(questions))]
    # With more workers than cores, each would get less done in its time.
    jobs = max(1, min(jobs, os.cpu_count() or 1, len(answers)))
    marking = run_all(partial(_mark, questions), answers, jobs, lambda a: questions[a[1]].timeout)
    with closing(marking):
        for folder in folders:
            yield Student(folder.name, list(map(_as_mark, islice(marking, len(questions)))))


def _as_mark(result: Mark | Exception) -> Mark:
    if isinstance(result, Mark):
        return result
    # Only an exception's type is told, as its message may hold a secret.
    why = f"stopped with {result.args[0]}" if isinstance(result, TaskError) else result
    return no_points("not finished", f"Marking {why}.")


def _mark(questions: Sequence[Question], answer: tuple[Path, int]) -> Mark:
    folder, question = answer[0], questions[answer[1]]
    try:
        path = answer_file(folder, question.file)
    except InputError as error:
        return no_points("missing", str(error))
    try:
        return question.mark(path)
    except InputError as error:
        error.file = path.name
        return no_points("unreadable", str(error))
