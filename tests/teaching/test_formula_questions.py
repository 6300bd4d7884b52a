"""The kinds cnf, dnf, translation and axioms, against brute force."""

import re
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings

from logic import formulas, models
from logicagent.errors import InputError
from logicagent.kb import And, Not, Or, Symbol, all_of, any_of, parse
from logicagent.kb.edits import edits
from logicagent.kb.syntax.formula import literal
from logicagent.render.blocks import html_writer, text
from logicagent.teaching.questions import kind_named
from logicagent.teaching.questions.exercise import DIFFICULTIES
from logicagent.teaching.questions.keys import Keys

FORMS = {"cnf": (And, Or), "dnf": (Or, And)}
MEANINGS = {"A": "it is cold", "B": "it is wet", "C": "it snows"}


def question(kind, **keys):
    return kind_named(kind).set_by(Keys(keys))


def translation(key):
    return question("translation", text="A sentence.", symbols=MEANINGS, key=key)


@pytest.fixture
def axioms(tmp_path):
    def make(reference, **keys):
        (tmp_path / "key.txt").write_text(reference, "utf-8")
        return kind_named("axioms").set_by(Keys({"reference": "key.txt", **keys}, tmp_path))

    return make


def leaves(formula, connective):
    if type(formula) is not connective:
        return [formula]
    return [leaf for operand in formula.args for leaf in leaves(operand, connective)]


def is_in_form(formula, kind):
    outer, inner = FORMS[kind]
    found = [leaf for part in leaves(formula, outer) for leaf in leaves(part, inner)]
    return all(type(leaf.args[0] if type(leaf) is Not else leaf) is Symbol for leaf in found)


def follow_hints(exercise, work):
    for _ in range(60):
        if (hint := exercise.hint(work)) is None:
            assert exercise.mark(work).share == 1
            return work
        assert text([hint.look]) and text([hint.step])
        work = hint.then
    pytest.fail(f"the hints do not end: {work}")


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("kind", FORMS)
def test_drawn_conversions(kind, level):
    problems = set()
    for seed in range(50):
        random = Random(seed)
        exercise = kind_named(kind).drawn(level, random, Keys({}))
        formula, symbols, key = exercise.formula, exercise.symbols, exercise.key()
        problems.add(formula)
        true = models([formula], symbols)
        terms = any_of(all_of(literal(*pair) for pair in row.items()) for row in true)
        false = models([~formula], symbols)
        clauses = all_of(any_of(literal(s, not value) for s, value in row.items()) for row in false)
        canonical = str(clauses if kind == "cnf" else terms).lower().replace("∧", "^")
        assert exercise.mark(key).share == exercise.mark(canonical).share == 1
        for lazy in "", str(formula), "True", "False", "A":
            assert exercise.mark(lazy).share == 0
        assert key not in text(exercise.statement())
        for edit in random.sample(list(edits(parse(key), symbols)), 2):
            answer = parse(str(edit.result))
            same = models([answer], symbols) == true
            mark = exercise.mark(str(answer))
            assert mark.share == (same and is_in_form(answer, kind))
            assert same or mark.mistake
        if seed < 6:
            for work in "", f"{formula}\n{answer}\n{answer}", "A &":
                follow_hints(exercise, work)
    assert len(problems) > 35


@settings(max_examples=40, deadline=None, derandomize=True)
@given(formulas.filter(lambda formula: formula.symbols() and len(str(formula)) < 35))
@pytest.mark.parametrize("kind", FORMS)
def test_any_formula_that_a_teacher_sets(kind, formula):
    exercise = question(kind, formula=str(formula))
    assert exercise.mark(exercise.key()).share == 1
    assert text(exercise.working())
    follow_hints(exercise, "")


@pytest.mark.parametrize(
    ("formula", "line", "mistake"),
    [
        ("~(A | B) | C", "(~A | ~B) | C", "De Morgan"),
        ("~(A & B) | C", "(~A | C) & (~B | C)", "De Morgan"),
        ("~(A | B) & C", "(~A | B) & C", "dropped brackets"),
        ("(A => B) & C", "(A | ~B) & C", "wrong side negated"),
        ("(A => B) & C", "(B => A) & C", "reversed implication"),
        ("(A <=> B) | C", "(A => B) | C", "half of a biconditional"),
        ("(A => B) & C", "(A | B) & C", "negation"),
        ("A & B | C", "(A | C) & (B | A)", "wrong symbol"),
        ("A & B | C", "(A | C) & (B & C)", "wrong connective"),
    ],
)
def test_the_first_bad_line_is_named_with_its_mistake(formula, line, mistake):
    exercise = question("cnf", formula=formula)
    mark = exercise.mark(f"{formula}\n\n{line}  # a step\nA")
    assert (mark.share, mark.mistake) == (0, mistake)
    feedback = " ".join(text(mark.feedback).split())
    assert feedback.startswith("Line 3 is the first") and mistake in feedback
    model = {Symbol(name): value == "t" for name, value in re.findall(r"(\w) = ([tf])", feedback)}
    assert parse(formula).holds(model) != parse(line).holds(model)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("1. ~(A | B) | C\n2. (~A | C) & (~B | C)", "right"),
        ("By De Morgan's law\n≡ (~a ^ ~b) v c\n<=> (~a v c) ^ (~b v c).", "right"),
        ("(~A | C) &\n(~B | C)", "right"),
        ("((C | ~A)\n& (C | (~B | ~B)))", "right"),
        ("(~A | ~B) | C\n(~A | C) & (~B | C)", "right"),
        ("(~A | C) & (~B | C)\nA", "wrong"),
        ("(~A & ~B) | C", "wrong"),
        ("(~A | ~~C) & (~B | C)", "wrong"),
        ("~A | C\n~B | C", "held"),
        ("~(A | B) | C <=> (~A & ~B) | C <=> (~A | C) & (~B | C)", "held"),
        ("~(A | B) | C => (~A | C) & (~B | C)", "held"),
        ("~(A | B) | C <=> (~A | C) & (B | C)", "wrong"),
        ("(~A | C) and also\n(~B | C)", "held"),
        ("(~A | C) & (~B | D)", "held"),
        ("(~A | C)(~B | C)", "held"),
    ],
)
def test_working_as_students_write_it(answer, status):
    assert question("cnf", formula="~(A | B) | C").mark(answer).status == status


def test_a_clause_that_is_left_out_is_no_wrong_symbol():
    mark = question("cnf", formula="A | C => B").mark("(~A | B) & (~C | B)\n~A | B")
    assert (mark.share, mark.mistake) == (0, None)


def test_a_caret_beside_xor_never_costs_marks(axioms):
    assert axioms("A xor B").mark("(A | B) ^ (~A | ~B)").status == "held"
    assert translation("A xor B").mark("A ^ B").share == 1
    assert question("cnf", formula="A xor B").mark("(A | B) ^ (~A | ~B)").status == "held"


def test_many_symbols_need_no_truth_table():
    body = " & ".join(f"P{n}" for n in range(20))
    exercise = question("cnf", formula=f"{body} => Q")
    assert exercise.mark(exercise.key()).share == 1
    assert exercise.mark(exercise.key().replace("Q", "~Q")).mistake == "negation"


@pytest.mark.parametrize(
    ("key", "answer", "mistake"),
    [
        ("A => B", "B => A", "reversed implication"),
        ("A => B", "~A => ~B", "reversed implication"),
        ("A <=> B", "A => B", "wrong connective"),
        ("A <=> B", "~A | B", "wrong connective"),
        ("A xor B => C", "A | B => C", "wrong connective"),
        ("~(A | B)", "~A | ~B", "wrong connective"),
        ("A & ~B", "A & B", "negation"),
        ("A => B", "A => C", "wrong symbol"),
        ("~(A & B)", "~A & B", "dropped brackets"),
        ("A & B => C", "A & B", None),
        ("A & B", "A", None),
        ("A => B", "A & C => B", None),
        ("A => B", "True", None),
    ],
)
def test_a_translation_names_its_mistake_but_not_its_key(key, answer, mistake):
    exercise = translation(key)
    mark = exercise.mark(answer)
    assert (mark.share, mark.mistake) == (0, mistake)
    shown = text([*mark.feedback, *exercise.statement()])
    assert exercise.key() not in shown and str(parse(key)) not in shown
    for work in "", answer, "what?":
        follow_hints(exercise, work)


def test_a_misplaced_part_is_named_as_one():
    feedback = text(question("cnf", formula="A <=> B").mark("A <=> B").feedback)
    assert "stands where only a literal may" in " ".join(feedback.split())


def test_axioms_show_how_a_symbol_is_typed(axioms):
    assert ">P[1,2]</code>" in html_writer.html(axioms("B[1,1] <=> P[1,2]").statement())


def test_a_translation_is_right_only_if_brute_force_says_so():
    for seed in range(100):
        key = kind_named("cnf").drawn("easy", Random(seed), Keys({}))
        exercise, true = translation(str(key.formula)), models([key.formula], key.symbols)
        assert exercise.mark(key.key()).share == 1
        for edit in islice(edits(key.formula), seed % 5, None, 5):
            mark = exercise.mark(str(edit.result))
            assert mark.share == (models([edit.result], key.symbols) == true)
            assert mark.share or mark.mistake


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("cnf", {"formula": "A &"}, "expected a symbol"),
        ("cnf", {"formula": " | ".join(f"A{n} & B{n}" for n in range(40))}, "limit"),
        ("dnf", {}, "'formula' is missing"),
        ("translation", {"symbols": MEANINGS, "key": "A"}, "'text' is missing"),
        ("translation", {"text": "", "symbols": MEANINGS, "key": "A & D"}, "the key has D"),
        ("translation", {"text": "", "symbols": {"A": 1}, "key": "A"}, "a meaning"),
        ("translation", {"text": "", "symbols": {"A": "", "~A": ""}, "key": "A"}, "a meaning"),
    ],
)
def test_a_teachers_mistake_is_refused(kind, keys, cause):
    with pytest.raises(InputError, match=cause):
        question(kind, **keys)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("A ^ B => C", "right"),
        ("(a) a & b => c", "right"),
        ("Q1. A & B => C", "right"),
        ("(A) and B => C", "right"),
        ("⌐A v ⌐B v C", "right"),
        ("A & B \uf0e0 C", "right"),
        ("Maria A. Lopez\nA & B => C", "held"),
        ("Fire\nA & B => C", "held"),
        ("Question 1: A\nA & B => C", "held"),
        ("A: it is cold\nA & B => C", "held"),
        ("A & B => C\nBoth are needed.", "held"),
        ("A | B => C", "wrong"),
    ],
)
def test_one_sentence_as_students_write_it(axioms, answer, status):
    assert axioms("A & B => C").mark(answer).status == status
    assert translation("A & B => C").mark(answer).status == status


def test_a_caves_own_symbols_are_no_helpers(axioms):
    exercise = axioms("B11 <=> P12 | P21")
    assert exercise.mark("B(1,1) <=> P(1,2) v P(2,1)").share == 1
    assert exercise.mark("B11 <=> P12 | P21\nB11 <=> W12 | W21").verdict == "too strong"


def test_a_misspelt_symbol_is_held(axioms):
    assert axioms("Smoke => Alarm").mark("Smoke => Alram").status == "held"


@pytest.mark.parametrize(
    ("answer", "share", "mistake"),
    [
        ("~B | C; ~B => ~A; C => D; D => E", 1, None),
        ("A => B; B => C", 0.5, None),
        ("A => B; B => C; C => D; E => D", 0.75, "reversed implication"),
        ("A => B; B => C; C => D; D => A", 0.75, "wrong symbol"),
        ("X <=> B; A => X; X => C", 0.5, None),
        ("A => B; B => C; C => D; D => E; E", 0.875, None),
        ("A; B; C; D; E", 0, None),
        ("A => B; B => C; A; ~C", 0, None),
        ("# nothing", 0, None),
    ],
)
def test_partial_credit_is_for_sound_rules(axioms, answer, share, mistake):
    reference = "A => B\nB => C\nC => D\nD => E"
    mark = axioms(reference, partial=True).mark(answer)
    assert (mark.share, mark.mistake) == (share, mistake)
    assert "⇒" not in text(mark.feedback)  # the student's lines are quoted as they were typed
    assert axioms(reference).mark(answer).share == (share == 1)
    follow_hints(axioms(reference), answer)


def test_an_edited_rule_of_the_cave_is_found():
    exercise = question("axioms", reference="textbook", size=2)
    rules = [rule.formula for rule in exercise.reference]
    assert exercise.mark(exercise.key()).share == 1
    for seed in range(40):
        random = Random(seed)
        at = random.randrange(len(rules))
        edit = random.choice(list(edits(rules[at])))
        answer = "\n".join(map(str, [*rules[:at], edit.result, *rules[at + 1 :]]))
        mark = exercise.mark(answer)
        assert mark.share == 1 or mark.mistake, answer
    follow_hints(exercise, "B11 => P12 | P21\nOK <=> ~P12\nW11")
