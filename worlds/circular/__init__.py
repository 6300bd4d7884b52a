"""The circular maze, after the toy problem of Roy, Gordon and Thrun (JAIR 23, 2005).

The world draws moves and readings from the maze's POMDP. The agent keeps a belief, so it has no
use for a knowledge base.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Annotated, Any

from logicagent.errors import check_choice
from logicagent.planning.alpha import AlphaPolicy, qmdp
from logicagent.planning.point_based import steady_policy
from logicagent.planning.pomdp import POMDP, Floats
from logicagent.wording import counted, listing
from logicagent.worlds import Board, Heat, Knowledge, Plan, Rules, Square, World, grid
from logicagent.worlds.circular.maze import ACTIONS, DECLARE, Maze, choose_goals

Percept = str | None  # None before the first action
Solver = Callable[[POMDP], AlphaPolicy]


@dataclass(frozen=True)
class CircularRules(Rules[Percept, str, Floats]):
    """The agent's state is its belief, and it takes the action of the best value for it."""

    maze: Maze
    solver: Solver = steady_policy

    about = (
        "So it keeps a belief, its chance of being on each square (≈0 is below 0.005), and weighs "
        "each action by the reward to be expected."
    )

    def in_words(self, percept: Percept) -> str:
        return percept or "nothing yet"

    def initial_state(self) -> Floats:
        return self.maze.pomdp.start

    def update(self, state: Floats, action: str | None, percept: Percept) -> Floats:
        if action is None or percept is None:
            return state
        observation = self.maze.percepts.index(percept)
        return self.maze.pomdp.update(state, ACTIONS.index(action), observation)

    def square(self, state: Floats) -> None:
        return None

    def goals(
        self, known: Knowledge[Percept, str, Floats], percept: Percept
    ) -> Iterator[Plan[str]]:
        belief = known.state
        values = _policy(self.solver, self.maze.pomdp).action_values(belief)
        choices = [(ACTIONS[action], value) for action, value in values.items()]
        choices.sort(key=lambda choice: -choice[1])
        yield Plan(
            "the best value for this belief", [choices[0][0]], choices, lambda: self.heat(belief)
        )

    def heat(self, belief: Floats) -> Heat:
        cells = (self.maze.square(state) for state in range(len(belief) - 1))
        return Heat("belief", dict(zip(cells, belief)))


class QmdpRules(CircularRules):
    about = f"{CircularRules.about} QMDP expects all doubt to vanish next, so it may wait for ever."


@lru_cache(maxsize=4)
def _policy(solver: Solver, model: POMDP) -> AlphaPolicy:
    return solver(model)


@lru_cache(maxsize=2)
def _shared(maze: Maze) -> Maze:
    """The same object for equal mazes, so that episodes share one model and one policy."""
    return maze


class CircularWorld(World[Percept, str]):
    """Ring corridors with noisy moves and a noisy sensor. The score is the discounted return."""

    actions = ACTIONS
    agents = ("point-based", "qmdp")
    about = (
        "Each row is a ring-shaped corridor, and the agent must Declare on its corridor's goal. "
        "Left and Right may miss, and give a noisy reading of the cell; the greater kappa is, the "
        "less noise. Sense tells the corridor."
    )
    max_steps = 1000
    at: Square

    def __init__(
        self,
        seed: int = 0,
        corridors: Annotated[int | None, "How many rings. [default: 2]"] = None,
        length: Annotated[int, "Cells in each ring."] = 100,
        kappa: Annotated[float, "The greater, the less noise."] = 1.0,
        goals: Annotated[str | Sequence[int] | None, "A cell for each ring: 3,8 or random."] = None,
        gamma: Annotated[float, "The discount."] = 0.99,
        goal_reward: Annotated[float, "The reward for declaring on the goal."] = 1.0,
        step_penalty: Annotated[float, "The cost of any other action."] = 0.0,
    ) -> None:
        cells = choose_goals(goals, corridors, length, seed)
        maze = self.maze = _shared(Maze(length, cells, kappa, gamma, goal_reward, step_penalty))
        self.rules = CircularRules(maze)
        self._random = Random(f"noise {seed}")  # apart from the draw of the goals
        self._seen, self._steps = len(maze.percepts), 0  # one past the last percept: nothing yet
        self.observation_sizes = (self._seen + 1,)
        start = maze.pomdp.start.tolist()
        [self._state] = self._random.choices(range(len(start)), start)
        self.at = maze.square(self._state)

    @classmethod
    def demonstration(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        return {} if given else {"length": 10, "kappa": 16}

    def rules_for(self, agent: str) -> Rules[Percept, str]:
        return QmdpRules(self.maze, qmdp) if agent == "qmdp" else self.rules

    def percept(self) -> Percept:
        return self.maze.percepts[self._seen] if self._steps else None

    def observation(self) -> tuple[int]:
        return (self._seen,)

    def execute(self, action: str) -> str | None:
        check_choice(action, ACTIONS)
        model, number = self.maze.pomdp, ACTIONS.index(action)
        self.reward = float(model.reward[number, self._state])
        self.score += model.discount**self._steps * self.reward
        self._steps += 1
        self._state, self._seen = model.sample(self._state, number, self._random)
        if action != DECLARE:
            self.at = self.maze.square(self._state)
            return None
        goal = self.maze.goal_squares[self.at[1] - 1]
        self.outcome = "goal" if self.at == goal else "missed"
        return None if self.at == goal else f"it is on {grid.name(self.at)}, not {grid.name(goal)}"

    def failure_score(self) -> float:
        """The step penalty until the cut-off, and no reward."""
        maze, left = self.maze, range(self._steps, self.max_steps)
        return self.score - maze.step_penalty * sum(maze.discount**step for step in left)

    def give_up(self, steps: int) -> None:
        """As for declaring in the wrong place."""
        self.score -= self.maze.step_penalty * self.maze.discount**steps

    def board(self) -> Board:
        goals = dict.fromkeys(self.maze.goal_squares, "G")
        return Board(self.maze.length, self.maze.corridors, goals, goals, {"G": "a ring's goal"})

    def title(self) -> str:
        maze = self.maze
        goals = listing(maze.goals, 8, ",")
        size = f"{counted(maze.corridors, 'ring')} of {maze.length}"
        return f"Circular maze, {size}, kappa {maze.kappa:g}, goals {goals}"

    def facts(self) -> dict[str, Any]:
        maze, model = self.maze, self.maze.pomdp
        return {
            "corridors": maze.corridors,
            "length": maze.length,
            "kappa": maze.kappa,
            "goals": list(maze.goals),
            "discount": maze.discount,
            "states": len(model.states),
            "observations": len(model.observations),
            "exact_move_chance": float(model.sensor[0][0, 0]),
        }
