"""Episodes share their decisions.

The knowledge agent is a function of its percepts so far, and small worlds repeat the same few
thousand histories. So that function is memoized in a tree of percepts, and an agent is made to
reason only where an episode leaves the tree.
"""

from collections import deque
from collections.abc import Callable, Hashable

from logicagent.agent import KnowledgeAgent
from logicagent.loop import Agent
from logicagent.worlds import Rules

# A percept, the action taken, the rest of the plan if that is known, and what may follow.
Decision = tuple[Hashable, object, tuple[object, ...] | None, "Tree"]
Tree = dict[Hashable, Decision]  # by percept

_MOST_DECISIONS = 300_000  # in a tree, which bounds its memory
_DEEPEST = 100  # longer histories do not come twice


class Memo:
    """What one kind of agent has decided, for as long as the rules stay the same."""

    def __init__(self, make: Callable[[Rules], KnowledgeAgent]) -> None:
        self.make = make
        self.rules: Rules | None = None
        self.tree: Tree = {}
        self.size = 0

    def agent(self, rules: Rules) -> Agent:
        if rules is not self.rules and rules != self.rules:
            self.rules, self.tree, self.size = rules, {}, 0
        return _Memoized(self, rules)


class _Memoized:
    def __init__(self, memo: Memo, rules: Rules) -> None:
        self._memo, self._rules, self._branch = memo, rules, memo.tree
        self._history: list[Decision] = []
        self._agent: KnowledgeAgent | None = None

    def act(self, percept: Hashable) -> object:
        if (decision := self._branch.get(percept)) is None:
            decision = self._decide(percept)
            if self._memo.size < _MOST_DECISIONS and len(self._history) < _DEEPEST:
                self._memo.size += 1
                self._branch[percept] = decision
        self._history.append(decision)
        _, action, _, self._branch = decision
        return action

    def _decide(self, percept: Hashable) -> Decision:
        if self._agent is None:
            if (action := self._rules.reflex(percept)) is not None:
                return percept, action, None, {}
            self._agent = self._replayed()
        return percept, self._agent.act(percept), tuple(self._agent.actions), {}

    def _replayed(self) -> KnowledgeAgent:
        """An agent that has lived through the history. It need not make the same plans again,
        unless its rules declare that `planning_changes_state`."""
        agent = self._memo.make(self._rules)
        must_plan = getattr(self._rules, "planning_changes_state", False)
        for percept, action, rest, _ in self._history:
            if rest is None or must_plan:
                agent.act(percept)
            else:
                agent.perceive(percept)
                agent.known.action, agent.actions = action, deque(rest)
        return agent
