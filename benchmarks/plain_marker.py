"""Marks answers.txt as a teacher's own script would, with sympy, and prints the totals as JSON.

It reads only tidy answers, gives no feedback, and works out each key just once.
"""

import json
import re
import sys
from itertools import product
from pathlib import Path

from sympy import And, Not, Xor, sympify
from sympy.logic.boolalg import is_cnf, is_dnf
from sympy.logic.inference import satisfiable

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def parse(text):
    """Python's >> binds more tightly than =>, so the formulas are fully bracketed."""
    return And(*(sympify(part.replace("=>", ">>")) for part in text.split(";")))


def checker(question):
    """A function from an answer to its share of the points."""
    kind = question["kind"]
    formula = parse(question.get("formula") or question.get("sentences") or question["key"])
    symbols = sorted(formula.free_symbols, key=str)
    rows = product((True, False), repeat=len(symbols))
    table = {row: bool(formula.subs(dict(zip(symbols, row)))) for row in rows}

    def equivalent(answer, has_form=lambda _: True):
        given = parse(answer)
        return has_form(given) and not satisfiable(Xor(given, formula))

    def is_model(answer):
        literals = parse(answer.replace(",", ";"))
        return bool(satisfiable(literals)) and not satisfiable(literals & ~formula)

    def share_of_rows(answer):
        given = [[value == "T" for value in line.split()] for line in answer.splitlines()]
        return sum(table[tuple(row[:-1])] == row[-1] for row in given) / len(table)

    if kind == "entailment":
        query = parse(question["query"])
        may_hold, may_fail = (bool(satisfiable(formula & case)) for case in (query, Not(query)))
        verdict = ["inconsistent", "refuted", "entailed", "unknown"][2 * may_hold + may_fail]
        return lambda answer: answer == verdict
    models = sum(table.values())
    validity = {0: "unsatisfiable", len(table): "valid"}.get(models, "contingent")
    return {
        "validity": lambda answer: answer == validity,
        "count": lambda answer: int(answer) == models,
        "model": is_model,
        "truth-table": share_of_rows,
        "cnf": lambda answer: equivalent(answer, is_cnf),
        "dnf": lambda answer: equivalent(answer, is_dnf),
        "translation": equivalent,
    }[kind]


def total(folder, checkers):
    parts = re.split(r"(?m)^(q\d+):", (folder / "answers.txt").read_text("utf-8"))
    return sum(checkers[name](text.strip()) for name, text in zip(parts[1::2], parts[2::2]))


if __name__ == "__main__":
    questions = tomllib.loads(Path(sys.argv[1]).read_text("utf-8"))["question"]
    checkers = {question["name"]: checker(question) for question in questions}
    print(json.dumps([total(folder, checkers) for folder in sorted(Path(sys.argv[2]).iterdir())]))
