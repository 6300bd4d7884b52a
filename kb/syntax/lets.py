"""The values that `let` has given to names, and the settings that override them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.kb.syntax.indices import Member, Value, is_set
from logicagent.source import Line, plain

Setting = int | str | Iterable[Member]  # a text is read as what follows `let NAME =`

_KEYWORD = re.compile(r"\b(?:let|for|forall|exists)\s+[^\W\d]")


class Lets(NamedTuple):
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

    def may_expand(self, text: str) -> bool:
        """Whether a text may be a template. Plain text is read more quickly."""
        if "∀" in text or "∃" in text:
            return True
        lower = text.lower()  # looking for a substring is many times quicker than the regex
        if ("let" in lower or "for" in lower or "exists" in lower) and _KEYWORD.search(lower):
            return True
        return bool(self.values) and not self.values.keys().isdisjoint(re.findall(r"\w+'*", text))

    def setting(self, name: str, is_a_set: bool) -> Value | None:
        """What overrides this `let`, if anything does."""
        if name not in self.settings:
            return None
        value = _read(name, self.settings[name])
        if is_set(value) != is_a_set:
            kind = "a set, such as 1..4 or {red, green}" if is_a_set else "a whole number"
            raise InputError(f"{name} must be set to {kind}, as its let does")
        return value

    def refuse_unused(self) -> None:
        """Call this once all files are read. A setting that no `let` took is probably misspelt."""
        for name in self.settings:
            if name not in self.values:
                others = f", only for {', '.join(self.values)}" if self.values else ""
                raise InputError(f"cannot set {name}: there is no let for it{others}")


NO_LETS = Lets()


def _read(name: str, given: Setting) -> Value:
    from logicagent.kb.syntax.parse_indices import IndexParser, Scope

    if isinstance(given, range) and given.step == 1:
        given = f"{given.start}..{given.stop - 1}"
    elif isinstance(given, Iterable) and not isinstance(given, str):
        members = sorted(given, key=str) if isinstance(given, set | frozenset) else given
        given = f"{{{', '.join(map(str, members))}}}"
    line = Line(plain(str(given)), 0, f"the value of {name}")
    parser = IndexParser(line, 0, len(line.text), Scope())
    value: Value = (parser.set() if parser.at_set() else parser.number()).value({})
    parser.expect("", "the end")
    return value
