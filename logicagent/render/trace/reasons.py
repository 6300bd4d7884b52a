"""The reasoning in a step: its clauses, the calls made to the solver, and why the labels hold."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from logicagent.render.blocks import Block, Labelled, Phrase, Pieces, indented
from logicagent.render.logic.steps import BY_ARGUMENT, NO_ARGUMENT, TOLD, argued, because
from logicagent.render.trace import MOST_LISTED, Scene, few, fluent_values, relabelled, shortened
from logicagent.trace.events import Step
from logicagent.wording import abridged, counted, plural, with_commas

_MOST_CLAUSES, _MOST_SYMBOLS = 8, 24
_MOST_PREMISES, _MOST_DEDUCTIONS = 5, 6  # in one explanation
_BRIEF = 60  # characters of grounds that are repeated rather than referred to
SQUARE = re.compile(r"-?\d+,-?\d+")
_EXTRA = re.compile(r"(?<!\w)_\d")  # the extra variables of Tseitin's encoding: _1, _2, …


def _entry(heading: Sequence[str], *lines: Sequence[str]) -> list[Block]:
    return [Pieces(heading, 3, hang=4), indented(Pieces(line, hang=2) for line in lines)]


def clauses(step: Step) -> Iterator[Block]:
    """What each told sentence became, the simplest first. A long encoding is summed up."""
    pairs = list(zip(step.told, step.clauses))
    pairs.sort(key=lambda pair: (any(map(_EXTRA.search, pair[1])), len(pair[1])))
    if same := [sentence for sentence, cnf in pairs if [sentence] == list(cnf)]:
        yield from _entry(["clauses already"], with_commas(abridged(same, _MOST_SYMBOLS)))
    for sentence, cnf in (pair for pair in pairs if pair[0] not in same):
        heading = [shortened(sentence), f"becomes {counted(len(cnf), 'clause')}"]
        if any(map(_EXTRA.search, cnf)):
            heading[-1] += " with extra variables"
        if len(cnf) > _MOST_CLAUSES:
            one = sentence.startswith("exactly(1,")
            heading[-1] += ", which allow just one true symbol" if one else ", which are left out"
            cnf = []
        yield from _entry(heading, *([clause] for clause in cnf))


def questions(step: Step) -> Iterator[Block]:
    """In full, the questions about what was relabelled. Then the others, by verdict."""

    def matters(ask: Mapping[str, Any]) -> bool:
        return bool(ask["label"] or (ask["about"] and step.labels.keys() >= set(ask["about"])))

    shown = list(filter(matters, step.asks))
    shown = sorted(shown, key=lambda ask: ask["label"] is None)[:MOST_LISTED]
    for ask in sorted(shown, key=lambda ask: ask["about"]):
        yield from question(ask)
    others: dict[str, list[str]] = {}
    for ask in step.asks:
        if ask not in shown:
            others.setdefault(ask["verdict"], []).append(ask["query"])
    if others:
        lines = ([f"{name}:", *with_commas(abridged(others[name], 6))] for name in sorted(others))
        yield from _entry(
            [f"{counted(len(step.asks) - len(shown), 'other question')}, in brief"], *lines
        )


def question(ask: Mapping[str, Any]) -> list[Block]:
    query, verdict = ask["query"], ask["verdict"]
    alpha = f"({query})" if " " in query else query
    denied = alpha.removeprefix("¬") if alpha.startswith("¬") else f"¬{alpha}"
    first = _call(denied, ask["counter_model"], "counter-model")
    *second, end = _call(alpha, ask["model"], "model")
    gives = ["gives [{}] {}".format(*ask["label"])] if ask["label"] else []
    return _entry([f"KB ⊨ {query}?", *gives], first, [*second, f"{end},", f"so {verdict}"])


def _call(assumed: str, model: list[str] | None, name: str) -> list[str]:
    if model is None:
        return [f"KB ∧ {assumed}:", "unsatisfiable"]
    true = with_commas(abridged(model, _MOST_SYMBOLS)) or ["nothing"]
    return [f"KB ∧ {assumed}:", name, "(true:", *true[:-1], f"{true[-1]})"]


def fluents(step: Step) -> Iterator[Block]:
    """Each fluent that has changed, with the successor-state axiom that says so."""
    values = fluent_values(step)
    for value, axiom in values.items():
        if axiom:
            yield from _entry([f"{value}, by", axiom])
    if still := [value for value, axiom in values.items() if not axiom]:
        yield Pieces(["and still", *with_commas(still)], hang=4)


def horizons(step: Step) -> Iterator[Block]:
    """What SATPlan tried."""
    tried = step.plan.get("horizons", ())
    if failed := [str(horizon) for horizon, found in tried if not found]:
        some = failed if len(failed) <= MOST_LISTED else [*failed[:3], "…", failed[-1]]
        yield from _entry([f"{plural(len(failed), 'horizon')} {', '.join(some)}: unsatisfiable"])
    for horizon in (horizon for horizon, found in tried if found):
        yield f"horizon {horizon}: satisfiable, and the model is the route"
    if sat := step.plan.get("sat"):  # which older traces lack
        yield Labelled("goal", [sat["goal"]], 7, level=0)
        yield Labelled("axiom", [Pieces(re.split("(?<=[⇔∨]) ", sat["axiom"]), hang=2)], 7, level=0)
        yield Labelled("model", [Pieces(abridged(sat["model"], _MOST_SYMBOLS), 3)], 7, level=0)


def labels(scene: Scene, step: Step) -> Iterator[Block]:
    """The first new labels with their reasons, and then a list of the others."""
    said = dict.fromkeys(fluent_values(step), "")
    for first, *others in scene.explained:
        for label in step.labels[first]:
            grounds = step.why[first].get(label, ())
            lines = [line for ground in grounds for line in explain(scene, ground, said, step.step)]
            lead = f"[{first}] {label}" if SQUARE.fullmatch(first) else f"{first} ({label})"
            yield Labelled(lead, lines or ["neither proved nor ruled out"])
        if others:
            yield Labelled("likewise", [_subjects(others)], 9, level=2)
    explained, rest = set(chain(*scene.explained)), dict[str, list[str]]()
    for subject in relabelled(step):
        if subject not in explained:
            rest.setdefault(" ".join(step.labels[subject]) or "no label", []).append(subject)
    yield from (Labelled(label, [_subjects(names)], 7) for label, names in rest.items())


def _subjects(subjects: Sequence[str]) -> Pieces:
    if all(map(SQUARE.fullmatch, subjects)):
        return Pieces(few([f"[{square}]" for square in subjects]))
    return Pieces(few(list(subjects)), 3)


def explain(scene: Scene, conclusion: str, said: dict[str, str], now: int = 0) -> Iterator[Block]:
    """The deduction of `conclusion`, after those of the nearest premises that the reader lacks.
    `said` collects what stands above in this step, which is by default the one that derived it.
    With each claim it keeps the form of any argument, so that a like one is not spelt out again."""
    now = now or scene.derived_at[conclusion]

    def place(claim: str) -> str:
        step = scene.shown_at.get(claim, now + 1)
        return "shown above" if claim in said else f"shown at step {step}" if step < now else ""

    def deduce(claims: list[str]) -> Iterator[Block]:
        for premise in scene.derived[claims[0]]["premises"]:
            if premise not in said and premise in (alike := lines.get(scene.basis(premise), [])):
                yield from deduce(alike)
        argument = scene.derived[claims[0]].get("argument") or ""
        form = str(argument).replace(claims[0].removeprefix("¬"), "α")
        if like := form and next((claim for claim in said if said[claim] == form), ""):
            yield Pieces([f"{claims[0]}, by the same argument as {like}"], hang=2)
        else:
            yield from _deduction(scene, claims, place)
        said.update(dict.fromkeys(claims, form))

    if conclusion in said:
        yield Pieces([f"{short_clause(conclusion)}, as above"], hang=2)
        return
    lines = {scene.basis(conclusion): [conclusion]}  # claims with one basis share a line
    needed = [conclusion]
    for claim in needed:  # which grows meanwhile
        for premise in scene.derived[claim]["premises"]:
            lacking = not (premise in needed or place(premise) or _evident(scene, premise))
            alike = lines.get(basis := scene.basis(premise), [])
            has_room = len(alike) < MOST_LISTED if alike else len(lines) < _MOST_DEDUCTIONS
            if lacking and has_room:
                lines[basis] = [*alike, premise]
                needed.append(premise)
    yield from deduce([conclusion])


def _deduction(scene: Scene, claims: Sequence[str], place: Callable[[str], str]) -> list[Block]:
    found, claim = scene.derived[claims[0]], _all_of(list(map(short_clause, claims)))
    meaning, cited = partial(_meaning, scene), partial(_cited, scene, place)
    if is_told(scene, claims[0]):
        return [because(claims[0], [scene.notes.get(found["sentences"][0]) or TOLD])]
    if found.get("argument"):
        return [(claim, BY_ARGUMENT), argued(found["argument"], meaning, cited)]
    claim += NO_ARGUMENT if "argument" in found else ""
    return [because(claim, [*map(meaning, found["sentences"]), *cited(found["premises"])])]


def _cited(scene: Scene, place: Callable[[str], str], premises: Sequence[str]) -> list[Phrase]:
    """Each premise with its grounds if they are brief, or else with where it was shown."""
    cited: list[Phrase] = []
    elsewhere: dict[str, list[str]] = {}
    for premise in premises:
        grounds = _evident(scene, premise)
        if is_told(scene, premise):
            cited.append(grounds)
        elif grounds and (len(grounds) <= _BRIEF or not place(premise)):
            cited.append(f"{premise}, since {grounds}")
        else:
            elsewhere.setdefault(place(premise) or "whose proof is left out", []).append(premise)
    cited += (f"{_all_of(claims)}, {where}" for where, claims in elsewhere.items())
    return abridged(cited, _MOST_PREMISES)


def _all_of(claims: Sequence[str]) -> str:
    *others, last = few(list(claims))
    return f"{', '.join(others)} and {last.removeprefix('and ')}" if others else last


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


def short_clause(conclusion: str) -> str:
    options = conclusion.split(" ∨ ")
    return conclusion if len(options) <= 6 else f"{options[0]} ∨ … ∨ {options[-1]}"
