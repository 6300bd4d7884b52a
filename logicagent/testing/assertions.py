"""The assertions. `given` holds one test's facts, which are told to a copy of `kb`."""

import re
from collections.abc import Callable, Sequence
from textwrap import indent
from typing import NamedTuple

from logicagent.kb import TRUE, Formula, KnowledgeBase, Symbol, Verdict, all_of
from logicagent.kb.answer import Answer
from logicagent.kb.knowledge_base import as_knowledge_base
from logicagent.kb.readings import Readings
from logicagent.kb.sentence import Query, Sentence
from logicagent.kb.vocabulary import Told
from logicagent.kb.wording import model_in_words, nearly, unknown_symbol_in_words, unknown_symbols

# These leave this file's frames out of a failure, under pytest and under unittest.
__tracebackhide__ = True
__unittest = True

_TYPOS = ("twin", "glued")  # the kinds of other reading that come from a typo


class Passed(NamedTuple):
    """What a passing assertion has shown."""

    rules: KnowledgeBase  # the sentences under test
    kb: KnowledgeBase  # those, and then the test's facts
    possible: Sequence[Formula] = ()  # each holds in some model of `kb`
    impossible: Sequence[Formula] = ()  # each holds in none
    implied: Sequence[Sentence] = ()  # those that an expected equivalent entails


listeners: list[Callable[[Passed], None]] = []  # `pytest --kb-coverage` adds one


def assert_entails(kb: Told, query: Query, *, given: Told = ()) -> None:
    """Fail unless the query follows. Inconsistent knowledge fails too: anything follows from it."""
    rules, kb = _with_facts(kb, given)
    answer = kb.ask(query)
    if answer.verdict is Verdict.INCONSISTENT:
        raise _inconsistent(kb, f", so that it entails {answer.query} proves nothing")
    if answer.model_false is None:
        _require_no_typo(kb, answer, "is entailed")
        _announce(Passed(rules, kb, possible=[TRUE], impossible=[~answer.query]))
        return
    asked = answer.query.symbols()
    lines = [f"{answer.query} is not entailed: it is {answer.verdict}."]
    lines += [unknown_symbol_in_words(*pair) for pair in unknown_symbols(asked, kb.symbols).items()]
    if answer.verdict is Verdict.UNKNOWN:  # otherwise the derivation has the notes
        lines += [f"Note: {note}" for note in answer.notes]
    lines.append(f"It fails in the model ({model_in_words(answer.model_false, asked)})")
    if answer.verdict is Verdict.REFUTED:
        lines.append(str(kb.why(answer)))
    raise AssertionError("\n".join(lines))


def assert_not_entails(kb: Told, query: Query, *, given: Told = ()) -> None:
    """Fail if the query follows. It may be unknown or refuted."""
    rules, kb = _with_facts(kb, given)
    answer = kb.ask(query)
    if answer.verdict is Verdict.INCONSISTENT:
        raise _inconsistent(kb, f", so it entails {answer.query} and everything else")
    if answer.verdict is Verdict.ENTAILED:
        raise AssertionError(f"{answer.query} should not be entailed.\n{kb.why(answer)}")
    _require_no_typo(kb, answer, "is not entailed")
    _require_no_misspelling(kb, answer, "is not entailed", Verdict.ENTAILED)
    _announce(Passed(rules, kb, possible=[~answer.query]))


def assert_unknown(kb: Told, query: Query, *, given: Told = ()) -> None:
    """Fail unless the query is true in some models and false in others."""
    rules, kb = _with_facts(kb, given)
    answer = kb.ask(query)
    if answer.verdict is Verdict.INCONSISTENT:
        raise _inconsistent(kb, f", so it entails {answer.query} and everything else")
    if answer.verdict is not Verdict.UNKNOWN:
        raise AssertionError(f"{answer.query} should be unknown.\n{kb.why(answer)}")
    _require_no_typo(kb, answer, "is unknown", str)
    _require_no_misspelling(kb, answer, "is unknown", Verdict.ENTAILED, Verdict.REFUTED)
    _announce(Passed(rules, kb, possible=[answer.query, ~answer.query]))


def assert_equivalent(first: Told, second: Told) -> None:
    """Fail unless the two have the same models."""
    kb = as_knowledge_base(first)
    if not isinstance(second, KnowledgeBase):  # it may use the names that the first has set
        second = kb.vocabulary.peek(second)
    sides = [list(kb), list(as_knowledge_base(second))]
    left, right = (all_of(sentence.formula for sentence in side) for side in sides)
    answer = KnowledgeBase().ask(left.iff(right))
    model = answer.model_false
    if model is not None:
        holds, fails = ("first", "second") if left.holds(model) else ("second", "first")
        broken = next(
            sentence for side in sides for sentence in side if not sentence.formula.holds(model)
        )
        notes = Readings(()).notes(answer.query, answer.verdict, _equivalence)
        raise AssertionError(
            f"They are not equivalent. The {holds} holds and the {fails} fails in the model "
            f"({model_in_words(model, broken.formula.symbols())})\nFalse there: {broken}"
            + "".join(f"\nNote: {note}" for note in notes)
        )
    # A line of a file that is on both sides would change on both, so it tests nothing.
    shared = {sentence for sentence in sides[0] if sentence.line}.intersection(sides[1])
    own, expected = ([sentence for sentence in side if sentence not in shared] for side in sides)
    differs = ~all_of(sentence.formula for sentence in expected)
    _announce(Passed(kb, kb, impossible=[differs], implied=own))


def assert_consistent(kb: Told, *, given: Told = ()) -> None:
    """Fail unless there is a model."""
    rules, kb = _with_facts(kb, given)
    if not kb.consistent():
        raise _inconsistent(kb)
    if notes := kb.readings.notes(TRUE, Verdict.ENTAILED, kinds=_TYPOS):
        raise _only_as_spelt("The knowledge base is consistent", notes[0])
    _announce(Passed(rules, kb, possible=[TRUE]))


def assert_inconsistent(kb: Told, *, given: Told = ()) -> None:
    """Fail if there is a model."""
    rules, kb = _with_facts(kb, given)
    if (model := kb.model()) is not None:
        facts = all_of(fact.formula for fact in kb.sentences[len(rules) :]).symbols()
        unknown = unknown_symbols(facts, rules.symbols) if rules else {}
        lines = [f"The knowledge base is consistent. It holds in ({model_in_words(model, facts)})"]
        lines += [unknown_symbol_in_words(*pair) for pair in unknown.items()]
        raise AssertionError("\n".join(lines))
    _announce(Passed(rules, kb, impossible=[TRUE]))


def assert_implements(
    function: Callable[..., object], task: str, *arguments: object, seed: int = 0, **options: object
) -> None:
    """Fail with a small input on which the function does not do its task. The options are those of
    `check code`. Given the function's `arguments`, only that call is checked."""
    from logicagent.testing.algorithms import check_function
    from logicagent.testing.tasks import task_named

    checked = check_function(function, task_named(task, **options), arguments, seed)
    if not checked.correct:
        raise AssertionError(str(checked))


def _with_facts(knowledge: Told, given: Told) -> tuple[KnowledgeBase, KnowledgeBase]:
    """The sentences under test, and the knowledge base to ask."""
    rules = as_knowledge_base(knowledge)
    if given == ():
        return rules, rules
    kb = rules.copy()
    kb.tell(given)
    return rules, kb


def _announce(passed: Passed) -> None:
    for listener in listeners:
        listener(passed)


def _entailment(verdict: Verdict) -> str:
    return "not entailed" if verdict in (Verdict.UNKNOWN, Verdict.REFUTED) else str(verdict)


def _require_no_typo(
    kb: KnowledgeBase, answer: Answer, passed: str, outcome: Callable[[Verdict], str] = _entailment
) -> None:
    """Fail where the assertion holds only by the way that a name is spelt."""

    def if_consistent(verdict: Verdict) -> str:
        """A T or F that cannot be a constant without a contradiction is a symbol."""
        return outcome(answer.verdict if verdict is Verdict.INCONSISTENT else verdict)

    notes = kb.readings.notes(answer.query, answer.verdict, outcome, _TYPOS)
    notes = notes or kb.readings.notes(answer.query, answer.verdict, if_consistent)
    if notes:
        raise _only_as_spelt(f"{answer.query} {passed}", notes[0])


def _require_no_misspelling(
    kb: KnowledgeBase, answer: Answer, passed: str, *failing: Verdict
) -> None:
    """Fail if the query would get a `failing` verdict once its unknown symbols were corrected."""
    meant = _misspelt(answer.query.symbols(), kb.symbols)
    if meant and kb.verdict(answer.query.substitute(meant)) in failing:
        hints = " ".join(unknown_symbol_in_words(*pair) for pair in meant.items())
        raise _only_as_spelt(f"{answer.query} {passed}", hints)


def _misspelt(asked: list[Symbol], known: list[Symbol]) -> dict[Symbol, Symbol]:
    """The unknown symbols that are a typo away from a known one. P22 is no typo of P21, and
    Pet[bob,cat] none of Pet[ann,cat]: just one word differs, and no sentence has that word."""
    words = {word for symbol in known for word in _words(symbol)}
    meant = {}
    for symbol in asked:
        for typo in _words(symbol):
            near = [] if typo in words else sorted(word for word in words if nearly(typo, word))
            mended = (Symbol(symbol.name.replace(typo, word)) for word in near)
            if (found := next((other for other in mended if other in known), None)) is not None:
                meant[symbol] = found
    return meant


def _words(symbol: Symbol) -> list[str]:
    return re.findall(r"[^\W\d_]+", symbol.name)


def _only_as_spelt(claim: str, note: str) -> AssertionError:
    return AssertionError(f"{claim} only as it is spelt.\nNote: {note}")


def _equivalence(verdict: Verdict) -> str:
    return "equivalent" if verdict is Verdict.ENTAILED else "not equivalent"


def _inconsistent(kb: KnowledgeBase, consequence: str = "") -> AssertionError:
    why = kb.why(TRUE)
    clash = indent(str(why.proof or "\n".join(map(str, why.sentences))), "  ")
    return AssertionError(f"The knowledge base is inconsistent{consequence}.\n{clash}")
