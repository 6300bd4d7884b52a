import random
import re
from itertools import product

import pytest

from logicagent import InputError, KnowledgeBase, parse
from logicagent.kb import normal_forms
from logicagent.kb.methods import infer
from logicagent.kb.proofs.proof import Rule
from logicagent.teaching.proof_check import check_proof

# Each line is its depth in bars, a formula and a reason. The last line is the goal.
PROOFS = {
    "cases": """A & (B v C)  PR; A  ∧E 1; B v C  &E 1; |B  AS; |A & B  ∧I 2, 4;
        |A & B v A & C  ∨I 5; |C  AS; |A & C  ∧I 2, 7; |A & B v A & C  vI 8;
        A & B v A & C  ∨E 3, 4–6, 7–9""",
    "peirce": """|(A -> B) -> A  AS; ||~A  AS; |||A  AS; |||⊥  ¬E 2, 3; |||B  X 4;
        ||A -> B  →I 3-5; ||A  →E 1, 6; ||⊥  ~E 2, 7; |A  IP 2-8; ((A -> B) -> A) -> A  ->I 1-9""",
    "lower case": """A & B  premise; |~B  assumption; |B  ∧e2 1; |⊥  ¬e 3, 2; ~~B  ¬i 2-4;
        B  ¬¬e 5; C v B  ∨i2 6""",
    "words": """|A & B  hypothesis; |B  ∧ Elim: 1; |A  ∧ Elim: 1; |B & A  ∧ Intro: 2, 3;
        |B & A  hypothesis; |A  and-elim 5; |B  and-elim 5; |A & B  and-intro 6, 7;
        A & B <-> B & A  ↔ Intro: 1-4, 5-8""",
    "no falsum": """A <-> B  PR; ~B  PR; |A  AS; |B  ↔E 1, 3; |~B  R 2; ~A  ¬I 3-5""",
    "prose": """A -> B  PR; ~B  PR; |Assume A  for contradiction; |So B  MP 1, 3;
        |contradiction  2, 4; ~A  ¬I 3-5""",
    "implications": """A -> ~B  PR; |A -> B  AS; |~A  Negation Introduction: 2, 1;
        (A -> B) -> ~A  Implication Introduction: 2, 3""",
    "vacuous": """A  PR; |B  AS; |A  Reit 1; B -> A  →I 2-3""",
}
LAYOUTS = {
    "bars": lambda n, depth: f"{n}. {'| ' * depth}",
    "outer bar": lambda n, depth: f"{n:<3}{'│' * (depth + 1)} ",
    "bars first": lambda n, depth: f"{'| ' * depth}{n}. ",
    "indented lines": lambda n, depth: f"{'  ' * depth}{n}. ",
    "indented formulas": lambda n, depth: f"{n:>2}. {'    ' * depth}",
    "tabs": lambda n, depth: f"{n}.\t" + "\t" * depth,
    "flat": lambda n, depth: f"{n}. ",
    "aligned numbers": lambda n, depth: f"{n:>4}. ",
}


def rows(proof):
    found = (re.fullmatch(r"(\|*)(.*)  (.*)", each.strip()) for each in proof.split(";"))
    return [[n, len(each[1]), each[2], each[3]] for n, each in enumerate(found, 1)]


def written(rows, layout="bars"):
    return "\n".join(f"{LAYOUTS[layout](n, depth)}{what}   {why}" for n, depth, what, why in rows)


def task(rows):
    return [what for _, _, what, why in rows if why in ("PR", "premise")], rows[-1][2]


def entails(premises, conclusion):
    names = list({each for formula in [*premises, conclusion] for each in formula.symbols()})
    models = (dict(zip(names, values)) for values in product([False, True], repeat=len(names)))
    return all(conclusion.holds(m) for m in models if all(each.holds(m) for each in premises))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", PROOFS)
def test_the_books_proofs_pass(name, layout):
    proof = rows(PROOFS[name])
    for rules in None, "natural deduction":
        assert check_proof(written(proof, layout), *task(proof), rules).fault is None


def test_excluded_middle_by_two_subproofs():
    text = written(rows("|A  AS; |A v ~A  vI 1; |~A  AS; |A v ~A  vI 3; A v ~A  LEM 1-2, 3-4"))
    assert check_proof(text)
    assert "not allowed" in check_proof(text, rules="natural deduction").fault.cause


@pytest.mark.parametrize(
    "proof, number, cause",
    [
        ("A  PR; |B  AS; |A v C  vI 1; B -> A v C  →I 2-3; A v C  R 3", 5, "closed subproof"),
        ("A  PR; |B  AS; |A v C  vI 1", 3, "assumed in line 2"),
        ("A v B  PR; |A  AS; |A  R 2; |B  AS; |A  R 2; A  vE 1, 2-3, 4-5", None, "closed subproof"),
        ("|A  AS; ||B  AS; ||B  R 2; A -> B  →I 1-3", 4, "subproof"),
        (
            "|A  AS; ||B  AS; ||A  R 1; |B -> A  →I 2-3; A -> (B -> A)  →I 1-4; B -> A  →I 2-3",
            6,
            "closed",
        ),
        ("A v B  PR; |A  AS; |A  R 2; A  vE 1, 2-3", 4, "does not follow"),
        ("A  PR; B  PR; A & B  ∧I 2-1", 3, "backwards"),
        ("A  PR; B  PR; A -> B  →I 1-2", 3, "not by conditional proof"),
        ("|~A  AS; |~A  R 1; A  IP 1-2", 3, "does not follow"),
    ],
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_misused_subproofs(proof, number, cause, layout):
    fault = check_proof(written(rows(proof), layout)).fault
    assert cause in fault.cause
    assert number in (None, fault.claim.number)


@pytest.mark.parametrize(
    "proof, cause",
    [
        ("A  PR; |~A  AS; |⊥  ¬E 1, 2", "assumed in line 2"),
        ("A  PR; |B  AS; |A  R 1; |B -> A  →I 2-3", "still inside"),
        ("A  PR; |B  AS; |A  R 1; |B  R 2; B -> A  →I 2-3", "that subproof is 2-4"),
    ],
)
def test_a_drawn_subproof_ends_where_the_drawing_does(proof, cause):
    assert cause in check_proof(written(rows(proof))).fault.cause


@pytest.mark.parametrize(
    "proof, advice",
    [
        ("A  PR; |B  AS; ||C  AS; ||A  R 1; |C -> A  →I 2-4", "Cite 3-4 in place of 2-4."),
        ("A v B  PR; |A  AS; |B v A  vI 2; |B  AS; |B v A  vI 4; B v A  vE 1, 2-3, 2-5", "4-5"),
        ("A  PR; |B  AS; |A  R 1; |B -> A  →I 2-3", "Move it out"),
        ("A -> B  PR; |A -> C  AS; |~A  ¬I 1, 2", "α ⇒ β, α ⇒ ¬β ⊢ ¬α"),
    ],
)
def test_advice_on_a_subproof_would_mend_the_line(proof, advice):
    assert advice in check_proof(written(rows(proof))).fault.hint


@pytest.mark.parametrize(
    "premise, goal", [("A v B", "B v A"), ("~~A", "A"), ("(A & B) & C", "A & (B & C)")]
)
def test_reordering_must_be_proved_when_the_rules_are_named(premise, goal):
    shortcuts = [f"1. {premise}  PR", f"1. {goal}  PR"]
    shortcuts += [f"1. {premise}  PR\n2. {goal}  {rule} 1" for rule in ("R", "∧E", "∧I", "∨I")]
    assert not any(check_proof(text, [premise], goal, "R, ∧I, ∧E, ∨I") for text in shortcuts)


def mutate(proof, rng):
    row = rng.choice(proof)
    column, pattern, options = rng.choice(
        [
            (2, r"<->|->|&|v", ["->", "&", "v", "<->"]),
            (2, r"[ABC]", ["A", "B", "C", "~A", "~B"]),
            (2, r"~", [""]),
            (3, r"\d+", [str(each[0]) for each in proof]),
            (3, r"^\D+", ["", "AS ", "PR ", "R ", "→I ", "IP ", "∨E ", "X ", "↔I ", "LEM "]),
        ]
    )
    if (kind := rng.random()) < 0.15 and len(proof) > 1:
        proof.remove(row)
    elif kind < 0.3:
        row[1] = max(0, row[1] + rng.choice([-1, 1]))
    elif found := list(re.finditer(pattern, row[column])):
        start, end = rng.choice(found).span()
        row[column] = row[column][:start] + rng.choice(options) + row[column][end:]


@pytest.mark.parametrize("name", PROOFS)
def test_no_mutant_proves_what_does_not_follow(name, rounds=250):
    rng, verdicts = random.Random(name), []
    for _ in range(rounds):
        proof = rows(PROOFS[name])
        for _ in range(rng.randint(1, 3)):
            mutate(proof, rng)
        text = written(
            proof[: rng.choice([None, None, -1]) if proof[1:] else None], rng.choice(list(LAYOUTS))
        )
        try:
            report = check_proof(text, rules=rng.choice([None, "natural deduction", "entailment"]))
        except InputError:
            continue
        verdicts.append(report.correct)
        if report:
            premises = [step.formula for step in report.proof if step.rule is Rule.PREMISE]
            assert entails(premises, report.conclusion), text
    assert True in verdicts and verdicts.count(False) > rounds / 2


def random_formula(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice([*"ABCD" * 5, "~A", "~B", "~C", "True", "False"])
    a, b, c = (random_formula(rng, depth - 1) for _ in range(3))
    count = f"{rng.choice(['exactly', 'at_most', 'at_least'])}({rng.randint(0, 3)}, {a}, {b}, {c})"
    binary = [f"({a} {sign} {b})" for sign in ("&", "|", "=>", "<=>", "xor")]
    return rng.choice([*binary, count, f"~{a}", f"({a} | {b} | {c})"])


def test_every_printed_proof_passes_and_none_for_a_goal_that_does_not_follow(rounds=120):
    rng, checked = random.Random(0), 0
    for _ in range(rounds):
        *told, query, other = (parse(random_formula(rng, rng.randint(1, 2))) for _ in range(5))
        assert check_proof(str(normal_forms.steps(query))).fault is None
        kb = KnowledgeBase(*told)
        if not kb.consistent() or not (kb.entails(query) or kb.entails(query := ~query)):
            continue
        by_resolution = infer("resolution", kb, query).proof
        for proof, rules in (kb.why(query).proof, None), (by_resolution, "resolution"):
            if proof is not None:
                assert check_proof(str(proof), told, query, rules).fault is None, str(proof)
                assert entails(told, other) or not check_proof(str(proof), told, other, rules)
                checked += 1
    assert checked > rounds / 3
