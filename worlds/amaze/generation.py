"""From a name to its maze.

A name must give the maze that it gives in the original AMaze, so the order of the calls to
the random generator is part of the format. Each stage starts again from the seed.
"""

from collections.abc import Iterator, Sequence
from random import Random

from logicagent.worlds.amaze.maze import ALL_WALLS, OPEN_SIDES, OPPOSITE, Maze, Signpost
from logicagent.worlds.amaze.names import Name, Sign
from logicagent.worlds.grid import Square, ahead


def generate(name: str | Name, seed: int | None = None) -> Maze:
    """Build the maze with this name. `seed` serves a name that has no `M` token.

    >>> generate("M0_2x2_C1").solution
    [(0, 0), (0, 1), (1, 1)]
    """
    if isinstance(name, str):
        name = Name.parse(name, seed)
    maze = _carve(name)
    if name.rotated:
        maze = _rotate(maze, name.corner)
    if name.unicursive:
        _close_side_passages(maze)
    for place in (_clues, _lures, _traps):  # a trap takes the place of a clue
        maze.signs.update(place(maze, Random(name.seed)))
    return maze


def _carve(name: Name) -> Maze:
    """Depth-first search with random choices, which opens a tree of passages."""
    choice, right, top = Random(name.seed).choice, name.width - 1, name.height - 1
    corners = [(0, 0), (right, 0), (right, top), (0, top)]
    corner = 0 if name.rotated else name.corner
    goal = corners[OPPOSITE[corner]]
    walls = {(x, y): ALL_WALLS for y in range(name.height) for x in range(name.width)}
    stack, solution = [corners[corner]], []
    unvisited = set(walls) - {stack[0]}
    while unvisited:
        x, y = cell = stack[-1]
        around = (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
        sides = [side for side in (0, 1, 2, 3) if around[side] in unvisited]
        if not sides:
            stack.pop()
            continue
        side = choice(sides)
        walls[cell] ^= 1 << side
        walls[around[side]] ^= 1 << OPPOSITE[side]
        unvisited.remove(around[side])
        stack.append(around[side])
        if around[side] == goal:
            solution = stack.copy()
    return Maze(name, name.width, name.height, walls, solution, {})


def _rotate(maze: Maze, quarter_turns: int) -> Maze:
    """Turn a maze that has no signs yet anticlockwise."""
    for _ in range(quarter_turns):
        top = maze.height - 1
        walls = {(top - y, x): (w << 1 | w >> 3) & ALL_WALLS for (x, y), w in maze.walls.items()}
        solution = [(top - y, x) for x, y in maze.solution]
        maze = Maze(maze.name, maze.height, maze.width, walls, solution, {})
    return maze


def _close_side_passages(maze: Maze) -> None:
    on_solution = set(maze.solution)  # in a tree, a passage between two of these is on it too
    for cell in maze.solution:
        for side in OPEN_SIDES[maze.walls[cell]]:
            if ahead(cell, side) not in on_solution:
                maze.walls[cell] |= 1 << side
                maze.walls[ahead(cell, side)] |= 1 << OPPOSITE[side]


def _deal(signs: Sequence[Sign], count: int, rng: Random) -> list[Sign]:
    """`count` signs in random order, each about equally often."""
    dealt = [signs[i % len(signs)] for i in range(count)]
    rng.shuffle(dealt)
    return dealt


def _clues(maze: Maze, rng: Random) -> Iterator[tuple[Square, Signpost]]:
    """At every intersection, a sign that points the true way."""
    if maze.name.clues:
        dealt = _deal(maze.name.clues, len(maze.intersections), rng)
        for index, sign in zip(maze.intersections, dealt):
            yield maze.solution[index], Signpost("clue", sign.shape, sign.value, maze.route[index])


def _lures(maze: Maze, rng: Random) -> Iterator[tuple[Square, Signpost]]:
    """In some corridors, a sign that points backwards or at a wall."""
    name = maze.name
    corridors = sorted(set(range(len(maze.route))) - set(maze.intersections))
    count = round(name.lure_share * len(corridors))
    dealt = _deal(name.lures, count, rng)
    sides = [(name.corner + turn) % 4 for turn in range(4)]
    for index, sign in zip(rng.sample(corridors, count), dealt):
        side = rng.choice([side for side in sides if side != maze.route[index]])
        yield maze.solution[index], Signpost("lure", sign.shape, sign.value, side)


def _traps(maze: Maze, rng: Random) -> Iterator[tuple[Square, Signpost]]:
    """At some intersections, a sign that points into a side passage."""
    count = round(maze.name.trap_share * len(maze.intersections))
    chosen = sorted(rng.sample(maze.intersections, count))
    dealt = _deal(maze.name.traps, count, rng)
    for index, sign in zip(reversed(chosen), reversed(dealt)):
        cell = maze.solution[index]
        along = maze.route[index], OPPOSITE[maze.route[index - 1]]
        side = rng.choice([side for side in OPEN_SIDES[maze.walls[cell]] if side not in along])
        yield cell, Signpost("trap", sign.shape, sign.value, side)
