"""What must hold of a trace that was read from a file, so that every format can draw it."""

from collections.abc import Callable
from typing import Any

from logicagent import limits
from logicagent.errors import InputError
from logicagent.trace.events import End, Event, Start, Step
from logicagent.worlds.grid import dimensions

Test = Callable[[Any], bool]


def _text(value: Any) -> bool:
    return type(value) is str


def _whole(value: Any) -> bool:
    return type(value) is int and abs(value) < 10**15


def _number(value: Any) -> bool:
    return type(value) is float or _finite(value)


def _finite(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _shallow(value: Any, depth: int = limits.NESTING) -> bool:
    if type(value) not in (list, dict):
        return True
    inner = value.values() if type(value) is dict else value
    return depth > 0 and all(_shallow(each, depth - 1) for each in inner if each)


def _list_of(fits: Test) -> Test:
    return lambda value: type(value) is list and all(map(fits, value))


def _object_of(fits: Test) -> Test:
    return lambda value: type(value) is dict and all(map(fits, value.values()))


def _pair_of(first: Test, second: Test) -> Test:
    return lambda value: (
        type(value) is list and len(value) == 2 and first(value[0]) and second(value[1])
    )


def _or_null(fits: Test) -> Test:
    return lambda value: value is None or fits(value)


def _object_with(**fields: Test) -> Test:
    return lambda value: (
        type(value) is dict
        and all(name in value and fits(value[name]) for name, fits in fields.items())
    )


_texts, _pair = _list_of(_text), _pair_of(_whole, _whole)
_deduction = _object_with(conclusion=_text, sentences=_list_of(_whole), premises=_texts)
_bare_plan = _object_with(reason=_text, actions=_list_of(_shallow))
_choices = _list_of(_pair_of(_text, _number))
_horizons = _list_of(_pair_of(_whole, lambda value: type(value) is bool))
_fluents = _list_of(_object_with(axiom=_text, change=_or_null(_text)))
_ask = _object_with(
    query=_text,
    verdict=lambda value: value in ("entailed", "refuted", "unknown", "inconsistent"),
    counter_model=_or_null(_texts),
    model=_or_null(_texts),
    about=_texts,
    label=_or_null(_pair_of(_text, _text)),
)
_asks = _list_of(_ask)


def _outcome(value: Any) -> bool:
    is_triple = type(value) is list and len(value) == 3
    return is_triple and _text(value[0]) and _finite(value[1]) and _finite(value[2])


_outcomes = _object_of(_list_of(_pair_of(_text, _list_of(_outcome))))
_model = _object_with(gamma=_finite, value=_object_of(_finite), outcomes=_outcomes)


def _plan(value: Any) -> bool:
    return (
        _bare_plan(value)
        and _choices(value.get("choices", []))
        and _horizons(value.get("horizons", []))
    )


# For each group of fields, the test that they must pass, and the same in words.
_FIELDS: dict[str, tuple[Test, str]] = {
    "version step steps": (_whole, "a whole number"),
    "world title agent mark remark outcome percept_key": (_text, "text"),
    "facing": (_or_null(_text), "text"),
    "size corner": (_pair, "two whole numbers"),
    "at": (_or_null(_pair), "two whole numbers, or null"),
    "lost new_percept": (lambda value: type(value) is bool, "true or false"),
    "score": (_number, "a number"),
    "hidden public map_legend legend": (_object_of(_text), "an object of texts"),
    "walls": (_object_of(_whole), "an object of whole numbers"),
    "percept action": (_shallow, f"nested at most {limits.NESTING} deep"),
    "summary": (_object_of(_shallow), f"an object, nested at most {limits.NESTING} deep"),
    "told notes": (_texts, "a list of texts"),
    "labels": (_object_of(_texts), "an object with a list of labels for each subject"),
    "why": (_object_of(_object_of(_texts)), "lists of conclusions, by subject and label"),
    "derived": (_list_of(_deduction), "objects with a conclusion, sentences and premises"),
    "plan": (_plan, "an object with a reason, actions and any [text, number] choices"),
    "clauses": (_list_of(_texts), "a list of texts for each told sentence"),
    "asks": (_asks, "objects with a query, verdict, counter_model, model, about and label"),
    "fluents": (_fluents, "objects with an axiom and a change"),
    "model": (_model, "an object with gamma, and a value and outcomes by state"),
    "heat": (_object_of(_object_of(_finite)), "finite numbers, by name and square"),
}
SHAPES = {name: shape for names, shape in _FIELDS.items() for name in names.split()}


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
        if event.at and not self.start.contains(*event.at):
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
        for name, each in ("notes", step.notes), ("clauses", step.clauses):
            if len(each) > len(step.told):
                raise InputError(f'there are more "{name}" than "told" sentences')
        self._sentences += len(step.told)
        for found in step.derived:
            self._derive(found["conclusion"], found["sentences"], found["premises"])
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

    def _require_derived(self, conclusions: Any) -> None:
        for each in conclusions:
            if each not in self._conclusions:
                raise InputError(f"{each[:60]} is cited before it is derived")
