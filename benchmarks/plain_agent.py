"""The baselines: the Wumpus agent that a good student writes on python-sat.

All the rules are told up front to one incremental solver, and after each new square the frontier
is asked about. `WholeAgent` does our agent's work in our world: it turns, finds routes, takes the
gold and goes home, though it has no arrow and no labels. `explore` only lists the safe squares.
"""

from collections import deque

from pysat.card import CardEnc
from pysat.solvers import Minisat22

Square = tuple[int, int]
START = 1, 1
STEPS = (1, 0), (0, 1), (-1, 0), (0, -1)


class CaveSolver:
    def __init__(self, size: int, solver_class=Minisat22) -> None:
        squares = [(x, y) for x in range(1, size + 1) for y in range(1, size + 1)]
        self.pit, self.wumpus, self.breeze, self.stench = (
            dict(zip(squares, range(1 + kind * size**2, 1 + (kind + 1) * size**2)))
            for kind in range(4)
        )
        self.solver, self.settled = solver_class(), {}
        for square in squares:
            around = self.beside(square)
            self.define(self.breeze[square], [self.pit[near] for near in around])
            self.define(self.stench[square], [self.wumpus[near] for near in (square, *around)])
        one = CardEnc.equals(list(self.wumpus.values()), 1, top_id=4 * size**2)
        self.solver.append_formula([*one.clauses, [-self.pit[START]], [-self.wumpus[START]]])

    def define(self, sign: int, causes: list[int]) -> None:
        self.solver.add_clause([-sign, *causes])
        for cause in causes:
            self.solver.add_clause([sign, -cause])

    def beside(self, square: Square) -> list[Square]:
        x, y = square
        return [at for at in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if at in self.pit]

    def tell(self, square: Square, breeze: object, stench: object) -> None:
        for atom, sensed in (self.breeze[square], breeze), (self.stench[square], stench):
            self.solver.add_clause([atom if sensed else -atom])

    def is_safe(self, square: Square) -> bool:
        hazards, settled = (self.pit[square], self.wumpus[square]), self.settled
        for atom in hazards:
            if atom not in settled:
                if not self.solver.solve([atom]):
                    settled[atom] = False
                elif not self.solver.solve([-atom]):
                    settled[atom] = True
        return settled.get(hazards[0]) is False and settled.get(hazards[1]) is False


def explore(
    size: int, pits: frozenset[Square], wumpus: Square, solver_class=Minisat22
) -> set[Square]:
    """Visit every square that can be proved safe, and return them."""
    cave, visited, frontier, safe = CaveSolver(size, solver_class), set(), set(), [START]
    while safe:
        visited.add(square := safe.pop())
        around = cave.beside(square)
        cave.tell(square, not pits.isdisjoint(around), wumpus in around)
        frontier.update(near for near in around if near not in visited and near not in safe)
        proved = list(filter(cave.is_safe, frontier))
        frontier.difference_update(proved)
        safe += proved
    return visited


class WholeAgent:
    def __init__(self, size: int) -> None:
        self.cave, self.pose, self.todo = CaveSolver(size), (START, 0), []
        self.visited, self.frontier, self.safe = set(), set(), set()

    def act(self, percept) -> str:
        if self.pose[0] not in self.visited:
            self.learn(self.pose[0], percept)
        if percept.glitter:
            self.todo = ["Climb", *self.route({START}), "Grab"]
        elif not self.todo:
            self.todo = self.route(self.safe) if self.safe else ["Climb", *self.route({START})]
        action = self.todo.pop()
        self.pose = successors(self.pose).get(action, self.pose)
        return action

    def learn(self, square: Square, percept) -> None:
        self.cave.tell(square, percept.breeze, percept.stench)
        self.visited.add(square)
        self.safe.discard(square)
        self.frontier.update(set(self.cave.beside(square)).difference(self.visited, self.safe))
        self.safe.update(filter(self.cave.is_safe, self.frontier))
        self.frontier -= self.safe

    def route(self, targets: set[Square]) -> list[str]:
        """The fewest actions to a target over visited squares, the last one first."""
        parents, queue = {self.pose: None}, deque([self.pose])
        while (pose := queue.popleft())[0] not in targets:
            for action, child in successors(pose).items():
                if child not in parents and (child[0] in self.visited or child[0] in targets):
                    parents[child] = action, pose
                    queue.append(child)
        backwards = []
        while parents[pose]:
            action, pose = parents[pose]
            backwards.append(action)
        return backwards


def successors(pose: tuple[Square, int]) -> dict[str, tuple[Square, int]]:
    square, heading = pose
    dx, dy = STEPS[heading]
    return {
        "Forward": ((square[0] + dx, square[1] + dy), heading),
        "TurnLeft": (square, (heading + 1) % 4),
        "TurnRight": (square, (heading - 1) % 4),
    }
