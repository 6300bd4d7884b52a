"""Answers as students write them. The question fixes the words and the symbols, so their case and
brackets need no guessing."""

import re
from collections.abc import Collection, Iterable, Iterator

from logicagent.kb import Formula, Symbol, Xor
from logicagent.kb.formats.layout import content
from logicagent.kb.readings import are_twins
from logicagent.kb.syntax.notation import NAME
from logicagent.kb.syntax.parse import BINARY, NOT, parse_formula
from logicagent.kb.wording import spelling
from logicagent.source import Line, Source

HOW_TO_WRITE = "Use ~ for not, & for and, | for or, => and <=>."
TRUTH_VALUES = {"true": True, "false": False, "t": True, "f": False, "1": True, "0": False}

# Word's arrows, and signs that look like the right ones.
_SIGNS = str.maketrans("\uf0e0\uf0e8\U0001f86a\U0001f87a\uf0f3\U0001f858⌐", "⇒⇒⇒⇒⇔⇔¬")
_BRACKETS = str.maketrans("({})", "[[]]")
_INDEX = r"\s*\w+(?:\s*,\s*\w+)*\s*"
_NUMBERED = re.compile(rf"(?<!\w)({NAME})\((\s*\d+(?:\s*,\s*\d+)*\s*)\)")  # B(1,1)
# A name with any index. A LaTeX command is matched too, so that it is passed over.
_NAME = re.compile(
    rf"(?:(?<![/\\])\\|(?<!\w))(?:{NAME})(?P<index>[(\[{{]{_INDEX}[)\]}}]|(?<=\d)(?:,\d+)+)?"
)
# (a), b), 1. or Q1: before a formula. In `(a) or b` the brackets hold a symbol.
_LABEL = re.compile(
    r"^[ \t]*(?:\(?(?:[a-z]|[ivx]+|\d+)\)|\d+\.|(?:Q\d+|Answer)[.:])[ \t]+"
    r"(?!(?:and|or|xor|implies|iff|nand|nor|v|λ)\b)(?=-?[\w(\[~!¬⌐∼⊤⊥$])",
    re.MULTILINE | re.IGNORECASE,
)
_COMMENT = re.compile(r'("[^"\n]*")|(?<!\S)#.*')  # a name in quotes has none
_GOES_ON = re.compile(r"[&|∧∨⊕>⇒⇔→↔(]\s*\n|\n\s*[&|∧∨⊕=⇒⇔→↔)]")  # across the end of a line


def parts(formula: Formula) -> Iterator[Formula]:
    yield formula
    for operand in formula.args:
        yield from parts(operand)


def uses_xor(formula: Formula) -> bool:
    """In an answer to a question that does, ^ means ⊕ and not ∧."""
    return Xor in map(type, parts(formula))


def with_usual_signs(answer: Source, has_xor: bool = False) -> Source:
    """The text with signs that the parser knows, and B[1,1] for B(1,1). Nothing moves."""

    def indexed(found: re.Match[str]) -> str:
        is_connective = found[1].lower() in BINARY or found[1].lower() in NOT
        return found[0] if is_connective else f"{found[1]}[{found[2]}]"

    text = answer.text.translate(_SIGNS).replace("^", "⊕" if has_xor else "∧")
    return Source(_NUMBERED.sub(indexed, text), answer.name)


def as_meant(answer: Source, symbols: Collection[Symbol], has_xor: bool = False) -> Source:
    """The text with the question's own spelling of each symbol, and the usual signs. Where the
    question has both p and P, only the very name will do."""
    spelt: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        spelt.setdefault(spelling(symbol.name), []).append(symbol)

    def respell(found: re.Match[str]) -> str:
        name = "".join(found[0].split()).translate(_BRACKETS).replace("_[", "[")
        twins = [own for own in spelt.get(spelling(name), ()) if are_twins(own, Symbol(name))]
        if len(twins) == 1:
            return str(twins[0])
        index = found["index"] or ""  # which may be an operand, as in not(a)
        return found[0].removesuffix(index) + _NAME.sub(respell, index)

    return Source(_NAME.sub(respell, with_usual_signs(answer, has_xor).text), answer.name)


def uncommented(answer: Source) -> Source:
    return Source(_COMMENT.sub(r"\1", answer.text), answer.name)


def unlabelled(answer: Source) -> Source:
    return Source(_LABEL.sub(lambda label: " " * len(label[0]), answer.text), answer.name)


def formula_lines(answer: Source, symbols: Collection[Symbol], has_xor: bool) -> list[Line]:
    """A line for each formula, without its label or comment. One that is broken at a connective
    is joined again."""
    lines: list[Line] = []
    for line in content(as_meant(unlabelled(answer), symbols, has_xor)):
        if lines and _GOES_ON.search(f"{lines[-1].text.rstrip()[-1]}\n{line.text.lstrip()[0]}"):
            above = lines.pop()
            breaks = "\n" * (line.number - above.number - above.text.count("\n"))
            line = Line(above.text + breaks + line.text, above.number, line.file)
        lines.append(line)
    if not lines:
        raise answer.error("there is no formula, only a comment")
    return lines


def formula_in(line: Line, symbols: Iterable[Symbol]) -> Formula:
    """The formula on a line of `as_meant`'s text, which may have only these symbols."""
    formula, allowed = parse_formula(line), list(symbols)
    for symbol in formula.symbols():
        if symbol not in allowed:
            raise line.error(f"{symbol} is not one of the symbols {', '.join(map(str, allowed))}")
    return formula
