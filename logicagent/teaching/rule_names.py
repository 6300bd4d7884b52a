r"""What textbooks and students call the rules of inference, and which of them a teacher allows.

>>> [str(rule) for rule in rules_named(["by", "M.P.", "on", "lines"])]
['modus ponens']
>>> rules_named(["&E"]) == rules_named(["∧", "Elim"]) == rules_named([r"$\land$e"])
True
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from logicagent.errors import InputError
from logicagent.kb.proofs.proof import EQUIVALENCES, Rule

# Each of these can prove anything in a step or two, so it counts only if the teacher names it.
SWEEPING = Rule.EQUIVALENCE, Rule.ANY_COUNTING, Rule.ENTAILMENT

_OTHER_NAMES = {
    Rule.PREMISE: "premises, premiss, prem, PR, given, KB, axiom, fact",
    Rule.ASSUMPTION: "assume, assumed, AS, ass, assp, suppose, supposition, AIP, ACP, negated goal,"
    " negated query, negated conclusion, negation of goal, negation of query,"
    " negation of conclusion",
    Rule.CONTRADICTION: "proof by contradiction, PBC, indirect proof, IP, reductio,"
    " reductio ad absurdum, RAA, refutation",
    Rule.CONDITIONAL_PROOF: "CP, ⇒I, direct proof",
    Rule.OR_ELIMINATION: "cases, proof by cases",
    Rule.MODUS_PONENS: "MP, MPP",
    Rule.MODUS_TOLLENS: "MT, MTT",
    Rule.AND_ELIMINATION: "AE",
    Rule.AND_INTRODUCTION: "conjunction, conj",
    Rule.OR_INTRODUCTION: "addition, add",
    Rule.SYLLOGISM: "HS, hyp syll, hyp syllogism, chain rule, transitivity",
    Rule.DISJUNCTIVE_SYLLOGISM: "DS, disj syll, disj syllogism",
    Rule.NEGATION_ELIMINATION: "⊥I",
    Rule.EXPLOSION: "X, ⊥E, EFQ, ex falso, ex falso quodlibet",
    Rule.REITERATION: "R, reit, copy, repetition",
    Rule.RESOLUTION: "res, resolve, resolving, resolvent, unit resolution",
    Rule.CNF: "clause, clausal form, conversion to CNF",
    Rule.TAUTOLOGY: "⊤I",
    Rule.ENTAILMENT: "follows from, Taut Con, tautological consequence",
    Rule.COMMUTATIVITY: "commutative, commutation, comm",
    Rule.ASSOCIATIVITY: "associative, association, assoc",
    Rule.DOUBLE_NEGATION: "DN, DNE, DNI, ¬¬E, ¬¬I",
    Rule.CONTRAPOSITION: "contrapositive, transposition",
    Rule.IMPLICATION_ELIMINATION: "implication, impl, material implication",
    Rule.BICONDITIONAL_ELIMINATION: "biconditional",
    Rule.DE_MORGAN: "De Morgan's, DM, DeM",
    Rule.DISTRIBUTIVITY: "distribution, distributive, distribute, dist",
    Rule.ABSORPTION: "idempotence, factoring, identity, domination, complement",
}
# Names that books use in more than one way, with the most usual meaning first.
_AMBIGUOUS = {
    "hypothesis, hyp, input": (Rule.PREMISE, Rule.ASSUMPTION),
    "contradiction": (Rule.CONTRADICTION, Rule.NEGATION_ELIMINATION),
    "¬E": (Rule.NEGATION_ELIMINATION, Rule.DOUBLE_NEGATION, Rule.CONTRADICTION),
    "∨E": (Rule.OR_ELIMINATION, Rule.DISJUNCTIVE_SYLLOGISM),
    "⇒ elimination": (Rule.MODUS_PONENS, Rule.IMPLICATION_ELIMINATION),
    "⇔ introduction": (Rule.BICONDITIONAL_INTRODUCTION, Rule.BICONDITIONAL_ELIMINATION),
    "excluded middle, LEM, TND": (Rule.EXCLUDED_MIDDLE, Rule.TAUTOLOGY),
    "simplification, simp": (Rule.AND_ELIMINATION, Rule.ABSORPTION),
    "counting": (Rule.COUNTING, Rule.ANY_COUNTING),
    "equivalence, logical equivalence, any equivalence": (Rule.EQUIVALENCE, *EQUIVALENCES[:-1]),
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
# Such as "and-elimination", "∧ Elim" or "&E". In "P & E", the E is a symbol.
_INTRO_OR_ELIM = re.compile(
    rf"(?<![a-z])(?:{'|'.join(f'({each})' for each in _CONNECTIVES.values())})"
    r"(?:[\s_-]*(?P<word>intro|elim)(?:duction|ination)?"
    r"|(?:(?<=[a-z]{2}) |-)?(?P<letter>[ie])[lr]?)"
    r"(?![a-z])"
)
_FILLER = re.compile(
    r"by|from|on|of|the|and|with|between|to|using|via|appl\w+|lines?|steps?|laws?|rule|qed"
    r"|def|definition|\d+"
)
# The key of an assumption that says what it is for, such as "suppose, towards a contradiction".
_ASSUMED_FOR = re.compile(
    r"(?:(?:provisional|temporary)?(?:assum(?:ed?|ing|ption)|suppos(?:ed?|ition)|hypothesis)"
    r"(?:for|towards?|way)?|(?:for|towards?)(?=.{3}))(?:sake)?(?:an?)?"
    r"(?:opposite|contrary|negation|(?P<rule>.+))?"
)
_PURPOSES = {
    Rule.ASSUMPTION,  # as in "assume the negated goal"
    Rule.CONTRADICTION,
    Rule.NEGATION_INTRODUCTION,
    Rule.CONDITIONAL_PROOF,
    Rule.OR_ELIMINATION,
    Rule.BICONDITIONAL_INTRODUCTION,
}
_WORD = re.compile(r"[^\W\d_]+|\d+|[^\w\s()\[\]{},.:;'-]")


def _spelt_out(found: re.Match[str]) -> str:
    sign = next(sign for sign, spelling in zip(_CONNECTIVES, found.groups()) if spelling)
    if sign == "⇒" and found["letter"] == "e":  # unlike "⇒ elimination", this is never the law
        return " mp "
    return f" {sign}{(found['word'] or found['letter'])[0]}{sign} "


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    """A rule's name, less what varies from one writer to the next."""
    name = _INTRO_OR_ELIM.sub(_spelt_out, name.lower().replace("$", ""))
    words = ["elimination" if word == "elim" else word for word in _WORD.findall(name)]
    return "".join(word for word in words if not _FILLER.fullmatch(word))


_NAMED: dict[str, tuple[Rule, ...]] = {
    _key(name): (rule,)
    for rule in Rule
    for name in [rule.value, *_OTHER_NAMES.get(rule, "").split(",")]
}
_NAMED |= {_key(name): rules for names, rules in _AMBIGUOUS.items() for name in names.split(",")}
_NAMED[""] = ()


def rules_named(words: Iterable[str]) -> tuple[Rule, ...] | None:
    """The rules that these words may mean: none for mere filler, and None for unknown words."""
    key = _key(" ".join(words))
    found = _ASSUMED_FOR.fullmatch(key)
    if found and (not found["rule"] or _PURPOSES.intersection(_NAMED.get(found["rule"], ()))):
        return _NAMED.get(key, (Rule.ASSUMPTION,))
    return _NAMED.get(key)


def unknown_rule(name: str) -> str:
    """What to say of a name that is no rule's."""
    near = get_close_matches(_key(name[:100]), filter(None, _NAMED), 1, 0.7)
    advice = f"do you mean {_NAMED[near[0]][0]}?" if near else "check proof --help lists them"
    return f"{name[:40]!r} names no rule; {advice}"


_ALWAYS = frozenset({Rule.PREMISE, Rule.ASSUMPTION})
_DEFAULT = frozenset(Rule).difference(SWEEPING)
_NATURAL_DEDUCTION = "∧I, ∧E, ∨I, cases, ⇒I, ⇒E, ⇔I, ⇔E, ¬I, ⊥I, ⊥E, IP, DNE, R"
_COMES_WITH = {
    Rule.RESOLUTION: {Rule.CNF, Rule.CONTRADICTION},  # a refutation needs clauses, and an end
    Rule.CONTRADICTION: {Rule.NEGATION_INTRODUCTION, Rule.NEGATION_ELIMINATION},
    Rule.EXCLUDED_MIDDLE: {Rule.TAUTOLOGY},
    Rule.EQUIVALENCE: {*EQUIVALENCES, Rule.ANY_COUNTING},
    Rule.ENTAILMENT: set(Rule),
}


class Allowed(NamedTuple):
    """The rules that a proof may use. The teacher's name for a rule allows its usual meaning under
    any name, and its other meanings under that name alone."""

    rules: frozenset[Rule]
    meanings: frozenset[tuple[Rule, ...]]  # of each name that the teacher gave

    def permits(self, rule: Rule, meanings: tuple[Rule, ...] = ()) -> bool:
        return rule in self.rules or (meanings in self.meanings and rule not in SWEEPING)


def allowed_rules(names: str | Iterable[str] | None = None) -> Allowed:
    """The rules that a teacher names, in a list or with commas between them. "default" and
    "natural deduction" each stand for several. An unknown name is an InputError."""
    if names is None:
        return Allowed(_DEFAULT, frozenset())
    rules, meanings = set(_ALWAYS), set()
    listed = names if isinstance(names, str) else ",".join(names)
    listed = re.sub(r"(?i)natural[ -]deduction", _NATURAL_DEDUCTION, listed)
    for name in filter(None, map(str.strip, listed.split(","))):
        if name.lower() == "default":
            rules |= _DEFAULT
        elif named := rules_named([name]):
            rules |= {named[0], *_COMES_WITH.get(named[0], ())}
            meanings.add(named)
        else:
            raise InputError(unknown_rule(name))
    if rules == _ALWAYS and not meanings:
        raise InputError("the list of rules is empty; name at least one")
    return Allowed(frozenset(rules), frozenset(meanings))
