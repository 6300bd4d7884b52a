"""The shipped cave and puzzles, under the tests that `pytest --kb-coverage` asks for."""

import sys
from pathlib import Path

import pytest

from logicagent import KnowledgeBase, examples
from logicagent.testing import assert_consistent, assert_inconsistent

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FACTS = tomllib.loads(Path(__file__).with_name("example_facts.toml").read_text("utf-8"))


@pytest.mark.parametrize("name", examples.names())
def test_what_the_rules_allow_and_forbid(name):
    kb = KnowledgeBase.load(examples.path(name), let=FACTS[name].get("let", {}))
    assert_consistent(kb)
    for expect, check in ("consistent", assert_consistent), ("inconsistent", assert_inconsistent):
        for literals in filter(None, FACTS[name].get(expect, "").split(";")):
            check(kb, given=literals.split())
