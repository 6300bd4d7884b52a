"""Read a proof as students type it.

    proof   = heading* (step | remark)* summary?
    heading = a title, a goal (Prove Wet), or a sequent (Rain, Rain ⇒ Wet ⊢ Wet)
    step    = margin (opening? formula reason? | reason ":" formula) ("/" goal)?
    margin  = a number, with bars or indentation on either side to give the step its depth
    opening = Assume, Given, Therefore or the like
    reason  = a rule's name and the lines that it cites, in any order
    summary = Therefore formula

`_Layout` sorts the lines by where they stand, and `_Reader` takes each kind of line apart.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb import FALSE, Formula, KnowledgeBase, Symbol, any_of
from logicagent.kb.formats.layout import content
from logicagent.kb.sentence import Tellable
from logicagent.kb.syntax.formula import opposite
from logicagent.kb.syntax.parse import parse
from logicagent.source import Line, Source
from logicagent.teaching.proof_check.matching import has_clause
from logicagent.teaching.proof_check.names import rules_named, unknown_rule
from logicagent.teaching.proof_check.rules import DISCHARGING, GIVEN

_MOST_TRIES = 12  # at finding where a line's formula starts or ends
_MOST_WORDS = 24  # in a reason, not counting line numbers

# Layout. The groups of a table's row are the borders of its cells, in Markdown or LaTeX.
_TABLE_ROWS = (
    re.compile(r"\s*(\|)\s*(?i:step |line )?\(?[A-Za-z]?\d+[.):]?\s*(\|).*(\|)[^|]*(\|)\s*"),
    re.compile(r"\s*(\|).*(\|)[^|]*(\|)\s*"),
    re.compile(r"[\s\d.]*(&).*(&)[^&]*"),
)
_ORNAMENT = re.compile(
    r"(?i)[-=_*`|:\s─-╿]*|\\(?:hline|end\{\w+\})|q\.?e\.?d\.?|∎"
    r"|.*: (?:entailed|refuted|inconsistent)"
)
_BAR = "[|│┃├┌└]"
_BARS = rf"(?:\s*{_BAR}(?:[_─]+(?=\s))?)*\s*"
_MARGIN = re.compile(
    rf"{_BARS}(?i:step |line )?\(?(?P<letter>[A-Za-z](?=\d+[.):])|)"
    rf"(?P<number>\d{{1,9}}(?:\.\d{{1,9}}){{0,20}})(?:\s*[.):,;]|(?=[\s|│])){_BARS}"
)
_NO_NUMBER = re.compile(rf"{_BARS}(?P<letter>)(?P<number>)")
_RULED = re.compile("[-_─━═]")  # Fitch's bar, in an ornament or a margin
_SLASHED_GOAL = re.compile(r"(?<=[\w)\]'$])\s+(/\s*∴|/(?![\\/])|∴)(?!\s*\d|.*[\s,(]\d)")
_EMPHASIS = re.compile(
    r'("[^"]*")|(?<![\w*|])(\*{1,3}|__?)([^\s*_|][^*]{0,200}?)(?<!\s)\2(?![\w|])'
)
_GAP = "  ", "\t"  # which parts two columns

# The words around a formula.
_TURNSTILE = r"⊢|⊨|∴|\|[-=](?!-)|\\(?:vdash|models)\b"
_GOAL_WORDS = (
    r"(?:\b(?:goal|prove|show|derive|deduce|query|conclusion|claim|theorem|lemma|proposition"
    r"|corollary|aim|objective|target|want|wts|rtp)\b(?: that\b| [\d.]+)?[\s*:.]*)"
)
_GOAL = re.compile(rf"(?i){_GOAL_WORDS}+|{_TURNSTILE}")
# Before ⊢: as much as may be a title, and what stands there when the premises are not listed.
_TITLE = re.compile(rf"(?i)^(?:.*(?:{_GOAL_WORDS}|:))?(?:[][\w\s*.()-]|(?<=\d),)*")
_NO_LIST = re.compile(
    rf"[ΓΔΣ]|(?i:\b(?:KB|knowledge base|premises|axioms|Gamma)\b(?!:)|(?::|{_GOAL_WORDS})$)"
)
_THEREFORE = r"(?:(?:(?:\$?\\)?therefore|hence|thus|so)\b|∴)"
_OPENING = re.compile(
    rf"(?i)(?:(?P<assumption>assume|assumption|suppose)\b|(?P<premise>given|premise)\b|{_THEREFORE})"
    r"(?:[ ,(]+(?:for|towards?|by way of) [a-z ]{0,30}?contradiction\)?)?(?:,? that\b)?[,:]?"
)
_SUMMARY = re.compile(
    rf"(?i)\s*(?:\D{{9,80}}[,.] )?(?:(?:{_THEREFORE},? )?(?:the )?KB (?:entails|{_TURNSTILE})"
    rf"|{_THEREFORE},?)"
)
_HOLDS = r"(?i:is (?:true|entailed|proved)|holds|follows)"
_AFTERWORD = re.compile(rf"(?i),?\s\(?(?:{_HOLDS}|using|by|with|via|from|resolve|as|q\.?e\.?d)\b|∎")
_PROSE = re.compile(r"\s*[^\W\d]+(?:(?:[ ,.:!']+|-)[^\W\d]+)+[.:!]?\s*|\s*[^\W\d]+:\s*")
_TITLE_WORDS = re.compile(r"[(,:]? ?[^\W\d]{2,}(?:[ ,.:()'-]+(?:[a-z]{2,}|\d+)\b)*[ .:!)]*")
_NEGATIVE = re.compile(r"(?i)\b(?:not|cannot|false|unknown)\b|n't\b")
_CONNECTIVE = re.compile("[¬~∧∨⊕⇒⇔→↔]|[=-]>")
_SIGN = re.compile(rf"{_CONNECTIVE.pattern}|[&|\\⊃•]")  # of a formula, or perhaps of something else
_RULE_IN_TITLE = re.compile(r"(?i)[^\w\s]{1,3}[ -]?(?:intro(?:duction)?|elim(?:ination)?)\b")
_EMPTY_CLAUSE = re.compile(
    r"(?i)\[\s*\]|\(\s*\)|\{\s*\}|[□◻☐∅]|_\|_|(?-i:NIL)|contradiction[.!]*|empty(?: clause)?"
)

# A reason starts at a word, or at a name such as →I that touches the formula.
_REASON_START = re.compile(r"(?<![^\s;:])[^\s;:]|(?<=[\w)⊥])(?=[^\w\s),]{1,4} ?(?i:[ie]))")
_LIKE_AN_OPERAND = re.compile(r"(?:(?<=\S)\W+|\S+ )(?P<name>[IEie]\w?)\b(?P<cites>\D*\d)?")
_OPAQUE = re.compile(r'"[^"]*"|(?<=[\w\'])\[[\w.,\s-]*\]|_\{[\w,\s]*\}')
_CITATION = re.compile(r"(\d{1,18})\d*(?:\s*(?:-+|\.\.+)\s*(\d{1,18})\d*)?")
_DOTTED_CITATION = re.compile(r"(\d+(?:\.\d+)*)(?:\.?\s*(?:-+|\.\.+)\s*(\d+(?:\.\d+)*))?")
# What a reason may add to no effect: the 1 of "∧e1 3", and the "on P" of "resolution 1, 2 on P".
_SIDE = re.compile(r"(?i)((?:[^\w\s]|\bv) ?[ei])_?[12₁₂](?=[^\w,\s]*[\s:]\D*\d)")
_PIVOT = re.compile(
    r"(?i)(\bres(?:ol\w+)?\b.{0,40}?\s)on\s+\$?[~¬]?(?!lines?\b|steps?\b)[^\W\d]\w*"
)


class Label(int):
    """A line's place in a proof with numbers such as 2.1. It prints as it was written."""

    text: str

    def __str__(self) -> str:
        return self.text

    def __format__(self, spec: str) -> str:
        return format(self.text, spec)


def _label(place: int, text: str) -> Label:
    label = Label(place)
    label.text = text
    return label


class Reason(NamedTuple):
    rules: tuple[str, ...]  # that its name may mean; none if it only cites lines
    cites: tuple[int, ...] = ()  # one by one
    ranges: tuple[tuple[int, int], ...] = ()  # such as 2-4

    @property
    def cited(self) -> list[int]:
        """The lines that it names: of a range, the two ends."""
        return sorted({*self.cites, *(end for ends in self.ranges for end in ends)})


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
    lines = list(map(_without_markup, content(source)))
    body = [line for line in lines if not _is_ornament(line)]
    reader = _Reader(KnowledgeBase() if kb is None else kb)
    summary = reader.summary(body[-1]) if body else None
    layout = _Layout(lines if summary is None else lines[: lines.index(body[-1])])
    if not layout.steps:
        raise source.error("there are no numbered lines, such as: 1. A => B  premise")

    goal = reader.goal(layout.headings) if goal is None else reader.kb.read(goal)
    if kb is None and (premises := [p for line in layout.headings for p in reader.sequent(line)]):
        kb = reader.kb = KnowledgeBase(premises)
    reader.symbols.update(reader.kb.symbols, () if goal is None else goal.symbols())
    claims = reader.steps(layout, goal)
    if isinstance(summary, Symbol) and summary not in reader.symbols:  # as in "Hence proved"
        summary = None
    for line in body if summary is None else ():
        if line.number > claims[-1].line.number and reader.denies(line.text):
            raise line.error("write a conclusion as Therefore FORMULA, or # before a remark", 1)
    return WrittenProof(claims, kb, goal, summary)


class _Layout:
    """Which lines are steps and which are headings. Only a remark is passed over."""

    def __init__(self, lines: list[Line]) -> None:
        self.steps: dict[str, tuple[Line, re.Match[str]]] = {}  # by number, each with its margin
        self.headings: list[Line] = []
        self.ruled_off: set[str] = set()  # the steps that a bar or the goal follows
        self.ends_unnumbered = False
        body = [line for line in lines if not _is_ornament(line)]
        if brace := next(
            (line for line in body if re.fullmatch(r"[\s\d.]*\{\s*", line.text)), None
        ):
            cause = "subproofs in braces, as Logika has them, are not read"
            raise brace.error(f"{cause}; draw them with bars, or indent them", len(brace.text))
        margins = _step_margins(body)
        if not margins and any(_is_given(line) for line in body):
            self.number_by_place(lines)
            return
        for line in lines:
            if margin := margins.get(line.number):
                self.add(margin["number"], line, margin)
            elif _is_ornament(line):
                self.rule_off(bool(_RULED.search(line.text)))
            elif self.steps and line is body[-1] and _concludes(line):  # no line cites it
                self.add(str(int(self.last.partition(".")[0]) + 1), line)
                self.ends_unnumbered = True
            elif _GOAL.match(line.text.lstrip(" \t*/")) or not (self.steps or _is_given(line)):
                self.headings.append(line)
                self.rule_off()
            elif not (_is_remark(line) or _MARGIN.match(line.text)):
                raise line.error("expected the line's number, or # before a remark", 1)

    def number_by_place(self, lines: list[Line]) -> None:
        """As in Carnap, where a -- between two subproofs counts as a line."""
        place = 0
        for line in lines:
            is_title = " " in line.text.strip() and not _SIGN.search(line.text)
            if _is_ornament(line):
                place += bool(place) and line.text.strip() == "--"
            elif place or _is_given(line) or not (is_title or _GOAL.search(line.text)):
                place += 1
                self.add(str(place), line)
            else:
                self.headings.append(line)

    @property
    def last(self) -> str:
        return next(reversed(self.steps))

    def rule_off(self, is_ruled: bool = True) -> None:
        if is_ruled and self.steps:
            self.ruled_off.add(self.last)

    def add(self, number: str, line: Line, margin: re.Match[str] | None = None) -> None:
        margin = margin or _NO_NUMBER.match(line.text)
        assert margin is not None
        if (number := number if "." in number else str(int(number))) in self.steps:
            raise line.error(f"there is a line {number} already", margin.start("number") + 1)
        slash = _SLASHED_GOAL.search(line.text, margin.end() + 1)
        if slash and rules_named(line.text[slash.end() :]) == ("premise",):
            slash = None
        if slash:
            goal = "∴".rjust(slash.end()) + line.text[slash.end() :]
            self.headings.append(replace(line, text=goal))
            line = replace(line, text=line.text[: slash.start()])
        self.steps[number] = line, margin
        self.rule_off(bool(slash or _RULED.search(margin[0])))

    def depths(self) -> list[int]:
        """A bar, or the dot of 2.1, counts as two columns. Without them, line 10 may start a column
        later than line 9 or be aligned with it, so take whichever measure gives fewer levels."""
        margins = [margin for _, margin in self.steps.values()]
        for sign in _BAR, r"\.\d":
            if any(drawn := [2 * len(re.findall(sign, margin[0])) for margin in margins]):
                return drawn
        columns = [len(margin[0].expandtabs()) for margin in margins]
        less_digits = [column - len(margin["number"]) for column, margin in zip(columns, margins)]
        depths = min(columns, less_digits, key=lambda depths: len(set(depths)))
        if self.ends_unnumbered:  # that line is not in the others' columns
            depths[-1] = min(depths[:-1])
        return depths


def _step_margins(lines: list[Line]) -> dict[int, re.Match[str]]:
    """By line of the file. "Step 1: convert to CNF" is a title if it has only words, which are no
    formula, and its number is out of sequence and not written as the last step's is."""

    def place(margin: re.Match[str]) -> list[int]:
        return [int(part) for part in margin["number"].split(".")]

    def style(margin: re.Match[str]) -> str:
        return re.sub(rf"\.?\d|\s|{_BAR}", "", margin[0])

    def is_formula(words: str) -> bool:
        """One word is a symbol if it is short, or another line has it and it names no rule."""
        if words.isalpha() and len(words) > 3:
            return sum(words in line.text for line in lines) > 1 and not rules_named(words)
        with suppress(InputError):
            return parse(words) is not None
        return False

    found = [(line, margin) for line in lines if (margin := _MARGIN.match(line.text))]
    margins, before = {}, [-1]
    for (line, margin), (_, after) in zip(found, [*found[1:], *found[-1:]]):
        words = Line(line.text[margin.end() :])
        if (
            before < place(margin) < place(after)
            or style(margin) == style(found[-1][1])
            or re.search(rf"\d|{_SIGN.pattern}", words.text)
            or _is_given(words)
            or is_formula(words.text.strip())
        ):
            margins[line.number], before = margin, place(margin)
    return margins


def _without_markup(line: Line) -> Line:
    """Emphasis goes, and the borders of a table's cells become gaps."""
    plain = _EMPHASIS.sub(lambda found: found[1] or found[3], line.text)
    row = next(filter(None, (pattern.fullmatch(plain) for pattern in _TABLE_ROWS)), None)
    if row is None:
        return replace(line, text=plain)
    text = list(plain.rstrip().removesuffix("\\\\"))
    for border in range(1, len(row.groups()) + 1):
        text[row.start(border)] = "\t"
    return replace(line, text="".join(text))


def _is_ornament(line: Line) -> bool:
    return bool(_ORNAMENT.fullmatch(line.text.strip()))


def _concludes(line: Line) -> bool:
    """Whether a line has ∴ in place of a number, and ends in a rule and the lines that it cites."""
    cites = any(reason.rules and reason.cited for _, reason in _reasons(line.text, 0))
    return cites and bool(re.match(rf"(?i)\s*{_THEREFORE}", line.text))


def _is_given(line: Line) -> bool:
    """Whether a line without a number ends as a premise or an assumption does."""
    return any(
        line.text[:end].rstrip()[-1:] not in ("", *"∧∨⊕⇒⇔") and set(GIVEN) & set(reason.rules)
        for end, reason in _reasons(line.text, 0)
    )


def _is_remark(line: Line) -> bool:
    """Whether a line among the steps is plain words, which are no step that lacks its number."""
    assumes = re.fullmatch(r"(?i)\s*(?:assume|suppose) (?:not )?\w+\W*", line.text)
    return bool(_PROSE.fullmatch(line.text)) and not (assumes or _is_given(line))


def _reasons(
    text: str, start: int, letter: str = "", label: Callable[[str], int] | None = None
) -> Iterator[tuple[int, Reason]]:
    """Each ending of the text that reads as a reason, and its place. `letter` is the R of R1, and
    `label` reads a number such as 2.1."""
    citation, number = (_DOTTED_CITATION, label) if label else (_CITATION, int)
    text = _masked(text).rstrip()
    starts = [found.start() for found in _REASON_START.finditer(text, start)]
    for at in reversed(starts[-2 * limits.DERIVATION_LINES :]):
        ending = re.sub(rf"(?i)\b{letter}(?=\d)", "", text[at:]) if letter else text[at:]
        ending = _SIDE.sub(r"\1", _PIVOT.sub(r"\1", ending))
        words, cited = re.sub(r"[\d,+;:]+", " ", ending), citation.findall(ending)
        if len(re.findall(r"[^\s()-]+", words)) > _MOST_WORDS:
            return
        rules = GIVEN if ending == "{}" else rules_named(words)  # {} is a clause with no parents
        if rules is not None and (rules or cited):
            singles = sorted({number(first) for first, last in cited if not last})
            ranges = sorted({(number(first), number(last)) for first, last in cited if last})
            yield at, Reason(rules, tuple(singles), tuple(ranges))


def _masked(text: str) -> str:
    """`text` with quoted names and indices blotted out, as their commas separate nothing."""
    return _OPAQUE.sub(lambda found: "x" * len(found[0]), text)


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
        for sign in re.compile("[(),;]").finditer(_masked(line.text), start, end):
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
            is_formula = _SIGN.search(said) or re.search(_TURNSTILE, said)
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
        sign = _CONNECTIVE.search(_RULE_IN_TITLE.sub(lambda rule: " " * len(rule[0]), line.text))
        cause, column = "this formula is in no numbered line", sign and sign.start() + 1
        turnstile = max(line.text.find(" |- "), 0)  # or "Show p |- q" would ask for p ∨ ¬q
        starts = [*islice(_GOAL.finditer(line.text, turnstile), _MOST_TRIES)]
        if _SIGN.search(line.text) and not starts:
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
        sign = re.search(_TURNSTILE, line.text)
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
        margin = _MARGIN.match(line.text)
        opening = _SUMMARY.match(line.text, margin.end() if margin else 0)
        if opening is None or any(
            reason.cited or {*GIVEN, "tautology"} & set(reason.rules)
            for _, reason in _reasons(line.text, opening.end())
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

    def steps(self, layout: _Layout, goal: Formula | None) -> list[Claim]:
        if any("." in number for number in layout.steps):
            self.labels = {text: _label(place, text) for place, text in enumerate(layout.steps, 1)}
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
        return self.labels.get(text) or _label(len(self.labels) + 1, text)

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
        reasons_in = partial(_reasons, letter=letter, label=self.label if self.labels else None)
        if opening := _OPENING.match(text, start):
            is_apart = text.startswith(_GAP, opening.end())
            openings.insert(1 if is_apart else 0, (opening.end(), opening.lastgroup))
        for start, rule in openings:
            # Nothing need mark the formula's end. Prefer a gap, and then the longest reason.
            reasons = [
                (not text.endswith(_GAP, 0, at), at, reason)
                for at, reason in reasons_in(text, start)
            ]
            for no_gap, end, reason in sorted(reasons)[:_MOST_TRIES]:
                if no_gap and self.is_operand(text, end):
                    continue
                is_purpose = rule and not reason.cited and reason.rules != ("premise",)
                yield start, end, Reason((rule,)) if rule and is_purpose else reason
            if rule:
                yield start, len(text), Reason((rule,))
        if (colon := text.find(":", start)) > 0:  # the reason may come first
            first = (reason for at, reason in reasons_in(text[:colon], start) if at == start)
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
