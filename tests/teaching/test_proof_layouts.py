"""Proofs as books and tools lay them out, and the mistakes that are named in them."""

import re

import pytest

from logicagent import parse
from logicagent.errors import InputError
from logicagent.teaching.proof_check import check_proof

FITCH = """Swapping the sides, by ∨ Elim
1 | Sun ∨ Fog
2 | Sun → Dry
  |---
3 | | Sun
  | |---
4 | | Dry            → Elim: 2, 3
5 | | Fog ∨ Dry      ∨ Intro: 4
  |
6 | | Fog
  | |---
7 | | Fog ∨ Dry      ∨ Intro: 6
8 | Fog ∨ Dry        ∨ Elim: 1, 3-5, 6-7"""
BOXES = """1 │ p → q
2 │ ¬q
  ├────
3 │ │_ p
4 │ │ q     →E 1, 3
5 │ │ ⊥     ¬E 2, 4
6 │ ¬p      ¬I 3-5"""
HURLEY = """1. (A • B) ⊃ C
2. ~D ⊃ ~C
3. A          / B ⊃ D
4. A ⊃ (B ⊃ C)   1, Exp
5. B ⊃ C         3, 4, MP
6. C ⊃ D         2, Trans
7. B ⊃ D         5, 6, HS"""
COPI = """1. K ∨ L
2. ~K  /∴ L · ~K
3. L        1, 2, D.S.
4. ~K · L   2, 3, Conj.
5. L · ~K   4, Com."""
GOAL_BELOW = "1. K ⊃ L\n2. K\n∴ L\n3. L   1, 2, M.P."
CARNAP = r"""Exercise 6.2
  P /\ Q :AS
  Q :/\E 1
  P :/\E 1
  Q /\ P :/\I 2,3
--
  Q /\ P :AS
  Q :/\E 6
  P :/\E 6
  P /\ Q :/\I 8,7
(P /\ Q) <-> (Q /\ P) :<->I 1-4,6-9"""
DOTTED = """7.4 Currying
1. p ∧ q → r       Given
2.1. p             Assumption
2.2.1. q           Assumption
2.2.2. p ∧ q       ∧ Intro: 2.1, 2.2.1
2.2.3. r           MP: 1, 2.2.2
2.2. q → r         Direct proof: 2.2.1-2.2.3
2. p → (q → r)     Direct proof"""
TABLE = r"""| Step | Reason |
|---|---|
| 1. $p \lor q$ | *Premise* |
| 2. $\neg p$ | *Premise* |
| $\therefore q$ | **Disjunctive syllogism** using (1) and (2) |"""
REASON_FIRST = """Step 1: list the clauses
1. ~a | b   given
2. a        given
Step 2: resolve
3. Resolve 1 and 2: b"""
STYLES = {
    FITCH: ("Sun | Fog; Sun => Dry", "Fog | Dry"),
    BOXES: ("p => q; ~q", "~p"),
    HURLEY: ("A & B => C; ~D => ~C; A", "B => D"),
    COPI: ("K | L; ~K", "L & ~K"),
    GOAL_BELOW: ("K => L; K", "L"),
    CARNAP: ("", "P & Q <=> Q & P"),
    DOTTED: ("p & q => r", "p => (q => r)"),
    TABLE: ("p | q; ~p", "q"),
    REASON_FIRST: ("~a | b; a", "b"),
}


@pytest.mark.parametrize("text", STYLES, ids=range(len(STYLES)))
def test_each_style_is_read_with_all_of_its_premises(text):
    premises, goal = STYLES[text]
    checked = check_proof(text)
    assert checked.conclusion == parse(goal)
    found = [step.formula for step in checked.proof if step.rule == "premise"]
    assert found == [parse(premise) for premise in premises.split(";") if premise]
    assert check_proof(text, premises, goal)
    assert not check_proof(text, premises, "Other")
    assert not premises or not check_proof(text, premises.partition(";")[2], goal)


@pytest.mark.parametrize(
    "text, line",
    [
        (FITCH.replace("→ Elim: 2, 3", ""), 7),
        (FITCH.replace("∨ Elim: 1, 3-5, 6-7", "\n  |---"), 13),
        (HURLEY.replace("3, 4, MP", ""), 5),
        (HURLEY.replace("/ B ⊃ D", ""), 1),
        (CARNAP.replace("Q :/\\E 1", "Q"), 3),
    ],
    ids=range(5),
)
def test_a_step_that_lacks_its_reason_is_no_premise(text, line):
    with pytest.raises(InputError, match=f"line {line},.*expected a reason"):
        check_proof(text)


def test_a_goal_after_a_slash_must_be_reached():
    assert "the goal is D" in check_proof(HURLEY.replace("/ B ⊃ D", "/ D")).fault.cause


def test_dotted_numbers_are_shown_as_written():
    assert "2.2.2. p ∧ q" in str(check_proof(DOTTED).proof)
    fault = check_proof(DOTTED.replace("MP: 1, 2.2.2", "MP: 1, 2.1")).fault
    assert (f"{fault.claim.number}", fault.cause) == (
        "2.2.3",
        "it does not follow from lines 1 and 2.1",
    )
    assert "cites line 2.7," in check_proof(DOTTED.replace("1, 2.2.2", "1, 2.7")).fault.cause


@pytest.mark.parametrize(
    "title",
    [
        "Proof of p ∧ q ⊢ q (second attempt)",
        "*p ∧ q ⊢ q*",
        "Show p & q |- q in natural deduction",
        "_Claim:_ q",
    ],
)
def test_a_title_keeps_its_goal(title):
    assert check_proof(f"{title}\n1. p ∧ q  premise\n2. q  ∧E 1")
    assert "the goal is q" in check_proof(f"{title}\n1. p ∧ q  premise\n2. p  ∧E 1").fault.cause


@pytest.mark.parametrize(
    "title", ["p ∧ q ⊢ q is not valid", "p ∧ q ⊢ q unless p", "Prove p ∧ q unless Rain"]
)
def test_words_that_change_a_goal_are_not_passed_over(title):
    with pytest.raises(InputError, match="Goal: FORMULA"):
        check_proof(f"{title}\n1. p ∧ q  premise\n2. q  ∧E 1")


@pytest.mark.parametrize("stray", ["9) s", "Step 1: not s", "(7) Rain", "2.5 p and s"])
def test_a_step_with_an_odd_number_is_no_title(stray):
    with pytest.raises(InputError, match="line 2,"):
        check_proof(f"1. p ∧ Rain  premise\n{stray}\n2. p  ∧E 1")


def test_a_title_may_state_its_goal_in_ascii():
    assert "the goal is q ∧ s" in check_proof("Proof of q & s\n1. p & q  premise").fault.cause


def test_braces_are_refused_by_name():
    with pytest.raises(InputError, match="braces, as Logika"):
        check_proof("1. p  premise\n2. {\n  3. q  assume\n}\n4. q → q  →i 2")


REFUTATION = (
    "1. ~Ice | Slow  given\n2. Ice  given\n3. ~Slow  negated goal\n4. Slow  res 1, 2\n5. {}  3, 4"
)


@pytest.mark.parametrize(
    "old, new",
    [
        ("negated goal", "given"),
        ("negated goal", "deny what we want"),
        ("Slow  given", "Slow  CNF of the second premise"),
        ("Slow  given", "Slow  CNF"),
        ("  given|  negated goal", ""),
    ],
)
def test_the_lines_that_state_the_problem_need_no_reason(old, new):
    text = re.sub(old, new, REFUTATION)
    assert check_proof(text, "Ice; Ice => Slow", "Slow", "resolution")
    try:
        assert not check_proof(text, "Ice; Ice => Slow", "~Ice", "resolution")
    except InputError as error:
        assert error.line == 3


@pytest.mark.parametrize(
    "steps, mistake, repaired",
    [
        ("A | B | C; ~A | ~B; C  res 1, 2", "two pairs cancelled", None),
        ("A | B; ~A | ~B; {}  1, 2", "two pairs cancelled", None),
        ("A | B; ~A | C; B & C  res 1, 2", "wrong connective", "B | C"),
        ("A => B; B => C; C => A  HS 1, 2", "reversed implication", "A => C"),
        ("A => B; ~B; A  MT 1, 2", "negation", "~A"),
        ("A => B; B; A  MP 1, 2", None, None),
    ],
)
def test_a_common_mistake_is_named(steps, mistake, repaired):
    first, second, last = steps.split("; ")
    checked = check_proof(f"1. {first}  premise\n2. {second}  premise\n3. {last}")
    assert checked.fault.mistake == mistake
    assert not repaired or f"right as {parse(repaired)} ({mistake})" in str(checked)


def test_a_premise_that_is_copied_wrongly_is_named():
    assert check_proof("1. B => A  premise", "A => B").fault.mistake == "reversed implication"


@pytest.mark.parametrize(
    "first", ["l. A => B", "\x1b[1m1. A => B  premise\x1b[0m", "one: if A then B"]
)
def test_a_cited_step_whose_number_cannot_be_read_is_no_title(first):
    rest = "2. A  premise\n3. B  MP 1, 2"
    with pytest.raises(InputError, match="line 1 is cited") as error:
        check_proof(f"Homework\n{first}\n{rest}", "A => B; A", "B")
    assert error.value.line == 2
    for heading in "", "Goal: B\n":  # here the step is missing, which is the student's mistake
        assert "cites line 1" in check_proof(heading + rest, "A => B; A", "B").fault.cause
