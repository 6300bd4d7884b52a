"""Sort a proof's lines by where they stand: into steps, headings, remarks and ornaments."""

import re
from contextlib import suppress
from dataclasses import replace

from logicagent.errors import InputError
from logicagent.kb.formats.layout import content
from logicagent.kb.syntax.parse import parse
from logicagent.source import Line, Source
from logicagent.teaching.proof_check.names import rules_named
from logicagent.teaching.proof_check.reasons import reasons_in
from logicagent.teaching.proof_check.rules import GIVEN

# The groups of a table's row are the borders of its cells, in Markdown or LaTeX.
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
MARGIN = re.compile(
    rf"{_BARS}(?i:step |line )?\(?(?P<letter>[A-Za-z](?=\d+[.):])|)"
    rf"(?P<number>\d{{1,9}}(?:\.\d{{1,9}}){{0,20}})(?:\s*[.):,;]|(?=[\s|│])){_BARS}"
)
_NO_NUMBER = re.compile(rf"{_BARS}(?P<letter>)(?P<number>)")
_RULED = re.compile("[-_─━═]")  # Fitch's bar, in an ornament or a margin
_SLASHED_GOAL = re.compile(r"(?<=[\w)\]'$])\s+(/\s*∴|/(?![\\/])|∴)(?!\s*\d|.*[\s,(]\d)")
_EMPHASIS = re.compile(
    r'("[^"]*")|(?<![\w*|])(\*{1,3}|__?)([^\s*_|][^*]{0,200}?)(?<!\s)\2(?![\w|])'
)

# The words and signs that tell a heading or a remark from a step.
TURNSTILE = r"⊢|⊨|∴|\|[-=](?!-)|\\(?:vdash|models)\b"
GOAL_WORDS = (
    r"(?:\b(?:goal|prove|show|derive|deduce|query|conclusion|claim|theorem|lemma|proposition"
    r"|corollary|aim|objective|target|want|wts|rtp)\b(?: that\b| [\d.]+)?[\s*:.]*)"
)
GOAL = re.compile(rf"(?i){GOAL_WORDS}+|{TURNSTILE}")
THEREFORE = r"(?:(?:(?:\$?\\)?therefore|hence|thus|so)\b|∴)"
_PROSE = re.compile(r"\s*[^\W\d]+(?:(?:[ ,.:!']+|-)[^\W\d]+)+[.:!]?\s*|\s*[^\W\d]+:\s*")
CONNECTIVE = re.compile("[¬~∧∨⊕⇒⇔→↔]|[=-]>")
SIGN = re.compile(rf"{CONNECTIVE.pattern}|[&|\\⊃•]")  # of a formula, or perhaps of something else


class Layout:
    """Which lines are steps and which are headings. Only a remark is passed over."""

    def __init__(self, lines: list[Line]) -> None:
        self.steps: dict[str, tuple[Line, re.Match[str]]] = {}  # by number, each with its margin
        self.headings: list[Line] = []
        self.ruled_off: set[str] = set()  # the steps that a bar or the goal follows
        self.ends_unnumbered = False
        body = [line for line in lines if not is_ornament(line)]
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
            elif is_ornament(line):
                self.rule_off(bool(_RULED.search(line.text)))
            elif self.steps and line is body[-1] and _concludes(line):  # no line cites it
                self.add(str(int(self.last.partition(".")[0]) + 1), line)
                self.ends_unnumbered = True
            elif GOAL.match(line.text.lstrip(" \t*/")) or not (self.steps or _is_given(line)):
                self.headings.append(line)
                self.rule_off()
            elif not (_is_remark(line) or MARGIN.match(line.text)):
                raise line.error("expected the line's number, or # before a remark", 1)

    def number_by_place(self, lines: list[Line]) -> None:
        """As in Carnap, where a -- between two subproofs counts as a line."""
        place = 0
        for line in lines:
            is_title = " " in line.text.strip() and not SIGN.search(line.text)
            if is_ornament(line):
                place += bool(place) and line.text.strip() == "--"
            elif place or _is_given(line) or not (is_title or GOAL.search(line.text)):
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

    found = [(line, margin) for line in lines if (margin := MARGIN.match(line.text))]
    margins, before = {}, [-1]
    for (line, margin), (_, after) in zip(found, [*found[1:], *found[-1:]]):
        words = Line(line.text[margin.end() :])
        if (
            before < place(margin) < place(after)
            or style(margin) == style(found[-1][1])
            or re.search(rf"\d|{SIGN.pattern}", words.text)
            or _is_given(words)
            or is_formula(words.text.strip())
        ):
            margins[line.number], before = margin, place(margin)
    return margins


def plain_lines(source: Source) -> list[Line]:
    return list(map(_without_markup, content(source)))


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


def is_ornament(line: Line) -> bool:
    return bool(_ORNAMENT.fullmatch(line.text.strip()))


def _concludes(line: Line) -> bool:
    """Whether a line has ∴ in place of a number, and ends in a rule and the lines that it cites."""
    cites = any(reason.rules and reason.cited for _, reason in reasons_in(line.text, 0))
    return cites and bool(re.match(rf"(?i)\s*{THEREFORE}", line.text))


def _is_given(line: Line) -> bool:
    """Whether a line without a number ends as a premise or an assumption does."""
    return any(
        line.text[:end].rstrip()[-1:] not in ("", *"∧∨⊕⇒⇔") and set(GIVEN) & set(reason.rules)
        for end, reason in reasons_in(line.text, 0)
    )


def _is_remark(line: Line) -> bool:
    """Whether a line among the steps is plain words, which are no step that lacks its number."""
    assumes = re.fullmatch(r"(?i)\s*(?:assume|suppose) (?:not )?\w+\W*", line.text)
    return bool(_PROSE.fullmatch(line.text)) and not (assumes or _is_given(line))
