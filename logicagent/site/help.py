"""Help on the page, for a student who has read nothing."""

from logicagent.render.blocks import Block, Columns, Phrase, Verbatim, listed
from logicagent.render.blocks.html_writer import html
from logicagent.teaching.proof_check.rules import RULES, SWEEPING

NOTATION = {
    "~A": "¬A: not. The connectives are listed from the tightest to the loosest",
    "A & B": "A ∧ B: and",
    "A xor B": "A ⊕ B: one or the other, and not both",
    "A | B": "A ∨ B: or",
    "A => B": "A ⇒ B: implies",
    "A <=> B": "A ⇔ B: if and only if",
    "(Rain | P[1,2]) & True": "brackets group, and a name may have an index",
    "exactly(1, A, B, C)": "how many are true; also at_most and at_least",
    "Fog => Late  # fog slows us": "a comment, which explanations quote",
}
TEMPLATES = {
    "let N = 4": "a number",
    "let Pets = {cat, dog}": "a set; 1..N is one too",
    "forall x in 1..N: P[x] => B[x]": "one sentence for each x",
    "exists p in Pets: Has[p]": "Has[cat] ∨ Has[dog]",
    "forall x, y in 1..N where x < y: ~P[x] | ~P[y]": "for each pair that meets the condition",
    "exactly(1, P[x] for x in 1..N)": "a count over a set",
}
_PROOFS = (
    "Each line has a number, a formula, a rule and the numbers of the lines that it cites. "
    "[α … β] is a subproof: assume α, derive β, and cite the lines as a range, such as 2-4. "
    "A law (≡) applies in either direction, anywhere in a line."
)


def topics() -> dict[str, tuple[str, str]]:
    """The title and the HTML of each."""
    forms = {
        rule: [schema.text for schema in RULES[rule]] for rule in RULES if rule not in SWEEPING
    }
    rules: list[list[Phrase]] = [[rule, listed(texts, "; ")] for rule, texts in forms.items()]
    return {
        "notation": ("How to write formulas", html([_examples(NOTATION)])),
        "templates": ("Templates: one rule for many symbols", html([_examples(TEMPLATES)])),
        "rules": ("The rules of proof", html([_PROOFS, Columns([["rule", "form"], *rules])])),
    }


def _examples(meanings: dict[str, str]) -> Block:
    rows: list[list[Phrase]] = [[Verbatim(typed), words] for typed, words in meanings.items()]
    return Columns([["type", "for"], *rows])
