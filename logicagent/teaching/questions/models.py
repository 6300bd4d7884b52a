"""Questions about the models of some sentences: count them, or give one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from random import Random

from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase, Model, Symbol, all_of
from logicagent.kb.families import in_order
from logicagent.kb.syntax.formula import literal
from logicagent.render.blocks import Block, Bracketed, Phrase, assignment, indented, listed
from logicagent.render.logic.answers import model_list
from logicagent.source import Source
from logicagent.teaching.inquiry import first_models
from logicagent.teaching.questions.exercise import (
    Blank,
    Exercise,
    Hint,
    Mark,
    ReadBack,
    displayed,
    right,
    wrong,
)
from logicagent.teaching.questions.keys import Keys, formulas_of
from logicagent.teaching.questions.random_formulas import LEVELS, knowledge
from logicagent.teaching.questions.written import TRUTH_VALUES, as_meant, uncommented
from logicagent.why_not import granting
from logicagent.wording import counted

_NUMBER = re.compile(r"([0-9]{1,3}(?:,[0-9]{3}){1,500}|[0-9]{1,2000})(?:\s+models?)?\s*\.?", re.I)
_MOST_LISTED = 32  # models
_MOST_DRAWN = {"easy": 4, "medium": 7, "hard": 11}  # models. Each count up to that can be drawn
# For `model`. A sentence of one symbol would give away part of the answer, and with three symbols
# there would be so few answers that a guess was right one time in three.
_LEVELS = {name: replace(level, smallest=2) for name, level in LEVELS.items()}
_LEVELS["easy"] = replace(_LEVELS["easy"], symbols=LEVELS["medium"].symbols)

Literals = Collection[tuple[Symbol, bool]]


@dataclass(frozen=True)
class ModelCount(Exercise[int]):
    sentences: tuple[Formula, ...]
    count: int

    kind = "count"
    one_line = True
    keys = ("sentences",)

    @classmethod
    def set_by(cls, keys: Keys) -> "ModelCount":
        kb = keys.knowledge()
        return cls(formulas_of(kb), kb.count())

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "ModelCount":
        """The count is chosen first, so that none is likelier than another."""
        level, count = LEVELS[difficulty], random.randint(1, _MOST_DRAWN[difficulty])
        size = max(3, level.sentences - 1)
        return cls(knowledge(level, random, size, lambda rows: rows.bit_count() == count), count)

    def problem(self) -> Iterator[Block]:
        symbols = listed(in_order(all_of(self.sentences).symbols()))
        yield "Count the models, over the symbols ", symbols, ", in which all of this is true:"
        yield displayed(self.sentences)

    def blank(self) -> Blank:
        return Blank("cells", ["Answer with a whole number, in digits."])

    def key(self) -> str:
        return str(self.count)

    def working(self) -> Iterator[Block]:
        if self.count:
            yield f"There {'is' if self.count == 1 else 'are'} {counted(self.count, 'model')}:"
        yield from model_list(*self._models)

    @cached_property
    def _models(self) -> tuple[list[Model], bool]:
        return first_models(KnowledgeBase(*self.sentences), _MOST_LISTED)

    @staticmethod
    def read(answer: Source) -> int:
        if not (found := _NUMBER.fullmatch(uncommented(answer).text.strip())):
            raise answer.error("write just the number of models, in digits")
        return int(found[1].replace(",", ""))

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        return [(1, str(cls.read(answer)))]

    def judge(self, answer: int) -> Mark:
        if answer == self.count:
            return right()
        return wrong(f"That is too {'few' if answer < self.count else 'many'}.", *self.working())

    def next_step(self, answer: int | None, work: str) -> Hint:
        """Split on the symbol that most sentences have."""
        uses = [symbol for sentence in self.sentences for symbol in sentence.symbols()]
        symbol = Counter(uses).most_common(1)[0][0]
        true = KnowledgeBase(*self.sentences, symbol).count()
        return Hint(
            ("Count the models in which ", symbol, " is true, and then the others."),
            (symbol, f" is true in {counted(true, 'model')}, and false in {self.count - true:,}."),
            self.key(),
        )


@dataclass(frozen=True)
class FindModel(Exercise[Literals]):
    """With a query, a counter-model is wanted."""

    sentences: tuple[Formula, ...]
    query: Formula | None = None  # which must be false

    kind = "model"
    one_line = True
    feedback_shows_key = False
    keys = "sentences", "query"

    @classmethod
    def set_by(cls, keys: Keys) -> "FindModel":
        kb = keys.knowledge()
        query = keys.query(kb) if "query" in keys.values else None
        if not kb.consistent():
            raise InputError("the sentences have no model")
        if query is not None and kb.entails(query):
            raise InputError(f"the sentences entail {query}, so there is no counter-model")
        return cls(formulas_of(kb), query)

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "FindModel":
        """There are few models, and none gives every symbol the same value."""
        level = _LEVELS[difficulty]
        all_alike = 1 | 1 << level.every.bit_length() - 1  # the first row and the last

        def is_wanted(rows: int) -> bool:
            return 0 < rows.bit_count() <= level.needed and not rows & all_alike

        return cls(knowledge(level, random, level.sentences, is_wanted))

    @cached_property
    def wanted(self) -> tuple[Formula, ...]:
        """The formulas that must be true."""
        return self.sentences if self.query is None else (*self.sentences, ~self.query)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return in_order(all_of(self.wanted).symbols())

    def problem(self) -> Iterator[Block]:
        false = () if self.query is None else (Bracketed(self.query), " is false and ")
        yield "Give a model in which ", false, "all of this is true:"
        yield displayed(self.sentences)

    def blank(self) -> Blank:
        how = "Answer with literals, as in X, ~Y. Leave out a symbol only if it cannot matter."
        cells = [f"{symbol} =" for symbol in self.symbols]
        return Blank("cells", [how], cells, choices={"true": "true", "false": "false"})

    def key(self) -> str:
        return _written(model_of(self.wanted).items())

    def working(self) -> Iterator[Block]:
        model = model_of(self.wanted)
        yield "One model is ", assignment(model), ". In it:"
        yield indented(self._value_of(formula, model) for formula in self.wanted)

    def read(self, answer: Source) -> Literals:
        """As in `A, ~B` or `A and not B` or `A = true, B = false` or `true: A; false: B`."""
        answer = as_meant(uncommented(answer), self.symbols)
        named = {str(symbol): symbol for symbol in self.symbols}
        names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
        tokens = (
            r"[\s,;.&∧{}()]|(?i:and)\b",
            r"(?P<side>(?i:true|false))\s*:",
            # A dash with a space after it may be a bullet, so it is no sign of negation.
            rf"(?P<not>[~¬!]\s*|-|(?i:not)\s+)?(?P<name>{names})(?!\w)"
            rf"(?:\s*[=:]\s*(?P<value>(?i:{'|'.join(TRUTH_VALUES)}))\b)?",
            r"(?P<other>.)",
        )
        literals, side = [], "true"
        for found in re.finditer("|".join(tokens), answer.text):
            side = (found["side"] or side).lower()
            if found["other"] or (side == "false" and found["not"]):  # false: ~B may mean either
                example = _written(list(zip(self.symbols, [True, False])))
                cause = f"write literals of the question's symbols, as in {example}"
                raise answer.error_at(found.start(), cause)
            if found["name"]:
                value = TRUTH_VALUES[(found["value"] or side).lower()]
                literals.append((named[found["name"]], value != bool(found["not"])))
        if not literals:
            raise answer.error("there is no literal")
        return literals

    def judge(self, answer: Literals) -> Mark:
        """It is right if it is a model, whatever the values of the symbols that are left out."""
        given = dict(answer)
        for symbol, value in answer:
            if given[symbol] != value:
                return wrong((symbol, " cannot be both true and false."))
        if (falsifying := KnowledgeBase(given).model(~all_of(self.wanted))) is None:
            return right()
        false = next(formula for formula in self.wanted if not formula.holds(falsifying))
        symbols = in_order(false.symbols())
        where = assignment({symbol: falsifying[symbol] for symbol in symbols})
        why: Phrase = self._value_of(false, falsifying), " when ", where, "."
        if left_out := [symbol for symbol in symbols if symbol not in given]:
            return wrong(why, ("Your answer allows that, as it leaves out ", listed(left_out), "."))
        return wrong(why)

    def next_step(self, answer: Literals | None, work: str) -> Hint:
        """The first literal that no model allows is mended. If there is none, one is added."""
        given = dict(answer or ())
        model = model_of(self.wanted, starmap(literal, given.items()))
        misfits = [symbol for symbol in given if given[symbol] != model[symbol]]
        lacking = [symbol for symbol in self.symbols if symbol not in given]
        symbol = (misfits or lacking or self.symbols)[0]
        advice = ": your value for it does not fit in." if misfits else ", and choose its value."
        step = {symbol: model[symbol]}
        look = "See where ", symbol, " occurs", advice
        return Hint(look, ("Take ", assignment(step), "."), _written((given | step).items()))

    def _value_of(self, formula: Formula, model: dict[Symbol, bool]) -> Phrase:
        if self.query is not None and formula is self.wanted[-1]:
            formula = self.query
        return Bracketed(formula), f" is {str(formula.holds(model)).lower()}"


def model_of(formulas: Iterable[Formula], wishes: Iterable[Formula] = ()) -> dict[Symbol, bool]:
    """They must have one. It grants each wish in turn if it can, and has its symbols in order."""
    kb = KnowledgeBase(*formulas)
    model = kb.model()
    assert model is not None
    model = granting(wishes, model, kb.model)
    return {symbol: model[symbol] for symbol in in_order(model)}


def _written(literals: Literals) -> str:
    return ", ".join(str(symbol) if value else f"~{symbol}" for symbol, value in literals)
