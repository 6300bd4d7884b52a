"""The layout of a text: its comments, headings, labels and continued lines.

Premises                  KB: A => B; A           TELL
R1: A =>    # a comment   Query: B                A => B
    B                                             ASK
∴ B                                               B

What may be meant in two ways is refused. Above all, a query must never become a fact.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise

from logicagent.errors import InputError
from logicagent.kb.syntax.formula import Formula, Symbol
from logicagent.kb.syntax.notation import NAME
from logicagent.kb.syntax.parse import BINARY, parse_line
from logicagent.kb.wording import one_key_apart
from logicagent.source import Line, Source, regex

PERCENT = "some courses write % for ⇔, and here it starts a comment; write <=>, or # for a comment"
_DOUBTS = {
    "%": PERCENT,
    "#": "this # starts a comment; put a space on each side of it, or the name in quotes",
    "//": "this // starts a comment; put a space before it, or write | for 'or'",
    "-": "this dash may be a bullet or a negation; drop it, or write ~",
    ";": "a semicolon starts no comment; drop it, or write #",
}
_COMMENT = regex(r'"[^"]*"|\\.|([#%]|//)')
_OPERAND_LAST = regex(r"""[\w)\]'"⊤⊥]""")
_LETTER = regex(r"[^\W\d]'*(?:\[.*\])?")  # B or P[1,2], which is no word of a comment
_PYTHON_SIGN = regex(r">>|<<|\^")  # the other connectives of the courses that write %
_IN_ARITHMETIC = regex(r"(?:\blet\s+\w+\s*=|\w\[|\swhere\s|\.\.)[^]:;}]*$")
_DIVISOR = regex(r"[\s(]*(\w+)\s*(?:$|[-+*=<>!,:)\]])")

_THEREFORE = "therefore|hence|thus|ergo|consequently|conclude|(?:to[ _]?)?(?:prove|show)(?: that)?"
_QUERY = "ask|query|queries|conclusions?|concl"
_HEADINGS = {
    "tell": "tell|kb|knowledge[ _]?base|premiss?es?|facts?|rules?|axioms?|givens?|assumptions?"
    "|hypothes[ie]s|sentences|clauses|formulas",
    # These head the queries only with a colon, or below another heading.
    "goal": "goals?|questions?|claims?|theorem|conjecture|consequence|target|entails?|show"
    "|so|alpha|α",
    "ask": f"{_THEREFORE}|{_QUERY}",
    # These may as well label a sentence, or be one.
    "unclear": "q|check|test|result|answer|verify|infer|derive|deduce|find|decide|wanted|proof"
    "|rtp|wts|then",
}
_HEADING = regex(
    rf"[\s*=\[]*(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _HEADINGS.items())})"
    r"(?P<number>[ _]?\d+)?(?:(?P<colon>[*\s]*:(?!-)\**)|[\s*=\].]*$)",
    re.IGNORECASE,
)
_SO = regex(
    rf"\s*(?:\(?\d+[.)]\s*)?(?:/?\s*∴|[⊢⊨]|\|[-=](?=\s)|\\therefore\b"
    rf"|(?:{_THEREFORE})(?:,|\s+(?!(?:and|or|xor|implies|iff|nand|nor|v)\b)(?=[\w(~!¬])))",
    re.IGNORECASE,
)
# `tell => x` and `tell or x` are sentences about a symbol called tell.
_SECTION = regex(
    r"^[ \t]*(tell|ask|expect)"
    r"(?:[ \t]*:|[ \t]*$|[ \t]+(?!(?:and|or|xor|implies|iff)\b)(?=[\w(~!¬#]))",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = regex(r"\s*([^\W\d_]+)\d*\s*(?::|$)")  # alone on its line, or as a label
_COMMENTED = regex(rf"(?i)\s*[#%/][\s#%/*=-]*(?:{_QUERY}|therefore|to prove)[\s:#*=-]*")
# A last line with one of these labels may be the conclusion, unless an earlier line has the label
# beside it here: after A: and B:, C: is just the third premise.
_LAST_LABELS = {"c": "b", "hypothesis": "hypothesis", "statement": "statement"}
_AS_SYMBOL = "or put ; after it if it is a symbol"
_MAY_MARK = "may mark a query; write Query: if it does, and R1: if not"

_SENTENCE = regex(r'(?:[^;"\\]+|"[^"]*"|\\.|["\\])+')
_LABEL = regex(
    r"\s*(?:[•◦▪*]\s"
    r'|(?:\(\d+\)|R?\d+[.)]|[a-z]\))(?!\d)\s*(?=-?[\w(\[~!¬∼⊤⊥"$\\])'
    r"|\$?(\w[\w{}]*)\$?\s*:(?!-)(?:\s*&)?)"  # LaTeX may align the formulas with &
)
_DOUBTFUL = regex(r"\s*(-+ |;+\s*\w)")
_MARKUP = regex(r"(?:\s|\$|\\[][()\\]|\\(?:begin|end)\{[\w*]+\}|```\w*)*")
_CONNECTIVE_LAST = regex(r"[&|>∧∨⊕⇒⇔→↔⇐←↑↓]$")
_BINDER = regex(r"\s(?i:in|where)\b|∈")


def content(source: Source) -> Iterator[Line]:
    """The lines without their comments, if anything is left of them."""

    @cache
    def names() -> set[str]:
        return {name for line in source.lines() for name in re.findall(NAME, split(line.text)[0])}

    for line in source.lines():
        text, sign, comment = split(line.text)
        if sign and _ends_in_operand(text) and _goes_on(text, sign, comment, names):
            raise line.error(_DOUBTS[sign], len(text) + 1)
        if sign in ("%", "//") and _is_arithmetic(text, comment, names):
            cause = f"{sign} starts a comment; write {'mod' if sign == '%' else 'div'}, or #"
            raise line.error(cause, len(text) + 1)
        if text.strip():
            yield Line(text, line.number, line.file) if sign else line


def split(text: str) -> tuple[str, str, str]:
    """What is before the comment sign, the sign, and the comment."""
    for found in _COMMENT.finditer(text):
        if found[1]:
            return text[: found.start()], found[1], text[found.end() :]
    return text, "", ""


def trailing_comments(source: Source) -> Iterator[tuple[Line, str, Symbol | None]]:
    """The lines that end in a comment, each with its words. If that is one word after a %, as in
    `Wet % Rain`, it may yet prove a symbol, and is also given as one."""
    for line in source.lines() if re.search("[#%/]", source.text) else ():
        text, sign, comment = split(line.text)
        if text and sign:
            word = _as_formula(comment) if sign == "%" and _ends_in_operand(text) else None
            yield line, comment.lstrip("#%/").strip(), word if isinstance(word, Symbol) else None


def _ends_in_operand(text: str) -> bool:
    return _OPERAND_LAST.match(text.rstrip()[-1:]) is not None


def _goes_on(text: str, sign: str, comment: str, names: Callable[[], set[str]]) -> bool:
    """Whether the writer may have meant the comment as more of the formula."""
    touches = not text[-1].isspace()
    if sign == "#":
        if touches and not comment[:1].isspace():  # A#1
            return True
        if not touches and not comment[:1].isdecimal():
            return False
        words = comment.split()[0 if touches else 1 :]  # after the name C#, or Pit #1
        return bool(words) and words[0] in BINARY and not words[0].isalpha()
    if (sign == "//" and not touches) or (rest := _as_formula(comment)) is None:
        return False
    return (
        not isinstance(rest, Symbol) or bool(_LETTER.fullmatch(rest.name)) or rest.name in names()
    )


def _is_arithmetic(text: str, comment: str, names: Callable[[], set[str]]) -> bool:
    """Whether this may be Python's // or %, in a template's `let`, binder or index."""
    operand = _DIVISOR.match(comment)
    if not (operand and _ends_in_operand(text) and _IN_ARITHMETIC.search(text[-200:])):
        return False
    return operand[1].isdecimal() or operand[1] in names()


def _as_formula(comment: str) -> Formula | None:
    try:
        return parse_line(Line(_PYTHON_SIGN.sub("&", split(comment)[0].partition(";")[0])))
    except InputError:
        return None


class Headings:
    """Parts the lines of a source by their headings."""

    def __init__(self, source: Source) -> None:
        self.source, self.lines = source, list(content(source))
        self.seen = False  # whether a heading such as KB has been passed

    @cached_property
    def used(self) -> set[str]:
        """The names in formulas. Such a word is a symbol even where it is alone on its line."""
        names = set()
        for text in (line.text for line in self.lines):
            heading = _HEADING.match(text) or _WORD.match(text) or _SECTION.match(text)
            names.update(re.findall(NAME, text[heading.end() :] if heading else text))
        return names

    def sections(self) -> dict[str, list[Line]]:
        """The lines from each of TELL, ASK and EXPECT on, with the heading blanked out."""
        sections: dict[str, list[Line]] = {"": []}
        name = ""
        for line in self.lines:
            if (found := _SECTION.match(line.text)) and line.text.strip() not in self.used:
                name = found[1].upper()
                if name == "TELL" and "ASK" in sections:
                    raise line.error("TELL comes after ASK; put each problem in a file of its own")
                line = _after(line, found.end())
            if late := re.search(r";\s*(ASK)\s*$", line.text):
                raise line.error("ASK must start its line", late.start(1) + 1)
            sections.setdefault(name, []).append(line)
        return sections

    def told_and_asked(self, lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
        self._refuse_misspelt(lines)
        told: list[Line] = []
        asked: list[Line] = []
        section: list[Line] | None = told
        for line in lines:
            kind, rest = self._heading(line, is_last=line is lines[-1])
            is_empty = not rest.text.strip()
            if kind == "ask" and not is_empty:  # a query on one line says nothing of those below
                asked.append(rest)
                section = None if told and section is not asked else section
                continue
            if kind == "ask" and line is lines[-1]:
                raise line.error("no query follows this heading")
            if kind:
                section = told if kind == "tell" else asked
            if section is None:
                raise line.error("this follows a query; move it up, or write Query: before it")
            if not is_empty:
                section.append(rest)
        if len(told) > 1 and not asked:
            self._refuse_unmarked_query(told)
        return told, asked

    def _heading(self, line: Line, is_last: bool) -> tuple[str, Line]:
        """What the line's heading says ("tell", "ask" or ""), and what is left of the line."""
        found = _HEADING.match(line.text)
        if found is None:
            if line.text.strip().startswith("___") and not line.text.strip(" \t_"):
                raise line.error(
                    "a conclusion may follow this line; write Query: if so, or drop it"
                )
            found = _SO.match(line.text)
            return ("ask", _after(line, found.end())) if found else ("", line)
        kind = next(kind for kind in _HEADINGS if found[kind])
        if not found["colon"] and (is_last or self._is_symbol(kind, found)):
            return "", line
        if kind == "unclear" and found["colon"]:
            raise line.error(f"{found[kind]} {_MAY_MARK}")
        if kind == "unclear" or (kind == "goal" and not (found["colon"] or self.seen)):
            raise line.error(
                f"{found[kind]} may head the queries; write Query: if so, {_AS_SYMBOL}"
            )
        rest = _after(line, found.end())
        if kind != "tell":
            return "ask", rest
        self.seen = True
        is_label = rest.text.strip() and found[0].strip(" \t:").isidentifier()
        return "tell", line if is_label else rest  # a label is kept, as the sentence's note

    def _is_symbol(self, kind: str, found: re.Match[str]) -> bool:
        """Whether a heading word that is alone on its line is a fact, as Q and rule1 are."""
        name = found[0].strip(" \t.[]")
        if name in self.used or name.lower() == "q":
            return True
        if kind in ("tell", "unclear") and found["number"]:
            return kind == "unclear" or name.isidentifier()
        return not self.seen and (kind == "unclear" or name.lower() in ("so", "alpha", "α"))

    def _refuse_misspelt(self, lines: Sequence[Line]) -> None:
        """A word that no formula uses, and that is one key away from a heading."""
        lacking = {"TELL", "ASK"}.difference(map(str.upper, _SECTION.findall(self.source.text)))
        near: dict[str, tuple[str, Line]] = {}
        for line in lines:
            found = _WORD.match(line.text)
            if not found or _HEADING.match(line.text):
                continue
            word, is_last_fact = found[1], line is self.lines[-1] and ":" not in found[0]
            for meant in "Query", "Conclusion", "Therefore", *lacking:
                is_near = one_key_apart(word.lower(), meant.lower())
                if is_near and not is_last_fact and word not in self.used:
                    near.setdefault(meant, (word, line))
        for meant, (word, line) in near.items():
            # Tall and Task are facts, unless with them the file would have both TELL and ASK.
            is_pair = lacking <= near.keys() and (len(lacking) == 1 or word.isupper())
            if is_pair or meant not in lacking:
                raise line.error(f"{word} looks like {meant}; write that, {_AS_SYMBOL}")

    def _refuse_unmarked_query(self, told: Sequence[Line]) -> None:
        """Markdown's `# Query` is a comment here. After P1: and P2:, C: is the conclusion."""
        for line in self.source.lines() if re.search("[#%/]", self.source.text) else ():
            if told[0].number < line.number < told[-1].number and _COMMENTED.fullmatch(line.text):
                cause = "this is a comment, so what follows would be told as true"
                raise line.error(f"{cause}; write Query: in its place, or reword it")
        label = _label(told[-1])
        before = _LAST_LABELS.get(label.lower())
        if before and all(_label(line).lower() != before for line in told[:-1]):
            raise told[-1].error(f"{label} {_MAY_MARK}")


def is_tell_ask(source: Source) -> bool:
    """Whether TELL in any case, or ASK in capitals, is a heading, and not a fact."""
    if not _SECTION.search(source.text):
        return False
    headings = Headings(source)
    for line in headings.lines:
        found, word = _SECTION.match(line.text), line.text.strip()
        if found and (found[1].lower() == "tell" or found[1] == "ASK"):
            is_last_word = line is headings.lines[-1] and word.lower() == "tell"
            if not (is_last_word or word in headings.used):
                return True
    return False


def _after(line: Line, end: int) -> Line:
    """The rest of a line, in the same columns."""
    return Line(" " * end + line.text[end:], line.number, line.file)


def _label(line: Line) -> str:
    found = _LABEL.match(line.text)
    return (found and found[1]) or ""


def pieces(lines: Iterable[Line]) -> Iterator[tuple[Line, str, int, int]]:
    """The line and label of each sentence, and where in the line it starts and ends."""
    for line in _joined(lines):
        if doubt := _DOUBTFUL.match(line.text):
            raise line.error(_DOUBTS[doubt[1][0]], doubt.start(1) + 1)
        label = _LABEL.match(line.text)
        for found in _SENTENCE.finditer(line.text, label.end() if label else 0):
            if not _MARKUP.fullmatch(found[0]):
                yield line, (label and label[1]) or "", found.start(), found.end()


def _joined(lines: Iterable[Line]) -> Iterator[Line]:
    """Lines, each with the rows that continue it."""
    rows: list[Line] = []
    depth = 0
    for line in lines:
        if rows and not (_continues(line, rows[0]) or _ends_binder(rows[-1])):
            yield _join(rows)
            rows, depth = [], 0
        text = line.text
        depth += text.count("(") + text.count("[") - text.count(")") - text.count("]")
        if rows or "{" in text:  # a set may run over several rows too
            depth += text.count("{") - text.count("}")
        if depth > 0 or _CONNECTIVE_LAST.match(text.rstrip()[-1:]) or _ends_binder(line):
            rows.append(line)
        else:
            yield _join([*rows, line]) if rows else line
            rows, depth = [], 0
    if rows:
        yield _join(rows)


def _ends_binder(line: Line) -> bool:
    """Whether the line ends in the colon of a quantifier, so that its formula is on the next."""
    return line.text.rstrip().endswith(":") and _BINDER.search(line.text) is not None


def _continues(line: Line, first: Line) -> bool:
    indent, before = (len(row.text) - len(row.text.lstrip()) for row in (line, first))
    return indent > before or line.text[indent] in ")]}"


def _join(rows: list[Line]) -> Line:
    """Blank rows are put back, so that an error's line number stays true."""
    later = ("\n" * (row.number - above.number) + row.text for above, row in pairwise(rows))
    return Line(rows[0].text + "".join(later), rows[0].number, rows[0].file)
