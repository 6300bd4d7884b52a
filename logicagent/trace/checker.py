"""What a trace from a file must be like, so that every format can draw it."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from logicagent import limits
from logicagent.errors import InputError
from logicagent.kb.proofs.arguments import KINDS
from logicagent.trace.events import End, Event, Start, Step
from logicagent.worlds.grid import dimensions


def _test(shape: Any) -> Callable[[Any], bool]:
    """A test for JSON values of a shape: str or bool; [item] for a list; a tuple for a list of
    fixed length; {str: item} for an object with any keys; {"name": item, "optional?": item} for one
    with these fields; or a test as it is."""
    if shape in (str, bool):
        return lambda value: type(value) is shape
    if isinstance(shape, list):
        fits = _test(shape[0])
        return lambda value: type(value) is list and all(map(fits, value))
    if isinstance(shape, tuple):
        tests = list(map(_test, shape))
        return lambda value: (
            type(value) is list
            and len(value) == len(tests)
            and all(test(item) for test, item in zip(tests, value))
        )
    if isinstance(shape, dict) and str in shape:
        fits = _test(shape[str])
        return lambda value: type(value) is dict and all(map(fits, value.values()))
    if isinstance(shape, dict):
        fields = [(name.rstrip("?"), _test(item), "?" in name) for name, item in shape.items()]
        return lambda value: (
            type(value) is dict
            and all(
                test(value[name]) if name in value else optional for name, test, optional in fields
            )
        )
    return cast(Callable[[Any], bool], shape)


def _or_null(shape: Any) -> Callable[[Any], bool]:
    fits = _test(shape)
    return lambda value: value is None or fits(value)


def _whole(value: Any) -> bool:
    return type(value) is int and abs(value) < 10**15


def _number(value: Any) -> bool:
    return type(value) is float or _finite(value)


def _finite(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _some_texts(value: Any) -> bool:
    return bool(value) and _test([str])(value)


def _shallow(value: Any, depth: int = limits.NESTING) -> bool:
    if type(value) not in (list, dict):
        return True
    inner = value.values() if type(value) is dict else value
    return depth > 0 and all(_shallow(item, depth - 1) for item in inner if item)


_LINE = {
    "kind": KINDS.__contains__,
    "depth": _whole,
    "conclusions": [str],
    "sentence": _or_null(_whole),
    "premises": [str],
}
_DEDUCTION = {"conclusion": str, "sentences": [_whole], "premises": [str], "argument?": [_LINE]}
_PLAN = {
    "reason": str,
    "actions": [_shallow],
    "choices?": [(str, _number)],
    "horizons?": [(_whole, bool)],
    "sat?": {"goal": str, "axiom": str, "model": [str]},
}
_ASK = {
    "query": str,
    "verdict": ("entailed", "refuted", "unknown", "inconsistent").__contains__,
    "counter_model": _or_null([str]),
    "model": _or_null([str]),
    "about": [str],
    "label": _or_null((str, str)),
}
_OUTCOMES = {str: [(str, [(str, _finite, _finite)])]}
_MODEL = {"gamma": _finite, "value": {str: _finite}, "outcomes": _OUTCOMES}
_MODEL |= {"heat?": str, "notes?": {str: str}}
_FLUENT = {"axiom": str, "value?": _or_null(str), "change": _or_null(str)}
_CALL = {"kb": _whole, "like?": _whole, "told?": [str], "retracted?": [str]}
_CALL |= {"ask?": str, "query?": str, "answer?": str}
_UNPROVED = {"square": str, "hazards": _some_texts, "certain?": bool, "world?": {str: str}}
_WEAK = {"missed": [str], "lacks": [(str, str)]}
_GAVE_UP = {
    **{name: [str] for name in ("open?", "deadly?", "safe?")},
    "worlds?": [{"hazards": {str: str}, "world": {str: str}}],
    "weak?": _WEAK,
}
# For each group of fields, the shape that they must have, and the same in words.
_FIELDS = {
    "version step steps": (_whole, "a whole number"),
    "world title agent mark remark outcome percept_key percept_words about": (str, "text"),
    "facing": (_or_null(str), "text"),
    "size corner": ((_whole, _whole), "two whole numbers"),
    "at": (_or_null((_whole, _whole)), "two whole numbers, or null"),
    "lost new_percept": (bool, "true or false"),
    "score": (_number, "a number"),
    "hidden public map_legend legend": ({str: str}, "an object of texts"),
    "walls": ({str: _whole}, "an object of whole numbers"),
    "percept action": (_shallow, f"nested at most {limits.NESTING} deep"),
    "summary": ({str: _shallow}, f"an object, nested at most {limits.NESTING} deep"),
    "told notes given": ([str], "a list of texts"),
    "labels": ({str: [str]}, "an object with a list of labels for each subject"),
    "hazards": ({str: [str]}, "an object with a list of formulas for each square"),
    "calls": ([_CALL], "objects with the number of a kb, and what it was told or asked"),
    "unproved": (_UNPROVED, "an object with a square, its hazards and any world"),
    "gave_up": (_GAVE_UP, "an object with lists of squares, and any worlds"),
    "weak": ({str: _WEAK}, "an object with what is missed, and lacking, for each square"),
    "why": ({str: {str: [str]}}, "lists of conclusions, by subject and label"),
    "derived": ([_DEDUCTION], "objects with a conclusion, sentences, premises and any argument"),
    "plan": (_PLAN, "an object with a reason, actions and any [text, number] choices"),
    "clauses": ([[str]], "a list of texts for each told sentence"),
    "asks": ([_ASK], "objects with a query, verdict, counter_model, model, about and label"),
    "fluents": ([_FLUENT], "objects with an axiom and a change"),
    "model": (_MODEL, "an object with gamma, and a value and outcomes by state"),
    "heat": ({str: {str: _finite}}, "finite numbers, by name and square"),
}
SHAPES = {
    name: (_test(shape), words)
    for names, (shape, words) in _FIELDS.items()
    for name in names.split()
}


def _check_argument(lines: Iterable[Any], sentences: list[int], premises: list[str]) -> None:
    """A line may cite what its deduction does, and the lines above it that still hold."""
    scopes = [set(premises)]  # what is known at each depth
    for line in lines:
        if not 0 <= line["depth"] < len(scopes):
            raise InputError(f"a line of an argument has depth {line['depth']} with no supposition")
        del scopes[line["depth"] + 1 :]
        cited = set(line["premises"]).difference(*scopes)
        if cited or line["sentence"] not in (None, *sentences):
            raise InputError("a line of an argument cites what its deduction does not have")
        scopes += [set()] if line["kind"] == "suppose" else []
        scopes[-1].update(line["conclusions"])


class Checker:
    """Checks each event's fields, and that it agrees with the events before it."""

    def __init__(self) -> None:
        self.start: Start | None = None
        self.ended = False
        self._steps = self._sentences = 0
        self._conclusions: set[str] = set()

    def check(self, event: Event) -> None:
        defaults = event._field_defaults
        for name, value in zip(event._fields, event):
            fits, words = SHAPES[name]
            if value is not defaults.get(name, ...) and not fits(value):
                raise InputError(f'"{name}" must be {words}')
        if self.ended:
            raise InputError("the trace has already ended; a file holds one run")
        if isinstance(event, Start):
            self._begin(event)
            return
        if self.start is None:
            raise InputError('the beginning is cut off: a trace opens with a "start" event')
        if event.at and not self.start.contains(event.at):
            raise InputError(f'"at" is {event.at}, which is not on the map')
        self.ended = isinstance(event, End)
        if isinstance(event, Step):
            self._step(event)
        elif event.steps != self._steps:
            raise InputError(f"the end counts {event.steps} steps, but the trace has {self._steps}")

    def _begin(self, start: Start) -> None:
        if self.start is not None:
            raise InputError('the trace is cut off: another run starts before its "end" event')
        width, height = start.size
        if width or height:  # 0×0 is a world with no map
            dimensions((width, height), max(limits.GRID_SQUARES, limits.LAKE_TILES))
        self.start = start

    def _step(self, step: Step) -> None:
        if step.step != self._steps + 1:
            raise InputError(f"this is step {step.step}, where step {self._steps + 1} should be")
        self._steps += step.action is not None
        for name, entries in ("notes", step.notes), ("clauses", step.clauses):
            if len(entries) > len(step.told):
                raise InputError(f'there are more "{name}" than "told" sentences')
        self._sentences += len(step.told)
        for found in step.derived:
            self._derive(found["conclusion"], found["sentences"], found["premises"])
            _check_argument(found.get("argument", ()), found["sentences"], found["premises"])
        for by_label in step.why.values():
            for grounds in by_label.values():
                self._require_derived(grounds)

    def _derive(self, conclusion: str, sentences: list[int], premises: list[str]) -> None:
        for number in sentences:
            if not 0 <= number < self._sentences:
                raise InputError(f"sentence {number} is cited, but only {self._sentences} are told")
        self._require_derived(premises)
        if not (sentences or premises):
            raise InputError(f"{conclusion[:60]} is derived from nothing")
        if conclusion in self._conclusions:  # which also keeps proofs free of cycles
            raise InputError(f"{conclusion[:60]} is derived twice")
        self._conclusions.add(conclusion)

    def _require_derived(self, conclusions: Iterable[str]) -> None:
        for conclusion in conclusions:
            if conclusion not in self._conclusions:
                raise InputError(f"{conclusion[:60]} is cited before it is derived")
