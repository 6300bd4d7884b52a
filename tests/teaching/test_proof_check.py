import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic import formulas, models
from logicagent import InputError, KnowledgeBase, parse
from logicagent.errors import LimitError
from logicagent.kb.proofs.proof import Rule
from logicagent.teaching.proof_check import allowed_rules, check_proof
from logicagent.teaching.proof_check.rules import RULES


def one_step(cited, formula, rule, rules=None):
    lines = [f"{n}. {each}  premise" for n, each in enumerate(cited, 1)]
    numbers = ", ".join(str(n) for n in range(1, len(cited) + 1))
    return check_proof("\n".join([*lines, f"9. {formula}  {rule} {numbers}"]), rules=rules)


STEPS = [
    ("A => B; A", "B", "modus ponens"),
    ("A & B => C; B; A", "C", "modus ponens"),
    ("A => ~B; B", "~A", "modus tollens"),
    ("A & B & C", "C & A", "and-elimination"),
    ("A; B", "B & A", "and-introduction"),
    ("A", "B | A", "or-introduction"),
    ("A => B; B => C", "A => C", "hypothetical syllogism"),
    ("A | B; ~A | C", "C | B", "resolution"),
    ("A | B; ~A | B", "B", "resolution"),
    ("A | B | C; ~A; ~C", "B", "resolution"),
    ("A <=> B | C", "~B | A", "CNF"),
    ("exactly(1, A, B, C); A", "~B", "counting"),
    ("", "A | ~A", "tautology"),
    ("A & B => C", "B & A => C", "commutativity"),
    ("(A | B) | C", "A | (B | C)", "associativity"),
    ("A => ~~B", "A => B", "double negation"),
    ("A => B", "~B => ~A", "contraposition"),
    ("C & (~A | B)", "C & (A => B)", "implication elimination"),
    ("A <=> B", "(A => B) & (B => A)", "biconditional elimination"),
    ("A <=> B", "B => A", "biconditional elimination"),
    ("C => ~(A & ~B)", "C => ~A | B", "De Morgan"),
    ("A & (B | C)", "A & B | A & C", "distributivity"),
    ("A xor B", "A & ~B | ~A & B", "xor elimination"),
    ("A | A & B", "A", "equivalence"),
    ("~(A & B)", "~A | ~B", "equivalence"),
    ("B & (A | A)", "A & B", "idempotence"),
    ("exactly(1, A, B)", "A & ~B | ~A & B", "count elimination"),
    ("at_least(1, A, B, C); ~A", "B | C", "counting"),
    ("A; ~B", "exactly(1, A, B)", "counting"),
    ("A | B; ~B", "A", "DS"),
    ("A | B; A => C; B => C", "C", "or-elimination"),
    ("A <=> B; B", "A", "<->E"),
    ("A => B; B => A", "A <=> B", "↔I"),
    ("A & B; ~(A & B)", "False", "⊥ Intro"),
    ("False", "A", "X"),
    ("A", "A", "R"),
    ("(A | B) | C; D | ~(B | A)", "D | C", "resolution"),
    ("", "~(A | C) | (A | C)", "LEM"),
]


@pytest.mark.parametrize("cited, formula, rule", STEPS)
def test_each_rule_is_accepted_and_told_from_another(cited, formula, rule):
    cited = cited.split("; ") if cited else []
    assert one_step(cited, formula, rule).fault is None
    other = "modus tollens" if rule == "modus ponens" else "modus ponens"
    fault = one_step(cited, formula, other).fault
    assert f"but not by {other}" in fault.cause
    assert fault.counter_model is None
    assert one_step(cited, formula, fault.hint.removeprefix("The rule for this step is ")[:-1])


@given(st.lists(formulas, max_size=2), formulas, st.sampled_from(list(RULES)[2:]))
def test_no_rule_lets_a_wrong_line_through(cited, formula, rule):
    fault = one_step(cited, formula, rule).fault
    if models([*cited, ~formula]):
        assert all(each.holds(fault.counter_model) for each in [*cited, ~formula])


def test_the_usual_mistakes():
    assert "one pair" in one_step(["A | B", "~A | ~B"], "{}", "resolution").fault.hint
    assert "smaller steps" in one_step(["A", "A => B", "B => C"], "C", "MP").fault.hint
    weaker = one_step(["~(A | B)"], "~A | ~B", "De Morgan").fault
    assert sorted(weaker.counter_model.values()) == [False, True]
    miscited = check_proof("1. A given\n2. B given\n3. A => C given\n4. C  MP 2, 3").fault
    assert miscited.hint == "It does follow from lines 1 and 3."
    assert "does not come before" in check_proof("1. A  and-elimination 1").fault.cause


REFUTATION = "1. A | B premise\n2. ~B premise\n3. ~A negated goal\n4. B res 1 3\n5. [] res 2 4\n"


def test_assumptions():
    assert check_proof(REFUTATION).conclusion == parse("A")
    assert check_proof(REFUTATION, goal="A | C")
    assert "assumes more" in check_proof(REFUTATION, goal="B").fault.cause
    assert check_proof(REFUTATION + "6. A  contradiction 3-5", goal="A")
    assert not check_proof(REFUTATION + "6. C  contradiction 3, 5")
    assert "still rests" in check_proof("1. A  assumption\n2. A | B  addition 1").fault.cause
    ended = REFUTATION + "6. A  contradiction 3, 5\n7. A & B  and-introduction 4, 6"
    assert "closed subproof" in check_proof(ended).fault.cause


def test_conditional_proof_ends_only_its_own_assumption():
    start = "1. A  assume\n2. B  assume\n3. A & B  conj 1, 2\n4. B => A & B  →I 2-3\n"
    assert "assumed in line 1" in check_proof(start).fault.cause
    assert check_proof(start + "5. A => (B => A & B)  CP 1, 4")
    assert check_proof(start + "5. A => C  CP 1, 4").fault.counter_model


def test_premises_and_goal():
    assert "the goal is B" in check_proof("Show that B.\n1. A  premise").fault.cause
    assert check_proof("1. ~A | B  premise", kb=["A <=> B"])
    assert check_proof("1. B  premise", kb=["A"]).fault.counter_model[parse("B")] is False
    assert "derive it" in check_proof("1. B  premise", kb=["A", "A => B"]).fault.hint
    assert "the goal is B" in check_proof("Goal: B\n1. A  premise").fault.cause


@pytest.mark.parametrize(
    "last",
    [
        "3. P[1, 2]   modus ponens 1, 2",
        "3) P[1,2] [MP 1,2]",
        "(3) P[1,2]\t(1, 2, Modus Ponens)",
        "Step 3: P[1,2]; by modus ponens on lines 1 and 2.",
        "3\tP[1,2]\t1,2\t→E",
        "3. P[1,2] – MP (1)(2)  # at last",
        "3. $P_{1,2}$  from 1 and 2",
        "3. ∴ P[1,2]: using MP on 1, 2",
        "| 3 | P[1,2] | MP 1, 2 |",
        r"3. & $P_{1,2}$ & MP 1, 2 \\",
        "3. {P[1,2]}  MP 1 2\n-----\nQED",
    ],
)
def test_lines_as_people_type_them(last):
    report = check_proof(
        f"\ufeffProblem 7.4: Proof by resolution\r\n\r\n1. A → P[1,2]  Given\r\n2. A (KB)\r\n{last}"
    )
    assert report.proof.steps[-1][1:4] == (parse("P[1,2]"), Rule.MODUS_PONENS, (1, 2))


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "no numbered lines"),
        ("1. A", "line 1, column 5: expected a reason"),
        ("1. A  premise\n1. B  premise", "line 2, column 1: there is a line 1 already"),
        ("A  premise\n2. B  premise", "line 1, column 1: expected the line's number"),
        ("\x1b[1m1. A  premise\n2. B  premise", "line 1, column 1: expected the line's number"),
        ("1. A  premise\nB  premise", "line 2, column 1: expected the line's number"),
        ("1. A  premise\nAssume B", "line 2, column 1: expected the line's number"),
        ("1. A  premise\n2. contradiction", "needs both a formula and a reason"),
        ("1. A  premise\n2. A (magic of simplification 1)", "column 6: .* names no rule"),
        ("1. A & (B  premise", "line 1, column 8: this '\\(' is never closed"),
        ("1. A  modus ponnens 1", "column 7: .* names no rule; do you mean modus ponens"),
    ],
)
def test_unreadable_proofs(text, message):
    with pytest.raises(InputError, match=message):
        check_proof(text)


@pytest.mark.parametrize(
    "heading",
    [
        "Prove Wet by resolution",
        "Claim: Wet",
        "Theorem 2. Wet",
        "**Goal:** Wet",
        "Exercise 4: show that Wet",
        "Rain, Rain => Wet ⊢ Wet",
    ],
)
def test_a_goal_is_read_however_it_is_put(heading):
    assert "the goal is Wet" in check_proof(f"{heading}\n1. Rain  premise").fault.cause


@pytest.mark.parametrize("heading", ["Prove Rain ^ Wet", "Prove the following", "Rain => Wet"])
def test_an_unreadable_goal_is_refused_unless_the_goal_is_known(heading):
    with pytest.raises(InputError, match="Goal: FORMULA"):
        check_proof(f"{heading}\n1. Rain  premise")
    assert check_proof(f"{heading}\n1. Rain  premise", goal="Rain")
    assert check_proof(f"{heading}\nGoal: Rain\n1. Rain  premise")


@pytest.mark.parametrize("premise", ["C", "A | ~A", "~A | B | C", "A => C", "True"])
def test_a_premise_that_merely_follows_is_wrong(premise):
    kb = ["A & (A => B) & (B => C)"]
    assert check_proof("1. C | ~B  premise", kb)
    assert "not in the knowledge base" in check_proof(f"1. {premise}  premise", kb).fault.cause


@pytest.mark.parametrize(
    "cited, formula, rule, named",
    [
        ("A | ~A", "(A => B) | (B => A)", "equivalence", "equivalence"),
        ("at_least(1, A, B); ~A | C; ~B | C", "C", "counting", "any counting"),
        ("A; A => B; B => C", "C", "follows from", "Taut Con"),
        ("A | ~A", "(A xor B) | (A <=> B)", "xor elimination", None),
        ("A | ~A", "at_most(1, A, B) | A", "count elimination", None),
        ("A & (A => B) & (B => C)", "A & B & C", "CNF", None),
        ("A | ~A", "(A => B) | (B => A)", "", "equivalence"),
    ],
)
def test_a_leap_counts_only_if_the_teacher_names_it(cited, formula, rule, named):
    cited = cited.split("; ")
    assert one_step(cited, formula, rule).fault.hint == "Take smaller steps."
    assert not one_step(cited, formula, rule, "default, counting")
    assert named is None or one_step(cited, formula, rule, ["default", named])


def test_a_refutation_assumes_only_the_opposite_of_its_goal():
    assert "assumes more" in check_proof("1. False  assume", goal="A | ~A").fault.cause


def test_what_is_too_large_to_compare_is_refused_unless_it_does_not_follow():
    large = "(" + " | ".join(f"a{n} & b{n}" for n in range(20)) + ") & C & (C => D)"
    with pytest.raises(LimitError, match="line 2: this step is too large"):
        one_step([large], "D", "CNF")
    with pytest.raises(LimitError, match="line 1: this step is too large"):
        check_proof("1. ~C | D  premise", large)
    assert not one_step([large], "~D", "CNF")
    assert not one_step([large], "D", "modus tollens")
    assert check_proof("1. D  premise", [large, "D & E"])


def test_a_step_that_cites_too_many_lines_is_refused():
    names = [f"a{n}" for n in range(1, 201)]
    premises = "".join(f"{name[1:]}. {name}  premise\n" for name in names)
    with pytest.raises(LimitError, match="200 cited lines"):
        check_proof(f"{premises}201. {' & '.join(names)}  conj 1-200")


def test_long_clauses_resolve():
    left, right = (" | ".join(f"{stem}{n}" for n in range(2000)) for stem in "ab")
    assert one_step([f"{left} | p", f"{right} | ~p"], f"{right} | {left}", "resolution")


def test_a_law_may_change_nothing_or_cite_a_spare_line():
    assert one_step(["Tea & Tea"], "Tea & Tea", "commutativity")
    assert one_step(["Tea <=> Milk", "Jam"], "Tea => Milk", "biconditional elimination")


@pytest.mark.parametrize(
    "text",
    [
        "1. x ~y z {}\n2. y {}\n3. x z {1, 2}",
        "1. x | ~y | z  given\n2. $y$  given\n3. $x \\lor z$  resolving on $y$ (1, 2)",
        "1. {x, -y, z} input\n2. {y} input\n3. {z, x} 1+2",
        "| Line | Why |\n|--|--|\n| 1. x | ~y | z | given |\n| 2. y | KB |\n| 3. x | z | res 1-2 |",
    ],
)
def test_clauses_as_courses_write_them(text):
    assert check_proof(text, ["y => x | z", "y"], "x | z", "resolution")


def test_a_clause_with_no_parents_may_be_the_negated_goal():
    text = "1. ~x y {}\n2. x {}\n3. ~y {}\n4. ~x {1, 3}\n5. Contradiction {2, 4}"
    assert check_proof(text, ["x => y", "x"], "y")
    assert not check_proof(text, ["x => y"], "y")


TOLLENS = ["P => Q", "~Q"]


def tollens(assumption="P  assumption", clash="False  ~E 2, 4", end="6. ~P  RAA 3-5"):
    return f"1. P => Q  premise\n2. ~Q  premise\n3. {assumption}\n4. Q  MP 1, 3\n5. {clash}\n{end}"


@pytest.mark.parametrize(
    "wording",
    [
        "P  assume for contradiction",
        "P (assumed for the sake of contradiction)",
        "P  suppose, towards a contradiction",
        "P  provisional assumption",
        "P  assumption for ~I",
        "P  assume the opposite",
        "P  AIP",
        "P  ACP",
        "Assume P",
        "Assume P is true.",
        "Assume P (RAA)",
        "Suppose, for contradiction, that P",
        "Assume P for a contradiction",
    ],
)
@pytest.mark.parametrize("name", ["P", "R", "X", "A"])  # R and X are rules too
def test_an_assumption_as_people_word_it(wording, name):
    def check(text):
        return check_proof(re.sub(r"\bP\b", name, text), [f"{name} => Q", "~Q"])

    assert check(tollens(wording)).conclusion == parse(f"~{name}")
    assert "assumed in line 3" in check(tollens(wording, "Q  R 4", "")).fault.cause


@pytest.mark.parametrize("rules", [None, "natural deduction", "MP, IP"])
@pytest.mark.parametrize(
    "clash", ["contradiction 2,4", "Contradiction! (2, 4)", "contradiction between lines 2 and 4"]
)
def test_a_contradiction_needs_no_formula(clash, rules):
    assert check_proof(tollens(clash=clash), TOLLENS, "~P", rules)
    assert check_proof(tollens(clash=clash.replace("2", "1")), TOLLENS).fault.claim.number == 5


@pytest.mark.parametrize(
    "end",
    [
        "Therefore ~P.",
        "6. Therefore ~P.",
        "6. Therefore, ~P by contradiction 3-5",
        "6. ~P  RAA 3-5\nSo ~P holds, as required. QED",
        "6. ~P  RAA 3-5\n∴ ~P",
        "Hence the KB entails ~P by contradiction.",
        "That is self-contradictory.\n6. ~P  RAA 3-5\nThis completes the proof.",
    ],
)
@pytest.mark.parametrize("goal", ["~P", None])
def test_closing_words_must_be_what_is_proved(end, goal):
    assert check_proof(tollens(end=end), TOLLENS, goal).conclusion == parse("~P")
    assert not check_proof(tollens(end=end.replace("~P", "P")), TOLLENS, goal)


@pytest.mark.parametrize(
    "words", ["So the KB does not entail it.", "Therefore Q is false.", "Answer: not entailed"]
)
def test_closing_words_may_not_deny_the_goal(words):
    proof = "To be proved: Q\n1. P  given\n2. P => Q  given\n3. Q  MP 1, 2\n"
    assert check_proof(proof + "Hence proved.", goal="Q")
    with pytest.raises(InputError, match=r"line 5.*Therefore FORMULA"):
        check_proof(proof + words, goal="Q")


def test_closing_words_are_no_step():
    for last in "Therefore Q.", "3. Therefore Q":
        fault = check_proof(f"1. Given P\n2. Premise: P => Q\n{last}", goal="Q").fault
        assert "needs a numbered line" in fault.hint
    assert check_proof("1. B  premise\n2. Therefore A | ~A by excluded middle", goal="A | ~A")
    assert check_proof(tollens(clash="Q & ~Q  conj 2, 4", end="Therefore ~P"), TOLLENS, "~P")
    assert not check_proof(tollens(clash="Q & P  conj 3, 4", end="Therefore ~P"), TOLLENS, "~P")


@pytest.mark.parametrize(
    "end",
    [
        "7. Q  resolution of 5 and 6 on ~P[1,2]\n8. empty  res on Q, 2, 7\nHence proved.",
        "7. Q | Q  5, 6\n8. Q  factoring 7\n9. {}  2, 8\nSince that is absurd, KB |= ~P[1,2].",
    ],
)
def test_a_refutation_may_show_its_conversion_to_cnf(end):
    text = """1. P[1,2] <=> Q  given
        2. ~Q  given
        3. (P[1,2] => Q) & (Q => P[1,2])  biconditional elimination 1
        4. P[1,2] => Q  and-elimination 3
        5. ~P[1,2] | Q  definition of implication 4
        6. P[1,2]  negated goal
        """
    kb = ["P[1,2] <=> Q", "~Q"]
    assert check_proof(re.sub(r"(?m)^ +", "", text + end), kb, "~P[1,2]", "resolution")


def test_conversion_lets_no_other_inference_pass_for_resolution():
    assert "not allowed" in one_step(["A <=> B", "A"], "B", "<->E", "resolution").fault.cause
    assert "not allowed" in one_step(["A => B"], "~A | B", "impl", "MP").fault.cause


def test_only_a_sentence_of_the_kb_needs_no_reason():
    assert check_proof("1. A v R\n2. ~A\n3. R  DS 1, 2", ["A | R", "~A"], "R")
    with pytest.raises(InputError, match=r"line 3.*expected a reason"):
        check_proof("1. A v B\n2. ~A\n3. B", ["A | B", "~A"], "B")


def test_an_opening_word_may_be_a_symbol():
    assert check_proof("1. Given  premise\n2. Given => So premise\n3. So  MP 1, 2", goal="So")


def test_a_line_that_is_misread_says_so():
    assert "constant is written False" in check_proof(tollens(clash="F  2, 4")).fault.hint
    assert "formula before the rule" in check_proof("1. A & B  given\n2. simp 1").fault.hint


def test_only_the_named_rules_may_be_used():
    step = ["A => B", "A"], "B"
    assert one_step(*step, "→ Elim", "MP, &I")
    assert one_step(*step, "MP", ["implication elimination"])
    for reason in "MP", "":
        fault = one_step(*step, reason, "resolution").fault
        assert fault.cause == "it uses modus ponens, which is not allowed in this proof"
    assert not one_step(["A => B"], "~A | B", "→E")
    assert one_step(["~~A"], "A", "¬ Elim", "¬E")
    assert not one_step(["A | B", "~A"], "B", "DS", "∨E")
    for rules, message in ("modus ponnens", "do you mean modus ponens"), ([], "empty"):
        with pytest.raises(InputError, match=message):
            allowed_rules(rules)


@pytest.mark.parametrize(
    "last, formula",
    [
        ("Sun ∧ Sea     ∧ I 1, 2", "Sun & Sea"),
        ("Sun & Sea & I 1, 2", "Sun & Sea"),
        ("Sun v Sand v I 1", "Sun | Sand"),
        ("(Sea ∨ Sand)∨I 2", "Sea | Sand"),
        ("Sun&Sea&I 1,2", "Sun & Sea"),
        ("¬¬Sea   ¬¬ i 2", "~~Sea"),
        ("Sun ∨ I   1", "Sun | I"),  # the gap ends the formula
    ],
)
def test_a_rules_letter_is_no_symbol(last, formula):
    assert check_proof(f"1. Sun given\n2. Sea given\n3. {last}").conclusion == parse(formula)


def test_a_symbol_may_be_called_as_a_rules_letter_is():
    given = "1. D premise\n2. E premise\n"
    assert check_proof(given + "3. D & E 1, 2").conclusion == parse("D & E")
    assert check_proof(given + "3. D&E 1, 2\n4. D   & E 3").conclusion == parse("D")
    assert check_proof("1. Assume D & E\n2. D &E 1\n3. D & E -> D  CP 1-2")
    assert check_proof("1. D v I", kb="D | I").conclusion == parse("D | I")


@pytest.mark.parametrize(
    "sequent",
    [
        "Ice => Cold, Ice ⊢ Cold",
        "Exercise 2: show that Ice -> Cold; Ice |= Cold",
        "[2 marks] Exercise - Ice => Cold, Ice / ∴ Cold",
        "Proof of {Ice => Cold, at_most(1, Ice, Sun), Ice} |- Cold",
        r"$Ice \to Cold, Ice \vdash Cold$",
    ],
)
def test_a_sequent_lists_the_premises(sequent):
    assert check_proof(f"{sequent}\n1. Ice => Cold  PR\n2. Ice\n3. Cold  MP 1, 2")
    made_up = f"{sequent}\n1. Ice  PR\n2. Ice => Cold & Sun  PR\n3. Cold & Sun  MP 1, 2"
    for goal in None, "Cold & Sun":
        fault = check_proof(made_up, goal=goal).fault
        assert fault.claim.number == 2 and "not in the sequent" in fault.cause
    assert check_proof(made_up, "Ice; Ice => Cold & Sun", "Cold & Sun")  # the teacher's KB decides


@pytest.mark.parametrize("heading", ["⊢ Ice", "Show that KB |= Ice", "Γ ⊢ Ice", "Task 1: ⊢ Ice"])
def test_a_turnstile_may_list_no_premises(heading):
    assert check_proof(f"{heading}\n1. Ice & Sun  premise\n2. Ice  &E 1")


def test_a_sequent_that_cannot_be_read_is_refused():
    with pytest.raises(InputError, match="line 1, column 11"):
        check_proof("Prove Ice ^ Sun, Sea ⊢ Sea\n1. Sea  premise")


def test_a_step_after_the_goal_is_pointed_out():
    text = "1. Ice & Sun  premise\n2. Sun  &E 1\n3. Ice  &E 1\n"
    assert "Line 2 is the goal already" in check_proof(text, goal="Sun").fault.hint
    assert "Line 3 is the goal already" in check_proof(text + "4. Assume X", goal="Ice").fault.hint
    assumed = "1. Sun  assume\n2. Sun | Ice  vI 1"
    assert "already" not in check_proof(assumed, goal="Sun").fault.hint


@pytest.mark.parametrize(
    "cited, formula, rule",
    [
        (["Ice", "Sun"], "Ice & Sun", "and-introduction"),
        (["Ice", "Sun | Sea"], "(Sea | Sun) & Ice", "and-introduction"),
        (["Ice => Sun", "Ice"], "Sun", "modus ponens"),
    ],
)
def test_a_rule_that_is_not_allowed_is_called_by_its_own_name(cited, formula, rule):
    assert f"it uses {rule}," in one_step(cited, formula, "", "resolution").fault.cause


def test_a_proof_is_read_with_the_names_of_its_kb():
    kb = KnowledgeBase("let Last = 3; Lit[Last]; Lit[Last] => Lit[Last - 1]")
    text = "1. Lit[3] premise\n2. Lit[Last] => Lit[2] premise\n3. Lit[Last - 1]  MP 1, 2"
    assert check_proof(text, kb, "Lit[Last - 1]").conclusion == parse("Lit[2]")
    assert check_proof(f"Goal: Lit[Last - 1]\n{text}", kb)
    assert not check_proof(text, kb, "Lit[Last]")


def test_a_proof_may_number_its_symbols_as_a_dimacs_file_does(tmp_path):
    (tmp_path / "kb.cnf").write_text("p cnf 2 2\n-1 2 0\n1 0\n")
    kb = KnowledgeBase.load(tmp_path / "kb.cnf")
    assert check_proof("1. -1 | 2  given\n2. 1 given\n3. 2   res 1, 2", kb, "2")


def test_a_definition_is_a_premise():
    def kb():
        return KnowledgeBase("Thaw", define={parse("Mud"): "Mud <=> Thaw"}.get)

    assert check_proof("1. Mud <=> Thaw  premise\n2. Thaw\n3. Mud  <->E 1, 2", kb(), "Mud")
    assert check_proof("1. Mud <=> Thaw", kb())
    assert not check_proof("1. Mud <=> ~Thaw  premise", kb())
