"""The one knowledge agent: the textbook's KB-AGENT, with a planner. It knows no world by name."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Generic

from logicagent.errors import InputError
from logicagent.kb import InconsistentError, KnowledgeBase, Sentence
from logicagent.planning.goals import Action, Plan, State
from logicagent.planning.planner import plan
from logicagent.worlds import Knowledge, Question, Rules
from logicagent.worlds.knowledge import Percept, Subject
from logicagent.worlds.protocol import Strategy


class KnowledgeAgent(Generic[Percept, Action, State]):
    def __init__(
        self,
        rules: Rules[Percept, Action, State],
        strategy: Strategy[Percept, Action, State] | None = None,
        planner: str = "search",
        inference: str = "incremental",
    ) -> None:
        self.rules, self.strategy, self.planner = rules, strategy or rules.goals, planner
        self.kb = KnowledgeBase(*rules.axioms(), define=rules.define, inference=inference)
        self.known: Knowledge[Percept, Action, State] = Knowledge(self.kb, rules.initial_state())
        self._actions: deque[Action] = deque()  # what is left of the plan
        self._sentences_seen = 0  # how many of the KB's the labels take account of
        # What the last percept brought, for a trace:
        self.told: Sequence[Sentence] = ()
        self.relabelled: dict[Subject, list[Question]] = {}
        self.new_plan: Plan[Action] | None = None

    def act(self, percept: Percept) -> Action | None:
        self.perceive(percept)
        self.new_plan = None
        if not self._actions or self.relabelled or self._told_something_lasting():
            self.new_plan = self.plan(percept)
            self._actions = deque(self.new_plan.actions if self.new_plan else ())
        self.known.action = self._actions.popleft() if self._actions else None
        return self.known.action

    def _told_something_lasting(self) -> bool:
        """Sentences about one time come at every step, and alone they do not upset a plan."""
        timed = self.rules.timed
        return any(all(s.stem not in timed for s in each.formula.symbols()) for each in self.told)

    def perceive(self, percept: Percept) -> None:
        """Take in the percept that followed `known.action`."""
        known, rules = self.known, self.rules
        if known.action is not None:
            known.time += 1
        known.state = rules.estimate(known, percept)
        square = rules.square(known.state)
        known.arrived = square is not None and square not in known.visited
        if square is not None:
            known.visited.setdefault(square, percept)
        self.tell(percept)
        self.relabel()

    def tell(self, percept: Percept) -> None:
        """TELL(KB, MAKE-PERCEPT-SENTENCE(percept))."""
        if sentences := self.rules.observe(self.known, percept):
            self.kb.tell(*sentences)
        self.told = self.kb.sentences[self._sentences_seen :]  # with any axioms and definitions
        self._sentences_seen += len(self.told)
        if self.told and not self.kb.consistent():
            raise InconsistentError(self.kb.clash())

    def ask(self, subject: Subject) -> list[Question]:
        """ASK(KB, …): the questions about a subject that get the verdict their label needs."""
        questions = self.rules.questions(self.known, subject)
        return [each for each in questions if self.kb.verdict(each.formula) is each.verdict]

    def relabel(self) -> None:
        """Ask again wherever the answers, or the questions, may have changed."""
        subjects = [*map(self.rules.subject, self.kb.changes())] if self.told else []
        subjects += self.rules.review(self.known, self.told)
        self.relabelled = {}
        for subject in dict.fromkeys(subjects):
            answered = [] if subject is None else self.ask(subject)
            labels = tuple([each.label for each in answered])
            if labels != self.known.labels.get(subject, ()):
                self.known.labels[subject], self.relabelled[subject] = labels, answered

    def plan(self, percept: Percept) -> Plan[Action] | None:
        """A plan for the first of the strategy's goals that can be reached."""
        objectives = self.strategy(self.known, percept)
        if not isinstance(objectives, Iterable):
            raise InputError("goals() must yield each Plan, Goal or TabularGoal, not return it")
        for objective in objectives:
            if (found := plan(objective, self.planner)) and found.actions:
                return found
        return None
