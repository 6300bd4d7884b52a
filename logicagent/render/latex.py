"""A trace as a LaTeX document, in which the sentences and conclusions are one derivation."""

import re
from collections.abc import Iterable, Iterator

from logicagent.render.blocks import Block, Phrase, indented
from logicagent.render.blocks.latex_writer import latex_document
from logicagent.render.trace import Scene, few, layout
from logicagent.render.trace.reasons import is_told, short_clause
from logicagent.trace.events import Event, Step

_SIGNS = "circle:", "white:", "grey:"
_STEP = re.compile(r"(?m)^\\subsection\*\{(Step \d+)\}")


def document(events: Iterable[Event], reveal: bool = False) -> str:
    """A comment marks where each step starts, for those who copy one into slides."""
    blocks = layout.episode(events, reveal, _SIGNS, _Derivation().continued)
    return _STEP.sub(r"% \1\n\g<0>", latex_document(blocks))


class _Derivation:
    """One numbering, R1, R2, …, through all the sentences and the conclusions drawn from them."""

    def __init__(self) -> None:
        self.count = 0
        self.of_sentence: list[int] = []
        self.of_conclusion: dict[str, int] = {}

    def continued(self, scene: Scene, step: Step) -> list[Block]:
        return [indented(self._lines(scene, step))]

    def _lines(self, scene: Scene, step: Step) -> Iterator[Phrase]:
        for sentence in step.told:
            yield self._line(sentence, scene.notes.get(len(self.of_sentence)))
            self.of_sentence.append(self.count)
        for deduction in step.derived:
            conclusion = deduction["conclusion"]
            cited = [self.of_sentence[number] for number in deduction["sentences"]]
            if is_told(scene, conclusion):
                self.of_conclusion[conclusion] = cited[0]
                continue
            cited += sorted(self.of_conclusion[premise] for premise in deduction["premises"])
            names = few([f"R[{number}]" for number in cited])
            yield self._line(short_clause(conclusion), f"from {', '.join(names)}")
            self.of_conclusion[conclusion] = self.count

    def _line(self, formula: str, reason: str | None) -> Phrase:
        self.count += 1
        return f"R[{self.count}]: ", layout.sentence(formula, reason)
