"""Conversion to CNF or DNF. The last line is the answer, and those above it are working."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import takewhile
from random import Random
from typing import ClassVar, NamedTuple

from typing_extensions import Self

from logicagent.errors import InputError, LimitError
from logicagent.kb import And, Formula, Iff, Implies, Or, dnf, normal_forms
from logicagent.kb.edits import misapplied_laws
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.proofs.rewrite import written_size
from logicagent.kb.syntax.formula import as_literal, operands
from logicagent.kb.syntax.notation import BRACKETED, write
from logicagent.render.blocks import Block, Bracketed, indented
from logicagent.render.logic.answers import bracketed
from logicagent.render.logic.normal_forms import CNF_STAGES, DNF_STAGES, stages
from logicagent.source import Line, Source
from logicagent.teaching.questions.equivalence import Equivalence
from logicagent.teaching.questions.exercise import (
    Blank,
    Hint,
    Mark,
    ReadBack,
    displayed,
    held,
    right,
    wrong,
)
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.random_formulas import LEVELS
from logicagent.teaching.questions.written import HOW_TO_WRITE, formula_in, formula_lines, parts

# The clauses or terms of the answer, and the symbols and connectives in all the steps toward it.
_SIZES = {"easy": range(2, 4), "medium": range(3, 6), "hard": range(5, 9)}
_WORK = {"easy": range(18, 36), "medium": range(40, 90), "hard": range(90, 150)}
_SHAPES = 64  # of each level. A drawn formula is one of them, with its symbols shuffled
_LEADS_TO = re.compile(r"^[ \t]*(?:[≡⇔⟺↔⇒→]|<?[=-]+>|=+|\\equiv)", re.MULTILINE)


class Working(NamedTuple):
    lines: list[tuple[Line, Formula]]  # the last is the answer
    unread: list[InputError]  # for the lines that are no formulas, such as the name of a law


class Conversion(Equivalence[Working]):
    keys = ("formula",)
    form: ClassVar[str]  # in words
    outer: ClassVar[type[Formula]]  # the connective between the clauses or terms
    inner: ClassVar[type[Formula]]  # and the one between their literals
    titles: ClassVar[dict[str, str]]  # of the steps
    steps: ClassVar["staticmethod[[Formula], Proof]"]  # the textbook's

    @classmethod
    def set_by(cls, keys: Keys) -> Self:
        formula = keys.formula()
        cls.steps(formula)  # which refuses a formula whose normal form is too large
        return cls(formula, formula.symbols())

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> Self:
        shape = cls._shape(difficulty, random.randrange(_SHAPES))
        symbols = LEVELS[difficulty].symbols[:5]
        shuffled = random.sample(symbols, len(symbols))
        return cls(shape.substitute(dict(zip(symbols, shuffled))), symbols)

    @classmethod
    @cache
    def _shape(cls, difficulty: str, number: int) -> Formula:
        """A formula that takes this level's work, which only converting it can show."""
        random, level = Random(f"{cls.kind} {difficulty} {number}"), LEVELS[difficulty]
        while True:
            formula = level.formula(random, level.symbols[:5])
            steps = cls.steps(formula)
            size = len(operands(steps.conclusion, cls.outer))
            work = written_size(step.formula for step in steps)
            is_right_size = size in _SIZES[difficulty] and work in _WORK[difficulty]
            if is_right_size and len(steps) > level.needed:
                return formula

    @cached_property
    def work(self) -> Proof:
        return self.steps(self.formula)

    def problem(self) -> Iterable[Block]:
        yield f"Convert this formula to {self.kind.upper()}, which is {self.form}:"
        yield displayed([self.formula])

    def blank(self) -> Blank:
        how = f"Write a formula on each line, with the answer last. {HOW_TO_WRITE}"
        return Blank("formulas", [how], given=self.formula)

    def key(self) -> str:
        return write(self.work.conclusion, BRACKETED)

    def working(self) -> Iterable[Block]:
        return stages(self.work, self.titles)

    def read(self, answer: Source) -> Working:
        text = _LEADS_TO.sub(lambda sign: " " * len(sign[0]), answer.text)
        *above, last = formula_lines(Source(text, answer.name), self.symbols, self.has_xor)
        working = Working([], [])
        for line in above:
            try:
                working.lines.append((line, formula_in(line, self.symbols)))
            except InputError as error:
                working.unread.append(error)
        working.lines.append((last, formula_in(last, self.symbols)))
        return working

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        working = cls(given, given.symbols()).read(answer)
        if working.unread:
            raise working.unread[0]
        return [(line.number, Bracketed(formula)) for line, formula in working.lines]

    def right_lines(self, answer: Source) -> int:
        return len(self._right_formulas(self.read(answer)))

    def judge(self, answer: Working) -> Mark:
        good = self._right_formulas(answer)
        last, result = answer.lines[-1]
        feedback, mistake = self._first_mistake(answer, good)
        if self._is_the_answer(result):
            return right("The answer is right.", *feedback)
        if answer.unread:  # it may be a part of the answer
            raise answer.unread[0]
        if self._is_listed([formula for _, formula in answer.lines[len(good) :]]):
            return held("the answer is right only if its last lines are read as one formula")
        if self._is_the_answer(_after_the_arrows(result)):
            return held("the answer is right only if its arrows join steps; write one on each line")
        if (misplaced := next(self._misplaced(result), None)) is not None:
            cause = f"Line {last.number} is not in {self.kind.upper()}, which is {self.form}."
            place = " This part stands where only a literal may:"
            feedback += [cause + place, indented([bracketed(misplaced)])]
        if len(good) == len(answer.lines):
            return Mark(0, f"not in {self.kind.upper()}", feedback)
        return wrong(*feedback, mistake=mistake)

    def next_step(self, answer: Working | None, work: str) -> Hint:
        lines, good = (answer.lines, self._right_formulas(answer)) if answer else ([], [])
        look = "Look for ⇔ first, then for ⇒, then for a ¬ before a bracket. Distribute last."
        if len(good) < len(lines):
            look = f"Check line {lines[len(good)][0].number}. Its meaning has changed."
        elif good:
            look = f"Line {lines[-1][0].number} is right. Go on from there."
        try:
            steps = self.steps(good[-1] if good else self.formula)
        except LimitError:  # the student's route has made it too large
            return self.next_step(None, "")
        step = steps.steps[min(1, len(steps) - 1)]  # the first after the premise, if one is needed
        then = "\n".join(write(formula, BRACKETED) for formula in [*good, step.formula])
        return Hint(look, (f"{self.titles[step.rule]}: ", Bracketed(step.formula)), then)

    def _right_formulas(self, working: Working) -> list[Formula]:
        """The formulas above the first that is not equivalent to the question's."""
        formulas = (formula for _, formula in working.lines)
        return list(takewhile(lambda one: self.equivalent(one, self.formula), formulas))

    def _misplaced(self, formula: Formula, is_inside: bool = False) -> Iterator[Formula]:
        """The parts that stand where the form has only literals."""
        if type(formula) is self.inner or (type(formula) is self.outer and not is_inside):
            for operand in formula.args:
                yield from self._misplaced(operand, is_inside or type(formula) is self.inner)
        elif as_literal(formula) is None:
            yield formula

    def _is_listed(self, formulas: list[Formula]) -> bool:
        """Whether the last lines are the right clauses or terms, with one on each."""
        listed = list(takewhile(lambda one: not [*self._misplaced(one, True)], reversed(formulas)))
        return len(listed) > 1 and self.equivalent(self.outer(*listed), self.formula)

    def _is_the_answer(self, formula: Formula) -> bool:
        is_in_form = next(self._misplaced(formula), None) is None
        return is_in_form and self.equivalent(formula, self.formula)

    def _first_mistake(
        self, working: Working, good: list[Formula]
    ) -> tuple[list[Block], str | None]:
        """What is wrong with the line after the `good` ones, and the name of that mistake."""
        if len(good) == len(working.lines):
            return [], None
        line, bad = working.lines[len(good)]
        above = good[-1] if good else self.formula
        feedback: list[Block] = [
            f"Line {line.number} is the first that is not equivalent to the question's formula:",
            indented([bracketed(bad)]),
            self.contrast(bad, "the question's formula", "this line"),
        ]
        # Several edits of the line above may explain it. The best has its result on this line.
        found = self.edits_from(above, bad, misapplied_laws(above))
        written = set(parts(bad))
        edit = min(found, key=lambda edit: edit.after not in written, default=None)
        edit = edit or next(self.edits_from(bad, above), None)
        if edit is None:
            return feedback, None
        feedback.append((f"The likely mistake: {edit.name}, at ", bracketed(edit.before), "."))
        return feedback, edit.name


def _after_the_arrows(formula: Formula) -> Formula:
    """On paper, ⇔ or ⇒ often stands between one step and the next."""
    while isinstance(formula, Iff | Implies):
        formula = formula.args[-1]
    return formula


class ToCNF(Conversion):
    kind = "cnf"
    form = "a conjunction of disjunctions of literals"
    outer, inner = And, Or
    titles = CNF_STAGES
    steps = staticmethod(normal_forms.steps)


class ToDNF(Conversion):
    kind = "dnf"
    form = "a disjunction of conjunctions of literals"
    outer, inner = Or, And
    titles = DNF_STAGES
    steps = staticmethod(dnf.steps)
