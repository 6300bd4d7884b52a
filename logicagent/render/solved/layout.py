"""What a model's states and actions are called, and where on a map its states lie."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from logicagent.errors import InputError
from logicagent.render.grid import Window
from logicagent.trace.events import key
from logicagent.wording import listing
from logicagent.worlds import Board, Square, World
from logicagent.worlds.gridworld import Grid
from logicagent.worlds.lake.lake import LEGEND, Lake

if TYPE_CHECKING:
    from logicagent.planning.tabular import Solution, Sweep
    from logicagent.planning.tabular.model import MDP, Ints

ARROWS = dict(zip(("up", "left", "down", "right", "north", "west", "south", "east"), "↑←↓→" * 2))
NO_ACTION = -1
_SQUARE = re.compile(r"[\[(]?\s*(-?\d{1,9})\s*[, ]\s*(-?\d{1,9})\s*[\])]?")


class Layout:
    """A model with no map, which is shown as a table."""

    def __init__(
        self,
        model: Any,
        start: int | None = None,
        actions: Sequence[Hashable] = (),
        states: Sequence[int] | None = None,
    ) -> None:
        self.model, self.start, self._actions, self._states = model, start, actions, states

    @cached_property
    def mdp(self) -> MDP:
        from logicagent.planning.tabular.model import MDP  # an unsolved map needs no numpy

        return MDP.of(self.model)

    @property
    def states(self) -> Sequence[int]:
        """Those that are listed: all, unless one was added only to end episodes."""
        return range(self.mdp.n_states) if self._states is None else self._states

    def key(self, state: int) -> str:
        """As JSON has it."""
        return key(self.mdp.state_name(state))

    def name(self, state: int) -> str:
        """As a sentence has it."""
        return self.key(state)

    def action(self, number: int) -> Hashable:
        return self._actions[number] if self._actions else self.mdp.action_name(number)

    @cached_property
    def actions(self) -> list[str]:
        return [key(self.action(number)) for number in range(self.mdp.n_actions)]

    def decides(self, state: int) -> bool:
        """Has this state an action to show? One where the episode ends has not."""
        return not self.mdp.absorbing[state]

    def shown_policy(self, found: Solution | Sweep) -> Ints:
        """The policy, with `NO_ACTION` where there is none worth showing."""
        policy = found.policy.copy()
        policy[self._undecided] = NO_ACTION
        return policy

    @cached_property
    def _undecided(self) -> list[int]:
        return [state for state in range(self.mdp.n_states) if not self.decides(state)]

    def find(self, text: str) -> int:
        """The state that a user means. Letter case counts only where it has to."""
        typed = text.strip()
        if typed in self._by_key:
            return self._by_key[typed]
        meant = [state for each, state in self._by_key.items() if _loose(each) == _loose(typed)]
        if len(meant) != 1:
            known = listing(self._by_key, 6)
            raise InputError(f"there is no state {typed[:40]!r}; the states are {known}")
        return meant[0]

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {self.key(state): state for state in self.states}


def _loose(name: str) -> str:
    return re.sub(r"[\s\[\]()]", "", name).lower()


class Map(Layout):
    """A model whose states lie on the squares of a board. The others are not drawn."""

    axes = True  # are rows and columns numbered in text?
    undecided = "no arrow, as all actions tie"

    def __init__(
        self,
        model: Any,
        board: Board,
        squares: Mapping[Square, int],
        start: int | None,
        actions: Sequence[Hashable] = (),
        exits: Iterable[Square] = (),
    ) -> None:
        super().__init__(model, start, actions, list(squares.values()))
        self.window = Window.of((board.width, board.height), board.corner)
        self.board, self._squares = board, squares
        self._exits = {squares[each] for each in exits}
        self._square_of = {state: square for square, state in squares.items()}

    def state(self, square: Square) -> int | None:
        return self._squares.get(square)

    def square(self, state: int) -> Square | None:
        return self._square_of.get(state)

    def sign(self, square: Square) -> str:
        return self.board.public.get(square) or self.board.hidden.get(square, "")

    def is_solid(self, square: Square) -> bool:
        """Is it drawn dark, with no value?"""
        return self.state(square) is None

    def number(self, value: float, room: int) -> str:
        """With as many decimals as there is room for, up to four."""
        fixed = (f"{round(value, places) + 0:.{places}f}" for places in range(4, -1, -1))
        return next((each for each in fixed if len(each) <= room), f"{value:.0e}")

    def arrow(self, action: int) -> str:
        return ARROWS.get(self.actions[action].lower(), self.actions[action][:4])

    def key(self, state: int) -> str:
        return key(square) if (square := self.square(state)) else super().key(state)

    def name(self, state: int) -> str:
        return f"[{self.key(state)}]" if self.square(state) else self.key(state)

    def decides(self, state: int) -> bool:
        return state not in self._exits and super().decides(state)

    def shown_policy(self, found: Solution | Sweep) -> Ints:
        from logicagent.planning.tabular import bellman

        mdp, policy = self.mdp, super().shown_policy(found)
        differ = bellman.states_with(mdp, ~bellman.greedy_pairs(mdp, found.value, found.gamma))
        policy[~differ & (mdp.first[1:] - mdp.first[:-1] > 1)] = NO_ACTION
        return policy

    def find(self, text: str) -> int:
        typed = _SQUARE.fullmatch(text.strip())
        if typed is None:
            raise InputError(f"cannot read {text[:40]!r} as a square, like 1,1")
        x, y = int(typed[1]), int(typed[2])
        if x not in self.window.xs or y not in self.window.ys:
            raise InputError(f"[{x},{y}] is off the {self.window} map")
        if (state := self.state((x, y))) is None:
            raise InputError(f"[{x},{y}] is a wall, so it has no value")
        return state


class LakeMap(Map):
    """It looks tiles up as they are needed, since a lake may have millions."""

    axes = False
    undecided = "no arrow, as the tile is worth 0"

    def __init__(self, lake: Lake) -> None:
        board = Board(lake.width, lake.height, {}, {}, LEGEND)
        super().__init__(lake, board, {}, lake.start, lake.ice.actions)
        self.lake, self._states = lake, range(len(lake.tiles))

    def state(self, square: Square) -> int:
        return self.lake.state_at(square)

    def square(self, state: int) -> Square | None:
        return self.lake.square(state) if state < len(self.lake.tiles) else None

    def sign(self, square: Square) -> str:
        return self.lake.tiles[self.state(square)].strip("F")

    def is_solid(self, square: Square) -> bool:
        return self.sign(square) == "H"

    def number(self, value: float, room: int) -> str:
        """A lake's values are from 0 to 1, and the tiny ones matter."""
        if 0 < value < 0.001:
            return f"{value:.0e}".replace("e-0", "e-")
        return f"{value:.3f}" if value else "0"

    def key(self, state: int) -> str:
        return super().key(state) if self.square(state) else "end"

    def decides(self, state: int) -> bool:
        return self.lake.tiles[state : state + 1] in ("S", "F")

    def shown_policy(self, found: Solution | Sweep) -> Ints:
        policy = found.policy.copy()
        policy[found.value == 0] = NO_ACTION
        return policy

    def find(self, text: str) -> int:
        """A square, or a state's number as the course counts them."""
        if not re.fullmatch(r"\s*\d{1,9}\s*", text):
            return super().find(text)
        self.mdp.require_state(int(text))
        return int(text)


def layout_of(model: Any) -> Layout:
    """For a model as it was given to a solver."""
    model = getattr(model, "unwrapped", model)
    if isinstance(world := getattr(model, "world", model), World):
        model = getattr(world, "lake", None) or getattr(world, "grid", world)
    if isinstance(model, Lake):
        return LakeMap(model)
    if isinstance(model, Grid):
        return Map(model, model.board(), model.states, model.start, model.actions, model.exits)
    if hasattr(model, "P"):  # Gymnasium's, whose states are numbers
        chances = getattr(model, "initial_state_distrib", ())
        starts = [state for state, chance in enumerate(chances) if chance]
        return Layout(model, starts[0] if len(starts) == 1 else None, states=range(len(model.P)))
    return Layout(model)
