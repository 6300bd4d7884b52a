"""Is a formula valid? That is whether a knowledge base with no sentences entails it."""

from collections.abc import Mapping, Sequence
from functools import cache
from random import Random

from logicagent.kb import Formula, KnowledgeBase, Verdict
from logicagent.kb.columns import column
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.kinds.entailment import Entailment
from logicagent.teaching.questions.random_formulas import LEVELS, Level, Tabulated, joined
from logicagent.teaching.questions.sentences import formula_of

WORDS = {
    Verdict.ENTAILED: "valid",
    Verdict.REFUTED: "unsatisfiable",
    Verdict.UNKNOWN: "contingent",
}
_SIDES = 400  # of each level, from which formulas are put together


class Validity(Entailment):
    kind = "validity"
    keys = ("formula",)

    @classmethod
    def set_by(cls, keys: Keys) -> "Validity":
        formula = formula_of(keys)
        return cls((), formula, KnowledgeBase().verdict(formula))

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "Validity":
        verdict = random.choice(list(WORDS))
        return cls((), formula_with(verdict, LEVELS[difficulty], random), verdict)

    @property
    def words(self) -> Mapping[Verdict, str]:
        return WORDS

    def task(self) -> str:
        return "Decide whether the sentence is valid, unsatisfiable or contingent (neither)."


def formula_with(verdict: Verdict, level: Level, random: Random) -> Formula:
    """Two sides that share symbols, so that neither settles it alone. A contingent formula is a
    valid or unsatisfiable one with another right side, so that it looks no different."""
    sides = _sides(level)
    a, b = level.symbols[:2]  # which stand for the two sides
    while True:
        connective = random.choice(level.connectives)
        left, right = random.choices(sides, k=2)
        shape = connective(a, b)
        rows = column(shape, {a: left.rows, b: right.rows}, level.every)
        if rows not in (0, level.every):
            continue
        if verdict is Verdict.UNKNOWN:
            right, is_negated = random.choice(sides), random.random() < 0.5
            other = column(shape, {a: left.rows, b: right.rows}, level.every)
            if not 0 < (other ^ rows).bit_count() <= level.every.bit_count() / 4:
                continue
        else:
            is_negated = (rows == 0) == (verdict is Verdict.ENTAILED)
        formula = joined(connective, left.formula, right.formula)
        if level.has_no_idle_part(formula):
            return ~formula if is_negated else formula


@cache
def _sides(level: Level) -> Sequence[Tabulated]:
    random, symbols = Random(0), level.symbols[: level.needed]
    sizes = random.choices([level.needed - 1, level.needed, level.needed], k=_SIDES)
    drawn = (level.formula(random, random.choices(symbols, k=max(2, size))) for size in sizes)
    sides = [Tabulated(side, level.rows(side)) for side in drawn if level.has_no_idle_part(side)]
    return [side for side in sides if 0 < side.rows < level.every]
