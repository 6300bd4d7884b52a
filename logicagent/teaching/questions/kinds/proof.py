"""A proof of a goal from premises, by the rules that the teacher allows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property, reduce
from itertools import combinations
from operator import and_
from random import Random

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb import FALSE, Formula, KnowledgeBase, all_of, symbols
from logicagent.kb.columns import column, every_row, symbol_columns
from logicagent.kb.proofs.rewrite import everywhere, flatten
from logicagent.kb.syntax.formula import as_literal
from logicagent.kb.wording import spelling
from logicagent.render.blocks import Block, Bracketed, indented
from logicagent.render.logic import proof_check
from logicagent.source import Source
from logicagent.teaching.proof_check import (
    CheckedProof,
    allowed_rules,
    check_proof,
    reading,
    search,
)
from logicagent.teaching.proof_check.names import AllowedRules
from logicagent.teaching.proof_check.rules import DISCHARGING, RULES, Schema
from logicagent.teaching.proof_check.subproofs import lines
from logicagent.teaching.questions.exercise import Blank, Exercise, Hint, Mark, ReadBack
from logicagent.teaching.questions.keys import Keys
from logicagent.teaching.questions.sentences import formulas_of, knowledge_in
from logicagent.teaching.questions.written import as_meant, uses_xor

_STEPS = {"easy": 4, "medium": 6, "hard": 8}  # beside the premises; a short cut may save a few
_SYMBOLS = symbols("A B C D G H J K L M N P Q S")  # none reads as a rule, a constant or "or"
_MOST_TRIES = 400
_MOST_COPIED = 12  # premises, with which a blank starts. Of more, a proof needs only some

Argument = tuple[list[Formula], Formula]  # premises and a goal


@dataclass(frozen=True)
class ProofExercise(Exercise[CheckedProof]):
    premises: KnowledgeBase
    goal: Formula
    rules: Sequence[str] | None

    kind = "proof"
    feedback_shows_key = False
    keys = "premises", "sentences", "goal", "rules"
    no_key = "No proof was found, so there is no key. Check that the rules can prove the question"

    @classmethod
    def set_by(cls, keys: Keys) -> "ProofExercise":
        name, sentences = keys.get("premises", str, None), keys.get("sentences", (str, list), None)
        if name and sentences:
            raise InputError("give either premises, which is a file, or sentences")
        premises = KnowledgeBase.load(keys.file(name)) if name else KnowledgeBase()
        premises = knowledge_in(keys) if sentences else premises
        goal = premises.read(keys.get("goal", str))
        if not premises.entails(goal):
            raise InputError(f"the goal {goal} does not follow from the premises")
        return cls(premises, goal, _rules(keys))

    @classmethod
    def drawn(cls, level: str, random: Random, keys: Keys) -> "ProofExercise":
        rules = _rules(keys)
        spare = _spare(_STEPS[level], None if rules is None else tuple(rules))
        premises, goal = _draw(_STEPS[level], allowed_rules(rules), random) or spare
        return cls(KnowledgeBase(*premises), goal, rules)

    def problem(self) -> Iterable[Block]:
        if self.premises:
            yield "Prove ", self.goal, " from these premises:"
            yield indented(formulas_of(self.premises))
        else:
            yield "Prove ", self.goal, " from no premises."
        if self.rules is not None:
            yield f"Use only these rules: {', '.join(self.rules)}."

    def blank(self) -> Blank:
        allowed = allowed_rules(self.rules)
        rule = "modus ponens" if allowed.permits("modus ponens") else "RULE"
        how = [
            f'Write each line like "3. Y  {rule} 1, 2", with the lines that it cites. The reason '
            "may also be premise or assumption. Write a contradiction as False."
        ]
        if allowed.permits("resolution"):
            how += ["To refute, assume the negated goal, get clauses by CNF, and end at False."]
        if any(map(allowed.permits, DISCHARGING)):
            how += ['Give each subproof line a bar, as in "4. | X  assumption". Cite it as 4-6.']
        premises = enumerate(
            formulas_of(self.premises) if len(self.premises) <= _MOST_COPIED else (), 1
        )
        start = "".join(f"{number}. {premise}   premise\n" for number, premise in premises)
        return Blank("proof", how, given=self._problem, start=start)

    def key(self) -> str | None:
        return search.written(self._proof) or None

    @cached_property
    def _proof(self) -> list[search.Row]:
        return search.finished([], self.premises, self.goal, self.rules)

    @cached_property
    def _problem(self) -> Formula:
        return all_of([*formulas_of(self.premises), self.goal])

    def _as_meant(self, answer: Source) -> Source:
        problem = self._problem
        names = {spelling(symbol.name) for symbol in problem.symbols()}

        def apart(found: re.Match[str]) -> str:  # B(1,2) may be a symbol, and MP(1,2) is none
            is_symbol = spelling(f"{found[1]}[{found[2]}]") in names
            return found[0] if is_symbol else f"{found[1]} ({found[2]})"

        text = re.sub(r"\b(\w+)\(([\d,\s]+)\)", apart, answer.text)
        return as_meant(Source(text, answer.name), problem.symbols(), uses_xor(problem))

    def read(self, answer: Source) -> CheckedProof:
        return check_proof(self._as_meant(answer), self.premises, self.goal, self.rules)

    @classmethod
    def read_back(cls, answer: Source, given: Formula) -> ReadBack:
        bare = cls(KnowledgeBase(given), given, None)
        for claim in reading.read(bare._as_meant(answer), bare.premises, given).claims:
            yield claim.line.number, (f"{claim.number}. ", Bracketed(claim.formula))

    def right_lines(self, answer: Source) -> int:
        return len(self.read(answer).proof)

    def judge(self, answer: CheckedProof) -> Mark:
        fault, feedback = answer.fault, list(proof_check.describe(answer))
        if fault is None:
            return Mark(1, "correct", feedback)
        if fault.hangs_on_spelling:
            raise fault.claim.line.error(fault.hint)
        own = [symbol.name for symbol in self._problem.symbols()]
        for name in (symbol.name for symbol in fault.claim.formula.symbols()):
            if name not in own and (near := get_close_matches(name, own, 1, cutoff=0.75)):
                raise fault.claim.line.error(f"the question has no {name}; do you mean {near[0]}?")
        return Mark(0, f"line {fault.claim.number} is wrong", feedback, fault.mistake)

    def next_step(self, so_far: str) -> Hint | None:
        problem = self.premises, self.goal, self.rules
        rows = search.right_rows(self._as_meant(Source(so_far)), *problem)
        if not (proof := search.finished(rows, *problem)):
            return None
        kept = search.shared(proof, rows)
        if kept == len(proof):
            end = f"Line {rows[kept - 1].number} finishes the proof."
            return Hint("Look for a line that finishes the proof.", end, search.written(proof))
        if kept >= limits.DERIVATION_LINES:  # later lines are not read for a hint
            return Hint("This proof is long.", "Compare with a whole one.", search.written(proof))
        row, start = proof[kept], f"Go on from line {rows[kept - 1].number}. " if kept else ""
        if cited := row.reason.cited:
            look = f"See what follows from {lines([int(number) for number in cited])}."
        elif row.reason.rules == ("assumption",):
            look = "Think what you could assume."
        elif row.reason.rules == ("premise",):
            look = "You will need a premise that is not written down yet."
        else:
            look = "Look for a line that needs no earlier one."
        step = f"{start}Line {row.number} is ", row.formula, f" ({row.why})."
        return Hint(start + look, step, search.written(proof[: kept + 1]))


def _rules(keys: Keys) -> list[str] | None:
    if (rules := keys.get("rules", (list, str), None)) is None:
        return None
    names = [rules] if isinstance(rules, str) else list(map(str, rules))
    allowed_rules(names)
    return names


@cache
def _spare(steps: int, rules: tuple[str, ...] | None) -> Argument:
    """For a student whose draw fails, so that rules are refused for the whole class or for none."""
    if argument := _draw(steps, allowed_rules(rules), Random(0)):
        return argument
    raise InputError(f"no proof of {steps} steps can be drawn with these rules")


def _draw(steps: int, allowed: AllowedRules, random: Random) -> Argument | None:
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
        premises, goal = _argument(steps - endings[ending], schemas, 3 + tried // 40, random)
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


def _argument(steps: int, schemas: Sequence[Schema], widest: int, random: Random) -> Argument:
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
    known, every = symbol_columns(used), every_row(len(used))
    tables, false = [column(p, known, every) for p in premises], every ^ column(goal, known, every)
    all_but_one = combinations(tables, len(tables) - 1)
    return bool(reduce(and_, tables)) and all(reduce(and_, rest, false) for rest in all_but_one)
