"""A task draws inputs, offers simpler ones, and knows the right results."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar

Case = tuple[Any, ...]  # the arguments of one call


@dataclass(frozen=True)
class Task(ABC):
    """A task's fields are its options."""

    name: ClassVar[str]
    cases: ClassVar[int]  # how many are tried
    parameters: ClassVar[tuple[str, ...]]
    returns_formula: ClassVar[bool] = False

    @abstractmethod
    def duty(self) -> str:
        """The words after "a function that"."""

    @abstractmethod
    def draw(self, random: Random) -> Case: ...

    @abstractmethod
    def simpler(self, *case: Any) -> Iterator[Case]:
        """The cases that are one step simpler."""

    @abstractmethod
    def expected(self, *case: Any) -> Any:
        """A right result."""

    @abstractmethod
    def why_wrong(self, got: Any, *case: Any) -> str | None:
        """None if what was returned is right."""

    def arguments(self, case: Case) -> Case:
        """The case as the function gets it."""
        return case


def one_dropped(items: Sequence[Any]) -> Iterator[list[Any]]:
    return ([*items[:at], *items[at + 1 :]] for at in range(len(items)))


def one_changed(items: Sequence[Any], ways: Callable[[Any], Iterable[Any]]) -> Iterator[list[Any]]:
    for at, item in enumerate(items):
        yield from ([*items[:at], new, *items[at + 1 :]] for new in ways(item))
