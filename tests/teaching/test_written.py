import pytest

from logicagent.errors import InputError
from logicagent.kb import parse, symbols
from logicagent.source import Source
from logicagent.teaching.questions.written import as_meant, formula_in

SYMBOLS = symbols("A B B11 P[1,2] P[1,11] At[home] To Q' x X")


def read(text, has_xor=False):
    [line] = as_meant(Source(text), SYMBOLS, has_xor).lines()
    return formula_in(line, SYMBOLS)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("a ^ b", "A & B"),
        ("⌐a v ⌐B", "~A | ~B"),
        ("A \uf0e0 B", "A => B"),
        ("B(1,1) <=> p(1, 2)", "B11 <=> P[1,2]"),
        ("b[1,1] & P12 & p_1_2 & P1,2", "B11 & P[1,2] & P[1,2] & P[1,2]"),
        ("not(a) or(b)", "~A | B"),
        ("a v(b)", "A | B"),
        (r"a/\b\/a", "A & B | A"),
        (r"$b_{1,1} \to \lnot to$", "B11 => ~To"),
        ("at(Home) & q'", "At[home] & Q'"),
        ("exactly(1, a, b)", "exactly(1, A, B)"),
        ("x & ~X", "x & ~X"),
    ],
)
def test_the_question_fixes_the_symbols(text, meant):
    assert read(text) == parse(meant)


def test_a_caret_is_xor_where_the_question_has_one():
    assert read("A ^ B", has_xor=True) == parse("A xor B")


@pytest.mark.parametrize("text", ["A & Z", "P[11,1]", "A B", "A(B)"])
def test_anything_else_is_not_read(text):
    with pytest.raises(InputError):
        read(text)
