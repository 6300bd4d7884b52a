"""Read a proof as students type it.

    proof   = heading* (step | remark)* summary?
    heading = a title, a goal (Prove Wet), or a sequent (Rain, Rain ⇒ Wet ⊢ Wet)
    step    = margin (opening? formula reason? | reason ":" formula) ("/" goal)?
    margin  = a number, with bars or indentation on either side to give the step its depth
    opening = Assume, Given, Therefore or the like
    reason  = a rule's name and the lines that it cites, in any order
    summary = Therefore formula

`layout` sorts the lines by where they stand, and `_Reader` takes each kind of line apart.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

from logicagent.errors import InputError, LimitError
from logicagent.kb import FALSE, Formula, KnowledgeBase, Symbol, any_of
from logicagent.kb.sentence import Tellable
from logicagent.kb.syntax.formula import opposite
from logicagent.source import Line, Source
from logicagent.teaching.proof_check.layout import (
    CONNECTIVE,
    GOAL,
    GOAL_WORDS,
    MARGIN,
    SIGN,
    THEREFORE,
    TURNSTILE,
    Layout,
    is_ornament,
    plain_lines,
)
from logicagent.teaching.proof_check.matching import has_clause
from logicagent.teaching.proof_check.names import unknown_rule
from logicagent.teaching.proof_check.reasons import Reason, masked, reasons_in
from logicagent.teaching.proof_check.rules import DISCHARGING, GIVEN

_MOST_TRIES = 12  # at finding where a line's formula starts or ends
_GAP = "  ", "\t"  # which parts two columns

# Before ⊢: as much as may be a title, and what stands there when the premises are not listed.
_TITLE = re.compile(rf"(?i)^(?:.*(?:{GOAL_WORDS}|:))?(?:[][\w\s*.()-]|(?<=\d),)*")
_NO_LIST = re.compile(
    rf"[ΓΔΣ]|(?i:\b(?:KB|knowledge base|premises|axioms|Gamma)\b(?!:)|(?::|{GOAL_WORDS})$)"
)
_OPENING = re.compile(
    rf"(?i)(?:(?P<assumption>assume|assumption|suppose)\b|(?P<premise>given|premise)\b|{THEREFORE})"
    r"(?:[ ,(]+(?:for|towards?|by way of) [a-z ]{0,30}?contradiction\)?)?(?:,? that\b)?[,:]?"
)
_SUMMARY = re.compile(
    rf"(?i)\s*(?:\D{{9,80}}[,.] )?(?:(?:{THEREFORE},? )?(?:the )?KB (?:entails|{TURNSTILE})"
    rf"|{THEREFORE},?)"
)
_HOLDS = r"(?i:is (?:true|entailed|proved)|holds|follows)"
_AFTERWORD = re.compile(rf"(?i),?\s\(?(?:{_HOLDS}|using|by|with|via|from|resolve|as|q\.?e\.?d)\b|∎")
_TITLE_WORDS = re.compile(r"[(,:]? ?[^\W\d]{2,}(?:[ ,.:()'-]+(?:[a-z]{2,}|\d+)\b)*[ .:!)]*")
_NEGATIVE = re.compile(r"(?i)\b(?:not|cannot|false|unknown)\b|n't\b")
_RULE_IN_TITLE = re.compile(r"(?i)[^\w\s]{1,3}[ -]?(?:intro(?:duction)?|elim(?:ination)?)\b")
_EMPTY_CLAUSE = re.compile(
    r"(?i)\[\s*\]|\(\s*\)|\{\s*\}|[□◻☐∅]|_\|_|(?-i:NIL)|contradiction[.!]*|empty(?: clause)?"
)
_LIKE_AN_OPERAND = re.compile(r"(?:(?<=\S)\W+|\S+ )(?P<name>[IEie]\w?)\b(?P<cites>\D*\d)?")


class Label(int):
    """A line's place in a proof with numbers such as 2.1. It prints as it was written."""

    text: str

    def __new__(cls, place: int, text: str = "") -> "Label":
        label = super().__new__(cls, place)
        label.text = text
        return label

    def __str__(self) -> str:
        return self.text

    def __format__(self, spec: str) -> str:
        return format(self.text, spec)


class Claim(NamedTuple):
    """A step that is yet to be checked."""

    number: int
    formula: Formula
    reason: Reason
    line: Line
    depth: int  # how far it is indented, in columns

    @property
    def cited(self) -> list[int]:
        return self.reason.cited


class WrittenProof(NamedTuple):
    claims: list[Claim]
    premises: KnowledgeBase | None  # None if any premise will do
    goal: Formula | None
    summary: Formula | None  # the α of a last "Therefore α", which is no step


def read(source: Source, kb: KnowledgeBase | None, goal: Tellable | None) -> WrittenProof:
    """`kb` and `goal` override the premises and the goal that the headings state."""
    lines, reader = plain_lines(source), _Reader(KnowledgeBase() if kb is None else kb)
    body = [line for line in lines if not is_ornament(line)]
    summary = reader.summary(body[-1]) if body else None
    layout = Layout(lines if summary is None else lines[: lines.index(body[-1])])
    if not layout.steps:
        raise source.error("there are no numbered lines, such as: 1. A => B  premise")

    goal = reader.goal(layout.headings) if goal is None else reader.kb.read(goal)
    if kb is None and (premises := [p for line in layout.headings for p in reader.sequent(line)]):
        kb = reader.kb = KnowledgeBase(premises)
    reader.symbols.update(reader.kb.symbols, () if goal is None else goal.symbols())
    claims = reader.steps(layout, goal)
    _refuse_lost_step(claims, body)
    if isinstance(summary, Symbol) and summary not in reader.symbols:  # as in "Hence proved"
        summary = None
    for line in body if summary is None else ():
        if line.number > claims[-1].line.number and reader.denies(line.text):
            raise line.error("write a conclusion as Therefore FORMULA, or # before a remark", 1)
    return WrittenProof(claims, kb, goal, summary)


def _refuse_lost_step(claims: list[Claim], body: list[Line]) -> None:
    """Where a cited number is missing, a line that was passed over in its place is that step."""
    missing = {n for claim in claims for n in claim.cited} - {claim.number for claim in claims}
    above = {line.number: before for before, line in pairwise(body)}
    steps = {claim.line.number for claim in claims}
    for claim in (claim for claim in claims if claim.number - 1 in missing):
        line = above.get(claim.line.number)
        if line and line.number not in steps and not GOAL.search(line.text):
            raise line.error(f"line {claim.number - 1} is cited; if this is it, number it so", 1)


class _Reader:
    """Reads formulas with the names of a knowledge base, and keeps the symbols met so far."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.symbols: set[Symbol] = set()
        self.labels: dict[str, Label] = {}  # if the steps have numbers such as 2.1
        self.givens: list[Formula] = []  # the premises and the negated goal
        self.opening = True  # until a step is derived

    def parse(self, line: Line, start: int, end: int) -> Formula:
        try:
            return self.kb.read(line.text[start:end])
        except InputError as error:
            column = error.column and start + error.column
            raise type(error)(error.cause, line.file, line.number, column, line.text) from None

    def members(self, line: Line, start: int, end: int) -> Iterator[Formula]:
        """The formulas of a list, which commas or semicolons part, and braces may enclose."""
        if braces := re.compile(r"\s*\{([^{}]*)\}\s*").fullmatch(line.text, start, end):
            start, end = braces.span(1)
        depth = 0
        for sign in re.compile("[(),;]").finditer(masked(line.text), start, end):
            depth += (sign[0] == "(") - (sign[0] == ")")
            if sign[0] in ",;" and not depth:
                yield self.parse(line, start, sign.start())
                start = sign.end()
        yield self.parse(line, start, end)

    def statement(self, line: Line, start: int) -> Formula:
        """The formula in a sentence such as "Prove Wet by resolution"."""
        if words := _AFTERWORD.search(line.text, start):
            with suppress(InputError):  # the word may be a symbol
                return self.parse(line, start, words.start())
        return self.parse(line, start, len(line.text))

    def in_title(self, line: Line, start: int) -> Formula:
        """Once a sign has shown that there is a formula, any words may follow that neither go on
        with it nor deny it."""
        try:
            return self.statement(line, start)
        except InputError as error:
            stop = max(start, (error.column or 1) - 1)
            said, rest = line.text[:stop], line.text[stop:]
            is_formula = SIGN.search(said) or re.search(TURNSTILE, said)
            if not is_formula or not _TITLE_WORDS.fullmatch(rest) or _NEGATIVE.search(rest):
                raise
            return self.parse(line, start, stop)

    def goal(self, headings: list[Line]) -> Formula | None:
        """A heading that may state a goal and cannot be read is an error. If another states the
        goal, it passes for a title, unless it starts with `Goal:`."""
        goals, errors = {}, []
        for line in headings:
            try:
                if (goal := self.stated_goal(line)) is not None:
                    goals[goal] = line
            except InputError as error:
                if re.match(r"(?i)\W*goal\W*:", line.text):
                    raise
                errors.append(error)
        if len(goals) > 1:
            raise [*goals.values()][1].error("this is a second goal, and a proof has one", 1)
        if errors and not goals:
            raise errors[0]
        return next(iter(goals), None)

    def stated_goal(self, line: Line) -> Formula | None:
        sign = CONNECTIVE.search(_RULE_IN_TITLE.sub(lambda rule: " " * len(rule[0]), line.text))
        cause, column = "this formula is in no numbered line", sign and sign.start() + 1
        turnstile = max(line.text.find(" |- "), 0)  # or "Show p |- q" would ask for p ∨ ¬q
        starts = [*islice(GOAL.finditer(line.text, turnstile), _MOST_TRIES)]
        if SIGN.search(line.text) and not starts:
            starts = [*re.finditer(r"(?i)^\W*proof of\b", line.text)]
        for found in starts:
            try:
                return self.in_title(line, found.end())
            except InputError as error:
                cause, column = error.cause, error.column or 1
        if column:
            advice = "state a goal as Goal: FORMULA, and put # before a title"
            raise line.error(f"{cause}; {advice}", column)
        return None

    def sequent(self, line: Line) -> list[Formula]:
        """The premises that a heading lists before ⊢, after any words of a title."""
        sign = re.search(TURNSTILE, line.text)
        before = line.text[: sign.start()].rstrip(" \t$*/,") if sign else ""
        if not before or _NO_LIST.search(before):
            return []
        title, errors = _TITLE.findall(before)[0], []
        starts = [space.end() for space in re.finditer(r"[\s:]+(?:- )?", title)]
        for start in 0, *starts[-_MOST_TRIES:]:
            try:
                return list(self.members(line, start, len(before)))
            except InputError as error:
                errors.append(error)
        raise max(errors, key=lambda error: error.column or 0)

    def summary(self, line: Line) -> Formula | None:
        """What a line such as "Therefore ¬P." says is proved. One with a reason is a step."""
        margin = MARGIN.match(line.text)
        opening = _SUMMARY.match(line.text, margin.end() if margin else 0)
        if opening is None or any(
            reason.cited or {*GIVEN, "tautology"} & set(reason.rules)
            for _, reason in reasons_in(line.text, opening.end())
        ):
            return None
        with suppress(InputError):
            if (formula := self.statement(line, opening.end())).symbols():
                return formula
        return None

    def denies(self, text: str) -> bool:
        """Whether last words may draw the wrong conclusion, as "So Wet is not entailed" does."""
        names = {symbol.name for symbol in self.symbols}
        on_the_goal = re.search(r"\b(?:entail|follow)", text) or names & {*re.findall(r"\w+", text)}
        return bool(on_the_goal and _NEGATIVE.search(text))

    def steps(self, layout: Layout, goal: Formula | None) -> list[Claim]:
        if any("." in number for number in layout.steps):
            self.labels = {text: Label(place, text) for place, text in enumerate(layout.steps, 1)}
        self.givens = [sentence.formula for sentence in self.kb]
        self.givens += [] if goal is None else [~goal, opposite(goal)]
        claims: list[Claim] = []
        depths = layout.depths()
        outermost = min(depths)
        unexplained: list[InputError] = []  # of lines with no reason, until a bar rules them off
        for (text, (line, margin)), depth in zip(layout.steps.items(), depths):
            formula, reason = self.step(line, margin)
            if unexplained and depth != claims[-1].depth:
                raise unexplained[0]
            if isinstance(reason, InputError):
                unexplained.append(reason)
                reason = Reason(GIVEN)
            # What is given opens the proof, or a subproof.
            if text in layout.ruled_off and (self.opening or depth > outermost):
                unexplained.clear()
            if set(GIVEN).isdisjoint(reason.rules):
                self.opening = False
                if unexplained:
                    raise unexplained[0]
            first = self.labels.get(f"{text}.1")  # line 2 is from 2.1 to 2.n, and need not say so
            if first and claims and not reason.cited and DISCHARGING.keys() & reason.rules:
                reason = reason._replace(ranges=((first, claims[-1].number),))
            self.symbols.update(formula.symbols())
            claims.append(Claim(self.labels.get(text) or int(text), formula, reason, line, depth))
        if unexplained:
            raise unexplained[0]
        if layout.ends_unnumbered and claims[-1].formula == claims[-2].formula:
            claims.pop()  # it only sums up
        return claims

    def label(self, text: str) -> int:
        return self.labels.get(text) or Label(len(self.labels) + 1, text)

    def is_given(self, formula: Formula) -> bool:
        """The first lines may state the problem, or its clauses, whatever they call them."""
        with suppress(LimitError):
            givens = self.givens if self.opening else ()
            return any(formula == given or has_clause(given, formula) for given in givens)
        return False

    def step(self, line: Line, margin: re.Match[str]) -> tuple[Formula, Reason | InputError]:
        """Take the first way to divide the line that leaves a formula."""
        errors = []
        for start, end, reason in self.divisions(line.text, margin.end(), margin["letter"]):
            try:
                formula = self.formula(line, start, end)
            except LimitError:
                raise
            except InputError as error:
                errors += [error] if reason.rules else []
            else:
                is_clause = reason == Reason(("CNF",)) and self.is_given(formula)
                return formula, Reason(GIVEN) if is_clause else reason
        return self.without_reason(line, margin.end(), errors)

    def divisions(self, text: str, start: int, letter: str) -> Iterator[tuple[int, int, Reason]]:
        """Where the formula may start and end, and the reason that this leaves; likeliest first.
        A word such as `So` opens the line, unless a gap sets it apart as the whole formula."""
        openings: list[tuple[int, str | None]] = [(start, None)]
        find = partial(reasons_in, letter=letter, label=self.label if self.labels else None)
        if opening := _OPENING.match(text, start):
            is_apart = text.startswith(_GAP, opening.end())
            openings.insert(1 if is_apart else 0, (opening.end(), opening.lastgroup))
        for start, rule in openings:
            # Nothing need mark the formula's end. Prefer a gap, and then the longest reason.
            reasons = [
                (not text.endswith(_GAP, 0, at), at, reason) for at, reason in find(text, start)
            ]
            for no_gap, end, reason in sorted(reasons)[:_MOST_TRIES]:
                if no_gap and self.is_operand(text, end):
                    continue
                is_purpose = rule and not reason.cited and reason.rules != ("premise",)
                yield start, end, Reason((rule,)) if rule and is_purpose else reason
            if rule:
                yield start, len(text), Reason((rule,))
        if (colon := text.find(":", start)) > 0:  # the reason may come first
            first = (reason for at, reason in find(text[:colon], start) if at == start)
            yield from ((colon + 1, len(text), reason) for reason in first)

    def is_operand(self, text: str, at: int) -> bool:
        """In "A ∧ E 1, 2", E is a symbol if the proof has used it, or if no line is cited."""
        found = _LIKE_AN_OPERAND.match(text, at)
        return bool(found and (Symbol(found["name"]) in self.symbols or not found["cites"]))

    def formula(self, line: Line, start: int, end: int) -> Formula:
        """A formula, the empty clause, or a clause as a set: {A, ¬B}. Where the reason is in
        braces, spaces alone may part a clause's literals."""
        text = re.sub(rf"\s{_HOLDS}\.?$", "", line.text[start:end].rstrip(" \t;,:"))
        end, text = start + len(text), text.lstrip(" \t∴")
        start = end - len(text)
        if not text:
            cause = "a line needs both a formula and a reason, as in: False  contradiction 3, 6"
            raise line.error(cause, start + 1)
        if _EMPTY_CLAUSE.fullmatch(text):
            return FALSE
        if re.fullmatch(r"\{[^{}]*\}", text):
            return any_of(self.members(line, start, end))
        if line.text[end:].lstrip().startswith("{") and re.fullmatch(r"(?:[~¬-]?\w+\b\s*)+", text):
            with suppress(InputError):
                return self.parse(line, start, end)
            literals = re.compile(r"\S+").finditer(line.text, start, end)
            return any_of(self.parse(line, *literal.span()) for literal in literals)
        return self.parse(line, start, end)

    def without_reason(
        self, line: Line, start: int, errors: list[InputError]
    ) -> tuple[Formula, Reason | InputError]:
        """Only what is given needs no reason. Of any other line, say whether the fault is in the
        formula or in the reason. `errors` are the formula's, before each rule that was found."""
        text = line.text
        try:
            formula = self.formula(line, start, len(text))
        except InputError as error:
            stop = (error.column or 1) - 1
            is_set_off = text.endswith(_GAP, 0, stop) or text.startswith((" (", " ["), stop - 1)
            if re.match(r"[(\[]?[\s\d,]*[^\W\d_]", text[stop:]) and (is_set_off or not errors):
                with suppress(InputError):
                    if self.is_given(formula := self.formula(line, start, stop)) and is_set_off:
                        return formula, Reason(GIVEN)
                    errors = [line.error(unknown_rule(text[stop:].strip()), stop + 1)]
            raise [*errors, error][0] from None
        if formula in self.kb or self.is_given(formula):
            return formula, Reason(GIVEN)
        cause = "expected a reason after the formula, such as 'premise' or 'modus ponens 1, 2'"
        return formula, errors[0] if errors else line.error(cause, len(text.rstrip()) + 1)
