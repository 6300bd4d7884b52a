import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic import knowledge
from logicagent import InputError, KnowledgeBase, limits, parse
from logicagent.kb.formats import dimacs, read
from logicagent.kb.sat.tseitin import Variables, encode
from logicagent.source import Source

FILES = {
    "formulas": "# rules\n(IF a\n    (or b c))\nR2: a; ~b // seen\n",
    "tell-ask": "TELL\na = > b || c; a;\n¬b;\nASK\nc\nEXPECT\nYES",
    "clauses": "c\n3\n-a OR b OR c\na\n-b\n",
    "dimacs": "c a = 1\nc b = 2\nc c = 3\np cnf 3  3\n-1 2\n3 0 1 0\n -2 0\n%\n0\n",
}
SAVED = [
    lambda text: text,
    lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n"),
    lambda text: text.replace(" ", "\t"),
    lambda text: text.replace(" ", "\xa0").replace("-", "−"),
    lambda text: "# A title\n" + text.replace("TELL", "Tell:").replace("ASK\n", "ask "),
]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_each_format_as_people_save_it(name, saved, tmp_path):
    (tmp_path / "kb").write_bytes(saved(FILES[name]).encode())
    document = read(Source.read(tmp_path / "kb"))
    assert (document.format, len(document.sentences)) == (name, 3)
    assert [str(each.formula) for each in document.queries] in ([], ["c"])
    assert [
        str(s) for model in KnowledgeBase.load(tmp_path / "kb").models() for s in model if model[s]
    ] == ["a", "c"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("(not A)", "~A"),
        ("(not A & B)", "~A & B"),
        ("(xor a b c)", "exactly(1, a, b, c)"),
        ("(a xor b xor c)", "a ⊕ b ⊕ c"),
        ("(AND (or) (and) (or v))", "False & True & v"),
        ("(if v (iff a (not (and b c))))", "v => (a <=> ~(b & c))"),
        ("(if & A)", '"if" & A'),
        ("B1,1 <=> P_1,2", "B[1,1] <=> P[1,2]"),
        (r"$\neg P_{1, 2} \wedge Q_{3} \to {R}_3$.", "~P[1,2] & Q_3 => R_3"),
        (r"\[ \left[\J{A} \lor \text{B}\right] {\;{\iff}\;} \alpha \]", "(A | B) <=> α"),
        (r"\item $\mathit{at\_home} \text{ and } \neg{X'}$ % why", "at_home & ~X'"),
        (r"{A \land B} \lor \mathrm{True}", "A & B | True"),
        (r"A /\B \/C", "A & B | C"),
        ('"a;{#}" & B', '"a;{#}" & B'),
        ("3. A =>\n  B", "A => B"),
        ("3.-A", "~A"),
        ("b) A Λ B .", "A & B"),
        ("R2. P₁,₂ \uf0da \uf0d8A", "P[1,2] | ~A"),
        (r"$R_1: \lnot P_{1,1}$", "~P[1,1]"),
        (r"R_2: & A &\Rightarrow B \\", "A => B"),
    ],
)
def test_notations(text, meant):
    assert [each.formula for each in read(Source(text)).sentences] == [parse(meant)]


def test_the_clauses_of_a_counted_query_are_one_conjunction():
    (query,) = read(Source("2\nA OR B\n-C\n1\nA")).queries
    assert query.formula == parse("(A | B) & ~C")


def test_the_format_can_be_named():
    text = "tell\nx"
    assert (read(Source(text)).format, read(Source(text), "formulas").format) == (
        "tell-ask",
        "formulas",
    )


@pytest.mark.parametrize("word", ["tell", "TELL", "ASK", "Expect", "Query", "Facts"])
@pytest.mark.parametrize("text", ["{0}\n{0} => x", "{0} => x\n{0}", "Tell:\n{0}\n{0} => x\nask x"])
def test_a_heading_word_that_a_formula_uses_is_a_symbol(word, text):
    assert KnowledgeBase(read(Source(text.format(word))).sentences).entails("x")


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("A\n(if A B C)", 2, 2, "two operands"),
        ("Wet :- Rain", 1, 5, "B => A"),
        ("-- facts\nA", 1, 1, "dash"),
        (";; facts\nA", 1, 1, "no comment"),
        ("Pit(1,2)", 1, 4, "square brackets"),
        ("Cave rules, by Ann (2024)\nA", 1, 6, "title"),
        ("(or pit-1 B)", 1, 8, "expected a symbol or a bracket"),
        ("(or A B) C", 1, 10, "expected a connective"),
        ("(and A\n(or B C)", 1, 1, "never closed"),
        ("(and A\n\n  (or B ?))", 3, 9, "expected a symbol"),
        ("Wumpus rules\nA", 1, 8, "title"),
        ("- A\n- A => B", 1, 1, "bullet"),
        (r"$A \models B$", 1, 4, "claim about sentences"),
        (r"$A \equiv B$", 1, 4, "claim about two"),
        (r"$A \lor \cdots \lor B$", 1, 9, "pattern"),
        (r"$\overline{A}$", 1, 2, "LaTeX command"),
        (r"$A \land~B$", 1, 9, "is a space"),
        (r"$\neg{A \land B}$", 1, 6, "braces"),
        ("TELL\na\nASK\n", 3, None, "no query"),
        ("One\nTELL\na", 1, None, "before TELL"),
        ("A\n3\nA\nB", 2, None, "the count is 3, but 2"),
        ("p cnf 2 2\n1 2 0", 1, None, "cut short"),
        ("p cnf 2 1\n1 -3 0", 2, 4, "no variable 3"),
        ("p cnf 2 1\n1 2.0 0", 2, 3, "whole number"),
        ("1 2 0\n-1 0", 1, 1, "header"),
        ("p cnf 100000000000 1\n1 0", 1, None, "limit"),
        pytest.param("(and " * 10**5, 1, None, "limit", id="deep"),
    ],
)
def test_faults_name_their_place(text, line, column, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(Source(text, "kb.txt"))
    assert (caught.value.file, caught.value.line, caught.value.column) == ("kb.txt", line, column)


def loaded(text):
    kb = KnowledgeBase()
    kb.tell(read(Source(text)))
    return kb


def test_dimacs_variables():
    kb = loaded("c seed = 2\np cnf 4 1\n1 -2 0")
    assert (kb.count(), len(list(kb.models()))) == (12, 12)
    assert kb.entails("2 => x1")
    assert not loaded("p cnf 1 2\n1 0\n0").consistent()
    assert read(Source("p cnf 1 1\n1 0\n0")).warnings


@given(knowledge)
def test_written_dimacs_has_the_same_models(sentences):
    variables, kb = Variables(), KnowledgeBase(*sentences)
    clauses = [clause for each in sentences for clause in encode(each, variables)]
    again = loaded("\n".join(dimacs.write(clauses, variables.symbol[1:])))
    assert again.count() == kb.count()
    assert set(kb.symbols) <= set(again.symbols)


PIECES = [
    *r'( ) [ ] { } $ \ \land \neg _ , ; # % " - ~ = > A v if xor 0 1 ² ٣ TELL ASK c : .'.split(),  # noqa: SIM905
    *(" ", "\n", "p cnf 2 1\n", "exactly("),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        sentences = read(Source(text)).sentences
    except InputError as error:
        assert error.cause
    else:
        assert (
            KnowledgeBase(*sentences).consistent()
            == KnowledgeBase(*(str(each.formula) for each in sentences)).consistent()
        )


def test_too_many_sentences_are_refused_before_any_is_parsed():
    with pytest.raises(InputError, match="lines and semicolons"):
        read(Source("(;" * (limits.SENTENCES + 1)))
