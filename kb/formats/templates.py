"""A text with `let` and `forall` in it, which is parsed once and may be expanded many times.

>>> from logicagent.kb.formats import read
>>> from logicagent.source import Source
>>> template = read(Source("let T = 1; forall t in 1..T: On[t] => On[t-1]")).template
>>> for sentence in template.expand({"T": 2}).sentences:
...     print(sentence)
On[1] ⇒ On[0]   (line 1, with t = 1)
On[2] ⇒ On[1]   (line 1, with t = 2)
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.errors import LimitError
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Symbol, all_of
from logicagent.kb.syntax.indices import TOO_LARGE, Expression, Values
from logicagent.kb.syntax.lets import Lets, Setting
from logicagent.kb.syntax.notation import NAME
from logicagent.kb.syntax.parse_indices import IndexParser, Scope
from logicagent.kb.syntax.parse_template import parse_pattern
from logicagent.kb.syntax.patterns import Pattern, Quantified, budget_for
from logicagent.source import Line

_LET = re.compile(rf"\s*(?i:let)\s+(?={NAME}\s*(?::?=(?![=>])|∈|\s(?i:in|be)\s+[\d{{]))")


class Expansion(NamedTuple):
    sentences: list[Sentence]
    queries: list[Sentence]
    lets: Lets


class Let(NamedTuple):
    name: str
    definition: Expression
    is_set: bool
    line: Line


@dataclass
class Rule:
    """A pattern. Its sentences take their note and their line from the `prototype`."""

    pattern: Pattern
    line: Line
    prototype: Sentence
    made: dict[tuple[Any, ...], Sentence] = field(default_factory=dict)  # by the values they use

    def sentences(self, values: Values, budget: limits.Budget) -> Iterator[Sentence]:
        """One for each binding of a `forall` at the top."""
        top = self.pattern
        if isinstance(top, Quantified) and top.join is all_of:
            variables = list(dict.fromkeys(loop.variable for loop in top.binder))
            body, bindings = top.body, top.bindings(values, budget)
        else:
            variables, body, bindings = [], top, iter([values])
        used = [*variables, *body.names.difference(variables)]
        _, note, line, percent, _ = self.prototype
        for each in bindings:
            key = tuple([each[name] for name in used])
            if (sentence := self.made.get(key)) is None:
                formula, binding = body.expand(each, budget), tuple(zip(variables, key))
                sentence = self.made[key] = Sentence(formula, note, line, percent, binding)
            yield sentence

    def whole(self, values: Values, budget: limits.Budget) -> Sentence:
        """One sentence, even if there is a `forall` at the top."""
        with _at(self.line):
            return self.prototype._replace(formula=self.pattern.expand(values, budget))


class Template:
    """`lets` holds the names from before this text, and the settings that override any `let`."""

    def __init__(self, lets: Lets, numbered: Sequence[Symbol] = ()) -> None:
        self.lets, self.numbered = lets, numbered
        self.scope = Scope.of(lets.values)
        self.definitions: dict[str, Let] = {}
        self.told: list[Rule] = []
        self.asked: list[Rule] = []

    def add(self, rules: list[Rule], prototype: Sentence, start: int, end: int) -> None:
        """Read this part of the prototype's line: a `let`, or one more of the `rules`."""
        line = prototype.line
        assert line
        with _at(line):
            if let := _LET.match(line.text, start, end):
                self._define(IndexParser(line, let.end(), end, self.scope))
            else:
                pattern = parse_pattern(line, start, end, self.scope, self.numbered)
                rules.append(Rule(pattern, line, prototype))

    def expand(self, settings: Mapping[str, Setting] = {}) -> Expansion:
        """The plain sentences, with `settings` in place of the values of those `let` names.
        A sentence that does not depend on what has changed is the same object each time."""
        lets = self._lets(settings)
        budget = budget_for(((r.pattern, r.line) for r in self.told + self.asked), lets.values)
        sentences: list[Sentence] = []
        for rule in self.told:
            with _at(rule.line):
                sentences += rule.sentences(lets.values, budget)
        queries = [rule.whole(lets.values, budget) for rule in self.asked]
        return Expansion(sentences, queries, lets)

    def whole(self) -> list[Sentence]:
        """One sentence for each rule, as is wanted when they are queries."""
        values = self._lets({}).values
        budget = budget_for(((rule.pattern, rule.line) for rule in self.told), values)
        return [rule.whole(values, budget) for rule in self.told]

    def _lets(self, settings: Mapping[str, Setting]) -> Lets:
        values = dict(self.lets.values)
        lets = Lets(values, {**self.lets.settings, **settings})
        for name, definition, is_a_set, line in self.definitions.values():
            given = lets.setting(name, is_a_set)
            values[name] = value = definition.value(values) if given is None else given
            if isinstance(value, int) and abs(value) > limits.INDEX:
                raise line.error(TOO_LARGE)
        Lets(values, settings).refuse_unused()
        return lets

    def _used(self) -> set[str]:
        in_lets = (let.definition.names for let in self.definitions.values())
        return set().union(*in_lets, *(rule.pattern.names for rule in self.told + self.asked))

    def _define(self, parser: IndexParser) -> None:
        limits.require(len(self.definitions) + 1, limits.LETS, "lets")
        name, fault = parser.variable()
        if name in self.definitions:
            earlier = self.definitions[name].line.number
            raise fault(f"{name} has a value already, from line {earlier}")
        if name in self.lets.values and name in self._used():
            raise fault(f"{name} is used above, with the value that it had before; move this up")
        parser.expect("=", f"'=', as in: let {name} = 4")
        is_a_set = parser.at_set()
        definition = parser.set() if is_a_set else parser.number()
        parser.expect("", "the end of this let")
        self.definitions[name] = Let(name, definition, is_a_set, parser.line)
        scope = self.scope
        scope.bound.setdefault(name, f"set by the let on line {parser.line.number}")
        if is_a_set:
            self.scope = replace(scope, numbers=scope.numbers - {name}, sets=scope.sets | {name})
        else:
            self.scope = replace(scope, numbers=scope.numbers | {name}, sets=scope.sets - {name})


@contextmanager
def _at(line: Line) -> Iterator[None]:
    """Gives the line to a limit that is met."""
    try:
        yield
    except LimitError as error:
        raise LimitError(error.cause, line.file, line.number) from None
