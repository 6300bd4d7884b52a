"""Answers as students write them. The question fixes the words and the symbols, so their case and
brackets need no guessing."""

import re
from collections.abc import Collection, Iterable, Mapping

from logicagent.kb import Formula, Symbol
from logicagent.kb.syntax.parse import parse_formula
from logicagent.kb.wording import spelling
from logicagent.source import Line, Source

# Word's arrows, and signs that look like the right ones.
_SIGNS = str.maketrans("\uf0e0\uf0e8\U0001f86a\U0001f87a\uf0f3\U0001f858⌐", "⇒⇒⇒⇒⇔⇔¬")
_NAME = re.compile(r"[^\W\d]\w*(?:[(\[]\s*\w+(?:\s*,\s*\w+)*\s*[)\]]|(?<=\d)(?:,\d+)+)?")


def one_of(answer: Source, meanings: Mapping[str, str]) -> str:
    """The meaning of an answer of one word, in any case and with or without a full stop."""
    word = answer.text.strip().rstrip(".").strip().casefold()
    if word not in meanings:
        raise answer.error(f"write just one of {', '.join(meanings)}")
    return meanings[word]


def as_meant(answer: Source, symbols: Collection[Symbol], has_xor: bool = False) -> Source:
    """The text with the question's own spelling of each symbol, and the usual signs."""
    text = answer.text.translate(_SIGNS).replace("^", "⊕" if has_xor else "∧")
    spelt: dict[str, list[str]] = {}
    for symbol in symbols:
        spelt.setdefault(spelling(symbol.name), []).append(str(symbol))

    def respell(found: re.Match[str]) -> str:
        names = spelt.get(spelling(re.sub("[()]", "", found[0])), ())
        return names[0] if len(names) == 1 else found[0]

    return Source(_NAME.sub(respell, text), answer.name)


def formula_in(line: Line, symbols: Iterable[Symbol]) -> Formula:
    """The formula on a line of `as_meant`'s text, which may have only these symbols."""
    formula, allowed = parse_formula(line), list(symbols)
    for symbol in formula.symbols():
        if symbol not in allowed:
            raise line.error(f"{symbol} is not one of the symbols {', '.join(map(str, allowed))}")
    return formula
