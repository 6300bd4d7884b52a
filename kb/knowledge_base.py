"""The knowledge base: sentences, compiled to CNF and put to a SAT solver."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING, Any
from warnings import warn

from logicagent import limits
from logicagent.display import Results
from logicagent.errors import InputError, InputWarning
from logicagent.kb.answer import Answer, Explanation, InconsistentError, Model, Verdict
from logicagent.kb.engine import ENGINES
from logicagent.kb.families import in_order
from logicagent.kb.incremental.conclusions import Conclusions
from logicagent.kb.readings import Readings
from logicagent.kb.sat.cores import find_core
from logicagent.kb.sat.solver import Solver
from logicagent.kb.sat.tseitin import encode
from logicagent.kb.sentence import Query, Sentence
from logicagent.kb.syntax.formula import TRUE, Formula, Symbol, literal
from logicagent.kb.syntax.lets import Lets, Setting
from logicagent.kb.vocabulary import Definer, Told, Vocabulary
from logicagent.source import Source

if TYPE_CHECKING:
    from logicagent.kb.proofs.steps import Deduction

Probability = Any  # a Fraction, a float or a sympy expression
Priors = Mapping[Any, Probability]  # by symbol, or by its name


class KnowledgeBase:
    """Sentences that are taken to be true, and what follows from them.

    >>> kb = KnowledgeBase("B11 <=> P12 | P21", "~B11")
    >>> kb.entails("~P12")
    True
    >>> print(kb.verdict("P22"))
    unknown

    `define(symbol)` may give a sentence that fixes the symbol's value from other symbols'. It is
    told when the symbol is first mentioned, so a large world costs only what is looked at.

    The `inference` is "sat" or "incremental", which give the same verdicts (`engine.py`).
    """

    _readings: Readings

    def __init__(
        self, *sentences: Told, define: Definer | None = None, inference: str = "sat"
    ) -> None:
        if inference not in ENGINES:
            raise InputError(f"the inference is {' or '.join(ENGINES)}, not {inference!r}")
        self.inference = inference
        self._start([], Vocabulary([], define))
        self.tell(*sentences)

    # TELL

    def tell(self, *sentences: Told) -> None:
        """Add all of the sentences or, if one is malformed, none. Each may be a formula, a text, a
        model, a normal form, a knowledge base, or a list of these."""
        self.vocabulary.add(sentences)

    def retract(self, sentence: Told) -> None:
        """Take back a sentence, however often it was told."""
        formulas = dict.fromkeys(given.formula for given in self.vocabulary.peek(sentence))
        told = {kept.formula for kept in self}
        for formula in formulas:
            if formula not in told:
                raise InputError(f"cannot retract {formula}, which was never told")
        self._start([kept for kept in self if kept.formula not in formulas], self.vocabulary)

    @classmethod
    def load(
        cls, *paths: str | PathLike[str], format: str | None = None, let: Mapping[str, Setting] = {}
    ) -> "KnowledgeBase":
        """The sentences of files in any of `formats.FORMATS`, which their content tells apart.
        `let`, such as {"N": 8}, overrides the values that the files give those names."""
        from logicagent.kb.formats import read

        kb = cls()
        vocabulary = kb.vocabulary
        vocabulary.lets = Lets(settings=let)
        for path in paths:
            document = read(Source.read(path), format, vocabulary.numbered, vocabulary.lets)
            for warning in document.warnings:
                warn(warning, InputWarning, stacklevel=2)
            kb.tell(document)
        vocabulary.lets.refuse_unused()
        return kb

    # ASK

    def read(self, query: Query) -> Formula:
        """The formula that a query means here. Every question starts with this."""
        return self.vocabulary.query(query)

    def verdict(self, query: Query) -> Verdict:
        """Whether a formula is entailed, refuted or unknown, or the sentences inconsistent.

        >>> print(KnowledgeBase("A | B", "A => C", "B => C").verdict("C & (A | B)"))
        entailed
        """
        return self.engine.verdict(self.read(query))

    def entails(self, query: Query) -> bool:
        """KB ⊨ α exactly when KB ∧ ¬α has no model. So an inconsistent KB entails everything."""
        alpha = self.read(query)
        return not self.engine.cnf().possible(~alpha)

    def ask(self, query: Query) -> Answer:
        """The verdict, with a model for each way that the query can go."""
        alpha = self.read(query)
        if not self.engine.cnf().consistent():
            return Answer(alpha, None, None, self.readings)
        return Answer(alpha, self.model(alpha), self.model(~alpha), self.readings)

    def consistent(self) -> bool:
        return self.engine.consistent()

    def changes(self) -> list[Symbol]:
        """The symbols that have become entailed or refuted since the last call."""
        return self.engine.changes()

    def entailed(self) -> list[Formula]:
        """Every literal that is entailed, by family and in index order.

        >>> print(*KnowledgeBase("exactly(1, P[10], P[9])", "P[10] => P[9]").entailed())
        P[9] ¬P[10]
        """
        values = self.conclusions().values
        return [literal(symbol, values[symbol]) for symbol in in_order(values)]

    def conclusions(self) -> Conclusions:
        """Every entailed literal, with the record of what forced it."""
        if (known := self.engine.conclusions()) is None:
            raise InconsistentError(self.clash())
        return known

    # Explanations

    def why(self, query: Query | Answer) -> Explanation:
        """The verdict, and a minimal set of the sentences that give it. On a hard problem the
        search for needless ones is cut short, and the explanation's `minimal` says so."""
        answer = query if isinstance(query, Answer) else self.ask(query)
        if answer.readings is not self.readings:  # the answer is about other sentences
            answer = self.ask(answer.query)
        if answer.verdict is Verdict.UNKNOWN:
            return Explanation(answer, ())
        cnf = self.engine.cnf()
        impossible = {Verdict.ENTAILED: ~answer.query, Verdict.REFUTED: answer.query}
        assumed = encode(impossible.get(answer.verdict, TRUE), cnf.variables)
        core = find_core(cnf.clauses, assumed, limits.CORE_VISITS)
        assert core is not None
        return Explanation(answer, tuple(self.sentences[i] for i in core.positions), core.minimal)

    def clash(self) -> tuple[Sentence, ...]:
        """Sentences that contradict each other, as `why` finds them; empty if there are none."""
        return () if self.consistent() else self.why(TRUE).sentences

    def steps(self, query: Query | None = None) -> list["Deduction"]:
        """Small steps to a verdict or, with no query, to all that is `entailed`. The easiest come
        first. If there is no short explanation, a LimitError says which limit was met."""
        from logicagent.kb.proofs.steps import solution, steps_to

        if query is None:
            return Results(solution(self, self.entailed()))
        return Results(steps_to(self, self.ask(query)))

    # Models

    def model(self, assuming: Told = ()) -> Model | None:
        """A model of the sentences and the assumptions, which are then forgotten; or None."""
        assumed = [self.read(sentence) for sentence in self.vocabulary.peek(assuming)]
        symbols = chain(self.symbols, *(formula.symbols() for formula in assumed))
        return self.engine.cnf().model(assumed, symbols)

    def models(self) -> Iterator[Model]:
        """Each assignment to `shown` under which all the sentences can hold, as it is asked for."""
        cnf, shown = self.engine.cnf(), self.shown
        solver = Solver(chain.from_iterable(cnf.clauses))  # another, as each model is ruled out
        found = solver.models([cnf.variables.of(symbol) for symbol in shown])
        return (Model({s: n > 0 for s, n in zip(shown, literals)}) for literals in found)

    def count(self) -> int:
        """The number of `models`, found without listing them. Ganak's is a `ProbabilisticCount`.

        >>> KnowledgeBase("A & B | C & D").count()
        7
        """
        from logicagent.kb.counting.unweighted import count

        return count(self.sentences, self.shown)

    def probability(self, query: Query, priors: Priors | None = None) -> Probability:
        """P(query | sentences), where the symbols are independent before the sentences are given.

        A prior for P also serves P[1,2] and P12, and a symbol with none has 1/2. The result is an
        exact Fraction, but a float if a prior is a float, and a formula if one is a sympy symbol.

        >>> KnowledgeBase("B <=> P[1] | P[2]", "B").probability("P[1]", {"P": "1/5"})
        Fraction(5, 9)
        """
        return self.probabilities([query], priors)[0]

    def probabilities(
        self, queries: Iterable[Query], priors: Priors | None = None
    ) -> list[Probability]:
        """The `probability` of each query, for little more than the cost of one."""
        from logicagent.kb.counting.probability import probabilities

        if isinstance(queries, str | Mapping | Formula):
            raise InputError("give a list of queries; for one, call probability")
        formulas = [self.read(query) for query in queries]
        weights = self.vocabulary.priors_for(formulas, priors or {})
        return probabilities(self.conclusions(), formulas, weights)

    # The sentences and their symbols

    @property
    def symbols(self) -> list[Symbol]:
        """The symbols of the sentences, in order of first appearance."""
        return list(self.vocabulary.symbols())

    @property
    def shown(self) -> list[Symbol]:
        """The symbols over which models are listed and counted: a DIMACS file may hide some."""
        return [symbol for symbol in self.symbols if symbol not in self.vocabulary.hidden]

    @property
    def readings(self) -> Readings:
        """The other ways in which the sentences may have been meant."""
        if len(self._readings.sentences) < len(self.sentences):
            self._readings = Readings(self.sentences)
        return self._readings

    def copy(self) -> "KnowledgeBase":
        """What is told to the copy is not told to this one."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._start(list(self), self.vocabulary)
        return twin

    __copy__ = copy

    def __contains__(self, sentence: Told) -> bool:
        """Whether it was told, which is more than that it follows."""
        told = {kept.formula for kept in self}
        return all(given.formula in told for given in self.vocabulary.peek(sentence))

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __str__(self) -> str:
        return "\n".join(map(str, self.sentences))

    def _start(self, sentences: list[Sentence], vocabulary: Vocabulary) -> None:
        """Hold these sentences, with nothing yet worked out from them."""
        self.sentences = sentences
        self.vocabulary = vocabulary.for_sentences(sentences)
        self.engine = ENGINES[self.inference](self.vocabulary)
        self._readings = Readings(())


def as_knowledge_base(knowledge: Told) -> KnowledgeBase:
    return knowledge if isinstance(knowledge, KnowledgeBase) else KnowledgeBase(knowledge)


def as_sentences(knowledge: Told) -> Sequence[Sentence]:
    return as_knowledge_base(knowledge).sentences
