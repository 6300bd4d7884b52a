"""Assertions about entailment, for pytest and unittest. A failure shows a model or a proof.

`given` holds one test's facts, which are told to a copy of `kb`.

>>> assert_entails("Rain => Wet", "Wet", given="Rain")
>>> assert_entails("Rain => Wet", "Rain", given="Wet")
Traceback (most recent call last):
AssertionError: Rain is not entailed: it is unknown.
It fails in the model (true: Wet; false: Rain)
"""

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
_WORD = re.compile(r"[^\W\d_]+")


class Passed(NamedTuple):
    """What a passing assertion has shown."""

    rules: KnowledgeBase  # the sentences under test
    kb: KnowledgeBase  # those, and then the test's facts
    possible: Sequence[Formula] = ()  # each holds in some model of `kb`
    impossible: Sequence[Formula] = ()  # each holds in none
    pinned: Sequence[Sentence] = ()  # those that were compared with an equivalent
    entailed: Formula | None = None  # the query of `assert_entails`


listeners: list[Callable[[Passed], None]] = []  # `pytest --kb-coverage` adds one


def assert_entails(kb: Told, query: Query, *, given: Told = ()) -> None:
    """Fail unless the query follows. Inconsistent knowledge fails too: anything follows from it."""
    rules, kb = _with_facts(kb, given)
    answer = _ask(kb, query, ", so that it entails {} proves nothing")
    if answer.model_false is not None:
        asked = answer.query.symbols()
        lines = [f"{answer.query} is not entailed: it is {answer.verdict}.", *_unknown(asked, kb)]
        if answer.verdict is Verdict.UNKNOWN:  # otherwise the derivation has the notes
            lines += [f"Note: {note}" for note in answer.notes]
        lines.append(f"It fails in the model ({model_in_words(answer.model_false, asked)})")
        if answer.verdict is Verdict.REFUTED:
            lines.append(str(kb.why(answer)))
        raise AssertionError("\n".join(lines))
    _require_no_typo(rules, kb, answer, "entailed", Verdict.ENTAILED)
    _announce(Passed(rules, kb, [TRUE], [~answer.query], entailed=answer.query))


def assert_not_entails(kb: Told, query: Query, *, given: Told = ()) -> None:
    """Fail if the query follows. It may be unknown or refuted."""
    rules, kb = _with_facts(kb, given)
    if (answer := _ask(kb, query)).verdict is Verdict.ENTAILED:
        raise AssertionError(f"{answer.query} should not be entailed.\n{kb.why(answer)}")
    _require_no_typo(rules, kb, answer, "not entailed", Verdict.UNKNOWN, Verdict.REFUTED)
    _announce(Passed(rules, kb, possible=[~answer.query]))


def assert_unknown(kb: Told, query: Query, *, given: Told = ()) -> None:
    """Fail unless the query is true in some models and false in others."""
    rules, kb = _with_facts(kb, given)
    if (answer := _ask(kb, query)).verdict is not Verdict.UNKNOWN:
        raise AssertionError(f"{answer.query} should be unknown.\n{kb.why(answer)}")
    _require_no_typo(rules, kb, answer, "unknown", Verdict.UNKNOWN)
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
    _announce(Passed(kb, kb, impossible=[differs], pinned=own))


def assert_consistent(kb: Told, *, given: Told = ()) -> None:
    """Fail unless there is a model."""
    rules, kb = _with_facts(kb, given)
    if not kb.consistent():
        raise _inconsistent(kb)
    notes = kb.readings.notes(TRUE, Verdict.ENTAILED, kinds=_TYPOS)
    notes = notes or _if_mended(rules, kb, TRUE, Verdict.ENTAILED)
    _fail_if_only_as_spelt("The knowledge base is consistent", notes)
    _announce(Passed(rules, kb, possible=[TRUE]))


def assert_inconsistent(kb: Told, *, given: Told = ()) -> None:
    """Fail if there is a model."""
    rules, kb = _with_facts(kb, given)
    if (model := kb.model()) is not None:
        facts = _facts(rules, kb).symbols()
        holds = f"The knowledge base is consistent. It holds in ({model_in_words(model, facts)})"
        raise AssertionError("\n".join([holds, *_unknown(facts if rules else [], rules)]))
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


def _facts(rules: KnowledgeBase, kb: KnowledgeBase) -> Formula:
    return all_of(fact.formula for fact in kb.sentences[len(rules) :])


def _ask(
    kb: KnowledgeBase, query: Query, so: str = ", so it entails {} and everything else"
) -> Answer:
    """No test of a query passes on a knowledge base that has no model."""
    if (answer := kb.ask(query)).verdict is Verdict.INCONSISTENT:
        raise _inconsistent(kb, so.format(answer.query))
    return answer


def _announce(passed: Passed) -> None:
    for listener in listeners:
        listener(passed)


def _unknown(symbols: Sequence[Symbol], kb: KnowledgeBase) -> list[str]:
    return [unknown_symbol_in_words(*pair) for pair in unknown_symbols(symbols, kb.symbols).items()]


def _require_no_typo(
    rules: KnowledgeBase, kb: KnowledgeBase, answer: Answer, claim: str, *passing: Verdict
) -> None:
    """Fail where the query has a `passing` verdict only by the way that a name is spelt."""

    def outcome(verdict: Verdict) -> str:
        return claim if verdict in passing else str(verdict)

    def if_consistent(verdict: Verdict) -> str:
        """A T or F that cannot be a constant without a contradiction is a symbol."""
        return claim if verdict is Verdict.INCONSISTENT else outcome(verdict)

    query = answer.query
    notes = kb.readings.notes(query, answer.verdict, outcome, _TYPOS)
    notes = notes or kb.readings.notes(query, answer.verdict, if_consistent)
    _fail_if_only_as_spelt(f"{query} is {claim}", notes or _if_mended(rules, kb, query, *passing))


def _if_mended(
    rules: KnowledgeBase, kb: KnowledgeBase, query: Formula, *passing: Verdict
) -> list[str]:
    """A note, if the verdict would not pass with the typos of the facts and the query mended."""
    facts = _facts(rules, kb)
    if not (meant := _misspelt(facts, rules) | _misspelt(query, kb)):
        return []
    _, mended = _with_facts(rules, facts.substitute(meant))
    if mended.verdict(query.substitute(meant)) in passing:
        return []
    return [" ".join(unknown_symbol_in_words(*pair) for pair in meant.items())]


def _misspelt(formula: Formula, kb: KnowledgeBase) -> dict[Symbol, Symbol]:
    """The unknown symbols that are a typo away from a known one. P22 is no typo of P21, and
    Pet[bob,cat] none of Pet[ann,cat]: just one word differs, and no sentence has that word."""
    known, meant = kb.symbols, {}
    words = {word for symbol in known for word in _WORD.findall(symbol.name)}
    for symbol in formula.symbols():
        for typo in _WORD.findall(symbol.name):
            near = [] if typo in words else sorted(word for word in words if nearly(typo, word))
            mended = (Symbol(symbol.name.replace(typo, word)) for word in near)
            if (found := next((other for other in mended if other in known), None)) is not None:
                meant[symbol] = found
    return meant


def _fail_if_only_as_spelt(claim: str, notes: Sequence[str]) -> None:
    if notes:
        raise AssertionError(f"{claim} only as it is spelt.\nNote: {notes[0]}")


def _equivalence(verdict: Verdict) -> str:
    return "equivalent" if verdict is Verdict.ENTAILED else "not equivalent"


def _inconsistent(kb: KnowledgeBase, consequence: str = "") -> AssertionError:
    why = kb.why(TRUE)
    clash = indent(str(why.proof or "\n".join(map(str, why.sentences))), "  ")
    return AssertionError(f"The knowledge base is inconsistent{consequence}.\n{clash}")
