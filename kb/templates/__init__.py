"""A text with `let` and `forall` in it, which is parsed once and may be expanded many times.

>>> from logicagent.kb.formats import read
>>> from logicagent.source import Source
>>> template = read(Source("let T = 1; forall t in 1..T: On[t] => On[t-1]")).template
>>> for sentence in template.expand({"T": 2}).sentences:
...     print(sentence)
On[1] ⇒ On[0]   (line 1, with t = 1)
On[2] ⇒ On[1]   (line 1, with t = 2)
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import all_of
from logicagent.kb.syntax.indices import TOO_LARGE, Value, Values
from logicagent.kb.syntax.lets import Let, Lets, Scope, Setting
from logicagent.kb.syntax.parse_indices import IndexParser
from logicagent.kb.syntax.patterns import Pattern, Quantified, budget_for
from logicagent.source import Line, plain


class Expansion(NamedTuple):
    sentences: list[Sentence]
    queries: list[Sentence]
    lets: Lets


class Schema:
    """A sentence as it was written, with any patterns in it."""

    def __init__(self, written: Sentence) -> None:
        assert written.line
        self.written, self.pattern, self.line = written, Pattern(written.formula), written.line
        self.made: dict[tuple[Any, ...], Sentence] = {}  # by the values that they use

    def instances(self, values: Values, budget: limits.Budget, whole: bool) -> Iterator[Sentence]:
        """One for each binding of a `forall` at the top, unless it is wanted whole."""
        top, note, line, percent, _ = self.written
        if isinstance(top, Quantified) and top.join is all_of and not whole:
            variables = list(dict.fromkeys(loop.variable for loop in top.binder))
            body, bindings = top.body, top.bindings(values, budget)
        else:
            variables, body, bindings = [], self.pattern, iter([values])
        used = [*variables, *body.names.difference(variables)]
        made = {} if whole else self.made
        try:
            for binding in bindings:
                key = tuple([binding[name] for name in used])
                if (sentence := made.get(key)) is None:
                    formula, shown = body.expand(binding, budget), tuple(zip(variables, key))
                    sentence = made[key] = Sentence(formula, note, line, percent, shown)
                yield sentence
        except LimitError as error:
            raise LimitError(error.cause, self.line.file, self.line.number) from None


class Template:
    """`lets` holds the names from before this text, and the settings that override any `let`."""

    def __init__(
        self, told: list[Sentence], asked: list[Sentence], definitions: dict[str, Let], lets: Lets
    ) -> None:
        self.told, self.asked = list(map(Schema, told)), list(map(Schema, asked))
        self.definitions, self.lets = definitions, lets

    def expand(self, settings: Mapping[str, Setting] = {}, whole: bool = False) -> Expansion:
        """The plain sentences, with `settings` in place of the values of those `let` names.
        A sentence that does not depend on what has changed is the same object each time."""
        lets = self._lets(settings)
        budget = budget_for(((s.pattern, s.line) for s in self.told + self.asked), lets.values)
        told = [s for schema in self.told for s in schema.instances(lets.values, budget, whole)]
        asked = [s for schema in self.asked for s in schema.instances(lets.values, budget, True)]
        return Expansion(told, asked, lets)

    def whole(self) -> list[Sentence]:
        """One sentence for each that was written, as is wanted when they are queries."""
        return self.expand(whole=True).sentences

    def _lets(self, settings: Mapping[str, Setting]) -> Lets:
        values, given = dict(self.lets.values), {**self.lets.settings, **settings}
        for name, (definition, is_set, line) in self.definitions.items():
            value = _read(name, given[name], is_set) if name in given else definition.value(values)
            if isinstance(value, int) and abs(value) > limits.INDEX:
                raise line.error(TOO_LARGE)
            values[name] = value
        Lets(values, settings).refuse_unused()
        return Lets(values, given)


def _read(name: str, given: Setting, is_set: bool) -> Value:
    """The value of a setting, which must be of the same kind as that of its `let`."""
    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}..{given.stop - 1}"
    elif isinstance(given, Iterable) and not isinstance(given, str):
        members = sorted(given, key=str) if isinstance(given, set | frozenset) else given
        given = f"{{{', '.join(map(str, members))}}}"
    line = Line(plain(str(given)), 0, f"the value of {name}")
    setting, gives_set = IndexParser(line.text, line, 0, Scope()).value("the end")
    if gives_set != is_set:
        kind = "a set, such as 1..4 or {red, green}" if is_set else "a whole number"
        raise InputError(f"{name} must be set to {kind}, as its let does")
    value: Value = setting.value({})
    return value
