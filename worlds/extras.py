"""A protocol that a world's rules opt into, just by having the method."""

from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class HasReflex(Protocol):
    def reflex(self, percept: Any) -> Any: ...
