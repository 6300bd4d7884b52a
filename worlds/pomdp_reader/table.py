"""A table filled in by entries with wildcards, where a later entry overrides an earlier one.

Wildcards are kept as they were written. `T: * : * : * 0` over 100,000 states costs one entry.
An entry's *key* is a number with a digit for each axis: 0 for a wildcard, or else its position + 1.
"""

from array import array
from collections.abc import Sequence
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from logicagent import limits
from logicagent.planning.tabular.model import Floats, Ints

ANY = -1  # the wildcard


class WildcardTable:
    def __init__(self, *shape: int) -> None:
        self.shape, self._pasted = shape, 0
        self._strides = [prod(size + 1 for size in shape[axis + 1 :]) for axis in range(len(shape))]
        # The entries, each with its offset in the file. The first makes every cell 0.
        self._keys, self._values, self._offsets = array("q", [0]), array("d", [0]), array("q", [-1])
        self.patterns = set[tuple[bool, ...]]()  # which axes an entry names, for each that occurs

    def _key(self, index: Sequence[Any]) -> Any:
        """Of one index, or of many if positions are arrays. Axes past its end are wildcards."""
        return sum((position + 1) * stride for position, stride in zip(index, self._strides))

    def fill(self, index: Sequence[int], value: float, offset: int) -> None:
        """Give one value to every cell that begins with `index`."""
        self.patterns.add(tuple(position != ANY for position in index))
        self._keys.append(self._key(index))
        self._values.append(value)
        self._offsets.append(offset)

    def paste(self, index: Sequence[int], cells: Ints, numbers: Floats, offset: int) -> None:
        """Make the row or matrix under `index` zero, but for these cells of it."""
        self._pasted += len(cells)
        limits.require(self._pasted, limits.POMDP_PROBABILITIES, "numbers in one table")
        self.fill(index, 0, offset)
        rest = np.array(np.unravel_index(cells, self.shape[len(index) :]), np.int64)
        self.patterns.add((*(position != ANY for position in index), *[True] * len(rest)))
        self._keys.frombytes(self._key([*index, *rest]).tobytes())
        self._values.frombytes(numbers.tobytes())
        self._offsets.extend(array("q", [offset]) * len(cells))

    @cached_property
    def _latest(self) -> tuple[Ints, Ints]:
        """The keys in order, and the last entry with each. Nothing may be written after this."""
        keys, from_the_end = np.unique(np.asarray(self._keys)[::-1], return_index=True)
        return keys, len(self._keys) - 1 - from_the_end

    def look_up(self, *index: Ints) -> tuple[Floats, Ints]:
        """The value of each of these cells, and the offset of the entry that gave it, or -1."""
        (keys, entries), last = self._latest, np.zeros(len(index[0]), int)
        for pattern in self.patterns:
            key = self._key([np.int64(at) if named else ANY for at, named in zip(index, pattern)])
            place = np.searchsorted(keys, key).clip(max=len(keys) - 1)
            last = np.maximum(last, np.where(keys[place] == key, entries[place], 0))
        return np.asarray(self._values)[last], np.asarray(self._offsets)[last]

    def candidates(self) -> list[Ints]:
        """The cells, in order, that some entry makes other than zero."""
        keys, entries = self._latest
        keys = keys[np.asarray(self._values)[entries] != 0]
        for size, stride in zip(self.shape, self._strides):
            wild = keys // stride % (size + 1) == 0
            count = len(keys) + int(wild.sum()) * (size - 1)
            limits.require(count, limits.POMDP_PROBABILITIES, "probabilities in one table")
            positions = np.arange(1, size + 1, dtype=np.int64) * stride
            keys = np.append(keys[~wild], np.add.outer(keys[wild], positions))
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return [keys // stride % (size + 1) - 1 for size, stride in zip(self.shape, self._strides)]
