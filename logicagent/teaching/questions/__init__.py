"""Questions. Each kind is a file in `kinds/`, named for it, with one subclass of `Exercise`."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from logicagent.errors import InputError
from logicagent.teaching.questions import kinds
from logicagent.teaching.questions.exercise import AnyExercise

KINDS = [module.name.replace("_", "-") for module in iter_modules(kinds.__path__)]


@cache
def kind_named(name: str) -> type[AnyExercise]:
    """Only the kinds that are used are imported, as some need numpy."""
    if name not in KINDS:
        raise InputError(f"its kind must be one of {', '.join(KINDS)}")
    module = import_module(f"{kinds.__name__}.{name.replace('-', '_')}")
    members: list[type[AnyExercise]] = list(vars(module).values())
    return next(member for member in members if getattr(member, "kind", None) == name)
