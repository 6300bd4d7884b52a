"""Read a formula as people type it: infix with the textbook's precedence, prefix or LaTeX.

>>> parse("~B11 <-> not P12 and !P21")
parse('¬B11 ⇔ ¬P12 ∧ ¬P21')
>>> parse("(if A (xor B C D))")
parse('A ⇒ exactly(1, B, C, D)')
>>> parse("forall x in 1..2: P[x] => P[x+1]")
parse('(P[1] ⇒ P[2]) ∧ (P[2] ⇒ P[3])')

Infix, prefix and templates are one grammar. `(not A)` means the same in infix and prefix, and every
other prefix form starts with a word that can start no infix formula. A template has three more
kinds of operand, which the parser leaves in the formula as patterns, to be expanded later.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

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
from logicagent.kb.syntax.indices import Constant, Expression
from logicagent.kb.syntax.lets import NO_LETS, Lets, Scope
from logicagent.kb.syntax.notation import KEYWORDS, NAME, PRECEDENCE
from logicagent.kb.syntax.parse_indices import IndexParser
from logicagent.kb.syntax.patterns import Counted, Indexed, Join, Pattern, Quantified, budget_for
from logicagent.kb.syntax.tokens import END, from_latex, is_latex
from logicagent.source import Line, plain, regex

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
    And: "& && ∧ ⋀ ˄ • · ⋅ ∙ \uf0d9 /\\ and λ",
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
_CONSTANTS = {"true": TRUE, "⊤": TRUE, "false": FALSE, "⊥": FALSE}
_COUNTS: dict[str, type[Count]] = {"exactly": Exactly, "atmost": AtMost, "atleast": AtLeast}
_PREFIX = {word: connective for word, (_, connective) in BINARY.items() if word not in ("v", "λ")}
_PREFIX["if"] = Implies
_HINTS = {
    "^": "some mean 'and' by it and some 'xor', so write & or xor",
    ",": "write & for 'and', ; between sentences, and P[1,2] for a symbol with two indices",
    "␣": "in LaTeX, ~ is a space; write \\lnot for 'not', or \\, for a space",
    ";": "it separates sentences, and one is wanted here; join them with &",
}
for _spellings, _hint in {
    r"≡ \equiv": "it makes a claim about two sentences; inside one, write <=>",
    "= ==": "write => for 'implies' and <=> for 'if and only if'",
    "< <= <> :-": "write <=> for 'if and only if', and A <== B or B => A for 'A if B'",
    "%": "write <=> for 'if and only if'",
    r"⊨ ⊢ ∴ |= \models \vDash \vdash": "it makes a claim about sentences; "
    "tell what is on its left, and ask what is on its right",
    r"… ⋯ ... \cdots \ldots \dots": "it stands for a pattern; write every operand out",
    r"∀ ∃ \forall \exists": "a quantifier ranges over a finite set, as in forall x in 1..4: P[x]",
}.items():
    _HINTS |= dict.fromkeys(_spellings.split(), _hint)

_CLOSERS = {"(": ")", "[": "]"}
_QUANTIFIERS = {"forall": all_of, "∀": all_of, "exists": any_of, "∃": any_of}
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_NUMBERS = "0123456789, ]"  # all that most indices have in them
_NAME = regex(NAME)


def parse(text: str) -> Formula:
    """The formula that `text` spells. An InputError gives the place and cause of a mistake."""
    return parse_formula(Line(plain(text)))


def parse_formula(line: Line, numbered: Sequence[Symbol] = (), lets: Lets = NO_LETS) -> Formula:
    """The formula that a whole line spells, or that it expands to if it is a template."""
    scope = Scope(lets.values)
    formula = parse_line(line, 0, None, numbered, scope)
    if not scope.is_template:
        return formula
    scope.check()
    pattern = Pattern(formula)
    return pattern.expand(lets.values, budget_for([(pattern, line)], lets.values))


def parse_line(
    line: Line,
    start: int = 0,
    end: int | None = None,
    numbered: Sequence[Symbol] = (),
    scope: Scope | None = None,
) -> Formula:
    """The formula in `line.text[start:end]`. In it, 1 stands for the first of `numbered`.
    Given a scope, it may have patterns in it."""
    text = line.text[start:end]
    try:
        if is_latex(text):
            text = _printed(text, line, start, numbered)
        return Parser(text, line, start, numbered, scope).whole()
    except LimitError as error:
        raise LimitError(error.cause, line.file, line.number) from None


def _printed(latex: str, line: Line, start: int, numbered: Sequence[Symbol]) -> str:
    """LaTeX in plain notation, unless it matters whether its braces group."""
    texts = printed, grouped = from_latex(latex)
    if printed != grouped and len({Parser(t, line, start, numbered).whole() for t in texts}) > 1:
        brace = next(i for i, (a, b) in enumerate(zip(printed, grouped)) if a != b)
        cause = "braces are not printed, so it is unclear whether these group; write ( )"
        raise line.error_at(start + brace, cause)
    return printed


class Parser(IndexParser):
    """Precedence climbing for formulas. With no scope, there are no templates."""

    def __init__(
        self,
        text: str,
        line: Line,
        start: int,
        numbered: Sequence[Symbol],
        scope: Scope | None = None,
    ) -> None:
        super().__init__(text, line, start, scope or Scope())
        self.numbered, self.has_scope = numbered, scope is not None

    def whole(self) -> Formula:
        formula = self.formula(0, 0)
        if self.tokens[self.at :] != [".", END]:  # books end a formula with a full stop
            self.expect(END)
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
            raise self.error(f"books differ on how {self.tokens[sign]} groups; add ( )", sign)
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
        if word in _CONSTANTS:
            return _CONSTANTS[word]
        if word in _QUANTIFIERS and self.starts_binder(self.at - 1):
            return self.quantified(_QUANTIFIERS[word], depth)
        if (token[:1].isalpha() or token[:1] == "_") and word not in KEYWORDS:
            if self.tokens[self.at] == "(" and word.replace("_", "") in _COUNTS:
                return self.count(_COUNTS[word.replace("_", "")], depth + 2)
            return self.symbol(token, depth)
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
        return word in _PREFIX

    def prefix(self, depth: int) -> Formula:
        """The `connective operand ...` inside brackets. Here, xor means exactly one."""
        head, word = self.at, self.tokens[self.at].lower()
        self.at += 1
        args = []
        while (token := self.tokens[self.at]) not in (")", "]", END):
            if token.lower() in NOT:  # or the name pit-1 would be read as two operands
                raise self.unexpected(f"expected a symbol or a bracket, as in ({word} A (not B))")
            args.append(self.operand(depth))
        if token == END:
            raise self.error("this '(' is never closed", head - 1)
        if word == "xor":
            return Exactly(1, *args)
        connective = _PREFIX[word]
        if connective in (And, Or):
            return all_of(args) if connective is And else any_of(args)
        if len(args) != 2:
            raise self.error(f"{word!r} takes two operands, and here has {len(args)}", head)
        return connective(*args)

    def count(self, connective: type[Count], depth: int) -> Formula:
        """The `(k, operand, ...)` after exactly, at_most or at_least."""
        opened = self.at
        self.at += 1
        k, listed, rest = self.k(depth), [], None
        while self.tokens[self.at] == "," and rest is None:
            self.at += 1
            if keyword := self.next_for():
                rest = self.quantified(any_of, depth, keyword)
            else:
                listed.append(self.formula(0, depth))
        self.expect(")", opened)
        if isinstance(k, int) and rest is None:
            return connective(k, *listed)
        return Counted(connective, Constant(k) if isinstance(k, int) else k, listed, rest)

    def k(self, depth: int) -> int | Expression:
        token, in_template = self.tokens[self.at], self.scope.kinds or self.has_for
        if self.next_for() or (in_template and token in (",", ")", END)):
            raise self.error("the count comes first, as in exactly(1, P[x] for x in 1..4)", self.at)
        is_number = token.isdecimal() and len(token) <= 18
        if in_template and not (is_number and self.tokens[self.at + 1] in (",", ")")):
            self.begin_pattern(depth)
            return self.number()
        if not is_number:
            raise self.unexpected("expected the count, as in exactly(1, A, B)")
        self.at += 1
        return int(token)

    def symbol(self, token: str, depth: int) -> Formula:
        """The symbol that was just read, or a pattern if its index is to be worked out."""
        name, _, index = token.partition("[")
        if "," in name:  # P1,2: a subscript, copied from a slide
            stem = (name := name.translate(_SUBSCRIPTS)).partition(",")[0].rstrip("0123456789")
            return Symbol(f"{stem.rstrip('_') or stem}[{name[len(stem) :]}]")
        words = _NAME.findall(index) if index.lstrip(_NUMBERS) else ()
        if kinds := self.scope.kinds:
            if kinds.get(name) == "variable":
                cause = f"{name} is a variable, which stands only in an index, as in P[{name}]"
                raise self.error(cause, self.at - 1)
            # P[x] is one token, but P[x+1] is P and then a bracket that touches it.
            opens = self.tokens[self.at] == "[" and self.text[self.offsets[self.at] - 1] == name[-1]
            if opens or ".." in index or any(word in kinds for word in words):
                return self.indexed(Symbol(name), depth)
        for word in words:
            if word not in self.scope.constants:
                self.scope.constants[word] = partial(self.error_in, self.at - 1, word)
        return Symbol("".join(token.split()))

    def indexed(self, stem: Symbol, depth: int) -> Formula:
        self.begin_pattern(depth)
        self.at -= 1
        self.peek()  # parts the stem from its bracket
        later = (self.tokens[at] for at in range(self.at + 2, len(self.tokens)))
        if next(token for token in later if token in ("[", "]", END)) != "]":
            raise self.error("this '[' is never closed", self.at + 1)
        self.at += 2
        index = self.several(self.index, ",")
        self.require("]", "',' or ']'")
        return Indexed(stem, index)

    def starts_binder(self, at: int) -> bool:
        """Whether this forall, exists or for is a keyword. In `exists v in` it is a symbol."""
        if not self.tokens[at].isascii():
            return self.has_scope
        name, after = [*map(str.lower, self.tokens[at + 1 : at + 3]), END, END][:2]
        fits = after in (",", ":", "∈", "=", "in")
        is_operand = name in BINARY and not (self.scope.kinds or {"..", "{"} & {*self.tokens})
        return self.has_scope and fits and bool(_NAME.match(name)) and not is_operand

    def quantified(self, join: Join, depth: int, keyword: int | None = None) -> Quantified:
        """`BINDER: formula` after forall or exists or, given the place of its for, `formula for
        BINDER`. The binder is read first, as it says which words of the formula are variables."""
        self.begin_pattern(depth)
        outer, first = self.scope.kinds, self.at
        self.at = keyword + 1 if keyword else first
        binder, places = self.binder()
        if keyword:
            if self.peek() not in (")", END):
                raise self.missing("')'")
            length, self.at = self.at - keyword, first
        else:
            self.require(":", "':' and a formula")
        # Expanding a quantifier takes as much of Python's stack as several connectives do.
        pattern = Quantified(join, binder, self.formula(0, depth + 4 + len(binder)))
        if keyword and self.tokens[self.at].lower() == "for":
            self.at += length
        self.scope.kinds = outer
        for x in pattern.unused:
            cause = f"{x} is never used, so was {pattern.meant(x)} meant?"
            self.scope.unused.append(places[x](cause))
        return pattern

    @cached_property
    def has_for(self) -> bool:
        return self.has_scope and "for" in map(str.lower, self.tokens)

    def next_for(self) -> int | None:
        """The `for` that ends this operand of a count, if one does."""
        depth, in_binder = 0, False  # the commas of a binder part no operands
        for at in range(self.at, len(self.tokens)) if self.has_for else ():
            word = self.tokens[at].lower()
            depth += (word in ("(", "[")) - (word in (")", "]"))
            if depth < 0 or (depth == 0 and word == "," and not in_binder):
                break
            if depth == 0 and word == "for" and self.starts_binder(at):
                return at
            starts = word in _QUANTIFIERS and self.starts_binder(at)
            in_binder = starts or (in_binder and not word.startswith(":"))
        return None

    def begin_pattern(self, depth: int) -> None:
        """A pattern may be half as deep as a formula, since it takes more of Python's stack."""
        limits.require(depth, limits.NESTING, "levels of nesting")
        self.scope.is_template = True

    def expect(self, closer: str, opened: int = 0) -> None:
        token = self.tokens[self.at]
        if token == closer:
            self.at += 1
        elif token == END:
            raise self.error(f"this {self.tokens[opened]!r} is never closed", opened)
        elif token in _CLOSERS.values() and closer == END:
            raise self.error(f"this {token!r} closes nothing", self.at)
        else:
            or_closer = f", or {closer!r}" if closer else ""
            raise self.unexpected(f"expected a connective such as & or =>{or_closer}")

    def unexpected(self, expected: str) -> InputError:
        token = self.tokens[self.at]
        if token in _HINTS:
            return self.here()(f"cannot read '{token.replace('␣', '~')}': {_HINTS[token]}")
        if token[:1] == "\\" and token[1:].isalpha():
            return self.here()(f"cannot read the LaTeX command {token[:40]}")
        if token.lower() == "for" and self.starts_binder(self.at):
            return self.here()("for goes only in a count; elsewhere write forall x in SET: F")
        if token == "(" and self.tokens[self.at - 1].isidentifier():
            expected += " (a symbol's indices go in square brackets, as in P[1,2])"
        return self.here()(f"{expected}, but found {repr(token[:40]) if token else 'the end'}")

    def error_in(self, at: int, word: str, cause: str) -> InputError:
        """An error at a word in the index of a symbol."""
        token = self.tokens[at]
        offset = next(w.start() for w in _NAME.finditer(token, token.index("[")) if w[0] == word)
        return self.line.error_at(self.start + self.offsets[at] + offset, cause)
