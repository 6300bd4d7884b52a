"""Read a formula as people type it: infix with the textbook's precedence, prefix or LaTeX.

>>> parse("~B11 <-> not P12 and !P21")
parse('¬B11 ⇔ ¬P12 ∧ ¬P21')
>>> parse("(if A (xor B C D))")
parse('A ⇒ exactly(1, B, C, D)')

Infix and prefix are one grammar. `(not A)` means the same in both, and every other prefix form
starts with a word that can start no infix formula.
"""

import re
from collections.abc import Callable, Sequence
from itertools import islice

from logicagent import limits
from logicagent.errors import InputError, LimitError, printable
from logicagent.kb.syntax.formula import (
    FALSE,
    TRUE,
    And,
    AtLeast,
    AtMost,
    Count,
    Exactly,
    Formula,
    Iff,
    Implies,
    Or,
    Symbol,
    Xor,
    all_of,
    any_of,
)
from logicagent.kb.syntax.lets import NO_LETS, Lets
from logicagent.kb.syntax.notation import KEYWORDS, NAME, PRECEDENCE
from logicagent.source import Line, plain

Connective = Callable[..., Formula]


def _nand(*args: Formula) -> Formula:
    return ~And(*args)


def _nor(*args: Formula) -> Formula:
    return ~Or(*args)


def _implied_by(conclusion: Formula, premise: Formula) -> Formula:
    return Implies(premise, conclusion)


_OR, _IMPLIES = PRECEDENCE["Or"], PRECEDENCE["Implies"]
# Books differ on how these group. Each has a precedence, and those beside which it needs brackets.
_UNGROUPED: dict[Connective, tuple[int, range]] = {
    _nand: (PRECEDENCE["Not"], range(_OR, PRECEDENCE["Not"] + 1)),
    _nor: (PRECEDENCE["Not"], range(_OR, PRECEDENCE["Not"] + 1)),
    _implied_by: (_IMPLIES, range(_IMPLIES, _IMPLIES + 1)),
}
# Between two operands, a v or a Λ can be nothing else. Slides in the Symbol font paste as \uf0xx.
_SPELLINGS: dict[Connective, str] = {
    And: "& && ∧ ⋀ ˄ \uf0d9 /\\ and λ",
    Or: "| || ∨ ⋁ ˅ \uf0da \\/ or v",
    Xor: "⊕ ⊻ xor",
    Implies: "=> ==> -> --> → ⇒ ⟹ ⟶ ⊃ \uf0de \uf0ae implies",
    Iff: "<=> <==> <-> <--> ↔ ⇔ ⟺ ⟷ \uf0db \uf0ab iff",
    _nand: "↑ ⊼ nand",
    _nor: "↓ ⊽ nor",
    _implied_by: "<== <- <-- ← ⇐ ⟸ ⟵",
}
BINARY = {
    spelling: (PRECEDENCE.get(connective.__name__) or _UNGROUPED[connective][0], connective)
    for connective, spellings in _SPELLINGS.items()
    for spelling in spellings.split()
}
NOT = frozenset(["~", "!", "¬", "∼", "￢", "\uf0d8", "-", "not"])
CONSTANTS = {"true": TRUE, "⊤": TRUE, "false": FALSE, "⊥": FALSE}
COUNTS: dict[str, type[Count]] = {"exactly": Exactly, "atmost": AtMost, "atleast": AtLeast}
PREFIX = {word: connective for word, (_, connective) in BINARY.items() if word not in ("v", "λ")}
PREFIX["if"] = Implies
HINTS = {
    "^": "some mean 'and' by it and some 'xor', so write & or xor",
    "=": "write => for 'implies' and <=> for 'if and only if'",
    ",": "write & for 'and', ; between sentences, and P[1,2] for a symbol with two indices",
    "␣": "in LaTeX, ~ is a space; write \\lnot for 'not', or \\, for a space",
    ";": "it separates sentences, and one is wanted here; join them with &",
}
for _spellings, _hint in {
    r"≡ \equiv": "it makes a claim about two sentences; inside one, write <=>",
    "< :-": "write <=> for 'if and only if', and A <== B or B => A for 'A if B'",
    "%": "write <=> for 'if and only if'",
    r"⊨ ⊢ ∴ |= \models \vDash \vdash": "it makes a claim about sentences; "
    "tell what is on its left, and ask what is on its right",
    r"… ⋯ ... \cdots \ldots \dots": "it stands for a pattern; write every operand out",
    r"∀ ∃ \forall \exists": "a quantifier ranges over a finite set, as in forall x in 1..4: P[x]",
}.items():
    HINTS |= dict.fromkeys(_spellings.split(), _hint)

_CLOSERS = {"(": ")", "[": "]"}
_INDEX = r"\[\s*[\w.\-]+(?:\s*,\s*[\w.\-]+)*\s*\]"
TOKEN = re.compile(
    rf"(?i:{'|'.join(sorted(KEYWORDS))})(?=\[)|{NAME}(?:{_INDEX}|(?<=[0-9₀-₉])(?:,[0-9₀-₉]+)+)?"
    r'|"(?:[^"\n]|"")+"|\d+|<[=-]{1,2}>|[=-]{1,2}>|<==|<--?'
    r"|&&|:-|\|[|=]|\.\.\.|/\\|\\/|\\[A-Za-z]+|\S"
)
_LATEX = re.compile(r"[${]|\\[^/]")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_END = ""


def parse(text: str) -> Formula:
    """The formula that `text` spells. An InputError gives the place and cause of a fault."""
    return parse_formula(Line(plain(text)))


def parse_formula(line: Line, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Formula:
    """The formula that a whole line spells, or that it expands to if it is a template."""
    if not lets.may_expand(line.text):
        return parse_line(line, numbered=numbered)
    from logicagent.kb.syntax.parse_template import expand_formula

    return expand_formula(line, numbered, lets)


def is_latex(text: str) -> bool:
    return _LATEX.search(text.replace("/\\", "")) is not None


def parse_line(
    line: Line, start: int = 0, end: int | None = None, numbered: Sequence[Symbol] = ()
) -> Formula:
    """The formula in `line.text[start:end]`. In it, 1 stands for the first of `numbered`."""
    text = line.text[start:end]
    if not is_latex(text):
        return Parser(text, line, start, numbered).whole()
    from logicagent.kb.syntax.parse_latex import from_latex

    printed, grouped = from_latex(text)
    formula = Parser(printed, line, start, numbered).whole()
    if grouped != printed and Parser(grouped, line, start, numbered).whole() != formula:
        brace = next(i for i, pair in enumerate(zip(printed, grouped)) if pair[0] != pair[1])
        cause = "braces are not printed, so it is unclear whether these group; write ( )"
        raise line.error_at(start + brace, cause)
    return formula


class Parser:
    """Precedence climbing. Columns are worked out only when there is a fault to report."""

    def __init__(self, text: str, line: Line, start: int, numbered: Sequence[Symbol]) -> None:
        self.text, self.line, self.start, self.numbered = text, line, start, numbered
        self.tokens: list[str] = [*TOKEN.findall(text), _END]
        self.at = 0

    def whole(self) -> Formula:
        try:
            formula = self.formula(0, 0)
        except LimitError as error:
            raise LimitError(error.cause, self.line.file, self.line.number) from None
        if self.tokens[self.at :] != [".", _END]:  # books end a formula with a full stop
            self.expect(_END)
        return formula

    def formula(self, within: int, depth: int, to_the_right: bool = True) -> Formula:
        """The operand of a connective with the precedence `within`: all that binds tighter."""
        left = self.operand(depth)
        # ⇒ and ⇔ group to the right; the others take a whole run of operands at once.
        least = within if to_the_right and within <= _IMPLIES else within + 1
        while (found := BINARY.get(self.tokens[self.at].lower())) and found[0] >= least:
            level, connective = found
            if connective in _UNGROUPED:
                left = connective(left, self.ungrouped(connective, within, depth + 1))
                continue
            args = [left]
            while BINARY.get(self.tokens[self.at].lower()) == found:
                self.at += 1
                args.append(self.formula(level, depth + 1))
            left = connective(*args)
        return left

    def ungrouped(self, connective: Connective, within: int, depth: int) -> Formula:
        """The right operand of nand, nor or ⇐, which need brackets beside their like."""
        sign, (level, rivals) = self.at, _UNGROUPED[connective]
        self.at += 1
        right = self.formula(level, depth, to_the_right=False)
        after, _ = BINARY.get(self.tokens[self.at].lower(), (0, None))
        if within in rivals or after in rivals:
            raise self.fault(f"books differ on how {self.tokens[sign]} groups; add ( )", sign)
        return right

    def operand(self, depth: int) -> Formula:
        if depth > 2 * limits.NESTING:  # a level may be both a connective and a bracket
            raise LimitError(f"this is nested more deeply than the limit of {limits.NESTING}")
        token = self.tokens[self.at]
        word = token.lower()
        self.at += 1
        if word in NOT:
            return ~self.operand(depth + 1)
        if token in _CLOSERS:
            opened = self.at - 1
            inside = self.prefix(depth + 2) if self.at_prefix() else self.formula(0, depth + 1)
            self.expect(_CLOSERS[token], opened)
            return inside
        if word in CONSTANTS:
            return CONSTANTS[word]
        if (token[:1].isalpha() or token[:1] == "_") and word not in KEYWORDS:
            if self.tokens[self.at] == "(" and word.replace("_", "") in COUNTS:
                return self.count(COUNTS[word.replace("_", "")], depth + 2)
            if "," in token and token[-1] != "]":  # P1,2: a subscript, copied from a slide
                token = token.translate(_SUBSCRIPTS)
                stem = token.partition(",")[0].rstrip("0123456789")
                return Symbol(f"{stem.rstrip('_') or stem}[{token[len(stem) :]}]")
            return Symbol("".join(token.split()))
        if len(token) > 2 and token[0] == '"':
            return Symbol(printable(token[1:-1]).replace('""', '"'))  # as it will be written
        self.at -= 1
        if token.isdecimal() and self.numbered:
            if len(token) > 18 or not 1 <= int(token) <= len(self.numbered):
                raise self.unexpected(f"the variables are numbered 1 to {len(self.numbered)}")
            self.at += 1
            return self.numbered[int(token) - 1]
        after = f" after {self.tokens[self.at - 1]!r}" if self.at else ""
        raise self.unexpected(f"expected a symbol, a negation or '('{after}")

    def at_prefix(self) -> bool:
        word = self.tokens[self.at].lower()
        if word in ("if", "nand", "nor"):  # it may also be a symbol, as in (if ∧ A)
            after = self.tokens[self.at + 1].lower()
            return after in ("v", "λ") or not (after in BINARY or (after == ")" and word != "if"))
        return word in PREFIX

    def prefix(self, depth: int) -> Formula:
        """The `connective operand ...` inside brackets. Here, xor means exactly one."""
        head, word = self.at, self.tokens[self.at].lower()
        self.at += 1
        args = []
        while (token := self.tokens[self.at]) not in (")", "]", _END):
            if token.lower() in NOT:  # or the name pit-1 would be read as two operands
                raise self.unexpected(f"expected a symbol or a bracket, as in ({word} A (not B))")
            args.append(self.operand(depth))
        if token == _END:
            raise self.fault("this '(' is never closed", head - 1)
        if word == "xor":
            return Exactly(1, *args)
        connective = PREFIX[word]
        if connective in (And, Or):
            return all_of(args) if connective is And else any_of(args)
        if len(args) != 2:
            raise self.fault(f"{word!r} takes two operands, and here has {len(args)}", head)
        return connective(*args)

    def count(self, connective: type[Count], depth: int) -> Formula:
        """The `(k, operand, ...)` after exactly, at_most or at_least."""
        opened = self.at
        self.at += 1
        k = self.tokens[self.at]
        if not k.isdecimal() or len(k) > 18:
            raise self.unexpected("expected the count, as in exactly(1, A, B)")
        self.at += 1
        args = []
        while self.tokens[self.at] == ",":
            self.at += 1
            args.append(self.formula(0, depth))
        self.expect(")", opened)
        return connective(int(k), *args)

    def expect(self, closer: str, opened: int = 0) -> None:
        token = self.tokens[self.at]
        if token == closer:
            self.at += 1
        elif token == _END:
            raise self.fault(f"this {self.tokens[opened]!r} is never closed", opened)
        elif token in _CLOSERS.values() and closer == _END:
            raise self.fault(f"this {token!r} closes nothing", self.at)
        else:
            or_closer = f", or {closer!r}" if closer else ""
            raise self.unexpected(f"expected a connective such as & or =>{or_closer}")

    def unexpected(self, expected: str) -> InputError:
        token = self.tokens[self.at]
        if token in HINTS:
            return self.fault(f"cannot read '{token.replace('␣', '~')}': {HINTS[token]}", self.at)
        if token[:1] == "\\" and token[1:].isalpha():
            return self.fault(f"cannot read the LaTeX command {token[:40]}", self.at)
        if token == "(" and self.tokens[self.at - 1].isidentifier():
            expected += " (a symbol's indices go in square brackets, as in P[1,2])"
        found = repr(token[:40]) if token else "the end"
        return self.fault(f"{expected}, but found {found}", self.at)

    def fault(self, cause: str, token: int) -> InputError:
        found = next(islice(TOKEN.finditer(self.text), token, None), None)
        offset = found.start() if found else len(self.text.rstrip())
        return self.line.error_at(self.start + offset, cause)
