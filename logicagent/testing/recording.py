"""What each passing assertion has checked, and what its test calls the knowledge base."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from logicagent.errors import InputError
from logicagent.kb import And, Formula, Implies, KnowledgeBase
from logicagent.kb.knowledge_base import as_sentences
from logicagent.kb.sentence import Sentence
from logicagent.kb.syntax.formula import operands
from logicagent.kb.syntax.notation import UNICODE, Notation, write
from logicagent.testing import Passed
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
    vacuous: Formula | None  # the query, if it is an implication whose antecedent cannot hold


class Recorder:
    """Files are named from `folder`, so that a sentence is one however its file was reached."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[Name, Rules] = {}
        self._rules: dict[Rules, Rules] = {}  # to keep one copy of each knowledge base

    def named(self, values: Mapping[str, Any], fixtures: bool = False) -> dict[Name, Rules]:
        """The variables that hold knowledge, as it is before a test can tell them more."""
        return {
            Name(name, (name,) * fixtures): self._rules_from(as_sentences, value)
            for name, value in values.items()
            if isinstance(value, KnowledgeBase | Formula | str | list | tuple) and name[:2] != "__"
        }

    def record(self, passed: Passed, test: str, names: Mapping[Name, Rules]) -> Record:
        rules, pinned = self._as_rules(passed.rules), self._as_rules(passed.pinned)
        rules = self._rules.setdefault(rules, rules)
        facts = [fact.formula for fact in passed.kb.sentences[len(rules) :]]
        checks = [Check(rules, (*facts, formula), True) for formula in passed.possible]
        checks += [Check(rules, (*facts, formula), False, pinned) for formula in passed.impossible]
        if (name := _written(rules, names)) is UNNAMED:  # the test may have loaded it for itself
            let = dict(passed.rules.vocabulary.lets.settings)
            files = dict.fromkeys(rule.file for rule in rules if rule.file)
            name = _written(rules, {**names, **dict(self._loading(file, let) for file in files)})
        vacuous = passed.entailed is not None and _is_vacuous(passed.entailed, passed.kb)
        return Record(test, name, checks, passed.entailed if vacuous else None)

    def _as_rules(self, sentences: Iterable[Sentence]) -> Rules:
        rules, told = [], Counter[Rule]()
        for formula, _, line, _, binding in sentences:
            rule = Rule(formula, binding=binding)
            if line and line.file:
                file = os.path.abspath(line.file).removeprefix(f"{self._folder}{os.sep}")
                rule = Rule(formula, file, line.number, binding)
            rules.append(rule._replace(repeat=told[rule]))
            told[rule] += 1
        return tuple(rules)

    def _rules_from(self, read: Callable[..., Iterable[Sentence]], source: Any) -> Rules:
        """Empty, if the source is no knowledge."""
        with suppress(InputError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return self._as_rules(read(source))
        return ()

    def _loading(self, file: str, let: Mapping[str, Any]) -> tuple[Name, Rules]:
        """The call that loads a file, and what it gives."""
        name = Name(f"KnowledgeBase.load({file!r}" + (f", let={let!r})" if let else ")"))
        if name not in self._files:
            load = partial(KnowledgeBase.load, let=let)
            self._files[name] = self._rules_from(load, self._folder / file)
        return name, self._files[name]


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


def _is_vacuous(query: Formula, kb: KnowledgeBase) -> bool:
    parts = operands(query, And)  # a query with forall has an implication for each binding
    return bool(parts) and all(isinstance(p, Implies) and kb.entails(~p.left) for p in parts)
