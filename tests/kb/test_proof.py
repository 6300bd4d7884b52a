import networkx
import pytest
from hypothesis import given, settings

from logic import formulas, knowledge, models
from logicagent import KnowledgeBase, Symbol, Verdict, parse
from logicagent.kb import And, Exactly, Or, Sentence, Xor
from logicagent.kb.methods import infer
from logicagent.kb.proofs.proof import Rule
from logicagent.teaching.proof_check import check_proof


def rules(sentences, query):
    return [step.rule.value for step in KnowledgeBase(*sentences).why(query).proof]


@settings(max_examples=200)
@given(knowledge, formulas)
def test_every_proof_passes_the_checker_and_proves_the_verdict(sentences, query):
    why = KnowledgeBase(*sentences).why(query)
    goal = {"entailed": query, "refuted": ~query, "inconsistent": parse("False")}
    if why.answer.verdict is Verdict.UNKNOWN:
        assert why.proof is None
        return
    proofs = [why.proof, infer("resolution", sentences, query).proof]
    if query == parse("False") and why.answer.verdict is Verdict.REFUTED:
        assert proofs.pop() is None  # resolution has only found the sentences consistent
    for proof in proofs:
        report = check_proof(str(proof), sentences, goal[why.answer.verdict.value])
        assert report.fault is None
        assert models([proof.conclusion]) == models([goal[why.answer.verdict.value]])


def test_the_textbooks_derivation():
    assert rules(["B11 <=> P12 | P21", "~B11"], "~P12")[2:] == [
        "biconditional elimination",
        "and-elimination",
        "modus tollens",
        "De Morgan",
        "and-elimination",
    ]


def test_direct_before_refutation_before_clauses():
    assert rules(["A", "B", "A & B => C"], "C")[3:] == ["and-introduction", "modus ponens"]
    by_cases = rules(["A | B", "A => C", "B => C"], "C")
    assert by_cases[-1] == "contradiction"
    assert "CNF" not in by_cases
    assert "CNF" in rules(["A <=> B", "B <=> C"], "A <=> C")


def test_large_counts_and_disjunctions_are_not_spelled_out():
    one = Exactly(1, *(Symbol("W")[i] for i in range(1000)))
    assert rules([one, "W[3]"], "~W[700]") == ["premise", "premise", "counting"]
    pairs = " | ".join(f"a{i} & b{i}" for i in range(20))
    proof = KnowledgeBase(pairs, *(f"~a{i}" for i in range(19))).why("b19").proof
    assert check_proof(str(proof), goal="b19")


def test_a_long_derivation_is_left_out():
    why = KnowledgeBase("p0", *(f"p{i} => p{i + 1}" for i in range(100))).why("p100")
    assert why.proof is None
    assert "p99 ⇒ p100" in str(why)
    assert "101. p100, because" in str(why)


def test_runs_of_one_operand_are_written_as_it():
    sentences = [Or(parse("A => B")), And(Xor(Symbol("A")))]
    assert check_proof(str(KnowledgeBase(*sentences).why("B").proof), goal="B")


@pytest.mark.parametrize("name", ["premise", "MP", "by", "R1", "E", "a # b", "x; 1, 2", "nil"])
def test_awkward_names_and_notes_pass_the_checker(name):
    odd = Symbol(name)
    told = Sentence(Symbol("A") >> odd, 'two\n"lines, premise')
    why = KnowledgeBase(told, "A").why(odd & Symbol("A") & odd)
    report = check_proof(str(why))
    assert [step.formula for step in report.proof] == [step.formula for step in why.proof]


def test_the_graph():
    graph = KnowledgeBase("A", "A => B").why("B").proof.graph()
    assert isinstance(graph, networkx.DiGraph)
    assert set(graph.edges) == {(1, 3), (2, 3)}
    assert graph.nodes[3]["rule"] is Rule.MODUS_PONENS
