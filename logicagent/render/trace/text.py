"""A trace for the terminal: 80 columns, and nothing that needs colour."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, repeat, zip_longest
from typing import Any

from logicagent.errors import printable
from logicagent.render.grid.text import WIDTH
from logicagent.render.trace import asks, maps
from logicagent.render.trace.reasons import explain
from logicagent.render.trace.scene import Scene, action_values, heat_maps, shortened
from logicagent.trace.events import End, Event, Start, Step
from logicagent.wording import abridged, counted, plural, with_commas

_MOST_EXPLAINED = 8  # labels in one step; the rest are only listed
_MOST_LISTED = 12
OUTCOMES = {
    "gold": "The agent has the gold.",
    "home": "The agent climbs out with nothing.",
    "dead": "The agent is dead.",
    "timeout": "Time is up.",
    "goal": "The agent has reached the goal.",
    "stuck": "The agent has no way forward.",
    "contradiction": "The knowledge base now contradicts itself.",
    "quit": "The player has stopped.",
    "missed": "The agent has missed the goal.",
}


def blocks(events: Iterable[Event], reveal: bool = False) -> Iterator[str]:
    """The trace in pieces, one for each step that teaches something, with the walk after it."""
    events = iter(events)
    scene = Scene.opening(events)
    lines = list(header(scene.start, reveal))
    try:
        for event in scene.follow(events):
            yield printable("\n".join([*lines, *walks(scene.walk, event.at), ""]))
            lines = list(_step(scene, event, reveal) if isinstance(event, Step) else ending(event))
    except Exception:
        yield printable("\n".join([*lines, *walks(scene.walk, None)]))  # what led to the fault
        raise
    yield printable("\n".join(lines))


def wrapped(lead: str, pieces: Iterable[str], gap: str = " ", hang: int = 0) -> Iterator[str]:
    """Fill lines after `lead`, breaking a piece only if it is longer than a line."""
    line, indent, empty = lead, " " * (len(lead) + hang), True
    for piece in pieces:
        if not empty and len(line) + len(gap) + len(piece) > WIDTH:
            yield line
            line, empty = indent, True
        line += piece if empty else gap + piece
        empty = False
        if len(line) > WIDTH:
            *full, line = textwrap.wrap(line, WIDTH, subsequent_indent=indent) or [""]
            yield from full
    yield line.rstrip()


def legend(lead: str, meanings: Mapping[str, str]) -> Iterator[str]:
    return wrapped(lead, (f"{sign} {meaning}" for sign, meaning in meanings.items()), "   ")


def value(thing: Any) -> str:
    """A percept, an action or a figure, the same whether it is live or was read from JSON."""
    if isinstance(thing, list | tuple):
        shown = abridged(map(value, thing), 2 * _MOST_LISTED, len(thing), rest="…")
        numbers = all(isinstance(each, int) for each in thing) and len(thing) == 2
        return f"[{(',' if numbers else ', ').join(shown)}]"
    if isinstance(thing, Mapping):
        return ", ".join(f"{name} {value(each)}" for name, each in thing.items())
    return f"{thing:.6g}" if isinstance(thing, float) else str(thing)


def action_of(step: Step) -> str:
    return "None, so it gives up" if step.action is None else value(step.action)


def header(start: Start, reveal: bool) -> Iterator[str]:
    yield from wrapped("", [f"{start.title},", f"{start.agent} agent"])
    basics = {"@ or > ^ < v": "the agent", "-": "visited", ".": "nothing known"}
    if signs := (basics if start.squares else {}) | maps.public_legend(start) | dict(start.legend):
        yield from legend("  ", signs)
    if start.percept_key:
        yield from wrapped("  percept: ", start.percept_key.split())
    if reveal and start.squares:
        yield from legend("  true map: ", start.map_legend)


def pose(step: Step) -> list[str]:
    """Where the agent is, in one piece, or none if the world has no places."""
    facing = f" facing {step.facing}" if step.facing else ""
    lost = " (it cannot tell)" if step.lost else ""
    return [f"at {value(step.at)}{facing}{lost}"] if step.at else []


def noted(words: list[str], note: str | None) -> list[str]:
    return [*words, f"({note})"] if note else words


def _step(scene: Scene, step: Step, reveal: bool) -> Iterator[str]:
    pieces = [*pose(step), f"percept {value(step.percept)}"]
    yield from wrapped(f"Step {step.step}   ", pieces, "  ")
    if step.told or step.labels or heat_maps(step) or step.mark or step.step == 1:
        yield from maps.in_text(scene, reveal, heat_maps(step))
    if step.told:
        yield from told(step)
    yield from _entries("  CNF    ", asks.clauses(step))
    yield from _entries("  ask    ", asks.questions(step))
    yield from _entries("  now    ", asks.fluents(step))
    yield from _labels(scene, step)
    yield from _entries("  SAT    ", asks.horizons(step))
    if values := _values(step):
        yield from wrapped("  weigh  ", values, "   ")
    choices = () if values else step.plan.get("choices", ())
    for lead, (choice, worth) in zip(_leads("  weigh  "), choices):
        yield from wrapped(f"{lead}{worth:9.5g}  ", choice.split())
    if step.plan:
        yield from wrapped("  plan   ", plan_words(step.plan["reason"], step.plan["actions"]))
    else:
        yield f"  action {action_of(step)}"
    if step.remark:
        yield from wrapped("  then   ", step.remark.split())


def _values(step: Step) -> list[str]:
    return few([f"{action} {worth:.4g}" for action, worth in action_values(step)])


def _leads(first: str) -> Iterator[str]:
    return chain([first], repeat(" " * len(first)))


def _entries(first: str, entries: Iterable[asks.Entry]) -> Iterator[str]:
    for lead, (heading, lines) in zip(_leads(first), entries):
        yield from wrapped(lead, heading.split("   "), "   ", hang=4)
        for line in lines:
            yield from wrapped(" " * (len(first) + 2), line, hang=2)


def told(step: Step) -> Iterator[str]:
    """The facts on one line, and then each rule on its own."""
    leads = _leads("  told   ")
    if facts := [each for each in step.told if " " not in each]:
        yield from wrapped(next(leads), abridged(facts, 2 * _MOST_LISTED), "   ")
    notes = dict(zip(step.told, step.notes))
    axioms = {each["axiom"] for each in step.fluents}
    if axioms:
        yield next(leads) + counted(len(axioms), "successor-state axiom")
    for rule in few([each for each in step.told if " " in each and each not in axioms]):
        pieces = noted([shortened(rule)], notes.get(rule))
        yield from wrapped(next(leads), pieces, "   ", hang=2)


def _labels(scene: Scene, step: Step) -> Iterator[str]:
    changed = changed_labels(step)
    many = len(changed) > _MOST_EXPLAINED
    groups: dict[object, list[str]] = {}  # where there are many, those with one reason go together
    for subject, _ in changed:
        if subject in step.why:
            group = _reason(scene, step, subject) if many else subject
            groups.setdefault(group, []).append(subject)
    said: set[str] = set()
    shown = set()
    for first, *others in list(groups.values())[:_MOST_EXPLAINED]:
        shown.update([first, *others])
        for label in step.labels[first]:
            leads = _leads(f"  [{first}] {label}  ")
            grounds = step.why[first].get(label, ())
            phrases = [each for ground in grounds for each in explain(scene, ground, said)]
            for lead, phrase in zip(leads, phrases or [["neither proved nor ruled out"]]):
                yield from wrapped(lead, phrase, hang=2)
        if others:
            yield from wrapped("    likewise ", few([f"[{each}]" for each in others]))
    rest: dict[str, list[str]] = {}
    for subject, labels in changed:
        if subject not in shown:
            rest.setdefault(" ".join(labels) or "no label", []).append(f"[{subject}]")
    for label, subjects in rest.items():
        yield from wrapped(f"  {label:<6} ", few(subjects))


def _reason(scene: Scene, step: Step, subject: str) -> object:
    """Equal for subjects whose labels follow from the same sentences and premises."""
    steps = [scene.derived[each] for grounds in step.why[subject].values() for each in grounds]
    return *step.labels[subject], *((*each["sentences"], *each["premises"]) for each in steps)


def changed_labels(step: Step) -> list[tuple[str, Sequence[str]]]:
    """Certainties come first, since the doubts that are left rest on them."""

    def rank(labels: Sequence[str]) -> int:
        return min((0 if "!" in each else 2 if "?" in each else 1 for each in labels), default=3)

    return sorted(step.labels.items(), key=lambda item: rank(item[1]))


def plan_words(reason: str, actions: Iterable[Any]) -> list[str]:
    return [*f"{reason}:".split(), *action_list(actions)]


def few(items: list[str]) -> list[str]:
    """Abridged, unless that would spare only one."""
    return items if len(items) <= _MOST_LISTED + 1 else abridged(items, _MOST_LISTED)


def action_list(actions: Iterable[Any]) -> list[str]:
    """A list with commas, in which a run of the same action is counted."""
    words = []
    for action, run in groupby(map(value, actions)):
        count = len(list(run))
        words += [f"{action} ×{count}"] if count > 2 else [action] * count
    return with_commas(few(words))


def walks(steps: list[Step], end: Sequence[int] | None) -> Iterator[str]:
    """A line for each stretch of mere walking. A remark ends a stretch. The first few steps of a
    policy on different squares have a line each, with the actions' values."""
    alone = _first_on_each_square(steps)
    stretch: list[Step] = []
    for step, following in zip_longest(steps, steps[1:]):
        if step.step in alone:
            taken, *others = _values(step)
            words = [*pose(step), taken, *([f"over {', '.join(others)}"] if others else [])]
            yield from wrapped(f"Step {step.step}   ", noted(words, step.remark), "  ")
            continue
        stretch.append(step)
        if step.remark or following is None or following.step in alone:
            yield from _stretch(stretch, end if following is None else following.at)
            stretch = []


def _first_on_each_square(steps: list[Step]) -> set[int]:
    """The numbers of a few steps that have the actions' values, no two on the same square."""
    first: dict[str, int] = {}
    for step in steps:
        if len(first) < _MOST_LISTED and action_values(step):
            first.setdefault(str(step.at), step.step)
    return set(first.values())


def _stretch(steps: list[Step], end: Sequence[int] | None) -> Iterator[str]:
    first, last = steps[0], steps[-1]
    numbers = f"Step {last.step}" if first is last else f"Steps {first.step}-{last.step}"
    words = action_list(each.action for each in steps)
    if end and end != first.at:
        words.append(f"→ {value(end)}")
    return wrapped(f"{numbers}   ", noted(words, last.remark))


def ending(end: End) -> Iterator[str]:
    outcome = OUTCOMES.get(end.outcome, f"Outcome: {end.outcome}.")
    yield f"{outcome} Score {value(end.score)} after {end.steps} {plural(end.steps, 'action')}."
    yield from figures(end.summary)


def figures(named: Mapping[str, Any]) -> Iterator[str]:
    for name, figure in named.items():
        lead = f"  {name.replace('_', ' ')}: "
        if isinstance(figure, list) and any(
            " " in each for each in figure if isinstance(each, str)
        ):
            yield lead.rstrip()  # sentences, which get a line each
            for each in figure:
                yield from wrapped("    ", shortened(value(each)).split("   "), "   ", hang=2)
        else:
            yield from wrapped(lead, value(figure).split())
