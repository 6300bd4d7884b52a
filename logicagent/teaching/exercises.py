"""Sheets of drawn questions, to be worked out in full.

Each problem's answer is chosen first, and apart from the others', so that one never tells another.
Problems are then drawn until one has that answer and takes the level's work.

>>> (exercise,) = generate("entailment", "easy", 1, seed=1)
>>> exercise.mark(exercise.answer).status
'right'
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from logicagent import limits
from logicagent.display import Results, printed
from logicagent.errors import InputError, check_choice
from logicagent.kb import Formula, Verdict
from logicagent.kb.methods import METHODS
from logicagent.teaching.questions.by_method import ByMethod
from logicagent.teaching.questions.conversion import ToCNF
from logicagent.teaching.questions.entailment import VALIDITY, Entailment, Validity
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.random_formulas import LEVELS, formula_with, knowledge_and_query

KINDS = ("entailment", "validity", "cnf", *METHODS)

_MOST_LINES = {"easy": 8, "medium": 16, "hard": 28}  # in a derivation
_STEPS = {"easy": range(2, 5), "medium": range(3, 7), "hard": range(5, 11)}  # of a method
_DPLL_STEPS = {"easy": range(4, 9), "medium": range(5, 11), "hard": range(9, 19)}
_BACKTRACKING = replace(LEVELS["hard"], smallest=2)  # unit clauses would leave nothing to guess
_MOST_REPEATS = 20  # before one is let pass, as the easy problems can run out


class CNFExercise(ToCNF):
    """The question `cnf`, with the attributes of a sheet's other problems."""

    sentences = ()

    @property
    def query(self) -> Formula:
        return self.formula

    @property
    def answer(self) -> str:
        return str(self.work.conclusion)

    def task(self) -> str:
        return "Convert each sentence to conjunctive normal form, one step at a time."

    __str__ = printed


SheetExercise = Entailment | CNFExercise


def generate(kind: str, difficulty: str, count: int, seed: int) -> list[SheetExercise]:
    """`count` problems of one of `KINDS`. Every possible verdict is equally likely in each."""
    check_choice(kind, KINDS)
    check_choice(difficulty, LEVELS)
    if count < 0:
        raise InputError(f"the number of exercises cannot be {count}")
    limits.require(count, limits.EXERCISES, "exercises")
    random = Random(f"{kind} {difficulty} {seed}")
    sheet: Results[SheetExercise] = Results()
    used: set[tuple[Formula, ...]] = set()
    for _ in range(count):
        for exercise in islice(_with_one_verdict(kind, difficulty, random), 1 + _MOST_REPEATS):
            problem = *exercise.sentences, exercise.query
            if problem not in used:
                break
        used.add(problem)
        sheet.append(exercise)
    return sheet


def _with_one_verdict(kind: str, difficulty: str, random: Random) -> Iterator[SheetExercise]:
    """Endless problems of the level. To choose a verdict for each would favour those that most
    often take the right work."""
    if kind == "cnf":  # which has no verdict
        while True:
            yield CNFExercise.drawn(difficulty, random, Keys({}))
    verdict = random.choice(list(VALIDITY if kind == "validity" else Verdict))
    backtracks = (kind, difficulty) == ("dpll", "hard")
    level = _BACKTRACKING if backtracks else LEVELS[difficulty]
    steps = (_DPLL_STEPS if kind == "dpll" else _STEPS)[difficulty]
    while True:
        if kind == "validity":
            exercise: Entailment = Validity((), formula_with(verdict, level, random), verdict)
        else:
            problem = knowledge_and_query(level, random, verdict, kind in ("forward", "backward"))
            exercise = Entailment(*problem, verdict)
        if kind in METHODS:
            exercise = ByMethod(exercise.sentences, exercise.query, verdict, method=kind)
            if kind != "truth-table" and exercise.steps() not in steps:
                continue
            if backtracks and not exercise.backtracks():
                continue
        proof = exercise.explanation.proof
        if verdict is Verdict.UNKNOWN or (proof and len(proof) <= _MOST_LINES[difficulty]):
            yield exercise
