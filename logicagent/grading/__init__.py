"""Mark a class: an assignment's questions, put to each student's submission.

An answer that could not be judged is held for the teacher. It is never a silent 0.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.evaluate.pool import TaskError, WorkerDiedError, run_all
from logicagent.grading.assignment import Assignment, Item, read_assignment
from logicagent.grading.form import FORM, Form, read_form
from logicagent.grading.submissions import Submission, find_answer, submissions_in
from logicagent.render import blocks
from logicagent.source import Source
from logicagent.teaching.questions.exercise import Mark, held, missing

__all__ = ["Assignment", "Score", "Student", "grade", "read_assignment", "submissions_in"]

_FEEDBACK = 10_000  # characters; what a student's error says may be of any length


class Score(NamedTuple):
    """A mark in points, and in words."""

    points: float | None  # None while it is held
    status: str
    verdict: str
    feedback: str
    mistake: str | None = None
    answer: str = ""  # the student's text, if it is held


class Student(NamedTuple):
    submission: Submission
    variant: str | None  # the id on the form, which chose the problems
    scores: list[Score]  # by question

    @property
    def so_far(self) -> float:
        return tidy(sum(score.points or 0 for score in self.scores))

    @property
    def total(self) -> float | None:
        return None if any(score.points is None for score in self.scores) else self.so_far


class _Answer(NamedTuple):
    question: int
    variant: str
    given: str | Path  # a part of the form, or a file
    doubt: Mark | None = None  # its mark, where there is nothing to judge


def grade(
    assignment: Assignment, submissions: Sequence[Submission], jobs: int = 1
) -> Iterator[Student]:
    """Each student's scores, in the order of the submissions."""
    forms = [_form(assignment, submission) for submission in submissions]
    ids = Counter(
        name
        for submission, form in zip(submissions, forms)
        for name in {submission.name.casefold(), (form.student or "").casefold()}
    )
    answers = [
        _answer(assignment, number, submission, form, ids)
        for submission, form in zip(submissions, forms)
        for number in range(len(assignment.questions))
    ]
    with closing(_scores(assignment.questions, answers, jobs)) as scores:
        for submission, form in zip(submissions, forms):
            variant = form.student if assignment.is_drawn else None
            yield Student(submission, variant, [next(scores) for _ in assignment.questions])


def tidy(points: float) -> float:
    """So that 0.1 + 0.2 is 0.3, and 4.0 is 4."""
    points = round(points, 4)
    return int(points) if points == int(points) else points


def _form(assignment: Assignment, submission: Submission) -> Form:
    names = [question.name for question in assignment.questions if question.file is None]
    if FORM not in assignment.answer_files:
        return Form(None, {}, {})
    found = find_answer(submission, FORM, assignment.answer_files)
    try:
        if isinstance(found, Path):
            return read_form(Source.read(found), names)
        cause = blocks.text(found.feedback) if found.share is None else ""
    except InputError as error:
        error.file = FORM
        cause = str(error)
    return Form(None, {}, dict.fromkeys(names, cause) if cause else {})


def _answer(
    assignment: Assignment, number: int, submission: Submission, form: Form, ids: Counter[str]
) -> _Answer:
    question, variant = assignment.questions[number], form.student or ""
    given: str | Path = form.answers.get(question.name, "")
    if question.file:
        found = find_answer(submission, question.file, assignment.answer_files)
        if isinstance(found, Mark):
            return _Answer(number, variant, "", found)
        given = found
    doubt = form.doubts.get(question.name)
    if not (given or doubt):
        return _Answer(number, variant, given, missing())
    if question.level and not variant:
        doubt = doubt or f"the line student: is missing from {FORM}, so the problem is not known"
    elif question.level and ids[variant.casefold()] > 1:
        doubt = doubt or f"the id {variant} is also that of another submission"
    return _Answer(number, variant, given, held(doubt) if doubt else None)


def _scores(questions: Sequence[Item], answers: Sequence[_Answer], jobs: int) -> Iterator[Score]:
    def marked(some: Sequence[_Answer], jobs: int) -> Iterator[Score | Exception]:
        return run_all(partial(_mark, questions), some, jobs, lambda a: questions[a[0]].seconds)

    # With more workers than cores, each would get less done in its time.
    with closing(marked(answers, max(1, min(jobs, os.cpu_count() or 1)))) as results:
        for answer, result in zip(answers, results):
            if isinstance(result, WorkerDiedError):  # which may be the machine's doing
                [result] = marked([answer], 1)
            if isinstance(result, InputError):
                raise result
            if isinstance(result, Exception):
                # Only an exception's type is told, as its message may hold a secret.
                why = f"stopped with {result.args[0]}" if isinstance(result, TaskError) else result
                result = _score(questions[answer.question], answer, held(f"Marking {why}."))
            yield result


def _mark(questions: Sequence[Item], answer: _Answer) -> Score:
    question, given = questions[answer.question], answer.given
    if answer.doubt:
        return _score(question, answer, answer.doubt)
    exercise = question.exercise(answer.variant)
    try:
        is_file = isinstance(given, Path)
        mark = exercise.mark_file(given) if is_file else exercise.mark(Source(given, FORM))
    except OSError as error:  # a full disk, say, which is no student's fault
        raise InputError(f"marking had to stop: {error.strerror or error}") from None
    return _score(question, answer, mark)


def _score(question: Item, answer: _Answer, mark: Mark) -> Score:
    feedback = blocks.text(mark.feedback)[:_FEEDBACK]
    if mark.share is not None:
        points = tidy(mark.share * question.points)
        return Score(points, mark.status, mark.verdict, feedback, mark.mistake)
    given = answer.given
    text = (
        given.read_bytes()[:_FEEDBACK].decode(errors="replace")
        if isinstance(given, Path)
        else given
    )
    return Score(None, mark.status, mark.verdict, feedback, answer=text.strip()[:_FEEDBACK])
