"""A result prints in Python as it does on the command line."""

import pytest

from logicagent import KnowledgeBase, examples
from logicagent.kb import dnf, normal_forms
from logicagent.kb.formats import read
from logicagent.kb.methods import ALL_METHODS, infer
from logicagent.planning.problems import Problem
from logicagent.source import Source
from logicagent.teaching.axioms import compare
from logicagent.teaching.exercises import KINDS, generate
from logicagent.teaching.proof_check import check_proof

RULES = "Frost; Frost & Wet => Ice; Frost => Cold; Cold => ~Picnic"
CHAIN = "; ".join(["p0", *(f"p{i} => p{i + 1}" for i in range(100))])
QUERIES = [
    (RULES, "Cold"),
    (RULES, "Picnic & Wet | ~Frost"),
    (RULES, "Ice"),
    (RULES, "cold"),  # with a hint and a note
    (f"{RULES}; Picnic", "Ice"),  # inconsistent
]


@pytest.fixture
def ask(cli):
    """What `ask` writes after the sentences that it was told."""

    def call(told, query, *options):
        output = cli("ask", "-t", told, "-q", query, *options).stdout.removesuffix("\n")
        return output if "--brief" in options else output.partition("\n\n")[2]

    return call


@pytest.mark.parametrize(("told", "query"), [*QUERIES, (CHAIN, "p100")])
def test_answers_and_explanations(ask, told, query):
    kb = KnowledgeBase(told)
    answer, explanation = kb.ask(query), kb.why(query)
    kb.tell("False")  # which must not change what was answered
    assert str(explanation) == ask(told, query)
    with_models = answer.verdict == "unknown"
    assert str(answer) == (ask(told, query) if with_models else ask(told, query, "--brief"))


@pytest.mark.parametrize("method", ALL_METHODS)
@pytest.mark.parametrize(("told", "query"), QUERIES[::2])
def test_a_methods_work(ask, method, told, query):
    assert str(infer(method, told, query)) == ask(told, query, "--method", method)


def test_steps(ask):
    steps = KnowledgeBase(RULES).steps("~Picnic")
    assert f"¬Picnic: entailed\n{steps}" == ask(RULES, "~Picnic", "--steps")
    assert str(steps[0]) == str(steps).splitlines()[0]


@pytest.mark.parametrize(
    ("convert", "options"),
    [
        (normal_forms.stepwise, []),
        (normal_forms.distributed, ["--clauses"]),
        (normal_forms.tseitin, ["--tseitin"]),
        (dnf.stepwise, ["--dnf"]),
    ],
)
def test_normal_forms(cli, convert, options):
    assert f"{convert('A <=> B & C')}\n" == cli("cnf", "A <=> B & C", *options).stdout


def test_a_plan(cli):
    plan = Problem(read(Source(examples.text("river"))), ["Row"]).solve()
    assert f"{plan}\n" == cli("plan", examples.path("river"), "--action", "Row").stdout


@pytest.mark.parametrize(("given", "concluded"), ["AB", "BA"])
def test_a_checked_proof(cli, given, concluded):
    proof = f"1. A => B  premise\n2. {given}  premise\n3. {concluded}  modus ponens 1, 2"
    assert f"{check_proof(proof)}\n" == cli("check", "proof", "-", input=proof).stdout


def test_a_comparison_of_axioms(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "The rules").write_text("Smoke => Fire\nAlarm")
    (tmp_path / "right.txt").write_text("Smoke <=> Fire\nFire => Alarm")
    comparison = compare(KnowledgeBase.load("The rules"), KnowledgeBase.load("right.txt"))
    shown = cli("check", "axioms", "The rules", "--reference", "right.txt").stdout
    assert f"{comparison}\n" == shown


@pytest.mark.parametrize("kind", KINDS)
def test_exercises(cli, kind):
    sheet = cli("exercises", "--kind", kind, "--difficulty", "easy", "-n", 2, "--seed", 3).stdout
    made = generate(kind, "easy", 2, seed=3)
    assert f"{made}\n" == sheet.partition("\n\n")[2]  # all but the title
    assert sheet.partition("\n\n")[2].startswith(str(made[0]).partition("\n\nAnswers")[0])
