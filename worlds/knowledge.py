"""What an agent knows. The agent keeps it up to date, and a world's rules read it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from typing_extensions import TypeVar

from logicagent.kb import Formula, KnowledgeBase, Sentence, Symbol, Verdict
from logicagent.planning.goals import Action, State
from logicagent.worlds.grid import Square

if TYPE_CHECKING:
    from logicagent.worlds.protocol import Rules

# Percepts and actions are hashable, and made of tuples, numbers, strings and None.
Percept = TypeVar("Percept", default=Any)
Subject = Any  # what a label is on: a square, or any other index of a symbol


class Question(NamedTuple):
    """Show `label` while the knowledge base gives `formula` this verdict."""

    label: str
    formula: Formula
    verdict: Verdict = Verdict.ENTAILED


class Knowledge(Generic[Percept, Action, State]):
    def __init__(self, kb: KnowledgeBase, state: State) -> None:
        self.kb = kb
        self.state = state  # what the agent can tell of itself without inference, such as its pose
        self.action: Action | None = None  # the last one taken
        self.time = 0  # how many actions it has taken
        self.visited: dict[Square, Percept] = {}  # with the first percept on each
        self.arrived = False  # whether this is the first time on this square
        self.labels: dict[Subject, tuple[str, ...]] = {}  # such as (3, 1): ("P?", "W?")
        self.news: Sequence[Sentence] = ()  # what was told since the percept before this one
        self.relabelled: list[Subject] = []  # the subjects whose labels this percept changed
        self._told = 0  # how many sentences there were after the last percept

    def advance(self, rules: "Rules[Percept, Action, State]", percept: Percept) -> None:
        """Move on to the time and the square that `action` has led to."""
        if self.action is not None:
            self.time += 1
        self.state = rules.estimate(self, percept)
        square = rules.square(self.state)
        self.arrived = square is not None and square not in self.visited
        if square is not None:
            self.visited.setdefault(square, percept)
        self.relabelled = []

    def take_news(self) -> Sequence[Sentence]:
        """The sentences told since the last call: percepts, axioms and definitions alike."""
        self.news = self.kb.sentences[self._told :]
        self._told += len(self.news)
        return self.news

    def label(self, subject: Subject, answered: Iterable[Question]) -> None:
        """Give a subject the labels of these questions, in place of those it had."""
        labels = tuple([question.label for question in answered])
        if labels != self.labels.get(subject, ()):
            self.labels[subject] = labels
            self.relabelled.append(subject)

    def has(self, subject: Subject, label: str) -> bool:
        return label in self.labels.get(subject, ())

    def labelled(self, label: str) -> list[Subject]:
        return [subject for subject, labels in self.labels.items() if label in labels]

    def rules_out(self, formula: Formula) -> bool:
        """Whether KB ⊨ ¬formula."""
        return self.kb.verdict(formula) is Verdict.REFUTED

    def chances(
        self, formulas: Mapping[Square, Formula], priors: Mapping[Symbol, float]
    ) -> dict[Square, float]:
        """The probability of each square's formula, given all that has been told."""
        found = self.kb.probabilities(formulas.values(), priors) if formulas else []
        return dict(zip(formulas, map(float, found)))


def subjects_of(sentences: Iterable[Sentence]) -> list[Subject]:
    """What the symbols of these sentences are about."""
    return [symbol.index for sentence in sentences for symbol in sentence.formula.symbols()]
