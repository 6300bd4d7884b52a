"""Why a square is not proved safe, with a drawn world."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from logicagent.render.blocks import Block, Figure, Pieces, indented
from logicagent.render.grid import Cell
from logicagent.render.trace import Scene, maps, row, shortened
from logicagent.trace.events import Step
from logicagent.wording import listing

ALLOWED = "The rules and the percepts allow"
# A title, the letters on each square, and the square to centre on if the map is large.
WorldMap = tuple[str, Mapping[str, str], Sequence[int] | None]


def world_maps(scene: Scene, worlds: Iterable[WorldMap], side: int = 7) -> Iterator[Block]:
    """Each world with the percepts. Of a large map, a part with this `side` is drawn."""
    if not scene.start.squares:
        return
    full, scene = maps.whole(scene.start), copy(scene)  # the copy gets each world as its labels
    pictures, used = [], set[str]()
    for title, letters, centre in worlds:
        scene.labels = {square: [signs] for square, signs in letters.items()}
        seen = maps.known(scene, full.around(centre, side, side))
        cells = dict.fromkeys(seen.window.squares(), Cell()) | {**seen.cells}  # none is unknown
        pictures.append(seen._replace(title=title, cells=cells))
        used.update(*letters.values())
    yield Figure(None, pictures)
    notes = [f"{sign} {words}" for sign, words in scene.start.map_legend.items() if sign in used]
    if pictures[0].window != full:
        notes.append(f"(part of the {full} map)")
    yield indented([Pieces(notes, 3)] if notes else [])


def risk(square: str, hazards: Sequence[str], certain: bool) -> str:
    state, ground = ("deadly", "entailed") if certain else ("not proved safe", "not ruled out")
    reason = "" if hazards == ["True"] else f", as {' ∨ '.join(hazards)} is {ground}"
    return f"[{square}] is {state}{reason}."


def risk_of_move(scene: Scene, step: Step) -> str:
    """Why the step's move is not proved safe. Nothing, if it is."""
    if not (move := step.unproved):
        return ""
    words = risk(move["square"], move["hazards"], certain := move.get("certain", False))
    if "OK" in scene.labels.get(move["square"], ()):  # by a student's false axiom
        return f"The true rules do not give this OK. By them, {words}"
    return f"The move is not proved safe: {words}" if certain else words


def unproved(scene: Scene, step: Step) -> Iterator[Block]:
    if move := step.unproved:
        words = risk_of_move(scene, step)
        yield row("risk", f"{words} {ALLOWED}:" if "world" in move else words)
    if "world" in move:
        yield from world_maps(
            scene, [(f"a world with {move['hazards'][0]}", move["world"], scene.at)]
        )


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
        yield from world_maps(
            scene, (_case(scene, case["hazards"], case["world"]) for case in worlds)
        )
    yield from too_weak(found.get("weak", {}))


def _case(scene: Scene, hazards: Mapping[str, str], world: Mapping[str, str]) -> WorldMap:
    """A large map is drawn around the first hazard."""
    first = re.fullmatch(r"(-?\d{1,9}),(-?\d{1,9})", next(iter(hazards)))
    centre = list(map(int, first.groups())) if first else scene.at
    return f"a world with {listing(hazards.values(), 3)}", world, centre


def too_weak(weak: Mapping[str, Any]) -> Iterator[str]:
    """What a student's axioms lack, if anything: each true rule, and their nearest line."""
    if weak:
        yield f"The axioms are too weak. The true rules prove {listing(weak['missed'], 6)}."
        for rule, nearest in weak["lacks"][:5]:
            yield from map(shortened, filter(None, [f"They say that {rule}.", nearest]))


def _squares(keys: Sequence[str]) -> str:
    return listing([f"[{square}]" for square in keys], 12)
