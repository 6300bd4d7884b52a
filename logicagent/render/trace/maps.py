"""A scene's pictures: the map as the agent knows it, the true map and the heat maps."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache

from logicagent.render.blocks import Block, Figure, Outline, Pieces, Verbatim
from logicagent.render.grid import Cell, Picture, Style, Window, text
from logicagent.render.trace import Scene
from logicagent.trace.events import Start
from logicagent.trace.recorder import describe
from logicagent.worlds import Square, World

_ROWS = 9  # of a map that is cropped
_FEW_ROWS = 6  # a map of more rows is drawn without those in which nothing is known
_LONGEST_STRIP = 400  # squares across a map in TikZ that is at most three high
_SIDE = 40  # of the largest square map that is drawn whole in HTML; a low one may be longer


def whole(start: Start) -> Window:
    return Window.of(start.size, start.corner)


def figure(scene: Scene, reveal: bool = False, heats: Sequence[str] = ()) -> Figure:
    """The part around the agent, with the truth and the named heat maps beside or below."""
    if not scene.start.squares:
        return Figure(())
    return Figure(_in_text(scene, reveal, heats), _pictures(scene, reveal, heats))


def true_map(start: Start, fold: bool = False) -> list[Block]:
    """The title, the whole true map and its legend. Folded, the map is cut into strips that fit
    a terminal."""
    if not start.squares:
        return [start.title]
    return [Figure(_strips(start, fold), _overview(start)), legend(start.map_legend)]


def of_world(world: object) -> list[Block]:
    """The true map of a world, or of a cave. A cave is not folded, so that it reads back."""
    from logicagent.worlds.wumpus import Cave, WumpusWorld

    world = WumpusWorld(world) if isinstance(world, Cave) else world
    assert isinstance(world, World)
    return true_map(describe(world), fold=not isinstance(world, WumpusWorld))


def legend(meanings: Mapping[str, str]) -> Outline:
    entries = [(Verbatim(sign), f" {meaning}") for sign, meaning in meanings.items()]
    return Outline([(0, Pieces(entries, 3))] if entries else [], hang=0)


def known(scene: Scene, window: Window) -> Picture:
    start, cells = scene.start, {}
    for square, key in _keys(window):
        mark, labels = scene.marks.get(key), "".join(scene.labels.get(key, ()))
        if mark is not None or labels or key in start.public:
            is_thing = key in start.public or labels in start.map_legend
            cells[square] = _cell(start.public.get(key, ""), mark, labels, is_thing)
    agent = None if scene.lost else _agent(scene)
    return Picture(window, cells, "known", _walls(start, window, scene.marks), agent, scene.facing)


@lru_cache(maxsize=1024)  # a long run draws the same few cells many times
def _cell(public: str, mark: str | None, labels: str, is_thing: bool) -> Cell:
    """A square has a `mark`, if only an empty one, once it has been visited."""
    if mark is not None:
        labels = labels.replace("OK", "")  # it goes without saying of a visited square
        return Cell(public + mark + labels, _style(labels) if labels else "visited")
    style = _style(labels)
    return Cell(f"{public} {labels}".strip(), "thing" if is_thing and style == "settled" else style)


def _style(labels: str) -> Style:
    return "certain" if "!" in labels else "suspect" if "?" in labels else "settled"


def true(scene: Scene, window: Window) -> Picture:
    start, cells, empty = scene.start, {}, Cell()
    for square, key in _keys(window):
        sign = scene.changed.get(key, start.hidden.get(key)) or start.public.get(key)
        cells[square] = Cell(sign, "thing") if sign else empty
    walls = _walls(start, window, start.walls)
    return Picture(window, cells, "true", walls, _agent(scene), scene.facing)


def heat(scene: Scene, window: Window, name: str) -> Picture:
    values = scene.heat[name]
    low, high = min([0, *values.values()]), max([0, *values.values()])
    cells = {}
    for square, key in _keys(window):
        if key in values:
            shade = (values[key] - low) / (high - low or 1)
            cells[square] = Cell(number=_number(values[key]), shade=shade)
        elif key in scene.start.public:  # such as a wall
            cells[square] = Cell(scene.start.public[key], "thing")
    return Picture(window, cells, f"{name} ({low:.3g} to {high:.3g})")


def _number(value: float) -> str:
    if value == 0 or abs(value) >= 9.95:
        return f"{value:.0f}"
    if abs(value) >= 0.995:
        return f"{value:.1f}"
    return f"{value:.2f}".replace("0.", ".") if abs(value) >= 0.005 else "≈0"


def _keys(window: Window) -> list[tuple[Square, str]]:
    return [((x, y), f"{x},{y}") for y in window.ys for x in window.xs]


def _agent(scene: Scene) -> Square | None:
    return (scene.at[0], scene.at[1]) if scene.at else None


def _walls(start: Start, window: Window, seen: Container[str]) -> dict[Square, int]:
    """With those of the squares next to the window, which share its outer walls."""
    if not start.walls:
        return {}
    wider = Window(*(range(axis.start - 1, axis.stop + 1) for axis in window))
    return {square: start.walls.get(key, 0) if key in seen else 0 for square, key in _keys(wider)}


def _in_text(scene: Scene, reveal: bool, heats: Sequence[str]) -> Iterator[str]:
    full = whole(scene.start)
    seen = known(scene, full.around(scene.at, 5 if reveal and scene.start.legend else 13, _ROWS))
    xs, ys = seen.window
    if seen.cells and len(ys) > _FEW_ROWS and not reveal:
        rows = [y for _, y in seen.cells]
        ys = range(max(ys.start, min(rows) - 1), min(ys.stop, max(rows) + 2))
    window = Window(xs, ys)
    maps = _maps(scene, seen._replace(window=window), reveal, heats)
    panels = [[f"  {picture.title}", *text.draw(picture)] for picture in maps]
    as_bars = xs != full.xs and len(full.ys) <= _ROWS
    for name in heats:
        lines = _bars(scene, name) if as_bars else text.draw(heat(scene, window, name))
        panels.append([f"  {name}", *lines])
    yield from text.arranged(panels) if reveal or heats else panels[0][1:]
    if window != full and (maps or not as_bars):
        which = f"{' and '.join(picture.title for picture in maps)}: " if maps and heats else ""
        yield f"    ({which}part of the {full} map)"


def _maps(scene: Scene, seen: Picture, reveal: bool, heats: Sequence[str]) -> list[Picture]:
    """Beside a heat map, a known map with no agent and no labels is drawn only at first."""
    wanted = not heats or (seen.cells and (seen.agent or scene.labels or scene.step == 1))
    return ([seen] if wanted else []) + ([true(scene, seen.window)] if reveal else [])


def _bars(scene: Scene, name: str) -> list[str]:
    (xs, ys), values = whole(scene.start), scene.heat[name]
    rows = {y: [values.get(f"{x},{y}", 0) for x in xs] for y in reversed(ys)}
    top = max(values.values(), default=0)
    return [*text.bars(rows), f"       x from {xs[0]} to {xs[-1]}; █ is {top:.3g}"]


def _strips(start: Start, fold: bool) -> Iterator[str]:
    yield start.title
    xs, ys = whole(start)
    tick = str(xs[-1]) if len(xs) <= 18 else "."
    room = max(map(len, [tick, *start.hidden.values(), *start.public.values()]))
    most = (text.WIDTH - text.MARGIN) // (room + 1)
    fit = max(5, most - most % 5) if fold and len(xs) > most else len(xs)  # ticks come in fives
    for first in range(0, len(xs), fit):
        yield from text.draw(true(Scene(start), Window(xs[first : first + fit], ys)), room)


def _overview(start: Start) -> Iterator[Picture]:
    full = whole(start)
    window = full.around(None, _SIDE**2 // min(len(full.ys), _SIDE), _SIDE)
    title = start.title if window == full else f"{start.title}, its south-west part"
    yield true(Scene(start), window)._replace(title=title)


def _pictures(scene: Scene, reveal: bool, heats: Sequence[str]) -> Iterator[Picture]:
    full = whole(scene.start)
    window = full.around(scene.at, _LONGEST_STRIP if len(full.ys) < 4 else 10, _ROWS)
    title = "known" if window == full else f"known (part of the {full} map)"
    yield from _maps(scene, known(scene, window)._replace(title=title), reveal, heats)
    yield from (heat(scene, window, name) for name in heats)
