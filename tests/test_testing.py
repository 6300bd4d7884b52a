import subprocess
import sys

import pytest

from logicagent import KnowledgeBase, parse
from logicagent.testing import (
    assert_consistent,
    assert_entails,
    assert_equivalent,
    assert_inconsistent,
    assert_not_entails,
    assert_unknown,
)

RAIN = ["Rain", "Rain => Wet"]


@pytest.mark.parametrize(
    "knowledge",
    [RAIN, "Rain; Rain => Wet", "Rain\nRain => Wet", parse("Rain & Wet"), KnowledgeBase(*RAIN)],
)
def test_each_form_of_knowledge_passes(knowledge):
    assert_entails(knowledge, "Wet")
    assert_not_entails(knowledge, "~Wet")
    assert_not_entails(knowledge, "Cold")
    assert_consistent(knowledge)
    assert_equivalent(knowledge, "Wet & Rain")


@pytest.mark.parametrize(
    ("check", "arguments", "evidence"),
    [
        (assert_entails, (["A | B"], "A"), "true: B; false: A"),
        (assert_entails, (RAIN, "wet"), "Did you mean Wet"),
        (assert_entails, (RAIN, "~Wet"), "(?s)refuted.*modus ponens"),
        (assert_entails, ([*RAIN, "~Wet"], "Wet"), "(?s)proves nothing.*¬Wet +premise"),
        (assert_not_entails, (RAIN, "Wet"), "modus ponens 1, 2"),
        (assert_not_entails, ("A; ~A", "B"), "inconsistent"),
        (assert_consistent, ("A; B; ~A",), "(?s)inconsistent.*¬A"),
        (assert_unknown, (RAIN, "Wet"), "(?s)should be unknown.*modus ponens"),
        (assert_unknown, (RAIN, "~Wet"), "(?s)should be unknown.*refuted"),
        (assert_unknown, ("A; ~A", "B"), "inconsistent"),
        (assert_unknown, ("~Late", "late"), "only as it is spelt"),
        (assert_unknown, ("~Sprinkler", "Sprinklr"), "(?s)as it is spelt.*mean Sprinkler"),
        (assert_inconsistent, ("A | B; ~A",), "is consistent.*true: B; false: A"),
        (assert_equivalent, ("A | B", "A"), r"first holds.*\(true: B; false: A\)"),
        (assert_equivalent, (iter(["A", "B"]), "A"), "(?s)second holds.*False there: B"),
    ],
)
def test_a_failure_gives_its_evidence(check, arguments, evidence):
    with pytest.raises(AssertionError, match=evidence):
        check(*arguments)


def test_under_unittest_with_assertions_switched_off(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import unittest\nfrom logicagent.testing import assert_entails\n"
        "class Mine(unittest.TestCase):\n    def test(self): assert_entails('A | B', 'A')\n"
    )
    done = subprocess.run(
        [sys.executable, "-O", "-m", "unittest"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "failures=1" in done.stderr
    assert "true: B; false: A" in done.stderr
    assert "logicagent" not in done.stderr


def test_the_second_of_two_equivalents_may_use_the_names_of_the_first():
    assert_equivalent("let K = 3; Lit[K]", "Lit[K]")
    assert_equivalent("let K = 3; Lit[K]", "let K = 2; Lit[K + 1]")
    with pytest.raises(AssertionError, match="not equivalent"):
        assert_equivalent("let K = 3; Lit[K]", "let K = 2; Lit[K]")


@pytest.mark.parametrize(
    "given", ["Rain", ["Rain"], parse("Rain"), {"Rain": True}, KnowledgeBase("Rain"), "Lit[K]"]
)
def test_facts_are_given_in_any_form_and_leave_the_rules_unchanged(given):
    rules = KnowledgeBase("let K = 3; Rain => Wet; Lit[K] => Rain")
    assert_entails(rules, "Wet", given=given)
    assert_not_entails(rules, "~Wet", given=given)
    assert_unknown(rules, "Cold", given=given)
    assert_consistent(rules, given=given)
    assert_inconsistent([rules, "~Wet"], given=given)
    assert len(rules) == 2
    assert_unknown(rules, "Wet")


@pytest.mark.parametrize(
    ("check", "queries", "given"),
    [
        (assert_inconsistent, [], "Rian; ~Wet"),
        (assert_consistent, [], "Rian; ~Wet"),
        (assert_not_entails, ["Wet"], "Rian"),
        (assert_unknown, ["Wet"], "Rian"),
    ],
)
def test_a_misspelt_fact_is_pointed_out(check, queries, given):
    with pytest.raises(AssertionError, match="Did you mean Rain"):
        check("Rain => Wet", *queries, given=given)


def test_a_near_name_that_changes_no_outcome_passes():
    assert_unknown("Rain => Wet", "Wet", given="~Rail")
