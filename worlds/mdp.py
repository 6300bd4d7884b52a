"""A world given as a table of transitions, and the CSV in which a spreadsheet saves one.

The planners own the type `MDP`, and users import it from here.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from os import PathLike
from pathlib import Path
from unicodedata import normalize
from warnings import warn

from logicagent.errors import InputWarning
from logicagent.planning.tabular.model import END, LARGEST_REWARD, MDP, TYPED_TOLERANCE
from logicagent.source import Line, Source
from logicagent.worlds.pomdp_reader import parse_mdp

__all__ = ["MDP", "read_model", "table_rows"]

COLUMNS = {  # each with the other headings that it goes by, less spaces and punctuation
    "state": ("s", "from", "fromstate", "statefrom", "currentstate"),
    "action": ("a",),
    "next_state": ("nextstate", "s'", "next", "to", "tostate", "stateto"),
    "probability": ("p", "prob"),
    "reward": ("r",),
    "done": (),  # the only one that is optional. Its headings are `_DONE`
}
_HEADINGS = {heading: name for name, others in COLUMNS.items() for heading in (name, *others)}
_DONE = re.compile(r"(is|has|episode)*(done|terminated|terminal|ended|finished|\Bend)(s|flag)?\??")
_HEADER_WITHIN = 100_000  # characters from the top
_TRUE, _FALSE = ("true", "t", "yes", "y", "1"), ("false", "f", "no", "n", "0", "")
_NUMBER = re.compile(r"([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)(?:/(0*[1-9]\d*))?(%?)")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_ENDS_COMPARED = 10  # with every state, which is slow

Row = tuple[Line, list[str]]


def read_model(path: str | PathLike[str]) -> MDP:
    """The model in a `.mdp` file (Cassandra's format), or in a CSV of transitions.

    States and actions are named by strings. `discount` is the file's γ, or None if it gives none.
    """
    source = Source.read(path)
    return parse_mdp(source) if Path(path).suffix.lower() == ".mdp" else _parse_csv(source)


def _parse_csv(source: Source) -> MDP:
    """States are numbered as they first have a row, and those that have none come last."""
    rows = _without_comments(list(table_rows(source, list(COLUMNS))))
    if not rows:
        raise source.error("there are no transitions under the header")
    states = {_whole(cells[0]): cells[0] for _, cells in reversed(rows)}  # as first spelt
    actions: dict[str, str] = {}  # likewise
    end = END
    while end in states:
        end += "'"
    transitions, lines, departures, arrivals = [], {}, {}, {}
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for line, (state, action, to, probability, reward, done) in rows:
        state, to = states[_whole(state)], states.get(_whole(to), to)
        action = actions.setdefault(_whole(action), action)
        chance = _number(probability, "probability", line)
        if not 0 <= chance <= 1:
            raise line.error(f"the probability {probability} is not from 0 to 1")
        if _is_true(done, line) and _whole(to) in states:
            to = end  # the episode ends, though other rows go on from that state
        else:
            arrivals[to] = line
        transitions.append((state, action, to, chance, _number(reward, "reward", line)))
        lines[state, action] = departures[state] = line
        totals[state, action] += chance
    for (state, action), total in totals.items():
        if abs(total - 1) > TYPED_TOLERANCE:
            cause = f"the probabilities of {action!r} in {state!r} sum to {total:g}, not 1"
            raise lines[state, action].error(cause)
    _check_starts(departures, arrivals)
    _check_ends(departures, {to: line for to, line in arrivals.items() if to not in departures})
    scaled = ((s, a, to, p / totals[s, a], r) for s, a, to, p, r in transitions)
    return MDP.from_transitions(scaled, departures)


def _without_comments(rows: list[Row]) -> list[Row]:
    """`# a` is a state's name, unless no row leads to it and the file has a state `a`."""
    reached = {cells[2] for _, cells in rows}
    commented = {f"# {name}" for _, cells in rows for name in (cells[0], cells[2])} - reached
    return [(line, cells) for line, cells in rows if cells[0] not in commented]


def _whole(name: str) -> str:
    """A data frame may write one whole number as 2 in one column and as 2.0 in another."""
    digits, point, decimals = name.partition(".")
    return digits if point and digits.lstrip("-").isdigit() and not decimals.strip("0") else name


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


def table_rows(source: Source, columns: Sequence[str]) -> Iterator[Row]:
    """Each row under the header, with its cells in these of the `COLUMNS`."""
    required = [name for name in columns if name != "done"]
    first, delimiter = _header(source, required)
    records = _records(source, first, delimiter)
    header, titles = next(records)
    headings = _named(titles)
    if headings.count("done") > 1:
        raise header.error("two columns say whether the episode is done; keep one")
    for line, cells in records:
        if not any(cells) or cells == titles:
            continue
        named = dict(zip(headings, cells))
        missing = [name for name in required if not named.get(name)]
        too_long = any(cells[len(headings) :])
        if (missing or too_long) and line.text.startswith(("# ", "```")):
            continue
        if too_long:
            cause = f"this row has {len(cells)} cells, and the header has {len(headings)}"
            raise line.error(f"{cause}; put a cell that holds {delimiter!r} in quotes")
        if missing:
            raise line.error(f"the {missing[0]} is missing")
        yield line, [named.get(name, "") for name in columns]


def _header(source: Source, columns: Sequence[str]) -> tuple[int, str]:
    """Its line's number and its delimiter. What stands above it is a title."""
    head = source.text[:_HEADER_WITHIN].replace("\0", "")  # which csv refuses on Python 3.10
    wanted, mistake = ", ".join(columns), None
    for line in Source(head, source.name).lines():
        for delimiter in ",;\t|":
            headings = _named(
                next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))
            )
            missing = [name for name in columns if headings.count(name) != 1]
            if not missing:
                return line.number, delimiter
            if 2 * len(missing) <= len(columns) and not mistake:
                mistake = line.error(f"the header needs one column {missing[0]!r}, as in: {wanted}")
    raise mistake or source.error(f"no line is the header: {wanted}")


def _records(source: Source, first: int, delimiter: str) -> Iterator[Row]:
    """The records from line `first` on, each with its own first line: a cell may span several."""
    lines = [f"{text}\n" for text in source.text.split("\n")]
    start = first - 1
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    while start < len(lines):
        line = Line(lines[start][:-1], start + 1, source.name)
        try:
            cells, stop = next(reader), first - 1 + reader.line_num
            if stop > start + 1:  # a quote that was left open would swallow the rows below it
                next(
                    csv.reader(
                        lines[start:stop], delimiter=delimiter, strict=True, skipinitialspace=True
                    )
                )
        except csv.Error as error:
            raise line.error(f"this is no row of a CSV file; is a quote open? ({error})") from None
        yield line, [normalize("NFC", cell.strip()) for cell in cells]
        start = stop


def _named(cells: list[str]) -> list[str]:
    """The column that each cell names, if it is a heading. Empty cells at the end are none."""
    count = max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)
    plain = list(map(_plain, cells[:count]))
    names = ["done" if _DONE.fullmatch(cell) else _HEADINGS.get(cell, "") for cell in plain]
    by_id = [_HEADINGS.get(re.sub("^id|id$", "", cell), "") for cell in plain]
    # `state_id` is the state, unless another column is headed `state`.
    taken = set(names)
    return [name or ("" if other in taken else other) for name, other in zip(names, by_id)]


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[\s\0_*]|(?<=[a-z])[-.](?=[a-z]|$)", "", name.lower())


def _is_true(cell: str, line: Line) -> bool:
    if (word := _whole(cell.lower())) not in _TRUE + _FALSE:
        raise line.error(f"whether the episode is done is true or false, not {cell!r}")
    return word in _TRUE


def _number(cell: str, what: str, line: Line) -> float:
    if what == "reward" and _THOUSANDS.fullmatch(cell):
        readings = f"{cell.replace(',', '')} or {cell.replace(',', '.')}"
        raise line.error(f"the reward {cell} can be read in two ways; write {readings}")
    if (value := _value(cell)) is None:
        raise line.error(f"the {what} {cell!r} is not a number, such as 0.25, 1/4 or 25%")
    if not abs(value) <= LARGEST_REWARD:
        raise line.error(f"the {what} {cell:.40} is too large")
    return value


@lru_cache(maxsize=4096)  # a model has the same few numbers on row after row
def _value(cell: str) -> float | None:
    """Of a decimal with a point or a comma, a fraction, or a percentage."""
    text = re.sub(r" ?([-+/%]) ?", r"\1", " ".join(cell.lower().split())).replace(",", ".")
    if not (match := _NUMBER.fullmatch(text)):
        return None
    return float(match[1]) / float(match[2] or 1) / (100 if match[3] else 1)
