r"""Text and formulas for LaTeX. It needs only pdflatex, with the base packages and fonts.

>>> from logicagent import parse
>>> print(escape("50% of R&D"), math(parse("~P[1,2] => Safe")))
50\% of R\&D $\lnot P_{1,2} \Rightarrow \mathit{Safe}$
"""

import re
import unicodedata
from dataclasses import replace

from logicagent.errors import printable
from logicagent.kb.syntax.formula import Formula
from logicagent.kb.syntax.notation import UNICODE, Notation, write

_MATH = dict(
    zip(
        "¬∧∨⊕⇒⇔⊨⊢⊤⊥≡→←↑↓↔×·±≈≤≥≠∞∈…αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        """lnot land lor oplus Rightarrow Leftrightarrow models vdash top bot equiv rightarrow
        leftarrow uparrow downarrow leftrightarrow times cdot pm approx leq geq neq infty in ldots
        alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
        upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc")
)
_SPELLED = (
    {char: "\\" + char for char in "&%#_{}"}
    # Of the base fonts, only the typewriter one has all of ASCII.
    | {char: rf"{{\ttfamily\upshape\char{ord(char)}}}" for char in '\\$^~<>|"`'}
    | {char: f"{{{char}}}" for char in "[]*"}  # after \\ or \item, these would be options
    | {char: rf"\ensuremath{{\{name}}}" for char, name in _MATH.items()}
    | {"ß": r"{\ss}", "ø": r"{\o}", "Ø": r"{\O}", "æ": r"{\ae}", "Æ": r"{\AE}"}
    | {"ł": r"{\l}", "Ł": r"{\L}"}
    | {"\n": " ", "\t": " ", "−": "$-$", "–": r"\textendash{}", "—": r"\textemdash{}"}
)
_HEAD = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\raggedright"""
_SUBSCRIPTED = re.compile(r"([A-Za-z][A-Za-z0-9]*)\[([A-Za-z0-9,.-]+)\]")
_LONG_WORD = re.compile(r"(?<=\S{40})(?=\S)")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')")  # TeX would join -- into a dash


def escape(text: str) -> str:
    """`text` for LaTeX's text mode. A character that the fonts lack shows as its code point."""
    # A line may break anywhere late in a long word, which would else run off the page.
    parts = ("".join(map(_character, part)) for part in _LONG_WORD.split(printable(text)))
    return _LIGATURE.sub("{}", r"\allowbreak ".join(parts))


def _character(char: str) -> str:
    if char in _SPELLED or char.isascii():
        return _SPELLED.get(char, char)
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"(U+{ord(char):04X})"


def _name(name: str) -> str:
    if found := _SUBSCRIPTED.fullmatch(name):
        return f"{_name(found[1])}_{{{found[2]}}}"
    if name.isascii() and name.isalnum():
        return name if len(name) == 1 else rf"\mathit{{{name}}}"
    return rf"\textit{{{escape(name)}}}"


def _sign(sign: str) -> str:
    """A word such as at_most is set upright, and a connective becomes its command."""
    if sign.isascii():
        return rf"\mathrm{{{escape(sign)}}}"
    return sign.rstrip().replace(sign.strip(), f"\\{_MATH[sign.strip()]} ")


LATEX = Notation({kind: _sign(sign) for kind, sign in UNICODE.signs.items()}, _name)


def math(formula: Formula, all_brackets: bool = False) -> str:
    """`formula` between dollar signs."""
    text = write(formula, replace(LATEX, all_brackets=all_brackets)).replace(", ", r",\allowbreak ")
    return f"${text}$"


def document(body: str, preamble: str = "") -> str:
    return "\n".join(filter(None, [_HEAD, preamble, r"\begin{document}", body, r"\end{document}"]))
