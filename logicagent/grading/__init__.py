"""Mark a class: an assignment's questions, put to each student's submission.

An answer that could not be judged is held for the teacher. It is never a silent 0.
"""

import os
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.evaluate.pool import TaskError, WorkerDiedError, run_all
from logicagent.grading.assignment import Assignment, Item, read_assignment
from logicagent.grading.form import FORM, STUDENT, Form, folded, read_form, text_of
from logicagent.grading.submissions import Submission, find_answer, submissions_in
from logicagent.render import blocks
from logicagent.source import Source
from logicagent.teaching.questions.exercise import Mark, held, missing

__all__ = ["Assignment", "Score", "Student", "grade", "read_assignment", "submissions_in"]

_LONGEST = 10_000  # characters of feedback or of a held answer, which may be of any length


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
    form_id: str | None  # which chose the problems
    scores: list[Score]  # by question

    @property
    def names(self) -> tuple[str, str | None, str | None]:
        """In the order of `assignment.NAMING`."""
        return self.submission.name, self.submission.id, self.form_id

    @property
    def so_far(self) -> float:
        return tidy(sum(score.points or 0 for score in self.scores))

    @property
    def total(self) -> float | None:
        return None if any(score.points is None for score in self.scores) else self.so_far


class _Answer(NamedTuple):
    question: int
    form_id: str
    given: str | Path  # a part of the form, or a file
    mark: Mark | None = None  # if there is nothing to judge


def grade(
    assignment: Assignment, submissions: Sequence[Submission], jobs: int = 1
) -> Iterator[Student]:
    """Each student's scores, in the order of the submissions."""
    forms = _forms(assignment, submissions)
    batches = [
        batch
        for submission, form in zip(submissions, forms)
        for batch in _batches(assignment, submission, form)
    ]
    # With more workers than cores, each would get less done in its time.
    jobs = max(1, min(jobs, os.cpu_count() or 1))
    with closing(_scores(assignment.questions, batches, jobs)) as scores:
        for submission, form in zip(submissions, forms):
            form_id = form.student if assignment.is_drawn else None
            yield Student(submission, form_id, [next(scores) for _ in assignment.questions])


@contextmanager
def stopping_on_os_error() -> Iterator[None]:
    """A full disk, say, is no student's fault."""
    try:
        yield
    except OSError as error:
        raise InputError(f"marking had to stop: {error}") from None


def tidy(points: float) -> float:
    """So that 0.1 + 0.2 is 0.3, and 4.0 is 4."""
    points = round(points, 4)
    return int(points) if points == int(points) else points


def _forms(assignment: Assignment, submissions: Sequence[Submission]) -> list[Form]:
    """An id is in doubt unless it is given, and belongs to just one submission."""
    forms = [_form(assignment, submission) for submission in submissions]
    claims = Counter(
        name
        for submission, form in zip(submissions, forms)
        for name in {folded(submission.name), folded(form.student or "")}
    )
    for student, _, doubts in forms:
        if student is None:
            doubts[STUDENT] = f"{FORM} has no id after student:, so the problem is not known"
        elif claims[folded(student)] > 1:
            doubts[STUDENT] = f"the id {student} is also that of another submission"
    return forms


def _form(assignment: Assignment, submission: Submission) -> Form:
    if FORM not in assignment.answer_files:
        return Form(None, {}, {})
    found = find_answer(submission, FORM, assignment.answer_files)
    if isinstance(found, Path):
        try:
            return read_form(text_of(found), assignment.labels)
        except InputError as error:
            found = held(str(error))
    doubtful = assignment.labels if found.share is None else []
    return Form(None, {}, dict.fromkeys(doubtful, blocks.text(found.feedback).replace("\n", " ")))


def _batches(assignment: Assignment, submission: Submission, form: Form) -> list[list[_Answer]]:
    """Short answers go to a worker together, as the trip takes longer than marking one."""
    batches: list[list[_Answer]] = []
    after_a_file = True
    for number in range(len(assignment.questions)):
        answer = _answer(assignment, number, submission, form)
        is_file = isinstance(answer.given, Path)
        if is_file or after_a_file:
            batches.append([])
        batches[-1].append(answer)
        after_a_file = is_file
    return batches


def _answer(assignment: Assignment, number: int, submission: Submission, form: Form) -> _Answer:
    question, answer = assignment.questions[number], partial(_Answer, number, form.student or "")
    given: str | Path = form.answers.get(question.name, "")
    doubt = form.doubts.get(question.name)
    if question.file:
        found = find_answer(submission, question.file, assignment.answer_files)
        if isinstance(found, Path):
            given, doubt = found, None
        elif found.share is None or not given:
            return answer(given, found)
    if not (given or doubt):
        return answer(given, missing())
    if question.difficulty:
        doubt = doubt or form.doubts.get(STUDENT)
    return answer(given, held(doubt) if doubt else None)


def _scores(
    questions: Sequence[Item], batches: Sequence[Sequence[_Answer]], jobs: int, retry: bool = True
) -> Generator[Score, None, None]:
    """If a batch fails, its answers are tried again one by one. So is an answer whose process
    died, as that may be the machine's doing."""

    def seconds(batch: Sequence[_Answer]) -> float:
        return min(questions[answer.question].seconds for answer in batch)

    with closing(run_all(partial(_mark_all, questions), batches, jobs, seconds)) as results:
        for batch, result in zip(batches, results):
            if isinstance(result, InputError):
                raise result
            if not isinstance(result, Exception):
                yield from result
            elif retry and (len(batch) > 1 or isinstance(result, WorkerDiedError)):
                yield from list(_scores(questions, [[answer] for answer in batch], 1, retry=False))
            else:
                # Only an exception's type is told, as its message may hold a secret.
                why = f"stopped with {result.args[0]}" if isinstance(result, TaskError) else result
                yield _score(questions[batch[0].question], batch[0], held(f"Marking {why}."))


def _mark_all(questions: Sequence[Item], batch: Sequence[_Answer]) -> list[Score]:
    with stopping_on_os_error():
        return [_mark(questions[answer.question], answer) for answer in batch]


def _mark(question: Item, answer: _Answer) -> Score:
    if answer.mark:
        return _score(question, answer, answer.mark)
    exercise, given = question.exercise(answer.form_id), answer.given
    if isinstance(given, Path):
        return _score(question, answer, exercise.mark_file(given))
    return _score(question, answer, exercise.mark(Source(given, FORM)))


def _score(question: Item, answer: _Answer, mark: Mark) -> Score:
    feedback = blocks.text(mark.feedback)[:_LONGEST]
    if mark.share is not None:
        points = tidy(mark.share * question.points)
        return Score(points, mark.status, mark.verdict, feedback, mark.mistake)
    text = text_of(answer.given) if isinstance(answer.given, Path) else answer.given
    text = "" if "\0" in text else text.lstrip("\n")[:_LONGEST].rstrip()  # a PDF is not shown
    return Score(None, mark.status, mark.verdict, feedback, answer=text)
