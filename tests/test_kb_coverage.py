"""`pytest --kb-coverage`, against really running the assertions again on each mutant."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from logic import models
from logicagent import KnowledgeBase, limits, symbols, testing
from logicagent.kb import And, AtLeast, AtMost, Exactly, Iff, Implies, Not, Or, Xor
from logicagent.kb.edits import edits
from logicagent.testing import mutation
from logicagent.testing.coverage import CoverageReport
from logicagent.testing.recording import Recorder

pytest_plugins = ["pytester"]

SYMBOLS = symbols("A B C D")
ASKING = [testing.assert_entails, testing.assert_not_entails, testing.assert_unknown]
HEAD = "import pytest\nfrom logicagent import KnowledgeBase\nfrom logicagent.testing import *\n"
RULES = "B11 <=> P12 | P21\nat_most(1, P12, P21, P22)\nforall i in 1..2: Q[i] => P22\n"


def formula(random, depth):
    if depth == 0 or random.random() < 0.2:
        return random.choice([*SYMBOLS, *map(Not, SYMBOLS)])
    kind = random.choice([And, Or, Or, Xor, Implies, Implies, Iff, Exactly, AtMost, AtLeast])
    a, b, c = (formula(random, depth - 1) for _ in range(3))
    return kind(random.randint(1, 2), a, b, c) if kind in (Exactly, AtMost, AtLeast) else kind(a, b)


def assertion(random, kb):
    given = [formula(random, random.randint(0, 1)) for _ in range(random.randint(0, 2))]
    query, asks, draw = formula(random, 1), random.choice(ASKING), random.random()
    if draw < 0.03:
        return lambda told: testing.assert_equivalent(told, And(*kb, kb[0]))
    if draw < 0.3:
        check = random.choice([testing.assert_consistent, testing.assert_inconsistent])
        return lambda told: check(told, given=given)
    return lambda told: asks(told, query, given=given)


def passes(test, kb):
    try:
        test(kb)
    except AssertionError:
        return False
    return True


def report_of(suite, monkeypatch):
    recorder, records = Recorder(Path()), []
    with monkeypatch.context() as patch:
        hear = [lambda passed: records.append(recorder.record(passed, "test", {}))]
        patch.setattr(testing, "listeners", hear)
        for test, kb in suite:
            test(kb)
    return CoverageReport(records)


def edited(kb, sentence, *new):
    return [kept for old in kb for kept in (new if old == sentence else [old])]


@pytest.mark.parametrize("seed", range(40))
def test_the_report_is_that_of_running_the_tests_on_every_mutant(seed, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(mutation, "_STALE", random.choice([5, 3000]))
    pool = list(dict.fromkeys(formula(random, random.randint(1, 2)) for _ in range(4)))
    kbs = [random.sample(pool, random.randint(1, min(3, len(pool)))) for _ in range(2)]
    suite = [(assertion(random, kb), kb) for kb in random.choices(kbs, k=random.randint(3, 12))]
    suite = [(test, kb) for test, kb in suite if passes(test, kb)]
    kbs = [kb for _, kb in suite]
    report = report_of(suite, monkeypatch)
    assert {found.rule.formula for found in report.sentences} == {s for kb in kbs for s in kb}

    def unnoticed(*edit):
        return all(passes(test, edited(kb, *edit)) for test, kb in suite)

    def harmless(*edit):
        return all(models(kb, SYMBOLS) == models(edited(kb, *edit), SYMBOLS) for kb in kbs)

    pasted = []
    for found in report.sentences:
        sentence = found.rule.formula
        assert (found.needed, found.redundant) == (not unnoticed(sentence), harmless(sentence))
        mutants = [edit.result for edit in edits(sentence) if not harmless(sentence, edit.result)]
        assert found.mutants == len(mutants)
        survivors = [mutant for mutant in mutants if unnoticed(sentence, mutant)]
        assert [edit.result for edit, _ in found.survivors] == survivors
        for edit, (rules, given, consistent, _) in found.survivors:
            check = testing.assert_consistent if consistent else testing.assert_inconsistent
            kb = [rule.formula for rule in rules]
            pasted.append((lambda told, check=check, given=given: check(told, given=given), kb))
            assert bool(models([*kb, *given], SYMBOLS)) == consistent
            assert bool(models([*edited(kb, sentence, edit.result), *given], SYMBOLS)) != consistent
    assert not suite or report_of(suite + pasted, monkeypatch).score == 100


@pytest.fixture
def run(pytester):
    """Run pytest on a file of tests, and give the result, the printed report and the JSON."""
    pytester.makefile(".txt", rules=RULES)

    def call(source, *options, runner=pytester.runpytest_inprocess):
        (pytester.path / "test_mine.py").write_text(HEAD + source, "utf-8")
        result = runner("-p", "no:hypothesispytest", "--kb-coverage-json=out/kb.json", *options)
        printed = re.search(r"(?s)base coverage =+\n(.*?)\n=", result.stdout.str())[1]
        return result, printed, json.loads((pytester.path / "out/kb.json").read_text("utf-8"))

    return call


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (
            'CAVE = KnowledgeBase.load("rules.txt")\n'
            'def test(): assert_entails(CAVE, "~P12", given="~B11")',
            "CAVE",
        ),
        (
            'CAVE = ["B11 <=> P12 | P21", "P12 => Q", "P12 => Q"]\n'
            'def test(): assert_entails([*CAVE, "~B11"], "~P12")',
            'KnowledgeBase(CAVE, "~B11")',
        ),
        (
            '@pytest.fixture\ndef cave(): return KnowledgeBase.load("rules.txt")\n'
            'def test(cave):\n    cave.tell("B11")\n    assert_unknown(cave, "P12")',
            'KnowledgeBase(cave, "B11")',
        ),
        (
            'def test(): assert_consistent(KnowledgeBase.load("./rules.txt"))',
            "KnowledgeBase.load('rules.txt')",
        ),
        (
            '@pytest.mark.parametrize("kb", ["A xor \\"it\'s wet\\"", "A => B"])\n'
            "def test(kb): assert_consistent(kb)",
            '"A => B"',
        ),
    ],
)
def test_pasting_the_report_brings_the_score_to_100(run, source, name):
    result, printed, report = run(source, "-vv", "--kb-fail-under=100")
    assert result.ret == 1 and report["score"] < 100 and f"consistent({name}, given=" in printed
    result, printed, report = run(f"{source}\n{printed}\n", "--kb-fail-under=100")
    assert result.ret == 0 and report["score"] == 100 and "def test" not in printed


def test_only_passing_tests_count_and_xdist_changes_nothing(run, pytester):
    pytest.importorskip("xdist")
    source = """
assert_consistent("Outside")
@pytest.mark.parametrize("fact", ["~B11", "B11 & P21"])
def test_passes(fact): assert_entails(KnowledgeBase.load("rules.txt"), "~P12", given=fact)
def test_vacuous(): assert_entails("~A; ~A | C", "A => B")
def test_fails(): assert_consistent("Failed"); assert False
def test_skips(): assert_consistent("Skipped"); pytest.skip()
@pytest.mark.xfail
@pytest.mark.parametrize("ok", [False, True])
def test_xfail(ok): assert_consistent("Expected"); assert ok
@pytest.fixture
def broken(): yield; raise OSError
def test_teardown(broken): assert_consistent("Torn")
def test_raises():
    with pytest.raises(AssertionError): assert_inconsistent("Raised")
"""
    _, printed, report = run(source)
    rows = [
        (row["sentence"], row["file"], row["line"], row["needed"], row["redundant"])
        for row in report["sentences"]
    ]
    assert rows == [
        ("Outside", None, None, False, False),
        ("B11 ⇔ P12 ∨ P21", "rules.txt", 1, True, False),
        ("at_most(1, P12, P21, P22)", "rules.txt", 2, True, False),
        ("Q[1] ⇒ P22", "rules.txt", 3, False, False),
        ("Q[2] ⇒ P22", "rules.txt", 3, False, False),
        ("¬A", None, None, True, False),
        ("¬A ∨ C", None, None, False, True),
    ]
    assert report["vacuous"] == [{"test": "test_mine.py::test_vacuous", "query": "A ⇒ B"}]
    assert report["sentences"][0]["survivors"] == [
        {"mutant": "¬Outside", "given": ["Outside"], "expect": "consistent"}
    ]
    assert re.search(r"line 3: 2 sentences: needed by no test.*\ndef.*\n.*\n    # -vv", printed)
    assert run(source, "-n2", runner=pytester.runpytest_subprocess)[1:] == (printed, report)


def test_a_sample_is_seeded_and_said_to_be_one(run, monkeypatch):
    monkeypatch.setattr(limits, "MUTANTS", 12)
    source = 'def test(): assert_consistent(KnowledgeBase.load("rules.txt"))'
    _, printed, report = run(source, "-vv")
    assert "seeded sample" in printed and all(row["mutants"] <= 3 for row in report["sentences"])
    assert run(f"{source}\n{printed}\n")[2]["score"] == 100


def test_what_is_too_hard_is_left_out_and_counted(monkeypatch):
    monkeypatch.setattr(limits, "MUTANT_CONFLICTS", 1)
    kb = KnowledgeBase(
        "forall i in 1..5: exactly(1, P[i,j] for j in 1..5)",
        "forall j in 1..5: exactly(1, P[i,j] for i in 1..5)",
    )
    report = report_of([(testing.assert_consistent, kb)], monkeypatch)
    assert report.undecided and "too hard to decide" in "".join(report.lines())
    for found in report.sentences:
        for edit, check in found.survivors:
            mutant = edited([s.formula for s in kb], found.rule.formula, edit.result)
            testing.assert_consistent(kb, given=check.assumed)
            testing.assert_inconsistent(mutant, given=check.assumed)


def test_a_file_on_both_sides_of_an_equivalence_does_not_test_itself(run):
    source = 'KB = KnowledgeBase.load("rules.txt")\ndef test(): assert_equivalent(KB, {})'
    assert run(source.format("KB"))[2]["score"] == 0
    assert run(source.format(repr(RULES)))[2]["score"] == 100


def test_no_assertions_and_bad_options(run, pytester):
    result, printed, _ = run("def test(): pass", "--kb-fail-under=1")
    assert result.ret == 1 and "No passing assertion" in printed
    for option in "--kb-fail-under=101", "--kb-fail-under=nan", "--kb-coverage-json=out":
        assert pytester.runpytest_inprocess(option).ret == pytest.ExitCode.USAGE_ERROR


def test_a_failed_write_leaves_the_last_report_whole(pytester, monkeypatch):
    def full(path, *_):
        path.write_bytes(b"{")
        raise OSError(28, "No space left on device")

    pytester.makepyfile("def test_nothing(): pass")
    report = pytester.makefile(".json", kb="the last")
    monkeypatch.setattr(Path, "write_text", full)
    result = pytester.runpytest("-p", "no:cacheprovider", "--kb-coverage-json=kb.json")
    assert "No space left" in result.stdout.str() and report.read_text() == "the last"


def test_a_run_without_the_option_loads_no_more(pytester):
    heavy = "'logicagent.testing.mutation', 'numpy'"
    pytester.makepyfile(f"import sys\ndef test(): assert not sys.modules.keys() & {{{heavy}}}")
    result = pytester.runpytest_subprocess()
    assert result.ret == 0 and "coverage =" not in result.stdout.str()
