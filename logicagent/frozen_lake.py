"""The environment class of the lake's course, for programs that learn by `reset` and `step`."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from logicagent.errors import InputError
from logicagent.render.grid import Cell, Picture, Window, text
from logicagent.worlds.lake import Lake
from logicagent.worlds.lake.lake import step

_ARROWS = {"Up": "↑", "Left": "←", "Down": "↓", "Right": "→"}


class FrozenLake(Lake):
    """A lake under the `qmul` rules that also keeps the `state` of one episode.

    >>> lake = FrozenLake([["&", "$"]], slip=0, max_steps=9)
    >>> lake.reset(), lake.step(3), lake.step(3)
    (0, (1, 0.0, False), (2, 1.0, True))
    """

    def __init__(
        self,
        lake: str | Iterable[Iterable[str]],
        slip: float | None = None,
        max_steps: int | None = None,
        seed: int | None = None,
    ) -> None:
        super().__init__(lake, slip, "qmul")
        self.absorbing_state = len(self.tiles)
        self.max_steps = len(self.tiles) if max_steps is None else max_steps
        self._rng = random.Random(None if seed is None else int(seed))
        self.reset()

    def reset(self) -> int:
        self.state, self.n_steps = self.start, 0
        return self.state

    def draw(self, state: int, action: int) -> tuple[int, float]:
        """A next state, drawn by `p`, and its reward."""
        if action not in range(self.n_actions):
            raise InputError(f"an action is 0 up, 1 left, 2 down or 3 right, not {action!r}")
        if state not in range(self.n_states):
            raise InputError(f"the states run from 0 to {self.absorbing_state}, not {state!r}")
        if state == self.absorbing_state or self.tiles[state] in "HG":
            return self.absorbing_state, float(self.tiles[state : state + 1] == "G")
        way = self.ice.draw(self.ice.actions[int(action)], self._rng)
        return self.state_at(step(self.square(state), way, (self.width, self.height))), 0.0

    def step(self, action: int) -> tuple[int, float, bool]:
        """The next state, the reward, and whether the episode is over."""
        self.state, reward = self.draw(self.state, action)
        self.n_steps += 1
        done = self.state == self.absorbing_state or self.n_steps >= self.max_steps
        return self.state, reward, done

    def render(
        self, policy: Sequence[Any] | None = None, value: Sequence[Any] | None = None
    ) -> None:
        """Print the lake with the agent as @, or else with a policy and its values."""
        tiles = list(self.spell(self.tiles))
        if policy is None and value is None:
            print(self._rows(["@" if at == self.state else tile for at, tile in enumerate(tiles)]))
            return
        print("Lake:", self._rows(tiles), sep="\n")
        if policy is not None:
            arrows = [_ARROWS[self.ice.actions[int(action)]] for action in policy]
            print("Policy:", self._rows(arrows), sep="\n")
        if value is not None:
            print("Value:", self._rows([f"{worth:.3f}" for worth in value]), sep="\n")

    def _rows(self, words: Sequence[str]) -> str:
        if len(words) not in (len(self.tiles), self.n_states):
            raise InputError(f"the lake has {self.n_states} states, not {len(words)}")
        cells = {self.square(state): Cell(word) for state, word in enumerate(words)}
        picture = Picture(Window.of((self.width, self.height)), cells)
        return "\n".join(text.draw(picture, room=1, axes=False))
