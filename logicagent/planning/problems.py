"""SATPlan on a user's own axioms: a template whose horizon is `let T`.

>>> from logicagent.kb.formats import read
>>> from logicagent.source import Source
>>> text = "let T = 0; ~On[0]; On[T]; forall t in 0..T-1: On[t+1] <=> (On[t] xor Press[t])"
>>> Problem(read(Source(text)), ["Press"]).solve()
[[parse('Press[0]')]]
"""

from collections.abc import Iterable, Sequence
from itertools import islice

from logicagent.display import printed
from logicagent.errors import InputError
from logicagent.kb import KnowledgeBase, Model, Sentence, Symbol
from logicagent.kb.families import in_order, indices
from logicagent.kb.formats import Document
from logicagent.planning.satplan import Translation, satplan
from logicagent.wording import listing

MAX_STEPS = 100


class TimedPlan(list[list[Symbol]]):
    """The actions that are true at each of the `times`, in a model for T = `horizon`. `states`
    has that model's values of the fluents, by time."""

    def __init__(self, horizon: int, times: Iterable[int], actions: dict[Symbol, int]) -> None:
        self.states: dict[int, dict[Symbol, bool]] = {}
        self.horizon, self.times = horizon, sorted({*times, *actions.values()})
        taken = in_order(actions)
        super().__init__([action for action in taken if actions[action] == t] for t in self.times)

    __str__ = printed


class Problem:
    """`actions` names the families of action symbols, whose last index is the time."""

    def __init__(self, document: Document, actions: Sequence[str]) -> None:
        if document.template is None or "T" not in document.template.definitions:
            raise InputError("a plan needs a horizon: write let T = 0, and state the goal at T")
        if document.queries:
            raise InputError("a plan has no query: state the goal as a sentence about the time T")
        self.template, self.actions = document.template, set(map(Symbol, actions))
        self._told: set[int] = set()  # the ids of the sentences that the solver keeps
        self._next: dict[int, Sentence] = {}
        self._check_actions()

    def solve(self, max_steps: int = MAX_STEPS) -> TimedPlan | None:
        """The plan in a model for the shortest horizon that has one."""
        self._told, self._next = set(), self._sentences(0)
        for horizon, model in enumerate(islice(satplan(self._translate), max_steps + 1)):
            if model is not None:
                return self._extract_solution(model, horizon)
        return None

    def _sentences(self, horizon: int) -> dict[int, Sentence]:
        """By id, as a template gives the same object for a sentence that T does not change."""
        return {id(told): told for told in self.template.expand({"T": horizon}).sentences}

    def _translate(self, horizon: int) -> Translation:
        """A sentence that the next horizon has too is told, and any other only assumed."""
        now, self._next = self._next, self._sentences(horizon + 1)
        afresh = not self._told <= now.keys()
        told = set() if afresh else self._told
        new = [key for key in now if key not in told]
        self._told = told | (now.keys() & self._next.keys())
        lasting = [now[key] for key in new if key in self._next]
        return Translation(lasting, [now[key] for key in new if key not in self._next], afresh)

    def _extract_solution(self, model: Model, horizon: int) -> TimedPlan:
        """Every true action. The steps count from 0, unless the axioms number them otherwise."""
        time = {
            symbol: t for symbol, t in self._times(horizon).items() if symbol.stem in self.actions
        }
        first, last = min(time.values(), default=0), max(time.values(), default=0)
        start = min(first, max(0, last + 1 - horizon))
        steps = range(start, start + horizon)
        # Axioms for the times 0..T leave the solver free to act once the goal is reached.
        late = in_order(action for action in time if time[action] not in steps)
        if any(model.get(action) for action in late):
            idle = KnowledgeBase(*self._sentences(horizon).values(), *(~action for action in late))
            model = idle.model() or model
        plan = TimedPlan(
            horizon, steps, {action: t for action, t in time.items() if model.get(action)}
        )
        fluents = self._fluents(horizon)
        for fluent in sorted(in_order(fluents), key=fluents.__getitem__):
            plan.states.setdefault(fluents[fluent], {})[fluent] = model[fluent]
        return plan

    def _fluents(self, horizon: int) -> dict[Symbol, int]:
        """A family's last index is a time if it grows with T, as that of Wall[x,y] does not."""
        now, later = self._times(horizon), self._times(horizon + 1)
        reached = {(symbol.stem, t) for symbol, t in now.items()}
        timed = {s.stem for s, t in later.items() if (s.stem, t) not in reached} - self.actions
        return {symbol: t for symbol, t in now.items() if symbol.stem in timed}

    def _times(self, horizon: int) -> dict[Symbol, int]:
        """The symbols whose last index is a number, each with that number."""
        symbols = {s for told in self._sentences(horizon).values() for s in told.formula.symbols()}
        return {s: t for s in symbols for t in indices(s)[-1:] if isinstance(t, int)}

    def _check_actions(self) -> None:
        """A misspelt action would give a plan in which nothing is done."""
        timed = {symbol.stem for symbol in self._times(2)}
        for action in in_order(self.actions - timed):
            known = f"; those that have are {listing(in_order(timed), 10)}" if timed else ""
            raise InputError(f"no symbol {action}[…] has the time as its last index{known}")
