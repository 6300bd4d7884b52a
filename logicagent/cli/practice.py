"""`practice`: one question at a time, with hints and as many tries as it takes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import cycle
from random import Random, randrange

import click
from click.core import ParameterSource

from logicagent import limits
from logicagent.cli.dialogue import Keyboard, say, show
from logicagent.cli.output import note, one_of
from logicagent.errors import InputError
from logicagent.grading.assignment import Assignment, read_assignment
from logicagent.render.blocks import Block, Heading, Verbatim
from logicagent.teaching.practice import DRAWN, KINDS, LOOK, STEP, Attempt, problem, tally
from logicagent.teaching.questions.exercise import DIFFICULTIES, AnyExercise

Posed = tuple[str, Iterable[Block], AnyExercise]  # with its title and statement
_HELP = (
    "Type your answer, or hint, skip or quit. Each hint says more: where to look, the next step,"
    " and then the worked answer."
)
_MENDING = "Type keep to add to that try, or begin with a line's prompt, as in 1>, to replace it."
_REPLACEMENT = re.compile(r"([1-9][0-9]{0,3})> ?(.*)")


@click.command()
@click.argument("assignment_file", metavar="[ASSIGNMENT.toml]", required=False)
@click.option("--kind", type=one_of(KINDS), help="[default: a mixture]")
@click.option("--difficulty", type=one_of(DIFFICULTIES), default="easy")
@click.option("-n", "--count", type=click.IntRange(1, limits.EXERCISES), default=5)
@click.option("--seed", type=int, help="Gives the same problems again.")
def command(
    assignment_file: str | None, kind: str | None, difficulty: str, count: int, seed: int | None
) -> None:
    """Answer drawn problems, or the questions of an assignment, and be marked at once."""
    source = click.get_current_context().get_parameter_source
    if assignment_file is None:
        questions = _drawn(kind, difficulty, count, randrange(10**6) if seed is None else seed)
    elif kind or ParameterSource.COMMANDLINE in (source("difficulty"), source("count")):
        raise InputError("an assignment has its own questions: leave out --kind, --difficulty, -n")
    else:
        questions = _set(read_assignment(assignment_file), "example" if seed is None else str(seed))
    keyboard, attempts = Keyboard(), []
    say(_HELP)
    with suppress(EOFError):
        for title, statement, exercise in questions:
            say("")
            show(Heading(title), *statement)
            attempts.append(Attempt(exercise))
            _Turn(attempts[-1], keyboard).run()
    say("", tally(attempts))


def _drawn(kind: str | None, difficulty: str, count: int, seed: int) -> Iterator[Posed]:
    kinds = [kind] if kind else Random(seed).sample(DRAWN, len(DRAWN))
    for done, name in zip(range(count), cycle(kinds)):
        exercise = problem(name, difficulty, seed + done)
        title = f"Question {done + 1} of {count} ({name}, {difficulty}, seed {seed + done})"
        yield title, exercise.statement(), exercise


def _set(assignment: Assignment, student: str) -> Iterator[Posed]:
    for question in assignment.questions:
        if question.sample.needs_file or question.sample.kind == "manual":
            note(f"{question.name} is left out, as it cannot be marked at a prompt.")
        else:
            exercise = question.exercise(student)
            yield question.name, [*question.paragraphs(), *exercise.statement()], exercise


class _Turn:
    """The dialogue on one question."""

    def __init__(self, attempt: Attempt, keyboard: Keyboard) -> None:
        self.attempt, self.keyboard, self.one_line = attempt, keyboard, attempt.exercise.one_line
        self.lines: list[str] = []  # of the answer that is being typed
        self.last_try, self.stage = "", LOOK

    @property
    def work(self) -> str:
        return "\n".join(self.lines) or self.last_try

    def run(self) -> None:
        if not self.one_line:
            start = self.attempt.exercise.blank().start and " Type take for the premises."
            say(f"A blank line ends your answer.{start}")
        while True:
            try:
                line = self.keyboard.read("> " if self.one_line else f"{len(self.lines) + 1}> ")
            except EOFError:
                if self.lines:
                    self.hand_in()
                raise
            match line.strip().lower():
                case "skip":
                    return
                case "help":
                    say(_HELP)
                case "hint" | "?":
                    self.hint()
                case "take" if not self.one_line:
                    hint = self.attempt.exercise.hint(self.work)
                    self.go_on_from(hint.then if hint else self.work)
                case "keep" if not self.one_line:
                    self.go_on_from("\n".join(self.last_try.splitlines() + self.lines))
                case "":
                    pass
                case _ if not self.one_line and (found := _REPLACEMENT.fullmatch(line)):
                    self.replace(int(found[1]), found[2])
                case _:
                    self.lines, self.stage = [*self.lines, line], LOOK
            if self.lines and (self.one_line or not line.strip()):
                if self.hand_in():
                    return
                say("Try again, or type hint or skip.", *([] if self.one_line else [_MENDING]))

    def hint(self) -> None:
        show(*self.attempt.hint(self.work, self.stage))
        if self.stage == STEP and not self.one_line:
            say("Type take to go on with that step taken.")
        self.stage += 1

    def replace(self, number: int, line: str) -> None:
        """An empty line takes the old one away."""
        lines = self.work.splitlines()
        lines[number - 1 : number] = [line] if line else []
        self.go_on_from("\n".join(lines))

    def go_on_from(self, work: str) -> None:
        self.lines, self.last_try, self.stage = work.splitlines(), "", LOOK
        say(*(Verbatim(f"{number}> {line}") for number, line in enumerate(self.lines, 1)))

    def hand_in(self) -> bool:
        """Whether the answer is right."""
        self.last_try, self.lines = self.work, []
        mark = self.attempt.mark(self.last_try)
        if mark.share is None:
            say("That cannot be marked:")
        show(*mark.feedback)
        if mark.share == 1 and not self.attempt.counts:
            say("It does not count in the tally, as the worked answer was shown.")
        if self.attempt.exercise.gives_key_away(mark.status):  # so the first hint stood in for it
            self.stage = max(self.stage, STEP)
        return mark.share == 1
