"""Templates stand for the sentences that Python's loops give."""

import pickle
import re
from random import Random
from unittest.mock import patch

import pytest

from logicagent import InputError, KnowledgeBase, examples, limits, parse
from logicagent.errors import LimitError
from logicagent.kb import FALSE, TRUE, AtLeast, AtMost, Exactly, Symbol, all_of, any_of
from logicagent.kb.formats import read
from logicagent.kb.syntax.indices import Listed
from logicagent.source import Source


def formulas(text):
    return [each.formula for each in read(Source(text)).sentences]


class Generator:
    """Random templates, each with a Python expression that builds the same formula by loops."""

    def __init__(self, seed):
        self.rng = Random(seed)

    def number(self, names, depth=2):
        kind = self.rng.randrange(9 if depth else 3)
        if kind < 3:
            return (self.rng.choice(names) if kind else str(self.rng.randrange(4)),) * 2
        (a, x), (b, y) = self.number(names, depth - 1), self.number(names, depth - 1)
        return self.rng.choice(
            [
                (f"{a} + {b}", f"{x} + {y}"),
                (f"{a} - ({b})", f"{x} - ({y})"),
                (f"{a} - {b}", f"{x} - {y}"),
                (f"abs({a} - {b})", f"abs({x} - {y})"),
                (f"abs({a})", f"abs({x})"),
                (f"{a} * {b}", f"{x} * {y}"),
                (f"({a}) div 2", f"({x}) // 2"),
                (f"{a} mod 3", f"{x} % 3"),
            ]
        )

    def condition(self, names, depth=2):
        if depth and self.rng.random() < 0.4:
            (a, x), (b, y) = self.condition(names, depth - 1), self.condition(names, depth - 1)
            form = self.rng.choice(["{} and {}", "{} and {}", "{} or {}", "not ({} or {})"])
            return form.format(a, b), form.format(x, y)
        (a, x), (b, y) = self.number(names), self.number(names, 1)
        sign = self.rng.choice(["=", "!=", "<", "<=", ">", ">="])
        return f"{a} {sign} {b}", f"{x} {'==' if sign == '=' else sign} {y}"

    def binder(self, names):
        groups, loops = [], ""
        for _ in range(self.rng.randint(1, 2)):
            (a, x), (b, y) = self.number(names, 0), self.number(names, 1)
            members, python = self.rng.choice(
                [
                    ("S", "range(-1, N + 1)"),
                    (f"{a}..{b}", f"range({x}, {y} + 1)"),
                    (f"{{{a}, {b}}}", f"dict.fromkeys([{x}, {y}])"),
                ]
            )
            new = [n for n in "vxyijklmpqrstuabcd" if n not in names][: self.rng.choice([1, 1, 2])]
            groups.append(f"{', '.join(new)} in {members}")
            loops += "".join(f" for {name} in {python}" for name in new)
            names = [*names, *new]
        if self.rng.random() < 0.3:
            return ", ".join(groups), loops, names
        where, test = self.condition(names)
        return f"{', '.join(groups)} where {where}", f"{loops} if {test}", names

    def formula(self, names, depth=2):
        kind = self.rng.randrange(1, 6) if depth else 0
        if kind < 2:
            (a, x), (b, y) = self.number(names), self.number(names, 0)
            return f"P[{a}, {b}, New-York]", f"P[{x}, {y}, 'New-York']"
        if kind == 2:
            (a, x), (b, y) = self.formula(names, depth - 1), self.formula(names, depth - 1)
            return f"~({a}) => {b}", f"(~({x}) >> {y})"
        binder, loops, inner = self.binder(names)
        body, python = self.formula(inner, depth - 1)
        uses = f"P[{', '.join(inner[len(names) :])}]"  # a variable that is never used is refused
        body, python = f"{uses} => {body}", f"({uses} >> {python})"
        if kind == 3:
            return f"exists {binder}: {body}", f"any_of([{python}{loops}])"
        if kind == 4:
            return f"forall {binder}: A v ({body})", f"all_of([any_of([A, {python}]){loops}])"
        word, count = self.rng.choice([("exactly", "Exactly"), ("at_most", "AtMost")])
        return f"{word}(N - 1, {body} for {binder})", f"{count}(N - 1, *[{python}{loops}])"


def test_expansions_equal_those_of_loops_and_can_be_read_again():
    names = {"N": 3, "P": Symbol("P"), "A": Symbol("A")}
    names |= {each.__name__: each for each in (all_of, any_of, Exactly, AtMost)}
    sizes = []
    for seed in range(300):
        text, python = Generator(seed).formula(["N"])
        expected = eval(python, names)
        assert all_of(formulas(f"let N = 3; let S = -1..N\n{text}")) == expected, text
        assert parse(str(expected)) == expected
        sizes.append(len(expected.symbols()))
    assert sum(size > 2 for size in sizes) > 50


@pytest.mark.parametrize(
    ("template", "plain"),
    [
        ("∀x∈1..2: ∃y∈{a, b}: P[x,y]", "P[1,a] | P[1,b]; P[2,a] | P[2,b]"),
        ("forall x in 1..2: forall y in x..2: P[x,y]", "P[1,1]; P[1,2]; P[2,2]"),
        ("A & forall x in 1..2: P[x] => B", "A & ((P[1] => B) & (P[2] => B))"),
        ("(exists x in 1..2: P[x]) => B; C", "P[1] | P[2] => B; C"),
        ("forall x in 2..1: P[x]", ""),
        ("~forall x in {}: P[x]; exists x in 2..1: P[x]", "~True; False"),
        ("forall v in 1..1: P[v] v Q[v]", "P[1] | Q[1]"),
        ("let t = 2; At[New-York, t-1, red]", "At[New-York,1,red]"),
        ("forall c in {New-York, Rome} where c != New-York: At[c]", "At[Rome]"),
        ("forall a, b in {red, blue} where a < b: P[a,b]", "P[blue,red]"),
        ("forall x in -3..3 where x != 0 and 3 div x = 1: P[x]", "P[2]; P[3]"),
        ("forall x in -3..3 where -3<x<-1:-P[x]", "~P[-2]"),
        ("forall x in 1..1: P[x] & exists x in 2..2: Q[x]", "P[1] & Q[2]"),
        ("exactly(1, [forall i, j in {x}: P[i,j]] for x in 1..1)", "exactly(1, P[1,1])"),
        ("forall x1, y1 in 1..1 where (x1<-y1 or y1 = 1): P[x1,y1,0]", "P[1,1,0]"),
        ("forall x in 1..4: exists k in 1..2 where x = 2*k: P[x]", "False; P[2]; False; P[4]"),
        ("let K = 2; at_least(K - 1, A, P[x] for x in 1..K)", "at_least(1, A, P[1], P[2])"),
        ("let N = 2\nlet S = {1,\n  N}\r\nR1: FORALL x IN S:\n\nP[x]\nQ", "P[1]; P[2]; Q"),
        ("let N = 2 // two of them\nN => P[N]", "N => P[2]"),
        ("let N = 2\n$P_{N,1} \\lor Q$", "P[2,1] | Q"),
        ("forall x in 1..2: (xor P[x] Q)", "exactly(1, P[1], Q); exactly(1, P[2], Q)"),
        ("TELL\nlet N = 2\nforall x in 1..N: P[x]\nASK\nP[N]", "P[1]; P[2]"),
    ],
)
def test_forms(template, plain):
    assert formulas(template) == formulas(plain)


def test_a_negative_count_is_a_constant():
    assert formulas("let K = -1; at_least(K, A); at_most(K, A)") == [TRUE, FALSE]
    assert formulas("at_least(0, P[x] for x in {})") == [AtLeast(0)]


@pytest.mark.parametrize(
    "line",
    [
        "let",
        "in => let",
        "let v in",
        "forall & exists | where",
        "exists v in",
        "(or for x in let)",
        "at_most(1, for, exists v A, in)",
        '"forall x in S: y" & mod',
        "P[in,let] & div",
    ],
)
def test_keywords_are_symbols_where_they_do_not_fit(line):
    renamed = re.sub(r"\b(let|in|forall|exists|where|for|mod|div)\b", r"\1_", line)
    for text in line, f"forall z in 1..0: Z[z]\n{line}":
        assert str(*formulas(text)) == re.sub(r"_\b", "", str(parse(renamed)))


@pytest.mark.parametrize(
    ("text", "line", "column", "cause"),
    [
        ("forall x in 1..2: P[x]\nQ[x]", 2, 3, "a variable on line 1"),
        ("Q[1, x-1]\nforall x in 1..2: P[x]", 1, 6, "a variable on line 2"),
        ("(forall x in 1..2: P[x]) & Q[x]", 1, 30, "x has no value here"),
        ("P[N]\nlet N = 2", 1, 3, "the let on line 2"),
        ("let N = 1\nlet N = 2", 2, 5, "already, from line 1"),
        ("forall x in Side: P[x]", 1, 13, "Side has no value"),
        ("let N = 2\nforall x in N: P[x]", 2, 13, "a set is needed"),
        ("let S = 1..2\nP[S]", 2, 3, "S is a set"),
        ("forall x in 1..2 P[x]", 1, 18, "expected ':'"),
        ("forall x: P[x]", 1, 9, "expected 'in'"),
        ("forall x in {1..2}: P[x]", 1, 15, "a range has no braces"),
        ("forall x in 1..2:\n  P[x] &", 2, 9, "expected a symbol"),
        ("forall x in 1..2: P[x", 1, 20, "never closed"),
        ("forall x, x in 1..2: P[x]", 1, 11, "two meanings"),
        ("forall x in 1..2: P[x/2]", 1, 22, "write div"),
        ("forall x in 1..2: P[x//2]", 1, 22, "write div"),
        ("forall x in 1..2 where x % 2 = 0: P[x]", 1, 26, "mod"),
        ("let N = 8\nlet H = N // 2", 2, 11, "write div"),
        ("forall x in 0..1: P[2 div x]", 1, 23, "divides 2 by 0"),
        ("forall c in {red}: P[c+1]", 1, 22, "c is red"),
        ("forall c in {red} where c != rde: P[c]", 1, 30, "in no set"),
        ("forall c in {red, 1} where c < 2: P[c]", 1, 30, "no order"),
        ("forall p in {Rain}: p => Wet", 1, 21, "only in an index"),
        ("P[x] for x in 1..2", 1, 6, "only in a count"),
        ("exactly(P[x] for x in 1..2)", 1, 9, "the count comes first"),
        ("exactly(1, P[x] for x in 1..2 if x > 1)", 1, 31, "where"),
        ("let K = 2\nat_most(1, On_k for k in 1..K)", 2, 21, "k is never used, so was On[k] meant"),
        ("forall r, c in 1..2: Q_r_c", 1, 8, "was Q[r,c] meant"),
        ("forall r, c in 1..2: Q[r,r]", 1, 11, "c is never used"),
        ("exists m in 1..2: Has[n]", 1, 8, "was Has[m] meant"),
        ("forall x in 1..2: exists x in 1..2: P[x]", 1, 8, "never used"),
        ("let N = 99999999 * 99999999", 1, 18, "limit"),
        ("let N = __import__('os')", 1, 9, "has no value"),
    ],
)
def test_a_mistake_has_its_place_and_cause(text, line, column, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as caught:
        formulas(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    "text",
    [
        "forall x in 1..1000000000000: Huge[x]",
        "forall x, y, z in 1..1000: Huge[x,y,z]",
        "forall x, y in 1..10000 where x * y = 7: Huge[x]",
        "forall x in 1..100000: exactly(1, Huge[y] for y in 1..x)",
        "forall x, y in 1..2000: exists i in 1..2000 where abs(i-x) = 1: Huge[i,y]",
    ],
)
def test_too_much_is_refused_before_anything_is_built(text):
    with pytest.raises(LimitError, match=r"line 2: .* the limit is"):
        formulas(f"forall x in 1..2: Huge[x]\n{text}")
    assert "Huge[1]" not in Symbol._by_name


def test_the_estimate_refuses_no_cave_that_fits(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION", 20_000)  # the expansion takes 18,630
    assert len(formulas(examples.text("cave").replace("N = 4", "N = 30"))) == 1802


def test_what_the_estimate_misses_is_still_refused(monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION", 1000)
    with pytest.raises(LimitError, match="line 1: more than 1,000"):
        formulas("forall x in 1..100: exists y in 1..(x div 100) * 5000: P[y]")


@pytest.mark.parametrize(
    "text",
    [
        "exists x in 1..1: " * 500 + "P[x]",
        "forall x in 1..1: " * 500 + "P[x]",
        "exactly(1, " * 500 + "P[x]" + " for x in 1..1)" * 500,
        "forall x in 1..1: P[" + "(" * 500 + "x" + ")" * 500 + "]",
        "forall x in 1..1: P[" + "x+" * 5000 + "x]",
        "forall x in 1..1 where " + "not " * 500 + "x = 1: P[x]",
        "forall x in 1..1: " + "(" * 390 + "P[x]" + ")" * 390,
    ],
    ids=range(7),
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(LimitError):
        formulas(text)


def test_a_name_with_a_control_character_reads_back_as_it_is_written():
    (formula,) = formulas('forall x in 1..1: "a\x1bb" | P[x]')
    assert formulas(str(formula)) == [formula]


def test_a_let_cannot_grow_past_the_limit_by_sums():
    lets = "".join(f"let n{i + 1} = n{i} + n{i}\n" for i in range(60))
    with pytest.raises(InputError, match=r"line 51.*more than the limit"):
        formulas(f"let n0 = 1\n{lets}P[n60]")


def test_the_lets_of_a_file_are_limited():
    with pytest.raises(LimitError, match="1,001 lets"):
        formulas("".join(f"let n{i} = 1\n" for i in range(limits.LETS + 1)))


def test_a_set_of_constants_is_not_worked_out_for_each_binding():
    with patch.object(Listed, "value", autospec=True, side_effect=Listed.value) as value:
        assert len(formulas("forall y in 1..50, x in {red, red, blue}: P[x,y]")) == 100
    assert value.call_count == 1


def test_neighbours_cost_no_more_than_their_number():
    text = "forall x in 1..3: exists i in 1..1000000000000 where abs(i - x) = 1: P[i]"
    assert formulas(text) == formulas("P[2]; P[1] | P[3]; P[2] | P[4]")


def test_a_sentence_has_its_line_binding_and_comment():
    text = "# title\nA  # plain\nR1: forall x in 1..2, y in {red}:  # each is red\n  P[x,y]"
    sentences = read(Source(text, "f.txt")).sentences
    assert [(each.place, each.note) for each in sentences] == [
        ("f.txt, line 2", "plain"),
        ("f.txt, line 3, with x = 1, y = red", "R1: each is red"),
        ("f.txt, line 3, with x = 2, y = red", "R1: each is red"),
    ]


def test_expanding_again_keeps_the_sentences_that_do_not_change():
    text = "let T = 1\n~On[0]; On[T]\nforall t in 0..T-1: On[t+1] <=> On[t] xor Press[t]"
    document = read(Source(text))
    again = document.template.expand({"T": 3}).sentences
    assert [each.formula for each in again] == formulas(text.replace("T = 1", "T = 3"))
    assert [old is new for old, new in zip(document.sentences, again)] == [True, False, True]


def test_a_template_can_be_pickled():
    document = read(Source("let N = 1; forall x in 1..N: ~P[x] | at_most(x, Q[y] for y in 1..N)"))
    again = pickle.loads(pickle.dumps(document)).template
    assert again.expand({"N": 2}) == document.template.expand({"N": 2})


def test_let_holds_for_what_is_told_and_asked_later():
    kb = KnowledgeBase("let N = 3", "forall x in 2..N: P[x-1] => P[x]")
    kb.tell("P[1]")
    assert kb.entails("P[N]") and kb.entails("forall x in 1..N: P[x]")
    kb.retract("forall x in 2..N: P[x-1] => P[x]")
    assert len(kb) == 1
    assert parse("forall x in 1..2: P[x]") == parse("P[1] & P[2]")


def test_settings_override_a_let(tmp_path):
    (path := tmp_path / "f.txt").write_text("let N = 1; let S = 1..N\nexists x in S: P[x]")
    for let in {"N": 2}, {"S": range(1, 3)}, {"S": [1, 2]}, {"S": "{1, 2}"}:
        assert [each.formula for each in KnowledgeBase.load(path, let=let)] == [parse("P[1]|P[2]")]
    for let, cause in (
        ({"n": 2}, "only for N, S"),
        ({"N": [2]}, "whole"),
        ({"N": 2.5}, "value of N"),
    ):
        with pytest.raises(InputError, match=cause):
            KnowledgeBase.load(path, let=let)


def test_members_of_one_family_are_not_taken_for_misspellings():
    kb = KnowledgeBase("let T = 11; forall x, y in {a, ab, b, bb, 1, T}: At[x,y] | Go[x,y]")
    assert kb.readings.of(parse("At[a,b]")) == []
