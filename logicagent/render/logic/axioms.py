"""What `check axioms` found, for one student or for a folder."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from logicagent.errors import InputError
from logicagent.kb import Model, Sentence, Symbol
from logicagent.kb.wording import model_in_words
from logicagent.render.blocks import Block, Columns, Group, Outline, first_of, indented
from logicagent.render.json_values import json_value
from logicagent.render.logic.answers import sentence_list
from logicagent.render.trace import Scene
from logicagent.render.trace.why_not import world_maps
from logicagent.teaching.axioms import Comparison, Counterexample
from logicagent.trace.events import VERSION, Start
from logicagent.why_not import letters
from logicagent.wording import listing, plural
from logicagent.worlds.wumpus.axioms import B, P, S, W
from logicagent.worlds.wumpus.names import square_of


def unnamed(comparison: Comparison) -> Iterator[Block]:
    return describe("The rules", comparison)


def describe(name: str, comparison: Comparison, quote: bool = True) -> Iterator[Block]:
    """Without `quote`, no sentence of a reference file is shown."""
    cave = comparison.about_cave
    noun, legal = ("cave", "legal cave") if cave else ("model", "model of the reference")
    yield f"{name}: {comparison.verdict}"
    if comparison.note:
        yield f"Note: {comparison.note}"
    if comparison.correct:
        yield f"These rules allow exactly the {noun}s that the reference does."
    if comparison.clash:
        yield f"These lines contradict each other, so the rules allow no {noun} at all:"
        yield _student(comparison.clash)
    if weak := comparison.too_weak:
        yield Group([f"Too weak. The rules allow this {noun}:", *_model(weak.model, cave)])
        yield from _lacking(weak) if quote or _has_words(weak) else ["The reference rules it out."]
    if strong := comparison.too_strong:
        yield Group([f"Too strong. The rules forbid this {legal}:", *_model(strong.model, cave)])
        yield "It is ruled out by:"
        yield _student(strong.broken)
        if strong.others:
            yield f"Other legal {noun}s are ruled out by {_lines(strong.others, 60)}."
    if comparison.undefined:
        yield (
            "These symbols match none of the reference's, and the rules do not define them: "
            f"{listing(comparison.undefined, 12)}. Leave them out, or define each with ⇔."
            " To state that one is true, or false, does not define it."
        )
    elif comparison.helpers:
        yield (
            "These symbols match none of the reference's, and may take whatever values suit "
            f"the rules: {listing(comparison.helpers, 12)}."
        )


def _has_words(weak: Counterexample) -> bool:
    """A built-in reference is quoted in English, which leaves the logic to the student."""
    return all(rule.note and not rule.line for rule in (*weak.broken, *weak.others))


def _lacking(weak: Counterexample) -> Iterator[Block]:
    yield "But the reference says:"
    yield _reference(weak.broken)
    if weak.others:
        yield "Nor do the rules ensure that:"
        yield _reference(weak.others)


def rows(results: Mapping[str, Comparison | InputError]) -> list[tuple[str, str, str]]:
    """A header, and a row for each file."""
    return [("file", "verdict", "detail"), *map(_row, results, results.values())]


def _row(name: str, result: Comparison | InputError) -> tuple[str, str, str]:
    if isinstance(result, InputError):
        place = f"line {result.line}: " if result.line else ""
        return name, "unreadable", place + result.cause
    weak, strong = result.too_weak, result.too_strong
    details = [f"{_lines(result.clash)} clash"] if result.clash else []
    if strong and not result.clash:
        details.append(f"see {_lines([*strong.broken, *strong.others])}")
    if weak:
        details.append(f"lacks: {_in_words(weak.broken[0])}")
    if result.undefined:
        details.append(listing(result.undefined, 5))
    if result.note:
        details.append(result.note)
    return name, result.verdict, "; ".join(details)


def table(results: Mapping[str, Comparison | InputError]) -> Iterator[Block]:
    cells = rows(results)
    yield Columns(cells, wide=True, level=0)
    yield f"{sum(verdict == 'correct' for _, verdict, _ in cells)} of {len(results)} correct."


def as_json(name: str, result: Comparison | InputError) -> dict[str, Any]:
    if isinstance(result, InputError):
        return {"file": name, "verdict": "unreadable", "correct": False, "error": str(result)}
    return {
        "file": name,
        "verdict": result.verdict,
        "correct": result.correct,
        "too_weak": result.too_weak and _example_json(result.too_weak, result.about_cave),
        "too_strong": result.too_strong and _example_json(result.too_strong, result.about_cave),
        "clash": json_value(result.clash),
        "helpers": [symbol.name for symbol in result.helpers],
        "undefined": [symbol.name for symbol in result.undefined],
        "notes": [result.note] if result.note else [],
    }


def _example_json(found: Counterexample, cave: bool) -> dict[str, Any]:
    def sentences(some: Sequence[Sentence]) -> list[dict[str, Any]]:
        return [json_value(sentence) | {"note": sentence.note} for sentence in some]

    return {
        "true": [symbol.name for symbol, value in found.model.items() if value],
        "map": _map_file(found.model) if cave else "",
        "broken": sentences(found.broken),
        "others": sentences(found.others),
    }


def _model(model: Model, cave: bool) -> Iterator[Block]:
    """A cave is drawn twice: with its hazards, and with its percepts."""
    if cave:
        xs, ys = _extent(model)
        scene = Scene(Start(VERSION, "", "", "", [len(xs), len(ys)], [xs.start, ys.start]))
        hazards, percepts = _letters(model, P, W), _letters(model, B, S)
        maps = [("Pits, wumpus", hazards, None), ("Breeze, stench", percepts, None)]
        yield from world_maps(scene, maps, side=max(scene.start.size))
    rest = {symbol: value for symbol, value in model.items() if not (cave and square_of(symbol))}
    if rest or not cave:
        yield indented([model_in_words(Model(rest))])


def _extent(cave: Model) -> list[range]:
    return [range(min(axis), max(axis) + 1) for axis in zip(*filter(None, map(square_of, cave)))]


def _letters(cave: Model, *stems: Symbol) -> dict[str, str]:
    return letters(s for s, true in cave.items() if true and square_of(s) and s.stem in stems)


def _map_file(cave: Model) -> str:
    """The hazards in the native map format, with the top row first."""
    (xs, ys), signs = _extent(cave), _letters(cave, P, W)
    pad = max(map(len, signs.values()), default=0)
    rows = (" ".join(signs.get(f"{x},{y}", ".").ljust(pad) for x in xs) for y in reversed(ys))
    return "\n".join(map(str.rstrip, rows))


def _student(sentences: Sequence[Sentence]) -> Outline:
    """As the student typed them."""
    typed = dict.fromkeys(sentence.line for sentence in sentences if sentence.line)
    if not typed:
        return sentence_list(sentences)
    items = (f"line {line.number}: {' '.join(line.text.split())[:300]}" for line in typed)
    return first_of(items, len(typed), 20)


def _reference(sentences: Sequence[Sentence]) -> Outline:
    return first_of(map(_in_words, sentences), len(sentences), 5)


def _in_words(sentence: Sentence) -> str:
    return str(sentence) if sentence.line or not sentence.note else sentence.note


def _lines(sentences: Sequence[Sentence], most: int = 5) -> str:
    numbers = sorted({sentence.line.number for sentence in sentences if sentence.line})
    return f"{plural(len(numbers), 'line')} {listing(numbers, most)}"
