"""Read the parts of a template that are no formulas: indices, sets, conditions and binders."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.syntax.binders import Loop, loops
from logicagent.kb.syntax.indices import (
    TOO_LARGE,
    Abs,
    Conjunction,
    Constant,
    Disjunction,
    Expression,
    Fault,
    Listed,
    Name,
    Negation,
    NumberName,
    Operation,
    Range,
    Values,
    is_set,
)
from logicagent.kb.syntax.notation import NAME, index_value
from logicagent.source import Line

T = TypeVar("T")

_TOKEN = re.compile(rf"{NAME}|\d+|\.\.|[<>=!]=|<>|&&|\|\||\S")
_IS_NAME = re.compile(NAME).fullmatch
_PLAIN_MEMBER = re.compile(r"(?!.*\.\.)([\w.\-]+)")
_WORDS = frozenset({"in", "where", "div", "mod", "and", "or", "not"})
_SPELLINGS = {"∈": "in", "==": "=", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">=", "×": "*"}
for _word, _signs in {"and": "& && ∧", "or": "| || ∨", "not": "~ ! ¬"}.items():
    _SPELLINGS |= dict.fromkeys(_signs.split(), _word)
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_HINTS = {
    "/": "write div to divide, and mod for the remainder",
    "^": "write a power as a product",
    "if": "a binder's condition comes after where",
    "for": "write one binder, as in: for x in S, y in T",
}


@dataclass(frozen=True)
class Scope:
    """What the names in a template stand for, at one place in it."""

    numbers: frozenset[str] = frozenset()  # from `let`
    sets: frozenset[str] = frozenset()  # from `let`
    variables: frozenset[str] = frozenset()
    # The whole text adds to these as it is read, so that slips can be found at its end.
    bound: dict[str, str] = field(default_factory=dict)  # each name, and how it gets a value
    members: set[str] = field(default_factory=set)  # such as red, of any set
    constants: list[tuple[str, Fault]] = field(default_factory=list)  # words taken as themselves
    compared: list[tuple[str, Fault]] = field(default_factory=list)  # such as red, in `c != red`

    @classmethod
    def of(cls, values: Values) -> "Scope":
        """The scope in which these names from `let` hold."""
        sets = {name: value for name, value in values.items() if is_set(value)}
        listed = (value for value in sets.values() if isinstance(value, tuple))
        members = {str(each) for value in listed for each in value}
        return cls(frozenset(values.keys() - sets.keys()), frozenset(sets), members=members)

    def __contains__(self, name: str) -> bool:
        return name in self.variables or name in self.numbers or name in self.sets

    def within(self, variables: Iterable[str]) -> "Scope":
        names = frozenset(variables)
        return replace(self, sets=self.sets - names, variables=self.variables | names)

    def refuse_slips(self) -> None:
        """Call this once all is read. It refuses the words that were hardly meant as themselves."""
        for word, fault in self.constants:
            if word in self.bound:
                raise fault(f"{word} has no value here, though it is {self.bound[word]}")
        for word, fault in self.compared:
            if word not in self.members:
                raise fault(f"{word[:40]} is no variable, no name from let, and in no set")


class IndexParser:
    """Recursive descent over `line.text[start:end]`."""

    def __init__(self, line: Line, start: int, end: int, scope: Scope) -> None:
        self.line, self.scope = line, scope
        found = list(_TOKEN.finditer(line.text, start, end))
        self.tokens = [*(each[0] for each in found), ""]
        self.offsets = [*(each.start() for each in found), found[-1].end() if found else start]
        self.at = self.depth = 0

    @property
    def word(self) -> str:
        token = self.tokens[self.at].lower()
        return _SPELLINGS.get(token, token)

    def take(self, *words: str) -> str:
        """The next word if it is one of these, and else ""."""
        word = self.word
        if word not in words:
            return ""
        self.at += 1
        return word

    def expect(self, word: str, expected: str = "") -> None:
        if self.word != word:
            raise self.unexpected(expected or repr(word))
        self.at += 1

    def here(self) -> Fault:
        return partial(self.line.error_at, self.offsets[self.at])

    def unexpected(self, expected: str) -> InputError:
        token = self.tokens[self.at]
        found = repr(token[:40]) if token else "the end"
        hint = f"; {_HINTS[token]}" if token in _HINTS else ""
        return self.here()(f"expected {expected}, but found {found}{hint}")

    def several(self, read: Callable[[], T], separator: str) -> list[T]:
        found = [read()]
        while self.take(separator):
            found.append(read())
        return found

    def nested(self, read: Callable[[], T]) -> T:
        self.depth += 1
        limits.require(self.depth, limits.INDEX_NESTING, "levels of nesting in an index")
        found = read()
        self.depth -= 1
        return found

    def binder(self) -> list[Loop]:
        """`x, y in SET, z in SET where CONDITION`. Its variables join the scope."""
        sets: dict[str, Expression] = {}
        while not sets or self.take(","):
            variables = self.several(self.variable, ",")
            self.expect("in", "'in' and a set, as in: x in 1..4")
            members = self.set()
            for name, fault in variables:
                if name in sets or (name in members.names and len(variables) > 1):
                    raise fault(f"{name} has two meanings in this binder; rename one")
                sets[name] = members
                self.scope.bound.setdefault(name, f"a variable on line {self.line.number}")
            self.scope = self.scope.within(sets)
        limits.require(len(sets), limits.INDEX_NESTING, "variables in one binder")
        return loops(sets, self.condition() if self.take("where") else None)

    def variable(self) -> tuple[str, Fault]:
        name, fault = self.tokens[self.at], self.here()
        if not _IS_NAME(name) or self.word in _WORDS:
            raise self.unexpected("a name")
        self.at += 1
        return name, fault

    def at_set(self) -> bool:
        """Whether what is left, the value of a `let`, is a set."""
        return self.word == "{" or self.tokens[self.at] in self.scope.sets or ".." in self.tokens

    def set(self) -> Expression:
        token, fault = self.tokens[self.at], self.here()
        if self.take("{"):
            members = [] if self.word == "}" else self.several(self.index, ",")
            self.expect("}", "',' or '}' (a range has no braces: 1..4)")
            constants = [each.constant for each in members if isinstance(each, Constant)]
            self.scope.members.update(map(str, constants))
            listed = Listed(*members)
            return Constant(listed.value({})) if len(constants) == len(members) else listed
        if token in self.scope.sets:
            self.at += 1
            return Name(token, fault)
        if token in ("", "["):
            raise self.unexpected("a set, such as 1..4 or {red, green}")
        first = self.number()
        if not self.take(".."):
            raise fault("a set is needed here, such as 1..4 or {red, green}")
        return Range(first, self.number(), fault)

    def index(self) -> Expression:
        """An index or a member. One with no name from the scope is itself, as New-York is."""
        end = self.at
        while self.tokens[end] not in (",", "}", "]", ""):
            end += 1
        text = self.line.text[self.offsets[self.at] : self.offsets[end]].strip()
        words = self.tokens[self.at : end]
        if not _PLAIN_MEMBER.fullmatch(text) or any(each in self.scope for each in words):
            return self.sum()
        while self.at < end:
            self.scope.constants.append((self.tokens[self.at], self.here()))
            self.at += 1
        return Constant(index_value(text))

    def condition(self) -> Expression:
        found = self.several(self.conjunction, "or")
        return Disjunction(*found) if len(found) > 1 else found[0]

    def conjunction(self) -> Expression:
        found = self.several(self.comparison, "and")
        return Conjunction(*found) if len(found) > 1 else found[0]

    def comparison(self) -> Expression:
        if self.take("not"):
            return Negation(self.nested(self.comparison))
        if self.at_bracketed_condition():
            self.expect("(")
            inside = self.nested(self.condition)
            self.expect(")")
            return inside
        left, found = self.side(), []
        while self.word in _COMPARISONS:  # 1 < x < N is two of them
            fault, sign, right = self.here(), self.take(*_COMPARISONS), self.side()
            found.append(Operation(sign, left, right, fault))
            left = right
        if not found:
            raise self.unexpected("a comparison such as = or <")
        return Conjunction(*found) if len(found) > 1 else found[0]

    def at_bracketed_condition(self) -> bool:
        """Whether this is `(x < y)`, and not `(x + 1) < y`."""
        depth = 0
        for at in range(self.at, len(self.tokens)):
            token = self.tokens[at]
            depth += (token == "(") - (token == ")")
            if depth <= 0:
                break
            if _SPELLINGS.get(token, token) in _COMPARISONS:
                return True
        return False

    def side(self) -> Expression:
        """One side of a comparison, which may be a member such as red or New-York."""
        end = self.at + 1
        while self.tokens[end : end + 1] == ["-"] and self.tokens[end + 1].isalnum():
            end += 2
        words = self.tokens[self.at : end]
        is_word = _IS_NAME(words[0]) and self.word not in _WORDS and self.tokens[end] != "("
        if not is_word or any(each in self.scope for each in words):
            return self.sum()
        self.scope.constants.append((words[0], self.here()))
        self.scope.compared.append(("".join(words), self.here()))
        self.at = end
        return Constant("".join(words))

    def number(self) -> Expression:
        return _as_number(self.sum())

    def sum(self) -> Expression:
        return self.chain(self.product, "+", "-")

    def product(self) -> Expression:
        return self.chain(self.factor, "*", "div", "mod")

    def chain(self, operand: Callable[[], Expression], *signs: str) -> Expression:
        left = operand()
        while self.word in signs:
            fault, sign = self.here(), self.take(*signs)
            left = Operation(sign, _as_number(left), _as_number(operand()), fault)
        return left

    def factor(self) -> Expression:
        token, fault = self.tokens[self.at], self.here()
        if self.take("-"):
            return Operation("-", Constant(0), _as_number(self.nested(self.factor)), fault)
        if self.word == "abs" and self.tokens[self.at + 1] == "(":
            self.at += 1
            return Abs(_as_number(self.factor()))
        if self.take("("):
            inside = self.nested(self.sum)
            self.expect(")")
            return inside
        if token.isdecimal():
            if len(token) > 18 or int(token) > limits.INDEX:
                raise fault(TOO_LARGE)
            self.at += 1
            return Constant(int(token))
        if not _IS_NAME(token) or self.word in _WORDS:
            raise self.unexpected("a number or a name")
        if token in self.scope.sets:
            raise fault(f"{token} is a set, and one value is needed here")
        if token not in self.scope:
            raise fault(f"{token[:40]} has no value here, from a binder or a let above")
        self.at += 1
        return Name(token, fault)


def _as_number(expression: Expression) -> Expression:
    return NumberName(expression.name, expression.fault) if type(expression) is Name else expression
