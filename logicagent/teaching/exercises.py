"""Seeded problems with worked answers.

Formulas drawn at random mostly give "unknown", or a verdict that one sentence settles. So each
problem's answer is chosen first, and problems are drawn until one has it for a good reason.

>>> sorted(each.answer for each in generate("entailment", "easy", 4, seed=1))
['entailed', 'inconsistent', 'refuted', 'unknown']
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_
from random import Random
from typing import NamedTuple

from logicagent import limits
from logicagent.display import Results, printed
from logicagent.errors import InputError
from logicagent.kb import And, Formula, Iff, Implies, KnowledgeBase, Not, Or, all_of, symbols
from logicagent.kb.answer import Explanation, Verdict
from logicagent.kb.columns import column, every_row, symbol_columns
from logicagent.kb.methods import METHODS, Result, infer
from logicagent.kb.methods.resolution import Refutation, pl_resolve
from logicagent.kb.normal_forms import steps
from logicagent.kb.proofs.proof import Proof, Rule, Step
from logicagent.kb.syntax.formula import operands


class Level(NamedTuple):
    symbols: int
    sentences: int
    needed: int  # sentences without which the verdict would change
    size: int  # the most symbols in a sentence
    connectives: tuple[type[Formula], ...]
    lines: int  # the most in a derivation
    clauses: range  # in the answer to a CNF problem


LEVELS = {
    "easy": Level(3, 3, 2, 2, (Implies, Implies, Or, And), 8, range(2, 4)),
    "medium": Level(4, 4, 3, 3, (Implies, Implies, Or, Or, And, Iff), 16, range(3, 6)),
    "hard": Level(6, 6, 4, 3, (Implies, Implies, Or, Or, And, Iff), 28, range(5, 9)),
}
KINDS = ("entailment", "validity", "cnf", *METHODS)
VALIDITY = {
    Verdict.ENTAILED: "valid",
    Verdict.REFUTED: "unsatisfiable",
    Verdict.UNKNOWN: "contingent",
}
_POOL = 400  # sentences, whose truth tables are worked out once


@dataclass(frozen=True)
class Exercise:
    kind: str
    sentences: tuple[Formula, ...]
    query: Formula  # or the formula to classify or convert
    answer: str
    work: Explanation | Result | Proof

    def saturations(self) -> list[tuple[Formula, Proof]]:
        """Each goal that resolution fails to prove, with the clauses at which it stops."""
        attempts = self.work.work if isinstance(self.work, Result) else ()
        failed = (
            attempt
            for attempt in attempts
            if isinstance(attempt, Refutation) and not attempt.proved
        )
        return [(attempt.goal, _saturated(attempt)) for attempt in failed]

    __str__ = printed


def _saturated(attempt: Refutation) -> Proof:
    """Resolve every pair, as a student would. A resolvent that contains an earlier clause says
    nothing new, and to list those too would take hundreds of lines."""
    clauses, formula = list(attempt.clauses), attempt.form.formula
    lines = [Step(n, formula(clause), Rule.CNF) for n, clause in enumerate(clauses, 1)]
    for j, cj in enumerate(clauses, 1):  # which grows meanwhile
        for i, ci in enumerate(clauses[: j - 1], 1):
            for new in pl_resolve(ci, cj):
                if not any(old <= new for old in clauses):
                    clauses.append(new)
                    lines.append(Step(len(clauses), formula(new), Rule.RESOLUTION, (i, j)))
    return Proof(tuple(lines))


def generate(kind: str, difficulty: str, count: int, seed: int) -> list[Exercise]:
    """`count` problems of one of `KINDS`, with each possible verdict about equally often."""
    for given, known in (kind, KINDS), (difficulty, LEVELS):
        if given not in known:
            raise InputError(f"{given!r} is not one of {', '.join(known)}")
    if count < 0:
        raise InputError(f"the number of exercises cannot be {count}")
    limits.require(count, limits.EXERCISES, "exercises")
    random = Random(f"{kind} {difficulty} {seed}")
    generator = _Generator(kind, LEVELS[difficulty], random)
    verdicts = list(VALIDITY if kind == "validity" else Verdict)
    wanted = verdicts * (count // len(verdicts)) + random.sample(verdicts, count % len(verdicts))
    random.shuffle(wanted)
    return Results(generator.exercise(verdict) for verdict in wanted)


class _Generator:
    """`entailment`, `validity` and `conversion` each draw one problem, and give None if it does
    not have the verdict or is not worth setting. A truth table is an integer (`kb.columns`)."""

    def __init__(self, kind: str, level: Level, random: Random) -> None:
        self.kind, self.level, self.random = kind, level, random
        self.symbols = symbols("A B C D E G")[: level.symbols]  # F would read as false
        self.columns, self.every = symbol_columns(self.symbols), every_row(level.symbols)
        horn = kind in ("forward", "backward")
        drawn = (self.horn() if horn else self.sentence(level.size) for _ in range(_POOL))
        self.pool = [(formula, self.rows(formula)) for formula in drawn]
        self.queries = self.symbols if horn else [self.sentence(level.size - 1) for _ in range(99)]
        self.used: set[tuple[Formula, ...]] = set()

    def exercise(self, verdict: Verdict) -> Exercise:
        draw = {"cnf": self.conversion, "validity": self.validity}.get(self.kind, self.entailment)
        repeats = 0
        while True:
            if found := draw(verdict):
                problem = (*found.sentences, found.query)
                repeats += problem in self.used
                if problem not in self.used or repeats > 20:  # the easy ones can run out
                    self.used.add(problem)
                    return found

    def entailment(self, verdict: Verdict) -> Exercise | None:
        sentences, tables = zip(*self.random.sample(self.pool, self.level.sentences))
        query = self.random.choice(self.queries)
        true = self.rows(query)
        says_the_same_twice = len({*tables, true}) <= len(tables)
        if self.verdict(tables, true) is not verdict or says_the_same_twice:
            return None
        all_but_one = (tables[:at] + tables[at + 1 :] for at in range(len(tables)))
        needed = sum(self.verdict(rest, true) is not verdict for rest in all_but_one)
        if verdict is not Verdict.UNKNOWN and needed < self.level.needed:
            return None
        kb = KnowledgeBase(*sentences)
        if len(kb.symbols) < len(self.symbols) or not self.readable(why := kb.why(query)):
            return None
        work = infer(self.kind, sentences, query) if self.kind in METHODS else why
        return Exercise(self.kind, sentences, query, verdict.value, work)

    def validity(self, verdict: Verdict) -> Exercise | None:
        """Two sides that share symbols, so that neither settles it alone."""
        shared = self.random.sample(self.symbols, self.level.size)
        sizes = [self.level.needed, self.random.randint(self.level.needed - 1, self.level.needed)]
        left, right = (self.formula(self.random.choices(shared, k=size)) for size in sizes)
        formula = self.join(left, right)
        if self.random.random() < 0.3:
            formula = ~formula
        if self.verdict([], self.rows(formula)) is not verdict or not self.no_idle_part(formula):
            return None
        why = KnowledgeBase().why(formula)
        exercise = Exercise(self.kind, (), formula, VALIDITY[verdict], why)
        return exercise if self.readable(why) else None

    def conversion(self, verdict: Verdict) -> Exercise | None:
        size = min(self.level.symbols, 5)
        proof = steps(formula := self.formula(self.random.sample(self.symbols, size)))
        clauses = operands(proof.conclusion, And)
        if len(proof) <= self.level.needed or len(clauses) not in self.level.clauses:
            return None
        return Exercise(self.kind, (), formula, str(proof.conclusion), proof)

    def readable(self, why: Explanation) -> bool:
        unknown = why.answer.verdict is Verdict.UNKNOWN
        return unknown or (why.proof is not None and len(why.proof) <= self.level.lines)

    def no_idle_part(self, formula: Formula) -> bool:
        """No operand is valid or unsatisfiable, or a copy of another."""
        if type(formula) is Not:
            return self.no_idle_part(formula.args[0])
        distinct = len(set(formula.args)) == len(formula.args)
        return distinct and all(
            0 < self.rows(arg) < self.every and self.no_idle_part(arg) for arg in formula.args
        )

    def rows(self, formula: Formula) -> int:
        return column(formula, dict(self.columns), self.every)

    def verdict(self, tables: Sequence[int], query: int) -> Verdict:
        models = reduce(and_, tables, self.every)
        return Verdict.of(models & query != 0, models & ~query != 0)

    def sentence(self, most: int) -> Formula:
        return self.formula(self.random.sample(self.symbols, self.random.randint(1, most)))

    def horn(self) -> Formula:
        """A fact, a rule or, so that every verdict can occur, a goal clause."""
        head, *body = self.random.sample(self.symbols, self.random.randint(1, self.level.size))
        if self.random.random() < 0.2:
            return ~all_of([head, *body])
        return Implies(all_of(body), head) if body else head

    def formula(self, leaves: Sequence[Formula]) -> Formula:
        if len(leaves) == 1:
            return ~leaves[0] if self.random.random() < 0.35 else leaves[0]
        cut = self.random.randrange(1, len(leaves))
        joined = self.join(self.formula(leaves[:cut]), self.formula(leaves[cut:]))
        return ~joined if self.random.random() < 0.12 else joined

    def join(self, left: Formula, right: Formula) -> Formula:
        kind = self.random.choice(self.level.connectives)
        if kind in (And, Or):
            return kind(*operands(left, kind), *operands(right, kind))
        return kind(left, right)
