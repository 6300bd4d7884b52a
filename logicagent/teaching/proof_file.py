"""Read a numbered proof as students type it: on each line a number, a formula and a reason.

Goal: Wet
1. Rain => Wet    premise
2. Rain           [given]
3. Wet            (1, 2 MP)
Therefore Wet.

Bars or indentation, on either side of the number, give a line its depth.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from logicagent.errors import InputError, LimitError
from logicagent.kb.formats.comments import content
from logicagent.kb.proofs.proof import Rule
from logicagent.kb.syntax.formula import FALSE, Formula, Symbol, any_of
from logicagent.kb.syntax.parse import parse_line
from logicagent.source import Line, Source
from logicagent.teaching.proof_reasons import Reason, masked, reasons_in
from logicagent.teaching.rule_names import unknown_rule

_MOST_GOAL_WORDS = 12  # that are tried in one heading

_BARS = r"(?:\s*[|│┃├┌└](?:[_─]+(?=\s))?)*\s*"
_NUMBER = re.compile(
    rf"{_BARS}(?i:step |line )?\(?([A-Za-z](?=\d+[.):])|)(\d{{1,9}})"
    rf"(?:\s*[.):,;]|(?=[\s|│])){_BARS}"
)
_GOAL = re.compile(
    r"(?:\b(?:goal|prove|show|derive|deduce|query|conclusion|claim|theorem|lemma|proposition"
    r"|corollary|aim|objective|target|want|wts|rtp)\b(?: that\b| [\d.]+)?[\s*:.]*)+"
    r"|⊢|⊨|∴|\|[-=](?!-)|\\(?:vdash|models)\b",
    re.IGNORECASE,
)
_METHOD = re.compile(r",?\s(?:using|by|with|via|from|resolve)\s", re.IGNORECASE)
_THEREFORE = r"(?:(?:therefore|hence|thus|so)\b|∴)"
_IS_TRUE = r"\s(?:is (?:true|entailed|proved)|holds|follows)\b"
# Words before a line's formula. Two kinds of them are its reason.
_OPENING = re.compile(
    r"(?:(?P<assumption>assume|assumption|suppose)\b|(?P<premise>given|premise)\b"
    rf"|{_THEREFORE})(?:[ ,(]+(?:for|towards?|by way of) [a-z ]{{0,30}}?contradiction\)?)?"
    r"(?:,? that\b)?[,:]?",
    re.IGNORECASE,
)
# Last words that say what has been proved.
_CLOSING = re.compile(
    r"\s*(?:[a-z ]{9,80}[,.] )?"  # such as "We have derived the empty clause, "
    rf"(?:(?:{_THEREFORE},? )?(?:the )?KB (?:entails|⊨|⊢|\|[-=])|{_THEREFORE},?)"
    rf"(?P<formula>.+?)(?:{_IS_TRUE})?"
    r"(?:,?\s\(?(?:by (?:contradiction|resolution|refutation)|as \w+)\)?)?"
    r"[ ,.]{0,9}(?:\bq\.?e\.?d\.?|∎)?",
    re.IGNORECASE,
)
_WORDS = re.compile(r"\s*[^\W\d]+(?:(?:[ ,.:!']+|-)[^\W\d]+)+[.:!]?\s*|\s*[^\W\d]+:\s*")
_NEGATIVE = re.compile(r"\b(?:not|cannot|false|unknown)\b|n't\b", re.IGNORECASE)
_CONNECTIVE = re.compile("[¬~∧∨⊕⇒⇔→↔]|[=-]>")
# Rows of a Markdown table, with a cell for the number or without, and of a LaTeX table. The groups
# are the borders of the cells.
_ROWS = (
    re.compile(r"\s*(\|)\s*(?i:step |line )?\(?[A-Za-z]?\d+[.):]?\s*(\|).*(\|)[^|]*(\|)\s*"),
    re.compile(r"\s*(\|).*(\|)[^|]*(\|)\s*"),
    re.compile(r"[\s\d.]*(&).*(&)[^&]*"),
)
_ORNAMENT = re.compile(
    r"[-=_*`|:\s─-╿]*|\\(?:hline|end\{\w+\})|q\.?e\.?d\.?|∎|.*: (?:entailed|refuted|inconsistent)",
    re.IGNORECASE,
)
_EMPTY_CLAUSE = re.compile(
    r"\[\s*\]|\(\s*\)|\{\s*\}|[□◻☐∅]|_\|_|(?-i:NIL)|contradiction[.!]*|empty(?: clause)?",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    """A line of a proof that is yet to be checked."""

    number: int
    formula: Formula
    rules: tuple[Rule, ...]
    cites: tuple[int, ...]
    ranges: tuple[tuple[int, int], ...]
    line: Line
    depth: int  # how far it is indented, in columns

    @property
    def cited(self) -> list[int]:
        """The lines that it names: of a range, the two ends."""
        return sorted({*self.cites, *(end for each in self.ranges for end in each)})


class Written(NamedTuple):
    claims: list[Claim]
    goal: Formula | None
    closing: Formula | None  # the α of a last "Therefore α", which is no step


def read(source: Source, goal: Formula | None = None, kb: Collection[Formula] = ()) -> Written:
    """`goal` overrides the one that the text states. A sentence of `kb` needs no reason."""
    numbered: dict[int, tuple[Line, re.Match[str]]] = {}
    headings = []
    lines = map(_without_borders, content(source))
    body = [line for line in lines if not _ORNAMENT.fullmatch(line.text.strip())]
    closing = _closing(body[-1]) if body else None
    for line in body if closing is None else body[:-1]:
        if found := _NUMBER.match(line.text):
            if int(found[2]) in numbered:
                raise line.error(f"there is a line {found[2]} already", found.start(2) + 1)
            numbered[int(found[2])] = line, found
        elif _GOAL.match(line.text.lstrip(" \t*")) or not (numbered or _looks_like_a_step(line)):
            headings.append(line)
        elif not _is_remark(line):
            raise line.error("expected the line's number, or # before a remark", 1)
    if not numbered:
        raise source.error("there are no numbered lines, such as: 1. A => B  premise")
    depths = _depths([found for _, found in numbered.values()])
    claims = [_claim(*each, depth, kb) for each, depth in zip(numbered.values(), depths)]
    names = {symbol.name for claim in claims for symbol in claim.formula.symbols()}
    if isinstance(closing, Symbol) and closing.name not in names:  # as in "Hence proved"
        closing = None
    for line in body:
        if closing is None and line.number > claims[-1].line.number and _denies(line.text, names):
            raise line.error("write a conclusion as Therefore FORMULA, or # before a remark", 1)
    return Written(claims, _goal(headings) if goal is None else goal, closing)


def _closing(line: Line) -> Formula | None:
    """What a line such as "Therefore ¬P." says is proved. One that cites lines is a step."""
    number = _NUMBER.match(line.text)
    if found := _CLOSING.fullmatch(line.text.rstrip(), number.end() if number else 0):
        with suppress(InputError):
            if (formula := parse_line(line, *found.span("formula"))).symbols():
                return formula
    return None


def _denies(text: str, names: Collection[str]) -> bool:
    """Whether last words may draw the wrong conclusion, as "So Wet is not entailed" does."""
    words = re.findall(r"\w+", text)
    on_the_goal = any(each in names or each.startswith(("entail", "follow")) for each in words)
    return on_the_goal and bool(_NEGATIVE.search(text))


def _without_borders(line: Line) -> Line:
    row = next(filter(None, (each.fullmatch(line.text) for each in _ROWS)), None)
    if row is None:
        return line
    text = list(line.text.rstrip().removesuffix("\\\\"))
    for border in range(1, len(row.groups()) + 1):
        text[row.start(border)] = "\t"
    return Line("".join(text), line.number, line.file)


def _depths(margins: list[re.Match[str]]) -> list[int]:
    """A bar counts as two columns. Without bars, line 10 may start a column later than line 9 or
    be aligned with it, so take whichever measure gives fewer levels."""
    bars = [2 * len(re.findall("[|│┃├┌└]", each[0])) for each in margins]
    if any(bars):
        return bars
    columns = [len(each[0].expandtabs()) for each in margins]
    less_digits = [column - len(each[2]) for column, each in zip(columns, margins)]
    return min(columns, less_digits, key=lambda depths: len(set(depths)))


def _goal(headings: list[Line]) -> Formula | None:
    """A heading that may state a goal and cannot be read is an error. If another states the goal,
    it passes for a title, unless it starts with `Goal:`."""
    goal, errors = None, []
    for line in headings:
        try:
            stated = _stated_goal(line)
        except InputError as error:
            errors.append(error)
            continue
        if stated is not None:
            if goal not in (None, stated):
                raise line.error("this is a second goal, and a proof has one", 1)
            goal = stated
    labelled = [each for each in errors if re.match(r"\W*goal\W*:", each.text or "", re.IGNORECASE)]
    unread = errors if goal is None else labelled
    if unread:
        raise unread[0]
    return goal


def _stated_goal(line: Line) -> Formula | None:
    advice = "state a goal as Goal: FORMULA, and put # before a title"
    errors = []
    for found in islice(_GOAL.finditer(line.text), _MOST_GOAL_WORDS):
        method = _METHOD.search(line.text, found.end())
        try:
            return parse_line(line, found.end(), method.start() if method else None)
        except InputError as error:
            errors.append(line.error(f"{error.cause}; {advice}", error.column))
    if errors:
        raise errors[-1]
    if sign := _CONNECTIVE.search(line.text):
        raise line.error(f"this formula is in no numbered line; {advice}", sign.start() + 1)
    return None


def _looks_like_a_step(line: Line) -> bool:
    """Whether a line without a number is a premise or an assumption, and so is no title."""
    return any(
        line.text[:end].rstrip()[-1:] not in ("", *"∧∨⊕⇒⇔")  # a formula may end here
        and {Rule.PREMISE, Rule.ASSUMPTION} & set(reason.rules)
        for end, reason in reasons_in(line.text, 0, "")
    )


def _is_remark(line: Line) -> bool:
    """Whether a line among the steps is plain words, which are no step that lacks its number."""
    assumes = re.fullmatch(r"(?i)\s*(?:assume|suppose) (?:not )?\w+\W*", line.text)
    return bool(_WORDS.fullmatch(line.text)) and not (assumes or _looks_like_a_step(line))


def _claim(line: Line, margin: re.Match[str], depth: int, kb: Collection[Formula]) -> Claim:
    """A word such as `So` or `Given` opens the line, unless it only makes sense as a symbol, or
    a wide gap sets it apart as the whole formula."""
    starts: list[tuple[int, Rule | None]] = [(margin.end(), None)]
    if opening := _OPENING.match(line.text, margin.end()):
        rule = Rule(opening.lastgroup) if opening.lastgroup else None
        apart = line.text.startswith(("  ", "\t"), opening.end())
        starts.insert(1 if apart else 0, (opening.end(), rule))
    errors = []
    for start, rule in starts:
        try:
            formula, reason = _formula_and_reason(line, start, margin[1], rule)
            return Claim(int(margin[2]), formula, *reason, line, depth)
        except InputError as error:
            errors.append(error)
    with suppress(InputError):
        if (formula := _formula(line, margin.end(), len(line.text))) in kb:
            return Claim(int(margin[2]), formula, (Rule.PREMISE,), (), (), line, depth)
    raise errors[0]


def _formula_and_reason(
    line: Line, start: int, letter: str, opening: Rule | None
) -> tuple[Formula, Reason]:
    """Nothing need mark where the formula ends, so take the longest reason that leaves one. A wide
    gap is a better sign, since a symbol may be called `by` or `MP`."""
    errors, reasons = [], list(reasons_in(line.text, start, letter))
    reasons.sort(key=lambda each: (not line.text.endswith(("  ", "\t"), 0, each[0]), each[0]))
    if opening:
        reasons.append((len(line.text), Reason((opening,), (), ())))
    for end, reason in reasons:
        if opening and not (reason.cites or reason.ranges or reason.rules == (Rule.PREMISE,)):
            reason = Reason((opening,), (), ())  # in "Assume P (RAA)", the rule is its purpose
        try:
            return _formula(line, start, end), reason
        except LimitError:
            raise
        except InputError as error:
            errors.append((bool(reason.rules), error))
    named = [error for has_rule, error in errors if has_rule]
    if not named or _is_at_a_reason(named[0], line.text):
        raise _no_reason(line, start)
    raise named[0]


def _is_at_a_reason(error: InputError, text: str) -> bool:
    """Whether a formula ran on into words that a wide gap or a bracket sets off."""
    at = (error.column or 1) - 1
    set_off = text.endswith(("  ", "\t"), 0, at) or text.startswith((" (", " ["), at - 1)
    return set_off and error.cause.startswith("expected a connective")


def _formula(line: Line, start: int, end: int) -> Formula:
    """A formula, the empty clause, or a clause as a set: {A, ¬B}. Where the reason is in braces,
    spaces alone may part a clause's literals."""
    text = re.sub(rf"{_IS_TRUE}\.?$", "", line.text[start:end].rstrip(" \t;,:"))
    end, text = start + len(text), text.lstrip(" \t∴")
    start = end - len(text)
    if not text:
        cause = "a line needs both a formula and a reason, as in: False  contradiction 3, 6"
        raise line.error(cause, start + 1)
    if _EMPTY_CLAUSE.fullmatch(text):
        return FALSE
    if re.fullmatch(r"\{[^{}]*\}", text):
        members = re.compile("[^,]+").finditer(masked(line.text), start + 1, end - 1)
        return any_of(parse_line(line, *member.span()) for member in members)
    if line.text[end:].lstrip().startswith("{") and re.fullmatch(r"(?:[~¬-]?\w+\b\s*)+", text):
        with suppress(InputError):
            return parse_line(line, start, end)
        members = re.compile(r"\S+").finditer(line.text, start, end)
        return any_of(parse_line(line, *member.span()) for member in members)
    return parse_line(line, start, end)


def _no_reason(line: Line, start: int) -> InputError:
    """Say whether the reason is missing or unknown, or else what is wrong with the formula."""
    try:
        _formula(line, start, len(line.text))
    except InputError as error:
        try:
            _formula(line, start, (error.column or 1) - 1)
        except InputError:
            return error
        rest = line.text[(error.column or 1) - 1 :].strip()
        if not re.match(r"[(\[]?[\s\d,]*[^\W\d_]", rest):
            return error
        return line.error(unknown_rule(rest), error.column)
    cause = "expected a reason after the formula, such as 'premise' or 'modus ponens 1, 2'"
    return line.error(cause, len(line.text.rstrip()) + 1)
