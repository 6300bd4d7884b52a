"""Read a formula that may have quantifiers, counts over a binder, and arithmetic in its indices.

The grammar of formulas is that of `parse`. A binder or an index is one token to it, whose inside
is read by an `IndexParser`.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.syntax.binders import Loop
from logicagent.kb.syntax.formula import Count, Formula, Symbol, all_of, any_of
from logicagent.kb.syntax.indices import Expression
from logicagent.kb.syntax.lets import Lets
from logicagent.kb.syntax.notation import KEYWORDS, NAME
from logicagent.kb.syntax.parse import TOKEN, Parser, is_latex, parse_line
from logicagent.kb.syntax.parse_indices import IndexParser, Scope
from logicagent.kb.syntax.patterns import (
    Compound,
    Counted,
    Indexed,
    Pattern,
    Plain,
    Quantified,
    budget_for,
)
from logicagent.source import Line

_QUANTIFIER = re.compile(rf"(?:(?i:forall|exists)(?=\s+{NAME}\s*(?:[,:∈=]|(?i:in)\b))|[∀∃])")
_FOR = re.compile(rf"(?i:for)(?=\s+{NAME}\s*(?:[,∈=]|(?i:in)\b))")
_KEYWORD = re.compile(rf"(?<!\w)(?:{_QUANTIFIER.pattern}|{_FOR.pattern})|[∀∃]")
_INDEXED = re.compile(rf"({NAME})\[[^\[\]]*\]")
_NAME = re.compile(NAME)
_BRACKET = re.compile(r"[()]")


def expand_formula(line: Line, numbered: Sequence[Symbol], lets: Lets) -> Formula:
    scope = Scope.of(lets.values)
    pattern = parse_pattern(line, 0, len(line.text), scope, numbered)
    scope.refuse_slips()
    return pattern.expand(lets.values, budget_for([(pattern, line)], lets.values))


def parse_pattern(
    line: Line, start: int, end: int, scope: Scope, numbered: Sequence[Symbol] = ()
) -> Pattern:
    """The pattern in `line.text[start:end]`. If that also reads as a plain formula, it is one:
    `exists v in` is exists ∨ in."""
    text = line.text[start:end]
    has_keyword = _KEYWORD.search(text) is not None
    if not (has_keyword and (":" in text or ".." in text or "{" in text)):
        with suppress(InputError):
            formula = parse_line(line, start, end, numbered)
            words = [word for each in formula.symbols() for word in _index_words(each)]
            if not any(word in scope for word in words):
                for word in words:
                    scope.constants.append((word, partial(_fault_at, word, line, start)))
                return Plain(formula)
    if not has_keyword and is_latex(text):
        from logicagent.kb.syntax.parse_latex import from_latex

        parse_line(line, start, end, numbered)  # for its faults
        printed = line.text[:start] + from_latex(text)[0] + line.text[end:]
        line = Line(printed, line.number, line.file)
    return _pattern(_TemplateParser(line, start, end, scope, numbered).whole())


def _index_words(symbol: Symbol) -> list[str]:
    return _NAME.findall(symbol.name, len(symbol.stem.name))


def _fault_at(word: str, line: Line, start: int, cause: str) -> InputError:
    """A fault at the first index that has this word."""
    found = re.compile(rf"[\[{{][^\[\]]*?\b({re.escape(word)})\b").search(line.text, start)
    return line.error_at(found.start(1) if found else start, cause)


class _Hole(Formula):
    """Holds the place of a pattern while the formula around it is read."""

    __slots__ = ("pattern",)
    pattern: Pattern

    def __init__(self, pattern: Pattern) -> None:
        super().__init__()
        object.__setattr__(self, "pattern", pattern)


def _pattern(formula: Formula) -> Pattern:
    if isinstance(formula, _Hole):
        return formula.pattern
    if not formula.args:
        return Plain(formula)
    if isinstance(formula, Count):  # the prefix (xor A B)
        return Compound(lambda *args: formula.with_args(args), [*map(_pattern, formula.args)])
    return Compound(type(formula), [*map(_pattern, formula.args)])


class _TemplateParser(Parser):
    def __init__(
        self, line: Line, start: int, end: int, scope: Scope, numbered: Sequence[Symbol]
    ) -> None:
        super().__init__("", line, start, numbered)
        self.scope = scope
        self.spans = list(_spans(line.text, start, end))
        last = self.spans[-1][1] if self.spans else start
        self.spans.append((last, last))
        self.tokens = [line.text[slice(*span)] for span in self.spans]

    def operand(self, depth: int) -> Formula:
        # Half of what a plain formula may have, as each level takes more of Python's stack here.
        limits.require(depth, limits.NESTING, "levels of nesting")
        token = self.tokens[self.at]
        if _QUANTIFIER.match(token):
            return _Hole(self.quantified(depth))
        stem = _INDEXED.fullmatch(token) if token[:1].isidentifier() else None
        if (name := stem[1] if stem else token) in self.scope.variables:
            cause = f"{name} is a variable, which stands only in an index, as in P[{name}]"
            raise self.fault(cause, self.at)
        return _Hole(self.indexed(stem[1])) if stem else super().operand(depth)

    def inside(self, start: int, end: int) -> IndexParser:
        return IndexParser(self.line, start, end, self.scope)

    def indexed(self, stem: str) -> Pattern:
        start, end = self.spans[self.at]
        parser = self.inside(start + len(stem) + 1, end)
        indices = parser.several(parser.index, ",")
        parser.expect("]", "',' or ']'")
        self.at += 1
        return Indexed(Symbol(stem), indices)

    def binder(self, token: int, closer: str) -> list[Loop]:
        """The binder after the keyword that starts a token. Its variables join the scope."""
        parser = self.inside(*self.spans[token])
        parser.at += 1
        binder = parser.binder()
        parser.expect(closer, "':' and a formula" if closer else "')'")
        self.scope = parser.scope
        return binder

    def quantified(self, depth: int) -> Pattern:
        outer, is_forall = self.scope, self.tokens[self.at][0] in "fF∀"
        binder = self.binder(self.at, ":")
        self.at += 1
        # Expanding a quantifier takes as much of Python's stack as several connectives do.
        body = _pattern(self.formula(0, depth + 4 + len(binder)))
        self.scope = outer
        if is_forall and isinstance(body, Quantified) and body.join is all_of:
            binder, body = [*binder, *body.binder], body.body  # as one forall, each is a sentence
        return Quantified(all_of if is_forall else any_of, binder, body)

    def count(self, connective: type[Count], depth: int) -> Formula:
        opened, outer = self.at, self.scope
        self.at += 1
        k, listed, rest = self.k(), [], None
        while self.tokens[self.at] == "," and not rest:
            self.at += 1
            end = self.operand_end()
            binder = self.binder(end, "") if _FOR.match(self.tokens[end]) else []
            body = _pattern(self.formula(0, depth + 4 + len(binder)))
            if not binder:
                listed.append(body)
            elif self.at == end:
                rest, self.at = Quantified(any_of, binder, body), end + 1
            else:
                break
        self.scope = outer
        self.expect(")", opened)
        return _Hole(Counted(connective, k, listed, rest))

    def k(self) -> Expression:
        end = self.operand_end()
        parser = self.inside(self.spans[self.at][0], self.spans[end][0])
        if _FOR.match(self.tokens[end]) or end == self.at:
            raise self.fault("the count comes first, as in exactly(1, P[x] for x in 1..4)", self.at)
        k = parser.number()
        parser.expect("", "',' after the count")
        self.at = end
        return k

    def operand_end(self) -> int:
        """The token that follows this operand of a count."""
        depth = 0
        for at in range(self.at, len(self.tokens)):
            token = self.tokens[at]
            depth += (token == "(") - (token == ")")
            if depth < 0 or (depth == 0 and (token == "," or _FOR.match(token))):
                break
        return at

    def unexpected(self, expected: str) -> InputError:
        if _FOR.match(self.tokens[self.at]):
            cause = "for goes only in a count; elsewhere write forall x in SET: F, or exists"
            return self.fault(cause, self.at)
        if self.tokens[self.at] == "[" and "]" not in self.tokens[self.at :]:
            return self.fault("this '[' is never closed", self.at)
        return super().unexpected(expected)

    def fault(self, cause: str, token: int) -> InputError:
        return self.line.error_at(self.spans[token][0], cause)


def _spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where each token starts and ends."""
    while found := TOKEN.search(text, start, end):
        first, start = found.span()
        if _QUANTIFIER.match(text, first, end):
            start = text.find(":", first, end) + 1 or end
        elif _FOR.match(text, first, end):
            start = _closing_bracket(text, first, end)
        elif (indexed := _INDEXED.match(text, first, end)) and indexed[1].lower() not in KEYWORDS:
            start = indexed.end()
        yield first, start


def _closing_bracket(text: str, start: int, end: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(text, start, end):
        depth += 1 if found[0] == "(" else -1
        if depth < 0:
            return found.start()
    return end
