"""The form on which students answer: each answer starts at its question's name and a colon."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from logicagent import limits
from logicagent.source import decoded, plain

FORM = "answers.txt"
STUDENT = "student"  # the label of the id that chooses the problems
DRAWN_FOR = "These problems are for {} alone"  # on the form, it shows up a mistyped id
ID = re.compile(r"\w[\w .@+'\u0300-\u036f-]{0,99}")  # it is fit to name a folder
_COMMENT = re.compile(r"(?:^|(?<=[\s:]))#.*")
# What may begin a line of an answer: a number, a square, a letter, a verdict or a proof's heading.
_BEGINS_AN_ANSWER = re.compile(
    r"[\W\d_]*|\w|goal|premises?|proof|show|prove|therefore|conclusion|query|kb|given|assume"
    r"|true|false|yes|no|not|entailed|refuted|unknown|inconsistent|valid|unsatisfiable"
    r"|contingent|neither|let|forall|exists|student",
    re.IGNORECASE,
)


class Form(NamedTuple):
    student: str | None
    answers: dict[str, str]  # by name, each at the line where it stands in the file
    doubts: dict[str, str]  # by name or `STUDENT`, why it is not clear what was given


def folded(name: str) -> str:
    """What is the same in a name or an id however it is typed."""
    return " ".join(normalize("NFC", plain(name)).casefold().split()).rstrip(".")


def can_be_label(name: str) -> bool:
    return bool(re.fullmatch(r"\w[\w .()-]*", name)) and not _BEGINS_AN_ANSWER.fullmatch(name)


def text_of(path: Path) -> str:
    """A byte that is not UTF-8 spoils only the answer that it is in, and in a comment nothing."""
    with decoded(path.open("rb"), "replace") as stream:
        return plain(stream.read(limits.ASSIGNMENT_CHARACTERS + 1))


def read_form(text: str, names: Sequence[str]) -> Form:
    limits.require(len(text), limits.ASSIGNMENT_CHARACTERS, f"characters or more in {FORM}")
    named = {folded(name): name for name in (*names, STUDENT)}
    lines: list[tuple[str | None, str]] = []  # each with the name in whose answer it stands
    parts: dict[str, list[str]] = {}
    doubts: dict[str, str] = {}
    current = None
    for number, line in enumerate(_COMMENT.sub("", text).split("\n"), 1):
        label, colon, rest = line.partition(":")
        if colon and (name := named.get(folded(label))):
            if name in parts:
                cause = f"{name} is given a second time, on line {number}"
                doubts |= dict.fromkeys({name, current or name} - {STUDENT} | {name}, cause)
            parts.setdefault(name, [""] * (number - 1))
            current, line = name, rest.lstrip()
        lines.append((current, line))
        if current:
            parts[current].append(line)
    answers = {name: "\n".join(part).rstrip() for name, part in parts.items()}
    student, _, below = answers.pop(STUDENT, "").strip().partition("\n")
    doubts |= _doubtful_id(student := student.strip(), text)
    for name in names:
        if not answers.get(name):
            doubts |= _near_miss(name, lines) or _out_of_place(name, lines, text)
    if not answers and (below or any(line.strip() for owner, line in lines if not owner)):
        doubts |= dict.fromkeys(names, "no line begins with a question's name and a colon")
    return Form(student or None, answers, doubts)


def _doubtful_id(student: str, text: str) -> dict[str, str]:
    if "\N{REPLACEMENT CHARACTER}" in student:
        return {STUDENT: f"the id cannot be read, as {FORM} is not UTF-8 text"}
    printed = re.search(DRAWN_FOR.format("(.{1,100})"), text.replace("\n# ", " "))
    if printed and folded(printed[1]) != folded(student):
        return {STUDENT: f"the form was made for {printed[1]}, but gives the id {student}"}
    if student and not ID.fullmatch(student):
        return {STUDENT: f"no sheet can have the id {student}, so the problem is not known"}
    return {}


def _out_of_place(name: str, lines: Sequence[tuple[str | None, str]], text: str) -> dict[str, str]:
    """An answer may have been typed between its question and its empty label, where it would
    count as part of the answer before. Or it may have been taken for a comment."""
    is_under_the_question = False
    for number, ((owner, line), typed) in enumerate(zip(lines, text.split("\n")), 1):
        if owner == name:
            cause = f"all after the # on line {number} is a comment"
            return {name: cause} if "#" in typed else {}
        if is_under_the_question and line.strip():
            cause = f"line {number} may be meant to follow {name} and its colon"
            return dict.fromkeys({name, owner or name} - {STUDENT}, cause)
        if heading := re.fullmatch(r"# (.*) \(\S+ points?\)", typed):
            is_under_the_question = heading[1] == name
    return {}


def _near_miss(name: str, lines: Sequence[tuple[str | None, str]]) -> dict[str, str]:
    """Where q2 has no answer, a line that begins `q2.`, `(Q 2)`, `Question 2` or `2:`, or that
    has `q2:` further on, puts q2 in doubt, and the answer that the line is in too."""
    runs = re.findall(r"\d+|[^\W\d_]+", name)
    spelt = r"[\W_]{0,3}".join("q(?:uestion)?" if run.lower() == "q" else run for run in runs)
    near = re.compile(rf"^\W*{spelt}(?![^\W_])|^\W*{runs[-1]}\s*:|\b{spelt}\s*:", re.IGNORECASE)
    for number, (owner, line) in enumerate(lines, 1):
        if near.search(line):
            cause = f"line {number} may be meant to begin with {name} and a colon"
            return dict.fromkeys({name, owner or name} - {STUDENT}, cause)
    return {}
