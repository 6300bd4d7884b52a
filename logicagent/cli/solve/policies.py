"""The policy that `--evaluate` names."""

import json
import re
from collections.abc import Iterator
from os.path import exists
from typing import Any

from logicagent.errors import InputError
from logicagent.render.solved.layout import Layout, Map
from logicagent.source import Line, Source
from logicagent.wording import listing
from logicagent.worlds.model_csv import table_rows

Choice = dict[int, float]  # the chance of each action, by its number
_ARROWS = str.maketrans("^<v>", "↑←↓→")


def read_policy(given: str, layout: Layout) -> Any:
    """A policy as `evaluate` takes it, from the word uniform, an action to take always, or a file.

    A file holds JSON, a map of arrows, or a state and an action on each line.
    """
    if given.lower() == "uniform":
        return "uniform"
    deciding = [state for state in layout.states if layout.decides(state)]
    if given.lower() in map(str.lower, layout.actions):
        chosen = dict.fromkeys(deciding, _choice(given, layout))
    elif exists(given):
        chosen = _read(Source.read(given), layout)
    else:
        cause = f"a policy is uniform, a file, or one of {listing(layout.actions, 8)}"
        raise InputError(f"{cause}; {given[:60]!r} is none of these")
    if missing := [layout.name(state) for state in deciding if state not in chosen]:
        raise InputError(f"the policy has no action for {listing(missing, 5)}", given)
    mdp = layout.mdp
    first = [{action: 1.0} for action in mdp.action[mdp.first[:-1]].tolist()]
    return {
        mdp.state_name(state): {mdp.action_name(action): p for action, p in choice.items()}
        for state, choice in (dict(enumerate(first)) | chosen).items()
    }


def _read(source: Source, layout: Layout) -> dict[int, Choice]:
    if re.match(r"\s*(\{|\[\s*\d+\s*,\s*\d+\s*,)", source.text):
        return _from_json(source, layout)
    if isinstance(layout, Map) and re.search(r"[↑←↓→^<>]|\bv+\b", source.text):
        return dict(_from_arrows(source, layout))
    chosen: dict[int, Choice] = {}
    for line, text in _rows(source):
        parts = re.fullmatch(r"(.+?)\s*[,;:=\t]\s*([^,;:=\t]+)", text)
        if parts is None or (isinstance(layout, Map) and " " in parts[2]):
            parts = re.fullmatch(r"(.+?)\s+(\S+)", text)
        try:
            if parts is None:
                raise InputError("a line of a policy has a state and then an action")
            if (state := layout.find(parts[1])) in chosen:
                raise InputError(f"a second action for {layout.name(state)}")
            chosen[state] = _choice(parts[2], layout)
        except InputError as error:
            raise line.error(error.cause) from None
    return chosen


def _rows(source: Source) -> list[tuple[Line, str]]:
    """Each line's state and action, as one text. What stands above a header is a title."""
    rows: list[tuple[Line, str]] = []
    headers = []  # the number of rows above each
    for line in source.lines():
        text = line.text.replace('"', "").strip(" \t,;")
        headings = re.split(r"\s*[,;\t|]\s*", text.lower())
        if re.fullmatch(r"(?i)state\W+action", text):
            headers.append(len(rows))
        elif {"state", "action"} <= set(headings):  # in another order, or among other columns
            return [(at, "\t".join(cells)) for at, cells in table_rows(source, ["state", "action"])]
        elif text and not text.startswith(("# ", "```")):
            rows.append((line, text))
    return rows[min(headers, default=0) :]


def _from_json(source: Source, layout: Layout) -> dict[int, Choice]:
    """What `solve --format json` writes, or just its `policy`."""
    try:
        found = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise source.error_at(error.pos, f"this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise source.error("this is not the JSON of a policy") from None
    if (
        isinstance(found, dict)
        and "value" in found
        and isinstance(found.get("policy"), dict | list)
    ):
        found = found["policy"]
    try:
        if isinstance(found, dict):
            return {layout.find(name): _choice(each, layout) for name, each in found.items()}
        layout.mdp.require_state(len(found) - 1)
        return {state: _choice(each, layout) for state, each in enumerate(found)}
    except InputError as error:
        raise source.error(error.cause) from None


def _from_arrows(source: Source, layout: Map) -> Iterator[tuple[int, Choice]]:
    """A cell for each square, the top row first. Those of walls and exits may hold anything."""
    (xs, ys), lines = layout.window, list(source.lines())
    actions = {layout.arrow(action): action for action in range(len(layout.actions))}
    if len(lines) != len(ys):
        raise source.error(f"the map has {len(ys)} rows, and these arrows have {len(lines)}")
    for y, line in zip(reversed(ys), lines):
        for x, cell in zip(xs, _cells(line, len(xs))):
            if (state := layout.state((x, y))) is not None and layout.decides(state):
                if (arrow := cell.translate(_ARROWS)) not in actions:
                    raise line.error(f"[{x},{y}] has {cell[:20]!r}, and needs one of ^ > v <")
                yield state, {actions[arrow]: 1}


def _cells(line: Line, width: int) -> list[str]:
    cells = re.findall(r"[^\s,;|'\"\[\]]+", line.text)
    cells = list(cells[0]) if len(cells) == 1 and width > 1 else cells
    if len(cells) != width:
        raise line.error(f"the map is {width} across, and this row is {len(cells)}")
    return cells


def _choice(given: object, layout: Layout) -> Choice:
    if not isinstance(given, dict):
        return {_action(given, layout): 1}
    if not all(type(chance) in (int, float) for chance in given.values()):
        raise InputError("the chance of an action must be a number")
    return {_action(name, layout): chance for name, chance in given.items()}


def _action(given: object, layout: Layout) -> int:
    """By name, or else by number."""
    names, text = layout.actions, str(given)
    for spellings in names, [each.lower() for each in names], list(map(str, range(len(names)))):
        for spelling in text, text.lower():
            if spelling in spellings:
                return spellings.index(spelling)
    raise InputError(f"there is no action {text[:40]!r}; the actions are {listing(names, 8)}")
