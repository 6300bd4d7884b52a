"""The textbook's inference methods, each of which keeps a record of its work.

>>> result = infer("resolution", ["A", "A => B"], "B")
>>> print(result.verdict)
entailed
>>> print(result.proof)
1. A        premise
2. A ⇒ B    premise
3. ¬B       assumption
4. ¬A ∨ B   CNF 2
5. ¬A       resolution 3, 4
6. False    resolution 1, 5
7. B        contradiction 3, 6

`logicagent.render.methods` writes a result as text, JSON or LaTeX.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from logicagent.display import printed
from logicagent.errors import InputError, LimitError
from logicagent.kb.answer import Verdict
from logicagent.kb.knowledge_base import as_knowledge_base
from logicagent.kb.methods import backward, dpll, forward, resolution, truth_table, walksat
from logicagent.kb.methods.horn import Chaining
from logicagent.kb.proofs.proof import Proof
from logicagent.kb.sentence import Query, Sentence
from logicagent.kb.syntax.formula import FALSE, Formula, opposite
from logicagent.kb.vocabulary import Told

Attempt = resolution.Refutation | dpll.Search | Chaining[Any]
Work = truth_table.TruthTable | walksat.Walk | Attempt
_PROVERS: dict[str, Callable[[Sequence[Sentence], Formula], Attempt]] = {
    "resolution": resolution.prove,
    "dpll": dpll.prove,
    "forward": forward.prove,
    "backward": backward.prove,
}
METHODS = ("truth-table", *_PROVERS)  # each gives all four verdicts
ALL_METHODS = (*METHODS, "walksat")
_OPTIONS = {"truth-table": ("subformulas",), "walksat": ("p", "max_flips", "seed")}


@dataclass(frozen=True)
class Result:
    """A verdict and its `work`: a truth table, the attempt that proved the query, its opposite
    or False, the two attempts that failed, or WalkSAT's walks. Only it can be undecided."""

    method: str
    sentences: tuple[Sentence, ...]
    query: Formula
    verdict: Verdict | walksat.Undecided
    work: tuple[Work, ...]

    @property
    def proof(self) -> Proof | None:
        """The refutation, if the method is resolution and the verdict is not unknown.
        The query False asks only whether the sentences clash, so it has one only if they do."""
        return self.work[0].proof if isinstance(self.work[0], resolution.Refutation) else None

    __bool__ = Verdict.__bool__
    __str__ = printed


def infer(method: str, sentences: Told, query: Query, **options: Any) -> Result:
    """Answer `query` by one of `ALL_METHODS`. `sentences` may be a KnowledgeBase.

    Every method takes any query. The `options` are `subformulas` for the truth table, and `p`,
    `max_flips` and `seed` for WalkSAT. A LimitError says that the method would blow up, and names
    one that would not. Chaining raises an InputError that names the first sentence that is not
    Horn.
    """
    if method not in ALL_METHODS:
        raise InputError(f"{method!r} is not one of the methods {', '.join(ALL_METHODS)}")
    if unknown := sorted(options.keys() - _OPTIONS.get(method, ())):
        takes = ", ".join(_OPTIONS.get(method, ())) or "none"
        raise InputError(f"the method {method} has no option {unknown[0]}; it takes {takes}")
    kb = as_knowledge_base(sentences)
    asked = kb.read(query)  # first, as it may bring definitions into the sentences
    told = tuple(kb)
    with too_much_for(method, "the method sat can do it"):
        if method == "walksat":
            return Result(method, told, asked, *walksat.decide(told, asked, **options))
        if method == "truth-table":
            verdict, table = truth_table.tabulate(told, asked, **options)
            return Result(method, told, asked, verdict, (table,))
        verdict, work = _both_ways(_PROVERS[method], told, asked)
        return Result(method, told, asked, verdict, work)


def _both_ways(
    prove: Callable[[Sequence[Sentence], Formula], Attempt],
    sentences: Sequence[Sentence],
    query: Formula,
) -> tuple[Verdict, tuple[Attempt, ...]]:
    """One attempt tells only entailed from not entailed, so try the opposite too."""
    if query == FALSE:  # which asks only whether the sentences are consistent
        attempt = prove(sentences, FALSE)
        return Verdict.of(False, not attempt.proved), (attempt,)
    attempts = prove(sentences, query), prove(sentences, opposite(query))
    verdict = Verdict.of(not attempts[1].proved, not attempts[0].proved)
    if verdict is Verdict.INCONSISTENT:
        return verdict, (prove(sentences, FALSE),)
    return verdict, tuple(tried for tried in attempts if tried.proved) or attempts


@contextmanager
def too_much_for(what: str, advice: str) -> Iterator[None]:
    """Add to a LimitError what was being done, and what to do instead."""
    try:
        yield
    except LimitError as error:
        raise LimitError(f"this is too much for {what}: {error.cause}; {advice}") from None
