"""One episode in a maze: moves, rewards and the deadline, in each of the three modes."""

import re
from collections.abc import Iterator
from math import floor, hypot, isnan
from typing import TYPE_CHECKING, Any

from logicagent import limits
from logicagent.errors import InputError
from logicagent.worlds.amaze.maze import (
    EAST,
    NORTH,
    OPEN_SIDES,
    OPPOSITE,
    SIDES,
    SOUTH,
    WEST,
    Maze,
    Reading,
    reading,
    side_towards,
)
from logicagent.worlds.grid import STEPS, Square, ahead

if TYPE_CHECKING:
    from logicagent.planning.tabular.model import MDP
    from logicagent.worlds.amaze.images import Array

Vector = tuple[float, float]

COLLISION_COST, BACKSTEP_COST = 0.2, 0.1

# In the continuous mode the agent is a disc with inertia.
RADIUS = 0.1
ACCELERATION = 0.5  # at full thrust
INERTIA = 0.95  # the share of the velocity that outlasts a step
LEAST_SPEED = 0.01
STIFFNESS, DAMPING = 8, 4  # of the controller

# A direction may be given as a side, its letter or its step.
_SIDE_OF: dict[object, int] = {
    spelling: side for side in range(4) for spelling in (side, SIDES[side], STEPS[side])
}


def goal_reward(maze: Maze) -> int:
    """So much that the solution earns one point for each of its cells."""
    return 2 * len(maze.solution) - 1


def as_mdp(maze: Maze) -> "MDP":
    """The maze in plain sight. States are the cells connected to the start, row by row from the
    south. A state need not hold the origin: the best way on from any cell has no backstep."""
    from logicagent.planning.tabular.model import MDP

    goal, prize = maze.goal, goal_reward(maze)

    def transition(cell: Square, side: int) -> tuple[Square, str, Square, float, float]:
        if maze.walls[cell] >> side & 1:
            return cell, SIDES[side], cell, 1, -1 - COLLISION_COST
        target = ahead(cell, side)
        return cell, SIDES[side], target, 1, prize - 1 if target == goal else -1

    cells = sorted(maze.solution if maze.name.unicursive else maze.walls, key=lambda at: at[::-1])
    transitions = (transition(cell, side) for cell in cells if cell != goal for side in range(4))
    return MDP.from_transitions(transitions, cells, SIDES)


class MazeSimulation:
    """The discrete mode: eight numbers in, a direction out. `simulate` picks the mode."""

    mode = "discrete"
    dt: float = 1

    def __init__(self, maze: Maze, vision: int = 15, patience: int = 4) -> None:
        if vision < 5 or vision % 2 == 0:
            raise InputError(f"vision is an odd number of pixels, at least 5, not {vision}")
        limits.require(vision, limits.VISION_PIXELS, "pixels across an image")
        if not 1 <= patience <= 10**6:
            raise InputError("patience is from 1 to 1,000,000")
        self.maze, self.vision = maze, vision
        self.deadline = round(patience * len(maze.solution) / self.dt)  # in steps
        self.reset()

    def reset(self) -> None:
        self.cell = self.maze.start
        self.origin: int | None = None
        self.steps = self.collisions = self.backsteps = 0
        self.forfeit = 0.0  # for giving up
        self.done = False

    @property
    def position(self) -> Vector:
        return _centre(self.cell)

    @property
    def success(self) -> bool:
        return self.cell == self.maze.goal

    @property
    def total_reward(self) -> float:
        costs = self.collisions * COLLISION_COST + self.backsteps * BACKSTEP_COST + self.forfeit
        prize = goal_reward(self.maze) if self.success else 0
        return round(prize - self.steps * self.dt - costs, 6)

    @property
    def most_to_lose(self) -> float:
        """By a collision at every step that is left."""
        return (self.deadline - self.steps) * (self.dt + COLLISION_COST)

    @property
    def normalized_reward(self) -> float:
        """1 for the solution in discrete steps, and -1 for a collision at every step."""
        best, worst = len(self.maze.solution), -self.deadline * (self.dt + COLLISION_COST)
        return round(2 * (self.total_reward - worst) / (best - worst) - 1, 3)

    def reading(self) -> Reading:
        """The discrete input, whatever the mode."""
        return reading(self.maze.walls[self.cell], self.origin, self.maze.signs.get(self.cell))

    def observe(self) -> "Array":
        """This mode's input, as a new array."""
        from logicagent.worlds.amaze.images import vector  # only arrays need numpy

        return vector(self.reading())

    def step(self, action: Any) -> float:
        """Act, and return the reward."""
        if self.done:
            raise ValueError("the episode is over; reset it first")
        reward = self._move(action) - self.dt
        self.steps += 1
        if self.success:
            self.done = True
            return reward + goal_reward(self.maze)
        self.done = self.steps >= self.deadline
        return reward

    def actions_towards(self, side: int) -> Iterator[Any]:
        """The actions that lead through a side, or into its wall. Take each as it comes."""
        yield SIDES[side]

    def follow(self, route: list[int]) -> None:
        """Leave each cell by the next side of the route."""
        for side in route:
            for action in self.actions_towards(side):
                if self.done:
                    return
                self.step(action)

    def _move(self, action: Any) -> float:
        try:
            side = _SIDE_OF[action]
        except (KeyError, TypeError):
            advice = "give E, N, W or S, 0 to 3, or a tuple such as (1, 0)"
            raise ValueError(f"{action!r} is no direction: {advice}") from None
        if self.maze.walls[self.cell] >> side & 1:
            return self._collide()
        return self._cross(side)

    def _collide(self) -> float:
        self.collisions += 1
        return -COLLISION_COST

    def _cross(self, side: int) -> float:
        back = side == self.origin
        self.cell, self.origin = ahead(self.cell, side), OPPOSITE[side]
        self.backsteps += back
        return -BACKSTEP_COST if back else 0.0


class HybridSimulation(MazeSimulation):
    """An image of the cell in, a direction out."""

    mode = "hybrid"

    def observe(self) -> "Array":
        from logicagent.worlds.amaze.images import picture

        walls, sign = self.maze.walls[self.cell], self.maze.signs.get(self.cell)
        return picture(walls, self.origin, sign, self.vision).copy()


class ContinuousSimulation(MazeSimulation):
    """An image centred on the agent in, a thrust (ax, ay) out."""

    mode = "continuous"
    dt = 0.1

    def reset(self) -> None:
        super().reset()
        self._position, self.velocity = _centre(self.cell), (0.0, 0.0)
        self._surroundings: Array | None = None  # drawn once for each stay in a cell

    @property
    def position(self) -> Vector:
        return self._position

    def observe(self) -> "Array":
        size, (x, y) = self.vision, self._position
        if self._surroundings is None:
            from logicagent.worlds.amaze.images import surroundings

            self._surroundings = surroundings(self.maze, self.cell, self.origin, size)
        row, column = size - int((y % 1 - 0.5) * size), size + int((x % 1 - 0.5) * size)
        return self._surroundings[row : row + size, column : column + size].copy()

    def actions_towards(self, side: int) -> Iterator[Vector]:
        """The controller is a spring to the next cell's centre, damped by the velocity."""
        cell, collisions = self.cell, self.collisions
        blocked, (tx, ty) = self.maze.walls[cell] >> side & 1, _centre(ahead(cell, side))
        while self.cell == cell and not (blocked and self.collisions > collisions):
            (x, y), (vx, vy) = self._position, self.velocity
            ax, ay = STIFFNESS * (tx - x) - DAMPING * vx, STIFFNESS * (ty - y) - DAMPING * vy
            yield _clip(ax), _clip(ay)

    def _move(self, action: Any) -> float:
        ax, ay = _thrust(action)
        vx = INERTIA * self.velocity[0] + self.dt * (ACCELERATION * ax)
        vy = INERTIA * self.velocity[1] + self.dt * (ACCELERATION * ay)
        vx, vy = self.velocity = (0.0, 0.0) if hypot(vx, vy) < LEAST_SPEED else (vx, vy)
        proposed = self._position[0] + self.dt * vx, self._position[1] + self.dt * vy
        cell = floor(proposed[0]), floor(proposed[1])
        sides = OPEN_SIDES[self.maze.walls[self.cell]]
        if cell != self.cell and not any(ahead(self.cell, side) == cell for side in sides):
            self.velocity = 0.0, 0.0
            return self._collide()
        self._position = _push_clear(self.maze, cell, proposed)
        reward = 0.0 if self._position == proposed else self._collide()
        if cell != self.cell:
            self._surroundings = None
            reward += self._cross(side_towards(self.cell, cell))
        return reward


_MODES = {kind.mode: kind for kind in (MazeSimulation, HybridSimulation, ContinuousSimulation)}
_CODES = {"d": "discrete", "dd": "discrete", "h": "hybrid", "cd": "hybrid"}
_CODES |= {"c": "continuous", "cc": "continuous"}


def simulate(
    maze: Maze, mode: str = "discrete", vision: int = 15, patience: int = 4
) -> MazeSimulation:
    """Start an episode. `mode` is a word, or a code of the original library such as `H11`.

    The deadline is `patience` units of time for each cell of the solution.
    """
    found = re.fullmatch("([a-z]+)([0-9]{0,9})", mode.strip().lower())
    if not found or (word := _CODES.get(found[1], found[1])) not in _MODES:
        raise InputError(f"unknown mode '{mode}': choose {', '.join(_MODES)}, or D, H or C")
    return _MODES[word](maze, int(found[2] or vision), patience)


def _thrust(action: Any) -> Vector:
    try:
        ax, ay = action
        if not (isnan(ax) or isnan(ay)):
            return _clip(float(ax)), _clip(float(ay))
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{action!r} is no thrust: give two numbers (ax, ay), each from -1 to 1")


def _clip(amount: float) -> float:
    return -1.0 if amount < -1 else 1.0 if amount > 1 else amount


def _centre(cell: Square) -> Vector:
    return cell[0] + 0.5, cell[1] + 0.5


def _push_clear(maze: Maze, cell: Square, point: Vector) -> Vector:
    """Move a disc at `point` out of its cell's walls, and off a corner that juts in."""
    (i, j), (x, y), walls = cell, point, maze.walls[cell]
    # The sides that the disc touches, if any.
    across = EAST if i + 1 - x <= RADIUS else WEST if x - i <= RADIUS else None
    along = NORTH if j + 1 - y <= RADIUS else SOUTH if y - j <= RADIUS else None
    if across is not None and walls >> across & 1:
        x = i + (RADIUS if across == WEST else 1 - RADIUS)
    if along is not None and walls >> along & 1:
        y = j + (RADIUS if along == SOUTH else 1 - RADIUS)
    if across is None or along is None:
        return x, y
    diagonal_walls = maze.walls.get(ahead(ahead(cell, across), along), 0)
    if diagonal_walls & (1 << OPPOSITE[across] | 1 << OPPOSITE[along]):
        corner = (i + 1 if across == EAST else i), (j + 1 if along == NORTH else j)
        dx, dy = point[0] - corner[0], point[1] - corner[1]
        if 0 < (gap := hypot(dx, dy)) < RADIUS:
            return x + dx / gap * (RADIUS - gap), y + dy / gap * (RADIUS - gap)
    return x, y
