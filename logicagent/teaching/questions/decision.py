"""What `values` and `policy` share: a Markov decision process, set or drawn, and its backups."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import ClassVar

from typing_extensions import Self

from logicagent import limits
from logicagent.errors import InputError
from logicagent.planning import tabular
from logicagent.render import policy
from logicagent.render.blocks import Block, Columns, Figure, Math, indented
from logicagent.render.policy.report import describe_backup
from logicagent.render.policy.sweeps import SweepLog
from logicagent.render.policy.view import MapView, view_of
from logicagent.source import Source
from logicagent.teaching.questions.exercise import Blank
from logicagent.teaching.questions.itemised import ItemAnswer, Itemised
from logicagent.teaching.questions.keys import NUMBER, Keys
from logicagent.trace.events import key
from logicagent.wording import counted
from logicagent.worlds.gridworld import FREE, GAMMA, MAPS, WALL, Grid
from logicagent.worlds.mdp import MDP, read_model
from logicagent.worlds.options import Names, check_range

CLEAR = 0.05  # a difference that rounding by hand does not hide
# Width, height, walls, good exits and sweeps. After one sweep, every square has only the step
# reward. Far from a good exit the actions tie, so a larger grid has two.
_LEVELS = {"easy": (3, 2, 0, 1, 2), "medium": (4, 2, 1, 2, 3), "hard": (4, 3, 1, 2, 3)}
_BELLMAN = Math(
    "Q(s, a) = Σ P(s′ | s, a) × (reward + γ × V(s′))",
    r"Q(s, a) = \sum P(s' \mid s, a) \times (\mathrm{reward} + \gamma \times V(s'))",
)


class DecisionExercise(Itemised[ItemAnswer]):
    keys = "model", "gamma", "sweeps", "tolerance", "options"
    wanted: ClassVar[str]  # for each state, in a word
    usual_tolerance: ClassVar[float]

    def __init__(self, model: Grid | MDP, gamma: float, sweeps: int | None, keys: Keys) -> None:
        self.model, self.gamma, self.sweeps = model, gamma, sweeps
        self.tolerance = keys.get("tolerance", NUMBER, self.usual_tolerance)
        check_range("tolerance", self.tolerance, 0, limits.QUESTION_AMOUNT)
        self.view = view = view_of(model)
        limits.require(
            view.mdp.transition.nnz, limits.QUESTION_TRANSITIONS, "transitions in the model"
        )
        self.solution = tabular.solve(view.mdp, gamma, "vi" if sweeps else "pi", horizon=sweeps)
        self.asked = {state: view.key(state) for state in view.states if view.decides(state)}
        self.names = view.names
        if isinstance(model, Grid):  # a line about a wall is passed over, as one about an exit is
            self.names = Names("square", {key(at): model.states.get(at, -1) for at in model.cells})

    @classmethod
    def set_by(cls, keys: Keys) -> Self:
        model = _model(keys)
        gamma = keys.get("gamma", NUMBER, GAMMA if isinstance(model, Grid) else model.discount)
        if gamma is None:
            raise InputError("this model does not give its discount; add one, such as gamma = 0.9")
        if (sweeps := keys.get("sweeps", int, None)) is not None:
            check_range("sweeps", sweeps, 1, limits.QUESTION_SWEEPS)
        exercise = cls(model, gamma, sweeps, keys)
        if not exercise.solution.converged:
            raise InputError(f"the model cannot be solved: {exercise.solution.warning}")
        if not exercise.asked:
            raise InputError("every state of the model is terminal")
        if exercise.mark(exercise.key()).share != 1:
            raise InputError("some name in the model cannot be told apart on a line of an answer")
        if exercise.is_guessable(exercise.tolerance):
            keys.notes.append("One answer is right for every state of the question")
        return exercise

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> Self:
        width, height, walls, good, sweeps = _LEVELS[difficulty]
        while True:
            exits = [*random.choices([5, 10, 20], k=good), random.choice([-5, -10, -20])]
            cells = exits + [WALL] * walls + [FREE] * (width * height - walls - len(exits))
            random.shuffle(cells)
            rows = [cells[first : first + width] for first in range(0, len(cells), width)]
            grid = Grid(rows, random.choice([0, -1, -2]), random.choice([0.2, 0.4]))
            exercise = cls(grid, random.choice([0.5, 0.9, 1]), sweeps, keys)
            if not exercise.is_guessable(CLEAR):
                return exercise

    @abstractmethod
    def is_guessable(self, tolerance: float) -> bool:
        """Whether one answer would be right for every state, with this tolerance."""

    @abstractmethod
    def precision(self) -> str:
        """A sentence on which answers are near enough."""

    def problem(self) -> Iterable[Block]:
        task = f"Find each {self.names.kind}'s {self.wanted}"
        if self.sweeps:
            yield (
                f"{task} at sweep {self.sweeps} of value iteration. Before sweep 1 every value is "
                "0, and each sweep uses only the values from the sweep before."
            )
        else:
            yield f"{task} under an optimal policy, with no limit on the number of steps."
        yield from _grid(self.view) if isinstance(self.view, MapView) else self._transitions()
        yield f"The discount is γ = {self.gamma:.15g}. A value V(s) is the largest Q(s, a), where"
        yield indented([_BELLMAN])
        yield self.precision()

    def blank(self) -> Blank:
        which, name = "state that has actions", "the state"
        if isinstance(self.model, Grid):
            which, name = "square but the walls and exits", "x,y"
        how = f"Write a line for each {which}: {name} and then its {self.wanted}."
        return Blank("cells", [how], [*self.asked.values()], [self.names.kind, self.wanted])

    def _transitions(self) -> Iterator[Block]:
        view, names = self.view, list(map(self.view.key, self.view.states))
        rows = [["state", "action", "next state", "probability", "reward"]]
        outcomes = view.mdp.outcomes_by_name(names, view.actions)
        for state in self.asked.values():
            for action, ends in outcomes[state]:
                rows += ([state, action, to, f"{p:.10g}", f"{r + 0:.10g}"] for to, p, r in ends)
        yield Columns(rows, wide=True)
        if len(self.asked) < len(names):
            yield "A state that has no actions here ends the episode, and is worth 0."

    def working(self) -> Iterable[Block]:
        if self.sweeps:
            log = SweepLog(self.view)
            tabular.solve(self.view.mdp, self.gamma, horizon=self.sweeps, on_sweep=log)
            for row in log.rows:  # a question has no start
                row.pop("start_value", None)
            yield from log.blocks(draw_all=False)
        yield from super().working()

    def why(self, item: int, wrong: ItemAnswer | None = None) -> Iterable[Block]:
        backup = self.solution.backup(self.view.mdp.state_name(item))
        _heading, *blocks = describe_backup(backup, self.view, self.solution)
        return blocks

    def clue(self, item: int) -> str:
        values = "their optimal values"
        if self.sweeps:
            values = f"their values after {counted(self.sweeps - 1, 'sweep')}"
        return f"At {self.asked[item]}, find each action's Q from its next states and {values}."


def _grid(view: MapView) -> Iterator[Block]:
    grid = view.model
    picture = policy.picture(view, None, max(grid.width, grid.height))
    yield Figure(pictures=[picture._replace(title="the grid")])
    yield (
        "The square x,y is in column x from the left and row y from the bottom. The actions are "
        f"North (up), East, South and West. A move goes as meant with probability "
        f"{1 - grid.noise:.10g}, and to each side with {grid.noise / 2:.10g}. At a wall (#) or the "
        f"edge it stays put. Each move earns the step reward {grid.step_reward:.15g}. A number "
        "is an exit. The only action there earns that number and ends the episode, so a move onto "
        "an exit earns only the step reward."
    )


def _model(keys: Keys) -> Grid | MDP:
    given, options = keys.get("model", (str, list)), Keys(keys.get("options", dict, {}))
    options.allow(["step_reward", "noise"])
    physics = {name: options.get(name, NUMBER) for name in options.values}
    suffix = Path(given).suffix.lower() if isinstance(given, str) else ""
    if suffix == ".pomdp":
        raise InputError("a POMDP's values and actions belong to beliefs, not states; give an MDP")
    if suffix not in (".mdp", ".csv", ".tsv"):
        return Grid(keys.map("model", MAPS), **physics)
    path = keys.file(given)
    try:
        mdp = read_model(path)
    except InputError:
        with suppress(InputError):  # a spreadsheet may hold a map
            return Grid(Source.read(path), **physics)
        raise
    if physics:
        raise InputError("options are for a grid; a file of transitions has its own numbers")
    return mdp
