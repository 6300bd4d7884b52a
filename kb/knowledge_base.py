"""The knowledge base: sentences, compiled to CNF and put to a SAT solver."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from os import PathLike
from typing import TYPE_CHECKING, Any
from warnings import warn

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.answer import Answer, Explanation, InconsistentError, Model, Verdict
from logicagent.kb.families import in_order
from logicagent.kb.formats import Document, read
from logicagent.kb.formats.formulas import typed
from logicagent.kb.readings import Readings
from logicagent.kb.sat.compiled import Compiled, Watcher
from logicagent.kb.sat.conclusions import Conclusions
from logicagent.kb.sat.cores import find_core
from logicagent.kb.sat.entailed import entailed_values
from logicagent.kb.sat.propagation import Conflict
from logicagent.kb.sat.solver import Solver
from logicagent.kb.sat.tseitin import encode
from logicagent.kb.sentence import Sentence, Tellable, as_formula, as_sentence, as_symbol
from logicagent.kb.syntax.formula import TRUE, Formula, Symbol, any_of, literal
from logicagent.kb.syntax.lets import NO_LETS, Lets, Setting
from logicagent.source import Source

if TYPE_CHECKING:
    from logicagent.kb.proofs.steps import Deduction

Told = Tellable | Iterable[Tellable]  # one sentence or many
Definer = Callable[[Symbol], Tellable | None]
Probability = Any  # a Fraction, a float or a sympy expression
Priors = Mapping[Any, Probability]  # by symbol, or by its name

INFERENCES = ("sat", "incremental")
_FEW_SYMBOLS = 14  # up to which a truth table is the quickest way to count


class KnowledgeBase:
    """Sentences that are taken to be true, and what follows from them.

    >>> kb = KnowledgeBase("B11 <=> P12 | P21", "~B11")
    >>> kb.entails("~P12")
    True
    >>> print(kb.ask("P22"))
    P22: unknown

    `define(symbol)` may give a sentence that fixes the symbol's value from other symbols'. It is
    told when the symbol is first mentioned, so a large world costs only what is looked at.

    With the `inference` "sat", each verdict comes from the solver, on the whole CNF. "incremental"
    gives the same verdicts, and spares the solver where there are many sentences and questions.
    """

    _listed: int  # how many sentences have their symbols in `_symbols`
    _readings: Readings | None

    def __init__(
        self, *sentences: Told, define: Definer | None = None, inference: str = "sat"
    ) -> None:
        if inference not in INFERENCES:
            raise InputError(f"the inference is {' or '.join(INFERENCES)}, not {inference!r}")
        self.watcher: Watcher | None = None  # gets what the solver says to each call of `verdict`
        self.sentences: list[Sentence] = []
        self.numbered: Sequence[Symbol] = ()  # a DIMACS file's variables, used or not
        self.hidden: frozenset[Symbol] = frozenset()  # those outside its projection
        self.priors: dict[Symbol, Probability] = {}  # from its weights
        self.lets = NO_LETS  # the names that templates have set, which hold for what follows
        self._define, self._incremental = define, inference == "incremental"
        self._mentioned: set[Symbol] = set()
        self._forget()
        self.tell(*sentences)

    @classmethod
    def load(
        cls, *paths: str | PathLike[str], format: str | None = None, let: Mapping[str, Setting] = {}
    ) -> "KnowledgeBase":
        """The sentences of files in any of `formats.FORMATS`, which their content tells apart.
        `let`, such as {"N": 8}, overrides the values that the files give those names."""
        kb = cls()
        kb.lets = Lets(settings=let)
        for path in paths:
            document = read(Source.read(path), format, kb.numbered, kb.lets)
            for warning in document.warnings:
                warn(warning, stacklevel=2)
            kb.include(document)
        kb.lets.refuse_unused()
        return kb

    def include(self, document: Document) -> None:
        """Tell what was read from a file."""
        if len(document.numbered) > len(self.numbered):
            self.numbered = document.numbered
            self._forget()
        self.hidden |= document.hidden
        self.priors |= document.priors
        self.lets = document.lets
        self.tell(*document.sentences)

    def tell(self, *sentences: Told) -> None:
        """Add all of the sentences or, if one is malformed, none. A list may hold several, and so
        may a text, apart by semicolons or on lines of their own."""
        found, self.lets = _read(sentences, self.numbered, self.lets)
        for sentence in found:
            self.sentences.append(sentence)
            self._mention(sentence.formula)

    def retract(self, sentence: Tellable) -> None:
        """Take back a sentence, however often it was told."""
        formulas = {each.formula: None for each in self._sentences(sentence)}
        told = {each.formula for each in self.sentences}
        for formula in formulas:
            if formula not in told:
                raise InputError(f"cannot retract {formula}, which was never told")
        self.sentences = [each for each in self.sentences if each.formula not in formulas]
        self._forget()

    def verdict(self, query: Tellable) -> Verdict:
        """Whether any formula is entailed, refuted or unknown, or the sentences inconsistent.

        >>> print(KnowledgeBase("A | B", "A => C", "B => C").verdict("C & (A | B)"))
        entailed
        """
        formula = self._question(query)
        known = self._concluded() if self._incremental else None
        if known and (verdict := known.verdict(formula)) is not None:
            return verdict
        cnf = self._compiled()
        if formula not in cnf.verdicts and self.watcher:
            self.watcher(answer := cnf.answer(formula))
            cnf.verdicts[formula] = answer.verdict
        elif formula not in cnf.verdicts:
            cnf.verdicts[formula] = cnf.verdict(formula)
        return cnf.verdicts[formula]

    def changes(self) -> list[Symbol]:
        """The symbols whose verdicts may have changed since the last call."""
        if not self._incremental:
            return self.symbols
        known = self.conclusions()
        settled, known.newly_settled = known.newly_settled, []
        return settled

    def ask(self, query: Tellable) -> Answer:
        """The verdict, with a model for each way that the query can go."""
        formula = self._question(query)
        self.readings.refuse_percent(formula)
        if not self._compiled().solver.satisfiable():
            return Answer(formula, None, None, self.readings)
        return Answer(formula, self.model([formula]), self.model([~formula]), self.readings)

    def entails(self, query: Tellable) -> bool:
        """Whether the query is true in every model. With no model, every query is."""
        formula = self._question(query)
        cnf = self._compiled()
        return not cnf.solver.satisfiable([cnf.switch(~formula)])

    def consistent(self) -> bool:
        if self._incremental:
            return self._concluded() is not None
        return self._compiled().solver.satisfiable()

    def model(self, assuming: Iterable[Tellable] = ()) -> Model | None:
        """A model of the sentences and the assumptions, which are then forgotten; or None."""
        formulas = [self._question(each) for each in self._sentences(assuming)]
        cnf = self._compiled()
        if not cnf.solver.satisfiable(list(map(cnf.switch, formulas))):
            return None
        true, number = set(cnf.solver.model()), cnf.variables.number
        symbols = chain(self.symbols, *(each.symbols() for each in formulas))
        return {symbol: number[symbol] in true for symbol in symbols}

    def clauses(self, number: int) -> list[Formula]:
        """What the solver holds for `sentences[number]`. _7 is an extra variable of Tseitin's."""
        cnf = self._compiled()

        def named(each: int) -> Formula:
            symbol = cnf.variables.symbol[abs(each)]
            return literal(Symbol(f"_{abs(each)}") if symbol is None else symbol, each > 0)

        return [any_of(map(named, clause)) for clause in cnf.clauses[number]]

    def why(self, query: Tellable | Answer) -> Explanation:
        """The verdict, and a minimal set of the sentences that give it. On a hard problem the
        search for needless ones is cut short, and the explanation's `minimal` says so."""
        answer = query if isinstance(query, Answer) else self.ask(query)
        if answer.readings is not self.readings:  # the sentences have changed since
            answer = self.ask(answer.query)
        if answer.verdict is Verdict.UNKNOWN:
            return Explanation(answer, ())
        cnf = self._compiled()
        against = {Verdict.ENTAILED: ~answer.query, Verdict.REFUTED: answer.query}
        given = encode(against.get(answer.verdict, TRUE), cnf.variables)
        core = find_core(cnf.clauses, given, limits.CORE_VISITS)
        assert core is not None
        return Explanation(answer, tuple(self.sentences[i] for i in core.positions), core.minimal)

    def entailed(self) -> list[Formula]:
        """Every literal that is entailed, by family and in index order.

        >>> print(*KnowledgeBase("exactly(1, P[10], P[9])", "P[10] => P[9]").entailed())
        P[9] ¬P[10]
        """
        begun = self._incremental or self._conclusions.told  # then only the news costs anything
        if begun or (values := entailed_values(self.sentences)) is None:
            values = self.conclusions().values
        return [literal(symbol, values[symbol]) for symbol in in_order(values)]

    def steps(self, query: Tellable | None = None) -> list["Deduction"]:
        """Small steps to a verdict or, with no query, to all that is `entailed`. The easiest come
        first. If there is no short explanation, a LimitError says which limit was met."""
        from logicagent.kb.proofs.steps import solution, steps_to

        if query is None:
            return solution(self, self.entailed())
        return steps_to(self, self.ask(query))

    def clash(self) -> tuple[Sentence, ...]:
        """Sentences that contradict each other, as `why` finds them; empty if there are none."""
        return () if self.consistent() else self.why(TRUE).sentences

    def models(self) -> Iterator[Model]:
        """Each assignment to `shown` under which all the sentences can hold, as it is asked for."""
        cnf = self._compiled()
        numbers = {symbol: cnf.variables.of(symbol) for symbol in self.shown}
        return _models(Solver(chain.from_iterable(cnf.clauses)), numbers)

    def count(self) -> int:
        """The number of `models`, found without listing them.

        >>> KnowledgeBase("A & B | C & D").count()
        7
        """
        from logicagent.kb.columns import count_rows
        from logicagent.kb.counting.unweighted import count_models

        if self.hidden:
            from logicagent.kb.counting.projection import count_projected

            return count_projected(self)
        if len(self.symbols) <= _FEW_SYMBOLS:
            return count_rows([each.formula for each in self.sentences], self.symbols)
        known = self._concluded()
        return count_models(known, self.symbols) if known else 0

    def probability(self, query: Tellable, priors: Priors | None = None) -> Probability:
        """P(query | sentences), where the symbols are independent before the sentences are given.

        A prior for P also serves P[1,2] and P12, and a symbol with none has 1/2. The result is an
        exact Fraction, but a float if a prior is a float, and a formula if one is a sympy symbol.

        >>> KnowledgeBase("B <=> P[1] | P[2]", "B").probability("P[1]", {"P": "1/5"})
        Fraction(5, 9)
        """
        return self.probabilities([query], priors)[0]

    def probabilities(
        self, queries: Iterable[Tellable], priors: Priors | None = None
    ) -> list[Probability]:
        """The `probability` of each query, for little more than the cost of one."""
        from logicagent.kb.counting.probability import by_symbol, probabilities

        formulas = [self._question(query) for query in queries]
        named = {as_symbol(each, self.numbered, self.lets): p for each, p in (priors or {}).items()}
        if named and self._define is None:  # or else more symbols may be yet to come
            symbols = [*self.symbols, *(each for f in formulas for each in f.symbols())]
            # One table of priors may serve many knowledge bases, but a bare word may be a slip.
            spare = {each for each in named if each.index is not None or each in (priors or ())}
            named = by_symbol(named, symbols, spare)
        unnamed = {s: p for s, p in self.priors.items() if s.stem not in named}
        return probabilities(self.conclusions(), formulas, unnamed | named)

    def conclusions(self) -> Conclusions:
        """Every literal that is entailed, at a cost that depends only on what is newly told."""
        known = self._concluded()
        if known is None:
            raise InconsistentError(self.clash())
        return known

    @property
    def symbols(self) -> list[Symbol]:
        """The symbols of the sentences, in order of first appearance."""
        for sentence in self.sentences[self._listed :]:
            self._symbols.update(dict.fromkeys(sentence.formula.symbols()))
        self._listed = len(self.sentences)
        return list(self._symbols)

    @property
    def shown(self) -> list[Symbol]:
        """The symbols over which models are listed and counted: all but the `hidden`."""
        return [symbol for symbol in self.symbols if symbol not in self.hidden]

    @property
    def readings(self) -> Readings:
        """The other ways in which the sentences may have been meant."""
        if self._readings is None or len(self._readings.sentences) < len(self.sentences):
            self._readings = Readings(self.sentences)
        return self._readings

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __str__(self) -> str:
        return "\n".join(map(str, self.sentences))

    def _concluded(self) -> Conclusions | None:
        """None if the sentences contradict each other."""
        if self._conclusions.told == len(self.sentences):
            return self._conclusions
        try:
            self._conclusions.catch_up(self.sentences)
        except Conflict:
            self._forget()
            return None
        except BaseException:  # Ctrl-C or a limit, which leaves the work half done
            self._forget()
            raise
        return self._conclusions

    def _forget(self) -> None:
        """Drop all that was worked out from the sentences. It is rebuilt when next needed."""
        self._cnf: Compiled | None = None
        self._readings = None
        self._conclusions = Conclusions()
        self._symbols = dict.fromkeys(self.numbered)
        self._listed = 0

    def _compiled(self) -> Compiled:
        self._cnf = self._cnf or Compiled(self.numbered)
        self._cnf.catch_up(self.sentences)
        return self._cnf

    def _sentences(self, given: Told) -> list[Sentence]:
        return _read(given, self.numbered, self.lets)[0]

    def _question(self, query: Tellable) -> Formula:
        formula = as_formula(query, self.numbered, self.lets)
        self._mention(formula)
        return formula

    def _mention(self, formula: Formula) -> None:
        """Tell the definitions of the symbols that are met for the first time."""
        if self._define is None:
            return
        for symbol in formula.symbols():
            if symbol not in self._mentioned:
                self._mentioned.add(symbol)
                if (definition := self._define(symbol)) is not None:
                    self.tell(definition)


def as_sentences(given: Told | Iterable[Told], numbered: Sequence[Symbol] = ()) -> list[Sentence]:
    """The sentences of a text, a formula, a knowledge base or a list of these."""
    return _read(given, numbered, NO_LETS)[0]


def _read(
    given: Told | Iterable[Told], numbered: Sequence[Symbol], lets: Lets
) -> tuple[list[Sentence], Lets]:
    """The sentences, and the names that hold after them."""
    found: list[Sentence] = []
    for each in [given] if isinstance(given, Tellable) else given:
        if isinstance(each, str) and (
            ";" in each or "\n" in each or not each.strip() or lets.may_expand(each)
        ):
            document = typed(each, numbered, lets=lets)
            found += document.sentences
            lets = document.lets
        elif isinstance(each, Tellable) or not isinstance(each, Iterable):
            found.append(as_sentence(each, numbered))
        else:
            more, lets = _read(each, numbered, lets)
            found += more
    return found, lets


def _models(solver: Solver, numbers: dict[Symbol, int]) -> Iterator[Model]:
    while solver.satisfiable():
        true = set(solver.model())
        yield {symbol: number in true for symbol, number in numbers.items()}
        solver.add([[-number if number in true else number for number in numbers.values()]])
