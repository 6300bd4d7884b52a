"""A function, such as DPLL, which is right if `check code` finds no fault in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from logicagent.errors import InputError
from logicagent.evaluate.pool import check_machine
from logicagent.render.blocks import Block
from logicagent.teaching.questions.exercise import Exercise, Mark, held, right
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.programs import as_written, in_a_copy
from logicagent.testing.algorithms import check_code
from logicagent.testing.tasks import Task, task_named

_OPTIONS = {"clauses": str, "formulas": str, "equisatisfiable": bool}


@dataclass(frozen=True)
class CodeExercise(Exercise[None]):
    file: str
    function: str
    task: Task
    seed: int
    seconds: float  # for one call

    kind, needs_file = "code", True
    feedback_shows_key = False
    keys = "function", "task", "seed", *_OPTIONS

    @classmethod
    def set_by(cls, keys: Keys) -> "CodeExercise":
        file, function = keys.get("file", str), keys.get("function", str)
        if not (file.endswith(".py") and function.isidentifier()):
            raise InputError("file must end in .py, and function must be the name of one in it")
        options = {option: keys.get(option, kind, None) for option, kind in _OPTIONS.items()}
        task = task_named(keys.get("task", str), **options)
        seed, seconds = keys.get("seed", int, 0), keys.amount("seconds", default=5)
        return cls(file, function, task, seed, seconds)

    def problem(self) -> Iterable[Block]:
        yield f"Write the function {self.function}, which {self.task.duty()}."
        yield "It must leave its arguments as they are."

    def time_to_mark(self, seconds: float | None) -> float:
        """The check has its own clock, which gives a slow function longer."""
        return 60 * self.seconds + 60

    def mark_file(self, path: Path) -> Mark:
        with in_a_copy(path, self.file) as file:
            try:
                checked = check_code(f"{file}:{self.function}", self.task, self.seed, self.seconds)
            except InputError as error:  # the function was never called, so it is not judged
                check_machine(error.cause)
                return held(error.cause)
        if checked.found is None:
            return right(str(checked))
        check_machine(checked.found.why)
        return Mark(0, checked.found.fault, [as_written(str(checked))])
