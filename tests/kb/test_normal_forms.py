import pytest
import sympy
from hypothesis import assume, example, given

from logic import SYMBOLS, formulas, models
from logicagent import InputError, KnowledgeBase, Symbol, parse
from logicagent.errors import LimitError
from logicagent.kb import And, Iff, Or, normal_forms
from logicagent.kb.sympy_bridge import from_sympy, to_sympy
from logicagent.kb.syntax.formula import as_literal, operands
from logicagent.teaching.proof_check import check_proof


@given(formulas)
@example(parse("exactly(3, A <=> A, A <=> B, E <=> B) => C xor A xor C xor S"))  # a very long line
@example(parse("False <=> exactly(2, A, True, B, E)"))  # one of over half the limit
def test_the_steps_end_in_an_equivalent_cnf_and_pass_the_checker(formula):
    try:
        cnf = normal_forms.stepwise([formula])
    except LimitError:
        assume(False)
    (proof,) = cnf.proofs
    assert check_proof(str(proof)).fault is None
    assert all(as_literal(x) for c in operands(proof.conclusion, And) for x in operands(c, Or))
    assert models([cnf.formula]) == models([formula])


@given(formulas)
def test_distribution_is_equivalent(formula):
    assert models([normal_forms.distributed([formula]).formula]) == models([formula])


@given(formulas)
def test_no_literal_of_the_minimal_form_can_go(formula):
    cnf = normal_forms.minimal([formula])
    assert models([cnf.formula]) == models([formula])
    for clause in cnf.clause_formulas():
        parts = operands(clause, Or)
        for at in range(len(parts)):
            assert models([formula, ~Or(*parts[:at], *parts[at + 1 :])])


@given(formulas)
def test_tseitin_keeps_the_models_and_its_definitions_hold(formula):
    cnf = normal_forms.tseitin([formula])
    kb = KnowledgeBase(*cnf.clause_formulas())
    assert all(kb.entails(each) for each in [formula, *cnf.definitions])
    for model in models([formula])[:3]:
        assert not kb.entails(Or(*(~each if model[each] else each for each in SYMBOLS)))


def test_new_symbols_are_new():
    cnf = normal_forms.tseitin(["t1 & t2 | tt7"])
    assert [each.name for each in cnf.symbols] == ["t1", "t2", "tt7", "ttt1"]


def test_blow_ups_name_the_way_out():
    pairs = " | ".join(f"a{i} & b{i}" for i in range(20))
    for convert in normal_forms.stepwise, normal_forms.minimal:
        with pytest.raises(LimitError, match="--tseitin"):
            convert([pairs])
    assert len(normal_forms.tseitin([pairs]).clauses) == 61
    nested = Symbol("A")
    for _ in range(40):
        nested = Iff(Symbol("B"), nested)
    with pytest.raises(LimitError, match="--clauses"):
        normal_forms.stepwise([nested])
    assert len(normal_forms.distributed([nested]).clauses) <= 2


@given(formulas)
def test_to_sympy_and_back(formula):
    assert models([from_sympy(to_sympy(formula))]) == models([formula])


def test_sympys_own_connectives():
    a, b, c = sympy.symbols("A B C")
    for theirs, ours in [
        (sympy.Equivalent(a, b, c), "A & B & C | ~A & ~B & ~C"),
        (sympy.ITE(a, b, c), "A & B | ~A & C"),
        (sympy.Nand(a, b), "~(A & B)"),
        (True, "True"),
    ]:
        assert models([from_sympy(theirs)]) == models([parse(ours)])
    for bad in a > 1, "A & B", a & sympy.Dummy("A") & sympy.Symbol("A", real=True):
        with pytest.raises(InputError):
            from_sympy(bad)


def test_what_is_too_large_for_sympy_is_refused():
    with pytest.raises(LimitError, match="sympy"):
        to_sympy(parse("exactly(1, A, " * 198 + "B" + ")" * 198))
