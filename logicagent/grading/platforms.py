"""How learning platforms name what students hand in, and the text that students type there."""

import html
import re
from collections.abc import Iterable
from os.path import commonprefix
from pathlib import Path

_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"
_CANVAS_FILE = r"_(?:\d+_(?P<file>.+)|(?P<typed>text\.html.*)|link\.html)(?<!/)"
# An entry's name, with a slash after it if it is a folder. The first pattern that fits counts.
_PATTERNS = {
    "Moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:(?P<typed>onlinetext)|file)"
    r"_?(?P<file>.+?)??/?",
    "Blackboard": r"(?P<titled>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<file>.+)|(?P<typed>\.txt.*))",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    rf"(?P<month>{'|'.join(_MONTHS)})\w*\.? (?P<day>\d+), (?P<year>\d+) "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)\s?(?P<half>[AP]M)(?: - (?P<file>.+?))?/?",
    "Canvas, anonymous": r"(?:LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)" + _CANVAS_FILE,
    "Canvas": r"(?P<name>.+?)(?:_LATE)?_(?P<id>\d+)" + _CANVAS_FILE,
}

Fields = dict[str, str]  # the groups of a pattern
Attempt = dict[Path, Fields]  # the entries that a student handed in together


def fields_of(entry: Path) -> Fields:
    """What its name says, which is nothing if no platform named it."""
    name = f"{entry.name}/" if entry.is_dir() else entry.name
    matches = (re.fullmatch(pattern, name) for pattern in _PATTERNS.values())
    return next((match.groupdict("") for match in matches if match), {})


def last_attempts(entries: Iterable[Path]) -> dict[tuple[str, str], Attempt]:
    """By the student's name and id. Entries that no platform named are left out."""
    named = {entry: fields for entry in entries if (fields := fields_of(entry))}
    # Blackboard joins the title to the user's name with "_", which either may contain.
    titled = [fields["titled"] for fields in named.values() if "titled" in fields]
    shared = commonprefix(titled)  # noqa: RUF071 (they are not paths)
    title = shared[: shared.rfind("_") + 1]
    attempts: dict[tuple[str, str], dict[tuple[int, ...], Attempt]] = {}
    for entry, fields in named.items():
        user = fields.get("titled", "").removeprefix(title)
        student = fields.get("name", user), fields.get("id", user)
        attempts.setdefault(student, {}).setdefault(_time(fields), {})[entry] = fields
    return {student: by_time[max(by_time)] for student, by_time in attempts.items()}


def _time(fields: Fields) -> tuple[int, ...]:
    """Canvas and Moodle give no time, as their downloads hold only the last attempt."""
    if "month" not in fields:
        return tuple(map(int, re.findall(r"\d+", fields.get("time", ""))))
    year, day, hour, minute = (int(fields[part]) for part in ("year", "day", "hour", "minute"))
    hour = hour % 12 + 12 * (fields["half"] == "PM")
    return year, _MONTHS.index(fields["month"]) + 1, day, hour, minute


def typed_text(page: Path) -> str:
    """What the student typed, from a web page or from its field in a Blackboard receipt."""
    text = page.read_text("utf-8-sig", "replace")
    if page.suffix == ".txt":
        text = text.partition("\nSubmission Field:")[2].partition("\nComments:")[0]
        text = text.replace("There is no student submission text data for this assignment.", "")
    text = re.sub(r"(?s)\A.*</head>(?:\s*<body>\s*<h1>.*?</h1>)?", "", text)  # Canvas's heading
    text = re.sub(r"(?i)</t[dh]>\s*", " ", text)
    text = re.sub(r"(?i)</?(?:br|p|div|li|tr|pre|h\d)\b[^<>]*>", "\n", text)
    lines = html.unescape(re.sub(r"(?i)</?[a-z!][^<>]*>", "", text)).split("\n")
    return "\n".join(line for line in lines if line.strip())
