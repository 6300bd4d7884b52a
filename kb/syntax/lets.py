"""The names of a template, which `let` and binders give values to."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.kb.syntax.indices import ErrorAt, Expression, Member, Value, Values
from logicagent.source import Line

Setting = int | str | Iterable[Member]  # a text is read as what follows `let NAME =`


class Lets(NamedTuple):
    """The values that `let` has given to names, and the settings that override any `let`."""

    values: Mapping[str, Value] = {}
    settings: Mapping[str, Setting] = {}

    @classmethod
    def from_texts(cls, texts: str | Iterable[str]) -> "Lets":
        """Settings that are each written NAME=VALUE."""
        settings = {}
        for text in [texts] if isinstance(texts, str) else texts:
            name, _, value = map(str.strip, text.partition("="))
            if not (name and value):
                raise InputError(f"a setting is written NAME=VALUE, as in N=8, not as {text!r}")
            settings[name] = value
        return cls(settings=settings)

    def refuse_unused(self) -> None:
        """Call this once all files are read. A setting that no `let` took is probably misspelt."""
        for name in self.settings:
            if name not in self.values:
                others = f", only for {', '.join(self.values)}" if self.values else ""
                raise InputError(f"cannot set {name}: there is no let for it{others}")


NO_LETS = Lets()


class Let(NamedTuple):
    definition: Expression
    is_set: bool
    line: Line


class Scope:
    """What the parser knows of a text's names so far. `values` are those from earlier texts."""

    def __init__(self, values: Values = NO_LETS.values) -> None:
        self.values = values
        # The names that have a value at this point: each is a "number", a "set" or a "variable".
        self.kinds = {n: "number" if isinstance(v, int) else "set" for n, v in values.items()}
        self.is_template = False  # whether the text has a `let` or a pattern
        self.definitions: dict[str, Let] = {}
        self.used: set[str] = set()  # of the `let` names
        self.bound: dict[str, str] = {}  # each name that gets a value somewhere, and how
        self.members: set[Value] = set()  # of the sets in braces
        self.constants: dict[str, ErrorAt] = {}  # the words that were taken as themselves
        self.compared: dict[str, ErrorAt] = {}  # such as red, in `c != red`
        self.unused: list[InputError] = []  # one for each variable that nothing depends on

    @property
    def needs_expansion(self) -> bool:
        """Below a `let`, a plain text is expanded too, since an index may be a misspelt member."""
        return self.is_template or bool(self.constants and self.values)

    def bind(self, name: str, kind: str, how: str) -> None:
        self.kinds = self.kinds | {name: kind}  # a copy, so that the parser can go back to the old
        self.bound.setdefault(name, how)
        self.is_template = True

    def check(self) -> None:
        """Call this once all is read. It refuses the names that were hardly meant as they are."""
        for word, error_at in self.constants.items():
            if word in self.bound:
                raise error_at(f"{word} has no value here, though it is {self.bound[word]}")
        members = self.members.union(*(v for v in self.values.values() if isinstance(v, tuple)))
        for word, error_at in self.compared.items():
            if word not in members:
                raise error_at(f"{word[:40]} is no variable, no name from let, and in no set")
        if self.unused:
            raise self.unused[0]
