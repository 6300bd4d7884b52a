"""Read a POMDP or an MDP in Cassandra's format (pomdp.org/code/pomdp-file-spec.html)."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from math import prod
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning.tabular.model import MDP, TYPED_TOLERANCE, Floats, Ints
from logicagent.source import Source
from logicagent.wording import abridged
from logicagent.worlds.pomdp_reader.syntax import PREAMBLE, TABLES, Statement, quote, sections
from logicagent.worlds.pomdp_reader.table import ANY, WildcardTable

if TYPE_CHECKING:  # an MDP is read without scipy
    from scipy.sparse import csr_array

    from logicagent.planning.pomdp import POMDP


def read_pomdp(path: str | PathLike[str], discount: float | None = None) -> POMDP:
    return parse_pomdp(Source.read(path), discount)


def parse_pomdp(source: Source | str, discount: float | None = None) -> POMDP:
    """A `discount` takes the place of the text's own, which may then be missing."""
    source = Source(source) if isinstance(source, str) else source
    required = [keyword for keyword in PREAMBLE if keyword != "discount" or discount is None]
    header, remaining = sections(source, required)
    if discount is None:
        [discount] = header["discount"].numbers(1, 0, 1)
    reader = _Reader(source, header)
    for statement in remaining:
        reader.enter(statement)
    return reader.pomdp(discount)


def parse_mdp(source: Source) -> MDP:
    """The same format with no observations. Costs become rewards below zero."""
    header, remaining = sections(source, ("values", "states", "actions"))
    discount = header["discount"].numbers(1, 0, 1)[0] if "discount" in header else None
    if "observations" in header:
        raise header["observations"].error("a model with observations is a POMDP: name it .pomdp")
    reader = _Reader(source, header)
    for statement in remaining:
        if statement.keyword == "O":
            raise statement.error("an MDP has no observations, and so no 'O:' lines")
        if statement.keyword == "R" and statement.index[3:] == ["*"]:  # as POMDP tools write it
            statement.index.pop()
        reader.enter(statement)
    return replace(reader.mdp(), discount=discount)


class _Names:
    """The states, actions or observations. Each goes by its name or its number."""

    def __init__(self, kind: str, statement: Statement, limit: int) -> None:
        words = statement.body
        counted = len(words) == 1 and words[0].isdecimal()
        count = int(min(float(words[0]), 1e18)) if counted else len(words)
        if not 1 <= count <= limit:
            raise statement.error(f"there must be from 1 to {limit:,} {kind}s", 0)
        numbers = tuple(map(str, range(count)))
        self.kind, self.names = kind, numbers if counted else tuple(words)
        self.numbers = {"*": ANY} | dict(zip(numbers, range(count)))
        for number, name in enumerate(self.names):
            if name != numbers[number] and (name[0].isdigit() or name[0] in "*+-."):
                raise statement.error(f"a name cannot begin as {quote(name)} does", number)
            if self.numbers.setdefault(name, number) != number:
                raise statement.error(f"two {kind}s are named {quote(name)}", number)
        cases = Counter(name.lower() for name in self.names)
        self.caseless = {n.lower(): self.numbers[n] for n in self.names if cases[n.lower()] == 1}

    def find(self, word: str, statement: Statement, position: int) -> int:
        number = self.numbers.get(word)
        if number is None:
            padded = self.numbers.get(word.lstrip("0") or "0") if word.isdecimal() else None
            number = self.caseless.get(word.lower(), padded)
        if number is None:
            known = ", ".join(abridged(map(quote, self.names), 4, len(self.names)))
            cause = f"there is no {self.kind} {quote(word)} among the {len(self.names)} ({known})"
            raise statement.error(cause, position)
        return number


class _Reader:
    def __init__(self, source: Source, header: dict[str, Statement]) -> None:
        self.source = source
        values = " ".join(header["values"].body).lower().removesuffix("s")
        if values not in ("reward", "cost"):
            raise header["values"].error("the values are either 'reward' or 'cost'", 0)
        self.costs = values == "cost"
        self.states = _Names("state", header["states"], limits.POMDP_STATES)
        kinds = {"state": self.states}
        if "observations" in header:
            self.observations = _Names("observation", header["observations"], limits.POMDP_STATES)
            kinds["observation"] = self.observations
        widest = max(len(axis.names) for axis in kinds.values())
        most = min(limits.POMDP_ACTIONS, limits.POMDP_PROBABILITIES // widest)
        self.actions = _Names("action", header["actions"], most)
        kinds["action"] = self.actions
        self.axes = {
            keyword: [kinds[kind] for kind in TABLES[keyword] if kind in kinds]
            for keyword in TABLES
        }
        self.tables = {
            keyword: WildcardTable(*(len(axis.names) for axis in axes))
            for keyword, axes in self.axes.items()
        }
        self.start = self._start(header.get("start"))

    def _start(self, statement: Statement | None) -> Floats:
        count = len(self.states.names)
        if statement is None or [word.lower() for word in statement.body] == ["uniform"]:
            return np.full(count, 1 / count)
        start: Floats
        first, *others = statement.body
        numeric = first[0].isdigit() or first[0] in "+-."
        one_state = not others and first.isdecimal() and (count > 1 or first == "0")
        if statement.keyword == "start" and numeric and not one_state:
            start = np.array(statement.numbers(count, 0, 1))
            if abs(start.sum() - 1) > TYPED_TOLERANCE:
                raise statement.error(f"the start probabilities sum to {start.sum():g}, not 1")
        else:
            start = np.zeros(count)
            for position, word in enumerate(statement.body):
                state = self.states.find(word, statement, position)
                start[slice(None) if state == ANY else state] = 1
            if statement.keyword == "start exclude":
                start = 1 - start
            if not start.any():
                raise statement.error("this excludes every state")
        return start / float(start.sum())

    def enter(self, statement: Statement) -> None:
        """Put a T, O or R statement into its table."""
        keyword, offset = statement.keyword, statement.offset
        if keyword not in TABLES:
            raise statement.error(f"'{keyword}:' must come once, before the T, O and R lines")
        table, axes = self.tables[keyword], self.axes[keyword]
        if not len(axes) - 2 <= len(statement.index) <= len(axes):
            form = f"{keyword}: {' : '.join(axis.kind for axis in axes)} number"
            raise statement.error(f"expected '{form}', or a row or matrix for its last parts")
        index = [axes[at].find(word, statement, at) for at, word in enumerate(statement.index)]
        shape = table.shape[len(index) :]  # of the body
        bounds = () if keyword == "R" else (0, 1)
        if not shape:
            table.fill(index, statement.numbers(1, *bounds)[0], offset)
            return
        word = statement.body[0].lower() if len(statement.body) == 1 and keyword != "R" else None
        if word == "uniform":
            table.fill(index, 1 / shape[-1], offset)
        elif word == "identity":
            if shape != (shape[-1], shape[-1]):
                raise statement.error("'identity' stands only for a square matrix", len(index))
            table.paste(index, np.arange(shape[0]) * (shape[0] + 1), np.ones(shape[0]), offset)
        else:
            reset = word == "reset" and keyword == "T" and len(shape) == 1
            numbers = self.start if reset else np.array(statement.numbers(prod(shape), *bounds))
            table.paste(index, np.flatnonzero(numbers), numbers[numbers != 0], offset)

    def pomdp(self, discount: float) -> POMDP:
        from logicagent.planning.pomdp import POMDP

        transition, sensor = self._matrices("T"), self._matrices("O")
        reward = np.array(list(map(self._reward, range(len(sensor)), transition, sensor)))
        names = self.states.names, self.actions.names, self.observations.names
        reward = 0 - reward if self.costs else reward
        return POMDP(*names, transition, sensor, reward, self.start, discount, self.costs)

    def mdp(self) -> MDP:
        action, state, to, chance = self._cells("T")
        reward, _ = self.tables["R"].look_up(action, state, to)
        columns = state, action, to, chance, 0 - reward if self.costs else reward
        return MDP.from_columns(np.array(columns), self.states.names, self.actions.names)

    def _matrices(self, keyword: str) -> tuple[csr_array, ...]:
        """One matrix for each action."""
        from scipy.sparse import csr_array

        actions, states, width = self.tables[keyword].shape
        action, state, column, chance = self._cells(keyword)
        whole = csr_array((chance, (action * states + state, column)), (actions * states, width))
        whole.eliminate_zeros()
        return tuple(whole[first : first + states] for first in range(0, actions * states, states))

    def _cells(self, keyword: str) -> tuple[Ints, Ints, Ints, Floats]:
        """Action, state, column and probability, with rounded rows scaled to sum to 1."""
        table = self.tables[keyword]
        actions, states, _ = table.shape
        action, state, column = table.candidates()
        values, _ = table.look_up(action, state, column)
        row = action * states + state
        sums = np.bincount(row, values, actions * states)
        if len(bad := np.flatnonzero(abs(sums - 1) > TYPED_TOLERANCE)):
            raise self._bad_row(keyword, *divmod(int(bad[0]), states), sums[bad[0]])
        return action, state, column, values / sums[row]

    def _bad_row(self, keyword: str, action: int, state: int, total: float) -> InputError:
        table = self.tables[keyword]
        _, offsets = table.look_up(*np.broadcast_arrays(action, state, np.arange(table.shape[2])))
        row = quote(f"{keyword}: {self.actions.names[action]} : {self.states.names[state]}")
        if offsets.max() < 0:
            return self.source.error(f"no line gives the probabilities of {row}")
        cause = f"the probabilities of {row} sum to {total:g}, not 1"
        return self.source.error_at(int(offsets.max()), cause)

    def _reward(self, action: int, transition: csr_array, sensor: csr_array) -> Floats:
        """The expected reward in each state, over the next states and observations it can have."""
        table, moves = self.tables["R"], transition.tocoo()
        index, chances = [moves.row, moves.col], moves.data
        if any(pattern[3:] == (True,) for pattern in table.patterns):  # an observation is named
            count = int(np.diff(sensor.indptr)[moves.col].sum())
            limits.require(count, limits.POMDP_PROBABILITIES, "rewards that depend on what is seen")
            seen = sensor[moves.col].tocoo()
            index = [moves.row[seen.row], moves.col[seen.row], seen.col]
            chances = chances[seen.row] * seen.data
        values, _ = table.look_up(np.full(len(chances), action), *index)
        return np.bincount(index[0], chances * values, len(self.start)).astype(float)
