"""A table filled in by entries with wildcards, where a later entry overrides an earlier one.

Wildcards are kept as they were written. `T: * : * : * 0` over 100,000 states costs one entry.
Entries that name the same axes form a group. An entry's *key* is its cell's number, with 0 for
a wildcard. The greater *rank* wins; ranks are doubled, to put a pasted row above its own zeros.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import prod

import numpy as np

from logicagent import limits
from logicagent.planning.tabular.model import Floats, Ints

ANY = -1  # the wildcard


class WildcardTable:
    def __init__(self, *shape: int) -> None:
        limits.require(prod(shape), 2**62, "cells in a table")
        self.shape, self.size = shape, 0
        self._strides = [prod(shape[axis + 1 :]) for axis in range(len(shape))]
        self._written: dict[int, tuple[array[int], array[float], array[int]]] = defaultdict(
            lambda: (array("q"), array("d"), array("q"))
        )

    def fill(self, index: Sequence[int], value: float, rank: int) -> None:
        """Give one value to every cell that begins with `index`."""
        named, key = self._locate(index)
        keys, values, ranks = self._written[named]
        keys.append(key)
        values.append(value)
        ranks.append(2 * rank)

    def paste(self, index: Sequence[int], cells: Ints, numbers: Floats, rank: int) -> None:
        """Make the row or matrix under `index` zero, but for these cells of it."""
        self.size += len(cells)
        limits.require(self.size, limits.POMDP_PROBABILITIES, "numbers in one table")
        self.fill(index, 0, rank)
        named, key = self._locate(index)
        later_axes = (1 << len(self.shape)) - (1 << len(index))  # which `cells` names
        keys, values, ranks = self._written[named | later_axes]
        keys.frombytes((key + cells.astype(np.int64)).tobytes())
        values.frombytes(numbers.tobytes())
        ranks.extend(array("q", [2 * rank + 1]) * len(cells))

    def _locate(self, index: Sequence[int]) -> tuple[int, int]:
        """The axes that `index` names, as bits, and its key."""
        named = key = 0
        for axis, position in enumerate(index):
            if position != ANY:
                named |= 1 << axis
                key += position * self._strides[axis]
        return named, key

    @cached_property
    def _groups(self) -> dict[int, tuple[Ints, Floats, Ints]]:
        """The last entry for each key, sorted by key. Nothing may be written after this."""
        groups = {}
        for named, written in self._written.items():
            keys, values, ranks = (np.asarray(column)[::-1] for column in written)
            if len(keys):
                keys, last = np.unique(keys, return_index=True)
                groups[named] = keys, values[last], ranks[last]
        return groups

    def depends_on(self, axis: int) -> bool:
        return any(named >> axis & 1 for named in self._groups)

    def look_up(self, *index: Ints) -> tuple[Floats, Ints]:
        """The value of each of these cells, and the rank of the entry that gave it, or -1."""
        values, ranks = np.zeros(len(index[0])), np.full(len(index[0]), -1)
        for named, (its_keys, its_values, its_ranks) in self._groups.items():
            keys = np.zeros_like(ranks)
            for axis, positions in enumerate(index):
                if named >> axis & 1:
                    keys += positions.astype(np.int64) * self._strides[axis]
            at = np.searchsorted(its_keys, keys).clip(max=len(its_keys) - 1)
            wins = (its_keys[at] == keys) & (its_ranks[at] > ranks)
            values[wins], ranks[wins] = its_values[at[wins]], its_ranks[at[wins]]
        return values, ranks // 2

    def candidates(self) -> tuple[Ints, ...]:
        """The cells, in order, that some entry makes other than zero."""
        found, count = [np.zeros(0, np.intp)], 0
        for named, (keys, values, _) in self._groups.items():
            keys = keys[values != 0]
            wild = [axis for axis in range(len(self.shape)) if not named >> axis & 1]
            count += len(keys) * prod(self.shape[axis] for axis in wild)
            limits.require(count, limits.POMDP_PROBABILITIES, "probabilities in one table")
            for axis in wild:
                keys = np.add.outer(keys, np.arange(self.shape[axis]) * self._strides[axis]).ravel()
            found.append(keys)
        cells = np.sort(np.concatenate(found))
        return np.unravel_index(cells[np.diff(cells, prepend=-1) > 0], self.shape)
