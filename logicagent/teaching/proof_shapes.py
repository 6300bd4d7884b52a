"""When two formulas of a proof count as the same.

>>> from logicagent import parse
>>> a, b = parse("A & (B & ~~C)"), parse("C & B & A")
>>> Shapes().same(a, b), Shapes(exact=True).same(a, b)
(True, False)
"""

from contextlib import suppress

from logicagent.errors import LimitError
from logicagent.kb import And, Formula, Implies, Not, Or, Symbol
from logicagent.kb.methods.clauses import ClauseForm
from logicagent.kb.proofs import rewrite
from logicagent.kb.syntax.formula import as_literal, operands


class Shapes:
    """Gives each formula a *key*, an integer. Unless `exact`, it is the same for formulas that
    differ only in order, grouping and double negation, and the key of ¬α is minus that of α."""

    def __init__(self, exact: bool = False) -> None:
        self.exact = exact
        self.loose: Shapes = Shapes() if exact else self
        self._keys: dict[Formula, int] = {}
        self._by_shape: dict[object, int] = {}
        self._parts: dict[tuple[int, type[Formula]], tuple[int, ...]] = {}
        self._clauses: dict[Formula, set[frozenset[int]]] = {}

    def same(self, a: Formula, b: Formula) -> bool:
        return self.key(a) == self.key(b)

    def key(self, formula: Formula) -> int:
        if formula not in self._keys:
            self._keys[formula] = self._key(formula, list(map(self.key, formula.args)))
        return self._keys[formula]

    def _key(self, formula: Formula, parts: list[int]) -> int:
        kind = type(formula)
        if kind is Not:
            return self.negation(parts[0])
        if (unwrapped := rewrite.unwrap(formula)) is not None:
            return self.key(unwrapped)
        if kind in (And, Or) and not self.exact:
            parts = list({each for part in parts for each in self.parts(part, kind)})
            if len(parts) == 1:
                return parts[0]
        ordered = tuple(parts if kind is Implies or self.exact else sorted(parts))
        key = self._of(formula if kind is Symbol else (kind, getattr(formula, "k", None), ordered))
        self._parts[key, kind] = ordered
        return key

    def _of(self, shape: object) -> int:
        return self._by_shape.setdefault(shape, len(self._by_shape) + 1)

    def negation(self, key: int) -> int:
        return self._of((Not, key)) if self.exact and key < 0 else -key

    def opposed(self, a: int, b: int) -> bool:
        return a == self.negation(b) or b == self.negation(a)

    def operands(self, key: int, kind: type[Formula]) -> tuple[int, ...]:
        """The keys of its operands, or () if the formula is of another kind."""
        return self._parts.get((key, kind), ())

    def parts(self, key: int, kind: type[Formula]) -> set[int]:
        """The conjuncts, say, of a conjunction; any other formula is its own only conjunct."""
        return set(self._parts.get((key, kind), [key]))

    def has_clause(self, sentence: Formula, clause: Formula) -> bool:
        """Is it one of those that distribution gives? A sentence with too many has none."""
        literals = operands(rewrite.everywhere(rewrite.flatten, clause), Or)
        if not all(map(as_literal, literals)):
            return False
        if sentence not in self._clauses:
            form, self._clauses[sentence] = ClauseForm(), set()
            with suppress(LimitError):
                for each in form.clauses(sentence):
                    self._clauses[sentence].add(frozenset(self.key(form.literal(n)) for n in each))
        return frozenset(map(self.key, literals)) in self._clauses[sentence]
