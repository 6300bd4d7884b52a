"""The reasoning in a step: its clauses, the calls made to the solver, and why the labels hold."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from logicagent.render.blocks import Block, Labelled, Phrase, Pieces, indented
from logicagent.render.logic.steps import TOLD, because, shown_at
from logicagent.render.trace import MOST_LISTED, Scene, few, shortened
from logicagent.trace.events import Step
from logicagent.wording import abridged, counted, plural, with_commas

_MOST_CLAUSES, _MOST_SYMBOLS = 8, 24
_MOST_EXPLAINED = 8  # labels in one step; the rest are only listed
_MOST_PREMISES, _MOST_DEDUCTIONS = 5, 4  # in one explanation
_EXTRA = re.compile(r"(?<!\w)_\d")  # the extra variables of Tseitin's encoding: _1, _2, …


def _entry(heading: Sequence[str], *lines: Sequence[str]) -> list[Block]:
    return [Pieces(heading, 3, hang=4), indented(Pieces(line, hang=2) for line in lines)]


def clauses(step: Step) -> Iterator[Block]:
    """What each told sentence became."""
    pairs = list(zip(step.told, step.clauses))
    if same := [sentence for sentence, cnf in pairs if [sentence] == list(cnf)]:
        yield from _entry(["clauses already"], with_commas(abridged(same, _MOST_SYMBOLS)))
    for sentence, cnf in pairs:
        if sentence not in same:
            heading = [shortened(sentence), f"becomes {counted(len(cnf), 'clause')}"]
            if any(map(_EXTRA.search, cnf)):
                heading.append("(_n is an extra variable)")
            shown = cnf if len(cnf) <= _MOST_CLAUSES else abridged(cnf, 3)
            yield from _entry(heading, *([clause] for clause in shown))


def questions(step: Step) -> Iterator[Block]:
    """In full, the questions about what was relabelled. Then the others, by verdict."""
    relabelled = step.labels.keys()
    shown = [ask for ask in step.asks if ask["label"] or set() < {*ask["about"]} <= relabelled]
    shown = sorted(shown, key=lambda ask: ask["label"] is None)[:MOST_LISTED]
    for ask in sorted(shown, key=lambda ask: ask["about"]):
        yield from question(ask)
    others: dict[str, list[str]] = {}
    for ask in step.asks:
        if ask not in shown:
            others.setdefault(ask["verdict"], []).append(ask["query"])
    if others:
        lines = ([f"{name}:", *with_commas(abridged(others[name], 6))] for name in sorted(others))
        yield from _entry([counted(sum(map(len, others.values())), "other question")], *lines)


def question(ask: Mapping[str, Any]) -> list[Block]:
    query, verdict = ask["query"], ask["verdict"]
    alpha = f"({query})" if " " in query else query
    denied = alpha.removeprefix("¬") if alpha.startswith("¬") else f"¬{alpha}"
    calls = [_call(denied, ask["counter_model"], "counter-model")]
    if verdict != "entailed":
        calls.append(_call(alpha, ask["model"], "model"))
    calls[-1][-1:] = f"{calls[-1][-1]},", f"so {verdict}"
    gives = ["gives [{}] {}".format(*ask["label"])] if ask["label"] else []
    return _entry([f"KB ⊨ {query}?", *gives], *calls)


def _call(assumed: str, model: list[str] | None, name: str) -> list[str]:
    if model is None:
        return [f"KB ∧ {assumed}:", "unsatisfiable"]
    true = with_commas(abridged(model, _MOST_SYMBOLS)) or ["nothing"]
    return [f"KB ∧ {assumed}:", name, "(true:", *true[:-1], f"{true[-1]})"]


def fluents(step: Step) -> Iterator[Block]:
    """Each fluent that has changed, and the successor-state axiom that says so."""
    for fluent in step.fluents:
        if fluent["change"]:
            yield from _entry([f"{fluent['change']}, by", fluent["axiom"]])


def horizons(step: Step) -> Iterator[Block]:
    """What SATPlan tried."""
    tried = step.plan.get("horizons", ())
    if failed := [str(horizon) for horizon, found in tried if not found]:
        some = failed if len(failed) <= MOST_LISTED else [*failed[:3], "…", failed[-1]]
        yield from _entry([f"{plural(len(failed), 'horizon')} {', '.join(some)}: unsatisfiable"])
    for horizon in (horizon for horizon, found in tried if found):
        yield f"horizon {horizon}: satisfiable, and the model is the route"


def relabelled(step: Step) -> list[str]:
    """The subjects with new labels. Certainties come first, since the doubts rest on them."""

    def rank(subject: str) -> int:
        labels = step.labels[subject]
        return min((0 if "!" in sign else 2 if "?" in sign else 1 for sign in labels), default=3)

    return sorted(step.labels, key=rank)


def labels(scene: Scene, step: Step) -> Iterator[Block]:
    """The first new labels with their reasons, and then a list of the others."""
    subjects = relabelled(step)
    alike: dict[object, list[str]] = {}  # where there are many, those with one reason go together
    for subject in filter(step.why.__contains__, subjects):
        reason = _reason(scene, step, subject) if len(subjects) > _MOST_EXPLAINED else subject
        alike.setdefault(reason, []).append(subject)
    said: set[str] = set()
    explained = set()
    for first, *others in list(alike.values())[:_MOST_EXPLAINED]:
        explained.update([first, *others])
        for label in step.labels[first]:
            grounds = step.why[first].get(label, ())
            lines = [line for ground in grounds for line in explain(scene, ground, said)]
            yield Labelled(f"[{first}] {label}", lines or ["neither proved nor ruled out"])
        if others:
            yield Labelled("likewise", [Pieces(few([f"[{name}]" for name in others]))], 9, level=2)
    rest: dict[str, list[str]] = {}
    for subject in subjects:
        if subject not in explained:
            rest.setdefault(" ".join(step.labels[subject]) or "no label", []).append(f"[{subject}]")
    for label, names in rest.items():
        yield Labelled(label, [Pieces(few(names))], 7)


def _reason(scene: Scene, step: Step, subject: str) -> object:
    """Equal for subjects whose labels follow from the same sentences and premises."""
    found = [scene.derived[ground] for grounds in step.why[subject].values() for ground in grounds]
    return *step.labels[subject], *((*last["sentences"], *last["premises"]) for last in found)


def explain(scene: Scene, conclusion: str, said: set[str]) -> Iterator[Pieces]:
    """The deduction of `conclusion`, after that of each premise that is new and not self-evident.
    `said` collects the conclusions that have been explained."""
    step = scene.derived_at[conclusion]
    needed = [conclusion]
    for claim in needed:  # which grows meanwhile
        for premise in scene.derived[claim]["premises"][:_MOST_PREMISES]:
            new = scene.derived_at[premise] == step and premise not in {*said, *needed}
            if new and not _evident(scene, premise) and len(needed) < _MOST_DEDUCTIONS:
                needed.append(premise)
    for claim in reversed(needed):
        above = Pieces([f"{short(claim)}, as above"], hang=2)
        yield above if claim in said else _deduction(scene, claim)
        said.add(claim)


def _deduction(scene: Scene, conclusion: str) -> Pieces:
    numbers, premises = (scene.derived[conclusion][part] for part in ("sentences", "premises"))
    if is_told(scene, conclusion):
        return because(conclusion, [scene.notes.get(numbers[0]) or TOLD])
    cited = abridged((_premise(scene, claim) for claim in premises), _MOST_PREMISES, len(premises))
    return because(short(conclusion), [*(_meaning(scene, number) for number in numbers), *cited])


def _premise(scene: Scene, premise: str) -> Phrase:
    if grounds := _evident(scene, premise):
        return grounds if is_told(scene, premise) else f"{premise}, since {grounds}"
    return shown_at(premise, [scene.derived_at[premise]])


def _evident(scene: Scene, conclusion: str) -> str:
    """The facts that give a conclusion at once, if they are few."""
    numbers, premises = (scene.derived[conclusion][part] for part in ("sentences", "premises"))
    if is_told(scene, conclusion):
        return _meaning(scene, numbers[0])
    if len(premises) > 2 or not all(is_told(scene, premise) for premise in premises):
        return ""
    facts = [_evident(scene, premise) for premise in premises]
    # Only a rule with no meaning in words, such as a breeze rule, goes without saying.
    rules = [_meaning(scene, number) for number in numbers if scene.notes.get(number) or not facts]
    return " and ".join(rules + facts) if len(rules + facts) <= 2 else ""


def _meaning(scene: Scene, number: int) -> str:
    """A sentence in words, where they have been given, and else its formula."""
    return scene.notes.get(number) or scene.sentences[number]


def is_told(scene: Scene, conclusion: str) -> bool:
    numbers = scene.derived[conclusion]["sentences"]
    return len(numbers) == 1 and scene.sentences[numbers[0]] == conclusion


def short(conclusion: str) -> str:
    options = conclusion.split(" ∨ ")
    return conclusion if len(options) <= 6 else f"{options[0]} ∨ … ∨ {options[-1]}"
