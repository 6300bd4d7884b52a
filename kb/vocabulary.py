"""How a knowledge base reads what it is told and asked. Every question comes through here.

Text means more than it says: a `let` above it may have set N, a DIMACS file may have numbered the
symbols, and a symbol may bring a definition with it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, ValuesView
from copy import copy
from io import IOBase
from typing import TYPE_CHECKING, Any, Protocol, Union
from warnings import warn

from logicagent.errors import InputError, InputWarning
from logicagent.kb.sentence import (
    NormalForm,
    Query,
    Sentence,
    Tellable,
    as_formula,
    as_symbol,
    literals_of,
)
from logicagent.kb.syntax.formula import Formula, Symbol
from logicagent.kb.syntax.lets import NO_LETS
from logicagent.source import Line

if TYPE_CHECKING:  # the readers of text are slow to load, and an agent needs none of them
    from logicagent.kb.formats import Document

Definer = Callable[[Symbol], Tellable | None]


class HasVocabulary(Protocol):
    """A knowledge base."""

    vocabulary: "Vocabulary"


_Single = Union[Query, "Document", HasVocabulary]
Told = _Single | Iterable[_Single]


class Vocabulary:
    """The symbols and names of a list of sentences, which it shares with its knowledge base."""

    def __init__(self, sentences: list[Sentence], define: Definer | None = None) -> None:
        self.sentences, self.define = sentences, define
        self.lets = NO_LETS  # the names that templates have set
        self.numbered: Sequence[Symbol] = ()  # a DIMACS file's variables, used or not
        self.hidden: frozenset[Symbol] = frozenset()  # those outside its projection
        self.priors: Mapping[Symbol, Any] = {}  # from its weights
        self._defined: set[Symbol] = set()  # those that `define` has been called with
        self._percents: Mapping[Symbol, Line] = {}  # the words of comments such as `% Rain`
        self._symbols: dict[Symbol, None] = {}
        self._listed = 0  # how many of the sentences have their symbols in `_symbols`

    def for_sentences(self, sentences: list[Sentence]) -> "Vocabulary":
        """A copy, for a list that holds some or all of these sentences."""
        twin = copy(self)
        twin.sentences, twin._defined = sentences, set(self._defined)
        twin._percents = dict(sentence.percent for sentence in sentences if sentence.percent)
        twin._symbols, twin._listed = dict.fromkeys(self.numbered), 0
        return twin

    def symbols(self) -> Mapping[Symbol, None]:
        """In order of first appearance."""
        for sentence in self.sentences[self._listed :]:
            self._symbols.update(dict.fromkeys(sentence.formula.symbols()))
        self._listed = len(self.sentences)
        return self._symbols

    def add(self, knowledge: Iterable[Told]) -> None:
        """Read all of the knowledge into the list of sentences or, if any is refused, none."""
        before = vars(self).copy()
        try:
            found = [sentence for told in knowledge for sentence in self._read_all(told)]
            if percents := [sentence.percent for sentence in found if sentence.percent]:
                self._percents = {**self._percents, **dict(percents)}
            if self._percents:
                self._refuse_percent([sentence.formula for sentence in found])
        except BaseException:
            vars(self).update(before)
            raise
        self._append(found)

    def peek(self, told: Told) -> list[Sentence]:
        """The sentences of some knowledge, which is not added."""
        return copy(self)._read_all(told)

    def query(self, query: Query) -> Formula:
        """The formula that is asked about. The definitions of its symbols are added."""
        if not isinstance(query, Formula):
            query = as_formula(query, self.numbered, self.lets)
        if self._percents:
            self._refuse_percent([query])
        if self.define and not self._defined.issuperset(query.symbols()):
            self._add_definitions(query)
        return query

    def priors_for(self, queries: Iterable[Formula], given: Mapping[Any, Any]) -> dict[Symbol, Any]:
        """The priors that are given, by symbol, and a DIMACS file's for the other symbols."""
        from logicagent.kb.counting.probability import by_symbol

        if not isinstance(given, Mapping):
            raise InputError(f'give the priors by name, as in {{"P": 0.2}}, not as {given!r:.60}')
        named = {as_symbol(name, self.numbered, self.lets): p for name, p in given.items()}
        if named and self.define is None:  # with definitions, a prior's symbol may be yet to come
            symbols = [*self.symbols(), *(s for query in queries for s in query.symbols())]
            # One table may serve many knowledge bases, so only a bare word must be in use.
            may_be_absent = {s for s in named if s.index is not None or s in given}
            named = by_symbol(named, symbols, may_be_absent)
        return {s: p for s, p in self.priors.items() if s.stem not in named} | named

    def _read_all(self, told: Any) -> list[Sentence]:
        """A list is read one level deep, as a list within it may well be meant as a clause."""
        if isinstance(told, Sentence) or not _is_list(told):
            return self._read(told)
        return [sentence for part in told for sentence in self._read(part)]

    def _read(self, told: Any) -> list[Sentence]:
        if isinstance(told, Sentence):
            return [told]
        if isinstance(told, Formula):
            return [Sentence(told)]
        if isinstance(told, Mapping):
            return list(map(Sentence, literals_of(told, self.numbered, self.lets)))
        if isinstance(told, NormalForm):
            return told.sentences()
        if isinstance(other := getattr(told, "vocabulary", None), Vocabulary):
            self._adopt_definitions(other)
            return self._take_in(other)
        from logicagent.kb.formats import Document, formulas

        if isinstance(told, str):
            told = formulas.told(told, self.numbered, self.lets)
            for warning in told.warnings:
                warn(warning, InputWarning, stacklevel=2)
        if isinstance(told, Document):
            return self._take_in(told)
        raise InputError(_NESTED if _is_list(told) else f"{told!r:.60} is no sentence; {_FORMS}")

    def _take_in(self, source: "Document | Vocabulary") -> list[Sentence]:
        """The sentences of a file or of another knowledge base, whose names hold from now on."""
        if len(source.numbered) > len(self.numbered):
            self.numbered = source.numbered
            self._symbols, self._listed = dict.fromkeys(self.numbered), 0
        self.hidden |= source.hidden
        self.priors = {**self.priors, **source.priors}
        self.lets = self.lets._replace(
            values={**self.lets.values, **source.lets.values},
            settings={**self.lets.settings, **source.lets.settings},
        )
        return list(source.sentences)

    def _adopt_definitions(self, other: "Vocabulary") -> None:
        if other.define is None:
            return
        if self.define not in (None, other.define):
            raise InputError("these knowledge bases each define symbols in a way of their own")
        self.define, self._defined = other.define, self._defined | other._defined

    def _append(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            self.sentences.append(sentence)
            self._add_definitions(sentence.formula)

    def _add_definitions(self, formula: Formula) -> None:
        if self.define is None:
            return
        for symbol in formula.symbols():
            if symbol not in self._defined:
                self._defined.add(symbol)
                if (definition := self.define(symbol)) is not None:
                    self._append(self._read(definition))

    def _refuse_percent(self, new: Iterable[Formula]) -> None:
        """In `Wet % Rain`, the % may be meant as ⇔ if Rain is a symbol anywhere."""
        from logicagent.kb.formats.layout import PERCENT, split

        old, fresh = self.symbols(), {symbol for formula in new for symbol in formula.symbols()}
        for word, line in self._percents.items():
            if word in old or word in fresh:
                raise line.error(PERCENT, len(split(line.text)[0]) + 1)


_FORMS = "give a formula, its text, a model, a normal form, a knowledge base, or a list of these"
_NESTED = (
    "a list within a list may be a clause or more sentences. Give a clause as any_of(literals), "
    "a whole CNF as it is, and more sentences unpacked, as in [*rules, fact]"
)


def _is_list(told: object) -> bool:
    """Not all that is iterable: a named tuple is a record, and a file must be read as a whole."""
    if isinstance(told, tuple):
        return type(told) is tuple
    is_collection = isinstance(told, (list, Iterator, Set, ValuesView))
    return is_collection and not isinstance(told, IOBase)
