"""A trace as a LaTeX document: for each step that teaches something, the map and a derivation.

A step uses only standard environments and the TikZ styles, so it can be pasted into slides.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from logicagent.kb import Symbol
from logicagent.render import latex_text
from logicagent.render.grid import tikz
from logicagent.render.trace import asks, maps, text
from logicagent.render.trace.reasons import explain, is_told, short
from logicagent.render.trace.scene import Scene, heat_maps, shortened
from logicagent.trace.events import End, Event, Start, Step

_SYMBOL = re.compile(r"\b([A-Za-z][A-Za-z0-9]*\[\d+(?:,\d+)*\])")
_LONGEST = 2000  # characters in one sentence or note; TeX reads lines of limited length
_MOST_EXPLAINED = 8


def document(events: Iterable[Event], reveal: bool = False) -> str:
    return latex_text.document(_body(iter(events), reveal), tikz.PREAMBLE)


def prose(words: str) -> str:
    """Text in which symbols such as P[1,2] are set as mathematics."""
    parts = _SYMBOL.split(words if len(words) <= _LONGEST else f"{words[:_LONGEST]}…")
    parts[::2] = map(latex_text.escape, parts[::2])
    parts[1::2] = (latex_text.math(Symbol(name)) for name in parts[1::2])
    return "".join(parts)


def _body(events: Iterator[Event], reveal: bool) -> Iterator[str]:
    scene = Scene.opening(events)
    derivation = _Derivation(scene)
    yield from _header(scene.start, reveal)
    for event in scene.follow(events):
        yield from _paragraph(" ".join(text.walks(scene.walk, event.at)))
        if isinstance(event, End):
            yield r"\subsection*{The end}"
            yield from (line for each in text.ending(event) for line in _paragraph(each))
        else:
            yield from _step(scene, event, derivation, reveal)


def _paragraph(words: str, lead: str = "") -> list[str]:
    bold = rf"\textbf{{{lead}}} " if lead else ""
    return ["", bold + prose(words)] if words else []


def _header(start: Start, reveal: bool) -> Iterator[str]:
    yield r"\raggedright"
    yield rf"\section*{{{prose(f'{start.title}, {start.agent} agent')}}}"
    if start.squares:
        yield "The circle is the agent, and white squares have been visited."
    things = start.map_legend if reveal else maps.public_legend(start)
    for sign, meaning in [*start.legend.items(), *things.items()]:
        yield rf"\textbf{{{prose(sign)}}}:~{prose(meaning)}."
    yield from _paragraph(start.percept_key, "Percept")


def _step(scene: Scene, step: Step, derivation: "_Derivation", reveal: bool) -> Iterator[str]:
    at = f", at {text.value(step.at)}" if step.at else ""
    yield from ("", f"% Step {step.step}")
    yield rf"\subsection*{{{prose(f'Step {step.step}{at}')}}}"
    if step.told or step.labels or heat_maps(step) or step.step == 1:
        yield from maps.in_tikz(scene, reveal, heat_maps(step))
    yield from _paragraph(text.value(step.percept), "Percept")
    yield from _listed(derivation.lines(step))
    yield from _entries("CNF", asks.clauses(step))
    yield from _entries("Ask", asks.questions(step))
    yield from _entries("Now", asks.fluents(step))
    yield from _labels(scene, step)
    yield from _entries("SATPlan", asks.horizons(step))
    choices = [f"{each} ({worth:.5g})" for each, worth in step.plan.get("choices", ())]
    yield from _paragraph("; ".join(choices), "Weighed")
    if step.plan:
        words = text.plan_words(step.plan["reason"], step.plan["actions"])
        yield from _paragraph(" ".join(words), "Plan")
    else:
        yield from _paragraph(text.action_of(step), "Action")
    yield from _paragraph(step.remark, "Then")


def _entries(lead: str, entries: Iterable[asks.Entry]) -> Iterator[str]:
    for heading, lines in entries:
        yield from _paragraph(heading, lead)
        yield from _listed(("", prose(" ".join(line))) for line in lines)


def _listed(items: Iterable[tuple[str, str]]) -> list[str]:
    lines = [rf"\item[{{{label}}}] {item}" for label, item in items]
    opening = r"\begin{list}{}{\leftmargin=4em \labelwidth=3.5em \itemsep=0pt \parsep=0pt}"
    return [opening, *lines, r"\end{list}"] if lines else []


def _labels(scene: Scene, step: Step) -> Iterator[str]:
    changed = text.changed_labels(step)
    said: set[str] = set()
    for subject, labels in changed[:_MOST_EXPLAINED]:
        grounds = [each for label in labels for each in step.why.get(subject, {}).get(label, ())]
        phrases = [" ".join(each) for ground in grounds for each in explain(scene, ground, said)]
        lead = prose(f"[{subject}] {' '.join(labels) or 'cleared'}")
        yield from ("", rf"\textbf{{{lead}}}\quad", *(prose(f"{each}.") for each in phrases))
    rest = [f"[{each}] {' '.join(now) or 'cleared'}" for each, now in changed[_MOST_EXPLAINED:]]
    yield from _paragraph(", ".join(text.few(rest)), "Also")


class _Derivation:
    """One numbering, R1, R2, …, through all the sentences and the conclusions drawn from them."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.count = scene, 0
        self.of_sentence: list[int] = []
        self.of_conclusion: dict[str, int] = {}

    def lines(self, step: Step) -> Iterator[tuple[str, str]]:
        for sentence in step.told:
            note = self.scene.notes.get(len(self.of_sentence), "")
            yield self._line(shortened(sentence), prose(note))
            self.of_sentence.append(self.count)
        for deduction in step.derived:
            conclusion, cited = deduction["conclusion"], self._cited(deduction)
            if is_told(self.scene, conclusion):
                self.of_conclusion[conclusion] = cited[0]
                continue
            names = text.few([f"$R_{{{number}}}$" for number in cited])
            yield self._line(short(conclusion), f"from {', '.join(names)}")
            self.of_conclusion[conclusion] = self.count

    def _cited(self, deduction: Mapping[str, Any]) -> list[int]:
        sentences = [self.of_sentence[number] for number in deduction["sentences"]]
        return sentences + sorted(self.of_conclusion[each] for each in deduction["premises"])

    def _line(self, formula: str, reason: str) -> tuple[str, str]:
        self.count += 1
        reason = reason and rf" \quad\dotfill\ \textit{{{reason}}}"
        return f"$R_{{{self.count}}}$", prose(formula) + reason
