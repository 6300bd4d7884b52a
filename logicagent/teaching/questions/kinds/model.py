"""Give a model of some sentences or, with a query, a counter-model."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from random import Random

from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase, Model, Symbol, all_of
from logicagent.kb.syntax.formula import literal
from logicagent.render.blocks import Block, Bracketed, Phrase, assignment, indented, listed
from logicagent.source import Source
from logicagent.teaching.questions.exercise import Blank, Exercise, Hint, Mark, right, wrong
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.random_formulas import LEVELS, knowledge
from logicagent.teaching.questions.sentences import (
    TRUTH_VALUES,
    displayed,
    formulas_of,
    knowledge_in,
    query_of,
    symbols_of,
)
from logicagent.teaching.questions.written import as_meant

Literals = Sequence[tuple[Symbol, bool]]

# A sentence of one symbol would give away part of the answer.
_LEVELS = {name: replace(level, smallest=2) for name, level in LEVELS.items()}
# With three symbols there would be so few answers that a guess was right one time in three.
_LEVELS["easy"] = replace(_LEVELS["easy"], symbols=LEVELS["medium"].symbols)
_BETWEEN = re.compile(r"(?:[\s,;.&∧{}()]|(?i:and)\b)+")
_SIDE = re.compile(r"(?i)(true|false)\s*:")  # as in true: A, C; false: B


@dataclass(frozen=True)
class FindModel(Exercise[Literals]):
    sentences: tuple[Formula, ...]
    query: Formula | None = None  # which must be false

    kind = "model"
    one_line = True
    feedback_shows_key = False
    keys = "sentences", "query"

    @classmethod
    def set_by(cls, keys: Keys) -> "FindModel":
        kb = knowledge_in(keys)
        query = query_of(keys, kb) if "query" in keys.values else None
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
        return symbols_of(self.wanted)

    def problem(self) -> Iterator[Block]:
        false = () if self.query is None else (Bracketed(self.query), " is false and ")
        yield "Give a model in which ", false, "all of this is true:"
        yield displayed(self.sentences)

    def blank(self) -> Blank:
        how = "Answer with literals, as in X, ~Y. Leave out a symbol only if it cannot matter."
        cells = [f"{symbol} =" for symbol in self.symbols]
        return Blank("cells", [how], cells, choices={"true": "true", "false": "false"})

    def key(self) -> str:
        return _written(self._completed([]))

    def working(self) -> Iterator[Block]:
        model = dict(self._completed([]))
        yield "One model is ", assignment(model), ". In it:"
        yield indented(self._value_of(formula, model) for formula in self.wanted)

    def read(self, answer: Source) -> Literals:
        answer = as_meant(answer, self.symbols)
        named = {str(symbol): symbol for symbol in self.symbols}
        pattern, literals, at = _literal(tuple(named)), [], 0
        side = "true"
        while at < len(answer.text):
            if found := _BETWEEN.match(answer.text, at):
                at = found.end()
                continue
            if found := _SIDE.match(answer.text, at):
                side, at = found[1].lower(), found.end()
                continue
            found = pattern.match(answer.text, at)
            if not found or (side == "false" and found["not"]):  # false: ~B may mean either
                example = _written(list(zip(self.symbols, [True, False])))
                raise answer.error_at(at, f"write literals of the question's symbols: {example}")
            value = TRUTH_VALUES[(found["value"] or side).lower()]
            literals.append((named[found["name"]], value != bool(found["not"])))
            at = found.end()
        return literals

    def judge(self, answer: Literals) -> Mark:
        """It is right if it is a model, whatever the values of the symbols that are left out."""
        given = dict(answer)
        for symbol, value in answer:
            if given[symbol] != value:
                return wrong((symbol, " cannot be both true and false."))
        if (falsifying := self._falsifying(given)) is None:
            return right()
        false = next(formula for formula in self.wanted if not formula.holds(falsifying))
        symbols = symbols_of([false])
        where = assignment({symbol: falsifying[symbol] for symbol in symbols})
        why: Phrase = self._value_of(false, falsifying), " when ", where, "."
        if left_out := [symbol for symbol in symbols if symbol not in given]:
            return wrong(why, ("Your answer allows that, as it leaves out ", listed(left_out), "."))
        return wrong(why)

    def next_step(self, so_far: str) -> Hint:
        """The first literal that no model allows is mended. If there is none, one is added."""
        given: dict[Symbol, bool] = {}
        with suppress(InputError):
            given = dict(self.read(Source(so_far)))
        model = dict(self._completed(list(given.items())))
        misfits = [symbol for symbol, value in given.items() if model[symbol] != value]
        falsifying = self._falsifying(given) or model
        false = next((formula for formula in self.wanted if not formula.holds(falsifying)), None)
        lacking = [] if false is None else [s for s in false.symbols() if s not in given]
        symbol = next(iter([*misfits, *lacking, *given, *self.symbols]))
        if misfits:
            look: Phrase = "See where ", symbol, " occurs: your value for it does not fit in."
        else:
            look = "See where ", symbol, " occurs, and find a value that suits it there."
        step = "Take ", assignment({symbol: model[symbol]}), "."
        return Hint(look, step, _written(list((given | {symbol: model[symbol]}).items())))

    def _falsifying(self, given: dict[Symbol, bool]) -> Model | None:
        """An assignment with these values in which something that is wanted is false."""
        return KnowledgeBase(given).model(~all_of(self.wanted))

    def _completed(self, preferred: Literals) -> Literals:
        """A model that keeps each of these values in turn, where it still can."""
        kb = KnowledgeBase(*self.wanted)
        for symbol, value in preferred:
            if kb.model(literal(symbol, value)) is not None:
                kb.tell(literal(symbol, value))
        model = kb.model()
        assert model is not None
        return [(symbol, model[symbol]) for symbol in self.symbols]

    def _value_of(self, formula: Formula, model: dict[Symbol, bool]) -> Phrase:
        if self.query is not None and formula is self.wanted[-1]:
            formula = self.query
        return Bracketed(formula), f" is {str(formula.holds(model)).lower()}"


@cache
def _literal(names: tuple[str, ...]) -> re.Pattern[str]:
    """Such as ~A, not A or A = false. A dash with a space after it may be a bullet."""
    name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    value = rf"\s*[=:]\s*(?P<value>(?i:{'|'.join(TRUTH_VALUES)}))\b"
    return re.compile(rf"(?P<not>[~¬!]\s*|-|(?i:not)\s+)?(?P<name>{name})(?!\w)(?:{value})?")


def _written(literals: Literals) -> str:
    return ", ".join(str(symbol) if value else f"~{symbol}" for symbol, value in literals)
