"""The one knowledge agent: the textbook's KB-AGENT, with a planner. It knows no world by name.

percept → TELL → ASK → labels → goals → plan → action

A label, such as OK, stands for the answer to a question about a subject, such as a square. The
world's `Rules` say what to tell, what to ask, and which goals to pursue given the labels.
"""

from collections import deque
from collections.abc import Iterable
from typing import Generic

from logicagent.errors import InputError
from logicagent.kb import InconsistentError, KnowledgeBase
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
        self.current_plan: Plan[Action] | None = None
        self.actions: deque[Action] = deque()  # what is left of the plan

    def act(self, percept: Percept) -> Action | None:
        """The next action, or None if no goal can be reached."""
        self.tell(percept)
        self.ask()
        if not self.actions or self.has_learnt_something():
            self.current_plan = self.plan(percept)
            self.actions = deque(self.current_plan.actions if self.current_plan else ())
        self.known.action = self.actions.popleft() if self.actions else None
        return self.known.action

    def tell(self, percept: Percept) -> None:
        """TELL(KB, MAKE-PERCEPT-SENTENCE(percept, t))."""
        known, rules = self.known, self.rules
        known.advance(rules, percept)
        if sentences := rules.observe(known, percept):
            self.kb.tell(*sentences)
        if known.take_news() and not self.kb.consistent():
            raise InconsistentError(self.kb.clash())

    def ask(self) -> None:
        """ASK(KB, …) about each subject whose labels the percept can have changed."""
        known, rules = self.known, self.rules
        subjects = list(rules.review(known, known.news))  # those that have new questions
        if known.news:  # and those with a symbol that is newly entailed or refuted
            subjects += map(rules.subject, self.kb.changes())
        for subject in dict.fromkeys(subjects):
            if subject is not None and rules.final.isdisjoint(known.labels.get(subject, ())):
                known.label(subject, self.answers(subject))

    def answers(self, subject: Subject) -> list[Question]:
        """The questions about a subject that get the verdict which their label needs."""
        answered, formula = [], None
        for question in self.rules.questions(self.known, subject):
            if question.formula is not formula:  # P! and P? are about one formula: ASK it once
                formula, verdict = question.formula, self.kb.verdict(question.formula)
            if verdict is question.verdict:
                answered.append(question)
                if question.label in self.rules.final:  # such as OK, which leaves nothing to ask
                    break
        return answered

    def plan(self, percept: Percept) -> Plan[Action] | None:
        """A plan for the first of the strategy's goals that can be reached."""
        goals = self.strategy(self.known, percept)
        if not isinstance(goals, Iterable):
            raise InputError("goals() must yield each Plan, Goal or TabularGoal, not return it")
        for goal in goals:
            if (found := plan(goal, self.planner)) and found.actions:
                return found
        return None

    def has_learnt_something(self) -> bool:
        """A new label, or a lasting fact, calls for a new plan. A sentence about one time, such
        as FacingEast[3], does not, as every step brings some."""
        known, timed = self.known, self.rules.timed
        return bool(known.relabelled) or any(
            all(symbol.stem not in timed for symbol in sentence.formula.symbols())
            for sentence in known.news
        )

    def perceive(self, percept: Percept) -> None:
        """The first half of `act`. The caller then chooses the action, and sets `known.action`."""
        self.tell(percept)
        self.ask()
