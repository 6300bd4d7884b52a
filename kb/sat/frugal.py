"""The same verdicts as `compiled.py`, from fewer calls to the solver. Three facts spare them.

1. A model that was found shows that everything true in it is possible, until more is told.
2. What was impossible stays impossible, however much more is told: logic is monotonic.
3. Symbols that occur only in one count, such as the wumpus on the squares far away, are
   interchangeable. What holds for one holds for all.
"""

from collections import deque
from collections.abc import Iterable, Sequence

from logicagent.kb.sat.compiled import Compiled
from logicagent.kb.syntax.formula import Count, Formula, Symbol, literal

_MODELS = 32  # that are kept; trying many more would cost more than a call
_DEPTH = 4  # of a formula that is tried on them; a deeper one may share its parts many times over


class Frugal(Compiled):
    def __init__(self, first: Iterable[Symbol] = ()) -> None:
        super().__init__(first)
        self._models: deque[list[int]] = deque(maxlen=_MODELS)
        self._impossible: set[Formula] = set()
        self._unseen: list[Formula] = []  # told since `newly_settled` last looked
        self._open: dict[Symbol, None] = {}  # those that may yet be settled, one by one
        self._counts: list[dict[Symbol, None]] = []  # and in groups of interchangeable ones
        self._group: dict[Symbol, dict[Symbol, None]] = {}  # where each was first put

    def tell(self, formula: Formula) -> None:
        self._models.clear()
        self._unseen.append(formula)
        super().tell(formula)

    def consistent(self) -> bool:
        return self._find([]) is not None

    def possible(self, formula: Formula) -> bool:
        if formula in self._impossible:
            return False
        if formula.depth <= _DEPTH and any(self._values(formula)):
            return True
        if self._find([self.switch(formula)]) is not None:
            return True
        self._impossible.add(formula)
        return False

    def newly_settled(self) -> list[Symbol]:
        """The symbols that now have one value in all models, and had not at the last call."""
        self._sort_symbols()
        groups = [[symbol] for symbol in self._open] + [group for group in self._counts if group]
        by_number = {self.variables.of(next(iter(group))): group for group in groups}
        settled: list[Symbol] = []
        for forced in self.solver.backbone(by_number, find=self._find) or ():
            group = by_number[abs(forced)]
            self._impossible.update(literal(symbol, forced < 0) for symbol in group)
            settled += group
        for symbol in settled:
            self._open.pop(symbol, None)
            self._group[symbol].pop(symbol, None)
        return settled

    def _sort_symbols(self) -> None:
        """A count's new symbols form a group, which each leaves if another sentence mentions it."""
        for formula in self._unseen:
            symbols, group = formula.symbols(), self._open
            if isinstance(formula, Count) and formula.args == tuple(symbols):
                self._counts.append(group := {})
            for symbol in symbols:
                if symbol not in self._group:
                    self._group[symbol], group[symbol] = group, None
                elif symbol in self._group[symbol]:
                    self._open[symbol] = self._group[symbol].pop(symbol)
        self._unseen.clear()

    def _find(self, assumptions: Sequence[int]) -> list[int] | None:
        """A model in which the assumptions hold. It is kept."""
        if self._models and not assumptions:
            return self._models[0]
        if not self.solver.satisfiable(assumptions):
            return None
        self._models.appendleft(self.solver.model())
        return self._models[0]

    def _values(self, formula: Formula) -> list[bool]:
        """Its value in each model. A symbol that a model lacks is free, so take it as false."""
        if type(formula) is Symbol:
            number = self.variables.number.get(formula, 0)
            return [0 < number <= len(model) and model[number - 1] > 0 for model in self._models]
        rows = zip(*map(self._values, formula.args)) if formula.args else [()] * len(self._models)
        return list(map(formula.truth, rows))
