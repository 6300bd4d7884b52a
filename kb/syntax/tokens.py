"""From text to tokens. Pasted LaTeX is first rewritten in plain notation.

>>> Tokens("~P[1,2] <=> Q", Line(""), 0).tokens
['~', 'P[1,2]', '<=>', 'Q', '']
"""

import re
from functools import cached_property, partial

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.syntax.indices import ErrorAt
from logicagent.kb.syntax.notation import KEYWORDS, NAME
from logicagent.source import Line, regex

END = ""
_INDEX = r"\[\s*[\w.\-]+(?:\s*,\s*[\w.\-]+)*\s*\]"
_TOKEN = regex(
    rf"(?i:{'|'.join(sorted(KEYWORDS))})(?=\[)|{NAME}(?:{_INDEX}|(?<=[0-9₀-₉])(?:,[0-9₀-₉]+)+)?"
    r'|"(?:[^"\n]|"")+"|\d+|<[=-]{1,2}>|[=-]{1,2}>|<==|<--?|[<>=!]=|<>'
    r"|&&|:-|\|[|=]|\.\.\.?|/\\|\\/|\\[A-Za-z]+|\S"
)


class Tokens:
    """The tokens of a `text` that stands in a line from `start` on. `at` is the next to read."""

    def __init__(self, text: str, line: Line, start: int) -> None:
        self.text, self.line, self.start = text, line, start
        self.tokens: list[str] = [*_TOKEN.findall(text), END]
        self.at = 0

    @cached_property
    def offsets(self) -> list[int]:
        """Where each token starts. A plain formula needs these only for an error."""
        return [*(found.start() for found in _TOKEN.finditer(self.text)), len(self.text.rstrip())]

    def split(self, length: int) -> None:
        """End the next token after `length` characters: `x<-1` has no arrow, but < and -."""
        token, offset = self.tokens[self.at], self.offsets[self.at]
        rest = list(_TOKEN.finditer(token, length))
        self.tokens[self.at : self.at + 1] = [token[:length], *(found[0] for found in rest)]
        self.offsets[self.at + 1 : self.at + 1] = [offset + found.start() for found in rest]

    def here(self) -> ErrorAt:
        return partial(self.line.error_at, self.start + self.offsets[self.at])

    def error(self, cause: str, at: int) -> InputError:
        return self.line.error_at(self.start + self.offsets[at], cause)


_SIGNS = {
    "¬": "lnot neg sim",
    "∧": "land wedge &",
    "∨": "lor vee",
    "⊕": "oplus veebar",
    "⇒": "Rightarrow Longrightarrow rightarrow longrightarrow to implies limplies supset",
    "⇔": "Leftrightarrow Longleftrightarrow leftrightarrow longleftrightarrow iff lequiv liff",
    "⇐": "Leftarrow Longleftarrow leftarrow longleftarrow gets impliedby",
    "↑": "uparrow barwedge",
    "↓": "downarrow",
    "⊤": "top",
    "⊥": "bot perp",
    "(": "{",
    ")": "}",
    "": "( ) [ ] , ; : ! > \\ quad qquad enspace thinspace left right big Big bigg Bigg bigl bigr "
    "Bigl Bigr biggl biggr displaystyle item allowbreak nonumber mathbin mathrel ensuremath",
}
_GREEK = "alpha beta gamma delta epsilon theta lambda mu pi rho sigma tau phi varphi chi psi omega"
_COMMANDS = {f"\\{name}": sign for sign, names in _SIGNS.items() for name in names.split()}
_COMMANDS |= {f"\\{name}": letter for name, letter in zip(_GREEK.split(), "αβγδεθλμπρστφφχψω")}
_COMMANDS |= {"\\ ": "", "$": ""}

_FONT = (
    r"\\(?:(?:math|text)(?:it|rm|sf|tt|bf|sc|cal)|text|mbox|emph|operatorname|[A-Z])(?![A-Za-z])"
)
_WORD = r"[^\W\d](?:\\_|_(?!\{)|[^\W_])*'*"
_PIECE = regex(
    r'(?P<quoted>"[^"\n]+")'
    rf"|(?:\{{\s*(?P<wrapped>{_WORD})\s*\}}|(?P<name>{_WORD}|\\(?:{_GREEK.replace(' ', '|')})"
    r"(?![A-Za-z])))(?:_(?:\{(?P<index>[\w\s,.\-]+)\}|(?P<digit>\w+)))?(?P<primes>'*)"
    rf"|(?P<layout>{_FONT}|\\(?:begin|end)\{{[\w*]+\}}|[.,](?=\s*(?:\$|\\[\\)\]]|$)))"
    r"|\\[A-Za-z]+|\\.|[${}~]"
)
_COMMAND = regex(r"\\[A-Za-z]|\$")
_ALIGNMENT = regex(r"&(?=\s*[∧∨⊕⇒⇔⇐])")
_JOINED = regex(r"[\w)\]'⊤⊥]\s*[∧∨⊕⇒⇔⇐↑↓&|=<-]+>?\s*\S")  # a connective between operands
_LATEX = regex(r"[${]|\\[^/]")
_BINDER = regex(rf"[∀∃]|\b(?:for|forall|exists)\s+{NAME}\s*(?:[,:∈=]|in\b)", re.IGNORECASE)


def is_latex(text: str) -> bool:
    """Beside a binder, braces hold a set."""
    return bool(_LATEX.search(text.replace("/\\", ""))) and not _BINDER.search(text)


def from_latex(latex: str) -> tuple[str, str]:
    r"""The text as it is printed, with no braces, and as it would be if braces round a compound
    formula were brackets. Nothing moves, so an error's column stays true. What is not understood
    is left as it is, for the parser to name.

    >>> from_latex(r"$\lnot P_{1,2} {\:\Rightarrow\:} \mathit{Safe}$")[0].split()
    ['¬', 'P[1,2]', '⇒', 'Safe']
    """
    text: list[str] = []
    opened: list[int] = []
    groups: list[tuple[int, int]] = []
    tilde = "␣" if _COMMAND.search(latex) else "~"  # LaTeX's ~ is a space, so it is refused
    for piece in _PIECE.finditer(latex):
        text += latex[len(text) : piece.start()]
        if piece[0] == "{":
            opened.append(len(text))
            limits.require(len(opened), limits.NESTING, "levels of braces")
            text += " "
        elif piece[0] == "}" and opened:
            groups.append((opened.pop(), len(text)))
            text += " "
        else:
            text += (tilde if piece[0] == "~" else _plain(piece)).ljust(len(piece[0]))
    text += latex[len(text) :]
    for start in opened:
        text[start] = "{"
    for tab in _ALIGNMENT.finditer("".join(text)):
        text[tab.start()] = " "
    printed = "".join(text)
    for start, end in groups:
        if _JOINED.search(printed, start, end):
            text[start], text[end] = "(", ")"
    return printed, "".join(text)


def _plain(piece: re.Match[str]) -> str:
    name = piece["wrapped"] or piece["name"]
    if name is None:
        return "" if piece["layout"] else _COMMANDS.get(piece[0], piece[0])
    name = (" " if piece["wrapped"] else "") + _COMMANDS.get(name, name).replace("\\_", "_")
    index = "".join((piece["index"] or piece["digit"] or "").split())
    if "," in index:
        return f"{name}{piece['primes']}[{index}]"
    return name + (index and f"_{index}") + piece["primes"]  # LaTeX prints P_{1} and P_1 alike
