"""Classes through `grade`: 20 short questions, beside a plain script with sympy; 20 drawn ones;
and axioms and proofs, beside one `check axioms` on the same rules."""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, children_seconds, timed_cli, timed_process

from logicagent.grading import read_assignment
from logicagent.teaching.cave_rules import textbook
from logicagent.worlds.wumpus.variant import Variant

ASSIGNMENT = """
[[question]]
name = "rules"
kind = "axioms"
file = "rules.txt"
reference = "textbook"
points = 1

[[question]]
name = "proof"
kind = "proof"
file = "proof.txt"
premises = "premises.txt"
goal = "~P12"
points = 1
"""
PROOF = """\
1. B11 <=> (P12 | P21)                          premise
2. ~B11                                         premise
3. (B11 => P12 | P21) & (P12 | P21 => B11)      biconditional elimination 1
4. P12 | P21 => B11                             and-elimination 3
5. ~(P12 | P21)                                 modus tollens 4, 2
6. ~P12 & ~P21                                  De Morgan 5
7. ~P12                                         and-elimination {}
"""
STUDENTS, QUESTIONS = 300, 20
SET = "entailment", "validity", "count", "model", "truth-table", "cnf", "dnf", "translation"
DRAWN = *SET[:-1], "labels", "values", "policy", "proof"
WORDS = {
    "entailment": ["entailed", "refuted", "unknown"],
    "validity": ["valid", "unsatisfiable", "contingent"],
    "count": ["3", "4", "5", "6", "7", "8"],
}


def assignment(tables: list[dict[str, str]]) -> str:
    """From each question's keys, with their values written as in TOML."""
    return "".join(
        f'[[question]]\nname = "q{number}"\npoints = 1\n'
        + "".join(f"{key} = {value}\n" for key, value in table.items())
        for number, table in enumerate(tables, 1)
    )


def hand_in(folder: Path, student: str, answers: list[str], top: str = "") -> None:
    (folder / "class" / student).mkdir(parents=True)
    lines = (f"q{number}: {answer}\n" for number, answer in enumerate(answers, 1))
    (folder / "class" / student / "answers.txt").write_text(top + "".join(lines), "utf-8")


def set_question(kind: str, a: str, b: str, c: str, d: str) -> dict[str, str]:
    formula = f'"(({a} | {b}) => {c}) & ({c} => {d})"'
    keys = {
        "entailment": {"sentences": formula, "query": f'"{a} => {d}"'},
        "count": {"sentences": formula},
        "model": {"sentences": formula},
        "translation": {
            "text": '"A sentence."',
            "symbols": '{A = "a", B = "b", C = "c", D = "d"}',
            "key": formula,
        },
    }
    return {"kind": f'"{kind}"'} | keys.get(kind, {"formula": formula})


def set_answer(kind: str, symbols: list[str], rng: random.Random) -> str:
    """Each student has an order of their own, and a third of the formulas have a wrong sign."""
    if kind in WORDS:
        return rng.choice(WORDS[kind])
    if kind == "model":
        return ", ".join(rng.choice(["", "~"]) + symbol for symbol in rng.sample(symbols, 4))
    if kind == "truth-table":
        return "\n".join(" ".join([*row, rng.choice("TF")]) for row in product("TF", repeat=4))
    a, b, c, d = symbols
    parts, inner, outer = [[f"~{a}", c], [f"~{b}", c], [f"~{c}", d]], " | ", " & "
    if kind == "dnf":
        parts, inner, outer = [[f"~{a}", f"~{b}", f"~{c}"], [c, d]], " & ", " | "
    if rng.random() < 1 / 3:
        part = rng.choice(parts)
        part[0] = f"~{part[0]}".removeprefix("~~")
    rng.shuffle(parts)
    return outer.join(f"({inner.join(rng.sample(part, len(part)))})" for part in parts)


def marked(folder: Path) -> tuple[float, list[float]]:
    seconds, text = timed_cli("grade", folder / "a.toml", folder / "class", "--format", "json")
    return seconds, [student["total"] for student in json.loads(text)["students"]]


def set_for_all(folder: Path, rng: random.Random) -> Row:
    questions = [(kind, rng.sample("ABCD", 4)) for kind, _ in zip(cycle(SET), range(QUESTIONS))]
    tables = [set_question(kind, *symbols) for kind, symbols in questions]
    (folder / "a.toml").write_text(assignment(tables))
    for number in range(STUDENTS):
        hand_in(folder, f"s{number:03}", [set_answer(*question, rng) for question in questions])
    ours, totals = marked(folder)
    script = Path(__file__).with_name("plain_marker.py")
    peer, text = timed_process(sys.executable, script, folder / "a.toml", folder / "class")
    assert totals == json.loads(text)
    return Row(f"{STUDENTS} students × {QUESTIONS} questions", "CLI", ours, "sympy", peer, 2)


def drawn_for_each(folder: Path, rng: random.Random) -> Row:
    """A third of the answers are a neighbour's, and so mostly wrong."""
    kinds = [kind for kind, _ in zip(cycle(DRAWN), range(QUESTIONS))]
    tables = [{"kind": f'"{kind}"', "draw": '"medium"'} for kind in kinds]
    (folder / "a.toml").write_text(f"seed = {rng.randrange(10**6)}\n{assignment(tables)}")
    questions = read_assignment(folder / "a.toml").questions
    keys = [[str(q.exercise(f"s{n:03}").key()) for q in questions] for n in range(STUDENTS)]
    for number in range(STUDENTS):
        pairs = zip(keys[number], keys[number - 1])
        answers = [rng.choice([own, own, copied]) if number else own for own, copied in pairs]
        hand_in(folder, f"s{number:03}", answers, f"student: s{number:03}\n")
    ours, totals = marked(folder)
    assert totals[0] == QUESTIONS
    return Row(f"{STUDENTS} students × {QUESTIONS} drawn questions", "CLI", ours, target=10)


def make_class(folder: Path, students: int, rng: random.Random) -> list[int]:
    """Half of the rules lack a breeze or a stench, and half of the proofs cite a wrong line.
    Gives the totals."""
    (folder / "a.toml").write_text(ASSIGNMENT)
    (folder / "premises.txt").write_text("B11 <=> P12 | P21\n~B11")
    totals = []
    for number in range(students):
        rules = [str(rule.formula) for rule in textbook(Variant())]
        right_rules, right_proof = rng.random() < 0.5, rng.random() < 0.5
        if not right_rules:
            rules.remove(rng.choice([rule for rule in rules if "⇔" in rule]))
        rng.shuffle(rules)
        student = folder / "class" / f"{number:04}"
        student.mkdir(parents=True)
        (student / "rules.txt").write_text("\n".join(rules), "utf-8")
        (student / "proof.txt").write_text(PROOF.format(6 if right_proof else 4))
        totals.append(right_rules + right_proof)
    return totals


def rows(seed: int) -> Iterator[Row]:
    for case in set_for_all, drawn_for_each:
        with TemporaryDirectory() as scratch:
            yield case(Path(scratch), random.Random(seed))
    for students in 75, 300:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            totals = make_class(folder, students, random.Random(seed))
            ours, found = marked(folder)
            assert found == totals
            check = [sys.executable, "-m", "logicagent", "check", "axioms"]
            start = children_seconds()
            done = subprocess.run([*check, *folder.glob("class/*/rules.txt")], capture_output=True)
            assert done.returncode == 1  # some are wrong
            peer = children_seconds() - start
        work = f"{students} students' axioms and proofs"
        yield Row(work, "CLI", ours, "`check axioms`", peer, 1 / 3)
