"""The continuous mode's body, a disc with inertia, and a controller that steers it."""

from math import floor, hypot

from logicagent.worlds.amaze.maze import EAST, NORTH, OPEN_SIDES, OPPOSITE, SOUTH, WEST, Cell, Maze
from logicagent.worlds.grid import ahead

Vector = tuple[float, float]

DT = 0.1
RADIUS = 0.1
ACCELERATION = 0.5  # at full thrust
INERTIA = 0.95  # the share of the velocity that outlasts a step
LEAST_SPEED = 0.01
STIFFNESS, DAMPING = 8, 4  # of the controller


def centre(cell: Cell) -> Vector:
    return cell[0] + 0.5, cell[1] + 0.5


def accelerate(velocity: Vector, thrust: Vector) -> Vector:
    vx = INERTIA * velocity[0] + DT * (ACCELERATION * _clip(thrust[0]))
    vy = INERTIA * velocity[1] + DT * (ACCELERATION * _clip(thrust[1]))
    return (0.0, 0.0) if hypot(vx, vy) < LEAST_SPEED else (vx, vy)


def cell_reached(maze: Maze, cell: Cell, point: Vector) -> Cell | None:
    """The cell that holds `point`, if that is `cell` or one passage away from it."""
    target = floor(point[0]), floor(point[1])
    if target == cell or any(ahead(cell, side) == target for side in OPEN_SIDES[maze.walls[cell]]):
        return target
    return None


def push_clear(maze: Maze, cell: Cell, point: Vector) -> Vector:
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


def steer(position: Vector, velocity: Vector, target: Cell) -> Vector:
    """The thrust towards a neighbouring cell: a spring to its centre, damped by the velocity."""
    (x, y), (vx, vy), (tx, ty) = position, velocity, centre(target)
    return _clip(STIFFNESS * (tx - x) - DAMPING * vx), _clip(STIFFNESS * (ty - y) - DAMPING * vy)


def _clip(amount: float) -> float:
    return -1.0 if amount < -1 else 1.0 if amount > 1 else amount
