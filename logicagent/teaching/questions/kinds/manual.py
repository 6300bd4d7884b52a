"""A question that the teacher marks. Its answer is always held."""

from collections.abc import Iterable
from pathlib import Path

from logicagent.render.blocks import Block
from logicagent.teaching.questions.exercise import Exercise, Mark, held
from logicagent.teaching.questions.keys import Keys


class Manual(Exercise[None]):
    kind = "manual"

    @classmethod
    def set_by(cls, keys: Keys) -> "Manual":
        keys.get("text", str)
        return cls()

    def problem(self) -> Iterable[Block]:
        yield "Answer in your own words."

    def mark_file(self, path: Path) -> Mark:
        """It need not be text."""
        return held(f"{path.name} is for the teacher to read")
