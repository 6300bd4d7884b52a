"""Questions whose answer must be equivalent to a formula. The plainest is a translation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, islice

from logicagent.errors import InputError
from logicagent.kb import FALSE, TRUE, Formula, Symbol, all_of, equivalent, parse
from logicagent.kb.columns import column, every_row, symbol_columns
from logicagent.kb.edits import MOST_TRIED, Edit, edits
from logicagent.kb.families import in_order
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render.blocks import Block, Bracketed, Phrase, assignment, indented
from logicagent.render.logic.answers import bracketed
from logicagent.source import Source
from logicagent.teaching.questions.exercise import (
    Blank,
    Exercise,
    Hint,
    Mark,
    ReadBack,
    Reading,
    held,
    right,
    wrong,
)
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.models import model_of
from logicagent.teaching.questions.written import HOW_TO_WRITE, formula_in, formula_lines, uses_xor

_TABULATED = 12  # symbols; with more, the SAT solver is quicker than a truth table
_GAP = Symbol("…")
_Test = Callable[[Formula], bool]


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

    def equivalent(self, first: Formula, second: Formula) -> bool:
        return self._test_for(second)(first)

    def _test_for(self, meaning: Formula) -> _Test:
        """The formulas that it is given share most of their parts, so their columns are kept."""
        if len(self.symbols) > _TABULATED:
            return partial(equivalent, meaning)
        known, every = symbol_columns(self.symbols), every_row(len(self.symbols))
        wanted = column(meaning, known, every)
        return lambda formula: column(formula, known, every) == wanted

    def edits_from(
        self, formula: Formula, meaning: Formula, first: Iterable[Edit] = ()
    ) -> Iterator[Edit]:
        """Those that give the formula this meaning. Where leaving a symbol out would, no symbol
        is put for another: A ∧ B is not one wrong symbol away from A, though A ∧ A means A."""
        means_it = self._test_for(meaning)
        has_one_too_many = cache(lambda: any(map(means_it, _less_a_symbol(formula))))
        for edit in islice(chain(first, edits(formula, self.symbols)), MOST_TRIED):
            if means_it(edit.result) and not (edit.name == "wrong symbol" and has_one_too_many()):
                yield edit

    def contrast(self, answer: Formula, ours: str, theirs: str) -> Phrase:
        """The first row in which a wrong answer has the wrong value. The two are named so."""
        differ = answer ^ self.formula
        model = model_of([differ], (~symbol for symbol in in_order(differ.symbols())))
        true, false = (theirs, ours) if answer.holds(model) else (ours, theirs)
        return "With ", assignment(model), f", {true} is true, but {false} is false."


def _less_a_symbol(formula: Formula) -> Iterator[Formula]:
    """With True or False in one symbol's place."""
    gaps = (edit for edit in islice(edits(formula, [_GAP]), MOST_TRIED) if edit.after is _GAP)
    return (gap.result.substitute({_GAP: value}) for gap in gaps for value in (TRUE, FALSE))


@dataclass(frozen=True)
class Translation(Equivalence[Formula]):
    """Feedback quotes only the student's own formula, and never the key."""

    meanings: Sequence[str] = ()  # of the symbols

    kind = "translation"
    one_line = True
    keys = "symbols", "key"

    @classmethod
    def set_by(cls, keys: Keys) -> "Translation":
        keys.get("text", str)  # the sentence, which the sheet shows
        meanings, key = keys.get("symbols", dict), parse(keys.get("key", str))
        symbols = [symbol for name in meanings if isinstance(symbol := parse(name), Symbol)]
        if len(set(symbols)) < len(meanings) or {*map(type, meanings.values())} != {str}:
            raise InputError('symbols must give each name a meaning, as in {Lit = "it is lit"}')
        if unlisted := [symbol for symbol in key.symbols() if symbol not in symbols]:
            raise InputError(f"the key has {unlisted[0]}, which is not among the symbols")
        return cls(key, symbols, list(meanings.values()))

    def problem(self) -> Iterable[Block]:
        yield "Translate the sentence into logic, with these symbols:"
        yield indented((symbol, f": {words}") for symbol, words in zip(self.symbols, self.meanings))

    def blank(self) -> Blank:
        return Blank("formula", [f"Write one formula. {HOW_TO_WRITE}"], given=all_of(self.symbols))

    def key(self) -> str:
        return write(self.formula, BRACKETED)

    def read(self, answer: Source) -> Formula:
        first, *more = formula_lines(answer, self.symbols, self.has_xor)
        formula = formula_in(first, self.symbols)
        if more:
            raise more[0].error("write just one formula, and put # before a remark")
        return formula

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        return [(1, Bracketed(cls(given, given.symbols()).read(answer)))]

    def judge(self, answer: Formula) -> Mark:
        if self.equivalent(answer, self.formula):
            return right()
        feedback: list[Block] = [
            "This formula does not say what the sentence says:",
            indented([bracketed(answer)]),
            self.contrast(answer, "the sentence", "the formula"),
        ]
        # A repair shows the place. An edit of the key gives just a name, or it would show the key.
        repair = next(self.edits_from(answer, self.formula), None)
        edit = repair or next(self.edits_from(self.formula, answer), None)
        if edit is None:
            return wrong(*feedback)
        place: Phrase = (", at ", bracketed(edit.before)) if repair else ""
        feedback.append((f"The likely mistake: {edit.name}", place, "."))
        return wrong(*feedback, mistake=edit.name)

    def next_step(self, answer: Formula | None, work: str) -> Hint:
        if answer is not None:
            look = self.contrast(answer, "the sentence", "your formula")
            for edit in self.edits_from(answer, self.formula):
                step = "Change ", Bracketed(edit.before), " to ", Bracketed(edit.after), "."
                return Hint(look, step, write(edit.result, BRACKETED))
        else:
            look = "Find the words that join the sentence's main parts."
        blanks = dict.fromkeys(self.symbols, Symbol("_"))
        shape = "The formula has this shape: ", Bracketed(self.formula.substitute(blanks))
        return Hint(look, shape, self.key())
