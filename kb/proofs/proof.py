"""Numbered proofs. `str(proof)` is the text that `logicagent check proof` reads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from logicagent.errors import printable
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import Formula, opposite

if TYPE_CHECKING:
    import networkx

_ALIGNED = 44  # a wider formula does not push the other lines' reasons to the right


class Rule(str, Enum):
    """Why a line may be written."""

    PREMISE = "premise"
    ASSUMPTION = "assumption"
    CONTRADICTION = "contradiction"  # an assumption led to False, so its opposite holds

    MODUS_PONENS = "modus ponens"
    MODUS_TOLLENS = "modus tollens"
    AND_ELIMINATION = "and-elimination"
    AND_INTRODUCTION = "and-introduction"
    OR_INTRODUCTION = "or-introduction"
    RESOLUTION = "resolution"
    CNF = "CNF"  # clauses of the cited line
    COUNTING = "counting"  # between exactly, at_most or at_least and its operands
    TAUTOLOGY = "tautology"  # True, or α ∨ ¬α

    ASSOCIATIVITY = "associativity"
    DOUBLE_NEGATION = "double negation"
    IMPLICATION_ELIMINATION = "implication elimination"
    BICONDITIONAL_ELIMINATION = "biconditional elimination"
    DE_MORGAN = "De Morgan"
    DISTRIBUTIVITY = "distributivity"
    XOR_ELIMINATION = "xor elimination"
    COUNT_ELIMINATION = "count elimination"
    EQUIVALENCE = "equivalence"  # any other

    def __str__(self) -> str:
        return self.value


class Step(NamedTuple):
    number: int
    formula: Formula
    rule: str  # a `Rule`, or one that only the checker of proofs knows
    cites: tuple[int, ...] = ()
    note: str = ""

    @property
    def reason(self) -> str:
        """Such as "modus ponens 1, 2"."""
        return f"{self.rule} {', '.join(map(str, self.cites))}".rstrip()


@dataclass(frozen=True)
class Proof:
    """Steps, each of which cites only earlier ones. The last is the conclusion."""

    steps: tuple[Step, ...]

    @property
    def conclusion(self) -> Formula:
        return self.steps[-1].formula

    def graph(self) -> networkx.DiGraph:
        """A node for each line number, with its `formula`, `rule` and `note`, and an edge from
        each cited line to the line that cites it."""
        import networkx

        graph = networkx.DiGraph()
        for step in self.steps:
            graph.add_node(step.number, formula=step.formula, rule=step.rule, note=step.note)
            graph.add_edges_from((cited, step.number) for cited in step.cites)
        return graph

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __str__(self) -> str:
        digits = max((len(str(step.number)) for step in self.steps), default=0)
        formulas = [str(step.formula) for step in self.steps]
        width = max((len(text) for text in formulas if len(text) <= _ALIGNED), default=0)
        return "\n".join(
            f"{step.number:>{digits}}. {text:<{width}}   {step.reason}"
            + (step.note and f"  # {printable(' '.join(step.note.split()))}")
            for step, text in zip(self.steps, formulas)
        )


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Fact:
    """A formula that a search has reached, and how. Only the facts that are used get numbers."""

    formula: Formula
    rule: str  # as in a `Step`
    parents: tuple[Fact, ...] = ()
    note: str = ""


def premise(sentence: Sentence) -> Fact:
    return Fact(sentence.formula, Rule.PREMISE, note=sentence.remark)


def denial(goal: Formula) -> Fact:
    """The assumption that a refutation starts from."""
    return Fact(opposite(goal), Rule.ASSUMPTION)


def numbered(conclusion: Fact, first: Sequence[Fact] = ()) -> Proof:
    """The proof of just the facts that `conclusion` rests on. Those among `first` open it."""
    used: dict[Fact, None] = {}  # an ordered set, parents before children
    stack = [conclusion]
    while stack:
        if waiting := [parent for parent in stack[-1].parents if parent not in used]:
            stack += reversed(waiting)
        else:
            used[stack.pop()] = None
    order = dict.fromkeys([*(fact for fact in first if fact in used), *used])
    number = {fact: n for n, fact in enumerate(order, 1)}
    steps = []
    for fact in order:
        cites = tuple(sorted({number[parent] for parent in fact.parents}))
        steps.append(Step(number[fact], fact.formula, fact.rule, cites, fact.note))
    return Proof(tuple(steps))
