"""The solver's part of a step, in words: its clauses, the calls made to it, and what they gave."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from logicagent.render.trace.scene import shortened
from logicagent.trace.events import Step
from logicagent.wording import abridged, counted, plural, with_commas

_MOST_CLAUSES, _MOST_QUESTIONS, _MOST_SYMBOLS = 8, 12, 24
_EXTRA = re.compile(r"(?<!\w)_\d")  # the extra variables of Tseitin's encoding: _1, _2, …


class Entry(NamedTuple):
    """A heading and the lines under it. A line is a list of pieces that should not be broken."""

    heading: str
    lines: list[list[str]]


def clauses(step: Step) -> Iterator[Entry]:
    """What each told sentence became."""
    pairs = list(zip(step.told, step.clauses))
    if same := [sentence for sentence, made in pairs if [sentence] == list(made)]:
        yield Entry("clauses already", [with_commas(abridged(same, _MOST_SYMBOLS))])
    for sentence, made in pairs:
        if sentence not in same:
            shown = made if len(made) <= _MOST_CLAUSES else abridged(made, 3)
            lines = [[each] for each in shown]
            heading = f"{shortened(sentence)}   becomes {counted(len(made), 'clause')}"
            extra = any(_EXTRA.search(each) for each in made)
            yield Entry(f"{heading}   (_n is an extra variable)" if extra else heading, lines)


def questions(step: Step) -> Iterator[Entry]:
    """In full, the questions about what was relabelled. Then the others, by verdict."""
    shown = [ask for ask in step.asks if ask["label"] or _relabelled(step, ask)]
    shown = sorted(shown, key=lambda ask: ask["label"] is None)[:_MOST_QUESTIONS]
    yield from map(question, sorted(shown, key=lambda ask: ask["about"]))
    others: dict[str, list[str]] = {}
    for ask in step.asks:
        if ask not in shown:
            others.setdefault(ask["verdict"], []).append(ask["query"])
    if others:
        lines = [
            [f"{name}:", *with_commas(abridged(each, 6))] for name, each in sorted(others.items())
        ]
        yield Entry(f"{counted(sum(map(len, others.values())), 'other question')}", lines)


def fluents(step: Step) -> Iterator[Entry]:
    """Each fluent that has changed, and the successor-state axiom that says so."""
    for each in step.fluents:
        if each["change"]:
            yield Entry(f"{each['change']}, by   {each['axiom']}", [])


def horizons(step: Step) -> Iterator[Entry]:
    """What SATPlan tried."""
    tried = step.plan.get("horizons", ())
    if failed := [str(horizon) for horizon, found in tried if not found]:
        some = failed if len(failed) <= _MOST_QUESTIONS else [*failed[:3], "…", failed[-1]]
        yield Entry(f"{plural(len(failed), 'horizon')} {', '.join(some)}: unsatisfiable", [])
    for horizon in (horizon for horizon, found in tried if found):
        yield Entry(f"horizon {horizon}: satisfiable, and the model is the route", [])


def _relabelled(step: Step, ask: Mapping[str, Any]) -> bool:
    return bool(ask["about"]) and all(each in step.labels for each in ask["about"])


def question(ask: Mapping[str, Any]) -> Entry:
    query, verdict = ask["query"], ask["verdict"]
    alpha = f"({query})" if " " in query else query
    denied = alpha.removeprefix("¬") if alpha.startswith("¬") else f"¬{alpha}"
    lines = [_call(denied, ask["counter_model"], "counter-model")]
    if verdict != "entailed":
        lines.append(_call(alpha, ask["model"], "model"))
    lines[-1][-1] += ","
    lines[-1].append(f"so {verdict}")
    label = "   gives [{}] {}".format(*ask["label"]) if ask["label"] else ""
    return Entry(f"KB ⊨ {query}?{label}", lines)


def _call(assumed: str, model: list[str] | None, name: str) -> list[str]:
    if model is None:
        return [f"KB ∧ {assumed}:", "unsatisfiable"]
    true = with_commas(abridged(model, _MOST_SYMBOLS)) or ["nothing"]
    return [f"KB ∧ {assumed}:", name, "(true:", *true[:-1], f"{true[-1]})"]
