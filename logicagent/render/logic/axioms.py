"""What `check axioms` found, for one student or for a folder."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from logicagent.errors import InputError, printable
from logicagent.kb import Model, Sentence, Symbol
from logicagent.kb.wording import model_in_words
from logicagent.render.blocks import Block, Outline, first_of
from logicagent.render.logic.ask import sentence_json, sentence_list
from logicagent.teaching.axioms import Comparison, Fault
from logicagent.wording import listing, plural
from logicagent.worlds.wumpus.axioms import B, P, S, W
from logicagent.worlds.wumpus.names import square_of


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
        yield f"Too weak. The rules allow this {noun}:"
        yield _drawing(weak.model, cave)
        yield from _lacking(weak) if quote or _has_words(weak) else ["The reference rules it out."]
    if strong := comparison.too_strong:
        yield f"Too strong. The rules forbid this {legal}:"
        yield _drawing(strong.model, cave)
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


def _has_words(weak: Fault) -> bool:
    """A built-in reference is quoted in English, which leaves the logic to the student."""
    return all(each.note and not each.line for each in (*weak.broken, *weak.others))


def _lacking(weak: Fault) -> Iterator[Block]:
    yield "But the reference says:"
    yield _reference(weak.broken)
    if weak.others:
        yield "Nor do the rules ensure that:"
        yield _reference(weak.others)


def rows(results: Mapping[str, Comparison | InputError]) -> list[tuple[str, str, str]]:
    """A header, and a row for each file."""
    return [("file", "verdict", "detail"), *(_row(*each) for each in results.items())]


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


def table(results: Mapping[str, Comparison | InputError]) -> Iterator[str]:
    cells = rows(results)
    widths = [max(len(each[i]) for each in cells) for i in (0, 1)]
    for name, verdict, detail in cells:
        line = f"{name:<{widths[0]}}  {verdict:<{widths[1]}}  {detail}"
        yield printable(line.rstrip()).replace("\n", " ")
    yield f"\n{sum(each[1] == 'correct' for each in cells)} of {len(results)} correct."


def as_json(name: str, result: Comparison | InputError) -> dict[str, Any]:
    if isinstance(result, InputError):
        return {"file": name, "verdict": "unreadable", "correct": False, "error": str(result)}
    return {
        "file": name,
        "verdict": result.verdict,
        "correct": result.correct,
        "too_weak": result.too_weak and _fault_json(result.too_weak, result.about_cave),
        "too_strong": result.too_strong and _fault_json(result.too_strong, result.about_cave),
        "clash": list(map(sentence_json, result.clash)),
        "helpers": [symbol.name for symbol in result.helpers],
        "undefined": [symbol.name for symbol in result.undefined],
        "notes": [result.note] if result.note else [],
    }


def _fault_json(fault: Fault, cave: bool) -> dict[str, Any]:
    def sentences(some: Sequence[Sentence]) -> list[dict[str, Any]]:
        return [sentence_json(each) | {"note": each.note} for each in some]

    return {
        "true": [symbol.name for symbol, value in fault.model.items() if value],
        "map": "\n".join(_map(fault.model, (P, W))) if cave else "",
        "broken": sentences(fault.broken),
        "others": sentences(fault.others),
    }


def _drawing(model: Model, cave: bool) -> Outline:
    if not cave:
        return Outline([(0, model_in_words(model))])
    hazards, percepts = _map(model, (P, W)), _map(model, (B, S))
    width = max(len("Pits, wumpus"), *map(len, hazards)) + 4
    pairs = [("Pits, wumpus", "Breeze, stench"), *zip(hazards, percepts)]
    lines = [left.ljust(width) + right for left, right in pairs]
    if rest := {symbol: value for symbol, value in model.items() if not square_of(symbol)}:
        lines.append(model_in_words(rest))
    return Outline([(0, line) for line in lines])


def _map(cave: Model, stems: Sequence[Symbol]) -> list[str]:
    """Rows in the native map format, top first."""
    cells = {
        square: "".join(stem.name for stem in stems if cave.get(stem[square])) or "."
        for square in filter(None, map(square_of, cave))
    }
    xs, ys = (sorted({square[axis] for square in cells}) for axis in (0, 1))
    pad = max(map(len, cells.values()), default=0)
    return [" ".join(cells[x, y].ljust(pad) for x in xs).rstrip() for y in reversed(ys)]


def _student(sentences: Sequence[Sentence]) -> Outline:
    """As the student typed them."""
    typed = dict.fromkeys(each.line for each in sentences if each.line)
    if not typed:
        return sentence_list(sentences)
    items = (f"line {line.number}: {' '.join(line.text.split())[:300]}" for line in typed)
    return first_of(items, len(typed), 20)


def _reference(sentences: Sequence[Sentence]) -> Outline:
    return first_of(map(_in_words, sentences), len(sentences), 5)


def _in_words(sentence: Sentence) -> str:
    return str(sentence) if sentence.line or not sentence.note else sentence.note


def _lines(sentences: Sequence[Sentence], most: int = 5) -> str:
    numbers = sorted({each.line.number for each in sentences if each.line})
    return f"{plural(len(numbers), 'line')} {listing(numbers, most)}"
