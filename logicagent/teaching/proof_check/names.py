r"""Which rule a name means, however it is spelt, and which rules a teacher's list allows.

>>> rules_named("by M.P. on lines")
('modus ponens',)
>>> rules_named("&E") == rules_named("∧ Elim") == rules_named(r"$\land$ e")
True
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.teaching.proof_check.rules import DISCHARGING, GIVEN, LAWS, NAMES, RULES, SWEEPING

# Names that books use in more than one way, with the most usual meaning first.
_AMBIGUOUS = {
    "hypothesis, hyp, input": GIVEN,
    "contradiction": ("contradiction", "negation elimination"),
    "¬E": ("negation elimination", "double negation", "contradiction"),
    "∨E": ("or-elimination", "disjunctive syllogism"),
    "⇒ elimination": ("modus ponens", "implication elimination"),
    "⇔ introduction": ("biconditional introduction", "biconditional elimination"),
    "excluded middle, LEM, TND": ("excluded middle", "tautology"),
    "simplification, simp": ("and-elimination", "absorption"),
    "trans": ("contraposition", "hypothetical syllogism"),
    "taut": ("absorption", "tautology"),
    "counting": ("counting", "any counting"),
    "equivalence, equiv, logical equivalence, any equivalence": ("equivalence", *LAWS),
}
_CONNECTIVES = {
    "¬¬": r"¬¬|~~|double[ -]negation|not[ -]not|\\neg ?\\neg|\\lnot ?\\lnot",
    "⇔": r"<[=-]+>|[⇔↔⟺]|iff|biconditional|\\leftrightarrow|\\iff",
    "⇒": r"[=-]+>|[⇒→⟹⊃]|implication|implies|conditional|\\to|\\rightarrow|\\implies",
    "∧": r"[∧&^]|/\\|and|conjunction|\\land|\\wedge",
    "∨": r"[∨|v]|\\/|or|disjunction|\\lor|\\vee",
    "¬": r"[¬~!]|not|negation|\\neg|\\lnot",
    "⊥": r"⊥|_\|_|false|falsum|bottom|contradiction|\\bot",
    "⊤": r"⊤|true|\\top",
}
# Such as "and-elimination", "∧ Elim", "&E" or "∧ e".
_INTRO_OR_ELIM = re.compile(
    rf"(?<![a-z])(?:{'|'.join(f'({spellings})' for spellings in _CONNECTIVES.values())})"
    r"(?:[\s_-]*(?P<word>intro|elim)(?:duction|ination)?|[ -]?(?P<letter>[ie])[lr]?)(?![a-z])"
)
_WORD = re.compile(r"[^\W\d_]+|[^\w\s()\[\]{},.:;'+-]")
_FILLER = re.compile(
    r"by|from|on|of|the|and|with|between|to|using|via|appl\w+|lines?|steps?|laws?|rule|qed"
    r"|def|definition"
)
# The key of an assumption that says what it is for, such as "suppose, towards a contradiction".
_ASSUMED_FOR = re.compile(
    r"(?:(?:provisional|temporary)?(?:assum(?:ed?|ing|ption)|suppos(?:ed?|ition)|hypothesis)"
    r"(?:for|towards?|way)?|(?:for|towards?)(?=.{3}))(?:sake)?(?:an?)?"
    r"(?:opposite|contrary|negation|(?P<rule>.+))?"
)
_PURPOSES = {*DISCHARGING, "assumption"}  # the last as in "assume the negated goal"


def _spelt_out(found: re.Match[str]) -> str:
    sign = next(sign for sign, spelling in zip(_CONNECTIVES, found.groups()) if spelling)
    if sign == "⇒" and found["letter"] == "e":  # unlike "⇒ elimination", this is never the law
        return " mp "
    return f" {sign}{(found['word'] or found['letter'])[0]}{sign} "


def _key(name: str) -> str:
    """A rule's name, less what varies from one writer to the next."""
    name = _INTRO_OR_ELIM.sub(_spelt_out, name.lower().replace("$", ""))
    words = ["elimination" if word == "elim" else word for word in _WORD.findall(name)]
    return "".join(word for word in words if not _FILLER.fullmatch(word))


_NAMED: dict[str, tuple[str, ...]] = {"": ()}  # filler words alone name no rule
_NAMED |= {_key(name): (rule,) for name, rule in NAMES.items()}
_NAMED |= {_key(name): rules for names, rules in _AMBIGUOUS.items() for name in names.split(",")}


@lru_cache(maxsize=1024)
def rules_named(words: str) -> tuple[str, ...] | None:
    """The rules that these words may mean: none for mere filler, and None for unknown words."""
    key = _key(words)
    found = _ASSUMED_FOR.fullmatch(key)
    if found and (not found["rule"] or _PURPOSES.intersection(_NAMED.get(found["rule"], ()))):
        return _NAMED.get(key, ("assumption",))
    return _NAMED.get(key)


def unknown_rule(name: str) -> str:
    """What to say of a name that is no rule's."""
    near = get_close_matches(_key(name[:100]), filter(None, _NAMED), 1, 0.7)
    advice = f"do you mean {_NAMED[near[0]][0]}?" if near else "check proof --help lists them"
    return f"{name[:40]!r} names no rule; {advice}"


_STRICT = {rule for rule, schemas in RULES.items() if any(schema.is_strict for schema in schemas)}
_GROUPS = {"default": {*RULES} - {*SWEEPING}, "naturaldeduction": {*_STRICT, "double negation"}}
_COMES_WITH = {
    "resolution": {"CNF", "contradiction"},  # a refutation needs clauses, and an end
    "contradiction": {"negation introduction", "negation elimination"},
    "excluded middle": {"tautology"},
    "equivalence": {*LAWS, "any counting"},
    "entailment": set(RULES),
}


class AllowedRules(NamedTuple):
    """The teacher's name for a rule allows its usual meaning under any name, and its other
    meanings under that name alone."""

    rules: set[str]
    meanings: set[tuple[str, ...]]  # of each name that the teacher gave

    def permits(self, rule: str, meanings: tuple[str, ...] = ()) -> bool:
        return rule in self.rules or (meanings in self.meanings and rule not in SWEEPING)


def allowed_rules(names: str | Iterable[str] | None = None) -> AllowedRules:
    """The rules that a teacher names, in a list or with commas between them. "default" and
    "natural deduction" each stand for several. An unknown name is an InputError."""
    listed = "default" if names is None else names if isinstance(names, str) else ",".join(names)
    allowed = AllowedRules(set(), set())
    for name in filter(None, map(str.strip, listed.split(","))):
        if group := _GROUPS.get(_key(name)):
            allowed.rules.update(group)
        elif named := rules_named(name):
            allowed.rules.update({named[0], *_COMES_WITH.get(named[0], ())})
            allowed.meanings.add(named)
        else:
            raise InputError(unknown_rule(name))
    if not allowed.rules:
        raise InputError("the list of rules is empty; name at least one")
    return allowed
