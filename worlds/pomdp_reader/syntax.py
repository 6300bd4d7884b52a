"""The statements of Cassandra's .pomdp format, such as `T: listen : * : left 0.5`.

Line ends mean nothing in this format, so the text is cut at its colons. A piece with one word
is an index. A longer piece holds the last index, the body, and the next statement's keyword.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from logicagent.errors import InputError
from logicagent.source import Source
from logicagent.wording import counted

PREAMBLE = ("discount", "values", "states", "actions", "observations")
STARTS = ("start", "start include", "start exclude")
TABLES = {
    "T": ("action", "state", "state"),
    "O": ("action", "state", "observation"),
    "R": ("action", "state", "state", "observation"),
}
_KEYWORDS = {keyword.lower(): keyword for keyword in (*PREAMBLE, *STARTS, *TABLES)}
_FIRST = re.compile(rf"^[^\S\n]*({'|'.join(_KEYWORDS)})\s*:", re.IGNORECASE | re.MULTILINE | re.A)
_LOOSE_SIGN = re.compile(r"([-+])(?<![^\s:][-+])([ \t]+)([\d.][^\s:]*)")
LARGEST = 1e20  # of a number, so that values stay within the range of single precision


@dataclass(slots=True)
class Statement:
    keyword: str
    index: list[str]
    body: list[str]
    source: Source
    offset: int  # of the colon after the keyword

    def error(self, cause: str, word: int | None = None) -> InputError:
        """A mistake at this word after the keyword, counted from 0, or else at the keyword."""
        if word is None:
            return self.source.error_at(self.offset, cause)
        words = re.compile(r"[^\s:]+").finditer(_bare(self.source.text), self.offset)
        found = next(islice(words, word, None), None)
        return self.source.error_at(found.start() if found else self.offset, cause)

    def numbers(
        self, count: int, least: float = -LARGEST, most: float = LARGEST
    ) -> Sequence[float]:
        """The body, which must be `count` numbers from `least` to `most`."""
        numbers = array("d")
        for word in self.body:
            try:
                number = float(word)
            except ValueError:
                raise self._at(len(numbers), f"expected a number, not {quote(word)}") from None
            if not least <= number <= most or "_" in word:
                raise self._at(len(numbers), f"{quote(word)} is not from {least:g} to {most:g}")
            numbers.append(number)
        if len(numbers) != count:
            cause = f"{self.heading} needs {counted(count, 'number')}, and has {len(numbers):,}"
            raise self._at(count, cause) if len(numbers) > count else self.error(cause)
        return numbers

    def _at(self, position: int, cause: str) -> InputError:
        return self.error(cause, len(self.index) + position)

    @property
    def heading(self) -> str:
        return quote(f"{self.keyword}: {' : '.join(self.index)}".strip())


def quote(word: str) -> str:
    return f"'{word}'" if len(word) <= 60 else f"'{word[:57]}...'"


def _bare(text: str) -> str:
    """Blank out comments and commas, and join `- 1` into `-1`. No word changes its place."""
    text = re.sub("#.*", lambda comment: " " * len(comment[0]), text)
    return _LOOSE_SIGN.sub(r"\1\3\2", text.replace(",", " ").replace(";", " "))


def sections(
    source: Source, required: Sequence[str]
) -> tuple[dict[str, Statement], Iterator[Statement]]:
    """The header by keyword, and the statements from the first T, O or R on."""
    remaining = _statements(source)
    header: dict[str, Statement] = {}
    for statement in remaining:
        if statement.keyword in TABLES:
            remaining = chain([statement], remaining)
            break
        name = "start" if statement.keyword in STARTS else statement.keyword
        if header.setdefault(name, statement) is not statement:
            raise statement.error(f"'{name}' is given twice")
    for name in required:
        if name not in header:
            hint = {"values": " (reward or cost)", "discount": " (or --gamma)"}.get(name, "")
            raise statement.error(f"a '{name}:' line{hint} must come before the T, O and R lines")
    return header, remaining


def _statements(source: Source) -> Iterator[Statement]:
    """Each statement in turn. Whatever stands above the first one is taken for a title."""
    text = _bare(source.text)
    first = _FIRST.search(text)
    if not first:
        raise source.error(
            "this is no .pomdp or .mdp file: it has no line such as 'discount: 0.95'"
        )
    colon = first.end() - 1
    current = Statement(_KEYWORDS[first[1].lower()], [], [], source, colon)
    while (following := text.find(":", colon + 1)) >= 0:
        words, colon = text[colon + 1 : following].split(), following
        if not words:
            raise source.error_at(colon, "nothing stands before this colon")
        if len(words) == 1 and current.keyword in TABLES:
            current.index += words
            continue
        word = words.pop()
        if words and words[-1].lower() == "start" and f"start {word.lower()}" in STARTS:
            word = f"{words.pop()} {word}"
        if word.lower() not in _KEYWORDS:
            cause = f"{quote(word)} is not one of {', '.join(_KEYWORDS.values())}"
            raise source.error_at(text.rfind(word, 0, colon), f"{cause}; is a colon missing?")
        yield _finish(current, words)
        current = Statement(_KEYWORDS[word.lower()], [], [], source, colon)
    yield _finish(current, text[colon + 1 :].split())


def _finish(statement: Statement, words: list[str]) -> Statement:
    axes = TABLES.get(statement.keyword)
    # POMDPs.jl puts a colon before the number too, so the index may be whole already.
    if axes and not (len(statement.index) == len(axes) and len(words) == 1):
        statement.index += words[:1]
        del words[:1]
    if not words:
        raise statement.error(f"nothing follows {statement.heading}")
    statement.body = words
    return statement
