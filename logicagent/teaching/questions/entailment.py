"""Does a knowledge base entail a query? With no sentences, that is whether the query is valid."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import ClassVar

from logicagent.display import printed
from logicagent.kb import Explanation, Formula, KnowledgeBase, Verdict
from logicagent.kb.methods import Result
from logicagent.kb.wording import model_in_words
from logicagent.render.blocks import Block, Bracketed, Phrase
from logicagent.render.logic.answers import evidence
from logicagent.source import Source
from logicagent.teaching.inquiry import Reply
from logicagent.teaching.questions.exercise import (
    Blank,
    Exercise,
    Hint,
    Mark,
    displayed,
    right,
    wrong,
)
from logicagent.teaching.questions.keys import Keys, formulas_of
from logicagent.teaching.questions.random_formulas import (
    LEVELS,
    formula_with,
    knowledge_and_query,
)
from logicagent.teaching.questions.written import uncommented

VERDICTS = (
    "whether the KB entails the query, refutes it (entails its negation), leaves it unknown,"
    " or is inconsistent."
)
_YES_OR_NO = {
    Verdict.ENTAILED: "yes",
    Verdict.REFUTED: "no",
    Verdict.UNKNOWN: "no",
    Verdict.INCONSISTENT: "yes",
}
VALIDITY = {
    Verdict.ENTAILED: "valid",
    Verdict.REFUTED: "unsatisfiable",
    Verdict.UNKNOWN: "contingent",
}
# The verdicts by which the query is true in some model of the KB, and false in some.
_CAN_BE = {"true": (Verdict.ENTAILED, Verdict.UNKNOWN), "false": (Verdict.REFUTED, Verdict.UNKNOWN)}
_SYNONYMS = {
    "entailed": "yes",
    "not entailed": "no",
    "tautology": "valid",
    "contradiction": "unsatisfiable",
    "neither": "contingent",
}


@dataclass(frozen=True)
class Entailment(Exercise[str]):
    sentences: tuple[Formula, ...]
    query: Formula
    verdict: Verdict
    yes_no: bool = False

    kind = "entailment"
    one_line = True
    keys: ClassVar[Sequence[str]] = "sentences", "query", "yes_no"

    @classmethod
    def set_by(cls, keys: Keys) -> "Entailment":
        kb = keys.knowledge()
        query = keys.query(kb)
        return cls(formulas_of(kb), query, kb.verdict(query), keys.get("yes_no", bool, False))

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "Entailment":
        verdicts = list(Verdict)
        if yes_no := keys.get("yes_no", bool, False):  # a yes by inconsistency would be a trick
            verdicts = [Verdict.ENTAILED, Verdict.ENTAILED, Verdict.REFUTED, Verdict.UNKNOWN]
        verdict = random.choice(verdicts)
        return cls(*knowledge_and_query(LEVELS[difficulty], random, verdict), verdict, yes_no)

    @property
    def words(self) -> Mapping[Verdict, str]:
        """The answer for each verdict that is possible."""
        return _YES_OR_NO if self.yes_no else {verdict: verdict.value for verdict in Verdict}

    @property
    def choices(self) -> list[str]:
        return list(dict.fromkeys(self.words.values()))

    @property
    def answer(self) -> str:
        return self.key()

    @cached_property
    def explanation(self) -> Explanation:
        return KnowledgeBase(*self.sentences).why(self.query)

    @property
    def work(self) -> Explanation | Result:
        return self.explanation

    def problem(self) -> Iterator[Block]:
        yield self.task()
        if self.sentences:
            yield "Query ", Bracketed(self.query), ", with the KB:"
        yield displayed(self.sentences or [self.query])

    def blank(self) -> Blank:
        *others, last = self.choices
        how = f"Answer with one word: {', '.join(others)} or {last}."
        return Blank("cells", [how], choices={word: word for word in self.choices})

    def task(self) -> str:
        return "Decide whether the KB entails the query." if self.yes_no else f"Decide {VERDICTS}"

    def key(self) -> str:
        return self.words[self.verdict]

    def working(self) -> Iterator[Block]:
        yield self.conclusion(), "."
        yield from evidence(Reply.of(self.explanation))

    def conclusion(self) -> Phrase:
        if self.verdict is Verdict.INCONSISTENT:
            return "The KB is inconsistent", ", so it entails everything" if self.yes_no else ""
        word = {"yes": "entailed", "no": "not entailed"}.get(self.key(), self.key())
        return Bracketed(self.query), f" is {word}"

    def read(self, answer: Source) -> str:
        word = uncommented(answer).text.strip().rstrip(".").strip().casefold()
        for meant in word, _SYNONYMS.get(word, ""):
            if meant in self.choices:
                return meant
        raise answer.error(f"write just one of {', '.join(self.choices)}")

    def judge(self, answer: str) -> Mark:
        if answer == self.key():
            return right()
        return wrong(f"The answer is {self.key()}, not {answer}.", *self.working())

    def next_step(self, answer: str | None, work: str) -> Hint:
        """A verdict says whether the query can be false, and whether it can be true. The hint is
        about whichever of these the student has wrong."""
        claimed = [verdict for verdict, word in self.words.items() if word == answer]
        found = self.explanation.answer
        models = {"false": found.model_false} | ({} if self.yes_no else {"true": found.model_true})
        misjudged = [
            value
            for value, model in models.items()
            if all((verdict in _CAN_BE[value]) != (model is not None) for verdict in claimed)
        ]
        among = "model of the KB" if self.sentences else "model"
        wanted = ", and for one in which it is ".join(misjudged)
        look = f"Look for a {among} in which ", Bracketed(self.query), f" is {wanted}."
        steps = [
            f"{value} in no {among}"
            if (model := models[value]) is None
            else f"{value} in the model ({model_in_words(model)})"
            for value in misjudged
        ]
        return Hint(look, (Bracketed(self.query), f" is {', and '.join(steps)}."), self.key())

    __str__ = printed


class Validity(Entailment):
    kind = "validity"
    keys = ("formula",)

    @classmethod
    def set_by(cls, keys: Keys) -> "Validity":
        formula = keys.formula()
        return cls((), formula, KnowledgeBase().verdict(formula))

    @classmethod
    def drawn(cls, difficulty: str, random: Random, keys: Keys) -> "Validity":
        verdict = random.choice(list(VALIDITY))
        return cls((), formula_with(verdict, LEVELS[difficulty], random), verdict)

    @property
    def words(self) -> Mapping[Verdict, str]:
        return VALIDITY

    def task(self) -> str:
        return "Decide whether the sentence is valid, unsatisfiable or contingent (neither)."
