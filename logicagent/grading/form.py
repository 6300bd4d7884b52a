"""The form on which students answer: each answer starts at its question's name and a colon."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.source import Source

FORM = "answers.txt"
_STUDENT = "student"
_COMMENT = re.compile(r"(?:^|\s)#.*")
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
    doubts: dict[str, str]  # why it is not clear what a question's answer is


def check_name(name: str, others: Sequence[str]) -> None:
    if _BEGINS_AN_ANSWER.fullmatch(name) or not re.fullmatch(r"\w(?:[\w .()-]*[\w)])?", name):
        cause = f"{name!r} cannot be told from a line of an answer"
        raise InputError(f"{cause}; give the question a name such as q1, or a file")
    if name.casefold() in map(str.casefold, others):
        raise InputError(f"another question's name differs from {name!r} only in case")


def read_form(source: Source, names: Sequence[str]) -> Form:
    named = {name.casefold(): name for name in (*names, _STUDENT)}
    label = re.compile(rf"\s*({'|'.join(map(re.escape, named))})\s*:", re.IGNORECASE)
    lines = [_COMMENT.sub("", line) for line in source.text.split("\n")]
    owners: list[str | None] = []  # for each line, the question in whose answer it stands
    parts: dict[str, list[str]] = {}
    doubts: dict[str, str] = {}
    current = None
    for number, line in enumerate(lines, 1):
        if found := label.match(line):
            name, line = named[found[1].casefold()], line[found.end() :].lstrip()
            if name in parts:
                cause = f"{name} is given a second time, on line {number}"
                doubts |= dict.fromkeys([name, current or name], cause)
            parts.setdefault(name, [""] * (number - 1))
            current = name
        owners.append(current)
        if current:
            parts[current].append(line)
    answers = {name: "\n".join(part).rstrip() for name, part in parts.items()}
    for name in names:
        if not answers.get(name):
            doubts |= _near_misses(name, lines, owners)
    if not answers.keys() - {_STUDENT} and any(map(str.strip, lines)) and not doubts:
        doubts = dict.fromkeys(names, "no line begins with a question's name and a colon")
    student = answers.pop(_STUDENT, "").strip().partition("\n")[0].strip()
    return Form(student or None, answers, doubts)


def _near_misses(name: str, lines: Sequence[str], owners: Sequence[str | None]) -> dict[str, str]:
    """`q2.` or `(Q 2)`, where q2 has no answer, is in doubt, and so is the answer that it is in."""
    letters = r"[\s._-]*".join(map(re.escape, re.sub(r"\W|_", "", name)))
    near = re.compile(rf"[\s(\[*]*{letters}(?![^\W_]|\s*:\s*$)", re.IGNORECASE)
    for number, (line, owner) in enumerate(zip(lines, owners), 1):
        if near.match(line):
            cause = f"line {number} may be meant to begin with {name} and a colon"
            return dict.fromkeys([name, owner or name], cause)
    return {}
