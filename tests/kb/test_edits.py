import pytest

from logicagent.kb import equivalent, parse, symbols
from logicagent.kb.edits import edits, misapplied_laws


@pytest.mark.parametrize(
    ("formula", "result", "name"),
    [
        ("C & (A => B)", "C & (B => A)", "reversed implication"),
        ("A <=> B", "B => A", "wrong connective"),
        ("A & B => C", "A | B => C", "wrong connective"),
        ("A | B", "A xor B", "wrong connective"),
        ("A | ~B", "A | B", "negation"),
        ("A & B => C", "A & C => C", "wrong symbol"),
        ("~(A & B) | C", "~A & B | C", "dropped brackets"),
        ("exactly(1, A, B)", "at_most(1, A, B)", "wrong count"),
        ("exactly(1, A, B)", "exactly(2, A, B)", "wrong count"),
    ],
)
def test_an_edit_and_its_undoing_have_one_name(formula, result, name):
    for start, end in (formula, result), (result, formula):
        made = edits(parse(start), symbols("A B C"))
        names = {edit.name for edit in made if equivalent(edit.result, parse(end))}
        assert name in names


def test_each_edit_changes_one_part_and_is_made_once():
    formula = parse("~(A & ~B) => (C <=> ~A | B)")
    found = list(edits(formula))
    assert len({edit.result for edit in found}) == len(found) > 20
    for edit in found:
        assert edit.result != formula
        assert str(edit.before) in str(formula)
        assert set(edit.result.symbols()) <= set(formula.symbols())


def test_a_constant_can_only_be_negated():
    assert [edit.name for edit in edits(parse("True"))] == ["negation"]


def test_each_misapplied_law_means_the_same_as_an_edit():
    formula = parse("~(A & B) => (C <=> ~(D | E))")
    laws = list(misapplied_laws(formula))
    assert {law.name for law in laws} == {
        "De Morgan",
        "wrong side negated",
        "half of a biconditional",
    }
    for law in laws:
        assert any(equivalent(law.result, edit.result) for edit in edits(formula))
