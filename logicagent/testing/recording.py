"""What each passing assertion has checked, and what its test calls the knowledge base."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from logicagent.errors import InputError
from logicagent.kb import And, Formula, Implies, KnowledgeBase
from logicagent.kb.knowledge_base import as_sentences
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import operands, opposite
from logicagent.kb.syntax.notation import UNICODE, Notation, write
from logicagent.testing.assertions import Passed
from logicagent.testing.mutation import Check, Rule, Rules

_WRITTEN_OUT = 20  # sentences of a knowledge base that a pasted test may repeat
_SIGNS = {"Not": "~", "And": " & ", "Or": " | ", "Xor": " xor ", "Implies": " => ", "Iff": " <=> "}
_KEYBOARD = Notation({**UNICODE.signs, **_SIGNS})


class Name(NamedTuple):
    """How to write a knowledge base in a test."""

    code: str
    fixtures: tuple[str, ...] = ()


UNNAMED = Name("your_kb")


class Record(NamedTuple):
    """A passing assertion."""

    test: str
    name: Name
    checks: list[Check]
    implied: set[Rule]
    vacuous: Formula | None  # the query, if it is an implication whose antecedent cannot hold


class Recorder:
    """Files are named from `folder`, so that a sentence is one however its file was reached."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, dict[Name, Rules]] = {}  # by the code that loads each
        self._rules: dict[Rules, Rules] = {}  # to keep one copy of each knowledge base

    def named(self, values: Mapping[str, Any], fixtures: bool = False) -> dict[Name, Rules]:
        """The variables that hold knowledge, as it is before a test can tell them more."""
        found = {}
        for name, value in values.items():
            if isinstance(value, KnowledgeBase | Formula | str | list | tuple) and name[:2] != "__":
                with suppress(InputError), warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    found[Name(name, (name,) * fixtures)] = self._as_rules(as_sentences(value))
        return found

    def record(self, passed: Passed, test: str, names: Mapping[Name, Rules]) -> Record:
        rules = self._as_rules(passed.rules)
        rules = self._rules.setdefault(rules, rules)
        facts = [fact.formula for fact in passed.kb.sentences[len(rules) :]]
        checks = [Check(rules, (*facts, formula), True) for formula in passed.possible]
        checks += [Check(rules, (*facts, formula), False) for formula in passed.impossible]
        name = _written(rules, names)
        if name is UNNAMED:
            name = _written(rules, {**names, **dict(self._loaded(passed.rules, rules))})
        return Record(test, name, checks, set(self._as_rules(passed.implied)), _vacuous(passed))

    def _as_rules(self, sentences: Iterable[Sentence]) -> Rules:
        rules, told = [], Counter[Rule]()
        for formula, _, line, _, binding in sentences:
            file, number = (
                (self._path(line.file), line.number) if line and line.file else (None, None)
            )
            rule = Rule(formula, file, number, binding)
            rules.append(rule._replace(repeat=told[rule]))
            told[rule] += 1
        return tuple(rules)

    def _path(self, file: str) -> str:
        return os.path.abspath(file).removeprefix(f"{self._folder}{os.sep}")

    def _loaded(self, kb: KnowledgeBase, rules: Rules) -> Iterator[tuple[Name, Rules]]:
        """The calls that load the knowledge base's files."""
        let = dict(kb.vocabulary.lets.settings)
        for file in dict.fromkeys(rule.file for rule in rules if rule.file):
            code = f"KnowledgeBase.load({file!r}" + (f", let={let!r})" if let else ")")
            if code not in self._files:
                self._files[code] = {}
                with suppress(InputError), warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    loaded = KnowledgeBase.load(self._folder / file, let=let)
                    self._files[code] = self.named({code: loaded})
            yield from self._files[code].items()


def _written(rules: Rules, names: Mapping[Name, Rules]) -> Name:
    """The knowledge base as the names of its largest parts, and then its other sentences."""
    left, parts = set(rules), []
    for name, part in sorted(names.items(), key=lambda named: -len(named[1])):
        if part and left.issuperset(part):
            left.difference_update(part)
            parts.append(name)
    if len(left) > _WRITTEN_OUT or any(rule.file for rule in left):
        return UNNAMED
    codes = [part.code for part in parts] + [quoted(rule.formula) for rule in rules if rule in left]
    # Each part may itself be a list, which the constructor takes and a list does not.
    code = codes[0] if len(codes) == 1 else f"KnowledgeBase({', '.join(codes)})"
    return Name(code, tuple(fixture for part in parts for fixture in part.fixtures))


def quoted(formula: Formula) -> str:
    """As a string of Python, in the signs of a keyboard."""
    return json.dumps(write(formula, _KEYBOARD), ensure_ascii=False)


def _vacuous(passed: Passed) -> Formula | None:
    """Only `assert_entails` shows both that something is possible and that something is not."""
    if not (passed.possible and passed.impossible):
        return None
    query = opposite(passed.impossible[0])
    parts = operands(query, And)  # a query with forall has an implication for each binding
    never = (isinstance(part, Implies) and passed.kb.entails(~part.left) for part in parts)
    return query if parts and all(never) else None
