"""Questions whose answer must be equivalent to a formula, and the naming of its mistake."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from logicagent.kb import Formula, KnowledgeBase, Model, Symbol, Xor
from logicagent.kb.columns import column, every_row, symbol_columns
from logicagent.kb.edits import MOST_TRIED, Edit
from logicagent.render.blocks import Phrase, assignment
from logicagent.source import Source
from logicagent.teaching.questions.exercise import Exercise, Mark, Reading, held
from logicagent.teaching.questions.written import uses_xor

_TABULATED = 12  # symbols; with more, the SAT solver is quicker than a truth table


@dataclass(frozen=True)
class Equivalence(Exercise[Reading]):
    formula: Formula
    symbols: Sequence[Symbol]  # that an answer may use

    feedback_shows_key = False

    @cached_property
    def has_xor(self) -> bool:
        return uses_xor(self.formula)

    def mark(self, answer: str | Source) -> Mark:
        """Where the question has ⊕, so is ^. A student who meant ∧ by it must not lose for that."""
        mark, text = super().mark(answer), answer if isinstance(answer, str) else answer.text
        is_doubtful = mark.status in ("wrong", "partly") and "^" in text and self.has_xor
        if is_doubtful and self.mark(text.replace("^", "∧")).share == 1:
            return held("the answer is right if ^ means ∧, and wrong if it means ⊕")
        return mark

    def difference(self, first: Formula, second: Formula) -> Model | None:
        """A model in which just one of the two is true."""
        differ, count = Xor(first, second), len(self.symbols)
        if count > _TABULATED:
            return KnowledgeBase(differ).model()
        columns = symbol_columns(self.symbols)
        if not (rows := column(differ, columns, every_row(count))):
            return None
        first_row = rows & -rows
        return Model({symbol: bool(columns[symbol] & first_row) for symbol in self.symbols})

    def leading_to(self, meaning: Formula, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Those of the edits whose result is equivalent to `meaning`."""
        tried = islice(edits, MOST_TRIED)
        return (edit for edit in tried if self.difference(edit.result, meaning) is None)

    def contrast(self, answer: Formula, ours: str, theirs: str) -> Phrase:
        """A model in which a wrong answer has the wrong value. The two formulas are named so."""
        model = self.difference(answer, self.formula)
        assert model is not None
        true, false = (theirs, ours) if answer.holds(model) else (ours, theirs)
        return "With ", assignment(model), f", {true} is true, but {false} is false."
