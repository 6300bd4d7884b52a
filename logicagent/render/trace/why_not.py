"""Why a square is not proved safe, with a drawn world; and the calls of a user's agent."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import groupby
from typing import Any

from logicagent.render.blocks import Block, Figure, Labelled, Pieces, indented
from logicagent.render.grid import Cell, Picture
from logicagent.render.trace import Scene, few, maps, shortened
from logicagent.trace.events import Step
from logicagent.wording import counted, listing

ALLOWED = "The rules and the percepts allow"
_MOST_CALLS = 40  # in one step
Drawn = tuple[str, Mapping[str, str], Sequence[int] | None]  # a title, letters, and the centre


def drawn(scene: Scene, worlds: Iterable[Drawn], side: int = 7) -> Iterator[Block]:
    """Each world with the percepts. Of a large map, a part with this `side` is drawn."""
    if not scene.start.squares:
        return
    full, scene, pictures, used = maps.whole(scene.start), copy(scene), list[Picture](), set[str]()
    for title, letters, centre in worlds:
        scene.labels = {square: [signs] for square, signs in letters.items()}
        seen = maps.known(scene, full.around(centre, side, side))
        cells = dict.fromkeys(seen.window.squares(), Cell()) | {**seen.cells}  # none is unknown
        pictures.append(seen._replace(title=title, cells=cells))
        used.update(*letters.values())
    yield Figure(None, pictures)
    notes = [f"{sign} {words}" for sign, words in scene.start.map_legend.items() if sign in used]
    notes += [f"(part of the {full} map)"] * (pictures[0].window != full)
    yield indented([Pieces(notes, 3)] if notes else [])


def risk(square: str, hazards: Sequence[str], certain: bool) -> str:
    state, ground = ("deadly", "entailed") if certain else ("not proved safe", "not ruled out")
    reason = "" if hazards == ["True"] else f", as {' ∨ '.join(hazards)} is {ground}"
    return f"[{square}] is {state}{reason}."


def unproved(scene: Scene, step: Step) -> Iterator[Block]:
    if move := step.unproved:
        words = risk(move["square"], move["hazards"], certain := move.get("certain", False))
        words = f"The move is not proved safe: {words}" if certain else words
        yield Labelled("risk", [f"{words} {ALLOWED}:" if "world" in move else words], 7)
    if "world" in move:
        yield from drawn(scene, [(f"a world with {move['hazards'][0]}", move["world"], scene.at)])


def gave_up(scene: Scene, step: Step) -> Iterator[Block]:
    """The squares that the agent might have tried next."""
    found = step.gave_up
    if not found:
        return
    yield "Why not go on?"
    proved = {"safe": "Proved safe, but not visited", "deadly": "Proved deadly"}
    lines = [f"{proved[name]}: {_squares(found[name])}." for name in proved if name in found]
    worlds = [case for case in found.get("worlds", ()) if case["hazards"]]
    if "open" in found:
        lines.append(f"Not proved safe: {_squares(found['open'])}. {ALLOWED}:")
    yield indented(lines)
    if worlds:
        yield from drawn(scene, (_case(scene, case["hazards"], case["world"]) for case in worlds))
    yield from too_weak(found.get("weak", {}))


def _case(scene: Scene, hazards: Mapping[str, str], world: Mapping[str, str]) -> Drawn:
    """A large map is drawn around the first hazard."""
    first = re.fullmatch(r"(-?\d{1,9}),(-?\d{1,9})", next(iter(hazards)))
    centre = list(map(int, first.groups())) if first else scene.at
    return f"a world with {listing(hazards.values(), 3)}", world, centre


def too_weak(weak: Mapping[str, Any]) -> Iterator[Block]:
    if weak:
        missed = listing(weak["missed"], 6)
        yield f"The axioms are too weak. The true rules prove {missed}, by:"
        for rule, nearest in weak["lacks"][:5]:
            yield Labelled("rule", [shortened(rule)], 9)
            yield Labelled("nearest", [shortened(nearest)] if nearest else [], 9)


def _squares(keys: Sequence[str]) -> str:
    return listing([f"[{square}]" for square in keys], 12)


def calls(step: Step) -> Iterator[Block]:
    """What an agent told and asked, in order. Only a second knowledge base is given a name."""
    several = any(call["kb"] > 1 for call in step.calls)
    shown = step.calls[:_MOST_CALLS]
    for number, its in groupby(shown, lambda call: call["kb"]):
        for place, call in enumerate(its):
            if several and not place:
                like = f"is new, with what KB {call['like']} holds" if "like" in call else " "
                yield Labelled(f"KB {number}", [like], 7)
            yield from _call(call)
    if more := len(step.calls) - len(shown):
        yield indented([f"… and {counted(more, 'more call')}"])


def _call(call: Mapping[str, Any]) -> Iterator[Block]:
    for label, name in ("less", "retracted"), ("told", "told"):
        sentences = list(map(shortened, call.get(name, ())))
        facts, rules = ([s for s in sentences if (" " in s) is long] for long in (False, True))
        lines = [Pieces(few(facts), 3)] if facts else []
        yield Labelled(label, [*lines, *(Pieces([rule], hang=2) for rule in few(rules))], 7)
    if "ask" in call:
        question = f"{call['ask']}({shortened(call.get('query', ''))})"
        answer = [f"→ {call['answer']}"] if call.get("answer") else []
        yield Labelled("asked", [Pieces([question, *answer], hang=2)], 7)
