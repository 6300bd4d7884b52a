"""What a knowledge base answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from logicagent.display import printed
from logicagent.errors import InputError, LimitError
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import FALSE, Formula, Symbol, opposite

if TYPE_CHECKING:
    from logicagent.kb.proofs.proof import Proof
    from logicagent.kb.readings import Readings

TOO_LONG = "No derivation is given, as none was found that is short enough to read."
_NO_TRUTH_VALUE = "there are four verdicts, not two: compare the verdict, or call kb.entails(query)"


class Model(dict[Symbol, bool]):
    """A truth value for each symbol, which may also be looked up by its name."""

    def __missing__(self, key: Symbol | str) -> bool:
        if key not in self:
            raise KeyError(key)
        return bool(self.get(key))

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None

    def get(self, key: Any, default: Any = None) -> Any:
        return super().get(Symbol(key) if isinstance(key, str) else key, default)

    if TYPE_CHECKING:

        def __getitem__(self, key: Symbol | str) -> bool: ...


class Verdict(str, Enum):
    ENTAILED = "entailed"  # true in every model
    REFUTED = "refuted"  # false in every model
    UNKNOWN = "unknown"  # true in some and false in others
    INCONSISTENT = "inconsistent"  # there is no model

    @classmethod
    def of(cls, can_be_true: bool, can_be_false: bool) -> Verdict:
        if can_be_true:
            return cls.UNKNOWN if can_be_false else cls.ENTAILED
        return cls.REFUTED if can_be_false else cls.INCONSISTENT

    def __bool__(self) -> NoReturn:
        raise TypeError(_NO_TRUTH_VALUE)

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Answer:
    """A verdict, with a model of the knowledge base for each way that the query can go."""

    query: Formula
    model_true: Model | None
    model_false: Model | None
    readings: Readings | None = field(default=None, repr=False, compare=False)  # of what was told

    @cached_property
    def notes(self) -> list[str]:
        """Where another reading of a name, such as `rain` for `Rain`, would change the verdict."""
        return self.readings.notes(self.query, self.verdict) if self.readings else []

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.model_true is not None, self.model_false is not None)

    __bool__ = Verdict.__bool__
    __str__ = printed


@dataclass(frozen=True)
class Explanation:
    """Sentences that give the verdict, and of which none can be spared."""

    answer: Answer
    sentences: tuple[Sentence, ...]
    minimal: bool = True  # False if the search for needless sentences was cut short

    @cached_property
    def proof(self) -> Proof | None:
        """A derivation from the sentences: of the query, of its opposite if it is refuted, or of
        False if they are inconsistent. None for unknown, and where it would be too long to read."""
        from logicagent.kb.proofs.proof_search import derive

        verdict, query = self.answer.verdict, self.answer.query
        if verdict is Verdict.UNKNOWN:
            return None
        try:
            goals = {Verdict.ENTAILED: query, Verdict.REFUTED: opposite(query)}
            return derive(self.sentences, goals.get(verdict, FALSE))
        except (LimitError, RecursionError):  # what is that deep would be too long as well
            return None

    __bool__ = Verdict.__bool__
    __str__ = printed


class InconsistentError(InputError):
    """A knowledge base that had to be consistent contradicts itself."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        listed = "".join(f"\n  {sentence}" for sentence in sentences)
        super().__init__(f"the knowledge base contradicts itself. These sentences clash:{listed}")
        self.sentences = self.args = tuple(sentences)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.sentences,)
