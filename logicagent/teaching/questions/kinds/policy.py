"""A best action in each state. With `sweeps`, it is one that earns the last sweep's value."""

import re
from collections import Counter
from functools import cached_property

from logicagent.planning.tabular import bellman
from logicagent.render.policy.view import MapView
from logicagent.teaching.questions.decision import DecisionExercise
from logicagent.teaching.questions.exercise import Blank
from logicagent.worlds.options import Names

_WAYS = "north up n u ↑ ^", "east right e r → > ->", "south down s d ↓ v", "west left w l ← < <-"
_SYNONYMS = {name: way.split() for way in _WAYS for name in way.split()[:2]}
_WORD = re.compile(r"[←↑→↓]|[^\s,;/|()←↑→↓]+")


class Policy(DecisionExercise[int]):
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
        return set(map(self._actions.find, [text] if text in self._actions or not words else words))

    def _best(self, tolerance: float) -> dict[int, set[int]]:
        """Each state's best actions. As in a backup, those that agree to seven digits tie."""
        mdp, lookahead = self.view.mdp, self.solution.lookahead
        q = bellman.action_values(mdp, lookahead, self.gamma)
        top = bellman.max_a(mdp, q)[mdp.state]
        ties = bellman.greedy_pairs(mdp, lookahead, self.gamma, q)
        ties |= top - q <= tolerance + bellman.THETA * abs(top)
        pairs = {state: slice(*mdp.first[state : state + 2]) for state in self.asked}
        return {state: set(mdp.action[its][ties[its]].tolist()) for state, its in pairs.items()}

    @cached_property
    def _accepted(self) -> dict[int, set[int]]:
        return self._best(self.tolerance)

    def is_right(self, item: int, answer: int) -> bool:
        return answer in self._accepted[item]

    def key_for(self, item: int) -> str:
        return self.view.actions[int(self.solution.policy[item])]

    def is_guessable(self, tolerance: float) -> bool:
        return bool(set.intersection(*self._best(tolerance).values()))
