"""The values or the policy of a Markov decision process, which is set or drawn."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from random import Random
from typing import ClassVar

from typing_extensions import Self

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import Formula
from logicagent.planning import tabular
from logicagent.planning.tabular.results import Backup
from logicagent.render import policy
from logicagent.render.blocks import Block, Columns, Figure, Math, indented
from logicagent.render.policy.report import describe_backup
from logicagent.render.policy.sweeps import SweepLog
from logicagent.render.policy.view import MapView, view_of
from logicagent.source import Source
from logicagent.teaching.questions.exercise import Blank, ReadBack
from logicagent.teaching.questions.itemised import ItemAnswer, Itemised
from logicagent.teaching.questions.keys import NUMBER, Keys
from logicagent.trace.events import key
from logicagent.wording import counted, listing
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
_PLACES = 6  # to which solved values are sure
_NUMBER = r"([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d+)?)(?:/(0*[1-9]\d*))?"
_ONE_OR_TWO = re.compile(rf"{_NUMBER}(?:(?:[,;]?\s+(?:or\s+)?|;){_NUMBER})?", re.IGNORECASE)
# 1,250 may be over a thousand, and 0, 5 may be one number or two.
_AMBIGUOUS = re.compile(r"[-+]?(?:[1-9]\d{0,2},\d{3}|\d+,\s+\d+)")
_WAYS = "north up n u ↑ ^", "east right e r → > ->", "south down s d ↓ v", "west left w l ← < <-"
_SYNONYMS = {name: way.split() for way in _WAYS for name in way.split()[:2]}
_WORD = re.compile(r"[←↑→↓]|[^\s,;/|()←↑→↓]+")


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

    def backup(self, state: int) -> Backup:
        return self.solution.backup(self.view.mdp.state_name(state))

    def why(self, item: int, wrong: ItemAnswer | None = None) -> Iterable[Block]:
        _heading, *blocks = describe_backup(self.backup(item), self.view, self.solution)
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


class Values(DecisionExercise[float]):
    kind, wanted, usual_tolerance = "values", "value", 0.01

    def precision(self) -> str:
        return f"Give each value to within {self.tolerance:g}."

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        if len(values := cls.answers_in(answer.text)) > 1:
            raise InputError("give just one number")
        return [(1, f"{values.pop():g}")]

    @staticmethod
    def answers_in(text: str) -> set[float]:
        result = re.split("[=≈]", text)[-1].strip()  # of any working before it
        if _AMBIGUOUS.fullmatch(result):
            raise InputError(f"{result[:40]} can be read in two ways; write it with no comma")
        if not _ONE_OR_TWO.fullmatch(result):
            raise InputError(f"{result[:40]!r} is not a number, such as -0.25 or 1/4")
        numbers = re.findall(_NUMBER, result.lower())
        return {float(above.replace(",", ".")) / float(below or 1) for above, below in numbers}

    def is_right(self, item: int, answer: float) -> bool:
        return bool(abs(answer - self.solution.value[item]) <= self.tolerance + 10**-_PLACES)

    def key_for(self, item: int) -> str:
        places = 4 if self.tolerance >= 1e-4 else _PLACES
        rounded = round(float(self.solution.value[item]), places) + 0  # + 0: never -0
        return f"{rounded:.{places}f}".rstrip("0").rstrip(".")

    def is_guessable(self, tolerance: float) -> bool:
        values = self.solution.value[list(self.asked)]
        return bool(values.max() - values.min() <= 2 * tolerance)


class Policy(DecisionExercise[int]):
    """With `sweeps`, a best action is one that earns the last sweep's value."""

    kind, wanted, usual_tolerance = "policy", "best action", 0

    def precision(self) -> str:
        near = f", or one within {self.tolerance:g} of it" if self.tolerance else ""
        return f"Give an action with the largest Q{near}. In a tie, choose one."

    def blank(self) -> Blank:
        names = self.view.actions
        signs = map(self.view.arrow, range(len(names))) if isinstance(self.view, MapView) else names
        return super().blank()._replace(choices=dict(zip(names, signs)))

    @cached_property
    def _actions(self) -> Names:
        """By name, and by any initial, arrow or synonym that fits only one."""
        names = self.view.actions
        short = [{name[:1], *_SYNONYMS.get(name, ())} for name in map(str.lower, names)]
        uses = Counter([*map(str.lower, names), *(word for words in short for word in words)])
        numbers = {name: number for number, name in enumerate(names)}
        for number, words in enumerate(short):
            numbers |= {w: number for w in sorted(words) if uses[w] == 1 and not w.isdigit()}
        return Names("action", numbers)

    def answers_in(self, text: str) -> set[int]:
        words = [word for word in _WORD.findall(text) if word.lower() not in ("or", "and")]
        words = [text] if text in self._actions or not words else words
        if strange := [word for word in words if word not in self._actions]:
            actions = listing(self.view.actions, 8)
            raise InputError(f"there is no action {strange[0][:40]!r}; the actions are {actions}")
        return set(map(self._actions.find, words))

    def _best(self, state: int, tolerance: float) -> set[Hashable]:
        backup = self.backup(state)
        least = backup.value - tolerance * (1 + 10**-_PLACES)  # one that is just within it counts
        return {*backup.best, *(action for action, q in backup.q.items() if q >= least)}

    def is_right(self, item: int, answer: int) -> bool:
        return self.view.mdp.action_name(answer) in self._best(item, self.tolerance)

    def key_for(self, item: int) -> str:
        return self.view.actions[int(self.solution.policy[item])]

    def is_guessable(self, tolerance: float) -> bool:
        return bool(set.intersection(*(self._best(state, tolerance) for state in self.asked)))
