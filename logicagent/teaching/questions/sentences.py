"""The sentences of a problem: read from a teacher's keys, and listed in a statement."""

from collections.abc import Iterable

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import Formula, KnowledgeBase, Symbol, all_of
from logicagent.kb.families import in_order
from logicagent.render.blocks import Block, Bracketed, indented
from logicagent.teaching.questions.keys import Keys

TRUTH_VALUES = {"true": True, "false": False, "t": True, "f": False, "1": True, "0": False}
_MOST_SYMBOLS = 5_000  # in one question; Python would not write out a count of many more


def knowledge_in(keys: Keys, key: str = "sentences") -> KnowledgeBase:
    """A text, or a list of them, as a knowledge base reads it."""
    given = keys.get(key, (str, list))
    if not all(isinstance(text, str) for text in given):
        raise InputError(f"each of the {key} must be text in quotes")
    try:
        kb = KnowledgeBase(given)
    except InputError as error:
        raise InputError(f"in {key}, {error}") from None
    if not kb.symbols:
        raise InputError(f"there is no symbol in {key}")
    limits.require(len(kb.symbols), _MOST_SYMBOLS, f"symbols in {key}")
    return kb


def formulas_of(kb: KnowledgeBase) -> tuple[Formula, ...]:
    return tuple(sentence.formula for sentence in kb)


def formula_of(keys: Keys) -> Formula:
    """A template may stand for several sentences, and then the formula is their conjunction."""
    return all_of(formulas_of(knowledge_in(keys, "formula")))


def query_of(keys: Keys, kb: KnowledgeBase) -> Formula:
    """The teacher is told if the verdict hangs on a spelling, such as rain for Rain."""
    text = keys.get("query", str)
    try:
        query = kb.read(text)
    except InputError as error:
        raise InputError(f"in query, {error}") from None
    keys.notes += [f"{note} Check the question" for note in kb.ask(query).notes]
    return query


def symbols_of(formulas: Iterable[Formula]) -> list[Symbol]:
    """In alphabetical order."""
    return in_order({symbol: None for formula in formulas for symbol in formula.symbols()})


def displayed(formulas: Iterable[Formula]) -> Block:
    """One on each line, with brackets, so that no student needs our order of precedence."""
    return indented(map(Bracketed, formulas))
