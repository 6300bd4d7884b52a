"""What is entailed, a solution along the way, models, and the states of a plan. Each family of
symbols is drawn if it has a shape, and else listed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from logicagent.kb import Formula, KnowledgeBase, Model, Sentence, Symbol
from logicagent.kb.families import in_order, indices, worth_saying
from logicagent.kb.proofs.steps import Deduction
from logicagent.kb.syntax.formula import as_literal
from logicagent.kb.wording import model_in_words
from logicagent.render.blocks import (
    Block,
    Columns,
    Figure,
    Outline,
    Phrase,
    indented,
    listed,
    plain,
)
from logicagent.render.grid.text import MARGIN, WIDTH, arranged
from logicagent.render.logic.shapes import (
    GIVEN,
    Family,
    Values,
    caption,
    drawing_of,
    fits,
    shapes_of,
)
from logicagent.render.logic.steps import numbered
from logicagent.wording import counted

_LONG, _STAGES = 20, 4  # a solution of more steps is drawn as given, and so many times after


def _values(literals: Iterable[Formula]) -> dict[Symbol, bool]:
    return dict(filter(None, map(as_literal, literals)))


def entailed(kb: KnowledgeBase, literals: Sequence[Formula]) -> Iterator[Block]:
    """What a drawing cannot show is listed."""
    values = _values(literals)
    total, true = len(kb.symbols), sum(values.values())
    if not literals:
        yield f"No literal is entailed: each of {counted(total, 'symbol')} can be true or false."
        return
    tally = f"{true:,} true, {len(values) - true:,} false and {total - len(values):,} open"
    yield f"Of {counted(total, 'symbol')}, the sentences make {tally}."
    drawn: set[Symbol] = set()
    for shape in shapes_of(kb.symbols, [values], kb):
        drawn = drawn.union(*(family.readable(values) for family in shape))
        yield from (caption(shape), drawing_of(shape, values))
    unsaid = [literal for literal in literals if literal.symbols()[0] not in drawn]
    said = set(worth_saying(literals, kb))
    if rest := [literal for literal in unsaid if literal in said]:
        yield "Also entailed:" if drawn else "Entailed:"
        yield indented(listed(family) for _, family in groupby(rest, _family_name))
    if len(rest) < len(unsaid):
        yield f"Left out: {counted(len(unsaid) - len(rest), 'negation')}, implied by counts."


def _family_name(literal: Formula) -> str:
    symbol = literal.symbols()[0]
    return symbol.stem.name if indices(symbol) else ""


def solution(kb: KnowledgeBase, steps: Sequence[Deduction]) -> Iterator[Block]:
    """The steps, with a drawing each time that a further share of the entries is filled in."""
    end = _values(conclusion for step in steps for conclusion in step.conclusions)
    shapes = shapes_of(kb.symbols, [end], kb) if len(steps) > _LONG else []
    entries = {s for shape in shapes for family in shape for s in family.members if end.get(s)}
    given = entries.intersection(sentence.formula for sentence in kb)
    legend = f", where {GIVEN} marks what was given" if given else ""
    values: dict[Symbol, bool] = {}
    items = []
    stage = 0 if given else 1  # the next to be drawn, where 0 shows just what was given
    for number, (step, lines) in enumerate(zip(steps, numbered(steps)), 1):
        values |= _values(step.conclusions)
        items += lines
        found = len(entries & values.keys()) - len(given)
        if (reached := _STAGES * found // max(1, len(entries - given))) >= stage and entries:
            yield from (Outline(items), f"After step {number}{legend}:")
            yield from _drawings(shapes, values, given)
            items, stage = [], reached + 1
            yield from ["Next:"] if number < len(steps) else []
    yield Outline(items)


def series(
    samples: Mapping[int, Values], noun: str, sentences: Iterable[Sentence] = ()
) -> Iterator[Block]:
    """Numbered models or states: a row for each if that fits, or else a drawing, or a list."""
    symbols = list(dict.fromkeys(symbol for values in samples.values() for symbol in values))
    shapes = shapes_of(symbols, list(samples.values()), sentences)
    families = [family for shape in shapes for family in shape]
    if (table := _rows(samples, noun, symbols, families)) and fits(table):
        yield table
        return
    if not shapes:
        lines = (f"{n}. {model_in_words(Model(values))}" for n, values in samples.items())
        yield Outline([(0, line) for line in lines], hang=2)
        return
    yield from map(caption, shapes)
    rest = in_order(set(symbols).difference(*(family.members for family in families)))
    if len(families) == 1 and not rest:
        titled = ((f"{noun} {n}", drawing_of(families, values)) for n, values in samples.items())
        yield from _side_by_side(titled)
        return
    for n, values in samples.items():
        others = model_in_words(Model((s, values[s]) for s in rest if s in values))
        yield f"{noun} {n} ({others}):" if rest else f"{noun} {n}:"
        yield from _drawings(shapes, values)


def _drawings(
    shapes: Sequence[Sequence[Family]], values: Values, given: Collection[Symbol] = ()
) -> Iterator[Block]:
    """If there are several, each grid stands under its name. A table has the names in it."""
    names = [
        shape[0].name if len(shapes) > 1 and len(shape[0].places) > 1 else "" for shape in shapes
    ]
    return _side_by_side(zip(names, (drawing_of(shape, values, given) for shape in shapes)))


def _side_by_side(titled: Iterable[tuple[str, Figure | Columns]]) -> Iterator[Block]:
    """The tables, each under its title, and then the grids as one figure."""
    panels, pictures = [], []
    for title, drawing in titled:
        if isinstance(drawing, Figure):
            heading = [" " * MARGIN + title] if title else []
            panels.append([*heading, *(drawing.text or ())])
            pictures += [picture._replace(title=title) for picture in drawing.pictures]
        else:
            yield from [f"{title}:"] if title else []
            yield drawing
    if panels:
        yield Figure(list(arranged(panels)), pictures)


def _rows(
    samples: Mapping[int, Values], noun: str, symbols: list[Symbol], families: list[Family]
) -> Columns | None:
    """A column for each place that holds one value, and one of T and F for each other symbol."""
    valued = [f for f in families if len(f.places) == 1 and f.single_valued(f.value_axis)]
    places = [(family, (column,)) for family in valued for column in family.places[0]]
    rest = in_order(set(symbols).difference(*(family.members for family in valued)))
    header: list[Phrase] = [*(family.pattern(at, "_") for family, at in places), *rest]
    if not 0 < len(plain(listed(header, " "))) < WIDTH - 2:
        return None
    rows = [header]
    for values in samples.values():
        truths = ("FT"[values[symbol]] if symbol in values else " " for symbol in rest)
        rows.append([*(family.cell(at, values) for family, at in places), *truths])
    if noun == "Model":  # whose number means nothing
        return Columns(rows)
    return Columns([[str(n), *row] for n, row in zip([noun, *samples], rows)], rules=[1])
