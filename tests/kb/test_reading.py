"""No input gets a bare answer that another plausible reading of it would change."""

import pickle
import random
import re
from fractions import Fraction
from itertools import product

import pytest

from logicagent import InputError, KnowledgeBase, parse
from logicagent.kb import Verdict, normal_forms
from logicagent.kb.formats import read
from logicagent.source import Source
from logicagent.testing import assert_consistent, assert_entails, assert_not_entails


def parts(text):
    document = read(Source(text, "kb.txt"))
    return [[each.formula for each in part] for part in (document.sentences, document.queries)]


def formulas(text):
    return [parse(each) for each in text.split(";") if each]


def loaded(text):
    kb = KnowledgeBase()
    kb.tell(read(Source(text)))
    return kb


@pytest.mark.parametrize(
    "text",
    [
        "Premises\nFog => Late\nConclusion\nLate",
        "Knowledge base:\nFog => Late\n**Query**\nLate",
        "KB: Fog => Late\nQuery1: Late",
        "Premise 1: Fog => Late\nShow: Late",
        "Facts\nFog => Late\nGoal\nLate",
        "Goal: Late\nFog => Late",
        "Fog => Late\nHence Late",
        "Fog => Late\nTherefore, Late.",
        "Fog => Late\n∴ Late",
        "1. Fog => Late\n2. ∴ Late",
        "(1) Fog => Late\n(2) Therefore Late",
        "Fog => Late\nConcl: Late",
        "Fog => Late\nTo_prove\nLate",
        "Fog => Late\n[query]\nLate",
        "TELL\nFog => Late\nQUERY\nLate",
    ],
)
def test_a_query_under_a_heading_is_not_told(text):
    assert parts(text) == [formulas("Fog => Late"), formulas("Late")]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Fog  % it was seen at noon\nIce % R2\nMud % observed", "Fog; Ice; Mud"),
        ("Fog # Ice => Mud\n% Fog => Ice\nIce // Fog", "Fog; Ice"),
        ("Start\nGoal\nStart => Goal", "Start; Goal; Start => Goal"),
        ("Goal;\nKey\nGoal", "Goal; Key; Goal"),
        ("P\nQ\nR1: F\nrule1\nBell\nTask\nX", "P; Q; F; rule1; Bell; Task; X"),
        ("A: Fog\nB: Ice\nC: Mud", "Fog; Ice; Mud"),
        ("Key\nCheck\nMud\nObserved: Ice", "Key; Check; Mud; Ice"),
        ("c w 80 24 is the screen\np cnf 1 1\n1 0", "x1"),
        ("Tea Milk\n-Tea  ~Milk Jam\n-Jam", "Tea | Milk; ~Tea | ~Milk | Jam; ~Jam"),
        ("1. p v q\n2. -p", "p | q; ~p"),
        ("{Tea, ¬P[1,2]}\n{Jam}, {}", "Tea | ~P[1,2]; Jam; False"),
        ("{{a,b},\n {-a}}", "a | b; ~a"),
        ("(=> a (| b (& c d)))\n(<-> a b)\n(nor a b)", "a => b | c & d; a <=> b; ~(a | b)"),
        ("a <- b & c\na ⇐ b <=> c\n$a \\gets b$", "b & c => a; (b => a) <=> c; b => a"),
        ("~a ↑ b => c NOR d\n(a ↓ b) ↓ c", "~(~a & b) => ~(c | d); ~(~(a | b) | c)"),
        ("(nand) & (nor | a)", '"nand" & ("nor" | a)'),
    ],
)
def test_what_is_clear_is_read(text, meant):
    assert parts(text) == [formulas(meant), []]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Fog\nQ: Late", 2, "may mark a query"),
        ("Fog\nGoal\nLate", 2, "may head"),
        ("Fog\nQeury\nLate", 2, "looks like Query"),
        ("Fog\n## Query\nLate", 2, "is a comment"),
        ("Fog\nQuery: Late\nIce", 3, "follows a query"),
        ("TELL\nfog\nASKK\nlate", 3, "looks like ASK"),
        ("TELL\nfog; ASK\nlate", 2, "start its line"),
        ("TLEL\nfog\nASK\nlate", 1, "looks like TELL"),
        ("TELLL\nfog\nSAK\nlate", 1, "looks like TELL"),
        ("Late % Fog | Ice", 1, "<=>"),
        ("Fog\nLate % Fog", 2, "<=>"),
        ("Late % fog or ice", 1, "<=>"),
        ("Late % (Fog >> Ice)", 1, "<=>"),
        ("P1: Fog => Late\nP2: Fog\nC: Late", 3, "may mark a query"),
        ("Fog => Late\nHypothesis: Late", 2, "may mark a query"),
        ("KB\nFog\nCheck\nLate", 3, "may head"),
        ("Fog\n______\nLate", 2, "conclusion may follow"),
        ("tel\nfog\nask\nlate", 1, "looks like TELL"),
        ("My KB\n-a b\na", 1, "title"),
        ("A %B", 1, "<=>"),
        ("Door#2 => Out", 1, "comment"),
        ("C# => Fun", 1, "comment"),
        ("Door #2 => Out", 1, "comment"),
        ("A//B", 1, "comment"),
        ("Cave rules\n~Pit", 1, "title"),
        ("{A, B}", 1, "cannot read"),
        ("a nand b nand c", 1, "groups"),
        ("a & b nor c", 1, "groups"),
        ("a ↑ b | c", 1, "groups"),
        ("a => b <== c", 1, "groups"),
        ("a <- b <- c", 1, "groups"),
        ("p cnf 1 1\nc ind 2 0\n1 0", 2, "no variable 2"),
        ("p cnf 1 1\nc p weight 1 heavy 0\n1 0", 2, "a weight"),
        ("p cnf 1 1\nc p weight 1 3 0\n1 0", 2, "no probability"),
    ],
)
def test_what_is_unclear_is_refused(text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parts(text)
    assert caught.value.line == line


def test_typed_text_is_read_as_a_file_is():
    with pytest.raises(InputError, match="marked as a query"):
        KnowledgeBase("Fog => Late\nConclusion\nLate")
    kb = KnowledgeBase("Late % Fog\nIce")
    assert kb.ask("Late").verdict is Verdict.ENTAILED
    with pytest.raises(InputError, match="<=>"):
        kb.ask("Fog")


@pytest.mark.parametrize(
    ("told", "query", "noted"),
    [
        ("fog; Fog => Late", "Late", "Fog and fog.*entailed"),
        ("fog; Fog => late; Late => Cross", "Cross", "Fog and fog.*Late and late.*entailed"),
        ("S[2,1] => W; S_2_1", "W", r"S_2_1 and S\[2,1\]"),
        ("a => F", "~a", "written False"),
        ("True", "a | T", "written True"),
        ("avb; ~a", "b", "avb is one symbol"),
        ("a & bvc; b | ~b", "a", "bvc is one symbol"),
        ("fog; Fog => Late", "Ice", None),
        ("fog; Fog; Fog => Late", "Late", None),
        ("F; F => G", "G", None),
        ("A => F", "F", None),
        ("D => E; E => F", "~D", None),
        ("P[1,11]; A", "P[11,1] | A'", None),
    ],
)
def test_a_note_is_given_just_where_the_other_reading_changes_the_verdict(told, query, noted):
    answer = KnowledgeBase(told).ask(query)
    assert re.search(noted, *answer.notes) if noted else answer.notes == []
    assert pickle.loads(pickle.dumps(answer)).notes == answer.notes


def test_notes_on_twins_agree_with_renaming():
    dice = random.Random(5)

    def clause():
        return " | ".join(dice.choice(["", "~"]) + each for each in dice.sample("aAbBc", 2))

    for _ in range(150):
        told, query = "; ".join(clause() for _ in range(3)), clause()
        answer = KnowledgeBase(told).ask(query)
        renamed = KnowledgeBase(told.lower()).verdict(query.lower())
        assert bool(answer.notes) == (answer.verdict is not renamed)


def test_an_assertion_does_not_pass_by_a_slip():
    with pytest.raises(AssertionError, match="late and Late"):
        assert_not_entails("Fog; Fog => Late", "late")
    with pytest.raises(AssertionError, match="Fog and fog"):
        assert_consistent("fog; ~Fog")
    with pytest.raises(AssertionError, match="Fog and fog"):
        assert_entails("fog; Fog => Late", "Late")
    assert_entails("A; A => F; F => G", "G")
    assert_not_entails("Fog; Fog => Late", "~late")


def test_projected_counts_agree_with_brute_force():
    dice = random.Random(3)
    for _ in range(60):
        clauses = [[dice.choice([-n, n]) for n in dice.sample(range(1, 6), 2)] for _ in range(5)]
        shown = dice.sample(range(1, 7), 3)
        rows = [f"{a} {b} 0" for a, b in clauses]
        lines = [f"c ind {shown[0]} 0", "p cnf 6 5", f"c p show {shown[1]} {shown[2]} 0", *rows]
        models = {
            tuple(row[n - 1] for n in shown)
            for row in product([False, True], repeat=6)
            if all(any(row[abs(n) - 1] == (n > 0) for n in each) for each in clauses)
        }
        kb = loaded("\n".join(lines))
        assert kb.count() == len(list(kb.models())) == len(models)


@pytest.mark.parametrize(
    "weights", ["c p weight 1 3 0\nc p weight -1 1 0", "c p weight -1 2.5e-1 0", "w 1 0.75\nw 2 -1"]
)
def test_weights_are_priors(weights):
    kb = loaded(f"p cnf 2 1\n{weights}\n1 2 0")
    assert kb.probability("1") == Fraction(3, 4) / Fraction(7, 8)
    assert kb.probability("1", {"x": "1/2"}) == Fraction(2, 3)


def test_a_prior_names_a_symbol_or_a_family():
    kb = KnowledgeBase("H1 | H_2")
    assert kb.probability("H1", {"H": "1/4"}) == Fraction(4, 7)
    with pytest.raises(InputError, match="did you mean H1"):
        kb.probability("H1", {"h1": 0.25})


def test_an_old_answer_is_explained_as_things_stand():
    kb = KnowledgeBase("Fog", "Fog => Late")
    answer = kb.ask("Late")
    kb.retract("Fog")
    assert kb.why(answer).answer.verdict is Verdict.UNKNOWN
    kb.tell("~Late")
    assert kb.why(answer).answer.verdict is Verdict.REFUTED


def test_steps_are_named_truly_and_leave_no_repeat():
    assert "De Morgan" not in str(KnowledgeBase("Fog").why("False"))
    assert "De Morgan" not in str(normal_forms.steps(parse("~True | a")))
    assert normal_forms.stepwise("(a => c) | (b => c)").formula == parse("~a | c | ~b")
