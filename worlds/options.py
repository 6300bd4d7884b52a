"""What the options that worlds have in common mean, and checks on what a user gives."""

import random
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from os.path import exists
from typing import TypeVar
from unicodedata import normalize

from logicagent.errors import InputError
from logicagent.source import Source
from logicagent.wording import listing

T = TypeVar("T")


def chosen_map(map: T | None, seed: int | None, size: object, usual: T) -> T | None:
    """The map that `--map`, `--seed` and `--size` ask for, or None for a generated one."""
    if map is not None and size is not None:
        raise InputError("give a map or a size, not both")
    return usual if map is None and seed is None and size is None else map


def seed_or_fresh(seed: int | None) -> int:
    """Put a fresh seed in the world's title, so that the episode can be repeated."""
    return random.randrange(10**6) if seed is None else seed


def map_source(name: str | PathLike[str], built_in: Mapping[str, str]) -> Source:
    """A built-in map, a file, or rows with slashes between them."""
    if name not in built_in and exists(name):
        return Source.read(name)
    rows = built_in.get(str(name), name)
    if isinstance(rows, str) and not re.search(r"[a-z]{2}|\dx\d", rows):  # which a name has
        return Source(re.sub(" ?/ ?", "\n", rows))
    raise InputError(f"no such file, and no built-in map ({', '.join(built_in)})", str(name))


def map_name(map: object, built_in: Mapping[str, str]) -> str:
    """For a title: a built-in map's name or a file's, but not rows, which would give it away."""
    named = isinstance(map, str | PathLike) and (map in built_in or exists(map))
    return str(map) if named else ""


def cut_off(max_steps: int | None, usual: int) -> int:
    if max_steps is not None and max_steps < 1:
        raise InputError(f"max_steps must be 1 or more, not {max_steps}")
    return max_steps or usual


def check_range(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:  # which NaN fails too
        raise InputError(f"{what} must be from {least:,} to {most:,}, not {value}")


class Names:
    """Numbers by name. Letter case, brackets and spacing count only where they have to."""

    def __init__(self, kind: str, numbers: Mapping[str, int]) -> None:
        self.kind, self.numbers = kind, numbers

    @cached_property
    def _by_words(self) -> dict[str, int]:
        uses = Counter(map(_words, self.numbers))
        return {_words(name): n for name, n in self.numbers.items() if uses[_words(name)] == 1}

    def __contains__(self, text: str) -> bool:
        return text in self.numbers or _words(text) in self._by_words

    def find(self, text: str) -> int:
        if text not in self:
            known = f"the {self.kind}s are {listing(self.numbers, 8)}"
            raise InputError(f"there is no {self.kind} {text[:40]!r}; {known}")
        return self.numbers[text] if text in self.numbers else self._by_words[_words(text)]


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\s,\[\]()]+", normalize("NFC", name).lower()))
