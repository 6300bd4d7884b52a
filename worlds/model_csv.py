"""A model as a spreadsheet saves it: a row for each transition, under a header."""

import csv
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache
from unicodedata import normalize
from warnings import warn

from logicagent.errors import InputWarning
from logicagent.planning.tabular.model import MDP
from logicagent.source import Line, Source

ROUNDING = 1.001e-3  # how far from 1 a sum may be, so that three times 0.333 passes
COLUMNS = {  # each with the other headings that it goes by, less spaces and punctuation
    "state": ("s", "from", "fromstate", "currentstate"),
    "action": ("a",),
    "next_state": ("nextstate", "s'", "next", "to", "tostate"),
    "probability": ("p", "prob"),
    "reward": ("r",),
}
_HEADINGS = {each: name for name, others in COLUMNS.items() for each in (name, *others)}
_NUMBER = re.compile(
    r"[-+]?(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[-+]?\d{1,2})?|[-+]?\d{1,40}/\d{1,40}"
)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_ENDS_COMPARED = 10  # with every state, which is slow


def parse_csv(source: Source) -> MDP:
    """States are numbered as they first have a row, and those that have none come last."""
    transitions, lines, departures, arrivals = [], {}, {}, {}
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for line, (state, action, to, probability, reward) in table_rows(source, list(COLUMNS)):
        chance = _number(probability, "probability", line)
        if not 0 <= chance <= 1:
            raise line.error(f"the probability {probability} is not from 0 to 1")
        transitions.append((state, action, to, chance, _number(reward, "reward", line)))
        lines[state, action] = departures[state] = arrivals[to] = line
        totals[state, action] += chance
    if not transitions:
        raise source.error("there are no transitions under the header")
    for (state, action), total in totals.items():
        if abs(total - 1) > ROUNDING:
            cause = f"the probabilities of {action!r} in {state!r} sum to {total:g}, not 1"
            raise lines[state, action].error(cause)
    _check_starts(departures, arrivals)
    _check_ends(departures, {to: line for to, line in arrivals.items() if to not in departures})
    scaled = ((s, a, to, p / totals[s, a], r) for s, a, to, p, r in transitions)
    return MDP.from_transitions(scaled, departures)


def _check_starts(states: Mapping[str, Line], reached: Collection[str]) -> None:
    """A misspelt state would take an action away from the one that was meant."""
    alike = {_plain(state): state for state in states if state in reached}
    for state, line in states.items():
        if state not in reached and (known := alike.get(_plain(state))):
            raise line.error(f"no row leads to {state!r}; is it {known!r}? If not, rename it")


def _check_ends(states: Collection[str], ends: Mapping[str, Line]) -> None:
    """A misspelt next state would pass for the end of an episode."""
    alike = {_plain(state): state for state in states}
    for count, (end, line) in enumerate(ends.items()):
        if known := alike.get(_plain(end)):
            advice = "if it ends the episode, give it a row that leads to itself"
            raise line.error(f"there is no state {end!r}; is it {known!r}? Or {advice}")
        if count < _ENDS_COMPARED and len(end) < 100:
            numbers = re.findall(r"\d+", end)  # s10 is no misspelling of s1
            numbered_alike = (state for state in states if re.findall(r"\d+", state) == numbers)
            for known in get_close_matches(end, numbered_alike, 1, 0.75):
                cause = f"{end!r} has no row, so it ends the episode; or is it {known!r}?"
                warn(str(line.error(cause)), InputWarning, stacklevel=4)


def table_rows(source: Source, columns: Sequence[str]) -> Iterator[tuple[Line, list[str]]]:
    """Each row under the header, with its cells in these of the `COLUMNS`."""
    lines = source.lines()
    delimiter, headings = _header(source, lines, columns)
    places = [headings.index(name) for name in columns]
    for line in lines:
        cells = _cells(line, delimiter)
        if not any(cells) or line.text.startswith(("# ", "```")) or _named(cells) == headings:
            continue
        if any(cells[len(headings) :]):
            cause = f"this row has {len(cells)} cells, and the header has {len(headings)}"
            raise line.error(f"{cause}; put a cell that holds {delimiter!r} in quotes")
        cells += [""] * (len(headings) - len(cells))
        for name, place in zip(columns, places):
            if not cells[place]:
                raise line.error(f"the {name} is missing")
        yield line, [cells[place] for place in places]


def _header(source: Source, lines: Iterator[Line], columns: Sequence[str]) -> tuple[str, list[str]]:
    """The delimiter and the columns' names. What stands above the header is a title."""
    wanted, fault = ", ".join(columns), None
    for line in lines:
        for delimiter in ",;\t|":
            headings = _named(_cells(line, delimiter))
            missing = [name for name in columns if headings.count(name) != 1]
            if not missing:
                return delimiter, headings
            if 2 * len(missing) <= len(columns) and not fault:
                fault = line.error(f"the header needs one column {missing[0]!r}, as in: {wanted}")
    raise fault or source.error(f"no line is the header: {wanted}")


def _cells(line: Line, delimiter: str) -> list[str]:
    try:
        [cells] = csv.reader([line.text], delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise line.error(f"this is no row of a CSV file: {error}") from None
    return [normalize("NFC", cell.strip()) for cell in cells]


def _named(cells: list[str]) -> list[str]:
    """The column that each cell names, if it is a heading. Empty cells at the end are none."""
    count = max((place + 1 for place, cell in enumerate(cells) if cell), default=0)
    return [_HEADINGS.get(_plain(cell), "") for cell in cells[:count]]


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[\s\0_*]|(?<=[a-z])[-.](?=[a-z]|$)", "", name.lower())


def _number(cell: str, what: str, line: Line) -> float:
    if what == "reward" and _THOUSANDS.fullmatch(cell):
        readings = f"{cell.replace(',', '')} or {cell.replace(',', '.')}"
        raise line.error(f"the reward {cell} can be read in two ways; write {readings}")
    if (value := _value(cell)) is None:
        raise line.error(f"the {what} {cell!r} is not a number, such as 0.25, 1/4 or 25%")
    return value


@lru_cache(maxsize=4096)  # a model has the same few numbers on row after row
def _value(cell: str) -> float | None:
    """Of a decimal with a point or a comma, a fraction, or a percentage."""
    text = re.sub(r" *([-+/%]) *", r"\1", cell.lower()).replace(",", ".")
    digits = text.removesuffix("%")
    if not _NUMBER.fullmatch(digits) or re.search(r"/0+$", digits):
        return None
    return float(Fraction(digits) / (1 if digits == text else 100))
