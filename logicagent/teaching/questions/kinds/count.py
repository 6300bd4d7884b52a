"""How many models have some sentences?"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random

from logicagent.kb import Formula, KnowledgeBase, Model
from logicagent.render.blocks import Block, listed
from logicagent.render.logic.answers import model_list
from logicagent.source import Source
from logicagent.teaching.questions.exercise import (
    Blank,
    Exercise,
    Hint,
    Mark,
    ReadBack,
    right,
    wrong,
)
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.random_formulas import LEVELS, knowledge
from logicagent.teaching.questions.sentences import displayed, formulas_of, knowledge_in, symbols_of
from logicagent.wording import counted

_NUMBER = re.compile(r"([0-9]{1,3}(?:,[0-9]{3}){1,500}|[0-9]{1,2000})(?:\s+models?)?\s*\.?", re.I)
_MOST_LISTED = 32  # models
_MOST_DRAWN = {"easy": 4, "medium": 7, "hard": 11}  # models. Each count up to that can be drawn


@dataclass(frozen=True)
class ModelCount(Exercise[int]):
    sentences: tuple[Formula, ...]
    count: int

    kind = "count"
    one_line = True
    keys = ("sentences",)

    @classmethod
    def set_by(cls, keys: Keys) -> "ModelCount":
        kb = knowledge_in(keys)
        return cls(formulas_of(kb), kb.count())

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "ModelCount":
        """The count is chosen first, so that none is likelier than another."""
        level, count = LEVELS[difficulty], random.randint(1, _MOST_DRAWN[difficulty])
        size = max(3, level.sentences - 1)
        return cls(knowledge(level, random, size, lambda rows: rows.bit_count() == count), count)

    @cached_property
    def first_models(self) -> list[Model]:
        return list(islice(KnowledgeBase(*self.sentences).models(), _MOST_LISTED))

    def problem(self) -> Iterator[Block]:
        symbols = listed(symbols_of(self.sentences))
        yield "Count the models, over the symbols ", symbols, ", in which all of this is true:"
        yield displayed(self.sentences)

    def blank(self) -> Blank:
        return Blank("cells", ["Answer with a whole number, in digits."])

    def key(self) -> str:
        return str(self.count)

    def working(self) -> Iterator[Block]:
        if self.count:
            yield f"There {'is' if self.count == 1 else 'are'} {counted(self.count, 'model')}:"
        yield from model_list(self.first_models, more=self.count > _MOST_LISTED)

    @staticmethod
    def read(answer: Source) -> int:
        if not (found := _NUMBER.fullmatch(answer.text.strip())):
            raise answer.error("write just the number of models, in digits")
        return int(found[1].replace(",", ""))

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        return [(1, str(cls.read(answer)))]

    def judge(self, answer: int) -> Mark:
        if answer == self.count:
            return right()
        return wrong(f"That is too {'few' if answer < self.count else 'many'}.", *self.working())

    def next_step(self, so_far: str) -> Hint:
        """Split on the symbol that most sentences have."""
        uses = [symbol for sentence in self.sentences for symbol in sentence.symbols()]
        symbol = Counter(uses).most_common(1)[0][0]
        true = KnowledgeBase(*self.sentences, symbol).count()
        return Hint(
            ("Count the models in which ", symbol, " is true, and then the others."),
            (symbol, f" is true in {counted(true, 'model')}, and false in {self.count - true:,}."),
            self.key(),
        )
