"""Write a POMDP in Cassandra's format, keeping to what its strictest readers take."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from logicagent.planning.pomdp import POMDP
from logicagent.worlds.pomdp_reader.syntax import PREAMBLE, TABLES

_RESERVED = {*PREAMBLE, *TABLES, "start", "include", "exclude", "reward", "cost"}
_RESERVED |= {"uniform", "identity", "reset"}


def pomdp_lines(model: POMDP) -> Iterator[str]:
    """The lines of a .pomdp file. Every number reads back as the same float."""
    states, actions, observations = map(_legal, (model.states, model.actions, model.observations))
    yield f"discount: {_number(model.discount)}"
    yield f"values: {'cost' if model.costs else 'reward'}"
    for keyword, names in zip(PREAMBLE[2:], (states, actions, observations)):
        yield f"{keyword}: {len(names) if names[0] == '0' else ' '.join(names)}"
    yield f"start: {' '.join(map(_number, model.start))}"
    for a, action in enumerate(actions):
        yield ""
        yield from _rows(f"T: {action}", model.transition[a], states, states)
        yield from _rows(f"O: {action}", model.sensor[a], states, observations)
        values = -model.reward[a] if model.costs else model.reward[a]
        for state in np.flatnonzero(values):
            yield f"R: {action} : {states[state]} : * : * {_number(values[state])}"


def _legal(names: tuple[str, ...]) -> list[str]:
    """The names if the format allows them all, or else numbers."""
    allowed = {name for name in names if re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII)}
    legal = len(allowed - _RESERVED) == len(names)
    return list(names if legal else map(str, range(len(names))))


def _rows(heading: str, matrix: csr_array, rows: list[str], columns: list[str]) -> Iterator[str]:
    """A full row on one line, and a thin one entry by entry."""
    for row, begin, end in zip(rows, matrix.indptr, matrix.indptr[1:]):
        filled, values = matrix.indices[begin:end], matrix.data[begin:end]
        if 8 * (len(filled) - 1) > len(columns):
            yield f"{heading} : {row}"
            yield " ".join(map(_number, np.bincount(filled, values, len(columns)).tolist()))
        else:
            for column, value in zip(filled.tolist(), values.tolist()):
                yield f"{heading} : {row} : {columns[column]} {_number(value)}"


@lru_cache(maxsize=4096)
def _number(value: float) -> str:
    """With a digit on each side of the point and no exponent, as the format asks."""
    return np.format_float_positional(float(value), trim="0")
