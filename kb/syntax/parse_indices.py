"""Read the parts of a template that are no formulas: lets, indices, sets, conditions, binders."""

import re
from collections.abc import Callable
from typing import TypeVar

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.syntax import indices
from logicagent.kb.syntax.indices import Constant, ErrorAt, Expression, Loop, Name, Operation
from logicagent.kb.syntax.lets import Let, Scope
from logicagent.kb.syntax.notation import NAME, index_value
from logicagent.kb.syntax.tokens import END, Tokens
from logicagent.source import Line, regex

T = TypeVar("T")

_NAME = regex(NAME)
_LET = regex(rf"\s*(?i:let)\s+{NAME}\s*(?::?=(?![=>])|∈|\s(?i:in|be)\s+[\d{{])")
_RESERVED = frozenset({"in", "where", "div", "mod", "and", "or", "not"})
_COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
_SYNONYMS = {"∈": "in", "==": "=", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">=", "×": "*"}
for _word, _signs in {"and": "& && ∧", "or": "| || ∨", "not": "~ ! ¬"}.items():
    _SYNONYMS |= dict.fromkeys(_signs.split(), _word)
_HINTS = {"/": "; write div to divide", "if": "; a binder's condition comes after where"}
# Tokens of a formula, such as P[x], y1,0 and <-, that are several tokens in an index.
_COMPOUND_TOKEN = regex(rf"{NAME}(?=[\[,])|[<:](?=-)")
_MEMBER = regex(r"(?:[\w-]|\.(?!\.))+(?=\s*(?:[,}\]]|$))")
_COMPARED = regex(rf"{NAME}(?:\s*-\s*[^\W_]+)*")


def parse_let(line: Line, start: int, end: int, scope: Scope) -> bool:
    """If `line.text[start:end]` is `let NAME = VALUE`, add that to the scope."""
    if not _LET.match(line.text, start, end):
        return False
    parser = IndexParser(line.text[start:end], line, start, scope)
    parser.at += 1
    name, error_at = parser.variable()
    if earlier := scope.definitions.get(name):
        raise error_at(f"{name} has a value already, from line {earlier.line.number}")
    if name in scope.used:
        raise error_at(f"{name} is used above, with the value that it had before; move this up")
    parser.require("=", f"'=', as in: let {name} = 4")
    let = scope.definitions[name] = Let(*parser.value("the end of this let"), line)
    limits.require(len(scope.definitions), limits.LETS, "lets")
    scope.bind(name, "set" if let.is_set else "number", f"set by the let on line {line.number}")
    return True


class IndexParser(Tokens):
    """Recursive descent, with one method for each part of the grammar."""

    nesting = 0

    def __init__(self, text: str, line: Line, start: int, scope: Scope) -> None:
        super().__init__(text, line, start)
        self.scope = scope

    def peek(self) -> str:
        """The next word or sign, in its usual spelling."""
        if first := _COMPOUND_TOKEN.match(self.tokens[self.at]):
            self.split(first.end())
        word = self.tokens[self.at].lower()
        return _SYNONYMS.get(word, word)

    def take(self, word: str) -> bool:
        found = self.peek() == word
        self.at += found
        return found

    def require(self, word: str, expected: str) -> None:
        if not self.take(word):
            raise self.missing(expected)

    def missing(self, expected: str) -> InputError:
        token = self.tokens[self.at]
        found = repr(token[:40]) if token else "the end"
        hint = _HINTS.get(token, "")
        return self.error(f"expected {expected}, but found {found}{hint}", self.at)

    def several(self, read: Callable[[], T], separator: str) -> list[T]:
        found = [read()]
        while self.take(separator):
            found.append(read())
        return found

    def nested(self, read: Callable[[], T]) -> T:
        self.nesting += 1
        limits.require(self.nesting, limits.INDEX_NESTING, "levels of nesting in an index")
        found = read()
        self.nesting -= 1
        return found

    def binder(self) -> tuple[list[Loop], dict[str, ErrorAt]]:
        """`x, y in SET, z in SET where CONDITION`, and where each variable is named."""
        sets: dict[str, Expression] = {}
        places: dict[str, ErrorAt] = {}
        while not sets or self.take(","):
            variables = self.several(self.variable, ",")
            self.require("in", "'in' and a set, as in: x in 1..4")
            members = self.set()
            for name, error_at in variables:
                if name in sets or (name in members.names and len(variables) > 1):
                    raise error_at(f"{name} has two meanings in this binder; rename one")
                sets[name], places[name] = members, error_at
                limits.require(len(sets), limits.INDEX_NESTING, "variables in one binder")
                self.scope.bind(name, "variable", f"a variable on line {self.line.number}")
        where, names = self.condition() if self.take("where") else None, list(sets)
        return [Loop(x, sets[x], where, {*names[i + 1 :]}) for i, x in enumerate(names)], places

    def variable(self) -> tuple[str, ErrorAt]:
        if self.peek() in _RESERVED or not _NAME.fullmatch(self.tokens[self.at]):
            raise self.missing("a name")
        found = self.tokens[self.at], self.here()
        self.at += 1
        return found

    def value(self, end: str) -> tuple[Expression, bool]:
        """All that is left, as the value of a `let`, and whether it is a set."""
        named = self.scope.kinds.get(self.tokens[self.at]) == "set"
        is_set = named or self.peek() == "{" or ".." in self.tokens
        value = self.set() if is_set else self.number()
        self.require(END, end)
        return value, is_set

    def set(self) -> Expression:
        error_at = self.here()
        if self.take("{"):
            members = [] if self.peek() == "}" else self.several(self.index, ",")
            self.require("}", "',' or '}' (a range has no braces: 1..4)")
            constants = [member.constant for member in members if isinstance(member, Constant)]
            self.scope.members.update(constants)
            listed = indices.Listed(*members)
            return Constant(listed.value({})) if len(constants) == len(members) else listed
        if self.scope.kinds.get(self.tokens[self.at]) == "set":
            return self.name()
        if self.peek() in (END, "["):
            raise self.missing("a set, such as 1..4 or {red, green}")
        first = self.number()
        if not self.take(".."):
            raise error_at("a set is needed here, such as 1..4 or {red, green}")
        return indices.Range(first, self.number(), error_at)

    def index(self) -> Expression:
        return self.constant(_MEMBER) or self.sum()

    def constant(self, shape: re.Pattern[str]) -> Constant | None:
        """A member that stands for itself, as New-York does: no word of it has a value."""
        found = shape.match(self.text, self.offsets[self.at])
        if not found or any(word in self.scope.kinds for word in _NAME.findall(found[0])):
            return None
        while self.peek() and self.offsets[self.at] < found.end():
            self.scope.constants.setdefault(self.tokens[self.at], self.here())
            self.at += 1
        return Constant(index_value("".join(found[0].split())))

    def condition(self) -> Expression:
        found = self.several(self.conjunction, "or")
        return indices.Disjunction(*found) if len(found) > 1 else found[0]

    def conjunction(self) -> Expression:
        found = self.several(self.comparison, "and")
        return indices.Conjunction(*found) if len(found) > 1 else found[0]

    def comparison(self) -> Expression:
        error_at = self.here()
        if self.take("not"):
            return Operation("=", self.nested(self.comparison), Constant(False), error_at)
        if self.at_bracketed_condition() and self.take("("):
            inside = self.nested(self.condition)
            self.require(")", "')'")
            return inside
        left, found = self.side(), []
        while (sign := self.peek()) in _COMPARISONS:  # 1 < x < N is two of them
            error_at = self.here()
            self.at += 1
            found.append(Operation(sign, left, left := self.side(), error_at))
        if not found:
            raise self.missing("a comparison such as = or <")
        return indices.Conjunction(*found) if len(found) > 1 else found[0]

    def at_bracketed_condition(self) -> bool:
        """Whether this is `(x < y)`, and not `(x + 1) < y`."""
        depth = 0
        for at in range(self.at, len(self.tokens)):
            token = self.tokens[at]
            depth += (token == "(") - (token == ")")
            if depth <= 0:
                break
            if _SYNONYMS.get(token, token) in _COMPARISONS or token.startswith("<-"):
                return True
        return False

    def side(self) -> Expression:
        """One side of a comparison, which may be a member such as red or New-York."""
        error_at = self.here()
        is_word = self.peek() not in _RESERVED and self.tokens[self.at + 1 : self.at + 2] != ["("]
        if is_word and (member := self.constant(_COMPARED)):
            self.scope.compared.setdefault(str(member.constant), error_at)
            return member
        return self.sum()

    def number(self) -> Expression:
        return _as_number(self.sum())

    def sum(self) -> Expression:
        return self.chain(self.product, "+", "-")

    def product(self) -> Expression:
        return self.chain(self.factor, "*", "div", "mod")

    def chain(self, operand: Callable[[], Expression], *signs: str) -> Expression:
        left = operand()
        while (sign := self.peek()) in signs:
            error_at = self.here()
            self.at += 1
            left = Operation(sign, _as_number(left), _as_number(operand()), error_at)
        return left

    def factor(self) -> Expression:
        word, error_at = self.peek(), self.here()
        if self.take("-"):
            return Operation("-", Constant(0), _as_number(self.nested(self.factor)), error_at)
        if word == "abs" and self.tokens[self.at + 1] == "(":
            self.at += 1
            return indices.Abs(_as_number(self.factor()))
        if self.take("("):
            inside = self.nested(self.sum)
            self.require(")", "')'")
            return inside
        if word.isdecimal():
            if len(word) > 18 or int(word) > limits.INDEX:
                raise error_at(indices.TOO_LARGE)
            self.at += 1
            return Constant(int(word))
        if not _NAME.fullmatch(name := self.tokens[self.at]) or word in _RESERVED:
            raise self.missing("a number or a name")
        if name not in self.scope.kinds:
            raise error_at(f"{name[:40]} has no value here, from a binder or a let above")
        if self.scope.kinds[name] == "set":
            raise error_at(f"{name} is a set, and one value is needed here")
        return self.name()

    def name(self) -> Name:
        name = Name(*self.variable())
        if self.scope.kinds[name.name] != "variable":
            self.scope.used.add(name.name)
        return name


def _as_number(value: Expression) -> Expression:
    return indices.NumberName(value.name, value.error) if type(value) is Name else value
