"""Random premises and goals, made by working backwards with the rules that are allowed."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from random import Random

from logicagent.errors import InputError
from logicagent.kb import FALSE, Formula, all_of, symbols
from logicagent.kb.columns import rows_where
from logicagent.kb.proofs.rewrite import everywhere, flatten
from logicagent.kb.syntax.formula import as_literal
from logicagent.teaching.proof_check import allowed_rules, search
from logicagent.teaching.proof_check.names import AllowedRules
from logicagent.teaching.proof_check.rules import RULES, Schema

_STEPS = {"easy": 4, "medium": 6, "hard": 8}  # beside the premises; a short cut may save a few
_SYMBOLS = symbols("A B C D G H J K L M N P Q S")  # none reads as a rule, a constant or "or"
_MOST_TRIES = 400

Sequent = tuple[list[Formula], Formula]  # premises and a goal


def random_sequent(difficulty: str, rules: Sequence[str] | None, random: Random) -> Sequent:
    spare = _spare(_STEPS[difficulty], None if rules is None else tuple(rules))
    return _draw(_STEPS[difficulty], allowed_rules(rules), random) or spare


@cache
def _spare(steps: int, rules: tuple[str, ...] | None) -> Sequent:
    """For a student whose draw fails, so that rules are refused for the whole class or for none."""
    if sequent := _draw(steps, allowed_rules(rules), Random(0)):
        return sequent
    raise InputError(f"no proof of {steps} steps can be drawn with these rules")


def _draw(steps: int, allowed: AllowedRules, random: Random) -> Sequent | None:
    """Premises and a goal. The last steps may be a subproof, which assumes one premise."""
    schemas = [schema for _, schema in search.schemas(allowed) if _is_plain(schema)]
    endings = {"none": 0}  # and how many of the steps each stands for
    if allowed.permits("resolution") and not allowed.permits("modus ponens"):
        schemas = RULES["resolution"]
    elif steps > _STEPS["easy"]:
        endings |= {"conditional": 1} if allowed.permits("conditional proof") else {}
        refutes = all(map(allowed.permits, ["negation introduction", "negation elimination"]))
        endings |= {"negation": 2} if refutes else {}
    for tried in range(_MOST_TRIES if schemas else 0):
        ending = random.choice(list(endings))
        premises, goal = _worked_back(steps - endings[ending], schemas, 3 + tried // 40, random)
        if ending != "none":
            if not (literals := list(filter(as_literal, premises))):
                continue
            premises.remove(assumed := random.choice(literals))
            if ending == "negation":
                premises, goal = [*premises, ~goal], ~assumed
            else:
                goal = assumed >> goal
        if schemas is RULES["resolution"]:
            premises = [everywhere(flatten, premise) for premise in premises]
        if premises and "¬¬" not in f"{premises}{goal}" and _needs_all(premises, goal):
            return random.sample(premises, len(premises)), goal
    return None


def _is_plain(schema: Schema) -> bool:
    is_absurd = FALSE in (*schema.premises, schema.conclusion)
    return bool(schema.premises) and not (schema.is_law or schema.discharges or is_absurd)


def _worked_back(steps: int, schemas: Sequence[Schema], widest: int, random: Random) -> Sequent:
    """Work back from a goal. Each step replaces a premise with those of a rule that gives it, and
    makes none with more than `widest` symbols. There are no premises if it gets stuck."""
    fresh = random.sample(_SYMBOLS, len(_SYMBOLS))

    def literals() -> Iterator[Formula]:
        while True:  # a symbol that is used again may spoil the problem, which is then dropped
            fresh.append(symbol := fresh.pop(0))
            yield ~symbol if random.random() < 0.2 else symbol

    new = literals()
    shape = random.choice(schemas[:1] if schemas is RULES["resolution"] else schemas).conclusion
    goal = shape.substitute({v: fresh.pop() for v in shape.symbols()})
    premises = [goal]
    for _ in range(20 * steps):
        schema, old = random.choice(schemas), random.choice(premises)
        if (bound := next(search.matches(schema, schema.conclusion, old, {}), None)) is None:
            continue
        variables = all_of(schema.premises).symbols()
        if len(variables) - len(schema.conclusion.symbols()) + len(old.symbols()) > widest:
            continue
        for variable in (variable for variable in variables if variable not in bound):
            bound = bound | {variable: next(new)}
        premises.remove(old)
        premises += (search.instance(schema, premise, bound) for premise in schema.premises)
        if not (steps := steps - 1):
            return premises, goal
    return [], goal


def _needs_all(premises: Sequence[Formula], goal: Formula) -> bool:
    """Are the premises consistent, and does the goal fail without any one of them?"""
    used = all_of([*premises, goal]).symbols()
    without_one = ([*rest, ~goal] for rest in combinations(premises, len(premises) - 1))
    return all(rows_where(formulas, used) for formulas in [premises, *without_one])
