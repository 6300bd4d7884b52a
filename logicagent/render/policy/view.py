"""What a model's states and actions are called, and where on a map its states lie."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from logicagent.errors import InputError
from logicagent.planning.tabular import Solution, Sweep
from logicagent.planning.tabular.model import MDP, Ints, Mask
from logicagent.render.grid import Window
from logicagent.trace.events import key
from logicagent.worlds import Board, Square, World
from logicagent.worlds.gridworld import Grid
from logicagent.worlds.lake.lake import LEGEND, Lake
from logicagent.worlds.options import Names

_ARROWS = dict(zip(("up", "left", "down", "right", "north", "west", "south", "east"), "↑←↓→" * 2))
NO_ACTION = -1
_SQUARE = re.compile(r"[\[(]?\s*(-?\d{1,9})\s*[, ]\s*(-?\d{1,9})\s*[\])]?")


class View:
    """How a model is shown. One with no map is a table."""

    def __init__(self, model: Any, start: int | None = None, states: Sequence[int] = ()) -> None:
        self.model, self.start = model, start
        self.states = states or range(self.mdp.n_states)  # less any added only to end episodes

    @cached_property
    def mdp(self) -> MDP:
        return MDP.of(self.model)

    @cached_property
    def actions(self) -> list[str]:
        return [key(self.mdp.action_name(number)) for number in range(self.mdp.n_actions)]

    def key(self, state: int) -> str:
        """As JSON has it."""
        return key(self.mdp.state_name(state))

    def name(self, state: int) -> str:
        """As a sentence has it."""
        return self.key(state)

    def find(self, text: str) -> int:
        """The state that a user means."""
        return self.names.find(text.strip())

    @cached_property
    def names(self) -> Names:
        return Names("state", {self.key(state): state for state in self.states})

    def decides(self, state: int) -> bool:
        """Has this state an action to show? One where the episode ends has not."""
        return not self.mdp.absorbing[state]

    def shown_policy(self, result: Solution | Sweep) -> Ints:
        """The policy, with `NO_ACTION` where there is none worth showing."""
        no_step_left = getattr(result, "horizon", None) == 0
        policy = result.policy.copy()
        policy[self._without_action(result) | no_step_left] = NO_ACTION
        return policy

    def _without_action(self, result: Solution | Sweep) -> Mask:
        return self.mdp.absorbing


class MapView(View):
    """A model whose states lie on the squares of a board. The others are not drawn."""

    axes = True  # are rows and columns numbered in text?
    no_arrow = "no arrow, as all actions tie"

    def __init__(
        self,
        model: Any,
        board: Board,
        squares: Mapping[Square, int],
        start: int | None,
        exits: Iterable[Square] = (),
    ) -> None:
        self.model, self.start, self.states = model, start, list(squares.values())
        self.window = Window.of((board.width, board.height), board.corner)
        self.board, self._squares = board, squares
        self._exits = {squares[square] for square in exits}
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
        return next((text for text in fixed if len(text) <= room), f"{value:.0e}")

    def arrow(self, action: int) -> str:
        return _ARROWS.get(self.actions[action].lower(), self.actions[action][:4])

    def key(self, state: int) -> str:
        return key(square) if (square := self.square(state)) else super().key(state)

    def name(self, state: int) -> str:
        return f"[{self.key(state)}]" if self.square(state) else self.key(state)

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

    def decides(self, state: int) -> bool:
        return state not in self._exits and super().decides(state)

    def _without_action(self, result: Solution | Sweep) -> Mask:
        return self.mdp.absorbing | result.indifferent  # on an exit, all actions tie


class LakeView(MapView):
    """It looks tiles up as they are needed, since a lake may have millions."""

    axes = False
    no_arrow = "no arrow, as the tile is worth 0"

    def __init__(self, lake: Lake) -> None:
        super().__init__(lake, Board(lake.width, lake.height, {}, {}, LEGEND), {}, lake.start)
        self.lake, self.states = lake, range(len(lake.tiles))

    def state(self, square: Square) -> int:
        return self.lake.state_at(square)

    def square(self, state: int) -> Square | None:
        return self.lake.square(state) if state in self.states else None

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

    def find(self, text: str) -> int:
        """A square, or a state's number as the course counts them."""
        if not re.fullmatch(r"\s*\d{1,9}\s*", text):
            return super().find(text)
        self.mdp.require_state(int(text))
        return int(text)

    def decides(self, state: int) -> bool:
        return self.lake.tiles[state : state + 1] in ("S", "F")

    def _without_action(self, result: Solution | Sweep) -> Mask:
        without: Mask = result.value == 0
        without[[goal.start() for goal in re.finditer("G", self.lake.tiles)]] = True
        return without


def view_of(model: Any) -> View:
    """For a model as it was given to a solver."""
    model = getattr(model, "unwrapped", model)
    if isinstance(world := getattr(model, "world", model), World):
        model = getattr(world, "lake", None) or getattr(world, "grid", world)
    if isinstance(model, Lake):
        return LakeView(model)
    if isinstance(model, Grid):
        return MapView(model, model.board(), model.states, model.start, model.exits)
    if hasattr(model, "P"):  # Gymnasium's, whose states are numbers
        chances = getattr(model, "initial_state_distrib", ())
        starts = [state for state, chance in enumerate(chances) if chance]
        return View(model, starts[0] if len(starts) == 1 else None, range(len(model.P)))
    return View(model)


def require_map(view: View) -> MapView:
    if not isinstance(view, MapView):
        raise InputError("this model has no map to draw on; solve a Lake or a Grid, not its mdp")
    return view
