"""The questions of `logicagent ask` and of its prompt. Evidence is found only when it is read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle, islice
from typing import Any, Literal, NamedTuple

from logicagent import limits
from logicagent.errors import InputError, LimitError
from logicagent.kb import FALSE, Formula, KnowledgeBase, Sentence, Symbol, all_of, methods
from logicagent.kb.answer import Answer, Explanation, Model, Verdict
from logicagent.kb.formats import Document
from logicagent.kb.formats.formulas import typed
from logicagent.kb.methods.walksat import UNDECIDED, Undecided, Walk
from logicagent.kb.proofs.steps import Deduction, steps_to
from logicagent.kb.readings import Reading, decisive, note
from logicagent.kb.sentence import as_symbol
from logicagent.kb.wording import unknown_symbols

METHODS = ("sat", *methods.ALL_METHODS)
MOST_MODELS = 64  # that are listed, unless more are asked for
Kind = Literal["entails", "consistent", "valid", "satisfiable", "equivalent"]


class Query(NamedTuple):
    """Each kind comes down to a verdict on one formula: for "equivalent", on a biconditional."""

    kind: Kind = "consistent"
    formula: Formula = FALSE
    typed: str = ""
    note: str = ""


class StepSearch(NamedTuple):
    found: list[Deduction] | None
    obstacle: str = ""  # the limit that was met, if none were found


def search_steps(search: Callable[[], list[Deduction]]) -> StepSearch:
    try:
        return StepSearch(search())
    except LimitError as error:
        return StepSearch(None, str(error))


@dataclass
class Inquiry:
    """A knowledge base, and how questions to it are to be answered."""

    warn: Callable[[str], None]  # shows a warning about what was typed
    kb: KnowledgeBase = field(default_factory=KnowledgeBase)
    method: str = "sat"
    priors: Mapping[str, str] | None = None  # None asks for no probabilities
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # for each method

    def read(self, text: str, name: str | None = None) -> Document:
        """What a typed text says. `name` is for errors."""
        document = typed(text, self.kb.vocabulary.numbered, name, self.kb.vocabulary.lets)
        for warning in document.warnings:
            self.warn(warning)
        return document

    def questions(self, kind: Kind, text: str, name: str | None = None) -> list[Query]:
        if kind == "equivalent":
            return [self.equivalence([text], name)]
        asked = self._asked([text], name)
        if not asked:
            raise InputError("there is no formula to ask about", name)
        return [Query(kind, query, text.strip() if len(asked) == 1 else "") for query in asked]

    def equivalence(self, texts: Iterable[str], name: str | None = None) -> Query:
        asked = self._asked(texts, name)
        if len(asked) != 2:
            raise InputError(f"equivalence takes two formulas, not {len(asked)}", name)
        return Query("equivalent", asked[0].iff(asked[1]))

    def _asked(self, texts: Iterable[str], name: str | None) -> list[Formula]:
        asked: list[Sentence] = []
        for text in texts:
            document = self.read(text.rstrip("? "), name)
            asked += document.template.whole() if document.template else document.sentences
        if any(sentence.percent for sentence in asked):
            self.kb.copy().tell(asked)  # which refuses a comment that may be meant as ⇔
        return [sentence.formula for sentence in asked]

    def add_priors(self, texts: Iterable[str], queries: Iterable[Formula] = ()) -> None:
        """Give probabilities from now on. Each text is NAME=VALUE."""
        priors = dict(self.priors or {})
        for text in texts:
            name, equals, value = (part.strip() for part in text.rpartition("="))
            if not (name and equals and value):
                raise InputError(f"a prior is written NAME=VALUE, as in P=0.2, not as {text!r}")
            priors[name] = value
        from logicagent.kb.counting.probability import by_symbol, check_priors

        # A fault in a name or a value should show now, and not in the middle of a reply.
        symbols = [*self.kb.symbols, *(symbol for query in queries for symbol in query.symbols())]
        numbered, lets = self.kb.vocabulary.numbered, self.kb.vocabulary.lets
        named = {as_symbol(name, numbered, lets): value for name, value in priors.items()}
        check_priors(by_symbol(named, symbols))
        self.priors = priors

    def reply(self, question: Query) -> "Reply":
        about_kb = question.kind in ("entails", "consistent")
        priors = self.priors if question.kind == "entails" else None
        kb = self.kb if about_kb else KnowledgeBase()
        query, options = kb.read(question.formula), self.options.get(self.method, {})
        work = None if self.method == "sat" else methods.infer(self.method, kb, query, **options)
        return Reply(question, kb, work, priors)


@dataclass
class Reply:
    question: Query
    kb: KnowledgeBase
    work: methods.Result | None = None  # of a textbook method; None leaves it to the SAT solver
    priors: Mapping[str, str] | None = None

    @classmethod
    def of(cls, result: Answer | Explanation | methods.Result) -> "Reply":
        """What `kb.ask`, `kb.why` or `infer` gave, about the sentences that there were then."""
        if isinstance(result, methods.Result):
            return cls(Query("entails", result.query), KnowledgeBase(result.sentences), result)
        answer = result.answer if isinstance(result, Explanation) else result
        sentences = answer.readings.sentences if answer.readings else ()
        reply = cls(Query("entails", answer.query), KnowledgeBase(sentences))
        reply.answer = answer
        if isinstance(result, Explanation):
            reply.explanation = result
        return reply

    @cached_property
    def answer(self) -> Answer:
        return self.kb.ask(self.question.formula)

    @property
    def verdict(self) -> Verdict | Undecided:
        return self.answer.verdict if self.work is None else self.work.verdict

    @property
    def outcome(self) -> str:
        """The verdict, in the terms of the question."""
        if not isinstance(self.verdict, Undecided):
            return self._outcome(self.verdict)
        # One model is enough to show that a formula is satisfiable, or that it is not valid.
        kind, seen = self.question.kind, self._values_seen()
        if (kind == "consistent" and seen) or (kind == "satisfiable" and True in seen):
            return kind
        return f"not {kind}" if kind in ("valid", "equivalent") and False in seen else "undecided"

    def _values_seen(self) -> set[bool]:
        """The values of the formula in the models that WalkSAT found."""
        walks = self.work.work if self.work is not None else ()
        found = [walk.model for walk in walks if isinstance(walk, Walk)]
        return {self.question.formula.holds(model) for model in found if model is not None}

    def _what_was_found(self) -> str:
        found = "no model"
        for value in self._values_seen():  # there is at most one
            this, other = ("holds", "fails") if value else ("fails", "holds")
            found = f"a model in which it {this}, and none in which it {other}"
        return f"WalkSAT found {found}. That proves nothing; the method sat can decide."

    @cached_property
    def notes(self) -> list[str]:
        """Where another reading of the input would change what is said, or why nothing is."""
        if isinstance(self.verdict, Undecided):
            return [self._what_was_found()] if self.outcome == UNDECIDED else []
        query, readings = self.question.formula, self.kb.readings
        notes = readings.notes(query, self.verdict, self._outcome)
        if self.priors is None or self.verdict is not Verdict.UNKNOWN:
            return notes
        if not notes and (needed := decisive(readings.of(query), self._moves_probability)):
            notes = [note(needed, "the probability changes")]
        if self.kb.vocabulary.hidden:
            notes.append("The probability is over all variables, and not the file's projection.")
        return notes

    def _moves_probability(self, readings: Sequence[Reading]) -> bool:
        query, assumed = self.question.formula, all_of(other.assumed for other in readings)
        alone, given, both = self.kb.probabilities([query, assumed, query & assumed])
        return bool(both != alone * given)

    def _outcome(self, verdict: Verdict) -> str:
        kind = self.question.kind
        if kind == "entails" or verdict is Verdict.INCONSISTENT:
            return str(verdict)
        if kind == "consistent":
            return kind
        holds = verdict is Verdict.ENTAILED or (kind, verdict) == ("satisfiable", Verdict.UNKNOWN)
        return kind if holds else f"not {kind}"

    @property
    def shown_by_models(self) -> bool:
        """Whether the evidence is a model or two, and not a derivation."""
        if self.question.kind == "entails":
            return self.verdict is Verdict.UNKNOWN
        return self.outcome in ("consistent", "satisfiable", "not valid", "not equivalent")

    @cached_property
    def explanation(self) -> Explanation:
        return self.kb.why(self.answer)

    @cached_property
    def steps(self) -> StepSearch:
        return search_steps(lambda: steps_to(self.kb, self.answer))

    @cached_property
    def needs_steps(self) -> bool:
        """Whether the sentences that matter are known, but no derivation is short enough."""
        return self.explanation.minimal and self.explanation.proof is None

    @cached_property
    def unknown_symbols(self) -> dict[Symbol, Symbol | None]:
        """The question's symbols that no sentence has, each with the nearest name that one has."""
        known = self.kb.symbols
        return unknown_symbols(self.question.formula.symbols(), known) if known else {}

    def probability(self, symbolic: bool = False) -> Any:
        """None if none is asked for, or there is no model. `symbolic` gives each prior a letter."""
        if self.priors is None or not self.kb.consistent():
            return None
        letters = (letter + str(i // 3 or "") for i, letter in enumerate(cycle("pqr")))
        priors = dict(zip(self.priors, letters)) if symbolic else self.priors
        return self.kb.probability(self.question.formula, priors)


def first_models(kb: KnowledgeBase, most: int = MOST_MODELS) -> tuple[list[Model], bool]:
    """Up to `most` of them, and whether there are more."""
    rest = kb.models()
    most = min(most, 1 + limits.LISTED_VALUES // (1 + len(kb.symbols)))
    return list(islice(rest, most)), next(rest, None) is not None
