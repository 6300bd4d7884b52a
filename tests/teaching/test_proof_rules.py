"""The table of rules and its matcher, against truth tables and against version 0.2.0."""

import json
import random
import re
from itertools import product
from pathlib import Path

import pytest

from logicagent import InputError, parse
from logicagent.kb.proofs.proof import Rule
from logicagent.teaching.proof_check import check_proof
from logicagent.teaching.proof_check.rules import RULES

SCHEMAS = [(rule, schema) for rule, schemas in RULES.items() for schema in schemas]
LISTS = [None, "natural deduction", "resolution", "entailment"]


def entails(premises, conclusion):
    symbols = list({symbol for formula in [*premises, conclusion] for symbol in formula.symbols()})
    rows = (dict(zip(symbols, values)) for values in product([False, True], repeat=len(symbols)))
    return all(conclusion.holds(row) for row in rows if all(p.holds(row) for p in premises))


def random_formula(rng, depth=2):
    if not depth or rng.random() < 0.4:
        return rng.choice([*"ABCD", "~A", "~B", "~~C"])
    sign = rng.choice([" & ", " | ", " => ", " <=> ", " xor "])
    return f"{rng.choice(['', '~'])}({sign.join(random_formula(rng, depth - 1) for _ in 'ab')})"


def instance(schema, rng):
    values = {parse(variable): parse(random_formula(rng)) for variable in "αβγδ"}
    return [formula.substitute(values) for formula in (*schema.premises, schema.conclusion)]


def written(rule, schema, formulas):
    """A proof that ends in the step. A subproof gets to its end by modus ponens."""
    *premises, conclusion = formulas
    rows, cites = [f"{premise}  premise" for premise in premises], []
    for number, (text, premise) in enumerate(zip(schema.text.split(","), premises), 1):
        if "[" in text and len(premise.args) == 2:
            start, end = premise.args
            rows += [f"| {start}  assume", f"| {end}  MP {number}, {len(rows) + 1}"]
            cites.append(f"{len(rows) - 1}-{len(rows)}")
        else:
            cites.append(str(number))
    rows.append(f"{conclusion}  {rule} {', '.join(cites)}")
    return "\n".join(f"{number}. {row}" for number, row in enumerate(rows, 1))


def test_the_table_has_every_rule_that_a_prover_names():
    assert set(RULES) >= {rule.value for rule in Rule}


@pytest.mark.parametrize("rule, schema", SCHEMAS, ids=[schema.text for _, schema in SCHEMAS])
def test_each_schema_is_valid_and_its_instances_pass(rule, schema):
    assert entails(schema.premises, schema.conclusion)
    assert not schema.is_law or entails([schema.conclusion], schema.premises[0])
    rng = random.Random(schema.text)
    for _ in range(6):
        formulas = instance(schema, rng)
        for order in [formulas, formulas[::-1]][: 1 + schema.is_law]:
            text = written(rule, schema, order)
            if not (schema.is_law and order[0] == order[1]):
                assert check_proof(text) and check_proof(text, rules=["MP", rule]), text


@pytest.mark.parametrize(
    "cited, formula, rule",
    [
        ("A; B; C", "A & B & C", "∧I"),
        ("A", "A & A", "∧I"),
        ("A & B & C", "B", "∧E"),
        ("B", "A | B | C", "∨I"),
        ("A | B | C; A => D; B => D; C => D", "D", "∨E"),
        ("(A | B) | (C | D); A | B => X; C | D => X", "X", "∨E"),
        ("A | B | C | D; ~A; ~D", "B | C", "DS"),
        ("A <=> B", "B => A", "↔E"),
    ],
)
@pytest.mark.parametrize("rules", [None, "natural deduction, DS"])
def test_a_rule_takes_any_number_of_operands(cited, formula, rule, rules):
    rows = [f"{n}. {line}  premise" for n, line in enumerate(cited.split("; "), 1)]
    assert check_proof("\n".join([*rows, f"9. {formula}  {rule} 1-{len(rows)}"]), rules=rules)


def test_no_unsound_line_is_accepted(rounds=600):
    """Near misses: an instance of a schema with one sign changed, under any name and list."""
    rng, unsound = random.Random(0), 0
    for _ in range(rounds):
        rule, schema = rng.choice(SCHEMAS)
        formulas = instance(schema, rng)
        at = rng.randrange(len(formulas))
        old, new = rng.choice([("[A-D]", "B"), ("¬", ""), ("∧", "∨"), ("∨", "∧"), ("⇒", "⇔")])
        formulas[at] = parse(re.sub(old, new, str(formulas[at]), count=1))
        name = rng.choice([rule, rule, rng.choice(list(RULES)[2:])])
        checked = check_proof(written(name, schema, formulas), rules=rng.choice(LISTS))
        *premises, conclusion = formulas
        follows = entails(premises, conclusion)
        assert follows or not checked, checked.proof
        unsound += not follows
    assert unsound > rounds / 5


def verdict(*arguments):
    try:
        checked = check_proof(*arguments)
    except InputError as error:
        return f"refused at {error.line}"
    return f"proves {checked.conclusion}" if checked else f"wrong at {checked.fault.claim.number}"


def test_generated_proofs_keep_the_verdicts_of_version_0_2():
    """Each row is a proof, its KB, goal and rules, and what that version said of it."""
    rows = Path(__file__).with_name("proof_verdicts.jsonl").read_text("utf-8").splitlines()
    for *arguments, expected in map(json.loads, rows):
        assert verdict(*arguments) == expected, arguments[0]
