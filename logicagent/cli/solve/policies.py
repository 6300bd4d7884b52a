"""The policy that `--evaluate` names."""

import csv
import json
import re
from collections.abc import Iterator
from os.path import exists
from typing import Any

from logicagent.errors import InputError
from logicagent.render.policy.view import MapView, View
from logicagent.source import Line, Source
from logicagent.wording import listing
from logicagent.worlds.mdp import table_rows
from logicagent.worlds.options import Names

# What each form of file comes down to: a place in it, a state, an action and its chance.
Entry = tuple[Line | Source, str, str, object]
Choices = dict[int, dict[int, float]]  # each state's chance of each action, by their numbers
_ARROWS = str.maketrans("^<v>", "↑←↓→")


def read_policy(given: str, view: View) -> Any:
    """A policy as `evaluate` takes it, from the word uniform, an action to take always, or a file.

    A file holds JSON, a map of arrows, or a state and an action on each line.
    """
    if given.lower() == "uniform":
        return "uniform"
    mdp, deciding = view.mdp, list(filter(view.decides, view.states))
    numbers = {name: number for number, name in enumerate(view.actions)}
    if not any(name.isdigit() for name in numbers):  # else a number could mean either
        numbers |= {str(number): number for number in numbers.values()}
    actions = Names("action", numbers)
    if given in actions:
        chosen: Choices = {state: {actions.find(given): 1} for state in deciding}
    elif exists(given):
        chosen = _read(Source.read(given), view, actions)
    else:
        cause = f"a policy is uniform, a file, or one of {listing(view.actions, 8)}"
        raise InputError(f"{cause}; {given[:60]!r} is none of these")
    if missing := [view.name(state) for state in deciding if state not in chosen]:
        raise InputError(f"the policy has no action for {listing(missing, 5)}", given)
    first = [{action: 1.0} for action in mdp.action[mdp.first[:-1]].tolist()]  # for exits
    return {
        mdp.state_name(state): {mdp.action_name(action): p for action, p in choice.items()}
        for state, choice in (dict(enumerate(first)) | chosen).items()
    }


def _read(source: Source, view: View, actions: Names) -> Choices:
    if re.match(r"\s*(\{|\[\s*\d+\s*,\s*\d+\s*,)", source.text):
        entries = _from_json(source, view)
    elif isinstance(view, MapView) and re.search(r"[↑←↓→^<>]|\bv+\b", source.text):
        entries = _from_arrows(source, view)
    else:
        entries = _from_rows(source, actions)
    chosen: Choices = {}
    for place, state, action, chance in entries:
        looks_like_comment = isinstance(place, Line) and place.text.startswith(("# ", "```"))
        if looks_like_comment and (isinstance(view, MapView) or state not in view.names):
            continue
        try:
            choice, number = chosen.setdefault(view.find(state), {}), actions.find(action)
            if number in choice or (chance == 1 and 1 in choice.values()):
                raise InputError(f"a second action for {state}")
            choice[number] = float(str(chance).replace(",", "."))
        except InputError as error:
            raise place.error(error.cause) from None
        except ValueError:
            raise place.error(f"the chance of {action} in {state} is not a number") from None
    return chosen


def _from_rows(source: Source, actions: Names) -> Iterator[Entry]:
    """What stands above a header is a title."""
    lines, header = list(source.lines()), re.compile(r"(?i)\W*state\W+action\W*")
    for count, line in enumerate(lines):
        headings = {cell.strip(' "') for cell in re.split(r"[,;\t|]", line.text.lower())}
        if header.fullmatch(line.text):
            del lines[:count]
            break
        if {"state", "action"} <= headings:  # in another order, or among other columns
            chance = ["probability"] if headings & {"probability", "prob", "p"} else []
            for row, cells in table_rows(source, ["state", "action", *chance]):
                yield row, cells[0], cells[1], cells[2] if chance else 1
            return
    for line in lines:
        if (text := line.text.strip(" \t,;|")) and not header.fullmatch(text):
            try:
                yield line, *_state_and_action(text, actions), 1
            except csv.Error as error:
                raise line.error(f"this is no row of a CSV file: {error}") from None


def _state_and_action(text: str, actions: Names) -> tuple[str, str]:
    """The delimiter is one that leaves an action in the last cell. The rest is the state, which
    may hold that delimiter too, as in 1,1,North."""
    readings = []
    for delimiter in filter(text.__contains__, "\t;|,:= "):
        *state, action = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        readings.append((delimiter.join(state).strip(), action.strip()))
    return max(readings, key=lambda reading: reading[1] in actions, default=(text, ""))


def _from_json(source: Source, view: View) -> Iterator[Entry]:
    """What `solve --format json` writes, or just its `policy`."""
    try:  # an object is read as a tuple of pairs, since a dict would hide a repeated key
        policy = json.loads(source.text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise source.error_at(error.pos, f"this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise source.error("this is not the JSON of a policy") from None
    fields = dict(policy) if isinstance(policy, tuple) else {}
    if "value" in fields and isinstance(fields.get("policy"), tuple | list):
        policy = fields["policy"]
    if isinstance(policy, list):  # numbers, which stand for the actions that the file lists
        if len(policy) not in (len(view.states), view.mdp.n_states):
            raise source.error(f"this has {len(policy)} actions, for {len(view.states)} states")
        listed = fields.get("actions")
        names = dict(enumerate(listed if isinstance(listed, list) else view.actions))
        named = (names.get(action, action) if type(action) is int else action for action in policy)
        policy = zip(map(view.key, view.states), named)
    for state, choice in policy:
        for action, chance in choice if isinstance(choice, tuple) else [(choice, 1)]:
            yield source, state, str(action), chance


def _from_arrows(source: Source, view: MapView) -> Iterator[Entry]:
    """A cell for each square, the top row first. Those of walls and exits may hold anything."""
    (xs, ys), lines = view.window, list(source.lines())
    actions = {view.arrow(number): name for number, name in enumerate(view.actions)}
    if len(lines) != len(ys):
        raise source.error(f"the map has {len(ys)} rows, and these arrows have {len(lines)}")
    for y, line in zip(reversed(ys), lines):
        cells = re.findall(r"[^\s,;|'\"\[\]]+", line.text)
        cells = list(cells[0]) if len(cells) == 1 and len(xs) > 1 else cells
        if len(cells) != len(xs):
            raise line.error(f"the map is {len(xs)} across, and this row is {len(cells)}")
        for x, cell in zip(xs, cells):
            if (state := view.state((x, y))) is not None and view.decides(state):
                if (arrow := cell.translate(_ARROWS)) not in actions:
                    raise line.error(f"[{x},{y}] has {cell[:20]!r}, and needs one of ^ > v <")
                yield source, view.key(state), actions[arrow], 1
