"""What the page's fields hold at first, and the examples that it offers."""

import re
from collections.abc import Iterator

from logicagent import examples as shipped
from logicagent.teaching.proof_check.rules import NAMES, RULES, SWEEPING
from logicagent.worlds.gridworld import MAPS
from logicagent.worlds.wumpus.cave import TEXTBOOK

_BREEZES = """\
# A square is breezy exactly when a pit is beside it.
B11 <=> P12 | P21
B21 <=> P11 | P22 | P31
B12 <=> P11 | P22 | P13

# What the agent has found
~P11
~B11
B21
~B12
"""
_PROOF = """\
Goal: ~P12
1. B11 <=> P12 | P21   premise
2. ~B11                premise
3. P12 | P21 => B11    biconditional elimination 1
4. ~(P12 | P21)        modus tollens 2, 3
5. ~P12 & ~P21         De Morgan 4
6. ~P12                and-elimination 5
"""
_GRIDS = {name: rows.replace(" / ", "\n") for name, rows in MAPS.items()}
_GAME = dict.fromkeys(["moves", "labels", "quizzes", "review", "square"], "")
_CAVE = {"cave": str(TEXTBOOK), "step": "0", **_GAME}
_EXTRAS = {"--steps": "solution", "--entailed": "entailed", "--count": "models"}
_ASK = {"sentences": _BREEZES, "query": "P31", "method": "sat", "extra": ""}


def _shipped(command: str) -> Iterator[tuple[str, str, str]]:
    """The name, text and options of each shipped file whose heading says to try this command."""
    for name in shipped.names():
        text = shipped.text(name)
        if found := re.search(rf"# Try: logicagent {command} (.*)\n(# +logicagent .*\n)*", text):
            yield name, text.replace(found[0], ""), found[1]


def _extra(options: str) -> str:
    return next((extra for flag, extra in _EXTRAS.items() if flag in options), "")


_PUZZLES = {
    name: _ASK | {"sentences": text, "query": "", "extra": _extra(options)}
    for name, text, options in _shipped("ask")
}
_PLANS = {
    name: {"problem": text, "actions": " ".join(re.findall(r"--action (\w+)", options))}
    for name, text, options in _shipped("plan")
}

# Links store fields by these names, so a change of name or meaning needs a new version of link.
PLACES = {
    "cave": {
        **_CAVE, "truth": "on", "size": "4", "seed": "10", "axioms": "", "agent": "cautious",
        "formula": "", "mode": "watch", "quizzed": "",
    },
    "logic": {**_ASK, **_PLANS["river"], "task": "ask", "proof": _PROOF, "premises": ""},
    "planning": {
        "grid": _GRIDS["4x3"], "gamma": "1", "noise": "0.2", "reward": "-0.04",
        "solver": "vi", "sweep": "0", "backup": "",
    },
    "practice": {
        "kind": "entailment", "difficulty": "easy", "number": "1", "released": "",
        "works": "", "tries": "",
    },
}  # fmt: skip
FIELDS = {name: text for fields in PLACES.values() for name, text in fields.items()}
EXAMPLES = {  # for each list on the page, the fields that each example fills
    "caves": {"the textbook's cave": _CAVE},
    "puzzles": {"breezes": _ASK} | _PUZZLES,
    "plans": _PLANS,
    "grids": {name: {"grid": rows} for name, rows in _GRIDS.items()},
}
# These jobs are answered when the site is built, so the page shows them before Python has loaded.
JOBS = "cave:watch", "logic:ask", "logic:plan", "logic:check", "planning:sweep"


def proof_rules() -> list[tuple[str, list[str]]]:
    """For the page's help: each rule's name, with a short one if it has any, and its forms."""
    short = {rule: name.strip() for name, rule in reversed(NAMES.items()) if name.isupper()}
    return [
        (f"{rule} ({short[rule]})" if rule in short else rule, [form.text for form in forms])
        for rule, forms in RULES.items()
        if forms and rule not in SWEEPING
    ]
