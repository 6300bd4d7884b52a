"""A trace as blocks, for the terminal, for LaTeX and for the replay."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, zip_longest
from typing import Any

from logicagent.render.blocks import (
    Block,
    Columns,
    Group,
    Heading,
    Labelled,
    Outline,
    Pieces,
    indented,
)
from logicagent.render.trace import (
    MOST_LISTED,
    Scene,
    action_values,
    few,
    heat_maps,
    maps,
    reasons,
    row,
    shortened,
    why_not,
)
from logicagent.trace.events import End, Event, Start, Step
from logicagent.wording import abridged, counted, plural, with_commas

_SIGNS = "@", "-", "."  # in text: the agent, a visited square and any other
_MOST_CALLS = 40  # in one step
_MOST_KNOWN = 100  # labels in a list
_OUTCOMES = {
    "gold": "The agent has the gold.",
    "home": "The agent climbs out with nothing.",
    "dead": "The agent is dead.",
    "timeout": "Time is up.",
    "goal": "The agent has reached the goal.",
    "stuck": "The agent gives up.",
    "contradiction": "The knowledge base now contradicts itself.",
    "quit": "The player has stopped.",
    "missed": "The agent has missed the goal.",
}
Sentences = Callable[[Scene, Step], Iterable[Block]]  # lays out what a step adds to the KB


def told(scene: Scene, step: Step) -> list[Block]:
    axioms = {fluent["axiom"] for fluent in step.fluents}
    summary = [counted(len(axioms), "successor-state axiom")] if axioms else []
    others = [sentence for sentence in step.told if sentence not in axioms]
    notes = dict(zip(step.told, step.notes))
    return [row("told", *_facts(others), *summary, *_rules(others, notes))]


def _facts(sentences: Sequence[str]) -> list[Block]:
    """The literals among the sentences, on one line."""
    facts = [sentence for sentence in sentences if " " not in sentence]
    return [Pieces(abridged(facts, 2 * MOST_LISTED), 3)] if facts else []


def _rules(sentences: Sequence[str], notes: Mapping[str, str]) -> list[Block]:
    """The other sentences, each on its own line. Of many with one meaning, as a template's
    sentences have, the first stands for all."""
    rules: list[str] = []
    for note, group in groupby((rule for rule in sentences if " " in rule), notes.get):
        alike = list(group)
        rules += abridged(alike, 1, rest="and {} more like it") if note and alike[3:] else alike
    return [sentence(rule, notes.get(rule)) for rule in few(rules)]


def sentence(formula: str, note: str | None) -> Pieces:
    return Pieces(_noted([shortened(formula)], note), 3, hang=2)


def calls(step: Step) -> Iterator[Block]:
    """What a user's agent told and asked. Its knowledge bases are named if there are several."""
    several = any(call["kb"] > 1 for call in step.calls)
    shown, named = step.calls[:_MOST_CALLS], None
    for call in shown:
        if several and call["kb"] != named:
            named = call["kb"]
            like = f"is new, with what KB {call['like']} holds" if "like" in call else " "
            yield row(f"KB {named}", like)
        for label, field in ("less" if "like" in call else "erased", "retracted"), ("told", "told"):
            yield row(label, *_facts(call.get(field, ())), *_rules(call.get(field, ()), {}))
        if "ask" in call:
            question = f"{call['ask']}({shortened(call.get('query', ''))})"
            answer = [f"→ {call['answer']}"] if call.get("answer") else []
            yield row("asked", Pieces([question, *answer], hang=2))
    if more := len(step.calls) - len(shown):
        yield indented([f"… and {counted(more, 'more call')}"])


def episode(
    events: Iterable[Event],
    reveal: bool = False,
    signs: Sequence[str] = _SIGNS,
    sentences: Sentences = told,
) -> list[Block]:
    """Each step that teaches something, with the walk after it. The blocks are made as they are
    written, so a run shows while it goes on. `signs` are those of the maps in this format."""

    def blocks(events: Iterator[Event]) -> Iterator[Block]:
        scene, first = Scene.opening(events), next(events)
        yield from header(
            scene.start, first if isinstance(first, Step) else scene.last, reveal, signs
        )
        try:
            for event in scene.follow(chain([first], events)):
                yield from _walk(scene.walk, event.at)
                yield ""
                if isinstance(event, Step):
                    yield from _step(scene, event, reveal, sentences)
                else:
                    yield from ending(event)
                    yield from why_not.gave_up(scene, scene.last)
        except Exception:
            yield from _walk(scene.walk, None)  # what led to the fault
            raise

    return [Group(blocks(iter(events)))]


def one_step(step: Step) -> list[Block]:
    """Only a step that knows its run, as those of `Run.steps` do, has a map and reasons."""
    start, *events = getattr(step, "run", [Start(1, "", "", "", [0, 0]), step._replace(why={})])
    scene = Scene(start)
    for earlier in events[: step.step]:
        scene.apply(earlier)
    return [Group(_step(scene, earlier, False, told))]


def header(
    start: Start, first: Step, reveal: bool = False, signs: Sequence[str] = _SIGNS
) -> Iterator[Block]:
    """The legend has only what can be drawn, as far as the first step tells."""
    yield Heading(Pieces([f"{start.title},", f"{start.agent} agent"]), underlined=False)
    yield Outline([(0, start.about)] if start.about else [], hang=0)
    agent, visited, other = signs
    legend = {}
    if start.squares and (reveal or start.legend or not first.lost):
        legend["> ^ < v" if first.facing and agent == "@" else agent] = "the agent"
        in_sight = not start.legend and start.hidden.items() <= start.public.items()
        legend |= {visited: "visited", other: "free" if in_sight else "nothing known"}
    shown = "".join(start.public.values())
    legend |= {sign: meaning for sign, meaning in start.map_legend.items() if sign in shown}
    hidden = {sign: meaning for sign, meaning in start.map_legend.items() if sign not in shown}
    for sign, meaning in start.legend.items():
        is_label = sign == "OK" or sign.endswith(("!", "?"))
        if not (is_label and first.new_percept):  # a user's agent leaves marks, but no labels
            legend[sign] = meaning
    yield maps.legend(legend)
    if start.percept_key:
        yield Labelled("percept:", [Pieces(start.percept_key.split())], 9)
    if reveal and start.squares:
        yield Labelled("true map:", [line for _, line in maps.legend(hidden).items], 10)


def heading(step: Step, *more: str) -> Heading:
    pieces = [*_pose(step), *more, f"percept {percept(step)}"]
    return Heading(f"Step {step.step}", beside=Pieces(pieces, 2))


def percept(step: Step) -> str:
    return step.percept_words or value(step.percept)


def _step(scene: Scene, step: Step, reveal: bool, sentences: Sentences) -> Iterator[Block]:
    yield heading(step)
    if step.told or step.labels or heat_maps(step) or step.mark or step.step == 1:
        yield maps.figure(scene, reveal, heat_maps(step))
    in_calls = {text for call in step.calls for text in call.get("told", ())}
    if not (in_calls and in_calls.issuperset(step.told)):
        yield from sentences(scene, step)
    if step.clauses or step.asks:
        yield row("CNF", *reasons.clauses(step))
        yield row("ask", *reasons.questions(step))
    yield from fluents(step)
    yield from reasons.labels(scene, step)
    if step.labels and not scene.start.squares:
        yield from known(scene)
    yield from calls(step)
    yield from planning(step)
    if step.plan:
        yield row("plan", plan(step.plan["reason"], step.plan["actions"]))
    if step.action not in step.plan.get("actions", ())[:1]:
        yield row("action", action_of(step))
    yield from why_not.unproved(scene, step)
    if step.remark:
        yield row("then", Pieces(step.remark.split()))


def known(scene: Scene) -> list[Block]:
    """All the labels that no map shows: a table if their subjects are pairs, and else a list."""
    off_map = (s for s in scene.labels if not (scene.start.squares and reasons.SQUARE.fullmatch(s)))
    labels = {subject: " ".join(scene.labels[subject]) for subject in off_map}
    subjects = sorted(filter(labels.get, labels), key=_natural)
    if subjects and all(subject.count(",") == 1 for subject in subjects):
        parts = zip(*(subject.split(",") for subject in subjects))
        rows, columns = (sorted(set(part), key=_natural) for part in parts)
        if min(len(rows), len(columns)) <= MOST_LISTED:
            table = [("", *columns)]
            table += ((a, *(labels.get(f"{a},{b}") or "." for b in columns)) for a in rows)
            upright = table if len(columns) <= len(rows) else list(zip(*table))  # to fit the page
            return [row("known", Columns(upright, wide=True, level=0))]
    listed = abridged((f"{subject}: {labels[subject]}" for subject in subjects), _MOST_KNOWN)
    return [row("known", Pieces(listed, 3))] if listed else []


def _natural(name: str) -> tuple[bool, int, str]:
    return not name.isdigit(), len(name) if name.isdigit() else 0, name


def fluents(step: Step) -> list[Block]:
    return [row("now", *reasons.fluents(step))] if step.fluents else []


def planning(step: Step) -> Iterator[Block]:
    """What was tried and weighed before a plan was chosen."""
    if "horizons" in step.plan:
        yield row("SAT", *reasons.horizons(step))
    if "choices" in step.plan:
        values = _values(step)
        yield row("weigh", Pieces(values, 3)) if values else weighed(step.plan["choices"])


def weighed(choices: Iterable[tuple[str, float]]) -> Block:
    lines = (Labelled(f"{worth:9.5g}", [Pieces(name.split())], level=0) for name, worth in choices)
    return row("weigh", *lines)


def _values(step: Step) -> list[str]:
    return few([f"{action} {worth:.4g}" for action, worth in action_values(step)])


def plan(reason: str, actions: Iterable[Any]) -> Pieces:
    return Pieces([*f"{reason}:".split(), *action_list(actions)])


def _walk(steps: list[Step], end: Sequence[int] | None) -> Iterator[Block]:
    """A line for each stretch of mere walking. A remark ends a stretch. The first few steps of a
    policy on different squares have a line each, with the actions' values."""
    first_on: dict[str, int] = {}
    for step in filter(action_values, steps):
        first_on.setdefault(str(step.at), step.step)
    alone = list(first_on.values())[:MOST_LISTED]
    stretch: list[Step] = []
    for step, following in zip_longest(steps, steps[1:]):
        stretch.append(step)
        if step.step in alone:
            taken, *others = _values(step)
            words = [*_pose(step), taken, *([f"over {', '.join(others)}"] if others else [])]
        elif step.remark or following is None or following.step in alone:
            words = action_list(move.action for move in stretch)
            if (to := following.at if following else end) and to != stretch[0].at:
                words.append(f"→ {value(to)}")
        else:
            continue
        name = f"Steps {stretch[0].step}-{step.step}" if stretch[1:] else f"Step {step.step}"
        line = Pieces(_noted(words, step.remark), 2 if step.step in alone else 1)
        yield Labelled(name, [line], len(name) + 3, level=0)
        stretch = []


def ending(end: End) -> Iterator[Block]:
    outcome = _OUTCOMES.get(end.outcome, f"Outcome: {end.outcome}.")
    score = f"Score {value(end.score)} after {end.steps} {plural(end.steps, 'action')}."
    yield Heading(f"{outcome} {score}", underlined=False)
    yield from figures(end.summary)


def figures(named: Mapping[str, Any]) -> Iterator[Block]:
    for name, figure in named.items():
        label = f"{name.replace('_', ' ')}:"
        texts = [x for x in figure if isinstance(x, str)] if isinstance(figure, list) else []
        if any(" " in text for text in texts):  # sentences, which get a line each
            lines = (Pieces(shortened(value(item)).split("   "), 3, hang=2) for item in figure)
            yield Outline([(0, label), *((1, line) for line in lines)])
        else:
            yield Labelled(label, [Pieces(value(figure).split())], len(label) + 1)


def value(thing: Any) -> str:
    """A percept, an action or a figure, the same whether it is live or was read from JSON."""
    if thing is None or type(thing) is str:
        return str(thing)
    if isinstance(thing, list | tuple):
        shown = abridged(map(value, thing), 2 * MOST_LISTED, len(thing), rest="…")
        is_square = len(thing) == 2 and all(isinstance(part, int) for part in thing)
        return f"[{(',' if is_square else ', ').join(shown)}]"
    if isinstance(thing, Mapping):
        return ", ".join(f"{name} {value(part)}" for name, part in thing.items())
    return f"{thing:.6g}" if isinstance(thing, float) else str(thing)


def action_of(step: Step) -> str:
    return "None, so it gives up" if step.action is None else value(step.action)


def action_list(actions: Iterable[Any]) -> list[str]:
    """A list with commas, in which a run of the same action is counted."""
    words = []
    for action, run in groupby(map(value, actions)):
        count = len(list(run))
        words += [f"{action} ×{count}"] if count > 2 else [action] * count
    return with_commas(few(words))


def _pose(step: Step) -> list[str]:
    """Where the agent is, in one piece, or none if the world has no places."""
    facing = f" facing {step.facing}" if step.facing else ""
    lost = " (it cannot tell)" if step.lost else ""
    return [f"at {value(step.at)}{facing}{lost}"] if step.at else []


def _noted(words: list[str], note: str | None) -> list[str]:
    return [*words, f"({note})"] if note else words
