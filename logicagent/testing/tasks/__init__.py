"""What a student's function may be set to do. To add a task, subclass `Task` and list it here."""

from dataclasses import fields
from typing import Any

from logicagent.errors import InputError
from logicagent.testing.tasks.formulas import Cnf, Entails
from logicagent.testing.tasks.sat import Sat
from logicagent.testing.tasks.task import Task as Task
from logicagent.testing.tasks.values import ValueIteration

_KINDS: list[type[Task]] = [Sat, Entails, Cnf, ValueIteration]
TASKS = {kind.name: kind for kind in _KINDS}
CHOICES = {"task": [*TASKS], "clauses": ["integers", "pairs"], "formulas": ["objects", "text"]}


def task_named(name: str, **options: Any) -> Task:
    """An option that is None or False is not given."""
    options = {option: value for option, value in options.items() if value}
    for option, value in {"task": name, **options}.items():
        if value not in CHOICES.get(option, [value]):
            raise InputError(f"{option} must be one of {', '.join(CHOICES[option])}, not {value!r}")
        if option not in ["task", *(field.name for field in fields(TASKS[name]))]:
            raise InputError(f"the task {name} has no option {option}")
    return TASKS[name](**options)
