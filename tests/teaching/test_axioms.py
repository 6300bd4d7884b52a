import json
import re
from random import Random

import pytest
from hypothesis import given

from logic import SYMBOLS, knowledge, models
from logicagent import KnowledgeBase
from logicagent.kb import Or, parse
from logicagent.source import Source
from logicagent.teaching import cave_rules
from logicagent.teaching.axioms import compare
from logicagent.worlds.wumpus.maps import read_cave

SQUARES = [(x, y) for x in range(1, 5) for y in range(1, 5)]


def rules(name=lambda letter, x, y: f"{letter}{x}{y}"):
    """The textbook's rules as a student would write them, with no count."""

    def near(letter, x, y, distances):
        squares = [(a, b) for a, b in SQUARES if abs(a - x) + abs(b - y) in distances]
        return " | ".join(name(letter, *each) for each in squares)

    w = [name("W", *square) for square in SQUARES]
    return [
        f"~{name('P', 1, 1)} & ~{w[0]}",
        " | ".join(w),
        " & ".join(f"~({a} & {b})" for i, a in enumerate(w) for b in w[:i]),
        *(f"{name('B', x, y)} <=> {near('P', x, y, {1})}" for x, y in SQUARES),
        *(f"{name('S', x, y)} <=> {near('W', x, y, {0, 1})}" for x, y in SQUARES),
    ]


@pytest.fixture
def check(cli, tmp_path):
    def call(lines, *options):
        (tmp_path / "rules.txt").write_text("\n".join(lines))
        result = cli("check", "axioms", tmp_path / "rules.txt", *options, "--format", "json")
        report = json.loads(result.stdout)
        assert result.exit_code == (not report["correct"])
        return report

    return call


@pytest.mark.parametrize("style", ["{}{}{}", "{}_{}_{}", "{}[{},{}]", "{}_{{{},{}}}", "{}{},{}"])
def test_right_rules_in_each_naming_scheme(check, style):
    lines = rules(lambda letter, x, y: style.format(letter.replace("W", "m"), x, y))
    assert check(lines)["verdict"] == "correct"


def test_too_weak_draws_a_cave_that_is_wrongly_allowed(check):
    lines = rules()
    del lines[2]
    fault = check(lines)["too_weak"]
    cave = read_cave(Source(fault["map"]))
    assert (len(cave.wumpuses), len(cave.pits)) == (2, 0)
    assert [each["note"] for each in fault["broken"]] == ["there is exactly one wumpus"]


def test_too_strong_names_the_line(check, cli, tmp_path):
    report = check([*rules(), "~(W23 & P23)"])
    assert report["verdict"] == "too strong"
    assert [each["line"] for each in report["too_strong"]["broken"]] == [36]
    cave = read_cave(Source(report["too_strong"]["map"]))
    assert cave.pits == cave.wumpuses == {(2, 3)}
    text = cli("check", "axioms", tmp_path / "rules.txt").stdout
    assert "line 36: ~(W23 & P23)" in text
    assert re.search(r"\. +PW +\. +\.", text)


def test_a_students_own_symbols(check):
    defined = [f"OK{x}{y} <=> ~P{x}{y} & ~W{x}{y}" for x, y in SQUARES]
    assert check([*rules(), *defined, "OK11"])["verdict"] == "correct"
    fault = check([*rules(), *defined, "OK12"])["too_strong"]
    assert [each["formula"] for each in fault["broken"]] == ["OK12 ⇔ ¬P12 ∧ ¬W12", "OK12"]


def test_two_spellings_of_one_name_are_not_merged(check):
    report = check(["~P_1_1 & ~W11", *rules()[1:]])
    assert (report["verdict"], report["helpers"]) == ("too weak", ["P_1_1"])
    assert report["notes"][0].endswith("the verdict is: correct.")


def test_rules_that_contradict_themselves(check):
    report = check([*rules(), "W11"])
    assert report["verdict"] == "inconsistent"
    assert [each["line"] for each in report["clash"]] == [1, 36]


def test_other_references(check, tmp_path):
    (tmp_path / "key.txt").write_text("\n".join(rules(lambda *parts: "{}_{}_{}".format(*parts))))
    assert check(rules(), "--reference", tmp_path / "key.txt")["correct"]
    assert check(rules(), "--no-own-stench")["verdict"] == "too weak and too strong"
    assert not check(rules(), "--size", "5")["correct"]


def test_the_number_of_caves_at_arlington():
    assert KnowledgeBase(*cave_rules.uta()).count() == 12 * (2**12 - 2)


def test_a_folder_has_a_row_for_each(cli, tmp_path):
    for name, lines in {"ann": rules(), "bob": rules()[1:], "=cy": ["B11 <=> (P12"]}.items():
        (tmp_path / name).write_text("\n".join(lines))
    (tmp_path / ".DS_Store").write_bytes(b"\xff")
    result = cli("check", "axioms", tmp_path, "--format", "csv")
    assert result.exit_code == 1
    verdicts = [row.split(",")[1] for row in result.stdout.splitlines()]
    assert verdicts == ["verdict", "unreadable", "correct", "too weak"]
    assert "1 of 3 correct" in cli("check", "axioms", tmp_path).stdout
    assert cli("check", "axioms", tmp_path / "=cy").exit_code == 2
    assert cli("check", "axioms", tmp_path, "--reference", tmp_path / "=cy").exit_code == 2


@pytest.mark.parametrize(
    ("student", "reference", "verdict"),
    [
        ("Smoke => Alarm", "Alarm <=> Smoke | Drill", "too weak"),
        ("Ill | ~Ill", "Ill & Monday => ~Work", "too weak"),
        ("Cause <=> Smoke | Drill; Alarm <=> Cause", "Alarm <=> Smoke | Drill", "correct"),
        ("Smoke => Alarm & Fire", "Smoke => Alarm", "undefined symbols"),
        ("Alarm <=> Smoke | Fire; ~Fire", "Alarm <=> Smoke", "undefined symbols"),
        ("Alarm <=> Smoke; Sunny", "Alarm <=> Smoke", "undefined symbols"),
        ("Alarm <=> Smoke; Sunny <=> Warm; Warm", "Alarm <=> Smoke", "undefined symbols"),
        ("Alarm <=> Smoke; Sunny <=> True", "Alarm <=> Smoke", "undefined symbols"),
        ("Smoke; Smoke => Fire", "Smoke", "undefined symbols"),
        ("~Smoke; Safe <=> ~Smoke; Calm <=> Safe", "~Smoke", "correct"),
        ("Rule1 <=> (Smoke => Alarm); Rule1", "Smoke => Alarm", "correct"),
        ("Hot => Smoke; Smoke => Hot; Hot => Alarm", "Smoke => Alarm", "correct"),
        ("~Dry <=> Wet; Rain; Rain => ~Dry", "Rain; Rain => Wet", "correct"),
        ("Dry xor Wet; ~Dry", "Wet", "correct"),
        ("Both => Rain & Wet; Rain & Wet => Both; Both", "Rain; Wet", "correct"),
        ("Wet; ~(Fire | Flood)", "Wet", "undefined symbols"),
        ("P[1,1] | P[1,2]", "P[1,1] | P[1,2]; P[2,1] | P[2,2]; ~(P[1,1] & P[2,1])", "too weak"),
        ("P11 | P12; Sunny", "P[1,1] | P[1,2]", "undefined symbols"),
        ("M_1_2 xor Monster21", "exactly(1, W12, W21)", "correct"),
        ("P1 => P11", "P1 | P12 => P11", "too weak"),
        ("M12 => Go", "M12 | W12 => Go", "too weak"),
    ],
)
def test_a_translation_is_no_cave(check, cli, tmp_path, student, reference, verdict):
    key = tmp_path / "key.txt"
    key.write_text(reference)
    assert check([student], "--reference", key)["verdict"] == verdict
    text = cli("check", "axioms", tmp_path / "rules.txt", "--reference", key).stdout
    assert not re.search("cave|wumpus", text.replace(str(tmp_path), ""))


@pytest.mark.parametrize(
    ("student", "reference", "verdict"),
    [
        ("alarm <=> smoke | DRILL", "Alarm <=> Smoke | Drill", "correct"),
        ("smoke => alarm", "Alarm <=> Smoke", "too weak"),
        ("Is_wet => Q[1]", "IsWet => Q1", "correct"),
        ("P => p", "p => P", "too weak and too strong"),
        ("RAIN => Wet; rain | ~rain", "Rain & rain => Wet", "too weak"),
        ("A' => B", "A => B", "too weak"),
        ("Q[1,11] => B", "Q[11,1] => B", "too weak"),
    ],
)
def test_a_translation_may_spell_its_names_otherwise(student, reference, verdict):
    assert compare(KnowledgeBase(student), KnowledgeBase(reference)).verdict == verdict


@pytest.mark.parametrize(
    ("student", "remark"),
    [
        ("A => B | C; B | C => a", "a and A are different symbols"),
        ("(A <=> B | C) <=> T", "T is a symbol, and the constant is written True"),
        ("A <=> BvC", "BvC is one symbol, and B ∨ C is written B | C"),
    ],
)
def test_a_slip_that_costs_the_verdict_gets_a_note(check, tmp_path, student, remark):
    (tmp_path / "key.txt").write_text("A <=> B | C")
    report = check([student], "--reference", tmp_path / "key.txt")
    assert report["verdict"] == "too weak"
    assert report["notes"] == [f"{remark}. Read the other way, the verdict is: correct."]


@pytest.mark.parametrize("title", ["Ann Lee (20231234)", "Homework 3 - Alarm", "======="])
def test_a_title_needs_a_comment_sign(check, cli, tmp_path, title):
    assert check([f"# {title}", *rules()])["correct"]
    (tmp_path / "titled.txt").write_text("\n".join([title, *rules()]), "utf-8")
    result = cli("check", "axioms", tmp_path / "titled.txt")
    assert result.exit_code == 2
    assert "if this is a title, put # before it" in " ".join(result.stderr.split())


def test_a_made_up_fact_on_the_first_line_is_not_skipped(check, tmp_path):
    (tmp_path / "key.txt").write_text("Smoke => Alarm")
    assert check(["Fire", "Smoke => Alarm"], "--reference", tmp_path / "key.txt")["undefined"]


@pytest.mark.parametrize("first", ["Alarm", "alarm", "not Sunny", "R1: not Sunny", "Fire", "False"])
def test_a_sentence_is_no_title(check, tmp_path, first):
    (tmp_path / "key.txt").write_text("Smoke => Alarm")
    lines = ["Fire <=> Smoke", "Fire => Alarm"]
    assert check(lines, "--reference", tmp_path / "key.txt")["correct"]
    assert not check([first, *lines], "--reference", tmp_path / "key.txt")["correct"]
    assert check(["Pit_2_2", *rules()])["helpers"] == ["Pit_2_2"]


@pytest.mark.parametrize(
    ("first", "fact"), [("B2,1", "B21"), ("R1: cold", "Cold"), ("1. cold", "Cold")]
)
def test_a_fact_on_the_first_line_is_told(check, tmp_path, first, fact):
    (tmp_path / "key.txt").write_text(f"{fact}; ~P11")
    assert check([first, "~P11"], "--reference", tmp_path / "key.txt")["correct"]


def test_two_hazards_make_a_cave():
    assert compare("~P11 & ~W11; OK => ~W11", "~P11 & ~W11").correct


def test_compare_takes_text():
    assert compare("A => B", "A <=> B").verdict == "too weak"
    assert compare("A => B; B => A", parse("A <=> B")).correct
    assert compare("\n".join(rules()), "textbook").correct


def test_a_slip_that_changes_nothing_gets_no_note():
    assert not compare(KnowledgeBase("A => B; a => B"), KnowledgeBase("A <=> B")).note


def test_a_caves_other_symbols_count_too():
    reference = KnowledgeBase("B11 <=> P12 | P21", "G12 => ~P12")
    assert compare(KnowledgeBase("B11 <=> P12 | P21"), reference).verdict == "too weak"
    assert compare(KnowledgeBase("b1_1 <=> p1_2 | p2_1", "~(g1_2 & p1_2)"), reference).correct


def assert_as_brute_force(student, reference, cave=False):
    shared = KnowledgeBase(*reference).symbols
    every = KnowledgeBase(*reference, *student).symbols
    found = compare(KnowledgeBase(*student), KnowledgeBase(*reference))
    allowed, legal = (
        [tuple(model[each] for each in shared) for model in models(side, over)]
        for side, over in ((student, every), (reference, shared))
    )
    weak, strong = set(allowed) - set(legal), set(legal) - set(allowed)
    for fault, wrong in (found.too_weak, weak), (found.too_strong, strong):
        assert tuple(map(fault.model.get, shared)) in wrong if fault else not wrong
    same = sorted(set(allowed) if cave else allowed) == sorted(legal)
    facts = {s for s in found.helpers if len({m[s] for m in models(student, every)}) == 1}
    if same and facts and not cave:  # only a definition excuses a helper that never varies
        assert set(found.undefined) <= facts
        assert found.undefined or any(len(each.symbols()) > 1 for each in student)
    else:
        assert found.correct == same
    return found.verdict


@given(knowledge, knowledge)
def test_faults_equal_brute_force(student, reference):
    """S and E are the student's helpers, and only the reference has C."""
    a, b, c, s, e, p = SYMBOLS
    student = [each.substitute({p: a, c: s}) for each in [*student, Or(a, ~a)]]
    reference = [each.substitute({p: a, s: c, e: b}) for each in [*reference, Or(a, ~a)]]
    assert_as_brute_force(student, reference)


def mutated(lines, random):
    """Drop a sentence or a symbol, flip a connective, or rename a symbol."""
    name = r"[A-Z][a-z]*(?:\[\d,\d\])?"
    names = sorted(set(re.findall(name, " ".join(lines))))
    pattern, choices = random.choice(
        [
            (".+", [f"{names[0]} | ~{names[0]}"]),
            (rf" [&|] ~?{name}", [""]),
            (r"<=>|=>|[&|]", ["<=>", "=>", "&", "|"]),
            ("~", [""]),
            (name, [*names, "Other", "Other"]),
        ]
    )
    text = "\n".join(lines)
    places = list(re.finditer(pattern, text))
    if not places:
        return lines
    start, end = random.choice(places).span()
    return (text[:start] + random.choice(choices) + text[end:]).split("\n")


@pytest.mark.parametrize(
    "key",
    [
        "Alarm <=> (Smoke | Drill); (Alarm & ~Night) => Leave; Drill => ~Night; ~Drill | Alarm",
        "Lit <=> (On & ~Fused); Lit => On; On | Fused | Dark",
        "~P[1,1]; B[1,1] <=> (P[1,2] | P[1,1]); B[1,2] <=> P[1,1]; Safe => ~P[1,2]",
    ],
)
def test_no_mutant_is_wrongly_called_correct(key):
    random, lines, verdicts = Random(1), key.split("; "), set()
    for _ in range(150):
        student = mutated(lines, random)
        if random.random() < 0.3:
            student = mutated(student, random)
        sides = ([parse(line) for line in side] for side in (student, lines))
        verdicts.add(assert_as_brute_force(*sides, cave="[" in key))
    assert {"correct", "too weak", "too strong", "too weak and too strong"} <= verdicts
